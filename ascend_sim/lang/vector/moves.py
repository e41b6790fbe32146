"""`copy`: moving elements within UB on the vector unit, with a mask and strides."""

from typing import Any

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.vector import lanes
from ascend_sim.lang.vector.elementwise import NO_SCALAR, Operation, apply
from ascend_sim.lang.vector.lanes import CopyRepeatParams
from ascend_sim.runtime.block import current_block


def _move(values: Any, out: Any) -> None:
    out[...] = values


_COPY = Operation(
    "copy", _move, masks_any_width=True, params=CopyRepeatParams, selection=lanes.rows, bitwise=True
)


def copy(
    dst: LocalTensor,
    src: LocalTensor,
    mask: Any = None,
    repeat_time: int | None = None,
    repeat_params: CopyRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    count: Any = None,
) -> None:
    """Copy the lanes of a mask within UB, with the strides of a `CopyRepeatParams` (Copy).

    In counter mode the mask counts the elements of **each** repeat. The 950 also takes a count.
    """
    block = current_block()
    if repeat_time is not None and repeat_params is None:
        cure = N_("pass asc.CopyRepeatParams(1, 1, 8, 8) to copy contiguous elements.")
        block.reject(N_("copy gets no repeat_params."), cure)
    if repeat_time is None and "copy_by_count" not in block.chip.types:
        problem = N_("the {chip} has {op} in the mask form only.", op="copy", chip=block.chip.name)
        cure = N_("end the call with `mask, repeat_time, repeat_params`, or use asc.data_copy.")
        block.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure)
    if count is None:
        count, mask = mask, None
    apply(_COPY, (dst, src), count, repeat_time, repeat_params, mask, NO_SCALAR, is_set_mask)
