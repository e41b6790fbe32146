"""Lesson 01's record of two keys on their way through fmix64, and its table of hashes."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim import hashing
from ascend_sim.i18n import N_, pad_left, pad_right
from ascend_sim.trace.names import made_up_name

Keys = NDArray[Any]


def differing_bits(
    key: int, other: int, steps: Mapping[str, Callable[[Keys], Keys]]
) -> dict[str, int]:
    """The XOR of two keys, at the start and after each of the named steps."""
    h = np.array([key, other], dtype=np.uint64)
    differences = {made_up_name(N_("the two keys")): key ^ other}
    for name, step in steps.items():
        h = step(h)
        differences[name] = int(h[0] ^ h[1])
    return differences


def chi_square_table(
    hashes: Mapping[str, Callable[[Keys], Keys]], patterns: Mapping[str, Keys], buckets: int
) -> dict[str, list[float]]:
    """Print chi-square for each hash on each pattern of keys, and return the rows."""
    rows = {}
    print(" " * 16 + "".join(pad_left(name, 13) for name in patterns))
    for name, function in hashes.items():
        rows[name] = [hashing.chi_square(function(k) % buckets, buckets) for k in patterns.values()]
        print(pad_right(name, 16) + "".join(f"{value:13,.2f}" for value in rows[name]))
    return rows
