"""Judging an answer that is a plain Python or NumPy function, against a reference."""

from __future__ import annotations

import copy
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

from ascend_sim.course.checks.exercise import Cause, CheckFailed
from ascend_sim.course.checks.forbidden import READY_MADE, specification_in

# The arguments of one call, by name and in order.
Case = Mapping[str, Any]

_ENDLESS_LINES = 2_000_000
_WHOLE_ARRAY_LINES = 2_000
_SHRINK_CALLS = 200
_LIBRARIES = ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))
_MIXED_TYPES = (
    "NumPy has no integer type that holds both int64 and uint64. Convert the keys first, with "
    "`.astype(np.uint64)`."
)
_ADVICE_ON_ERRORS = {
    "ufunc 'divide'": "`/` gives floats, and no division undoes a product that has wrapped.",
    "out of bounds for uint": "An unsigned array takes only Python integers that fit it: reduce "
    "yours first, as in `value % 2**64`.",
    "too large to convert": "That constant does not fit the array's type. Convert the array to "
    "uint64 first, and keep constants below 2**64.",
    "not supported for the input types": "Shifts and XOR need integers of one kind. "
    + _MIXED_TYPES,
    "Cannot cast ufunc": "An in-place operation cannot change the array's type. " + _MIXED_TYPES,
}


@dataclass(frozen=True)
class _Failure:
    case: Case
    kind: str
    text: str
    got: Any = None
    cause: Cause = Cause.WRONG_RESULT


class _Refused(BaseException):
    """Stops an answer from inside; `except Exception` in the answer cannot swallow it."""


def check_function(
    answer: Callable[..., Any],
    reference: Callable[..., Any],
    cases: Iterable[Case],
    *,
    shrink: Sequence[str] = (),
    explain: Callable[..., str | None] | None = None,
    whole_arrays: bool = False,
) -> None:
    """Raise `CheckFailed` unless `answer` equals `reference` on every case. List simple ones first.

    Both are called with a case's values as positional arguments. Where the reference gives an
    array the type must match too; floats may differ by one part in 10**9. The answer must leave
    its arguments alone, and may not call `ascend_sim.hashing` or `ascend_sim.ops`.

    `shrink` names arrays or lists of one length, from which elements are dropped together for as
    long as the answer still fails. `explain(got, *arguments)` may name the likely mistake: it
    sees the last case whose result has the right shape but wrong values. `whole_arrays` refuses a
    Python loop over the elements, provided that one case has over 2,000 of them.
    """

    if name := specification_in(getattr(getattr(answer, "__code__", None), "co_names", ())):
        raise CheckFailed(
            f"Your function calls {name}. Write the steps out yourself.", cause=Cause.READY_MADE
        )

    def attempt(case: Case) -> _Failure | None:
        return _attempt(answer, reference, case, whole_arrays)

    failures = [failure for case in cases if (failure := attempt(case))]
    if not failures:
        return
    smallest = _shrunk(failures[0], shrink, attempt)
    lines = ["The smallest failing case:"]
    lines += [f"    {name} = {_show(value)}" for name, value in smallest.case.items()]
    lines.append(smallest.text)
    if explain and smallest.kind == "values":
        last = [failure for failure in failures if failure.kind == "values"][-1]
        if advice := explain(last.got, *last.case.values()):
            lines.append(f"Likely cause: {advice}")
    raised = smallest.kind if smallest.cause is Cause.EXCEPTION else ""
    raise CheckFailed("\n".join(lines), cause=smallest.cause, raised=raised)


def _attempt(
    answer: Callable[..., Any], reference: Callable[..., Any], case: Case, whole_arrays: bool
) -> _Failure | None:
    arguments = copy.deepcopy(list(case.values()))
    try:
        got = _watched_call(answer, arguments, whole_arrays)
    except _Refused as refusal:
        raise CheckFailed(refusal.args[1], cause=refusal.args[0]) from None
    except NotImplementedError:
        raise
    except Exception as error:
        return _Failure(
            case, type(error).__name__, _describe_error(error, case), cause=Cause.EXCEPTION
        )
    for (name, before), after in zip(case.items(), arguments, strict=True):
        if not _unchanged(before, after):
            text = f"Your function changed `{name}`, which its caller still needs. Work on a copy"
            if isinstance(before, np.ndarray):
                text += ": `.astype(...)` makes one, `.view(...)` does not"
            return _Failure(case, "changed", f"{text}.", cause=Cause.CHANGED_INPUT)
    return _compare(case, got, reference(*case.values()))


