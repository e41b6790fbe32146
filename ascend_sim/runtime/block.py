"""One block on its core: every instruction passes through here on its way to the trace."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Protocol, final

import numpy as np

from ascend_sim.diagnostics.findings import WarningKind
from ascend_sim.frontend.protocol import Destination
from ascend_sim.i18n import Message
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.data_cache import DataCache
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Bytes, fill_with_junk
from ascend_sim.machine.scalar_cache import ScalarCache
from ascend_sim.runtime import budget, ub_limits
from ascend_sim.runtime.actor import Actor, current_actor
from ascend_sim.runtime.device import Device
from ascend_sim.sanitizer import races
from ascend_sim.sanitizer.auto_sync import AutoSync
from ascend_sim.sanitizer.happens_before import PipeClocks
from ascend_sim.sanitizer.race_detector import RaceDetector
from ascend_sim.sanitizer.races import Hazard
from ascend_sim.sanitizer.undefined import UndefinedBits, check_written
from ascend_sim.trace.footprints import Elements, Footprints
from ascend_sim.trace.pipes import MTE2, MTE3, S, V
from ascend_sim.trace.records import (
    Arrival,
    AtomicMode,
    Instruction,
    ScalarOps,
    ScalarWork,
    Signal,
    VectorCall,
    Wait,
)
from ascend_sim.trace.regions import UB, Region, Span, Spans
from ascend_sim.trace.sites import Site

_CELLS_ON_CREDIT = 64


class Allocator(Protocol):
    """A `TPipe`."""

    def reset(self) -> None: ...

    def close(self, block: Block) -> None: ...


@final
class Block(Actor):
    """The state of a running block. The kernel language checks operands, then calls in here."""

    def __init__(self, device: Device, index: int) -> None:
        settings, run = device.settings, device.run
        self.device, self.budget = device, device.budget
        self.site, self.expression = device.front_end.site, device.front_end.expression
        self.index = self.block_index = index
        self.chip = chip = settings.chip
        self.sanitize = settings.sanitize
        self.closed = False
        self.buffers = run.buffers[index] = list[Region]()
        self._trace = run.trace
        self._scalar_run: dict[Hashable, ScalarOps] = {}
        self.footprints: Footprints | None = None  # set by a kernel that wants a picture of them

        # The core. The upper half of `ub` is for static arrays, and is free until one is declared.
        self.ub: Bytes = np.empty(run.partition.static_base + chip.ub_bytes, np.uint8)
        fill_with_junk(self.ub[: chip.ub_bytes], settings.seed)
        self.ub_bytes = self.ub.data  # slicing a memoryview is several times as fast
        self.cache = ScalarCache(index, chip.scalar_cache_bytes)
        self.data_cache = DataCache()
        self.raised_flags: dict[tuple[str, int], Signal] = {}  # by event and id
        self.given_event_ids: set[tuple[str, int]] = set()  # those that a TPipe has named
        self.atomic_mode: AtomicMode | None = None
        self.vector_mask: object = None  # the state of the mask register
        self.pad_value: object = None  # what `set_pad_value` last gave
        # The last `mrg_sort`, if it stopped early, and how many records it took of each list.
        self.suspended_merge: tuple[VectorCall, list[int]] | None = None

        # The sanitizer. UB is watched even when it is off, as the compiler's waits take time.
        self.clocks = PipeClocks(index, chip.vector_in_order or settings.auto_sync)
        self.races = RaceDetector(self.clocks, device.gm_shadow if self.sanitize else None)
        self.auto_sync = AutoSync(index, self._trace)
        self.undefined = UndefinedBits(self.ub.size, chip.ub_bytes)

        # The kernel language.
        self.plans: dict[Hashable, object] = {}
        self.placed: dict[Hashable, Region] = {}
        self.declared: dict[Hashable, tuple[Actor, Destination]] = {}  # static arrays, and by whom
        self.tpipe: Allocator | None = None
        self.in_simd_function = False
        self.exit_checks: dict[Callable[[Block], None], None] = {}

    def finish(self) -> None:
        """The kernel has returned."""
        for check in list(self.exit_checks):
            check(self)
        finished = self.device.deadlocks.finished
        finished.add(self.index)
        if len(finished) == self.device.run.blocks:
            ub_limits.check_requested(self)

    def close(self) -> None:
        """Let go of the core and the launch, as cycles of tensors and queues keep a block alive."""
        self.closed, self.ub_bytes = True, memoryview(b"")
        del self.ub, self.cache, self.data_cache, self.races, self.undefined, self.plans
        del self.device, self._trace, self.declared, self.auto_sync

    def issue_vector(self, call: VectorCall, steps: int) -> bool:
        """Order a call after what came before, and record it. Does it read junk?"""
        reads, writes = call.reads, call.writes
        if hazards := self.races.access(call, reads, writes):
            hazards = self._auto_sync(hazards)
        self.commit(call, steps)
        if hazards or self.races.cells_visited > _CELLS_ON_CREDIT:
            self.report_races(hazards)
        if self.undefined.define_if_sources_are(reads if self.sanitize else (), writes):
            return False
        self.charge(2 * budget.for_bit_mask(reads[-1].stop - reads[-1].start))
        return True  # the caller must carry it into the results

    def issue_past_caches(self, record: Instruction, steps: int) -> None:
        """The same for a copy or an atomic, which goes straight to GM."""
        if hazards := self.races.access(record, record.reads, record.writes):
            hazards = self._auto_sync(hazards)
        self.commit(record, steps)
        if hazards or self.races.cells_visited > _CELLS_ON_CREDIT:
            self.report_races(hazards)
        gm = self.device.gm_shadow
        if gm.by_element:
            self.report_races(self.races.with_threads(record, record.reads, record.writes))
        if gm.coherence.in_use:
            self.report(gm.coherence.bypassed(record, self.clocks))

    def order(self, part: Instruction) -> None:
        """Order the accesses to UB of a SIMT call, which is in the trace already."""
        if hazards := self.races.access(part, part.reads, part.writes):
            self.report_races(self._auto_sync(hazards))

    def commit(self, record: Instruction, steps: int = budget.RECORD) -> None:
        """Append to the trace. Anything but scalar work ends the current run of scalar work."""
        record.serial = len(self._trace)
        record.after = self.clocks.by_pipe[record.pipe]
        self._trace.append(record)
        if self._scalar_run and type(record) is not ScalarOps:
            self._scalar_run.clear()
        self.budget.spent += steps  # the next call or operation looks at the limit

    def signal(self, pipe: int, op: str, site: Site, buffer: Region | None = None) -> Signal:
        """Raise a flag once everything issued to `pipe` so far is complete."""
        record = Signal(self.index, pipe, op, site, buffer)
        self.commit(record)
        return record

    def wait(
        self,
        pipe: int,
        op: str,
        site: Site,
        source: Instruction | None,
        buffer: Region | None = None,
    ) -> None:
        """Hold `pipe` until `source` is complete."""
        if source is not None:
            self.clocks.wait(pipe, source)
        self.commit(Wait(self.index, pipe, op, site, buffer, source))

    def drain(self, op: str, site: Site) -> None:
        """Hold S, and so everything later, until all four pipes are idle."""
        for pipe in (V, MTE2, MTE3, S):
            self.wait(S, op, site, self.signal(pipe, op, site))
        self.clocks.fenced = len(self._trace) - 1

    def sync_all(self, site: Site, members: int) -> None:
        self.drain("sync_all", site)
        barriers = self.device.barriers
        arrival = Arrival(self.index, S, "sync_all", site, barriers.meeting_of(members))
        self.commit(arrival)
        barriers.wait(arrival, self.clocks)

    def fence(self, op: str, site: Site, work: ScalarWork) -> ScalarOps:
        """Scalar work that completes all the scalar accesses before it."""
        record = ScalarOps(self.index, S, op, site, work)
        self.commit(record)
        self.clocks.fenced = record.serial
        return record

    def scalar_op(self, op: str) -> None:
        key = (self.site(), op)
        record = self._scalar_run.get(key)
        if record is None:
            record = self._scalar_run[key] = ScalarOps(self.index, S, op, key[0], ScalarWork())
            self.commit(record)
        record.work.count += 1
        self.charge(budget.OPERATION)

    def compares_wrapped(self, a: Any, b: Any, compare: Callable[[Any, Any], bool]) -> None:
        self.device.findings.wraps.compared(a, b, compare, self._scalar_run[self.site(), "compare"])

    def scalar_access(self, op: str, site: Site, span: Span, writes: bool) -> ScalarOps:
        """Order and record a scalar load or store. A loop's accesses share one record."""
        record = self._scalar_run.get((site, op, span.region))
        if record is None or not self.races.continues(record, span, writes):
            record = self._order_scalar_access(op, site, span, writes)
        (hull,) = record.writes or record.reads
        if span.stop > hull.stop:
            hull.stop = span.stop
        if span.start < hull.start:
            hull.start = span.start
        if self.footprints:
            self.footprints.narrow(record, hull, Elements.of(span))
        record.work.count += 1
        self.charge(budget.OPERATION)
        if self.device.gm_shadow.by_element:
            self.report_races(self.races.with_threads(record, *_as_access(span, writes)))
        return record

    def require_defined(self, use: Instruction, span: Span, dtype: DataType, goal: Message) -> None:
        """Junk may not reach GM, a scalar, a reduction or an address."""
        if not self.sanitize:
            return
        if span.region.memory != UB:
            unwritten = self.device.allocations[span.region.memory].unwritten
            self.report(check_written(use, span, dtype.size, goal, unwritten))
        elif self.undefined.may_hold_junk(span.start, span.stop):
            self.charge(budget.for_bit_mask(span.stop - span.start))
            self.report(self.undefined.check(use, span, dtype.size, goal))

    def report_races(self, hazards: list[Hazard]) -> None:
        """And pay for the search, if it was a long one."""
        for hazard in hazards if self.sanitize else ():
            if self.is_new_race(hazard.earlier.site, hazard.later.site):
                blocks = self.device.run.blocks
                self.report(races.describe(hazard, self._trace, blocks, self.auto_sync))
        cells, self.races.cells_visited = self.races.cells_visited + len(hazards), 0
        self.charge(budget.CELL * cells)

    def _order_scalar_access(self, op: str, site: Site, span: Span, writes: bool) -> ScalarOps:
        key, access = (site, op, span.region), _as_access(span, writes)
        known = self._scalar_run.get(key)
        record = known or ScalarOps(self.index, S, op, site, ScalarWork())
        if not known:
            record.reads, record.writes = access  # what the compiler does depends on them
        if hazards := self.races.access(record, *access):
            hazards = self._auto_sync(hazards)
        if key not in self._scalar_run:
            if known:  # a wait has just ended its run
                record = ScalarOps(self.index, S, op, site, ScalarWork())
                self.races.access(record, *access)
            hull = Span(span.region, span.start, span.stop)
            record.reads, record.writes = _as_access(hull, writes)
            self._scalar_run[key] = record
            self.commit(record)
        self.charge(budget.ACCESS)
        self.report_races(hazards)
        return record

    def _auto_sync(self, hazards: list[Hazard]) -> list[Hazard]:
        """Add the waits that the compiler would, between S and another pipe. Return the rest."""
        later, ordered = hazards[0].later, self.clocks.happens_before
        if self.device.settings.auto_sync:
            for hazard, in_doubt in self.auto_sync.flags_for(hazards):
                if not ordered(hazard.earlier, later.pipe):
                    if in_doubt and self.sanitize:
                        self._warn_of_missing_flag(hazard)
                    self.wait(later.pipe, "auto_sync", later.site, self.auto_sync.source(hazard))
        return [hazard for hazard in hazards if not ordered(hazard.earlier, later.pipe)]

    def _warn_of_missing_flag(self, hazard: Hazard) -> None:
        findings = self.device.findings
        if not findings.has(WarningKind.UNSYNCHRONISED, *self.auto_sync.lines_of(hazard)):
            findings.add(self.auto_sync.warning(hazard))


def _as_access(span: Span, writes: bool) -> tuple[Spans, Spans]:
    return ((), (span,)) if writes else ((span,), ())


def current_block() -> Block:
    """As `current_actor`, for a call that only a block's own code can make."""
    block = who_is_running()
    if type(block) is not Block:
        current_actor().refuse_block_call()
    steps = block.budget
    steps.spent = spent = steps.spent + budget.CALL  # `charge`, without the call
    if spent > steps.limit:
        block.out_of_steps()
    return block
