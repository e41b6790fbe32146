"""The reference hashes against Python integers and published vectors; their statistics."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest

from ascend_sim import hashing
from ascend_sim.hashing.chance import chi_square_range, load_distribution, load_range

WORD = 2**64
KEYS = [0, 1, -1, 2**63 - 1, -(2**63), 2**53 + 1]
KEYS += np.random.default_rng(0).integers(-(2**63), 2**63, 200).tolist()


def fmix64(key, seed):
    h = (key ^ seed) % WORD
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        h = (h ^ h // 2**33) * factor % WORD
    return h ^ h // 2**33


def weak_mix(key, seed):
    h = (key ^ seed) * 0x9E3779B97F4A7C15 % WORD
    return (h ^ h // 2**31) * 0xBF58476D1CE4E5B9 % WORD


def fnv1a_of(items):
    h = 14695981039346656037
    for item in items:
        h = (h ^ item) * 1099511628211 % WORD
    return h


def murmur3_of(data, seed):
    """MurmurHash3 x86_32 of a whole number of 4-byte blocks."""

    def rotated(word, by):
        return sum(divmod(word % 2**32 * 2**by, 2**32))

    h = seed % 2**32
    for start in range(0, len(data), 4):
        block = int.from_bytes(data[start : start + 4], "little")
        h ^= rotated(block * 0xCC9E2D51, 15) * 0x1B873593 % 2**32
        h = (rotated(h, 13) * 5 + 0xE6546B64) % 2**32
    h ^= len(data)
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        h = (h ^ h >> shift) * factor % 2**32
    return h


def bytes_of(key):
    return (key % WORD).to_bytes(8, "little")


IN_PYTHON = {
    hashing.fmix64: fmix64,
    hashing.identity: lambda key, seed: (key ^ seed) % WORD,
    hashing.weak_mix: weak_mix,
    hashing.fnv1a: lambda key, seed: fnv1a_of(bytes_of(key ^ seed)),
    hashing.fnv1a_word: lambda key, seed: fnv1a_of([(key ^ seed) % WORD]),
    hashing.murmur3_32: lambda key, seed: murmur3_of(bytes_of(key), seed),
}
every_hash = pytest.mark.parametrize("function", IN_PYTHON, ids=lambda f: f.__name__)


@every_hash
@pytest.mark.parametrize("seed", [0, 42, -1, 2**63, 2**64 + 5])
def test_equals_python_integers(function, seed):
    assert function(np.array(KEYS), seed).tolist() == [IN_PYTHON[function](k, seed) for k in KEYS]


def test_published_vectors():
    assert hashing.fmix64([0, 1, 2, -1, -(2**63)]).tolist() == [
        0,
        0xB456BCFC34C2CB2C,
        0x3ABF2A20650683E7,
        0x64B5720B4B825F21,
        0x8F780810AF31A493,
    ]
    assert hashing.fnv1a([0, 1]).tolist() == [0xA8C7F832281A39C5, 0x89CD31291D2AEFA4]
    assert hashing.fnv1a_word(ord("a")) == 0xAF63DC4C8601EC8C
    assert fnv1a_of(b"foobar") == 0x85944171F73967E8
    assert murmur3_of(b"", 1) == 0x514E28B7
    assert murmur3_of(bytes(4), 0) == 0x2362F9DE
    assert murmur3_of(b"aaaa", 0x9747B28C) == 0x5A97808A
    assert hashing.murmur3_32([0, 1, -1]).tolist() == [0x63852AFC, 0x53075D44, 0x627564E8]


@every_hash
@pytest.mark.filterwarnings("error")
def test_takes_any_integer_keys_and_leaves_them_alone(function):
    keys = np.array([[-1, 2], [3, -4]])
    expected = function(keys)
    assert expected.shape == (2, 2)
    assert expected.dtype == (np.uint32 if function is hashing.murmur3_32 else np.uint64)
    for same in (keys.astype(np.int8), keys.astype(">i8"), [[WORD - 1, 2], [3, -4]]):
        assert np.array_equal(function(same), expected)
    unsigned = keys.astype(np.uint64)
    assert np.array_equal(function(unsigned.T), expected.T)
    assert np.array_equal(unsigned.view(np.int64), keys)
    assert function(-1) == expected[0, 0]
    assert function([]).shape == (0,)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: hashing.fmix64([1.0]), TypeError, "53 bits"),
        (lambda: hashing.fmix64(["a"]), TypeError, "text_ids"),
        (lambda: hashing.fmix64([2**64]), ValueError, "fit in 64 bits"),
        (lambda: hashing.fmix64([1], seed=0.5), TypeError, "seed must be a whole number"),
        (lambda: hashing.chi_square([0, -3], 4), ValueError, "element 1 is -3"),
        (lambda: hashing.chi_square([4], 4), ValueError, "0..3"),
        (lambda: hashing.chi_square([0], 0), ValueError, "n_buckets"),
        (lambda: hashing.chi_square([0], 1e3), TypeError, "n_buckets"),
        (lambda: hashing.expected_sharing(-1, 4), ValueError, "n_keys"),
        (lambda: hashing.avalanche(lambda k: k / 2), TypeError, "integers, not float64"),
        (lambda: hashing.avalanche(lambda k: k[:1]), ValueError, "one hash for each key"),
        (lambda: hashing.avalanche(hashing.fmix64, samples=0), ValueError, "samples"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(("n_keys", "n_buckets"), [(1, 2), (50, 7), (100, 1000), (5000, 64)])
def test_chi_square_equals_its_definition(n_keys, n_buckets):
    buckets = np.random.default_rng(n_keys).integers(0, n_buckets, n_keys)
    loads, mean = Counter(buckets.tolist()), n_keys / n_buckets
    total = sum((loads[bucket] - mean) ** 2 / mean for bucket in range(n_buckets))
    assert hashing.chi_square(buckets, n_buckets) == pytest.approx(total / (n_buckets - 1))


def test_chi_square_at_the_extremes():
    assert hashing.chi_square(np.arange(64) % 8, 8) == 0
    assert hashing.chi_square([5] * 1000, 2**31) == 1000
    assert math.isnan(hashing.chi_square([], 8))
    assert math.isnan(hashing.chi_square([0, 0], 1))


@pytest.mark.parametrize(("n_keys", "n_buckets"), [(1, 3), (2, 1), (3, 4), (5, 3)])
def test_birthday_estimate_equals_a_count_of_all_outcomes(n_keys, n_buckets):
    outcomes = list(itertools.product(range(n_buckets), repeat=n_keys))
    shared = sum(outcome[0] in outcome[1:] for outcome in outcomes)
    assert hashing.expected_sharing(n_keys, n_buckets) == pytest.approx(shared / len(outcomes))


def test_avalanche_rows_are_key_bits_and_columns_hash_bits():
    assert np.array_equal(hashing.avalanche(lambda k: k << 3, 8), np.eye(64, k=3))
    assert np.array_equal(hashing.avalanche(lambda k: k.astype(np.int32), 8), np.eye(64, 32))


def test_avalanche_survives_a_hash_that_works_in_place():
    def in_place(keys):
        keys <<= 1
        return keys

    assert np.array_equal(hashing.avalanche(in_place, 8), np.eye(64, k=1))


@pytest.mark.parametrize("function", [hashing.fmix64, hashing.murmur3_32])
def test_good_hashes_avalanche_and_spread_every_stride(function):
    assert np.abs(hashing.avalanche(function) - 0.5).max() < 0.05
    for shift in range(0, 49, 4):
        assert 0.85 < hashing.chi_square(function(np.arange(65_536) << shift) % 1024, 1024) < 1.15


def test_weak_mix_ignores_key_bits_from_41_up():
    heard = hashing.avalanche(hashing.weak_mix)[:, :10].any(axis=1)
    assert np.flatnonzero(~heard).tolist() == list(range(41, 64))


def test_load_distribution_is_binomial():
    loads, chances = load_distribution(200, 0.1)
    exact = [math.comb(200, k) * 0.1**k * 0.9 ** (200 - k) for k in loads.tolist()]
    assert chances == pytest.approx(exact)


def test_load_range_holds_99_in_100_random_buckets():
    low, high = load_range(65_536, 1 / 1024)
    loads = np.random.default_rng(0).binomial(65_536, 1 / 1024, 100_000)
    assert 0.99 <= np.mean((low <= loads) & (loads <= high)) < 0.995


@pytest.mark.parametrize(("n", "m"), [(1000, 2), (200, 16), (2000, 512), (30, 1000), (500, 2**20)])
def test_chi_square_range_rarely_blames_chance(n, m):
    low, high = chi_square_range(n, m)
    trials = np.random.default_rng(0).integers(0, m, (1000, n))
    assert sum(not low <= hashing.chi_square(trial, m) <= high for trial in trials) <= 6
    assert hashing.chi_square(np.tile(trials[0, : n // 10], 10) // 2, m) > high
