"""The capstone's widget: one version of the front end beside the first, on a chosen batch."""

from collections.abc import Callable, Mapping
from typing import Any

from ascend_sim import viz
from ascend_sim.i18n import N_
from ascend_sim.runtime.settings import Simulation
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.fallback import as_label
from ascend_sim.viz.drawing.style import Picture

FrontEnd = Callable[..., Any]


def before_and_after(
    profile: Callable[[FrontEnd, Any], Mapping[str, Simulation]],
    versions: Mapping[str, FrontEnd],
    batches: Mapping[str, Any],
    known: Mapping[tuple[str, str], Mapping[str, Simulation]],
) -> Callable[[str, str], Picture]:
    """For `viz.explore`. Each pair of a version and a batch is simulated once, unless `known`."""
    profiles = dict(known)

    def stages(version: str, traffic: str) -> Mapping[str, Simulation]:
        if (version, traffic) not in profiles:
            profiles[version, traffic] = profile(versions[version], batches[traffic])
        return profiles[version, traffic]

    def draw(version: str, traffic: str) -> Picture:
        shown = (next(iter(versions)), version)
        return viz.waterfall({_title(name, traffic): stages(name, traffic) for name in shown})

    return draw


def _title(version: str, traffic: str) -> str:
    title = N_("{version}, on {traffic}", version=as_label(version), traffic=as_label(traffic))
    return made_up_name(title)
