"""The types of a kernel's parameters, as the compiler lays them out, and Python values for them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.cpp.spelling import cpp_name
from ascend_sim.i18n import N_, Message, listed
from ascend_sim.machine.dtypes import DataType, as_dtype, element_type, kind_of, uint8, uint64
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.launch import checked_array

# Gives the process's address for the array that goes to the parameter or field of this name.
AddressOf = Callable[[str, NDArray[Any]], int]


def _refuse(problem: Message, name: str, value: object) -> NoReturn:
    given = N_("an array of {dtype}", dtype=value.dtype) if isinstance(value, np.ndarray) else None
    raise TypeError(str(problem.given(name=name, given=given or type(value).__name__)))


@dataclass(frozen=True)
class Number:
    dtype: DataType
    is_bool: bool = False

    @property
    def size(self) -> int:
        return self.dtype.size

    def packed(self, name: str, value: Any, address_of: AddressOf) -> bytes:
        dtype, number = self.dtype, unwrap(value)
        if isinstance(value, np.generic) and kind_of(value.dtype) == "f":
            number = float(value)
        spelled = "bool" if self.is_bool else cpp_name(dtype)
        if not isinstance(number, int | float if dtype.is_float else int):
            _refuse(N_("{name} is declared {type}, but gets {given}.", type=spelled), name, value)
        if not dtype.is_float and not dtype.low <= number <= (1 if self.is_bool else dtype.high):
            problem = N_("{name} is declared {type}, which cannot hold {number}.")
            _refuse(problem.given(type=spelled, number=number), name, value)
        return dtype.layout.pack(dtype.wrap(number))

    def unpacked(self, data: bytes) -> Any:
        (number,) = self.dtype.layout.unpack_from(data)
        return bool(number) if self.is_bool else number


@dataclass(frozen=True)
class Array:
    length: int
    element: "Type"

    @property
    def size(self) -> int:
        return self.length * self.element.size

    def packed(self, name: str, value: Any, address_of: AddressOf) -> bytes:
        is_sequence = isinstance(value, list | tuple) or np.ndim(value) > 0
        if not is_sequence or len(value) > self.length:
            problem = N_("{name} takes a list of at most {length} values.", length=self.length)
            _refuse(problem, name, value)
        items = (self.element.packed(f"{name}[{i}]", v, address_of) for i, v in enumerate(value))
        return b"".join(items).ljust(self.size, b"\0")

    def unpacked(self, data: bytes) -> list[Any]:
        return [self.element.unpacked(data[i * self.element.size :]) for i in range(self.length)]


@dataclass(frozen=True)
class Struct:
    size: int
    fields: Mapping[str, tuple[int, "Type"]]  # each with its offset

    def packed(self, name: str, value: Any, address_of: AddressOf) -> bytes:
        names = listed(self.fields)
        if not isinstance(value, Mapping):
            problem = N_("{name} is a struct, so it takes a dict of {fields}, but gets {given}.")
            _refuse(problem.given(fields=names), name, value)
        if unknown := [key for key in value if key not in self.fields]:
            problem = N_("{name} has no field {field!r}. Its fields are {fields}.")
            _refuse(problem.given(field=unknown[0], fields=names), name, value)
        if missing := [key for key in self.fields if key not in value]:
            problem = N_("{name} needs a value for {fields}.", fields=listed(missing))
            _refuse(problem, name, value)
        data = bytearray(self.size)
        for key, (offset, field) in self.fields.items():
            data[offset : offset + field.size] = field.packed(
                f"{name}.{key}", value[key], address_of
            )
        return bytes(data)

    def unpacked(self, data: bytes) -> dict[str, Any]:
        return {key: field.unpacked(data[offset:]) for key, (offset, field) in self.fields.items()}


@dataclass(frozen=True)
class Pointer:
    target: "Type"
    size: int = uint64.size

    def packed(self, name: str, value: Any, address_of: AddressOf) -> bytes:
        if value is None:
            return bytes(self.size)
        target = self.target
        if isinstance(value, Mapping) and isinstance(target, Struct):
            value = np.frombuffer(target.packed(name, value, address_of), np.uint8)
        elif isinstance(value, Mapping):
            problem = N_(
                "{name} gets a dict, but its type names no struct. Declare it as in `MyTiling "
                "{name}` or `__gm__ MyTiling *{name}`, or pass a NumPy array with the same bytes."
            )
            _refuse(problem, name, value)
        elif isinstance(value, np.ndarray) and value.dtype.names and value.flags.c_contiguous:
            value = value.reshape(-1).view(np.uint8)  # records, as for an array of structs
        array = checked_array(name, value)
        if isinstance(target, Number) and not _fits(as_dtype(array.dtype), target.dtype):
            problem = N_("{name} points to {type}, but gets {given}. Convert it with .astype.")
            _refuse(problem.given(type=cpp_name(target.dtype)), name, array)
        return uint64.layout.pack(address_of(name, array))

    def unpacked(self, data: bytes) -> Any:
        return uint64.layout.unpack_from(data)[0]


Type = Number | Array | Struct | Pointer


def type_from(written: list[Any]) -> Type:
    """From what `describe` in `entry.h` writes."""
    match written:
        case ["number", name]:
            return Number(uint8, is_bool=True) if name == "bool" else Number(element_type(name))
        case ["array", length, element]:
            return Array(length, type_from(element))
        case ["pointer", target]:
            return Pointer(type_from(target))
    _, size, *fields = written
    by_offset = sorted(fields, key=lambda field: field[1])
    return Struct(size, {name: (offset, type_from(each)) for name, offset, each in by_offset})


def _fits(given: DataType, declared: DataType) -> bool:
    """GM_ADDR takes any array. Integers of one width differ only in how their bits are read."""
    same_bits = given.size == declared.size and not (given.is_float or declared.is_float)
    return declared in (given, uint8) or same_bits
