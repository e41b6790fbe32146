"""Instructions that reduce each repeat, each 32 B block or each pair, by old and new names.

`dst_rep_stride` counts in the results of one repeat, and the source's strides count 32 B blocks.
"""

from collections.abc import Callable
from typing import Any

from ascend_sim.i18n import N_
from ascend_sim.lang.enums import ReduceOrder, require_enum
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.operands import require_int
from ascend_sim.lang.vector.folding import ReduceType
from ascend_sim.lang.vector.grouped import Group, Reduction, reduce
from ascend_sim.runtime.block import current_block


def whole_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Any,
    repeat_time: Any,
    dst_rep_stride: Any,
    src_blk_stride: Any,
    src_rep_stride: Any,
    is_set_mask: bool = True,
) -> None:
    """One sum for each repeat, `dst_rep_stride` elements apart (WholeReduceSum)."""
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    reduction = Reduction(Group.REPEAT, ReduceType.SUM)
    reduce("whole_reduce_sum", reduction, (dst, src), mask, repeat_time, strides, is_set_mask)


def _repeat_winner(kind: ReduceType, doc: str) -> Callable[..., None]:
    op = f"whole_reduce_{kind.value}"

    def call(
        dst: LocalTensor,
        src: LocalTensor,
        mask: Any,
        repeat_time: Any,
        dst_rep_stride: Any,
        src_blk_stride: Any,
        src_rep_stride: Any,
        order: ReduceOrder | None = ReduceOrder.ORDER_VALUE_INDEX,
        is_set_mask: bool = True,
    ) -> None:
        strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
        reduction = _of_repeats(kind, order)
        reduce(op, reduction, (dst, src), mask, repeat_time, strides, is_set_mask)

    call.__name__, call.__qualname__, call.__doc__ = op, op, doc
    return call


whole_reduce_max = _repeat_winner(  # not prose
    ReduceType.MAX,
    """The greatest element of each repeat and, by default, its lane too (WholeReduceMax).

    The lane is stored as the bits of an unsigned integer: a uint32 if it stands alone.
    `dst_rep_stride` counts in whole results, so in pairs unless `order` asks for one of the two.
    """,
)
whole_reduce_min = _repeat_winner(  # not prose
    ReduceType.MIN, "As `whole_reduce_max`, for the least element (WholeReduceMin)."
)


def repeat_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: Any,
    mask: Any,
    dst_blk_stride: Any,
    src_blk_stride: Any,
    dst_rep_stride: Any,
    src_rep_stride: Any,
    is_set_mask: bool = True,
) -> None:
    """As `whole_reduce_sum`, in an older order. `dst_blk_stride` is ignored (RepeatReduceSum)."""
    require_int(current_block(), dst_blk_stride, "dst_blk_stride")
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    reduction = Reduction(Group.REPEAT, ReduceType.SUM)
    reduce("repeat_reduce_sum", reduction, (dst, src), mask, repeat_time, strides, is_set_mask)


def _by_block(kind: ReduceType, doc: str) -> Callable[..., None]:
    op = f"block_reduce_{kind.value}"

    def call(
        dst: LocalTensor,
        src: LocalTensor,
        repeat: Any,
        mask: Any,
        dst_rep_stride: Any,
        src_blk_stride: Any,
        src_rep_stride: Any,
        is_set_mask: bool = True,
    ) -> None:
        strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
        reduction = Reduction(Group.BLOCK, kind)
        reduce(op, reduction, (dst, src), mask, repeat, strides, is_set_mask)

    call.__name__, call.__qualname__, call.__doc__ = op, op, doc
    return call


block_reduce_sum = _by_block(  # not prose
    ReduceType.SUM,
    """One sum for each 32 B block. `dst_rep_stride` counts in eights of them (BlockReduceSum).

    For a block that is wholly masked off, the A2 writes nothing, and the 950 writes 0.
    """,
)
block_reduce_max = _by_block(  # not prose
    ReduceType.MAX,
    "As `block_reduce_sum`, for the greatest element. The 950 fills in -inf (BlockReduceMax).",
)
block_reduce_min = _by_block(  # not prose
    ReduceType.MIN,
    "As `block_reduce_sum`, for the least element. The 950 fills in inf (BlockReduceMin).",
)


def pair_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: Any,
    mask: Any,
    dst_rep_stride: Any,
    src_blk_stride: Any,
    src_rep_stride: Any,
    is_set_mask: bool = True,
) -> None:
    """The sum of each two neighbours. `dst_rep_stride` counts in 128 B (PairReduceSum).

    For a pair that is wholly masked off, the A2 writes nothing, and the 950 writes 0.
    """
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    reduction = Reduction(Group.PAIR, ReduceType.SUM)
    reduce("pair_reduce_sum", reduction, (dst, src), mask, repeat_time, strides, is_set_mask)


def reduce_repeat(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Any,
    repeat_time: Any,
    dst_rep_stride: Any,
    src_blk_stride: Any,
    src_rep_stride: Any,
    order: ReduceOrder | None = ReduceOrder.ORDER_VALUE_INDEX,
    is_set_mask: bool = True,
    *,
    reduce_type: ReduceType,
) -> None:
    """`whole_reduce_sum`, `_max` or `_min` by its newer name (ReduceRepeat)."""
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    reduction = _of_repeats(require_enum(ReduceType, reduce_type, "reduce_type"), order)
    reduce("reduce_repeat", reduction, (dst, src), mask, repeat_time, strides, is_set_mask)


def reduce_data_block(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Any,
    repeat_time: Any,
    dst_rep_stride: Any,
    src_blk_stride: Any,
    src_rep_stride: Any,
    is_set_mask: bool = True,
    *,
    reduce_type: ReduceType,
) -> None:
    """`block_reduce_sum`, `_max` or `_min` by its newer name, mask first (ReduceDataBlock)."""
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    reduction = Reduction(Group.BLOCK, require_enum(ReduceType, reduce_type, "reduce_type"))
    reduce("reduce_data_block", reduction, (dst, src), mask, repeat_time, strides, is_set_mask)


def reduce_pair_elem(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Any,
    repeat_time: Any,
    dst_rep_stride: Any,
    src_blk_stride: Any,
    src_rep_stride: Any,
    is_set_mask: bool = True,
    *,
    reduce_type: ReduceType = ReduceType.SUM,
) -> None:
    """`pair_reduce_sum` by its newer name, mask first (ReducePairElem)."""
    if require_enum(ReduceType, reduce_type, "reduce_type") is not ReduceType.SUM:
        cure = N_("separate the neighbours with asc.gather_mask, and use asc.max or asc.min.")
        current_block().reject(N_("reduce_pair_elem can only add."), cure)
    strides = (dst_rep_stride, src_blk_stride, src_rep_stride)
    reduction = Reduction(Group.PAIR, ReduceType.SUM)
    reduce("reduce_pair_elem", reduction, (dst, src), mask, repeat_time, strides, is_set_mask)


def _of_repeats(kind: ReduceType, order: ReduceOrder | None) -> Reduction:
    order = ReduceOrder.ORDER_VALUE_INDEX if order is None else order
    require_enum(ReduceOrder, order, "order")
    return Reduction(
        Group.REPEAT, kind, ReduceOrder.ORDER_ONLY_VALUE if kind is ReduceType.SUM else order
    )
