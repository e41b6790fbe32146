"""Hash functions of 64-bit keys in NumPy: the course's own, and those it is measured against.

Each takes integer keys of any shape, reads them by their bits, and returns unsigned hashes of the
same shape. A seed is any integer, taken modulo the width of the hash.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.i18n import N_, tr

_FNV_OFFSET = 0xCBF29CE484222325
_FNV_PRIME = 0x100000001B3


def fmix64(keys: ArrayLike, seed: int = 0) -> NDArray[np.uint64]:
    """The course's hash: MurmurHash3's 64-bit finaliser of `uint64(key) ^ seed`."""
    h = identity(keys, seed)
    h ^= h >> 33
    h *= 0xFF51AFD7ED558CCD
    h ^= h >> 33
    h *= 0xC4CEB9FE1A85EC53
    h ^= h >> 33
    return h


def identity(keys: ArrayLike, seed: int = 0) -> NDArray[np.uint64]:
    """No mixing at all: `uint64(key) ^ seed`. The baseline that a hash has to beat."""
    h = key_bits(keys)
    h ^= _seed_bits(seed)
    return h


def weak_mix(keys: ArrayLike, seed: int = 0) -> NDArray[np.uint64]:
    """Multiply, xorshift, multiply. Weak: its low 10 bits ignore key bits 41 to 63."""
    h = identity(keys, seed)
    h *= 0x9E3779B97F4A7C15
    h ^= h >> 31
    h *= 0xBF58476D1CE4E5B9
    return h


def fnv1a(keys: ArrayLike, seed: int = 0) -> NDArray[np.uint64]:
    """64-bit FNV-1a of the eight bytes of `uint64(key) ^ seed`, lowest byte first."""
    bits = identity(keys, seed)
    h = np.full_like(bits, _FNV_OFFSET)
    for shift in range(0, 64, 8):
        h ^= (bits >> shift) & 0xFF
        h *= _FNV_PRIME
    return h


def fnv1a_word(keys: ArrayLike, seed: int = 0) -> NDArray[np.uint64]:
    """One step of FNV-1a on the whole key. Weak: no key bit reaches a lower hash bit."""
    h = identity(keys, seed)
    h ^= _FNV_OFFSET
    h *= _FNV_PRIME
    return h


def murmur3_32(keys: ArrayLike, seed: int = 0) -> NDArray[np.uint32]:
    """MurmurHash3 (x86, 32-bit) of a key's eight bytes, lowest first, as in CANN's hash table."""
    bits = key_bits(keys)
    flat = bits.ravel()
    h = np.full(flat.shape, _seed_bits(seed) % 2**32, dtype=np.uint32)
    for half in (flat.astype(np.uint32), (flat >> 32).astype(np.uint32)):
        h ^= _rotate_left(half * 0xCC9E2D51, 15) * 0x1B873593
        h = _rotate_left(h, 13) * 5 + 0xE6546B64
    h ^= 8  # the length in bytes
    h ^= h >> 16
    h *= 0x85EBCA6B
    h ^= h >> 13
    h *= 0xC2B2AE35
    h ^= h >> 16
    return h.reshape(bits.shape)


def key_bits(keys: ArrayLike, name: str = "keys") -> NDArray[np.uint64]:
    """A new uint64 array with the bits of integer `keys`, which errors call `name`."""
    array = np.asarray(keys)
    if array.dtype.kind in "iu" or array.size == 0:
        return array.astype(np.uint64)
    if not isinstance(keys, np.ndarray) or array.dtype == object:
        # NumPy makes floats of a list that holds both 2**63 and a signed integer.
        items = np.asarray(keys, dtype=object)
        if all(type(item) is int or isinstance(item, np.integer) for item in items.flat):
            values = [int(item) for item in items.flat]
            if min(values) < -(2**63) or max(values) >= 2**64:
                raise ValueError(
                    tr("{name} must fit in 64 bits: from -2**63 to 2**64 - 1", name=name)
                )
            return np.array([v % 2**64 for v in values], dtype=np.uint64).reshape(items.shape)
    problem = {
        "f": N_(
            "{name} must be integers, not {dtype}; a float keeps only 53 bits of an ID, so load "
            "IDs as int64"
        ),
        "U": N_(
            "{name} must be integers, not {dtype}; datasets.text_ids turns strings into integers"
        ),
    }.get(array.dtype.kind, N_("{name} must be integers, not {dtype}"))
    raise TypeError(problem.text({"name": name, "dtype": array.dtype}))


def _seed_bits(seed: int) -> int:
    return whole_number("seed", seed) % (1 << 64)


def _rotate_left(words: NDArray[np.uint32], by: int) -> NDArray[np.uint32]:
    return (words << np.uint32(by)) | (words >> np.uint32(32 - by))
