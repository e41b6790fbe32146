"""Every exercise: its solution passes, its stub fails, and likely mistakes get useful words."""

from inspect import signature

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course import check, last_run
from ascend_sim.course.checks.kernels import Trial
from ascend_sim.course.exercises import catalogue
from tests.support import attempts
from tests.support.answers import (
    WHERE,
    answer,
    attempted,
    cells,
    edited,
    failed_check,
    failure,
    given,
    solved,
)
from tests.support.clean_runs import no_warnings
from tests.support.thorough import one_quick_in, thorough

TIMED = [name for name, entry in catalogue().items() if entry.budget]
BOTTLENECKS = {
    "06.1": "division",
    "06.2": "scalar tail",
    "06.3": "imbalance",
    "06.4": "misalignment",
}


def heading(exercise_id):
    return next(c for c in cells(WHERE[exercise_id][0]) if c.startswith(f"## {exercise_id} "))


def test_the_notebooks_and_the_catalogue_hold_the_same_exercises():
    assert sorted(WHERE) == list(catalogue())


@pytest.mark.parametrize("exercise_id", WHERE)
def test_the_statement_matches_the_catalogue(exercise_id):
    entry, text = catalogue()[exercise_id], heading(exercise_id)
    opening = f"## {entry.id} {entry.title}\n\n*{entry.level} · {entry.minutes} minutes · "
    assert text.startswith(opening)
    assert ("make it faster*" in text or entry.level == "project") == (entry.budget is not None)
    assert "Checked on" in text


@thorough  # nbval tries seed 0
@pytest.mark.parametrize("seed", [7, 0])
@pytest.mark.parametrize("exercise_id", WHERE)
def test_the_solution_passes(exercise_id, seed):
    with no_warnings():
        result = check(exercise_id, answer(solved, exercise_id), seed=seed)
    assert result.medal == ("gold" if exercise_id in TIMED else None)


@pytest.mark.parametrize("exercise_id", TIMED)
def test_the_stored_reference_is_the_solutions_time(exercise_id):
    with no_warnings():
        assert check(exercise_id, answer(solved, exercise_id)).medal == "gold"
    stored = catalogue()[exercise_id].budget.reference_cycles
    assert stored == pytest.approx(last_run().cycles, rel=0.002)


@pytest.mark.parametrize(
    "exercise_id", [*(name for name in WHERE if name not in TIMED), *one_quick_in(4, TIMED)]
)
def test_the_untouched_exercise_fails(exercise_id):
    error = failed_check(exercise_id, answer(given, exercise_id))
    message = str(error)
    if "write it*" in heading(exercise_id):
        assert message == f"Exercise {exercise_id}: not started yet"
        assert error.cause == "not-started"
    elif exercise_id in TIMED:
        assert "Its results are right, but it takes" in message
        assert error.cause == "too-slow"
    else:
        assert "smallest failing case" in message
        assert error.cause not in ("not-started", "too-slow", "exception")
    if exercise_id in BOTTLENECKS:
        assert last_run().profile.verdict.bottleneck == BOTTLENECKS[exercise_id]


@pytest.mark.parametrize(("exercise_id", "attempt", "words"), list(attempts.cases("WRONG", 1)))
def test_a_likely_mistake_gets_a_useful_message(exercise_id, attempt, words):
    assert words in failure(exercise_id, attempted(exercise_id, attempt))


@pytest.mark.parametrize(("exercise_id", "attempt", "medal"), list(attempts.cases("RIGHT", 0)))
def test_another_answer_earns_a_fair_medal(exercise_id, attempt, medal):
    assert check(exercise_id, attempted(exercise_id, attempt)).medal == medal


@pytest.mark.parametrize("exercise_id", WHERE)
def test_an_exercise_is_tried_with_wrong_answers_and_with_other_right_ones(exercise_id):
    wrong, right = ([row[0] for row in attempts.listed(name)] for name in ("WRONG", "RIGHT"))
    assert wrong.count(exercise_id) >= 2 and exercise_id in right


def test_a_scalar_loop_does_not_pass_for_vector_calls():
    loop = "for i in range(n): dst.set_value(i, src.get_value(i) & (2**48 - 1) | field << 48)"
    attempt = edited(
        "03.1", "asc.ands(dst, src, 2**48 - 1, n)", loop, "asc.adds(dst, dst, field << 48, n)", ""
    )
    assert "vector calls" in failure("03.1", attempt)


