"""What every memory and cache holds of an array at one moment."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ascend_sim.i18n import N_
from ascend_sim.machine.chips import CACHE_LINE_BYTES, SIMT_LINE_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.observer import ArrayInGm
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.regions import Region, Span

ELEMENTS_KEPT = 64


@dataclass(frozen=True)
class Contents:
    """What one memory or cache holds of an array. None is an element that it lacks, or junk."""

    values: tuple[float | None, ...]
    dirty: frozenset[int] = frozenset()


# By array, then by holder: "GM" or "UB" first, and then such as "b0 Data Cache".
Snapshot = Mapping[str, Mapping[str, Contents]]


class Newer(NamedTuple):
    """The value that a stale read missed, and who holds it: "GM", or such as "b0 scalar cache"."""

    holder: str
    value: float


class ArrayInUb(NamedTuple):
    region: Region
    dtype: DataType
    block: Block


def copy_in_ub(array: ArrayInUb) -> dict[str, Contents]:
    return {"UB": _in_memory(array, array.block.ub_bytes, array.block.undefined.may_hold_junk)}


def copies_in_gm(array: ArrayInGm, blocks: Iterable[Block]) -> dict[str, Contents]:
    allocation, dtype, places = array.allocation, array.dtype, _places(array)
    copies = {"GM": _in_memory(array, allocation.data, allocation.unwritten.touches)}
    for block in blocks:
        held = {line.start: line for line in block.cache.lines() if line.allocation is allocation}
        lines = [(at, held.get(at - at % CACHE_LINE_BYTES)) for at in places]
        dirty = (line and line.dirty & line.bits(at, at + dtype.size) for at, line in lines)
        scalar = Contents(
            tuple(
                _read(dtype, line.data if line else None, at % CACHE_LINE_BYTES)
                for at, line in lines
            ),
            frozenset(index for index, bits in enumerate(dirty) if bits),
        )
        cached = ((block.data_cache.find(allocation, at), at % SIMT_LINE_BYTES) for at in places)
        simt = Contents(tuple(_read(dtype, line, at) for line, at in cached))
        for holder, copy in ((_scalar_cache(block), scalar), (f"b{block.index} Data Cache", simt)):
            if any(value is not None for value in copy.values):
                copies[holder] = copy
    return copies


def newer_than(
    found: float, span: Span, dtype: DataType, array: ArrayInGm, blocks: Iterable[Block]
) -> Newer | None:
    """What a read of this element should have found, if it found something else."""
    newest = {
        _scalar_cache(block): _read(dtype, line.data, span.start - line.start)
        for block in blocks
        for line in block.cache.lines()
        if line.allocation is array.allocation and line.dirty & line.bits(span.start, span.stop)
    } or {"GM": _read(dtype, array.allocation.data, span.start)}
    holder, value = next(iter(newest.items()))
    # A NaN differs from itself, so compare the texts.
    if value is None or str(found) in map(str, newest.values()):
        return None
    return Newer(holder, value)


def _scalar_cache(block: Block) -> str:
    return made_up_name(N_("b{block} scalar cache", block=block.index))


def _places(array: ArrayInGm | ArrayInUb) -> range:
    region, size = array.region, array.dtype.size
    return range(region.start, region.stop - size + 1, size)[:ELEMENTS_KEPT]


def _in_memory(
    array: ArrayInGm | ArrayInUb, data: memoryview, is_junk: Callable[[int, int], bool]
) -> Contents:
    dtype = array.dtype
    return Contents(
        tuple(
            None if is_junk(at, at + dtype.size) else _read(dtype, data, at)
            for at in _places(array)
        )
    )


def _read(dtype: DataType, data: memoryview | bytearray | None, at: int) -> float | None:
    return None if data is None else dtype.layout.unpack_from(data, at)[0]
