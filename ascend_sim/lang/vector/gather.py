"""`gather` and `scatter`: reading and writing UB at addresses that another tensor gives."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_, Np_
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_aligned, require_apart, require_same_type, ub_span
from ascend_sim.lang.operands import require_type
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.lang.vector import lanes
from ascend_sim.lang.vector.lanes import Lanes, field, leading, vector_work
from ascend_sim.lang.vector.mask_state import MaskForm, shape_of
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES
from ascend_sim.machine.dtypes import uint32
from ascend_sim.machine.memory import runs_of
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.footprints import Elements
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import VectorCall, VectorWork
from ascend_sim.trace.regions import Span

_AN_ADDRESS = Np_("what junk reaches", "an address")


# The name of each call's base, and the name and width of its repeat stride.
FIELDS = {
    "gather": ("src_base", "dst_rep_stride", 16),
    "scatter": ("dst_base", "src_rep_stride", 8),
}
BASE_BITS = 32
NARROW_INDEX_BITS = 16  # a register holds the index of a narrow element in a lane of this width


class _Plan(NamedTuple):
    lanes: Lanes
    offsets: Lanes
    work: VectorWork

    def used(self, operand: Lanes, values: NDArray[Any]) -> NDArray[Any]:
        """Of one value for each element of the operand's array, those of the lanes, in one row."""
        return values if operand.index is None else values[self.flat_index(operand)]

    def flat_index(self, operand: Lanes) -> NDArray[np.intp]:
        assert operand.index is not None
        return operand.index.ravel()[: self.work.elements]

    def in_order(self) -> Elements:
        """Each lane's element of the tensor that is not indexed."""
        walked = self.lanes
        places = self.used(walked, np.arange(walked.array.size))
        return Elements.of(walked.extent, 8 * walked.dtype.size, places)


class _Operands(NamedTuple):
    """Lane `i` of the plan goes with element `places[i]` of `extent`."""

    record: VectorCall
    plan: _Plan
    extent: Span
    places: NDArray[np.intp]


def gather(
    dst: LocalTensor,
    src: LocalTensor,
    src_offset: LocalTensor,
    src_base: Any,
    count: Any = None,
    repeat_times: int | None = None,
    dst_rep_stride: int = 8,
    *,
    mask: Any = None,
) -> None:
    """`dst[i]` is the element at **byte** `src_base + src_offset[i]` of `src` (Gather).

    Offsets are uint32 and multiples of the element size. `dst` and `src` may not overlap. In the
    mask form every lane has an offset, even one that is left out.
    """
    block = current_block()
    shape = shape_of(block, "gather", count, repeat_times, None, mask)
    operands = _operands(block, "gather", (dst, src, src_offset), src_base, shape, dst_rep_stride)
    if operands is None:
        return
    record, plan, extent, index = operands
    out, size = plan.lanes, dst.dtype.size
    require_apart(block, "gather", out.extent, plan.offsets.extent)
    for span in out.spans:
        require_apart(block, "gather", span, extent, may_coincide=False)
    record.reads, record.writes = (*plan.offsets.spans, extent), out.spans
    steps = budget.for_vector_call(record.work, len(record.reads + out.spans), _slowness(out))
    if block.footprints:
        named = Elements.of(extent, 8 * size, index)
        block.footprints.narrow(record, extent, named)
        block.footprints.moves.append((named, plan.in_order()))
    junk = block.issue_vector(record, steps)
    values = block.ub[extent.start : extent.stop].view(dst.dtype.numpy).take(index)
    if out.index is None:
        if junk:
            block.undefined.carry(extent, dst.start, record.site, size, index)
        out.array[:] = values
        return
    if junk:
        _carry(block, record, extent, index, out.extent, plan.flat_index(out), size)
    out.array[plan.flat_index(out)] = values


def scatter(
    dst: LocalTensor,
    src: LocalTensor,
    dst_offset: LocalTensor,
    dst_base: Any,
    count: Any = None,
    repeat_times: int | None = None,
    src_rep_stride: int = 8,
    *,
    mask: Any = None,
) -> None:
    """Write `src[i]` at **byte** `dst_base + dst_offset[i]` of `dst` (Scatter; not on the A2).

    Offsets are uint32, multiples of the element size, and all different. The rest of `dst` keeps
    its values. `dst` may overlap neither `src` nor the offsets.
    """
    block = current_block()
    shape = shape_of(block, "scatter", count, repeat_times, None, mask)
    operands = _operands(block, "scatter", (src, dst, dst_offset), dst_base, shape, src_rep_stride)
    if operands is None:
        return
    record, plan, extent, index = operands
    source = plan.lanes
    record.reads = (*plan.offsets.spans, *source.spans)
    for span in record.reads:
        require_apart(block, "scatter", extent, span, may_coincide=False)
    size = dst.dtype.size
    target = block.ub[extent.start : extent.stop].view(dst.dtype.numpy)
    hit = np.zeros(target.size, bool)
    hit[index] = True
    if np.count_nonzero(hit) < index.size:
        _report_repeated_offset(block, index, extent, size)
    record.writes = tuple(
        Span(extent.region, extent.start + a * size, extent.start + b * size)
        for a, b in runs_of(hit)
    )
    if block.footprints:
        block.footprints.moves.append((plan.in_order(), Elements.of(extent, 8 * size, index)))
    spans = 2 * (len(record.writes) + len(record.reads) - 2)
    if block.issue_vector(
        record, budget.for_vector_call(record.work, spans, 8 * _slowness(source))
    ):
        taken = ... if source.index is None else plan.flat_index(source)
        _carry(block, record, source.extent, taken, extent, index, size)
    target[index] = plan.used(source, source.array)


