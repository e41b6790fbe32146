"""Diagrams of the chip, of a queue and of UB's blocks, drawn from the chip table."""

import numpy as np

from ascend_sim.display.palette import FAINT, FAULT, GREY, INK, MUTED, PALE, YELLOW
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.machine.chips import (
    BLOCK_BYTES,
    BLOCKS_PER_REPEAT,
    KIB,
    MIB,
    REPEAT_BYTES,
    Chip,
    as_chip,
)
from ascend_sim.trace.pipes import MTE2, MTE3, PIPE_LABELS, S, V
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.diagram import Diagram
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import COLOURS, FONT_POINTS, SMALL_POINTS, Picture, tint
from ascend_sim.viz.drawing.text import Words

_ALIGNED = N_("x[{index}:] of an int64 tensor starts at byte {byte}, on a 32 B boundary")
_MISALIGNED = N_("x[{index}:] of an int64 tensor starts at byte {byte}, inside a 32 B block")


@legible
def chip_diagram(chip: str | Chip = "950") -> Picture:
    """Draw the host, the NPU with its memories and cores, and one vector core opened up."""
    chip, diagram = as_chip(chip), Diagram(6.15)
    _draw_device(diagram, chip)
    _draw_vector_core(diagram, chip)
    return diagram.picture


def _draw_device(diagram: Diagram, chip: Chip) -> None:
    diagram.box((0.12, 0.95), (1.05, 1.1), FAINT, Np_("diagram", "Host"), tr("CPU and\nits memory"))
    diagram.box((1.8, 0.1), (7.08, 2.5), "white", edge=MUTED)
    diagram.title(1.95, 0.28, tr("The NPU (Ascend {chip})", chip=chip.name), ha="left")
    diagram.arrow((1.17, 1.5), (1.95, 1.5), both=True)
    diagram.text(1.5, 1.35, Np_("diagram", "link"))
    hbm = tr("global memory\n(GM)\n{speed:,.0f} GB/s", speed=chip.hbm_gb_s)
    lone = chip.cores == 1  # as on the 310B, which has no HBM either
    diagram.memory((1.95, 0.5), (1.2, 1.95), "DRAM" if lone else "HBM", hbm)
    diagram.arrow((3.15, 1.5), (3.5, 1.5), both=True)
    l2 = tr("{size:g} MiB,\nshared by\nall cores", size=chip.l2_bytes / MIB)
    diagram.memory((3.5, 0.5), (0.95, 1.95), tr("L2 cache"), l2)
    diagram.arrow((4.45, 0.73), (4.85, 0.73), both=True)
    diagram.box(
        (4.85, 0.5),
        (3.88, 0.46),
        FAINT,
        "AI CPU",
        tr("ordinary cores, for work with many branches"),
    )
    diagram.arrow((4.45, 1.85), (6.97 if lone else 4.85, 1.85), both=True)
    count = tr(
        "{pairs} AI Cores, with {cores} vector cores in all",
        pairs=(chip.cores + 1) // 2,
        cores=chip.cores,
    )
    diagram.text(6.79, 1.13, tr("1 AI Core, with 1 vector core") if lone else count)
    for x in (6.97,) if lone else (4.85, 6.97):
        diagram.box((x, 1.27), (1.76, 1.18), PALE, edge=GREY)
        diagram.title(x + 0.88, 1.41, "AI Core")
        diagram.box((x + 0.08, 1.55), (1.6, 0.3), FAINT, note=tr("cube unit (matrices)"))
        for left in (x + 0.91,) if lone else (x + 0.08, x + 0.91):
            opened = left > 7.8
            fill, edge = tint(COLOURS[V], 0.3), INK if opened else "none"
            diagram.box((left, 1.92), (0.77, 0.45), fill, note=tr("vector\ncore"), edge=edge)
    if not lone:
        diagram.title(6.79, 1.85, "…")
    diagram.axes.fill(
        [7.88, 8.65, 8.88, 1.8], [2.37, 2.37, 3.0, 3.0], color=COLOURS[V], alpha=0.12, lw=0
    )


