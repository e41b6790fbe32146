"""A scheduler that stops everyone just before an access, and is told who goes next."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from ascend_sim.explorer.interleaving import Step
from ascend_sim.runtime.scheduler import Scheduler, Task

# Given who could go next, the natural choice first, and whether any other is a pre-emption.
Chooser = Callable[[Sequence[str], bool], str]

# A flush, a failed CAS or a repeated read is no spin until there have been more than this many.
_SIGNS_OF_POLLING = 3


class ControlledScheduler(Scheduler):
    """`turns` names whoever made each access. It may cut the end off those and off `steps`."""

    reads_unwatched = plain_reads_to_spin = 0

    def __init__(self, choose: Chooser, steps: list[Step]) -> None:
        super().__init__(0)
        self.turns: list[str] = []
        self.several_blocks = False
        self.phases: Counter[int] = Counter()  # by block: its barriers and finished calls
        self.stall: tuple[int, int] | None = None  # the steps and turns when all were asleep
        self._choose, self._steps = choose, steps
        self._poised: set[Task] = set()
        self._polling: set[Task] = set()
        self._signs: Counter[Task] = Counter()  # of polling, since it took over from another
        self._last_turn: dict[Task, int] = {}
        self._latest: Task | None = None

    def take_turn(self, contended: bool) -> None:
        """Before an access. If its order cannot matter, there is nothing to choose."""
        task = self.current
        if contended or task in self._polling:
            self._poised.add(task)
            self._ready.append(task)
            self.park()
        self.turns.append(self.name_of(task))

    def pause(self) -> None:
        self.take_turn(contended=True)

    def polls(self) -> None:
        self._signs[self.current] += 1
        if self._signs[self.current] > _SIGNS_OF_POLLING:
            self._polling.add(self.current)

    give_way = polls

    def wake(self, tasks: Iterable[Task]) -> None:
        if self.current.thread is not None:  # the last to reach a barrier, or the end of the call
            self.phases[self.current.block] += 1
            if self._latest and self._latest.block == self.current.block:
                self._latest = None  # it has had to wait, so whoever goes first pre-empts nobody
        super().wake(tasks)

    release = wake

    def name_of(self, task: Task) -> str:
        if task.name:
            return task.name
        if task.thread is None:
            return f"b{task.block}"
        return f"b{task.block}." * self.several_blocks + f"t{task.thread}"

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
        steps, turns = self.stall = self.stall or (len(self._steps), len(self.turns))
        if not self._wake_one(stalled=True):
            del self._steps[steps:], self.turns[turns:]

    def _decide(self) -> Task:
        # Whoever ran last goes on, unless it is only polling; then whoever has waited longest.
        last_turn = self._last_turn
        tasks = sorted(self._ready, key=lambda t: (last_turn.get(t, -1), t.block, t.thread or 0))
        interrupts = self._latest in tasks
        if interrupts and self._latest not in self._polling:
            tasks.insert(0, tasks.pop())
        names = [self.name_of(task) for task in tasks]
        return tasks[names.index(self._choose(names, interrupts))]
