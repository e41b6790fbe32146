"""Which elements a small launch read and wrote: a row of cells for each tensor."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ascend_sim.display.palette import FAULT, GREEN, GREY, INK, MUTED, ORANGE, PURPLE, SKY
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime.run import Run
from ascend_sim.trace.footprints import Elements, Footprints, Touch
from ascend_sim.trace.regions import UB, Region
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.diagram import Diagram
from ascend_sim.viz.drawing.faults import fault_lines, write_fault
from ascend_sim.viz.drawing.long_numbers import LongNumbers
from ascend_sim.viz.drawing.style import LINE, MARGIN, Picture
from ascend_sim.viz.drawing.text import cut, fit

READ, WRITTEN, ATOMIC, JUNK = "○", "●", "◆", "?"
_AFTER_A_FAULT = N_(
    "A real chip may not get this far, so even cells that look right are not a pass."
)

_LEFT, _RIGHT = 1.3, style.WIDTH_INCHES - MARGIN
_WIDEST_CELL, _CELL, _SMALL_LINE = 0.46, 0.38, 0.16
_GAP, _GAP_FOR_ARROWS = 0.14, 0.62
_TINY_POINTS = 7
_MOST_VISITORS = 5
_FILLS = {
    "": "white",
    READ: style.tint(SKY, 0.4),
    WRITTEN: style.tint(ORANGE, 0.45),
    READ + WRITTEN: style.tint(GREEN, 0.3),
    ATOMIC: style.tint(PURPLE, 0.45),
}


@dataclass(frozen=True)
class Row:
    """A tensor of a few dozen elements at most, each `bits` wide. Junk is None."""

    region: Region
    bits: int
    before: Sequence[Any]
    after: Sequence[Any]
    expected: Mapping[int, Any]  # only for the elements that are wrong
    expected_threads: Mapping[int, int]  # only for those that a wrong thread wrote
    block: int | None = None  # where each of several blocks has its own

    @property
    def wrong(self) -> list[int]:
        return sorted({*self.expected, *self.expected_threads})


@dataclass
class _Cell:
    read: bool = False
    written: bool = False
    changed: bool = False  # by an atomic too
    atomics: int = 0
    visitors: dict[str, None] = field(default_factory=dict)  # in the order in which they came

    @property
    def marks(self) -> str:
        met = str(self.atomics) * (self.atomics > 1)
        return READ * self.read + WRITTEN * self.written + (ATOMIC + met) * bool(self.atomics)

    @property
    def fill(self) -> str:
        return _FILLS[ATOMIC if self.atomics else self.marks]

    def add(self, touch: Touch) -> None:
        who = touch.block if touch.thread is None else touch.thread
        self.changed |= touch.writes
        if touch.atomic:
            self.atomics += 1
        elif touch.writes:
            self.written = True
        else:
            self.read = True
        self.visitors[f"({who})" if touch.atomic and not touch.writes else str(who)] = None


class _Strip:
    """A row, with what is written above and below it."""

    top: float  # of the cells

    def __init__(self, row: Row, touches: Iterable[Touch], visitor: str) -> None:
        self.row, self.cells = row, [_Cell() for _ in row.after]
        for touch in (touch for touch in touches if touch.elements.region is row.region):
            for index in touch.elements.indices(row.bits):
                if 0 <= index < len(self.cells):
                    self.cells[index].add(touch)
        self.visitor = visitor if row.region.memory != UB else ""
        self.visitor_lines = min(max(len(cell.visitors) for cell in self.cells), _MOST_VISITORS)
        self.visitor_lines *= bool(self.visitor)
        # A tensor that began with one value throughout has nothing worth showing.
        self.shows_before = row.before != row.after and len(set(row.before) - {None}) > 1
        self.above = _SMALL_LINE * (1 + self.shows_before)
        corrections = bool(row.expected) + bool(row.expected_threads)
        self.below = _SMALL_LINE * (corrections + self.visitor_lines)

    @property
    def foot(self) -> float:
        return self.top + _CELL + self.below


def element_chart(run: Run, rows: Sequence[Row], footprints: Footprints, case: str) -> Picture:
    """The marks come from the run's trace alone. Arrows join rows that are next to each other."""
    touches, visitor = list(footprints.touches(run.trace)), ""
    if any(touch.thread is not None for touch in touches):
        visitor = tr("by thread")
    elif run.blocks > 1:
        visitor = tr("by block")
    strips = [_Strip(row, touches, visitor) for row in rows]
    arrows = _arrows(rows, footprints.moves) if run.blocks == 1 else set()
    fault = fault_lines(run)
    down = 0.42 + LINE * (len(fault) + bool(fault))
    for number, strip in enumerate(strips):
        strip.top = down + strip.above
        joined = any(min(source, target) == number for (source, _), (target, _) in arrows)
        down = strip.foot + (_GAP_FOR_ARROWS if joined else _GAP)

    width = min(_WIDEST_CELL, (_RIGHT - _LEFT) / max(len(row.after) for row in rows))
    values = (v for row in rows for v in (*row.before, *row.after, *row.expected.values()))
    numbers = _Numbers(values, characters=int(width / 0.072))
    diagram = Diagram(math.ceil(4 * (down + 0.22 + numbers.long.height)) / 4)  # whole pixels
    picture = diagram.picture
    picture.headline(0.2, tr("What your code read and wrote, with {case}", case=case))
    if fault:
        picture.write(MARGIN, write_fault(picture, 0.44, run), _AFTER_A_FAULT, color=MUTED)
    for strip in strips:
        _draw_cells(diagram, strip, width)
        _write_numbers(diagram, strip, width, numbers)
    for source, target in sorted(arrows):
        _draw_arrow(diagram, strips, width, source, target)
    picture.key(MARGIN, down + 0.1, _key(strips, bool(arrows)))
    numbers.long.explain(picture)
    return picture


