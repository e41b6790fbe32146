"""Plain charts for comparing results: times as bars, and curves."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import LogLocator, NullLocator
from numpy.typing import ArrayLike, NDArray

from ascend_sim.display.palette import BLUE, CURVE_COLOURS, FAINT, FAULT, MUTED
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunLike, as_run, check_entries, finite, floats
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, Picture
from ascend_sim.viz.drawing.text import Words, figure, fit, text_width, tick
from ascend_sim.viz.drawing.wording import (
    MODELLED_TIME,
)

MOST_BARS = 32
LOG_ABOVE = 40  # the ratio of the longest time to the shortest
# Shapes differ too, so that no reader has to tell curves apart by colour alone.
SERIES = tuple(zip(CURVE_COLOURS, "osD^vPX", strict=True))
SYMBOLS = "●■◆▲▼✚✖"
_ROW = 0.36


@legible
def times(results: Mapping[Any, RunLike | float], title: Words = "") -> Picture:
    """Draw runs, or times in microseconds, as bars, each with its speed-up over the one above."""
    check_entries("results", results, MOST_BARS, '{"scalar": run, "goal": 4.5}')
    values, faults = zip(*(_time(*entry) for entry in results.items()), strict=True)
    names = [fit(as_label(name), 3.0, FONT_POINTS) for name in results]
    left = MARGIN + 0.12 + max(text_width(name, FONT_POINTS) for name in names)
    down, width = 0.42 if title else 0.1, 7.2 - left

    picture = Picture(down + _ROW * len(names) + 0.55)
    picture.headline(0.2, as_label(title))
    axes = picture.panel_at(left, down, width, _ROW * len(names))
    style.bare(axes)
    shortest, longest = min(values), max(values) or 1.0
    logarithmic = longest > LOG_ABOVE * shortest > 0
    # Room is left for the figure beside the longest bar.
    stretch = width / (width - text_width(f"  {figure(longest)} µs  ", FONT_POINTS))
    if logarithmic:
        floor = 10.0 ** math.floor(math.log10(shortest / 1.5))
        axes.set(xscale="log", xlim=(floor, floor * (longest / floor) ** stretch))
        plain_log_ticks(axes.xaxis, floor, longest)
    else:
        floor = 0.0
        axes.set_xlim(0, longest * stretch)
        axes.locator_params(axis="x", nbins=6)
        axes.xaxis.set_major_formatter(tick)
    axes.set_xlabel(tr("modelled time (µs, log scale)") if logarithmic else str(MODELLED_TIME))
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="x", color=FAINT)
    axes.set_axisbelow(True)

    y = np.arange(len(names))
    colours = [FAULT if fault else BLUE for fault in faults]
    style.boxes(axes, floor, values, y - 0.32, y + 0.32, facecolor=colours, gid="times")
    for row, (name, value, fault) in enumerate(zip(names, values, faults, strict=True)):
        level = down + _ROW * (row + 0.5)
        picture.write(left - 0.1, level, name, ha="right")
        style.label(axes, value, row, f" {figure(value)} µs", ha="left", fontsize=FONT_POINTS)
        if fault:
            picture.write(7.3, level, f"✖ {fault}", room=1.65, color=FAULT)
        elif row and not faults[row - 1] and value and values[row - 1]:
            picture.write(7.3, level, _change(values[row - 1] / value), color=MUTED)
    return picture


@legible
def curves(
    x: ArrayLike,
    series: Mapping[Any, ArrayLike],
    *,
    x_label: Words = "",
    y_label: Words = "",
    log_x: bool = False,
    log_y: bool = False,
    title: Words = "",
) -> Picture:
    """Draw up to seven labelled curves over the same `x`. None or NaN leaves a gap."""
    check_entries("series", series, len(SERIES), '{"one buffer": [9.1, 7.4]}')  # not prose
    xs = _numbers("x", floats("x", x), log_x)
    lines = {name: _numbers(f"series[{name!r}]", ys, log_y) for name, ys in series.items()}
    for name, ys in lines.items():
        if ys.size != xs.size:
            raise ValueError(
                tr(
                    "series[{name!r}] has {given} values, but x has {wanted}",
                    name=name,
                    given=ys.size,
                    wanted=xs.size,
                )
            )

    names = [fit(as_label(name), 2.4, FONT_POINTS) for name in lines]
    down, right = 0.42 if title else 0.15, 0.75 + max(text_width(n, FONT_POINTS) for n in names)
    picture = Picture(down + 3.2)
    picture.headline(0.2, as_label(title))
    axes = picture.panel_at(1.05, down, style.WIDTH_INCHES - 1.05 - right, 2.65)
    for row, (name, ys) in enumerate(zip(names, lines.values(), strict=True)):
        colour, marker = SERIES[row]
        axes.plot(xs, ys, color=colour, marker=marker * (xs.size <= 40), ms=5, lw=1.8, label=name)
        level, left = down + 0.15 + 0.24 * row, style.WIDTH_INCHES - right + 0.15
        picture.write(left, level, f"━{SYMBOLS[row]}━", color=colour)
        picture.write(left + 0.38, level, name)
    axes.set(xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
    axes.set_xlabel(_axis_title(x_label, log_x), parse_math=False)
    axes.set_ylabel(_axis_title(y_label, log_y), parse_math=False)
    if not log_y and axes.dataLim.y0 >= 0:
        axes.set_ylim(0, 1.06 * axes.dataLim.y1 or 1)
    for axis, logarithmic in ((axes.xaxis, log_x), (axes.yaxis, log_y)):
        axis.set_major_formatter(tick)
        if logarithmic:
            plain_log_ticks(axis, *axis.get_view_interval())
    if _far_apart(np.log(xs) if log_x else xs, max(len(tick(value)) for value in xs[:20])):
        axes.set_xticks(xs)
    axes.grid(color=FAINT)
    return picture


def plain_log_ticks(axis: Axis, low: float, high: float) -> None:
    """Numbers written out, and enough of them even within one decade."""
    decades = math.log10(high / low)
    if decades < 0.6:
        axis.set_major_locator(LogLocator(subs=np.arange(1, 10, 0.5).tolist()))
    else:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if decades < 2.5 else (1,), numticks=8))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(tick)


def _axis_title(label: Words, logarithmic: bool) -> str:
    label = as_label(label)
    if not logarithmic:
        return label
    return tr("{label}, log scale", label=label) if label else tr("log scale")


def _far_apart(places: NDArray[np.float64], characters: int) -> bool:
    """Is there room to put a tick label under every point?"""
    gaps = np.diff(np.sort(places))
    return bool(0 < gaps.size < 16 and gaps.min() > gaps.sum() * (characters + 1) / 62)


def _time(name: object, result: RunLike | float) -> tuple[float, str]:
    if isinstance(result, Run | Exception):
        run = as_run(result, unit=None)
        return run.duration_us, run.error.kind if run.error else ""
    value = finite(N_("results[{name!r}], unless it is a run,", name=name), result)
    if value < 0:
        raise ValueError(
            tr(
                "results[{name!r}] is a time, so it cannot be negative: {value}",
                name=name,
                value=value,
            )
        )
    return value, ""


def _change(ratio: float) -> str:
    if abs(ratio - 1) < 0.005:
        return tr("↳ no change")
    factor = max(ratio, 1 / ratio)
    size = figure(factor) if factor < 1e7 else f"{factor:.1e}"
    return tr("↳ {size}× faster", size=size) if ratio > 1 else tr("↳ {size}× slower", size=size)


def _numbers(name: str, values: ArrayLike, logarithmic: bool) -> NDArray[np.float64]:
    array = floats(name, values, gaps=True)
    if array.ndim != 1 or not array.size:
        raise ValueError(tr("{name} must be a flat list of at least one number", name=name))
    if logarithmic and ((array <= 0).any() or not np.isfinite(array).any()):
        raise ValueError(tr("{name} must be above 0 to go on a log scale", name=name))
    return array
