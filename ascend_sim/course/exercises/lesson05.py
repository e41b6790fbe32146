"""Exercises for tails and cores: any length, on any number of blocks."""

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import every_block_helps, one_atomic_per_block, vector_unit


@exercise("05.1", "Any length", minutes=10)
@hints(
    "Let each round of the loop work out its own count: a tile, or what is left.",
    "data_copy moves only multiples of 32 B. data_copy_pad moves any length, given in bytes, and "
    "an int16 has two.",
    "Copy in and out with asc.DataCopyExtParams(1, count * 2, 0, 0, 0), and between the two call "
    "asc.maxs with `low` and asc.mins with `high`, on `count` elements.",
)
@kernel_trials(vector_unit)
def _any_length(rng: np.random.Generator) -> Trials:
    for n in (0, 1, 15, 17, 1023, 1024, 1025, 2047, 200_003, 2047):
        ages = rng.integers(-200, 200, n, dtype=np.int16)
        arguments = {"ages": ages, "out": OUTPUT, "n": n, "low": 13, "high": 90}
        yield Trial(arguments, {"out": ages.clip(13, 90)})


@exercise("05.2", "Mend a split", minutes=10)
@hints(
    "Work out `first` and `last` by hand for each block, with n = 33 on 2 blocks, and with n = 3 "
    "on 8.",
    "Rounding the share down loses elements, and rounding it up runs past the end unless you "
    "clamp. Then ask where the scalar loop of one block meets the next block's data.",
    "Round the share up, clamp `last` to n, and replace the scalar loop by a shorter last tile, "
    "moved with data_copy_pad.",
)
@kernel_trials(vector_unit, every_block_helps)
def _mend_the_split(rng: np.random.Generator) -> Trials:
    for n, blocks in ((16, 1), (32, 2), (33, 2), (3, 8), (1000, 8), (1003, 7), (30_001, 64)):
        rows = rng.integers(0, 2**29, n, dtype=np.int32)
        arguments = {"rows": rows, "out": OUTPUT, "n": n, "offset": 1000}
        yield Trial(arguments, {"out": rows + 1000}, blocks)


@exercise("05.3", "Nobody waits for the last block", minutes=15)
@medals(11_997, bronze=2.6, silver=1.3, gold=1.05)
@hints(
    "After the check, viz.core_load(last_run()) shows what each core does. Look at the last one: "
    "it has two troubles.",
    "The last block gets all the tiles that are left over, and then hashes the final few hundred "
    "keys on the scalar unit.",
    "Share out small grains in place of whole tiles, so that all blocks get nearly the same, and "
    "let each end with a shorter, padded tile.",
)
@kernel_trials()
def _fair_shares(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (5, 3), (1025, 1), (4099, 3), (63_001, 16)):
        keys = awkward_keys(rng, n)
        expected = {"out": (hashing.fmix64(keys) >> 44).astype(np.int32)}
        yield Trial({"keys": keys, "out": OUTPUT, "n": n}, expected, blocks)


def _on_total(got: Array, trial: Trial) -> str | None:
    if (got == trial.expected["total"] * trial.blocks).all():
        return f"that is {trial.blocks} times the sum: every block adds up all the keys."
    return None


@exercise("05.4", "A checksum from many cores", level=Level.EXTRA, minutes=20)
@hints(
    "Each block adds up its own share, and makes one asc.atomic_add at the very end.",
    "Keep a tile of running sums in a TBuf: zero it with asc.duplicate, and asc.add each loaded "
    "tile to it, on `count` elements only.",
    "After the loop, asc.reduce_sum the running sums, read element 0 of the result with get_value, "
    "and pass that to asc.atomic_add(total, ...).",
)
@kernel_trials(vector_unit, every_block_helps, one_atomic_per_block, explain=_on_total)
def _checksum(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (0, 2), (3, 8), (1025, 1), (4099, 3), (100_003, 8)):
        keys = awkward_keys(rng, n)
        arguments = {"keys": keys, "total": np.zeros(1, np.int64), "n": n}
        yield Trial(arguments, {"total": keys.sum(keepdims=True)}, blocks)
