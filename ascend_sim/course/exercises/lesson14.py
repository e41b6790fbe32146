"""Exercises for hot and cold rows: sizing the hot set, keeping it up to date, and writing to it."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Answer, Array, Passed, exercise, hints, medals
from ascend_sim.course.checks.functions import check_function
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import thread_accesses
from ascend_sim.i18n import N_, Message
from ascend_sim.trace.accesses import POLL, READ
from ascend_sim.trace.regions import UB
from ascend_sim.trace.threads import threads_in

HOT = 64


def _ranked_rows(rng: np.random.Generator, n: int, rows: int) -> NDArray[np.int32]:
    """Zipf traffic on a table that has been reordered."""
    popularity = 1 / np.arange(1, rows + 1)
    return rng.choice(rows, n, p=popularity / popularity.sum()).astype(np.int32)


def _count_up(clicks: Array, cores: int, row_bytes: int) -> int:
    earning = sum(times >= 2 * cores for times in Counter(clicks.tolist()).values())
    return min(earning, 120 * 1024 // row_bytes)


@exercise("14.1", "Size the hot set", minutes=5)
@hints(
    "np.unique(clicks, return_counts=True) gives each ID's count.",
    "Each core gets its share of an ID's clicks, so the ID needs 2 * cores of them.",
    "Count the IDs that have that many, and take the smaller of this and 120 * 1024 // row_bytes.",
)
def _size_the_hot_set(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)
    rows = [
        ([7, 7, 3], 1, 4),
        ([7, 7, 7, 3, 3], 2, 4),
        ([5, 5, -(2**62), -(2**62)], 1, 70_000),
        ([5, 5, 8, 8], 1, 61_440),  # two rows fill the 120 KiB exactly
        ([5, 5, 8, 8], 1, 61_441),
        ([], 1, 4),
    ]
    for cores, row_bytes in ((1, 4), (8, 4), (2, 1024), (1, 4000)):
        rows.append(((rng.zipf(1.2, 5000) * 977).tolist(), cores, row_bytes))
    cases = [{"clicks": np.array(c, np.int64), "cores": k, "row_bytes": b} for c, k, b in rows]
    check_function(answer, _count_up, cases, shrink=["clicks"], whole_arrays=True)
    return Passed(N_("Right on {count} batches.", count=len(cases)))


def _hot_rows_from_ub(run: asc.Run, trial: Trial) -> Message | None:
    rows = trial.arguments["rows"]
    hot = int((rows < HOT).sum())
    # Two lookups, a load and a store to halve each row, and two copies that threads may make.
    needed = 2 * (rows.size - hot) + 2 * trial.arguments["size"] + 2 * HOT * trial.blocks
    if len(thread_accesses(run, "table")) > needed:
        return N_("It reads hot rows from GM. Both lookups must take them from UB.")
    accesses = (access for thread in threads_in(run.trace) for access in thread.accesses)
    if sum(a.mode in (READ, POLL) and a.region.memory == UB for a in accesses) < 2 * hot:
        return N_("There must be two lookups, and each must read its hot rows from UB.")
    return None


@exercise("14.2", "Old values", minutes=12)
@hints(
    "The hot rows in UB are a cache that you manage yourself. Who refreshes it?",
    "Copy them again after the second sync_all, when all the blocks have finished halving.",
    "The cold rows have old copies too, in the Data Cache. Before the second lookup, drop them "
    "with a vf_call of one thread that calls simt.dcci().",
)
@kernel_trials(_hot_rows_from_ub)
def _refresh_the_copy(rng: np.random.Generator) -> Trials:
    for n, size, blocks in ((2, 72, 1), (40, 96, 2), (1000, 256, 4)):
        table: Any = rng.integers(1, 99, size).astype(np.float32) * 2
        rows = _ranked_rows(rng, n, size)
        rows[:2] = 0, size - 1
        arguments = {"table": table, "rows": rows, "before": OUTPUT, "after": OUTPUT}
        expected = {"table": table / 2, "before": table[rows], "after": table[rows] / 2}
        yield Trial(arguments | {"n": n, "size": size}, expected, blocks)


@exercise("14.3", "Hot counters", minutes=15)
@medals(38_790, bronze=2.5, silver=1.5, gold=1.15)
@hints(
    "Most of the time goes to contention at the first sector. Choose a limit, and let each block "
    "count the rows below that limit in UB, in int32.",
    "Clear the counters, syncthreads, count, syncthreads, and add them to GM.",
    "With a small limit, the contention only moves to the first sector after it. Try about 1,000.",
)
@kernel_trials()
def _hot_counters(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (50, 2), (8192, 4)):
        # The same large batch for every seed, so that a medal does not depend on luck.
        rows = _ranked_rows(np.random.default_rng(0) if n > 50 else rng, n, 2**16)
        clicks = rng.integers(0, 2**40, 2**16)
        expected = {"clicks": clicks + np.bincount(rows, minlength=clicks.size)}
        yield Trial({"clicks": clicks, "rows": rows, "n": n}, expected, blocks)
