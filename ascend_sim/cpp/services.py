"""The calls of a block that have no namesake in Python. Each takes the block's `Operands` first."""

import contextlib
import io
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NoReturn

import numpy as np

from ascend_sim.cpp import cpp_only, printing
from ascend_sim.cpp.operands import Operands
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import READS_JUNK
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import (
    GlobalTensor,
    Lease,
    LocalTensor,
    require_local,
    tensor_at,
    view_at,
)
from ascend_sim.machine.chips import CACHE_LINE_BYTES
from ascend_sim.machine.dtypes import DataType, element_type
from ascend_sim.runtime.block import Block

SERVICES: dict[str, Callable[..., Any]] = {
    "crash": Operands.crash,
    "not_simulated": Operands.not_simulated,
    "printf": lambda _, *arguments: printing.print_as_c(*arguments),
    "dump": printing.dump,
    **{call.__name__: call for call in cpp_only.CALLS},
}

_UB_WINDOW_BYTES = 1 << 24
_ELEMENTS_KEPT = 16  # more than one statement uses
_NEIGHBOURHOOD_BYTES = 4096  # raw pointers this close together share a tensor, which saves time

_Later = Callable[[], bytes]  # a result that is made only if the process waits for it


def service(function: Callable[..., Any]) -> Callable[..., Any]:
    SERVICES[function.__name__] = function
    return function


@service
def spend(operands: Operands, steps: int) -> None:
    operands.block.charge(steps)


@service
def ended(operands: Operands) -> NoReturn:
    operands.crash("ended")


@service
def silent(operands: Operands) -> NoReturn:
    operands.crash("silent")


@service
def assertion(operands: Operands, condition: str, *message: Any) -> NoReturn:
    operands.crash("assertion", condition, worded(*message))


def worded(format: object = "", *values: Any) -> str:
    """An assertion's own message."""
    with contextlib.redirect_stdout(io.StringIO()) as text:
        try:
            printing.print_as_c(str(format), *values)
        except (TypeError, ValueError):  # the assertion matters more than its format
            print(format, *values)
    return text.getvalue().rstrip()


@service
def ub_address(operands: Operands, handle: int) -> int:
    return operands.memory.ub.start + operands.local(handle, "uint8", 0).start


@service
def load(operands: Operands, tensor: LocalTensor | GlobalTensor, index: int) -> _Later:
    block = operands.block
    tensor.get_value(index)
    if (site := block.site()) not in (uncharged := block.device.run.uncharged):
        uncharged.append(site)
    return partial(_with_its_line, block, tensor, index)


def _with_its_line(block: Block, tensor: LocalTensor | GlobalTensor, index: int) -> bytes:
    """One element, and then the line around it, for `native/read_ahead.h`."""
    start = tensor.start + index * tensor.dtype.size
    first = start - start % CACHE_LINE_BYTES
    if type(tensor) is GlobalTensor:
        line = block.cache.find(tensor.address.allocation, start)
        assert line is not None
        memory, start, first = line.data, start - first, 0
    else:
        memory = block.ub_bytes  # type: ignore[assignment]
    element = bytes(memory[start : start + tensor.dtype.size])
    return element + memory[first : first + CACHE_LINE_BYTES]


@service
def load_raw(operands: Operands, pointer: int, size: int) -> _Later:
    return load(operands, *_element_at(operands, pointer, size))  # type: ignore[no-any-return]


@service
def store_raw(operands: Operands, pointer: int, size: int, bits: int) -> None:
    tensor, index = _element_at(operands, pointer, size)
    if tensor.dtype is not _bits_type(size):  # it is out of bounds, and so has its own type
        bits = np.array(bits, f"u{size}").view(tensor.dtype.numpy).item()
    tensor.set_value(index, bits)