def _slowness(in_order: Lanes) -> int:
    return 2 if in_order.index is None else 8


def _carry(
    block: Block, record: VectorCall, source: Span, taken: Any, dst: Span, places: Any, size: int
) -> None:
    """The junk in the elements `taken` of `source` goes to those `places` of `dst`."""
    undefined = block.undefined
    bits, carried = undefined.mask(dst), undefined.mask(source)
    bits.view(f"u{size}")[places] = carried.view(f"u{size}")[taken]
    origin = undefined.origin(source, carried, record.site)
    undefined.assign(dst.start, bits, origin or undefined.origin(dst, bits, None))


def _operands(
    block: Block, op: str, tensors: Tensors, base: Any, shape: int | MaskForm, stride: Any
) -> _Operands | None:
    """Check what both calls share. None means that there is nothing to do.

    `tensors` is the one that is walked in order, the one that is indexed, and the offsets.
    """
    site, (base_name, stride_name, stride_bits) = block.site(), FIELDS[op]
    if isinstance(shape, MaskForm):
        shape = shape._replace(params=field(block, op, stride_name, stride, stride_bits))
    if (plan := plan_for(block, site, _plan, op, tensors, shape)) is None:
        return None
    indexed, offsets = tensors[1], plan.offsets
    start, size = indexed.start, indexed.dtype.size
    record = VectorCall(block.index, V, op, site, (), (), plan.work)
    for span in offsets.spans:
        block.require_defined(record, span, uint32, _AN_ADDRESS)

    index = plan.used(offsets, offsets.array).astype(np.intp)
    bits = np.bitwise_or.reduce(index)
    if bits >> 31:
        _fail_negative_offset(block, op, index.astype(np.int32))
    if size < 4 and bits >= size << NARROW_INDEX_BITS and block.chip.register_based:
        _report_wide_offset(block, op, index, size << NARROW_INDEX_BITS, size)
        index %= size << NARROW_INDEX_BITS
    if base := field(
        block, op, base_name, base, BASE_BITS, N_("give an offset in bytes within UB.")
    ):
        index += base
    if (bits | base) % size and (index % size).any():
        _report_offset_inside_element(block, op, index, size, base)
    index >>= size.bit_length() - 1
    first, last = int(index.min()), int(index.max())
    extent = ub_span(block, op, indexed, start + first * size, start + (last + 1) * size)
    if first:
        index -= first
    return _Operands(record, plan, extent, index)


def _plan(block: Block, op: str, tensors: Tensors, shape: int | MaskForm) -> _Plan | None:
    """The checks that do not depend on the offsets' values."""
    (in_order, indexed, offset), dtype = tensors, tensors[1].dtype
    require_same_type(block, op, in_order, indexed)
    require_type(block, op, dtype, op)
    if offset.dtype is not uint32:
        cure = N_("work them out as int32, and pass offsets.reinterpret_cast(asc.uint32).")
        block.reject(N_("{op} gets offsets of type {dtype}.", op=op, dtype=offset.dtype), cure)
    if isinstance(shape, MaskForm):
        if dtype.size == 1:
            lanes.require_maskable(block, op, dtype)
        if (chosen := lanes.selection(block, op, shape, dtype)) is None:
            return None
        offset_blocks = REPEAT_BYTES // dtype.size * uint32.size // BLOCK_BYTES
        plan = _Plan(
            lanes.strided(block, op, in_order, chosen, 1, shape.params),
            lanes.strided(block, op, offset, chosen, 1, offset_blocks),
            VectorWork(dtype, chosen.elements, chosen.repeats),
        )
    elif shape:
        walked, offsets = leading(block, op, in_order, shape), leading(block, op, offset, shape)
        plan = _Plan(walked, offsets, vector_work(dtype, shape))
    else:
        return None
    require_aligned(block, op, indexed)
    return plan


def _report_wide_offset(block: Block, op: str, offsets: Any, limit: int, size: int) -> None:
    lane = int(np.argmax(offsets >= limit))
    block.report_fault(
        Kind.OPERAND,
        N_(
            "lane {lane} of {op} has the offset {offset:,}, but for elements of {size} B the "
            "{chip} takes at most {most:,}."
        ),
        N_("there is no error. The higher bits are lost, and the lane uses the offset {kept:,}."),
        N_("move the far part of the distance into the base, or into a slice of the tensor."),
        lane=lane,
        op=op,
        offset=int(offsets[lane]),
        size=size,
        chip=block.chip.name,
        most=limit - 1,
        kept=int(offsets[lane]) % limit,
    )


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
    problem = N_(
        "lanes {one} and {other} of {op} both write element {index} of {region}.", op="scatter"
    )
    block.report_fault(
        Kind.OPERAND,
        problem.given(one=one, other=other, index=element, region=extent.region),
        N_("there is no error, and which lane's value stays is unpredictable."),
        N_(
            "give each lane an offset of its own. To keep only some lanes, pack them with "
            "asc.gather_mask."
        ),
    )
