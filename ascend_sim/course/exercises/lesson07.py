"""Exercises for the bitonic sort: compare, select and gather, ties, and parts of the network."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Array, Cause, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import vector_unit
from ascend_sim.i18n import N_, tr
from ascend_sim.trace.records import VectorCall


def _repeating_keys(rng: np.random.Generator, n: int) -> NDArray[np.int64]:
    return rng.choice(awkward_keys(rng, 16 + n // 50), n)


def _why_wrong_row(got: Array, trial: Trial) -> str | None:
    rows = trial.arguments["rows"][got != trial.expected["out"]]
    if (rows == -1).all():
        return tr("only the missing rows are wrong. After the gather, select 0 in those lanes.")
    if (rows == 0).all():
        return tr("row 0 is a real row. Only -1 means that a row is missing.")
    return None


@exercise("07.1", "A table in UB", minutes=10)
@hints(
    "Gather something for every lane, and afterwards select 0 in the lanes whose row is missing.",
    "Every lane must gather from inside the table, even if its result is not used. So change -1 "
    "to 0 with asc.maxs. Offsets are in bytes, and compare needs a multiple of 64 int32 lanes.",
    "maxs(offsets, wanted, 0, n); muls by 8; gather through a uint32 view; then "
    "compare_scalar(mask, wanted, 0, asc.CMPMODE.GE, 1024), and select with NUMBER.",
)
@kernel_trials(
    vector_unit,
    explain=_why_wrong_row,
    faults={Cause.BOUNDS: N_("every lane gathers, so a row of -1 must first get a safe offset.")},
)
def _look_up(rng: np.random.Generator) -> Trials:
    for n in (1, 64, 8, 65, 1000):
        table, rows = awkward_keys(rng, 256), rng.integers(0, 256, n, dtype=np.int32)
        rows[2::5], rows[3::7], rows[4::9] = -1, 0, 255
        arguments = {"table": table, "rows": rows, "out": OUTPUT, "n": n}
        yield Trial(arguments, {"out": np.where(rows < 0, 0, table[rows])})


def _why_misranked(got: Array, trial: Trial) -> str | None:
    scores = trial.arguments["scores"]
    if ((got < 0) | (got >= len(scores))).any():
        return tr(
            "that order has a position of the padding. Pad with -(2**31), and let it lose ties."
        )
    if len(set(got.tolist())) < len(got):
        return tr("a position appears twice, so the two lanes of a pair disagreed about a tie.")
    if np.array_equal(scores[got], scores[trial.expected["order"]]):
        return tr(
            "the scores are in order, but among equal ones the earlier position must come first."
        )
    return None


@exercise("07.2", "Best first", minutes=10)
@hints(
    "Follow the scores [3, 9, 3, 5] by hand: which 3 should come first, and which does? Then think "
    "about [4, -2, 6].",
    "A higher score comes first, but a higher position does not. And padding must come after "
    "every score that an int32 can hold.",
    "Compare the positions with LT, and pad with -(2**31).",
)
@kernel_trials(vector_unit, explain=_why_misranked)
def _best_first(rng: np.random.Generator) -> Trials:
    cases: list[Any] = [[7], [3, 9, 3, 5], [4, -2, 6], [-(2**31), 2**31 - 1, -(2**31) + 1, 0, 1]]
    cases += [rng.integers(-20, 20, n) for n in (64, 65, 1000)]
    for case in cases:
        scores = np.array(case, np.int32)
        order = np.argsort(-scores.astype(np.int64), kind="stable").astype(np.int32)
        arguments = {"scores": scores, "order": OUTPUT, "n": len(scores)}
        yield Trial(arguments, {"order": order})


def _many_rows_at_once(run: asc.Run, trial: Trial) -> str | None:
    calls, n = sum(isinstance(i, VectorCall) for i in run.trace), trial.arguments["n"]
    if calls <= n:
        return None
    return tr(
        "It makes {calls:,} vector calls for {n:,} IDs. Each call must sort a tile of rows.",
        calls=calls,
        n=n,
    )


def _why_missorted(got: Array, trial: Trial) -> str | None:
    width = trial.arguments["width"]
    if got.dtype != np.int32:
        rows, wanted = (np.sort(keys.reshape(-1, width)) for keys in (got, trial.expected["out"]))
        if not np.array_equal(rows, wanted):
            return tr(
                "keys are lost, or have moved between rows. Use only the stages for `width` keys."
            )
        return tr("check the mask: the upper lane of each pair must make the opposite choice.")
    if got.max() >= width:
        return tr("positions count from the start of their own row, so they stay below `width`.")
    if (np.sort(got.reshape(-1, width)) != np.arange(width)).any():
        return tr(
            "a position appears twice in a row, so the lanes of a pair disagreed about a tie."
        )
    items = trial.arguments["items"].reshape(-1, width)
    if np.array_equal(np.take_along_axis(items, got.reshape(-1, width), 1), np.sort(items)):
        return tr(
            "the keys are in order, but among equal ones the earlier position must come first."
        )
    return tr("each position must move together with its key, by the same mask.")


@exercise("07.3", "A sort of your own", minutes=20)
@hints(
    "The stages for `width` keys never pair lanes of different rows. Run stages(width) on a whole "
    "tile, and every row in it is sorted.",
    "A tile holds whole rows, so junk in a short last tile is compared only with other junk. No "
    "padding is needed. A lane's position in its row is lane & (width - 1): duplicate width - 1, "
    "and use bitwise_and.",
    "In each stage: partner = lane ^ flip; gather their key and their position; 'mine is first' is "
    "less OR (equal AND earlier); XOR that with 'partner < lane'; select both.",
)
@kernel_trials(vector_unit, _many_rows_at_once, explain=_why_missorted)
def _sort_rows(rng: np.random.Generator) -> Trials:
    for rows, width in ((1, 2), (1, 8), (3, 4), (1, 1024), (17, 64), (321, 16)):
        items = _repeating_keys(rng, rows * width)
        table = items.reshape(rows, width)
        order = np.argsort(table, kind="stable").astype(np.int32)
        arguments = {"items": items, "out": OUTPUT, "order": OUTPUT, "n": items.size}
        expected: dict[str, Any] = {"out": np.sort(table).ravel(), "order": order.ravel()}
        yield Trial({**arguments, "width": width}, expected)


@exercise("07.4", "Merge, do not sort", level=Level.EXTRA, minutes=15)
@medals(31_744, bronze=2.4, silver=1.4, gold=1.05)
@hints(
    "What does the tile look like just before the network's last mirror stage?",
    "Only the last merge is needed: the mirror, n - 1, and then n / 4, n / 8, ..., 1. That earns "
    "bronze.",
    "No positions are needed, and without them a tie does no harm. One gather, one comparison "
    "of keys and one select are enough for a stage.",
)
@kernel_trials()
def _merge(rng: np.random.Generator) -> Trials:
    for n in (64, 128, 512, 4096):
        keys = np.sort(_repeating_keys(rng, n).reshape(2, -1)).ravel()
        yield Trial({"keys": keys, "out": OUTPUT, "n": n}, {"out": np.sort(keys)})