@pytest.mark.parametrize(
    "call",
    [
        "ops.hashing.fmix64(h, tmp, n)",
        "from ascend_sim.ops.hashing import fmix64 as ready; ready(h, tmp, n)",
        "from ascend_sim import ops as o; o.hashing.fmix64(h, tmp, n)",
    ],
)
def test_the_finished_operators_are_refused(call):
    attempt = edited(
        "03.3", "@asc.jit", "from ascend_sim import ops\n@asc.jit", "fmix64(h, tmp, n)", call
    )
    assert "Your kernel uses ascend_sim." in failure("03.3", attempt)


def test_a_check_cannot_be_relaxed_from_outside():
    attempt = edited("04.4", "event.MTE3_MTE2", "event.V_MTE2")
    with asc.simulate(sanitize=False, strict=False):
        assert "[race]" in failure("04.4", attempt)
    assert last_run().error.kind == "race"


def test_a_changed_input_is_noticed():
    attempt = edited("00.2", "    for u in", "    offsets_gm.set_value(0, 9)\n    for u in")
    assert "changed its input `offsets`" in failure("00.2", attempt)


def test_a_python_error_names_the_learners_line():
    message = failure("00.1", edited("00.1", "row + offset", "row + ofset"))
    assert "NameError" in message and "rows_gm.set_value(i, row + ofset)" in message


def test_a_kernel_with_other_parameters_is_told_which_to_take():
    assert "(rows, n, offset)" in failure("00.1", lambda rows: None)


@pytest.mark.parametrize(
    ("exercise_id", "old", "new"),
    [
        ("00.1", "if row != 0:", "while row != 0:"),
        (
            "12.4",
            "while left >= cost",
            "while cost + 1: pass\n        while left",
        ),  # under the explorer
    ],
)
def test_an_endless_kernel_fails_without_advice_to_lift_the_limit(
    exercise_id, old, new, monkeypatch
):
    monkeypatch.setattr("ascend_sim.course.checks.kernels._MAX_STEPS", 50_000)
    error = failed_check(exercise_id, edited(exercise_id, old, new))
    assert error.cause == "step-limit"
    assert "can become false" in str(error) and "max_steps" not in str(error)


def results_of(specification, arguments):
    parameters = signature(specification).parameters.values()
    given = [p.name for p in parameters if p.name in arguments or p.default is p.empty]
    results = specification(**{name: arguments[name] for name in given})
    return results if isinstance(results, tuple) else (results,)


# Lesson 01's specifications take one key at a time, and have their own test.
@pytest.mark.parametrize("exercise_id", [name for name in WHERE if name[:2] != "01"])
def test_the_specification_says_what_the_check_expects(exercise_id, monkeypatch):
    """Feed the notebook's specification the inputs of the check's own trials."""
    notebook, name = WHERE[exercise_id]
    specification, seen = solved(notebook)[f"{name}_spec"], []

    def as_trials(reference, cases):
        return [Trial(case, {"result": reference(*case.values())}) for case in cases]

    recorders = {
        "check_kernel": lambda _, trials, *a, **k: seen.extend(trials),
        "check_drill": lambda _, trials, *a, **k: seen.extend(trials),
        "check_launches": lambda _, kind, trials, *a, **k: seen.extend(trials),
        "check_function": lambda _, *test, **k: seen.extend(as_trials(*test)),
    }
    for module in ("checks.kernels", "checks.drills", f"exercises.lesson{exercise_id[:2]}"):
        for judge, record in recorders.items():
            monkeypatch.setattr(f"ascend_sim.course.{module}.{judge}", record, raising=False)
    catalogue()[exercise_id].judge(answer(solved, exercise_id), 3)
    assert len(seen) >= 2
    for trial in seen:
        arguments = {"threads": trial.threads, **trial.numbers, **trial.arguments}
        results = results_of(specification, arguments)
        if trial.invariant:  # the specification gives one of the right outcomes
            outputs = dict(zip([*trial.expected, *trial.workspaces], results, strict=False))
            assert trial.invariant(arguments | outputs) is None
            assert trial.invariant(arguments) is not None
            results = results[: len(trial.expected)]
        for result, expected in zip(results, trial.expected.values(), strict=True):
            np.testing.assert_array_equal(result, expected, strict=True)
