"""Where a notebook's checks run, and what its accidents cost."""

from dataclasses import replace
from datetime import datetime
from itertools import count
from threading import Event
from types import SimpleNamespace

import pytest

from ascend_sim.course.grading import limits, marking, runner, syllabus
from ascend_sim.course.grading.cells import NotebookCell, read_cells
from ascend_sim.course.grading.kernel import NotebookKernel
from ascend_sim.course.grading.outcomes import Accident, GradeStatus
from ascend_sim.course.grading.plan import Check, plan
from ascend_sim.course.grading.submissions import Notebook, Submission
from tests.support.classroom import FIRST, NAME, RIGHT_1, SECOND, notebook
from tests.support.thorough import quick_and_thorough


def graded(*notebooks):
    (tour,) = syllabus.select(["00,core"])
    with NotebookKernel(limits.Limits(), Event()) as kernel:
        return [runner.grade_notebook(each, tour, 0, limits.Limits(), kernel) for each in notebooks]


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
    (outcomes,) = graded(work)
    assert outcomes[FIRST].passed
    assert words in outcomes[SECOND].message
    assert (outcomes[SECOND].status, outcomes[SECOND].cause) == (GradeStatus.STOPPED, cause)


def answer(*cells, **attachments):
    files = tuple((f"{name}.py", text.encode()) for name, text in attachments.items())
    return Notebook(NAME, datetime.now(), read_cells(notebook(list(cells))), files)


@pytest.mark.parametrize(
    "damage",
    quick_and_thorough(
        ["asc.jit = None", "np.zeros = np.ones = 0"], ["import builtins; builtins.range = None"]
    ),
)
def test_what_one_notebook_breaks_costs_the_next_nothing(damage):
    _, after = graded(answer(RIGHT_1, damage), answer(RIGHT_1))
    assert after[FIRST].passed and after[SECOND].passed


def test_a_notebook_gains_nothing_from_the_one_before(tmp_path):
    note = f"import os; print(os.getpid(), file=open({str(tmp_path / 'pids')!r}, 'a'), flush=True)"
    before = answer(note, "import mine; helper = 1; open('litter', 'w')", RIGHT_1, mine="x = 1")
    is_clean = "assert 'helper' not in globals() and not os.path.exists('litter') and mine.x == 2"
    _, after = graded(before, answer(note, f"import mine\n{is_clean}\n{RIGHT_1}", mine="x = 2"))
    assert after[FIRST].passed
    first, second = (tmp_path / "pids").read_text(encoding="utf-8").split()
    assert first == second


def test_no_two_learners_share_a_kernel():
    lessons = syllabus.select(["00"])
    work = {name: [answer(f"x = {name!r}, {n}") for n in range(3)] for name in "abc"}
    learners = [Submission(name, notebooks={lessons[0].stem: work[name]}) for name in work]
    for jobs in (1, 2, 7):
        batches = [
            [each for _, each, _ in b] for b in marking._batches(learners, lessons, {}, jobs)
        ]
        assert sum(map(len, batches)) == 9 and len(batches) >= jobs
        assert all(any(set(batch) <= set(work[name]) for name in work) for batch in batches)
