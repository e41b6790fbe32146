"""What a function's bytecode names, for the checks that refuse a ready-made answer."""

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import CodeType, FunctionType


def names_in(function: FunctionType, inner_functions: bool = True) -> list[str]:
    """Its globals and attributes."""
    codes = _codes(function.__code__) if inner_functions else [function.__code__]
    return sorted({name for code in codes for name in code.co_names})


def constants_in(function: FunctionType) -> list[object]:
    return [constant for code in _codes(function.__code__) for constant in code.co_consts]


def globals_loaded(function: FunctionType) -> Iterator[tuple[str, str]]:
    """Each name, with the one after it: ("np", "sort") for `np.sort`."""
    for load, following in pairwise(dis.get_instructions(function)):
        if load.opname == "LOAD_GLOBAL":
            yield load.argval, str(following.argval)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
