"""Happens-before for SIMT threads.

A thread knows its own past, what its block did before the latest barrier, what the vector pipe
knew when the call began, and whatever it has acquired.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ascend_sim.sanitizer.happens_before import PipeClocks, epoch_of, epochs_of
from ascend_sim.sanitizer.races import Hazard, modes_clash
from ascend_sim.sanitizer.release_acquire import Epoch, LazyVectorClock, ReleaseSet, joined
from ascend_sim.sanitizer.simt.shadow import CLASHES, ElementShadow
from ascend_sim.trace.accesses import PLAIN, READ, UPDATE, WRITE, WRITES
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import Copy, Instruction
from ascend_sim.trace.regions import Span
from ascend_sim.trace.threads import Access, SimtCall, ThreadLog


class CallClock:
    """What all the threads of one call know."""

    def __init__(self, call: SimtCall, pipes: PipeClocks) -> None:
        self.call = call
        self.pipes = pipes
        self.barrier = -1
        self.ub_shadow = ElementShadow()  # since that barrier, as nothing earlier can race
        self._release: ReleaseSet | None = None

    def pass_barrier(self, time: int, threads: Iterable[ThreadClock]) -> None:
        self.barrier, self._release, self.ub_shadow = time, None, ElementShadow()
        self.join(threads)

    def join(self, threads: Iterable[ThreadClock]) -> None:
        """The block as a whole now knows what these threads have acquired."""
        acquired = joined(*(thread.lazy.acquired for thread in threads if thread.lazy))
        self.pipes.acquire_in_call(self.call, acquired)

    def release(self) -> ReleaseSet:
        if self._release is None:
            call, acquired = self.call, self.pipes.from_threads(V).acquired
            own = [*self.pipes.by_pipe[V]]
            own[V] = call.serial - 1
            epochs = epochs_of({**self.pipes.other_blocks, call.block: tuple(own)})
            earlier = (acquired,) if acquired else ()
            self._release = ReleaseSet((*epochs, (call, self.barrier)), earlier)
        return self._release


class ThreadClock:
    """What one thread knows."""

    __slots__ = ("fenced", "lazy", "log", "shared")

    def __init__(self, log: ThreadLog, shared: CallClock) -> None:
        self.log = log
        self.shared = shared
        self.lazy: LazyVectorClock | None = None
        self.fenced: ReleaseSet | None = None  # what its next atomic or volatile write releases

    def happens_before(self, earlier: Instruction, pipe: int) -> bool:
        return self.shared.pipes.happens_before(earlier, pipe) or bool(
            self.lazy and self.lazy.covers(epoch_of(earlier))
        )

    def covers(self, access: Access) -> bool:
        call, shared = access.thread.call, self.shared
        if call is shared.call:
            return access.time <= shared.barrier
        return shared.pipes.happens_before(call, V)

    def follows(self, access: Access) -> bool:
        if access.thread is self.log or (self.lazy and self.lazy.covers(*_epochs(access))):
            return True
        return PipeClock(self.shared.pipes, V).follows(access)

    def acquire(self, release: ReleaseSet) -> None:
        self.lazy = self.lazy or LazyVectorClock()
        self.lazy.acquire(release)

    def fence(self, time: int) -> None:
        earlier = (self.shared.release(), self.lazy.acquired if self.lazy else None)
        self.fenced = ReleaseSet(((self.log, time),), tuple(filter(None, earlier)))


class PipeClock(NamedTuple):
    """Which of the threads' accesses are complete before anything that a pipe starts from now."""

    pipes: PipeClocks
    pipe: int

    def covers(self, access: Access) -> bool:
        return self.pipes.happens_before(access.thread.call, self.pipe)

    def follows(self, access: Access) -> bool:
        return self.pipes.from_threads(self.pipe).covers(*_epochs(access))


def hazard_between(use: Instruction, writes: bool, access: Access) -> Hazard | None:
    """What a pipe's access and a thread's later one would be, if nothing ordered them."""
    if not access.mode & _clashing(use, writes) and not _in_another_mode(use, access):
        return None
    return Hazard(use, access.as_instruction(), writes, bool(access.mode & WRITES), access.span)


def hazards_with_threads(
    shadow: ElementShadow, later: Instruction, span: Span, writes: bool, pipes: PipeClocks
) -> list[Hazard]:
    """The threads' accesses that a pipe's access is not ordered after: one for each line."""
    found, clock = {}, PipeClock(pipes, later.pipe)
    rivals = [*shadow.unordered(span.start, span.stop, _clashing(later, writes), clock)]
    if isinstance(later, Copy) and later.mode:
        updates = shadow.unordered(span.start, span.stop, UPDATE, clock)
        rivals += (update for update in updates if _in_another_mode(later, update))
    for access in rivals:
        if access.site not in found:
            earlier, earlier_writes = access.as_instruction(), bool(access.mode & WRITES)
            extent = replace(access.span, region=span.region)
            found[access.site] = Hazard(earlier, later, earlier_writes, writes, extent)
    return list(found.values())


def _clashing(instruction: Instruction, writes: bool) -> int:
    return PLAIN if instruction.atomic and writes else CLASHES[WRITE if writes else READ]


def _in_another_mode(use: Instruction, access: Access) -> bool:
    return isinstance(use, Copy) and use.atomic and modes_clash(use, access.as_instruction())


def _epochs(access: Access) -> tuple[Epoch, ...]:
    call = access.thread.call
    return (access.thread, access.time), (call, access.time), epoch_of(call)
