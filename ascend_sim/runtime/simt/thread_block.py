"""One call of a SIMT function: its threads, their barrier, and its one record in the trace."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ascend_sim.frontend.python import Site
from ascend_sim.machine.chips import SIMT_LINE_BYTES, WARP_THREADS
from ascend_sim.machine.context import running_actor
from ascend_sim.runtime import error_hints
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.scheduler import Task
from ascend_sim.runtime.simt.thread import Thread
from ascend_sim.sanitizer.release_acquire import News, joined
from ascend_sim.sanitizer.simt import faults
from ascend_sim.sanitizer.simt.happens_before import CallClock
from ascend_sim.sanitizer.simt.shadow import History
from ascend_sim.trace.records import SIMT, UB, Instruction, Region, Span, V
from ascend_sim.trace.threads import WRITES, Access, SimtWork, part_of

_CALL_STEPS = 60


class ThreadBlock:
    """It runs to its end at once. Only the clocks and the replay see the call as asynchronous."""

    def __init__(self, block: Block, size: int, site: Site) -> None:
        self.block = block
        self.size = size
        self.work = SimtWork(size, block.device.partition, block.device.locator)
        self.call = Instruction(block.index, V, SIMT, "vf_call", site, self.work)
        self.clock = CallClock(self.call, block.ordering)
        self.memories = {UB: block.ub_bytes} | {a.index: a.data for a in block.device.allocations}
        self.ub_history = History()
        self.ub_accesses: list[Access] = []
        self._scheduler = block.device.scheduler
        self._at_barrier: dict[Thread, tuple[Task, Site]] = {}
        self._barrier_of_warp: dict[int, tuple[int, Site]] = {}
        self._finished: list[int] = []
        self._heard: list[News | None] = []

    def run(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        block = self.block
        block.data_cache.capacity = max(self.work.partition.data_cache // SIMT_LINE_BYTES, 1)
        block.commit(self.call, _CALL_STEPS)
        self._caller = self._scheduler.current
        self._function, self._arguments, body = function, arguments, self._run_thread
        self._scheduler.spawn([Task(body, block.index, index) for index in range(self.size)])
        self._scheduler.park()
        block.spend(0)
        block.ordering.hear_in_call(self.call, joined(*self._heard))
        self._show_to_other_pipes()

    def meet(self, thread: Thread, site: Site) -> None:
        """Hold a thread until all have come."""
        index = thread.log.index
        thread.makes_progress()
        other, there = self._barrier_of_warp.setdefault(index // WARP_THREADS, (index, site))
        if there is not site:
            finding = faults.split_barrier(self.call, {other: there, index: site})
            self.block.device.report(finding, fatal=True)
        self._at_barrier[thread] = (self._scheduler.current, site)
        if len(self._at_barrier) < self.size:
            self._check_barrier()
            self._scheduler.park()
            return
        self.clock.pass_barrier(self.block.device.accesses, (t.clock for t in self._at_barrier))
        del self._at_barrier[thread]
        self._scheduler.wake(task for task, _ in self._at_barrier.values())
        self._at_barrier, self._barrier_of_warp = {}, {}
        if not self._scheduler.directed:
            self._scheduler.pause()

    def _run_thread(self) -> None:
        index = self._scheduler.current.thread or 0
        thread = Thread(self, index)
        running_actor.set(thread)
        try:
            result = self._function(*self._arguments)
        except Exception as error:
            error_hints.annotate(error, str(thread.log))
            raise
        if result is not None:
            thread.fail(
                "operand",
                f"the SIMT function returns {result!r}.",
                "it does not compile: a vector function returns void.",
                "store the result in UB or GM, through an address that it is given.",
            )
        self._finished.append(index)
        if thread.clock.hearsay:
            self._heard.append(thread.clock.hearsay.all)
        if len(self._finished) == self.size:
            self._scheduler.wake([self._caller])
        elif self._at_barrier:
            self._check_barrier()

    def _check_barrier(self) -> None:
        if len(self._at_barrier) + len(self._finished) == self.size:
            waiting = {thread.log.index: site for thread, (_, site) in self._at_barrier.items()}
            finding = faults.missed_barrier(self.call, waiting, self._finished)
            self.block.device.report(finding, fatal=True)

    def _show_to_other_pipes(self) -> None:
        """Nothing else has used this UB during the call, so it can be ordered now, by range."""
        touched: defaultdict[tuple[Site, Region, int, bool], set[int]] = defaultdict(set)
        for a in self.ub_accesses:
            touched[a.site, a.region, a.size, bool(a.mode & WRITES)].add(a.start)
        for (site, region, size, writes), starts in touched.items():
            part, spans = part_of(self.call, site), tuple(_runs(region, sorted(starts), size))
            hull = (Span(region, spans[0].start, spans[-1].stop),)
            if writes:
                part.writes, self.call.writes = spans, self.call.writes + hull
            else:
                part.reads, self.call.reads = spans, self.call.reads + hull
            self.block.order(part)


def _runs(region: Region, starts: list[int], size: int) -> Iterator[Span]:
    run = Span(region, starts[0], starts[0])
    for start in starts:
        if start > run.stop:
            yield run
            run = Span(region, start, start)
        run.stop = start + size
    yield run
