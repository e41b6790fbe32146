"""`compare` makes a mask of one bit per element, and `select` chooses by one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.frontend.python import Site
from ascend_sim.lang import junk
from ascend_sim.lang.enums import CMPMODE, SelMode, require_enum
from ascend_sim.lang.memory.tensors import LocalTensor, require_local
from ascend_sim.lang.operands import (
    NO_COMPILE,
    require_apart,
    require_int,
    require_same_type,
    require_type,
    scalar_operand,
)
from ascend_sim.lang.vector.elementwise import vector_work
from ascend_sim.lang.vector.lanes import Lanes, counted, leading
from ascend_sim.machine.chips import REPEAT_BYTES
from ascend_sim.machine.dtypes import uint8
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.records import VECTOR, Instruction, Span, V, VectorWork

_CALL_STEPS = 16
_PLAN_STEPS = 30

_TESTS = {
    CMPMODE.LT: np.less,
    CMPMODE.GT: np.greater,
    CMPMODE.EQ: np.equal,
    CMPMODE.LE: np.less_equal,
    CMPMODE.GE: np.greater_equal,
    CMPMODE.NE: np.not_equal,
}


@dataclass(frozen=True, slots=True)
class _Plan:
    """A call whose operands have been checked. A loop makes the same call again and again."""

    out: Lanes
    sources: Sequence[Lanes]
    mask: Lanes  # the one that compare writes, or that select reads
    reads: tuple[Span, ...]
    work: VectorWork
    beyond: Origin | None  # why the bytes after `out` hold no result


def compare(
    dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, cmp_mode: CMPMODE, count: Any
) -> None:
    """Write one **bit** per element, lowest bit first (Compare).

    `count` elements must be a multiple of 256 B. `dst` receives `count / 8` bytes.
    """
    _compare("compare", dst, (src0, src1), (), cmp_mode, count)


def compare_scalar(
    dst: LocalTensor, src0: LocalTensor, src1_scalar: Any, cmp_mode: CMPMODE, count: Any
) -> None:
    """As `compare`, with one number on the right (Compares)."""
    _compare("compare_scalar", dst, (src0,), (src1_scalar,), cmp_mode, count)


def select(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: Any,
    sel_mode: SelMode,
    count: Any,
) -> None:
    """Take `src0` where the mask's bit is 1, and `src1` where it is 0 (Select).

    With `VSEL_TENSOR_SCALAR_MODE`, `src1` is a number.
    """
    block, op = current_block(), "select"
    with_number = require_enum(SelMode, sel_mode, "sel_mode") is SelMode.VSEL_TENSOR_SCALAR_MODE
    tensors = [
        require_local(block, op, t) for t in ((dst, src0) if with_number else (dst, src0, src1))
    ]
    site, count = block.here(), require_int(block, count, "count")
    key = (
        op,
        site,
        sel_mode,
        count,
        *[t.key for t in (require_local(block, op, sel_mask), *tensors)],
    )
    plan = block.plans.get(key) or _plan_select(block, key, tensors, sel_mask, sel_mode, count)
    if plan is None:
        return
    out, sources, mask = plan.out, plan.sources, plan.mask
    _issue(block, op, site, plan)

    def per_element(packed: Any) -> Any:
        if packed.size * 8 < count:  # the first repeat's bits serve all
            packed = np.resize(packed, -(-count // 8))
        return np.unpackbits(packed, count=count, bitorder="little").view(bool)

    chosen = per_element(mask.array)
    if _any_junk(block, plan):
        # Junk in the source that a lane does not take is harmless.
        undefined, origin = _junk_lanes(block, sources, site)
        bits = junk.mask(block, mask.extent)
        result = np.where(chosen, undefined[0], False if with_number else undefined[1])
        origin = junk.origin(block, mask.extent, bits, site) or origin
        undefined_bits = junk.bits_of(result | per_element(bits), out.dtype)
        block.definedness.assign(out.extent.start, undefined_bits, origin)
    else:
        block.definedness.define(out.extent.start, out.extent.stop)
    other = scalar_operand(block, src1, dst.dtype, op) if with_number else sources[1].array
    out.array[:] = np.where(chosen, sources[0].array, other)


def _plan_select(
    block: Block,
    key: tuple[Any, ...],
    tensors: Sequence[LocalTensor],
    sel_mask: LocalTensor,
    mode: SelMode,
    count: int,
) -> _Plan | None:
    op, dtype = "select", tensors[0].dtype
    require_same_type(block, op, *tensors)
    require_type(block, op, dtype)
    if not count:
        return None
    out, *sources = counted(block, op, tensors, count)
    used = min(count, REPEAT_BYTES // dtype.size) if mode is SelMode.VSEL_CMPMASK_SPR else count
    mask = leading(block, op, _as_mask(block, op, sel_mask), -(-used // 8))
    return _keep_plan(block, key, out, sources, mask)


def _compare(
    op: str,
    dst: LocalTensor,
    tensors: Sequence[LocalTensor],
    numbers: Sequence[Any],
    mode: CMPMODE,
    count: Any,
) -> None:
    block = current_block()
    require_enum(CMPMODE, mode, "cmp_mode")
    site, count = block.here(), require_int(block, count, "count")
    key = (op, site, mode, count, *[require_local(block, op, t).key for t in (*tensors, dst)])
    plan = block.plans.get(key) or _plan_compare(block, key, op, dst, tensors, mode, count)
    if plan is None:
        return
    out, sources = plan.out, plan.sources
    _issue(block, op, site, plan)

    if _any_junk(block, plan):
        undefined, origin = _junk_lanes(block, sources, site)
        packed = np.packbits(np.logical_or.reduce(undefined), bitorder="little")
        block.definedness.assign(out.extent.start, packed, origin)
    else:
        block.definedness.define(out.extent.start, out.extent.stop)
    block.definedness.explain(out.extent.stop, dst.stop, plan.beyond)
    operands = [source.array for source in sources]
    operands += [scalar_operand(block, number, tensors[0].dtype, op) for number in numbers]
    out.array[:] = np.packbits(_TESTS[mode](*operands), bitorder="little")


def _plan_compare(
    block: Block,
    key: tuple[Any, ...],
    op: str,
    dst: LocalTensor,
    tensors: Sequence[LocalTensor],
    mode: CMPMODE,
    asked: int,
) -> _Plan | None:
    require_same_type(block, op, *tensors)
    dtype = tensors[0].dtype
    require_type(
        block, f"{op} with {mode.name}", dtype, "compare_eq" if mode is CMPMODE.EQ else "compare"
    )
    lanes = REPEAT_BYTES // dtype.size
    count = asked - asked % lanes
    if count != asked:
        block.report_fault(
            "alignment",
            f"{op} gets {asked:,} {dtype} elements, and {asked * dtype.size:,} B is not a multiple "
            f"of {REPEAT_BYTES} B.",
            f"it silently compares {f'only the first {count:,}' if count else 'nothing'}.",
            f"compare {count + lanes:,} elements, from buffers that large, and ignore the extra "
            "bits. The result is one bit per element, eight to a byte.",
        )
    if not count:
        return None
    sources = [leading(block, op, tensor, count) for tensor in tensors]
    out = leading(block, op, _as_mask(block, op, dst), count // 8)
    for source in sources:
        require_apart(block, op, out.extent, source.extent)
    story = f"{op} wrote one bit per element, so only {count // 8} B of {dst.region}"
    cure = "element i is bit i % 8 of byte i // 8. To get an element per lane, use asc.select."
    return _keep_plan(block, key, out, sources, out, Origin(story, cure))


def _as_mask(block: Block, op: str, tensor: LocalTensor) -> LocalTensor:
    if require_local(block, op, tensor).dtype.is_float:
        block.fail(
            "operand",
            f"the mask of {op} is a tensor of {tensor.dtype}.",
            NO_COMPILE,
            "a mask holds one bit per element: get its buffer as asc.uint8.",
        )
    return tensor.reinterpret_cast(uint8)


def _keep_plan(
    block: Block,
    key: tuple[Any, ...],
    out: Lanes,
    sources: Sequence[Lanes],
    mask: Lanes,
    beyond: Origin | None = None,
) -> _Plan:
    block.spend(_PLAN_STEPS)
    first = sources[0]
    walk = vector_work(first.dtype, first.array.size)
    strides = tuple(source.stride for source in sources)
    work = VectorWork(first.dtype, walk.elements, walk.repeats, out.stride, strides)
    reads = tuple(operand.extent for operand in (*sources, mask) if operand is not out)
    plan = _Plan(out, sources, mask, reads, work, beyond)
    block.keep_plan(key, plan)
    return plan


def _issue(block: Block, op: str, site: Site, plan: _Plan) -> None:
    record = Instruction(block.index, V, VECTOR, op, site, plan.work, plan.reads, plan.out.spans)
    block.issue(record, _CALL_STEPS + (plan.work.elements >> 8))


def _any_junk(block: Block, plan: _Plan) -> bool:
    suspect = block.definedness.may_hold_junk
    return block.sanitize and any(suspect(span.start, span.stop) for span in plan.reads)


def _junk_lanes(
    block: Block, sources: Sequence[Lanes], site: Site
) -> tuple[list[Any], Origin | None]:
    undefined, origin = [], None
    for source in sources:
        bits = junk.mask(block, source.extent)
        undefined.append(junk.lanes(bits, source.dtype))
        origin = origin or junk.origin(block, source.extent, bits, site)
    return undefined, origin
