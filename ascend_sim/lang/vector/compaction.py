"""`gather_mask`: packing the chosen elements of a tensor to the front of another."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.memory.views import require_aligned, require_apart, require_same_type, ub_span
from ascend_sim.lang.operands import require_int, require_type
from ascend_sim.lang.vector.lanes import field, leading, vector_work
from ascend_sim.lang.vector.mask_state import leave_counter_mode
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES
from ascend_sim.machine.dtypes import uint64
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.footprints import Elements
from ascend_sim.trace.pipes import S, V
from ascend_sim.trace.records import VectorCall
from ascend_sim.trace.regions import Span

_OP = "gather_mask"

# A built-in pattern keeps the lanes that leave this remainder, modulo this period.
_BUILT_IN = {1: (0, 2), 2: (1, 2), 3: (0, 4), 4: (1, 4), 5: (2, 4), 6: (3, 4), 7: (0, 1)}
MASK_BITS = 32
FIELD_BITS = {
    "src0_block_stride": 8,
    "repeat_times": 16,
    "src0_repeat_stride": 16,
    "src1_repeat_stride": 8,
}


@dataclass(frozen=True)
class GatherMaskParams:
    """Strides in 32 B blocks. The defaults make one pass over a contiguous tensor."""

    src0_block_stride: int = 1
    repeat_times: int = 1
    src0_repeat_stride: int = 8
    src1_repeat_stride: int = 0


def gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: LocalTensor | int,
    reduce_mode: bool,
    mask: Any,
    params: GatherMaskParams,
) -> Scalar:
    """Pack the chosen elements of `src0` to the front of `dst`, and count them (GatherMask).

    The pattern holds one bit per element, in an unsigned tensor as wide as the data; or it is 1
    (even elements), 2 (odd), 3 to 6 (one of every four) or 7 (all). A repeat looks at `mask`
    elements if `reduce_mode` is true, and otherwise at 256 B. The count is a uint64 scalar, for
    which the scalar unit waits. What follows the packed elements is junk.

    `dst` may be `src0` itself. The call ends with the mask in normal mode.
    """
    block = current_block()
    require_same_type(block, _OP, require_local(block, _OP, dst), require_local(block, _OP, src0))
    dtype, size = dst.dtype, dst.dtype.size
    require_type(block, _OP, dtype, _OP)
    params = _checked(block, params)
    lanes = field(block, _OP, "mask", mask, MASK_BITS) if reduce_mode else REPEAT_BYTES // size
    leave_counter_mode(block)
    _require_pattern(block, src1_pattern, size)
    if not (lanes and params.repeat_times):
        return Scalar(0, uint64)

    source, index = _source(block, src0, lanes, params)
    work = replace(
        vector_work(dtype, index.size),
        repeats=params.repeat_times * vector_work(dtype, lanes).repeats,
    )
    record = VectorCall(block.index, V, _OP, block.site(), (source,), (), work)
    if isinstance(src1_pattern, LocalTensor):
        chosen = _chosen(block, record, src1_pattern, lanes, params)
        kept = index[chosen]
        # The kernel cannot know how many will be chosen, so it can rely on none of this room.
        room = max(kept.size, min(index.size, (dst.stop - dst.start) // size))
    else:
        remainder, period = _BUILT_IN[require_int(block, src1_pattern, "src1_pattern")]
        chosen = np.broadcast_to(np.arange(lanes) % period == remainder, index.shape)
        kept = index[:, remainder::period].ravel()
        room = kept.size
    out = leading(block, _OP, dst, room)
    for read in record.reads:
        # In place, no element may be read after a packed one has taken its place.
        if read is not source or dst.start != src0.start or _rereads(index, chosen):
            require_apart(block, _OP, out.extent, read, may_coincide=read is not source)
    record.writes = out.spans if room else ()
    if block.footprints:
        packed = Elements.of(out.extent, 8 * size, np.arange(kept.size))
        block.footprints.narrow(record, source, Elements.of(source, 8 * size, index))
        block.footprints.narrow(record, out.extent, packed)
        block.footprints.moves.append((Elements.of(source, 8 * size, kept), packed))
    junk = block.issue_vector(record, budget.for_vector_call(work, 3, slowness=12))
    block.wait(S, _OP, record.site, record)

    packed_stop = dst.start + kept.size * size
    if junk:
        block.undefined.carry(
            source, dst.start, record.site, size, _originals(block, source, kept, size)
        )
    if room > kept.size:
        story = N_("gather_mask packed only {count:,} elements into {buffer}.")
        story = story.given(count=kept.size, buffer=dst.region)
        cure = N_("use only as many elements as the count that gather_mask returns.")
        block.undefined.forget(packed_stop, out.extent.stop, Origin(story, cure, record.site))
    out.array[: kept.size] = block.ub[source.start : source.stop].view(dtype.numpy)[kept]
    return Scalar(kept.size, uint64)


def _checked(block: Block, params: Any) -> GatherMaskParams:
    """The parameters as plain numbers that fit their fields."""
    if not isinstance(params, GatherMaskParams):
        cure = N_("pass asc.GatherMaskParams(1, 1, 8, 0) for one pass over a contiguous tensor.")
        block.reject(N_("gather_mask gets {given} as its params.", given=repr(params)), cure)
    cure = N_("with reduce_mode=True, one repeat covers any number of elements.")
    return GatherMaskParams(
        **{
            name: field(block, _OP, name, getattr(params, name), bits, cure)
            for name, bits in FIELD_BITS.items()
        }
    )


def _rereads(index: NDArray[np.intp], chosen: NDArray[np.bool_]) -> bool:
    """Does a repeat read an element below the end of what the earlier ones have packed?"""
    return bool((index[1:].min(axis=1) < np.cumsum(chosen.sum(axis=1))[:-1]).any())


def _require_pattern(block: Block, pattern: Any, size: int) -> None:
    wanted = f"uint{8 * size}"
    if not isinstance(pattern, LocalTensor):
        if (number := require_int(block, pattern, "src1_pattern")) not in _BUILT_IN:
            cure = N_("pass 1 to 7, or a {wanted} tensor that holds one bit per element.")
            problem = N_("gather_mask has no pattern {number}.", number=number)
            block.reject(problem, cure, wanted=wanted)
    elif require_local(block, _OP, pattern).dtype.name != wanted:
        problem = N_("gather_mask gets a {dtype} pattern for elements of {size} B.")
        cure = N_("pass mask.reinterpret_cast(asc.{wanted}).", wanted=wanted)
        block.reject(problem, cure, dtype=pattern.dtype, size=size)


def _source(
    block: Block, src: LocalTensor, lanes: int, params: GatherMaskParams
) -> tuple[Span, NDArray[np.intp]]:
    """The bytes that the call reads, and the elements in them: one row per repeat."""
    require_aligned(block, _OP, src)
    size = src.dtype.size
    in_block = BLOCK_BYTES // size

    def place(repeat: Any, lane: Any) -> Any:
        blocks = repeat * params.src0_repeat_stride + lane // in_block * params.src0_block_stride
        return blocks * in_block + lane % in_block

    last = max(place(params.repeat_times - 1, n - 1) for n in (lanes, min(lanes, in_block)))
    span = ub_span(block, _OP, src, src.start, src.start + (last + 1) * size)
    # Pay first, or a stride of 0 could fill the host's memory.
    block.charge(budget.PLAN + budget.for_index(params.repeat_times * lanes))
    return span, place(np.arange(params.repeat_times)[:, None], np.arange(lanes))


def _chosen(
    block: Block, record: VectorCall, pattern: LocalTensor, lanes: int, params: GatherMaskParams
) -> NDArray[np.bool_]:
    """The pattern's bits, one row per repeat. Bits that no lane looks at may be junk."""
    require_aligned(block, _OP, pattern)
    starts = np.arange(params.repeat_times) * params.src1_repeat_stride * BLOCK_BYTES * 8
    used = starts[:, None] + np.arange(lanes)
    span = ub_span(block, _OP, pattern, pattern.start, pattern.start + int(used[-1, -1]) // 8 + 1)
    record.reads = (*record.reads, span)
    if block.footprints:
        block.footprints.narrow(record, span, Elements.of(span, 1, used))
    if block.sanitize and block.undefined.may_hold_junk(span.start, span.stop):
        looked_at = np.zeros((span.stop - span.start) * 8, bool)
        looked_at[used] = True
        bits = np.packbits(looked_at, bitorder="little")
        block.report(block.undefined.check(record, span, 1, N_("the choice of elements"), bits))
    unpacked = np.unpackbits(block.ub[span.start : span.stop], bitorder="little")
    return np.asarray(unpacked[used], np.bool_)


def _originals(block: Block, source: Span, kept: NDArray[Any], size: int) -> NDArray[Any]:
    """A load repeats a lone element over its block. To keep one of each block relies on that."""
    firsts = kept - kept % (BLOCK_BYTES // size)
    return firsts if np.diff(firsts).all() and block.undefined.repeats_elements(source) else kept
