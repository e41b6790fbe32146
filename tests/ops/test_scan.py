"""`ops.cumsum` against NumPy: integers exactly, floats against sums in float64."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import ops
from tests.support.id_patterns import PATTERNS, assert_same, clean, ids_of, on_both_chips, read_only
from tests.support.thorough import quick_and_thorough
from tests.support.vector_rig import sample

pytestmark = on_both_chips

TYPES = ["int32", "int64", "float32"]


def running(x, exclusive, dtype):
    sums = np.cumsum(np.concatenate([np.zeros(1, x.dtype), x]), dtype=dtype)
    return sums[:-1] if exclusive else sums[1:]


def check(x, cores=None, **settings):
    for exclusive in (False, True):
        with clean(**settings):
            got = ops.cumsum(read_only(x), exclusive, cores=cores)
        if x.dtype.kind == "i":
            assert_same(got, running(x, exclusive, x.dtype.name))
        else:
            assert (got.dtype, got.shape) == (np.float32, x.shape)
            error = np.abs(got - running(x, exclusive, np.float64))
            assert (error <= 1e-5 * running(np.abs(x), exclusive, np.float64)).all()


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize(
    "n",
    quick_and_thorough(
        [0, 1, 2, 7, 9, 64, 65, 1025, 2049, 4095, 4096, 4097],
        [127, 128, 129, 1024, 2047, 2048, 100_003],
    ),
)
@pytest.mark.parametrize("cores", quick_and_thorough([None, 3], [1, 8]))
def test_lengths_types_and_cores(dtype, n, cores):
    check(sample(dtype, n), cores, seed=n, auto_sync=cores != 3)


@pytest.mark.parametrize("dtype", TYPES)
def test_totals_that_span_tiles_themselves(dtype, small_ub):
    check(sample(dtype, 128 * 128 + 1), 3, chip=small_ub)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_carries_across_tiles_and_cores(pattern, small_ub):
    check(ids_of(pattern, 700), 3, chip=small_ub)


def test_rounding_errors_do_not_pile_up():
    check(np.full(2**20, 0.1, np.float32), cores=1)
    check(np.array([1e-9, 1e9, 1, -1e9], np.float32))


def test_an_infinity_spoils_only_what_follows_it():
    x = np.ones(600, np.float32)
    x[300] = np.inf
    assert_same(ops.cumsum(x, True, cores=3), running(x, True, np.float32))


def test_lists_and_strided_arrays():
    assert_same(ops.cumsum([]), np.array([], np.int64))
    assert_same(ops.cumsum([2**63 - 1, 1]), np.array([2**63 - 1, -(2**63)]))
    assert_same(ops.cumsum((0.5, 1)), np.array([0.5, 1.5], np.float32))
    check(sample("int32", 99)[::-2])
    check(sample("int32", 99).astype(">i4"))


@pytest.mark.parametrize(
    ("name", "bad"),
    [("x", np.ones(2, dtype)) for dtype in ("float64", "float16", "int16", "uint64", "bool")]
    + [("x", bad) for bad in ([[1]], [[1], []], ["a"], [2**64], 5, None)]
    + [("exclusive", "yes"), ("cores", 0), ("cores", 65)],
)
def test_refusals_name_the_argument(name, bad):
    with asc.simulate() as sim, pytest.raises((TypeError, ValueError), match=f"^{name} "):
        ops.cumsum(**{"x": [1], name: bad})
    assert sim.runs == []
