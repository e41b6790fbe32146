"""The parameters of a copy of several rows, and the width of each of their fields."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import FIELD_IS_UNSIGNED
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.operands import require_int
from ascend_sim.runtime.block import Block


@dataclass(frozen=True)
class DataCopyParams:
    """`block_count` rows. For `data_copy`, a row's length and the gaps count 32 B blocks.

    `data_copy_pad` reads it as it does `DataCopyExtParams`, but the fields have only 16 bits.
    """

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


class Widths(NamedTuple):
    """In bits. With `may_overlap`, the source's gap may go down to minus a row's length."""

    block_len: int
    src_stride: int
    dst_stride: int
    may_overlap: bool = False


SHORT = Widths(16, 16, 16)

_ROW_BITS = 12
_LONG = Widths(21, 32, 32)
# Cores that run threads have a wider field for the gap in GM, and a narrower one for that in UB.
_NEWER_LOAD, _NEWER_STORE = Widths(21, 40, 16, True), Widths(21, 16, 40)

_SPLIT = N_("split the copy into several.")
_ROW_BY_ROW = N_("copy each row with a call of its own.")


def padded_widths(block: Block, params: object, loads: bool) -> Widths:
    if not isinstance(params, DataCopyExtParams):
        return SHORT
    if block.chip.max_threads:
        return _NEWER_LOAD if loads else _NEWER_STORE
    return _LONG


def fields_of(block: Block, params: Any, widths: Widths) -> tuple[int, int, int, int]:
    """The number of rows, their length and the two gaps, as the instruction holds them."""
    rows = _field(block, "block_count", params.block_count, _ROW_BITS, _SPLIT)
    length = _field(block, "block_len", params.block_len, widths.block_len, _SPLIT)
    src_gap = require_int(block, params.src_stride, "src_stride", None)
    dst_gap = require_int(block, params.dst_stride, "dst_stride", None)
    if rows < 2:  # the chip does not look at the gaps
        return rows, length, 0, 0
    if min(src_gap, dst_gap) < 0:
        _require_forwards(block, "src_stride", src_gap, -length if widths.may_overlap else 0)
        _require_forwards(block, "dst_stride", dst_gap, 0)
    if src_gap >= 0:
        src_gap = _field(block, "src_stride", src_gap, widths.src_stride, _ROW_BY_ROW)
    dst_gap = _field(block, "dst_stride", dst_gap, widths.dst_stride, _ROW_BY_ROW)
    return rows, length, src_gap, dst_gap


def _field(block: Block, name: str, value: Any, bits: int, cure: Message) -> int:
    number = require_int(block, value, name)
    if number >> bits:
        most = (1 << bits) - 1
        block.report_fault(
            Kind.OPERAND,
            N_("{parameter} is {value:,}, but at most {most:,} fits in its field."),
            N_("the high bits are dropped, so the copy uses {kept:,}."),
            cure,
            parameter=name,
            value=number,
            most=most,
            kept=number & most,
        )
        return number & most
    return number


def _require_forwards(block: Block, name: str, gap: int, least: int) -> None:
    if gap >= least:
        return
    on_chip = FIELD_IS_UNSIGNED
    if least:
        on_chip = N_("a row cannot start before the previous one, and the result is undefined.")
    block.fail(
        Kind.OPERAND,
        N_("{parameter} is {value:,}, but must be {least:,} or more."),
        on_chip,
        N_(
            "a stride is the gap from one row's end to the next one's start. If the rows really do "
            "overlap or run backwards, copy each with a call of its own."
        ),
        parameter=name,
        value=gap,
        least=least,
    )
