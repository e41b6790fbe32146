"""The UB picture: one block's buffers to scale, and who holds each of them."""

import math

import numpy as np
from matplotlib.axes import Axes

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.display.palette import FAULT, INK, MUTED, PURPLE, SKY
from ascend_sim.i18n import N_, Nn_, Np_, tr
from ascend_sim.machine.chips import KIB
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import MTE2, MTE3, PIPE_LABELS, V
from ascend_sim.trace.regions import Region, Role
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunLike, as_run, choose_block, finite
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.faults import fault_lines, fault_of, write_fault
from ascend_sim.viz.drawing.style import COLOURS, LANES, LINE, MARGIN, SMALL_POINTS, Picture
from ascend_sim.viz.drawing.table import Column, write_cells
from ascend_sim.viz.drawing.text import (
    MONO,
    Words,
    cut,
    drawable,
    fit,
    percent,
    text_width,
)
from ascend_sim.viz.drawing.wording import (
    dotted,
)
from ascend_sim.viz.launches.activity import NO_TILE, activity_of
from ascend_sim.viz.launches.buffer_owners import AT_WORK, IDLE, QUEUED, BufferOwner, owners_at
from ascend_sim.viz.launches.lanes import PipeLanes, time_axis
from ascend_sim.viz.launches.partition_bar import (
    FRAMED,
    HATCHED,
    PART_NAMES,
    address_axis,
    draw_partition,
    partition_facts,
)

MOST_ROWS = 64
ONE_COLUMN = 16
MOST_LEVELS = 4
LEFT, WIDTH, BAR = 0.3, 8.4, 0.5
_MAGNIFIED_BELOW = 0.3  # of UB
_ROLE_COLOURS = {
    Role.VECIN: COLOURS[MTE2],
    Role.VECIN_TO_VECOUT: COLOURS[MTE2],
    Role.VECOUT: COLOURS[MTE3],
    Role.VECCALC: COLOURS[V],
    Role.TBUF: COLOURS[V],
    Role.STATIC: PURPLE,
}
_ROLES = {
    Role.PLACED: Np_("a buffer", "placed by hand"),
    Role.STATIC: PART_NAMES["static"],
    Role.DYNAMIC: PART_NAMES["dynamic"],
}
_SHORT_ROLES: dict[Role, Words] = {
    **_ROLES,
    Role.VECIN_TO_VECOUT: "IN→OUT",
    Role.PLACED: Np_("a buffer", "by hand"),
}
_HEADINGS = (
    Np_("UB table", "buffer"),
    Np_("UB table", "slot"),
    Np_("UB table", "position"),
    Np_("UB table", "size"),
    Np_("UB table", "addresses"),
)
# Name, slot, role, size and, where there is room, addresses.
_WIDE_TABLE = (
    Column(20, gap=1), Column(4, right=True, gap=2), Column(16), Column(11, right=True, gap=2),
    Column(21, right=True, gap=3),
)  # fmt: skip
_NARROW_TABLE = (Column(14), Column(4, right=True, gap=1), Column(8), Column(10, right=True, gap=2))


@legible
def ub_layout(run: RunLike, block: int | None = None, at_us: float | None = None) -> Picture:
    """Draw one block's buffers in UB, to scale, with the free space and any overflow.

    For a kernel with threads, static arrays or dynamic UB, it draws the whole partition, with the
    Data Cache and its hit rate.

    `block` is 0 if left out, or the block at fault in a failed run. With `at_us`, a modelled time
    since the launch, each buffer takes the colour of the pipe that holds it at that moment.
    """
    run = as_run(run)
    block = choose_block(block, run)
    regions, limit = run.buffers.get(block, []), run.chip.ub_bytes
    owners, hybrid = None, run.partition.is_hybrid
    if at_us is None:
        statics = [region for region in regions if region.role is Role.STATIC]
        colours = [_role_colour(region, region in statics[1::2]) for region in regions]
    else:
        owners = owners_at(run, activity_of(run, block), finite("at_us", at_us))
        colours = [owners[region].state.colour for region in regions]
    blamed = _blamed(run)
    if hybrid:
        moved = {region: run.partition.on_chip(region) for region in regions}
        regions, blamed = list(moved.values()), {moved[r] for r in blamed if r in moved}
        owners = owners and {moved[region]: owner for region, owner in owners.items()}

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
        limit = draw_partition(axes, run, WIDTH, any(r.role is not Role.STATIC for r in regions))
        _draw_buffers(axes, regions, colours, limit / WIDTH)
    else:
        _draw_whole(axes, regions, colours, limit, last)
    down += BAR
    if magnified:
        closer = picture.panel_at(LEFT, down + 0.25, WIDTH, BAR)
        _draw_magnified(closer, regions, colours, (first, last), limit)
        down += 0.25 + BAR
    _write_table(picture, down + 0.25, run, regions, colours, owners, rows, blamed)
    if at_us is not None:
        _draw_timeline(picture, down + 0.25 + table, run, block, at_us)
    return picture


