"""Element-wise vector calls: one row of a table each, over three shapes of call.

Each ends with a `count` of elements, or with `mask, repeat_times, repeat_params`. Operands lie in
UB, start on a 32 B block and have one type. Integers wrap, and so does a scalar operand.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.operands import require_int
from ascend_sim.lang.plans import Tensors
from ascend_sim.lang.vector import estimates
from ascend_sim.lang.vector.elementwise import NO_SCALAR, Operation, apply, check_types
from ascend_sim.lang.vector.lanes import BinaryRepeatParams, RepeatParams, UnaryRepeatParams
from ascend_sim.lang.vector.type_notes import type_notes
from ascend_sim.machine.dtypes import DataType, float16, float32
from ascend_sim.runtime.block import Block

_FORMS = """

    Give a `count` of elements. Or give `mask, repeat_times, repeat_params`: the mask is the number
    of lanes to use in each 256 B repeat, or `[low64, high64]` with a bit per lane. With
    `is_set_mask=False` it is the one that `set_vector_mask` gave.
    """  # not prose

_Call = Callable[..., None]


def _named(call: _Call, operation: Operation, doc: str) -> _Call:
    call.__name__ = call.__qualname__ = operation.name
    call.__doc__ = doc + _FORMS + type_notes(operation.name)
    return call


def _two_tensors(operation: Operation, doc: str) -> _Call:
    def call(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        count: Any = None,
        repeat_times: int | None = None,
        repeat_params: BinaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: Any = None,
    ) -> None:
        apply(
            operation,
            (dst, src0, src1),
            count,
            repeat_times,
            repeat_params,
            mask,
            NO_SCALAR,
            is_set_mask,
        )

    return _named(call, operation, doc)


def _with_scalar(operation: Operation, doc: str) -> _Call:
    def call(
        dst: LocalTensor,
        src: LocalTensor,
        scalar: Any,
        count: Any = None,
        repeat_times: int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: Any = None,
    ) -> None:
        apply(operation, (dst, src), count, repeat_times, repeat_params, mask, scalar, is_set_mask)

    return _named(call, operation, doc)


def _one_tensor(operation: Operation, doc: str) -> _Call:
    def call(
        dst: LocalTensor,
        src: LocalTensor,
        count: Any = None,
        repeat_times: int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: Any = None,
    ) -> None:
        apply(
            operation, (dst, src), count, repeat_times, repeat_params, mask, NO_SCALAR, is_set_mask
        )

    return _named(call, operation, doc)


def _divide(a: Any, b: Any, out: Any) -> None:
    if out.dtype.kind not in "iu":
        np.divide(a, b, out=out)
    else:
        np.floor_divide(a - np.fmod(a, b) if out.dtype.kind == "i" else a, b, out=out)


def _minimum(a: Any, b: Any, out: Any) -> None:
    np.minimum(a, b, out=out)  # unlike the other ufuncs, these two want `out` by name


def _maximum(a: Any, b: Any, out: Any) -> None:
    np.maximum(a, b, out=out)


def _invert(a: Any, out: Any) -> None:
    bits = f"u{out.itemsize}"
    np.invert(a.view(bits), out=out.view(bits))


def _reciprocal(a: Any, out: Any) -> None:
    if out.dtype.kind in "iu":
        _divide(np.ones_like(a), a, out)
    else:
        estimates.reciprocal(a, out)


def _relu(a: Any, out: Any) -> None:
    out[...] = np.where(a <= 0, np.zeros((), a.dtype), a)  # NaN stays, and -0 becomes 0


def _leaky_relu(a: Any, slope: Any, out: Any) -> None:
    out[...] = np.where(np.signbit(a), a * slope, a)


def _add_relu(a: Any, b: Any, out: Any) -> None:
    _relu(a + b, out)


def _axpy(a: Any, total: Any, factor: Any, out: Any) -> None:
    np.add(np.multiply(a, factor, dtype=out.dtype), total, out=out)


def _check_axpy_types(block: Block, op: str, tensors: Tensors) -> None:
    dst, src = tensors
    check_types(block, op, (src,) if (dst.dtype, src.dtype) == (float32, float16) else tensors)


def _fill(value: Any, out: Any) -> None:
    out[...] = value


def _zero(values: Any, junk: Any) -> Any:
    return -np.asarray((values | junk) == 0, values.dtype)


def _zero_bits(values: Any, junk: Any) -> Any:
    return ~values & ~junk


def _one_bits(values: Any, junk: Any) -> Any:
    return values & ~junk


def _shift_amount(block: Block, value: Any, dtype: DataType, op: str) -> int:
    amount = require_int(block, value, N_("the amount of a shift"))
    if amount <= dtype.bits:
        return amount
    if not block.chip.shifts_past_width:
        block.report_fault(
            Kind.OPERAND,
            N_("{op} shifts {dtype} by {bits} bits.", op=op, bits=amount),
            N_("the {chip} defines shifts of 0 to {dtype.bits} only.", chip=block.chip.name),
            N_("shift by less, or fill the result with asc.duplicate."),
            dtype=dtype,
        )
    return dtype.bits


add = _two_tensors(Operation("add", np.add), "`dst = src0 + src1` (Add).")
sub = _two_tensors(Operation("sub", np.subtract, cancels=True), "`dst = src0 - src1` (Sub).")
mul = _two_tensors(Operation("mul", np.multiply, settles=_zero), "`dst = src0 * src1` (Mul).")
div = _two_tensors(
    Operation("div", _divide, slowness=8), "`dst = src0 / src1`, as in C (Div)."
)  # not prose
min = _two_tensors(
    Operation("min", _minimum), "The smaller of `src0` and `src1` (Min)."
)  # not prose
max = _two_tensors(
    Operation("max", _maximum), "The larger of `src0` and `src1` (Max)."
)  # not prose
bitwise_and = _two_tensors(
    Operation("bitwise_and", np.bitwise_and, bitwise=True, settles=_zero_bits),
    "`dst = src0 & src1` (And).",
)
bitwise_or = _two_tensors(
    Operation("bitwise_or", np.bitwise_or, bitwise=True, settles=_one_bits),
    "`dst = src0 | src1` (Or).",
)
bitwise_xor = _two_tensors(
    Operation("bitwise_xor", np.bitwise_xor, bitwise=True, cancels=True),
    "`dst = src0 ^ src1` (BitwiseXor).",
)
add_relu = _two_tensors(
    Operation("add_relu", _add_relu, slowness=4), "`dst = max(src0 + src1, 0)` (AddRelu)."
)

adds = _with_scalar(Operation("adds", np.add), "`dst = src + scalar` (Adds).")
muls = _with_scalar(Operation("muls", np.multiply, settles=_zero), "`dst = src * scalar` (Muls).")
mins = _with_scalar(
    Operation("mins", _minimum), "The smaller of `src` and `scalar` (Mins)."
)  # not prose
maxs = _with_scalar(
    Operation("maxs", _maximum), "The larger of `src` and `scalar` (Maxs)."
)  # not prose
ands = _with_scalar(
    Operation("ands", np.bitwise_and, bitwise=True, settles=_zero_bits),
    "`dst = src & scalar` (Ands).",
)
shift_left = _with_scalar(
    Operation("shift_left", np.left_shift, scalar=_shift_amount),
    "`dst = src << scalar` (ShiftLeft).",
)
shift_right = _with_scalar(  # not prose
    Operation("shift_right", np.right_shift, scalar=_shift_amount),
    "`dst = src >> scalar`. A signed type copies its sign bit in (ShiftRight).",
)
leaky_relu = _with_scalar(  # not prose
    Operation("leaky_relu", _leaky_relu, slowness=6),
    "`src` where it is positive, and `src * scalar` elsewhere (LeakyRelu).",
)
axpy = _with_scalar(  # not prose
    Operation("axpy", _axpy, check_types=_check_axpy_types, accumulates=True, slowness=2),
    "`dst += src * scalar`. A float16 `src` may go with a float32 `dst` (Axpy).",
)

bitwise_not = _one_tensor(Operation("bitwise_not", _invert, bitwise=True), "`dst = ~src` (Not).")
abs = _one_tensor(Operation("abs", np.abs), "The magnitude of `src` (Abs).")  # not prose
exp = _one_tensor(
    Operation("exp", np.exp, slowness=8), "e to the power of `src` (Exp)."
)  # not prose
ln = _one_tensor(
    Operation("ln", np.log, slowness=8), "The natural logarithm of `src` (Ln)."
)  # not prose
sqrt = _one_tensor(
    Operation("sqrt", np.sqrt, slowness=8), "The square root of `src` (Sqrt)."
)  # not prose
relu = _one_tensor(Operation("relu", _relu, slowness=4), "`dst = max(src, 0)` (Relu).")
rsqrt = _one_tensor(  # not prose
    Operation("rsqrt", estimates.reciprocal_root, slowness=48),
    "An **estimate** of `1 / sqrt(src)`. For full precision, use `sqrt` and `div` (Rsqrt).",
)
reciprocal = _one_tensor(  # not prose
    Operation("reciprocal", _reciprocal, slowness=40),
    "An **estimate** of `1 / src`. For full precision, use `div` (Reciprocal).",
)


@dataclass(frozen=True)
class _FillStrides(RepeatParams):
    dst_block_stride: int = 1
    dst_repeat_stride: int = 8


_DUPLICATE = Operation("duplicate", _fill, params=_FillStrides)


def duplicate(
    dst: LocalTensor,
    scalar: Any,
    count: Any = None,
    repeat_times: int | None = None,
    dst_block_stride: int = 1,
    dst_repeat_stride: int = 8,
    is_set_mask: bool = True,
    *,
    mask: Any = None,
) -> None:
    """Fill `count` elements with `scalar`, or those of a mask and repeats (Duplicate)."""
    strides = None if repeat_times is None else _FillStrides(dst_block_stride, dst_repeat_stride)
    apply(_DUPLICATE, (dst,), count, repeat_times, strides, mask, scalar, is_set_mask)


def _count_up(positions: Any, first: Any, out: Any) -> None:
    wide = np.int64 if out.dtype.kind in "iu" else np.float64  # so that a float rounds only once
    out[...] = positions + first.astype(wide)


@dataclass(frozen=True)
class _IndexStrides(RepeatParams):
    dst_blk_stride: int = 1
    dst_rep_stride: int = 8


_CREATE_VEC_INDEX = Operation(
    "create_vec_index", _count_up, params=_IndexStrides, numbered=True, slowness=2
)


def create_vec_index(
    dst: LocalTensor,
    first: Any,
    count: Any = None,
    repeat_times: int | None = None,
    dst_blk_stride: int = 1,
    dst_rep_stride: int = 8,
    *,
    mask: Any = None,
) -> None:
    """Write `first`, `first + 1` and so on into `count` elements (CreateVecIndex).

    In the mask form, a lane that is left out still uses up its number.
    """
    strides = None if repeat_times is None else _IndexStrides(dst_blk_stride, dst_rep_stride)
    apply(_CREATE_VEC_INDEX, (dst,), count, repeat_times, strides, mask, first)
