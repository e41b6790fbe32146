"""The dashboard: a whole profile in one picture, in the order it should be read."""

from matplotlib.patches import Rectangle

from ascend_sim.display.palette import MUTED, PALE
from ascend_sim.i18n import tr
from ascend_sim.profiler.measurements import WaitCost
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import PIPE_LABELS, PIPE_NAMES
from ascend_sim.trace.sites import Site
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunLike, as_run
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.faults import remarks_height, write_remarks
from ascend_sim.viz.drawing.style import COLOURS, FONT_POINTS, LANES, LINE, MARGIN, TITLES, Picture
from ascend_sim.viz.drawing.text import cut, figure, percent, wrap
from ascend_sim.viz.drawing.wording import (
    modelled,
)
from ascend_sim.viz.launches.core_chart import blocks_on_cores, draw_blocks
from ascend_sim.viz.launches.line_chart import CYCLES, draw_lines, line_name, rows_height

LINES_SHOWN = 5
WAITS_SHOWN = 4
_ROW = 0.25
_PROSE_INCHES = 8.45


@legible
def dashboard(run: RunLike) -> Picture:
    """Draw a run's time and verdict, its pipes and cores, costliest lines and longest waits."""
    run = as_run(run)
    profile, verdict = run.profile, _verdict_lines(run)
    lines, waits = profile.lines[:LINES_SHOWN], profile.waits[:WAITS_SHOWN]
    prose = remarks_height(run) + LINE * len(verdict)
    picture = Picture(4.0 + prose + rows_height(run, lines) + _ROW * max(len(waits), 1))

    picture.headline(
        0.2, tr("{name}: {time}", name=cut(run.name, 40), time=modelled(run.duration_us))
    )
    where = tr("{cores} of the {chip}", cores=blocks_on_cores(run), chip=cut(run.chip.name, 12))
    picture.write(8.88, 0.2, where, ha="right", color=MUTED)
    down = write_remarks(picture, 0.2 + LINE, run) + 0.14
    _plate(picture, MARGIN, down - 0.16, 8.76, LINE * len(verdict) + 0.12, PALE)
    for row, line in enumerate(verdict):
        picture.write(0.25, down + LINE * row, line, fontweight="normal" if row else "bold")

    down += LINE * len(verdict) + 0.2
    picture.headline(down, tr("How busy the pipes were"))
    _draw_utilisation(picture, down + 0.18, run)
    picture.headline(down, tr("When each core ran"), left=4.3)
    draw_blocks(picture.panel_at(5.1, down + 0.18, 3.75, 1.3), run)

    down += 2.1
    picture.headline(down, tr("Most expensive lines"))
    used = draw_lines(picture, down + 0.16, run, lines, 1, CYCLES)
    picture.key(2.2, down, [("■", colour, title) for title, colour in used])

    down += rows_height(run, lines) + 0.82
    picture.headline(down, tr("Longest waits"))
    _draw_waits(picture, down, run, waits)
    return picture


def _verdict_lines(run: Run) -> list[str]:
    if run.error:
        return [
            tr("No verdict: fix the error first. The figures cover the launch up to the fault.")
        ]
    verdict = run.profile.verdict
    return [
        tr("Bottleneck: {name}", name=verdict.bottleneck.shown),
        *wrap(verdict.reason, _PROSE_INCHES, FONT_POINTS, 3),
        *wrap(tr("Try: {advice}", advice=verdict.advice), _PROSE_INCHES, FONT_POINTS, 3),
    ]


def _draw_utilisation(picture: Picture, down: float, run: Run) -> None:
    axes = picture.panel_at(1.3, down, 2.3, 1.3)
    style.bare(axes)
    axes.set(xlim=(0, 1), ylim=(3.5, -0.5), xlabel=tr("share of the cores' modelled time"))
    axes.set_xticks([0, 0.5, 1], ["0", "50%", "100%"])
    ratios = run.ratios
    for lane, pipe in enumerate(LANES):
        share, level = ratios[PIPE_NAMES[pipe]], down + 1.3 * (lane + 0.5) / 4
        look = {"facecolor": [PALE, COLOURS[pipe]], "gid": f"ratio {pipe}"}
        style.boxes(axes, 0, [1, share], lane - 0.35, lane + 0.35, **look)
        picture.write(1.22, level, TITLES[pipe], ha="right")
        picture.write(4.05, level, percent(share), ha="right")


def _draw_waits(picture: Picture, down: float, run: Run, waits: list[WaitCost]) -> None:
    """Each bar is the share of the cores' time for which the waiting pipe stood there."""
    if not waits:
        picture.write(MARGIN, down + _ROW, tr("No pipe had to wait."), color=MUTED)
        return
    look = {"color": MUTED, "fontsize": style.SMALL_POINTS}
    picture.write(
        8.9, down, tr("modelled cycles, and share of the cores' time"), ha="right", **look
    )
    several = len({line.site.place for line in run.profile.lines}) > 1

    def at(site: Site) -> str:
        return line_name(site) if several else tr("line {line}", line=site.line)

    spelled = run.spelling.call
    for row, wait in enumerate(waits, 1):
        level, pipe, cause = down + _ROW * row, PIPE_NAMES.index(wait.pipe), wait.cause
        awaited = tr("the other blocks") if wait.op == "sync_all" else tr("a flag")
        if cause:
            awaited = tr(
                "{pipe}'s {call} ({line})",
                pipe=PIPE_LABELS[cause.pipe],
                call=spelled(cause.op),
                line=at(cause.site),
            )
        words = tr(
            "{pipe} waits at {call} ({line}) for {awaited}",
            pipe=PIPE_LABELS[pipe],
            call=spelled(wait.op),
            line=at(wait.site),
            awaited=awaited,
        )
        picture.write(MARGIN, level, "■", color=COLOURS[pipe])
        picture.write(MARGIN + 0.18, level, words, room=5.9)
        share = min(wait.cycles / run.profile.core_cycles, 1.0)
        _plate(picture, 6.3, level - 0.08, 1.05, 0.16, PALE)
        colour = COLOURS[cause.pipe] if cause else MUTED
        _plate(picture, 6.3, level - 0.08, 1.05 * share, 0.16, colour)
        picture.write(8.38, level, figure(wait.cycles), ha="right")
        picture.write(8.9, level, percent(share), ha="right")


def _plate(
    picture: Picture, left: float, down: float, width: float, height: float, colour: str
) -> None:
    corner = (left, picture.get_figheight() - down - height)
    inches = picture.dpi_scale_trans
    picture.add_artist(Rectangle(corner, width, height, transform=inches, fc=colour, zorder=0))
