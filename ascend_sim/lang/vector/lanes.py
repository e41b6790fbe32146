"""Which elements of its operands a vector instruction uses: the count form and the mask form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_aligned, require_apart, ub_span
from ascend_sim.lang.operands import require_int
from ascend_sim.lang.vector.mask_state import MaskForm, lane_bits
from ascend_sim.machine.chips import BLOCK_BYTES, BLOCKS_PER_REPEAT, MAX_REPEATS, REPEAT_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import runs_of
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.records import Stride, VectorWork
from ascend_sim.trace.regions import Span


class RepeatParams:
    """The block stride of each operand, and then the repeat stride of each."""

    _BITS: ClassVar[tuple[int, int]] = (16, 8)  # of a block stride's field, and a repeat stride's

    def __post_init__(self) -> None:
        # These become keys of a block's plans, and hashing a typed scalar would mark the run.
        vars(self).update({name: unwrap(stride) for name, stride in vars(self).items()})

    def _strides(self, block: Block, op: str, once: bool) -> list[tuple[int, int]]:
        operands = len(vars(self)) // 2
        fitted = [
            require_int(block, stride, name) & ((1 << self._BITS[1]) - 1)
            if once and place >= operands
            else field(block, op, name, stride, self._BITS[place // operands])
            for place, (name, stride) in enumerate(vars(self).items())
        ]
        return list(zip(fitted[:operands], fitted[operands:], strict=True))


@dataclass(frozen=True)
class UnaryRepeatParams(RepeatParams):
    """Strides in 32 B blocks: between the blocks of a repeat, and between repeats."""

    dst_blk_stride: int = 1
    src_blk_stride: int = 1
    dst_rep_stride: int = 8
    src_rep_stride: int = 8


@dataclass(frozen=True)
class BinaryRepeatParams(RepeatParams):
    """Strides in 32 B blocks: between the blocks of a repeat, and between repeats."""

    _BITS = (8, 8)

    dst_blk_stride: int = 1
    src0_blk_stride: int = 1
    src1_blk_stride: int = 1
    dst_rep_stride: int = 8
    src0_rep_stride: int = 8
    src1_rep_stride: int = 8


@dataclass(frozen=True)
class CopyRepeatParams(RepeatParams):
    """Strides in 32 B blocks: between the blocks of a repeat, and (the sizes) between repeats."""

    _BITS = (16, 12)

    dst_stride: int = 0
    src_stride: int = 0
    dst_repeat_size: int = 0
    src_repeat_size: int = 0


class Selection(NamedTuple):
    """The lanes that a call in the mask form uses in each repeat, in rising order."""

    lanes: NDArray[np.intp]
    repeats: int
    in_last: int  # in counter mode the last repeat may use only the first of `lanes`

    @property
    def elements(self) -> int:
        return (self.repeats - 1) * self.lanes.size + self.in_last

    def grid(self) -> NDArray[np.intp]:
        """A row of lanes for each repeat. A short last row is filled up with its last lane."""
        grid = np.tile(self.lanes, (self.repeats, 1))
        grid[-1, self.in_last :] = self.lanes[self.in_last - 1]
        return grid

    def positions(self, dtype: DataType) -> NDArray[np.intp]:
        """The number of each lane of `grid`, counted on from repeat to repeat."""
        return self.grid() + np.arange(self.repeats)[:, None] * (REPEAT_BYTES // dtype.size)


@dataclass(frozen=True, eq=False, slots=True)
class Lanes:
    """The elements `array[index]`; all of `array` if `index` is None. `extent` spans `array`."""

    dtype: DataType
    extent: Span
    array: NDArray[Any]
    spans: tuple[Span, ...]
    stride: Stride
    index: NDArray[np.intp] | None = None  # laid out as `Selection.grid`

    def in_use(self, values: NDArray[Any], repeats: slice = slice(None)) -> NDArray[Any]:
        """Of one value for each element of `array`, those of these lanes."""
        return values if self.index is None else values[self.index[repeats]]

    def rounds(self, elements: int) -> list[slice]:
        """All repeats at once, unless they write the same elements and so must go one by one."""
        distinct = sum(span.stop - span.start for span in self.spans) // self.dtype.size
        if self.index is None or distinct == elements:
            return [slice(None)]
        return [slice(repeat, repeat + 1) for repeat in range(len(self.index))]

    def assign_junk(self, block: Block, junk: NDArray[Any], origin: Origin | None) -> None:
        """These lanes now hold the bits of `junk`, which is unsigned and shaped as they are."""
        if self.index is not None:
            whole_extent = block.undefined.mask(self.extent).view(junk.dtype)
            whole_extent[self.index] = 0
            np.bitwise_or.at(whole_extent, self.index, junk)
            junk = whole_extent
        block.undefined.assign(self.extent.start, junk.view(np.uint8), origin)


def vector_work(dtype: DataType, count: int) -> VectorWork:
    """The work of an instruction that walks `count` elements, with no bank model."""
    return VectorWork(dtype, count, -(-count * dtype.size // REPEAT_BYTES))


def leading(block: Block, op: str, tensor: LocalTensor, count: int, widest: int = 0) -> Lanes:
    """A tensor's first `count` elements. `widest` is the size that sets the lanes per repeat."""
    require_aligned(block, op, tensor)
    dtype = tensor.dtype
    span = ub_span(block, op, tensor, tensor.start, tensor.start + count * dtype.size)
    per_repeat = BLOCKS_PER_REPEAT * dtype.size // (widest or dtype.size)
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
        # Narrowing in place is safe: each write lands at or below bytes that have been read.
        if dst.dtype.size >= source.dtype.size or dst.extent.start > source.extent.start:
            require_apart(block, op, dst.extent, source.extent, may_coincide=in_place)
    return [dst, *sources]


