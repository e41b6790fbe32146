"""Reference hash functions in NumPy, and the statistics that tell good ones from bad."""

from ascend_sim.hashing.functions import fmix64, fnv1a, fnv1a_word, identity, murmur3_32, weak_mix
from ascend_sim.hashing.quality import avalanche, chi_square, expected_sharing

__all__ = [
    "avalanche",
    "chi_square",
    "expected_sharing",
    "fmix64",
    "fnv1a",
    "fnv1a_word",
    "identity",
    "murmur3_32",
    "weak_mix",
]
