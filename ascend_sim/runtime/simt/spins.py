"""Telling a thread that is waiting from one that is working.

A thread that reads an element again, and finds it unchanged, gives way. If it comes round once
more with all its variables the same, it seems able to do nothing new until memory changes, so it
sleeps until then. That makes a lock cheap to simulate, and a deadlock quick to find.

A loop can also count where we cannot see, as in an iterator. So when nobody else can run, a
sleeper is given a long trial before its line is called a deadlock.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ascend_sim.frontend.python import learner_frames
from ascend_sim.machine.scalars import unwrap
from ascend_sim.trace.threads import READ, Access

if TYPE_CHECKING:
    from ascend_sim.runtime.device import Device

# Reading an element twice is common; it takes this many plain reads in a row to look like a spin.
_PLAIN_PATIENCE = 32
_LONG_POLL = 16
# Comparing variables is slow, so a thread whose variables keep changing is left alone for a while.
_BUSY_LAPS = 16
_READS_LEFT_ALONE = 1000
_LAP_STEPS = 16
_GIVE_WAY_STEPS = 3
_ITEMS_COMPARED = 64

_Key = tuple[object, ...]


class SpinWatch:
    """It follows one thread's reads, until that thread changes memory or passes a barrier."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._task = device.scheduler.current
        self._seen: dict[_Key, Any] = {}
        self._idle_reads = 0

    def read(self, access: Access, data: memoryview, value: Any) -> None:
        device, place = self._device, (access.site, access.region, access.start)
        if self._seen.get(place) != value:
            self._seen[place] = value
            if self._idle_reads:
                self.progress()
            return
        if not self._idle_reads:
            self._laps: dict[_Key, object] = {}
            self._watched: dict[_Key, tuple[Access, memoryview, bytes]] = {}
            self._busy_laps = self._left_alone = 0
            self._on_trial = False
        self._idle_reads += 1
        if access.mode == READ:
            if self._idle_reads < _PLAIN_PATIENCE and not device.scheduler.directed:
                return
        elif self._idle_reads > _LONG_POLL:
            device.polling[self._task] = access, device.steps_left
        if self._left_alone:
            self._left_alone -= 1
        elif self._is_stuck(place, access, data):
            self._sleep(access)
            return
        device.steps_left -= _GIVE_WAY_STEPS
        device.scheduler.give_way()

    def progress(self) -> None:
        self._idle_reads = 0
        self._device.polling.pop(self._task, None)

    def _is_stuck(self, place: _Key, access: Access, data: memoryview) -> bool:
        self._device.steps_left -= _LAP_STEPS
        element = data[access.start : access.start + access.size]
        self._watched[place] = (access, element, bytes(element))
        frames = list(learner_frames())
        lap = (place, *(frame.f_lasti for frame in frames))
        state = bytes(element), [_frozen(list(frame.f_locals.values())) for frame in frames]
        before, self._laps[lap] = self._laps.get(lap), state
        if before is not None and before != state:
            self._busy_laps += 1
            if self._busy_laps == _BUSY_LAPS:
                self._busy_laps, self._left_alone = 0, _READS_LEFT_ALONE
                self._laps.clear()
        return before == state

    def _sleep(self, access: Access) -> None:
        device, polls = self._device, [poll for poll, _, _ in self._watched.values()]
        if self._on_trial:
            device.endless_lines.update(poll.site for poll in polls)

        def wakes(stalled: bool) -> bool:
            return access.site not in device.endless_lines if stalled else self._has_changed()

        device.spinning[access.thread] = polls
        device.scheduler.wait_until(wakes)
        del device.spinning[access.thread]
        if self._has_changed():
            self.progress()
        else:
            self._on_trial, self._left_alone = True, _READS_LEFT_ALONE

    def _has_changed(self) -> bool:
        return any(now != then for _, now, then in self._watched.values())


def _frozen(value: Any, depth: int = 0) -> object:
    """Something that compares equal for as long as a variable has not changed."""
    value = unwrap(value)
    if isinstance(value, int | float | str):
        return value
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple) and depth < 3:
        return len(value), [_frozen(item, depth + 1) for item in value[-_ITEMS_COMPARED:]]
    return getattr(value, "offset", None) if hasattr(type(value), "volatile") else id(value)
