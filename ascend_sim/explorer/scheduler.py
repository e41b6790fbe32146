"""A scheduler that stops everyone just before an access, and is told who goes next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ascend_sim.explorer.interleaving import HOST, Snapshot, Step, copies_of
from ascend_sim.frontend.python import Site
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.scheduler import Scheduler, Task
from ascend_sim.trace.records import UB, Region

# The launch, the memory (a block's UB counts down from -1) and the byte.
Place = tuple[int, int, int]
# Given who could go next, the natural choice first, and whether any other is a pre-emption.
Chooser = Callable[[Sequence[str], bool], str]

_SNAPSHOTS_KEPT = 500
# A flush, a failed CAS or a repeated read is no spin until there have been more than this many.
_SIGNS_OF_POLLING = 3


class _Touch(NamedTuple):
    place: Place
    size: int
    task: Task
    op: str
    phase: int


class ControlledScheduler(Scheduler):
    """It asks only before an access to a `contended` place; with None, before every access."""

    directed = True

    def __init__(self, choose: Chooser, contended: Container[Place] | None) -> None:
        super().__init__(0)
        self.turns: list[str] = []
        self.steps: list[Step] = []
        self.launches = 0
        self._choose = choose
        self._contended = contended
        self._poised: set[Task] = set()
        self._polling: set[Task] = set()
        self._signs: Counter[Task] = Counter()  # of polling, since it took over from another
        self._last_turn: dict[Task, int] = {}
        self._phases: Counter[int] = Counter()  # by block: its barriers and finished calls
        self._latest: Task | None = None
        self._touches: list[_Touch] = []
        self._blocks: dict[int, Block] = {}
        self._arrays: dict[str, tuple[Region, DataType, Any]] = {}
        self._several_blocks = False
        self._stall: tuple[int, int] | None = None  # the steps and turns when all were asleep

    def launching(self, name: str, blocks: int, arguments: Iterable[object]) -> None:
        self.launches += 1
        self._several_blocks, self._blocks = blocks > 1, {}
        self._waiting.clear()
        self._stall = None
        self._unstarted, self._asleep = [], []
        addresses = (given for given in arguments if isinstance(given, GlobalAddress))
        self._arrays = {a.region.name: (a.region, a.dtype, a.allocation) for a in addresses}
        self.steps.append(Step(HOST, f"launches {name}", memory=self._snapshot()))

    def allocated(self, region: Any, dtype: Any, allocation: Any) -> None:
        self._arrays[region.name] = region, dtype, allocation
        self.steps[-1] = replace(self.steps[-1], memory=self._snapshot())

    def starting(self, block: Block) -> None:
        self._blocks[block.index] = block

    def launched(self) -> None:
        self.steps.append(Step(HOST, "the launch ends", memory=self._snapshot()))

    def pause(self, place: Any = None) -> None:
        task, contended = self.current, self._contended
        if (
            contended is None
            or place is None
            or task in self._polling
            or self._place(*place) in contended
        ):
            self._poised.add(task)
            self._ready.append(task)
            self.park()
        self.turns.append(self._name(task))

    def polls(self) -> None:
        self._signs[self.current] += 1
        if self._signs[self.current] > _SIGNS_OF_POLLING:
            self._polling.add(self.current)

    give_way = polls

    def wake(self, tasks: Iterable[Task]) -> None:
        if self.current.thread is not None:  # the last to reach a barrier, or the end of the call
            self._phases[self.current.block] += 1
            if self._latest and self._latest.block == self.current.block:
                self._latest = None  # it has had to wait, so whoever goes first pre-empts nobody
        super().wake(tasks)

    def note(
        self,
        op: str,
        site: Site,
        region: Any = None,
        start: int = 0,
        dtype: Any = None,
        found: Any = None,
        stored: Any = None,
    ) -> None:
        array, index = region and region.name, None
        if stored is not None and stored != found:
            self._stall = None
        if dtype:
            index = (start - region.start) // dtype.size
            place, phase = self._place(region.memory, start), self._phases[self.current.block]
            self._touches.append(_Touch(place, dtype.size, self.current, op, phase))
            if region.memory == UB:
                array += f" of b{self.current.block}" * self._several_blocks
                self._arrays.setdefault(array, (region, dtype, self._blocks[self.current.block]))
        actor = self._name(self.current)
        self.steps.append(Step(actor, op, site, array, index, found, stored, self._snapshot()))

    def conflicts(self) -> set[Place]:
        """The places at which the order of this run's accesses could have mattered."""
        by_byte: defaultdict[Place, list[_Touch]] = defaultdict(list)
        by_line: defaultdict[Place, list[_Touch]] = defaultdict(list)
        for touch in dict.fromkeys(self._touches):
            launch, memory, start = touch.place
            for byte in range(start, start + touch.size):
                by_byte[launch, memory, byte].append(touch)
            if memory >= 0:
                by_line[launch, memory, start // SIMT_LINE_BYTES].append(touch)
        groups = [
            *filter(_shared_and_written, by_byte.values()),
            *filter(_may_go_stale, by_line.values()),
        ]
        return {touch.place for group in groups for touch in group}

    def _next(self) -> Task | None:
        while self._unstarted:
            self._start_one()
        while self._wake_one():
            pass
        ready = self._ready
        if self._waiting and not ready:
            self._try_a_sleeper()
        task = next((task for task in ready if task not in self._poised), None)
        if task is None and ready:
            task = self._decide()
            if task is not self._latest:
                self._latest, self._signs[task] = task, 0
            self._last_turn[task] = len(self.turns)
            self._poised.remove(task)
            self._polling.discard(task)
        if task:
            ready.remove(task)
        return task

    def _try_a_sleeper(self) -> None:
        """If its trial ends in a deadlock after all, those many laps are not worth showing."""
        steps, turns = self._stall = self._stall or (len(self.steps), len(self.turns))
        if not self._wake_one(stalled=True):
            del self.steps[steps:], self.turns[turns:]

    def _decide(self) -> Task:
        # Whoever ran last goes on, unless it is only polling; then whoever has waited longest.
        tasks = sorted(
            self._ready, key=lambda t: (self._last_turn.get(t, -1), t.block, t.thread or 0)
        )
        interrupts = self._latest in tasks
        if interrupts and self._latest not in self._polling:
            tasks.insert(0, tasks.pop())
        names = [self._name(task) for task in tasks]
        return tasks[names.index(self._choose(names, interrupts))]

    def _place(self, memory: int, start: int) -> Place:
        return self.launches, memory - self.current.block if memory == UB else memory, start

    def _name(self, task: Task) -> str:
        if task.name:
            return task.name
        if task.thread is None:
            return f"b{task.block}"
        return f"b{task.block}." * self._several_blocks + f"t{task.thread}"

    def _snapshot(self) -> Snapshot:
        if self._contended is not None or len(self.steps) > _SNAPSHOTS_KEPT:
            return {}
        alive = [block for _, block in sorted(self._blocks.items()) if vars(block)]
        return {
            name: copies_of(region, dtype, data, alive)
            for name, (region, dtype, data) in self._arrays.items()
            if region.memory != UB or data in alive
        }


def _writes(touch: _Touch) -> bool:
    return not touch.op.endswith(("load", "get_value"))


def _shared_and_written(touches: list[_Touch]) -> bool:
    """Within one block, only accesses between the same two barriers can change places."""
    one_block = len({touch.task.block for touch in touches}) == 1
    phases: defaultdict[int, list[_Touch]] = defaultdict(list)
    for touch in touches:
        phases[touch.phase if one_block else 0].append(touch)
    return any(
        len({touch.task for touch in phase}) > 1 and any(map(_writes, phase))
        for phase in phases.values()
    )


def _may_go_stale(touches: list[_Touch]) -> bool:
    """Does one core cache this line, while it is written in a way that this cache cannot see?"""
    caching = {touch.task.block for touch in touches if touch.op == "load"}
    return any(
        caching - {touch.task.block} if touch.op.endswith("store") else caching
        for touch in filter(_writes, touches)
    )
