"""The paths by which data reaches a thread, and the sectors of GM that one warp touches."""

from matplotlib.collections import LineCollection

from ascend_sim.display.palette import GREY, INK, MUTED, ORANGE
from ascend_sim.i18n import listed, tr, trn
from ascend_sim.machine.chips import CHIPS, KIB, MIB, SIMT_LINE_BYTES, WARP_THREADS
from ascend_sim.runtime.run import Run
from ascend_sim.timing.warps import warps_of
from ascend_sim.trace.pipes import MTE2, MTE3, S, V
from ascend_sim.trace.threads import SimtCall
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunsLike, as_runs
from ascend_sim.viz.drawing.diagram import Diagram
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import COLOURS, DATA_CACHE_COLOUR, MARGIN, Picture, tint

_MOST_RUNS = 4
_LINES_DRAWN = 64


@legible
def paths_diagram() -> Picture:
    """Draw the three kinds of code on a vector core of the 950, and each one's way to GM."""
    chip, diagram = CHIPS["950"], Diagram(4.75)
    shared = tr("HBM, behind {size} MiB of L2 that all cores share", size=chip.l2_bytes // MIB)
    diagram.memory((0.12, 4.0), (8.76, 0.62), "GM", shared)
    diagram.box((0.12, 0.1), (8.76, 3.6), "white", edge=INK)
    diagram.title(0.25, 0.28, tr("One vector core"), ha="left")

    own_code = tr("the kernel's own code,\non pipe S")
    diagram.box((0.3, 0.5), (2.2, 0.85), COLOURS[S], "MainScalar", own_code)
    vectors = tr("vector calls, on pipe V;\nregisters of 256 B")
    diagram.box((2.95, 0.5), (2.2, 0.85), COLOURS[V], tr("SIMD function"), vectors)
    threads = tr(
        "up to {count:,} threads, on pipe V;\neach has registers of its own", count=chip.max_threads
    )
    diagram.box((5.5, 0.5), (3.2, 0.85), COLOURS[V], tr("SIMT function"), threads)

    diagram.memory(
        (0.3, 1.95), (1.35, 0.85), tr("scalar cache"), tr("64 B cache lines,\nwrite-back")
    )
    total = (chip.ub_bytes + chip.ub_reserved_bytes) // KIB
    diagram.box((1.9, 1.85), (6.15, 1.05), "none", edge=MUTED)
    diagram.memory(
        (2.0, 1.95), (4.1, 0.85), "UB", tr("static and dynamic arrays, and a TPipe's buffers")
    )
    diagram.box(
        (6.2, 1.95),
        (1.75, 0.85),
        DATA_CACHE_COLOUR,
        "Data Cache",
        tr("128 B cache lines,\nwrite-through"),
    )
    diagram.text(5.55, 3.03, tr("one memory of {size} KiB", size=total), color=MUTED)

    for x, top, bottom, pipe in (
        (0.97, 1.35, 1.95, S), (0.97, 2.8, 4.0, S), (2.25, 1.35, 1.95, S), (4.05, 1.35, 1.95, V),
        (5.8, 1.35, 1.95, V), (7.07, 1.35, 1.95, V), (7.07, 2.8, 4.0, V), (8.4, 1.35, 4.0, V),
    ):  # fmt: skip
        diagram.arrow((x, top), (x, bottom), colour=COLOURS[pipe], both=True)
    diagram.text(8.33, 3.32, tr("atomics\nand volatile"), ha="right", color=MUTED)
    for x, pipe, name, ends in ((2.9, MTE2, "MTE2", (4.0, 2.8)), (3.9, MTE3, "MTE3", (2.8, 4.0))):
        diagram.arrow((x, ends[0]), (x, ends[1]), colour=COLOURS[pipe], linewidth=2.6)
        diagram.title(x + 0.1, 3.35, name, ha="left")
    return diagram.picture


@legible
def warp_lines(runs: RunsLike, array: str) -> Picture:
    """Draw where the 32 threads of a warp go in their first access to an array of GM."""
    chosen = as_runs(runs, _MOST_RUNS)
    picture = Picture(1.35 * len(chosen) + 0.1)
    for place, (name, run) in enumerate(chosen.items()):
        starts, down = _first_access(run, array), 1.35 * place + 0.2
        lines = [start // SIMT_LINE_BYTES for start in starts]
        first, span = min(lines), max(max(lines) - min(lines) + 1, WARP_THREADS)
        warp = trn("{count:,} thread", "{count:,} threads", len(starts))
        text = tr(
            "{name}: {threads} touch {sectors}",
            name=name,
            threads=warp,
            sectors=_sectors(len(set(lines))),
        )
        picture.headline(down, text, room=8.5)
        picture.write(MARGIN, down + 0.27, tr("threads"), color=MUTED)
        picture.write(MARGIN, down + 0.87, _sectors(span), color=MUTED)
        axes = picture.panel_at(1.3, down + 0.17, 7.55, 0.8)
        style.blank(axes, (0, 1), (1, 0))
        lanes = [(lane + 0.5) / WARP_THREADS for lane in range(len(starts))]
        axes.scatter(lanes, [0.12] * len(lanes), s=45, color=COLOURS[V], zorder=3)
        goals = [(start / SIMT_LINE_BYTES - first) / span for start in starts]
        threads = [[(x, 0.12), (goal, 0.76)] for x, goal in zip(lanes, goals, strict=True)]
        axes.add_collection(LineCollection(threads, color=GREY, lw=0.7))
        cells = span if span <= _LINES_DRAWN else 1
        edges = [cell / cells for cell in range(cells + 1)]
        look = {"edgecolor": "white", "linewidth": 1}
        style.boxes(axes, edges[:-1], edges[1:], 0.76, 1, facecolor=tint(GREY, 0.4), **look)
        lefts = [(line - first) / span for line in set(lines)]
        rights = [left + max(1 / span, 0.005) for left in lefts]
        style.boxes(axes, lefts, rights, 0.76, 1, facecolor=ORANGE, gid="touched", **look)
    return picture


def _sectors(count: int) -> str:
    return trn("{count:,} sector", "{count:,} sectors", count)


def _first_access(run: Run, array: str) -> list[int]:
    names = set()
    for call in (record for record in run.trace if isinstance(record, SimtCall)):
        for warp in warps_of(call.work, run.chip):
            for request in warp.requests:
                if (first := request.lanes[0]).mode and first.region.memory >= 0:
                    if first.region.name == array:
                        return [lane.start for lane in request.lanes]
                    names.add(first.region.name)
    touched = listed(sorted(names)) or tr("none")
    raise ValueError(
        tr(
            "no thread of {name} touches {array!r} in GM; the arrays they touch: {touched}",
            name=run.name,
            array=array,
            touched=touched,
        )
    )
