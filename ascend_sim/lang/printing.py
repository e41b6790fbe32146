"""`printf`, with C's % codes."""

import re
from typing import Any

from ascend_sim.i18n import N_, Nn_
from ascend_sim.lang.memory.ub_arrays import UbAddress
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.runtime.address import GlobalAddress

_CODE = re.compile(
    r"%(?P<layout>[-+ #0]*(?:\*|\d+)?(?:\.(?:\*|\d*))?)(?P<length>hh|ll|[hlLjzt]|)(?P<letter>.?)",
    re.DOTALL,
)
_LETTERS = set("diuoxXfFeEgGcsp") | set("ra")  # C's, and Python's own
_BITS = {"hh": 8, "h": 16, "": 32}  # by the length; any other is 64


def printf(format: str, *values: Any) -> None:
    """Print with C's % codes (printf). Python's `print` works in a kernel too. Both are free."""
    if not isinstance(format, str):
        problem = N_('printf needs a format first, as in printf("%d\\n", v), not {given!r}.')
        raise TypeError(str(problem.given(given=format)))
    for code in _codes(format):
        if code["letter"] not in _LETTERS:
            problem = N_("printf does not know the code {code!r}. For a percent sign, write %%.")
            raise ValueError(str(problem.given(code=code[0])))
    if (wanted := values_taken(format)) != len(values):
        problem = Nn_(
            "printf's format takes {count} value, but gets {given}.",
            "printf's format takes {count} values, but gets {given}.",
            wanted,
            given=len(values),
        )
        raise TypeError(str(problem + N_("Write a code such as %d or %f for each value.")))
    left = iter(values)

    def fill(code: re.Match[str]) -> str:
        if code["letter"] == "%":
            return "%"
        sizes = [unwrap(next(left)) for _ in range(code[0].count("*"))]
        return _formatted(code, sizes, next(left))

    print(_CODE.sub(fill, format), end="")


def values_taken(format: str) -> int:
    return sum(1 + code[0].count("*") for code in _codes(format))


def _codes(format: str) -> list[re.Match[str]]:
    return [code for code in _CODE.finditer(format) if code["letter"] != "%"]


def _formatted(code: re.Match[str], sizes: list[int], given: Any) -> str:
    layout, length, letter = code.groups()
    value = unwrap(given)
    if letter == "p":
        layout, letter = f"#{layout}", "x"
        if isinstance(given, GlobalAddress | UbAddress):
            value = given.offset + (given.allocation.address if given.allocation else 0)
    if letter in "uoxX" and isinstance(value, int) and value < 0:
        # It shows the bits of its two's complement, and loses none of a wider value's.
        held = given.dtype.bits if isinstance(given, Scalar) and not length else 0
        value %= 1 << max(_BITS.get(length, 64), held)
    try:
        return f"%{layout}{letter}" % (*sizes, value)
    except TypeError:
        problem = N_("printf cannot show {given!r} with {code}.", given=given, code=code[0])
        cure = N_(
            "Use %d, %u or %x for an integer, %f for a float and %p for an address. Read a "
            "tensor's elements one at a time, with get_value."
        )
        raise TypeError(str(problem + cure)) from None
