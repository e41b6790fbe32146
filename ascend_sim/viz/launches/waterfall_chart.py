"""Several launches on one timeline, stage after stage, and versions of them side by side."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ascend_sim.display.palette import GREEN, GREY, PURPLE
from ascend_sim.i18n import N_, Message, tr
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.settings import Simulation
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import check_entries
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.style import MARGIN, Picture
from ascend_sim.viz.drawing.text import figure, percent, tick
from ascend_sim.viz.drawing.wording import (
    LAUNCH_OVERHEAD,
    MODELLED_TIME,
)

MOST_VERSIONS, MOST_STAGES = 3, 24
_LEFT, _WIDTH, _ROW = 1.75, 7.05, 0.25
_COLOURS = {"aicore": GREEN, "aicpu": PURPLE}


@legible
def waterfall(versions: Mapping[Any, Any]) -> Picture:
    """Draw up to three versions of a pipeline on one time axis, each stage after the last.

    A version is a dict from each stage's name to its `Run` or `asc.simulate()`; or one
    `asc.simulate()`, whose launches are then its stages.
    """
    check_entries("versions", versions, MOST_VERSIONS, '{"mine": stages}')
    staged = {as_label(name): _stages(str(name), version) for name, version in versions.items()}
    totals = [
        sum(run.duration_us for _, runs in stages for run in runs) for stages in staged.values()
    ]
    rows = sum(len(stages) + 1.4 for stages in staged.values())
    picture = Picture(_ROW * rows + 0.95)
    units = [
        ("■", _COLOURS["aicore"], "AI Core"),
        ("■", _COLOURS["aicpu"], tr("AI CPU (estimated)")),
    ]
    picture.key(_LEFT, 0.17, [*units, ("■", GREY, LAUNCH_OVERHEAD)])
    axes = picture.panel_at(_LEFT, 0.35, _WIDTH, _ROW * rows)
    style.bare(axes)
    longest = max(totals) or 1
    axes.set(xlim=(0, 1.2 * longest), ylim=(rows, 0), xlabel=MODELLED_TIME)
    axes.xaxis.set_major_formatter(tick)
    row, bars, overheads = 0.0, [], []
    for (name, stages), total in zip(staged.items(), totals, strict=True):
        text = _title(name, total, totals[0] / total if row and total else None)
        if not all(run.charges_arithmetic for _, runs in stages for run in runs):
            text = N_("{title}  (scalar arithmetic in C++ is uncharged)", title=text)
        picture.headline(0.35 + _ROW * (row + 0.6), text, room=8.7)
        row, now = row + 1.2, 0.0
        for stage, runs in stages:
            began, extent = now, (row + 0.12, row + 0.88)
            for run in runs:
                bars.append((now, now + run.duration_us, *extent, _COLOURS[run.unit]))
                overheads.append((now, now + _overhead_us(run), *extent))
                now += run.duration_us
            level = 0.35 + _ROW * (row + 0.5)
            picture.write(_LEFT - 0.1, level, stage, room=_LEFT - 0.1 - MARGIN, ha="right")
            share = percent((now - began) / (total or 1))
            words = "  " + tr("{time} µs, {share}", time=figure(now - began), share=share)
            style.label(axes, now, row + 0.5, words, ha="left")
            row += 1
        row += 0.2
    if bars:
        *corners, colours = zip(*bars, strict=True)
        style.boxes(axes, *corners, facecolor=colours, gid="launches")
        style.boxes(axes, *np.transpose(overheads), facecolor=GREY, gid="overheads")
    return picture


def _title(name: str, us: float, gain: float | None) -> Message:
    if gain is None:
        title = N_("{name}: {time} µs")
    elif gain >= 1:
        title = N_("{name}: {time} µs, {gain}× faster", gain=figure(gain))
    else:
        title = N_("{name}: {time} µs, {gain:.0%} of the speed", gain=gain)
    return title.given(name=name, time=figure(us))


def _overhead_us(run: Run) -> float:
    return (run.chip.aicpu_launch_ns if run.unit == "aicpu" else run.timeline.overhead_ns) / 1000


def _stages(name: str, version: Any) -> list[tuple[str, list[Run]]]:
    pairs = list(version.items()) if isinstance(version, Mapping) else version
    if isinstance(version, Simulation):
        pairs = [(run.name, run) for run in version.runs]
    if not isinstance(pairs, list) or not all(isinstance(w, Run | Simulation) for _, w in pairs):
        raise TypeError(
            tr(
                "{name} must be an asc.simulate(), or a dict of those or of runs, by stage",
                name=name,
            )
        )
    stages = [
        (as_label(stage), work.runs if isinstance(work, Simulation) else [work])
        for stage, work in pairs
    ]
    if len(stages) > MOST_STAGES:
        rest = [run for _, runs in stages[MOST_STAGES - 1 :] for run in runs]
        stages[MOST_STAGES - 1 :] = [(tr("{count} more launches", count=len(rest)), rest)]
    return stages
