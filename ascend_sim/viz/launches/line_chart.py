"""What each source line costs, pipe by pipe."""

import re
from collections import defaultdict

import numpy as np

from ascend_sim.arguments import whole_number
from ascend_sim.display.palette import FAULT, INK, MUTED
from ascend_sim.i18n import N_, PYTHON, Message, Np_, Spelling, columns, tr, trn
from ascend_sim.profiler.measurements import LineCost
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import PIPE_NAMES, S
from ascend_sim.trace.records import ScalarOps
from ascend_sim.trace.sites import Site
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunLike, as_run, finite
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.faults import fault_of, remarks_height, write_remarks
from ascend_sim.viz.drawing.style import COLOURS, LANES, LINE, MARGIN, SMALL_POINTS, TITLES, Picture
from ascend_sim.viz.drawing.table import Column, write_cells
from ascend_sim.viz.drawing.text import (
    MONO,
    advance,
    cut,
    drawable,
    figure,
    mono_width,
    percent,
    tick,
)
from ascend_sim.viz.drawing.wording import (
    dotted,
    modelled,
)

MOST_LINES = 60
ROW = 0.25
MISS_COLOUR = "#7A3560"
# The parts of a bar: S, its cache misses, then the other pipes.
PARTS = [(TITLES[pipe], COLOURS[pipe]) for pipe in LANES]
PARTS.insert(1, (N_("S, stalled on a cache miss"), MISS_COLOUR))
CYCLES = Np_("unit", "cycles")
_CODE_INCHES = 4.9
_Cells = list[tuple[str, Column]]


@legible
def line_costs(run: RunLike, top: int = 12, per: tuple[float, str] | None = None) -> Picture:
    """Draw the modelled busy cycles of the `top` costliest source lines, in source order.

    Cycles are summed over all blocks. `per=(65536, "key")` divides them by a number of things.
    """
    run = as_run(run)
    top = whole_number("top", top, 1, MOST_LINES)
    count, unit = _divisor(per)
    lines, fault = run.profile.lines, fault_of(run)
    shown = {line.site: line for line in lines[:top]}
    if fault:
        by_site = {line.site: line for line in lines}
        shown |= {site: by_site.get(site) or LineCost(site) for _, site in fault.lines[:4]}
    chosen = sorted(shown.values(), key=_source_order)

    height = rows_height(run, chosen)
    picture = Picture(1.42 + remarks_height(run) + height)
    total = sum(line.total_cycles for line in lines) / count
    picture.headline(0.2, tr("Cost of each line of {name}", name=cut(run.name, 40)))
    busy = N_("{total} busy {unit}, on all pipes")
    if run.blocks > 1:
        busy = N_("{total} busy {unit}, on all pipes of {blocks:,} blocks", blocks=run.blocks)
    facts = dotted(modelled(run.duration_us), busy.given(total=figure(total), unit=unit))
    picture.write(MARGIN, 0.2 + LINE, facts)
    down = write_remarks(picture, 0.2 + 2 * LINE, run)
    used = draw_lines(picture, down + 0.2, run, chosen, count, unit)
    picture.key(MARGIN, down + 0.04, [("■", colour, title) for title, colour in used])
    return picture


def rows_height(run: Run, chosen: list[LineCost]) -> float:
    return ROW * max(len(chosen) + bool(_others(run, chosen)), 1)


