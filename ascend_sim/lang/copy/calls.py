"""Copies between GM and UB. MTE2 loads and MTE3 stores, while the other pipes go on working."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_
from ascend_sim.lang.copy import transfer
from ascend_sim.lang.copy.transfer import Padding, Rows
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor, require_address, require_local
from ascend_sim.lang.memory.views import require_same_type
from ascend_sim.lang.operands import require_int, round_up, scalar_operand
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block, current_block

Tensor = LocalTensor | GlobalTensor

_MAX_ROWS = 4095
_MAX_PADDED_ROW_BYTES = (1 << 21) - 1
_MAX_ROW_BLOCKS = 65535


@dataclass(frozen=True)
class DataCopyParams:
    """`block_count` rows for `data_copy`. A row's length and the gaps count 32 B blocks."""

    block_count: int = 1
    block_len: int = 0
    src_stride: int = 0
    dst_stride: int = 0


@dataclass(frozen=True)
class DataCopyExtParams:
    """`block_count` rows of `block_len` **bytes**, for `data_copy_pad`.

    A stride is the gap between rows: in bytes on the GM side, in 32 B blocks on the UB side.
    """

    block_count: int = 1
    block_len: int = 0
    src_stride: int = 0
    dst_stride: int = 0
    rsv: int = 0


@dataclass(frozen=True)
class DataCopyPadExtParams:
    """Elements to put before and after each row in UB; `padding_value` fills them if `is_pad`."""

    dtype: Any = None
    is_pad: bool = False
    left_padding: int = 0
    right_padding: int = 0
    padding_value: Any = 0


def data_copy(dst: Tensor, src: Tensor, count: Any = None, repeat_params: Any = None) -> None:
    """Copy `count` elements: GM to UB, UB to GM, or within UB (DataCopy).

    It moves whole 32 B blocks only, and the UB side must start on one. In place of a count,
    `DataCopyParams` describes several rows.
    """
    block = current_block()
    _check_ends(block, "data_copy", dst, src)
    shape = count if repeat_params is None else repeat_params
    if isinstance(shape, DataCopyParams):
        rows, blocks, src_gap, dst_gap = _fields(block, shape, _MAX_ROW_BLOCKS)
        length = blocks * BLOCK_BYTES
        layout = Rows(rows, length, length + src_gap * BLOCK_BYTES, length + dst_gap * BLOCK_BYTES)
    else:
        length = require_int(block, shape, "count") * dst.dtype.size
        if length % BLOCK_BYTES:
            length = _ragged(block, length, dst if isinstance(dst, LocalTensor) else src)
        layout = _one_row(length)
    _move(block, "data_copy", dst, src, layout)


def data_copy_pad(
    dst: Tensor,
    src: Tensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    pad_params: DataCopyPadExtParams | None = None,
) -> None:
    """Copy rows of any number of bytes between GM and UB (DataCopyPad).

    A store writes exactly the bytes asked for. A load fills each row up to a 32 B block, with
    junk unless `pad_params` asks for padding and chooses its value.
    """
    block, op = current_block(), "data_copy_pad"
    _check_ends(block, op, dst, src)
    if not isinstance(data_copy_params, DataCopyExtParams | DataCopyParams):
        block.reject(
            N_("data_copy_pad takes DataCopyExtParams, not {given}.", given=repr(data_copy_params)),
            N_("for n elements pass asc.DataCopyExtParams(1, n * {size}, 0, 0, 0)."),
            size=dst.dtype.size,
        )
    rows, length, src_gap, dst_gap = _fields(block, data_copy_params, _MAX_PADDED_ROW_BYTES)
    if length % dst.dtype.size:
        block.fail(
            Kind.OPERAND,
            N_("block_len is {length} B, which is no whole number of {dtype} elements."),
            N_("the last element is cut in two."),
            N_("block_len counts bytes: multiply the number of elements by {dtype.size}."),
            length=length,
            dtype=dst.dtype,
        )
    if isinstance(src, GlobalTensor):
        padding = _padding(block, dst, pad_params or DataCopyPadExtParams())
        in_ub = round_up(padding.left + length + padding.right)
        layout = Rows(rows, length, length + src_gap, in_ub + dst_gap * BLOCK_BYTES, True, padding)
    elif isinstance(dst, GlobalTensor):
        pitches = round_up(length) + src_gap * BLOCK_BYTES, length + dst_gap
        layout = Rows(rows, length, *pitches, padded=True)
    else:
        cure = N_("use data_copy or a vector call within UB.")
        block.reject(N_("data_copy_pad needs one end in GM."), cure)
    _move(block, op, dst, src, layout)


