"""How long the simulator takes over `ops.unique`, and how that grows with the input.

    python -m benchmarks.dedup

The seconds are wall-clock times, with the sanitizer on and the timing replay included.
"""

from __future__ import annotations

import math
import statistics
import sys
import time
from typing import NamedTuple

import numpy as np

import ascend_sim as asc
from ascend_sim import ops

TARGET_SIZE, TARGET_SECONDS = 65_536, 10
# Both are long enough to be sorted twice. On one core they have the same tile too, which they
# would not have by default: a larger tile would flatter the larger input.
SMALL, LARGE = 16_384, 262_144
ROUNDS = 3
# For noise in the seconds, and for the passes over GM, whose share grows towards a constant.
ALLOWANCE = 1.15


class Cost(NamedTuple):
    seconds: float
    instructions: int
    modelled_us: float


def cost(n: int, cores: int | None = None) -> Cost:
    ids = np.random.default_rng(n).zipf(1.1, n)
    began = time.perf_counter()
    with asc.simulate() as sim:
        got = ops.unique(ids, cores=cores)
    modelled_us = sim.duration_us
    took = time.perf_counter() - began
    wanted = np.unique(ids, return_inverse=True, return_counts=True)
    assert all(map(np.array_equal, got, wanted))
    return Cost(took, sum(len(run.trace) for run in sim.runs), modelled_us)


def speed() -> bool:
    seconds = statistics.median(cost(TARGET_SIZE).seconds for _ in range(ROUNDS))
    print(f"unique of {TARGET_SIZE:,} IDs: {seconds:.1f} s (target {TARGET_SECONDS})")
    return seconds < TARGET_SECONDS


def growth() -> bool:
    # In alternation, so that a change in the machine's load reaches both alike.
    rounds = [[cost(n, cores=1) for n in (SMALL, LARGE)] for _ in range(ROUNDS)]
    small, large = map(statistics.median_low, zip(*rounds, strict=True))
    network = LARGE / SMALL * (math.log2(LARGE) / math.log2(SMALL)) ** 2
    ratios = [after / before for before, after in zip(small, large, strict=True)]
    print(f"From {SMALL:,} to {LARGE:,} IDs, n log^2 n grows {network:.1f} times")
    for name, ratio in zip(Cost._fields, ratios, strict=True):
        print(f"  {name}: {ratio:.1f} times (target {network * ALLOWANCE:.1f})")
    return max(ratios) <= network * ALLOWANCE


if __name__ == "__main__":
    sys.exit(not all([speed(), growth()]))
