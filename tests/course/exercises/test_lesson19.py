"""Lesson 19's kernels at other sizes and on other chips, its header, and what its prose says."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp, hashing
from ascend_sim.course.checks.kernels import awkward_keys
from ascend_sim.course.figures import lesson19 as figures
from tests.support.answers import answer, given
from tests.support.lessons import Lesson

EACH_CHIP = pytest.mark.parametrize("chip", figures.CHIPS)
SCAN = """
__global__ __vector__ void scan(GM_ADDR x, uint32_t n) {
    AscendC::TPipe pipe;
    course::InQueue inq;
    course::OutQueue outq;
    pipe.InitBuffer(inq, 1, n * 4);
    pipe.InitBuffer(outq, 1, n * 4);
    auto gm = course::GmTensor<int32_t>(x);
    course::Ints loaded = course::Load(inq, gm, n), sums = outq.AllocTensor<int32_t>();
    AscendC::Adds(sums, loaded, 0, n);
    inq.FreeTensor(loaded);
    course::Scan(pipe, sums, n);
    course::Store(outq, gm, sums, n);
}
"""


@pytest.fixture(scope="module")
def names():
    lesson = Lesson("19")
    lesson.run_until("void unique_a2")
    return lesson.names


@EACH_CHIP
@pytest.mark.parametrize(("n", "blocks"), [(0, 1), (1, 1), (129, 8), (5003, 1), (5003, 3)])
def test_the_ported_hash_is_fmix64(names, chip, n, blocks):
    keys, out = awkward_keys(np.random.default_rng(n), n), asc.empty(n, asc.int32)
    with asc.simulate(chip=chip):
        assert not names["hash_a2"][blocks](keys, out, n, 1024).warnings
    assert np.array_equal(out, hashing.fmix64(keys) % 1024)


@pytest.mark.parametrize(("n", "kinds"), [(64, 1), (64, 64), (192, 20), (2048, 5000)])
def test_unique_is_numpys(names, n, kinds):
    rng = np.random.default_rng(n)
    ids = rng.choice([0, 2**24, *rng.integers(0, 2**24, kinds)][:kinds], n).astype(np.int32)
    values, inverse = asc.empty((2, n), asc.int32)
    with asc.simulate(chip="910B"):
        assert not names["unique_a2"][1](ids, values, inverse, n).warnings
    expected = np.unique(ids, return_inverse=True)
    assert np.array_equal(values[: expected[0].size], expected[0])
    assert np.array_equal(inverse, expected[1])


def test_the_header_as_it_is_shown_compiles_and_scans():
    shown = figures.helper_source().text.removeprefix("```cpp\n").removesuffix("```")
    scan = cpp.compile(shown.replace("#pragma once", "") + SCAN).scan
    for n in (1, 2, 9, 64, 1000):
        x = np.random.default_rng(n).integers(-99, 99, n).astype(np.int32)
        expected = np.cumsum(x)
        with asc.simulate(chip="910B"):
            assert not scan[1](x, n).warnings
        assert np.array_equal(x, expected)


def test_one_helper_is_shown_with_its_comment():
    lines = figures.helper_source("ShiftDown").text.splitlines()
    assert lines[1].startswith("// dst = src >> bits") and lines[-2:] == ["}", "```"]
    with pytest.raises(ValueError, match="no helper 'load'; choose from .*Load"):
        figures.helper_source("load")


def test_the_table_has_the_gaps_that_the_prose_names():
    rows = [line.strip("| ").split(" | ") for line in figures.what_runs_where().text.splitlines()]
    lacks = {
        chip: {row[0].strip("`") for row in rows[4:] if row[column] != "yes"}
        for column, chip in enumerate(figures.CHIPS, 2)
    }
    both = {"Add", "BitwiseXor", "And", "Select", "AtomicAdd", "SIMT"}
    assert lacks["950"] == set()
    assert lacks["910B"] == both | {"CompareScalar LT", "Scatter"}
    assert lacks["310B"] == both | {"Sort", "DataCopyPad", "SyncAll"}


def test_a_small_batch_is_mostly_launch_and_start_up(names):
    with asc.simulate(chip="910B"):
        run = names["hash_a2"][8](names["keys"], names["out"], 1000, 2048)
    assert run.profile.verdict.bottleneck == "launch"


def test_the_kernel_to_be_ported_is_right_on_the_950():
    ids = np.random.default_rng(0).integers(0, 2**31, 20_001).astype(np.int32)
    out = asc.empty(ids.size, asc.int32)
    assert not answer(given, "19.2")[1](ids, out, ids.size, 2**30).warnings
    assert np.array_equal(out, np.where(ids < 2**30, ids, 0))
