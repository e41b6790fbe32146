"""Named stretches of memory, and the bytes of them that an instruction reaches."""

from dataclasses import dataclass

from ascend_sim.i18n import N_, Label, Message, tr
from ascend_sim.trace.sites import Site

# `Region.memory` of everything in the block's own Unified Buffer. GM allocations count from 0.
UB = -1


class Role(Label):
    """Where a region came from."""

    GM = "GM"
    VECIN = "VECIN"
    VECOUT = "VECOUT"
    VECCALC = "VECCALC"
    VECIN_TO_VECOUT = "VECIN to VECOUT"
    TBUF = "TBuf"
    PLACED = "placed by hand"  # not prose
    STATIC = "static"
    DYNAMIC = "dynamic"

    @property
    def is_queue(self) -> bool:
        return self in (Role.VECIN, Role.VECOUT, Role.VECCALC, Role.VECIN_TO_VECOUT)

    @property
    def position(self) -> str | Message:
        """Of a queue or a TBuf, as a sentence gives it."""
        return N_("VECIN to VECOUT") if self is Role.VECIN_TO_VECOUT else self


@dataclass(frozen=True, eq=False, slots=True)
class Region:
    """One buffer in UB, or one array argument in GM."""

    name: str
    memory: int
    start: int
    stop: int
    role: Role = Role.GM
    slot: int | None = None  # which of a queue's several buffers
    site: Site | None = None

    @property
    def size(self) -> int:
        return self.stop - self.start

    def __str__(self) -> str:
        if self.slot is None:
            return f"`{self.name}`"
        return tr("`{name}` buffer {slot}", name=self.name, slot=self.slot)


@dataclass(eq=False, slots=True)
class Span:
    """Bytes `start` up to `stop` of a memory, reached through a tensor in `region`."""

    region: Region
    start: int
    stop: int


Spans = tuple[Span, ...]
