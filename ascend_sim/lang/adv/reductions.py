"""Library routines that reduce each row or each column of a matrix."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import ONLY_DEBUG
from ascend_sim.i18n import N_
from ascend_sim.lang.adv import folds, rows
from ascend_sim.lang.adv.routine import Routine, part, scratch_may_follow
from ascend_sim.lang.adv.rows import Rows
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.operands import require_int, round_up
from ascend_sim.lang.vector import folding
from ascend_sim.lang.vector.folding import ReduceType
from ascend_sim.lang.vector.lanes import Lanes, vector_work
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin

_Call = Callable[..., None]


class ReducePattern(Enum):
    """R marks the axis that is reduced: AR gives a result for each row, RA for each column."""

    AR = auto()
    RA = auto()


@dataclass
class SumParams:
    """`outter` rows of `n` elements, which start `inner` elements apart: a multiple of 32 B."""

    outter: int = 1
    inner: int = 0
    n: int = 0


@scratch_may_follow(2)
def sum(
    dst: LocalTensor,
    src: LocalTensor,
    sum_params: SumParams,
    temp_buffer: LocalTensor | None = None,
) -> None:
    """The sum of each row, added as a tree (Sum). What it uses of `temp_buffer` ends as junk."""
    block, op = current_block(), "sum"
    rows.check_types(block, op, dst, src, op)
    height, pitch, width = _checked_params(block, sum_params, src)
    out, source = rows.operands(block, op, dst, height, src, height * pitch)
    routine = Routine(block, op, source.spans, out.spans)
    needed = folds.tree_scratch(dst.dtype, width)
    room = routine.scratch(temp_buffer, needed, needed) if needed else dst
    with rows.running(routine):
        if block.chip.register_based and not needed:
            folds.each_repeat(routine, ReduceType.SUM, dst, Rows(src, pitch), height, width)
        else:
            folds.sum_as_trees(routine, dst, Rows(src, pitch), (height, width), room)


def _by_pattern(kind: ReduceType, doc: str) -> _Call:
    op = f"reduce_{kind.value}"

    def call(
        dst: LocalTensor,
        src: LocalTensor,
        src_shape: Any,
        src_inner_pad: bool | None = None,
        temp_buffer: LocalTensor | None = None,
        *,
        pattern: ReducePattern,
        is_reuse_source: bool = False,
    ) -> None:
        block = current_block()
        if not isinstance(pattern, ReducePattern):
            problem = N_("{op} gets {given} as its pattern.", op=op, given=repr(pattern))
            block.reject(problem, N_("pass asc.adv.ReducePattern.AR or asc.adv.ReducePattern.RA."))
        rows.check_types(block, op, dst, src, f"{op}_pattern")
        height, width = rows.checked_shape(block, op, "src_shape", src_shape, range(2, 3))
        size, by_row = dst.dtype.size, pattern is ReducePattern.AR
        padded = round_up(width * size) // size
        if padded != width and height > 1:
            _check_padding(block, op, src_inner_pad)
        pitch = width if block.chip.register_based else padded
        out, source = rows.operands(
            block, op, dst, height if by_row else width, src, height * pitch
        )

        work_pitch = folds.columns_kept(kind, dst.dtype, width) if by_row else padded
        needed = work_pitch * size * (height if by_row else folds.lower_half(height) * (height > 1))
        reused = source.spans if needed and is_reuse_source else ()
        routine = Routine(block, op, source.spans, (*out.spans, *reused))
        work = matrix = Rows(src, pitch)
        if needed and not reused:
            least = 0 if block.chip.register_based else needed
            work = Rows(part(routine.scratch(temp_buffer, least, needed), dst.dtype), work_pitch)
        with rows.running(routine):
            if block.chip.register_based:
                _in_registers(routine, kind, (out, source), (height, width), by_row)
            else:
                fold = folds.each_row if by_row else folds.each_column
                fold(routine, kind, dst, matrix, (height, width), work)
        for span in reused:
            story = N_("{op} worked in its source, {buffer}.", op=op, buffer=span.region)
            origin = Origin(story, N_("leave out is_reuse_source."), block.site())
            block.undefined.forget(span.start, span.stop, origin)

    call.__name__ = call.__qualname__ = op
    call.__doc__ = doc
    return scratch_may_follow(2)(call)


reduce_sum = _by_pattern(  # not prose
    ReduceType.SUM,
    """The sum of each row (pattern AR) or each column (RA) of a matrix (ReduceSum).

    On the A2 each row of `src` is padded to a multiple of 32 B, and on the 950 none is.
    `temp_buffer` ends as junk, or with `is_reuse_source`, `src` does.
    """,
)
reduce_max = _by_pattern(
    ReduceType.MAX, "As `reduce_sum`, for the greatest element (ReduceMax)."
)  # not prose
reduce_min = _by_pattern(
    ReduceType.MIN, "As `reduce_sum`, for the least element (ReduceMin)."
)  # not prose


def _checked_params(block: Block, params: Any, src: LocalTensor) -> tuple[int, int, int]:
    if not isinstance(params, SumParams):
        problem = N_("sum gets {given} as its sum_params.", given=repr(params))
        block.reject(problem, N_("pass asc.adv.SumParams(outter, inner, n)."))
    height, pitch, width = (
        require_int(block, getattr(params, name), name) for name in ("outter", "inner", "n")
    )
    per_block = BLOCK_BYTES // src.dtype.size
    if not (height and 0 < width <= pitch) or pitch % per_block:
        block.fail(
            Kind.OPERAND,
            N_(
                "{op} gets outter={outter}, inner={inner} and n={n}.",
                op="sum",
                outter=height,
                inner=pitch,
                n=width,
            ),
            ONLY_DEBUG,
            N_(
                "outter and n must be 1 or more, and inner is n rounded up to a multiple of {step}."
            ),
            step=per_block,
        )
    return height, pitch, width


def _check_padding(block: Block, op: str, claimed: bool | None) -> None:
    """Each chip has one layout for rows that are no multiple of 32 B, whatever the caller says."""
    if claimed is None or bool(claimed) != block.chip.register_based:
        return
    problem = N_("{op} gets src_inner_pad={claimed}, which the {chip} ignores.")
    problem = problem.given(op=op, claimed=bool(claimed), chip=block.chip.name)
    if claimed:
        on_chip = N_("it reads the rows as if nothing lay between them.")
        cure = N_(
            "pass False if that is so. Otherwise fill the padding, and count it in src_shape."
        )
        block.warn(WarningKind.UNDOCUMENTED, problem, on_chip, cure)
    else:
        on_chip = N_("it reads the rows as if each were padded to a multiple of 32 B.")
        cure = N_("pad the rows, as asc.data_copy_pad does, and pass True.")
        block.report_fault(Kind.OPERAND, problem, on_chip, cure)


def _in_registers(
    routine: Routine,
    kind: ReduceType,
    lanes: tuple[Lanes, Lanes],
    shape: tuple[int, int],
    by_row: bool,
) -> None:
    def lines(values: NDArray[Any]) -> NDArray[Any]:
        return values.reshape(shape) if by_row else values.reshape(shape).T

    def compute(values: NDArray[Any]) -> NDArray[Any]:
        if kind is ReduceType.SUM:
            return folding.tree_sum(lines(values))
        return folding.extreme(kind, lines(values))[0]

    (height, width), dtype = shape, lanes[0].dtype
    if by_row:
        instruction, repeats = (
            f"whole_reduce_{kind.value}",
            height * vector_work(dtype, width).repeats,
        )
    else:
        instruction = "add" if kind is ReduceType.SUM else kind.value
        repeats = max(height - 1, 1) * vector_work(dtype, width).repeats
    rows.register_loop(
        routine, instruction, repeats, lanes, compute, lambda junk: lines(junk).any(-1)
    )
