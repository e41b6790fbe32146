"""What throwing keys into buckets at random would give: the yardstick for a real hash."""

import math

import numpy as np
from numpy.typing import NDArray


def load_distribution(n_keys: int, share: float) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """The likely loads of a bucket that gets `share` of the keys on average, and their chances."""
    if share >= 1:
        return np.array([n_keys]), np.ones(1)
    mean = n_keys * share
    reach = 8 * math.sqrt(mean) + 8
    loads = np.arange(max(0, int(mean - reach)), min(n_keys, int(mean + reach)) + 1)
    # The binomial distribution, from the ratios of neighbouring terms: no factorial overflows.
    ratios = (n_keys - loads[:-1]) / loads[1:] * (share / (1 - share))
    logs = np.concatenate(([0.0], np.cumsum(np.log(ratios))))
    weights = np.exp(logs - logs.max())
    return loads, weights / weights.sum()


def load_range(n_keys: int, share: float) -> tuple[int, int]:
    """The lowest and highest load between which at least 99% of such buckets stay."""
    loads, chances = load_distribution(n_keys, share)
    low, high = loads[np.searchsorted(np.cumsum(chances), [0.005, 0.995])]
    return int(low), int(high)


def chi_square_range(n_keys: int, n_buckets: int) -> tuple[float, float]:
    """Where chi-square per degree of freedom falls in all but a few of 1,000 random trials."""
    freedom = n_buckets - 1
    # Wilson and Hilferty: the cube root of chi-square is close to normal.
    variance = 2 * (1 - 1 / n_keys) / (9 * freedom)
    low, high = ((1 - variance + z * math.sqrt(variance)) ** 3 for z in (-3.1, 3.1))
    # In a sparse table chi-square moves in visible steps, one for each pair that collides.
    step = 2 * n_buckets / (n_keys * freedom)
    expected_pairs = n_keys * (n_keys - 1) / (2 * n_buckets)
    slack = step * (1.5 if expected_pairs > 0.001 else 0.5)
    return max(0.0, low - slack), high + slack
