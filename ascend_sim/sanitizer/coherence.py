"""Stale reads and lost writes through the scalar caches.

A core's scalar unit works on its own copy of a 64 B line, and writes back all of it. Copies and
atomics go straight to GM. As with races, a fault is reported if it could happen, not if it did.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.i18n import N_
from ascend_sim.machine.chips import CACHE_LINE_BYTES
from ascend_sim.machine.scalar_cache import Line
from ascend_sim.sanitizer.happens_before import HappensBefore
from ascend_sim.sanitizer.races import part_in_race
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.trace.pipes import S
from ascend_sim.trace.records import Instruction, ScalarOps
from ascend_sim.trace.regions import Span


@dataclass(eq=False, slots=True)
class _LineState:
    """The account of one core's copy of a line. `stale` holds one bit per byte."""

    line: Line
    stored_by: Instruction | None = None
    flushed_by: Instruction | None = None
    stale: int = 0
    stale_by: Instruction | None = None

    def misses(self, write: Instruction | None, bits: int) -> None:
        self.stale |= bits
        self.stale_by = write

    def unflushed_store(self, pipe: int, clocks: HappensBefore) -> Instruction | None:
        flushed = self.flushed_by and clocks.happens_before(self.flushed_by, pipe)
        return None if flushed else self.stored_by

    def overwritten(
        self, span: Span, write: Instruction, clocks: HappensBefore
    ) -> Instruction | None:
        """Somebody else writes these bytes. Return the store whose write-back can undo that."""
        if self.line.resident:
            self.misses(write, self.line.bits(span.start, span.stop))
        return self.unflushed_store(write.pipe, clocks)


class Coherence:
    """Every copy of a GM line that can still do harm, across all the blocks of a launch."""

    def __init__(self, shadows: Sequence[Shadow[Instruction]]) -> None:
        self._shadows = shadows
        self._copies: list[dict[int, list[_LineState]]] = [{} for _ in shadows]
        self._resident: dict[Line, _LineState] = {}
        self.in_use = False

    def filled(self, line: Line, clocks: HappensBefore, by_threads: Iterable[Instruction]) -> int:
        """A new copy may lack any write not certain to have reached GM. Count the line's copies.

        `by_threads` are the SIMT writes to the line of which that is so.
        """
        self.in_use = True
        memory, stop = line.allocation.index, line.start + CACHE_LINE_BYTES
        state = self._resident[line] = _LineState(line)
        for use, writes, low, high in self._shadows[memory].uses_of(line.start, stop):
            if writes and not clocks.happens_before(use, S):
                state.misses(use, line.bits(low, high))
        for write in by_threads:
            state.misses(write, line.bits(write.writes[0].start, write.writes[0].stop))
        copies = [state]
        for other in self._copies[memory].get(line.start, ()):
            if store := other.unflushed_store(S, clocks):
                state.misses(store, other.line.dirty)
            if other.line.resident or other.line.dirty:
                copies.append(other)
        # A flushed copy matters only until its block writes that line again.
        flushed = {copy.line.block: copy for copy in reversed(copies) if not copy.line.resident}
        resident = [copy for copy in copies if copy.line.resident]
        self._copies[memory][line.start] = [*resident, *flushed.values()]
        return len(copies)

    def dropped(self, line: Line, by: Instruction | None) -> None:
        if state := self._resident.pop(line, None):
            state.flushed_by = by

    def loaded(self, line: Line, span: Span, load: Instruction) -> Finding | None:
        state = self._resident[line]
        if state.stale_by and state.stale & line.bits(span.start, span.stop):
            return _stale_read(state.stale_by, load, span)
        return None

    def stored(
        self, line: Line, span: Span, store: Instruction, clocks: HappensBefore
    ) -> Finding | None:
        state, rival = self._resident[line], None
        state.stored_by = store
        state.stale &= ~line.bits(span.start, span.stop)
        for other in self._copies[span.region.memory][line.start]:
            if other is not state:
                rival = other.overwritten(span, store, clocks) or rival
        if rival:
            return _lost_write(rival, store, store, span, line)
        if state.stale and state.stale_by:
            return _lost_write(store, state.stale_by, store, span, line)
        return None

    def holds(self, memory: int, address: int) -> bool:
        return address - address % CACHE_LINE_BYTES in self._copies[memory]

    def bypassed(self, access: Instruction, clocks: HappensBefore) -> Finding | None:
        """A copy, an atomic or a thread reaches GM without looking in any scalar cache."""
        finding = None
        for span in access.reads + (access.writes if access.atomic else ()):
            for state in self._copies_in(span):
                wanted = state.line.dirty & state.line.bits(span.start, span.stop)
                if wanted and (store := state.unflushed_store(access.pipe, clocks)):
                    finding = finding or _stale_read(store, access, span)
        for span in access.writes:
            for state in self._copies_in(span):
                if store := state.overwritten(span, access, clocks):
                    finding = finding or _lost_write(store, access, access, span, state.line)
        return finding

    def _copies_in(self, span: Span) -> Iterator[_LineState]:
        copies = self._copies[span.region.memory] if span.region.memory >= 0 else None
        if copies:
            first = span.start - span.start % CACHE_LINE_BYTES
            starts = range(first, span.stop, CACHE_LINE_BYTES)
            for start in starts if len(starts) < len(copies) else copies:
                if start in starts:
                    yield from copies.get(start, ())


