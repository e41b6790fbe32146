"""Sorting that the library builds from `sort32`, `mrg_sort` and `gather_mask`.

`sort` itself is `asc.sort`, and not in `asc.adv`, as in pyasc.
"""

from typing import Any

from ascend_sim.diagnostics.findings import WarningKind
from ascend_sim.i18n import N_
from ascend_sim.lang.adv.routine import Routine
from ascend_sim.lang.copy.calls import data_copy
from ascend_sim.lang.memory.tensors import LocalTensor, repoint
from ascend_sim.lang.memory.views import require_aligned, require_apart
from ascend_sim.lang.operands import require_int
from ascend_sim.lang.vector import sorting
from ascend_sim.lang.vector.compaction import GatherMaskParams, gather_mask
from ascend_sim.lang.vector.lanes import leading
from ascend_sim.lang.vector.merging import MOST_LISTS, MrgSort4Info, MrgSortSrcList, mrg_sort
from ascend_sim.lang.vector.sorting import RECORD_BYTES, RECORDS_PER_REPEAT
from ascend_sim.machine.chips import MAX_REPEATS
from ascend_sim.machine.dtypes import uint32
from ascend_sim.runtime.block import current_block

# Built-in patterns of gather_mask.
_FIRST_OF_TWO, _SECOND_OF_TWO, _FIRST_OF_FOUR = 1, 2, 3


def concat(dst: LocalTensor, src: LocalTensor, tmp: LocalTensor, repeat_time: Any) -> None:
    """Prepare 16 scores in each repeat for `sort` (Concat).

    These chips sort scores as they are, so nothing moves: `dst` becomes another name for `src`.
    """
    block = current_block()
    sorting.require_scores(block, "concat", src, tmp)
    if not isinstance(dst, LocalTensor):
        cure = N_("pass any LocalTensor: the call points it at the scores.")
        block.reject(N_("concat gets {given} as its dst.", given=repr(dst)), cure)
    if (repeats := require_int(block, repeat_time, "repeat_time")) > MAX_REPEATS:
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("{op} is asked for {repeats} repeats, and the documented range ends at 255."),
            N_("the number is not used, but a debug build refuses it."),
            N_("pass the scores straight to asc.sort, which needs no {op} on this chip."),
            op="concat",
            repeats=repeats,
        )
    repoint(dst, src)


def sort(
    dst: LocalTensor,
    concat: LocalTensor,
    index: LocalTensor,
    tmp: LocalTensor,
    repeat_time: Any,
    is_full_sort: bool = False,
) -> None:
    """Sort `32 * repeat_time` scores, greatest first, into records of 8 B in `dst` (Sort).

    Each record takes its index from `index`, which is uint32. Equal scores keep their order.
    **Without `is_full_sort`, each 32 are sorted apart.** A full sort needs 8 B of `tmp` for each
    record, and leaves junk there.
    """
    block, op = current_block(), "sort"
    sorting.require_scores(block, op, dst, tmp)
    count = sorting.sort_groups(block, op, dst, concat, index, repeat_time)
    if not (is_full_sort and count):
        return
    routine = Routine(block, op, (), (sorting.records_span(block, op, dst, count),))
    size, length = count * RECORD_BYTES, RECORDS_PER_REPEAT
    spare = routine.scratch(tmp, size, size).reinterpret_cast(dst.dtype)
    with routine.running():
        while length < count:
            routine.step(data_copy, spare, dst, size // dst.dtype.size)
            routine.step(_merge_in_fours, dst, spare, count, length)
            length *= MOST_LISTS


def extract(
    dst_value: LocalTensor, dst_index: LocalTensor, src: LocalTensor, repeat_time: Any
) -> None:
    """Split `32 * repeat_time` records into their scores and their uint32 indices (Extract)."""
    block, op = current_block(), "extract"
    dtype = sorting.require_scores(block, op, dst_value, src)
    sorting.require_indices(block, op, dst_index)
    if not (repeats := sorting.require_repeats(block, op, repeat_time)):
        return
    count = repeats * RECORDS_PER_REPEAT
    require_aligned(block, op, src)
    records = sorting.records_span(block, op, src, count)
    values, indices = (leading(block, op, dst, count).extent for dst in (dst_value, dst_index))
    require_apart(block, op, values, records, may_coincide=False)
    require_apart(block, op, indices, values, may_coincide=False)
    params = GatherMaskParams(repeat_times=repeats)
    scores = _FIRST_OF_TWO if dtype.size == uint32.size else _FIRST_OF_FOUR
    words = src.reinterpret_cast(uint32)
    routine = Routine(block, op, (records,), (values, indices))
    with routine.running():
        routine.step(gather_mask, dst_value, src, scores, False, 0, params)
        routine.step(gather_mask, dst_index, words, _SECOND_OF_TWO, False, 0, params)


def _merge_in_fours(dst: LocalTensor, src: LocalTensor, count: int, length: int) -> None:
    """Merge each four runs of `length` records. `dst` starts as a copy, so a lone run can stay."""
    width = RECORD_BYTES // dst.dtype.size

    def merge(starts: range, repeats: int) -> None:
        lists = MrgSortSrcList(dst.dtype, *(src[start * width :] for start in starts))
        lengths = [min(length, count - start) for start in starts]
        info = MrgSort4Info(lengths, False, 2 ** len(starts) - 1, repeats)
        mrg_sort(dst[starts[0] * width :], lists, info)

    group = MOST_LISTS * length
    if count >= group:
        merge(range(0, group, length), count // group)
    if count % group > length:
        merge(range(count - count % group, count, length), 1)
