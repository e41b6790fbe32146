"""Happens-before: is one instruction certain to be complete before another starts?

Pipes run side by side, so program order proves nothing. Each pipe has a vector clock that holds,
for every pipe of its block, the serial of the last instruction that it knows to be complete. Only
a wait moves a clock.
"""

from collections import deque
from collections.abc import Collection
from typing import Protocol

from ascend_sim.sanitizer.release_acquire import Epoch, LazyVectorClock, ReleaseSet, joined
from ascend_sim.trace.pipes import MTE2, MTE3, PIPES, S, V, VectorClock
from ascend_sim.trace.records import Instruction

_ALWAYS = (1 << 30) - 1  # above any serial, and still quick to compare
_NOTHING = (-1,) * len(PIPES)

# A vector clock for each of several blocks. It is shared, so never changed in place.
BlockClocks = dict[int, VectorClock]


class HappensBefore(Protocol):
    """A block's clocks, or a thread's."""

    def happens_before(self, earlier: Instruction, pipe: int) -> bool: ...


class PipeClocks:
    """The vector clocks of one block's four pipes."""

    def __init__(self, block: int, vector_in_order: bool) -> None:
        self.block = block
        self.vector_in_order = vector_in_order
        in_order = (S, V) if vector_in_order else (S,)
        self.by_pipe: list[VectorClock] = [
            tuple(_ALWAYS if other == pipe and pipe in in_order else -1 for other in PIPES)
            for pipe in PIPES
        ]
        self.other_blocks: BlockClocks = {}
        self.fenced = -1  # the latest full barrier or cache flush, which completes scalar accesses
        # What this block's own threads acquire reaches a pipe once that has waited for their call.
        self._from_threads = [LazyVectorClock() for _ in PIPES]
        self._after_calls: list[deque[tuple[int, ReleaseSet]]] = [deque() for _ in PIPES]

    def happens_before(self, earlier: Instruction, pipe: int) -> bool:
        """Is `earlier` complete before anything that `pipe` starts from now on?"""
        if earlier.block == self.block:
            return earlier.serial <= self.by_pipe[pipe][earlier.pipe]
        if earlier.serial <= self.other_blocks.get(earlier.block, _NOTHING)[earlier.pipe]:
            return True
        return self.from_threads(pipe).covers(epoch_of(earlier))

    def wait(self, pipe: int, source: Instruction) -> None:
        """`pipe` has waited for `source`, and so for everything that `source` came after."""
        learnt = [*source.after]
        learnt[source.pipe] = source.serial
        w, x, y, z = learnt  # max() over a zip would take three times as long
        # S issues everything, so what it has waited for precedes all that it issues later.
        for waiter in PIPES if pipe == S else (pipe,):
            a, b, c, d = self.by_pipe[waiter]
            self.by_pipe[waiter] = (
                a if a > w else w,
                b if b > x else x,
                c if c > y else y,
                d if d > z else z,
            )

    def completed(self) -> VectorClock:
        """The work of this block that S has waited for, and so can release to another block."""
        return (self.fenced, *self.by_pipe[S][1:])

    def exchange(self, released: BlockClocks) -> BlockClocks:
        """An atomic acquires what earlier ones left at its element. Return what it releases."""
        known, mine = _merged(self.other_blocks, released), self.completed()
        if mine != known.get(self.block, _NOTHING):
            known = {**known, self.block: mine}
        self.other_blocks = known
        return known

    def from_threads(self, pipe: int) -> LazyVectorClock:
        """What has reached a pipe by way of SIMT threads."""
        clock, pending = self._from_threads[pipe], self._after_calls[pipe]
        while pending and pending[0][0] <= self.by_pipe[pipe][V]:
            clock.acquire(pending.popleft()[1])
        return clock

    def acquire(self, release: ReleaseSet | None) -> None:
        """S has acquired this, and so has all that it issues later."""
        for clock in self._from_threads if release else ():
            clock.acquire(release)

    def acquire_in_call(self, call: Instruction, release: ReleaseSet | None) -> None:
        if release:
            self._from_threads[V].acquire(release)
            for pipe in (S, MTE2, MTE3):
                self._after_calls[pipe].append((call.serial, release))


def pass_barrier(members: Collection[PipeClocks]) -> None:
    """Drained blocks pass a barrier together: each now knows what any of them did or knew."""
    known: BlockClocks = {}
    for others in {id(member.other_blocks): member.other_blocks for member in members}.values():
        known = _merged(known, others)
    known = known | {member.block: member.completed() for member in members}
    release = joined(*(member.from_threads(S).acquired for member in members))
    for member in members:
        member.other_blocks = known
        member.acquire(release)


def epoch_of(instruction: Instruction) -> Epoch:
    return (instruction.block, instruction.pipe), instruction.serial


def epochs_of(known: BlockClocks) -> tuple[Epoch, ...]:
    return tuple(((block, pipe), clock[pipe]) for block, clock in known.items() for pipe in PIPES)


def _merged(one: BlockClocks, other: BlockClocks) -> BlockClocks:
    if one is other or not (one and other):
        return one or other
    # A block's clocks only grow, so the greater tuple is the greater on every pipe.
    newer = {block: clock for block, clock in one.items() if clock > other.get(block, _NOTHING)}
    return other | newer if newer else other
