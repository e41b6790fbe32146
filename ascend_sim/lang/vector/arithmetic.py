"""Element-wise vector calls: one row of a table each, over three shapes of call.

Each ends with a `count` of elements, or with `mask, repeat_times, repeat_params`. Operands lie in
UB, start on a 32 B block and have one type. Integers wrap, and so does a scalar operand.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.operands import require_int
from ascend_sim.lang.vector.elementwise import Operation, apply
from ascend_sim.lang.vector.lanes import BinaryRepeatParams, UnaryRepeatParams
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.block import Block, current_block

_FORMS = """

    Give a `count` of elements. Or give `mask, repeat_times, repeat_params`: the mask is the number
    of lanes to use in each 256 B repeat, or `[low64, high64]` with a bit per lane.
    """

VectorCall = Callable[..., None]


def _named(call: Any, operation: Operation, doc: str) -> VectorCall:
    call.__name__ = call.__qualname__ = operation.name
    call.__doc__ = doc + _FORMS
    named: VectorCall = call
    return named


def _two_tensors(operation: Operation, doc: str) -> VectorCall:
    def call(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        count: Any = None,
        repeat_times: int | None = None,
        repeat_params: BinaryRepeatParams | None = None,
        *,
        mask: Any = None,
    ) -> None:
        apply(operation, (dst, src0, src1), count, repeat_times, repeat_params, mask)

    return _named(call, operation, doc)


def _with_scalar(operation: Operation, doc: str) -> VectorCall:
    def call(
        dst: LocalTensor,
        src: LocalTensor,
        scalar: Any,
        count: Any = None,
        repeat_times: int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        *,
        mask: Any = None,
    ) -> None:
        apply(operation, (dst, src), count, repeat_times, repeat_params, mask, scalar)

    return _named(call, operation, doc)


def _one_tensor(operation: Operation, doc: str) -> VectorCall:
    def call(
        dst: LocalTensor,
        src: LocalTensor,
        count: Any = None,
        repeat_times: int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        *,
        mask: Any = None,
    ) -> None:
        apply(operation, (dst, src), count, repeat_times, repeat_params, mask)

    return _named(call, operation, doc)


def _divide(a: Any, b: Any, out: Any) -> None:
    if out.dtype.kind == "f":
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


def _reciprocal_root(a: Any, out: Any) -> None:
    out[...] = 1 / np.sqrt(a.astype(np.float64))


def _fill(value: Any, out: Any) -> None:
    out[...] = value


def _shift_amount(block: Block, value: Any, dtype: DataType, op: str) -> int:
    amount = require_int(block, value, "the amount of a shift")
    if amount <= dtype.bits:
        return amount
    if not block.chip.shifts_past_width:
        block.report_fault(
            "operand",
            f"{op} shifts {dtype} by {amount} bits.",
            f"the {block.chip.name} defines shifts of 0 to {dtype.bits} only.",
            "shift by less, or fill the result with asc.duplicate.",
        )
    return dtype.bits


add = _two_tensors(Operation("add", np.add), "`dst = src0 + src1` (Add).")
sub = _two_tensors(Operation("sub", np.subtract), "`dst = src0 - src1` (Sub).")
mul = _two_tensors(Operation("mul", np.multiply), "`dst = src0 * src1` (Mul).")
div = _two_tensors(Operation("div", _divide, slow=8), "`dst = src0 / src1`, as in C (Div).")
min = _two_tensors(Operation("min", _minimum), "The smaller of `src0` and `src1` (Min).")
max = _two_tensors(Operation("max", _maximum), "The larger of `src0` and `src1` (Max).")
bitwise_and = _two_tensors(
    Operation("bitwise_and", np.bitwise_and, bitwise=True), "`dst = src0 & src1` (And)."
)
bitwise_or = _two_tensors(
    Operation("bitwise_or", np.bitwise_or, bitwise=True), "`dst = src0 | src1` (Or)."
)
bitwise_xor = _two_tensors(
    Operation("bitwise_xor", np.bitwise_xor, bitwise=True), "`dst = src0 ^ src1` (BitwiseXor)."
)

adds = _with_scalar(Operation("adds", np.add), "`dst = src + scalar` (Adds).")
muls = _with_scalar(Operation("muls", np.multiply), "`dst = src * scalar` (Muls).")
mins = _with_scalar(Operation("mins", _minimum), "The smaller of `src` and `scalar` (Mins).")
maxs = _with_scalar(Operation("maxs", _maximum), "The larger of `src` and `scalar` (Maxs).")
ands = _with_scalar(Operation("ands", np.bitwise_and, bitwise=True), "`dst = src & scalar` (Ands).")
shift_left = _with_scalar(
    Operation("shift_left", np.left_shift, scalar=_shift_amount),
    "`dst = src << scalar` (ShiftLeft).",
)
shift_right = _with_scalar(
    Operation("shift_right", np.right_shift, scalar=_shift_amount),
    "`dst = src >> scalar`. A signed type copies its sign bit in (ShiftRight).",
)

bitwise_not = _one_tensor(Operation("bitwise_not", _invert, bitwise=True), "`dst = ~src` (Not).")
abs = _one_tensor(Operation("abs", np.abs), "The magnitude of `src` (Abs).")
exp = _one_tensor(Operation("exp", np.exp, slow=8), "e to the power of `src` (Exp).")
ln = _one_tensor(Operation("ln", np.log, slow=8), "The natural logarithm of `src` (Ln).")
sqrt = _one_tensor(Operation("sqrt", np.sqrt, slow=8), "The square root of `src` (Sqrt).")
rsqrt = _one_tensor(Operation("rsqrt", _reciprocal_root, slow=8), "`1 / sqrt(src)` (Rsqrt).")

_DUPLICATE = Operation("duplicate", _fill)


def duplicate(
    dst: LocalTensor,
    scalar: Any,
    count: Any = None,
    repeat_times: int | None = None,
    dst_block_stride: int = 1,
    dst_repeat_stride: int = 8,
    *,
    mask: Any = None,
) -> None:
    """Fill `count` elements with `scalar`, or those of a mask and repeats (Duplicate)."""
    strides = None
    if repeat_times is not None:
        strides = UnaryRepeatParams(dst_block_stride, 1, dst_repeat_stride, 8)
    apply(_DUPLICATE, (dst,), count, repeat_times, strides, mask, scalar)


def _count_up(first: Any, out: Any) -> None:
    out[...] = np.arange(out.size) + first  # in 64 bits, so that a float rounds only once


_CREATE_VEC_INDEX = Operation("create_vec_index", _count_up, slow=2)


def create_vec_index(dst: LocalTensor, first: Any, count: Any) -> None:
    """Write `first`, `first + 1` and so on into `count` elements (CreateVecIndex)."""
    apply(_CREATE_VEC_INDEX, (dst,), require_int(current_block(), count, "count"), scalar=first)
