"""From a drill's launch to its picture."""

from collections.abc import Mapping
from typing import Any

from ascend_sim.course.checks.drill_frame import Launch
from ascend_sim.trace.regions import Region
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.launches.element_chart import Row, element_chart


@legible
def picture_of(
    launch: Launch,
    mistakes: Mapping[Region, Mapping[int, Any]],
    owners: Mapping[Region, Mapping[int, int]],
) -> Picture:
    """`owners` has the right thread for each element that another thread wrote."""
    rows = []
    for t in launch.tensors:
        values, threads = mistakes.get(t.region, {}), owners.get(t.region, {})
        rows.append(Row(t.region, t.bits, t.before, t.after, values, threads, t.block))
    return element_chart(launch.run, rows, launch.footprints, str(launch.trial))
