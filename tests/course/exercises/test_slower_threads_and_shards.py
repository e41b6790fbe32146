"""Slower answers to lessons 11 to 15 keep the medals that they earned at release 840fc75."""

import pytest

from ascend_sim.course import check, last_run
from ascend_sim.course.exercises import catalogue
from tests.support.answers import edited
from tests.support.clean_runs import no_warnings
from tests.support.thorough import thorough

SLOWER = {
    "416 threads": ("11.3", "copy_rows, 2048", "copy_rows, 416", "bronze"),
    "1,024 threads": ("11.3", "copy_rows, 2048", "copy_rows, 1024", "silver"),
    "some needless swaps": ("12.3", "found == EMPTY:", "found == EMPTY or i % 13 == 0:", "bronze"),
    "a swap at each collision": ("12.3", "found == EMPTY:", "found != key:", "silver"),
    "fewer warps": ("13.3", "fetch, 1024", "fetch, 416", "bronze"),
    "64 hot counters": ("14.3", "COUNTERS = 1024", "COUNTERS = 64", "bronze"),
    "256 hot counters": ("14.3", "COUNTERS = 1024", "COUNTERS = 256", "silver"),
    "two pieces in a line": ("15.3", "APART = 8", "APART = 4", "bronze"),
}

STATIC_ARRAYS = """\
    tile_rows = asc.static_ub(asc.int32, TILE)
    tile_weights = asc.static_ub(asc.float32, TILE)
"""
BUFFERS_OF_A_PIPE = """\
    pipe, buffers = asc.TPipe(), [asc.TBuf(asc.TPosition.VECCALC) for _ in range(2)]
    for buffer in buffers:
        pipe.init_buffer(buffer, 4 * TILE)
    tile_rows, tile_weights = buffers[0].get(asc.int32), buffers[1].get(asc.float32)
"""


@thorough
@pytest.mark.parametrize(("exercise_id", "old", "new", "medal"), SLOWER.values(), ids=SLOWER)
def test_a_slower_answer_keeps_its_medal(exercise_id, old, new, medal):
    result = check(exercise_id, edited(exercise_id, old, new))
    assert result.medal == medal
    # It meets today's limit, with no help from the costs of the first release.
    budget = catalogue()[exercise_id].budget
    assert last_run().cycles <= budget.bronze * budget.reference_cycles


def test_a_hybrid_answer_with_a_pipe_gets_no_warning():
    """The check asks for no dynamic UB, which does no harm to buffers below the Data Cache."""
    with no_warnings():
        check("11.4", edited("11.4", STATIC_ARRAYS, BUFFERS_OF_A_PIPE))
