"""A tensor that is read after another, placed over it, has overwritten its data.

Two tensors may share bytes of UB, one after the other or as two views of the same data. So this is
only a warning. It is worked out from the finished trace, and only for buffers that do overlap.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter

from ascend_sim.diagnostics.findings import Finding, WarningKind
from ascend_sim.i18n import N_
from ascend_sim.machine.intervals import IntervalSet
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import UB, Region, Role, Span
from ascend_sim.trace.threads import SimtCall


def overwritten_tensors(
    trace: Sequence[Instruction], buffers: Mapping[int, Sequence[Region]]
) -> Iterator[Finding]:
    histories = {block: _History() for block, regions in buffers.items() if _overlap(regions)}
    for record in trace if histories else ():
        if history := histories.get(record.block):
            for use in _in_order(record):
                yield from history.enter(use)


def _overlap(regions: Sequence[Region]) -> bool:
    """Without one placed by hand, only `reset` lays buffers over others, and it ends those."""
    return any(region.role is Role.PLACED for region in regions) and any(
        high.start < low.stop for low, high in pairwise(sorted(regions, key=attrgetter("start")))
    )


def _in_order(record: Instruction) -> list[Instruction]:
    if not isinstance(record, SimtCall):
        return [record]
    accesses = (a for thread in record.work.threads for a in thread.accesses if a.mode)
    in_ub = sorted((a for a in accesses if a.region.memory == UB), key=attrgetter("time"))
    return [access.as_instruction() for access in in_ub]


class _History:
    """Of one block's UB."""

    def __init__(self) -> None:
        self._shadow: Shadow[Instruction] = Shadow()
        self._written: defaultdict[Region, IntervalSet] = defaultdict(IntervalSet)
        self._settled: set[frozenset[Region]] = set()  # pairs that are views, or are reported

    def enter(self, use: Instruction) -> Iterator[Finding]:
        for span in use.reads:
            if span.region.memory == UB:
                yield from self._read(use, span)
        for span in use.writes:
            if span.region.memory == UB:
                first, last = self._shadow.cover(span.start, span.stop)
                self._shadow.join(first, last)
                self._shadow.cells[first].writer = use
                self._written[span.region].add(span.start, span.stop)

    def _read(self, use: Instruction, span: Span) -> Iterator[Finding]:
        for writer, _, low, high in self._shadow.uses_of(span.start, span.stop):
            other = writer.writes[0].region
            pair = frozenset((span.region, other))
            if other is span.region or pair in self._settled:
                continue
            self._settled.add(pair)
            # One that reads what only the other has written is a view of it.
            if self._written[span.region].touches(max(low, span.start), min(high, span.stop)):
                yield _warning(use, span.region, writer, other)


def _warning(use: Instruction, region: Region, writer: Instruction, other: Region) -> Finding:
    return Finding(
        WarningKind.OVERWRITTEN,
        use.block,
        N_(
            "{op} reads {region} after a write to {other} has overwritten its data. They share "
            "bytes {low:,} to {high:,} of UB."
        ),
        N_("there is no error, and the read gets the data of {other}."),
        N_(
            "place tensors that are in use at the same time at different addresses, or take both "
            "from a TPipe. For two views of the same data, use reinterpret_cast or t[n:]."
        ),
        [(N_("overwrites it"), writer.site), (N_("reads it"), use.site)],
        (writer, use),
        op=use.op,
        region=region,
        other=other,
        low=max(region.start, other.start),
        high=min(region.stop, other.stop) - 1,
    )
