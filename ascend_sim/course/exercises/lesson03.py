"""Exercises for the vector kernel: one tile, on one core."""

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import vector_unit


def _on_tag(got: Array, trial: Trial) -> str | None:
    if ((got ^ trial.expected["out"]) % 2**48 == 0).all():
        return "the low 48 bits are right. Clear the top 16 before you put the field there."
    return None


@exercise("03.1", "Put the field in the key", minutes=5)
@hints(
    "Two vector calls are enough, and each takes one tensor and one number.",
    "asc.ands keeps the bits of a mask. There is no OR with a number, but where the bits are known "
    "to be 0, adding does the same.",
    "Mask `src` with 2**48 - 1 into `dst`. Then asc.adds `field << 48` to `dst`, in place.",
)
@kernel_trials(vector_unit, explain=_on_tag)
def _tag_field(rng: np.random.Generator) -> Trials:
    for n, field in ((8, 1), (16, 0), (256, 37), (4096, 2**15 - 1)):
        ids = awkward_keys(rng, n)
        arguments = {"ids": ids, "out": OUTPUT, "n": n, "field": field}
        yield Trial(arguments, {"out": ids % 2**48 + field * 2**48})


def _splitmix(keys: Array) -> Array:
    """In the type of `keys`, so that it can also show what a signed kernel would give."""
    h = keys
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        h = (h ^ (h >> shift)) * np.uint64(factor).astype(h.dtype)
    mixed: Array = h ^ (h >> 31)
    return mixed


def _on_splitmix(got: Array, trial: Trial) -> str | None:
    keys, buckets = trial.arguments["keys"], trial.arguments["buckets"]
    if np.isin(got, (0, buckets - 1)).all():
        return "every result is the first or the last bucket, as if the hashes had saturated."
    if (got == _splitmix(keys) & (buckets - 1)).all():
        return "these are the results of shifting a signed tensor, which copies the sign bit."
    return None


@exercise("03.2", "Three faults in a vector hash", minutes=10)
@hints(
    "Mend one fault at a time, and run the check after each. The first is in a unit: what does "
    "init_buffer count?",
    "The other two raise no error. One is the order of the cast and the mask; the other is the "
    "type that is shifted.",
    "Size the scratch buffer in bytes, mask before the cast, and work on uint64 views of `h` and "
    "`tmp`. The cast itself needs an int64 view.",
)
@kernel_trials(vector_unit, explain=_on_splitmix)
def _mend_splitmix(rng: np.random.Generator) -> Trials:
    for n, buckets in ((8, 1024), (32, 1), (256, 2**31), (4096, 2**20)):
        keys = awkward_keys(rng, n)
        expected = (_splitmix(keys.view(np.uint64)) % buckets).astype(np.int32)
        yield Trial({"keys": keys, "out": OUTPUT, "n": n, "buckets": buckets}, {"out": expected})


def _on_cross(got: Array, trial: Trial) -> str | None:
    return "the tensors that are shifted must be uint64, and the mask must come before the cast."


@exercise("03.3", "Cross two features, a tile at a time", minutes=15)
@hints(
    "Each input needs a VECIN queue of its own, with its own alloc_tensor, data_copy, enque, deque "
    "and free_tensor.",
    "Count the bytes per pair: two inputs, an output and one scratch buffer make 28, and 8,192 "
    "pairs just fit. A second scratch buffer does not.",
    "Mix the users in place, XOR the items into them, mix again, mask, and cast into the output. "
    "Free both inputs after their last use.",
)
@kernel_trials(vector_unit, explain=_on_cross)
def _cross(rng: np.random.Generator) -> Trials:
    for n, buckets in ((8, 1024), (24, 2), (256, 2**31), (8192, 2**20)):
        users, items = awkward_keys(rng, n), awkward_keys(rng, n)[::-1].copy()
        crossed = hashing.fmix64(hashing.fmix64(users) ^ items.view(np.uint64)) % buckets
        arguments = {"users": users, "items": items, "out": OUTPUT, "n": n, "buckets": buckets}
        yield Trial(arguments, {"out": crossed.astype(np.int32)})


@exercise("03.4", "A remainder without a loop", level=Level.EXTRA, minutes=10)
@medals(17_620, bronze=1.8, silver=1.25)
@hints(
    "For whole numbers, h % b equals h - (h // b) * b, and asc.div divides whole numbers.",
    "asc.div takes two tensors. asc.duplicate(dst, number, count) fills one with a number.",
    "Fill the scratch tensor with `buckets`, divide `h` by it into the scratch tensor, multiply by "
    "`buckets`, subtract from `h`, and cast. The fill needs no input, so it can go before the "
    "deque.",
)
@kernel_trials()
def _any_buckets(rng: np.random.Generator) -> Trials:
    for n, buckets in ((8, 1000), (16, 1), (64, 2**31), (256, 2**31 - 1), (4096, 1_000_003)):
        hashes = awkward_keys(rng, n).view(np.uint64)
        arguments = {"hashes": hashes, "out": OUTPUT, "n": n, "buckets": buckets}
        yield Trial(arguments, {"out": (hashes % buckets).astype(np.int32)})
