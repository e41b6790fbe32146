"""Which bits hold junk. Any bit pattern is a legal key, so the values themselves cannot tell.

Junk may sit in unused lanes and pass through vector calls. It is a fault only once it reaches GM,
a scalar, a reduction or an address.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import READS_JUNK, element_range
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.intervals import IntervalSet
from ascend_sim.machine.memory import Bytes
from ascend_sim.trace.accesses import in_words
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import UB, Region, Role, Span, Spans
from ascend_sim.trace.sites import Site

_REMEMBERED_ORIGINS = 256


@dataclass(frozen=True)
class Origin:
    """Where junk came from: a sentence on that, the cure, and the line that took it up."""

    story: Message
    cure: Message
    site: Site | None = None
    in_gm: bool = False
    repeats_element: bool = False  # it is the padding of a row that has one element


def never_written(region: Region, site: Site | None, at_all: bool = False) -> Origin:
    """Of a part of the region, unless nothing has written it `at_all`."""
    if region.memory != UB:
        story = N_(
            "{array} came from asc.empty, and nothing has written that part.", array=region
        ).or_in_cpp(N_("nothing has written that part of {array} in GM."))
        cure = N_(
            "write it before reading it: in the kernel, or on the host with np.zeros."
        ).or_in_cpp(N_("write it before reading it: in the kernel, or on the host."))
        return Origin(story, cure, site, in_gm=True)
    if region.role in (Role.STATIC, Role.DYNAMIC):
        story = N_("nothing has written that part of {array}, and UB does not start as zeros.")
        cure = N_(
            "fill it first: with asc.duplicate before the call, or let each thread write a share "
            "and then call asc.simt.syncthreads()."
        )
        return Origin(story.given(array=region), cure, site)
    story = N_("nothing has written that part of {buffer} since it was allocated.", buffer=region)
    cure = N_(
        "use only as many elements as were written, or fill the rest first with asc.duplicate and "
        "a harmless value, such as 0 for a sum."
    )
    if at_all:
        cure = N_(
            "write it before this line: load it, compute it, or give it a first value with "
            "asc.duplicate."
        )
    if at_all and region.role.is_queue:
        cure += N_("alloc_tensor gives an unfilled buffer; deque gives the one that was filled.")
    return Origin(story, cure, site)


class UndefinedBits:
    """The junk in one UB. Ranges answer quickly; per-bit masks appear only once junk is read."""

    def __init__(self, size: int, junk_bytes: int) -> None:
        self._size = size
        self._suspect = IntervalSet()
        self._suspect.add(0, junk_bytes)
        self._bits: Bytes | None = None  # a set bit is junk; until it exists, all suspects are
        self._origins: dict[tuple[int, int], Origin | None] = {}
        self.may_hold_junk = self._suspect.touches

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

    def define_if_sources_are(self, reads: Spans, writes: Spans) -> bool:
        """The usual case of a vector call. If it returns False, the junk must be carried over."""
        edges = self._suspect.edges
        lowest = edges[0] if edges else self._size  # most junk lies above the buffers in use
        for span in reads:
            if span.stop > lowest and self._suspect.touches(span.start, span.stop):
                return False
        for span in writes:
            if span.stop > lowest:
                self.define(span.start, span.stop)
        return True

    def mask(self, span: Span) -> Bytes:
        """A copy of the span's junk bits."""
        return self._all_bits()[span.start : span.stop].copy()

    def assign(self, start: int, mask: Bytes, origin: Origin | None) -> None:
        stop = start + mask.size
        self.define(start, stop)
        undefined = (mask != 0).tobytes()  # bytes.find stops at the first hit, unlike NumPy
        if (first := undefined.find(1)) >= 0:
            self._all_bits()[start:stop] = mask
            start, stop = start + first, start + undefined.rfind(1) + 1
            self._suspect.add(start, stop)
            self.explain(start, stop, origin)

    def carry(self, source: Span, start: int, site: Site, size: int = 1, index: Any = ...) -> None:
        """The junk in these elements of `source`, each of `size` bytes, goes to `start`."""
        bits = self.mask(source)
        chosen = bits.view(f"u{size}")[index]
        self.assign(start, chosen.view(np.uint8), self.origin(source, bits, site))

    def load(self, source: Span, unwritten: IntervalSet, start: int, site: Site) -> None:
        """A copy brings `source` from GM to `start`."""
        if unwritten.edges and unwritten.touches(source.start, source.stop):
            self.assign(start, _gm_mask(source, unwritten), _gm_origin(source, unwritten, site))
        else:
            self.define(start, start + source.stop - source.start)

    def origin(self, span: Span, bits: Bytes, reader: Site | None) -> Origin | None:
        """Where the first of these junk bits came from; `reader` is the line that takes it up."""
        if not bits.any():
            return None
        address = span.start + int(np.argmax(bits > 0))
        for (start, stop), origin in reversed(self._origins.items()):
            if start <= address < stop:
                if origin:
                    return origin
                break
        region = span.region
        at_all = address == span.start and self._all_bits()[region.start : region.stop].all()
        return never_written(region, reader, bool(at_all))

    def repeats_elements(self, span: Span) -> bool:
        """Has a load put rows of one element here, each repeated over its block?"""
        return any(
            origin and origin.repeats_element and start < span.stop and span.start < stop
            for (start, stop), origin in self._origins.items()
        )

    def explain(self, start: int, stop: int, origin: Origin | None) -> None:
        """Say where any junk in the range came from. None stands for "never written"."""
        self._origins.pop((start, stop), None)
        self._origins[start, stop] = origin
        if len(self._origins) > _REMEMBERED_ORIGINS:
            del self._origins[next(iter(self._origins))]

    def check(
        self, use: Instruction, span: Span, size: int, goal: Message, used: Bytes | None = None
    ) -> Finding | None:
        """`use` lets elements of `size` bytes reach `goal`; of those, only the `used` bits."""
        if not self.may_hold_junk(span.start, span.stop):
            return None
        bits = self.mask(span) if used is None else self.mask(span) & used
        origin = self.origin(span, bits, None)
        return _finding(use, span, bits, size, goal, origin) if origin else None

    def _all_bits(self) -> Bytes:
        if self._bits is None:
            self._bits = np.zeros(self._size, np.uint8)
            for start, stop in self._suspect.ranges():
                self._bits[start:stop] = 0xFF
        return self._bits