def _buffer_name(region: Region) -> str:
    """The learner's name for a buffer, with its line where no font can spell the name."""
    name = drawable(region.name)
    if name == str(region.name) or not region.site:
        return name
    return str(Np_("a buffer", "{name} (line {line})", name=name, line=region.site.line))


def _role_colour(region: Region, paler: bool) -> str:
    colour = _ROLE_COLOURS.get(region.role, SKY)
    return style.tint(colour, 0.55) if paler or (region.slot or 0) % 2 else colour


def _write_summary(picture: Picture, run: Run, block: int, regions: list[Region]) -> None:
    limit, used, reached = run.chip.ub_bytes, 0, 0
    for region in sorted(regions, key=lambda region: region.start):
        used += max(region.stop - max(region.start, reached), 0)
        reached = max(reached, region.stop)
    title = N_("UB of {name}, on the {chip}")
    if run.blocks > 1:
        title = N_(
            "UB of {name}, block {block:,} of {blocks:,}, on the {chip}",
            block=block,
            blocks=run.blocks,
        )
    picture.headline(0.2, title.given(name=cut(run.name, 40), chip=cut(run.chip.name, 16)))
    taken = Nn_(
        "{count:,} buffer: {used:,} B of {limit:,} B ({share})",
        "{count:,} buffers: {used:,} B of {limit:,} B ({share})",
        len(regions),
    )
    rest = N_("{size:,} B free", size=limit - used)
    if reached > limit:
        rest = N_("{size:,} B over the limit", size=reached - limit)
    facts = dotted(taken.given(used=used, limit=limit, share=percent(used / limit)), rest)
    if run.partition.is_hybrid:
        facts, cache = partition_facts(run)
        picture.write(MARGIN, 0.2 + 2 * LINE, cache)
    if used < sum(region.size for region in regions):
        facts = dotted(facts, tr("some buffers share bytes"))
    if block not in run.buffers:
        facts = tr("The launch stopped before this block began.")
    picture.write(MARGIN, 0.2 + LINE, facts)


def _draw_whole(
    axes: Axes, regions: list[Region], colours: list[str], limit: int, last: int
) -> None:
    end = max(limit, last)
    inch = end / WIDTH
    step = 2 ** math.ceil(math.log2(end / 8))
    marks = [mark for mark in range(0, end + 1, step) if abs(mark - limit) > 0.75 * inch]
    if end > 1000 * KIB:  # a long label at the very end would leave the picture
        marks = [mark for mark in marks if mark < end - 0.4 * inch]
    address_axis(axes, end, marks)
    style.boxes(axes, 0, limit, 0, 1, facecolor="white", **FRAMED)
    _draw_buffers(axes, regions, colours, inch)
    if limit - last > 1.2 * inch:
        words = tr("free space") if regions else tr("free space: this block has no buffers")
        style.label(axes, (last + limit) / 2, 0.5, words, color=MUTED)
    if last > limit:
        style.boxes(axes, limit, last, 0, 1, gid="overflow", clip_on=False, **HATCHED)
    colour = FAULT if last > limit else INK
    axes.plot([limit, limit], [-0.12, 1.06], color=colour, lw=2, clip_on=False, gid="limit")
    x = min(max(limit, 0.2 * inch), end - 0.15 * inch)
    style.label(
        axes, x, -0.29, tr("limit {size:.4g}", size=limit / KIB), color=colour, fontweight="bold"
    )


