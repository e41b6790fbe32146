"""What the judges share: errors as failures, the explorer, techniques, and the latest run."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn

import ascend_sim as asc
from ascend_sim.aicpu.prototype import arose_in_shape_inference
from ascend_sim.course.checks import cpp_answers
from ascend_sim.course.checks.exercise import Cause, CheckFailed, Exercise, Text
from ascend_sim.diagnostics.findings import Finding, Kind, source_line, worded_warnings
from ascend_sim.explorer.interleaving import Interleaving
from ascend_sim.frontend.python import error_hints
from ascend_sim.frontend.python.tracing import learners_lines
from ascend_sim.i18n import N_, Np_, joined, tr
from ascend_sim.runtime.settings import Settings, launch_listener, using

_MAX_SCHEDULES = 2000


@dataclass
class LatestCheck:
    run: Any = None
    schedule: Interleaving | None = None
    exercise: str = ""
    cpp: bool = False
    draw: Callable[[], object] | None = None  # makes the picture that goes with a drill's verdict


latest = LatestCheck()


@contextmanager
def as_the_latest(exercise: Exercise) -> Iterator[None]:
    """Around a check. Until its judge knows better, its latest launch is the one to look at."""
    latest.run = latest.schedule = latest.draw = None
    latest.exercise, latest.cpp = exercise.id, exercise.cpp
    token = launch_listener.set(partial(setattr, latest, "run"))
    try:
        with cpp_answers.quiet_operators() if exercise.cpp else nullcontext():
            yield
    finally:
        launch_listener.reset(token)


def last_run() -> Any:
    """The launch on which the latest check failed, or else its main one; or a chain of them."""
    if latest.run is None and latest.exercise:
        problem = N_(
            "the latest check, of exercise {id}, launched no kernel, so there is no run to show",
            id=latest.exercise,
        )
        raise RuntimeError(str(problem))
    if latest.run is None:
        raise RuntimeError(
            tr("no check has launched a kernel yet: run an exercise's check cell first")
        )
    return latest.run


def last_schedule() -> Interleaving:
    """The interleaving on which the latest check failed, for `viz.interleaving_explorer`."""
    if latest.schedule is None:
        raise RuntimeError(
            tr("the latest check did not fail on a schedule, so there is none to show")
        )
    return latest.schedule


@contextmanager
def trying(case: Text, faults: Mapping[Cause, Text] | None = None) -> Iterator[None]:
    """Turn whatever the answer raises in this block into a `CheckFailed` that names the case."""
    heading = tr("The smallest failing case is {case}.", case=case)
    try:
        with cpp_answers.failing_if_uncompiled():
            yield
    except NotImplementedError:
        raise
    except CheckFailed as failure:
        failure.args = (f"{heading}\n{failure}",)
        raise
    except asc.KernelError as error:
        cause, lines = Cause(error.kind), [heading, for_a_check(error.finding).message]
        if faults and cause in faults:
            lines.append(tr("Likely cause here: {cause}", cause=faults[cause]))
        raise CheckFailed("\n".join(lines), cause=cause, run=error.run) from None
    except Exception as error:
        if cpp_answers.is_setup_error(error):
            raise
        raised = type(error).__name__
        problem = N_("Your kernel raised {raised}: {error}")
        if arose_in_shape_inference(error):
            problem = N_("Your shape inference raised {raised}: {error}")
        lines = [heading, problem.text({"raised": raised, "error": error}), *places_of(error)[:4]]
        if cure := error_hints.advice(error):
            lines.append(tr("Fix: {text}", text=cure))
        raise CheckFailed("\n".join(lines), cause=Cause.EXCEPTION, raised=raised) from None


def refuse_stall(finding: Finding, _: object) -> NoReturn:
    """The answer's plain Python has not ended, outside any kernel."""
    lines = [source_line(site) for _, site in finding.lines]
    problem = N_("Your function was stopped, as {problem}", problem=finding.problem)
    raise CheckFailed("\n".join([str(problem), *lines]), cause=Cause.STEP_LIMIT)


