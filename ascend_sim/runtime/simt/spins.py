"""Telling a thread that is waiting from one that is working.

A thread that reads an element again, and finds it unchanged, gives way. If it comes round once
more with all its variables the same, it seems able to do nothing new until memory changes, so it
sleeps until then. That makes a lock cheap to simulate, and a deadlock quick to find.

A loop can also count where we cannot see, as in an iterator. So when nobody else can run, a
sleeper is given a long trial before its line is called a deadlock.
"""

from collections.abc import Hashable

from ascend_sim.runtime.device import Device
from ascend_sim.trace.accesses import POLL, READ, AccessKind
from ascend_sim.trace.threads import Access, ThreadLog

_LONG_POLL = 16
# Comparing variables is slow, so a thread whose variables keep changing is left alone for a while.
_BUSY_LAPS = 16
_READS_LEFT_ALONE = 1000
_ACCESSES_LOOKED_AT = 24


def keeps_asking(thread: ThreadLog) -> bool:
    """Does it keep asking for one element? Unlike a spin, it may write elsewhere meanwhile."""
    recent = thread.accesses[-_ACCESSES_LOOKED_AT:]
    asks = (a for a in recent if a.mode is POLL or a.op is AccessKind.ATOMIC_EXCH)
    asked = [(access.region, access.start) for access in asks]
    return len(asked) > len(set(asked))


class SpinWatch:
    """It follows one thread's reads, until that thread changes memory or passes a barrier."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._task = device.scheduler.current
        self._seen: dict[Hashable, object] = {}
        self._idle_reads = 0

    def read(self, access: Access, data: memoryview, value: object) -> None:
        device, place = self._device, (access.site, access.region, access.start)
        if self._seen.get(place) != value:
            self._seen[place] = value
            if self._idle_reads:
                self.progress()
            return
        if not self._idle_reads:
            self._laps: dict[Hashable, object] = {}
            self._watched: dict[Hashable, tuple[Access, memoryview, bytes]] = {}
            self._busy_laps = self._left_alone = 0
            self._on_trial = False
        self._idle_reads += 1
        if access.mode is READ:
            if self._idle_reads < device.scheduler.plain_reads_to_spin:
                return
        elif self._idle_reads > _LONG_POLL:
            device.deadlocks.polling[self._task] = access, device.budget.spent
        if self._left_alone:
            self._left_alone -= 1
        elif self._is_stuck(place, access, data):
            self._sleep(access)
            return
        device.scheduler.give_way()

    def progress(self) -> None:
        self._idle_reads = 0
        self._device.deadlocks.polling.pop(self._task, None)

    def _is_stuck(self, place: Hashable, access: Access, data: memoryview) -> bool:
        element = data[access.start : access.start + access.size]
        self._watched[place] = (access, element, bytes(element))
        position, variables = self._device.front_end.loop_state()
        lap, state = (place, position), (bytes(element), variables)
        before, self._laps[lap] = self._laps.get(lap), state
        if before is not None and before != state:
            self._busy_laps += 1
            if self._busy_laps == _BUSY_LAPS:
                self._busy_laps, self._left_alone = 0, _READS_LEFT_ALONE
                self._laps.clear()
        return before == state

    def _sleep(self, access: Access) -> None:
        deadlocks, polls = self._device.deadlocks, [poll for poll, _, _ in self._watched.values()]
        if self._on_trial:
            deadlocks.endless_lines.update(poll.site for poll in polls)

        def wakes(stalled: bool) -> bool:
            return access.site not in deadlocks.endless_lines if stalled else self._has_changed()

        deadlocks.spinning[access.thread] = polls
        self._device.scheduler.wait_until(wakes)
        del deadlocks.spinning[access.thread]
        if self._has_changed():
            self.progress()
        else:
            self._on_trial, self._left_alone = True, _READS_LEFT_ALONE

    def _has_changed(self) -> bool:
        return any(now != then for _, now, then in self._watched.values())
