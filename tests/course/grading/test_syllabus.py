"""What there is to grade, and which lesson a notebook belongs to."""

import pytest

from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading import syllabus
from ascend_sim.course.grading.cells import read_cells
from tests.support.classroom import CHECK_1, NAME, RIGHT_1, RIGHT_2, bare, load
from tests.support.solutions import ROOT


def ids(*only):
    return [task.id for lesson in syllabus.select(only) for task in lesson.tasks]


def test_every_exercise_of_the_catalogue_is_graded():
    assert ids() == list(catalogue())
    assert ids("core") == [name for name, exercise in catalogue().items() if exercise.core]


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        (["0"], "00.1 00.2 00.3"),
        (["00_tour.ipynb", "3.2"], "00.1 00.2 00.3 03.2"),
        (["project"], "05.5 09.5 13.5 15.4"),
        (["drill,extra", "03"], "03.4 03.5 03.6"),
        (["Core，00-01"], "00.1 00.2 01.1 01.2 01.3"),
    ],
)
def test_only_picks_lessons_and_exercises(only, expected):
    assert ids(*only) == expected.split()


@pytest.mark.parametrize("part", ["exercises", "solutions", "notebooks"])
def test_a_notebook_is_known_by_its_content(part):
    for lesson in syllabus.lessons():
        cells = read_cells((ROOT / part / f"{lesson.stem}.ipynb").read_bytes())
        assert syllabus.lessons_in(cells, NAME) == ([] if part == "notebooks" else [lesson])


def test_a_scratch_notebook_is_no_lessons():
    assert syllabus.lessons_in(read_cells(bare("def find(): pass")), "Untitled.ipynb") == []


def numbers(*cells, name="a.ipynb"):
    return [lesson.number for lesson in syllabus.lessons_in(read_cells(bare(*cells)), name)]


def test_a_notebook_is_known_by_its_exercises_whatever_else_was_pasted_in():
    for lesson in syllabus.lessons():
        taught, given = (
            load(p, f"{lesson.stem}.ipynb")["cells"] for p in ("notebooks", "exercises")
        )
        assert numbers(*taught, *given) == [lesson.number]
        assert numbers(*given, load("notebooks")["cells"][0]) == [lesson.number]
    assert numbers(load("notebooks")["cells"][0], RIGHT_1, RIGHT_2) == ["00"]


def test_a_notebook_may_hold_the_exercises_of_several_lessons():
    assert numbers(CHECK_1, 'check("03.2", f)') == ["00", "03"]
