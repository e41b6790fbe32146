"""Pointers, one element at a time: loads, stores, atomics, and scratch memory."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.aicpu.prototype import MOST_ELEMENTS
from ascend_sim.aicpu.run import Cost
from ascend_sim.aicpu.worker import Array, Worker, current_worker
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_, Np_
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.machine.memory import Allocation
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.runtime import budget
from ascend_sim.runtime.device import Device
from ascend_sim.runtime.scalar_unit import swap_if_equal
from ascend_sim.trace.accesses import STORES, AccessKind
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.regions import Region


@dataclass(frozen=True, eq=False, repr=False)
class Pointer:
    """`p[i]` is an element, as a typed scalar, and `p + n` is n elements on."""

    array: Array
    index: int = 0

    def __getitem__(self, index: Any) -> Scalar:
        worker, array = current_worker(), self.array
        at = self.index + require_int(worker, index, "index", None)
        value = worker.access(AccessKind.LOAD, array, at)
        if array.is_mask:
            worker.branch_on(worker.site(), bool(value))
        return Scalar(value, array.dtype)

    def __setitem__(self, index: Any, value: Any) -> None:
        worker = current_worker()
        at = self.index + require_int(worker, index, "index", None)
        number = _number(worker, AccessKind.STORE, self.array, value)
        worker.access(AccessKind.STORE, self.array, at, lambda _: number)

    def __add__(self, elements: Any) -> Pointer:
        offset = require_int(current_worker(), elements, "offset", None)
        return Pointer(self.array, self.index + offset)

    __radd__ = __add__

    def __sub__(self, elements: Any) -> Pointer:
        return self + -require_int(current_worker(), elements, "offset", None)

    def __repr__(self) -> str:
        return f"Pointer({self.array.dtype}, {self.array.region} + {self.index})"

    def _not_an_array(self, *_: object, **__: object) -> NoReturn:
        current_worker().reject(
            N_("{region} is used as an array, but a kernel has only a pointer to it."),
            N_(
                "take one element at a time, as in p[i], or use aicpu.count, compress and copy. "
                "The length is the tensor's num_elements()."
            ),
            region=self.array.region,
        )

    __len__ = __iter__ = __array__ = __bool__ = _not_an_array


def vector(dtype: Any, n: Any) -> Pointer:
    """`n` zeroed elements of scratch memory, from a 64 B boundary (std::vector)."""
    worker, element = current_worker(), as_dtype(dtype)
    count, device = require_int(worker, n, "n", None), worker.device
    if not 0 <= count <= MOST_ELEMENTS:
        problem = N_("a vector of {count:,} elements is asked for.", count=count)
        cure = N_("ask for 0 to {most:,}.", most=MOST_ELEMENTS)
        worker.fail(Kind.OPERAND, problem, N_("it throws."), cure)
    unnamed = Np_("C++'s std::vector", "vector {number}", number=len(device.allocations))
    name = device.front_end.result_name() or made_up_name(unnamed)
    array = new_array(device, name, np.zeros(count, element.numpy), writable=True)
    ns = worker.launch.caches.stream(worker.stretch.core, array.allocation, 0, array.region.size)
    worker.take_time(Cost.MEMORY, ns)
    worker.charge(budget.for_range(count))
    return Pointer(array)


def new_array(device: Device, name: str, values: NDArray[Any], writable: bool) -> Array:
    flat = values.reshape(-1).view(f"u{values.itemsize}")
    allocation = Allocation(len(device.allocations), 0, flat.view(np.uint8).data)
    device.allocations.append(allocation)
    region, dtype = Region(name, allocation.index, 0, flat.nbytes), as_dtype(values.dtype)
    array = Array(region, allocation, dtype, flat, writable, is_mask=values.dtype == bool)
    if device.observer:
        device.observer.allocated(array)
    return array


def fetch_add(pointer: Pointer, value: Any) -> Scalar:
    """Add to an element in one indivisible step, and return its old value (fetch_add)."""
    return _atomic(AccessKind.FETCH_ADD, pointer, operator.add, value)


def atomic_cas(pointer: Pointer, expected: Any, new: Any) -> Scalar:
    """Store `new` if the element equals `expected`, and return the old value."""
    return _atomic(AccessKind.ATOMIC_CAS, pointer, swap_if_equal, expected, new)


def atomic_load(pointer: Pointer) -> Scalar:
    """Read an element that other shards may be changing, with all that its writer did before."""
    return _atomic(AccessKind.ATOMIC_LOAD, pointer, lambda _: None)


def atomic_store(pointer: Pointer, value: Any) -> None:
    """Write an element that other shards may be reading, after all this shard's earlier writes."""
    _atomic(AccessKind.ATOMIC_STORE, pointer, lambda _, value: value, value)


def _atomic(op: AccessKind, pointer: Pointer, change: Callable[..., Any], *operands: Any) -> Scalar:
    worker = current_worker()
    array = array_of(worker, op, pointer)
    numbers = [_number(worker, op, array, operand) for operand in operands]
    old = worker.access(op, array, pointer.index, lambda old: change(old, *numbers))
    return Scalar(old, array.dtype)


def array_of(worker: Worker, op: str, pointer: object) -> Array:
    if not isinstance(pointer, Pointer):
        worker.reject(
            N_("{op} needs a pointer, not {given}.", op=op, given=repr(pointer)),
            N_(
                "p[i] is the value of an element, and p + i its address. A tensor's get_data() "
                "gives p."
            ),
        )
    return pointer.array


def _number(worker: Worker, op: AccessKind, array: Array, value: Any) -> Any:
    if not isinstance(unwrap(value), int | float):
        problem = N_("{given} is stored in {region}, but is not a number.", given=repr(value))
        cure = N_("store one number at a time; from a pointer, read it first, as in p[i].")
        worker.reject(problem, cure, region=array.region)
    if array.is_mask:
        return int(bool(unwrap(value)))
    return worker.convert(unwrap(value), array.dtype, op, stored=op in STORES)
