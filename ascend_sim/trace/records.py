"""The one trace. Each instruction leaves a record here, and everything else is read from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ascend_sim.frontend.python import Site
from ascend_sim.machine.dtypes import DataType

# A vector core's four pipes. Plain numbers, because they index clocks on every instruction.
S, V, MTE2, MTE3 = PIPES = range(4)
PIPE_NAMES = ("scalar", "vec", "mte2", "mte3")
PIPE_LABELS = ("S", "V", "MTE2", "MTE3")

# Kinds of instruction, and what `Instruction.work` holds for each.
SCALAR = "scalar"  # ScalarWork
VECTOR = "vector"  # VectorWork
COPY = "copy"  # CopyWork
ATOMIC = "atomic"  # nothing
SIMT = "simt"  # a whole call of a SIMT function; `thread_trace.SimtWork`
SET = "set"  # a flag goes up once the pipe's earlier work is complete; the queue's Region if any
WAIT = "wait"  # the pipe stops until `source` is complete; the queue's Region if any
MEET = "meet"  # sync_all; a Meeting

# `Region.memory` of everything in the block's own Unified Buffer. GM allocations count from 0.
UB = -1


@dataclass(frozen=True, eq=False, slots=True)
class Region:
    """A named stretch of memory: one buffer in UB, or one array argument in GM."""

    name: str
    memory: int
    start: int
    stop: int
    role: str = "GM"  # else the buffer's position, such as "VECIN"
    slot: int | None = None  # which of a queue's several buffers
    site: Site | None = None

    @property
    def size(self) -> int:
        return self.stop - self.start

    def __str__(self) -> str:
        return f"`{self.name}`" if self.slot is None else f"`{self.name}` buffer {self.slot}"


@dataclass(eq=False, slots=True)
class Span:
    """Bytes `start` up to `stop` of a memory, reached through a tensor in `region`."""

    region: Region
    start: int
    stop: int
    cell: Any = field(default=None, repr=False)  # the sanitizer's bookmark, for a span used again


@dataclass(eq=False, slots=True)
class ScalarWork:
    """How often one line did one thing in an unbroken run of scalar code."""

    count: int = 0
    misses: int = 0  # trips past the scalar cache


@dataclass(frozen=True, slots=True)
class Stride:
    """Where an operand's 32 B blocks lie: block b of repeat r is at the sum of these, in blocks."""

    first: int
    per_block: int = 1
    per_repeat: int = 8


@dataclass(frozen=True, eq=False, slots=True)
class VectorWork:
    """`dtype` is the widest operand's. Operands that are not walked in step have no stride."""

    dtype: DataType
    elements: int
    repeats: int
    dst: Stride | None = None
    sources: tuple[Stride, ...] = ()


@dataclass(eq=False, slots=True)
class CopyWork:
    """The GM side of a copy: `rows` runs of `length` bytes, `pitch` bytes apart."""

    memory: int
    start: int
    length: int
    rows: int
    pitch: int
    cached: bool


@dataclass(frozen=True, eq=False, slots=True)
class Meeting:
    """One `sync_all`, shared by the records of all the blocks that attend it."""

    members: int


@dataclass(eq=False, slots=True)
class Instruction:
    """One record of the trace."""

    block: int
    pipe: int
    kind: str
    op: str
    site: Site
    work: Any = None
    reads: tuple[Span, ...] = ()
    writes: tuple[Span, ...] = ()
    source: Instruction | None = None
    atomic: bool = False
    serial: int = -1  # its index in the trace
    # For each pipe of its block, the last serial known to be complete when it starts.
    after: tuple[int, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.op} on {PIPE_LABELS[self.pipe]} of block {self.block}, {self.site}>"