def for_a_check(finding: Finding) -> Finding:
    """A check sets its own step limit, so the cure must not advise lifting it."""
    if finding.kind is Kind.STEP_LIMIT:
        return finding.with_cure(N_("check that each loop's condition can become false."))
    return finding


def places_of(error: Exception) -> list[str]:
    place = N_("in {function}, line {line}")
    return [
        "  "
        + tr("{site}:  {code}", site=place.given(function=at.name, line=at.lineno), code=at.line)
        for at in learners_lines(error)
    ]


def likely_cause(advice: Text) -> str:
    return tr("Likely cause: {advice}", advice=advice)


def as_a_case(facts: Iterable[object]) -> str:
    """Such as "n = 33, 2 blocks"."""
    return str(Np_("between the facts of a test case", ", ")).join(map(str, facts))


def try_schedules(scenario: Callable[[], None], case: Text) -> int:
    """Fail if any schedule does; otherwise say how many there were."""
    with trying(case), using(Settings()):
        explored = asc.explore(scenario, max_schedules=_MAX_SCHEDULES)
        if not (schedule := explored.failure):
            return explored.schedules
        latest.schedule = schedule
        shown = replace(schedule, findings=tuple(map(for_a_check, schedule.findings)))
        failure = CheckFailed(
            tr(
                "This schedule fails:\n{schedule}\n"
                "To step through it: viz.interleaving_explorer(last_schedule())",
                schedule=repr(shown),
            ),
            cause=Cause(schedule.findings[-1].kind) if schedule.findings else Cause.SCHEDULE,
            run=schedule.runs[-1] if schedule.runs else None,
        )

        def blame_what_needs_no_schedule() -> None:
            try:
                scenario()
            except CheckFailed as error:
                failure.cause = error.cause
            except AssertionError as error:  # one of the answer's own
                failure.cause, failure.raised = Cause.EXCEPTION, type(error).__name__

        if not schedule.findings:
            asc.replay(blame_what_needs_no_schedule)
        raise failure


def warnings_of_the_latest() -> list[str]:
    runs = getattr(latest.run, "runs", [latest.run] if latest.run else [])
    # A chain may launch one kernel many times.
    distinct = {warning.message: warning for run in runs for warning in run.warnings}
    return worded_warnings(list(distinct.values()))


def refuse_uncharged(run: asc.Run) -> None:
    """In C++ all scalar arithmetic is uncharged, which only a medal needs to allow for."""
    if not run.charges_arithmetic:
        if not latest.cpp:
            raise cpp_answers.wrong_language(cpp_answers.WANTS_PYTHON)
    elif run.uncharged:
        site = run.uncharged[0]
        problem = N_(
            "Your kernel turns a typed scalar into a plain number:\n  {site}:  {line}\n"
            "Python's arithmetic neither wraps nor costs time, and no chip can run it. Compute "
            "on the value just as it was loaded, with no int(...) or NumPy call around it, "
            "and index only the device's memory with it, never a Python list."
        )
        if run.unit == "aicpu":
            problem = N_(
                "Your kernel turns a typed scalar into a plain number:\n  {site}:  {line}\n"
                "The simulator cannot time Python's own arithmetic, sets or dicts. Use the value "
                "as it was loaded, with no int(...) around it. It may be the index of a list."
            )
        problem = problem.given(site=site, line=site.text)
        raise CheckFailed(problem, cause=Cause.PLAIN_NUMBER, run=run)


def refuse_complaints(complaints: Iterable[Text | None], run: object) -> None:
    """Fail on the first complaint of the techniques, if they have any."""
    if complaint := next(filter(None, complaints), None):
        problem = tr("Its results are right, but it does not yet use the technique.")
        raise CheckFailed(joined(problem, complaint), cause=Cause.TECHNIQUE, run=run)
