"""Which elements of its operands a vector instruction uses: the count form and the mask form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_aligned, require_apart, ub_span
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.chips import BLOCK_BYTES, MAX_REPEATS, REPEAT_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import runs_of
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.block import Block
from ascend_sim.trace.records import Stride, VectorWork
from ascend_sim.trace.regions import Span

_BLOCKS_PER_REPEAT = REPEAT_BYTES // BLOCK_BYTES


class _RepeatParams:
    def __post_init__(self) -> None:
        # These become keys of a block's plans, and hashing a typed scalar would mark the run.
        vars(self).update({name: unwrap(stride) for name, stride in vars(self).items()})


@dataclass(frozen=True)
class UnaryRepeatParams(_RepeatParams):
    """Strides in 32 B blocks: between the blocks of a repeat, and between repeats."""

    dst_blk_stride: int = 1
    src_blk_stride: int = 1
    dst_rep_stride: int = 8
    src_rep_stride: int = 8


@dataclass(frozen=True)
class BinaryRepeatParams(_RepeatParams):
    """Strides in 32 B blocks: between the blocks of a repeat, and between repeats."""

    dst_blk_stride: int = 1
    src0_blk_stride: int = 1
    src1_blk_stride: int = 1
    dst_rep_stride: int = 8
    src0_rep_stride: int = 8
    src1_rep_stride: int = 8


class MaskForm(NamedTuple):
    mask: int | tuple[Any, ...]
    repeat_times: int
    params: UnaryRepeatParams | BinaryRepeatParams | None


@dataclass(frozen=True, eq=False, slots=True)
class Lanes:
    """The elements `array[index]`; all of `array` if `index` is None. `extent` spans `array`."""

    dtype: DataType
    extent: Span
    array: NDArray[Any]
    spans: tuple[Span, ...]
    stride: Stride
    index: NDArray[np.intp] | None = None  # one row per repeat

    def in_use(self, values: NDArray[Any], repeats: slice = slice(None)) -> NDArray[Any]:
        """Of one value for each element of `array`, those of these lanes."""
        return values if self.index is None else values[self.index[repeats]]


def vector_work(dtype: DataType, count: int) -> VectorWork:
    """The work of an instruction that walks `count` elements, with no bank model."""
    return VectorWork(dtype, count, -(-count * dtype.size // REPEAT_BYTES))


def leading(block: Block, op: str, tensor: LocalTensor, count: int, widest: int = 0) -> Lanes:
    """A tensor's first `count` elements. `widest` is the size that sets the lanes per repeat."""
    require_aligned(block, op, tensor)
    dtype = tensor.dtype
    span = ub_span(block, op, tensor, tensor.start, tensor.start + count * dtype.size)
    per_repeat = _BLOCKS_PER_REPEAT * dtype.size // (widest or dtype.size)
    stride = Stride(tensor.start // BLOCK_BYTES, 1, per_repeat)
    return Lanes(dtype, span, block.ub[span.start : span.stop].view(dtype.numpy), (span,), stride)


def counted(
    block: Block, op: str, tensors: Sequence[LocalTensor], count: int, in_place: bool = True
) -> list[Lanes]:
    """The count form. The destination comes first. No lanes at all give an empty list."""
    if not require_int(block, count, "count"):
        return []
    widest = max(tensor.dtype.size for tensor in tensors)
    # Work in place is quicker to check if its operands are one object.
    distinct = {tensor.key: leading(block, op, tensor, count, widest) for tensor in tensors}
    dst, *sources = (distinct[tensor.key] for tensor in tensors)
    for source in sources:
        require_apart(block, op, dst.extent, source.extent, may_coincide=in_place)
    return [dst, *sources]


def masked(block: Block, op: str, tensors: Sequence[LocalTensor], form: MaskForm) -> list[Lanes]:
    """The same for the mask form."""
    mask, repeat_times, params = form
    wanted = BinaryRepeatParams if len(tensors) == 3 else UnaryRepeatParams
    params = wanted() if params is None else params
    if not isinstance(params, wanted):
        problem = N_("{op} gets {given} as its repeat_params.", op=op, given=repr(params))
        block.reject(problem, N_("pass asc.{params}(...).", params=wanted.__name__))
    enabled = _enabled_lanes(block, op, mask, max((t.dtype for t in tensors), key=DataType.sizeof))
    repeats = _repeats(block, op, repeat_times)
    if not (repeats and enabled.size):
        return []
    # The block stride of each operand, and then the repeat stride of each.
    strides = [require_int(block, stride, name) for name, stride in vars(params).items()]
    dst, *sources = (
        _strided(block, op, tensor, enabled, repeats, *strides[place :: len(strides) // 2])
        for place, tensor in enumerate(tensors)
    )
    if dst.stride.per_block == 0 and enabled[-1] * dst.dtype.size >= BLOCK_BYTES:
        block.report_fault(
            Kind.OPERAND,
            N_("{op} has a destination block stride of 0.", op=op),
            N_("the blocks of a repeat are written to one place, and the result is undefined."),
            N_("use a block stride of 1 or more for the destination."),
        )
    for source in sources:
        if _depends_on(source, dst):
            require_apart(block, op, dst.extent, source.extent, may_coincide=False)
    return [dst, *sources]


def _repeats(block: Block, op: str, repeats: int) -> int:
    if repeats > MAX_REPEATS:
        block.report_fault(
            Kind.OPERAND,
            N_("{op} is asked for {asked} repeats, but the most is {most}.", op=op, asked=repeats),
            N_("the field is 8 bits wide, so it silently does {done}.", done=repeats & MAX_REPEATS),
            N_("split the call into parts of at most {most} repeats, or use the count form."),
            most=MAX_REPEATS,
        )
    return repeats & MAX_REPEATS


def _enabled_lanes(block: Block, op: str, mask: Any, dtype: DataType) -> NDArray[np.intp]:
    lanes = REPEAT_BYTES // dtype.size
    if isinstance(mask, tuple) and len(mask) in (1, 2):
        words = [require_int(block, word, "mask[i]", None) % (1 << 64) for word in mask]
        bits = sum(word << (64 * place) for place, word in enumerate(words))
        reach = bits.bit_length()
    else:
        reach = require_int(block, mask, "mask")
        bits = (1 << min(reach, lanes)) - 1
    if reach > lanes:
        block.report_fault(
            Kind.OPERAND,
            N_("the mask of {op} reaches {reach} lanes, but a repeat holds {lanes} of {dtype}."),
            N_("the lanes beyond the repeat do not exist, and the result is undefined."),
            N_("a repeat is 256 B: use a mask of at most {lanes}, and more repeats."),
            op=op,
            reach=reach,
            lanes=lanes,
            dtype=dtype,
        )
    return np.array([lane for lane in range(lanes) if bits >> lane & 1], np.intp)


def _strided(
    block: Block,
    op: str,
    tensor: LocalTensor,
    enabled: NDArray[np.intp],
    repeats: int,
    per_block: int,
    per_repeat: int,
) -> Lanes:
    require_aligned(block, op, tensor)
    size = tensor.dtype.size
    in_block = BLOCK_BYTES // size
    blocks = np.arange(repeats)[:, None] * per_repeat + enabled // in_block * per_block
    index = blocks * in_block + enabled % in_block
    start = tensor.start
    extent = ub_span(block, op, tensor, start, start + (int(index.max()) + 1) * size)
    array = block.ub[start : extent.stop].view(tensor.dtype.numpy)
    used = np.zeros(array.size, bool)
    used[index] = True
    spans = tuple(Span(tensor.region, start + a * size, start + b * size) for a, b in runs_of(used))
    stride = Stride(start // BLOCK_BYTES, per_block, per_repeat)
    return Lanes(tensor.dtype, extent, array, spans, stride, index)


def _depends_on(source: Lanes, dst: Lanes) -> bool:
    """Does a lane read bytes that another lane of the same or an earlier repeat writes?"""
    if source.extent.start >= dst.extent.stop or dst.extent.start >= source.extent.stop:
        return False
    assert source.index is not None and dst.index is not None
    read = source.extent.start + source.index * source.dtype.size
    written = dst.extent.start + dst.index * dst.dtype.size
    if source.dtype.size == dst.dtype.size and np.array_equal(read, written):
        return False
    grain = max(source.dtype.size, dst.dtype.size)
    seen: set[int] = set()
    for reads, writes in zip(read // grain, written // grain, strict=True):
        in_place = source.dtype.size == dst.dtype.size and np.array_equal(reads, writes)
        if not in_place:
            seen.update(writes.tolist())
        if not seen.isdisjoint(reads.tolist()):
            return True
        seen.update(writes.tolist())
    return False
