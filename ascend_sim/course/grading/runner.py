"""Grading one notebook, so that an accident costs only the exercise concerned."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ascend_sim.course.checks.cpp_answers import WANTS_PYTHON
from ascend_sim.course.checks.exercise import Cause
from ascend_sim.course.checks.stubs import not_started
from ascend_sim.course.grading.cells import NotebookCell
from ascend_sim.course.grading.kernel import CellError, NotebookKernel, Stopped
from ascend_sim.course.grading.limits import RESTARTS, TIMEOUTS_PER_NOTEBOOK, Limits
from ascend_sim.course.grading.outcomes import (
    SETUP_ERRORS,
    Accident,
    GradeStatus,
    Outcome,
    best,
    failed,
    unchecked,
)
from ascend_sim.course.grading.plan import Check, answer_cells, is_begun, plan, with_helpers
from ascend_sim.course.grading.submissions import Notebook
from ascend_sim.course.grading.syllabus import GradedTask, Lesson
from ascend_sim.i18n import N_, joined, tr

_VAGUE_CAUSES = (None, Cause.EXCEPTION, Cause.WRONG_RESULT)
_STUB_CAUSES = (Cause.NOT_STARTED, Cause.UNFINISHED)
_NO_ANSWER = (GradeStatus.NOT_STARTED, GradeStatus.MISSING)
_IN_A_TEXT_CELL = N_("`{answer}` is in a text cell, which does not run. Make that a code cell.")
_NO_KERNEL = N_("In Ascend C, a kernel is declared `__global__ __aicore__ void {answer}(...)`.")
_AS_GIVEN = N_("`{answer}` is still as it was given.")
_STILL_RAISES = N_("Code cell {cell} still raises NotImplementedError at line {line}.")
_FILES_GIVEN = N_(
    "The grader gives a notebook only those files of the work folder that its code names. Keep "
    "the file beside the notebook, and write its name in quotes, with no full path."
)
_CELL_STOPPED = {
    Accident.TIME: N_("Code cell {cell} ran for over {limit:g} s, so it was left out."),
    Accident.MEMORY: N_("Code cell {cell} used over {limit:,} MB of memory, so it was left out."),
    Accident.DEATH: N_("Code cell {cell} killed the Python kernel, so it was left out."),
}
_CHECK_STOPPED = {
    Accident.TIME: N_("The check was stopped: your code ran for over {limit:g} s."),
    Accident.MEMORY: N_("The check was stopped: your code used over {limit:,} MB of memory."),
    Accident.DEATH: N_("The check was stopped: your code killed the Python kernel."),
}


def grade_notebook(
    notebook: Notebook, lesson: Lesson, seed: int, limits: Limits, kernel: NotebookKernel
) -> dict[str, Outcome]:
    """The outcome of each of the lesson's exercises, by id.

    Starting a kernel takes longer than a lesson's checks, so `kernel` may have run the same
    learner's other notebooks. What they left behind must cost no mark: a failure is tried afresh.
    """
    if notebook.is_untouched(lesson):
        outcomes = {task.id: _not_started(task) for task in lesson.tasks}
    else:
        was_used = kernel.is_running
        outcomes = NotebookRun(notebook, lesson, seed, limits).run(kernel)
        held = (outcomes[task.id] for task in lesson.tasks if not notebook.lacks(task))
        if was_used and any(map(_may_be_inherited, held)):
            kernel.stop()
            outcomes = NotebookRun(notebook, lesson, seed, limits).run(kernel)
    inert = {name for cell in notebook.cells for name in cell.inert_functions}
    for task in lesson.tasks:
        if task.answer in inert and outcomes[task.id].status in _NO_ANSWER:
            message = _IN_A_TEXT_CELL.text({"answer": task.answer})
            outcomes[task.id] = Outcome(GradeStatus.FAILED, message, cause=Accident.TEXT_CELL)
    return outcomes


def _may_be_inherited(outcome: Outcome) -> bool:
    """An endless loop is taken to be the notebook's own, and is not waited for twice."""
    is_a_loss = not outcome.passed and outcome.status is not GradeStatus.NOT_STARTED
    return is_a_loss and outcome.cause not in (Accident.TIME, Cause.STEP_LIMIT)


def _not_started(task: GradedTask) -> Outcome:
    return Outcome(GradeStatus.NOT_STARTED, str(not_started(task.id)))


def _stub_somewhere() -> Outcome:
    message = tr("A function that it calls still raises NotImplementedError.")
    return Outcome(GradeStatus.FAILED, message, cause=Cause.UNFINISHED)


