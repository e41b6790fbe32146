"""Judging an answer that launches for itself: an AI CPU operator, or a chain of kernels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks import judging
from ascend_sim.course.checks.exercise import Budget, Cause, CheckFailed, Passed
from ascend_sim.course.checks.kernels import Trial
from ascend_sim.runtime.settings import Settings, Simulation, using

# Looks at a right answer's launches, and says what is missing from them, if anything.
Technique = Callable[[Simulation, Trial], str | None]


def check_launches(
    answer: Any,
    trials: Sequence[Trial],
    seed: int,
    *,
    techniques: Sequence[Technique] = (),
    budget: Budget | None = None,
    wrap: Callable[[Any], Any] = lambda array: array,
) -> Passed:
    """Call `answer` on each trial, from the smallest up. It returns the trial's `expected`.

    Arrays and what `wrap` makes of them go by position, and numbers by keyword. Only the trial's
    `workspaces` may be changed. Techniques and time are judged on the last trial.
    """
    judging.forget_latest()
    schedules = 0
    for number, trial in enumerate(trials):
        if trial.explored:
            schedules += judging.explore(partial(_call, answer, trial, wrap), trial.in_full())
        case = f"The smallest failing case is {_describe(trial)}."
        try:
            # The timed launch has one seed, so that a medal does not depend on luck.
            with (
                using(Settings()),
                asc.simulate(
                    seed=0 if trial is trials[-1] and budget else seed + number
                ) as launches,
            ):
                _call(answer, trial, wrap)
        except asc.KernelError as error:
            raise judging.failure(Cause(error.kind), f"{case}\n{error}", error.run) from None
        except _Wrong as error:
            raise judging.failure(error.cause, f"{case}\n{error}", _subject(launches)) from None
        except (NotImplementedError, CheckFailed):
            raise
        except Exception as error:
            raise judging.python_error(case, error) from None
        for run in launches.runs:
            judging.refuse_uncharged(run)
    subject = judging.remember(_subject(launches))
    for technique in techniques:
        if complaint := technique(launches, trial):
            raise judging.failure(
                Cause.TECHNIQUE, f"Its results are right, but {complaint}", subject
            )
    summary = judging.right_on(len(trials), "inputs", schedules)
    if budget is None:
        return Passed(summary)
    on_cpu = isinstance(subject, asc.Run) and subject.unit == "aicpu"
    picture = "viz.shard_timeline(last_run())" if on_cpu else 'viz.waterfall({"mine": last_run()})'
    return judging.award(subject, _describe(trial), budget, summary, picture)


class _Wrong(CheckFailed):
    """As an assertion, it is a broken invariant to the explorer."""


def _subject(launches: Simulation) -> Any:
    alone = len(launches.runs) == 1 and launches.runs[0].unit == "aicpu"
    return launches.runs[0] if alone else launches


def _describe(trial: Trial) -> str:
    return ", ".join(
        f"{name} of shape {value.shape}"
        if np.size(value) > 12
        else f"{name} = {np.asarray(value).tolist()}"
        for name, value in trial.arguments.items()
    )


def _call(answer: Any, trial: Trial, wrap: Callable[[Any], Any]) -> None:
    arrays = {k: v.copy() for k, v in trial.arguments.items() if isinstance(v, np.ndarray)}
    numbers = {k: v for k, v in trial.arguments.items() if k not in arrays}
    returned = answer(*map(wrap, arrays.values()), **numbers)
    results = [
        r
        for r in (returned if isinstance(returned, tuple) else [returned])
        if not isinstance(r, asc.Run)
    ]
    if len(results) != len(trial.expected) or not all(isinstance(r, np.ndarray) for r in results):
        raise _Wrong(f"It must return the arrays ({', '.join(trial.expected)}).")
    for name, array in arrays.items():
        if name not in trial.workspaces and array.tobytes() != trial.arguments[name].tobytes():
            raise _Wrong(f"It changed its input `{name}`.", cause=Cause.CHANGED_INPUT)
    for (name, expected), result in zip(trial.expected.items(), results, strict=True):
        got = np.asarray(result)
        if (got.shape, got.dtype) != (expected.shape, expected.dtype):
            raise _Wrong(
                f"{name} is {got.dtype} of shape {got.shape}; expected {expected.dtype} of shape "
                f"{expected.shape}."
            )
        if (wrong := np.argwhere(got != expected)).size:
            at, hint = tuple(wrong[0]), ""
            if got.ndim == 1 and np.array_equal(np.sort(got), np.sort(expected)):
                hint = " It has the right values, in the wrong order."
            raise _Wrong(
                f"{name}[{', '.join(map(str, at))}] is {got[at]}; expected {expected[at]}. Wrong "
                f"elements: {len(wrong):,} of {expected.size:,}.{hint}"
            )
