"""`check` and `hint`, the calls that an exercise notebook makes."""

import sys
from collections import Counter
from dataclasses import dataclass, field

from ascend_sim.course.checks.cpp_answers import require_compiled, require_language
from ascend_sim.course.checks.exercise import Answer, CheckFailed, Exercise
from ascend_sim.course.checks.judging import (
    as_the_latest,
    latest,
    refuse_stall,
    warnings_of_the_latest,
)
from ascend_sim.course.checks.medals import MEDAL_NAMES, award
from ascend_sim.course.checks.stubs import failure_of_a_stub, is_cpp_stub, not_started
from ascend_sim.course.exercises import catalogue
from ascend_sim.frontend.python.watchdog import Watch
from ascend_sim.i18n import N_, joined, listed, tr, translated

_hints_shown: Counter[str] = Counter()


@dataclass(frozen=True)
class Result:
    """A passed check. `medal` is "bronze", "silver" or "gold" where speed is the point."""

    exercise: str
    medal: str | None
    message: str = field(repr=False)

    def _ipython_display_(self) -> None:
        """Show nothing: `check` has printed the message already."""


def check(exercise_id: str, answer: Answer, *, seed: int = 0, picture: bool = True) -> Result:
    """Try `answer` on inputs made from `seed`. Print the verdict, or raise if it is wrong.

    In a notebook, a drill also shows what the answer read and wrote, unless `picture` is false.
    """
    exercise = _find(exercise_id)
    with as_the_latest(exercise):
        try:
            result = _check(exercise, answer, seed)
        except CheckFailed:
            _show_picture(picture)
            raise
    _show_picture(picture)
    return result


def _show_picture(wanted: bool) -> None:
    ipython = sys.modules.get("IPython")
    if wanted and latest.draw and ipython and ipython.get_ipython():
        from IPython.display import display

        display(latest.draw())


def _check(exercise: Exercise, answer: Answer, seed: int) -> Result:
    if not callable(answer):
        problem = N_(
            "answer must be your function itself, not a {type}: "
            'write check("{id}", my_function), with no brackets after its name'
        )
        raise TypeError(problem.text({"type": type(answer).__name__, "id": exercise.id}))
    if isinstance(seed, bool) or not isinstance(seed, int) or seed < 0:
        raise ValueError(tr("seed must be a whole number from 0 up, not {seed!r}", seed=seed))
    if exercise.cpp and is_cpp_stub(answer):
        raise not_started(exercise.id)
    try:
        require_language(answer, exercise.cpp)
        if exercise.cpp:
            require_compiled(answer)
        passed = Watch().run(lambda: exercise.judge(answer, seed), refuse_stall)
        latest.run = passed.run or latest.run
        budget = exercise.budget
        medal, time = award(exercise.id, passed, budget) if budget else (None, "")
    except NotImplementedError as error:
        raise failure_of_a_stub(exercise.id, error) from None
    except CheckFailed as failure:
        latest.run = failure.run or latest.run
        verdict = joined(tr("Exercise {id} does not pass yet.", id=exercise.id), failure)
        failure.args = ("\n".join([verdict, *warnings_of_the_latest()]),)
        raise failure from None
    message = joined(tr("Exercise {id} passed.", id=exercise.id), passed.summary)
    if medal:
        verdict = tr("Exercise {id} passed with {medal}.", id=exercise.id, medal=MEDAL_NAMES[medal])
        message = f"{joined(verdict, passed.summary)}\n{time}"
    print(message, *warnings_of_the_latest(), sep="\n")
    return Result(exercise.id, medal, message)


def hint(exercise_id: str, step: int | None = None) -> None:
    """Print one more of an exercise's three hints with each call, or those up to `step`."""
    exercise = _find(exercise_id)
    last = len(exercise.hints)
    if step is None:
        step = _hints_shown[exercise.id] = min(_hints_shown[exercise.id] + 1, last)
    elif step not in range(1, last + 1):
        raise ValueError(tr("step must be from 1 to {last}, not {step!r}", last=last, step=step))
    for number, text in enumerate(exercise.hints[:step], 1):
        print(
            tr("Hint {number} of {last}: {hint}", number=number, last=last, hint=translated(text))
        )
    if step < last:
        print(tr("Run this cell again for the next hint."))


def _find(exercise_id: str) -> Exercise:
    known = catalogue()
    if not isinstance(exercise_id, str):
        problem = N_('exercise_id must be a string such as "03.2", not {id!r}')
        raise TypeError(problem.text({"id": exercise_id}))
    if exercise_id not in known:
        lesson = exercise_id.partition(".")[0].zfill(2)
        near = [name for name in known if name.startswith(f"{lesson}.")] or list(known)
        problem = N_("there is no exercise {id!r}; choose from {known}")
        raise ValueError(problem.text({"id": exercise_id, "known": listed(near)}))
    return known[exercise_id]
