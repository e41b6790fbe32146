"""The roofline picture: how near a run comes to what its arithmetic and its traffic allow."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ascend_sim.display.palette import FAINT, FAULT, MUTED
from ascend_sim.i18n import N_, Message, Np_, tr
from ascend_sim.profiler.roofline import Carrier, RooflinePoint, roofline_point
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunsLike, as_runs
from ascend_sim.viz.drawing.charts import SERIES, SYMBOLS, plain_log_ticks
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import LINE, MARGIN, SMALL_POINTS, Picture
from ascend_sim.viz.drawing.text import figure, percent
from ascend_sim.viz.drawing.wording import (
    n_cores,
)

_CARRIERS: dict[Carrier, Message] = {
    Carrier.COPY_PIPES: N_("MTE2 and MTE3 on {cores}"),
    Carrier.HBM: N_("HBM"),
    Carrier.HBM_AND_L2: N_("HBM, helped by L2"),
    Carrier.L2: N_("L2"),
}


@legible
def roofline(runs: RunsLike) -> Picture:
    """Draw each run's vector element operations per byte copied against its modelled rate.

    `runs` is one run, or a dict of up to seven by label. Each run has its own roof. The flat part
    is its mix of vector operations on its cores, with full repeats and no start-up or conflicts.
    The slope is its copies at the peak rate of its cores' copy pipes, of HBM or of L2.
    """
    labelled = as_runs(runs, len(SERIES))
    points = [roofline_point(run.profile) for run in labelled.values()]
    picture = Picture(4.35 + LINE * len(points))
    picture.headline(0.2, tr("Roofline"))
    axes = picture.panel_at(0.95, 0.42, 7.8, 3.05)
    axes.set(
        xscale="log", yscale="log", xlabel=tr("vector element operations per byte of GM copied")
    )
    axes.set_ylabel(tr("modelled rate (billion operations per s)"))
    _draw_roofs(axes, points)

    headings = N_("per byte"), Np_("roofline", "rate"), N_("of its roof")
    for left, heading in zip((2.75, 3.5, 4.4), headings, strict=True):
        picture.write(left + 0.6, 4.15, heading, ha="right", color=MUTED)
    picture.write(5.2, 4.15, tr("the roof above it"), color=MUTED)
    for row, ((name, run), point) in enumerate(zip(labelled.items(), points, strict=True)):
        down, cores = 4.15 + LINE * (row + 1), n_cores(run.profile.cores_used)
        picture.write(MARGIN, down, SYMBOLS[row], color=SERIES[row][0])
        picture.write(MARGIN + 0.2, down, name, room=2.4)
        if point:
            cells = (figure(point.intensity), figure(point.rate), percent(point.rate / point.roof))
            for left, cell in zip((2.75, 3.5, 4.4), cells, strict=True):
                picture.write(left + 0.6, down, cell, ha="right")
        if run.error:
            picture.write(
                5.2, down, tr("✖ stopped early by [{kind}]", kind=run.error.kind), color=FAULT
            )
        elif point is None:
            picture.write(5.2, down, tr("not drawn: it needs vector work and copies"), color=MUTED)
        elif point.intensity < point.ridge:
            carrier = _CARRIERS[point.carrier].given(cores=cores)
            picture.write(
                5.2,
                down,
                tr("{carrier}: {speed:,.0f} GB/s", carrier=carrier, speed=point.bandwidth),
            )
        else:
            picture.write(
                5.2,
                down,
                tr(
                    "V on {cores}: {rate} billion per s",
                    cores=cores,
                    rate=figure(point.vector_roof),
                ),
            )
    return picture


def _draw_roofs(axes: Axes, points: list[RooflinePoint | None]) -> None:
    drawn = [point for point in points if point]
    xs = [x for point in drawn for x in (point.intensity, point.ridge)] or [1.0]
    ys = [y for point in drawn for y in (point.rate, point.vector_roof)] or [1.0]
    left, right, bottom, top = min(xs) / 6, max(xs) * 4, min(ys) / 3, max(ys) * 2
    axes.set(xlim=(left, right), ylim=(bottom, top))
    plain_log_ticks(axes.xaxis, left, right)
    plain_log_ticks(axes.yaxis, bottom, top)
    axes.grid(color=FAINT, linewidth=0.6)

    def shape(point: RooflinePoint) -> tuple[str, str]:
        return f"{point.vector_roof:.3g}", f"{point.bandwidth:.3g}"

    sharers = Counter(map(shape, drawn))
    for point, (colour, marker) in zip(points, SERIES, strict=False):
        if point is None:
            continue
        x = np.array([left, point.ridge, right])
        y = np.minimum(x * point.bandwidth, point.vector_roof)
        # A roof that several runs share belongs to none of their colours.
        axes.plot(x, y, color=colour if sharers[shape(point)] == 1 else MUTED, gid="roof")
        axes.plot([point.intensity] * 2, [point.rate, point.roof], ":", color=colour, lw=1.2)
        look: dict[str, Any] = {"color": colour, "mec": "white", "ms": 9, "zorder": 3, "gid": "run"}
        axes.plot(point.intensity, point.rate, marker, **look)
    if not drawn:
        style.label(axes, 1, 1, tr("nothing to draw"), color=MUTED)
        return
    highest = max(drawn, key=lambda point: point.vector_roof)
    look = {"color": MUTED, "va": "bottom", "fontsize": SMALL_POINTS + 0.5}
    flat = tr("flat: compute-bound") + " "
    style.label(axes, right, 1.06 * highest.vector_roof, flat, ha="right", **look)
    (x0, y0), (x1, y1) = axes.transData.transform([(1, 1), (2, 2)])
    look |= {"rotation": np.degrees(np.arctan2(y1 - y0, x1 - x0)), "rotation_mode": "anchor"}
    where = (0.9 * highest.ridge, 0.95 * highest.vector_roof)
    style.label(axes, *where, tr("slope: memory-bound"), ha="right", **look)
