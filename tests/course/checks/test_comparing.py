"""The comparer that every judge uses."""

import numpy as np
import pytest

from ascend_sim.course.checks.comparing import Tolerance, compare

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


def test_a_stated_tolerance_adds_its_absolute_and_relative_parts():
    wanted, allowed = np.array([0, 1000.0]), Tolerance(absolute=0.5, relative=0.001)
    assert compare("y", wanted + [0.5, -1.5], wanted, tolerance=allowed) is None
    for errors in ([0.51, 0], [0, -1.51], [np.nan, 0], [0, np.inf]):
        assert compare("y", wanted + errors, wanted, tolerance=allowed)


def test_a_miss_shows_its_input_its_error_and_the_limit():
    got, wanted = np.float16([1, 2.5]), np.float16([1, 2])
    inputs = {"x": np.float16([7, 8]), "table": np.ones(3)}
    assert compare("y", got, wanted, tolerance=Tolerance(0.01, 0.1), inputs=inputs).text == (
        "y[1] is 2.5; expected 2.0. It was computed from x[1] = 8.0. Its error is 0.5, and the "
        "limit is 0.01 + 0.1 × |expected| = 0.21. Wrong elements: 1 of 2."
    )
