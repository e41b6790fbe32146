"""One block on its core: every instruction passes through here on its way to the trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ascend_sim.frontend.python import Site
from ascend_sim.machine.context import running_actor
from ascend_sim.machine.data_cache import DataCache
from ascend_sim.machine.memory import fill_with_junk
from ascend_sim.machine.scalar_cache import ScalarCache
from ascend_sim.runtime.actor import CALL_STEPS, Actor, current_actor
from ascend_sim.runtime.device import Device
from ascend_sim.sanitizer import races
from ascend_sim.sanitizer.happens_before import Hazard, Ordering
from ascend_sim.sanitizer.simt.happens_before import hazards_with_threads
from ascend_sim.sanitizer.undefined import Definedness
from ascend_sim.trace.records import (
    MTE2,
    MTE3,
    SCALAR,
    SET,
    UB,
    WAIT,
    Instruction,
    Region,
    S,
    ScalarWork,
    Span,
    V,
)
from ascend_sim.trace.threads import WRITES

_PLANS_KEPT = 4096

# What things cost the simulator, in steps.
_FLAG_STEPS = 6
_NEW_RECORD_STEPS = 4
_SCALAR_OP_STEPS = 2
_SCALAR_ACCESS_STEPS = 3
_SCALAR_ORDER_STEPS = 8
_HAZARD_STEPS = 8


class Block(Actor):
    """The state of a running block. The kernel language checks operands, then calls in here."""

    def __init__(self, device: Device, index: int) -> None:
        settings = device.settings
        self.device = device
        self.index = self.block_index = index
        self.chip = chip = settings.chip
        self.sanitize = settings.sanitize
        self.here = device.locator.here
        # The upper half is for static arrays, and costs nothing until one is declared.
        self.ub = np.empty(device.partition.static_base + chip.ub_bytes, np.uint8)
        fill_with_junk(self.ub[: chip.ub_bytes], settings.seed)
        self.ub_bytes = self.ub.data  # slicing a memoryview is several times as fast
        self.definedness = Definedness(self.ub.size, chip.ub_bytes)
        self.cache = ScalarCache(index, chip.scalar_cache_bytes)
        self.data_cache = DataCache()
        self.buffers = device.buffers[index] = list[Region]()
        # UB is watched even with the sanitizer off, as the compiler's waits take time.
        self.ordering = Ordering(
            index,
            [shadow if self.sanitize else None for shadow in device.shadows],
            vector_in_order=chip.vector_in_order or settings.auto_sync,
            spend=self.spend,
        )
        self._trace = device.trace
        self._scalar_run: dict[tuple[Any, ...], Instruction] = {}

        # The kernel language's own state.
        self.plans: dict[tuple[Any, ...], Any] = {}
        self.tpipe: Any = None
        self.raised_flags: dict[tuple[Any, int], Instruction] = {}
        self.atomic_mode: Any = None
        self.in_simd_function = False
        self.exit_checks: dict[Callable[[Block], None], None] = {}

    def issue(self, instruction: Instruction, steps: int) -> None:
        """Order a vector instruction or a copy against what came before, and record it."""
        hazards = self.ordering.access(instruction, instruction.reads, instruction.writes)
        if hazards:
            hazards = self._auto_sync(hazards)
        self.commit(instruction, steps)
        if hazards:
            self._report_races(hazards)
        if self.device.histories:
            self.order_after_threads(instruction, instruction.reads, instruction.writes)

    def order(self, part: Instruction) -> None:
        """Order the accesses to UB of a SIMT call, which is in the trace already."""
        if hazards := self.ordering.access(part, part.reads, part.writes):
            self._report_races(self._auto_sync(hazards))

    def order_after_threads(
        self, later: Instruction, reads: Sequence[Span], writes: Sequence[Span]
    ) -> None:
        """What threads have done in GM is not in the shadows."""
        for spans, writing in ((reads, False), (writes, True)):
            for span in spans:
                history = self.device.histories.get(span.region.memory)
                if history and (writing or history.modes & WRITES):
                    self.spend(history.effort(span.start, span.stop))
                    found = hazards_with_threads(history, later, span, writing, self.ordering)
                    if found:
                        self._report_races(found)

    def commit(self, instruction: Instruction, steps: int) -> Instruction:
        """Append to the trace. Anything but scalar work ends the current run of scalar work."""
        instruction.serial = len(self._trace)
        instruction.after = self.ordering.clocks[instruction.pipe]
        self._trace.append(instruction)
        if self._scalar_run and instruction.kind != SCALAR:
            self._scalar_run.clear()
        device = self.device
        device.steps_left -= steps
        if device.steps_left < 0:
            self._out_of_steps()
        return instruction

    def signal(self, pipe: int, op: str, site: Site, buffer: Region | None = None) -> Instruction:
        """Raise a flag once everything issued to `pipe` so far is complete."""
        return self.commit(Instruction(self.index, pipe, SET, op, site, buffer), _FLAG_STEPS)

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
            self.ordering.wait(pipe, source)
        record = Instruction(self.index, pipe, WAIT, op, site, buffer, (), (), source)
        self.commit(record, _FLAG_STEPS)

    def drain(self, op: str, site: Site) -> None:
        """Hold S, and so everything later, until all four pipes are idle."""
        for pipe in (V, MTE2, MTE3, S):
            self.wait(S, op, site, self.signal(pipe, op, site))
        self.ordering.fenced = len(self._trace) - 1

    def scalar_op(self, op: str) -> None:
        """Charge one operation on a typed scalar to the line that called its operator."""
        key = (self.here(2), op)
        record = self._scalar_run.get(key)
        if record is None:
            record = self._scalar_run[key] = self._scalar_record(op, key[0])
            self.commit(record, _NEW_RECORD_STEPS)
        record.work.count += 1
        device = self.device
        device.steps_left -= _SCALAR_OP_STEPS
        if device.steps_left < 0:
            self._out_of_steps()

    def scalar_access(self, op: str, site: Site, span: Span, writes: bool) -> Instruction:
        """Order and record a scalar load or store. A loop's accesses share one record."""
        key = (site, op, span.region)
        record = self._scalar_run.get(key)
        if record is None or not self.ordering.continues(record, span, writes):
            record = self._order_scalar_access(key, span, writes)
        (hull,) = record.writes or record.reads
        if span.stop > hull.stop:
            hull.stop = span.stop
        if span.start < hull.start:
            hull.start = span.start
        record.work.count += 1
        self.spend(_SCALAR_ACCESS_STEPS)
        if self.device.histories:
            self.order_after_threads(record, *(((), (span,)) if writes else ((span,), ())))
        return record

    def _order_scalar_access(self, key: tuple[Any, ...], span: Span, writes: bool) -> Instruction:
        site, op, _ = key
        known = self._scalar_run.get(key)
        record = known or self._scalar_record(op, site)
        reads_and_writes = ((), (span,)) if writes else ((span,), ())
        hazards = self.ordering.access(record, *reads_and_writes)
        if hazards:
            hazards = self._auto_sync(hazards)
        if key not in self._scalar_run:
            if known:  # a wait has just ended its run
                record = self._scalar_record(op, site)
                self.ordering.access(record, *reads_and_writes)
            extent = (Span(span.region, span.start, span.stop),)
            record.reads, record.writes = ((), extent) if writes else (extent, ())
            self._scalar_run[key] = self.commit(record, _NEW_RECORD_STEPS)
        self.spend(_SCALAR_ORDER_STEPS)
        if hazards:
            self._report_races(hazards)
        return record

    def keep_plan(self, key: tuple[Any, ...], plan: Any) -> None:
        """Remember operands that have passed their checks, as a loop will bring them again."""
        if len(self.plans) == _PLANS_KEPT:
            self.plans.clear()
        self.plans[key] = plan

    def _scalar_record(self, op: str, site: Site) -> Instruction:
        return Instruction(self.index, S, SCALAR, op, site, ScalarWork())

    def _auto_sync(self, hazards: list[Hazard]) -> list[Hazard]:
        """Add the waits that the compiler would, between S and another pipe. Return the rest."""
        later = hazards[0].later
        self.spend(_HAZARD_STEPS + len(hazards))
        if self.device.settings.auto_sync:
            # The latest first: waiting for it usually covers the others.
            for hazard in sorted(hazards, key=lambda hazard: -hazard.earlier.serial):
                earlier = hazard.earlier
                helped = hazard.region.memory == UB and S in (earlier.pipe, later.pipe)
                if helped and not self.ordering.knows(later.pipe, earlier):
                    self.wait(later.pipe, "auto_sync", later.site, earlier)
        return [hazard for hazard in hazards if not self.ordering.knows(later.pipe, hazard.earlier)]

    def _report_races(self, hazards: list[Hazard]) -> None:
        for hazard in hazards if self.sanitize else ():
            if not self.device.has_reported("race", hazard.earlier.site, hazard.later.site):
                self.device.report(races.describe(hazard, self._trace, self.device.blocks))
        self.spend(_HAZARD_STEPS + 2 * len(hazards))


def current_block() -> Block:
    """The running block. Asking costs steps, so no loop round a call can run for ever."""
    block: Block = running_actor.get()
    if type(block) is not Block:
        actor = current_actor()
        problem, cure = actor.wrong_unit
        problem += ": a tensor, a queue, a copy, a flag, sync_all, a vector call or a scalar "
        problem += "atomic."
        actor.fail("unsupported", problem, "it does not compile.", cure)
    device = block.device
    device.steps_left -= CALL_STEPS
    if device.steps_left < 0:
        block.spend(0)
    return block
