"""Reductions: many elements in, one out, at the front of `dst`."""

from typing import Any

import numpy as np

from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.memory.views import require_same_type
from ascend_sim.lang.operands import require_int, require_type
from ascend_sim.lang.vector.lanes import leading, vector_work
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import current_block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import VectorCall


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
    require_same_type(block, op, *(require_local(block, op, t) for t in (dst, src, scratch)))
    dtype = dst.dtype
    require_type(block, op, dtype, op)
    if not (count := require_int(block, count, "count")):
        return
    source, out = leading(block, op, src, count), leading(block, op, dst, 2 if with_index else 1)
    work = vector_work(dtype, count)
    # The routine leaves one partial result per repeat in the scratch tensor.
    partial = leading(block, op, scratch, work.repeats).extent
    call = VectorCall(block.index, V, op, block.site(), source.spans, (partial, out.extent), work)
    if block.issue_vector(call, budget.for_vector_call(work, 3)):
        block.require_defined(call, source.extent, dtype, N_("a reduction"))

    values = source.array
    if op == "reduce_sum":
        out.array[0] = values.sum(dtype=np.float32 if dtype.is_float else values.dtype)
    else:
        winner = values.argmin() if op == "reduce_min" else values.argmax()
        out.array[0] = values[winner]
        out.array.view(f"u{dtype.size}")[1:] = winner
    leftovers = Origin(
        N_("{op} used {buffer} as its scratch space.", op=op, buffer=scratch.region),
        N_("give {op} a scratch tensor of its own.", op=op),
        call.site,
    )
    block.undefined.forget(partial.start, partial.stop, leftovers)
    block.undefined.define(out.extent.start, out.extent.stop)
