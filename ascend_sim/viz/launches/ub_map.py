"""The UB picture: one block's buffers to scale, and who holds each of them."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes

from ascend_sim.machine.chips import KIB
from ascend_sim.runtime.run import Run
from ascend_sim.trace.partition import STATIC
from ascend_sim.trace.records import MTE2, MTE3, PIPE_LABELS, Region, V
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import (
    Subject,
    as_run,
    buffer_name,
    choose_block,
    fault_lines,
    fault_of,
    finite,
    write_fault,
)
from ascend_sim.viz.drawing.style import COLOURS, LANES, LINE, MARGIN, SMALL_POINTS, Picture
from ascend_sim.viz.drawing.text import MONO, advance, cut, fit, many, percent, text_width, tick
from ascend_sim.viz.launches.activity import NO_TILE, activity_of
from ascend_sim.viz.launches.buffer_owners import IDLE, STATE_COLOURS, Holder, holders_at
from ascend_sim.viz.launches.lanes import Lanes, time_axis
from ascend_sim.viz.launches.partition_bar import draw_partition, partition_facts

MOST_ROWS = 64
ONE_COLUMN = 16
MOST_LEVELS = 4
LEFT, WIDTH, BAR = 0.3, 8.4, 0.5
_MAGNIFIED_BELOW = 0.3  # of UB
_ROLE_COLOURS = {
    "VECIN": COLOURS[MTE2],
    "VECIN to VECOUT": COLOURS[MTE2],
    "VECOUT": COLOURS[MTE3],
    "VECCALC": COLOURS[V],
    "TBuf": COLOURS[V],
    STATIC: style.PURPLE,
}
_SHORT_ROLES = {"VECIN to VECOUT": "IN→OUT", "placed by hand": "by hand"}


def ub_layout(run: Subject, block: int | None = None, at_us: float | None = None) -> Picture:
    """Draw one block's buffers in UB, to scale, with the free space and any overflow.

    For a kernel with threads, static arrays or dynamic UB, it draws the whole partition, with the
    Data Cache and its hit rate.

    `block` is 0 if left out, or the block at fault in a failed run. With `at_us`, a modelled time
    since the launch, each buffer takes the colour of the pipe that holds it at that moment.
    """
    run = as_run(run)
    block = choose_block(block, run)
    regions, limit = run.buffers.get(block, []), run.chip.ub_bytes
    holders, hybrid = None, run.partition.is_hybrid
    if at_us is None:
        statics = [region for region in regions if region.role == STATIC]
        colours = [_role_colour(region, region in statics[1::2]) for region in regions]
    else:
        holders = holders_at(run, activity_of(run, block), finite("at_us", at_us))
        colours = [STATE_COLOURS[holders[region].state] for region in regions]
    blamed = _blamed(run)
    if hybrid:
        moved = {region: run.partition.on_chip(region) for region in regions}
        regions, blamed = list(moved.values()), {moved[r] for r in blamed if r in moved}
        holders = holders and {moved[region]: holder for region, holder in holders.items()}

    first = min((region.start for region in regions), default=0)
    last = max((region.stop for region in regions), default=0)
    magnified = 0 < last - first < _MAGNIFIED_BELOW * limit
    rows = len(regions) if len(regions) <= ONE_COLUMN else (min(len(regions), MOST_ROWS) + 1) // 2
    table = LINE * (rows + bool(rows) + (len(regions) > MOST_ROWS))
    height = 1.85 + LINE * len(fault_lines(run)) + 0.75 * magnified + table + LINE * hybrid
    picture = Picture(height + 1.55 * (at_us is not None))

    _write_summary(picture, run, block, regions)
    down = write_fault(picture, 0.2 + (2 + hybrid) * LINE, run) + 0.42
    axes = picture.panel_at(LEFT, down, WIDTH, BAR)
    if hybrid:
        limit = draw_partition(axes, run, WIDTH, any(r.role != STATIC for r in regions))
        _draw_buffers(axes, regions, colours, limit / WIDTH)
    else:
        _draw_whole(axes, regions, colours, limit, last)
    down += BAR
    if magnified:
        closer = picture.panel_at(LEFT, down + 0.25, WIDTH, BAR)
        _draw_magnified(closer, regions, colours, (first, last), limit)
        down += 0.25 + BAR
    _write_table(picture, down + 0.25, run, regions, colours, holders, rows, blamed)
    if at_us is not None:
        _draw_timeline(picture, down + 0.25 + table, run, block, at_us)
    return picture


def _role_colour(region: Region, paler: bool) -> str:
    colour = _ROLE_COLOURS.get(region.role, style.SKY)
    return style.tint(colour, 0.55) if paler or (region.slot or 0) % 2 else colour


def _write_summary(picture: Picture, run: Run, block: int, regions: list[Region]) -> None:
    limit, used, reached = run.chip.ub_bytes, 0, 0
    for region in sorted(regions, key=lambda region: region.start):
        used += max(region.stop - max(region.start, reached), 0)
        reached = max(reached, region.stop)
    which = f", block {block:,} of {run.blocks:,}" if run.blocks > 1 else ""
    picture.headline(0.2, f"UB of {cut(run.name, 40)}{which}, on the {cut(run.chip.name, 16)}")
    facts = f"{many(len(regions), 'buffer')}: {used:,} B of {limit:,} B ({percent(used / limit)})"
    if reached > limit:
        facts += f"  ·  {reached - limit:,} B over the limit"
    else:
        facts += f"  ·  {limit - used:,} B free"
    if run.partition.is_hybrid:
        facts, cache = partition_facts(run)
        picture.write(MARGIN, 0.2 + 2 * LINE, cache)
    if used < sum(region.size for region in regions):
        facts += "  ·  some buffers share bytes"
    if block not in run.buffers:
        facts = "The launch stopped before this block began."
    picture.write(MARGIN, 0.2 + LINE, facts)


def _draw_whole(
    axes: Axes, regions: list[Region], colours: list[str], limit: int, last: int
) -> None:
    """Addresses are bytes on the axis, and KiB in its labels."""
    end = max(limit, last)
    style.bare(axes)
    axes.spines["bottom"].set_visible(False)
    axes.xaxis.set(ticks_position="top", label_position="top")
    inch = end / WIDTH
    step = 2 ** math.ceil(math.log2(end / 8))
    marks = [mark for mark in range(0, end + 1, step) if abs(mark - limit) > 0.75 * inch]
    if end > 1000 * KIB:  # a long label at the very end would leave the picture
        marks = [mark for mark in marks if mark < end - 0.4 * inch]
    axes.set_xticks(marks, [tick(mark / KIB) for mark in marks])
    axes.set(xlim=(0, end), ylim=(1, 0), xlabel="address in UB (KiB)")

    frame = {"edgecolor": style.GREY, "linewidth": 0.8, "clip_on": False}
    style.boxes(axes, 0, limit, 0, 1, facecolor="white", **frame)
    _draw_buffers(axes, regions, colours, inch)
    if limit - last > 1.2 * inch:
        words = "free space" if regions else "free space: this block has no buffers"
        style.label(axes, (last + limit) / 2, 0.5, words, color=style.MUTED)
    if last > limit:
        look = {"facecolor": "none", "edgecolor": style.FAULT, "hatch": "////", "linewidth": 1.5}
        style.boxes(axes, limit, last, 0, 1, gid="overflow", clip_on=False, **look)
    colour = style.FAULT if last > limit else style.INK
    axes.plot([limit, limit], [-0.12, 1.06], color=colour, lw=2, clip_on=False, gid="limit")
    x = min(max(limit, 0.2 * inch), end - 0.15 * inch)
    style.label(axes, x, -0.29, f"limit {limit / KIB:.4g}", color=colour, fontweight="bold")


def _draw_magnified(
    axes: Axes, regions: list[Region], colours: list[str], span: tuple[int, int], limit: int
) -> None:
    first, last = span
    axes.set(xlim=span, ylim=(1, 0))
    axes.set_axis_off()
    above = [first + (last - first) * address / max(limit, last) for address in span]
    axes.fill([*above, last, first], [-0.5, -0.5, 0, 0], color="#EEEEEE", lw=0, clip_on=False)
    _draw_buffers(axes, regions, colours, (last - first) / WIDTH)
    words = f"magnified {limit / (last - first):,.0f} times"
    x = min(above[0], last - 0.2 * (last - first)) + 0.01 * (last - first)
    style.label(axes, x, -0.16, words, color=style.MUTED, ha="left")


def _draw_buffers(axes: Axes, regions: list[Region], colours: list[str], inch: float) -> None:
    """Buffers that share bytes are drawn on different levels. `inch` is in bytes."""
    ends: list[int] = []
    level = np.zeros(len(regions))
    for index in sorted(range(len(regions)), key=lambda i: regions[i].start):
        region = regions[index]
        free = next((k for k, end in enumerate(ends) if end <= region.start), len(ends))
        level[index] = free = min(free, MOST_LEVELS - 1)
        ends[free : free + 1] = [region.stop]
    height = 1 / max(len(ends), 1)
    starts, stops = [r.start for r in regions], [r.stop for r in regions]
    edges = [1.0 * (region.size > 0.04 * inch) for region in regions]
    look = {"facecolor": colours, "edgecolor": "white", "linewidth": edges, "gid": "buffers"}
    style.boxes(axes, starts, stops, level * height, (level + 1) * height, **look)
    for region, colour, row in zip(regions, colours, level, strict=True):
        room = region.size / inch - 0.06
        if room < 0.15 or len(ends) > 3:
            continue
        name = buffer_name(region)
        lines = [name] if region.slot is None else [f"{name} {region.slot}"]
        if text_width(lines[0], SMALL_POINTS) > room:
            if room < 0.6:
                continue
            lines = [fit(lines[0], room, SMALL_POINTS)]
        if height == 1 and text_width(f"{region.size:,} B", SMALL_POINTS) <= room:
            lines.append(f"{region.size:,} B")
        x, y = (region.start + region.stop) / 2, (row + 0.5) * height
        look = {"color": style.ink_on(colour), "va": "center"}
        backing = {"facecolor": colour, "linewidth": 0, "pad": 1}
        style.label(axes, x, y, "\n".join(lines), bbox=backing, **look)


def _write_table(
    picture: Picture,
    down: float,
    run: Run,
    regions: list[Region],
    colours: list[str],
    holders: dict[Region, Holder] | None,
    rows: int,
    blamed: set[Region],
) -> None:
    wide, fault = len(regions) <= ONE_COLUMN, fault_of(run)

    def write_row(left: float, level: float, colour: str, *cells: str) -> None:
        name, slot, role, size, span, note = cells
        if wide:
            fixed = f"{cut(name, 20):<21}{slot:>4}  {role:<16}{size:>11}  {span:>21}   "
        else:
            fixed = f"{cut(name, 14):<14}{slot:>4} {_SHORT_ROLES.get(role, role):<8}{size:>10}  "
            note = note.replace("being ", "").replace(" in the queue", "")
        look = {"family": MONO, "fontsize": SMALL_POINTS, "color": colour}
        # Only the note changes with time, and text that is written again costs little.
        picture.write(left + 0.2, level, fixed.rstrip(), **look)
        left += 0.2 + len(fixed) * advance("0", SMALL_POINTS, family=MONO)
        picture.write(left, level, cut(note, 36 if wide else 16), **look)

    title = "held" if holders is not None else "made at" if wide else "address"
    heading = ("buffer", "slot", "position", "size", "addresses", title)
    for column in range(math.ceil(min(len(regions), MOST_ROWS) / (rows or 1))):
        write_row(LEFT + 4.3 * column, down, style.MUTED, *heading)
    for index, (region, colour) in enumerate(zip(regions[:MOST_ROWS], colours, strict=False)):
        over = region.stop > run.chip.ub_bytes
        if over:
            note = "does not fit"
        elif holders is not None:
            holder = holders[region]
            known = wide and holder.tile != NO_TILE
            note = f"{holder.state}, tile {holder.tile}" if known else holder.state
        else:
            note = str(region.site or "") if wide else f"{region.start:,}"
        slot = "" if region.slot is None else str(region.slot)
        span = f"{region.start:,} to {region.stop:,}"
        cells = (buffer_name(region), slot, region.role, f"{region.size:,} B", span, note)
        left, level = LEFT + 4.3 * (index // rows), down + LINE * (1 + index % rows)
        marked = fault is not None and (over or region in blamed)
        picture.write(left, level, "■", color=colour, fontsize=12)
        write_row(left, level, style.FAULT if marked else style.INK, *cells)
        if marked:
            picture.write(left - 0.15, level, "✖", color=style.FAULT)
    if len(regions) > MOST_ROWS:
        more = f"… and {len(regions) - MOST_ROWS:,} more"
        picture.write(LEFT + 0.2, down + LINE * (rows + 1), more, color=style.MUTED)


def _blamed(run: Run) -> set[Region]:
    """The buffers that the fault's message names, or else that all its instructions touch."""
    fault = fault_of(run)
    if fault is None or fault.kind == "ub-overflow":
        return set()
    regions = run.buffers.get(fault.block, [])
    touched = [{span.region for span in (*i.reads, *i.writes)} for i in fault.instructions]
    return {region for region in regions if str(region) in fault.problem} or (
        set.intersection(*touched) if touched else set()
    )


def _draw_timeline(picture: Picture, down: float, run: Run, block: int, at_us: float) -> None:
    activity = activity_of(run, block)
    states = [("■", colour, state) for state, colour in STATE_COLOURS.items()]
    picture.key(LEFT, down + 0.05, [*states[:-2], ("■", STATE_COLOURS[IDLE], "free or idle")])
    slack = 0.02 * (activity.ended - activity.began) or 0.1
    start, stop = min(activity.began - slack, at_us), max(activity.ended + slack, at_us)
    axes = picture.panel_at(LEFT + 0.4, down + 0.48, WIDTH - 0.4, 0.6)
    time_axis(axes, start, stop)
    Lanes(axes, run, activity, start, stop).draw(detailed=False)
    for lane, pipe in enumerate(LANES):
        level = down + 0.48 + 0.15 * (lane + 0.5)
        picture.write(LEFT + 0.34, level, PIPE_LABELS[pipe], ha="right", fontsize=SMALL_POINTS)
    axes.plot([at_us] * 2, [-0.7, 3.5], color=style.INK, lw=1.5, clip_on=False, gid="cursor")
    x = min(at_us, stop - 0.03 * (stop - start))
    style.label(axes, x, -1.25, f"{at_us:,.2f} µs", fontweight="bold")
