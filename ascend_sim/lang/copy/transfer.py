"""What a copy does once its shape is known: the record, the checks and the bytes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ascend_sim.frontend.python import Site
from ascend_sim.lang import junk
from ascend_sim.lang.memory.scalar_access import require_element_aligned, require_written
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor
from ascend_sim.lang.operands import (
    gm_span,
    require_aligned,
    require_apart,
    require_type,
    round_up,
    ub_span,
)
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.undefined import Origin, never_written
from ascend_sim.trace.records import (
    COPY,
    MTE2,
    MTE3,
    VECTOR,
    CopyWork,
    Instruction,
    Span,
    V,
    VectorWork,
)

Spans = tuple[Span, ...]

_COPY_STEPS = 16
_ROW_STEPS = 14


@dataclass(slots=True)
class Rows:
    """`number` rows of `length` bytes. A pitch is the distance from one row's start to the next."""

    number: int
    length: int
    src_pitch: int
    dst_pitch: int


@dataclass(slots=True)
class Padding:
    """Bytes before and after each row in UB, and the element that fills them if one was chosen."""

    left: int
    right: int
    value: Any


def move(
    block: Block,
    op: str,
    site: Site,
    dst: LocalTensor | GlobalTensor,
    src: LocalTensor | GlobalTensor,
    rows: Rows,
    padding: Padding | None = None,
) -> None:
    if not (rows.number and rows.length):
        block.spend(_COPY_STEPS)
        return
    filled = round_up(padding.left + rows.length + padding.right) if padding else rows.length
    reads = _spans(block, op, site, src, rows.number, rows.length, rows.src_pitch, False)
    writes = _spans(block, op, site, dst, rows.number, filled, rows.dst_pitch, True)
    steps = steps_for(rows)
    copy = Instruction(block.index, MTE2, COPY, op, site, None, reads, writes)
    if rows.number > 1:
        copy.reads, copy.writes = _joined(reads), _joined(writes)
    if type(src) is GlobalTensor:
        _issue(block, copy, steps, src, rows, rows.src_pitch)
        _load(block, copy, reads, writes, src, padding)
    elif type(dst) is GlobalTensor:
        copy.pipe = MTE3
        if block.atomic_mode:
            _check_atomic_type(block, dst)
            copy.atomic = True
        _issue(block, copy, steps, dst, rows, rows.dst_pitch)
        _store(block, copy, reads, writes, dst)
    else:
        for read, write in zip(reads, writes, strict=True):
            require_apart(block, op, write, read)
        size = rows.number * rows.length
        work = VectorWork(dst.dtype, size // dst.dtype.size, -(-size // REPEAT_BYTES))
        copy.pipe, copy.kind, copy.work = V, VECTOR, work
        block.issue(copy, steps)
        _within_ub(block, site, reads, writes)
        return
    block.device.scheduler.note(op, site, (src if copy.pipe == MTE2 else dst).region)


def steps_for(rows: Rows) -> int:
    return _COPY_STEPS + rows.number * (_ROW_STEPS + (rows.length >> 12))


def _spans(
    block: Block, op: str, site: Site, tensor: Any, rows: int, length: int, pitch: int, writes: bool
) -> Spans:
    start = tensor.start
    stop = start + (rows - 1) * pitch + length
    if type(tensor) is GlobalTensor:
        if (start | pitch) % tensor.dtype.size:
            for offset in (start, start + pitch):
                require_element_aligned(block, tensor.region, offset, tensor.dtype)
        extent = gm_span(block, op, tensor, start, stop, writes)
        return (extent,) if rows == 1 else _rows_of(extent, length, pitch)

    key = (site, writes, rows, length, pitch, tensor.key)
    spans: Spans | None = block.plans.get(key)
    if spans is None:
        require_aligned(block, op, tensor)
        # Padding may fill up the block in which the tensor ends.
        slack = -tensor.stop % BLOCK_BYTES if writes and op == "data_copy_pad" else 0
        spans = _rows_of(ub_span(block, op, tensor, start, stop, slack), length, pitch)
        block.keep_plan(key, spans)
    return spans


def _rows_of(extent: Span, length: int, pitch: int) -> Spans:
    starts = range(extent.start, extent.stop, pitch)
    return tuple(Span(extent.region, start, start + length) for start in starts)


def _joined(rows: Spans) -> Spans:
    """Rows with no gap between them are one range, which is far less to keep track of."""
    if rows[0].stop < rows[1].start:
        return rows
    return (Span(rows[0].region, rows[0].start, rows[-1].stop),)


def _issue(
    block: Block, copy: Instruction, steps: int, gm: GlobalTensor, rows: Rows, pitch: int
) -> None:
    copy.work = CopyWork(gm.region.memory, gm.start, rows.length, rows.number, pitch, gm.cached)
    block.issue(copy, steps)
    if block.sanitize:
        block.report(block.device.coherence.bypassed(copy, block.ordering))


def _load(
    block: Block,
    copy: Instruction,
    reads: Spans,
    writes: Spans,
    src: GlobalTensor,
    padding: Padding | None,
) -> None:
    allocation, definedness = src.address.allocation, block.definedness
    unwritten = allocation.unwritten
    for row, read in enumerate(reads):
        write = writes[row]
        start = write.start + (padding.left if padding else 0)
        stop = start + read.stop - read.start
        data = allocation.data[read.start : read.stop]
        if padding and stop - start < write.stop - write.start:
            _pad(block, copy, write, padding, np.frombuffer(data, src.dtype.numpy, 1))
        block.ub_bytes[start:stop] = data
        if unwritten.edges and block.sanitize and unwritten.touches(read.start, read.stop):
            bits = junk.mask_of(block, unwritten, read)
            definedness.assign(start, bits, never_written(read.region, copy.site))
        else:
            definedness.define(start, stop)


def _pad(block: Block, copy: Instruction, row: Span, padding: Padding, first: np.ndarray) -> None:
    elements = block.ub[row.start : row.stop].view(first.dtype)
    if padding.value is not None:
        elements[:] = padding.value
        block.definedness.define(row.start, row.stop)
        return
    if not (padding.left or padding.right):
        elements[-(BLOCK_BYTES // first.itemsize) :] = first
    origin = Origin(
        f"data_copy_pad loaded a block_len of {copy.work.length:,} B into {row.region}, and this "
        "comes from the padding beside it",
        "use only the elements that were loaded, or choose the padding with DataCopyPadExtParams: "
        "is_pad, a right_padding above 0, and a harmless padding_value.",
        copy.site,
    )
    block.definedness.forget(row.start, row.stop, origin)


def _store(block: Block, copy: Instruction, reads: Spans, writes: Spans, dst: GlobalTensor) -> None:
    allocation, dtype = dst.address.allocation, dst.dtype
    for row, read in enumerate(reads):
        write = writes[row]
        if block.definedness.may_hold_junk(read.start, read.stop):
            junk.require_defined(block, copy, read, dtype, f"{dst.region} in GM")
        data = block.ub_bytes[read.start : read.stop]
        if copy.atomic:
            require_written(block, copy, write, dtype, "an atomic result")
            old = np.frombuffer(allocation.data[write.start : write.stop], dtype.numpy)
            block.atomic_mode.combine(old, np.frombuffer(data, dtype.numpy), out=old)
        else:
            allocation.data[write.start : write.stop] = data
        if allocation.unwritten.edges:
            allocation.unwritten.remove(write.start, write.stop)


def _within_ub(block: Block, site: Site, reads: Spans, writes: Spans) -> None:
    for row, read in enumerate(reads):
        write = writes[row]
        block.ub[write.start : write.stop] = block.ub[read.start : read.stop]
        if block.sanitize and block.definedness.may_hold_junk(read.start, read.stop):
            bits = junk.mask(block, read)
            block.definedness.assign(write.start, bits, junk.origin(block, read, bits, site))
        else:
            block.definedness.define(write.start, write.stop)


def _check_atomic_type(block: Block, dst: GlobalTensor) -> None:
    mode = block.atomic_mode
    require_type(block, "an atomic copy", dst.dtype, "atomic_copy")
    if mode.dtype is not dst.dtype:
        block.fail(
            "operand",
            f"{dst.dtype} elements are stored to {dst.region} in an atomic mode for {mode.dtype}.",
            f"the bytes are combined as if they were {mode.dtype}.",
            "set the mode for this type, or end it first with asc.set_atomic_none().",
            [("the mode", mode.site)],
        )
