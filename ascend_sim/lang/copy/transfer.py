"""What a copy does once its shape is known: the record, the checks and the bytes."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor
from ascend_sim.lang.memory.views import gm_span, require_aligned, require_apart, ub_span
from ascend_sim.lang.operands import require_type, round_up
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES
from ascend_sim.runtime import budget
from ascend_sim.runtime.bad_addresses import refuse_misaligned
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.scalar_unit import ATOMIC_RESULT
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import MTE2, MTE3, V
from ascend_sim.trace.records import AtomicMode, Copy, CopyWork, VectorCall, VectorWork
from ascend_sim.trace.regions import Span, Spans
from ascend_sim.trace.sites import Site

_COMBINE: dict[AccessKind, np.ufunc] = {
    AccessKind.ATOMIC_ADD: np.add,
    AccessKind.ATOMIC_MAX: np.maximum,
    AccessKind.ATOMIC_MIN: np.minimum,
}


class Padding(NamedTuple):
    """Bytes before and after each row in UB, and the element that fills them if one was chosen."""

    left: int
    right: int
    value: Any


@dataclass(slots=True)
class Rows:
    """`number` rows of `length` bytes. A pitch is the distance from one row's start to the next."""

    number: int
    length: int
    src_pitch: int
    dst_pitch: int
    padded: bool = False  # it is a data_copy_pad
    padding: Padding | None = None  # of such a load


def load(
    block: Block, op: str, site: Site, dst: LocalTensor, src: GlobalTensor, rows: Rows
) -> None:
    padding, length = rows.padding, rows.length
    filled, slack = length, 0
    if padding:  # it may fill up the block in which the tensor ends
        filled, slack = round_up(padding.left + length + padding.right), -dst.stop % BLOCK_BYTES
    reads = _gm_rows(block, op, src, rows, rows.src_pitch, False)
    shape = rows.number, filled, rows.dst_pitch, slack
    writes = plan_for(block, site, _ub_rows, op, (dst,), shape)
    work = CopyWork(src.region.memory, src.start, length, rows.number, rows.src_pitch, src.cached)
    copy = Copy(block.index, MTE2, op, site, reads, writes, work)
    _issue(block, copy)

    allocation = src.address.allocation
    for row, read in enumerate(reads):
        start, data = writes[row].start, allocation.data[read.start : read.stop]
        if padding and length < filled:
            _pad(block, copy, writes[row], padding, np.frombuffer(data, src.dtype.numpy, 1))
            start += padding.left
        block.ub_bytes[start : start + length] = data
        block.undefined.load(read, allocation.unwritten, start, site)
    if block.device.observer:
        block.device.observer.did(op, site, src.region)


def store(
    block: Block, op: str, site: Site, dst: GlobalTensor, src: LocalTensor, rows: Rows
) -> None:
    length, dtype, mode = rows.length, dst.dtype, block.atomic_mode
    reads = plan_for(block, site, _ub_rows, op, (src,), (rows.number, length, rows.src_pitch, 0))
    writes = _gm_rows(block, op, dst, rows, rows.dst_pitch, True)
    work = CopyWork(dst.region.memory, dst.start, length, rows.number, rows.dst_pitch, dst.cached)
    copy = Copy(block.index, MTE3, op, site, reads, writes, work)
    if mode:
        _require_atomic_type(block, dst, mode)
        copy.atomic, copy.mode = True, mode
    _issue(block, copy)

    allocation = dst.address.allocation
    for row, read in enumerate(reads):
        write, data = writes[row], block.ub_bytes[read.start : read.stop]
        if block.undefined.may_hold_junk(read.start, read.stop):
            block.require_defined(copy, read, dtype, N_("{array} in GM", array=dst.region))
        if mode:
            block.require_defined(copy, write, dtype, ATOMIC_RESULT)
            old = np.frombuffer(allocation.data[write.start : write.stop], dtype.numpy)
            _COMBINE[mode.op](old, np.frombuffer(data, dtype.numpy), out=old)
        else:
            allocation.data[write.start : write.stop] = data
        if allocation.unwritten.edges:
            allocation.unwritten.remove(write.start, write.stop)
    if block.device.observer:
        block.device.observer.did(op, site, dst.region)


