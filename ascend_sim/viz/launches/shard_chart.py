"""A launch on the AI CPU: when each shard ran, and where in the output its elements landed."""

from itertools import pairwise
from typing import Any, cast

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex

from ascend_sim.aicpu.run import Cost, CpuRun, Stretch
from ascend_sim.display.palette import FAULT, GREY, INK, MUTED
from ascend_sim.i18n import N_, Np_, tr, trn
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import RunLike, as_run
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.faults import fault_lines, write_fault
from ascend_sim.viz.drawing.style import LINE, MARGIN, Picture
from ascend_sim.viz.drawing.text import cut, percent, tick
from ascend_sim.viz.drawing.wording import (
    dotted,
    n_cores,
)

_LEFT, _WIDTH, _LANE = 0.95, 7.85, 0.25
_MOST_PIECES, _MOST_MARKS = 600, 200


@legible
def shard_timeline(run: RunLike) -> Picture:
    """Draw each core's shards in time, and which shard each part of the first output came from.

    A shard's colour says where its items lie in the range, so an output in order runs from dark
    to light.
    """
    cpu = cast(CpuRun, as_run(run, unit="aicpu"))
    cores = max(stretch.core for stretch in cpu.stretches) + 1
    name, writers = next(iter(cpu.writers.items()), ("", np.zeros(0, int)))
    shown = bool(cpu.shards and (writers >= 0).any())
    picture = Picture(1.55 + LINE * len(fault_lines(cpu)) + _LANE * cores + 1.5 * shown)
    title = N_("{name}: {shards} on {cores}, {time:,.1f} µs estimated", name=cut(cpu.name, 40))
    picture.headline(
        0.2, title.given(shards=cpu.shards_in_words, cores=n_cores(cores), time=cpu.duration_us)
    )
    costs = cpu.costs_us
    total = sum(costs.values()) or 1
    parts = [
        f"{Cost(cause).shown} {percent(us / total)}"
        for cause, us in costs.items()
        if us > total / 200
    ]
    launch = tr("launch {time:g} µs, not drawn", time=cpu.chip.aicpu_launch_ns / 1000)
    picture.write(MARGIN, 0.2 + LINE, dotted(launch, *parts))
    down = write_fault(picture, 0.2 + 2 * LINE, cpu)
    entries = [
        ("■", GREY, tr("the kernel's own code")),
        ("■", _colour(cpu.shards[0]) if cpu.shards else INK, tr("a shard, with its number")),
    ]
    picture.key(_LEFT, down + 0.05, [*entries, ("◆", FAULT, tr("an atomic"))])
    _draw_cores(picture, down + 0.22, cpu, cores)
    if shown:
        _draw_output(picture, down + 0.85 + _LANE * cores, cpu, name, writers)
    return picture


def _colour(stretch: Stretch) -> str:
    if stretch.shard is None:
        return GREY
    return to_hex(colormaps["viridis"](sum(stretch.items) / (2 * stretch.of_items)))


def _draw_cores(picture: Picture, down: float, run: CpuRun, cores: int) -> None:
    axes = picture.panel_at(_LEFT, down, _WIDTH, _LANE * cores)
    began = run.chip.aicpu_launch_ns / 1000
    span = max(run.duration_us - began, 0.01)
    axes.set(xlim=(began, began + 1.01 * span), ylim=(cores - 0.5, -0.5))
    axes.set_xlabel(tr("estimated time since the launch (µs)"))
    style.name_rows(axes, range(cores), [tr("core {core}", core=core) for core in range(cores)])
    axes.xaxis.set_major_formatter(tick)
    starts, ends, lanes = np.array([(s.start / 1e3, s.end / 1e3, s.core) for s in run.stretches]).T
    colours = [_colour(stretch) for stretch in run.stretches]
    is_shard = np.array([stretch.shard is not None for stretch in run.stretches])
    ends = np.maximum(ends, starts + span / 500 * is_shard)
    style.boxes(axes, starts, ends, lanes - 0.4, lanes + 0.4, facecolor=colours, gid="stretches")
    for stretch, start, end, colour in zip(run.stretches, starts, ends, colours, strict=True):
        if stretch.shard is not None and end - start > span / 45:
            look = {"color": style.ink_on(colour), "ha": "left"}
            style.label(axes, start + span / 250, stretch.core, str(stretch.shard), **look)
    marks = [
        (ns / 1000, s.core)
        for s in run.stretches
        for ns in s.atomics[:: 1 + len(s.atomics) * len(run.stretches) // _MOST_MARKS]
    ]
    if marks:
        x, y = np.transpose(marks)
        axes.scatter(x, y, 26, FAULT, marker="D", ec="white", lw=0.6, gid="atomics")


def _draw_output(picture: Picture, down: float, run: CpuRun, name: str, writers: Any) -> None:
    """The range that the shards share above, the output below, and a ribbon for each piece."""
    sample = writers[:: 1 + writers.size // 100_000]
    edges = np.flatnonzero(np.diff(sample, prepend=-2, append=-2))
    pieces = [
        (run.stretches[sample[a]], a / sample.size, b / sample.size)
        for a, b in pairwise(edges)
        if sample[a] >= 0
    ]
    places = [stretch.items[0] / stretch.of_items for stretch, *_ in pieces if stretch.of_items]
    in_order = places == sorted(places)
    verdict = N_("{name} has {elements}, in the shards' order")
    if not in_order:
        verdict = N_("{name} has {elements}, NOT in the shards' order")
    elements = trn("{count:,} element", "{count:,} elements", writers.size)
    text = verdict.given(name=name, elements=elements)
    picture.write(_LEFT, down + 0.05, text, fontweight="bold", color=INK if in_order else FAULT)
    picture.write(_LEFT - 0.1, down + 0.36, Np_("of a shard", "items"), ha="right", color=MUTED)
    picture.write(_LEFT - 0.1, down + 1.24, cut(name, 10), ha="right", color=MUTED)
    axes = picture.panel_at(_LEFT, down + 0.23, _WIDTH, 1.14)
    style.blank(axes, (0, 1), (1, 0))
    ranges = {stretch.of_items for stretch, *_ in pieces}
    pieces = pieces[:: 1 + len(pieces) // _MOST_PIECES]
    sources = {
        s.items: (s, s.items[0] / s.of_items, s.items[1] / s.of_items)
        for s in run.shards
        if s.of_items in ranges
    }
    for gid, top, bottom, bars in (
        ("items", 0, 0.22, list(sources.values())),
        ("output", 0.78, 1, pieces),
    ):
        colours = [_colour(stretch) for stretch, *_ in bars]
        lefts, rights = [bar[1] for bar in bars], [bar[2] for bar in bars]
        style.boxes(axes, lefts, rights, top, bottom, facecolor=colours, gid=gid)
        for (stretch, left, right), colour in zip(bars, colours, strict=True):
            if stretch.shard is not None and right - left > 0.02:
                middle = ((left + right) / 2, (top + bottom) / 2)
                style.label(axes, *middle, str(stretch.shard), color=style.ink_on(colour))
    joined = [(s, left, right) for s, left, right in pieces if s.of_items]
    ribbons = [
        [(sources[s.items][1], 0.24), (sources[s.items][2], 0.24), (right, 0.76), (left, 0.76)]
        for s, left, right in joined
    ]
    alpha = 0.35 if len(joined) < 50 else 0.05
    colours = [_colour(stretch) for stretch, *_ in joined]
    axes.add_collection(PolyCollection(ribbons, facecolor=colours, alpha=alpha, lw=0))
