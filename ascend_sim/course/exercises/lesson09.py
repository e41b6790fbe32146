"""Exercises for Unique: heads and tails of runs, seams between tiles, and compaction."""

import numpy as np
from numpy.typing import NDArray

from ascend_sim.course.checks.exercise import (
    Answer,
    Array,
    Cause,
    Level,
    Passed,
    exercise,
    hints,
    medals,
)
from ascend_sim.course.checks.forbidden import integers_in
from ascend_sim.course.checks.kernels import (
    OUTPUT,
    Trial,
    Trials,
    awkward_keys,
    check_kernel,
    kernel_trials,
)
from ascend_sim.course.checks.techniques import every_block_helps, vector_unit

# The values that people choose as fillers.
_FILLERS = (0, -1, 2**63 - 1, -(2**63))
_UNTOUCHED = -7


def _sorted_runs(rng: np.random.Generator, n: int, distinct: int) -> NDArray[np.int64]:
    return np.sort(rng.choice(awkward_keys(rng, distinct), n))


def _lone_keys(answer: Answer) -> list[NDArray[np.int64]]:
    """A batch for each filler that people choose, and for any that this answer has made up."""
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
            return "the last key always ends a run. Set its flag, whatever it is compared with."
        return None

    rng = np.random.default_rng(seed)
    batches = _lone_keys(answer)
    batches += [np.array([2**62, 2**62 + 1, 2**62 + 1, 2**62 + 2**32 + 1, 2**63 - 1], np.int64)]
    batches += [_sorted_runs(rng, n, n // 3) for n in (9, 64, 65, 1023, 1024)]
    trials = [
        Trial(
            {"keys": keys, "out": OUTPUT, "n": keys.size},
            {"out": np.append(keys[:-1] != keys[1:], True).astype(np.int32)},
        )
        for keys in batches
    ]
    faults = {
        Cause.ALIGNMENT: "to change a single element, use set_value.",
        Cause.BOUNDS: "the last lane has no right-hand neighbour. Limit the indices with asc.mins.",
    }
    return check_kernel(answer, trials, seed, [vector_unit], explain, faults)


@exercise("09.2", "Mend the seams", minutes=15)
@hints(
    "Both faults are in what lane 0 of `previous` is given. Follow `last_key` by hand for block 0 "
    "and for block 1 of two.",
    "No filler is safe for the very first key. And the tile that a block handled last is not the "
    "tile that comes before this one.",
    "When start > 0, give lane 0 keys_gm.get_value(start - 1). When start == 0, set the first flag "
    "to 1 after the select.",
)
def _seams(answer: Answer, seed: int) -> Passed:
    def explain(got: Array, trial: Trial) -> str | None:
        wrong = np.flatnonzero(got != trial.expected["out"])
        if wrong[0] == 0:
            return "the first key is a head whatever its value. No filler is safe: set its flag."
        if not (wrong % 64).any():
            return "only the first flags of tiles are wrong. Which key is each compared with?"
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
        return "keep every element that is not 0, and store each tile's just after the last tile's."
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
        Cause.UNINITIALISED: "give gather_mask `True, count`, so that it sees only what was loaded."
    },
)
def _drop_padding(rng: np.random.Generator) -> Trials:
    cases = ((0, 1), (1, 1), (5, 0), (65, 0.5), (1025, 1), (8193, 0.001), (20_003, 0.5))
    for n, real in cases:
        rows = rng.integers(-(2**31), 2**31, n, dtype=np.int32) | 1
        rows[rng.permutation(n)[int(real * n) :]] = 0
        yield _packing("rows", rows, rows[rows != 0])


def _why_out_of_order(got: Array, trial: Trial) -> str | None:
    expected = trial.expected["out"]
    if np.array_equal(np.sort(got), np.sort(expected)):
        return "these are the right IDs in the wrong order. Compact in the order of the batch."
    return None


@exercise("09.4", "First sightings", level=Level.EXTRA, minutes=20)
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
