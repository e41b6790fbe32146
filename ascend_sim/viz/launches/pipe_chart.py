"""The pipeline picture: one block of each run, lane by lane, on a shared time axis."""

from ascend_sim.display.palette import FAINT, FAULT, INK, MUTED
from ascend_sim.i18n import Np_, tr
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import MTE2, V
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunsLike, as_runs, choose_block, finite
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.faults import fault_of, remarks_height, write_remarks
from ascend_sim.viz.drawing.style import COLOURS, FONT_POINTS, LANES, LINE, MARGIN, TITLES, Picture
from ascend_sim.viz.drawing.text import fit, percent, text_width
from ascend_sim.viz.drawing.wording import dotted, modelled
from ascend_sim.viz.launches.activity import activity_of
from ascend_sim.viz.launches.lanes import PipeLanes, time_axis

MOST_RUNS = 8
LEFT, WIDTH, LANE = 1.25, 6.9, 0.36
_HEADING, _TICKS = 0.34, 0.26


@legible
def pipeline(
    runs: RunsLike,
    block: int | None = None,
    start_us: float | None = None,
    stop_us: float | None = None,
) -> Picture:
    """Draw what each pipe of one block did and when, and what it waited for.

    `runs` is one run, or a dict of up to eight by label. `block` is 0 if left out, or the block at
    fault in a failed run. `start_us` and `stop_us` zoom in, in modelled microseconds.
    """
    labelled = as_runs(runs, MOST_RUNS)
    block = choose_block(block, *labelled.values())
    start, stop = whole_span(*labelled.values())
    if stop_us is not None:
        start, stop = 0.0, finite("stop_us", stop_us)
    if start_us is not None:
        start = finite("start_us", start_us)
    if stop - start < 1e-6:
        raise ValueError(
            tr(
                "start_us must be less than stop_us, but they are {start:g} and {stop:g}",
                start=start,
                stop=stop,
            )
        )

    remarks = sum(map(remarks_height, labelled.values()))
    picture = Picture(len(labelled) * (_HEADING + 4 * LANE + _TICKS) + remarks + 0.56)
    down, aggregated = 0.0, False
    for place, (name, run) in enumerate(labelled.items(), 1):
        _write_heading(picture, down + 0.2, name, run, block)
        down = write_remarks(picture, down + 0.2 + LINE, run) - 0.06
        axes = picture.panel_at(LEFT, down, WIDTH, 4 * LANE)
        time_axis(axes, start, stop)
        if place < len(labelled):
            axes.set_xlabel("")
        if block < run.blocks:
            activity = activity_of(run, block)
            lanes = PipeLanes(axes, run, activity, start, stop)
            lanes.draw()
            aggregated |= lanes.aggregated
            for lane, pipe in enumerate(LANES):
                level = down + (lane + 0.5) * LANE
                busy = tr("{share} busy", share=percent(activity.shares[pipe]))
                picture.write(LEFT - 0.08, level, TITLES[pipe], ha="right")
                picture.write(style.WIDTH_INCHES - 0.06, level, busy, ha="right")
        else:
            style.bare(axes)
            style.label(
                axes, (start + stop) / 2, 0.5, tr("this launch has no block {block}", block=block)
            )
        down += 4 * LANE + _TICKS
    _write_key(picture, down + 0.38, aggregated, any(map(fault_of, labelled.values())))
    return picture


def whole_span(*runs: Run) -> tuple[float, float]:
    """A time axis that holds all that the runs did, and no more launch overhead than a quarter."""
    began = min(run.timeline.overhead_ns for run in runs) / 1000
    work = max(max(run.duration_us for run in runs) - began, 0.05)
    start = max(began - work / 3, 0.0)
    return start, start + 1.01 * (began + work - start)


def _write_heading(picture: Picture, down: float, name: str, run: Run, block: int) -> None:
    name = fit(name, 3.2, FONT_POINTS + 1, bold=True)
    picture.headline(down, name)
    facts = modelled(run.duration_us)
    if block < run.blocks > 1:
        facts = dotted(facts, tr("block {block:,} of {blocks:,}", block=block, blocks=run.blocks))
    if block < run.blocks and activity_of(run, block).summed:
        facts = dotted(facts, tr("scalar loops are summed by line"))
    picture.write(MARGIN + text_width(name, FONT_POINTS + 1, bold=True) + 0.15, down, facts)


def _write_key(picture: Picture, down: float, aggregated: bool, faulty: bool) -> None:
    entries: list[style.Legend] = [
        ("■", COLOURS[V], ""),
        ("■", style.tint(COLOURS[V], 0.55), tr("even and odd tiles")),
        ("━", COLOURS[MTE2], tr("a wait, coloured as the pipe waited for")),
        ("↓", INK, tr("what ended it")),
        ("■", FAINT, Np_("legend", "launch")),
    ]
    if aggregated:
        entries[3] = ("▟", MUTED, tr("dense pipe: height is busy share"))
    if faulty:
        entries.append(("✖", FAULT, Np_("legend", "fault")))
    picture.key(0.5 if aggregated else LEFT, down, entries)
