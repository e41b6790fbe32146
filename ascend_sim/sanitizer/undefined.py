"""Which bits hold junk. Any bit pattern is a legal key, so the values themselves cannot tell."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.machine.intervals import IntervalSet
from ascend_sim.machine.memory import Bytes
from ascend_sim.trace.partition import DYNAMIC, STATIC
from ascend_sim.trace.records import UB, Instruction, Region, Span

_REMEMBERED_ORIGINS = 256


@dataclass(frozen=True)
class Origin:
    """Where junk came from: a clause for the message, the cure, and the line that took it up."""

    story: str
    cure: str
    site: Site | None = None
    in_gm: bool = False


def never_written(region: Region, site: Site | None) -> Origin:
    if region.memory != UB:
        return Origin(
            f"{region} came from asc.empty, and nothing has written that part of it",
            "write it before reading it: in the kernel, or on the host with np.zeros.",
            site,
            in_gm=True,
        )
    if region.role in (STATIC, DYNAMIC):
        return Origin(
            f"nothing has written that part of {region}, and UB does not start as zeros",
            "fill it first: with asc.duplicate before the call, or let each thread write a share "
            "and then call asc.simt.syncthreads().",
            site,
        )
    cure = (
        "use only as many elements as were written, or fill the rest first with asc.duplicate and "
        "a harmless value, such as 0 for a sum."
    )
    if region.role.startswith("VEC"):
        cure += " alloc_tensor gives an unfilled buffer; deque gives the one that was filled."
    return Origin(
        f"nothing has written that part of {region} since it was allocated",
        cure,
        site,
    )


class Definedness:
    """The junk in one UB. Ranges answer quickly; per-bit masks appear only once junk is read."""

    def __init__(self, size: int, junk_bytes: int) -> None:
        self._size = size
        self._suspect = IntervalSet()
        self._suspect.add(0, junk_bytes)
        self._bits: Bytes | None = None  # a set bit is junk; until it exists, all suspects are
        self._origins: dict[tuple[int, int], Origin | None] = {}
        self.may_hold_junk = self._suspect.touches

    def junk(self, start: int, stop: int) -> Bytes:
        """A copy of the range's mask."""
        return self._mask()[start:stop].copy()

    def define(self, start: int, stop: int) -> None:
        if self._suspect.touches(start, stop):
            self._suspect.remove(start, stop)
            if self._bits is not None:
                self._bits[start:stop] = 0

    def forget(self, start: int, stop: int, origin: Origin | None = None) -> None:
        """The whole range now holds junk."""
        self._suspect.add(start, stop)
        if self._bits is not None:
            self._bits[start:stop] = 0xFF
        if origin or self._origins:
            self.explain(start, stop, origin)

    def assign(self, start: int, mask: Bytes, origin: Origin | None) -> None:
        stop = start + mask.size
        self.define(start, stop)
        undefined = (mask != 0).tobytes()  # bytes.find stops at the first hit, unlike NumPy
        if (first := undefined.find(1)) >= 0:
            self._mask()[start:stop] = mask
            start, stop = start + first, start + undefined.rfind(1) + 1
            self._suspect.add(start, stop)
            self.explain(start, stop, origin)

    def origin(self, region: Region, address: int, reader: Site | None) -> Origin:
        """Where the junk at `address` came from; `reader` is the line that is taking it up."""
        for (start, stop), origin in reversed(self._origins.items()):
            if start <= address < stop:
                return origin or never_written(region, reader)
        return never_written(region, reader)

    def explain(self, start: int, stop: int, origin: Origin | None) -> None:
        """Say where any junk in the range came from. None stands for "never written"."""
        self._origins.pop((start, stop), None)
        self._origins[start, stop] = origin
        if len(self._origins) > _REMEMBERED_ORIGINS:
            del self._origins[next(iter(self._origins))]

    def _mask(self) -> Bytes:
        if self._bits is None:
            self._bits = np.zeros(self._size, np.uint8)
            for start, stop in self._suspect.ranges():
                self._bits[start:stop] = 0xFF
        return self._bits


def junk_finding(
    use: Instruction, span: Span, mask: Bytes, element_bytes: int, goal: str, origin: Origin
) -> Finding:
    """`use` lets the junk that `mask` marks in `span` reach `goal`."""
    undefined = np.flatnonzero(mask.view(f"u{element_bytes}"))
    first, last = undefined[[0, -1]] + (span.start - span.region.start) // element_bytes
    which = f"element {first}" if first == last else f"elements {first} to {last}"
    if undefined.size <= last - first:
        which = f"{undefined.size} of the {which}"
    lines = [("", use.site)]
    if origin.site not in (None, use.site):
        assert origin.site is not None
        lines = [("takes up the junk", origin.site), (f"lets it reach {goal}", use.site)]
    return Finding(
        "uninitialised",
        use.block,
        f"junk in {which} of {span.region} reaches {goal} through {use.op}: {origin.story}.",
        "there is no error. The result depends on whatever the memory held before.",
        origin.cure,
        tuple(lines),
        (use,),
        tentative=origin.in_gm,
    )
