"""Typed scalars: values in a register of the scalar unit, with C's arithmetic and a cost."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from ascend_sim.i18n import N_, Message, tr
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import DataType, as_dtype, common_type, float32
from ascend_sim.machine.wrapping import (
    LARGEST_UNIT,
    LARGEST_UNIT_SHIFT,
    WrappedInt,
    in_units,
    overflowed,
)

_Method = Callable[["Scalar", Any], Any]
_new = object.__new__


def _refuse(problem: Message, on_chip: Message, cure: Message) -> NoReturn:
    if (actor := who_is_running()) is None:
        raise ValueError(str(problem))
    actor.fail_arithmetic(problem, on_chip, cure)


def _quotient(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return float(np.float64(a) / b)
    if b == 0:
        _refuse(
            N_("{value} is divided by zero.", value=a),
            N_("the result is undefined."),
            N_(
                "test the divisor first. A number such as 2**64 wraps to 0, and is not needed: a "
                "typed scalar wraps by itself."
            ),
        )
    whole = a // b if (a < 0) == (b < 0) else -(-a // b)
    return in_units(a, b, whole) if type(a) is WrappedInt and 0 < b <= LARGEST_UNIT else whole


def _whole_quotient(a: Any, b: Any) -> Any:
    return float(np.trunc(_quotient(a, b))) if isinstance(a, float) else _quotient(a, b)


def _remainder(a: Any, b: Any) -> Any:
    if isinstance(a, float):
        return float(np.fmod(a, b))
    return a % b if a >= 0 and b > 0 else int(a) - int(b) * _quotient(int(a), b)


def _operands(a: Scalar, b: Any, modular: bool = False) -> tuple[Any, Any, DataType] | None:
    """Both values in the type of the result, or None if `b` is no number.

    For a `modular` operation it is enough to wrap the result, which then knows its true value.
    """
    dtype = a.dtype
    if type(b) is int:
        return a._value, b if modular and not dtype.is_float else dtype.wrap(b), dtype
    if isinstance(b, np.generic):
        b = Scalar(b.item(), as_dtype(b.dtype))
    if isinstance(b, Scalar):
        if b.dtype is dtype:
            return a._value, b._value, dtype
        dtype, b = common_type(dtype, b.dtype), b._value
    elif not isinstance(b, int | float):
        return None
    elif isinstance(b, float) and not dtype.is_float:
        dtype = float32
    if modular and not dtype.is_float:
        return a._value, b, dtype
    return dtype.wrap(a._value), dtype.wrap(b), dtype


def _refuse_float(op: str) -> None:
    _refuse(
        N_("the bitwise operation `{op}` is applied to a float.", op=op),
        N_("it does not compile."),
        N_("keep hashes in an integer type; `.cast(asc.uint64)` converts a value."),
    )


def _arithmetic(op: str, compute: Callable[[Any, Any], Any], swap: bool = False) -> _Method:
    bitwise, modular = op in ("and", "or", "xor"), op in ("add", "sub", "mul")

    def method(self: Scalar, other: Any) -> Any:
        a, dtype = self._value, self.dtype
        if type(other) is int and dtype.low <= other <= dtype.high:
            b = other
        elif type(other) is Scalar and other.dtype is dtype and not dtype.is_float:
            b = other._value
        elif operands := _operands(self, other, modular):
            a, b, dtype = operands
            if bitwise and dtype.is_float:
                _refuse_float(op)
        else:
            return NotImplemented
        if (actor := who_is_running()) is not None:
            actor.scalar_op(op)
        value = compute(b, a) if swap else compute(a, b)
        if not dtype.low <= value <= dtype.high:
            value = dtype.wrap(value) if dtype.is_float else overflowed(value, dtype)
        result = _new(Scalar)  # `exactly`, without the call
        result._value = value
        result.dtype = dtype
        return result

    return method


def _shift(compute: Callable[[int, int], int], swap: bool = False) -> _Method:
    divides = compute is operator.rshift

    def method(self: Scalar, other: Any) -> Any:
        value, amount, dtype = self._value, other, self.dtype
        if type(other) is not int:
            if not isinstance(other, int | Scalar | np.integer):
                return NotImplemented
            amount = unwrap(other)
        if swap:
            dtype = as_dtype(other.dtype) if isinstance(other, np.integer) else dtype
            value, amount = dtype.wrap(amount), value
        if type(value) is float or type(amount) is float:
            _refuse_float("shift")
        if not 0 <= amount < dtype.bits:
            _refuse(
                N_("a value of type {dtype} is shifted by {bits} bits.", dtype=dtype, bits=amount),
                N_("the result is undefined, as in C."),
                N_("shift by 0 to {most}, or cast to a wider type first.", most=dtype.bits - 1),
            )
        if (actor := who_is_running()) is not None:
            actor.scalar_op("shift")
        moved = compute(value, amount)
        if amount <= LARGEST_UNIT_SHIFT and divides and type(value) is WrappedInt:
            moved = in_units(value, 1 << amount, moved)
        result = _new(Scalar)
        result._value = moved if dtype.low <= moved <= dtype.high else overflowed(moved, dtype)
        result.dtype = dtype
        return result

    return method


def _comparison(compute: Callable[[Any, Any], bool]) -> _Method:
    def method(self: Scalar, other: Any) -> Any:
        a, dtype = self._value, self.dtype
        if type(other) is int and dtype.low <= other <= dtype.high:
            b = other
        elif type(other) is Scalar and other.dtype is dtype:
            b = other._value
        elif operands := _operands(self, other):
            a, b, _ = operands
        else:
            return NotImplemented
        if (actor := who_is_running()) is not None:
            actor.scalar_op("compare")
            if type(a) is WrappedInt or type(b) is WrappedInt:
                actor.compares_wrapped(a, b, compute)
        return compute(a, b)

    return method


def _unary(op: str, compute: Callable[[Any], Any]) -> Callable[[Scalar], Scalar]:
    def method(self: Scalar) -> Scalar:
        if op == "not" and self.dtype.is_float:
            _refuse_float(op)
        if (actor := who_is_running()) is not None:
            actor.scalar_op(op)
        value, dtype = compute(self._value), self.dtype
        if op == "sub" and not dtype.is_float:
            return exactly(overflowed(value, dtype), dtype)
        return Scalar(value, dtype)

    return method


class Scalar:
    """A value of fixed width. It wraps; `/`, `//` and `%` truncate; signed `>>` copies the sign."""

    __slots__ = ("_value", "dtype")
    __array_ufunc__ = None  # so that NumPy's scalars hand their operators over to ours

    def __init__(self, value: Any, dtype: DataType) -> None:
        self._value = dtype.wrap(value)
        self.dtype = dtype

    def cast(self, dtype: Any) -> Scalar:
        """Convert as C does: integers keep their low bits, and floats lose their fraction."""
        target = as_dtype(dtype)
        # Between integer types of one width only the compiler's view of the bits changes.
        integers = not (target.is_float or self.dtype.is_float)
        free = target is self.dtype or (integers and target.size == self.dtype.size)
        if not free and (actor := who_is_running()) is not None:
            actor.scalar_op("cast")
        return typed(self._value, target, self.dtype.size)

    __add__ = __radd__ = _arithmetic("add", operator.add)
    __mul__ = __rmul__ = _arithmetic("mul", operator.mul)
    __and__ = __rand__ = _arithmetic("and", operator.and_)
    __or__ = __ror__ = _arithmetic("or", operator.or_)
    __xor__ = __rxor__ = _arithmetic("xor", operator.xor)
    __sub__ = _arithmetic("sub", operator.sub)
    __rsub__ = _arithmetic("sub", operator.sub, swap=True)
    __truediv__ = _arithmetic("div", _quotient)
    __rtruediv__ = _arithmetic("div", _quotient, swap=True)
    __floordiv__ = _arithmetic("div", _whole_quotient)
    __rfloordiv__ = _arithmetic("div", _whole_quotient, swap=True)
    __mod__ = _arithmetic("mod", _remainder)
    __rmod__ = _arithmetic("mod", _remainder, swap=True)
    __lshift__ = _shift(operator.lshift)
    __rlshift__ = _shift(operator.lshift, swap=True)
    __rshift__ = _shift(operator.rshift)
    __rrshift__ = _shift(operator.rshift, swap=True)
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __neg__ = _unary("sub", operator.neg)
    __abs__ = _unary("abs", abs)
    __invert__ = _unary("not", operator.invert)

    def __pos__(self) -> Scalar:
        return self

    def __divmod__(self, other: Any) -> tuple[Scalar, Scalar]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Scalar, Scalar]:
        return other // self, other % self

    def __pow__(self, *_: object) -> Any:
        _refuse(
            N_("a typed scalar is used with ** or pow."),
            N_("it does not compile: C has no power operator."),
            N_("multiply it out, as in v * v. For a power of two, shift."),
        )

    __rpow__ = __pow__

    def __bool__(self) -> bool:
        if (actor := who_is_running()) is not None:
            actor.scalar_op("compare")
        return bool(self._value)

    def __index__(self) -> int:
        if self.dtype.is_float:
            raise TypeError(
                tr("a {dtype} value is not an index; use .cast(asc.int32) first", dtype=self.dtype)
            )
        # The kernel language never comes this way: it reads its indices and counts with `unwrap`.
        return int(self._leave_the_chip(as_index=True))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        array = np.array(self._leave_the_chip(), self.dtype.numpy)
        return array if dtype is None else array.astype(dtype)

    def __int__(self) -> int:
        return int(self._leave_the_chip())

    def __float__(self) -> float:
        return float(self._leave_the_chip())

    def __hash__(self) -> int:
        return hash(self._leave_the_chip())

    def __format__(self, spec: str) -> str:
        return format(self._value, spec)

    def __str__(self) -> str:
        return str(self._value)

    def __repr__(self) -> str:
        return f"{self.dtype}({self._value})"

    def _leave_the_chip(self, as_index: bool = False) -> Any:
        """What Python goes on to do with a plain number costs no modelled time."""
        if (actor := who_is_running()) is not None:
            actor.note_uncharged(self._value, as_index)
        return self._value


def exactly(value: Any, dtype: DataType) -> Scalar:
    """A typed scalar from a value that `dtype` already holds: half the work of `Scalar(...)`."""
    scalar = _new(Scalar)
    scalar._value = value
    scalar.dtype = dtype
    return scalar


def typed(value: Any, dtype: DataType, source_size: int = 8) -> Scalar:
    """A Python number as a typed scalar, converted as in C from a type of `source_size` bytes."""
    if dtype.is_float:
        return exactly(converted(value, dtype), dtype)
    cut = dtype.size <= 2 and dtype.size < source_size
    return exactly(overflowed(_whole(value), dtype, cut), dtype)


def unwrap(value: Any) -> Any:
    """The Python number in a typed or NumPy scalar, for the simulator's own use."""
    if type(value) is Scalar:
        return value._value
    return value.item() if isinstance(value, np.generic) else value


def converted(value: Any, dtype: DataType) -> Any:
    """A Python number as C would assign it to `dtype`."""
    if isinstance(value, float) and not dtype.is_float:
        value = _whole(value)
    return dtype.wrap(value)


def _whole(value: Any) -> Any:
    if isinstance(value, float):
        return math.trunc(value) if math.isfinite(value) else 0
    return value
