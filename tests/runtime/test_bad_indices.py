"""An index that is not a whole number gets the fix for what it is, wherever it is used."""

import pytest

import ascend_sim as asc
from tests.support.snippets import blocks, cpu, threads

PLACES = {
    "thread load": (threads, "y[t] = x[{}]"),
    "thread store": (threads, "y[{}] = 1"),
    "thread in UB": (threads, "asc.static_ub(asc.int32, 8)[{}] = 1"),
    "address": (threads, "simt.atomic_add(y + ({}), 1)"),
    "get_value": (blocks, "X.get_value(({}))"),
    "view": (blocks, "v = X[{}]"),
    "AI CPU": (cpu, "y[0] = x[{}]"),
}
INDICES = {
    "1 / 2": "divide with //",
    "1, 2": "i * columns + j",
    "[0, 1]": "one element at a time",
    "x": "Read an element of it first",
    "'0'": "pass an integer",
}


@pytest.mark.parametrize(("index", "fix"), INDICES.items())
@pytest.mark.parametrize(("launch", "line"), PLACES.values(), ids=PLACES)
def test_the_fix_fits_what_was_given(launch, line, index, fix):
    with pytest.raises(asc.KernelError) as caught:
        launch(line.format(index))
    cure = caught.value.finding.cure
    assert caught.value.kind == "operand" and fix in cure
    assert ("//" in cure) == ("//" in fix)


def test_a_view_is_not_taken_for_a_value():
    with pytest.raises(asc.KernelError, match="get_value"):
        blocks("v = X[X[0]]")
