"""How a launch's work is shared among the cores."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ascend_sim.display.palette import FAINT, FAULT, INK
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.runtime.run import Run
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunLike, as_run
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.faults import fault_of, remarks_height, write_remarks
from ascend_sim.viz.drawing.style import COLOURS, LANES, LINE, MARGIN, TITLES, Picture
from ascend_sim.viz.drawing.text import Words, cut, figure, percent, tick
from ascend_sim.viz.drawing.wording import (
    LAUNCH_OVERHEAD,
    MODELLED_TIME,
    dotted,
    modelled,
    n_blocks,
)

MOST_GROUPED = 16  # cores whose pipes are drawn as bars; more become lines
MOST_ROUNDS = 40  # drawn one by one
BLOCK_COLOUR = "#5B6B7C"
_FEWEST_PLACES = 4


@legible
def core_load(run: RunLike) -> Picture:
    """Draw when each core ran its blocks and ended, and how long each of its pipes was busy."""
    run = as_run(run)
    picture = Picture(5.25 + remarks_height(run))
    picture.headline(0.2, tr("Load on each core in {name}", name=cut(run.name, 40)))
    picture.write(MARGIN, 0.2 + LINE, dotted(modelled(run.duration_us), sharing(run)))
    down = write_remarks(picture, 0.2 + 2 * LINE, run) + 0.1

    picture.write(0.9, down, tr("When each core ran"))
    entries = [("■", BLOCK_COLOUR, N_("a block"))]
    if run.chip.cores < run.blocks <= MOST_ROUNDS * run.chip.cores:
        entries.append(("■", style.tint(BLOCK_COLOUR, 0.55), N_("every second round")))
    entries += [("■", FAINT, LAUNCH_OVERHEAD), ("╌", INK, N_("the launch ends"))]
    picture.key(2.6, down, entries)
    draw_blocks(picture.panel_at(0.9, down + 0.15, 7.9, 1.7), run)
    down += 2.45
    picture.write(0.9, down, tr("How busy its pipes were"))
    picture.key(2.9, down, [("■", COLOURS[pipe], TITLES[pipe]) for pipe in LANES])
    _draw_busy(picture.panel_at(0.9, down + 0.15, 7.9, 1.45), run)
    return picture


def sharing(run: Run) -> str:
    cores, times = run.profile.cores_used, np.array(run.profile.core_time_ns)
    words = blocks_on_cores(run)
    if run.blocks > cores:
        words = tr("{blocks}, in {rounds:,} rounds", blocks=words, rounds=-(-run.blocks // cores))
    if cores > 1 and times.any():
        excess = times.max() / times.mean() - 1
        longest = N_(
            "the longest, core {core}, runs {excess} over the mean",
            core=times.argmax(),
            excess=percent(excess),
        )
        return dotted(words, longest if excess >= 0.01 else N_("evenly loaded"))
    return words


def blocks_on_cores(run: Run) -> str:
    words = N_("{blocks} on {used} of {cores} cores", blocks=n_blocks(run.blocks))
    return words.text({"used": run.profile.cores_used, "cores": run.chip.cores})


def draw_blocks(axes: Axes, run: Run) -> None:
    """One column for each core, with time going up."""
    cores, fault = run.profile.cores_used, fault_of(run)
    start, end = np.array(run.timeline.blocks).T / 1000
    rounds, core = np.divmod(np.arange(run.blocks), cores)
    # A failed launch never began its later blocks.
    began = np.isin(np.arange(run.blocks), list(run.buffers))
    start, end, last_end = start * began, end * began, np.zeros(cores)
    np.maximum.at(last_end, core, end)
    columns, half = np.arange(cores), 0.4
    style.boxes(axes, columns - half, columns + half, 0, last_end, color=FAINT)
    # A block too short to see would leave its core looking unused.
    least = run.duration_us / 150
    if rounds[-1] < MOST_ROUNDS:
        shades = np.array([BLOCK_COLOUR, style.tint(BLOCK_COLOUR, 0.55)])[rounds % 2]
        if fault:
            shades[fault.block] = FAULT
        start = np.minimum(start, end - least * began)
        style.boxes(axes, core - half, core + half, start, end, facecolor=shades, gid="blocks")
    else:
        # Too many rounds to tell apart: the more of its time a core spent in blocks, the darker.
        inside = np.array(run.profile.core_time_ns) / 1000 / (last_end - start[:cores] + least)
        shades = np.array([style.tint(BLOCK_COLOUR, max(share, 0.25)) for share in inside])
        if fault:
            shades[fault.block % cores] = FAULT
        style.boxes(axes, columns - half, columns + half, start[:cores], last_end, facecolor=shades)
    axes.axhline(run.duration_us, color=INK, lw=0.9, ls=(0, (4, 3)), gid="end")
    if axes.bbox.width / max(cores, _FEWEST_PLACES) > 45:
        for column, time in enumerate(last_end):
            look = {"va": "bottom", "bbox": {"facecolor": "white", "linewidth": 0, "pad": 0.5}}
            style.label(axes, column, time + 0.025 * run.duration_us, f"{figure(time)} µs", **look)
    _core_axes(axes, cores, 1.14 * run.duration_us, MODELLED_TIME)


def _draw_busy(axes: Axes, run: Run) -> None:
    busy = np.array(run.profile.core_busy_ns) / 1000
    cores = np.arange(len(busy))
    for lane, pipe in enumerate(LANES):
        look: dict[str, Any] = {"color": COLOURS[pipe], "gid": f"busy {pipe}"}
        if cores.size <= MOST_GROUPED:
            left = cores - 0.4 + 0.2 * lane
            style.boxes(axes, left, left + 0.19, 0, busy[:, pipe], **look)
        else:
            axes.plot(cores, busy[:, pipe], marker="o", ms=3, lw=1.2, clip_on=False, **look)
    _core_axes(axes, cores.size, 1.08 * busy.max(), N_("modelled busy (µs)"))


def _core_axes(axes: Axes, cores: int, top: float, y_label: Words) -> None:
    spare = max(_FEWEST_PLACES - cores, 0) / 2
    axes.set(xlim=(-0.6 - spare, cores - 0.4 + spare), ylim=(0, top or 1))
    axes.set(xlabel=Np_("axis", "core"), ylabel=y_label)
    step = 1
    while cores / step > axes.bbox.width / 40:
        step *= 2
    axes.set_xticks(range(0, cores, step))
    axes.locator_params(axis="y", nbins=4)
    axes.yaxis.set_major_formatter(tick)
