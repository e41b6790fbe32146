"""Exactly which elements each instruction reached, for a picture of a small launch.

A record's spans are made for finding races. Those of a gather or of a scalar loop also cover the
elements in between, and a mask's cover whole bytes. A block keeps the rest only if it is asked to.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.trace.accesses import ATOMICS, WRITES
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import Region, Span, Spans
from ascend_sim.trace.threads import SimtCall


class Elements(NamedTuple):
    """Each is `bits` wide, and `starts` counts bits from the start of the region."""

    region: Region
    starts: NDArray[np.intp]
    bits: int

    @classmethod
    def of(cls, span: Span, bits: int = 8, places: Any = None) -> "Elements":
        """The span as elements of this width: all of them, or those at `places`."""
        if places is None:
            places = np.arange((span.stop - span.start) * 8 // bits)
        first = (span.start - span.region.start) * 8
        return cls(span.region, first + np.ravel(places).astype(np.intp) * bits, bits)

    def indices(self, bits: int) -> list[int]:
        """Those that these reach, when the region is seen as elements of `bits`."""
        parts = self.starts[:, None] + np.arange(0, self.bits, min(bits, self.bits))
        return sorted(set((parts // bits).ravel().tolist()))


class Touch(NamedTuple):
    """A read or a write. An atomic that does not write is a CAS that failed."""

    elements: Elements
    writes: bool
    atomic: bool
    block: int
    thread: int | None = None


class Footprints:
    def __init__(self) -> None:
        self.moves: list[tuple[Elements, Elements]] = []  # sources, and where each of them went
        self._parts: defaultdict[tuple[Instruction, Span], list[Elements]] = defaultdict(list)

    def narrow(self, record: Instruction, span: Span, part: Elements) -> None:
        """Of this span, the record reached only the parts that are given here."""
        self._parts[record, span].append(part)

    def copy(self, source: Span, region: Region, start: int, size: int) -> None:
        """The elements of `source`, each of `size` bytes, go to byte `start` in their order."""
        target = Span(region, start, start + source.stop - source.start)
        self.moves.append((Elements.of(source, 8 * size), Elements.of(target, 8 * size)))

    def touches(self, trace: Iterable[Instruction]) -> Iterator[Touch]:
        """In the order in which they were made."""
        for record in trace:
            if isinstance(record, SimtCall):
                yield from _of_threads(record)
                continue
            for part in self._reached(record, record.reads):
                yield Touch(part, False, False, record.block)
            for part in self._reached(record, record.writes):
                yield Touch(part, True, record.atomic, record.block)

    def _reached(self, record: Instruction, spans: Spans) -> Iterator[Elements]:
        for span in spans:
            yield from self._parts.get((record, span)) or [Elements.of(span)]


def _of_threads(call: SimtCall) -> Iterator[Touch]:
    accesses = (a for thread in call.work.threads for a in thread.accesses if a.mode)
    for access in sorted(accesses, key=lambda access: access.time):
        element = Elements.of(access.span, 8 * access.size)
        writes, atomic = bool(access.mode & WRITES), access.op in ATOMICS
        yield Touch(element, writes, atomic, call.block, access.thread.index)
