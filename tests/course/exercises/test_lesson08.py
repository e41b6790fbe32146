"""Lesson 08's tables and questions are what the simulator gives."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course import helpers
from ascend_sim.course.figures.lesson08 import Steps
from ascend_sim.course.questions.lesson08 import QUESTIONS
from tests.support.lessons import Lesson

STEPS = Steps(helpers.scan_space, helpers.add_shifted)


def test_the_table_of_doubling():
    assert STEPS.record([3, 1, 4, 1, 5, 9, 2, 6], [1, 2, 4])[1:].tolist() == [
        [3, 4, 5, 5, 6, 14, 11, 8],
        [3, 4, 8, 9, 11, 19, 17, 22],
        [3, 4, 8, 9, 14, 23, 25, 31],
    ]


@pytest.mark.parametrize("values", [[5], [2, 0, 3], range(13)])
def test_any_number_of_own_values_is_scanned(values):
    assert np.array_equal(STEPS.record(values, [1, 2, 4, 8, 16])[-1], np.cumsum(values))


def test_the_question_on_too_few_steps():
    assert QUESTIONS[1].right.text == str(STEPS.record([1] * 16, [1, 2, 4])[-1, -1])


def test_the_question_on_a_block_that_skips_the_barrier():
    lesson = Lesson("08")
    lesson.run_until("def with_barrier")
    with pytest.raises(asc.KernelError) as caught:
        lesson.edit("    asc.sync_all()", "    if block == 0: return 0\n    asc.sync_all()")
    assert caught.value.kind == "deadlock"
