"""What a SIMT call leaves in the trace: one record, which holds each thread's own log."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from ascend_sim.frontend.python import Locator, Site
from ascend_sim.trace.partition import Partition
from ascend_sim.trace.records import SIMT, Instruction, Region, Span, V

# The ways to touch an element, one bit each. A volatile load is a POLL, and so is a CAS that
# fails; a volatile store or any other atomic is an UPDATE. Those two are `> PLAIN`.
READ, WRITE, POLL, UPDATE = 1, 2, 4, 8
WRITES = WRITE | UPDATE
PLAIN = READ | WRITE


@dataclass(eq=False, slots=True)
class SimtWork:
    """`Instruction.work` of a SIMT call. Threads are listed in the order that they started."""

    size: int
    partition: Partition
    locator: Locator
    threads: list[ThreadLog] = field(default_factory=list)

    def arithmetic(self, threads: list[ThreadLog]) -> dict[tuple[Site, str], tuple[int, int]]:
        """For each line and operation: how often these threads did it, and the busiest one."""
        codes: dict[int, CodeType] = {}  # by id, as a code object is slow to hash
        counts: dict[tuple[int, int, str], tuple[int, int]] = {}
        # Most lanes do just the same, so count each kind once.
        alike: Counter[tuple[Any, ...]] = Counter()
        for thread in threads:
            log = thread.arithmetic
            codes.update(zip(map(id, log[::3]), log[::3], strict=True))
            alike[tuple(zip(map(id, log[::3]), log[1::3], log[2::3], strict=True))] += 1
        for operations, lanes in alike.items():
            for key, times in Counter(operations).items():
                total, most = counts.get(key, (0, 0))
                counts[key] = total + lanes * times, max(most, times)
        lines: dict[tuple[Site, str], tuple[int, int]] = {}
        for (code, offset, op), (total, most) in counts.items():
            line = self.locator.at_offset(codes[code], offset) or threads[0].call.site, op
            so_far = lines.get(line, (0, 0))
            lines[line] = so_far[0] + total, so_far[1] + most
        return lines


@dataclass(eq=False, slots=True)
class ThreadLog:
    call: Instruction
    index: int
    accesses: list[Access]
    arithmetic: list[Any]  # for each operation in turn: its code, its offset in that, its name

    def __str__(self) -> str:
        return f"thread {self.index} of block {self.call.block}"


@dataclass(eq=False, slots=True, repr=False)
class Access:
    """One load, store or atomic. A barrier, a fence or a dcci has the mode 0."""

    thread: ThreadLog
    time: int  # counts all the accesses of the launch
    site: Site
    op: str
    mode: int
    region: Region
    start: int
    size: int
    waits: bool  # it needs a value that an earlier load or atomic is bringing
    result_used: bool = True

    def __repr__(self) -> str:
        return f"<{self.op} by {self.thread}, {self.site}>"

    def as_instruction(self) -> Instruction:
        """The whole call, as far as the other pipes can tell, but with this line and element."""
        part = part_of(self.thread.call, self.site)
        span = (Span(self.region, self.start, self.start + self.size),)
        part.reads, part.writes = ((), span) if self.mode & WRITES else (span, ())
        part.atomic = self.op.startswith("atomic")
        return part


def part_of(call: Instruction, site: Site) -> Instruction:
    return Instruction(call.block, V, SIMT, call.op, site, serial=call.serial, after=call.after)
