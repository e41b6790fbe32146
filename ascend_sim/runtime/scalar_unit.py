"""One element at a time: the scalar unit's accesses, straight to UB or through its cache to GM."""

from collections.abc import Callable, Iterable
from typing import Any

from ascend_sim.i18n import N_, Np_
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Allocation
from ascend_sim.machine.scalar_cache import Line
from ascend_sim.machine.scalars import Scalar, exactly
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer import overwritten
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import S
from ascend_sim.trace.records import Instruction, ScalarAtomic, ScalarOps, ScalarWork
from ascend_sim.trace.regions import Span
from ascend_sim.trace.sites import Site

ATOMIC_RESULT = N_("an atomic result")

_A_SCALAR = Np_("what junk reaches", "a scalar")
_GET, _SET = AccessKind.GET_VALUE, AccessKind.SET_VALUE
_POLLS = 256


def load_ub(block: Block, site: Site, span: Span, dtype: DataType) -> Scalar:
    load = block.scalar_access(_GET, site, span, writes=False)
    if block.placed:
        _watch_for_overwrites(block, load, span)
    block.require_defined(load, span, dtype, _A_SCALAR)
    return exactly(dtype.layout.unpack_from(block.ub_bytes, span.start)[0], dtype)


def store_ub(block: Block, site: Site, span: Span, dtype: DataType, number: float) -> None:
    store = block.scalar_access(_SET, site, span, writes=True)
    if block.placed:
        _watch_for_overwrites(block, store, span)
    block.undefined.define(span.start, span.stop)
    dtype.layout.pack_into(block.ub_bytes, span.start, number)


def load_gm(block: Block, site: Site, span: Span, dtype: DataType) -> Scalar:
    device = block.device
    if device.observer:
        device.scheduler.pause()
    load = block.scalar_access(_GET, site, span, writes=False)
    if load.work.count % _POLLS == 0 and load.reads[0].stop - load.reads[0].start == dtype.size:
        device.scheduler.give_way()  # it polls one element, so let the writer show itself
    line = _cached_line(block, span, load)
    if block.sanitize:
        block.report(device.gm_shadow.coherence.loaded(line, span, load))
    if line.allocation.unwritten.edges:
        block.require_defined(load, span, dtype, _A_SCALAR)
    (value,) = dtype.layout.unpack_from(line.data, span.start - line.start)
    if device.observer:
        device.observer.after(_GET, site, span, dtype, value, None)
    return exactly(value, dtype)


def store_gm(block: Block, site: Site, span: Span, dtype: DataType, number: float) -> None:
    device = block.device
    if device.observer:
        device.scheduler.pause()
    store = block.scalar_access(_SET, site, span, writes=True)
    line = _cached_line(block, span, store)
    dtype.layout.pack_into(line.data, span.start - line.start, number)
    line.dirty |= line.bits(span.start, span.stop)
    line.allocation.unwritten.remove(span.start, span.stop)
    if device.observer:
        device.observer.after(_SET, site, span, dtype, None, number)
    if block.sanitize:
        block.report(device.gm_shadow.coherence.stored(line, span, store, block.clocks))


def update_gm(
    block: Block, op: AccessKind, span: Span, dtype: DataType, change: Callable[[Any], Any]
) -> Scalar:
    """An atomic. `change` gives the new value from the old, or None to leave it."""
    device, allocation = block.device, block.device.allocations[span.region.memory]
    device.scheduler.pause()  # another block may get there first
    device.gm_shadow.synchronise((allocation.index, span.start), block.clocks)
    update = ScalarAtomic(block.index, S, op, block.site(), (span,))
    block.issue_past_caches(update, budget.for_atomic(len(block.clocks.other_blocks)))
    block.require_defined(update, span, dtype, ATOMIC_RESULT)
    (old,) = dtype.layout.unpack_from(allocation.data, span.start)
    if (new := change(old)) is not None:
        new = dtype.wrap(new)
        dtype.layout.pack_into(allocation.data, span.start, new)
    allocation.unwritten.remove(span.start, span.stop)
    if device.observer:
        device.observer.after(op, update.site, span, dtype, old, new)
    device.deadlocks.note_atomic(update, changed=new is not None and new != old)
    return exactly(old, dtype)


def swap_if_equal(old: float, expected: float, new: float) -> float | None:
    return new if old == expected else None


def flush(block: Block, op: str, site: Site, line_at: tuple[Allocation, int] | None) -> None:
    """Write back and drop the cache's line at an address, or all."""
    device = block.device
    if device.observer:
        device.scheduler.pause()
    lines = list(filter(None, [block.cache.find(*line_at)])) if line_at else block.cache.lines()
    work = ScalarWork(count=max(len(lines), 1), misses=any(line.dirty for line in lines))
    drop_lines(block, lines, block.fence(op, site, work))
    if device.observer:
        device.observer.did(op, site)
    device.scheduler.give_way()  # a block that polls GM must let the one that it waits for run


def drop_lines(block: Block, lines: Iterable[Line], by: Instruction | None) -> None:
    for line in lines:
        block.cache.drop(line)
        block.device.gm_shadow.coherence.dropped(line, by)


def _watch_for_overwrites(block: Block, record: ScalarOps, span: Span) -> None:
    key = overwritten.overlap, len(block.buffers)  # buffers are only ever added
    if (overlap := block.plans.get(key)) is None:
        overlap = block.plans[key] = overwritten.overlap(block.buffers)
    if overlap and block.sanitize:
        overwritten.keep_order(record, span, block.budget.spent)


def _cached_line(block: Block, span: Span, access: ScalarOps) -> Line:
    allocation = block.device.allocations[span.region.memory]
    line = block.cache.find(allocation, span.start)
    if line is None:
        if victim := block.cache.victim():
            drop_lines(block, [victim], access)
        line = block.cache.fill(allocation, span.start)
        access.work.misses += 1
        copies = block.device.gm_shadow.fetched(line, block.clocks) if block.sanitize else 1
        block.charge(budget.ACCESS + budget.CELL * copies)
    return line
