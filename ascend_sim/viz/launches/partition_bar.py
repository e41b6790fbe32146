"""The part of the UB picture that shows how a hybrid kernel divides UB."""

from matplotlib.axes import Axes

from ascend_sim.display.palette import FAULT, GREY, SKY
from ascend_sim.i18n import Np_, tr
from ascend_sim.machine.chips import KIB
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import DATA_CACHE_COLOUR, SMALL_POINTS
from ascend_sim.viz.drawing.text import percent, text_width, tick
from ascend_sim.viz.drawing.wording import (
    dotted,
    modelled,
)

HATCHED = {"facecolor": "none", "edgecolor": FAULT, "hatch": "////", "linewidth": 1.5}
FRAMED = {"edgecolor": GREY, "linewidth": 0.8, "clip_on": False}
PART_NAMES = {
    "static": Np_("part of UB", "static"),
    "dynamic": Np_("part of UB", "dynamic"),
    "unused": Np_("part of UB", "unused"),
    "reserved": Np_("part of UB", "reserved"),
}


def address_axis(axes: Axes, end: int, marks: list[int]) -> None:
    """Addresses are bytes on the axis, and KiB in its labels."""
    style.bare(axes)
    axes.spines["bottom"].set_visible(False)
    axes.xaxis.set(ticks_position="top", label_position="top")
    axes.set_xticks(marks, [tick(mark / KIB) for mark in marks])
    axes.set(xlim=(0, end), ylim=(1, 0), xlabel=tr("address in UB (KiB)"))


def partition_facts(run: Run) -> tuple[str, str]:
    sizes, chip = run.ub_partition, run.chip
    facts = dotted(*(f"{PART_NAMES[p]} {sizes[p]:,} B" for p in ("static", "dynamic", "reserved")))
    cache = f"Data Cache {sizes['data_cache'] / KIB:.4g} KiB"
    if sizes["data_cache"] == chip.data_cache_max_bytes:
        cache = tr("{cache}, its largest", cache=cache)
    elif sizes["data_cache"] < chip.data_cache_min_bytes:
        least = chip.data_cache_min_bytes // KIB
        cache = tr("{cache}, under the {least} KiB that threads need", cache=cache, least=least)
    if (rate := run.profile.hit_rate) is not None:
        cache = dotted(cache, tr("hit rate {rate}", rate=percent(rate)), modelled(run.duration_us))
    return facts, cache


def draw_partition(axes: Axes, run: Run, inches: float, has_buffers: bool) -> int:
    """Draw all but the buffers themselves, and return the address at the right-hand end."""
    sizes, chip = run.ub_partition, run.chip
    top, used = chip.ub_bytes + chip.ub_reserved_bytes, sizes["static"] + sizes["dynamic"]
    end, cache = max(top, used), top - sizes["data_cache"]
    reserved = cache - sizes["reserved"]
    address_axis(axes, end, [top * eighth // 8 for eighth in range(9)][:: 1 + end // (2 * top) * 8])

    def draw_part(
        part: str, start: int, stop: int, colour: str, named: bool = True, upright: bool = False
    ) -> None:
        style.boxes(axes, start, stop, 0, 1, facecolor=colour, gid=part, **FRAMED)
        name = PART_NAMES.get(part, part)
        middle, room = (start + stop) / 2, (stop - start) / end * inches
        if upright and room > 0.15:
            style.label(axes, middle, 0.5, name, rotation=90, va="center", fontsize=7)
        elif named and text_width(name, SMALL_POINTS) + 0.1 < room:
            style.label(axes, middle, 0.5, f"{name}\n{(stop - start) / KIB:.4g} KiB", va="center")

    draw_part("dynamic", sizes["static"], used, style.tint(SKY, 0.4), named=not has_buffers)
    draw_part("unused", min(used, reserved), reserved, "white")
    draw_part("reserved", reserved, cache, GREY, upright=True)
    draw_part("Data Cache", cache, top, DATA_CACHE_COLOUR)
    if used > run.partition.limit:
        style.boxes(axes, run.partition.limit, used, 0, 1, gid="overflow", zorder=2, **HATCHED)
    return end
