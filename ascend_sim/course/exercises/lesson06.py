"""Exercises for the profiling clinic: four kernels that are right, and slow."""

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.i18n import N_


def _on_the_mask(got: Array, trial: Trial) -> str | None:
    keys, buckets = trial.arguments["keys"], trial.arguments["buckets"]
    if (got != (hashing.fmix64(keys) & (buckets - 1)).astype(np.int32)).any():
        return None
    cause = N_(
        "it uses the mask, but {buckets:,} is not a power of two. A power of two has exactly one "
        "bit set, and this number has {bits}."
    )
    return cause.text({"buckets": buckets, "bits": buckets.bit_count()})


@exercise("06.1", "The busy one", minutes=10)
@medals(83_626, bronze=1.6, silver=1.25, gold=1.05)
@hints(
    "One pipe is busy nearly all the time, so look at the lines. Which is most expensive?",
    "For a power of two, a mask gives the remainder. But the kernel must stay right for 1,000.",
    "`buckets & (buckets - 1)` is 0 only for a power of two. If it is 0, use asc.ands. "
    "Otherwise, divide as before.",
)
@kernel_trials(explain=_on_the_mask)
def _modulo(rng: np.random.Generator) -> Trials:
    checked = [(2048, buckets) for buckets in (1000, 1, 6, 48, 1025, 2**31 - 1, 2**31)]
    checked.append((65536, 3 * 2**29))  # a multiple of nearly every power of two
    for n, buckets in (*checked, (65536, 2 ** int(rng.integers(10, 31)))):
        keys = awkward_keys(rng, n)
        expected = {"out": (hashing.fmix64(keys) % buckets).astype(np.int32)}
        yield Trial({"keys": keys, "out": OUTPUT, "n": n, "buckets": buckets}, expected)


@exercise("06.2", "The one with an odd width", minutes=10)
@medals(17_901, bronze=2.2, silver=1.3, gold=1.05)
@hints(
    "Which pipe is busy, and on which lines? How many elements of a field go through them?",
    "Each field leaves up to 63 elements to the scalar unit, and the vector call could take them "
    "at no extra cost.",
    "Give asc.adds the count `width`, and delete the scalar loop.",
)
@kernel_trials()
def _tail(rng: np.random.Generator) -> Trials:
    for n, width in ((1, 1), (2, 64), (3, 65), (5, 2048), (32, 2047)):
        rows = rng.integers(0, 2**29, (n, width), dtype=np.int32)
        step = int(rng.integers(1, 10_000))
        offsets = np.arange(n, dtype=np.int32)[:, None] * step
        arguments = {"rows": rows, "out": OUTPUT, "n": n, "width": width, "step": step}
        yield Trial(arguments, {"out": rows + offsets})


@exercise("06.3", "The one that does not scale", minutes=10)
@medals(15_777, bronze=1.9, silver=1.2, gold=1.04)
@hints(
    "Look at the load on each core. Do all 32 work for the same time?",
    "The loop gives each block pieces of 65,536 keys. How many pieces are there?",
    "Give out single tiles: block b takes tiles b, b + blocks, b + 2 * blocks and so on.",
)
@kernel_trials()
def _scaling(rng: np.random.Generator) -> Trials:
    for n, blocks in ((2048, 1), (6144, 2), (2048, 5), (2048 * 128, 32)):
        keys = awkward_keys(rng, n)
        expected = {"out": hashing.fmix64(keys)}
        yield Trial({"keys": keys, "out": OUTPUT, "n": n}, expected, blocks)


@exercise("06.4", "The one that copies too much", level=Level.EXTRA, minutes=10)
@medals(12_899, bronze=1.55, silver=1.4, gold=1.02)
@hints(
    "Work out how long the kernel's bytes should take at 1.6 TB/s. Compare that with its time, and "
    "read the verdict.",
    "GM moves data in sectors of 128 B. At which bytes of a row do the four tiles start?",
    "Tiles of 32 columns are whole sectors. But each row of a copy also has a fixed cost. So it "
    "is even better to take all 96 columns at once, with fewer rows in a tile.",
)
@kernel_trials()
def _columns(rng: np.random.Generator) -> Trials:
    for n, blocks, factor in ((256, 1, 0.5), (768, 2, -3.0), (16384, 32, 0.5)):
        table = rng.standard_normal((n, 128), np.float32)
        arguments = {"table": table, "out": OUTPUT, "n": n, "factor": factor}
        yield Trial(arguments, {"out": table[:, :96] * np.float32(factor)}, blocks)
