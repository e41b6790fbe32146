"""Runs tasks as greenlets, one at a time, in an order that the seed decides."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable

from greenlet import getcurrent, greenlet


class Scheduler:
    """Seed 0 takes ready tasks in turn; any other seed picks among them at random."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed) if seed else None
        self._ready: list[greenlet] = []
        self._asleep: list[greenlet] = []

    def run(self, tasks: Iterable[Callable[[], None]], on_deadlock: Callable[[], None]) -> None:
        """Run every task to its end. `on_deadlock` must raise."""
        self._home = getcurrent()
        self._ready = [greenlet(task) for task in tasks]
        started = list(self._ready)
        try:
            while self._ready:
                turn = self._random.randrange(len(self._ready)) if self._random else 0
                self._ready.pop(turn).switch()
            if self._asleep:
                on_deadlock()
        finally:
            # After an error or an interrupt, unwind whatever is parked so that nothing lingers.
            for task in filter(None, started):
                task.throw()

    def pause(self) -> None:
        """Let another task run."""
        if self._ready:
            self._ready.append(getcurrent())
            self._home.switch()

    def sleep(self) -> None:
        """Stop until another task calls `wake_all`."""
        self._asleep.append(getcurrent())
        self._home.switch()

    def wake_all(self) -> None:
        self._ready += self._asleep
        self._asleep = []
