"""Comparing a result with the expected one."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ascend_sim.course.checks.exercise import Array
from ascend_sim.i18n import N_, Message, listed
from ascend_sim.machine.dtypes import kind_of

_OUTSIDE = N_(
    "Its error is {error:.3g}, and the limit is {absolute:g} + {relative:g} × |expected| = "
    "{limit:.3g}."
)
_INPUTS = N_("It was computed from {inputs}.")


class Aspect(Enum):
    TYPE = auto()
    SHAPE = auto()
    DTYPE = auto()
    VALUES = auto()


class Difference(NamedTuple):
    aspect: Aspect
    text: str


class Tolerance(NamedTuple):
    """An element passes if its error is at most `absolute + relative * abs(expected)`."""

    absolute: float
    relative: float

    def limit(self, expected: Array) -> Array:
        return self.absolute + self.relative * np.abs(expected.astype(np.float64))

    def misses(self, got: Array, expected: Array) -> Array:
        """True for each element that does not pass."""
        wide = got.astype(np.float64), expected.astype(np.float64)
        return ~np.isclose(*wide, rtol=self.relative, atol=self.absolute, equal_nan=True)


def compare(
    name: str,
    got: Array,
    expected: Array,
    *,
    tolerance: float | Tolerance = 0,
    inputs: Mapping[str, Array] | None = None,
    any_dtype: bool = False,
    before: Array | None = None,
    before_was_junk: bool = False,
) -> Difference | None:
    """The first difference. Floats may differ by `tolerance`, which is relative if it is a number.

    A `Tolerance` is one that the learner was told. Its failure gives the error, the limit, and the
    same element of each of the `inputs` that has the result's shape.
    For an array that was written in place, `before` is what it held at first.
    """
    if got.shape != expected.shape:
        problem = N_("{name} has shape {got}; expected shape {wanted}.", name=name)
        return Difference(Aspect.SHAPE, problem.text({"got": got.shape, "wanted": expected.shape}))
    if got.dtype != expected.dtype and not any_dtype:
        problem = N_("{name} has type {got}; expected {wanted}.", name=name)
        if kind_of(got.dtype) == "f" and expected.dtype.kind in "iu":
            problem += N_(
                "Floats come from `/`, and from mixing int64 with uint64; they lose low bits."
            )
        return Difference(Aspect.DTYPE, problem.text({"got": got.dtype, "wanted": expected.dtype}))
    wrong = got != expected
    if tolerance and kind_of(expected.dtype) == "f":
        allowed = tolerance if isinstance(tolerance, Tolerance) else Tolerance(0, tolerance)
        wrong = allowed.misses(got, expected)
    if not wrong.any():
        return None

    at = tuple(np.argwhere(wrong)[0].tolist())
    element, found, wanted = f"{name}{list(at) or ''}", _value(got[at]), _value(expected[at])
    if before is None or got[at].tobytes() != before[at].tobytes():
        problem = N_("{element} is {got}; expected {wanted}.")
    elif before_was_junk:
        problem = N_("{element} was never written; expected {wanted}.")
    else:
        problem = N_("{element} is still {got}; expected {wanted}.")
    if isinstance(tolerance, Tolerance):
        problem += _how_far(got, expected, at, tolerance, inputs or {})
    if expected.size > 1:
        problem += N_(
            "Wrong elements: {wrong:,} of {size:,}.",
            wrong=np.count_nonzero(wrong),
            size=expected.size,
        )
    text = problem.text({"element": element, "got": found, "wanted": wanted})
    return Difference(Aspect.VALUES, text)


def unchanged(before: object, after: object) -> bool:
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        return bool(before.dtype == after.dtype and before.tobytes() == after.tobytes())
    if isinstance(before, list | tuple) and isinstance(after, list | tuple):
        return len(before) == len(after) and all(map(unchanged, before, after))
    return before is after or bool(before == after)


def _how_far(
    got: Array,
    expected: Array,
    at: tuple[int, ...],
    tolerance: Tolerance,
    inputs: Mapping[str, Array],
) -> Message:
    alike = {name: array[at] for name, array in inputs.items() if array.shape == expected.shape}
    shown = listed(f"{name}{list(at) or ''} = {_value(v)}" for name, v in alike.items())
    error, limit = abs(float(got[at]) - float(expected[at])), float(tolerance.limit(expected[at]))
    outside = _OUTSIDE.given(error=error, limit=limit, **tolerance._asdict())
    return _INPUTS.given(inputs=shown) + outside if shown else outside


def _value(value: object) -> str:
    """A 64-bit word comes in hexadecimal too, where wrong bits stand out."""
    return f"{value} (0x{value:016X})" if isinstance(value, np.uint64) else str(value)
