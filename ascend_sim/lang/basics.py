"""A block's place in its launch, and the small helpers of scalar code."""

from __future__ import annotations

from typing import Any

from ascend_sim.i18n import tr
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import as_dtype, int64
from ascend_sim.machine.scalars import Scalar, typed, unwrap
from ascend_sim.runtime.actor import current_actor


def get_block_idx() -> int:
    """Which block this is, from 0 (GetBlockIdx)."""
    return current_actor().block_index


def get_block_num() -> int:
    """How many blocks were launched (GetBlockNum)."""
    return current_actor().device.run.blocks


def number(value: Any, dtype: Any) -> Scalar:
    """A typed scalar, which wraps as `dtype` does and whose arithmetic costs scalar time."""
    if isinstance(value, Scalar):
        return value.cast(dtype)
    if not isinstance(unwrap(value), int | float):
        raise TypeError(tr("value must be a number, not {given!r}", given=value))
    return typed(unwrap(value), as_dtype(dtype))


def ceildiv(x: Any, y: Any) -> Any:
    """`x / y` rounded up, for positive numbers: how many tiles of `y` cover `x`."""
    for operand in (unwrap(x), unwrap(y)):
        if isinstance(operand, float) and who_is_running():
            current_actor().convert(operand, int64, "ceildiv", stored=False)
    return (x + y - 1) // y


class ConstExpr:
    """`tile: asc.ConstExpr[int]` marks an argument that a real compiler would fold in."""

    def __new__(cls, value: Any) -> Any:
        return value

    def __class_getitem__(cls, item: Any) -> type[ConstExpr]:
        return cls