def _stub_in(cell: NotebookCell, indent: str = "[ \t]*") -> Outcome | None:
    if not (stub := re.search(f"(?m)^{indent}raise NotImplementedError", cell.source)):
        return None
    line = cell.source.count("\n", 0, stub.end()) + 1
    message = _STILL_RAISES.text({"cell": cell.number, "line": line})
    return Outcome(GradeStatus.FAILED, message, cause=Cause.UNFINISHED)


def _cell_failed(cell: NotebookCell, error: CellError) -> Outcome:
    if error.raised == NotImplementedError.__name__:
        return _stub_in(cell, indent="") or _stub_in(cell) or _stub_somewhere()
    text = re.sub(r"\(\d+\.py, (line \d+)\)", r"(\1)", error.text)  # IPython's name for the cell
    problem = N_("Code cell {cell} raised {raised}: {error}", raised=error.raised, error=text)
    outcome = failed(problem.text({"cell": cell.number}), error.raised)
    if outcome.cause is Accident.INPUT:
        message = tr(
            "Code cell {cell} asks for input, and nobody is there to type.", cell=cell.number
        )
        return replace(outcome, message=message)
    return outcome


def _advised(outcome: Outcome) -> Outcome:
    if outcome.raised != FileNotFoundError.__name__:
        return outcome
    return replace(outcome, message=f"{outcome.message}\n{_FILES_GIVEN}")


def _lacks_a_name(outcome: Outcome) -> bool:
    return outcome.status is GradeStatus.MISSING or outcome.raised == NameError.__name__


class _OutOfTime(Exception):
    """The notebook as a whole has used up its time."""


