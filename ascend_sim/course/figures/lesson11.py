"""Lesson 11's launches: they run the reader's SIMT functions, and check them against NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.i18n import tr
from ascend_sim.lang.simt.vector_functions import VectorFunction
from ascend_sim.runtime.address import GlobalAddress

BUCKETS = 64


def run_lookup(
    fetch: VectorFunction,
    weights: NDArray[np.float32],
    rows: NDArray[Any],
    threads: int = 1024,
    dyn_ub_size: int = 0,
) -> asc.Run:
    """Run `fetch(weights, rows, out, n)` on one block."""

    @asc.jit
    def lookup(weights: GlobalAddress, rows: GlobalAddress, out: GlobalAddress, n: int) -> None:
        asc.vf_call(fetch, threads, weights, rows, out, n)

    out = asc.empty(len(rows), asc.float32)
    run = lookup[1, dyn_ub_size](weights, rows.astype(np.int32), out, len(rows))
    if not np.array_equal(out, weights[rows]):
        raise AssertionError(tr("The result differs from NumPy's weights[rows]."))
    return run


def run_loops(function: VectorFunction, rounds: NDArray[Any]) -> asc.Run:
    """Run `function(rounds, out)` on one block, with a thread for each element of `rounds`."""
    threads = len(rounds)

    @asc.jit
    def loops(rounds: GlobalAddress, out: GlobalAddress) -> None:
        asc.vf_call(function, threads, rounds, out)

    return loops[1](rounds.astype(np.int32), asc.empty(threads, asc.int32))


def run_histogram(count: VectorFunction, buckets: NDArray[np.int32]) -> asc.Run:
    """Run `count(buckets, counts, n)` on 8 blocks of 256 threads. The counts start at 0."""

    @asc.jit
    def histogram(buckets: GlobalAddress, counts: GlobalAddress, n: int) -> None:
        asc.vf_call(count, 256, buckets, counts, n)

    counts = np.zeros(BUCKETS, np.int32)
    run = histogram[8](buckets, counts, len(buckets))
    if not np.array_equal(counts, np.bincount(buckets, minlength=BUCKETS)):
        raise AssertionError(tr("The counts differ from those of np.bincount."))
    return run
