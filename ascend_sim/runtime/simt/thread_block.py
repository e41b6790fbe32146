"""One call of a SIMT function: its threads, and its one record in the trace."""

from collections.abc import Callable, Sequence

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.frontend.python import error_hints
from ascend_sim.i18n import N_
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.context import running_actor
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.scheduler import Task
from ascend_sim.runtime.simt.barrier import ThreadBarrier
from ascend_sim.runtime.simt.thread import SharedByThreads, Thread
from ascend_sim.sanitizer.simt.happens_before import ThreadClock
from ascend_sim.sanitizer.thread_checker import ThreadChecker, parts_in_ub
from ascend_sim.trace.pipes import V
from ascend_sim.trace.regions import UB, Span
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import SimtCall, SimtWork


class ThreadBlock:
    """It runs to its end at once. Only the clocks and the replay see the call as asynchronous."""

    def __init__(self, block: Block, size: int, site: Site) -> None:
        device = block.device
        self._call = SimtCall(block.index, V, "vf_call", site, SimtWork(size, device.run.partition))
        checker = ThreadChecker(self._call, block.clocks, device.gm_shadow, block.undefined, block)
        memories = {UB: block.ub_bytes} | {a.index: a.data for a in device.allocations}
        barrier = ThreadBarrier(device, checker.clock)
        self._shared = SharedByThreads(block, self._call, checker, barrier, memories, [])
        self._scheduler = device.scheduler
        self._acquirers: list[ThreadClock] = []

    def run(self, function: Callable[..., object], arguments: Sequence[object]) -> None:
        block, work = self._shared.block, self._call.work
        block.data_cache.capacity = max(work.partition.data_cache // SIMT_LINE_BYTES, 1)
        block.commit(self._call, budget.for_simt_call(work.size))
        self._caller = self._scheduler.current
        self._function, self._arguments, body = function, arguments, self._run_thread
        self._scheduler.spawn([Task(body, block.index, index) for index in range(work.size)])
        self._scheduler.park()
        self._shared.checker.clock.join(self._acquirers)
        self._show_to_other_pipes()

    def _run_thread(self) -> None:
        index, barrier = self._scheduler.current.thread or 0, self._shared.barrier
        thread = Thread(self._shared, index)
        running_actor.set(thread)
        try:
            result = self._function(*self._arguments)
        except Exception as error:
            error_hints.annotate(error, N_("(in {thread} of the kernel)", thread=thread.log))
            raise
        if result is not None:
            thread.fail(
                Kind.OPERAND,
                N_("the SIMT function returns {result}.", result=repr(result)),
                N_("it does not compile: a vector function returns void."),
                N_("store the result in UB or GM, through an address that it is given."),
            )
        if thread.clock.lazy:
            self._acquirers.append(thread.clock)
        barrier.leave(index)
        if len(barrier.finished) == self._call.work.size:
            self._scheduler.wake([self._caller])

    def _show_to_other_pipes(self) -> None:
        """Nothing else has used this UB during the call, so it can be ordered now, by range."""
        call = self._call
        for part in parts_in_ub(call, self._shared.ub_accesses):
            spans = part.reads or part.writes
            hull = (Span(spans[0].region, spans[0].start, spans[-1].stop),)
            if part.writes:
                call.writes += hull
            else:
                call.reads += hull
            self._shared.block.order(part)
