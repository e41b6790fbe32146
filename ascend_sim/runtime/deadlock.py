"""Explaining a launch that cannot end: who waits, where, and for whom."""

from collections.abc import Collection

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import HANGS, SPINS_HERE, WAITS_HERE, block_list, thread_list
from ascend_sim.i18n import N_, Message
from ascend_sim.runtime.barrier import Barriers
from ascend_sim.runtime.budget import Budget
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.scheduler import Scheduler, Task
from ascend_sim.trace.accesses import READ, AccessKind, in_words
from ascend_sim.trace.records import ScalarAtomic
from ascend_sim.trace.regions import UB
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import Access, ThreadLog

# A spinning block polls at least once in this many of its records.
_SPIN_RECORDS = 128
# And a spinning thread once in this many of its steps.
_SPIN_STEPS = 1000


class DeadlockDetector:
    def __init__(self, run: Run, scheduler: Scheduler, barriers: Barriers, budget: Budget) -> None:
        self.finished: set[int] = set()
        self.spinning: dict[ThreadLog, list[Access]] = {}  # asleep, after these reads
        self.polling: dict[Task, tuple[Access, int]] = {}  # awake: its last poll, and when
        self.endless_lines: set[Site] = set()
        self._run, self._scheduler, self._barriers, self._budget = run, scheduler, barriers, budget
        self._idle_atomics: dict[int, ScalarAtomic] = {}  # each block's latest to change nothing
        self._idle_since = 0

    def note_atomic(self, update: ScalarAtomic, changed: bool) -> None:
        if changed:
            self._idle_atomics.clear()
            self._idle_since = update.serial
            return
        if update.block in self._idle_atomics:
            self._scheduler.polls()
        self._idle_atomics[update.block] = update

    def when_all_wait(self) -> Finding:
        return self._spinning_threads() if self.spinning else self._missed_barrier()

    def when_out_of_steps(self) -> Finding | None:
        """It is a deadlock if everyone has long done nothing but poll."""
        tasks = self._scheduler.runnable()
        threads = [task for task in tasks if task.thread is not None]
        for task in threads:
            poll, then = self.polling.get(task, (None, 0))
            if not poll or self._budget.spent - then > _SPIN_STEPS * len(tasks):
                return None
            self.spinning[poll.thread] = [poll]
        return self.when_all_wait() if len(threads) == len(tasks) else self._spinning_blocks()

    def _spinning_blocks(self) -> Finding | None:
        trace, stuck = self._run.trace, {thread.call.block for thread in self.spinning}
        running = self._run.buffers.keys() - self.finished - self._waiting() - stuck
        lately = len(trace) - _SPIN_RECORDS * len(running)
        polls = [self._idle_atomics.get(index) for index in sorted(running)]
        spins = [poll for poll in polls if poll and poll.serial >= lately]
        if not spins or len(spins) < len(running) or 2 * self._idle_since > len(trace):
            return None
        (span,) = spins[0].writes
        problem = N_(
            "a spin can never end: {op} keeps finding element {index} of {region} unchanged. "
            "Spinning: {blocks}.",
            op=spins[0].op,
            index=(span.start - span.region.start) // (span.stop - span.start),
            region=span.region,
            blocks=block_list(running),
        )
        problem += _about(stuck, N_("Threads spin too, in {blocks}.")) + self._other_blocks()
        cure = N_("have some block write the value that the loop waits for, or bound the loop.")
        if self._unstarted():
            cure += N_("And launch at most {cores} blocks.", cores=self._run.chip.cores)
        sites = [spin.site for spin in spins] + [reads[0].site for reads in self.spinning.values()]
        lines = [(SPINS_HERE, site) for site in dict.fromkeys(sites)]
        return Finding(Kind.DEADLOCK, spins[0].block, problem, HANGS, cure, lines)

    def _spinning_threads(self) -> Finding:
        spins = self.spinning
        thread = min(spins, key=lambda thread: (thread.call.block, thread.index))
        call, first = thread.call, spins[thread][0]
        slots = len({read.start for read in spins[thread] if read.region is first.region})
        problem = N_(
            "a spin can never end: {op} keeps finding element {index} of {region} unchanged."
        )
        cure = N_("have some thread write the value that the loop waits for, or bound the loop.")
        if slots > 1:
            problem = N_(
                "a spin can never end: {op} keeps looping over {slots:,} elements of {region}, "
                "unchanged."
            )
            cure = N_(
                "bound the loop: a probe of a hash table must give up after `capacity` slots, and "
                "report that the table is full. If it waits for a value, have some thread write it."
            )
        elif first.mode is READ and first.region.memory != UB:
            cure += N_("Poll through asc.simt.volatile(p), as a plain load sees only its cache.")
        more = {other.call.block for other in spins} - {call.block}
        spinning = _about(
            more, N_("Spinning: {threads} of block {block}, and threads of {blocks}.")
        )
        problem += spinning or N_("Spinning: {threads} of block {block}.")
        last_ops = {t.index: t.accesses[-1].op for t in call.work.threads if t.accesses}
        if met := [index for index, op in last_ops.items() if op is AccessKind.SYNCTHREADS]:
            problem += N_("At or past a syncthreads: {threads}.", threads=thread_list(met))
        sites = dict.fromkeys(
            read.site for spin in (spins[thread], *spins.values()) for read in spin
        )
        return Finding(
            Kind.DEADLOCK,
            call.block,
            problem + self._other_blocks(),
            HANGS,
            cure,
            [(SPINS_HERE, site) for site in sites],
            op=in_words(first.op),
            index=first.index,
            region=first.region,
            slots=slots,
            block=call.block,
            threads=thread_list([other.index for other in spins if other.call is call]),
        )

    def _missed_barrier(self) -> Finding:
        members = max(self._barriers.open)
        waiting = {arrival.block for arrival in self._barriers.open[members].arrivals.values()}
        absent = set(range(members)) - waiting
        unstarted = absent - self._run.buffers.keys()
        elsewhere = absent - self.finished - unstarted
        problem = (
            _about(waiting, N_("sync_all can never end. Waiting: {blocks}."))
            + _about(absent & self.finished, N_("Finished without reaching it: {blocks}."))
            + _about(elsewhere, N_("In a sync_all with another used_cores: {blocks}."))
            + _about(unstarted, N_("Never started, as all {cores} cores are taken: {blocks}."))
        )
        cure = N_("have every block reach every sync_all, even a block with nothing to do.")
        if unstarted:
            cure = N_("launch at most {cores} blocks, and let each loop over more of the work.")
        elif elsewhere:
            cure = N_("give all the blocks that meet at a sync_all the same used_cores.")
        sites = dict.fromkeys(arrival.site for arrival in self._barriers.arrivals())
        lines, cores = [(WAITS_HERE, site) for site in sites], self._run.chip.cores
        return Finding(Kind.DEADLOCK, min(waiting), problem, HANGS, cure, lines, cores=cores)

    def _other_blocks(self) -> Message:
        return (
            _about(self._waiting(), N_("Waiting in sync_all: {blocks}."))
            + _about(self.finished, N_("Finished: {blocks}."))
            + _about(self._unstarted(), N_("Never started, as all cores are taken: {blocks}."))
        )

    def _waiting(self) -> set[int]:
        return {arrival.block for arrival in self._barriers.arrivals()}

    def _unstarted(self) -> range:
        return range(len(self._run.buffers), self._run.blocks)


def _about(blocks: Collection[int], sentence: Message) -> Message:
    """The sentence for these blocks, or nothing if there are none."""
    return sentence.given(blocks=block_list(blocks)) if blocks else Message()
