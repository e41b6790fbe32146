"""Shadow memory for SIMT threads.

Threads touch single elements in no order, so their history is kept by element, beside the shadows
that keep ranges for the pipes.
"""

from collections.abc import Iterable, Iterator
from typing import Protocol

from ascend_sim.trace.accesses import POLL, READ, UPDATE, WRITE
from ascend_sim.trace.threads import Access, ThreadLog

# Atomic and volatile accesses never race with each other.
CLASHES = {
    READ: WRITE | UPDATE,
    WRITE: READ | WRITE | POLL | UPDATE,
    POLL: WRITE,
    UPDATE: READ | WRITE,
}

# For each element, block and mode. With no limit, a lock would cost the square of its threads.
_THREADS_KEPT = 64


class Clock(Protocol):
    """What a thread or a pipe knows to be complete."""

    def covers(self, access: Access) -> bool:
        """This access and all of its block's earlier ones, as after a barrier or a flag."""

    def follows(self, access: Access) -> bool:
        """At least this access."""


class _Element:
    """Each thread's latest accesses to one element since its last plain write, that included."""

    __slots__ = ("groups", "mode")

    def __init__(self, *accesses: Access) -> None:
        self.mode = 0
        self.groups: dict[tuple[int, int], dict[ThreadLog, Access]] = {}  # by block and mode
        for access in accesses:
            self.add(access)

    def add(self, access: Access) -> None:
        thread = access.thread
        group = self.groups.setdefault((thread.call.block, access.mode), {})
        if not group.pop(thread, None) and len(group) == _THREADS_KEPT:
            del group[next(iter(group))]
        group[thread] = access
        self.mode |= access.mode


def _accesses(entry: Access | _Element) -> Iterable[Access]:
    if isinstance(entry, Access):
        return (entry,)
    return (access for group in entry.groups.values() for access in group.values())


def _unordered(entry: Access | _Element, modes: int, clock: Clock) -> Iterator[Access]:
    """Of each block's accesses in each of these modes, the latest that `clock` does not follow."""
    if isinstance(entry, Access):
        if not (clock.covers(entry) or clock.follows(entry)):
            yield entry
        return
    for (_, mode), group in entry.groups.items():
        for access in reversed(group.values()) if mode & modes else ():
            if clock.covers(access):
                break
            if not clock.follows(access):
                yield access
                break


class ElementShadow:
    """Most elements have a single access, which then stands for their whole history."""

    def __init__(self) -> None:
        self.modes = 0  # of all the accesses so far
        self._grain = 8  # the narrowest of them, in bytes
        self._elements: dict[int, Access | _Element] = {}
        # While an array is only read, or only used by atomics, nobody needs it sorted by element.
        self._unsorted: list[Access] = []

    def enter(self, access: Access, clock: Clock) -> Access | None:
        """Record an access, and return an earlier one that it races with."""
        self.modes |= access.mode
        clashes = self.modes & CLASHES[access.mode]
        if not clashes:
            self._unsorted.append(access)
            return None
        if self._unsorted:
            self._sort()
        if access.size == self._grain and self._elements.setdefault(access.start, access) is access:
            return None
        rival = None
        for at in self._places(access):
            entry = self._elements.get(at)
            if entry and entry.mode & clashes:
                rival = rival or next(_unordered(entry, clashes, clock), None)
            self._add(at, access)
        return rival

    def within(self, start: int, stop: int, modes: int) -> Iterator[Access]:
        for entry in self._entries(start, stop, modes):
            yield from (access for access in _accesses(entry) if access.mode & modes)

    def unordered(self, start: int, stop: int, modes: int, clock: Clock) -> Iterator[Access]:
        """Accesses in a range that may still be to come, for all that `clock` knows."""
        for entry in self._entries(start, stop, modes):
            yield from _unordered(entry, modes, clock)

    def elements_in(self, start: int, stop: int) -> int:
        """How many must be looked at for a range."""
        return min((stop - start) // self._grain, len(self._elements) + len(self._unsorted))

    def _entries(self, start: int, stop: int, modes: int) -> Iterator[Access | _Element]:
        if not self.modes & modes:
            return
        self._sort()
        places = range(start - start % self._grain, stop, self._grain)
        for at in places if len(places) < len(self._elements) else self._elements:
            entry = self._elements.get(at) if at in places else None
            if entry and entry.mode & modes:
                yield entry

    def _sort(self) -> None:
        for access in self._unsorted:
            for at in self._places(access):
                self._add(at, access)
        self._unsorted.clear()

    def _add(self, at: int, access: Access) -> None:
        entry = self._elements.get(at)
        if entry is None or access.mode is WRITE:
            self._elements[at] = access
        elif isinstance(entry, _Element):
            entry.add(access)
        else:
            self._elements[at] = _Element(entry, access)

    def _places(self, access: Access) -> range:
        """The elements that an access covers, once they are no wider than it is."""
        if access.size < self._grain:
            self._elements = {
                at + offset: entry if isinstance(entry, Access) else _Element(*_accesses(entry))
                for at, entry in self._elements.items()
                for offset in range(0, self._grain, access.size)
            }
            self._grain = access.size
        return range(access.start, access.start + access.size, self._grain)
