"""Happens-before: is one instruction certain to be complete before another starts?

Pipes run side by side, so program order proves nothing. Each pipe has a clock that holds, for
every pipe of its block, the serial of the last instruction that it knows to be complete. Only a
wait moves a clock. Two accesses to the same bytes, one of them a write, race unless the later
one's clock covers the earlier one, whatever values this particular run happened to compute.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ascend_sim.sanitizer.release_acquire import Fact, Hearsay, News, joined
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.trace.records import MTE2, MTE3, PIPES, UB, Instruction, Region, S, Span, V

_ALWAYS = 1 << 62
_FEW_CELLS = 16
_NOTHING = (-1,) * len(PIPES)

# By block, the last serial known to be complete on each pipe. Shared, so never changed in place.
Knowledge = dict[int, tuple[int, ...]]


@dataclass(frozen=True)
class Hazard:
    """Two accesses to bytes `start` up to `stop` that nothing has ordered."""

    earlier: Instruction
    later: Instruction
    earlier_writes: bool
    later_writes: bool
    region: Region
    start: int
    stop: int


class Ordering:
    """One block's clocks. A GM allocation whose shadow is None goes unwatched."""

    def __init__(
        self,
        block: int,
        gm: Sequence[Shadow | None],
        vector_in_order: bool,
        spend: Callable[[int], None],
    ) -> None:
        self.block = block
        self._readers = [8 * block + 2 * pipe for pipe in PIPES]  # keys of `Cell.users`
        self._spend = spend  # steps, for an access that finds its memory in many pieces
        self._shadows = [*gm, Shadow()]  # UB comes last, as its index is -1
        in_order = (S, V) if vector_in_order else (S,)
        self._vector_in_order = vector_in_order
        self.clocks = [
            tuple(_ALWAYS if other == pipe and pipe in in_order else -1 for other in PIPES)
            for pipe in PIPES
        ]
        self.others: Knowledge = {}
        # What has come by way of SIMT threads. What this block's own threads heard reaches a pipe
        # only once that has waited for their call.
        self._hearsay = [Hearsay() for _ in PIPES]
        self._after_calls: list[deque[tuple[int, News]]] = [deque() for _ in PIPES]
        self.fenced = -1  # the latest full barrier or cache flush, which completes scalar accesses

    def knows(self, pipe: int, earlier: Instruction) -> bool:
        """Is `earlier` complete before anything that `pipe` starts from now on?"""
        if earlier.block == self.block:
            return earlier.serial <= self.clocks[pipe][earlier.pipe]
        if earlier.serial <= self.others.get(earlier.block, _NOTHING)[earlier.pipe]:
            return True
        return self.heard(pipe).confirms(((earlier.block, earlier.pipe), earlier.serial))

    def heard(self, pipe: int) -> Hearsay:
        hearsay, pending = self._hearsay[pipe], self._after_calls[pipe]
        while pending and pending[0][0] <= self.clocks[pipe][V]:
            hearsay.hear(pending.popleft()[1])
        return hearsay

    def hear(self, news: News | None) -> None:
        """S has heard this, and so has all that it issues later."""
        for hearsay in self._hearsay if news else ():
            hearsay.hear(news)

    def hear_in_call(self, call: Instruction, news: News | None) -> None:
        if news:
            self._hearsay[V].hear(news)
            for pipe in (S, MTE2, MTE3):
                self._after_calls[pipe].append((call.serial, news))

    def completed(self) -> tuple[int, ...]:
        """The work of this block that S has waited for, and so can tell another block about."""
        return (self.fenced, *self.clocks[S][1:])

    def exchange(self, posted: Knowledge) -> Knowledge:
        """An atomic learns what earlier ones left at its element. Return what it leaves."""
        known, mine = _merged(self.others, posted), self.completed()
        if mine != known.get(self.block, _NOTHING):
            known = {**known, self.block: mine}
        self.others = known
        return known

    def wait(self, pipe: int, source: Instruction) -> None:
        """`pipe` has waited for `source`, and so for everything that `source` came after."""
        learnt = [*source.after]
        learnt[source.pipe] = source.serial
        w, x, y, z = learnt  # max() over a zip would take three times as long
        # S issues everything, so what it has waited for precedes all that it issues later.
        for waiter in PIPES if pipe == S else (pipe,):
            a, b, c, d = self.clocks[waiter]
            self.clocks[waiter] = (
                a if a > w else w,
                b if b > x else x,
                c if c > y else y,
                d if d > z else z,
            )

    def access(
        self, later: Instruction, reads: Sequence[Span], writes: Sequence[Span]
    ) -> list[Hazard]:
        """Enter an instruction in the shadows, and return what it is not ordered after."""
        hazards: list[Hazard] = []
        pipe = later.pipe
        clock = self.clocks[pipe]
        if not self._vector_in_order and pipe == V:
            self._check_vector_readers(later, writes, hazards)
        # Each loop first tries the usual case: a span of UB that has been here before, in order.
        for span in reads:
            cell = span.cell
            if cell and (writer := cell.writer) and writer.serial <= clock[writer.pipe]:
                cell.users[self._readers[pipe]] = later
            else:
                self._share(later, span, False, hazards)
        for span in writes:
            cell = span.cell
            if cell and (writer := cell.writer) and writer.serial <= clock[writer.pipe]:
                for user in cell.users.values():
                    if user.serial > clock[user.pipe]:
                        break
                else:
                    cell.writer = later
                    cell.users.clear()
                    continue
            if later.atomic:
                self._share(later, span, True, hazards)
            else:
                self._overwrite(later, span, hazards)
        return hazards

    def continues(self, later: Instruction, span: Span, writes: bool) -> bool:
        """Enter the usual scalar access the quick way: in order, and next to the loop's last."""
        shadow = self._shadows[span.region.memory]
        if shadow is None:
            return True
        edges = shadow.edges
        index = bisect_right(edges, span.start) - 1
        cell = shadow.cells[index]
        if edges[index + 1] < span.stop or shadow.has_atomics:
            return False
        user = self._readers[S]
        if (cell.writer is later and not cell.users) if writes else cell.users.get(user) is later:
            return True  # this loop has been here already
        if edges[index] != span.start or edges[index + 1] == span.stop or not index:
            return False
        before, writer = shadow.cells[index - 1], cell.writer
        if cell.users or (writer and not self.knows(S, writer)):
            return False
        if writes:
            alike = before.writer is later and not before.users
        else:
            alike = before.writer is writer and before.users == {user: later}
        if alike:
            shadow.move_edge(index, span.stop)
        return alike

    def _check_vector_readers(
        self, later: Instruction, writes: Sequence[Span], found: list[Hazard]
    ) -> None:
        """Working in place, an instruction is about to displace V's last reader of its bytes."""
        shadow = self._shadows[UB]
        assert shadow is not None
        for span in writes:
            for index in range(*shadow.cover(span.start, span.stop)):
                reader = shadow.cells[index].users.get(self._readers[V])
                if reader and not self.knows(V, reader):
                    found.append(_hazard(reader, later, False, True, span, shadow, index))

    def _share(self, later: Instruction, span: Span, updates: bool, found: list[Hazard]) -> None:
        """A read or an atomic update: each clashes with the other, but not with its own kind."""
        shadow = self._shadows[span.region.memory]
        if shadow is None:
            return
        pipe = later.pipe
        user = self._readers[pipe] + updates
        if updates:
            shadow.has_atomics = True
        first, last = shadow.cover(span.start, span.stop)
        if len(shadow.cells) > _FEW_CELLS:
            self._spend(shadow.effort(first, last))
        for index in range(first, last):
            cell = shadow.cells[index]
            writer = cell.writer
            if writer is not None and not self.knows(pipe, writer):
                found.append(_hazard(writer, later, True, updates, span, shadow, index))
            if shadow.has_atomics:
                self._spend(len(cell.users) >> 3)
                for other, earlier in cell.users.items():
                    if other & 1 != updates and not self.knows(pipe, earlier):
                        found.append(
                            _hazard(earlier, later, not updates, updates, span, shadow, index)
                        )
            cell.users[user] = later
        if pipe == S:
            shadow.join_if_alike(first)
        elif span.region.memory == UB and last - first == 1 and shadow.cells[first].writer:
            span.cell = shadow.cells[first]

    def _overwrite(self, later: Instruction, span: Span, found: list[Hazard]) -> None:
        shadow = self._shadows[span.region.memory]
        if shadow is None:
            return
        pipe = later.pipe
        first, last = shadow.cover(span.start, span.stop)
        if len(shadow.cells) > _FEW_CELLS:
            self._spend(shadow.effort(first, last))
        for index in range(first, last):
            cell = shadow.cells[index]
            ordered = True
            for other, earlier in cell.users.items():
                if earlier is not later and not self.knows(pipe, earlier):
                    found.append(
                        _hazard(earlier, later, bool(other & 1), True, span, shadow, index)
                    )
                    ordered = False
            # Whoever used these bytes came after the writer, and is the better clue.
            writer = cell.writer
            if ordered and writer and writer is not later and not self.knows(pipe, writer):
                found.append(_hazard(writer, later, True, True, span, shadow, index))
        if last - first > 1:
            shadow.join(first, last)
        cell = shadow.cells[first]
        cell.writer = later
        cell.users.clear()
        if pipe == S:
            shadow.join_if_alike(first)
        elif span.region.memory == UB:
            span.cell = cell


