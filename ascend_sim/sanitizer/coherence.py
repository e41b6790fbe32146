"""Stale reads and lost writes through the scalar caches.

A core's scalar unit works on its own copy of a 64 B line, and writes back all of it. Copies and
atomics go straight to GM. As with races, a fault is reported if it could happen, not if it did.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.machine.chips import CACHE_LINE_BYTES
from ascend_sim.machine.scalar_cache import Line
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.trace.records import SCALAR, Instruction, S, Span

_CLEAN = "asc.data_cache_clean_and_invalid"


class Ordering(Protocol):
    """A block's clocks, or a thread's."""

    def knows(self, pipe: int, earlier: Instruction) -> bool: ...


class Coherence:
    """Every copy of a GM line that can still do harm, across all the blocks of a launch."""

    def __init__(self, shadows: Sequence[Shadow]) -> None:
        self._shadows = shadows
        self._copies: list[dict[int, list[Line]]] = [{} for _ in shadows]
        self.in_use = False

    def filled(self, line: Line, order: Ordering, by_threads: Iterable[Instruction]) -> int:
        """A new copy may lack any write not certain to have reached GM. Count the line's copies.

        `by_threads` are the SIMT writes to the line of which that is so.
        """
        self.in_use = True
        memory = line.allocation.index
        stop = line.start + CACHE_LINE_BYTES
        for low, high, write in self._shadows[memory].writes_to(line.start, stop):
            if not order.knows(S, write):
                line.stale |= line.bits(low, high)
                line.stale_by = write
        for write in by_threads:
            line.stale |= line.bits(write.writes[0].start, write.writes[0].stop)
            line.stale_by = write
        copies = [line]
        for other in self._copies[memory].get(line.start, ()):
            if _unflushed(other, S, order):
                line.stale |= other.dirty
                line.stale_by = other.stored_by
            if other.resident or other.dirty:
                copies.append(other)
        # A flushed copy matters only until its block writes that line again.
        flushed = {c.block: c for c in reversed(copies) if not c.resident}
        self._copies[memory][line.start] = [c for c in copies if c.resident] + [*flushed.values()]
        return len(copies)

    def loaded(self, line: Line, span: Span, load: Instruction) -> Finding | None:
        if line.stale and line.stale & line.bits(span.start, span.stop):
            assert line.stale_by is not None
            return _stale_read(line.stale_by, load, span)
        return None

    def stored(self, line: Line, span: Span, store: Instruction, order: Ordering) -> Finding | None:
        bits = line.bits(span.start, span.stop)
        line.stored_by = store
        line.stale &= ~bits
        rival = None
        for other in self._copies[span.region.memory][line.start]:
            if other is not line and _overwrite(other, span, store, order):
                rival = other.stored_by
        if rival:
            return _lost_write(rival, store, store, span, line)
        if line.stale:
            assert line.stale_by is not None
            return _lost_write(store, line.stale_by, store, span, line)
        return None

    def holds(self, memory: int, address: int) -> bool:
        return address - address % CACHE_LINE_BYTES in self._copies[memory]

    def bypassed(self, access: Instruction, order: Ordering) -> Finding | None:
        """A copy, an atomic or a thread reaches GM without looking in any scalar cache."""
        finding = None
        if not self.in_use:
            return None
        for span in access.reads + (access.writes if access.atomic else ()):
            for line in self._lines_in(span):
                wanted = line.dirty & line.bits(span.start, span.stop)
                if wanted and _unflushed(line, access.pipe, order):
                    assert line.stored_by is not None
                    finding = finding or _stale_read(line.stored_by, access, span)
        for span in access.writes:
            for line in self._lines_in(span):
                if _overwrite(line, span, access, order) and not finding:
                    assert line.stored_by is not None
                    finding = _lost_write(line.stored_by, access, access, span, line)
        return finding

    def _lines_in(self, span: Span) -> Iterator[Line]:
        copies = self._copies[span.region.memory] if span.region.memory >= 0 else None
        if copies:
            first = span.start - span.start % CACHE_LINE_BYTES
            starts = range(first, span.stop, CACHE_LINE_BYTES)
            for start in starts if len(starts) < len(copies) else copies:
                if start in starts:
                    yield from copies.get(start, ())


def _unflushed(line: Line, pipe: int, order: Ordering) -> bool:
    return bool(line.dirty) and not (line.flushed_by and order.knows(pipe, line.flushed_by))


def _overwrite(line: Line, span: Span, write: Instruction, order: Ordering) -> bool:
    """Somebody else writes bytes of which `line` is a copy. Can its write-back undo that?"""
    if line.resident:
        line.stale |= line.bits(span.start, span.stop)
        line.stale_by = write
    return _unflushed(line, write.pipe, order)


def _lost_write(
    store: Instruction, victim: Instruction, now: Instruction, span: Span, line: Line
) -> Finding:
    low = max(line.start - span.region.start, 0)
    high = line.start - span.region.start + CACHE_LINE_BYTES - 1
    cure = (
        "give each block whole 64 B lines of its own, or store through UB with data_copy_pad, "
        "which writes only the bytes that it is given. Flushing alone does not help."
    )
    if store.block == victim.block:
        cure = (
            "write the whole line one way: put the scalar results in UB and store them with "
            f"data_copy_pad. Or, between the two, call {_CLEAN} and then "
            "asc.pipe_barrier(asc.PipeID.PIPE_ALL)."
        )
    elif victim.kind != SCALAR:
        cure = (
            "let the blocks' parts start at multiples of 64 B, or store the scalar results through "
            "UB with data_copy_pad, which writes only the bytes that it is given."
        )
    other = "also" if store.block == victim.block else f"block {victim.block}"
    return Finding(
        "coherence",
        now.block,
        f"a write can be lost. Block {store.block} uses set_value on the 64 B cache line at bytes "
        f"{low} to {high} of {span.region}, and {other} writes to the same line with {victim.op}.",
        "set_value changes this core's cached copy, and the whole line is written back later, "
        "undoing whatever else was written to it in between.",
        cure,
        tuple((f"block {write.block} writes", write.site) for write in _in_order(store, victim)),
        (store, victim),
    )


def _stale_read(write: Instruction, read: Instruction, span: Span) -> Finding:
    steps = []
    if write.kind == SCALAR:
        steps.append("after set_value and before the flag or barrier, to write the line back")
    if read.kind == SCALAR:
        steps.append("after the flag or barrier and before get_value, to drop any old copy")
    steps[0] = f"{_CLEAN}(asc.CacheLine.ENTIRE_DATA_CACHE) {steps[0]}"
    return Finding(
        "coherence",
        read.block,
        f"a stale read of {span.region} from byte {span.start - span.region.start}: {read.op} may "
        f"not see what block {write.block} wrote with {write.op}.",
        "each core's scalar unit keeps 64 B lines of GM in a cache of its own, which no flag or "
        "barrier flushes or refreshes, so the read returns the old value.",
        "move the data through UB with data_copy_pad, which bypasses that cache. Or call "
        f"{', and '.join(steps)}.",
        ((f"block {write.block} writes", write.site), (f"block {read.block} reads", read.site)),
        (write, read),
    )


def _in_order(*writes: Instruction) -> list[Instruction]:
    return sorted(writes, key=lambda write: write.serial)
