"""The records of a trace: one class for each kind of instruction."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from ascend_sim.i18n import tr
from ascend_sim.machine.dtypes import DataType
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import PIPE_LABELS, VectorClock
from ascend_sim.trace.regions import Region, Spans
from ascend_sim.trace.sites import Site


@dataclass(eq=False, slots=True, repr=False)
class Instruction:
    """What all records have. `op` is the name of the call in the kernel language."""

    kind: ClassVar[str]
    block: int
    pipe: int
    op: str
    site: Site
    reads: Spans = field(init=False, default=())
    writes: Spans = field(init=False, default=())
    atomic: bool = field(init=False, default=False)  # its writes are indivisible updates
    serial: int = field(init=False, default=-1)  # its index in the trace
    after: VectorClock = field(init=False, default=())  # its pipe's clock when it starts

    def __repr__(self) -> str:
        facts = {"op": self.op, "block": self.block, "site": self.site}
        return tr("<{op} on {pipe} of block {block}, {site}>", pipe=PIPE_LABELS[self.pipe], **facts)


@dataclass(eq=False, slots=True)
class ScalarWork:
    count: int = 0
    misses: int = 0  # trips past the scalar cache


@dataclass(eq=False, slots=True, repr=False)
class ScalarOps(Instruction):
    """All the times that one line did one thing, in an unbroken run of scalar code."""

    kind = "scalar"
    work: ScalarWork


@dataclass(eq=False, slots=True, repr=False)
class ScalarAtomic(Instruction):
    """An atomic update of one element of GM."""

    kind = "atomic"
    writes: Spans
    atomic: bool = True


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
    other_dtype: DataType | None = None  # of a cast
    plain_loop: bool = False  # lane by lane, in the count form


@dataclass(eq=False, slots=True, repr=False)
class VectorCall(Instruction):
    """Work on the vector unit, a copy within UB included."""

    kind = "vector"
    reads: Spans
    writes: Spans
    work: VectorWork


class AtomicMode(NamedTuple):
    """How copies to GM combine with what is there: as the atomic `op` would."""

    op: AccessKind
    dtype: DataType
    site: Site


@dataclass(eq=False, slots=True)
class CopyWork:
    """The GM side of a copy: `rows` runs of `length` bytes, `pitch` bytes apart."""

    memory: int
    start: int
    length: int
    rows: int
    pitch: int
    cached: bool


@dataclass(eq=False, slots=True, repr=False)
class Copy(Instruction):
    """A load from GM on MTE2, or a store to GM on MTE3."""

    kind = "copy"
    reads: Spans
    writes: Spans
    work: CopyWork
    mode: AtomicMode | None = None


@dataclass(eq=False, slots=True, repr=False)
class Signal(Instruction):
    """A flag goes up once the pipe's earlier work is complete. A queue call names its buffer."""

    kind = "set"
    buffer: Region | None


@dataclass(eq=False, slots=True, repr=False)
class Wait(Instruction):
    """The pipe stops until `source` is complete. A queue call names its buffer."""

    kind = "wait"
    buffer: Region | None
    source: Instruction | None


@dataclass(frozen=True, eq=False, slots=True)
class Meeting:
    """One `sync_all`, shared by the records of all the blocks that attend it."""

    members: int


@dataclass(eq=False, slots=True, repr=False)
class Arrival(Instruction):
    """A block comes to a `sync_all`, and S stops until all the members have come."""

    kind = "meet"
    meeting: Meeting
