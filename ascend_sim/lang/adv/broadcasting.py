"""`broadcast`: repeating a tensor along the axes on which its length is 1."""

import math
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import ONLY_DEBUG
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.adv import rows
from ascend_sim.lang.adv.routine import Routine, part
from ascend_sim.lang.adv.rows import ROWS_PER_CALL, Rows, copy_rows
from ascend_sim.lang.enums import RoundMode
from ascend_sim.lang.memory.tensors import LocalTensor
from ascend_sim.lang.operands import require_int, round_up
from ascend_sim.lang.vector.brcb import ELEMENTS_PER_REPEAT, brcb
from ascend_sim.lang.vector.casts import cast
from ascend_sim.lang.vector.compaction import GatherMaskParams, gather_mask
from ascend_sim.lang.vector.lanes import vector_work
from ascend_sim.machine.chips import BLOCK_BYTES, REPEAT_BYTES
from ascend_sim.machine.dtypes import DataType, float16
from ascend_sim.runtime.block import Block, current_block

_OP = "broadcast"
_EVERY_LANE = 7  # as a pattern of `gather_mask`

_Shape = tuple[int, ...]


def broadcast(
    dst: LocalTensor,
    src: LocalTensor,
    dst_shape: Any,
    src_shape: Any,
    temp_buffer: LocalTensor | None = None,
    *,
    dim: Any = None,
    axis: Any = None,
) -> None:
    """Repeat `src` along each axis on which its length is 1, as NumPy does (Broadcast).

    Neither tensor has padding between its rows. The A2 takes one or two dimensions, and a row that
    it repeats must be a multiple of 32 B. `dim` and `axis` follow from the shapes, and are checked
    if given. `temp_buffer` ends as junk.
    """
    block = current_block()
    rows.check_types(block, _OP, dst, src, _OP)
    ranks = range(1, 10 if block.chip.register_based else 3)
    large = rows.checked_shape(block, _OP, "dst_shape", dst_shape, ranks)
    small = rows.checked_shape(block, _OP, "src_shape", src_shape, ranks)
    _check_shapes(block, large, small, dim, axis)
    results, elements = math.prod(large), math.prod(small)
    out, source = rows.operands(block, _OP, dst, results, src, elements)
    if len(small) == 2 and small[0] == 1 and 1 < elements < results:
        _check_repeated_row(block, elements * src.dtype.size)
    routine = Routine(block, _OP, source.spans, out.spans)
    if not block.chip.register_based:
        _by_instructions(routine, dst, src, large, small, temp_buffer)
        return

    def repeat(values: Any) -> Any:
        return np.broadcast_to(values.reshape(small), large)

    with rows.running(routine):
        repeats = vector_work(dst.dtype, results).repeats
        rows.register_loop(routine, "copy", repeats, (out, source), repeat, repeat)


def _check_shapes(block: Block, large: _Shape, small: _Shape, dim: Any, axis: Any) -> None:
    def refuse(cure: Message) -> None:
        problem = N_("{op} cannot make the shape {large} from {small}.", op="broadcast")
        block.fail(
            Kind.OPERAND, problem.given(large=str(large), small=str(small)), ONLY_DEBUG, cure
        )

    if len(large) != len(small) or any(n not in (1, m) for n, m in zip(small, large, strict=True)):
        refuse(N_("give src_shape the same lengths as dst_shape, but 1 on the axis to repeat."))
    if dim is not None and require_int(block, dim, "dim") != len(large):
        refuse(N_("pass dim={rank}, or leave it out.", rank=len(large)))
    grown = [place for place, length in enumerate(large) if small[place] != length]
    matters = axis is not None and math.prod(small) > 1 and grown
    if matters and require_int(block, axis, "axis") not in grown:
        refuse(N_("pass axis={axis}, or leave it out.", axis=grown[0]))


