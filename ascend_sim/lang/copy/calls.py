"""Copies between GM and UB. MTE2 loads and MTE3 stores, while the other pipes go on working."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ascend_sim.lang.copy import repeat_copies, transfer
from ascend_sim.lang.copy.transfer import Padding, Rows
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor, require_address, require_local
from ascend_sim.lang.operands import (
    NO_COMPILE,
    require_int,
    require_same_type,
    round_up,
    scalar_operand,
)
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
    site = block.here()
    counted = type(count) is int and repeat_params is None
    if counted and repeat_copies.repeat(block, site, dst, src, count):
        return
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
        layout = Rows(1, length, length, length)
    transfer.move(block, "data_copy", site, dst, src, layout)
    if counted and layout.length:
        repeat_copies.remember(block, site, dst, src, count, transfer.steps_for(layout))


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
        block.fail(
            "operand",
            f"data_copy_pad takes DataCopyExtParams, not {data_copy_params!r}.",
            NO_COMPILE,
            f"for n elements pass asc.DataCopyExtParams(1, n * {dst.dtype.size}, 0, 0, 0).",
        )
    rows, length, src_gap, dst_gap = _fields(block, data_copy_params, _MAX_PADDED_ROW_BYTES)
    if length % dst.dtype.size:
        block.fail(
            "operand",
            f"block_len is {length} B, which is no whole number of {dst.dtype} elements.",
            "the last element is cut in two.",
            f"block_len counts bytes: multiply the number of elements by {dst.dtype.size}.",
        )
    padding = None
    if isinstance(src, GlobalTensor):
        padding = _padding(block, dst, pad_params or DataCopyPadExtParams())
        in_ub = round_up(padding.left + length + padding.right)
        layout = Rows(rows, length, length + src_gap, in_ub + dst_gap * BLOCK_BYTES)
    elif isinstance(dst, GlobalTensor):
        layout = Rows(rows, length, round_up(length) + src_gap * BLOCK_BYTES, length + dst_gap)
    else:
        cure = "use data_copy or a vector call within UB."
        block.fail("operand", "data_copy_pad needs one end in GM.", NO_COMPILE, cure)
    transfer.move(block, op, block.here(), dst, src, layout, padding)


def _check_ends(block: Block, op: str, dst: Any, src: Any) -> None:
    for end in (dst, src):
        if type(end) is GlobalTensor:
            require_address(block, end.address, op)
        elif type(end) is GlobalAddress:
            block.fail(
                "operand",
                f"{op} gets the bare address {end.region}.",
                NO_COMPILE,
                f"wrap it: t = asc.GlobalTensor(); t.set_global_buffer({end.region.name}, n).",
            )
        else:
            require_local(block, op, end)
    if type(dst) is type(src) is GlobalTensor:
        cure = "copy into a buffer in UB, and out of it again."
        block.fail("operand", f"{op} cannot go from GM straight to GM.", NO_COMPILE, cure)
    if dst.dtype is not src.dtype:
        require_same_type(block, op, dst, src)


def _ragged(block: Block, length: int, tensor: Tensor) -> int:
    size, moved = tensor.dtype.size, length - length % BLOCK_BYTES
    block.report_fault(
        "alignment",
        f"data_copy is asked to move {length // size:,} {tensor.dtype} elements of {tensor.region}"
        f", and {length:,} B is not a multiple of {BLOCK_BYTES} B.",
        f"the length is silently rounded down, so only {moved // size:,} elements move.",
        f"copy a multiple of {BLOCK_BYTES // size} elements, or use data_copy_pad for the tail.",
    )
    return moved


def _fields(block: Block, params: Any, longest: int) -> list[int]:
    names = ("block_count", "block_len", "src_stride", "dst_stride")
    values = [require_int(block, getattr(params, name), name) for name in names]
    for name, value, limit in zip(names, values, (_MAX_ROWS, longest), strict=False):
        if value > limit:
            block.fail(
                "operand",
                f"{name} is {value:,}, but at most {limit:,} fits in its field.",
                "the high bits are dropped, and too little is copied.",
                "split the copy into several.",
            )
    return values


def _padding(block: Block, dst: Tensor, params: Any) -> Padding:
    dtype = dst.dtype
    if not isinstance(params, DataCopyPadExtParams):
        cure = "pass asc.DataCopyPadExtParams(dtype, is_pad, left, right, value), or leave it out."
        block.fail("operand", f"data_copy_pad gets {params!r} as its pad_params.", NO_COMPILE, cure)
    left = require_int(block, params.left_padding, "left_padding") * dtype.size
    right = require_int(block, params.right_padding, "right_padding") * dtype.size
    if max(left, right) > BLOCK_BYTES:
        block.fail(
            "operand",
            f"a padding of {max(left, right) // dtype.size} {dtype} elements is more than 32 B.",
            "the behaviour is undefined.",
            "pad only to the end of a 32 B block, and fill the rest with asc.duplicate.",
        )
    # With no padding asked for, the chip ignores the value.
    if not (params.is_pad and (left or right)):
        return Padding(left, right, None)
    value = scalar_operand(block, params.padding_value, dtype, "padding_value")
    if value and dtype.size == 8:
        block.fail(
            "operand",
            f"padding_value is {value}, but for {dtype} it must be 0.",
            "the padding register is 32 bits wide.",
            "pad with 0, and write the value that you need over it with set_value.",
        )
    return Padding(left, right, value)