def check_written(
    use: Instruction, span: Span, size: int, goal: Message, unwritten: IntervalSet
) -> Finding | None:
    """As `UndefinedBits.check`, for GM that comes from `asc.empty`."""
    if not (unwritten.edges and unwritten.touches(span.start, span.stop)):
        return None
    origin = _gm_origin(span, unwritten, None)
    return _finding(use, span, _gm_mask(span, unwritten), size, goal, origin)


def lanes_of(bits: Bytes, dtype: DataType) -> NDArray[np.bool_]:
    """Which elements hold any junk."""
    return np.asarray(bits.view(f"u{dtype.size}") != 0)


def bits_of(lanes: NDArray[np.bool_], dtype: DataType) -> Bytes:
    """The mask in which each of these elements is junk throughout."""
    return (-lanes.astype(f"i{dtype.size}")).view(np.uint8)


def _gm_origin(span: Span, unwritten: IntervalSet, site: Site | None) -> Origin:
    region = span.region
    if span.start < region.stop and unwritten.touches(span.start, min(span.stop, region.stop)):
        return never_written(region, site)
    story = N_("it was loaded from the padding after the last element of {array}.", array=region)
    return Origin(story, N_("use only the elements that the array has."), site)


def _gm_mask(span: Span, unwritten: IntervalSet) -> Bytes:
    bits = np.zeros(span.stop - span.start, np.uint8)
    for start, stop in unwritten.within(span.start, span.stop):
        bits[start - span.start : stop - span.start] = 0xFF
    return bits


def _finding(
    use: Instruction, span: Span, mask: Bytes, size: int, goal: Message, origin: Origin
) -> Finding:
    undefined = np.flatnonzero(mask.view(f"u{size}"))
    first, last = (undefined[[0, -1]] + (span.start - span.region.start) // size).tolist()
    problem = N_("junk in {elements} of {region} reaches {goal} through {op}: {story}")
    if undefined.size <= last - first:
        problem = N_(
            "junk in {count} of the {elements} of {region} reaches {goal} through {op}: {story}"
        )
    lines = [(Message(), use.site)]
    if origin.site and origin.site is not use.site:
        lines = [(N_("reads the junk"), origin.site), (N_("lets it reach {goal}"), use.site)]
    finding = Finding(
        Kind.UNINITIALISED,
        use.block,
        problem,
        READS_JUNK,
        origin.cure,
        lines,
        (use,),
        count=undefined.size,
        elements=element_range(first, last),
        region=span.region,
        goal=goal,
        story=origin.story,
        op=in_words(use.op),
    )
    finding.tentative = origin.in_gm
    return finding
