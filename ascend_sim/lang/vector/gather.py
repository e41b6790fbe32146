"""`gather` and `scatter`: reading and writing UB at addresses that another tensor gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_aligned, require_apart, require_same_type, ub_span
from ascend_sim.lang.operands import require_int, require_type
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.lang.vector.lanes import Lanes, leading, vector_work
from ascend_sim.machine.dtypes import uint32
from ascend_sim.machine.memory import runs_of
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import VectorCall, VectorWork
from ascend_sim.trace.regions import Span

_AN_ADDRESS = N_("an address")


class _Operands(NamedTuple):
    """Lane `i` of `lanes` goes with element `places[i]` of `extent`."""

    record: VectorCall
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
    if block.issue_vector(record, budget.for_vector_call(record.work, 3, slowness=2)):
        block.undefined.carry(extent, dst.start, record.site, dst.dtype.size, index)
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
        _report_repeated_offset(block, index, extent, size)
    record.reads = (offsets, source.extent)
    record.writes = tuple(
        Span(extent.region, extent.start + a * size, extent.start + b * size)
        for a, b in runs_of(hit)
    )
    if block.issue_vector(record, budget.for_vector_call(record.work, 2 * len(record.writes), 16)):
        undefined = block.undefined
        bits, carried = undefined.mask(extent), undefined.mask(source.extent)
        bits.view(f"u{size}")[index] = carried.view(f"u{size}")
        origin = undefined.origin(source.extent, carried, record.site)
        undefined.assign(extent.start, bits, origin or undefined.origin(extent, bits, None))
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
    site, count = block.site(), require_int(block, count, "count")
    plan = plan_for(block, site, _plan, op, (in_order, indexed, offset), count)
    if plan is None:
        return None
    dtype, (lanes, offsets, work) = indexed.dtype, plan
    record = VectorCall(block.index, V, op, site, (), (), work)
    block.require_defined(record, offsets.extent, uint32, _AN_ADDRESS)

    index = offsets.array.astype(np.intp)
    bits = np.bitwise_or.reduce(index)
    if bits >> 31:
        _fail_negative_offset(block, op, offsets.array.view(np.int32))
    if base := require_int(block, base, "src_base" if op == "gather" else "dst_base"):
        index += base
    if (bits | base) % dtype.size and (index % dtype.size).any():
        _report_offset_inside_element(block, op, index, dtype.size, base)
    index >>= dtype.size.bit_length() - 1
    first, last = int(index.min()), int(index.max())
    start, size = indexed.start, dtype.size
    extent = ub_span(block, op, indexed, start + first * size, start + (last + 1) * size)
    if first:
        index -= first
    return _Operands(record, lanes, offsets.extent, extent, index)


def _plan(
    block: Block, op: str, tensors: Tensors, count: int
) -> tuple[Lanes, Lanes, VectorWork] | None:
    """The checks that do not depend on the offsets' values."""
    in_order, indexed, offset = tensors
    require_same_type(block, op, in_order, indexed)
    require_type(block, op, indexed.dtype, op)
    if offset.dtype is not uint32:
        cure = N_("work them out as int32, and pass offsets.reinterpret_cast(asc.uint32).")
        block.reject(N_("{op} gets offsets of type {dtype}.", op=op, dtype=offset.dtype), cure)
    if not count:
        return None
    lanes, offsets = leading(block, op, in_order, count), leading(block, op, offset, count)
    require_aligned(block, op, indexed)
    return lanes, offsets, vector_work(indexed.dtype, count)


def _fail_negative_offset(block: Block, op: str, offsets: Any) -> None:
    lane = int(np.argmax(offsets < 0))
    offset = int(offsets[lane])
    problem = N_("lane {lane} of {op} has the offset {offset}, which as uint32 is {unsigned:,}.")
    block.fail(
        Kind.BOUNDS,
        problem.given(lane=lane, op=op, offset=offset, unsigned=offset % 2**32),
        N_("offsets are unsigned, so the lane reaches far outside UB."),
        N_(
            "every lane must stay inside the tensor, even one that is discarded later: clamp the "
            "offsets with asc.maxs."
        ),
    )


def _report_offset_inside_element(
    block: Block, op: str, addresses: Any, size: int, base: int
) -> None:
    lane = int(np.flatnonzero(addresses % size)[0])
    problem = N_("lane {lane} of {op} has the offset {offset}, inside an element of {size} B.")
    on_chip = N_("there is no error, and the lane uses a fraction of the intended position.")
    cure = N_("offsets count bytes, not elements: multiply them by {size} with asc.muls.")
    if base % size:
        cure = N_("the base, {base}, counts bytes too and must be a multiple of {size}.", base=base)
    problem = problem.given(lane=lane, op=op, offset=int(addresses[lane]))
    block.report_fault(Kind.OPERAND, problem, on_chip, cure, size=size)


def _report_repeated_offset(block: Block, index: NDArray[np.intp], extent: Span, size: int) -> None:
    place = int(np.argmax(np.bincount(index) > 1))
    one, other = np.flatnonzero(index == place)[:2].tolist()
    element = (extent.start - extent.region.start) // size + place
    problem = N_("lanes {one} and {other} of scatter both write element {index} of {region}.")
    block.report_fault(
        Kind.OPERAND,
        problem.given(one=one, other=other, index=element, region=extent.region),
        N_("there is no error, and which lane's value stays is unpredictable."),
        N_(
            "give each lane an offset of its own. To keep only some lanes, pack them with "
            "asc.gather_mask."
        ),
    )
