"""Where a notebook's checks run, and what its accidents cost."""

from dataclasses import replace
from datetime import datetime
from itertools import count
from threading import Event
from types import SimpleNamespace

import pytest

from ascend_sim.course.grading import limits, runner, syllabus
from ascend_sim.course.grading.cells import NotebookCell, read_cells
from ascend_sim.course.grading.outcomes import Accident, GradeStatus
from ascend_sim.course.grading.plan import Check, plan
from ascend_sim.course.grading.submissions import Notebook
from tests.support.classroom import FIRST, NAME, SECOND, notebook


def test_two_exercises_with_one_name_are_each_checked_on_their_own_answer():
    cells = tuple(
        NotebookCell(source, None if source.startswith("#") else number)
        for number, source in enumerate(
            [
                "## 00.1",
                "def f(): 1",
                'check("00.1", f)',
                "## 00.2",
                "def f(): 2",
                'check("00.2", f)',
            ]
        )
    )
    tour = syllabus.lessons()[0]
    lesson = replace(tour, cells=cells, tasks=tuple(replace(t, answer="f") for t in tour.tasks[:2]))
    for kept in (cells, tuple(cell for cell in cells if not cell.checks)):
        steps = [s.task.id if isinstance(s, Check) else s.source for s in plan(kept, lesson)]
        assert [s for s in steps if "check" not in s] == ["def f(): 1", FIRST, "def f(): 2", SECOND]


@pytest.mark.parametrize(
    ("limit", "value", "cell", "words", "cause"),
    [
        (
            "RESTARTS",
            1,
            "import os; os._exit(1)",
            "stopped its kernel over 1 times",
            Accident.DEATH,
        ),
        (
            "time",
            SimpleNamespace(monotonic=count(step=60).__next__),
            "pass",
            "over 360 s in all",
            Accident.TIME,
        ),
    ],
)
def test_a_notebook_is_given_up_in_the_end(monkeypatch, limit, value, cell, words, cause):
    monkeypatch.setattr(runner, limit, value)
    work = Notebook(NAME, datetime.now(), read_cells(notebook(second=[cell] * 3)))
    outcomes = runner.grade_notebook(work, *syllabus.select(["00"]), 0, limits.Limits(), Event())
    assert outcomes[FIRST].passed
    assert words in outcomes[SECOND].message
    assert (outcomes[SECOND].status, outcomes[SECOND].cause) == (GradeStatus.STOPPED, cause)
