"""`ops.sort` and `ops.unique` against NumPy."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import ops
from tests.support.id_patterns import HIGH, LOW, PATTERNS, assert_same, clean, ids_of, on_both_chips
from tests.support.thorough import one_quick_in, quick_and_thorough, thorough
from tests.support.vector_rig import sample, types

pytestmark = on_both_chips


def check_sort(keys, cores=None, **settings):
    wide = np.array(keys, np.int64)
    with clean(**settings):
        in_order, order = ops.sort(keys, cores=cores)
    assert_same(in_order, np.sort(wide))
    assert_same(order, np.argsort(wide, kind="stable"))


def check_unique(ids, cores=None, **settings):
    wanted = np.unique(np.array(ids, np.int64), return_inverse=True, return_counts=True)
    with clean(**settings):
        got = ops.unique(ids, cores=cores)
    for ours, theirs in zip(got, wanted, strict=True):
        assert_same(ours, theirs)


both = pytest.mark.parametrize("check", [check_sort, check_unique])


@both
@pytest.mark.parametrize(
    "n",
    quick_and_thorough(
        [0, 1, 2, 3, 31, 33, 63, 64, 65, 2048, 2049, 4097],
        [32, 511, 512, 513, 2047, 4095, 4096, 8192, 8193],
    ),
)
def test_lengths_around_a_repeat_and_a_tile(check, n):
    check(ids_of("near 10^18", n), cores=1)
    check(ids_of("extremes", n))


@both
@pytest.mark.parametrize("pattern", one_quick_in(3, PATTERNS))
@pytest.mark.parametrize("cores", quick_and_thorough([3], [1, 8]))
def test_patterns_across_tiles_and_cores(check, pattern, cores, small_ub):
    check(ids_of(pattern, 321), cores, chip=small_ub, seed=cores)


@pytest.mark.parametrize("seed", quick_and_thorough(range(4), range(4, 12)))
def test_random_lengths_patterns_and_cores(seed, chip):
    rng = np.random.default_rng(seed)
    ids = ids_of(rng.choice(list(PATTERNS)), int(rng.integers(1, 3000)))
    for check in (check_sort, check_unique):
        check(ids, int(rng.integers(1, chip.cores + 1)), seed=seed, auto_sync=bool(seed % 2))


@thorough
def test_100_003_ids():
    check_sort(ids_of("extremes", 100_003), cores=3)
    check_unique(ids_of("zipf", 100_003), cores=8)


@both
@pytest.mark.parametrize("dtype", types("i8 u8 i16 u16 i32 u32 i64"))
def test_narrow_and_strided_keys_are_left_untouched(check, dtype):
    keys = sample(dtype, 40)
    for view in (keys, keys[::-2], keys.astype(keys.dtype.newbyteorder()), keys.tolist()):
        check(view)
    assert np.array_equal(keys, sample(dtype, 40))


@both
def test_other_sequences(check):
    for keys in ([], (5, 4), range(3, -3, -1), [HIGH, LOW], np.array([HIGH, 0], np.uint64)):
        check(keys)


@pytest.mark.parametrize(("operator", "name"), [(ops.sort, "keys"), (ops.unique, "ids")])
@pytest.mark.parametrize(
    ("error", "bad"),
    [(TypeError, bad) for bad in ([1.0], np.ones(2, np.float32), np.ones(0), ["a"], [True], None)]
    + [(ValueError, bad) for bad in ([[1]], 5, [-1, 2**63], np.array([1, 2**63], np.uint64))],
)
def test_refusals_name_the_argument(operator, name, error, bad):
    with asc.simulate() as sim, pytest.raises(error, match=name):
        operator(bad)
    assert sim.runs == []


@pytest.mark.parametrize("operator", [ops.sort, ops.unique])
def test_bad_cores(operator):
    for keys in ([], [2, 1]):
        for cores in (0, 65, 2.0):
            with pytest.raises((TypeError, ValueError), match="cores"):
                operator(keys, cores=cores)


def test_the_step_budget_grows_with_the_input_unless_the_caller_sets_one(monkeypatch, small_ub):
    monkeypatch.setattr("ascend_sim.ops.host.DEFAULT_MAX_STEPS", 0)
    ids, rows = ids_of("all equal", 9000), np.ones((9000, 3), np.float32)
    check_unique(ids)
    check_unique(ids_of("random", 3000), cores=1)
    check_unique(ids[:500], chip=small_ub)
    assert ops.cumsum(ids, cores=1)[-1] == 63_000 and ops.hash_bucket(ids[:99], 7, 1, 1).max() < 7
    assert ops.embedding_lookup(rows, ids[:500]).sum() == 1500
    assert ops.sparse_update(rows, range(500), rows[:500], 1).sum() == 3 * 8500
    with asc.simulate(max_steps=1000), pytest.raises(asc.KernelError) as caught:
        ops.unique(ids)
    assert caught.value.kind == "step-limit"
