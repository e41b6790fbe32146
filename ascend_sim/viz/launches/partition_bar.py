"""The part of the UB picture that shows how a hybrid kernel divides UB."""

from __future__ import annotations

from matplotlib.axes import Axes

from ascend_sim.machine.chips import KIB
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import SMALL_POINTS
from ascend_sim.viz.drawing.text import percent, text_width, tick

CACHE_COLOUR = style.tint(style.ORANGE, 0.55)


def partition_facts(run: Run) -> tuple[str, str]:
    sizes, chip = run.ub_partition, run.chip
    facts = "  ·  ".join(f"{part} {sizes[part]:,} B" for part in ("static", "dynamic", "reserved"))
    cache = f"Data Cache {sizes['data_cache'] / KIB:.4g} KiB"
    if sizes["data_cache"] == chip.data_cache_max_bytes:
        cache += ", its largest"
    elif sizes["data_cache"] < chip.data_cache_min_bytes:
        cache += f", under the {chip.data_cache_min_bytes // KIB} KiB that threads need"
    if (rate := run.profile.hit_rate) is not None:
        cache += f"  ·  hit rate {percent(rate)}  ·  {run.duration_us:,.2f} µs modelled"
    return facts, cache


def draw_partition(axes: Axes, run: Run, inches: float, has_buffers: bool) -> int:
    """Draw all but the buffers themselves, and return the address at the right-hand end."""
    sizes, chip = run.ub_partition, run.chip
    top, used = chip.ub_bytes + chip.ub_reserved_bytes, sizes["static"] + sizes["dynamic"]
    end, cache = max(top, used), top - sizes["data_cache"]
    reserved = cache - sizes["reserved"]
    style.bare(axes)
    axes.spines["bottom"].set_visible(False)
    axes.xaxis.set(ticks_position="top", label_position="top")
    marks = [top * eighth // 8 for eighth in range(9)][:: 1 + end // (2 * top) * 8]
    axes.set_xticks(marks, [tick(mark / KIB) for mark in marks])
    axes.set(xlim=(0, end), ylim=(1, 0), xlabel="address in UB (KiB)")
    for name, start, stop, colour in (
        ("dynamic", sizes["static"], used, style.tint(style.SKY, 0.4)),
        ("unused", min(used, reserved), reserved, "white"),
        ("reserved", reserved, cache, style.GREY),
        ("Data Cache", cache, top, CACHE_COLOUR),
    ):
        look = {"edgecolor": style.GREY, "linewidth": 0.8, "clip_on": False}
        style.boxes(axes, start, stop, 0, 1, facecolor=colour, gid=name, **look)
        text, room = f"{name}\n{(stop - start) / KIB:.4g} KiB", (stop - start) / end * inches
        if name == "reserved" and room > 0.15:
            style.label(axes, (start + stop) / 2, 0.5, name, rotation=90, va="center", fontsize=7)
        elif (
            not (name == "dynamic" and has_buffers) and text_width(name, SMALL_POINTS) + 0.1 < room
        ):
            style.label(axes, (start + stop) / 2, 0.5, text, va="center")
    if used > run.partition.limit:
        look = {"facecolor": "none", "edgecolor": style.FAULT, "hatch": "////", "linewidth": 1.5}
        style.boxes(axes, run.partition.limit, used, 0, 1, gid="overflow", zorder=2, **look)
    return end
