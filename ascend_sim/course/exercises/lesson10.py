"""Exercises for the sparse update: rows of a table, and IDs that repeat."""

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Cause, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import every_block_helps, scalar_accesses
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.records import VectorCall


def _whole_floats(rng: np.random.Generator, rows: int, width: int) -> NDArray[np.float32]:
    """Small whole numbers, whose sums are exact in any order."""
    return rng.integers(-50, 51, (rows, width)).astype(np.float32)


def _rows_in_vectors(run: asc.Run, trial: Trial) -> str | None:
    """The scalar unit may read the IDs, but not the rows."""
    one_by_one = scalar_accesses(run, AccessKind.SET_VALUE)
    in_vectors = any(isinstance(record, VectorCall) and record.reads for record in run.trace)
    if one_by_one <= trial.arguments["n"] and in_vectors:
        return None
    return "It must work on whole rows in UB, with vector calls."


def _stores_only_sums(run: asc.Run, trial: Trial) -> str | None:
    stored, needed = run.timeline.traffic.stored_bytes, trial.expected["out"].nbytes
    if stored <= needed:
        return None
    return f"It stores {stored:,} bytes, where the sums are {needed:,}. Add up in UB."


def _no_atomics(run: asc.Run, trial: Trial) -> str | None:
    if not any(instruction.atomic for instruction in run.trace):
        return None
    return "It uses atomics. Each row has one owner, who can load it, change it and store it."


@exercise("10.1", "Pool a history", minutes=10)
@hints(
    "A history fits in one tile, so take one user at a time: for user in range(*my_share(n)).",
    "read(gm_tensor(ids), user * length, length) gives the row numbers, and load_rows brings the "
    "rows. Row k of the tile is rows[k * width :].",
    "Allocate a tensor from outq, zero `width` elements, add each row to it, free the tile, and "
    "call store_rows(outq, out, [user], total, width).",
)
@kernel_trials(_rows_in_vectors, _stores_only_sums, every_block_helps)
def _pool(rng: np.random.Generator) -> Trials:
    cases = ((1, 1, 8, 1), (1, 3, 8, 1), (3, 16, 16, 8), (37, 5, 24, 1), (100, 7, 64, 8))
    for n, length, width, blocks in cases:
        table, ids = _whole_floats(rng, 50, width), rng.integers(0, 50, n * length)
        sizes = {"n": n, "length": length, "width": width}
        expected = {"out": table[ids].reshape(n, length, width).sum(axis=1)}
        yield Trial({"table": table, "ids": ids, "out": OUTPUT, **sizes}, expected, blocks)


@exercise("10.2", "Keep the peaks", minutes=10)
@hints(
    "Two copies of a row are read before either is written, so the later store undoes the earlier.",
    "Let the store take the maximum. Does the kernel then need the old rows at all?",
    "Call asc.set_atomic_max(asc.float32) first and asc.set_atomic_none() last. Do not load "
    "`peaks`: copy the offered rows to the output tensor, and store those.",
)
@kernel_trials(
    every_block_helps,
    faults={
        Cause.RACE: "an ID repeats, so its row is loaded or stored while another store changes "
        "it. No barrier prevents that. Let the store itself take the maximum, and do not load "
        "`peaks` at all."
    },
)
def _keep_peaks(rng: np.random.Generator) -> Trials:
    for n, rows, width, blocks in ((1, 5, 8, 1), (2, 1, 8, 1), (40, 1, 8, 3), (500, 90, 24, 8)):
        peaks, seen = _whole_floats(rng, rows, width), _whole_floats(rng, n, width)
        ids, expected = rng.integers(0, rows, n), peaks.copy()
        np.maximum.at(expected, ids, seen)
        arguments = {"peaks": peaks, "ids": ids, "seen": seen, "n": n, "width": width}
        yield Trial(arguments, {"peaks": expected}, blocks)


@exercise("10.3", "One hot row", minutes=15)
@medals(29_693, bronze=5, silver=1.6, gold=1.15)
@hints(
    "The time is the length of the line at the hot row. How few writes could it get?",
    "Give each block a running total in scratch_row(pipe, width). Add a gradient to it if its ID "
    "is `hot`, and treat the others as before.",
    "Pack the other rows' steps to the front of `steps`, with a list of their IDs, as apply_runs "
    "does. After the last tile, store -lr times the total to row `hot`.",
)
@kernel_trials()
def _one_hot_row(rng: np.random.Generator) -> Trials:
    cases = ((1, 1, 4, 8, 1), (5, 0, 2, 8, 8), (40, 1, 3, 16, 2), (99, 0.3, 9, 8, 3))
    for n, share, rows, width, blocks in (*cases, (2048, 0.5, 4096, 32, 16)):
        table, grads = _whole_floats(rng, rows, width), _whole_floats(rng, n, width)
        hot = int(rng.integers(rows))
        ids = (hot + rng.integers(1, rows, n)) % rows
        # The same positions are hot for every seed, so that a medal does not depend on luck.
        ids[np.random.default_rng(0).random(n) < share] = hot
        expected = table.copy()
        np.add.at(expected, ids, -0.5 * grads)
        numbers = {"n": n, "width": width, "hot": hot, "lr": 0.5}
        arguments = {"table": table, "ids": ids, "grads": grads, **numbers}
        yield Trial(arguments, {"table": expected}, blocks)


@exercise("10.4", "A clipped step", level=Level.EXTRA, minutes=20)
@hints(
    "Take one distinct ID at a time: for r in range(*my_share(n)). Its run may need several tiles.",
    "Zero a scratch_row, and go through tiles(first, last) with starts[r] and starts[r + 1], "
    "loading the rows of `grads` that `order` names and adding them up.",
    "Only then clip, with asc.maxs and asc.mins. Load the table's row, subtract into a tensor from "
    "outq, and store it.",
)
@kernel_trials(_rows_in_vectors, _no_atomics, every_block_helps)
def _clipped_step(rng: np.random.Generator) -> Trials:
    limit = 40.0
    for size, width, blocks in ((1, 8, 1), (6, 8, 1), (9, 16, 8), (100, 8, 1), (600, 32, 8)):
        table, grads = _whole_floats(rng, 101, width), _whole_floats(rng, size, width)
        ids = rng.zipf(1.5, size) * 37 % 101
        values, counts = np.unique(ids, return_counts=True)
        sums = np.zeros_like(table)
        np.add.at(sums, ids, grads)
        arguments = {
            "table": table,
            "values": values,
            "starts": np.append(0, counts.cumsum()),
            "order": np.argsort(ids, kind="stable"),
            "grads": grads,
            "n": values.size,
            "width": width,
            "limit": limit,
        }
        yield Trial(arguments, {"table": table - sums.clip(-limit, limit)}, blocks)
