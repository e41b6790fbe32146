"""Reductions: many elements in, one out, at the front of `dst`."""

from __future__ import annotations

from typing import Any

import numpy as np

from ascend_sim.lang import junk
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.operands import require_int, require_same_type, require_type
from ascend_sim.lang.vector.elementwise import vector_work
from ascend_sim.lang.vector.lanes import leading
from ascend_sim.runtime.block import current_block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.records import VECTOR, Instruction, V

_CALL_STEPS = 40


def reduce_sum(
    dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: LocalTensor, count: Any
) -> None:
    """Put the sum of `count` elements in `dst[0]`. The scratch tensor ends as junk (ReduceSum)."""
    _reduce("reduce_sum", dst, src, shared_tmp_buffer, count, False)


def reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    count: Any,
    cal_index: bool = False,
) -> None:
    """Put the least of `count` elements in `dst[0]` (ReduceMin).

    With `cal_index`, `dst[1]` gets its lowest index, as the bits of an unsigned integer.
    """
    _reduce("reduce_min", dst, src, shared_tmp_buffer, count, cal_index)


def reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    count: Any,
    cal_index: bool = False,
) -> None:
    """As `reduce_min`, for the greatest element (ReduceMax)."""
    _reduce("reduce_max", dst, src, shared_tmp_buffer, count, cal_index)


def _reduce(
    op: str, dst: LocalTensor, src: LocalTensor, scratch: LocalTensor, count: Any, with_index: bool
) -> None:
    block = current_block()
    require_same_type(
        block, op, *(require_local(block, op, tensor) for tensor in (dst, src, scratch))
    )
    dtype = dst.dtype
    require_type(block, op, dtype)
    if not (count := require_int(block, count, "count")):
        return
    source, out = leading(block, op, src, count), leading(block, op, dst, 2 if with_index else 1)
    work = vector_work(dtype, count)
    # The routine leaves one partial result per repeat in the scratch tensor.
    partial = leading(block, op, scratch, work.repeats).extent
    record = Instruction(
        block.index, V, VECTOR, op, block.here(), work, source.spans, (partial, out.extent)
    )
    block.issue(record, _CALL_STEPS + (count >> 9))
    junk.require_defined(block, record, source.extent, dtype, "a reduction")

    values = source.array
    if op == "reduce_sum":
        out.array[0] = values.sum(dtype=np.float32 if dtype.is_float else values.dtype)
    else:
        winner = values.argmin() if op == "reduce_min" else values.argmax()
        out.array[0] = values[winner]
        out.array.view(f"u{dtype.size}")[1:] = winner
    leftovers = Origin(
        f"{op} used {scratch.region} as its scratch space",
        f"give {op} a scratch tensor of its own.",
        record.site,
    )
    block.definedness.forget(partial.start, partial.stop, leftovers)
    block.definedness.define(out.extent.start, out.extent.stop)
