"""Copies between GM and UB. MTE2 loads and MTE3 stores, while the other pipes go on working."""

from functools import lru_cache
from typing import Any

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_
from ascend_sim.lang.copy import transfer
from ascend_sim.lang.copy.advice import Unit
from ascend_sim.lang.copy.padding import DataCopyPadExtParams, DataCopyPadParams, padding_of
from ascend_sim.lang.copy.parameters import (
    SHORT,
    DataCopyExtParams,
    DataCopyParams,
    fields_of,
    padded_widths,
)
from ascend_sim.lang.copy.transfer import Rows
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor, require_address, require_local
from ascend_sim.lang.memory.views import require_same_type
from ascend_sim.lang.operands import require_int, require_type, round_up, warn_of_unlisted
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block, current_block

Tensor = LocalTensor | GlobalTensor


def data_copy(dst: Tensor, src: Tensor, count: Any = None, repeat_params: Any = None) -> None:
    """Copy `count` elements: GM to UB, UB to GM, or within UB (DataCopy).

    It moves whole 32 B blocks only, and the UB side must start on one. In place of a count,
    `DataCopyParams` describes several rows.
    """
    block = current_block()
    _check_ends(block, "data_copy", dst, src)
    shape = count if repeat_params is None else repeat_params
    if isinstance(shape, DataCopyParams):
        rows, blocks, src_gap, dst_gap = fields_of(block, shape, SHORT)
        length = blocks * BLOCK_BYTES
        pitches = length + src_gap * BLOCK_BYTES, length + dst_gap * BLOCK_BYTES
        layout = Rows(rows, length, *pitches, Unit.BLOCKS)
    else:
        length = require_int(block, shape, "count") * dst.dtype.size
        if length % BLOCK_BYTES:
            length = _ragged(block, length, dst, src)
        layout = _one_row(length)
    _move(block, "data_copy", dst, src, layout)


def data_copy_pad(
    dst: Tensor,
    src: Tensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    pad_params: DataCopyPadExtParams | DataCopyPadParams | None = None,
) -> None:
    """Copy rows of any number of bytes between GM and UB (DataCopyPad).

    A store writes exactly the bytes asked for. A load fills each row up to a 32 B block, with
    junk unless `pad_params` asks for padding and it or `set_pad_value` chooses the value.
    """
    block, op = current_block(), "data_copy_pad"
    _check_ends(block, op, dst, src)
    if not isinstance(data_copy_params, DataCopyExtParams | DataCopyParams):
        block.reject(
            N_("data_copy_pad takes DataCopyExtParams, not {given}.", given=repr(data_copy_params)),
            N_("for n elements pass asc.DataCopyExtParams(1, n * {size}, 0, 0, 0)."),
            size=dst.dtype.size,
        )
    widths = padded_widths(block, data_copy_params, isinstance(src, GlobalTensor))
    rows, length, src_gap, dst_gap = fields_of(block, data_copy_params, widths)
    if length % dst.dtype.size:
        block.fail(
            Kind.OPERAND,
            N_("block_len is {length} B, which is not a whole number of {dtype} elements."),
            N_("the last element is cut in two."),
            N_("block_len counts bytes: multiply the number of elements by {dtype.size}."),
            length=length,
            dtype=dst.dtype,
        )
    if isinstance(src, GlobalTensor):
        padding = padding_of(block, dst.dtype, pad_params)
        in_ub = round_up(padding.left + length + padding.right)
        pitches = length + src_gap, in_ub + dst_gap * BLOCK_BYTES
        layout = Rows(rows, length, *pitches, Unit.BYTES, padding)
    elif isinstance(dst, GlobalTensor):
        pitches = round_up(length) + src_gap * BLOCK_BYTES, length + dst_gap
        layout = Rows(rows, length, *pitches, Unit.BYTES)
    else:
        cure = N_("use data_copy or a vector call within UB.")
        block.reject(N_("data_copy_pad needs one end in GM."), cure)
    _move(block, op, dst, src, layout)


@lru_cache
def _one_row(length: int) -> Rows:
    return Rows(1, length, length, length, Unit.ELEMENTS)


def _move(block: Block, op: str, dst: Any, src: Any, rows: Rows) -> None:
    if not (rows.number and rows.length):
        return
    site = block.expression().site
    if type(src) is GlobalTensor:
        transfer.load(block, op, site, dst, src, rows)
    elif type(dst) is GlobalTensor:
        transfer.store(block, op, site, dst, src, rows)
    else:
        if "data_copy_in_ub" in block.chip.unlisted:
            cure = N_("use a vector call, such as asc.adds with 0, or asc.copy.")
            warn_of_unlisted(block, N_("data_copy within UB"), cure)
        transfer.within_ub(block, op, site, dst, src, rows)


def _check_ends(block: Block, op: str, dst: Any, src: Any) -> None:
    for end in (dst, src):
        if type(end) is LocalTensor:
            continue
        if type(end) is GlobalAddress:
            problem = N_("{op} gets the bare address {region}.", op=op)
            cure = N_("wrap it: t = asc.GlobalTensor(); t.set_global_buffer({region.name}, n).")
            block.reject(problem, cure, region=end.region)
        if type(end) is not GlobalTensor:
            require_local(block, op, end)
        elif type(dst) is type(src):
            cure = N_("copy into a buffer in UB, and out of it again.")
            block.reject(N_("{op} cannot go from GM straight to GM.", op=op), cure)
        else:
            require_address(block, end.address, op)
    if dst.dtype is not src.dtype:
        require_same_type(block, op, dst, src)
    if dst.dtype.name not in block.chip.types[op]:
        require_type(block, op, dst.dtype, op)


def _ragged(block: Block, length: int, dst: Tensor, src: Tensor) -> int:
    tensor = dst if isinstance(dst, LocalTensor) else src
    cure = N_("copy a multiple of {multiple} elements, or use data_copy_pad for the tail.")
    if isinstance(dst, LocalTensor) and isinstance(src, LocalTensor):
        cure = N_("copy a multiple of {multiple} elements. A vector call takes any count.")
    elif tensor.dtype.name not in block.chip.types["data_copy_pad"]:
        cure = N_("copy a multiple of {multiple} elements.")
    size, moved = tensor.dtype.size, length - length % BLOCK_BYTES
    block.report_fault(
        Kind.ALIGNMENT,
        N_(
            "data_copy is asked to move {asked} of {region}, and {length:,} B is not a multiple "
            "of 32 B."
        ),
        N_("the length is silently rounded down, so only {moved:,} elements move."),
        cure,
        asked=element_count(length // size, tensor.dtype),
        region=tensor.region,
        length=length,
        moved=moved // size,
        multiple=BLOCK_BYTES // size,
    )
    return moved
