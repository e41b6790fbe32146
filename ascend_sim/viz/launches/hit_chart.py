"""Where the threads' reads of a table were answered, and what that did to the time."""

from collections import Counter
from weakref import WeakKeyDictionary

import numpy as np

from ascend_sim.display.palette import BLUE, GREEN, GREY, INK, SKY
from ascend_sim.i18n import listed, tr
from ascend_sim.runtime.run import Run
from ascend_sim.trace.accesses import POLL, READ
from ascend_sim.trace.regions import UB, Region
from ascend_sim.trace.threads import threads_in
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunsLike, as_runs
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.style import DATA_CACHE_COLOUR, MARGIN, Picture
from ascend_sim.viz.drawing.text import Words, figure, percent
from ascend_sim.viz.drawing.wording import (
    MODELLED_TIME,
)

MOST_RUNS = 10
SOURCES = {"UB": GREEN, "Data Cache": DATA_CACHE_COLOUR, "L2": SKY, "HBM": BLUE}
_ROW = 0.34

# A widget draws the same runs again and again.
_reads: WeakKeyDictionary[Run, Counter[Region]] = WeakKeyDictionary()


@legible
def read_sources(runs: RunsLike, table: str, copy_in_ub: str = "", title: Words = "") -> Picture:
    """Draw, for each run, who answered the reads of `table` and of its part `copy_in_ub`.

    The read that fetches a line counts for L2 or HBM, and all others of it for the Data Cache.
    """
    chosen = as_runs(runs, MOST_RUNS)
    shares = np.array([_shares(run, table, copy_in_ub) for run in chosen.values()])
    times = np.array([run.duration_us for run in chosen.values()])
    height, rows = _ROW * len(chosen), np.arange(len(chosen))
    picture = Picture(height + 1.3)
    picture.headline(0.2, as_label(title) or tr("Reads of {table}", table=table), room=8.7)
    picture.key(1.9, 0.5, [("■", colour, name) for name, colour in SOURCES.items()])
    left, right = picture.panel_at(1.9, 0.72, 4.3, height), picture.panel_at(6.5, 0.72, 2.3, height)
    for axes in (left, right):
        style.bare(axes)
        axes.set_ylim(len(chosen) - 0.5, -0.5)
    ends = 100 * shares.cumsum(axis=1)
    for part, (name, colour) in enumerate(SOURCES.items()):
        stops, widths = ends[:, part], 100 * shares[:, part]
        top, bottom = rows - 0.38, rows + 0.38
        style.boxes(left, stops - widths, stops, top, bottom, facecolor=colour, gid=name)
        for row in rows[widths >= 8]:
            middle, text = stops[row] - widths[row] / 2, percent(shares[row, part])
            style.label(left, middle, row, text, color=style.ink_on(colour))
    left.set(xlim=(0, 100), xlabel=tr("share of the reads (%)"))
    colours = [INK if time == times.min() else GREY for time in times]
    style.boxes(right, 0, times, rows - 0.3, rows + 0.3, facecolor=colours, gid="times")
    right.set(xlim=(0, 1.22 * times.max()), xlabel=MODELLED_TIME)
    right.locator_params(axis="x", nbins=4, steps=[1, 2, 5, 10])
    for row, (name, time) in enumerate(zip(chosen, times, strict=True)):
        picture.write(1.8, 0.72 + _ROW * (row + 0.5), name, room=1.8 - MARGIN, ha="right")
        style.label(right, time, row, f" {figure(time)}", ha="left")
    return picture


def _shares(run: Run, table: str, copy_in_ub: str) -> list[float]:
    if run not in _reads:
        threads = threads_in(run.trace)
        accesses = (access for thread in threads for access in thread.accesses)
        _reads[run] = Counter(access.region for access in accesses if access.mode in (READ, POLL))
    reads = _reads[run]
    in_ub = sum(reads[r] for r in reads if r.memory == UB and r.name == copy_in_ub)
    in_gm = [region for region in reads if region.memory != UB and region.name == table]
    if not (total := in_ub + sum(reads[region] for region in in_gm)):
        names = listed(sorted(region.name for region in reads)) or tr("none")
        raise ValueError(
            tr(
                "no thread of {name} reads {table!r}; the arrays they read: {names}",
                name=run.name,
                table=table,
                names=names,
            )
        )
    fetched = run.timeline.traffic.fetched_lines
    l2, hbm = (sum(fetched[region.memory, held] for region in in_gm) for held in (True, False))
    return [part / total for part in (in_ub, max(total - in_ub - l2 - hbm, 0), l2, hbm)]