def draw_lines(
    picture: Picture, down: float, run: Run, chosen: list[LineCost], count: float, unit: Message
) -> list[tuple[Message, str]]:
    """One row for each chosen line and one for the rest. Returns the `PARTS` that appear."""
    misses, others = _miss_cycles(run), _others(run, chosen)
    rows = [_parts(line, misses) for line in chosen]
    if others:
        rows.append(np.sum([_parts(line, misses) for line in others], axis=0).tolist())
    cycles = np.array(rows).reshape(-1, len(PARTS)) / count
    totals = cycles.sum(axis=1)

    rest = trn("({count:,} other line)", "({count:,} other lines)", len(others))
    texts = _source_texts(run, chosen) + [[(rest, Column(0))]] * bool(others)
    longest = max(map(_width_of, texts), default=0)
    left = MARGIN + max(longest, 2.4) + 0.15
    axes = picture.panel_at(left, down, 7.35 - left, rows_height(run, chosen))
    style.bare(axes)
    axes.set(xlim=(0, totals.max(initial=0) or 1), ylim=(max(len(rows), 1) - 0.5, -0.5))
    axes.set_xlabel(tr("modelled busy {unit}", unit=unit))
    axes.locator_params(axis="x", nbins=3 if left > 3.5 else 5)
    axes.xaxis.set_major_formatter(tick)
    y, ends = np.arange(len(rows)), cycles.cumsum(axis=1)
    for part, (title, colour) in enumerate(PARTS):
        starts = ends[:, part] - cycles[:, part]
        style.boxes(axes, starts, ends[:, part], y - 0.34, y + 0.34, color=colour, gid=str(title))

    blamed = _blamed(run)
    colours = [FAULT if line.site in blamed else INK for line in chosen] + [MUTED]
    for row, total in enumerate(totals):
        level = down + ROW * (row + 0.5)
        look = {"color": colours[row], "family": MONO, "fontsize": SMALL_POINTS}
        write_cells(picture, MARGIN, level, texts[row], **look)
        weight = "bold" if total == totals.max() > 0 else "normal"
        share = percent(total / (totals.sum() or 1))
        picture.write(8.38, level, figure(total), ha="right", fontweight=weight)
        picture.write(8.9, level, share, ha="right", fontweight=weight)
    if not rows:
        picture.write(MARGIN, down + ROW / 2, tr("No line issued an instruction."), color=MUTED)
    return [part for part, column in zip(PARTS, cycles.T, strict=True) if column.any()]


def _source_order(line: LineCost) -> tuple[int, str, int]:
    """Shorter places come first, so that cell 7 stands before cell 12."""
    return len(line.site.place), line.site.place, line.site.line


def _blamed(run: Run) -> set[Site]:
    fault = fault_of(run)
    return {site for _, site in fault.lines} if fault else set()


def _source_texts(run: Run, chosen: list[LineCost]) -> list[_Cells]:
    """Each line's number and text, with its cell or file if they are not all from one."""
    sites, blamed = [line.site for line in chosen], _blamed(run)
    several = len({site.place for site in sites}) > 1
    places = [line_name(site) if several else str(site.line) for site in sites]
    width = max(map(columns, places), default=0)
    room = int(_CODE_INCHES / advance("0", SMALL_POINTS, family=MONO)) - width
    codes = (f"{'✖' if site in blamed else ' '} {code_of(site, run.spelling)}" for site in sites)
    return [
        [(place, Column(width, right=True)), (cut(code, room), Column(0))]
        for place, code in zip(places, codes, strict=True)
    ]


def _width_of(cells: _Cells) -> float:
    *before, (last, _) = cells
    return mono_width(" " * sum(column.width for _, column in before) + last, SMALL_POINTS)


def line_name(site: Site) -> str:
    return f"{cut(str(site.place), 12)}:{site.line}"


def code_of(site: Site, spelling: Spelling) -> str:
    """The line's text, without a comment that no font can draw."""
    comment = r"\s*#.*" if spelling is PYTHON else r"\s*(//.*|/\*.*?(\*/|$))"
    text = site.text if drawable(site.text) == site.text else re.sub(comment, "", site.text)
    return text or tr("(source not available)")


def _others(run: Run, chosen: list[LineCost]) -> list[LineCost]:
    sites = {line.site for line in chosen}
    return [line for line in run.profile.lines if line.site not in sites]


def _parts(line: LineCost, misses: dict[Site, float]) -> list[float]:
    scalar, *rest = (line.cycles[PIPE_NAMES[pipe]] for pipe in LANES)
    missed = min(misses.get(line.site, 0.0), line.cycles[PIPE_NAMES[S]])
    return [scalar - missed, missed, *rest]


def _miss_cycles(run: Run) -> dict[Site, float]:
    each = run.timeline.scalar_miss_ns * run.chip.clock_mhz / 1000
    cycles: defaultdict[Site, float] = defaultdict(float)
    for record in run.trace:
        if isinstance(record, ScalarOps):
            cycles[record.site] += record.work.misses * each
    return cycles


def _divisor(per: tuple[float, str] | None) -> tuple[float, Message]:
    if per is None:
        return 1, CYCLES
    if not isinstance(per, tuple | list) or len(per) != 2:
        raise TypeError(
            tr('per must be a count and a noun, as in (65536, "key"), not {per!r}', per=per)
        )
    if finite(N_("the count in per"), per[0]) <= 0:
        raise ValueError(tr("the count in per must be above 0, not {count}", count=per[0]))
    return per[0], N_("cycles per {thing}", thing=cut(as_label(per[1]), 16))
