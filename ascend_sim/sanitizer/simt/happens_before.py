"""Happens-before for SIMT threads.

A thread knows its own past, what its block did before the latest barrier, what the vector pipe
knew when the call began, and whatever it has heard.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ascend_sim.sanitizer.happens_before import Hazard, Ordering, facts_of
from ascend_sim.sanitizer.release_acquire import Fact, Hearsay, News, joined
from ascend_sim.sanitizer.simt.shadow import CLASHES, History
from ascend_sim.trace.records import Instruction, Span, V
from ascend_sim.trace.threads import PLAIN, READ, WRITE, WRITES, Access, ThreadLog


class CallClock:
    """What all the threads of one call know."""

    def __init__(self, call: Instruction, order: Ordering) -> None:
        self.call = call
        self.order = order
        self.barrier = -1
        self._news: News | None = None

    def pass_barrier(self, time: int, clocks: Iterable[ThreadClock]) -> None:
        self.barrier, self._news = time, None
        heard = joined(*(clock.hearsay.all for clock in clocks if clock.hearsay))
        self.order.hear_in_call(self.call, heard)

    def news(self) -> News:
        if self._news is None:
            call, heard = self.call, self.order.heard(V).all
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

    def covers(self, access: Access) -> bool:
        call, shared = access.thread.call, self.shared
        return access.time <= shared.barrier if call is shared.call else shared.order.knows(V, call)

    def follows(self, access: Access) -> bool:
        if access.thread is self.log:
            return True
        if self.hearsay and self.hearsay.confirms(*_claims(access)):
            return True
        return PipeClock(self.shared.order, V).follows(access)

    def hear(self, news: News) -> None:
        if self.hearsay is None:
            self.hearsay = Hearsay()
        self.hearsay.hear(news)

    def fence(self, time: int) -> None:
        heard = self.hearsay.all if self.hearsay else None
        self.fenced = News(((self.log, time),), (self.shared.news(), *filter(None, [heard])))


class PipeClock(NamedTuple):
    """Which of the threads' accesses are complete before anything that a pipe starts from now."""

    order: Ordering
    pipe: int

    def covers(self, access: Access) -> bool:
        return self.order.knows(self.pipe, access.thread.call)

    def follows(self, access: Access) -> bool:
        return self.order.heard(self.pipe).confirms(*_claims(access))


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
    found, clock = {}, PipeClock(order, later.pipe)
    for access in history.unordered(span.start, span.stop, _clashing(later, writes), clock):
        if access.site not in found:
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
