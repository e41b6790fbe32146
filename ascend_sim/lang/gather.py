"""`gather`: reading elements of UB at addresses that another tensor gives."""

from __future__ import annotations

from typing import Any

import numpy as np

from ascend_sim.lang import junk
from ascend_sim.lang.elementwise import vector_work
from ascend_sim.lang.lanes import leading
from ascend_sim.lang.operands import (
    NO_COMPILE,
    require_aligned,
    require_apart,
    require_same_type,
    require_type,
    ub_span,
    whole,
)
from ascend_sim.lang.tensors import LocalTensor, local
from ascend_sim.machine.dtypes import DataType, uint32
from ascend_sim.machine.trace import VECTOR, Instruction, V
from ascend_sim.runtime.block import Block, current_block

_CALL_STEPS = 40


def gather(
    dst: LocalTensor, src: LocalTensor, src_offset: LocalTensor, src_base: Any, count: Any
) -> None:
    """`dst[i]` is the element at **byte** `src_base + src_offset[i]` of `src` (Gather).

    Offsets are uint32 and multiples of the element size. `dst` and `src` may not overlap.
    """
    block, op = current_block(), "gather"
    require_same_type(block, op, local(block, op, dst), local(block, op, src))
    dtype = dst.dtype
    require_type(block, op, dtype)
    if local(block, op, src_offset).dtype is not uint32:
        cure = "work them out as int32, and pass offsets.reinterpret_cast(asc.uint32)."
        block.fail("operand", f"gather gets offsets of type {src_offset.dtype}.", NO_COMPILE, cure)
    if not (count := whole(block, count, "count")):
        return
    out, offsets = leading(block, op, dst, count), leading(block, op, src_offset, count)
    require_aligned(block, op, src)
    require_apart(block, op, out.extent, offsets.extent)
    record = Instruction(block.index, V, VECTOR, op, block.here(), vector_work(dtype, count))
    junk.require_defined(block, record, offsets.extent, uint32, "an address")

    addresses = offsets.array.astype(np.int64) + whole(block, src_base, "src_base")
    _require_whole_elements(block, addresses, dtype)
    index = addresses // dtype.size
    first, last = int(index.min()), int(index.max())
    extent = ub_span(
        block, op, src, src.start + first * dtype.size, src.start + (last + 1) * dtype.size
    )
    require_apart(block, op, out.extent, extent, may_coincide=False)
    record.reads, record.writes = (offsets.extent, extent), out.spans
    block.issue(record, _CALL_STEPS + (count >> 6))

    index -= first
    if block.sanitize and block.definedness.may_hold_junk(extent.start, extent.stop):
        bits = junk.mask(block, extent)
        origin = junk.origin(block, extent, bits, record.site)
        carried = bits.view(f"u{dtype.size}")[index].view(np.uint8)
        block.definedness.assign(out.extent.start, carried, origin)
    else:
        block.definedness.define(out.extent.start, out.extent.stop)
    out.array[:] = block.ub[extent.start : extent.stop].view(dtype.numpy)[index]


def _require_whole_elements(block: Block, addresses: Any, dtype: DataType) -> None:
    inside = np.flatnonzero(addresses % dtype.size)
    if inside.size:
        block.flag(
            "operand",
            f"lane {inside[0]} of gather has the offset {addresses[inside[0]]}, which falls inside "
            f"an element of {dtype.size} B.",
            "there is no error, and the values come from a fraction of the intended position.",
            f"offsets count bytes, not elements: multiply them by {dtype.size} with asc.muls.",
        )
