"""Reductions of a whole tensor: many elements in, one out, at the front of `dst`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_, Message, Np_
from ascend_sim.lang.memory.overruns import Advice
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_same_type, ub_span
from ascend_sim.lang.operands import require_int, require_type, round_up
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.lang.vector import folding, lanes
from ascend_sim.lang.vector.folding import ReduceType, tree_sum
from ascend_sim.lang.vector.lanes import Lanes, Selection
from ascend_sim.lang.vector.mask_state import MaskForm, count_form, mask_form
from ascend_sim.machine.chips import BLOCK_BYTES, BLOCKS_PER_REPEAT, REPEAT_BYTES, Chip
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import Stride, VectorCall, VectorWork
from ascend_sim.trace.regions import Span

REPEAT_BITS = 16  # wider than an instruction's, as these calls are routines

_A_REDUCTION = Np_("what junk reaches", "a reduction")
_MASK_FORM_ONLY = frozenset(("mask", "repeat_time", "src_rep_stride"))
_REPEATS_ADDED_BY_LANE = 4  # the most that a register routine adds up before it reduces them

_Call = Callable[..., None]


class _Shape(NamedTuple):
    kind: ReduceType
    form: int | MaskForm
    with_index: bool = False
    src_rep_stride: int | None = None  # None in the count form


@dataclass(frozen=True, slots=True)
class _Plan:
    source: Lanes
    chosen: Selection | None  # None for leading elements
    out: Span
    scratch: tuple[Span, ...]
    add_up: Callable[[NDArray[Any]], Any]
    work: VectorWork
    steps: int


def _with_mask_form(kind: ReduceType) -> Callable[[_Call], _Call]:
    """Overload a count form. Their fifth arguments differ, so one signature cannot serve both."""

    def overload(counted: _Call) -> _Call:
        op = counted.__name__

        def masked(
            dst: LocalTensor,
            src: LocalTensor,
            shared_tmp_buffer: LocalTensor,
            mask: Any,
            repeat_time: Any,
            src_rep_stride: Any,
            cal_index: bool = False,
        ) -> None:
            block = current_block()
            if cal_index and kind is ReduceType.SUM:
                block.reject(N_("a sum has no index."), N_("leave out cal_index."))
            form = mask_form(block, op, mask, require_int(block, repeat_time, "repeat_time"))
            stride = require_int(block, src_rep_stride, "src_rep_stride")
            shape = _Shape(kind, form, bool(cal_index), stride)
            _reduce(block, op, (dst, src, shared_tmp_buffer), shape)

        masked.__qualname__ = op  # for Python's own complaints about the arguments

        @wraps(counted)
        def either(*args: Any, **kwargs: Any) -> None:
            is_counted = len(args) <= 5 and _MASK_FORM_ONLY.isdisjoint(kwargs)
            (counted if is_counted else masked)(*args, **kwargs)

        return either

    return overload


@_with_mask_form(ReduceType.SUM)
def reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    count: Any,
    *,
    is_set_mask: bool = True,
) -> None:
    """Put the sum of `count` elements in `dst[0]` (ReduceSum).

    `mask, repeat_time, src_rep_stride` may stand for `count`. Each partial sum is rounded to the
    elements' type. What the call uses of the scratch tensor ends as junk.
    """
    block, op = current_block(), "reduce_sum"
    if is_set_mask or block.chip.register_based:
        form: int | MaskForm = count_form(block, count)
    else:
        form = mask_form(block, op, None, 1, is_set_mask=False)
    _reduce(block, op, (dst, src, shared_tmp_buffer), _Shape(ReduceType.SUM, form))


@_with_mask_form(ReduceType.MIN)
def reduce_min(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    count: Any,
    cal_index: bool = False,
) -> None:
    """Put the least of `count` elements in `dst[0]` (ReduceMin).

    `mask, repeat_time, src_rep_stride` may stand for `count`. With `cal_index`, `dst[1]` gets its
    lowest index in `src`, as the bits of an unsigned integer.
    """
    block = current_block()
    shape = _Shape(ReduceType.MIN, count_form(block, count), bool(cal_index))
    _reduce(block, "reduce_min", (dst, src, shared_tmp_buffer), shape)


@_with_mask_form(ReduceType.MAX)
def reduce_max(
    dst: LocalTensor,
    src: LocalTensor,
    shared_tmp_buffer: LocalTensor,
    count: Any,
    cal_index: bool = False,
) -> None:
    """As `reduce_min`, for the greatest element (ReduceMax)."""
    block = current_block()
    shape = _Shape(ReduceType.MAX, count_form(block, count), bool(cal_index))
    _reduce(block, "reduce_max", (dst, src, shared_tmp_buffer), shape)


def _reduce(block: Block, op: str, tensors: Tensors, shape: _Shape) -> None:
    site = block.site()
    plan = plan_for(block, site, _plan, op, tensors, shape)
    if plan is None:
        return
    source, out, dtype = plan.source, plan.out, plan.source.dtype
    call = VectorCall(block.index, V, op, site, source.spans, (*plan.scratch, out), plan.work)
    if block.issue_vector(call, plan.steps):
        used = folding.bits_in_use(source)
        block.report(block.undefined.check(call, source.extent, dtype.size, _A_REDUCTION, used))

    result, values = block.ub[out.start : out.stop].view(dtype.numpy), source.in_use(source.array)
    if shape.kind is ReduceType.SUM:
        rows = _in_repeats(plan, values)
        total = plan.add_up(rows)
        folding.warn_of_overflow(block, op, rows.ravel(), total)
        result[0] = total
    else:
        result[0], place = folding.extreme(shape.kind, values.ravel())
        if shape.with_index:
            index = int(place if source.index is None else source.index.ravel()[place])
            result.view(f"u{dtype.size}")[1] = _fitted_index(block, op, index, dtype)
    for span in plan.scratch:
        leftovers = Origin(
            N_("{op} used {buffer} as its scratch space.", op=op, buffer=span.region),
            N_("give {op} a scratch tensor of its own.", op=op),
            site,
        )
        block.undefined.forget(span.start, span.stop, leftovers)
    block.undefined.define(out.start, out.stop)


def _plan(block: Block, op: str, tensors: Tensors, shape: _Shape) -> _Plan | None:
    """None means that there is nothing to do."""
    dst, src, scratch = tensors
    require_same_type(block, op, *tensors)
    dtype = dst.dtype
    require_type(block, op, dtype, op)
    chosen = _selection(block, op, shape.form, dtype) if isinstance(shape.form, MaskForm) else None
    if chosen:
        stride = BLOCKS_PER_REPEAT
        if shape.src_rep_stride is not None:
            stride = shape.src_rep_stride
            stride = lanes.field(block, op, "src_rep_stride", stride, folding.STRIDE_BITS)
        source = lanes.strided(block, op, src, chosen, 1, stride)
        written = Stride(dst.start // BLOCK_BYTES, 0, 0)
        work = VectorWork(dtype, chosen.elements, chosen.repeats, written, (source.stride,))
    elif isinstance(shape.form, int) and shape.form:
        source = lanes.leading(block, op, src, shape.form)
        work = lanes.vector_work(dtype, shape.form)
    else:
        folding.warn_of_nothing_to_do(block, op)
        return None
    size = dtype.size * (1 + shape.with_index)
    folding.require_result_aligned(block, op, dst, size)
    out = ub_span(block, op, dst, dst.start, dst.start + size)

    add_up = _sum_method(block.chip, shape, work)
    partial: tuple[Span, ...] = ()
    if needed := _scratch_elements(block.chip, shape, work, add_up is _as_one_tree):
        if (stop := scratch.start + needed * dtype.size) > scratch.stop:
            cure = N_("for this call the scratch tensor needs {needed:,} elements.", needed=needed)
            ub_span(block, op, scratch, scratch.start, stop, advice=Advice(Message(), cure))
        partial = lanes.leading(block, op, scratch, needed).spans
        # Each repeat leaves a sum there, or a value and its index.
        each = dtype.size * (1 if shape.kind is ReduceType.SUM else 2)
        writers = np.arange(work.repeats)
        folding.require_read_first(block, op, source, scratch.start + writers * each, writers, each)
    slowness = 2 + 16 * bool(chosen) + 40 * (dtype.is_float and dtype.size == 2)
    steps = budget.for_vector_call(work, len(source.spans) + 12, slowness)
    return _Plan(source, chosen, out, partial, add_up, work, steps)


def _selection(block: Block, op: str, form: MaskForm, dtype: DataType) -> Selection | None:
    if dtype.size == 8:
        lanes.require_maskable(block, op, dtype)
    repeats = lanes.field(block, op, "repeat_time", form.repeat_times, REPEAT_BITS)
    return lanes.selection(block, op, form._replace(repeat_times=repeats), dtype, wide_repeats=True)


def _in_repeats(plan: _Plan, values: NDArray[Any]) -> NDArray[Any]:
    """A row for each repeat, with 0 in the lanes that are not used."""
    dtype = plan.source.dtype
    if plan.chosen:
        return folding.spread(plan.chosen, values, 0, dtype)
    rows = np.zeros((plan.work.repeats, REPEAT_BYTES // dtype.size), values.dtype)
    rows.ravel()[: values.size] = values
    return rows


def _as_one_tree(rows: NDArray[Any]) -> Any:
    return tree_sum(rows.ravel()) if rows.dtype.kind == "f" else _lane_by_lane(rows)


def _repeat_after_repeat(rows: NDArray[Any]) -> Any:
    return np.add.accumulate(tree_sum(rows))[-1]


def _lane_by_lane(rows: NDArray[Any]) -> Any:
    if rows.dtype.kind == "f":
        return tree_sum(tree_sum(rows.T))
    return rows.sum(dtype=rows.dtype)  # integers wrap alike in any order


def _sum_method(chip: Chip, shape: _Shape, work: VectorWork) -> Callable[[NDArray[Any]], Any]:
    """How the repeats' sums come together. Only the tree passes through the scratch tensor."""
    if not chip.register_based and shape.src_rep_stride is None:
        return _repeat_after_repeat
    counted = isinstance(shape.form, int) or shape.form.counter
    few = work.repeats <= (_REPEATS_ADDED_BY_LANE if counted else 1)
    if chip.reduces_in_registers and (few or work.dtype.size == 8):
        return _lane_by_lane
    return _as_one_tree


