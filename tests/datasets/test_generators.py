import hashlib

import numpy as np
import pytest

from ascend_sim import datasets


def test_text_ids_are_little_endian_blake2b():
    strings = ["", "7", "007", " 7", "李雷", "👩‍🎨"]
    digests = [hashlib.blake2b(s.encode(), digest_size=8).digest() for s in strings]
    ids = datasets.text_ids(iter(strings))
    assert ids.dtype == np.int64
    assert ids.tolist() == [int.from_bytes(d, "little", signed=True) for d in digests]


def test_random_ids_use_every_bit_evenly():
    ids = datasets.random_ids(20_000, seed=1)
    shares = np.unpackbits(ids.view(np.uint8)).reshape(-1, 64).mean(axis=0)
    assert np.abs(shares - 0.5).max() < 0.02


@pytest.mark.parametrize("exponent", [0, 0.5, 1.0, 2.5, 5000])
def test_zipf_ids_follow_the_finite_law(exponent):
    _, counts = np.unique(datasets.zipf_ids(200_000, 20, exponent), return_counts=True)
    shares = np.pad(np.sort(counts)[::-1], (0, 20 - len(counts))) / 200_000
    law = np.array([k ** -float(exponent) for k in range(1, 21)])
    np.testing.assert_allclose(shares, law / law.sum(), atol=0.004)


def test_zipf_ids_are_distinct_scattered_and_the_same_at_any_exponent():
    ids = np.unique(datasets.zipf_ids(50_000, 2000, exponent=0))
    assert len(ids) == 2000
    assert np.abs(np.unpackbits(ids.view(np.uint8)).reshape(-1, 64).mean(0) - 0.5).max() < 0.06
    assert np.isin(datasets.zipf_ids(100, 2000, exponent=1.2), ids).all()


@pytest.mark.parametrize("make", [datasets.random_ids, lambda n, **k: datasets.zipf_ids(n, 9, **k)])
def test_a_seed_gives_one_result(make):
    assert make(50, seed=3).tolist() == make(np.int32(50), seed=3).tolist()
    assert make(50, seed=3).tolist() != make(50, seed=-3).tolist()
    assert (make(0).shape, make(0).dtype) == ((0,), np.int64)


@pytest.mark.parametrize(
    ("function", "arguments", "error", "words"),
    [
        (datasets.text_ids, ["abc"], TypeError, "iterable of str"),
        (datasets.text_ids, [["a", 7]], TypeError, r"strings\[1\] is 7"),
        (datasets.random_ids, [-1], ValueError, "n must be"),
        (datasets.random_ids, [10**12], ValueError, "from 0 to 100000000"),
        (datasets.random_ids, [1e3], TypeError, "n must be a whole number"),
        (datasets.random_ids, [1, None], TypeError, "seed"),
        (datasets.zipf_ids, [1, 0], ValueError, "distinct"),
        (datasets.zipf_ids, [1, 5, -0.1], ValueError, "exponent"),
        (datasets.zipf_ids, [1, 5, float("nan")], ValueError, "exponent"),
        (datasets.zipf_ids, [1, 5, "1"], TypeError, "exponent"),
    ],
)
def test_bad_arguments_are_named(function, arguments, error, words):
    with pytest.raises(error, match=words):
        function(*arguments)
