"""Activations and other functions of one tensor, which the library builds from basic calls."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ascend_sim.lang.adv.piecewise import InPlace, Recipe, Step, checked, run
from ascend_sim.lang.adv.routine import scratch_may_follow
from ascend_sim.lang.enums import RoundMode
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.operands import scalar_operand
from ascend_sim.lang.vector import arithmetic as v
from ascend_sim.lang.vector.casts import cast
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import DataType, float16, float32
from ascend_sim.runtime.block import Block, current_block

# erf(x) / x as a ratio of polynomials in x * x, highest power first. They are a minimax fit, good
# to 2e-8, up to the point where erf rounds to 1 in float32.
_ERF_LIMIT = 3.92
_ERF_ABOVE = (2.05008745e-6, 2.84883209e-4, 3.76563047e-3, 5.27487659e-2, 0.190406757, 1.12837915)
_ERF_BELOW = (3.8091742e-5, 1.16253911e-3, 1.49692437e-2, 0.114109236, 0.502076336, 1.0)

_SCRATCH = """

    With no `count` it covers all of `src`. Any scratch space comes from `temp_buffer`, which then
    holds junk, or else from the UB that the TPipe's buffers leave free. The 950 needs none.
    """  # not prose


def _routine(
    name: str, recipe: Callable[[Block, DataType], Recipe], doc: str, row: str | None = None
) -> Callable[..., None]:
    def call(
        dst: LocalTensor,
        src: LocalTensor,
        count: Any = None,
        temp_buffer: LocalTensor | None = None,
        is_reuse_source: bool = False,
    ) -> None:
        block = current_block()
        dtype = checked(block, name, (dst, src), row)
        run(block, name, recipe(block, dtype), (dst, src), count, temp_buffer)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = doc + _SCRATCH
    return scratch_may_follow(2)(call)


def _recipe(steps: Callable[..., None], tensors: int, dtype: DataType, widen: bool) -> Recipe:
    """With so many scratch tensors. If `widen`, float16 is worked on as float32."""
    if not widen or dtype is float32:
        return Recipe(steps, [dtype] * tensors)

    def widened(
        step: Step, n: int, dst: LocalTensor, src: LocalTensor, wide: LocalTensor, *rest: Any
    ) -> None:
        step(cast, wide, src, RoundMode.CAST_NONE, n)
        steps(step, n, wide, wide, *rest)
        step(cast, dst, wide, RoundMode.CAST_NONE, n)

    return Recipe(widened, [float32] * (tensors + 1))


def _one_plus_exp(step: Step, n: int, dst: LocalTensor, src: LocalTensor, factor: float) -> None:
    step(v.muls, dst, src, factor, n)
    step(v.exp, dst, dst, n)
    step(v.adds, dst, dst, 1, n)


def _sigmoid(step: Step, n: int, dst: LocalTensor, src: LocalTensor, ones: LocalTensor) -> None:
    _one_plus_exp(step, n, dst, src, -1)
    step(v.duplicate, ones, 1, n)
    step(v.div, dst, ones, dst, n)


def _logarithm(base: float, step: Step, n: int, dst: LocalTensor, src: LocalTensor) -> None:
    step(v.ln, dst, src, n)
    if base != math.e:
        step(v.muls, dst, dst, 1 / math.log(base), n)


def _polynomial(step: Step, n: int, dst: LocalTensor, x: LocalTensor, of: Sequence[float]) -> None:
    step(v.muls, dst, x, of[0], n)
    for coefficient in of[1:-1]:
        step(v.adds, dst, dst, coefficient, n)
        step(v.mul, dst, dst, x, n)
    step(v.adds, dst, dst, of[-1], n)


def _erf(step: Step, n: int, dst: LocalTensor, src: LocalTensor, *scratch: LocalTensor) -> None:
    square, above, below = scratch
    step(v.mins, dst, src, _ERF_LIMIT, n)
    step(v.maxs, dst, dst, -_ERF_LIMIT, n)
    step(v.mul, square, dst, dst, n)
    _polynomial(step, n, above, square, _ERF_ABOVE)
    _polynomial(step, n, below, square, _ERF_BELOW)
    step(v.mul, above, above, dst, n)
    step(v.div, dst, above, below, n)


def _gelu(estimate: bool, step: Step, n: int, dst: LocalTensor, x: LocalTensor, *rest: Any) -> None:
    """x * sigmoid(z), as x * exp(min(z, 0)) / (1 + exp(-|z|)), in which nothing overflows."""
    z, above = rest
    step(v.mul, z, x, x, n)
    step(v.mul, z, z, x, n)
    step(v.muls, z, z, 0.044715, n)
    step(v.add, z, z, x, n)
    step(v.muls, z, z, math.sqrt(8 / math.pi), n)
    step(v.mins, above, z, 0, n)
    step(v.exp, above, above, n)
    step(v.abs, z, z, n)
    _one_plus_exp(step, n, z, z, -1)
    if estimate:
        step(v.reciprocal, z, z, n)
    step(v.mul if estimate else v.div, z, x, z, n)
    step(v.mul, dst, z, above, n)


sigmoid = _routine(
    "sigmoid",
    lambda block, dtype: _recipe(_sigmoid, 1, dtype, widen=block.chip.register_based),
    "`dst = 1 / (1 + exp(-src))` (Sigmoid).",
)
erf = _routine(  # not prose
    "erf", lambda _, dtype: _recipe(_erf, 3, dtype, widen=True), "The error function (Erf)."
)
log = _routine(  # not prose
    "log", lambda *_: Recipe(partial(_logarithm, math.e)), "The natural logarithm (Log)."
)
log2 = _routine(  # not prose
    "log2",
    lambda _, dtype: _recipe(partial(_logarithm, 2), 0, dtype, widen=True),
    "The logarithm to base 2 (Log2).",
    row="log",
)
log10 = _routine(  # not prose
    "log10",
    lambda block, dtype: _recipe(partial(_logarithm, 10), 0, dtype, block.chip.register_based),
    "The logarithm to base 10 (Log10).",
    row="log",
)


@scratch_may_follow(2)
def gelu(
    dst: LocalTensor,
    src: LocalTensor,
    count: Any = None,
    temp_buffer: LocalTensor | None = None,
    high_precision: bool = False,
    high_performance: bool = False,
) -> None:
    """GELU in its tanh form. It may work in place; scratch space is as for `sigmoid` (Gelu).

    `high_precision` works on float16 as float32. `high_performance` divides with `reciprocal`.
    """
    block = current_block()
    dtype = checked(block, "gelu", (dst, src))
    steps = partial(_gelu, high_performance and not block.chip.register_based)
    recipe = replace(_recipe(steps, 2, dtype, high_precision), in_place=InPlace.ALLOWED)
    run(block, "gelu", recipe, (dst, src), count, temp_buffer)


@scratch_may_follow(3)
def axpy(
    dst: LocalTensor,
    src: LocalTensor,
    scalar: Any,
    count: Any = None,
    temp_buffer: LocalTensor | None = None,
    is_reuse_source: bool = False,
) -> None:
    """As `asc.axpy`, but the A2 works on float16 as float32, and so rounds once (Axpy)."""
    block, name = current_block(), "axpy"
    types = tuple(require_local(block, name, each).dtype for each in (dst, src))
    mixed = types == (float32, float16)
    dtype = checked(block, name, (src,) if mixed else (dst, src), "axpy_routine")
    factor = scalar_operand(block, scalar, dtype, name)

    def steps(step: Step, n: int, total: LocalTensor, x: LocalTensor, *wide: LocalTensor) -> None:
        if not wide:
            step(v.axpy, total, x, factor, n)
            return
        product, wide_total = wide[0], total if mixed else wide[1]
        step(cast, product, x, RoundMode.CAST_NONE, n)
        if not mixed:
            step(cast, wide_total, total, RoundMode.CAST_NONE, n)
        step(v.muls, product, product, factor, n)
        step(v.add, wide_total, product, wide_total, n)
        if not mixed:
            step(cast, total, wide_total, RoundMode.CAST_NONE, n)

    widened = 0 if block.chip.register_based else types.count(float16)
    recipe = Recipe(steps, [float32] * widened, multiple=BLOCK_BYTES // dtype.size)
    run(block, name, recipe, (dst, src), count, temp_buffer)


def swish(dst: LocalTensor, src: LocalTensor, count: Any, scalar_value: Any) -> None:
    """`dst = src / (1 + exp(-scalar_value * src))`. It needs no scratch space (Swish)."""
    _swish("swish", dst, src, count, scalar_value)


def silu(dst: LocalTensor, src: LocalTensor, count: Any = None) -> None:
    """`dst = src / (1 + exp(-src))`. It needs no scratch space (Silu)."""
    _swish("silu", dst, src, count, 1)


def _swish(name: str, dst: LocalTensor, src: LocalTensor, count: Any, slope: Any) -> None:
    block = current_block()
    dtype = checked(block, name, (dst, src))
    factor = -scalar_operand(block, slope, dtype, name)

    def steps(step: Step, n: int, out: LocalTensor, x: LocalTensor, *register: LocalTensor) -> None:
        (below,) = register or (out,)
        _one_plus_exp(step, n, below, x, factor)
        step(v.div, out, x, below, n)

    in_registers = block.chip.register_based
    recipe = Recipe(steps, [dtype]) if in_registers else Recipe(steps, in_place=InPlace.WRONG)
    run(block, name, recipe, (dst, src), count, None)
