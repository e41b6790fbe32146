"""Lesson 07's kernel is a translation of its NumPy stage, and its questions are true."""

import numpy as np
import pytest

from ascend_sim.course.questions.lesson07 import QUESTIONS
from tests.support.lessons import Lesson
from tests.support.pictures import words


@pytest.fixture(scope="module")
def lesson():
    lesson = Lesson("07")
    lesson.run_until("def careless_exchange")
    return lesson


def test_the_kernel_and_numpy_draw_the_same_network(lesson):
    (*_, by_numpy), (*_, by_kernel) = (
        lesson.run(lesson.find(call)) for call in ("draw_numpy_network(eight", ".draw_keys(")
    )
    assert "the keys are sorted" in words(by_kernel.shown)
    assert by_kernel.shown.png() == by_numpy.shown.png()


def test_the_question_on_one_stage(lesson):
    after = lesson.names["numpy_stage"](np.array([4, 1, 3, 2]), 3)
    assert QUESTIONS[0].right.text == f"`{after.tolist()}`"


def test_the_question_on_a_tie(lesson):
    def lost():
        return words(lesson.names["network"].draw([7, 7], lesson.names["careless_exchange"]))

    assert "loses the key 7 from position 0" in lost()
    lesson.edit("keys, w.their_keys, LT", "keys, w.their_keys, asc.CMPMODE.LE")
    assert "loses the key 7 from position 1" in lost() and QUESTIONS[2].right.text == "0 and 0"
