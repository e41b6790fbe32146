"""The tour's picture of hashing on the device, beside a round trip to the host."""

from collections.abc import Callable, Mapping

from ascend_sim import viz
from ascend_sim.i18n import N_
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture


def round_trip_chart(
    on_device_us: Mapping[int, float], round_trip_us: Callable[[int, float], float]
) -> Callable[[float], Picture]:
    """What the widget draws for a link speed in GB/s. Both times are by the number of IDs."""
    batches = list(on_device_us)

    def draw(link_speed: float) -> Picture:
        times = {
            made_up_name(N_("round trip at {speed} GB/s", speed=link_speed)): [
                round_trip_us(n, link_speed) for n in batches
            ],
            made_up_name(N_("on the device (modelled)")): list(on_device_us.values()),
        }
        return viz.curves(
            batches, times, x_label=N_("IDs"), y_label=N_("time (µs)"), log_x=True, log_y=True
        )

    return draw
