"""What there is to grade, and which lesson a notebook belongs to."""

import pytest

from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading import syllabus
from ascend_sim.course.grading.cells import read_cells
from tests.support.classroom import NAME, bare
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
        (["Core，00-01"], "00.1 00.2 01.1 01.2 01.3"),
    ],
)
def test_only_picks_lessons_and_exercises(only, expected):
    assert ids(*only) == expected.split()


@pytest.mark.parametrize("part", ["exercises", "solutions", "notebooks"])
def test_a_notebook_is_known_by_its_content(part):
    for lesson in syllabus.lessons():
        cells = read_cells((ROOT / part / f"{lesson.stem}.ipynb").read_bytes())
        assert syllabus.lesson_of(cells, NAME) is (None if part == "notebooks" else lesson)


def test_a_scratch_notebook_is_no_lessons():
    assert syllabus.lesson_of(read_cells(bare("def find(): pass")), "Untitled.ipynb") is None
