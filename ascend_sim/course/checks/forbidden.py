"""What an answer may not use: anything ready-made, and on the host NumPy that computes."""

import inspect
from collections.abc import Iterator
from enum import Enum, auto
from types import FunctionType
from typing import Any, NoReturn

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Answer, Cause, CheckFailed
from ascend_sim.frontend.python.code import constants_in, globals_loaded, names_in
from ascend_sim.i18n import N_

_READY_MADE = ("ascend_sim.hashing", "ascend_sim.ops")
_LIBRARIES = ("ascend_sim", "numpy")
_ALLOCATING = {"zeros", "ones", "full", "empty", "zeros_like", "empty_like", "full_like", "dtype"}
_RULE = N_(
    "The host may only allocate, launch and look at sizes: leave the data to kernels and `ops`."
)


class AnswerKind(Enum):
    """It decides how much of an answer's code is read, and what that may name."""

    # Its own lines are read for the specification. Its calls go to `refuse_package` as it runs.
    FUNCTION = auto()
    # Its global helpers are read too. It may use `ops`, but not `hashing` or NumPy that computes.
    HOST = auto()
    # Inner functions, closures and classes are read too. It may use neither `ops` nor `hashing`.
    KERNEL = auto()


class DeviceArray(np.ndarray[Any, Any]):
    """An input that can be passed on, reshaped and sliced. The host's time is not modelled."""

    def __array_ufunc__(self, ufunc: Any, *_: Any, **__: Any) -> NoReturn:
        message = N_("It applies NumPy's {function} to an input.", function=ufunc.__name__) + _RULE
        raise CheckFailed(message, cause=Cause.HOST_WORK)

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if not all(part is None or part is ... or isinstance(part, slice) for part in parts):
            message = N_("It picks elements of an input with NumPy.") + _RULE
            raise CheckFailed(message, cause=Cause.HOST_WORK)
        return super().__getitem__(index)


def refuse_forbidden(answer: Answer, kind: AnswerKind) -> None:
    """Read the answer's code, and raise `CheckFailed` if it names what it may not use."""
    pending: list[Any] = [answer]
    seen = set()
    while pending:
        part = pending.pop()
        if kind is AnswerKind.FUNCTION:
            part = getattr(part, "__func__", part)  # a method's function
        else:
            part = inspect.unwrap(part)
        if id(part) in seen:
            continue
        seen.add(id(part))
        module = part.__name__ if inspect.ismodule(part) else getattr(part, "__module__", "") or ""
        if kind is AnswerKind.KERNEL:
            refuse_package(module, kind)
        if module.startswith(_LIBRARIES):
            continue
        if inspect.isclass(part) and kind is AnswerKind.KERNEL:
            pending += filter(inspect.isfunction, vars(part).values())
        elif inspect.isfunction(part):
            for name in names_in(part, inner_functions=kind is AnswerKind.KERNEL):
                if name.endswith("_spec"):  # the notebooks' name for a specification
                    _refuse(name, kind)
            if kind is AnswerKind.KERNEL:
                pending += _used_by_kernel(part)
            elif kind is AnswerKind.HOST:
                pending += _used_by_host(part)


def refuse_package(module: str, kind: AnswerKind) -> None:
    """Raise `CheckFailed` if this module belongs to a ready-made package."""
    for package in _READY_MADE:
        if module.startswith(package):
            _refuse(package, kind)


def integers_in(answer: Answer) -> list[int]:
    """The whole numbers that a function spells out, so that a check can try them as keys."""
    function = inspect.unwrap(answer)
    if not inspect.isfunction(function):
        return []
    values = [*constants_in(function), *map(function.__globals__.get, names_in(function))]
    return sorted({value for value in values if type(value) is int})


def _refuse(name: str, kind: AnswerKind) -> NoReturn:
    problem = N_("Your function calls {name}. Write the steps out yourself.")
    if kind is AnswerKind.KERNEL:
        problem = N_("Your kernel uses {name}. Write the steps out yourself.")
    raise CheckFailed(problem.given(name=name), cause=Cause.READY_MADE)


def _used_by_kernel(function: FunctionType) -> Iterator[object]:
    used = list(inspect.getclosurevars(function).nonlocals.values())
    for name in names_in(function):
        if name in function.__globals__:
            used.append(function.__globals__[name])
        else:  # such as `asc.ops`, or an import inside the function
            refuse_package(name, AnswerKind.KERNEL)
            if f"ascend_sim.{name}" in _READY_MADE:
                _refuse(f"ascend_sim.{name}", AnswerKind.KERNEL)
    return (value for value in used if callable(value) or inspect.ismodule(value))


def _used_by_host(function: FunctionType) -> Iterator[object]:
    for name, attribute in globals_loaded(function):
        value = function.__globals__.get(name)
        if value is hashing:
            _refuse(hashing.__name__, AnswerKind.HOST)
        if value is np and attribute not in _ALLOCATING:
            if not inspect.isclass(getattr(np, attribute, None)):
                message = N_("It uses {name}.", name=f"{name}.{attribute}") + _RULE
                raise CheckFailed(message, cause=Cause.HOST_WORK)
        elif callable(value):
            yield value
