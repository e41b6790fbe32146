"""The mark, the tables and the names of the feedback pages."""

from pathlib import Path

import pytest

from ascend_sim.course.grading import results, syllabus, tables
from ascend_sim.course.grading.marks import Marked
from ascend_sim.course.grading.outcomes import GradeStatus, Outcome, best
from ascend_sim.course.grading.submissions import Submission


def test_the_best_medal_counts_and_only_core_exercises_make_the_mark():
    bronze, silver = (Outcome(GradeStatus.PASSED, "", medal) for medal in ("bronze", "silver"))
    failed = Outcome(GradeStatus.FAILED, "")
    assert best([failed, bronze, silver, bronze]) is silver
    first, second, extra = syllabus.lessons()[0].tasks
    marked = Marked(Submission("a"), {first: silver, second: failed, extra: bronze})
    assert (marked.mark, marked.score()) == (50, ("1 of 2", "1 of 1", "", "", "1 silver, 1 bronze"))
    assert Marked(Submission("a"), {extra: bronze}).mark == 100


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t =1", "\r=1", "＝1", "a;=1"])
def test_no_cell_starts_a_formula(text):
    row = tables.grades_csv(
        [
            Marked(
                Submission(text),
                {syllabus.lessons()[0].tasks[0]: Outcome(GradeStatus.FAILED, text)},
            )
        ]
    )
    cells = row.splitlines()[1].replace(";", ",").split(",")
    assert sum(cell.startswith("'") for cell in cells) == 2


def test_feedback_pages_get_distinct_names_that_any_system_accepts():
    paths = results.feedback_paths(["a", "A", "../b", "con", "c?", "c*"])
    assert [Path(p).stem for p in paths.values()] == ["a", "A_", "_b", "_con", "c_", "c__"]