def within_ub(
    block: Block, op: str, site: Site, dst: LocalTensor, src: LocalTensor, rows: Rows
) -> None:
    reads, writes = (
        plan_for(block, site, _ub_rows, op, (tensor,), (rows.number, rows.length, pitch, 0))
        for tensor, pitch in ((src, rows.src_pitch), (dst, rows.dst_pitch))
    )
    for read, write in zip(reads, writes, strict=True):
        require_apart(block, op, write, read)
    size = rows.number * rows.length
    work = VectorWork(dst.dtype, size // dst.dtype.size, -(-size // REPEAT_BYTES))
    call = VectorCall(block.index, V, op, site, _joined(reads), _joined(writes), work)
    junk = block.issue_vector(call, budget.for_vector_call(work, 2 * rows.number))
    for read, write in zip(reads, writes, strict=True):
        block.ub[write.start : write.stop] = block.ub[read.start : read.stop]
        if junk:
            block.undefined.carry(read, write.start, site)


def _issue(block: Block, copy: Copy) -> None:
    if copy.work.rows > 1:
        copy.reads, copy.writes = _joined(copy.reads), _joined(copy.writes)
    block.issue_past_caches(copy, budget.for_copy(copy.work))


def _gm_rows(
    block: Block, op: str, tensor: GlobalTensor, rows: Rows, pitch: int, writes: bool
) -> Spans:
    start = tensor.start
    if pitch % tensor.dtype.size and not start % tensor.dtype.size:
        refuse_misaligned(block, tensor.region, start + pitch, tensor.dtype)
    stop = start + (rows.number - 1) * pitch + rows.length
    extent = gm_span(block, op, tensor, start, stop, writes, rows.padded)
    return (extent,) if rows.number == 1 else _split(extent, rows.length, pitch)


def _ub_rows(block: Block, op: str, tensors: Tensors, shape: tuple[int, int, int, int]) -> Spans:
    (tensor,), (rows, length, pitch, slack) = tensors, shape
    require_aligned(block, op, tensor)
    stop = tensor.start + (rows - 1) * pitch + length
    return _split(ub_span(block, op, tensor, tensor.start, stop, slack), length, pitch)


def _split(extent: Span, length: int, pitch: int) -> Spans:
    starts = range(extent.start, extent.stop, pitch)
    return tuple(Span(extent.region, start, start + length) for start in starts)


def _joined(rows: Spans) -> Spans:
    """Rows with no gap between them are one range, which is far less to keep track of."""
    if len(rows) == 1 or rows[0].stop < rows[1].start:
        return rows
    return (Span(rows[0].region, rows[0].start, rows[-1].stop),)


def _pad(block: Block, copy: Copy, row: Span, padding: Padding, first: np.ndarray) -> None:
    elements = block.ub[row.start : row.stop].view(first.dtype)
    if padding.value is not None:
        elements[:] = padding.value
        block.undefined.define(row.start, row.stop)
        return
    if not (padding.left or padding.right):
        elements[-(BLOCK_BYTES // first.itemsize) :] = first
    story = N_(
        "data_copy_pad loaded a block_len of {length:,} B into {buffer}, and this comes from the "
        "padding beside it."
    )
    cure = N_(
        "use only the elements that were loaded, or choose the padding with DataCopyPadExtParams: "
        "is_pad, a right_padding above 0, and a harmless padding_value."
    )
    origin = Origin(story.given(length=copy.work.length, buffer=row.region), cure, copy.site)
    block.undefined.forget(row.start, row.stop, origin)


def _require_atomic_type(block: Block, dst: GlobalTensor, mode: AtomicMode) -> None:
    require_type(block, N_("an atomic copy"), dst.dtype, "atomic_copy")
    if mode.dtype is not dst.dtype:
        block.fail(
            Kind.OPERAND,
            N_("{dtype} elements are stored to {region} in an atomic mode for {mode_type}."),
            N_("the bytes are combined as if they were {mode_type}."),
            N_("set the mode for this type, or end it first with asc.set_atomic_none()."),
            [(N_("the mode"), mode.site)],
            dtype=dst.dtype,
            region=dst.region,
            mode_type=mode.dtype,
        )
