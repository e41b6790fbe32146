"""What a copy does once its shape is known: the record, the checks and the bytes."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_, Np_
from ascend_sim.lang.copy import advice
from ascend_sim.lang.copy.advice import Unit
from ascend_sim.lang.copy.padding import Padding, pad
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor
from ascend_sim.lang.memory.views import gm_span, require_aligned, require_apart, ub_span
from ascend_sim.lang.operands import require_type, round_up
from ascend_sim.lang.plans import Tensors, plan_for
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import fill_with_junk, runs_of
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.scalar_unit import ATOMIC_RESULT
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import MTE2, MTE3, V
from ascend_sim.trace.records import AtomicMode, Copy, CopyWork, VectorCall, VectorWork
from ascend_sim.trace.regions import Region, Span, Spans
from ascend_sim.trace.sites import Site

_NOTHING = memoryview(b"")
_COMBINE: dict[AccessKind, np.ufunc] = {
    AccessKind.ATOMIC_ADD: np.add,
    AccessKind.ATOMIC_MAX: np.maximum,
    AccessKind.ATOMIC_MIN: np.minimum,
}


@dataclass(slots=True)
class Rows:
    """`number` rows of `length` bytes. A pitch is the distance from one row's start to the next."""

    number: int
    length: int
    src_pitch: int
    dst_pitch: int
    unit: Unit
    padding: Padding | None = None  # of a load by data_copy_pad


class _Shape(NamedTuple):
    """Of the rows at a copy's end in UB. They may overrun the tensor by `slack`."""

    rows: int
    length: int
    pitch: int
    slack: int
    unit: Unit
    data: int  # the bytes of a row that are no padding
    packed_in_gm: bool


def load(
    block: Block, op: str, site: Site, dst: LocalTensor, src: GlobalTensor, rows: Rows
) -> None:
    padding, length, pitch = rows.padding, rows.length, rows.src_pitch
    filled, slack = length, 0
    if padding:  # it may fill up the block in which the tensor ends
        filled, slack = round_up(padding.left + length + padding.right), -dst.stop % BLOCK_BYTES
    reads, work = _gm_rows(block, op, src, rows, pitch, False)
    shape = rows.number, filled, rows.dst_pitch, slack, rows.unit, length, pitch == length
    writes = plan_for(block, site, _ub_rows, op, (dst,), shape)
    copy = Copy(block.index, MTE2, op, site, reads, writes, work)
    _issue(block, copy)

    allocation = src.address.allocation
    for write, read in zip_longest(writes, reads):
        start, data = write.start, allocation.data[read.start : read.stop] if read else _NOTHING
        if padding and length < filled:
            pad(block, copy, write, padding, data[: src.dtype.size])
            start += padding.left
        stop = start + len(data)
        block.ub_bytes[start:stop] = data
        if read:
            block.undefined.load(read, allocation.unwritten, start, site)
            if block.footprints:
                block.footprints.copy(read, write.region, start, src.dtype.size)
        if stop < start + length:
            _load_junk(block, stop, start + length, src.region, site)
    if block.device.observer:
        block.device.observer.did(op, site, src.region)


def store(
    block: Block, op: str, site: Site, dst: GlobalTensor, src: LocalTensor, rows: Rows
) -> None:
    length, pitch, dtype, mode = rows.length, rows.dst_pitch, dst.dtype, block.atomic_mode
    shape = rows.number, length, rows.src_pitch, 0, rows.unit, length, pitch == length
    reads = plan_for(block, site, _ub_rows, op, (src,), shape)
    writes, work = _gm_rows(block, op, dst, rows, pitch, True)
    copy = Copy(block.index, MTE3, op, site, reads, writes, work)
    if mode:
        _require_atomic_type(block, dst, mode)
        copy.atomic, copy.mode = True, mode
    _issue(block, copy)

    allocation = dst.address.allocation
    results_end = allocation.results_end
    for row, write in enumerate(writes):
        start = reads[row].start
        stop = start + write.stop - write.start
        data = block.ub_bytes[start:stop]
        if block.footprints:
            row_in_ub = Span(src.region, start, stop)
            block.footprints.copy(row_in_ub, write.region, write.start, dtype.size)
        result = write
        if write.stop > results_end:
            result = Span(write.region, write.start, max(write.start, results_end))
        spare = start + result.stop - result.start
        if start < spare and block.undefined.may_hold_junk(start, spare):
            _require_defined(block, copy, Span(src.region, start, spare), dtype, rows)
        if mode:
            in_array = Span(write.region, write.start, min(write.stop, write.region.stop))
            if in_array.start < in_array.stop:
                block.require_defined(copy, in_array, dtype, ATOMIC_RESULT)
            old = np.frombuffer(allocation.data[write.start : write.stop], dtype.numpy)
            _COMBINE[mode.op](old, np.frombuffer(data, dtype.numpy), out=old)
        else:
            allocation.data[write.start : write.stop] = data
        if allocation.unwritten.edges:
            allocation.unwritten.remove(write.start, write.stop)
        if spare < stop and block.undefined.may_hold_junk(spare, stop):
            for low, high in runs_of(block.undefined.mask(Span(src.region, spare, stop)) != 0):
                allocation.unwritten.add(result.stop + low, result.stop + high)
    if block.device.observer:
        block.device.observer.did(op, site, dst.region)


