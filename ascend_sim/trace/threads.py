"""What a SIMT call leaves in the trace: one record, which holds each thread's own log."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ascend_sim.i18n import tr
from ascend_sim.trace.accesses import ATOMICS, WRITES, AccessKind, Mode, in_words
from ascend_sim.trace.partition import Partition
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import Region, Span
from ascend_sim.trace.sites import Expression, Site


@dataclass(eq=False, slots=True)
class SimtWork:
    """Threads are listed in the order that they started."""

    size: int
    partition: Partition
    threads: list[ThreadLog] = field(default_factory=list)


@dataclass(eq=False, slots=True, repr=False)
class SimtCall(Instruction):
    """A whole call of a SIMT function."""

    kind = "simt"
    work: SimtWork

    def part_at(self, site: Site) -> SimtCall:
        """The same call as far as the other pipes can tell, but at a line of its function."""
        part = SimtCall(self.block, self.pipe, self.op, site, self.work)
        part.serial, part.after = self.serial, self.after
        return part


@dataclass(eq=False, slots=True)
class ThreadLog:
    call: SimtCall
    index: int
    accesses: list[Access]
    operations: list[Any]  # on typed scalars: each one's expression, then its name

    def arithmetic(self) -> Counter[tuple[Expression, str]]:
        return Counter(zip(self.operations[::2], self.operations[1::2], strict=True))

    def __str__(self) -> str:
        return tr("thread {index} of block {block}", index=self.index, block=self.call.block)


@dataclass(eq=False, slots=True, repr=False)
class Access:
    """One load, store or atomic of a thread; or, with no mode, a barrier, a fence or a dcci."""

    thread: ThreadLog
    time: int  # the steps that the launch has spent, which puts all its accesses in order
    site: Site
    op: AccessKind
    mode: Mode
    region: Region
    start: int
    size: int
    waits: bool  # it needs a value that an earlier load or atomic is bringing
    result_used: bool = True

    def __repr__(self) -> str:
        return tr(
            "<{op} by {thread}, {site}>", op=in_words(self.op), thread=self.thread, site=self.site
        )

    @property
    def index(self) -> int:
        """Of its element, within the region."""
        return (self.start - self.region.start) // self.size

    @property
    def span(self) -> Span:
        return Span(self.region, self.start, self.start + self.size)

    def as_instruction(self) -> SimtCall:
        """Its call, narrowed to this line and this element."""
        part, span = self.thread.call.part_at(self.site), (self.span,)
        part.reads, part.writes = ((), span) if self.mode & WRITES else (span, ())
        if self.op in ATOMICS:
            part.atomic, part.op = True, self.op
        return part


def threads_in(trace: Iterable[Instruction]) -> Iterable[ThreadLog]:
    return (thread for call in trace if isinstance(call, SimtCall) for thread in call.work.threads)
