"""What all reductions share: the chip's order of additions, its ties, and where results may go."""

from enum import Enum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import SKIP_THE_CALL, element_count
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.vector.lanes import Lanes, Selection
from ascend_sim.machine.chips import REPEAT_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Bytes
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.undefined import bits_of

STRIDE_BITS = 16


class ReduceType(Enum):
    """What a reduction makes of its elements. The value ends the name of the call that does it."""

    SUM = "sum"
    MAX = "max"
    MIN = "min"


def neutral(kind: ReduceType, dtype: DataType) -> float:
    """The value that changes no result, and so stands in for a lane that is masked off."""
    if kind is ReduceType.SUM:
        return 0
    low, high = (-np.inf, np.inf) if dtype.is_float else (dtype.low, dtype.high)
    return low if kind is ReduceType.MAX else high


def spread(chosen: Selection, values: NDArray[Any], fill: Any, dtype: DataType) -> NDArray[Any]:
    """From a value for each chosen lane, a row for each whole repeat of `dtype`."""
    rows = np.full((chosen.repeats, REPEAT_BYTES // dtype.size), fill, values.dtype)
    rows[:, chosen.lanes] = values
    rows[-1, chosen.lanes[chosen.in_last :]] = fill
    return rows


def bits_in_use(source: Lanes) -> Bytes:
    """Of the source's extent, the bits that are not masked off or stepped over."""
    used = np.zeros(source.array.size, bool)
    used[slice(None) if source.index is None else source.index] = True
    return bits_of(used, source.dtype)


def tree_sum(values: NDArray[Any]) -> NDArray[Any]:
    """Along the last axis, add neighbours until one is left. Every sum is rounded to the type."""
    while values.shape[-1] > 1:
        sums = values[..., ::2].copy()
        sums[..., : values.shape[-1] // 2] += values[..., 1::2]
        values = sums
    return values[..., 0]


def extreme(
    kind: ReduceType, values: NDArray[Any], enabled: Any = True
) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Along the last axis, the winner and its first place. A NaN wins, and -0 is less than +0."""
    best = (
        values.min(-1, keepdims=True) if kind is ReduceType.MIN else values.max(-1, keepdims=True)
    )
    wins = values == best
    if values.dtype.kind not in "iu":
        wins |= values != values
        if not best.all():
            zero = values.dtype.type(-0.0 if kind is ReduceType.MIN else 0.0)
            found = (wins & (np.signbit(values) == np.signbit(zero))).any(-1, keepdims=True)
            best = np.where(best == 0, np.where(found, zero, -zero), best)
    return best[..., 0], (wins & enabled).argmax(-1)


def warn_of_overflow(block: Block, op: str, values: NDArray[Any], sums: NDArray[Any]) -> None:
    """`sums` are those of the last axis of `values`."""
    if values.dtype != np.float16 or (finite := np.isfinite(sums)).all():
        return
    if (np.isfinite(values).all(-1) & ~finite).any():
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("a partial sum of {op} passes 65504, the most that float16 holds.", op=op),
            N_("it becomes infinite, as it does here, or stays at 65504 in the saturating mode."),
            N_("widen the values to float32 with asc.cast, and add those."),
        )


def warn_of_nothing_to_do(block: Block, op: str) -> None:
    if block.chip.reduces_in_registers:
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("{op} gets no elements to work on.", op=op),
            N_("the {chip} may still write to the destination.", chip=block.chip.name),
            SKIP_THE_CALL,
        )


def require_result_aligned(block: Block, op: str, dst: LocalTensor, alignment: int) -> None:
    """Unlike other operands, a reduction's destination may start inside a 32 B block."""
    if dst.start % alignment:
        block.report_fault(
            Kind.ALIGNMENT,
            N_("{op} writes to {region} from byte {offset}, but needs a multiple of {needed} B."),
            N_("the kernel stops with an address-misalignment error (507015)."),
            N_("start the destination at a multiple of {multiple}."),
            op=op,
            region=dst.region,
            offset=dst.start - dst.region.start,
            needed=alignment,
            multiple=element_count(alignment // dst.dtype.size, dst.dtype),
        )


def require_read_first(
    block: Block,
    op: str,
    source: Lanes,
    results: NDArray[np.intp],
    writers: NDArray[np.intp],
    size: int,
) -> None:
    """Repeat `writers[i]` puts `size` bytes at `results[i]`, which no later repeat may read."""
    extent, step = source.extent, source.dtype.size
    if results.min() >= extent.stop or results.max() + size <= extent.start:
        return
    last_reader = np.arange(source.array.size) // (REPEAT_BYTES // step)
    if source.index is not None:
        last_reader[:] = -1
        np.maximum.at(last_reader, source.index, np.arange(len(source.index))[:, None])
    places = (results[:, None] - extent.start + np.arange(0, size, step)) // step
    inside = (places >= 0) & (places < last_reader.size)
    readers = np.where(inside, last_reader.take(places, mode="clip"), -1).max(axis=1)
    if (spoilt := np.flatnonzero(readers > writers)).size:
        block.report_fault(
            Kind.OPERAND,
            N_("repeat {writer} of {op} writes a part of {region} that repeat {reader} reads."),
            N_("some elements are read after they have been overwritten, which NumPy would hide."),
            N_("let the results go to another buffer."),
            op=op,
            region=extent.region,
            writer=int(writers[spoilt[0]]),
            reader=int(readers[spoilt[0]]),
        )