def masked(
    block: Block,
    op: str,
    tensors: Sequence[LocalTensor],
    chosen: Selection,
    strides: Sequence[tuple[int, int]],
) -> list[Lanes]:
    """The same for the mask form."""
    dst, *sources = (
        strided(block, op, tensor, chosen, *stride)
        for tensor, stride in zip(tensors, strides, strict=False)  # a number has no use for its own
    )
    if dst.stride.per_block == 0 and chosen.lanes[-1] * dst.dtype.size >= BLOCK_BYTES:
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


def field(
    block: Block, op: str, name: str, value: Any, bits: int, cure: Message | None = None
) -> int:
    """An unsigned operand as its field holds it. Losing its higher bits is a fault."""
    number, most = require_int(block, value, name), (1 << bits) - 1
    if number > most:
        block.report_fault(
            Kind.OPERAND,
            N_(
                "{parameter} of {op} is {value:,}, but the most is {most:,}.", parameter=name, op=op
            ),
            N_("the field is {bits} bits wide, so it silently uses {kept:,}.", bits=bits),
            cure or N_("make several calls, each on a slice that starts where it should work."),
            value=number,
            most=most,
            kept=number & most,
        )
    return number & most


def strides_of(
    block: Block, op: str, form: MaskForm, wanted: type[RepeatParams]
) -> list[tuple[int, int]]:
    """The block stride and the repeat stride of each operand, as their fields hold them.

    A single repeat never uses its repeat strides, so they may lose bits.
    """
    once = form.repeat_times <= 1 and not form.counter
    return (require_params(block, op, form.params, wanted) or wanted())._strides(block, op, once)


def require_params(
    block: Block, op: str, params: Any, wanted: type[RepeatParams]
) -> RepeatParams | None:
    if params is None or isinstance(params, wanted):
        return params
    problem = N_("{op} gets {given} as its repeat_params.", op=op, given=repr(params))
    block.reject(problem, N_("pass asc.{params}(...).", params=wanted.__name__))


def require_maskable(block: Block, op: str, dtype: DataType) -> None:
    """Most calls have the mask form for 16-bit and 32-bit types only."""
    if dtype.size in (1, 8):
        problem = N_("{op} takes {dtype} in the count form only.", op=op, dtype=dtype)
        cure = N_("give a count in place of the mask and the repeats.")
        block.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure)


def selection(
    block: Block, op: str, form: MaskForm, dtype: DataType, wide_repeats: bool = False
) -> Selection | None:
    """What `form` enables in repeats of `dtype`. None means that there is nothing to do.

    With `wide_repeats`, the call's repeat count is not held to 8 bits.
    """
    per_repeat = REPEAT_BYTES // dtype.size
    if form.counter:
        assert isinstance(form.mask, int)
        lanes, repeats = np.arange(min(form.mask, per_repeat)), -(-form.mask // per_repeat)
        in_last = (form.mask - 1) % per_repeat + 1
    else:
        bits = lane_bits(block, op, form.mask, dtype, form.inherited)
        lanes = np.array([lane for lane in range(per_repeat) if bits >> lane & 1], np.intp)
        repeats = form.repeat_times if wide_repeats else _repeats(block, op, form.repeat_times)
        in_last = lanes.size
    # Pay first, or a stride of 0 could fill the host's memory.
    block.charge(budget.for_index(repeats * lanes.size))
    return Selection(lanes, repeats, in_last) if repeats and lanes.size else None


def rows(block: Block, op: str, form: MaskForm, dtype: DataType) -> Selection | None:
    """As `selection`, for a call whose counter mode counts the elements of each repeat."""
    if not form.counter:
        return selection(block, op, form, dtype)
    assert isinstance(form.mask, int)
    repeats = _repeats(block, op, form.repeat_times)
    block.charge(budget.for_index(8 * repeats * form.mask))
    return Selection(np.arange(form.mask), repeats, form.mask) if repeats and form.mask else None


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


def strided(
    block: Block, op: str, tensor: LocalTensor, chosen: Selection, per_block: int, per_repeat: int
) -> Lanes:
    """One operand of the mask form. The strides count 32 B blocks."""
    require_aligned(block, op, tensor)
    size = tensor.dtype.size
    in_block = BLOCK_BYTES // size
    grid = chosen.grid()
    blocks = np.arange(chosen.repeats)[:, None] * per_repeat + grid // in_block * per_block
    index = blocks * in_block + grid % in_block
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
        in_place |= source.dtype.size > dst.dtype.size and bool((writes <= reads).all())
        if not in_place:
            seen.update(writes.tolist())
        if not seen.isdisjoint(reads.tolist()):
            return True
        seen.update(writes.tolist())
    return False
