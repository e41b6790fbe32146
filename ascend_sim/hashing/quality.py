"""How good a hash is: the evenness of its buckets, its collisions and its avalanche."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.hashing.functions import key_bits
from ascend_sim.i18n import N_, tr

MAX_BUCKETS = 2**31
MAX_SAMPLES = 2**16

HashFunction = Callable[[NDArray[np.uint64]], ArrayLike]


def chi_square(bucket_array: ArrayLike, n_buckets: int) -> float:
    """Chi-square per degree of freedom of the number of keys in each bucket.

    About 1 is what chance gives, near 0 is more even than chance, and far above 1 is clustered.
    With no keys or one bucket there is nothing to compare, and the result is NaN.
    """
    n_buckets = bucket_count(n_buckets)
    values = key_bits(bucket_array, "bucket_array")
    stray = np.flatnonzero(values >= n_buckets)
    if stray.size:
        raise ValueError(
            tr(
                "bucket_array must lie in 0..{last}, but element {index} is {value}; hash to "
                "uint64, then take % {buckets}",
                last=n_buckets - 1,
                index=stray[0],
                value=np.ravel(bucket_array)[stray[0]],
                buckets=n_buckets,
            )
        )
    return chi_square_of_loads(np.unique(values, return_counts=True)[1], n_buckets)


def chi_square_of_loads(loads: NDArray[np.intp], n_buckets: int) -> float:
    """`chi_square` from the number of keys in each bucket. Empty buckets may be left out."""
    n_keys = int(loads.sum())
    if n_keys == 0 or n_buckets == 1:
        return math.nan
    # Python integers keep this difference of two large numbers exact.
    return (int(loads @ loads) * n_buckets - n_keys**2) / (n_keys * (n_buckets - 1))


def expected_sharing(n_keys: int, n_buckets: int) -> float:
    """The birthday estimate: the share of distinct keys that chance puts with another key."""
    n_buckets = bucket_count(n_buckets)
    if n_keys < 0:
        raise ValueError(tr("n_keys must be 0 or more, not {given!r}", given=n_keys))
    if n_keys <= 1:
        return 0.0
    return 1.0 if n_buckets == 1 else -math.expm1((n_keys - 1) * math.log1p(-1 / n_buckets))


def avalanche(
    hash_function: HashFunction, samples: int = 2048, seed: int = 0
) -> NDArray[np.float64]:
    """`[i, j]` is how often flipping bit i of a random key flips bit j of its hash; 0.5 is ideal.

    `hash_function` is given a 1-D uint64 array. There are 64 rows, and a column for each bit of
    the integer type that it returns.
    """
    samples = whole_number("samples", samples, 1, MAX_SAMPLES)
    keys = np.random.default_rng(seed).integers(0, 2**64, samples, dtype=np.uint64)
    before = hashes_of(hash_function, keys)
    rows = []
    for bit in range(64):
        changed = before ^ hashes_of(hash_function, keys ^ np.uint64(1 << bit))
        as_bytes = changed.astype(changed.dtype.newbyteorder("<")).view(np.uint8)
        flips = np.unpackbits(as_bytes, bitorder="little").reshape(samples, -1)
        rows.append(flips.sum(axis=0, dtype=np.uint32) / samples)
    return np.array(rows)


def hashes_of(hash_function: HashFunction, keys: NDArray[np.uint64]) -> NDArray[np.integer]:
    """Call somebody's hash on a copy of `keys`, and insist on one integer for each."""
    if not callable(hash_function):
        raise TypeError(
            tr(
                "hash_function must be a function such as hashing.fmix64, not a {type}",
                type=type(hash_function).__name__,
            )
        )
    result = hash_function(keys.copy())
    hashes = np.asarray(result)
    if hashes.dtype.kind not in "iu":
        problem = N_("hash_function must return an array of integers, not {dtype}")
        if hashes.dtype.kind == "f":
            problem = N_(
                "hash_function must return an array of integers, not {dtype}; NumPy gives floats "
                "when int64 meets uint64"
            )
        raise TypeError(problem.text({"dtype": None if result is None else hashes.dtype}))
    if hashes.shape != keys.shape:
        raise ValueError(
            tr(
                "hash_function must return one hash for each key: it was given shape {given} and "
                "returned shape {returned}",
                given=keys.shape,
                returned=hashes.shape,
            )
        )
    return hashes


def bucket_count(n_buckets: int) -> int:
    """`n_buckets` as a Python int, if it is a number of buckets that the course allows."""
    return whole_number("n_buckets", n_buckets, 1, MAX_BUCKETS)