class NotebookRun:
    """What is known about a notebook so far. It outlives the kernels that die on it."""

    def __init__(self, notebook: Notebook, lesson: Lesson, seed: int, limits: Limits) -> None:
        self._notebook, self._lesson, self._seed, self._limits = notebook, lesson, seed, limits
        self._steps = plan(notebook.cells, lesson)
        self._errors: dict[NotebookCell, Outcome] = {}  # what became of each cell that went wrong
        self._checked: dict[tuple[int, Check], Outcome] = {}  # by the step's place in the plan
        self._lacked_a_name: list[Check] = []
        self._seconds_left = TIMEOUTS_PER_NOTEBOOK * limits.seconds

    def run(self, kernel: NotebookKernel) -> dict[str, Outcome]:
        cause = Accident.DEATH
        unreached = tr("The notebook stopped its kernel over {limit} times.", limit=RESTARTS)
        for _ in range(1 + RESTARTS):
            try:
                kernel.begin(self._notebook.attachments)
                self._run_steps(kernel)
                break
            except Stopped as stopped:
                kernel.stop()
                cause = stopped.cause
                if self._is_finished():
                    break
            except _OutOfTime:
                seconds = TIMEOUTS_PER_NOTEBOOK * self._limits.seconds
                cause = Accident.TIME
                unreached = tr("The notebook ran for over {limit:g} s in all.", limit=seconds)
                break
        message = joined(unreached, tr("This exercise was not reached."))
        stop = Outcome(GradeStatus.STOPPED, message, cause=cause)
        return {task.id: _advised(self._outcome(task) or stop) for task in self._lesson.tasks}

    def _run_steps(self, kernel: NotebookKernel) -> None:
        # The course's imports and helpers come first, in case their cell was lost or moved.
        for source in self._lesson.setup():
            kernel.set_up(source)
        for place, step in enumerate(self._steps):
            if self._is_finished():
                return
            if isinstance(step, Check):
                self._check(kernel, place, step)
            else:
                self._run_cell(kernel, step)
        # A cell that stands above what it needs did work for the learner, who ran it later.
        for cell, error in list(self._errors.items()):
            if _lacks_a_name(error) and not self._is_finished():
                self._run_cell(kernel, cell)
        for place, check in self._checks():
            self._check(kernel, place, check)

    def _checks(self) -> list[tuple[int, Check]]:
        """Those of the plan, and one at the very end for each that lacked a name."""
        planned = [(n, step) for n, step in enumerate(self._steps) if isinstance(step, Check)]
        return planned + [(len(self._steps), check) for check in self._lacked_a_name]

    def _is_finished(self) -> bool:
        return not any(self._is_due(place, check) for place, check in self._checks())

    def _is_due(self, place: int, check: Check) -> bool:
        settled = any(o.passed and not o.could_be_faster for o in self._attempts(check.task))
        return not settled and (place, check) not in self._checked

    def _attempts(self, task: GradedTask) -> list[Outcome]:
        return [outcome for (_, check), outcome in self._checked.items() if check.task == task]

    def _run_cell(self, kernel: NotebookKernel, cell: NotebookCell) -> None:
        if cell in self._errors and self._errors[cell].status is GradeStatus.STOPPED:
            return
        if cell.is_compiled and not self._lesson.uses_cpp:  # no compiler was made ready
            return
        try:
            with self._clock():
                error = kernel.run(cell.source, cell.number or 0)
        except Stopped as stop:
            message = _CELL_STOPPED[stop.cause].text({"cell": cell.number, "limit": stop.limit})
            self._errors[cell] = Outcome(GradeStatus.STOPPED, message, cause=stop.cause)
            raise
        self._errors.pop(cell, None)
        if error:
            self._errors[cell] = _cell_failed(cell, error)

    def _check(self, kernel: NotebookKernel, place: int, check: Check) -> None:
        if not self._is_due(place, check):
            return
        try:
            with self._clock():
                outcome = kernel.judge(check.task.id, check.answer, self._seed)
        except Stopped as stop:
            message = _CHECK_STOPPED[stop.cause].text({"limit": stop.limit})
            outcome = Outcome(GradeStatus.STOPPED, message, cause=stop.cause, answer=check.answer)
            self._checked[place, check] = outcome
            raise
        self._checked[place, check] = outcome
        own = answer_cells(self._notebook.cells, check.task, self._lesson)
        if any(map(_lacks_a_name, [outcome, *self._errors_in(own)])):
            self._lacked_a_name.append(check)

    @contextmanager
    def _clock(self) -> Iterator[None]:
        if self._seconds_left <= 0:
            raise _OutOfTime
        started = time.monotonic()
        try:
            yield
        finally:
            self._seconds_left -= time.monotonic() - started

    def _errors_in(self, cells: list[NotebookCell]) -> list[Outcome]:
        return [error for cell, error in self._errors.items() if cell in cells]

    def _outcome(self, task: GradedTask) -> Outcome | None:
        """The best attempt, with what went wrong in its cells. None if it was never checked."""
        outcome = best(reversed(attempts)) if (attempts := self._attempts(task)) else None
        if outcome is None or outcome.passed:
            return outcome
        own = answer_cells(self._notebook.cells, task, self._lesson)
        begun = is_begun(self._notebook.cells, task, self._lesson)
        if self._lesson.uses_cpp and _lacks_a_name(outcome):  # such as that of an operator
            unbuilt = (each for each in self._errors.values() if each.raised in SETUP_ERRORS)
            outcome = next((unchecked(each.message) for each in unbuilt), outcome)
        if outcome.status is GradeStatus.UNCHECKED:
            return outcome if begun else _not_started(task)
        errors = self._errors_in(own)
        if own and own[-1].is_compiled:
            if not self._lesson.uses_cpp:
                return Outcome(GradeStatus.FAILED, str(WANTS_PYTHON), cause=Cause.WRONG_LANGUAGE)
            if outcome.status is GradeStatus.MISSING and not errors:
                message = joined(outcome.message, _NO_KERNEL.given(answer=task.answer))
                return Outcome(GradeStatus.FAILED, message, cause=Cause.WRONG_SIGNATURE)
        if outcome.cause is Cause.COMPILE_ERROR:  # the check has all of the cell's message
            errors = [error for error in errors if error.status is GradeStatus.STOPPED]
        is_a_stub = any(o.cause in _STUB_CAUSES for o in (*errors, outcome))
        if not begun and own:
            if is_a_stub:
                return _not_started(task)
            if outcome.status is GradeStatus.FAILED and outcome.answer == task.answer:
                message = f"{_AS_GIVEN.given(answer=task.answer)}\n{outcome.message}"
                return Outcome(GradeStatus.NOT_STARTED, message, answer=task.answer)
        elif outcome.status is GradeStatus.NOT_STARTED and not self._lesson.uses_cpp:
            stub = next(filter(None, map(_stub_in, reversed(own))), None)
            outcome = replace(stub or _stub_somewhere(), answer=outcome.answer)
        stopped = any(error.status is GradeStatus.STOPPED for error in errors)
        if outcome.raised == NameError.__name__:
            errors = self._errors_in(with_helpers(self._notebook.cells, own))
        if errors:
            status = GradeStatus.STOPPED if stopped else GradeStatus.FAILED
            message = "\n".join(each.message for each in (*errors, outcome))
            # An exception in a cell is often only the learner's own trial of a faulty answer.
            telling = (o for o in (*errors, outcome) if o.cause not in _VAGUE_CAUSES)
            main = next(telling, errors[0])
            return replace(main, status=status, message=message, answer=outcome.answer)
        return outcome
