"""Telling a thread that is waiting from one that is working.

A thread that reads an element again, and finds it unchanged, gives way. If it comes round once
more with all its variables the same, it can do nothing new until memory changes, so it sleeps
until then. That makes a lock cheap to simulate, and a deadlock quick to find.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ascend_sim.machine.scalars import plain
from ascend_sim.machine.source import learner_frames
from ascend_sim.machine.thread_trace import READ, Access

if TYPE_CHECKING:
    from ascend_sim.runtime.thread import Thread

# Reading an element twice is common; it takes this many plain reads in a row to look like a spin.
_PLAIN_PATIENCE = 32
_LONG_POLL = 100
_LAP_STEPS = 16
_ITEMS_COMPARED = 64


class SpinWatch:
    __slots__ = ("_idle_reads", "_laps", "_last", "_seen", "_watched")

    def __init__(self) -> None:
        self._seen: dict[tuple[object, ...], Any] = {}  # since the thread last changed memory
        self._idle_reads = 0

    def read(self, thread: Thread, access: Access, data: memoryview, value: Any) -> None:
        place = (access.site, access.region, access.start)
        if self._seen.get(place) != value:
            self._seen[place] = value
            self._idle_reads = 0
            return
        if not self._idle_reads:
            self._laps: dict[tuple[object, ...], object] = {}
            self._watched: dict[tuple[object, ...], tuple[memoryview, bytes]] = {}
        self._idle_reads += 1
        self._last = access
        scheduler = thread.device.scheduler
        if access.mode == READ and self._idle_reads < _PLAIN_PATIENCE and not scheduler.directed:
            return
        thread.spend(_LAP_STEPS)
        element = data[access.start : access.start + access.size]
        self._watched[place] = (element, bytes(element))
        frames = list(learner_frames())
        lap = (place, *(frame.f_lasti for frame in frames))
        state = bytes(element), [_frozen(list(frame.f_locals.values())) for frame in frames]
        if self._laps.get(lap) != state:
            self._laps[lap] = state
            scheduler.give_way()
            return
        thread.device.spinning[thread.log] = access
        scheduler.wait_until(lambda: any(now != then for now, then in self._watched.values()))
        del thread.device.spinning[thread.log]
        self._idle_reads = 0

    def long_poll(self) -> Access | None:
        """The latest poll, if the thread has done nothing but poll for a long time."""
        return self._last if self._idle_reads > _LONG_POLL else None


def _frozen(value: Any, depth: int = 0) -> object:
    """Something that compares equal for as long as a variable has not changed."""
    value = plain(value)
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth < 3:
        return len(value), [_frozen(item, depth + 1) for item in value[-_ITEMS_COMPARED:]]
    return getattr(value, "offset", None) if hasattr(value, "volatile") else id(value)