def meet(members: dict[int, Ordering]) -> None:
    """Drained blocks pass a barrier together: each now knows what any of them did or knew."""
    known: Knowledge = {}
    for others in {id(member.others): member.others for member in members.values()}.values():
        known = _merged(known, others)
    known = known | {block: member.completed() for block, member in members.items()}
    heard = joined(*(member.heard(S).all for member in members.values()))
    for member in members.values():
        member.others = known
        member.hear(heard)


def facts_of(known: Knowledge) -> tuple[Fact, ...]:
    return tuple(((block, pipe), clock[pipe]) for block, clock in known.items() for pipe in PIPES)


def _merged(one: Knowledge, other: Knowledge) -> Knowledge:
    if one is other or not (one and other):
        return one or other
    # A block's clocks only grow, so the greater tuple is the greater on every pipe.
    news = {block: clock for block, clock in one.items() if clock > other.get(block, _NOTHING)}
    return other | news if news else other


def _hazard(
    earlier: Instruction,
    later: Instruction,
    earlier_writes: bool,
    later_writes: bool,
    span: Span,
    shadow: Shadow,
    index: int,
) -> Hazard:
    start, stop = shadow.edges[index : index + 2]
    return Hazard(earlier, later, earlier_writes, later_writes, span.region, start, stop)
