"""Judging an answer that is a plain Python or NumPy function, against a reference."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ascend_sim.course.checks.comparing import Aspect, Difference, compare, unchanged
from ascend_sim.course.checks.exercise import Answer, Cause, CheckFailed, Text
from ascend_sim.course.checks.forbidden import AnswerKind, refuse_forbidden, refuse_package
from ascend_sim.course.checks.judging import likely_cause, places_of
from ascend_sim.frontend.python.tracing import learners_lines, watching
from ascend_sim.i18n import N_, joined, tr
from ascend_sim.machine.dtypes import is_bfloat16, kind_of

# The arguments of one call, by name and in order.
Case = Mapping[str, Any]

_ENDLESS_LINES = 2_000_000
_WHOLE_ARRAY_LINES = 2_000
_SHRINK_CALLS = 200
_BIT_OPERATION = re.compile(r"<<|>>|[&|^]|bitwise_|_shift")
_MIXED_TYPES = N_(
    "NumPy has no integer type that holds both int64 and uint64. Convert the keys first, with "
    "`.astype(np.uint64)`."
)


class _FailedCase(NamedTuple):
    case: Case
    cause: Cause
    text: str
    raised: str = ""
    aspect: Aspect | None = None
    got: Any = None

    @property
    def symptom(self) -> tuple[object, ...]:
        return self.cause, self.raised, self.aspect


class _Stopped(BaseException):
    """Carries a `CheckFailed` out of an answer, where `except Exception` cannot swallow it."""


def check_function(
    answer: Answer,
    reference: Answer,
    cases: Iterable[Case],
    *,
    shrink: Sequence[str] = (),
    explain: Callable[..., Text | None] | None = None,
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
    refuse_forbidden(answer, AnswerKind.FUNCTION)
    attempt = partial(_attempt, answer, reference, whole_arrays)
    failures = [failure for case in cases if (failure := attempt(case))]
    if not failures:
        return
    smallest = _shrunk(failures[0], shrink, attempt)
    lines = [tr("The smallest failing case:")]
    lines += [f"    {name} = {_show(value)}" for name, value in smallest.case.items()]
    lines.append(smallest.text)
    if explain and smallest.aspect is Aspect.VALUES:
        last = [failure for failure in failures if failure.aspect is Aspect.VALUES][-1]
        if advice := explain(last.got, *last.case.values()):
            lines.append(likely_cause(advice))
    raise CheckFailed("\n".join(lines), cause=smallest.cause, raised=smallest.raised)


def _attempt(
    answer: Answer, reference: Answer, whole_arrays: bool, case: Case
) -> _FailedCase | None:
    arguments = copy.deepcopy(list(case.values()))
    try:
        got = _watched_call(answer, arguments, whole_arrays)
    except _Stopped as stop:
        raise stop.args[0] from None
    except NotImplementedError:
        raise
    except Exception as error:
        return _raised(error, case)
    for (name, before), after in zip(case.items(), arguments, strict=True):
        if not unchanged(before, after):
            problem = N_(
                "Your function changed `{name}`, which its caller still needs. Work on a copy."
            )
            if isinstance(before, np.ndarray):
                problem += N_("`.astype(...)` makes one, and `.view(...)` does not.")
            return _FailedCase(case, Cause.CHANGED_INPUT, problem.text({"name": name}))
    if wrong := _compare_result(got, reference(*case.values())):
        return _FailedCase(case, Cause.WRONG_RESULT, wrong.text, aspect=wrong.aspect, got=got)
    return None


def _watched_call(answer: Answer, arguments: list[Any], whole_arrays: bool) -> object:
    lines_left = _WHOLE_ARRAY_LINES if whole_arrays else _ENDLESS_LINES

    def on_call(module: str) -> None:
        try:
            refuse_package(module, AnswerKind.FUNCTION)
        except CheckFailed as refusal:
            raise _Stopped(refusal) from None

    def on_line() -> None:
        nonlocal lines_left
        lines_left -= 1
        if lines_left >= 0:
            return
        if whole_arrays:
            message = tr(
                "Your function ran over {lines:,} lines of Python in one call, so it "
                "takes the elements one at a time, or never ends. Apply each step to the whole "
                "array at once, as a vector unit would.",
                lines=_WHOLE_ARRAY_LINES,
            )
            raise _Stopped(CheckFailed(message, cause=Cause.TECHNIQUE))
        message = tr(
            "Your function was stopped after {lines:,} lines of Python in one call. "
            "Look for a loop that never ends.",
            lines=_ENDLESS_LINES,
        )
        raise _Stopped(CheckFailed(message, cause=Cause.STEP_LIMIT))

    with watching(on_call, on_line):
        return answer(*arguments)


def _compare_result(got: Any, expected: Any) -> Difference | None:
    if got is None:
        return Difference(Aspect.TYPE, tr("Your function returned None. Is a `return` missing?"))
    returned = {"type": type(got).__name__, "got": _show(got)}
    if isinstance(expected, np.ndarray):
        if isinstance(got, np.ndarray):
            return compare("result", np.asarray(got), expected, tolerance=1e-9)
        problem = N_("Your function returned the {type} {got}; expected a NumPy array of {dtype}.")
        return Difference(Aspect.TYPE, problem.text({**returned, "dtype": expected.dtype}))
    # A plain number is compared by value, whatever its type.
    with suppress(ValueError):  # a ragged list
        if kind_of((given := np.asarray(got)).dtype) in "biuf":
            return compare("result", given, np.asarray(expected), tolerance=1e-9, any_dtype=True)
    problem = N_("Your function returned the {type} {got}; expected {wanted}.", wanted=expected)
    return Difference(Aspect.TYPE, problem.text(returned))


def _shrunk(
    failure: _FailedCase, names: Sequence[str], attempt: Callable[[Case], _FailedCase | None]
) -> _FailedCase:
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
        if smaller and smaller.symptom == failure.symptom:
            failure = smaller
        else:
            kept += run
    return failure


def _without(items: Any, start: int, stop: int) -> Any:
    if isinstance(items, np.ndarray):
        return np.concatenate((items[:start], items[stop:]))
    return items[:start] + items[stop:]


def _raised(error: Exception, case: Case) -> _FailedCase:
    raised, places = type(error).__name__, places_of(error)
    lines = [tr("Your function raised {raised}: {error}", raised=raised, error=error), *places[:1]]
    if isinstance(error, OverflowError):
        lines.append(
            tr(
                "That constant does not fit the array's type. Convert the array to uint64 first, "
                "and keep constants below 2**64 and not negative, as in `value % 2**64`."
            )
        )
    elif getattr(error, "ufunc", None) is np.divide:
        lines.append(tr("`/` gives floats, and no division undoes a product that has wrapped."))
    elif hasattr(error, "ufunc"):
        lines.append(
            joined(tr("An in-place operation cannot change the array's type."), _MIXED_TYPES)
        )
    elif isinstance(error, TypeError) and not places:
        lines.append(tr("It is called with the arguments ({names}).", names=", ".join(case)))
        return _FailedCase(case, Cause.WRONG_SIGNATURE, "\n".join(lines))
    elif isinstance(error, TypeError) and _BIT_OPERATION.search(
        learners_lines(error)[0].line or ""
    ):
        lines.append(joined(tr("Shifts and XOR need integers of one kind."), _MIXED_TYPES))
    return _FailedCase(case, Cause.EXCEPTION, "\n".join(lines), raised)


def _show(value: object) -> str:
    if isinstance(value, np.ndarray):
        items = np.array2string(value, separator=", ", threshold=12, max_line_width=200)
        home = "ml_dtypes" if is_bfloat16(value.dtype) else "np"
        return f"np.array({items}, dtype={home}.{value.dtype})"
    text = repr(value)
    return text if len(text) <= 200 else f"{text[:200]} ..."