def _draw_vector_core(diagram: Diagram, chip: Chip) -> None:
    diagram.box((1.8, 3.0), (7.08, 3.05), "white", edge=INK)
    diagram.title(
        1.95, 3.18, tr("One vector core, at {clock:g} GHz", clock=chip.clock_mhz / 1000), ha="left"
    )
    diagram.memory((0.12, 3.4), (1.05, 2.5), "GM", tr("reached\nthrough L2"))

    cache = f"{chip.scalar_cache_bytes / KIB:g} KiB"
    diagram.memory((2.1, 3.4), (1.6, 0.6), tr("scalar cache"), cache)
    duty = tr("runs your code, one value at a time,\nand issues the other units' instructions")
    diagram.box((4.3, 3.4), (4.43, 0.6), COLOURS[S], tr("S: the scalar unit"), duty)
    diagram.arrow((1.17, 3.7), (2.1, 3.7), colour=COLOURS[S], both=True)
    diagram.arrow((3.7, 3.7), (4.3, 3.7), colour=COLOURS[S], both=True)
    diagram.arrow((5.2, 4.0), (5.2, 4.4), colour=COLOURS[S], both=True)

    diagram.box(
        (2.1, 4.4),
        (1.6, 0.65),
        COLOURS[MTE2],
        "MTE2",
        tr("copies in, {speed:g} GB/s", speed=chip.load_gb_s),
    )
    out = tr("copies out, {speed:g} GB/s", speed=chip.store_gb_s)
    diagram.box((2.1, 5.25), (1.6, 0.65), COLOURS[MTE3], "MTE3", out)
    ub = tr(
        "{size:g} KiB, this core's own.\nYour kernel decides\nwhat is in it.",
        size=chip.ub_bytes / KIB,
    )
    diagram.memory((4.3, 4.4), (1.85, 1.5), tr("Unified Buffer (UB)"), ub)
    lanes = tr("works on {size} B at a time,\nand on UB only", size=REPEAT_BYTES)
    diagram.box((6.75, 4.4), (1.98, 1.5), COLOURS[V], tr("V: the vector unit"), lanes)
    for left, right, inward, outward in (
        (1.17, 2.1, MTE2, MTE3),
        (3.7, 4.3, MTE2, MTE3),
        (6.15, 6.75, V, V),
    ):
        diagram.arrow((left, 4.725), (right, 4.725), colour=COLOURS[inward], linewidth=2.6)
        diagram.arrow((right, 5.575), (left, 5.575), colour=COLOURS[outward], linewidth=2.6)


@legible
def queue_diagram() -> Picture:
    """Draw a buffer's round trip through a VECIN queue and through a VECOUT queue."""
    diagram = Diagram(4.8)
    _draw_round_trip(
        diagram, 0.0, "VECIN", (MTE2, tr("data_copy\nfrom GM")), (V, tr("vector calls\nread it"))
    )
    _draw_round_trip(
        diagram, 2.5, "VECOUT", (V, tr("vector calls\nwrite it")), (MTE3, tr("data_copy\nto GM"))
    )
    return diagram.picture


def _draw_round_trip(
    diagram: Diagram, top: float, position: str, filling: tuple[int, str], using: tuple[int, str]
) -> None:
    (producer, fill), (consumer, use) = filling, using
    first, second = PIPE_LABELS[producer], PIPE_LABELS[consumer]
    heading = tr(
        "A {position} queue passes buffers from {first} to {second}",
        position=position,
        first=first,
        second=second,
    )
    diagram.title(0.12, top + 0.2, heading, ha="left", fontsize=FONT_POINTS + 1)
    steps: list[tuple[float, int, Words, str]] = [
        (0.3, producer, "alloc_tensor", tr("{pipe} waits\nfor “free”", pipe=first)),
        (1.58, producer, Np_("a buffer", "fill"), fill),
        (2.86, producer, "enque", tr("{pipe} sets\n“full”", pipe=first)),
        (5.06, consumer, "deque", tr("{pipe} waits\nfor “full”", pipe=second)),
        (6.34, consumer, Np_("a buffer", "use"), use),
        (7.62, consumer, "free_tensor", tr("{pipe} sets\n“free”", pipe=second)),
    ]
    y, middle = top + 0.72, top + 1.12
    for left, pipe in ((0.2, producer), (4.96, consumer)):
        diagram.box((left, top + 0.42), (3.84, 1.2), tint(COLOURS[pipe], 0.13))
        diagram.text(left + 1.92, top + 0.57, tr("{pipe} holds the buffer", pipe=PIPE_LABELS[pipe]))
    for place, (left, pipe, call, note) in enumerate(steps):
        colour = COLOURS[pipe] if place % 3 == 1 else "white"  # the work, between two calls
        diagram.box((left, y), (1.08, 0.8), colour, call, note, COLOURS[pipe])
        if place % 3 < 2:
            diagram.arrow((left + 1.08, middle), (left + 1.28, middle))
    diagram.box((4.17, y + 0.15), (0.66, 0.5), YELLOW, note=tr("in the\nqueue"))
    diagram.arrow((3.94, middle), (4.17, middle))
    diagram.arrow((4.83, middle), (5.06, middle))
    back = top + 2.0
    diagram.arrow((8.16, y + 0.8), (8.16, back), (5.7, back))
    diagram.box((3.3, back - 0.17), (2.4, 0.34), FAINT, note=tr("free, for a later tile"))
    diagram.arrow((3.3, back), (0.84, back), (0.84, y + 0.8))


