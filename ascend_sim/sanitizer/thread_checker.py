"""All the checks on one access by a thread."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Protocol

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.i18n import N_
from ascend_sim.machine.memory import Allocation
from ascend_sim.sanitizer.global_memory import GlobalShadow
from ascend_sim.sanitizer.happens_before import PipeClocks, epochs_of
from ascend_sim.sanitizer.races import Hazard
from ascend_sim.sanitizer.release_acquire import ReleaseSet, joined
from ascend_sim.sanitizer.simt import faults
from ascend_sim.sanitizer.simt.happens_before import CallClock, ThreadClock, hazard_between
from ascend_sim.sanitizer.undefined import UndefinedBits, check_written
from ascend_sim.trace.accesses import PLAIN, STORES, UPDATE, WRITES, AccessKind
from ascend_sim.trace.pipes import V
from ascend_sim.trace.regions import UB, Region, Span
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import Access, SimtCall


class Reporter(Protocol):
    def report(self, finding: Finding | None) -> None: ...

    def report_races(self, hazards: list[Hazard]) -> None: ...

    def is_new_race(self, one: Site, other: Site) -> bool: ...


class ThreadChecker:
    """It serves the threads of one call."""

    def __init__(
        self,
        call: SimtCall,
        pipes: PipeClocks,
        gm: GlobalShadow,
        undefined: UndefinedBits,
        reporter: Reporter,
    ) -> None:
        self.clock = CallClock(call, pipes)
        self._gm, self._undefined, self._reporter = gm, undefined, reporter

    def check(self, access: Access, clock: ThreadClock, allocation: Allocation | None) -> None:
        """`allocation` is None for UB."""
        gm = self._gm
        releases = clock.fenced or gm.released_by_threads or gm.released_by_blocks
        if releases and access.mode > PLAIN:
            self._synchronise(access, clock)
        shadow = self.clock.ub_shadow if allocation is None else gm.by_element[allocation.index]
        rival = shadow.enter(access, clock)
        if rival and self._reporter.is_new_race(rival.site, access.site):
            self._reporter.report(faults.race(rival, access))
        if allocation is None:
            if self._undefined.may_hold_junk(access.start, access.start + access.size):
                self._check_defined(access, None)
            return
        if len(gm.by_range[allocation.index].cells) > 1:
            self._order_after_pipes(access, clock)
        if allocation.unwritten.edges:
            self._check_defined(access, allocation)

    def stale_load(self, load: Access, cached: object, fresh: object) -> Finding:
        memory, start, stop = load.region.memory, load.start, load.start + load.size
        by_threads = self._gm.by_element[memory].within(start, stop, WRITES)
        uses = self._gm.by_range[memory].uses_of(start, stop)
        by_pipes = (use for use, writes, *_ in uses if writes)
        return faults.stale_load(load, cached, fresh, by_threads, by_pipes)

    def _synchronise(self, access: Access, clock: ThreadClock) -> None:
        """An atomic or a volatile access acquires what was released at its element."""
        memory, released = access.region.memory, self._gm.released_by_threads
        element = (UB - self.clock.call.block if memory == UB else memory, access.start)
        release = released.get(element)
        if access.op is not AccessKind.VOLATILE_STORE:
            if release:
                clock.acquire(release)
            if by_blocks := self._gm.released_by_blocks.get(element):
                clock.acquire(ReleaseSet(epochs_of(by_blocks), ()))
        if clock.fenced and access.mode is UPDATE:
            released[element] = joined(release, clock.fenced)

    def _order_after_pipes(self, access: Access, clock: ThreadClock) -> None:
        gm, memory, start = self._gm, access.region.memory, access.start
        for use, writes, *_ in gm.by_range[memory].uses_of(start, start + access.size):
            if not clock.happens_before(use, V) and (hazard := hazard_between(use, writes, access)):
                self._reporter.report_races([hazard])
        if gm.coherence.in_use and gm.coherence.holds(memory, start):
            self._reporter.report(gm.coherence.bypassed(access.as_instruction(), clock))

    def _check_defined(self, access: Access, allocation: Allocation | None) -> None:
        if access.op in STORES or (access.op is AccessKind.ATOMIC_EXCH and not access.result_used):
            return
        stop = access.start + access.size
        if allocation and not allocation.unwritten.touches(access.start, stop):
            return
        use, goal = access.as_instruction(), N_("thread {index}", index=access.thread.index)
        (span,), use.op = use.reads or use.writes, access.op
        if allocation:
            finding = check_written(use, span, access.size, goal, allocation.unwritten)
        else:
            finding = self._undefined.check(use, span, access.size, goal)
        if finding:
            finding.tentative = True  # another thread may have been meant to write it first
            self._reporter.report(finding)


def parts_in_ub(call: SimtCall, accesses: list[Access]) -> Iterator[SimtCall]:
    """What a call did in UB, by line and by range, as the other pipes see it."""
    touched: defaultdict[tuple[Site, Region, int, bool], set[int]] = defaultdict(set)
    for a in accesses:
        touched[a.site, a.region, a.size, bool(a.mode & WRITES)].add(a.start)
    for (site, region, size, writes), starts in touched.items():
        part, spans = call.part_at(site), tuple(_runs(region, sorted(starts), size))
        part.reads, part.writes = ((), spans) if writes else (spans, ())
        yield part


def _runs(region: Region, starts: list[int], size: int) -> Iterator[Span]:
    run = Span(region, starts[0], starts[0])
    for start in starts:
        if start > run.stop:
            yield run
            run = Span(region, start, start)
        run.stop = start + size
    yield run
