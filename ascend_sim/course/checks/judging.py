"""What the judges of launches share: failures, medals, the explorer, and the latest run."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from typing import Any

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Budget, Cause, CheckFailed, Passed
from ascend_sim.explorer.interleaving import Interleaving
from ascend_sim.runtime.settings import Settings, using

_MAX_SCHEDULES = 2000

_latest: list[Any] = []
_latest_schedule: list[Interleaving] = []


def last_run() -> Any:
    """The launch on which the latest check failed, or else its main one; or a chain of them."""
    if not _latest:
        raise RuntimeError("no check has launched a kernel yet: run an exercise's check cell first")
    return _latest[0]


def last_schedule() -> Interleaving:
    """The interleaving on which the latest check failed, for `viz.interleaving_explorer`."""
    if not _latest_schedule:
        raise RuntimeError("the latest check did not fail on a schedule, so there is none to show")
    return _latest_schedule[0]


def forget_latest() -> None:
    _latest.clear()
    _latest_schedule.clear()


def remember(run: Any) -> Any:
    _latest[:] = [run]
    return run


def explore(scenario: Callable[[], None], inputs: str) -> int:
    """Fail if any schedule does; otherwise say how many there were."""
    case = f"The smallest failing case has {inputs}."
    causes: list[Cause] = []

    def watched() -> None:
        try:
            scenario()
        except CheckFailed as error:
            causes.append(error.cause)
            raise

    try:
        with using(Settings()):
            result = asc.explore(watched, max_schedules=_MAX_SCHEDULES)
    except NotImplementedError:
        raise
    except Exception as error:
        raise python_error(case, error) from None
    if result.failure:
        _latest_schedule[:] = [result.failure]
        advice = "To step through it: viz.interleaving_explorer(last_schedule())"
        message = f"{case} This schedule fails:\n{result.failure!r}\n{advice}"
        if result.failure.findings:
            cause = Cause(result.failure.findings[-1].kind)
        else:
            with using(Settings()):
                always = asc.replay(scenario).failed
            cause = (causes or [Cause.EXCEPTION])[-1] if always else Cause.SCHEDULE
        raise failure(cause, message, result.failure.runs[-1])
    return result.schedules


def refuse_uncharged(run: asc.Run) -> None:
    if run.uncharged:
        site = run.uncharged[0]
        raise failure(
            Cause.PLAIN_NUMBER,
            f"Your kernel turns a typed scalar into a plain number:\n  {site}:  {site.text}\n"
            "Python's arithmetic neither wraps nor costs time, and no chip can run it. Compute "
            "on the value just as it was loaded, with no int(...) or NumPy call around it, "
            "and index only the device's memory with it, never a Python list.",
            run,
        )


def python_error(case: str, error: Exception) -> CheckFailed:
    frames = traceback.walk_tb(error.__traceback__)
    own = [
        traceback.FrameSummary(frame.f_code.co_filename, line, frame.f_code.co_name)
        for frame, line in frames
        if not frame.f_globals.get("__name__", "").startswith(("ascend_sim", "numpy"))
    ]
    where = "".join(f"\n  in {f.name}, line {f.lineno}:  {f.line}" for f in reversed(own[-4:]))
    cures = "".join(f"\n{note}" for note in getattr(error, "__notes__", ()) if "Cure:" in note)
    raised = type(error).__name__
    message = f"{case}\nYour kernel raised {raised}: {error}{where}{cures}"
    return CheckFailed(message, cause=Cause.EXCEPTION, raised=raised)


def award(run: Any, case: str, budget: Budget, summary: str, picture: str) -> Passed:
    limits = {
        medal: int(getattr(budget, medal) * budget.reference_cycles)
        for medal in ("gold", "silver", "bronze")
    }
    medal = next((medal for medal, limit in limits.items() if run.cycles <= limit), None)
    needs = ", ".join(
        f"{medal} {limit:,} ({limit / run.chip.clock_mhz:,.1f} µs)"
        for medal, limit in reversed(limits.items())
    )
    time = f"{run.cycles:,} modelled cycles ({run.duration_us:,.1f} µs) with {case}.\n"
    time += f"The limits are: {needs}."
    if medal is None:
        advice = f"To see where the time goes, try {picture}."
        if getattr(run, "trace", None) and run.partition.first_simt_call:
            advice += f"\n{run.profile.verdict}"
        raise failure(Cause.TOO_SLOW, f"Its results are right, but it takes {time} {advice}", run)
    return Passed(f"{summary}\nIt takes {time}", medal)


def failure(cause: Cause, message: str, run: Any) -> CheckFailed:
    error = CheckFailed(message, cause=cause)
    error.run = remember(run)
    return error


def right_on(cases: int, noun: str, schedules: int) -> str:
    explored = f" and under {schedules:,} schedules" if schedules > 1 else ""
    return f"Right on {cases} {noun}{explored}, with no fault found."
