"""Exercises for the prefix scan: carries over tiles and cores, other operations, other shifts."""

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import every_block_helps, vector_unit
from ascend_sim.i18n import N_, tr
from ascend_sim.trace.pipes import MTE2
from ascend_sim.trace.records import Copy

_TILE = 1024


def _why_misplaced(got: Array, trial: Trial) -> str | None:
    expected = trial.expected["starts"]
    if np.array_equal(got, expected + trial.arguments["lengths"]):
        return tr("that is the inclusive scan. A history starts where those before it end.")
    if np.array_equal(got[:_TILE], expected[:_TILE]):
        return tr(
            "the first tile is right, so look at the carry: the total of all earlier lengths."
        )
    return None


@exercise("08.1", "Where each history starts", minutes=10)
@hints(
    "You need the exclusive scan, and scan_tile gives the inclusive one.",
    "Subtract each element from its inclusive sum. But which of the two scans ends with the total "
    "that the next tile needs?",
    "For each tile: load, scan_tile, read the carry from element count - 1, and only then "
    "asc.sub(dst, dst, src, count). Free src, and store dst.",
)
@kernel_trials(vector_unit, explain=_why_misplaced)
def _starts(rng: np.random.Generator) -> Trials:
    for n in (0, 1, 9, 1024, 1025, 2049, 5003):
        lengths = rng.integers(1, 50, n, dtype=np.int32)
        lengths[4::7] = 0
        expected = {"starts": lengths.cumsum(dtype=np.int32) - lengths}
        yield Trial({"lengths": lengths, "starts": OUTPUT, "n": n}, expected)


def _why_not_the_record(got: Array, trial: Trial) -> str | None:
    expected = trial.expected["out"]
    if (got[got != expected] == 0).all():
        return tr("0 is larger than a negative score. Start the margin and the carry at -(2**63).")
    if np.array_equal(got[:_TILE], expected[:_TILE]):
        return tr(
            "the first tile is right, so look at the carry: the best score of all earlier tiles."
        )
    return None


@exercise("08.2", "A scan of your own", minutes=15)
@hints(
    "Doubling works for a maximum as it does for a sum. Use asc.max in place of asc.add, and "
    "asc.maxs to apply the carry.",
    "The margin held 0 because adding 0 changes nothing. Which number changes no maximum? And an "
    "element now has 8 bytes, in the offsets and in the base.",
    "Fill the margin with -(2**63), and start the carry there too. A step is gather(shifted, "
    "padded, offsets, (TILE - shift) * 8, count), then max(best, best, shifted).",
)
@kernel_trials(vector_unit, explain=_why_not_the_record)
def _record(rng: np.random.Generator) -> Trials:
    for n in (0, 1, 2, 5, 9, 1024, 1025, 2049, 5003):
        # They rise through 0, so the maximum often changes, and are low for more than a tile.
        scores = (np.arange(n) - n // 4 + rng.integers(-40, 40, n)) << 40
        scores[1000:2100] -= 2**60
        # A maximum in the first lane must reach the last one, which takes every step.
        scores[:1] = 2**62 if n in (9, 1024) else -(2**63)
        expected = {"out": np.maximum.accumulate(scores)}
        yield Trial({"scores": scores, "out": OUTPUT, "n": n}, expected)


def _why_too_few(got: Array, trial: Trial) -> str | None:
    if trial.blocks >= 3 and got[-1] == 0:
        return tr(
            "the last block is right. Does each block count all the blocks that come after it?"
        )
    return None


def _only_its_share(run: asc.Run, trial: Trial) -> str | None:
    """Two passes read the data twice. Reading the other blocks' shares takes far more."""
    copies = (i.work for i in run.trace if isinstance(i, Copy) and i.pipe == MTE2)
    times = sum(copy.length * copy.rows for copy in copies) / trial.arguments["x"].nbytes
    if times <= 4:
        return None
    complaint = N_(
        "The blocks load {times:.1f} times as much data as `x` holds. Each block must load only "
        "its own share, and get the other blocks' totals from `totals`.",
        times=times,
    )
    return str(complaint)


@exercise("08.3", "Totals between cores", minutes=15)
@hints(
    "The check stops at the smallest failing case, so it shows one bug at a time. Note the "
    "number of blocks in each.",
    "Ask three questions. Can the other blocks see my total? Does every block reach the barrier? "
    "Whose totals do I need?",
    "Publish with duplicate and store; remove the early return; and add to `remaining` the totals "
    "of all the later blocks.",
)
@kernel_trials(vector_unit, every_block_helps, _only_its_share, explain=_why_too_few)
def _still_to_come(rng: np.random.Generator) -> Trials:
    for n, blocks in ((40, 1), (64, 2), (5, 2), (96, 3), (70, 8), (9001, 3), (20_003, 16)):
        x = rng.integers(1, 50, n, dtype=np.int32)
        arguments = {"x": x, "out": OUTPUT, "totals": np.zeros(16 * blocks, np.int32), "n": n}
        expected = {"out": x.sum(dtype=np.int32) - x.cumsum(dtype=np.int32)}
        yield Trial(arguments, expected, blocks, workspaces=("totals",))


@exercise("08.4", "Eight scans at once", level=Level.EXTRA, minutes=20)
@medals(8_322, bronze=2.2, silver=1.3, gold=1.08)
@hints(
    "Each call uses 8 of the 64 lanes, and takes as long to issue as a full one. Treat the table "
    "as one long array: how far to the left is the same counter, a day earlier?",
    "Shift and add with shifts of 8, 16, 32 and so on. Such shifts are aligned, so a view of a "
    "tensor with a margin can replace the gather.",
    "To avoid the overlap, keep two tensors with margins. Each step reads one and writes "
    "the other: add(b[m:], a[m:], a[m - shift :], n), then swap a and b.",
)
@kernel_trials()
def _eight_at_once(rng: np.random.Generator) -> Trials:
    for days in (1, 2, 3, 8, 365, 513, 1024):
        counts = rng.integers(0, 1000, (days, 8), dtype=np.int32)
        expected = {"out": counts.cumsum(axis=0, dtype=np.int32)}
        yield Trial({"counts": counts, "out": OUTPUT, "days": days}, expected)