def _scratch_elements(chip: Chip, shape: _Shape, work: VectorWork, sum_uses_it: bool) -> int:
    if shape.kind is ReduceType.SUM:
        return work.repeats if sum_uses_it else 0
    if chip.reduces_in_registers:
        return 0
    per_block, per_repeat = BLOCK_BYTES // work.dtype.size, REPEAT_BYTES // work.dtype.size
    # A last, partial repeat of the count form is reduced on its own, in the same space.
    repeats = max(work.elements // per_repeat, 1) if isinstance(shape.form, int) else work.repeats
    results = 2 * repeats  # the instruction always gives a value and an index
    needed = round_up(results, per_block)
    while shape.with_index and results > 2:  # every round is kept, to trace the index back
        results = 2 * -(-results // per_repeat)
        needed += round_up(results, per_block)
    return needed


def _fitted_index(block: Block, op: str, index: int, dtype: DataType) -> int:
    most = (1 << dtype.bits) - 1
    if index > most:
        block.report_fault(
            Kind.OPERAND,
            N_("{op} finds its result at index {index:,}, but the most is {most:,} for {dtype}."),
            N_("the index has as many bits as an element, and silently loses its higher ones."),
            N_("reduce the tensor in two parts, and compare their results."),
            op=op,
            index=index,
            most=most,
            dtype=dtype,
        )
    return index & most
