"""Plain arrays in UB, static and dynamic, which threads, vector calls and copies can all reach."""

from typing import Any, Self

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import Lease, LocalTensor
from ascend_sim.lang.operands import require_int, require_simt
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.machine.memory import fill_with_junk
from ascend_sim.machine.scalars import Scalar
from ascend_sim.machine.wrapping import WrappedInt
from ascend_sim.runtime import ub_limits
from ascend_sim.runtime.actor import Actor, current_actor
from ascend_sim.runtime.address import check_for_wrap, whole_offset
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.simt.thread import Thread
from ascend_sim.trace.names import Rewording, made_up_name
from ascend_sim.trace.regions import UB, Region, Role
from ascend_sim.trace.sites import Expression


class UbAddress(LocalTensor):
    """A typed address in UB: `p[i]` is an element, and `p + n` is n elements on.

    Copies and vector calls take it as they take a tensor.
    """

    __slots__ = ("data", "offset", "volatile")
    data: memoryview
    offset: int
    volatile: bool
    writable = True
    allocation = None

    @classmethod
    def over(cls, region: Region, dtype: DataType, start: int, stop: int, lease: Lease) -> Self:
        address = super().over(region, dtype, start, stop, lease)
        address.data = lease.block.ub_bytes
        address.offset, address.volatile = start, False
        return address

    @classmethod
    def of(cls, tensor: LocalTensor) -> Self:
        if isinstance(tensor, cls):
            return tensor
        return cls.over(tensor.region, tensor.dtype, tensor.start, tensor.stop, tensor.lease)

    def __getitem__(self, index: Any) -> Any:
        thread = who_is_running()
        if type(thread) is Thread:
            if type(index) is Scalar and type(index._value) is WrappedInt:
                check_for_wrap(self, index._value)
            return thread.load(self, index, thread.site())
        if type(index) is slice:
            return super().__getitem__(index)
        self._note_indexing(thread)
        return self.get_value(index)

    def __setitem__(self, index: Any, value: Any) -> None:  # type: ignore[override]
        thread = who_is_running()
        if type(thread) is Thread:
            if type(index) is Scalar and type(index._value) is WrappedInt:
                check_for_wrap(self, index._value)
            thread.store(self, index, value, thread.site())
        else:
            self._note_indexing(thread)
            self.set_value(index, value)

    def __add__(self, elements: Any) -> Self:  # type: ignore[override]
        offset = whole_offset(elements, self.region) * self.dtype.size
        return self._view(self.dtype, self.start + offset)

    __radd__ = __add__  # type: ignore[assignment]

    def __sub__(self, elements: Any) -> Self:  # type: ignore[override]
        return self + -whole_offset(elements, self.region)

    def reinterpret_cast(self, dtype: Any) -> Self:
        """The same address, seen as another type. No data moves."""
        current_actor()
        return self._view(as_dtype(dtype), self.start)

    def as_volatile(self) -> Self:
        view = self._view(self.dtype, self.start)
        view.volatile = True
        return view

    def __repr__(self) -> str:
        shown = N_("UbAddress({dtype}, {region} + {offset} B)", region=self.region)
        shown = shown.given(dtype=self.dtype, offset=self.start - self.region.start)
        return Rewording(str(shown), shown)  # a finding may keep it

    def _note_indexing(self, actor: object) -> None:
        if type(actor) is Block:
            actor.auto_sync.indexed.add((actor.site(), self.region))

    def _view(self, dtype: DataType, start: int) -> Self:
        view = super()._view(dtype, start)
        view.volatile = self.volatile
        return view


def static_ub(dtype: Any, count: Any, align: Any = BLOCK_BYTES) -> UbAddress:
    """An array of `count` elements, as `__ubuf__ T a[count]` declares one. It starts as junk.

    Each place in the code that calls this has one array per block, however often it runs and
    whichever thread asks. Its address is a multiple of `align` bytes (`__align__`).
    """
    actor, element = current_actor(), as_dtype(dtype)
    block, call = _declaration(actor, "static_ub")
    size, partition = (
        require_int(actor, count, "count", 1) * element.size,
        block.device.run.partition,
    )
    region = partition.static_arrays.get(call)
    if region is None:
        alignment = require_int(actor, align, "align", 1)
        if alignment & (alignment - 1) or alignment < element.size:
            actor.reject(
                N_("an array of {dtype} is to be aligned to {alignment} B.", alignment=alignment),
                N_("align to a power of two, and to at least the element's {dtype.size} B."),
                dtype=element,
            )
        unnamed = N_("static {number}", number=len(partition.static_arrays))
        name = block.device.front_end.result_name() or made_up_name(unnamed)
        region = partition.add_static(call, name, size, alignment)
    if region.size != size:
        problem = N_(
            "{region} is declared with {size:,} B here, but was declared with {region.size:,} B."
        )
        actor.fail(
            Kind.OPERAND,
            problem.given(region=region, size=size),
            N_("it does not compile: the length of a static array is a constant."),
            N_("declare the greatest length that any block needs, or use asc.dynamic_ub."),
        )
    _check_repeat(actor, block, region)
    if region not in block.buffers:
        block.buffers.append(region)
        ub_limits.check(actor)
        fill_with_junk(block.ub[region.start : region.stop], block.device.settings.seed)
        block.undefined.forget(region.start, region.stop)
    return UbAddress.over(region, element, region.start, region.stop, Lease(block))


def dynamic_ub(dtype: Any) -> UbAddress:
    """The start of the bytes that `kernel[blocks, dyn_ub_size]` asked for (`extern __ubuf__`).

    Every call gives the same address. To keep two arrays there, add an offset for the second.
    """
    actor, element = current_actor(), as_dtype(dtype)
    block, call = _declaration(actor, "dynamic_ub")
    partition = block.device.run.partition
    if partition.dynamic_array is None:
        name = block.device.front_end.result_name() or made_up_name(N_("dynamic UB"))
        site = call.site
        partition.dynamic_array = Region(name, UB, 0, partition.requested, Role.DYNAMIC, site=site)
    region = partition.dynamic_array
    if region not in block.buffers:
        block.buffers.append(region)
        ub_limits.check_one_owner(actor, block.buffers)
    return UbAddress.over(region, element, 0, region.stop, Lease(block))


def _check_repeat(actor: Actor, block: Block, region: Region) -> None:
    """To come by a declaration again gives the same array. That may be a surprise."""
    first, before = block.declared.get(region, (actor, None))
    if first is not actor:  # the first thread speaks for all
        return
    now = block.device.front_end.destination()
    block.declared[region] = actor, now
    if before is None:
        return
    on_chip = N_("a declaration is one array, however often it runs, so each overwrites the other.")
    cure = N_(
        "write one asc.static_ub for each array, or declare one long array and take parts of it, "
        "as in `both + n`."
    )
    if now.collected:
        problem = N_("static_ub runs again in a loop, but gives the same array each time.")
        actor.report_fault(Kind.OPERAND, problem, on_chip, cure)
    elif (
        now.function is before.function
        and now.variable
        and before.variable not in (now.variable, None)
    ):
        problem = N_("`{one}` and `{other}` come from one static_ub, so they are the same array.")
        names = {"one": before.variable, "other": now.variable}
        actor.warn(WarningKind.SAME_ARRAY, problem, on_chip, cure, **names)


def _declaration(actor: Actor, op: str) -> tuple[Block, Expression]:
    block = actor.shared.block if isinstance(actor, Thread) else actor
    if not isinstance(block, Block):
        actor.refuse_block_call()
    require_simt(actor, op)
    return block, block.expression()
