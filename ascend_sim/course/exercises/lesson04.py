"""Exercises for tiling and double buffering: whole tiles, on one core."""

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Answer, Array, Level, Passed, exercise, hints, medals
from ascend_sim.course.checks.functions import check_function
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import (
    flags_only,
    no_stop_between_tiles,
    once_faster_than,
    overlapping_tiles,
    vector_unit,
)
from ascend_sim.i18n import N_, Message

_PAIRS_CYCLES = 88_579


def _search_for_tile(ub_bytes: int, queued: list[int], scratch: list[int], buffers: int) -> int:
    sizes = queued * buffers + scratch
    whole_blocks = (t for t in range(ub_bytes // sum(sizes), -1, -1) if t * min(sizes) % 32 == 0)
    return next(whole_blocks)


@exercise("04.1", "The largest tile", minutes=5)
@hints(
    "First find how many bytes of UB one element of the tile needs, in all buffers together.",
    "Queued tensors count `buffers` times, and scratch tensors once. The narrowest type needs "
    "the most elements to fill a 32 B block.",
    "Divide ub_bytes by the bytes per element, and round down to a multiple of 32 // (the smallest "
    "size).",
)
def _largest_tile(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)
    rows = [(1024, [4], [], 1), (1024, [4], [], 2), (1024, [8, 4], [8], 2), (64, [8, 1], [], 1)]
    for _ in range(40):
        sizes = rng.choice([1, 2, 4, 8], rng.integers(3, 7)).tolist()
        rows.append((int(rng.choice([192, 248])) * 1024, sizes[:3], sizes[3:], len(rows) % 3 + 1))
    names = ("ub_bytes", "queued", "scratch", "buffers")
    check_function(answer, _search_for_tile, [dict(zip(names, row, strict=True)) for row in rows])
    return Passed(N_("Right on {n} layouts.", n=len(rows)))


def _on_offsets(got: Array, trial: Trial) -> Message | None:
    tile = trial.arguments["tile"]
    if (got[:tile] == trial.expected["out"][:tile]).all():
        return N_(
            "the first tile is right, so look at where the others are loaded from and stored."
        )
    return None


@exercise("04.2", "Three bugs in a loop", minutes=10)
@hints(
    "Follow each of the two tensors through alloc_tensor, enque, deque and free_tensor. Is each "
    "call there, and in the right place?",
    "free_tensor tells MTE2 that V has finished with a buffer. And what tells MTE3 that V has "
    "filled one?",
    "Free `h` after the cast, pass `result` through outq.enque and outq.deque before the store, "
    "and load from element i * tile.",
)
@kernel_trials(vector_unit, overlapping_tiles, explain=_on_offsets)
def _fix_the_loop(rng: np.random.Generator) -> Trials:
    for n, tile in ((8, 8), (16, 8), (40, 8), (8192, 1024)):
        keys = awkward_keys(rng, n)
        fields = (keys.view(np.uint64) >> 48).astype(np.int32)
        arguments = {"keys": keys, "out": OUTPUT, "n": n, "tile": tile}
        yield Trial(arguments, {"out": fields})


@exercise("04.3", "Keep the vector unit busy", minutes=15)
@medals(_PAIRS_CYCLES, bronze=2, silver=1.12)
@hints(
    "After the check, viz.pipeline(last_run()) shows who waits. Three separate things make this "
    "kernel slow.",
    "The tile is so small that a copy is mostly latency, and each queue has one buffer. One line "
    "also makes all the pipes wait for each other after every tile.",
    "Remove the barrier, and use two buffers. Count the bytes of UB that one pair needs, and "
    "choose the largest power of two that fits.",
)
@kernel_trials(vector_unit, once_faster_than(3 * _PAIRS_CYCLES, no_stop_between_tiles))
def _pairs(rng: np.random.Generator) -> Trials:
    for n in (8192, 65536):
        users, items = awkward_keys(rng, n), awkward_keys(rng, n)[::-1].copy()
        expected = (hashing.fmix64(users + items) % 2**20).astype(np.int32)
        arguments = {"users": users, "items": items, "out": OUTPUT, "n": n}
        yield Trial(arguments, {"out": expected})


@exercise("04.4", "One buffer, three pipes", level=Level.EXTRA, minutes=20)
@hints(
    "Each buffer goes from MTE2 to V, then to MTE3, and back to MTE2. Each of the three steps "
    "needs a flag, with the buffer's number as its id.",
    "The events are MTE2_V, V_MTE3 and MTE3_MTE2. The first load into a buffer has no earlier "
    "store to wait for.",
    "Set MTE3_MTE2 for both ids before the loop, wait for it before each load, set it after each "
    "store, and wait for both ids once more after the loop.",
)
@kernel_trials(vector_unit, flags_only, overlapping_tiles)
def _in_place_with_flags(rng: np.random.Generator) -> Trials:
    for n, tile in ((8, 8), (16, 8), (40, 8), (16384, 2048)):
        rows, offset = rng.integers(0, 2**30, n, dtype=np.int32), int(rng.integers(1, 2**30))
        arguments = {"rows": rows, "out": OUTPUT, "n": n, "tile": tile, "offset": offset}
        yield Trial(arguments, {"out": rows + offset})
