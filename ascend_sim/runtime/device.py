"""What the blocks of one launch share: GM, the trace, the findings and the barrier."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from ascend_sim.diagnostics.findings import HANG, Finding, KernelError, numbered
from ascend_sim.frontend.python import Locator, Site
from ascend_sim.machine.memory import Allocation
from ascend_sim.runtime.scheduler import Scheduler, Task
from ascend_sim.runtime.settings import Settings
from ascend_sim.sanitizer import happens_before
from ascend_sim.sanitizer.coherence import Coherence
from ascend_sim.sanitizer.release_acquire import News
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.sanitizer.simt import faults
from ascend_sim.sanitizer.simt.shadow import History
from ascend_sim.trace.partition import Partition
from ascend_sim.trace.records import MEET, Instruction, Meeting, Region, S
from ascend_sim.trace.threads import Access, ThreadLog

if TYPE_CHECKING:
    from ascend_sim.runtime.block import Block

_MEET_STEPS = 16
# A spinning block polls at least once in this many of its records.
_SPIN_RECORDS = 128
# And a spinning thread once in this many of its steps.
_SPIN_STEPS = 1000


class _Barrier(NamedTuple):
    meeting: Meeting
    waiting: dict[int, tuple[happens_before.Ordering, Site]]


class Device:
    """It lives for one launch, so caches start cold and an error leaves nothing behind."""

    def __init__(
        self, settings: Settings, blocks: int, allocations: list[Allocation], dynamic_ub: int = 0
    ) -> None:
        self.settings = settings
        self.blocks = blocks
        self.allocations = allocations
        self.trace: list[Instruction] = []
        self.buffers: dict[int, list[Region]] = {}
        self.findings: dict[tuple[object, ...], Finding] = {}
        self.uncharged: dict[Site, None] = {}
        self.steps_left = math.inf if settings.max_steps is None else settings.max_steps
        self.locator = Locator()
        self.scheduler = settings.scheduler or Scheduler(settings.seed)
        self.partition = Partition(settings.chip, dynamic_ub)
        self.shadows = [Shadow() for _ in allocations]
        self.coherence = Coherence(self.shadows)
        self.finished: set[int] = set()
        # What scalar atomics have made known at each element, by allocation and byte.
        self.posted: dict[tuple[int, int], happens_before.Knowledge] = {}
        # The threads' side: their count of accesses, their history in GM, their news, their spins.
        self.accesses = 0
        self.histories: defaultdict[int, History] = defaultdict(History)
        self.published: dict[tuple[int, int], News | None] = {}
        self.spinning: dict[ThreadLog, list[Access]] = {}  # asleep, after these reads
        self.polling: dict[Task, tuple[Access, float]] = {}  # awake: its last poll, and steps_left
        self.endless_lines: set[Site] = set()
        self.atomic_calls: dict[tuple[object, ...], tuple[Site, bool]] = {}  # is the result used?
        self._idle_atomics: dict[int, Instruction] = {}  # each block's latest that changed nothing
        self._idle_since = 0
        self._barriers: dict[int, _Barrier] = {}  # by the number of blocks that they wait for
        self._tentative: Finding | None = None

    def report(self, finding: Finding, fatal: bool = False) -> None:
        """Raise, or note the finding and go on as the chip would. A fatal one always raises."""
        if not (fatal or self.settings.sanitize):
            return
        in_company = self.blocks > 1 or self.accesses
        if finding.tentative and self.settings.strict and not fatal and in_company:
            # Stop here, and see whether somebody else was meant to write those bytes first.
            self._tentative = self._tentative or finding
            while True:
                self.scheduler.sleep()
        if self._tentative and finding.kind != "race":
            finding = self._tentative
        key = (finding.kind, frozenset(site for _, site in finding.lines))
        self.findings.setdefault(key, finding)
        if fatal or self.settings.strict:
            raise KernelError(finding)

    def has_reported(self, kind: str, *sites: Site) -> bool:
        return (kind, frozenset(sites)) in self.findings

    def meet(self, block: Block, site: Site, members: int) -> None:
        """Hold a drained block until `members` blocks have come."""
        barrier = self._barriers.get(members)
        if barrier is None:
            barrier = self._barriers[members] = _Barrier(Meeting(members), {})
        record = Instruction(block.index, S, MEET, "sync_all", site, barrier.meeting)
        block.commit(record, _MEET_STEPS)
        barrier.waiting[block.index] = (block.ordering, site)
        if len(barrier.waiting) == members:
            happens_before.meet({index: clocks for index, (clocks, _) in barrier.waiting.items()})
            del self._barriers[members]
            self.scheduler.wake_all()
        while self._barriers.get(members) is barrier:
            self.scheduler.sleep()

    def note_atomic(self, update: Instruction, changed: bool) -> None:
        if changed:
            self._idle_atomics.clear()
            self._idle_since = update.serial
            return
        if update.block in self._idle_atomics:
            self.scheduler.polls()
        self._idle_atomics[update.block] = update

    def report_endless_spin(self) -> None:
        """Out of steps: it is a deadlock if all blocks have long done nothing but poll."""
        tasks = self.scheduler.runnable()
        threads = [task for task in tasks if task.thread is not None]
        for task in threads:
            poll, then = self.polling.get(task, (None, 0))
            if not poll or then - self.steps_left > _SPIN_STEPS * len(tasks):
                return
            self.spinning[poll.thread] = [poll]
        if len(threads) == len(tasks):
            self.deadlock()
        waiting = {index for barrier in self._barriers.values() for index in barrier.waiting}
        stuck = {thread.call.block for thread in self.spinning}
        running = self.buffers.keys() - self.finished - waiting - stuck
        lately = len(self.trace) - _SPIN_RECORDS * len(running)
        polls = [self._idle_atomics.get(index) for index in sorted(running)]
        spins = [poll for poll in polls if poll and poll.serial >= lately]
        if not spins or len(spins) < len(running) or 2 * self._idle_since > len(self.trace):
            return
        (span,) = spins[0].writes
        element = (span.start - span.region.start) // (span.stop - span.start)
        problem = (
            f"a spin can never end: {spins[0].op} keeps finding element {element} of "
            f"{span.region} unchanged. Spinning: {numbered('block', running)}."
        )
        if stuck:
            problem += f" Threads spin too, in {numbered('block', stuck)}."
        if waiting:
            problem += f" Waiting in sync_all: {numbered('block', waiting)}."
        if self.finished:
            problem += f" Finished: {numbered('block', self.finished)}."
        cure = "have some block write the value that the loop waits for, or bound the loop."
        if unstarted := range(len(self.buffers), self.blocks):
            problem += f" Never started, as all cores are taken: {numbered('block', unstarted)}."
            cure = f"launch at most {self.settings.chip.cores} blocks, and {cure}"
        sites = [spin.site for spin in spins] + [reads[0].site for reads in self.spinning.values()]
        lines = tuple(("spins here", site) for site in dict.fromkeys(sites))
        self.report(Finding("deadlock", spins[0].block, problem, HANG, cure, lines), fatal=True)

    def deadlock(self) -> NoReturn:
        """No block can go on."""
        endless = self._endless_poll if self.spinning else self._endless_barrier
        self.report(self._tentative or endless(), fatal=True)
        raise AssertionError("a fatal report raises")

    def _endless_poll(self) -> Finding:
        groups: dict[str, Collection[int]] = {
            "Waiting in sync_all": {i for each in self._barriers.values() for i in each.waiting},
            "Finished": self.finished,
            "Never started, as all cores are taken": range(len(self.buffers), self.blocks),
        }
        others = (f" {name}: {numbered('block', who)}." for name, who in groups.items() if who)
        return faults.endless_spin(self.spinning.values(), "".join(others))

    def _endless_barrier(self) -> Finding:
        members = max(self._barriers)
        waiting = self._barriers[members].waiting
        absent = set(range(members)) - set(waiting)
        unstarted, cores = absent - self.buffers.keys(), self.settings.chip.cores
        problem = f"sync_all can never end. Waiting: {numbered('block', waiting)}."
        cure = "have every block reach every sync_all, even a block with nothing to do."
        if absent & self.finished:
            problem += (
                f" Finished without reaching it: {numbered('block', absent & self.finished)}."
            )
        if elsewhere := absent - self.finished - unstarted:
            problem += f" In a sync_all with another used_cores: {numbered('block', elsewhere)}."
            cure = "give all the blocks that meet at a sync_all the same used_cores."
        if unstarted:
            problem += (
                f" Never started, as all {cores} cores are taken: {numbered('block', unstarted)}."
            )
            cure = f"launch at most {cores} blocks, and let each loop over more of the work."
        sites = (site for each in self._barriers.values() for _, site in each.waiting.values())
        lines = tuple(("waits here", site) for site in dict.fromkeys(sites))
        return Finding("deadlock", min(waiting), problem, HANG, cure, lines)
