"""Every modelled time that docs/fidelity.md shows is the one that the simulator gives now."""

import pytest

from benchmarks.fidelity import page
from benchmarks.fidelity.comparison import ROWS, compare


@pytest.mark.parametrize("saved", page.saved(), ids=lambda result: result.id)
def test_a_saved_result_is_current(saved):
    now = compare(ROWS[saved.id])
    assert page.cells(now) == page.cells(saved), "run python -m benchmarks.fidelity"