def _check_repeated_row(block: Block, size: int) -> None:
    if size % BLOCK_BYTES:
        problem = N_(
            "{op} repeats a row of {size} B, which is not a multiple of 32 B.",
            op="broadcast",
            size=size,
        )
        cure = N_("pad the row to a multiple of 32 B, in both shapes.")
        if block.chip.register_based:
            on_chip = N_("it may work, as it does here, but the manual does not allow it.")
            block.warn(WarningKind.UNDOCUMENTED, problem, on_chip, cure)
        else:
            block.fail(Kind.ALIGNMENT, problem, ONLY_DEBUG, cure)


def _by_instructions(
    routine: Routine, dst: LocalTensor, src: LocalTensor, large: _Shape, small: _Shape, temp: Any
) -> None:
    results, elements = math.prod(large), math.prod(small)
    # Bytes are moved as float16, which holds them all.
    dtype = float16 if dst.dtype.size == 1 else dst.dtype
    wide_src, wide_dst = (
        round_up(n * dtype.size) * (dtype is not dst.dtype) for n in (elements, results)
    )
    by_column = 1 < elements < results and small[-1] == 1
    least = most = wide_src + wide_dst
    if by_column:
        per_block, per_row = BLOCK_BYTES // dtype.size, _scratch_per_row(dtype, large[1])
        least += per_block * per_row
        most += round_up(elements, per_block) * per_row
    room = routine.scratch(temp, least, most) if least else None
    with rows.running(routine):
        source, target = src, dst
        if room is not None and wide_src:
            source, target = part(room, dtype, 0, wide_src), part(room, dtype, wide_src, wide_dst)
            routine.step(cast, source, src, RoundMode.CAST_NONE, elements)
        if room is not None and by_column:
            _fill_rows(routine, target, source, large, part(room, dtype, wide_src + wide_dst))
        elif elements == 1:
            blocks = part(routine.registers(REPEAT_BYTES), dtype)
            routine.step(brcb, blocks, part(source, dtype, 0, BLOCK_BYTES), 1)
            copy_rows(routine, Rows(target, 0), Rows(blocks, 0), 1, results, src_blk_stride=0)
        else:
            copy_rows(
                routine, Rows(target, elements), Rows(source, 0), results // elements, elements
            )
        if wide_src:
            routine.step(cast, dst, target, RoundMode.CAST_RINT, results)


def _scratch_per_row(dtype: DataType, width: int) -> int:
    """A block of the row's value and, unless the row is whole blocks, the padded row."""
    size = width * dtype.size
    return BLOCK_BYTES + (round_up(size) if size % BLOCK_BYTES else 0)


def _fill_rows(
    routine: Routine, dst: LocalTensor, src: LocalTensor, shape: _Shape, room: LocalTensor
) -> None:
    """Each element becomes a block, each block a padded row, and then the padding is removed."""
    (height, width), dtype = shape, dst.dtype
    per_block = BLOCK_BYTES // dtype.size
    fitting = (room.stop - room.start) // _scratch_per_row(dtype, width) // per_block * per_block
    per_round = min(fitting, ROWS_PER_CALL)
    blocks = Rows(room, per_block)
    padded = Rows(blocks.at(per_round), round_up(width, per_block))
    for row, count in rows.pieces(height, per_round):
        # brcb reads whole eights, which stay inside the source's last block.
        repeats = -(-count // ELEMENTS_PER_REPEAT)
        values = part(src, dtype, row * dtype.size, round_up(count * dtype.size))
        routine.step(brcb, room, values, repeats)
        out = part(dst, dtype, row * width * dtype.size)
        if padded.pitch == width:
            copy_rows(routine, Rows(out, width), blocks, count, width, src_blk_stride=0)
        else:
            copy_rows(routine, padded, blocks, count, padded.pitch, src_blk_stride=0)
            routine.step(_pack, out, padded, count, width)


def _pack(dst: LocalTensor, src: Rows, height: int, width: int) -> None:
    params = GatherMaskParams(1, height, src.stride, 0)
    gather_mask(dst, src.tensor, _EVERY_LANE, True, width, params)
