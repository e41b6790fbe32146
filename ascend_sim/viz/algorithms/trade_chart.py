"""Two ways of doing a job, compared on several measures side by side."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ascend_sim.display.palette import BLUE, GREEN, INK, VERMILION
from ascend_sim.i18n import Np_, tr
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import check_entries, floats
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, Picture
from ascend_sim.viz.drawing.text import Words, fit, tick

MOST_PANELS = 3
_SAVES, _COSTS = style.tint(GREEN, 0.3), style.tint(VERMILION, 0.2)
_NAMES = Np_("trade-off", "without"), Np_("trade-off", "with")


@legible
def trade_off(
    x: ArrayLike,
    costs: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    names: tuple[Words, Words] = _NAMES,
    x_label: str = "",
) -> Picture:
    """Draw up to three costs over `x`, each a pair of curves, shaded where the second is lower."""
    check_entries("costs", costs, MOST_PANELS, '{"time": ([4, 9], [5, 6])}')
    xs = floats("x", x)
    if xs.ndim != 1 or xs.size < 2 or (np.diff(xs) <= 0).any():
        raise ValueError(tr("x must be a flat, rising list of at least two numbers"))

    picture = Picture(3.45)
    old, new = (fit(as_label(name), 2.0, FONT_POINTS) for name in names)
    shades = [("■", _SAVES, tr("a saving")), ("■", _COSTS, tr("a loss"))]
    picture.key(MARGIN, 0.18, [("━●━", INK, old), ("━■━", BLUE, new), *shades])
    room = (style.WIDTH_INCHES - MARGIN) / len(costs)
    for place, (title, pair) in enumerate(costs.items()):
        curves = floats(f"costs[{title!r}]", pair)
        if curves.shape != (2, xs.size) or (curves < 0).any():
            raise ValueError(
                tr(
                    "costs[{title!r}] must be two lists of {count} numbers, 0 or more",
                    title=title,
                    count=xs.size,
                )
            )
        before, after = curves
        axes = picture.panel(place * room + 0.62, 0.55, room - 0.7, 2.2)
        for where, colour, gid in (
            (after < before, _SAVES, "saves"),
            (after > before, _COSTS, "costs"),
        ):
            axes.fill_between(xs, before, after, where, True, color=colour, lw=0, gid=gid)
        axes.plot(xs, before, color=INK, marker="o", ms=4, lw=1.6, clip_on=False)
        axes.plot(xs, after, color=BLUE, marker="s", ms=4, lw=1.6, clip_on=False)
        axes.set_ylim(0, 1.06 * curves.max() or 1)
        axes.locator_params(nbins=5)
        if xs.size <= 7:
            axes.set_xticks(xs)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(tick)
        axes.set_xlabel(as_label(x_label), parse_math=False)
        style.heading(axes, fit(as_label(title), room - 0.6, FONT_POINTS + 1))
    return picture
