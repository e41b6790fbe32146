"""`compare` makes a mask of one bit per element, and `select` chooses by one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_
from ascend_sim.lang.enums import CMPMODE, SelMode, require_enum
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.memory.views import require_apart, require_same_type
from ascend_sim.lang.operands import require_int, require_type, scalar_operand
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.lang.vector import lanes
from ascend_sim.lang.vector.lanes import BinaryRepeatParams, Lanes, UnaryRepeatParams, leading
from ascend_sim.lang.vector.mask_state import MaskForm, every_lane, has_count, shape_of
from ascend_sim.machine.chips import REPEAT_BYTES
from ascend_sim.machine.dtypes import DataType, uint8
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin, bits_of, lanes_of
from ascend_sim.trace.footprints import Elements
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
    places: NDArray[np.intp] | None  # each lane's bit in it; in the count form they are in order
    reads: Spans
    work: VectorWork
    steps: int
    beyond: Origin | None  # why the bytes after `out` hold no result


def compare(
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    cmp_mode: CMPMODE,
    count: Any = None,
    repeat_times: int | None = None,
    repeat_params: BinaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: Any = None,
) -> None:
    """Write one **bit** per element, lowest bit first (Compare).

    `count` elements must be a multiple of 256 B. `dst` receives `count / 8` bytes. The mask form
    writes the bits of whole repeats, with no gaps: a lane that is left out gives 0, except that
    the A2 ignores the mask, and compares every lane.
    """
    if isinstance(src1, CMPMODE):
        _refuse_register_form("compare", "dst, src0, src1, cmp_mode, count")
    ending = count, repeat_times, repeat_params, mask, is_set_mask
    _compare("compare", (dst, src0, src1), (), cmp_mode, ending)


def compare_scalar(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_scalar: Any,
    cmp_mode: CMPMODE,
    count: Any = None,
    repeat_times: int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: Any = None,
) -> None:
    """As `compare`, with one number on the right (Compares)."""
    ending = count, repeat_times, repeat_params, mask, is_set_mask
    _compare("compare_scalar", (dst, src0), (src1_scalar,), cmp_mode, ending)


def select(
    dst: LocalTensor,
    sel_mask: LocalTensor,
    src0: LocalTensor,
    src1: Any,
    sel_mode: SelMode,
    count: Any = None,
    repeat_times: int | None = None,
    repeat_params: BinaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: Any = None,
) -> None:
    """Take `src0` where the bit of `sel_mask` is 1, and `src1` where it is 0 (Select).

    With `VSEL_TENSOR_SCALAR_MODE`, `src1` is a number. In the mask form every lane has a bit, even
    one that is left out.
    """
    block, op = current_block(), "select"
    if isinstance(sel_mode, BinaryRepeatParams):
        _refuse_register_form(op, "dst, sel_mask, src0, src1, sel_mode, count")
    with_number = require_enum(SelMode, sel_mode, "sel_mode") is SelMode.VSEL_TENSOR_SCALAR_MODE
    tensors = (sel_mask, dst, src0) if with_number else (sel_mask, dst, src0, src1)
    lanes.require_params(block, op, repeat_params, BinaryRepeatParams)
    if not is_set_mask:
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("{op} gets is_set_mask=False, but that parameter is reserved."),
            N_("the call uses its own mask, and not the one that set_vector_mask gave."),
            N_("pass the mask to {op}, and leave is_set_mask out."),
            op=op,
        )
    site, shape = block.site(), shape_of(block, op, count, repeat_times, repeat_params, mask)
    if (plan := plan_for(block, site, _plan_select, op, tensors, (sel_mode, shape))) is None:
        return
    out, sources, elements = plan.out, plan.sources, plan.work.elements

    def per_lane(packed: Any) -> Any:
        if plan.places is not None:
            return np.unpackbits(packed, bitorder="little").view(bool)[plan.places]
        if packed.size * 8 < elements:  # the first repeat's bits serve all
            packed = np.resize(packed, -(-elements // 8))
        return np.unpackbits(packed, count=elements, bitorder="little").view(bool)

    chosen = per_lane(plan.mask.array)
    if _issue(block, op, site, plan):
        # Junk in the source that a lane does not take is harmless.
        undefined, origin = _junk_lanes(block, sources, site)
        bits = block.undefined.mask(plan.mask.extent)
        result = np.where(chosen, undefined[0], False if with_number else undefined[1])
        origin = block.undefined.origin(plan.mask.extent, bits, site) or origin
        bits = bits_of(result | per_lane(bits), out.dtype)
        out.assign_junk(block, bits.view(f"u{out.dtype.size}"), origin)
    values = _values(block, op, sources, [src1] if with_number else [])
    out.array[... if out.index is None else out.index] = np.where(chosen, *values)


def _refuse_register_form(op: str, arguments: str) -> NoReturn:
    current_block().fail(
        Kind.UNSUPPORTED,
        N_("the form of {op} that uses the CmpMask register is real, but is not simulated."),
        N_("it works, on the bits or the number that the register holds."),
        N_("keep the bits in a tensor: call asc.{op}({arguments}).", arguments=arguments),
        op=op,
    )


def _plan_select(
    block: Block, op: str, tensors: Tensors, call: tuple[SelMode, int | MaskForm]
) -> _Plan | None:
    (sel_mask, *operands), (mode, shape), dtype = tensors, call, tensors[1].dtype
    require_same_type(block, op, *operands)
    require_type(block, op, dtype, op)
    first_repeat_only, places = mode is SelMode.VSEL_CMPMASK_SPR, None
    if isinstance(shape, MaskForm):
        lanes.require_maskable(block, op, dtype)
        strides = lanes.strides_of(block, op, shape, BinaryRepeatParams)
        if (chosen := lanes.selection(block, op, shape, dtype)) is None:
            return None
        out, *sources = lanes.masked(block, op, operands, chosen, strides)
        places = chosen.grid() if first_repeat_only else chosen.positions(dtype)
        elements, used = chosen.elements, int(places.max()) + 1
    elif shape:
        out, *sources = lanes.counted(block, op, operands, shape)
        elements, used = shape, min(shape, _lanes(dtype)) if first_repeat_only else shape
    else:
        return None
    bits = leading(block, op, _as_mask(block, op, sel_mask), -(-used // 8))
    return _plan(out, sources, bits, places, elements)


def _compare(
    op: str, tensors: Tensors, numbers: Sequence[Any], mode: CMPMODE, ending: tuple[Any, ...]
) -> None:
    block, (count, repeat_times, params, mask, _) = current_block(), ending
    require_enum(CMPMODE, mode, "cmp_mode")
    lanes.require_params(block, op, params, UnaryRepeatParams if numbers else BinaryRepeatParams)
    shape: int | MaskForm
    if block.chip.register_based:
        shape = shape_of(block, op, *ending)
    elif has_count(block, op, count, repeat_times, params, mask):
        shape = require_int(block, count, "count")
    else:  # the instruction neither reads nor sets the mask register
        shape = every_lane(require_int(block, repeat_times, "repeat_times"), params)
    site = block.site()
    if (plan := plan_for(block, site, _plan_compare, op, tensors, (mode, shape))) is None:
        return
    out, sources = plan.out, plan.sources

    def packed(per_lane: Any) -> Any:
        if plan.places is not None:
            per_lane, used = np.zeros(out.array.size * 8, bool), per_lane
            per_lane[plan.places] = used
        return np.packbits(per_lane, bitorder="little")

    if _issue(block, op, site, plan):
        undefined, origin = _junk_lanes(block, sources, site)
        block.undefined.assign(out.extent.start, packed(np.logical_or.reduce(undefined)), origin)
    block.undefined.explain(out.extent.stop, tensors[0].stop, plan.beyond)
    out.array[:] = packed(_TESTS[mode](*_values(block, op, sources, numbers)))


def _plan_compare(
    block: Block, op: str, tensors: Tensors, call: tuple[CMPMODE, int | MaskForm]
) -> _Plan | None:
    (dst, *operands), (mode, shape), dtype = tensors, call, tensors[1].dtype
    require_same_type(block, op, *operands)
    row = f"{op}_eq" if mode is CMPMODE.EQ else op
    require_type(block, N_("{op} with {mode}", op=op, mode=mode.name), dtype, row)
    if isinstance(shape, MaskForm):
        lanes.require_maskable(block, op, dtype)
        wanted = BinaryRepeatParams if len(operands) == 2 else UnaryRepeatParams
        _, *strides = lanes.strides_of(block, op, shape, wanted)
        if (chosen := lanes.selection(block, op, shape, dtype)) is None:
            return None
        pairs = zip(operands, strides, strict=True)
        sources = [lanes.strided(block, op, tensor, chosen, *stride) for tensor, stride in pairs]
        count, places = chosen.repeats * _lanes(dtype), chosen.positions(dtype)
    elif count := _whole_repeats(block, op, shape, dtype):
        sources, places = [leading(block, op, tensor, count) for tensor in operands], None
    else:
        return None
    out = leading(block, op, _as_mask(block, op, dst), count // 8)
    for span in (span for source in sources for span in source.spans):
        require_apart(block, op, out.extent, span)
    story = N_("{op} wrote one bit per element, so only {size} B of {buffer}.", op=op)
    cure = N_("element i is bit i % 8 of byte i // 8. To get an element per lane, use asc.select.")
    beyond = Origin(story.given(size=count // 8, buffer=dst.region), cure)
    return _plan(out, sources, out, places, count, beyond)


def _whole_repeats(block: Block, op: str, asked: int, dtype: DataType) -> int:
    count = asked - asked % _lanes(dtype)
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
            more=count + _lanes(dtype),
        )
    return count


def _lanes(dtype: DataType) -> int:
    return REPEAT_BYTES // dtype.size


def _values(block: Block, op: str, sources: Sequence[Lanes], numbers: Sequence[Any]) -> list[Any]:
    dtype = sources[0].dtype
    values = [source.in_use(source.array) for source in sources]
    return values + [np.array(scalar_operand(block, n, dtype, op), dtype.numpy) for n in numbers]


def _as_mask(block: Block, op: str, tensor: LocalTensor) -> LocalTensor:
    if tensor.dtype.is_float:
        problem = N_("the mask of {op} is a tensor of {dtype}.", op=op, dtype=tensor.dtype)
        block.reject(problem, N_("a mask holds one bit per element: get its buffer as asc.uint8."))
    return tensor.reinterpret_cast(uint8)


def _plan(
    out: Lanes,
    sources: Sequence[Lanes],
    mask: Lanes,
    places: NDArray[np.intp] | None,
    elements: int,
    beyond: Origin | None = None,
) -> _Plan:
    dtype = sources[0].dtype
    repeats = -(-elements // _lanes(dtype)) if places is None else len(places)
    strides = tuple(source.stride for source in sources)
    work = VectorWork(dtype, elements, repeats, out.stride, strides, plain_loop=places is None)
    reads = tuple(span for each in (*sources, mask) if each is not out for span in each.spans)
    spans, slowness = max(len(reads + out.spans), 4), 4 if places is None else 24
    steps = budget.for_vector_call(work, spans, slowness)
    return _Plan(out, sources, mask, places, reads, work, steps, beyond)


def _issue(block: Block, op: str, site: Site, plan: _Plan) -> bool:
    call = VectorCall(block.index, V, op, site, plan.reads, plan.out.spans, plan.work)
    if block.footprints and plan.mask is not plan.out:  # select may end inside a byte
        bits, used = plan.mask.extent, plan.places
        if used is None:
            used = np.arange(min(plan.work.elements, 8 * plan.mask.array.size))
        block.footprints.narrow(call, bits, Elements.of(bits, 1, used))
    return block.issue_vector(call, plan.steps)


def _junk_lanes(
    block: Block, sources: Sequence[Lanes], site: Site
) -> tuple[list[Any], Origin | None]:
    undefined, origin = [], None
    for source in sources:
        bits = block.undefined.mask(source.extent)
        undefined.append(source.in_use(lanes_of(bits, source.dtype)))
        origin = origin or block.undefined.origin(source.extent, bits, site)
    return undefined, origin
