"""Two ways of doing a job, compared on several measures side by side."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, Picture
from ascend_sim.viz.drawing.text import drawable, fit, tick

MOST_PANELS = 3
_SAVES, _COSTS = style.tint(style.GREEN, 0.3), style.tint(style.VERMILION, 0.2)


def trade_off(
    x: ArrayLike,
    costs: Mapping[str, tuple[ArrayLike, ArrayLike]],
    *,
    names: tuple[str, str] = ("without", "with"),
    x_label: str = "",
) -> Picture:
    """Draw up to three costs over `x`, each a pair of curves, shaded where the second is lower."""
    if not isinstance(costs, Mapping):
        raise TypeError('costs must map titles to pairs, as in {"time": ([4, 9], [5, 6])}')
    if not 1 <= len(costs) <= MOST_PANELS:
        raise ValueError(f"costs must have from 1 to {MOST_PANELS} entries, not {len(costs)}")
    xs = _finite("x", x)
    if xs.ndim != 1 or xs.size < 2 or (np.diff(xs) <= 0).any():
        raise ValueError("x must be a flat, rising list of at least two numbers")

    picture = Picture(3.45)
    old, new = (fit(str(name), 2.0, FONT_POINTS) for name in names)
    shades = [("■", _SAVES, "a saving"), ("■", _COSTS, "a loss")]
    picture.key(MARGIN, 0.18, [("━●━", style.INK, old), ("━■━", style.BLUE, new), *shades])
    room = (style.WIDTH_INCHES - MARGIN) / len(costs)
    for place, (title, pair) in enumerate(costs.items()):
        curves = _finite(f"costs[{title!r}]", pair)
        if curves.shape != (2, xs.size) or (curves < 0).any():
            raise ValueError(f"costs[{title!r}] must be two lists of {xs.size} numbers, 0 or more")
        before, after = curves
        axes = picture.panel(place * room + 0.62, 0.55, room - 0.7, 2.2)
        for where, colour, gid in (
            (after < before, _SAVES, "saves"),
            (after > before, _COSTS, "costs"),
        ):
            axes.fill_between(xs, before, after, where, True, color=colour, lw=0, gid=gid)
        axes.plot(xs, before, color=style.INK, marker="o", ms=4, lw=1.6, clip_on=False)
        axes.plot(xs, after, color=style.BLUE, marker="s", ms=4, lw=1.6, clip_on=False)
        axes.set_ylim(0, 1.06 * curves.max() or 1)
        axes.locator_params(nbins=5)
        if xs.size <= 7:
            axes.set_xticks(xs)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(tick)
        axes.set_xlabel(drawable(x_label), parse_math=False)
        style.heading(axes, fit(str(title), room - 0.6, FONT_POINTS + 1))
    return picture


def _finite(name: str, values: object) -> NDArray[np.float64]:
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must hold numbers, in lists of one length") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must hold finite numbers only")
    return array
