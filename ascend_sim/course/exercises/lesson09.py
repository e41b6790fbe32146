"""Exercises for Unique: the ends of runs, tile boundaries, compaction, and the whole operator."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.comparing import compare
from ascend_sim.course.checks.exercise import (
    Answer,
    Array,
    Cause,
    CheckFailed,
    Level,
    Passed,
    exercise,
    hints,
    medals,
)
from ascend_sim.course.checks.forbidden import integers_in
from ascend_sim.course.checks.judging import likely_cause
from ascend_sim.course.checks.kernels import (
    OUTPUT,
    Technique,
    Trial,
    Trials,
    awkward_keys,
    check_kernel,
    kernel_trials,
)
from ascend_sim.course.checks.techniques import every_block_helps, vector_unit
from ascend_sim.i18n import N_, pad_right, tr

# The values that people choose as fillers.
_FILLERS = (0, -1, 2**63 - 1, -(2**63))
_UNTOUCHED = -7


def _sorted_runs(rng: np.random.Generator, n: int, distinct: int) -> NDArray[np.int64]:
    return np.sort(rng.choice(awkward_keys(rng, distinct), n))


def _lone_keys(answer: Answer) -> list[NDArray[np.int64]]:
    """A batch for each filler that people choose, and for any that this answer has invented."""
    made_up = [key for key in integers_in(answer)[:32] if key not in _FILLERS]
    batches = [np.full(n, key, np.int64) for n, key in enumerate(_FILLERS, 1)]
    return batches + [np.array([key % 2**64], np.uint64).view(np.int64) for key in made_up]


def _packing(name: str, source: NDArray[np.int32], kept: NDArray[np.int32]) -> Trial:
    out = np.full(source.size, _UNTOUCHED, np.int32)
    arguments = {name: source, "out": out, "total": OUTPUT, "n": source.size}
    expected = np.concatenate([kept, out[kept.size :]])
    return Trial(arguments, {"out": expected, "total": np.array([kept.size], np.int64)})


@exercise("09.1", "Where runs end", minutes=10)
@hints(
    "Each lane needs the key of the lane to its right. What should the last lane fetch, and what "
    "must its flag be?",
    "Make the indices 1, 2, 3, ... with asc.create_vec_index, limit them to n - 1 with asc.mins, "
    "turn them into bytes, and gather into `following`.",
    "Compare `size` lanes with CMPMODE.NE, fill `flags` with 1, select between it and 0, and "
    "finish with flags.set_value(n - 1, 1).",
)
def _tails(answer: Answer, seed: int) -> Passed:
    def explain(got: Array, trial: Trial) -> str | None:
        if np.array_equal(got[:-1], trial.expected["out"][:-1]):
            return tr("the last key always ends a run. Set its flag, whatever it is compared with.")
        return None

    rng = np.random.default_rng(seed)
    batches = _lone_keys(answer)
    batches += [np.array([2**62, 2**62 + 1, 2**62 + 1, 2**62 + 2**32 + 1, 2**63 - 1], np.int64)]
    batches += [np.array([-(2**63), 2**63 - 1], np.int64)]  # their difference wraps
    batches += [_sorted_runs(rng, n, n // 3) for n in (9, 64, 65, 1023, 1024)]
    trials = [
        Trial(
            {"keys": keys, "out": OUTPUT, "n": keys.size},
            {"out": np.append(keys[:-1] != keys[1:], True).astype(np.int32)},
        )
        for keys in batches
    ]
    faults = {
        Cause.ALIGNMENT: N_("to change a single element, use set_value."),
        Cause.BOUNDS: N_(
            "the last lane has no right-hand neighbour. Limit the indices with asc.mins."
        ),
    }
    return check_kernel(answer, trials, seed, [vector_unit], explain, faults)


@exercise("09.2", "Tile boundaries", minutes=15)
@hints(
    "Both bugs are in the value for lane 0 of `previous`. Follow `last_key` by hand for block 0 "
    "and for block 1 of two.",
    "No filler is safe for the very first key. And with several blocks, a block's previous tile "
    "is not the tile just before this one.",
    "When start > 0, give lane 0 keys_gm.get_value(start - 1). When start == 0, set the first flag "
    "to 1 after the select.",
)
def _boundaries(answer: Answer, seed: int) -> Passed:
    def explain(got: Array, trial: Trial) -> str | None:
        wrong = np.flatnonzero(got != trial.expected["out"])
        if wrong[0] == 0:
            return tr(
                "the first key is a head whatever its value. No filler is safe: set its flag."
            )
        if not (wrong % 64).any():
            return tr("only the first flags of tiles are wrong. Which key is each compared with?")
        return None

    rng = np.random.default_rng(seed)
    cases = [(keys, 1) for keys in _lone_keys(answer)]
    cases += [(np.full(65, 5, np.int64), 2), (np.arange(-65, 65, dtype=np.int64), 3)]
    for n, distinct, blocks in ((200, 50, 1), (700, 3, 3), (5003, 1500, 8)):
        cases.append((_sorted_runs(rng, n, distinct), blocks))
    trials = [
        Trial(
            {"keys": keys, "out": OUTPUT, "n": keys.size},
            {"out": np.append(True, keys[1:] != keys[:-1]).astype(np.int32)},
            blocks,
        )
        for keys, blocks in cases
    ]
    techniques = [vector_unit, every_block_helps]
    return check_kernel(answer, trials, seed, techniques=techniques, explain=explain)


def _why_gaps(got: Array, trial: Trial) -> str | None:
    if got.dtype == np.int32 and np.array_equal(got[:1], trial.expected["out"][:1]):
        return tr(
            "keep every element that is not 0, and store each tile's just after the last tile's."
        )
    return None


@exercise("09.3", "Drop the padding", minutes=15)
@medals(10_922, bronze=9, silver=1.8, gold=1.1)
@hints(
    "This is compaction: in each tile, make one bit for each row, and pack by the bits.",
    "asc.compare_scalar needs a multiple of 64 int32 lanes. asc.gather_mask takes its bits as "
    "uint32, looks at `count` lanes, and returns how many it kept.",
    "Store only the kept rows, at out_gm[written:], and add their number to `written`. For gold, "
    "use tiles of about eight thousand rows.",
)
@kernel_trials(
    explain=_why_gaps,
    faults={
        Cause.UNINITIALISED: N_(
            "give gather_mask `True, count`, so that it sees only what was loaded."
        )
    },
)
def _drop_padding(rng: np.random.Generator) -> Trials:
    cases = ((0, 1), (1, 1), (5, 0), (65, 0.5), (1025, 1), (8193, 0.001), (20_003, 0.5))
    for n, real in cases:
        rows = rng.integers(-(2**31), 2**31, n, dtype=np.int32) | 1
        rows[1::3] <<= np.arange(rows[1::3].size, dtype=np.int32) % 32  # low bits may be 0 too
        rows[rng.permutation(n)[int(real * n) :]] = 0
        yield _packing("rows", rows, rows[rows != 0])


def _why_out_of_order(got: Array, trial: Trial) -> str | None:
    expected = trial.expected["out"]
    if np.array_equal(np.sort(got), np.sort(expected)):
        return tr("these are the right IDs in the wrong order. Compact in the order of the batch.")
    return None


@exercise("09.4", "First occurrences", level=Level.EXTRA, minutes=20)
@hints(
    "After a stable sort, which occurrence of an ID is the head of its run?",
    "Cast the IDs into an int64 tensor, so that the batch itself stays as it is. Sort that, and "
    "mark the heads as in the lesson.",
    "Scatter the head flags through `order`, compare them with 1 to get bits, and gather_mask the "
    "unsorted batch.",
)
@kernel_trials(vector_unit, explain=_why_out_of_order)
def _first_sightings(rng: np.random.Generator) -> Trials:
    batches = [np.array(ids, np.int32) for ids in ([0], [-1, -1], [30, 10, 30, 20, 10])]
    for n, distinct in ((64, 1), (65, 20), (511, 5000), (512, 150)):
        candidates = rng.integers(-(2**31), 2**31, distinct, dtype=np.int32)
        candidates[:2] = (2**31 - 1, -(2**31))[:distinct]
        batches.append(rng.choice(candidates, n))
    return [
        _packing("ids", ids, np.array(list(dict.fromkeys(ids.tolist())), np.int32))
        for ids in batches
    ]


# The project's outputs, in the order of its specification.
_OUTPUTS = ("values", "inverse", "counts", "total")
_MOST_IDS = 32_768
# What each stage of its plan adds, and what to say first when that stage is wrong.
_STAGES = (
    (("values", "total"), N_("Stage 1, `values` and `total`, is not right yet.")),
    (("inverse",), N_("Stage 1 is right. Stage 2, `inverse`, is not right yet.")),
    (("counts",), N_("Stages 1 and 2 are right. Stage 3, `counts`, is not right yet.")),
)
_PROJECT_FAULTS = {
    Cause.UB_OVERFLOW: N_(
        "the inverse can take 128 KiB, and all the other tensors must fit in the rest. Give them "
        "the length of a tile, and create them only once, before the loop."
    ),
    Cause.BOUNDS: N_(
        "the first key of the batch has no left neighbour, the last has no right one, and a tile "
        "may have no flag at all. Also, the tensor for the inverse needs `n` elements."
    ),
}


def _batches(answer: Answer, rng: np.random.Generator) -> Iterator[NDArray[np.int64]]:
    """The timed batch comes last."""
    yield np.array([30, 10, 30, 20, 10], np.int64)
    yield from _lone_keys(answer)
    yield np.array([2**63 - 1, -(2**63), 2**63 - 1], np.int64)
    yield np.array([2**62 + 2**32 + 1, 2**62 + 1, 2**62, 2**62 + 1], np.int64)
    yield rng.choice(awkward_keys(rng, 20), 65)
    # A tile is a multiple of 64 keys. Here runs end at every boundary, and then cross every one.
    for lengths in ([64] * 66, [1] + [64] * 66, [3, 8300, 1, 2]):
        distinct = np.sort(awkward_keys(rng, len(lengths)))
        yield rng.permutation(np.repeat(distinct, lengths))
    yield awkward_keys(rng, 4097)
    # The lengths of the runs decide the time, so they are the same for every seed.
    lengths = np.resize([1, 1, 2, 1, 7, 1, 3], 7 * _MOST_IDS // 16).tolist()
    yield rng.permutation(np.repeat(np.sort(awkward_keys(rng, len(lengths))), lengths))


def _unique_trial(ids: NDArray[np.int64], names: tuple[str, ...]) -> Trial:
    """Only the outputs in `names` are judged."""
    values, inverse, counts = np.unique(ids, return_inverse=True, return_counts=True)
    results = values, inverse.astype(np.int32), counts.astype(np.int32), np.array([values.size])
    right: dict[str, Array] = dict(zip(_OUTPUTS, results, strict=True))
    order = np.argsort(ids, kind="stable")
    outputs = {
        name: np.full(1 if name == "total" else ids.size, _UNTOUCHED, result.dtype)
        for name, result in right.items()
    }
    arguments = {"keys": ids[order], "order": order, **outputs, "n": ids.size}
    return Trial(arguments, {}, workspaces=_OUTPUTS, invariant=partial(_wrong_output, names, right))


def _wrong_output(
    names: tuple[str, ...], right: Mapping[str, Array], after: Mapping[str, Any]
) -> str | None:
    for name in names:
        expected = right[name]
        got, before = after[name][: expected.size], np.full_like(expected, _UNTOUCHED)
        if wrong := compare(name, got, expected, before=before, before_was_junk=True):
            lines = [wrong.text]
            if after["n"] <= 10:
                shown = {tr("given {name}:", name=key): after[key] for key in ("keys", "order")}
                shown |= {tr("your {name}:", name=name): got, tr("expected:"): expected}
                lines += [f"  {pad_right(label, 16)}{row.tolist()}" for label, row in shown.items()]
            if advice := _CAUSES[name](got, expected, after):
                lines.append(likely_cause(advice))
            return "\n".join(lines)
    return None


def _why_values(got: Array, expected: Array, after: Mapping[str, Any]) -> str | None:
    at = np.flatnonzero(got != expected)[0]
    if expected.size == 1 and got[0] == _UNTOUCHED:
        return tr("the only run has no flag. No filler is safe: set that flag directly.")
    if at and got[at] == got[at - 1]:
        return tr(
            "a value appears twice. A run that crosses a tile boundary must get only one flag."
        )
    if got[at] in expected[at + 1 : at + 2] or (at == got.size - 1 and got[at] == _UNTOUCHED):
        return tr(
            "a value is missing. Compare whole int64 keys with NE, and look at the flags at tile "
            "boundaries and at both ends of the batch."
        )
    if got[at] == _UNTOUCHED or got[at] in expected[at + 1 :]:
        return tr("each tile must store its values just after those of the earlier tiles.")
    return None


def _why_total(got: Array, expected: Array, after: Mapping[str, Any]) -> str | None:
    if got[0] == _UNTOUCHED:
        return tr("after the last tile, store the number of values with set_value.")
    return tr("`total` is the number of runs in all the tiles, and each run must be counted once.")


def _why_inverse(got: Array, expected: Array, after: Mapping[str, Any]) -> str | None:
    order = after["order"]
    rank = expected[order]
    if (got == _UNTOUCHED).all():
        return tr("store the whole inverse after the last tile.")
    if np.array_equal(got, rank) or np.array_equal(got, rank[order]):
        return tr("the ranks are right, but they must be scattered: inverse[order] = rank.")
    if np.flatnonzero(got[order] != rank)[0] >= 64:
        return tr(
            "the first ranks are right, so look at the carry: the flags of all earlier tiles."
        )
    if (np.abs(got - expected) <= 1).all():
        return tr(
            "a rank is the inclusive scan of the head flags minus 1, or the exclusive scan of the "
            "flags that end runs."
        )
    return None


def _why_counts(got: Array, expected: Array, after: Mapping[str, Any]) -> str | None:
    if (got == _UNTOUCHED).all():
        return tr("store one count for each value, at the same place as that value.")
    if after["n"] > 65:
        return tr(
            "short batches are right, so look at the boundaries. A run may start many tiles "
            "before it ends: remember where, as a position in the whole batch."
        )
    return tr(
        "a count is the difference between two ends, with -1 before the first end. Or it is the "
        "difference between two starts, with `n` after the last start."
    )


_CAUSES = {
    "values": _why_values,
    "inverse": _why_inverse,
    "counts": _why_counts,
    "total": _why_total,
}


@exercise("09.5", "Unique across tiles", level=Level.PROJECT, minutes=60)
@medals(92_453, bronze=7, silver=1.15, gold=1.05)
@hints(
    "Let each tile handle the runs that end in it. A key ends a run if it differs from the next "
    "key, or if it is the last of the batch. So a tile must also see the first key of the next "
    "tile. gather_mask of the lane numbers gives the `ends`, and the values are keys[ends].",
    "Keep two numbers from tile to tile: how many runs have ended (`written`), and the position "
    "at which the latest one ended (at first -1). The ranks are the exclusive scan of the flags, "
    "with `written` as the carry. Allocate the inverse once, with `n` elements, before the loop.",
    "In each tile, cast `order` to int32, multiply by 4, and scatter the ranks into the inverse. "
    "If gather_mask kept anything, the counts are ends[i] - ends[i - 1]. For i = 0, use the "
    "remembered position minus the tile's start. For gold, give each input two buffers, and scan "
    "and scatter last in each tile.",
)
def _unique(answer: Answer, seed: int) -> Passed:
    batches = list(_batches(answer, np.random.default_rng(seed)))

    def check_outputs(names: tuple[str, ...], *techniques: Technique[asc.Run]) -> Passed:
        trials = [_unique_trial(ids, names) for ids in batches]
        return check_kernel(answer, trials, seed, techniques, faults=_PROJECT_FAULTS)

    try:
        return check_outputs(_OUTPUTS, vector_unit)
    except CheckFailed as failure:
        if failure.cause is not Cause.WRONG_RESULT:
            raise
        # Find the earliest stage that is wrong, so that the learner can finish one at a time.
        for names, verdict in _STAGES:
            try:
                check_outputs(names)
            except CheckFailed as in_stage:
                if in_stage.cause is Cause.WRONG_RESULT:  # a fault may come from any stage
                    in_stage.args = (f"{verdict}\n{in_stage}",)
                raise in_stage from None
        raise
