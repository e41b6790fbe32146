"""Element types, under the names that Huawei's Python front end gives them."""

from __future__ import annotations

import struct
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ascend_sim.i18n import tr
from ascend_sim.machine.bfloat16 import Bfloat16Layout

_BY_NAME: dict[str, DataType] = {}
_BY_NUMPY: dict[np.dtype[Any], DataType] = {}


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return dtype.kind == "V" and dtype.name == "bfloat16"


def kind_of(dtype: np.dtype[Any]) -> str:
    """NumPy's letter for the kind of a type, but "f" for bfloat16, which NumPy calls "V"."""
    return "f" if is_bfloat16(dtype) else dtype.kind


class DataType:
    """One element type. There is one object per type, so `is` compares them."""

    def __init__(self, name: str, layout: str | Bfloat16Layout) -> None:
        """`layout` is the type's code in the `struct` module, or what stands in for that."""
        self.name = name
        self.layout = struct.Struct(f"={layout}") if isinstance(layout, str) else layout
        self.size = self.layout.size
        self.bits = 8 * self.size
        self.is_float = "float" in name
        self._ones = (1 << self.bits) - 1
        self._half_range = 1 << (self.bits - 1) if name.startswith("int") else 0
        # The whole numbers that `wrap` would leave as they are, so that hot paths can skip it.
        self.low = -self._half_range
        self.high = -1 if self.is_float else self._ones - self._half_range
        _BY_NAME[name] = self
        if name != "bfloat16":
            self.numpy = np.dtype(name)
            _BY_NUMPY[self.numpy] = self

    @cached_property
    def numpy(self) -> np.dtype[Any]:
        """Only bfloat16 comes here: importing its library takes longer than all the rest."""
        import ml_dtypes

        numpy_type: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
        return numpy_type

    def sizeof(self) -> int:
        """Bytes per element."""
        return self.size

    def wrap(self, value: Any) -> Any:
        """`value` as a register of this type holds it: integers wrap and floats round."""
        if not self.is_float:
            return ((value + self._half_range) & self._ones) - self._half_range
        if type(value) is int and self.size < 8 and (spare := value.bit_length() - 53) > 0:
            # Fold the bits that a float64 would round away into one, so as to round only once.
            value = (value >> spare | bool(value & ((1 << spare) - 1))) << spare
        try:
            return self.layout.unpack(self.layout.pack(float(value)))[0]
        except OverflowError:
            return float("inf") if value > 0 else float("-inf")

    def __repr__(self) -> str:
        return self.name

    def __call__(self, *_: object) -> NoReturn:
        raise TypeError(
            tr(
                "asc.{dtype} cannot be called. Convert a typed scalar with "
                "value.cast(asc.{dtype}). Make one with asc.number(1, asc.{dtype}).",
                dtype=self,
            )
        )


int8 = DataType("int8", "b")
int16 = DataType("int16", "h")
int32 = DataType("int32", "i")
int64 = DataType("int64", "q")
uint8 = DataType("uint8", "B")
uint16 = DataType("uint16", "H")
uint32 = DataType("uint32", "I")
uint64 = DataType("uint64", "Q")
float16 = DataType("float16", "e")
bfloat16 = DataType("bfloat16", Bfloat16Layout())
float32 = DataType("float32", "f")
float64 = DataType("float64", "d")
_BY_NUMPY[np.dtype(bool)] = uint8


def element_type(name: str) -> DataType:
    """By its own name. NumPy knows "bfloat16" only after that type's library has been imported."""
    return _BY_NAME[name]


def as_dtype(dtype: Any) -> DataType:
    """Accept `asc.int32` or a NumPy spelling of it."""
    if isinstance(dtype, DataType):
        return dtype
    # NumPy would read None and Python's own types as types whose width nobody chose.
    if not (dtype is None or dtype is int or dtype is float):
        try:
            dtype_in_numpy = np.dtype(dtype)
            return bfloat16 if is_bfloat16(dtype_in_numpy) else _BY_NUMPY[dtype_in_numpy]
        except (TypeError, ValueError, KeyError):
            pass
    raise TypeError(
        tr("dtype must be an element type such as asc.int32, not {given!r}", given=dtype)
    )


def common_type(a: DataType, b: DataType) -> DataType:
    """The type in which C would combine two different types."""
    if a.is_float and b.is_float and a.size == b.size:
        return float32  # neither 16-bit float holds the other's values
    if a.is_float or b.is_float:
        return max((t for t in (a, b) if t.is_float), key=lambda t: t.size)
    promoted = (t if t.size >= 4 else int32 for t in (a, b))
    return max(promoted, key=lambda t: (t.size, t.numpy.kind == "u"))