def _draw_magnified(
    axes: Axes, regions: list[Region], colours: list[str], span: tuple[int, int], limit: int
) -> None:
    first, last = span
    style.blank(axes, span, (1, 0))
    above = [first + (last - first) * address / max(limit, last) for address in span]
    axes.fill([*above, last, first], [-0.5, -0.5, 0, 0], color="#EEEEEE", lw=0, clip_on=False)
    _draw_buffers(axes, regions, colours, (last - first) / WIDTH)
    words = tr("magnified {factor:,.0f} times", factor=limit / (last - first))
    x = min(above[0], last - 0.2 * (last - first)) + 0.01 * (last - first)
    style.label(axes, x, -0.16, words, color=MUTED, ha="left")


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
        name = _buffer_name(region)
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
    owners: dict[Region, BufferOwner] | None,
    rows: int,
    blamed: set[Region],
) -> None:
    wide, fault = len(regions) <= ONE_COLUMN, fault_of(run)

    table = _WIDE_TABLE if wide else _NARROW_TABLE

    def write_row(left: float, level: float, colour: str, *cells: Words) -> None:
        name, *others, note = cells
        look = {"family": MONO, "fontsize": SMALL_POINTS, "color": colour}
        fixed = zip([cut(name, table[0].width), *others], table, strict=False)
        # Only the note changes with time, and text that is written again costs little.
        left = write_cells(picture, left + 0.2, level, fixed, **look)
        picture.write(left, level, cut(note, 36 if wide else 16), **look)

    title = Np_("UB table", "made at") if wide else Np_("UB table", "address")
    heading = (*_HEADINGS, title if owners is None else Np_("UB table", "held"))
    for column in range(math.ceil(min(len(regions), MOST_ROWS) / (rows or 1))):
        write_row(LEFT + 4.3 * column, down, MUTED, *heading)
    for index, (region, colour) in enumerate(zip(regions[:MOST_ROWS], colours, strict=False)):
        over = region.stop > run.chip.ub_bytes
        if over:
            note = tr("does not fit")
        elif owners is not None:
            state, tile = owners[region]
            note = str(state.words if wide else state.short)
            if wide and tile != NO_TILE:
                note = tr("{state}, tile {tile}", state=note, tile=tile)
        else:
            note = str(region.site or "") if wide else f"{region.start:,}"
        slot = "" if region.slot is None else str(region.slot)
        span = tr("{start:,} to {stop:,}", start=region.start, stop=region.stop)
        role = (_ROLES if wide else _SHORT_ROLES).get(region.role, region.role.position)
        cells = (_buffer_name(region), slot, role, f"{region.size:,} B", span, note)
        left, level = LEFT + 4.3 * (index // rows), down + LINE * (1 + index % rows)
        marked = fault is not None and (over or region in blamed)
        picture.write(left, level, "■", color=colour, fontsize=12)
        write_row(left, level, FAULT if marked else INK, *cells)
        if marked:
            picture.write(left - 0.15, level, "✖", color=FAULT)
    if len(regions) > MOST_ROWS:
        more = tr("… and {count:,} more", count=len(regions) - MOST_ROWS)
        picture.write(LEFT + 0.2, down + LINE * (rows + 1), more, color=MUTED)


def _blamed(run: Run) -> set[Region]:
    """The buffers that the fault's message names, or else that all its instructions touch."""
    fault = fault_of(run)
    if fault is None or fault.kind is Kind.UB_OVERFLOW:
        return set()
    named = fault.regions.intersection(run.buffers.get(fault.block, []))
    touched = [{span.region for span in (*i.reads, *i.writes)} for i in fault.instructions]
    return named or (set.intersection(*touched) if touched else set())


def _draw_timeline(picture: Picture, down: float, run: Run, block: int, at_us: float) -> None:
    activity = activity_of(run, block)
    states = [("■", state.colour, state.words) for state in (*AT_WORK.values(), QUEUED)]
    picture.key(LEFT, down + 0.05, [*states, ("■", IDLE.colour, N_("free or idle"))])
    slack = 0.02 * (activity.ended - activity.began) or 0.1
    start, stop = min(activity.began - slack, at_us), max(activity.ended + slack, at_us)
    axes = picture.panel_at(LEFT + 0.4, down + 0.48, WIDTH - 0.4, 0.6)
    time_axis(axes, start, stop)
    PipeLanes(axes, run, activity, start, stop).draw(detailed=False)
    for lane, pipe in enumerate(LANES):
        level = down + 0.48 + 0.15 * (lane + 0.5)
        picture.write(LEFT + 0.34, level, PIPE_LABELS[pipe], ha="right", fontsize=SMALL_POINTS)
    axes.plot([at_us] * 2, [-0.7, 3.5], color=INK, lw=1.5, clip_on=False, gid="cursor")
    x = min(at_us, stop - 0.03 * (stop - start))
    style.label(axes, x, -1.25, f"{at_us:,.2f} µs", fontweight="bold")
