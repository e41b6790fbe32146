"""Keeping the work off the host, whose time is not modelled and so would be free."""

from __future__ import annotations

import dis
import inspect
from itertools import pairwise
from typing import Any, NoReturn

import numpy as np

from ascend_sim.course.checks.exercise import Cause, CheckFailed
from ascend_sim.course.checks.forbidden import specification_in

_ALLOCATING = {"zeros", "ones", "full", "empty", "zeros_like", "empty_like", "full_like", "dtype"}
_RULE = "The host may only allocate, launch and look at sizes: leave the data to kernels and `ops`."


class DeviceArray(np.ndarray[Any, Any]):
    """An input that can be passed on, reshaped and sliced, but not computed with."""

    def __array_ufunc__(self, ufunc: Any, *_: Any, **__: Any) -> NoReturn:
        raise CheckFailed(
            f"It applies NumPy's {ufunc.__name__} to an input. {_RULE}", cause=Cause.HOST_WORK
        )

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if not all(part is None or part is ... or isinstance(part, slice) for part in parts):
            raise CheckFailed(
                f"It picks elements of an input with NumPy. {_RULE}", cause=Cause.HOST_WORK
            )
        return super().__getitem__(index)


def on_device(array: Any) -> DeviceArray:
    return array.view(DeviceArray)  # type: ignore[no-any-return]


def refuse_host_arithmetic(answer: Any) -> None:
    """Read the answer, and the functions that it names, for NumPy calls that compute."""
    pending, seen = [answer], set()
    while pending:
        function = inspect.unwrap(pending.pop())
        if (
            not inspect.isfunction(function)
            or function in seen
            or function.__module__.startswith(("ascend_sim", "numpy"))
        ):
            continue
        seen.add(function)
        names = function.__globals__
        if specification := specification_in(function.__code__.co_names):
            raise CheckFailed(
                f"It calls {specification}. Write the steps out yourself.", cause=Cause.READY_MADE
            )
        for step, following in pairwise(dis.get_instructions(function)):
            if step.opname != "LOAD_GLOBAL":
                continue
            value = names.get(step.argval)
            module, attribute = getattr(value, "__name__", ""), str(following.argval)
            allowed = attribute in _ALLOCATING or isinstance(getattr(np, attribute, None), type)
            if module == "ascend_sim.hashing" or (value is np and not allowed):
                cause = Cause.HOST_WORK if value is np else Cause.READY_MADE
                raise CheckFailed(f"It uses {step.argval}.{attribute}. {_RULE}", cause=cause)
            pending += [value] * callable(value)
