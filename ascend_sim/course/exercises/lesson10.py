"""Exercises for the sparse update: rows of a table, and IDs that repeat."""

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import every_block_helps, scalar_accesses
from ascend_sim.i18n import N_, Message
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.records import VectorCall


def _whole_floats(rng: np.random.Generator, rows: int, width: int) -> NDArray[np.float32]:
    """Small whole numbers, whose sums are exact in any order."""
    return rng.integers(-50, 51, (rows, width)).astype(np.float32)


def _rows_in_vectors(run: asc.Run, trial: Trial) -> Message | None:
    """The scalar unit may read the IDs, but not the rows."""
    one_by_one = scalar_accesses(run, AccessKind.SET_VALUE)
    in_vectors = any(isinstance(record, VectorCall) and record.reads for record in run.trace)
    if one_by_one <= trial.arguments["n"] and in_vectors:
        return None
    return N_("It must work on whole rows in UB, with vector calls.")


def _stores_only_sums(run: asc.Run, trial: Trial) -> Message | None:
    stored, needed = run.timeline.traffic.stored_bytes, trial.expected["out"].nbytes
    if stored <= needed:
        return None
    return N_(
        "It stores {stored:,} bytes, but the sums have only {needed:,}. Add them in UB.",
        stored=stored,
        needed=needed,
    )


def _no_atomics(run: asc.Run, trial: Trial) -> Message | None:
    if not any(instruction.atomic for instruction in run.trace):
        return None
    return N_(
        "It uses atomics. Each row belongs to one block, which can load, change and store it."
    )


@exercise("10.1", "Sum a history", minutes=10)
@hints(
    "A history fits in one tile, so take one user at a time: for user in range(*my_share(n)).",
    "read(gm_tensor(ids), user * length, length) gives the row numbers, and load_rows loads those "
    "rows. Row k of the tile is rows[k * width :].",
    "Allocate a tensor from outq, and set `width` elements to 0. Add each row to it, and free the "
    "tile. Then call store_rows(outq, out, [user], total, width).",
)
@kernel_trials(_rows_in_vectors, _stores_only_sums, every_block_helps)
def _pool(rng: np.random.Generator) -> Trials:
    # The last case has a chunk of users for every block, so that `my_share` uses them all.
    cases = ((1, 1, 8, 1), (1, 3, 8, 1), (3, 16, 16, 8), (37, 5, 24, 1), (100, 7, 64, 4))
    for n, length, width, blocks in cases:
        table, ids = _whole_floats(rng, 50, width), rng.integers(0, 50, n * length)
        sizes = {"n": n, "length": length, "width": width}
        expected = {"out": table[ids].reshape(n, length, width).sum(axis=1)}
        yield Trial({"table": table, "ids": ids, "out": OUTPUT, **sizes}, expected, blocks)


def _why_not_the_peak(got: Array, trial: Trial) -> Message | None:
    peaks, ids, seen = (trial.arguments[name] for name in ("peaks", "ids", "seen"))
    sums = peaks.copy()
    np.add.at(sums, ids, seen)
    if np.array_equal(got, sums):
        return N_("the rows are added. Is the atomic mode asc.set_atomic_max?")
    if (got < peaks).any():
        return N_(
            "some old peaks became smaller. Each store must keep the larger of the two values."
        )
    if any((got[row] == np.maximum(peaks[row], seen[i])).all() for i, row in enumerate(ids)):
        return N_(
            "an update was lost. A barrier puts the stores in order, but each still comes from an "
            "old copy of the row. Let the store itself take the maximum."
        )
    return None


@exercise("10.2", "Keep the peaks", minutes=10)
@hints(
    "When an ID repeats, its row is loaded twice before it is stored. So the second store removes "
    "the effect of the first.",
    "Let the store take the maximum. Does the kernel still need the old rows then?",
    "Call asc.set_atomic_max(asc.float32) first, and asc.set_atomic_none() last. Do not load "
    "`peaks`. Copy the rows of `seen` to the output tensor, and store them.",
)
@kernel_trials(every_block_helps, explain=_why_not_the_peak)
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
    "The writes to the hot row wait in turn, and that takes most of the time. How few writes does "
    "that row need?",
    "Give each block a running total, from scratch(pipe, asc.float32, width). If a gradient's ID "
    "is `hot`, add it to the total. Handle the others as before.",
    "Put the steps of the other rows at the front of `steps`, and keep a list of their IDs, as "
    "the lesson's apply_runs does. After the last tile, store -lr times the total to row `hot`.",
)
@kernel_trials()
def _one_hot_row(rng: np.random.Generator) -> Trials:
    for n, share, rows, width, blocks, lr in (
        (1, 1, 4, 8, 1, 0.5),
        (5, 0, 2, 8, 8, 2.0),
        (40, 1, 3, 16, 2, 0.25),
        (99, 0.3, 9, 8, 3, 1.0),
        (2048, 0.5, 4096, 32, 16, 0.5),
    ):
        table, grads = _whole_floats(rng, rows, width), _whole_floats(rng, n, width)
        hot = int(rng.integers(rows))
        ids = (hot + rng.integers(1, rows, n)) % rows
        # The same positions are hot for every seed, so that a medal does not depend on luck.
        ids[np.random.default_rng(0).random(n) < share] = hot
        expected = table.copy()
        np.add.at(expected, ids, -lr * grads)
        numbers = {"n": n, "width": width, "hot": hot, "lr": lr}
        arguments = {"table": table, "ids": ids, "grads": grads, **numbers}
        yield Trial(arguments, {"table": expected}, blocks)


def _clipped_too_early(got: Array, trial: Trial) -> Message | None:
    given = trial.arguments
    if (np.abs(got - given["table"]) > given["limit"]).any():
        return N_("some elements move by more than `limit`. Clip the whole sum, at both ends.")
    lengths = np.diff(given["starts"])
    wrong = (got != trial.expected["table"]).any(axis=1)[given["values"]]
    if wrong.any() and not wrong[lengths == 1].any() and (lengths == 1).any():
        return N_(
            "only IDs that repeat are wrong. Add all the gradients of a run, and clip only then."
        )
    return None


@exercise("10.4", "A clipped step", level=Level.EXTRA, minutes=20)
@hints(
    "Take one distinct ID at a time: for r in range(*my_share(n)). Its run may need several tiles.",
    "Set a scratch row to 0. Loop over tiles(starts[r], starts[r + 1]). For each tile, load the "
    "rows of `grads` that `order` names, and add them to the scratch row.",
    "Clip only after the last tile, with asc.maxs and asc.mins. Then load the table's row, "
    "subtract into a tensor from outq, and store it.",
)
@kernel_trials(_rows_in_vectors, _no_atomics, every_block_helps, explain=_clipped_too_early)
def _clipped_step(rng: np.random.Generator) -> Trials:
    for size, width, blocks, limit in (
        (1, 8, 1, 20.0),
        (6, 8, 1, 40.0),
        (9, 16, 8, 30.0),
        (100, 8, 1, 90.0),
        (600, 32, 8, 40.0),
    ):
        table, grads = _whole_floats(rng, 401, width), _whole_floats(rng, size, width)
        ids = rng.zipf(1.5, size) * 37 % 401
        # Enough distinct IDs for `my_share` to give every block a chunk.
        ids[350:] = rng.permutation(401)[: max(size - 350, 0)]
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
