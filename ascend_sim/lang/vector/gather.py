"""`gather` and `scatter`: reading and writing UB at addresses that another tensor gives."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.lang import junk
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.operands import (
    NO_COMPILE,
    require_aligned,
    require_apart,
    require_int,
    require_same_type,
    require_type,
    ub_span,
)
from ascend_sim.lang.vector.elementwise import vector_work
from ascend_sim.lang.vector.lanes import Lanes, leading
from ascend_sim.machine.dtypes import DataType, uint32
from ascend_sim.machine.memory import runs_of
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.records import VECTOR, Instruction, Span, V, VectorWork

_CALL_STEPS = 40


class _Operands(NamedTuple):
    """Lane `i` of `lanes` goes with element `places[i]` of `extent`."""

    record: Instruction
    lanes: Lanes
    offsets: Span
    extent: Span
    places: NDArray[np.intp]


def gather(
    dst: LocalTensor, src: LocalTensor, src_offset: LocalTensor, src_base: Any, count: Any
) -> None:
    """`dst[i]` is the element at **byte** `src_base + src_offset[i]` of `src` (Gather).

    Offsets are uint32 and multiples of the element size. `dst` and `src` may not overlap.
    """
    block = current_block()
    operands = _operands(block, "gather", dst, src, src_offset, src_base, count)
    if operands is None:
        return
    record, out, offsets, extent, index = operands
    require_apart(block, "gather", out.extent, offsets)
    require_apart(block, "gather", out.extent, extent, may_coincide=False)
    record.reads, record.writes = (offsets, extent), out.spans
    block.issue(record, _CALL_STEPS + (index.size >> 7))

    if block.sanitize and block.definedness.may_hold_junk(extent.start, extent.stop):
        bits = junk.mask(block, extent)
        origin = junk.origin(block, extent, bits, record.site)
        carried = bits.view(f"u{dst.dtype.size}")[index].view(np.uint8)
        block.definedness.assign(out.extent.start, carried, origin)
    else:
        block.definedness.define(out.extent.start, out.extent.stop)
    out.array[:] = block.ub[extent.start : extent.stop].view(dst.dtype.numpy).take(index)


def scatter(
    dst: LocalTensor, src: LocalTensor, dst_offset: LocalTensor, dst_base: Any, count: Any
) -> None:
    """Write `src[i]` at **byte** `dst_base + dst_offset[i]` of `dst` (Scatter; 950 only).

    Offsets are uint32, multiples of the element size, and all different. The rest of `dst` keeps
    its values. `dst` may overlap neither `src` nor the offsets.
    """
    block = current_block()
    operands = _operands(block, "scatter", src, dst, dst_offset, dst_base, count)
    if operands is None:
        return
    record, source, offsets, extent, index = operands
    require_apart(block, "scatter", extent, offsets, may_coincide=False)
    require_apart(block, "scatter", extent, source.extent, may_coincide=False)
    size = dst.dtype.size
    target = block.ub[extent.start : extent.stop].view(dst.dtype.numpy)
    hit = np.zeros(target.size, bool)
    hit[index] = True
    if np.count_nonzero(hit) < index.size:
        _flag_repeated_offset(block, index, extent, size)
    record.reads = (offsets, source.extent)
    record.writes = tuple(
        Span(extent.region, extent.start + a * size, extent.start + b * size)
        for a, b in runs_of(hit)
    )
    block.issue(record, _CALL_STEPS + (index.size >> 6) + 4 * len(record.writes))

    suspect = block.definedness.may_hold_junk
    if block.sanitize and any(suspect(span.start, span.stop) for span in (extent, source.extent)):
        bits, carried = junk.mask(block, extent), junk.mask(block, source.extent)
        bits.view(f"u{size}")[index] = carried.view(f"u{size}")
        origin = junk.origin(block, source.extent, carried, record.site)
        block.definedness.assign(
            extent.start, bits, origin or junk.origin(block, extent, bits, None)
        )
    target[index] = source.array


def _operands(
    block: Block,
    op: str,
    in_order: LocalTensor,
    indexed: LocalTensor,
    offset: LocalTensor,
    base: Any,
    count: Any,
) -> _Operands | None:
    """Check what both calls share. None means that there is nothing to do."""
    site, count = block.here(), require_int(block, count, "count")
    key = (op, site, count, *[require_local(block, op, t).key for t in (in_order, indexed, offset)])
    plan = block.plans.get(key) or _plan(block, key, op, in_order, indexed, offset, count)
    if plan is None:
        return None
    dtype, (lanes, offsets, work) = indexed.dtype, plan
    record = Instruction(block.index, V, VECTOR, op, site, work)
    junk.require_defined(block, record, offsets.extent, uint32, "an address")

    index = offsets.array.astype(np.intp)
    bits = np.bitwise_or.reduce(index)
    if bits >> 31:
        _fail_negative_offset(block, op, offsets.array.view(np.int32))
    if base := require_int(block, base, "src_base" if op == "gather" else "dst_base"):
        index += base
    if (bits | base) % dtype.size and (index % dtype.size).any():
        _flag_offset_inside_element(block, op, index, dtype, base)
    index >>= dtype.size.bit_length() - 1
    first, last = int(index.min()), int(index.max())
    start = indexed.start
    extent = ub_span(
        block, op, indexed, start + first * dtype.size, start + (last + 1) * dtype.size
    )
    if first:
        index -= first
    return _Operands(record, lanes, offsets.extent, extent, index)


def _plan(
    block: Block,
    key: tuple[Any, ...],
    op: str,
    in_order: LocalTensor,
    indexed: LocalTensor,
    offset: LocalTensor,
    count: int,
) -> tuple[Lanes, Lanes, VectorWork] | None:
    """The checks that do not depend on the offsets' values, made once for a loop's call."""
    require_same_type(block, op, in_order, indexed)
    require_type(block, op, indexed.dtype)
    if offset.dtype is not uint32:
        cure = "work them out as int32, and pass offsets.reinterpret_cast(asc.uint32)."
        block.fail("operand", f"{op} gets offsets of type {offset.dtype}.", NO_COMPILE, cure)
    if not count:
        return None
    lanes, offsets = leading(block, op, in_order, count), leading(block, op, offset, count)
    require_aligned(block, op, indexed)
    plan = lanes, offsets, vector_work(indexed.dtype, count)
    block.keep_plan(key, plan)
    return plan


def _fail_negative_offset(block: Block, op: str, offsets: Any) -> None:
    lane = int(np.argmax(offsets < 0))
    block.fail(
        "bounds",
        f"lane {lane} of {op} has the offset {offsets[lane]}, which as uint32 is "
        f"{int(offsets[lane]) % 2**32:,}.",
        "offsets are unsigned, so the lane reaches far outside UB.",
        "every lane must stay inside the tensor, even one that is discarded later: clamp the "
        "offsets with asc.maxs.",
    )


def _flag_offset_inside_element(
    block: Block, op: str, addresses: Any, dtype: DataType, base: int
) -> None:
    lane = np.flatnonzero(addresses % dtype.size)[0]
    verb = "come from" if op == "gather" else "go to"
    cure = f"offsets count bytes, not elements: multiply them by {dtype.size} with asc.muls."
    if base % dtype.size:
        cure = f"the base, {base}, counts bytes too, and must be a multiple of {dtype.size}."
    block.report_fault(
        "operand",
        f"lane {lane} of {op} has the offset {addresses[lane]}, which falls inside "
        f"an element of {dtype.size} B.",
        f"there is no error, and the values {verb} a fraction of the intended position.",
        cure,
    )


def _flag_repeated_offset(block: Block, index: NDArray[np.intp], extent: Span, size: int) -> None:
    place = int(np.argmax(np.bincount(index) > 1))
    one, other = np.flatnonzero(index == place)[:2]
    element = (extent.start - extent.region.start) // size + place
    block.report_fault(
        "operand",
        f"lanes {one} and {other} of scatter both write element {element} of {extent.region}.",
        "there is no error, and which lane's value stays is unpredictable.",
        "give each lane an offset of its own. To keep only some lanes, pack them with "
        "asc.gather_mask.",
    )
