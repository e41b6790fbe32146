"""Slower answers to lessons 02 to 06 keep the medal that their kind of answer is meant to earn.

Each one earned bronze or more in release 840fc75.
"""

import pytest

from ascend_sim.course import check, last_run
from ascend_sim.course.exercises import catalogue
from tests.support.answers import answer, edited, failed_check, given
from tests.support.thorough import one_quick_in

ONE_BUFFER = [", 2, tile", ", 1, tile"]
BARRIER = ["result, tile)", "result, tile); asc.pipe_barrier(asc.PipeID.PIPE_ALL)"]
ONE_REPEAT_AT_A_TIME = [
    "asc.div(tmp, h, tmp, n)",
    "for i in range(0, n, 32): asc.div(tmp[i:], h[i:], tmp[i:], min(32, n - i))",
    "asc.muls(tmp, tmp, buckets, n)",
    "for i in range(0, n, 32): asc.muls(tmp[i:], tmp[i:], buckets, min(32, n - i))",
    "asc.sub(h, h, tmp, n)",
    "for i in range(0, n, 32): asc.sub(h[i:], h[i:], tmp[i:], min(32, n - i))",
]
LAST_BLOCK_TAKES_THE_REST = [
    "asc.ceildiv(n, asc.get_block_num() * 32) * 32",
    "n // tile // asc.get_block_num() * tile",
    "min(first + share, n)",
    "n if asc.get_block_idx() == asc.get_block_num() - 1 else first + share",
]
SHORT_SCALAR_TAIL = [
    "asc.adds(dst, src, field * step, width)",
    "asc.adds(dst, src, field * step, width // 8 * 8)\n"
    "        for i in range(width // 8 * 8, width):\n"
    "            dst.set_value(i, src.get_value(i) + field * step)",
]


def aligned_panels(rows):
    return [
        "128, 96",
        f"{rows}, 32",
        "for row in range(asc.get_block_idx() * rows, n, asc.get_block_num() * rows):",
        "mine = range(asc.get_block_idx() * rows, n, asc.get_block_num() * rows)\n"
        "    store = asc.DataCopyExtParams(rows, 128, 0, 256, 0)\n"
        "    for row, column in ((row, column) for row in mine for column in (0, 32, 64)):",
        "[row * 128 :]",
        "[row * 128 + column :]",
        "data_copy(out_gm[row * 96 :], dst, rows * columns)",
        "data_copy_pad(out_gm[row * 96 + column :], dst, store)",
    ]


SLOWER = {
    "02.3 divides": (["h & 1023", "h % 1024", "(h >> 10) & 1023", "h // 1024 % 1024"], "bronze"),
    "03.4 short calls": (ONE_REPEAT_AT_A_TIME, "bronze"),
    "04.3 one small buffer": ([*ONE_BUFFER, "tile = 4096", "tile = 1024"], "bronze"),
    "05.3 uneven shares": (LAST_BLOCK_TAKES_THE_REST, "bronze"),
    "05.3 one small buffer": ([*ONE_BUFFER, "tile = 1024", "tile = 256"], "bronze"),
    "06.1 barrier": (BARRIER, "bronze"),
    "06.2 short scalar tail": (SHORT_SCALAR_TAIL, "bronze"),
    "06.3 small tiles": (["tile = 2048", "tile = 256"], "bronze"),
    "06.4 small aligned panels": (aligned_panels(64), "bronze"),
    "06.4 aligned panels": (aligned_panels(256), "silver"),
}


@pytest.mark.parametrize("name", one_quick_in(3, SLOWER))
def test_a_slower_answer_keeps_its_medal(name):
    exercise_id, (replacements, medal) = name.split()[0], SLOWER[name]
    assert check(exercise_id, edited(exercise_id, *replacements)).medal == medal

    # It meets the printed limit, and does not need the first release's costs.
    budget = catalogue()[exercise_id].budget
    assert last_run().cycles <= budget.bronze * budget.reference_cycles


@pytest.mark.parametrize(
    ("exercise_id", "illness"),
    [
        ("05.3", "scalar tail"),
        ("06.1", "division"),
        ("06.2", "scalar tail"),
        ("06.3", "imbalance"),
        ("06.4", "misalignment"),
    ],
)
def test_a_given_kernel_misses_bronze_for_the_reason_that_its_solution_names(exercise_id, illness):
    failed = failed_check(exercise_id, answer(given, exercise_id))
    assert failed.cause == "too-slow"
    assert failed.run.profile.verdict.bottleneck == illness
