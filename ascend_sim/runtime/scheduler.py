"""Runs tasks as greenlets, one at a time, in an order that the seed decides."""

import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from greenlet import getcurrent, greenlet

from ascend_sim.frontend.python.stopping import unwind

# New threads start only while fewer tasks than this are ready, as each holds a stack.
_CROWD = 96
_CALLS_MIXED = 4


@dataclass(eq=False, slots=True)
class Task:
    """A block's own code or one of its SIMT threads; or an AI CPU kernel or one of its shards."""

    function: Callable[[], None]
    block: int
    thread: int | None = None
    worker: greenlet | None = None
    name: str = ""


class Scheduler:
    """Seed 0 takes ready tasks in turn; any other seed picks among them at random."""

    # Reading an element twice is common. A thread is watched for spinning after this many reads,
    # and it takes this many plain ones in a row to look like a spin.
    reads_unwatched = 4
    plain_reads_to_spin = 32
    current: Task

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed) if seed else None
        self._ready: list[Task] = []
        self._asleep: list[Task] = []
        self._waiting: deque[tuple[Task, Callable[[bool], bool]]] = deque()
        self._unstarted: list[Iterator[Task]] = []
        self._idle: list[greenlet] = []  # making a greenlet costs more than a short thread

    def run(self, tasks: Iterable[Task], on_deadlock: Callable[[], None]) -> None:
        """Run every task to its end. `on_deadlock` must raise."""
        self._home = getcurrent()
        self._ready = list(tasks)
        self._turns, self._ended = 0, False
        workers: list[greenlet] = []
        try:
            # Workers pass the turn among themselves, and come home only for one more, or to end.
            task = self._next()
            while task:
                self.current = task
                task.worker = greenlet(self._work)
                workers.append(task.worker)
                task = task.worker.switch()
            if len(self._idle) < len(workers):
                on_deadlock()
        finally:
            self._ended = True
            for worker in self._idle:
                worker.switch()  # it returns, which takes half as long as being unwound
            # After an error or an interrupt, unwind whatever is parked so that nothing lingers.
            self._forget_tasks()
            for worker in filter(None, workers):
                unwind(worker)
            self._forget_tasks()
            del self.current  # it refers to the launch, which could then be freed only as a cycle

    def spawn(self, threads: list[Task]) -> None:
        if self._random:
            self._random.shuffle(threads)
        self._unstarted.append(iter(threads))

    def pause(self) -> None:
        """Let another task run."""
        if self._ready or self._unstarted or self._waiting:
            self._ready.append(self.current)
            self.park()

    def polls(self) -> None:
        """The task is waiting for another, which may be a thread that has yet to start."""
        if self._unstarted:
            self._start_one()

    def give_way(self) -> None:
        self.polls()
        self.pause()

    def park(self) -> None:
        """Stop until another task passes this one to `wake`."""
        task = self._next()
        if task and (task.worker or self._idle):
            self.current = task
            task.worker = worker = task.worker or self._idle.pop()
            worker.switch()
        else:
            self._home.switch(task)

    def wake(self, tasks: Iterable[Task]) -> None:
        self._ready += tasks

    def release(self, tasks: Iterable[Task]) -> None:
        """The running task is the last to reach a barrier, and goes on with the others."""
        self.wake(tasks)
        self.pause()

    def sleep(self) -> None:
        """Stop until another task calls `wake_all`."""
        self._asleep.append(self.current)
        self.park()

    def wake_all(self) -> None:
        self.wake(self._asleep)
        self._asleep = []

    def wait_until(self, condition: Callable[[bool], bool]) -> None:
        """Stop until `condition(False)`, or until nobody else can run and `condition(True)`."""
        self._waiting.append((self.current, condition))
        self.park()

    def runnable(self) -> list[Task]:
        """Everyone who is not waiting. Asking ends the launch, as it uses up the unstarted."""
        unstarted = (task for threads in self._unstarted for task in threads)
        return [self.current, *self._ready, *unstarted]

    def _forget_tasks(self) -> None:
        self._idle, self._asleep, self._unstarted = [], [], []
        self._waiting.clear()
        self._ready.clear()

    def _next(self) -> Task | None:
        ready = self._ready
        while self._unstarted and len(ready) < _CROWD:
            self._start_one()
        if self._waiting:
            # One at a time, or a thousand threads would all wake for a lock that one can have.
            self._turns += 1
            if not ready or self._turns > len(self._waiting):
                self._turns = 0
                if not self._wake_one() and not ready:
                    self._wake_one(stalled=True)
        if not ready:
            return None
        return ready.pop(self._random.randrange(len(ready)) if self._random else 0)

    def _start_one(self) -> None:
        which = self._random.randrange(len(self._unstarted[:_CALLS_MIXED])) if self._random else 0
        if task := next(self._unstarted[which], None):
            self._ready.append(task)
        else:
            del self._unstarted[which]

    def _wake_one(self, stalled: bool = False) -> bool:
        for _ in range(len(self._waiting)):
            task, condition = self._waiting.popleft()
            if condition(stalled):
                self._ready.append(task)
                return True
            self._waiting.append((task, condition))
        return False

    def _work(self) -> None:
        with np.errstate(all="ignore"):  # the chip wraps and rounds in silence
            while not self._ended:
                self.current.function()
                self._idle.append(getcurrent())
                self.park()
