"""Judging an answer that launches for itself: an AI CPU operator, or a chain of kernels."""

from collections.abc import Sequence
from functools import partial

import numpy as np

import ascend_sim as asc
from ascend_sim.aicpu.run import CpuRun
from ascend_sim.course.checks import judging
from ascend_sim.course.checks.comparing import unchanged
from ascend_sim.course.checks.exercise import Answer, Array, Cause, CheckFailed, Passed, Text
from ascend_sim.course.checks.forbidden import AnswerKind, DeviceArray, refuse_forbidden
from ascend_sim.course.checks.kernels import Explanation, Technique, Trial
from ascend_sim.i18n import N_, joined, tr
from ascend_sim.runtime.settings import Settings, Simulation, using

_RIGHT = N_("Right on {count} inputs, with no fault found.")
_EXPLORED = N_("Right on {count} inputs and under {schedules:,} schedules, with no fault found.")
_BREAKS_A_RULE = N_("Its results are right, but it breaks a rule of the exercise. {complaint}")


def check_launches(
    answer: Answer,
    kind: AnswerKind,
    trials: Sequence[Trial],
    seed: int,
    *,
    techniques: Sequence[Technique[Simulation]] = (),
    rules: Sequence[Technique[Simulation]] = (),
    explain: Explanation | None = None,
    timed: bool = False,
) -> Passed:
    """Call `answer` on each trial, from the smallest up. It returns the trial's `expected`.

    Arrays go by position, and numbers by keyword. Only the trial's `workspaces` may be changed.
    Techniques and time are judged on the last trial. If that is `timed` it always has seed 0, so
    that a medal does not depend on luck. `rules` are judged on every trial.
    """
    refuse_forbidden(answer, kind)
    schedules = 0
    for number, trial in enumerate(trials):
        array_type = DeviceArray if kind is AnswerKind.HOST else np.ndarray
        call = partial(_call, answer, trial, array_type, explain)
        if trial.explored:
            schedules += judging.try_schedules(call, trial.in_full())
        launch_seed = 0 if timed and trial is trials[-1] else seed + number
        with (
            judging.trying(_describe(trial)),
            using(Settings()),
            asc.simulate(trial.chip, launch_seed) as launches,
        ):
            try:
                call()
            except CheckFailed as failure:
                failure.run = _subject(launches)
                raise
        for run in launches.runs:
            judging.refuse_uncharged(run)
        if complaint := next(filter(None, (rule(launches, trial) for rule in rules)), None):
            with judging.trying(_describe(trial)):
                raise broken_rule(complaint, _subject(launches))
    subject = judging.latest.run = _subject(launches)
    judging.refuse_complaints((technique(launches, trial) for technique in techniques), subject)
    summary = _EXPLORED if schedules > 1 else _RIGHT
    summary = summary.given(count=len(trials), schedules=schedules)
    return Passed(summary, subject, _describe(trial), trial.elements)


def broken_rule(complaint: object, run: object) -> CheckFailed:
    message = _BREAKS_A_RULE.text({"complaint": complaint})
    return CheckFailed(message, cause=Cause.TECHNIQUE, run=run)


def _subject(launches: Simulation) -> CpuRun | Simulation:
    match launches.runs:
        case [CpuRun() as run]:
            return run
    return launches


def _describe(trial: Trial) -> Text:
    return trial.name or judging.as_a_case(
        tr("{name} of shape {shape}", name=name, shape=value.shape)
        if np.size(value) > 12
        else f"{name} = {np.asarray(value).tolist()}"
        for name, value in trial.arguments.items()
    )


def _call(
    answer: Answer, trial: Trial, array_type: type[Array], explain: Explanation | None
) -> None:
    arrays = {name: array.copy() for name, array in trial.arrays.items()}
    numbers = {name: value for name, value in trial.arguments.items() if name not in arrays}
    returned = answer(*(array.view(array_type) for array in arrays.values()), **numbers)
    returned = returned if isinstance(returned, tuple) else (returned,)
    results = [result for result in returned if not isinstance(result, asc.Run)]
    if len(results) != len(trial.expected) or not all(isinstance(r, np.ndarray) for r in results):
        raise CheckFailed(
            tr("It must return the arrays ({names}).", names=", ".join(trial.expected))
        )
    for name, array in arrays.items():
        if name not in trial.workspaces and not unchanged(trial.arguments[name], array):
            problem = tr("It changed its input `{name}`.", name=name)
            raise CheckFailed(problem, cause=Cause.CHANGED_INPUT)
    for (name, expected), got in zip(trial.expected.items(), map(np.asarray, results), strict=True):
        if wrong := trial.compare(name, got):
            if advice := explain and explain(got, trial):
                raise CheckFailed(f"{wrong.text}\n{judging.likely_cause(advice)}")
            if got.ndim == 1 and unchanged(np.sort(expected), np.sort(got)):
                remark = tr("It has the right values, in the wrong order.")
                raise CheckFailed(joined(wrong.text, remark))
            raise CheckFailed(wrong.text)
