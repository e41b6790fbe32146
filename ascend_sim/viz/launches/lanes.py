"""Drawing one block's four pipes as lanes along a time axis."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ascend_sim.display.palette import FAINT, FAULT, INK, MUTED, PALE
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.profiler.measurements import WORKING
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import PIPE_LABELS, S, V
from ascend_sim.trace.records import Arrival, ScalarOps
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.faults import fault_of
from ascend_sim.viz.drawing.style import COLOURS, LANES, SMALL_POINTS
from ascend_sim.viz.drawing.text import DPI, Words, text_width, tick
from ascend_sim.viz.drawing.wording import (
    LAUNCH_OVERHEAD,
)
from ascend_sim.viz.launches.activity import NO_TILE, Activity, Bars

# Past either of these, a lane shows its busy share over time in place of single instructions.
MOST_BARS = 4000
MOST_TILES = 170
MOST_ARROWS = 30
MOST_NUMBERS = 34
MOST_STACKED = 4
HALF = 0.38  # of a bar's height, in lanes
TIME_LABEL = N_("modelled time since the launch (µs)")


def time_axis(axes: Axes, start: float, stop: float) -> None:
    marks = MaxNLocator(9, steps=[1, 2, 5, 10]).tick_values(start, stop)
    marks = [mark for mark in marks if start <= mark <= stop]
    axes.set_xticks(marks, [tick(mark) for mark in marks])
    axes.set(xlim=(start, stop), xlabel=TIME_LABEL)


class PipeLanes:
    """Lane k of `LANES` is centred on y = k."""

    def __init__(self, axes: Axes, run: Run, activity: Activity, start: float, stop: float) -> None:
        self.axes, self.run, self.activity = axes, run, activity
        self.start, self.stop = start, stop
        self.pixels = axes.bbox.width
        self.pixel = (stop - start) / self.pixels  # in microseconds
        self.aggregated = False
        style.bare(axes)
        axes.set(xlim=(start, stop), ylim=(3.5, -0.5))

    def draw(self, detailed: bool = True) -> None:
        """`detailed` adds the waits and the captions."""
        rows = np.arange(4)
        style.boxes(self.axes, self.start, self.stop, rows - HALF, rows + HALF, color=PALE)
        self._overhead()
        visible = [bars.within(self.start, self.stop) for bars in self.activity.work]
        tiles = max(int(np.count_nonzero(np.diff(bars.tile) > 0)) for bars in visible[V:])
        if detailed:
            self._waits()
        for pipe in LANES:
            bars = visible[pipe]
            if len(bars) > MOST_BARS or min(len(bars), tiles) > MOST_TILES:
                self._busy_share(pipe, bars, tiles)
            elif len(bars):
                self._bars(pipe, bars, detailed)
        self._fault()

    def _room(self, start: NDArray[np.float64], end: NDArray[np.float64]) -> NDArray[np.float64]:
        """The visible widths, in pixels."""
        return np.asarray((np.minimum(end, self.stop) - np.maximum(start, self.start)) / self.pixel)

    def _caption(
        self, start: float, end: float, y: float, texts: Sequence[Words], colour: str
    ) -> bool:
        """Write the first of `texts` that fits between two times."""
        start, end = max(start, self.start), min(end, self.stop)
        for text in texts:
            if text_width(text, SMALL_POINTS) * DPI + 3 <= (end - start) / self.pixel:
                style.label(self.axes, (start + end) / 2, y, text, color=colour)
                return True
        return False

    def _overhead(self) -> None:
        began, run = self.activity.began, self.run
        first_round = run.timeline.blocks[self.activity.block % run.chip.cores][0] / 1000
        # The axis of a short run shows only the end of the overhead.
        whole = [N_("launch overhead: {time:,.2f} µs", time=first_round)] * (self.start > 0)
        for start, end, texts in (
            (0.0, first_round, [*whole, LAUNCH_OVERHEAD, Np_("legend", "launch")]),
            (first_round, began, [N_("earlier blocks have the core"), N_("earlier blocks")]),
        ):
            if end > max(start, self.start):
                colour = style.tint(FAINT, 0.7) if start else FAINT
                style.boxes(self.axes, start, end, -HALF, 3 + HALF, color=colour, gid="overhead")
                self._caption(start, end, 1.5, texts, MUTED)
        if (ready := self.activity.ready) > max(began, self.start):
            whole = [N_("start-up: {time:,.2f} µs", time=ready - began)]
            colour = style.tint(COLOURS[S], 0.3)
            style.boxes(self.axes, began, ready, -HALF, HALF, color=colour, gid="start-up")
            self._caption(began, ready, 0, [*whole, tr("start-up")], INK)

    def _busy_share(self, pipe: int, bars: Bars, tiles: int) -> None:
        self.aggregated = True
        first, last = max(bars.start[0], self.start), min(bars.end.max(), self.stop)
        # Columns of several tiles each, or the two rhythms would beat against each other.
        columns = (last - first) / self.pixel / 4
        if tiles > MOST_TILES:
            columns = min(columns, tiles / 16)
        edges = np.linspace(first, last, int(columns) + 2)
        share = np.diff(bars.busy_until(edges)) / np.diff(edges)
        floor = LANES.index(pipe) + HALF
        x, y = np.repeat(edges, 2), np.r_[floor, np.repeat(floor - 2 * HALF * share, 2), floor]
        self.axes.fill(x, y, color=COLOURS[pipe], lw=0, snap=False, gid=f"share {pipe}")

    def _bars(self, pipe: int, bars: Bars, detailed: bool) -> None:
        # A gap in the tile numbers starts a new group of bars, which gets one number.
        firsts = np.flatnonzero(np.r_[True, np.diff(bars.tile) != 0])
        per_tile = (bars.end[-1] - bars.start[0]) / self.pixel / firsts.size
        striped = pipe != S and per_tile >= 3
        light = (bars.tile % 2 == 1) & (bars.tile != NO_TILE) & striped
        shades = np.array([COLOURS[pipe], style.tint(COLOURS[pipe], 0.55)])[light.astype(int)]
        room = self._room(bars.start, bars.end)
        row, rows = _stack(bars) if detailed and striped else (0 * room, 0 * room + 1)
        height = 2 * HALF / rows
        top = LANES.index(pipe) - HALF + row * height
        # White edges part neighbours, but would swallow a thin bar.
        edges = np.where(room >= (3 if per_tile >= 30 else 8), 0.5, 0) * detailed
        look = {"facecolor": shades, "edgecolor": "white", "linewidth": edges, "zorder": 2}
        style.boxes(self.axes, bars.start, bars.end, top, top + height, gid=f"work {pipe}", **look)
        if not detailed:
            return

        middle, inks = top + height / 2, {shade: style.ink_on(shade) for shade in set(shades)}
        named = np.zeros(len(bars), bool)
        for i in np.flatnonzero((room >= 22) & (rows <= 2)):
            texts = self._names(pipe, int(bars.serial[i]), int(bars.tile[i]))
            named[i] = self._caption(bars.start[i], bars.end[i], middle[i], texts, inks[shades[i]])
        if pipe == S or firsts.size > MOST_NUMBERS:
            return
        for first, after in zip(firsts, np.r_[firsts[1:], len(bars)], strict=True):
            if bars.tile[first] == NO_TILE or named[first:after].any() or rows[first] > 2:
                continue
            # The number goes on the group's longest unbroken stretch.
            gaps = bars.start[first + 1 : after] - bars.end[first : after - 1] > 2 * self.pixel
            cuts = np.r_[first, first + 1 + np.flatnonzero(gaps), after]
            best = np.argmax(self._room(bars.start[cuts[:-1]], bars.end[cuts[1:] - 1]))
            start, end = bars.start[cuts[best]], bars.end[cuts[best + 1] - 1]
            texts = [tr("tile {tile}", tile=bars.tile[first]), str(bars.tile[first])]
            if self._caption(start, end, middle[first], texts, inks[shades[first]]):
                backing = {"facecolor": shades[first], "linewidth": 0, "pad": 0.8}
                self.axes.texts[-1].set_bbox(backing if after - first > 1 else None)

    def _names(self, pipe: int, serial: int, tile: int) -> list[str]:
        record = self.run.trace[serial]
        op = self.run.spelling.call(record.op)
        if pipe == S:
            if isinstance(record, ScalarOps):
                counted = f"{op} × {record.work.count:,}"
                return [tr("line {line}: {call}", line=record.site.line, call=counted), counted, op]
            return (
                [op]
                if record.pipe == S and isinstance(record, WORKING)
                else [tr("issue {call}", call=op)]
            )
        if tile == NO_TILE:
            return [op]
        return [
            tr("tile {tile}: {call}", tile=tile, call=op),
            *([tr("{label}: {value}", label=tile, value=op)] if pipe == V else []),
        ]

    def _waits(self) -> None:
        arrows, drawn = [], 0
        for lane, pipe in enumerate(LANES):
            waits = self.activity.waits[pipe].within(self.start, self.stop)
            waits = waits.where(self._room(waits.start, waits.end) >= 1)
            causes = [self.run.profile.causes.get(serial) for serial in waits.serial.tolist()]
            colours = [COLOURS[cause.pipe] if cause else MUTED for cause in causes]
            y, drawn = lane + 0.24, drawn + len(waits)
            look = {"facecolor": colours, "gid": f"waits {pipe}"}
            style.boxes(self.axes, waits.start, waits.end, y - 0.035, y + 0.035, **look)
            for i in np.flatnonzero(self._room(waits.start, waits.end) >= 8):
                record, cause = self.run.trace[waits.serial[i]], causes[i]
                op = self.run.spelling.call(record.op)
                if isinstance(record, Arrival):
                    texts = [tr("{call} waits for the other blocks", call=op), op]
                elif cause:
                    awaited = PIPE_LABELS[cause.pipe]
                    whole = tr("{call} waits for {pipe}", call=op, pipe=awaited)
                    texts = [whole, tr("waits for {pipe}", pipe=awaited)]
                else:
                    texts = [tr("{call} waits", call=op), tr("waits")]
                self._caption(waits.start[i], waits.end[i], lane - 0.06, texts, MUTED)
                if cause and cause.pipe != pipe and waits.end[i] <= self.stop:
                    arrows.append((waits.end[i], LANES.index(cause.pipe), lane))
        if arrows and drawn <= MOST_ARROWS:
            self._arrows(*np.array(arrows).T)

    def _arrows(
        self, time: NDArray[np.float64], source: NDArray[np.float64], target: NDArray[np.float64]
    ) -> None:
        """From the end of what was awaited to the end of the wait, which is the same moment."""
        way = np.sign(target - source)
        tail, tip = source + way * 0.15, target - way * (HALF - 0.06)
        shafts = np.stack([time, tail, time, tip], axis=1).reshape(-1, 2, 2)
        shaft_lines = LineCollection(list(shafts), linewidth=0.7, color=INK, zorder=2.5)
        self.axes.add_collection(shaft_lines, autolim=False)
        for marker, chosen in (("v", way > 0), ("^", way < 0)):
            self.axes.plot(time[chosen], tip[chosen], marker, ms=4, mew=0, color=INK)

    def _fault(self) -> None:
        fault, timeline, block = fault_of(self.run), self.run.timeline, self.activity.block
        if fault is None:
            return
        mine = [i for i in fault.instructions if i.block == block and i.serial >= 0]
        for record in mine:
            start, end = timeline.start[record.serial] / 1000, timeline.end[record.serial] / 1000
            if end < self.start or start > self.stop:
                continue
            y, slack = LANES.index(record.pipe), max(0.0, 2 * self.pixel - (end - start) / 2)
            look = {"facecolor": "none", "edgecolor": FAULT, "linewidth": 2, "zorder": 4}
            start, left, right = max(start, self.start), start - slack, end + slack
            style.boxes(self.axes, left, right, y - HALF, y + HALF, gid="fault", **look)
            self._cross(start, y - HALF)
        ended = self.activity.ended
        if self.run.error and fault.block == block and self.start <= ended <= self.stop:
            self.axes.axvline(ended, color=FAULT, ls=(0, (3, 2)), lw=1.2)
            if not mine:
                self._cross(ended, -HALF)

    def _cross(self, x: float, y: float) -> None:
        self.axes.plot(x, y, "X", color=FAULT, mec="white", ms=10, zorder=5, clip_on=False)


def _stack(bars: Bars) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Copies in flight together share their lane's height: each bar's row, and of how many."""
    index = np.arange(len(bars))
    in_flight = index - np.searchsorted(bars.end, bars.start + 1e-9) + 1
    firsts = np.flatnonzero((in_flight <= 1) | (index == 0))
    cluster = np.searchsorted(firsts, index, side="right") - 1
    rows = np.clip(np.maximum.reduceat(in_flight, firsts), 1, MOST_STACKED)[cluster]
    return (index - firsts[cluster]) % rows * 1.0, rows * 1.0
