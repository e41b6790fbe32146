"""Happens-before for SIMT threads.

A thread knows its own past, what its block did before the latest barrier, what the vector pipe
knew when the call began, and whatever it has heard. Threads touch single elements in no order, so
their history is kept by element, beside the shadows that keep ranges for the pipes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ascend_sim.machine.thread_trace import (
    PLAIN,
    POLL,
    READ,
    UPDATE,
    WRITE,
    WRITES,
    Access,
    ThreadLog,
)
from ascend_sim.machine.trace import Instruction, Span, V
from ascend_sim.sanitizer.hearsay import Fact, Hearsay, News, joined
from ascend_sim.sanitizer.ordering import Hazard, Ordering, facts_of

# Atomic and volatile accesses never race with each other.
CLASHES = {
    READ: WRITE | UPDATE,
    WRITE: READ | WRITE | POLL | UPDATE,
    POLL: WRITE,
    UPDATE: READ | WRITE,
}


class CallClock:
    """What all the threads of one call know."""

    def __init__(self, call: Instruction, order: Ordering) -> None:
        self.call = call
        self.order = order
        self.barrier = -1
        self._news: News | None = None

    def pass_barrier(self, time: int, clocks: Iterable[ThreadClock]) -> None:
        self.barrier, self._news = time, None
        self.order.hearsay.hear(joined(*(clock.hearsay.all for clock in clocks if clock.hearsay)))

    def news(self) -> News:
        if self._news is None:
            call, heard = self.call, self.order.hearsay.all
            own = [*self.order.clocks[V]]
            own[V] = call.serial - 1
            facts = facts_of({**self.order.others, call.block: tuple(own)})
            self._news = News((*facts, (call, self.barrier)), (heard,) if heard else ())
        return self._news


class ThreadClock:
    """What one thread knows. It can stand in for its block's `Ordering`."""

    __slots__ = ("fenced", "hearsay", "log", "shared")

    def __init__(self, log: ThreadLog, shared: CallClock) -> None:
        self.log = log
        self.shared = shared
        self.hearsay: Hearsay | None = None
        self.fenced: News | None = None  # what its next atomic or volatile write will publish

    def knows(self, pipe: int, earlier: Instruction) -> bool:
        return self.shared.order.knows(pipe, earlier) or bool(
            self.hearsay and self.hearsay.confirms(((earlier.block, earlier.pipe), earlier.serial))
        )

    def follows(self, access: Access) -> bool:
        call, shared = access.thread.call, self.shared
        if access.thread is self.log:
            return True
        if call is shared.call:
            if access.time <= shared.barrier:
                return True
        elif pipe_follows(shared.order, V, access):
            return True
        return bool(self.hearsay and self.hearsay.confirms(*_claims(access)))

    def hear(self, news: News) -> None:
        if self.hearsay is None:
            self.hearsay = Hearsay()
        self.hearsay.hear(news)

    def fence(self, time: int) -> None:
        heard = self.hearsay.all if self.hearsay else None
        self.fenced = News(((self.log, time),), (self.shared.news(), *filter(None, [heard])))


def pipe_follows(order: Ordering, pipe: int, access: Access) -> bool:
    """Is a thread's access complete before anything that this pipe starts from now on?"""
    if order.knows(pipe, access.thread.call):
        return True
    return access.thread.call.block != order.block and order.hearsay.confirms(*_claims(access))


def hazard_between(use: Instruction, writes: bool, access: Access) -> Hazard | None:
    """What a pipe's access and a thread's later one would be, if nothing ordered them."""
    if not access.mode & _clashing(use, writes):
        return None
    extent = (access.region, access.start, access.start + access.size)
    return Hazard(use, access.as_instruction(), writes, bool(access.mode & WRITES), *extent)


def hazards_with_threads(
    history: History, later: Instruction, span: Span, writes: bool, order: Ordering
) -> list[Hazard]:
    """The threads' accesses that a pipe's access is not ordered after: one for each line."""
    found = {}
    for access in history.within(span.start, span.stop, _clashing(later, writes)):
        if access.site not in found and not pipe_follows(order, later.pipe, access):
            extent = (span.region, access.start, access.start + access.size)
            earlier_writes = bool(access.mode & WRITES)
            found[access.site] = Hazard(
                access.as_instruction(), later, earlier_writes, writes, *extent
            )
    return list(found.values())


def _clashing(instruction: Instruction, writes: bool) -> int:
    return PLAIN if instruction.atomic and writes else CLASHES[WRITE if writes else READ]


def _claims(access: Access) -> tuple[Fact, ...]:
    call = access.thread.call
    return (access.thread, access.time), (call, access.time), ((call.block, V), call.serial)


class _Element:
    """The accesses to one element since its last plain write, that one included.

    Barriers order all of a block's threads alike, so for each block and mode it is enough to keep
    the latest access, and the latest by another thread.
    """

    __slots__ = ("accesses", "mode")

    def __init__(self, *accesses: Access) -> None:
        self.mode = 0
        self.accesses: dict[int, Access] = {}
        for access in accesses:
            self.add(access)

    def add(self, access: Access) -> None:
        key = access.thread.call.block << 5 | access.mode << 1
        latest = self.accesses.get(key)
        if latest and latest.thread is not access.thread:
            self.accesses[key | 1] = latest
        self.accesses[key] = access
        self.mode |= access.mode


def _accesses(entry: Access | _Element) -> Iterable[Access]:
    return entry.accesses.values() if isinstance(entry, _Element) else (entry,)


class History:
    """What threads have done to each element of one memory. Most have a single access."""

    def __init__(self) -> None:
        self.grain = 8  # the narrowest access so far, in bytes
        self.written = False
        self._elements: dict[int, Access | _Element] = {}

    def enter(self, access: Access, clock: ThreadClock) -> Access | None:
        """Record an access, and return an earlier one that it races with."""
        start, mode, elements = access.start, access.mode, self._elements
        if mode & WRITES:
            self.written = True
        if access.size == self.grain and elements.setdefault(start, access) is access:
            return None
        if access.size < self.grain:
            elements = self._refine(access.size)
        rival, clashes = None, CLASHES[mode]
        for at in range(start, start + access.size, self.grain):
            entry = elements.get(at)
            if entry and entry.mode & clashes:
                for earlier in _accesses(entry):
                    if earlier.mode & clashes and not clock.follows(earlier):
                        rival = earlier
            if entry is None or mode == WRITE:
                elements[at] = access
            elif isinstance(entry, _Element):
                entry.add(access)
            else:
                elements[at] = _Element(entry, access)
        return rival

    def within(self, start: int, stop: int, modes: int) -> Iterator[Access]:
        places = range(start - start % self.grain, stop, self.grain)
        for at in places if len(places) < len(self._elements) else self._elements:
            entry = self._elements.get(at) if at in places else None
            if entry and entry.mode & modes:
                yield from (access for access in _accesses(entry) if access.mode & modes)

    def effort(self, start: int, stop: int) -> int:
        """In steps: looking through a range."""
        return min((stop - start) // self.grain, len(self._elements))

    def _refine(self, grain: int) -> dict[int, Access | _Element]:
        self._elements = {
            at + offset: _Element(*sorted(_accesses(entry), key=lambda access: access.time))
            for at, entry in self._elements.items()
            for offset in range(0, self.grain, grain)
        }
        self.grain = grain
        return self._elements
