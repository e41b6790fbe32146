"""Exercises for the profiling clinic: four kernels that are right, and slow."""

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials


@exercise("06.1", "The busy one", minutes=10)
@medals(83_626, bronze=1.6, silver=1.25, gold=1.05)
@hints(
    "One pipe is busy nearly all the time, so look at the lines. Which is dearest?",
    "The timed launch has a power of two, but the kernel must stay right for 1,000.",
    "`buckets & (buckets - 1)` is 0 exactly for a power of two. Test that in the kernel, and then "
    "use asc.ands; otherwise divide as before.",
)
@kernel_trials()
def _modulo(rng: np.random.Generator) -> Trials:
    checked = [(2048, buckets) for buckets in (1000, 1, 6, 2**31 - 1, 2**31)]
    for n, buckets in (*checked, (65536, 2 ** int(rng.integers(10, 31)))):
        keys = awkward_keys(rng, n)
        expected = {"out": (hashing.fmix64(keys) % buckets).astype(np.int32)}
        yield Trial({"keys": keys, "out": OUTPUT, "n": n, "buckets": buckets}, expected)


@exercise("06.2", "The one with an awkward width", minutes=10)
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
        offsets = np.arange(n, dtype=np.int32)[:, None] * 1000
        arguments = {"rows": rows, "out": OUTPUT, "n": n, "width": width, "step": 1000}
        yield Trial(arguments, {"out": rows + offsets})


@exercise("06.3", "The one that does not scale", minutes=10)
@medals(15_777, bronze=1.9, silver=1.2, gold=1.04)
@hints(
    "Look at the load on each core. Do all 32 work for the same time?",
    "The loop deals out chunks that are so large that most blocks get none.",
    "Deal out single tiles: block b takes tiles b, b + blocks, b + 2 * blocks and so on.",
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
    "Compare the bytes that the kernel asks for with the time that they take at 1.6 TB/s, and read "
    "the verdict.",
    "GM is moved in pieces of 128 B, the verdict's granules. At which bytes of a row do the four "
    "panels start?",
    "Panels of 32 columns are whole granules. But each row of a copy has a fixed cost too, so it "
    "is better still to take all 96 columns at once, with fewer rows per tile.",
)
@kernel_trials()
def _panels(rng: np.random.Generator) -> Trials:
    for n, blocks in ((256, 1), (768, 2), (16384, 32)):
        table = rng.standard_normal((n, 128), np.float32)
        arguments = {"table": table, "out": OUTPUT, "n": n, "factor": 0.5}
        yield Trial(arguments, {"out": table[:, :96] * np.float32(0.5)}, blocks)