def _lost_write(
    store: Instruction, victim: Instruction, now: Instruction, span: Span, line: Line
) -> Finding:
    problem = N_(
        "a write can be lost. Block {storer} uses set_value on the 64 B cache line at bytes {low} "
        "to {high} of {region}, and block {other} writes to the same cache line with {op}."
    )
    cure = N_(
        "give each block whole 64 B cache lines of its own, or store through UB with "
        "data_copy_pad, which writes only the bytes that it is given. Flushing alone does not help."
    )
    if store.block == victim.block:
        problem = N_(
            "a write can be lost. Block {storer} uses set_value on the 64 B cache line at bytes "
            "{low} to {high} of {region}, and also writes to the same cache line with {op}."
        )
        cure = N_(
            "write the whole cache line one way: put the scalar results in UB and store them with "
            "data_copy_pad. Or, between the two, call asc.data_cache_clean_and_invalid and then "
            "asc.pipe_barrier(asc.PipeID.PIPE_ALL)."
        )
    elif not isinstance(victim, ScalarOps):
        cure = N_(
            "let the blocks' parts start at multiples of 64 B, or store the scalar results through "
            "UB with data_copy_pad, which writes only the bytes that it is given."
        )
    writes = sorted((store, victim), key=lambda write: write.serial)
    return Finding(
        Kind.COHERENCE,
        now.block,
        problem,
        N_(
            "set_value changes this core's cached copy, and the whole cache line is written back "
            "later, undoing whatever else was written to it in between."
        ),
        cure,
        [(part_in_race(N_("block {block}", block=w.block), True), w.site) for w in writes],
        (store, victim),
        storer=store.block,
        other=victim.block,
        op=victim.op,
        region=span.region,
        low=max(line.start - span.region.start, 0),
        high=line.start - span.region.start + CACHE_LINE_BYTES - 1,
    )


def _stale_read(write: Instruction, read: Instruction, span: Span) -> Finding:
    cure = N_(
        "move the data through UB with data_copy_pad, which bypasses that cache. Or use "
        "asc.data_cache_clean_and_invalid(asc.CacheLine.ENTIRE_DATA_CACHE)."
    )
    if isinstance(write, ScalarOps):
        cure += N_("Call it after set_value and before the flag or barrier, to write it back.")
    if isinstance(read, ScalarOps):
        cure += N_("Call it after the flag or barrier and before get_value, to drop any old copy.")
    return Finding(
        Kind.COHERENCE,
        read.block,
        N_(
            "a stale read of {region} from byte {byte}: {read} may not see what block {writer} "
            "wrote with {write}."
        ),
        N_(
            "each core's scalar unit keeps 64 B cache lines in a cache of its own, which no flag "
            "or barrier flushes or refreshes, so the read returns the old value."
        ),
        cure,
        [(N_("block {writer} writes"), write.site), (N_("block {reader} reads"), read.site)],
        (write, read),
        region=span.region,
        byte=span.start - span.region.start,
        read=read.op,
        write=write.op,
        reader=read.block,
        writer=write.block,
    )