class _Numbers:
    def __init__(self, values: Iterable[Any], characters: int) -> None:
        self._characters = characters
        self.long = LongNumbers((int(v) for v in values if _is_whole(v)), characters)

    def text(self, value: Any) -> str:
        if _is_whole(value):
            return self.long.text(int(value))
        return JUNK if value is None else cut(f"{value:.3g}", self._characters + 1)


def _is_whole(value: Any) -> bool:
    return value is not None and float(value).is_integer() and abs(value) <= 2**64


_Place = tuple[int, int]  # a row's number, and an element of it


def _arrows(
    rows: Sequence[Row], moves: Iterable[tuple[Elements, Elements]]
) -> set[tuple[_Place, _Place]]:
    numbers = {row.region: number for number, row in enumerate(rows)}

    def places(part: Elements) -> list[_Place | None]:
        if (number := numbers.get(part.region)) is None or rows[number].bits != part.bits:
            return [None] * part.starts.size
        indices, size = (part.starts // part.bits).tolist(), len(rows[number].after)
        return [(number, index) if 0 <= index < size else None for index in indices]

    pairs = (pair for move in moves for pair in zip(*map(places, move), strict=True))
    return {(a, b) for a, b in pairs if a and b and abs(a[0] - b[0]) == 1}


def _draw_cells(diagram: Diagram, strip: _Strip, width: float) -> None:
    row, top, axes = strip.row, strip.top, diagram.axes
    lefts = _LEFT + width * np.arange(len(strip.cells))
    look = {"facecolor": [cell.fill for cell in strip.cells], "edgecolor": GREY, "linewidth": 0.7}
    style.boxes(axes, lefts, lefts + width, top, top + _CELL, **look)
    if _has_boundaries(row):
        for x in lefts[:: 8 * BLOCK_BYTES // row.bits]:
            axes.plot([x, x], [top - 0.1, top + _CELL], color=INK, linewidth=1.2)
    for index in row.wrong:
        cell, left = strip.cells[index], lefts[index]
        dashes = "solid" if cell.changed else (0, (2, 1.2))
        outline: dict[str, Any] = {"facecolor": "none", "edgecolor": FAULT, "linestyle": dashes}
        inset = (left + 0.015, left + width - 0.015, top + 0.015, top + _CELL - 0.015)
        style.boxes(axes, *inset, **outline, linewidth=1.7, zorder=3)


def _has_boundaries(row: Row) -> bool:
    return row.region.memory == UB and row.bits > 1


def _write_numbers(diagram: Diagram, strip: _Strip, width: float, numbers: _Numbers) -> None:
    row, top = strip.row, strip.top
    name = row.region.name if row.block is None else f"{row.region.name} {row.block}"

    def line(kind: str, y: float, texts: Iterable[str], label: object = "", **look: Any) -> None:
        for index, text in enumerate(texts):
            if text:
                x = _LEFT + width * (index + 0.5)
                diagram.text(x, y, text, gid=f"{name}/{kind}/{index}", **look)
        if label:
            diagram.text(_LEFT - 0.08, y, str(label), ha="right", **look)

    tiny = {"fontsize": _TINY_POINTS, "color": MUTED}
    diagram.title(_LEFT - 0.08, top + 0.11, fit(row.region.name, 1.1, 9, True), ha="right")
    diagram.text(_LEFT - 0.08, top + 0.28, _place_of(row), ha="right", **tiny)
    line("index", top - strip.above + 0.08, map(str, range(len(row.after))), **tiny)
    if strip.shows_before:
        pairs = zip(row.before, row.after, strict=True)
        changed = (numbers.text(old) * (old != new) for old, new in pairs)
        line("before", top - 0.08, changed, Np_("an element", "before"), color=MUTED)
    line("value", top + 0.12, map(numbers.text, row.after))
    line("marks", top + 0.285, (cell.marks for cell in strip.cells), fontsize=_TINY_POINTS)
    y = top + _CELL + 0.1
    if row.expected:
        wanted = {index: numbers.text(value) for index, value in row.expected.items()}
        texts = (wanted.get(index, "") for index in range(len(row.after)))
        line("expected", y, texts, N_("✖ expected"), color=FAULT)
        y += _SMALL_LINE
    for depth in range(strip.visitor_lines):
        texts = (_visitor(cell, depth) for cell in strip.cells)
        line("visitor", y + depth * _SMALL_LINE, texts, "" if depth else strip.visitor)
    if row.expected_threads:
        texts = (str(row.expected_threads.get(index, "")) for index in range(len(row.after)))
        y += strip.visitor_lines * _SMALL_LINE
        line("owner", y, texts, N_("✖ expected thread"), color=FAULT)


def _place_of(row: Row) -> str:
    if row.region.memory != UB:
        return tr("in GM")
    if row.block is not None:
        return tr("UB of block {block}", block=row.block)
    return str(N_("bits, in UB") if row.bits == 1 else N_("in UB"))


def _visitor(cell: _Cell, depth: int) -> str:
    rest = list(cell.visitors)[depth:]
    if depth == _MOST_VISITORS - 1 and len(rest) > 1:
        return f"+{len(rest)}"
    return rest[0] if rest else ""


def _draw_arrow(
    diagram: Diagram, strips: Sequence[_Strip], width: float, source: _Place, target: _Place
) -> None:
    upper, lower = strips[min(source[0], target[0])], strips[max(source[0], target[0])]
    levels = [upper.foot + 0.03, lower.top - lower.above - 0.01][:: target[0] - source[0]]
    xs = (_LEFT + width * (index + 0.5) for _, index in (source, target))
    gid = f"arrow/{source[1]}/{target[1]}"
    diagram.arrow(*zip(xs, levels, strict=True), colour=MUTED, linewidth=0.7, gid=gid)


def _key(strips: Sequence[_Strip], has_arrows: bool) -> list[tuple[str, str, str]]:
    cells = [cell for strip in strips for cell in strip.cells]
    rows = [strip.row for strip in strips]
    met = max(cell.atomics for cell in cells)
    failed_cas = any(who.startswith("(") for cell in cells for who in cell.visitors)
    entries = [
        (True, READ, INK, Np_("an element", "read")),
        (True, WRITTEN, INK, Np_("an element", "written")),
        (met, ATOMIC, INK, Np_("an element", "atomic")),
        (met > 1, f"{ATOMIC}{met}", INK, N_("{count} atomics on this element", count=met)),
        (failed_cas, "( )", INK, N_("its CAS failed")),
        (any(None in row.after for row in rows), JUNK, INK, N_("junk")),
        (has_arrows, "→", MUTED, Np_("an element", "moved")),
        (any(map(_has_boundaries, rows)), "|", INK, N_("a 32 B block starts")),
        (any(row.wrong for row in rows), "□", FAULT, N_("wrong (dashed: never written)")),
    ]
    return [(symbol, colour, str(text)) for shown, symbol, colour, text in entries if shown]
