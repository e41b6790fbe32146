"""The comparer that every judge uses."""

import numpy as np
import pytest

from ascend_sim.course.checks.comparing import compare

WANTED = np.array([[1, 2], [3, 4]])
WRONG = np.array([[1, 2], [9, 9]])
COUNT = " Wrong elements: 2 of 4."


@pytest.mark.parametrize(
    ("got", "options", "text"),
    [
        (WANTED.ravel(), {}, "y has shape (4,); expected shape (2, 2)."),
        (WANTED.astype(np.int8), {}, "y has type int8; expected int64."),
        (WRONG, {}, f"y[1, 0] is 9; expected 3.{COUNT}"),
        (WRONG, {"before": WANTED}, f"y[1, 0] is 9; expected 3.{COUNT}"),
        (WRONG, {"before": WRONG}, f"y[1, 0] is still 9; expected 3.{COUNT}"),
        (
            WRONG,
            {"before": WRONG, "before_was_junk": True},
            f"y[1, 0] was never written; expected 3.{COUNT}",
        ),
    ],
)
def test_the_first_difference_is_named(got, options, text):
    assert compare("y", got, WANTED, **options).text == text


def test_floats_are_exact_unless_a_tolerance_is_given():
    near, one = np.array([1 + 1e-12]), np.ones(1)
    assert compare("y", near, one, tolerance=1e-9) is None
    assert compare("y", near, one).text == "y[0] is 1.000000000001; expected 1.0."
