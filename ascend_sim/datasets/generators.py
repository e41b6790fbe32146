"""Seeded synthetic IDs."""

import math
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from ascend_sim.arguments import whole_number
from ascend_sim.i18n import tr

MAX_IDS = 100_000_000


def random_ids(n: int, seed: int = 0) -> NDArray[np.int64]:
    """Return `n` IDs drawn uniformly from all of int64, negative values included."""
    n = whole_number("n", n, 0, MAX_IDS)
    return _generator(seed).integers(-(2**63), 2**63, n, dtype=np.int64)


def zipf_ids(n: int, distinct: int, exponent: float = 1.0, seed: int = 0) -> NDArray[np.int64]:
    """Return `n` draws from `distinct` different IDs, a few popular and most of them rare.

    The k-th most popular ID is drawn with probability proportional to `k ** -exponent`, so
    exponent 0 is uniform traffic. Rare IDs may not be drawn at all. The IDs are scattered over
    int64, and the ID of each rank depends on `seed` alone.
    """
    n = whole_number("n", n, 0, MAX_IDS)
    distinct = whole_number("distinct", distinct, 1, MAX_IDS)
    if not isinstance(exponent, Real):
        raise TypeError(tr("exponent must be a number, not {exponent!r}", exponent=exponent))
    if not 0 <= float(exponent) < math.inf:
        raise ValueError(
            tr("exponent must be finite and at least 0, not {exponent}", exponent=exponent)
        )
    generator = _generator(seed)
    first = generator.integers(2**64, dtype=np.uint64)
    cumulative = np.arange(1, distinct + 1, dtype=np.float64)
    cumulative **= -float(exponent)
    np.cumsum(cumulative, out=cumulative)
    ranks = np.searchsorted(cumulative, generator.random(n) * cumulative[-1])
    return _scatter(ranks.astype(np.uint64) + first)


def _scatter(values: NDArray[np.uint64]) -> NDArray[np.int64]:
    """SplitMix64's finaliser. It is one-to-one, so two ranks never share an ID."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (values ^ (values >> np.uint64(31))).view(np.int64)


def _generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed) % 2**64)
