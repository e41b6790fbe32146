"""Plain arrays in UB, static and dynamic, which threads, vector calls and copies can all reach."""

from __future__ import annotations

import re
import sys
from typing import Any, Self

from ascend_sim.frontend.python import Site
from ascend_sim.lang.memory.tensors import Lease, LocalTensor
from ascend_sim.lang.operands import NO_COMPILE, require_int, require_simt
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.context import running_actor
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.machine.memory import fill_with_junk
from ascend_sim.runtime import ub_limits
from ascend_sim.runtime.actor import current_actor
from ascend_sim.runtime.address import whole_offset
from ascend_sim.runtime.block import current_block
from ascend_sim.runtime.simt.thread import Thread
from ascend_sim.trace.partition import DYNAMIC
from ascend_sim.trace.records import UB, Region


class UbAddress(LocalTensor):
    """A typed address in UB: `p[i]` is an element, and `p + n` is n elements on.

    Copies and vector calls take it as they take a tensor.
    """

    __slots__ = ("data", "offset", "volatile")
    data: memoryview | None
    offset: int
    volatile: bool
    writable = True

    @classmethod
    def over(cls, region: Region, dtype: DataType, start: int, stop: int, lease: Lease) -> Self:
        address = super().over(region, dtype, start, stop, lease)
        address.data = getattr(lease.block, "ub_bytes", None)  # a finished block has none
        address.offset, address.volatile = start, False
        return address

    @classmethod
    def of(cls, tensor: LocalTensor) -> Self:
        if isinstance(tensor, cls):
            return tensor
        return cls.over(tensor.region, tensor.dtype, tensor.start, tensor.stop, tensor.lease)

    def __getitem__(self, index: Any) -> Any:
        thread = running_actor.get()
        if type(thread) is Thread:
            return thread.load(self, index, thread.here())
        return super().__getitem__(index) if type(index) is slice else self.get_value(index)

    def __setitem__(self, index: Any, value: Any) -> None:  # type: ignore[override]
        thread = running_actor.get()
        if type(thread) is Thread:
            thread.store(self, index, value, thread.here())
        else:
            self.set_value(index, value)

    def __add__(self, elements: Any) -> Self:  # type: ignore[override]
        offset = whole_offset(elements, self.region) * self.dtype.size
        return self._view(self.dtype, self.start + offset)

    __radd__ = __add__  # type: ignore[assignment]

    def __sub__(self, elements: Any) -> Self:  # type: ignore[override]
        return self + -whole_offset(elements, self.region)

    def reinterpret_cast(self, dtype: Any) -> Self:
        """The same address, seen as another type. No data moves."""
        current_actor()  # costs steps, so that a loop of nothing else ends
        return self._view(as_dtype(dtype), self.start)

    def as_volatile(self) -> Self:
        view = self._view(self.dtype, self.start)
        view.volatile = True
        return view

    __len__ = LocalTensor._not_a_value

    def __repr__(self) -> str:
        return f"UbAddress({self.dtype}, {self.region} + {self.start - self.region.start} B)"

    def _view(self, dtype: DataType, start: int) -> Self:
        view = super()._view(dtype, start)
        view.volatile = self.volatile
        return view


def static_ub(dtype: Any, count: Any, align: Any = BLOCK_BYTES) -> UbAddress:
    """An array of `count` elements, as `__ubuf__ T a[count]` declares one. It starts as junk.

    Each place in the code that calls this has one array per block, however often it runs and
    whichever thread asks. Its address is a multiple of `align` bytes (`__align__`).
    """
    actor, element, caller = current_actor(), as_dtype(dtype), sys._getframe(1)
    block: Any = actor.block if type(actor) is Thread else current_block()
    require_simt(actor, "static_ub")
    size = require_int(actor, count, "count", 1) * element.size
    partition, call = block.device.partition, (caller.f_code, caller.f_lasti)
    region = partition.static_arrays.get(call)
    if region is None:
        alignment, site = require_int(actor, align, "align", 1), block.here()
        if alignment & (alignment - 1) or alignment < element.size:
            problem = f"an array of {element} is to be aligned to {alignment} B."
            cure = f"align to a power of two, and to at least the element's {element.size} B."
            actor.fail("operand", problem, NO_COMPILE, cure)
        name = _assigned_name(site, f"static {len(partition.static_arrays)}")
        region = partition.add_static(call, name, size, alignment, site)
    if region.size != size:
        actor.fail(
            "operand",
            f"{region} is declared with {size:,} B here, but was declared with {region.size:,} B.",
            "it does not compile: the length of a static array is a constant.",
            "declare the greatest length that any block needs, or use asc.dynamic_ub.",
        )
    if region not in block.buffers:
        block.buffers.append(region)
        ub_limits.check(actor)
        fill_with_junk(block.ub[region.start : region.stop], block.device.settings.seed)
        block.definedness.forget(region.start, region.stop)
    return UbAddress.over(region, element, region.start, region.stop, Lease(block))


def dynamic_ub(dtype: Any) -> UbAddress:
    """The start of the bytes that `kernel[blocks, dyn_ub_size]` asked for (`extern __ubuf__`).

    Every call gives the same address. To keep two arrays there, add an offset for the second.
    """
    actor, element = current_actor(), as_dtype(dtype)
    block: Any = actor.block if type(actor) is Thread else current_block()
    require_simt(actor, "dynamic_ub")
    partition = block.device.partition
    if partition.dynamic_array is None:
        name, site = _assigned_name(block.here(), "dynamic UB"), block.here()
        partition.dynamic_array = Region(name, UB, 0, partition.requested, DYNAMIC, site=site)
    region = partition.dynamic_array
    if region not in block.buffers:
        block.buffers.append(region)
        ub_limits.check_one_owner(actor, block.buffers)
    return UbAddress.over(region, element, 0, region.stop, Lease(block))


def _assigned_name(site: Site, otherwise: str) -> str:
    assigned = re.match(r"([\w.]+) *= *[\w.]*_ub\(", site.text)
    return assigned[1] if assigned else otherwise
