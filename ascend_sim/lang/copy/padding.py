"""What a load by `data_copy_pad` puts before and after each row in UB."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_
from ascend_sim.lang.copy.advice import one_block_each
from ascend_sim.lang.enums import TPosition, require_enum
from ascend_sim.lang.operands import require_int, require_type, scalar_operand
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import DataType, as_dtype, float32, uint64
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.records import Copy
from ascend_sim.trace.regions import Span

_MOST_ELEMENTS = 255  # the fields have 8 bits
_LEAST_NORMAL = {"float16": 1 << 10, "bfloat16": 1 << 7, "float32": 1 << 23}  # as bits


@dataclass(frozen=True)
class DataCopyPadExtParams:
    """Elements to put before and after each row in UB; `padding_value` fills them if `is_pad`."""

    dtype: Any = None
    is_pad: bool = False
    left_padding: int = 0
    right_padding: int = 0
    padding_value: Any = 0


@dataclass(frozen=True)
class DataCopyPadParams:
    """The same without a type, so `padding_value` is the element's **bits**."""

    is_pad: bool = False
    left_padding: int = 0
    right_padding: int = 0
    padding_value: int = 0


class Padding(NamedTuple):
    """Bytes before and after each row in UB, and those of the element that fills them, if any."""

    left: int
    right: int
    element: bytes | None


class _Register(NamedTuple):
    """A plain number has no `dtype`, and takes that of each copy."""

    value: float
    dtype: DataType | None


_NO_PADDING = Padding(0, 0, None)


def set_pad_value(padding_value: Any, pos: TPosition | None = None) -> None:
    """Choose what fills the padding of later loads whose `is_pad` is false (SetPadValue)."""
    block = current_block()
    dtype = as_dtype(padding_value.dtype) if isinstance(padding_value, Scalar | np.number) else None
    require_type(block, "set_pad_value", dtype or float32, "set_pad_value")
    scalar_operand(block, padding_value, float32, "set_pad_value")
    if pos is not None and require_enum(TPosition, pos, "pos") is TPosition.VECCALC:
        problem = N_("set_pad_value gets the position VECCALC.")
        block.reject(problem, N_("pass VECIN or VECOUT, or leave the position out."))
    block.scalar_op("set_pad_value")
    block.pad_value = _Register(unwrap(padding_value), dtype)


def padding_of(block: Block, dtype: DataType, params: Any) -> Padding:
    if params is None:
        return _NO_PADDING
    if not isinstance(params, DataCopyPadExtParams | DataCopyPadParams):
        block.reject(
            N_("data_copy_pad gets {given} as its pad_params.", given=repr(params)),
            N_("pass asc.DataCopyPadExtParams(dtype, is_pad, left, right, value), or nothing."),
        )
    left = _side(block, params.left_padding, "left_padding", dtype)
    right = _side(block, params.right_padding, "right_padding", dtype)
    register = block.pad_value
    if params.is_pad and register:  # the value passes through the same register
        block.pad_value = _Register(dtype.layout.unpack(_given(block, dtype, params))[0], dtype)
    if not (left or right):  # with no padding asked for, the chip ignores the value
        return _NO_PADDING
    if params.is_pad:
        element = _given(block, dtype, params)
    elif isinstance(register, _Register):
        element = _from_register(block, dtype, register)
    else:
        return Padding(left, right, None)
    if dtype.size == 8 and any(element):
        block.fail(
            Kind.OPERAND,
            N_("padding_value is {value}, but for {dtype} it must be 0.", dtype=dtype),
            N_("the padding register is 32 bits wide."),
            N_("pad with 0, and write the value that you need over it with set_value."),
            value=dtype.layout.unpack(element)[0],
        )
    return Padding(left, right, element)


def pad(block: Block, copy: Copy, row: Span, padding: Padding, first: memoryview) -> None:
    """Fill a whole row in UB, before its data, whose `first` element is given, goes over it."""
    if element := padding.element:
        block.ub_bytes[row.start : row.stop] = element * ((row.stop - row.start) // len(element))
        block.undefined.define(row.start, row.stop)
        return
    if first and not (padding.left or padding.right):
        block.ub_bytes[row.stop - BLOCK_BYTES : row.stop] = bytes(first) * (
            BLOCK_BYTES // len(first)
        )
    work = copy.work
    story = N_(
        "data_copy_pad loaded a block_len of {length:,} B into {buffer}, and this comes from the "
        "padding beside it."
    ).given(length=work.length, buffer=row.region)
    cure = N_(
        "use only the elements that were loaded, or choose the padding with DataCopyPadExtParams: "
        "is_pad, a right_padding above 0, and a harmless padding_value."
    )
    if work.rows > 1 and not (padding.left or padding.right):
        advice = one_block_each(work.rows, work.length, work.pitch == work.length)
        story, cure = story + advice.story, cure + advice.cure
    repeats = len(first) == work.length and not (padding.left or padding.right)
    origin = Origin(story, cure, copy.site, repeats_element=repeats)
    block.undefined.forget(row.start, row.stop, origin)


def _side(block: Block, elements: Any, name: str, dtype: DataType) -> int:
    count = require_int(block, elements, name)
    if count * dtype.size > BLOCK_BYTES:
        block.report_fault(
            Kind.OPERAND,
            N_("a padding of {elements} is more than 32 B.", elements=element_count(count, dtype)),
            N_("the behaviour is undefined."),
            N_("pad only to the end of a 32 B block, and fill the rest with asc.duplicate."),
        )
    return (count & _MOST_ELEMENTS) * dtype.size


def _given(block: Block, dtype: DataType, params: Any) -> bytes:
    value = params.padding_value
    if isinstance(params, DataCopyPadExtParams) or not dtype.is_float:
        return dtype.layout.pack(scalar_operand(block, value, dtype, "padding_value"))
    bits = scalar_operand(block, value, uint64, "padding_value", stored=True)
    element = uint64.layout.pack(bits)[: dtype.size]
    looks_like_a_number = 0 < bits < _LEAST_NORMAL.get(dtype.name, 0) or unwrap(value) < 0
    if looks_like_a_number or (isinstance(unwrap(value), float) and unwrap(value)):
        block.warn(
            WarningKind.DISCOURAGED,
            N_("padding_value is {given}, which DataCopyPadParams takes as the bits of a {dtype}."),
            N_("there is no error, and the padding holds {held}."),
            N_("to give a number, use asc.DataCopyPadExtParams, which knows the type."),
            given=unwrap(value),
            dtype=dtype,
            held=dtype.layout.unpack(element)[0],
        )
    return element


def _from_register(block: Block, dtype: DataType, register: _Register) -> bytes:
    if register.dtype is None:
        return dtype.layout.pack(scalar_operand(block, register.value, dtype, "set_pad_value"))
    element = register.dtype.layout.pack(register.value).ljust(dtype.size, b"\0")[: dtype.size]
    if dtype.layout.unpack(element)[0] != register.value and register.dtype is not dtype:
        block.report_fault(
            Kind.OPERAND,
            N_("{dtype} elements are padded, but the padding value was set as {other}."),
            N_("the bits are kept and not converted, so the padding holds {held}."),
            N_("call set_pad_value with a value of type {dtype} before this copy."),
            dtype=dtype,
            other=register.dtype,
            held=dtype.layout.unpack(element)[0],
        )
    return element
