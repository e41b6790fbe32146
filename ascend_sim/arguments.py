"""Checking the arguments of a call made on the host. A kernel's operands are checked in `lang`."""

import operator
from typing import Any

from ascend_sim.i18n import Message, tr


def whole_number(
    name: str | Message, value: Any, low: int | None = None, high: int | None = None
) -> int:
    """An integer from `low` to `high`, or an error that names the argument."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise TypeError(tr("{name} must be a whole number, not {value!r}", name=name, value=value))
    if high is None and low is not None and number < low:
        raise ValueError(
            tr("{name} must be {low} or more, not {number}", name=name, low=low, number=number)
        )
    if high is not None and not (low or 0) <= number <= high:
        raise ValueError(
            tr(
                "{name} must be from {low} to {high}, not {number}",
                name=name,
                low=low or 0,
                high=high,
                number=number,
            )
        )
    return number
