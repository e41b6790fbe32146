"""Grading one notebook, so that an accident costs only the exercise concerned."""

from __future__ import annotations

import re
import time
from dataclasses import replace
from threading import Event
from typing import cast

from ascend_sim.course.grading.cells import Cell, code_of
from ascend_sim.course.grading.kernel import Kernel, Stopped
from ascend_sim.course.grading.limits import RESTARTS, TIMEOUTS_PER_NOTEBOOK, Limits
from ascend_sim.course.grading.outcomes import Outcome, Status, best
from ascend_sim.course.grading.plan import Check, answer_cells, plan
from ascend_sim.course.grading.submissions import Notebook
from ascend_sim.course.grading.syllabus import Lesson, Task


def grade_notebook(
    notebook: Notebook, lesson: Lesson, seed: int, limits: Limits, cancel: Event
) -> dict[str, Outcome]:
    """The outcome of each of the lesson's exercises, by id."""
    if notebook.is_untouched(lesson):
        return {task.id: _not_started(task) for task in lesson.tasks}
    return _Sitting(notebook, lesson, seed, limits).run(cancel)


def _not_started(task: Task) -> Outcome:
    return Outcome("not started", f"Exercise {task.id}: not started yet")


class _OutOfTime(Exception):
    pass


class _Sitting:
    """What is known about a notebook so far. It outlives the kernels that die on it."""

    def __init__(self, notebook: Notebook, lesson: Lesson, seed: int, limits: Limits) -> None:
        self._notebook, self._lesson, self._seed, self._limits = notebook, lesson, seed, limits
        self._steps = plan(notebook.cells, lesson)
        self._errors: dict[Cell, str] = {}  # what became of each cell that went wrong
        self._fatal: set[Cell] = set()
        self._verdicts: dict[tuple[int, Check], Outcome] = {}  # by the step's place in the plan
        self._lacked_a_name: list[Check] = []
        self._seconds_left = TIMEOUTS_PER_NOTEBOOK * limits.seconds

    def run(self, cancel: Event) -> dict[str, Outcome]:
        unreached = f"The notebook stopped its kernel over {RESTARTS} times."
        for _ in range(1 + RESTARTS):
            try:
                with Kernel(self._limits, cancel, self._notebook.modules) as kernel:
                    self._run_steps(kernel)
                break
            except Stopped:
                if self._is_finished():
                    break
            except _OutOfTime:
                seconds = TIMEOUTS_PER_NOTEBOOK * self._limits.seconds
                unreached = f"The notebook ran for over {seconds:g} s in all."
                break
        return {task.id: self._outcome(task, unreached) for task in self._lesson.tasks}

    def _run_steps(self, kernel: Kernel) -> None:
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
            if "NameError" in error and not self._is_finished():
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
        settled = any(o.passed and o.medal in ("", "gold") for o in self._attempts(check.task))
        return not settled and (place, check) not in self._verdicts

    def _attempts(self, task: Task) -> list[Outcome]:
        return [outcome for (_, check), outcome in self._verdicts.items() if check.task == task]

    def _run_cell(self, kernel: Kernel, cell: Cell) -> None:
        if cell in self._fatal:
            return
        started = self._start_clock()
        try:
            error = kernel.run(cell.source, cell.number or 0)
        except Stopped as stopped:
            self._fatal.add(cell)
            self._errors[cell] = f"{stopped}, so it was left out."
            raise
        finally:
            self._seconds_left -= time.monotonic() - started
        self._errors.pop(cell, None)
        if error.startswith("StdinNotImplementedError"):
            self._errors[cell] = "asks for input, and nobody is there to type."
        elif error:
            self._errors[cell] = "raised " + re.sub(r"\(\d+\.py, (line \d+)\)", r"(\1)", error)

    def _check(self, kernel: Kernel, place: int, check: Check) -> None:
        if not self._is_due(place, check):
            return
        started = self._start_clock()
        try:
            verdict = kernel.judge(check.task.id, check.answer, self._seed)
        except Stopped as stopped:
            message = f"The check was stopped: your code {stopped}."
            self._verdicts[place, check] = Outcome("stopped", message, answer=check.answer)
            raise
        finally:
            self._seconds_left -= time.monotonic() - started
        status = cast(Status, verdict["status"])
        medal = verdict.get("medal", "")
        self._verdicts[place, check] = Outcome(status, verdict["message"], medal, check.answer)
        if "is not defined" in verdict["message"] + self._accidents(check.task):
            self._lacked_a_name.append(check)

    def _start_clock(self) -> float:
        if self._seconds_left <= 0:
            raise _OutOfTime
        return time.monotonic()

    def _answer_cells(self, task: Task) -> list[Cell]:
        return answer_cells(self._notebook.cells, task, self._lesson)

    def _accidents(self, task: Task, lacking: str = "") -> str:
        """What went wrong in the cells that define the answer, or a name that it lacks."""
        own = self._answer_cells(task)
        return "".join(
            f"Code cell {cell.number} {error}\n"
            for cell, error in self._errors.items()
            if cell in own or lacking in cell.names
        )

    def _outcome(self, task: Task, unreached: str) -> Outcome:
        attempts = self._attempts(task)
        if not attempts:
            return Outcome("stopped", f"{unreached} This exercise was not reached.")
        outcome = best(reversed(attempts))
        if outcome.passed:
            return outcome
        own = self._answer_cells(task)
        if any(self._errors.get(cell, "").startswith("raised NotImplementedError") for cell in own):
            return _not_started(task)
        lacking = re.search(r"name '(\w+)' is not defined", outcome.message)
        if accidents := self._accidents(task, lacking[1] if lacking else ""):
            status: Status = "stopped" if self._fatal.intersection(own) else "failed"
            return replace(outcome, status=status, message=accidents + outcome.message)
        given = code_of(self._lesson.cells)
        is_as_given = own and all(cell.source.strip() in given for cell in own)
        if outcome.status == "failed" and outcome.answer == task.answer and is_as_given:
            message = f"`{task.answer}` is still as it was given.\n{outcome.message}"
            return replace(outcome, status="not started", message=message)
        return outcome
