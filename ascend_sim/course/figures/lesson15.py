"""The picture of lesson 15 that compares the AI CPU with the AI Core."""

from collections.abc import Mapping, Sequence

from ascend_sim import viz
from ascend_sim.i18n import N_
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture


def unit_curves(
    sizes: Sequence[int], aicpu_us: Mapping[float, Sequence[float]], aicore_us: Sequence[float]
) -> Picture:
    """Time against size. The AI CPU has a curve for each share of the mask that is true."""
    curves = {
        made_up_name(N_("AI CPU, {share:.0%} true", share=share)): us
        for share, us in aicpu_us.items()
    }
    curves[made_up_name(N_("AI Core, any mask"))] = aicore_us
    x_label, y_label = N_("int64 elements"), N_("modelled time (µs)")
    return viz.curves(sizes, curves, x_label=x_label, y_label=y_label, log_x=True, log_y=True)
