"""The project's check guides its stages, and what its solution says about speed is true."""

from collections import Counter

import pytest

from ascend_sim.course import check, last_run
from ascend_sim.trace.records import VectorCall
from tests.support.answers import answer, edited, failed_check, solved
from tests.support.lessons import Lesson

ONE_TILE = ["range(first, last, tile)", "[0]", "min(tile, last - start)", "n"]
ONE_BLOCK = ["asc.get_block_num()", "1", "asc.get_block_idx()", "0"]
ONE_BUFFER = [", 2, tile", ", 1, tile"]


@pytest.mark.parametrize(
    ("so_far", "stage", "cause"),
    [
        ([*ONE_TILE, *ONE_BLOCK, *ONE_BUFFER], "2 of 4: any length", "bounds"),
        ([*ONE_BLOCK, *ONE_BUFFER], "3 of 4: many blocks", "race"),
        (ONE_BUFFER, "4 of 4: speed", "technique"),
    ],
)
def test_each_step_of_the_plan_reaches_the_next_stage(so_far, stage, cause):
    error = failed_check("05.5", edited("05.5", *so_far))
    assert f"stage {stage}" in str(error) and error.cause == cause


def test_the_lessons_kernel_does_not_solve_the_project():
    lesson = Lesson("05")
    for text in ("import numpy", "def set_up", "def scalar_tail", "def hash_tile", "CHUNK = "):
        lesson.run(lesson.find(text))
    lesson.run(lesson.find("def hash_all"))
    hash_all = lesson.names["hash_all"]
    error = failed_check("05.5", lambda keys, out, n, buckets, seed: hash_all(keys, out, n, 4096))
    assert "stage 1 of 4" in str(error) and "1,024 buckets" in str(error)


def test_the_division_costs_more_than_the_whole_hash():
    check("05.5", answer(solved, "05.5"))
    run, busy = last_run(), Counter()
    for call in (record for record in run.trace if isinstance(record, VectorCall)):
        part = "fmix64" if call.site.place == "hash.py" else call.op
        busy[part] += run.timeline.end[call.serial] - run.timeline.start[call.serial]
    assert busy["div"] > busy["fmix64"] > 0 and run.ratios["vec"] > 0.9
