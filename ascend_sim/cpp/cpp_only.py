"""Calls and rules that Ascend C has, and that the kernel language spells otherwise or needs not."""

from typing import Any

import numpy as np

from ascend_sim.cpp.operands import Operands
from ascend_sim.diagnostics.findings import WarningKind
from ascend_sim.i18n import N_
from ascend_sim.lang.enums import RoundMode, TPosition
from ascend_sim.lang.memory.queues import TQue, as_queue_at
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.vector import arithmetic
from ascend_sim.lang.vector.conversions import convert
from ascend_sim.lang.vector.merging import MOST_LISTS, MrgSortSrcList, mrg_sort
from ascend_sim.machine.dtypes import DataType

# On these, the scalar of Adds and its like may have any type, and may come first.
_WITH_FLEXIBLE_SCALARS = (3510,)


def scalar_of_other_type(operands: Operands, op: str, wanted: DataType, given: DataType) -> None:
    if (chip := operands.block.chip).npu_arch not in _WITH_FLEXIBLE_SCALARS:
        operands.block.warn(
            WarningKind.UNDOCUMENTED,
            N_("{op} gets a scalar of type {given} for tensors of {dtype}, on the {chip}."),
            N_("the manual gives both one type there, so it probably does not compile."),
            N_("give the scalar the tensors' type: static_cast<{dtype}>(value)."),
            op=op,
            given=given,
            dtype=wanted,
            chip=chip.name,
        )


def scalar_comes_first(operands: Operands, op: str) -> None:
    if (chip := operands.block.chip).npu_arch not in _WITH_FLEXIBLE_SCALARS:
        problem = N_("{op} gets its scalar before its tensor, on the {chip}.", chip=chip.name)
        operands.block.reject(problem, N_("put the tensor first."), op=op)


def scalar_in_tensor(operands: Operands, op: str) -> None:
    cure = N_("read the element with get_value. For two whole tensors, use the call without the s.")
    if operands.block.chip.npu_arch in _WITH_FLEXIBLE_SCALARS:
        form = f"{op.capitalize()}(dst, src, scalarTensor, count)"  # not prose
        operands.not_simulated(form, cure)
    operands.block.reject(N_("{op} needs a number, not a tensor.", op=op), cure)


def bitwise_xor(
    operands: Operands, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count: int
) -> None:
    """The lessons' Python works in place to stay short, but C++ is meant for a chip."""
    arithmetic.bitwise_xor(dst, src0, src1, count)
    if dst.start in (src0.start, src1.start):
        operands.block.warn(
            WarningKind.UNDOCUMENTED,
            N_("{op} writes over one of its sources.", op="bitwise_xor"),
            N_("the manual forbids that, and a debug build stops. The result is probably right."),
            N_("write to a scratch buffer."),
        )


def scalar_cast(operands: Operands, value: float, dtype: DataType, mode: RoundMode) -> Any:
    result = np.empty(1, dtype.numpy)
    convert(mode, True, np.array([value], np.float32), result)
    return result.item()


def on_path(operands: Operands, position: TPosition, op: str, queue: TQue, operand: Any) -> Any:
    """EnQue or DeQue with the two ends of a copy as template arguments."""
    with as_queue_at(queue, position):
        return getattr(queue, op)(operand)


def mrg_sort_counts(
    operands: Operands, dst: LocalTensor, lists: MrgSortSrcList, lengths: list[int], *rest: Any
) -> list[Any]:
    counts: list[Any] = [0] * MOST_LISTS
    mrg_sort(dst, lists, lengths, counts, *rest)
    return counts


def second_pipe(operands: Operands) -> None:
    operands.block.warn(
        WarningKind.UNDOCUMENTED,
        N_("a TPipe is made while another one still exists."),
        N_("the manual allows only one at a time, and says that the kernel may hang."),
        N_("make one TPipe in the kernel and pass its address on, or call Destroy on the first."),
    )


def pipe_has_ended(operands: Operands) -> None:
    operands.block.warn(
        WarningKind.UNDOCUMENTED,
        N_("a buffer is used after its TPipe has ended."),
        N_("the TPipe manages the buffers, so the result is undefined."),
        N_("make the TPipe a member of the class, or a variable of the kernel function."),
    )


def init_soc_state(operands: Operands) -> None:
    """A block starts in this state, so the call is free."""
    operands.block.atomic_mode = operands.block.vector_mask = None


def system_cycle(operands: Operands) -> int:
    operands.block.warn(
        WarningKind.DISCOURAGED,
        N_("GetSystemCycle gives 0 here, as the simulator works out times after the launch."),
        N_("it gives the system's counter of cycles."),
        N_("read the times from the run's profile."),
    )
    return 0


CALLS = (
    scalar_of_other_type,
    scalar_comes_first,
    scalar_in_tensor,
    bitwise_xor,
    scalar_cast,
    on_path,
    mrg_sort_counts,
    second_pipe,
    pipe_has_ended,
    init_soc_state,
    system_cycle,
)
