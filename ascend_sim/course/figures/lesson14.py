"""The pictures of lesson 14: what a hot set covers, and what it costs."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ascend_sim import viz
from ascend_sim.i18n import N_
from ascend_sim.runtime.run import Run
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture

_IN_UB, _YOURS = N_("{kib} KiB in UB"), N_("yours: {kib} KiB in UB")


def coverage_curves(coverage: Callable[[Any, float], Any], skews: Sequence[float]) -> Picture:
    """`coverage(hot, skew)` is the share of the clicks that the `hot` most popular IDs get."""
    sizes = 4 ** np.arange(10)
    curves = {
        made_up_name(N_("skew {skew}", skew=skew)): 100 * coverage(sizes, skew) for skew in skews
    }
    x_label, y_label = N_("IDs in the hot set"), N_("share of clicks (%)")
    return viz.curves(sizes, curves, x_label=x_label, y_label=y_label, log_x=True)


def hot_set_bars(
    with_hot_set: Callable[[float, float, int], Run], sizes: Sequence[float]
) -> Callable[[tuple[float, int], float], Picture]:
    """For `viz.explore`: a bar for each size in KiB, from `with_hot_set(kib, skew, cores)`."""

    def draw(traffic: tuple[float, int], hot_set_kib: float) -> Picture:
        runs = {}
        for kib in sorted({*sizes, hot_set_kib}):
            name = (_YOURS if kib == hot_set_kib else _IN_UB).given(kib=kib)
            runs[made_up_name(name)] = with_hot_set(kib, *traffic)
        return viz.read_sources(runs, "table", "hot_rows", N_("Hit rate against hot set"))

    return draw
