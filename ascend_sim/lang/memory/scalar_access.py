"""One element at a time: the scalar unit's loads and stores, straight to UB or cached from GM."""

from __future__ import annotations

from typing import Any

from ascend_sim.frontend.python import Site
from ascend_sim.lang import junk
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalar_cache import Line
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.simt.happens_before import PipeClock
from ascend_sim.sanitizer.undefined import junk_finding, never_written
from ascend_sim.trace.records import Instruction, Region, S, Span
from ascend_sim.trace.threads import WRITES

_POLLS = 256
_MISS_STEPS = 14


def load_ub(block: Block, site: Site, span: Span, dtype: DataType) -> Scalar:
    load = block.scalar_access("get_value", site, span, writes=False)
    junk.require_defined(block, load, span, dtype, "a scalar")
    return Scalar(dtype.layout.unpack_from(block.ub_bytes, span.start)[0], dtype)


def store_ub(block: Block, site: Site, span: Span, dtype: DataType, number: Any) -> None:
    block.scalar_access("set_value", site, span, writes=True)
    block.definedness.define(span.start, span.stop)
    dtype.layout.pack_into(block.ub_bytes, span.start, number)


def load_gm(block: Block, site: Site, span: Span, dtype: DataType) -> Scalar:
    scheduler = block.device.scheduler
    if scheduler.directed:
        scheduler.pause()
    load = block.scalar_access("get_value", site, span, writes=False)
    if load.work.count % _POLLS == 0 and load.reads[0].stop - load.reads[0].start == dtype.size:
        scheduler.give_way()  # it polls one element, so let the writer show itself
    line = _cached_line(block, span, load)
    if block.sanitize:
        block.report(block.device.coherence.loaded(line, span, load))
        require_written(block, load, span, dtype, "a scalar")
    (value,) = dtype.layout.unpack_from(line.data, span.start - line.start)
    if scheduler.directed:
        scheduler.note("get_value", site, span.region, span.start, dtype, value)
    return Scalar(value, dtype)


def store_gm(block: Block, site: Site, span: Span, dtype: DataType, number: Any) -> None:
    scheduler = block.device.scheduler
    if scheduler.directed:
        scheduler.pause()
    store = block.scalar_access("set_value", site, span, writes=True)
    line = _cached_line(block, span, store)
    dtype.layout.pack_into(line.data, span.start - line.start, number)
    line.dirty |= line.bits(span.start, span.stop)
    line.allocation.unwritten.remove(span.start, span.stop)
    if scheduler.directed:
        scheduler.note("set_value", site, span.region, span.start, dtype, None, number)
    if block.sanitize:
        block.report(block.device.coherence.stored(line, span, store, block.ordering))


def require_written(block: Block, use: Instruction, span: Span, dtype: DataType, goal: str) -> None:
    """GM that comes from `asc.empty` must be written before its value counts."""
    unwritten = block.device.allocations[span.region.memory].unwritten
    if unwritten.edges and block.sanitize and unwritten.touches(span.start, span.stop):
        mask = junk.mask_of(block, unwritten, span)
        origin = never_written(span.region, None)
        block.report(junk_finding(use, span, mask, dtype.size, goal, origin))


def require_element_aligned(block: Block, region: Region, start: int, dtype: DataType) -> None:
    if start % dtype.size:
        block.fail(
            "alignment",
            f"an element of type {dtype} would start at byte {start - region.start} of {region}.",
            "an address in GM must be a multiple of the element's size, or the access faults.",
            "reinterpret_cast first and add the offset afterwards, in elements of the new type.",
        )


def _cached_line(block: Block, span: Span, access: Instruction) -> Line:
    allocation = block.device.allocations[span.region.memory]
    line = block.cache.find(allocation, span.start)
    if line is None:
        line = block.cache.fill(allocation, span.start, access)
        access.work.misses += 1
        block.spend(_MISS_STEPS)
        if block.sanitize:
            copies = block.device.coherence.filled(line, block.ordering, _unseen(block, line))
            block.spend(2 * copies - 2)
    return line


def _unseen(block: Block, line: Line) -> list[Instruction]:
    """The threads' writes to a line that may not have reached GM when it is fetched."""
    history = block.device.histories.get(line.allocation.index)
    stop, clock = line.start + len(line.data), PipeClock(block.ordering, S)
    writes = history.unordered(line.start, stop, WRITES, clock) if history else ()
    return [write.as_instruction() for write in writes]