@service
def element(
    operands: Operands, tensor: LocalTensor | GlobalTensor, index: int, pointer: int
) -> None:
    """`tensor(index)` has given this address, so an access there is no raw pointer's."""
    if type(tensor) is LocalTensor:
        require_local(operands.block, "operator()", tensor)
    latest = operands.elements
    latest.pop(pointer, None)
    size = tensor.dtype.size
    if 0 <= index * size < tensor.stop - tensor.start:  # a finding counts the tensor's own elements
        tensor = view_at(tensor, _bits_type(size), 0)
    latest[pointer] = tensor, index
    if len(latest) > _ELEMENTS_KEPT:
        del latest[next(iter(latest))]


@service
def read_tiling(operands: Operands, pointer: int, size: int) -> bytes:
    """GET_TILING_DATA. Each KiB is charged as one scalar load, which misses the cache."""
    address = operands.address(pointer, "uint8")
    # As far as the array goes, with no record and no check of who wrote the bytes.
    if data := bytes(address.data[max(address.offset, 0) : address.region.stop][:size]):
        tiling = tensor_at(operands.block, address, "p[i]")
        for start in range(0, len(data), 1024):  # or a huge struct would load any array for free
            tiling.get_value(start)
    elif size > 1:  # an empty struct has one byte
        operands.block.fail(
            Kind.UNINITIALISED,
            N_("the kernel reads its tiling data, but the tiling function has saved none."),
            READS_JUNK,
            N_(
                "in the tiling function, call tiling.SaveToBuffer(...) and then SetDataSize(...), "
                "or fill the struct that GetTilingData returns."
            ),
        )
    return data


@service
def workspace(operands: Operands) -> int:
    """Its address, or 0 if neither an operator's launch nor the kernel has set one."""
    own = (
        window.start for window, array in operands.memory.arrays if array.allocation.is_workspace
    )
    return next(own, operands.workspace)


@service
def set_workspace(operands: Operands, pointer: int) -> None:
    operands.workspace = pointer


@cache
def _bits_type(size: int) -> DataType:
    return element_type(f"uint{8 * size}")


def _element_at(
    operands: Operands, pointer: int, size: int
) -> tuple[LocalTensor | GlobalTensor, int]:
    """What a hook has seen an access to. It knows the size, but not the type."""
    if given := operands.elements.get(pointer):
        tensor, _ = given
        is_stale = type(tensor) is LocalTensor and tensor.lease.ended_at is not None
        if tensor.dtype.size == size and not is_stale:
            return given
    block, found = operands.block, _pointed_at(operands, pointer, size)
    block.auto_sync.indexed.add((block.site(), found[0].region))
    return found


def _pointed_at(
    operands: Operands, pointer: int, size: int
) -> tuple[LocalTensor | GlobalTensor, int]:
    key = pointer // _NEIGHBOURHOOD_BYTES, size
    if known := operands.raw_tensors.get(key):
        first, tensor = known
        index, skew = divmod(pointer - first, size)
        if not skew and tensor.floor <= tensor.start + index * size <= tensor.stop - size:
            return tensor, index
    block, ub, dtype = operands.block, operands.memory.ub, _bits_type(size)
    if ub.is_near(pointer, _UB_WINDOW_BYTES):
        return _in_ub(operands, pointer - ub.start, dtype), 0
    address = operands.address(pointer, dtype.name)
    if not address.region.start <= address.offset < address.region.stop:
        own = operands.memory.type_of(address.region)  # so that the finding counts its elements
        address = address.reinterpret_cast(own) if own.size == size else address
    tensor = tensor_at(block, address, "p[i]")
    if tensor.address.writable:  # or else a neighbour may be in an array that overlaps this one
        operands.raw_tensors[key] = pointer, tensor
    return tensor, 0


def _in_ub(operands: Operands, start: int, dtype: DataType) -> LocalTensor:
    block = operands.block
    for region in reversed(block.buffers):
        if region.start <= start < region.stop:
            return LocalTensor.over(region, dtype, start, region.stop, Lease(block))
    block.fail(
        Kind.BOUNDS,
        N_("a pointer leads to byte {start:,} of UB, which is in no buffer.", start=start),
        N_("it silently reaches other data, or faults."),
        N_("test the index before the access. If the index is right, make the buffer larger."),
    )
