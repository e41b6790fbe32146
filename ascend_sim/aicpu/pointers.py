"""Pointers, one element at a time: loads, stores, atomics, and scratch memory."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.aicpu.prototype import MOST_ELEMENTS
from ascend_sim.aicpu.worker import NO_COMPILE, Array, Worker, current_worker
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.machine.memory import Allocation
from ascend_sim.machine.scalars import Scalar, converted, unwrap
from ascend_sim.trace.records import Region


@dataclass(frozen=True, eq=False, repr=False)
class Pointer:
    """`p[i]` is an element, as a typed scalar, and `p + n` is n elements on."""

    array: Array
    index: int = 0

    def __getitem__(self, index: Any) -> Scalar:
        worker, array = current_worker(), self.array
        site, at = worker.here(), self.index + require_int(worker, index, "an index")
        start = worker.touch(array, at, "load", site, writes=False)
        value = _read(array, at)
        if array.is_mask:
            worker.branch_on(site, bool(value))
        if array.writable:
            worker.device.scheduler.note("load", site, array.region, start, array.dtype, value)
        return Scalar(value, array.dtype)

    def __setitem__(self, index: Any, value: Any) -> None:
        worker, array = current_worker(), self.array
        site, at = worker.here(), self.index + require_int(worker, index, "an index")
        number = _number(worker, array, value)
        start = worker.touch(array, at, "store", site, writes=True)
        array.dtype.layout.pack_into(array.allocation.data, start, number)
        worker.device.scheduler.note("store", site, array.region, start, array.dtype, None, number)

    def __add__(self, elements: Any) -> Pointer:
        return Pointer(
            self.array, self.index + require_int(current_worker(), elements, "an offset")
        )

    __radd__ = __add__

    def __sub__(self, elements: Any) -> Pointer:
        return self + -require_int(current_worker(), elements, "an offset")

    def __repr__(self) -> str:
        return f"Pointer({self.array.dtype}, {self.array.region} + {self.index})"

    def _not_an_array(self, *_: object, **__: object) -> NoReturn:
        current_worker().fail(
            "operand",
            f"{self.array.region} is used as an array, but a kernel has only a pointer to it.",
            NO_COMPILE,
            "take one element at a time, as in p[i], or use aicpu.count, compress and copy. The "
            "length is the tensor's num_elements().",
        )

    __len__ = __iter__ = __array__ = __bool__ = _not_an_array


def vector(dtype: Any, n: Any) -> Pointer:
    """`n` zeroed elements of scratch memory, from a 64 B boundary (std::vector)."""
    worker, element = current_worker(), as_dtype(dtype)
    count = require_int(worker, n, "the length")
    if not 0 <= count <= MOST_ELEMENTS:
        problem = f"a vector of {count:,} elements is asked for."
        worker.fail("operand", problem, "it throws.", f"ask for 0 to {MOST_ELEMENTS:,}.")
    assigned = re.match(r"([\w.]+) *= *[\w.]*vector\(", worker.here().text)
    name = assigned[1] if assigned else f"vector {len(worker.device.allocations)}"
    array = new_array(worker.device, name, np.zeros(count, element.numpy), writable=True)
    worker.charge(
        "memory",
        worker.launch.caches.stream(worker.stretch.core, array.allocation, 0, array.region.size),
    )
    worker.spend(40 + (array.region.size >> 9))
    return Pointer(array)


def new_array(device: Any, name: str, values: NDArray[Any], writable: bool) -> Array:
    flat = values.reshape(-1).view(f"u{values.itemsize}")
    allocation = Allocation(len(device.allocations), 0, flat.view(np.uint8).data)
    device.allocations.append(allocation)
    region, dtype = Region(name, allocation.index, 0, flat.nbytes), as_dtype(values.dtype)
    device.scheduler.allocated(region, dtype, allocation)
    return Array(region, allocation, dtype, flat, writable, is_mask=values.dtype == bool)


def fetch_add(pointer: Pointer, value: Any) -> Scalar:
    """Add to an element in one indivisible step, and return its old value (fetch_add)."""
    return _atomic("fetch_add", pointer, operator.add, value)


def atomic_cas(pointer: Pointer, expected: Any, new: Any) -> Scalar:
    """Store `new` if the element equals `expected`, and return the old value."""
    return _atomic(
        "atomic_cas", pointer, lambda old, was, new: new if old == was else None, expected, new
    )


def atomic_load(pointer: Pointer) -> Scalar:
    """Read an element that other shards may be changing, with all that its writer did before."""
    return _atomic("atomic_load", pointer, lambda _: None)


def atomic_store(pointer: Pointer, value: Any) -> None:
    """Write an element that other shards may be reading, after all this shard's earlier writes."""
    _atomic("atomic_store", pointer, lambda _, value: value, value)


def _atomic(op: str, pointer: Pointer, change: Callable[..., Any], *operands: Any) -> Scalar:
    worker = current_worker()
    array, site = checked_pointer(worker, op, pointer).array, worker.here(2)
    numbers = [_number(worker, array, operand) for operand in operands]
    start = worker.touch(array, pointer.index, op, site, op != "atomic_load", atomic=True)
    old = _read(array, pointer.index)
    new = change(old, *numbers)
    if new is not None:
        new = array.dtype.wrap(new)
        array.dtype.layout.pack_into(array.allocation.data, start, new)
    scheduler = worker.device.scheduler
    scheduler.note(op, site, array.region, start, array.dtype, old, new)
    if new in (None, old):
        scheduler.polls()
    return Scalar(old, array.dtype)


def checked_pointer(worker: Worker, op: str, pointer: Any) -> Pointer:
    if not isinstance(pointer, Pointer):
        cure = (
            "p[i] is the value of an element, and p + i its address. A tensor's get_data() gives p."
        )
        worker.fail("operand", f"{op} needs a pointer, not {pointer!r}.", NO_COMPILE, cure)
    return pointer


def require_int(worker: Worker, value: Any, name: str) -> int:
    number = unwrap(value)
    if not isinstance(number, int):
        cure = "divide with // rather than /." if isinstance(number, float) else "pass an integer."
        if isinstance(number, slice):
            cure = "take one element at a time. For the pointer n elements on, write p + n."
        worker.fail("operand", f"{name} must be a whole number, not {value!r}.", NO_COMPILE, cure)
    return number


def _read(array: Array, index: int) -> Any:
    return array.dtype.layout.unpack_from(array.elements.data.cast("B"), index * array.dtype.size)[
        0
    ]


def _number(worker: Worker, array: Array, value: Any) -> Any:
    if not isinstance(unwrap(value), int | float):
        problem = f"{value!r} is stored in {array.region}, but is no number."
        cure = "store one number at a time; from a pointer, read it first, as in p[i]."
        worker.fail("operand", problem, NO_COMPILE, cure)
    return int(bool(unwrap(value))) if array.is_mask else converted(unwrap(value), array.dtype)
