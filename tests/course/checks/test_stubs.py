"""A check says "not started" only of what was not started."""

import pytest

from ascend_sim.course import CheckFailed, check
from tests.support.classroom import RIGHT_1, SETUP, STUB_1, first_with
from tests.support.solutions import run_source

RAISE = "raise NotImplementedError"


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (STUB_1, None),
        (first_with('"""Later."""', "# a plan", RAISE), None),
        (first_with("total = n + offset", RAISE), 4),
        (f"{RIGHT_1}\n    {RAISE}", len(RIGHT_1.splitlines()) + 1),
        (f"def helper():\n    {RAISE}\n{first_with('helper()')}", 2),
    ],
)
def test_a_stubs_line_below_the_learners_code_is_named(source, line):
    names = {"__name__": "__main__"}
    run_source(SETUP, names, "<setup>")
    run_source(source, names, "<answer>")
    with pytest.raises(CheckFailed) as failure:
        check("00.1", names["move_rows"])
    assert failure.value.cause == ("unfinished" if line else "not-started")
    assert (f"NotImplementedError at line {line}." in str(failure.value)) == bool(line)
