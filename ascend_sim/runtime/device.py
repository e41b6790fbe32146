"""What the blocks of one launch share: GM, the trace, the findings and the barrier."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn

from ascend_sim.machine.errors import Finding, KernelError
from ascend_sim.machine.memory import Allocation
from ascend_sim.machine.scheduler import Scheduler
from ascend_sim.machine.source import Locator, Site
from ascend_sim.machine.trace import MEET, Instruction, Meeting, Region, S
from ascend_sim.runtime.settings import Settings
from ascend_sim.sanitizer import ordering
from ascend_sim.sanitizer.coherence import Coherence
from ascend_sim.sanitizer.shadow import Shadow

if TYPE_CHECKING:
    from ascend_sim.runtime.block import Block


class Device:
    """It lives for one launch, so caches start cold and an error leaves nothing behind."""

    def __init__(self, settings: Settings, blocks: int, allocations: list[Allocation]) -> None:
        self.settings = settings
        self.blocks = blocks
        self.allocations = allocations
        self.trace: list[Instruction] = []
        self.buffers: dict[int, list[Region]] = {}
        self.findings: dict[tuple[object, ...], Finding] = {}
        self.uncharged: dict[Site, None] = {}
        self.steps_left = math.inf if settings.max_steps is None else settings.max_steps
        self.locator = Locator()
        self.scheduler = Scheduler(settings.seed)
        self.shadows = [Shadow() for _ in allocations]
        self.coherence = Coherence(self.shadows)
        self.finished: set[int] = set()
        self._meeting: Meeting | None = None
        self._waiting: dict[int, tuple[Block, Site]] = {}

    def report(self, finding: Finding, fatal: bool = False) -> None:
        """Raise, or note the finding and go on as the chip would. A fatal one always raises."""
        if not (fatal or self.settings.sanitize):
            return
        key = (finding.kind, frozenset(site for _, site in finding.lines))
        self.findings.setdefault(key, finding)
        if fatal or self.settings.strict:
            raise KernelError(finding)

    def meet(self, block: Block, site: Site, members: int) -> None:
        """Hold a drained block until `members` blocks have come."""
        meeting = self._meeting = self._meeting or Meeting(members)
        block.commit(Instruction(block.index, S, MEET, "sync_all", site, meeting), steps=8)
        self._waiting[block.index] = (block, site)
        if len(self._waiting) < meeting.members:
            self.scheduler.sleep()
            return
        clocks = {index: member.ordering for index, (member, _) in self._waiting.items()}
        ordering.meet(clocks, len(self.trace) - 1)
        self._meeting, self._waiting = None, {}
        self.scheduler.wake_all()

    def deadlock(self) -> NoReturn:
        assert self._meeting is not None
        absent = set(range(self._meeting.members)) - set(self._waiting)
        unstarted, cores = absent - self.finished, self.settings.chip.cores
        problem = f"sync_all can never end. Waiting: {_numbers(self._waiting)}."
        cure = "have every block reach every sync_all, even a block with nothing to do."
        if absent & self.finished:
            problem += f" Finished without reaching it: {_numbers(absent & self.finished)}."
        if unstarted:
            problem += f" Never started, as all {cores} cores are taken: {_numbers(unstarted)}."
            cure = f"launch at most {cores} blocks, and let each loop over more of the work."
        sites = dict.fromkeys(site for _, site in self._waiting.values())
        lines = tuple(("waits here", site) for site in sites)
        hang = "the kernel hangs until it times out."
        finding = Finding("deadlock", min(self._waiting), problem, hang, cure, lines)
        self.report(finding, fatal=True)
        raise AssertionError("a fatal report raises")


def _numbers(blocks: Iterable[int]) -> str:
    """Such as "blocks 0-5, 7"."""
    runs: list[list[int]] = []
    for block in sorted(blocks):
        if runs and runs[-1][1] == block - 1:
            runs[-1][1] = block
        else:
            runs.append([block, block])
    text = ", ".join(str(low) if low == high else f"{low}-{high}" for low, high in runs)
    return f"block {text}" if text.isdigit() else f"blocks {text}"
