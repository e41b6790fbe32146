"""Lesson 18: an operator's tiles on the cores, and a formula's error against its input."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.ticker import NullLocator

import ascend_sim as asc
from ascend_sim.course.checks.comparing import Tolerance
from ascend_sim.course.checks.exercise import Array
from ascend_sim.course.helpers import VECIN, VECOUT, gm_tensor, load, queue, scratch, store
from ascend_sim.display.palette import BLUE, FAINT, FAULT, INK, ORANGE
from ascend_sim.i18n import N_, Message, Np_, tr
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.trace.pipes import MTE3
from ascend_sim.trace.records import Copy
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import LINE, MARGIN, ROOM, Picture
from ascend_sim.viz.drawing.text import tick
from ascend_sim.viz.drawing.wording import dotted, modelled, n_blocks, n_cores

# The vector calls that compute `y` from `x`, as in `steps(y, x, count)`.
Steps = Callable[[asc.LocalTensor, asc.LocalTensor, int], None]

_INPUTS = np.geomspace(0.01, 10_000, 2048)
_SMALLEST_ERROR = 1e-9  # an exact result has no place on a log scale


def tiles_on_cores(operator: Any, *inputs: Array) -> Picture:
    """Call an operator, and draw each tile that it stores, in a column for each block."""
    result = operator(*inputs)
    if (run := operator.last_run) is None:
        raise ValueError(tr("the output is empty, so no kernel was launched"))
    return _draw_tiles(run, result, operator.last_tiling)


@legible
def _draw_tiles(run: asc.Run, result: Array, tiling: Mapping[str, object]) -> Picture:
    stores = [each for each in run.trace if isinstance(each, Copy) and each.pipe == MTE3]
    blocks = np.array([each.block for each in stores], int)
    sizes = np.array([each.work.length * each.work.rows // result.itemsize for each in stores], int)
    shares: Counter[int] = Counter()
    tops = np.zeros_like(sizes)
    for index, each in enumerate(stores):
        tops[index] = shares[each.block] = shares[each.block] + sizes[index]

    picture, cores = Picture(4.1), run.chip.cores
    chip = "910B" if run.chip.name == "A2" else run.chip.name  # as the lesson calls it
    picture.headline(
        0.2,
        tr(
            "{count:,} elements of {dtype} on the {chip}",
            count=result.size,
            dtype=result.dtype,
            chip=chip,
        ),
    )
    fields = [f"{name} = {_number(value)}" for name, value in tiling.items()]
    picture.write(
        MARGIN, 0.2 + LINE, tr("Tiling data: {fields}", fields=", ".join(fields)), room=ROOM
    )
    used = tr("{blocks} on {cores}", blocks=n_blocks(run.blocks), cores=n_cores(cores))
    picture.write(MARGIN, 0.2 + 2 * LINE, dotted(used, modelled(run.duration_us)))
    key = [(BLUE, N_("a tile")), (ORANGE, N_("a shorter tile")), (FAINT, Np_("legend", "no work"))]
    picture.key(0.9, 0.9, [("■", colour, meaning) for colour, meaning in key])

    axes = picture.panel_at(0.9, 1.05, 7.9, 2.5)
    columns, most = np.arange(max(cores, run.blocks)), tops.max(initial=1)
    style.boxes(axes, columns - 0.4, columns + 0.4, 0, most, color=FAINT)
    colours = np.where(sizes == sizes.max(initial=0), BLUE, ORANGE)
    style.boxes(axes, blocks - 0.4, blocks + 0.4, tops - sizes, tops, facecolor=colours)
    inner = tops > sizes
    axes.hlines((tops - sizes)[inner], blocks[inner] - 0.4, blocks[inner] + 0.4, "white", lw=1)
    axes.set(xlim=(-0.6, columns.size - 0.4), ylim=(0, 1.02 * most))
    axes.set(xlabel=Np_("axis", "block"), ylabel=tr("elements of its share"))
    axes.set_xticks(range(0, columns.size, 4))
    axes.yaxis.set_major_formatter(tick)
    return picture


def _number(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)


def run_steps(steps: Steps, x: Array, compute_in: str) -> Array:
    """Run `steps` on the 910B, with casts before and after if `x` is not of that type."""
    outer, inner, count = as_dtype(x.dtype), as_dtype(getattr(asc, compute_in)), x.size

    def one_tile(x: GlobalAddress, y: GlobalAddress) -> None:
        pipe = asc.TPipe()
        inq = queue(pipe, VECIN, 1, count * outer.sizeof())
        outq = queue(pipe, VECOUT, 1, count * outer.sizeof())
        src, dst = load(inq, gm_tensor(x), count), outq.alloc_tensor(outer)
        if inner is outer:
            steps(dst, src, count)
        else:
            cast_src, cast_dst = scratch(pipe, inner, count), scratch(pipe, inner, count)
            asc.cast(cast_src, src, asc.RoundMode.CAST_NONE, count)
            steps(cast_dst, cast_src, count)
            asc.cast(dst, cast_dst, asc.RoundMode.CAST_RINT, count)
        inq.free_tensor(src)
        store(outq, gm_tensor(y), dst, count)

    y = asc.empty(count, outer)
    with asc.simulate(chip="910B"):
        asc.jit(one_tile)[1](x, y)
    return y


def error_against_input(
    steps: Steps,
    spec: Callable[[Array], Array],
    tolerances: Mapping[str, float],
    dtype: str,
    compute_in: str,
) -> Picture:
    """Draw the error of `steps` against `spec`, for inputs from small to large, and its limit."""
    x = _INPUTS.astype(getattr(asc, dtype).numpy)
    tolerance, exact = Tolerance(tolerances[dtype], tolerances[dtype]), spec(x)
    y, limits = run_steps(steps, x, compute_in), tolerance.limit(exact)
    errors, missed = np.abs(y.astype(np.float64) - exact), tolerance.misses(y, exact)
    title = N_("{steps} on {dtype}, computed in {inner}", steps=steps.__name__)
    return _draw_errors(title.given(dtype=dtype, inner=compute_in), x, errors, limits, missed)


@legible
def _draw_errors(title: Message, x: Array, errors: Array, limits: Array, missed: Array) -> Picture:
    picture = Picture(4.0)
    picture.headline(0.2, title)
    count = tr(
        "{count:,} of {total:,} elements miss the tolerance", count=missed.sum(), total=x.size
    )
    worst = tr("the worst error is {ratio:,.3g} times its limit", ratio=(errors / limits).max())
    picture.write(MARGIN, 0.2 + LINE, dotted(count, worst), color=FAULT if missed.any() else INK)
    key = [
        ("●", BLUE, Np_("an element", "passes")),
        ("✖", FAULT, Np_("an element", "fails")),
        ("━", INK, Np_("of an error", "the limit")),
    ]
    picture.key(0.9, 0.7, key)

    axes = picture.panel_at(0.9, 0.85, 7.9, 2.6)
    inputs, shown = x.astype(np.float64), np.maximum(errors, _SMALLEST_ERROR)
    axes.plot(inputs[~missed], shown[~missed], "o", color=BLUE, ms=1.6, mew=0)
    axes.plot(inputs[missed], shown[missed], "x", color=FAULT, ms=2.6, mew=0.7)
    axes.plot(inputs, limits, color=INK, lw=1.3)
    axes.set(xscale="log", yscale="log", ylim=(_SMALLEST_ERROR / 2, 4))
    axes.set(xlabel=tr("input x, log scale"), ylabel=tr("error, log scale"))
    axes.set_yticks([1e-8, 1e-6, 1e-4, 1e-2, 1], ["1e-8", "1e-6", "1e-4", "1e-2", "1"])
    axes.xaxis.set_major_formatter(tick)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_locator(NullLocator())
    axes.grid(color=FAINT)
    return picture
