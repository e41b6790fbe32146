"""`compare` makes a mask of one bit per element, and `select` chooses by one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_
from ascend_sim.lang.enums import CMPMODE, SelMode, require_enum
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_apart, require_same_type
from ascend_sim.lang.operands import require_int, require_type, scalar_operand
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.lang.vector.lanes import Lanes, counted, leading, vector_work
from ascend_sim.machine.chips import REPEAT_BYTES
from ascend_sim.machine.dtypes import uint8
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin, bits_of, lanes_of
from ascend_sim.trace.pipes import V
from ascend_sim.trace.records import VectorCall, VectorWork
from ascend_sim.trace.regions import Spans
from ascend_sim.trace.sites import Site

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
    out: Lanes
    sources: Sequence[Lanes]
    mask: Lanes  # the one that compare writes, or that select reads
    reads: Spans
    work: VectorWork
    beyond: Origin | None  # why the bytes after `out` hold no result


def compare(
    dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, cmp_mode: CMPMODE, count: Any
) -> None:
    """Write one **bit** per element, lowest bit first (Compare).

    `count` elements must be a multiple of 256 B. `dst` receives `count / 8` bytes.
    """
    _compare("compare", (dst, src0, src1), (), cmp_mode, count)


def compare_scalar(
    dst: LocalTensor, src0: LocalTensor, src1_scalar: Any, cmp_mode: CMPMODE, count: Any
) -> None:
    """As `compare`, with one number on the right (Compares)."""
    _compare("compare_scalar", (dst, src0), (src1_scalar,), cmp_mode, count)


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
    tensors = (sel_mask, dst, src0) if with_number else (sel_mask, dst, src0, src1)
    site, count = block.site(), require_int(block, count, "count")
    if (plan := plan_for(block, site, _plan_select, op, tensors, (sel_mode, count))) is None:
        return
    out, sources, mask = plan.out, plan.sources, plan.mask

    def per_element(packed: Any) -> Any:
        if packed.size * 8 < count:  # the first repeat's bits serve all
            packed = np.resize(packed, -(-count // 8))
        return np.unpackbits(packed, count=count, bitorder="little").view(bool)

    chosen = per_element(mask.array)
    if _issue(block, op, site, plan):
        # Junk in the source that a lane does not take is harmless.
        undefined, origin = _junk_lanes(block, sources, site)
        bits = block.undefined.mask(mask.extent)
        result = np.where(chosen, undefined[0], False if with_number else undefined[1])
        origin = block.undefined.origin(mask.extent, bits, site) or origin
        bits = bits_of(result | per_element(bits), out.dtype)
        block.undefined.assign(out.extent.start, bits, origin)
    other = scalar_operand(block, src1, dst.dtype, op) if with_number else sources[1].array
    out.array[:] = np.where(chosen, sources[0].array, other)


def _plan_select(
    block: Block, op: str, tensors: Tensors, shape: tuple[SelMode, int]
) -> _Plan | None:
    (sel_mask, *operands), (mode, count), dtype = tensors, shape, tensors[1].dtype
    require_same_type(block, op, *operands)
    require_type(block, op, dtype, op)
    if not count:
        return None
    out, *sources = counted(block, op, operands, count)
    used = min(count, REPEAT_BYTES // dtype.size) if mode is SelMode.VSEL_CMPMASK_SPR else count
    return _plan(out, sources, leading(block, op, _as_mask(block, op, sel_mask), -(-used // 8)))


def _compare(op: str, tensors: Tensors, numbers: Sequence[Any], mode: CMPMODE, count: Any) -> None:
    block = current_block()
    require_enum(CMPMODE, mode, "cmp_mode")
    site, count = block.site(), require_int(block, count, "count")
    if (plan := plan_for(block, site, _plan_compare, op, tensors, (mode, count))) is None:
        return
    out, sources = plan.out, plan.sources
    if _issue(block, op, site, plan):
        undefined, origin = _junk_lanes(block, sources, site)
        packed = np.packbits(np.logical_or.reduce(undefined), bitorder="little")
        block.undefined.assign(out.extent.start, packed, origin)
    block.undefined.explain(out.extent.stop, tensors[0].stop, plan.beyond)
    operands = [source.array for source in sources]
    operands += [scalar_operand(block, number, sources[0].dtype, op) for number in numbers]
    out.array[:] = np.packbits(_TESTS[mode](*operands), bitorder="little")


def _plan_compare(
    block: Block, op: str, tensors: Tensors, shape: tuple[CMPMODE, int]
) -> _Plan | None:
    (dst, *operands), (mode, asked), dtype = tensors, shape, tensors[1].dtype
    require_same_type(block, op, *operands)
    row = "compare_eq" if mode is CMPMODE.EQ else "compare"
    require_type(block, N_("{op} with {mode}", op=op, mode=mode.name), dtype, row)
    lanes = REPEAT_BYTES // dtype.size
    count = asked - asked % lanes
    if count != asked:
        some = N_("it silently compares only the first {count:,}.", count=count)
        block.report_fault(
            Kind.ALIGNMENT,
            N_("{op} gets {elements}, and {size:,} B is not a multiple of 256 B.", op=op),
            some if count else N_("it silently compares nothing."),
            N_(
                "compare {more:,} elements, from buffers that large, and ignore the extra bits. "
                "The result is one bit per element, eight to a byte."
            ),
            elements=element_count(asked, dtype),
            size=asked * dtype.size,
            more=count + lanes,
        )
    if not count:
        return None
    sources = [leading(block, op, tensor, count) for tensor in operands]
    out = leading(block, op, _as_mask(block, op, dst), count // 8)
    for source in sources:
        require_apart(block, op, out.extent, source.extent)
    story = N_("{op} wrote one bit per element, so only {size} B of {buffer}.", op=op)
    cure = N_("element i is bit i % 8 of byte i // 8. To get an element per lane, use asc.select.")
    return _plan(out, sources, out, Origin(story.given(size=count // 8, buffer=dst.region), cure))


def _as_mask(block: Block, op: str, tensor: LocalTensor) -> LocalTensor:
    if tensor.dtype.is_float:
        problem = N_("the mask of {op} is a tensor of {dtype}.", op=op, dtype=tensor.dtype)
        block.reject(problem, N_("a mask holds one bit per element: get its buffer as asc.uint8."))
    return tensor.reinterpret_cast(uint8)


def _plan(out: Lanes, sources: Sequence[Lanes], mask: Lanes, beyond: Origin | None = None) -> _Plan:
    walk = vector_work(sources[0].dtype, sources[0].array.size)
    work = replace(walk, dst=out.stride, sources=tuple(source.stride for source in sources))
    reads = tuple(operand.extent for operand in (*sources, mask) if operand is not out)
    return _Plan(out, sources, mask, reads, work, beyond)


def _issue(block: Block, op: str, site: Site, plan: _Plan) -> bool:
    call = VectorCall(block.index, V, op, site, plan.reads, plan.out.spans, plan.work)
    return block.issue_vector(call, budget.for_vector_call(plan.work, 4, slowness=4))


def _junk_lanes(
    block: Block, sources: Sequence[Lanes], site: Site
) -> tuple[list[Any], Origin | None]:
    undefined, origin = [], None
    for source in sources:
        bits = block.undefined.mask(source.extent)
        undefined.append(lanes_of(bits, source.dtype))
        origin = origin or block.undefined.origin(source.extent, bits, site)
    return undefined, origin
