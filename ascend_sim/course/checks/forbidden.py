"""Reading an answer's code: does it lean on something ready-made, or on a magic number?"""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from types import CodeType
from typing import Any

READY_MADE = ("ascend_sim.hashing", "ascend_sim.ops")


def ready_made_name(answer: Any) -> str | None:
    """The ready-made package or specification that a function, or a helper of it, names."""
    pending, seen = [answer], set()
    while pending:
        item = inspect.unwrap(pending.pop())
        if id(item) in seen:
            continue
        seen.add(id(item))
        origin = item.__name__ if inspect.ismodule(item) else getattr(item, "__module__", "") or ""
        if origin.startswith(READY_MADE):
            return ".".join(origin.split(".")[:2])
        if inspect.isclass(item) and not origin.startswith("ascend_sim"):
            pending += filter(inspect.isfunction, vars(item).values())
        elif inspect.isfunction(item) and not origin.startswith(("ascend_sim", "numpy")):
            names = set(_names(item.__code__))
            if specification := specification_in(names):
                return specification
            for package in READY_MADE:
                short = package.rpartition(".")[2]
                imported = any(name.startswith(package) for name in names)
                if imported or (short in names and short not in item.__globals__):
                    return package
            used = [item.__globals__.get(name) for name in names]
            used += inspect.getclosurevars(item).nonlocals.values()
            pending += [value for value in used if callable(value) or inspect.ismodule(value)]
    return None


def specification_in(names: Iterable[str]) -> str | None:
    """The notebooks call each exercise's specification `<answer>_spec`."""
    return next((name for name in sorted(names) if name.endswith("_spec")), None)


def integers_in(answer: Any) -> list[int]:
    """The whole numbers that a function spells out, so that a check can try them as keys."""
    function = inspect.unwrap(answer)
    if not inspect.isfunction(function):
        return []
    values = [constant for code in _codes(function.__code__) for constant in code.co_consts]
    values += map(function.__globals__.get, _names(function.__code__))
    return sorted({value for value in values if type(value) is int})


def _names(code: CodeType) -> list[str]:
    return [name for part in _codes(code) for name in part.co_names]


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)
