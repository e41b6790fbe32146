"""Checking the arguments of a call made on the host. A kernel's operands are checked in `lang`."""

import operator
from typing import Any


def whole_number(name: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    """An integer from `low` to `high`, or an error that names the argument."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if high is None and low is not None and number < low:
        raise ValueError(f"{name} must be {low} or more, not {number}")
    if high is not None and not (low or 0) <= number <= high:
        raise ValueError(f"{name} must be from {low or 0} to {high}, not {number}")
    return number
