"""The one routine behind every element-wise vector call."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.views import require_same_type
from ascend_sim.lang.operands import require_int, require_type, scalar_operand
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.lang.vector import lanes
from ascend_sim.lang.vector.lanes import Lanes, MaskForm, vector_work
from ascend_sim.machine.dtypes import DataType, float16
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import bits_of
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import VectorCall, VectorWork
from ascend_sim.trace.regions import Spans
from ascend_sim.trace.sites import Site

NO_SCALAR: Any = object()


def _check_types(block: Block, op: str, tensors: Tensors) -> None:
    require_same_type(block, op, *tensors)
    require_type(block, op, tensors[0].dtype, op)


@dataclass(frozen=True, eq=False, slots=True)
class Operation:
    """`compute(*sources, scalar, dst)` does the arithmetic, as a NumPy ufunc would."""

    name: str
    compute: Callable[..., Any]
    scalar: Callable[[Block, Any, DataType, str], Any] = scalar_operand
    check_types: Callable[[Block, str, Tensors], None] = _check_types
    in_place: bool = True  # the destination may coincide with a source
    masks_any_width: bool = False  # 8-bit and 64-bit types have the mask form too
    slowness: int = 1  # how much harder than an addition it is for NumPy
    # What becomes of junk in the operands.
    bitwise: bool = False  # a junk bit reaches only its own place, and not its whole element
    cancels: bool = False  # on integers, an operand with itself gives 0
    # From one integer operand's values and junk bits: the bits of the result that it settles.
    settles: Callable[[Any, Any], Any] | None = None


@dataclass(slots=True)
class _Plan:
    dst: Lanes
    sources: tuple[Lanes, ...]
    reads: Spans
    work: VectorWork
    steps: int
    # The scalar of the latest call, as given and as NumPy takes it fastest.
    given: Any = None
    scalar: tuple[Any, ...] = ()
    arguments: tuple[Any, ...] = ()


def apply(
    operation: Operation,
    tensors: Tensors,
    count: Any,
    repeat_times: Any = None,
    repeat_params: Any = None,
    mask: Any = None,
    scalar: Any = NO_SCALAR,
) -> None:
    """Run one vector instruction. `tensors` is the destination, then the sources."""
    block, op = current_block(), operation.name
    site = block.expression().site
    counted = repeat_times is None and repeat_params is None and mask is None
    if not counted or type(count) is not int:
        count = _shape(block, op, count, repeat_times, repeat_params, mask)
    plan = plan_for(block, site, _plan, op, tensors, (operation, count))
    if plan is None:
        return
    dst = plan.dst
    if scalar is not plan.given or not plan.arguments:
        if scalar is not NO_SCALAR:
            number = operation.scalar(block, scalar, dst.dtype, op)
            plan.scalar = (np.array(number, dst.dtype.numpy),)
        plan.given = scalar
        plan.arguments = (*[source.array for source in plan.sources], *plan.scalar, dst.array)
    call = VectorCall(block.index, V, op, site, plan.reads, dst.spans, plan.work)
    if block.issue_vector(call, plan.steps):
        _carry_junk(block, operation, plan, site)
    if dst.index is None:
        operation.compute(*plan.arguments)
        return
    for repeats in _rounds(dst):
        result = np.empty(dst.index[repeats].shape, dst.array.dtype)
        values = (source.in_use(source.array, repeats) for source in plan.sources)
        operation.compute(*values, *plan.scalar, result)
        dst.array[dst.index[repeats]] = result


def _shape(
    block: Block, op: str, count: Any, repeat_times: Any, params: Any, mask: Any
) -> int | MaskForm:
    """By position, the mask stands where the count does."""
    if repeat_times is None and params is None and mask is None:
        return require_int(block, count, "count")
    if repeat_times is None or (count is None) == (mask is None):
        block.reject(
            N_("{op} gets a mixture of its two forms.", op=op),
            N_("end the call with either `count`, or `mask, repeat_times, repeat_params`."),
        )
    if not isinstance(params, lanes.UnaryRepeatParams | lanes.BinaryRepeatParams | None):
        block.reject(
            N_("{op} gets {given} as its repeat_params.", op=op, given=repr(params)),
            N_(
                "pass asc.BinaryRepeatParams(...) with two sources, else "
                "asc.UnaryRepeatParams(...)."
            ),
        )
    mask = count if mask is None else mask
    by_bit = isinstance(mask, list | tuple)
    mask = tuple(map(unwrap, mask)) if by_bit else require_int(block, mask, "mask")
    return MaskForm(mask, require_int(block, repeat_times, "repeat_times"), params)


def _plan(
    block: Block, op: str, tensors: Tensors, call: tuple[Operation, int | MaskForm]
) -> _Plan | None:
    """None means that there is nothing to do."""
    operation, shape = call
    operation.check_types(block, op, tensors)
    widest = max((tensor.dtype for tensor in tensors), key=DataType.sizeof)
    if isinstance(shape, MaskForm):
        if widest.size in (1, 8) and not operation.masks_any_width:
            problem = N_("{op} takes {dtype} in the count form only.", op=op, dtype=widest)
            cure = N_("give a count in place of the mask and the repeats.")
            block.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure)
        operands = lanes.masked(block, op, tensors, shape)
    else:
        operands = lanes.counted(block, op, tensors, shape, operation.in_place)
    if not operands:
        return None
    dst, *sources = operands
    # NumPy works on float16 in software, and on the mask form through an index.
    slowness = operation.slowness + 40 * any(tensor.dtype is float16 for tensor in tensors)
    if dst.index is None:
        elements, repeats = dst.array.size, vector_work(widest, dst.array.size).repeats
    else:
        elements, repeats, slowness = dst.index.size, len(dst.index), slowness + 16
    work = VectorWork(widest, elements, repeats, dst.stride, tuple(s.stride for s in sources))
    reads = tuple(span for source in sources for span in source.spans)
    steps = budget.for_vector_call(work, len(reads + dst.spans), slowness)
    return _Plan(dst, tuple(sources), reads, work, steps)


def _rounds(dst: Lanes) -> list[slice]:
    """All repeats at once, unless they write the same elements and so must go one by one."""
    assert dst.index is not None
    if sum(span.stop - span.start for span in dst.spans) == dst.index.size * dst.dtype.size:
        return [slice(None)]
    return [slice(repeat, repeat + 1) for repeat in range(len(dst.index))]


def _carry_junk(block: Block, operation: Operation, plan: _Plan, site: Site) -> None:
    dst, sources, origin = plan.dst, plan.sources, None
    unsigned, integers = f"u{dst.dtype.size}", not dst.dtype.is_float
    junk = np.zeros(dst.array.shape if dst.index is None else dst.index.shape, unsigned)
    operands = [(number, np.zeros_like(number)) for number in plan.scalar]
    for source in sources:
        bits = block.undefined.mask(source.extent)
        origin = origin or block.undefined.origin(source.extent, bits, site)
        used = source.in_use(bits.view(f"u{source.dtype.size}"))
        junk |= used if operation.bitwise else bits_of(used != 0, dst.dtype).view(unsigned)
        operands.append((source.in_use(source.array), used))
    if integers and operation.settles:
        for values, bits in operands:
            junk &= ~operation.settles(values.view(unsigned), bits.view(unsigned))
    if integers and operation.cancels and sources[0].stride == sources[1].stride:
        junk[:] = 0
    if dst.index is not None:
        whole_extent = block.undefined.mask(dst.extent).view(unsigned)
        whole_extent[dst.index] = 0
        np.bitwise_or.at(whole_extent, dst.index, junk)
        junk = whole_extent
    block.undefined.assign(dst.extent.start, junk.view(np.uint8), origin)
