"""Several launches on one timeline, stage after stage, and versions of them side by side."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ascend_sim.runtime.run import Run
from ascend_sim.runtime.settings import Simulation
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, SMALL_POINTS, Picture
from ascend_sim.viz.drawing.text import figure, fit, percent, tick

MOST_VERSIONS, MOST_STAGES = 3, 24
_LEFT, _WIDTH, _ROW = 1.75, 7.05, 0.25
_COLOURS = {"aicore": style.GREEN, "aicpu": style.PURPLE}


def waterfall(versions: Mapping[Any, Any]) -> Picture:
    """Draw up to three versions of a pipeline on one time axis, each stage after the last.

    A version is a dict from each stage's name to its `Run` or `asc.simulate()`; or one
    `asc.simulate()`, whose launches are then its stages.
    """
    if not isinstance(versions, Mapping) or not 1 <= len(versions) <= MOST_VERSIONS:
        raise ValueError(
            f'versions must be a dict of 1 to {MOST_VERSIONS}, as in {{"mine": stages}}'
        )
    staged = {str(name): _stages(str(name), version) for name, version in versions.items()}
    totals = [
        sum(run.duration_us for _, runs in stages for run in runs) for stages in staged.values()
    ]
    rows = sum(len(stages) + 1.4 for stages in staged.values())
    picture = Picture(_ROW * rows + 0.95)
    units = [("■", _COLOURS["aicore"], "AI Core"), ("■", _COLOURS["aicpu"], "AI CPU (estimated)")]
    picture.key(_LEFT, 0.17, [*units, ("■", style.GREY, "launch overhead")])
    axes = picture.panel_at(_LEFT, 0.35, _WIDTH, _ROW * rows)
    style.bare(axes)
    longest = max(totals) or 1
    axes.set(xlim=(0, 1.2 * longest), ylim=(rows, 0), xlabel="modelled time (µs)")
    axes.xaxis.set_major_formatter(tick)
    row, bars, overheads = 0.0, [], []
    for (name, stages), total in zip(staged.items(), totals, strict=True):
        text = f"{name}: {figure(total)} µs"
        if row and total:
            gain = totals[0] / total
            text += f", {figure(gain)}× faster" if gain >= 1 else f", {gain:.0%} of the speed"
        picture.headline(0.35 + _ROW * (row + 0.6), fit(text, 8.7, FONT_POINTS + 1, bold=True))
        row, now = row + 1.2, 0.0
        for stage, runs in stages:
            began = now
            for run in runs:
                bars.append(
                    (now, now + run.duration_us, row + 0.12, row + 0.88, _COLOURS[run.unit])
                )
                overheads.append((now, now + _overhead_us(run), row + 0.12, row + 0.88))
                now += run.duration_us
            picture.write(
                _LEFT - 0.1,
                0.35 + _ROW * (row + 0.5),
                fit(stage, _LEFT - 0.1 - MARGIN, FONT_POINTS),
                ha="right",
            )
            words = f"  {figure(now - began)} µs, {percent((now - began) / (total or 1))}"
            style.label(axes, now, row + 0.5, words, ha="left", fontsize=SMALL_POINTS)
            row += 1
        row += 0.2
    if bars:
        *corners, colours = zip(*bars, strict=True)
        style.boxes(axes, *corners, facecolor=colours, gid="launches")
        style.boxes(axes, *np.transpose(overheads), facecolor=style.GREY, gid="overheads")
    return picture


def _overhead_us(run: Run) -> float:
    return (run.chip.aicpu_launch_ns if run.unit == "aicpu" else run.timeline.blocks[0][0]) / 1000


def _stages(name: str, version: Any) -> list[tuple[str, list[Run]]]:
    pairs = (
        [(run.name, run) for run in version.runs] if isinstance(version, Simulation) else version
    )
    pairs = list(pairs.items()) if isinstance(pairs, Mapping) else pairs
    if not isinstance(pairs, list) or not all(
        isinstance(work, Run | Simulation) for _, work in pairs
    ):
        raise TypeError(
            f"{name} must be an asc.simulate(), or a dict of those or of runs, by stage"
        )
    stages = [
        (str(stage), work.runs if isinstance(work, Simulation) else [work]) for stage, work in pairs
    ]
    if len(stages) > MOST_STAGES:
        rest = [run for _, runs in stages[MOST_STAGES - 1 :] for run in runs]
        stages[MOST_STAGES - 1 :] = [(f"{len(rest)} more launches", rest)]
    return stages
