"""The one routine behind every element-wise vector call."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.frontend.python import Site
from ascend_sim.lang import junk
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.operands import (
    NO_COMPILE,
    require_int,
    require_same_type,
    require_type,
    scalar_operand,
)
from ascend_sim.lang.vector import lanes
from ascend_sim.lang.vector.lanes import Lanes
from ascend_sim.machine.chips import REPEAT_BYTES
from ascend_sim.machine.context import running_actor
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.records import VECTOR, Instruction, Span, V, VectorWork

NO_SCALAR: Any = object()

_CALL_STEPS = 8
_PLAN_STEPS = 40


def _check_types(block: Block, op: str, tensors: tuple[LocalTensor, ...]) -> None:
    require_same_type(block, op, *tensors)
    require_type(block, op, tensors[0].dtype)


@dataclass(frozen=True, eq=False, slots=True)
class Operation:
    """`compute(*sources, scalar, dst)` does the arithmetic, as a NumPy ufunc would."""

    name: str
    compute: Callable[..., Any]
    bitwise: bool = False  # a junk bit spoils only its own place, and not its whole element
    scalar: Callable[[Block, Any, DataType, str], Any] = scalar_operand
    check_types: Callable[[Block, str, tuple[LocalTensor, ...]], None] = _check_types
    slow: int = 1  # how much harder than an addition it is for NumPy


@dataclass(slots=True)
class _Plan:
    """A call whose operands have been checked. A loop makes the same call again and again."""

    dst: Lanes
    sources: tuple[Lanes, ...]
    reads: tuple[Span, ...]
    fresh: tuple[Span, ...]  # what it writes without also reading it
    work: VectorWork
    steps: int
    # The scalar of the latest call, as given and as NumPy takes it fastest.
    given: Any = None
    scalar: tuple[Any, ...] = ()
    arguments: tuple[Any, ...] = ()


def apply(
    operation: Operation,
    tensors: tuple[LocalTensor, ...],
    count: Any,
    repeat_times: Any = None,
    repeat_params: Any = None,
    mask: Any = None,
    scalar: Any = NO_SCALAR,
) -> None:
    """Run one vector instruction. `tensors` is the destination, then the sources."""
    block: Block = running_actor.get()
    if type(block) is not Block:
        current_block()
    site = block.here(2)
    if type(count) is int and repeat_times is repeat_params is mask is None:
        shape: Any = count
    else:
        shape = _shape(block, operation.name, count, repeat_times, repeat_params, mask)
    key: tuple[Any, ...] = (operation, site, shape)
    for tensor in tensors:
        if type(tensor) is not LocalTensor or tensor.lease.ended_at:
            require_local(block, operation.name, tensor)
        key += tensor.key
    plan = block.plans.get(key)
    if plan is None:
        plan = _plan(block, operation, tensors, shape)
        if plan is None:
            return
        block.keep_plan(key, plan)

    dst = plan.dst
    if scalar is not plan.given or not plan.arguments:
        if scalar is not NO_SCALAR:
            number = operation.scalar(block, scalar, dst.dtype, operation.name)
            plan.scalar = (np.array(number, dst.dtype.numpy),)
        plan.given = scalar
        plan.arguments = (*[source.array for source in plan.sources], *plan.scalar, dst.array)
    record = Instruction(
        block.index, V, VECTOR, operation.name, site, plan.work, plan.reads, dst.spans
    )
    block.issue(record, plan.steps)

    definedness = block.definedness
    may_hold_junk = definedness.may_hold_junk
    for span in plan.reads:
        if may_hold_junk(span.start, span.stop) and block.sanitize:
            _carry_junk(block, operation, plan, site)
            break
    else:
        for span in plan.fresh:
            definedness.define(span.start, span.stop)

    if dst.index is None:
        operation.compute(*plan.arguments)
    else:
        _compute_masked(operation, plan)


def _compute_masked(operation: Operation, plan: _Plan) -> None:
    dst = plan.dst
    assert dst.index is not None
    for repeats in _rounds(dst):
        result = np.empty(dst.index[repeats].shape, dst.array.dtype)
        values = (source.of_repeats(repeats) for source in plan.sources)
        operation.compute(*values, *plan.scalar, result)
        dst.array[dst.index[repeats]] = result


def vector_work(dtype: DataType, count: int) -> VectorWork:
    """The work of an instruction that walks `count` elements, with no bank model."""
    return VectorWork(dtype, count, -(-count * dtype.size // REPEAT_BYTES))


def _shape(block: Block, op: str, count: Any, repeat_times: Any, params: Any, mask: Any) -> Any:
    """A count, or (mask, repeats, strides). By position, the mask stands where the count does."""
    if repeat_times is None and params is None and mask is None:
        return require_int(block, count, "count")
    if repeat_times is None or (count is None) == (mask is None):
        block.fail(
            "operand",
            f"{op} gets a mixture of its two forms.",
            NO_COMPILE,
            "end the call with either `count`, or `mask, repeat_times, repeat_params`.",
        )
    if not isinstance(params, lanes.UnaryRepeatParams | lanes.BinaryRepeatParams | None):
        cure = "pass asc.BinaryRepeatParams(...) with two sources, else asc.UnaryRepeatParams(...)."
        block.fail("operand", f"{op} gets {params!r} as its repeat_params.", NO_COMPILE, cure)
    mask = count if mask is None else mask
    mask = (
        tuple(map(unwrap, mask))
        if isinstance(mask, list | tuple)
        else require_int(block, mask, "mask")
    )
    return mask, require_int(block, repeat_times, "repeat_times"), params


def _plan(
    block: Block, operation: Operation, tensors: tuple[LocalTensor, ...], shape: Any
) -> _Plan | None:
    op = operation.name
    block.spend(_PLAN_STEPS)
    for tensor in tensors:
        require_local(block, op, tensor)
    operation.check_types(block, op, tensors)
    widest = max((tensor.dtype for tensor in tensors), key=DataType.sizeof)
    if isinstance(shape, tuple):
        _require_mask_form(block, op, widest)
        operands = lanes.masked(block, op, tensors, *shape)
    else:
        operands = (
            lanes.counted(block, op, tensors, shape) if require_int(block, shape, "count") else []
        )
    if not operands:
        return None

    dst, *sources = operands
    if dst.index is None:
        elements, repeats = shape, vector_work(widest, shape).repeats
    else:
        elements, repeats = dst.index.size, len(dst.index)
    work = VectorWork(widest, elements, repeats, dst.stride, tuple(s.stride for s in sources))
    reads = tuple(span for source in sources for span in source.spans)
    # NumPy works on float16 in software, an element at a time.
    slow = operation.slow + 40 * any(tensor.dtype.name == "float16" for tensor in tensors)
    steps = _CALL_STEPS + (elements * slow >> 10)
    if dst.index is not None:
        block.spend(4 * (len(reads) + len(dst.spans)))  # the trace keeps every span
        steps += 16 + (elements >> 6) + 2 * (len(reads) + len(dst.spans)) + 8 * len(_rounds(dst))
    read = {(span.start, span.stop) for span in reads}
    fresh = tuple(span for span in dst.spans if (span.start, span.stop) not in read)
    return _Plan(dst, tuple(sources), reads, fresh, work, steps)


def _require_mask_form(block: Block, op: str, dtype: DataType) -> None:
    if op != "cast" and dtype.size in (1, 8):
        block.fail(
            "unsupported",
            f"{op} takes {dtype} in the count form only.",
            NO_COMPILE,
            "give a count in place of the mask and the repeats.",
        )


def _rounds(dst: Lanes) -> list[slice]:
    """All repeats at once, unless they write the same elements and so must go one by one."""
    assert dst.index is not None
    if sum(span.stop - span.start for span in dst.spans) == dst.index.size * dst.dtype.size:
        return [slice(None)]
    return [slice(repeat, repeat + 1) for repeat in range(len(dst.index))]


def _carry_junk(block: Block, operation: Operation, plan: _Plan, site: Site) -> None:
    dst, origin = plan.dst, None
    unsigned = f"u{dst.dtype.size}"
    undefined = np.zeros(dst.array.shape if dst.index is None else dst.index.shape, unsigned)
    decided = undefined.copy()  # bits that a defined operand settles, whatever the other holds
    for source in plan.sources:
        bits = junk.mask(block, source.extent)
        origin = origin or junk.origin(block, source.extent, bits, site)
        used = bits.view(f"u{source.dtype.size}")[... if source.index is None else source.index]
        undefined |= (
            used if operation.bitwise else junk.bits_of(used != 0, dst.dtype).view(unsigned)
        )
        if operation.name in ("bitwise_and", "bitwise_or", "mul") and not dst.dtype.is_float:
            values = source.array.view(unsigned)[... if source.index is None else source.index]
            decided |= junk.decided_by(operation.name, values, used)
    undefined &= ~decided

    # Some results do not depend on the junk at all.
    if operation.name == "ands":
        undefined &= plan.scalar[0].view(unsigned)
    elif not dst.dtype.is_float and _always_zero(operation.name, plan.sources, plan.scalar):
        undefined[:] = 0

    if dst.index is not None:
        whole_extent = junk.mask(block, dst.extent).view(unsigned)
        whole_extent[dst.index] = 0
        np.bitwise_or.at(whole_extent, dst.index, undefined)
        undefined = whole_extent
    block.definedness.assign(dst.extent.start, undefined.view(np.uint8), origin)


def _always_zero(op: str, sources: tuple[Lanes, ...], scalar: tuple[Any, ...]) -> bool:
    if op in ("sub", "bitwise_xor"):
        return sources[0].stride == sources[1].stride
    return op == "muls" and not scalar[0]