@legible
def blocks_diagram() -> Picture:
    """Draw one 256 B repeat as eight 32 B blocks, its lanes, and where an operand may start."""
    diagram, left, byte = Diagram(3.75), 1.15, 7.6 / REPEAT_BYTES
    blocks, right = BLOCKS_PER_REPEAT, left + 7.6
    heading = tr(
        "One repeat of the vector unit: {size} B, or {blocks} blocks of {each} B",
        size=REPEAT_BYTES,
        blocks=blocks,
        each=BLOCK_BYTES,
    )
    diagram.title(0.12, 0.2, heading, ha="left", fontsize=FONT_POINTS + 1)
    diagram.text(left - 0.15, 0.55, tr("byte"), ha="right", color=MUTED)
    for block in range(blocks + 1):
        x = left + block * BLOCK_BYTES * byte
        diagram.text(x, 0.55, str(block * BLOCK_BYTES), color=MUTED)
        diagram.axes.plot([x, x], [0.66, 3.45], color=GREY, lw=0.7, zorder=0)
        if block < blocks:
            cell = (BLOCK_BYTES * byte - 0.04, 0.36)
            diagram.memory((x + 0.02, 0.72), cell, "", "32 B")
    diagram.title(left - 0.15, 0.9, "UB", ha="right")

    for y, name, size in ((1.25, "int64", 8), (1.8, "int32", 4)):
        lanes = np.arange(REPEAT_BYTES // size)
        shades = [tint(COLOURS[V], 0.5 - 0.25 * (k * size // BLOCK_BYTES % 2)) for k in lanes]
        starts = left + lanes * size * byte
        look = {"facecolor": shades, "edgecolor": "white", "linewidth": 1, "gid": name}
        style.boxes(diagram.axes, starts, starts + size * byte, y, y + 0.38, **look)
        diagram.title(left - 0.15, y + 0.1, name, ha="right")
        diagram.text(
            left - 0.15, y + 0.28, tr("{count} lanes", count=lanes.size), ha="right", color=MUTED
        )
        for lane in lanes:
            upright = {"rotation": 90 * (size < 8), "fontsize": SMALL_POINTS - 1}
            diagram.text(starts[lane] + size * byte / 2, y + 0.19, str(lane), **upright)

    for y, first in ((2.45, BLOCK_BYTES // 8), (3.0, 1)):
        legal, x = first * 8 % BLOCK_BYTES == 0, left + first * 8 * byte
        colour = COLOURS[V] if legal else FAULT
        words = (_ALIGNED if legal else _MISALIGNED).given(index=first, byte=first * 8)
        diagram.box((x, y), (right - x, 0.38), tint(colour, 0.18), edge=colour)
        diagram.axes.plot([x, x], [y - 0.06, y + 0.44], color=colour, lw=3)
        diagram.text(x + 0.12, y + 0.19, words, ha="left", fontsize=FONT_POINTS)
        diagram.title(
            left - 0.15,
            y + 0.19,
            tr("✔ legal") if legal else tr("✖ illegal"),
            ha="right",
            color=colour,
        )
    rule = tr("Every operand in UB must start on a multiple of {size} B.", size=BLOCK_BYTES)
    diagram.text(left, 3.6, rule, ha="left", color=MUTED)
    return diagram.picture