def _watched_call(answer: Callable[..., Any], arguments: list[Any], whole_arrays: bool) -> Any:
    lines_left = _WHOLE_ARRAY_LINES if whole_arrays else _ENDLESS_LINES

    def on_call(frame: FrameType, _event: str, _arg: Any) -> Any:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(READY_MADE):
            package = ".".join(module.split(".")[:2])
            raise _Refused(
                Cause.READY_MADE, f"Your function calls {package}. Write the steps out yourself."
            )
        return None if frame.f_code.co_filename.startswith(_LIBRARIES) else on_line

    def on_line(_frame: FrameType, event: str, _arg: Any) -> Any:
        nonlocal lines_left
        lines_left -= event == "line"
        if lines_left >= 0:
            return on_line
        if whole_arrays:
            raise _Refused(
                Cause.TECHNIQUE,
                f"Your function ran over {_WHOLE_ARRAY_LINES:,} lines of Python in one call, so it "
                "takes the elements one at a time, or never ends. Apply each step to the whole "
                "array at once, as a vector unit would.",
            )
        raise _Refused(
            Cause.STEP_LIMIT,
            f"Your function was stopped after {_ENDLESS_LINES:,} lines of Python in one call. "
            "Look for a loop that never ends.",
        )

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        return answer(*arguments)
    finally:
        sys.settrace(previous)


def _compare(case: Case, got: Any, expected: Any) -> _Failure | None:
    if got is None:
        return _Failure(case, "none", "Your function returned None. Is a `return` missing?")
    wanted = np.asarray(expected)
    is_array = isinstance(expected, np.ndarray)
    try:
        given = np.asarray(got)
    except ValueError:
        given = np.array(None)
    if (is_array and not isinstance(got, np.ndarray)) or (
        not is_array and given.dtype.kind not in "biuf" + wanted.dtype.kind
    ):
        should = f"a NumPy array of {wanted.dtype}" if is_array else _show(expected)
        text = f"Your function returned the {type(got).__name__} {_show(got)}; expected {should}."
        return _Failure(case, "type", text)
    if given.shape != wanted.shape:
        text = f"Your result has shape {given.shape}; expected shape {wanted.shape}."
        return _Failure(case, "shape", text)
    if is_array and given.dtype != wanted.dtype:
        text = f"Your result has type {given.dtype}; expected {wanted.dtype}."
        if given.dtype.kind == "f" and wanted.dtype.kind in "iu":
            text += " Floats come from `/`, and from mixing int64 with uint64; they lose low bits."
        return _Failure(case, "dtype", text)

    if wanted.dtype.kind == "f":
        right = np.isclose(given, wanted, rtol=1e-9, atol=0, equal_nan=True)
    else:
        right = np.asarray(given == wanted)
    if right.all():
        return None
    index = tuple(int(i) for i in np.argwhere(~right)[0])
    where = f"Element {index[0] if len(index) == 1 else index}" if index else "Your result"
    text = f"{where} is {_element(given[index])}; expected {_element(wanted[index])}."
    if wanted.size > 1:
        text += f" Wrong elements: {np.count_nonzero(~right):,} of {wanted.size:,}."
    return _Failure(case, "values", text, got)


def _shrunk(
    failure: _Failure, names: Sequence[str], attempt: Callable[[Case], _Failure | None]
) -> _Failure:
    """Drop ever shorter runs of elements, keeping each cut after which the same failure stays."""
    if not names:
        return failure
    # Cuts start from the end, because a case lists its most readable elements first.
    run, kept = len(failure.case[names[0]]) // 2, 0
    for _ in range(_SHRINK_CALLS):
        length = len(failure.case[names[0]])
        if kept >= length or run >= length:
            run, kept = min(run, length) // 2, 0
        if run == 0:
            break
        stop = length - kept
        cut = {name: _without(failure.case[name], max(0, stop - run), stop) for name in names}
        smaller = attempt({**failure.case, **cut})
        if smaller and smaller.kind == failure.kind:
            failure = smaller
        else:
            kept += run
    return failure


def _without(items: Any, start: int, stop: int) -> Any:
    if isinstance(items, np.ndarray):
        return np.concatenate((items[:start], items[stop:]))
    return items[:start] + items[stop:]


def _unchanged(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return bool(before.dtype == after.dtype and before.tobytes() == after.tobytes())
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_unchanged, before, after))
    return before is after or bool(before == after)


def _describe_error(error: Exception, case: Case) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.filename != __file__ and not f.filename.startswith(_LIBRARIES)]
    lines = [f"Your function raised {type(error).__name__}: {error}"]
    if own and own[-1].line:
        lines.append(f"    in {own[-1].name}, line {own[-1].lineno}:  {own[-1].line}")
    if not own and isinstance(error, TypeError):
        lines.append(f"It is called with the arguments ({', '.join(case)}).")
    lines += [advice for sign, advice in _ADVICE_ON_ERRORS.items() if sign in str(error)][:1]
    return "\n".join(lines)


def _element(value: Any) -> str:
    """One element as text. A 64-bit word comes in hexadecimal too, where wrong bits stand out."""
    return f"{value} (0x{value:016X})" if isinstance(value, np.uint64) else str(value)


def _show(value: Any) -> str:
    if isinstance(value, np.ndarray):
        items = np.array2string(value, separator=", ", threshold=12, max_line_width=200)
        return f"np.array({items}, dtype=np.{value.dtype})"
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]} ..."