@lru_cache
def _one_row(length: int) -> Rows:
    return Rows(1, length, length, length)


def _move(block: Block, op: str, dst: Any, src: Any, rows: Rows) -> None:
    if not (rows.number and rows.length):
        return
    site = block.expression().site
    if type(src) is GlobalTensor:
        transfer.load(block, op, site, dst, src, rows)
    elif type(dst) is GlobalTensor:
        transfer.store(block, op, site, dst, src, rows)
    else:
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


def _ragged(block: Block, length: int, tensor: Tensor) -> int:
    size, moved = tensor.dtype.size, length - length % BLOCK_BYTES
    block.report_fault(
        Kind.ALIGNMENT,
        N_(
            "data_copy is asked to move {asked} of {region}, and {length:,} B is not a multiple "
            "of 32 B."
        ),
        N_("the length is silently rounded down, so only {moved:,} elements move."),
        N_("copy a multiple of {multiple} elements, or use data_copy_pad for the tail."),
        asked=element_count(length // size, tensor.dtype),
        region=tensor.region,
        length=length,
        moved=moved // size,
        multiple=BLOCK_BYTES // size,
    )
    return moved


def _fields(block: Block, params: Any, longest: int) -> list[int]:
    names = ("block_count", "block_len", "src_stride", "dst_stride")
    values = [require_int(block, getattr(params, name), name) for name in names]
    for name, value, limit in zip(names, values, (_MAX_ROWS, longest), strict=False):
        if value > limit:
            problem = N_("{name} is {value:,}, but at most {limit:,} fits in its field.")
            block.fail(
                Kind.OPERAND,
                problem.given(name=name, value=value, limit=limit),
                N_("the high bits are dropped, and too little is copied."),
                N_("split the copy into several."),
            )
    return values


def _padding(block: Block, dst: Tensor, params: Any) -> Padding:
    dtype = dst.dtype
    if not isinstance(params, DataCopyPadExtParams):
        block.reject(
            N_("data_copy_pad gets {given} as its pad_params.", given=repr(params)),
            N_("pass asc.DataCopyPadExtParams(dtype, is_pad, left, right, value), or nothing."),
        )
    left = require_int(block, params.left_padding, "left_padding") * dtype.size
    right = require_int(block, params.right_padding, "right_padding") * dtype.size
    if max(left, right) > BLOCK_BYTES:
        elements = element_count(max(left, right) // dtype.size, dtype)
        block.fail(
            Kind.OPERAND,
            N_("a padding of {elements} is more than 32 B.", elements=elements),
            N_("the behaviour is undefined."),
            N_("pad only to the end of a 32 B block, and fill the rest with asc.duplicate."),
        )
    # With no padding asked for, the chip ignores the value.
    if not (params.is_pad and (left or right)):
        return Padding(left, right, None)
    value = scalar_operand(block, params.padding_value, dtype, "padding_value")
    if value and dtype.size == 8:
        block.fail(
            Kind.OPERAND,
            N_("padding_value is {value}, but for {dtype} it must be 0.", value=value, dtype=dtype),
            N_("the padding register is 32 bits wide."),
            N_("pad with 0, and write the value that you need over it with set_value."),
        )
    return Padding(left, right, value)
