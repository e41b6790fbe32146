"""Lesson 09's stages on the cases of its questions, and the stages of its project's check."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import datasets
from ascend_sim.course.questions.lesson09 import QUESTIONS
from tests.support.answers import edited, failure
from tests.support.lessons import Lesson

FREE = "inverseq.free_tensor(whole_inverse)"


@pytest.fixture(scope="module")
def names():
    lesson = Lesson("09")
    lesson.run_until("def distinct_values")
    return lesson.names


@pytest.mark.parametrize(
    ("number", "ids", "row"), [(0, [8, 3, 8, 5], "inverse"), (1, [1, 1, 1, 2, 3, 3, 3], "counts")]
)
def test_the_questions_on_one_tile(names, number, ids, row):
    rows = names["one_tile"].run(ids, *names["UNIQUE"])
    assert QUESTIONS[number].right.text == f"`{rows[row].tolist()}`"


def test_a_run_may_cover_whole_tiles(names):
    keys = np.sort(datasets.zipf_ids(1000, 300, exponent=1.5))
    values, counts = np.unique(keys, return_counts=True)
    out, total = asc.empty(1000, asc.int64), np.zeros(1, np.int64)
    names["distinct_values"][1](keys, out, total, 1000, 64, True)
    assert counts.max() > 3 * 64 and np.array_equal(out[: total[0]], values)


def test_the_project_reports_an_early_stage_before_a_smaller_case_of_a_later_one():
    no_inverse = "store(inverseq, gm_tensor(inverse, n), whole_inverse, n)", FREE
    runs_cut_at_tiles = "min(tile + 1, n - start)", "count"
    assert "Stage 1 is right. Stage 2" in failure("09.5", edited("09.5", *no_inverse))
    message = failure("09.5", edited("09.5", *no_inverse, *runs_cut_at_tiles))
    assert "Stage 1, `values` and `total`, is not right" in message and "twice" in message