def within_ub(
    block: Block, op: str, site: Site, dst: LocalTensor, src: LocalTensor, rows: Rows
) -> None:
    number, length = rows.number, rows.length
    reads, writes = (
        plan_for(
            block,
            site,
            _ub_rows,
            op,
            (tensor,),
            (number, length, pitch, 0, rows.unit, length, False),
        )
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
    if len(copy.reads) + len(copy.writes) > 2:
        copy.reads, copy.writes = _joined(copy.reads), _joined(copy.writes)
    block.issue_past_caches(copy, budget.for_copy(copy.work))


def _gm_rows(
    block: Block, op: str, tensor: GlobalTensor, rows: Rows, pitch: int, writes: bool
) -> tuple[Spans, CopyWork]:
    """The rows, as far as the array goes: the host's memory beyond it is never touched."""
    start, number, length, size = tensor.start, rows.number, rows.length, tensor.dtype.size
    if pitch % size:
        _refuse_gap(block, tensor, pitch - length)
    stop, why = start + (number - 1) * pitch + length, None
    if stop > tensor.stop or stop > tensor.region.stop:
        room = min(tensor.stop, tensor.region.stop) - start
        why = advice.for_gm(rows.unit, number, length, pitch, room, size)
    extent = gm_span(block, op, tensor, start, stop, writes, why)
    if extent.stop < stop:  # what is left of it is timed, in whole rows
        length = min(length, (extent.stop - start) // size * size)
        extent.stop -= (extent.stop - start) % size
        number = (extent.stop - start - length) // pitch + 1 if pitch else number
    spans = (extent,) if rows.number == 1 else _split(extent, rows.number, rows.length, pitch)
    return spans, CopyWork(tensor.region.memory, start, length, number, pitch, tensor.cached)


def _ub_rows(block: Block, op: str, tensors: Tensors, fields: tuple[Any, ...]) -> Spans:
    (tensor,), shape = tensors, _Shape(*fields)
    require_aligned(block, op, tensor)
    rows, length, pitch, slack = shape[:4]
    start, why = tensor.start, None
    stop, room = start + (rows - 1) * pitch + length, tensor.stop + slack - start
    if 0 < room < stop - start:
        bare = shape.data if round_up(shape.data) == round_up(length) else length
        why = advice.for_ub(
            shape.unit, rows, bare, pitch, shape.packed_in_gm, room, tensor.dtype.size
        )
    return _split(ub_span(block, op, tensor, start, stop, slack, why), rows, length, pitch)


def _split(extent: Span, rows: int, length: int, pitch: int) -> Spans:
    if rows == 1:
        return (extent,)
    starts = (extent.start + row * pitch for row in range(rows))
    return tuple(
        Span(extent.region, at, min(at + length, extent.stop)) for at in starts if at < extent.stop
    )


def _joined(rows: Spans) -> Spans:
    """Rows with no gap between them are one range, which is far less to keep track of."""
    if len(rows) == 1 or rows[0].stop < rows[1].start:
        return rows
    return (Span(rows[0].region, rows[0].start, rows[-1].stop),)


def _load_junk(block: Block, start: int, stop: int, array: Region, site: Site) -> None:
    fill_with_junk(block.ub[start:stop], block.device.settings.seed)
    story = N_("a copy loaded it from past the end of {array}.", array=array)
    cure = N_("use only the elements that the array has.")
    block.undefined.forget(start, stop, Origin(story, cure, site))


def _require_defined(block: Block, copy: Copy, row: Span, dtype: DataType, rows: Rows) -> None:
    """Junk may not reach GM. Where only the rows' spacing leads to it, that is the cause."""
    if not block.sanitize:
        return
    block.charge(budget.for_bit_mask(row.stop - row.start))
    goal = N_("{array} in GM", array=copy.writes[0].region)
    finding, start = block.undefined.check(copy, row, dtype.size, goal), copy.reads[0].start
    if finding and rows.number > 1 and rows.length % BLOCK_BYTES:
        packed = Span(row.region, start, start + rows.number * rows.length)
        if not block.undefined.mask(packed).any():
            story, one_row = advice.one_block_each(
                rows.number, rows.length, rows.dst_pitch == rows.length
            )
            cure = N_("write every row before the copy, each from the start of its 32 B block.")
            finding = finding.explained(story, cure + one_row)
    block.report(finding)


def _refuse_gap(block: Block, tensor: GlobalTensor, gap: int) -> None:
    block.report_fault(
        Kind.ALIGNMENT,
        N_("the rows in {region} have a gap of {gap:,} B, which splits a {dtype} element."),
        N_("there is no error, but the second row starts in the middle of an element."),
        N_("in GM a stride counts bytes: multiply the number of elements by {dtype.size}."),
        region=tensor.region,
        gap=gap,
        dtype=tensor.dtype,
    )


def _require_atomic_type(block: Block, dst: GlobalTensor, mode: AtomicMode) -> None:
    require_type(block, N_("an atomic copy"), dst.dtype, "atomic_copy")
    if mode.dtype is not dst.dtype:
        block.fail(
            Kind.OPERAND,
            N_("{dtype} elements are stored to {region} in an atomic mode for {mode_type}."),
            N_("the bytes are combined as if they were {mode_type}."),
            N_("set the mode for this type, or end it first with asc.set_atomic_none()."),
            [(Np_("what a line does", "the mode"), mode.site)],
            dtype=dst.dtype,
            region=dst.region,
            mode_type=mode.dtype,
        )
