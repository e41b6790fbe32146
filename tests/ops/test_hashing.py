"""`ops.hash_bucket` against MurmurHash3's finaliser, written out again."""

from dataclasses import replace

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import ops
from tests.support.vector_rig import sample, types

BUCKETS = [1, 1000, 1024, 2**31 - 1, 2**31]


def fmix64(h):
    """For a Python int from 0 to 2**64 - 1, or an array of uint64."""
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        h = (h ^ h >> 33) * factor & 2**64 - 1
    return h ^ h >> 33


def check(keys, buckets=1000, seed=0, cores=None):
    got = ops.hash_bucket(keys, buckets, seed=seed, cores=cores)
    assert got.dtype == np.int32
    assert got.tolist() == [fmix64((int(key) ^ int(seed)) % 2**64) % buckets for key in keys]


@pytest.mark.parametrize("buckets", BUCKETS)
@pytest.mark.parametrize("size", [0, 1, 31, 1003])
def test_lengths_and_buckets(size, buckets):
    check(sample("int64", size), buckets)


@pytest.mark.parametrize("buckets", BUCKETS)
def test_a_million_keys(buckets):
    keys = sample("int64", 2**20)
    assert np.array_equal(ops.hash_bucket(keys, buckets), fmix64(keys.view(np.uint64)) % buckets)


@pytest.mark.parametrize("seed", [1, -1, 2**63, 2**64, 2**70 + 9, np.uint64(2**64 - 2)])
def test_seeds_and_extreme_keys(seed):
    check([0, -1, -(2**63), 2**63 - 1, 2**63, 2**64 - 1], seed=seed)


@pytest.mark.parametrize("cores", range(1, 65))
def test_cores(cores):
    with asc.simulate(seed=cores) as sim:
        check(sample("int64", 2500), cores=cores)
    assert [(run.blocks, run.findings, run.uncharged) for run in sim.runs] == [(cores, [], [])]


@pytest.mark.parametrize("dtype", types("i8 u8 i16 u16 i32 u32 i64 u64"))
def test_narrow_unsigned_and_strided_keys_are_left_untouched(dtype):
    keys = sample(dtype, 99)
    for view in (keys, keys[::-2], keys.astype(keys.dtype.newbyteorder()), keys.tolist()):
        check(view)
    assert np.array_equal(keys, sample(dtype, 99))


def test_other_sequences():
    for keys in ([], (4, 5), range(-3, 3), np.broadcast_to(np.int64(7), 5)):
        check(keys)


@pytest.mark.parametrize(
    ("name", "bad"),
    [
        ("keys", bad)
        for bad in ([1.0], np.ones(2), ["a"], [True], [[1]], [[1], []], 5, [2**64], None)
    ]
    + [("buckets", bad) for bad in (0, -1, 2**31 + 1, 8.0, None)]
    + [("seed", 0.5), ("cores", 0), ("cores", 65), ("cores", 2.0)],
)
def test_refusals_name_the_argument(name, bad):
    with asc.simulate() as sim, pytest.raises((TypeError, ValueError), match=name):
        ops.hash_bucket(**{"keys": [1], "buckets": 8, name: bad})
    assert sim.runs == []


def test_the_a2_lacks_64_bit_lanes():
    with asc.simulate(chip="A2"), pytest.raises(asc.KernelError) as caught:
        ops.hash_bucket([1, 2], 8)
    assert caught.value.kind == "unsupported"


@pytest.mark.parametrize("ub_bytes", [320, 4096, 16384])
def test_a_small_ub(ub_bytes):
    with asc.simulate(chip=replace(asc.CHIPS["950"], ub_bytes=ub_bytes)):
        check(sample("int64", 1003), seed=5)
