"""The judge of plain functions."""

import sys

import numpy as np
import pytest

from ascend_sim.course import CheckFailed
from ascend_sim.course.checks.functions import check_function


def test_a_failure_is_shrunk_to_the_elements_that_cause_it():
    cases = [{"x": np.arange(1000), "y": list(range(1000))}]

    def wrong(x, y):
        return x + (x == 613) * (20 in y)

    with pytest.raises(CheckFailed) as caught:
        check_function(wrong, lambda x, y: x, cases, shrink=["x", "y"])
    assert "y = [20, 613]\nresult[1] is 614; expected 613." in str(caught.value)


def test_an_error_shows_the_line_and_no_path():
    def broken(x):
        return 1 // x

    with pytest.raises(CheckFailed, match=r"x = 0\n.*ZeroDivision.*\n.*return 1 // x") as caught:
        check_function(broken, lambda x: 1, [{"x": 1}, {"x": 0}])
    assert "test_functions" not in str(caught.value)


def test_plain_numbers_are_compared_by_value():
    check_function(lambda x: np.float64(x + 0.2), lambda x: 0.3, [{"x": 0.1}])
    with pytest.raises(CheckFailed, match="result is 0.31; expected 0.3"):
        check_function(lambda x: 0.31, lambda x: 0.3, [{"x": 0.1}])
    with pytest.raises(CheckFailed, match="the str '3'; expected 3"):
        check_function(lambda: "3", lambda: 3, [{}])


def test_an_endless_loop_is_stopped_and_tracing_is_put_back():
    def endless(x):
        while x:
            x += 1

    before = sys.gettrace()
    with pytest.raises(CheckFailed, match="never ends"):
        check_function(endless, lambda x: 0, [{"x": 1}])
    assert sys.gettrace() is before


def test_a_whole_number_must_be_exact():
    check_function(lambda: 1000.0, lambda: 1000, [{}])
    with pytest.raises(CheckFailed, match="expected 1000"):
        check_function(lambda: 1000.0000001, lambda: 1000, [{}])


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        (lambda x: x.astype(np.uint64).__itruediv__(3), "`/` gives floats"),
        (lambda x: x.__iadd__(np.ones(2, np.uint64)), "An in-place operation"),
        (lambda x: x ^ np.ones(2, np.uint64), "integers of one kind"),
        (lambda x: x * 2**63, "Convert the array to uint64"),
        (lambda x: x.astype(np.uint64) * -1, "value % 2**64"),
    ],
)
def test_numpys_errors_about_types_get_advice(line, advice):
    with pytest.raises(CheckFailed) as caught:
        check_function(line, lambda x: x, [{"x": np.arange(2)}])
    assert advice in str(caught.value)


def test_another_type_error_gets_no_advice_about_types():
    with pytest.raises(CheckFailed) as caught:
        check_function(lambda x: len(3), lambda x: x, [{"x": np.arange(2)}])
    assert "uint64" not in str(caught.value)
