"""Exercises for the vector kernel: one tile, on one core."""

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import vector_unit
from ascend_sim.course.exercises.lesson02 import other_crosses
from ascend_sim.course.helpers import C1, C2
from ascend_sim.i18n import N_, Message

_SIGNED_SHIFT = N_("these are the results of shifting a signed tensor, which copies the sign bit.")
_LIMITS = (-(2**31), 2**31 - 1)  # where a cast to int32 saturates


def _on_tag(got: Array, trial: Trial) -> Message | None:
    ids, tag = trial.arguments["ids"], trial.arguments["field"] << 48
    if (got == ids % 2**48).all():
        return N_("the top 16 bits are cleared, but the field is missing from them.")
    if any((got == join(ids << 16 >> 16, tag)).all() for join in (np.add, np.bitwise_or)):
        return _SIGNED_SHIFT
    if ((got ^ ids) % 2**48 == 0).all():
        return N_("the low 48 bits are right. Clear the top 16 before you put the field there.")
    return N_("the low 48 bits of each ID must stay as they are. The mask for them is 2**48 - 1.")


@exercise("03.1", "Put the field in the key", minutes=5)
@hints(
    "Two vector calls are enough, and each takes one tensor and one number.",
    "asc.ands keeps the bits of a mask. There is no OR with a number. But if the top bits are 0, "
    "adding gives the same result.",
    "Mask `src` with 2**48 - 1 into `dst`. Then add `field << 48` to `dst` with asc.adds.",
)
@kernel_trials(vector_unit, explain=_on_tag)
def _tag_field(rng: np.random.Generator) -> Trials:
    for n, field in ((8, 1), (16, 0), (256, 37), (4096, 2**15 - 1)):
        ids = awkward_keys(rng, n)
        arguments = {"ids": ids, "out": OUTPUT, "n": n, "field": field}
        yield Trial(arguments, {"out": ids % 2**48 + field * 2**48})


_SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))
_FMIX64 = ((33, C1), (33, C2), (33, 1))


def _mixed(h: Array, rounds: tuple[tuple[int, int], ...]) -> Array:
    """In the type of `h`, so that it can also show what a signed kernel would give."""
    for shift, factor in rounds:
        h = (h ^ (h >> shift)) * np.uint64(factor).astype(h.dtype)
    return h


def _on_splitmix(got: Array, trial: Trial) -> Message | None:
    keys, buckets = trial.arguments["keys"], trial.arguments["buckets"]
    if np.isin(got, (0, buckets - 1)).all():
        return N_("every result is the first or the last bucket, as if the hashes had saturated.")
    if (got == _mixed(keys, _SPLITMIX) & (buckets - 1)).all():
        return _SIGNED_SHIFT
    return None


@exercise("03.2", "Three bugs in a vector hash", minutes=10)
@hints(
    "Fix one bug at a time, and run the check after each. For the first: does init_buffer count "
    "elements or bytes?",
    "The other two raise no error. One is the order of the cast and the mask. The other is the "
    "type that is shifted.",
    "Give the size of the scratch buffer in bytes, mask before the cast, and work on uint64 views "
    "of `h` and `tmp`. The cast itself needs an int64 view.",
)
@kernel_trials(vector_unit, explain=_on_splitmix)
def _fix_splitmix(rng: np.random.Generator) -> Trials:
    for n, buckets in ((8, 1024), (32, 1), (256, 2**31), (4096, 2**20)):
        keys = awkward_keys(rng, n)
        expected = (_mixed(keys.view(np.uint64), _SPLITMIX) % buckets).astype(np.int32)
        yield Trial({"keys": keys, "out": OUTPUT, "n": n, "buckets": buckets}, {"out": expected})


def _on_cross(got: Array, trial: Trial) -> Message | None:
    users, items, buckets = (trial.arguments[name] for name in ("users", "items", "buckets"))
    if np.isin(got, (0, buckets)).all():
        return N_("the mask is `buckets`, which has only one bit set. It must be `buckets - 1`.")
    if np.isin(got, (0, buckets - 1, *_LIMITS)).all():
        return N_("the hashes have saturated in the cast. Mask them before you cast.")
    if (got == _mixed(_mixed(users, _FMIX64) ^ items, _FMIX64) & (buckets - 1)).all():
        return _SIGNED_SHIFT
    others = other_crosses(users.view(np.uint64), items.view(np.uint64))
    if any((got == h % buckets).all() for h in others):
        return N_("the steps must be in this order: mix the user, XOR the item, and mix again.")
    return N_("a call may overwrite a value that is still needed. fmix64 overwrites its `tmp`.")


@exercise("03.3", "Cross two features with vector calls", minutes=15)
@hints(
    "Give each input a VECIN queue of its own, with its own alloc_tensor, data_copy, enque, deque "
    "and free_tensor.",
    "Count the bytes for each pair. Two inputs, an output and one scratch buffer need 28, so 8,192 "
    "pairs fit. With a second scratch buffer they do not.",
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


def _on_remainder(got: Array, trial: Trial) -> Message | None:
    hashes, buckets = trial.arguments["hashes"], trial.arguments["buckets"]
    if (got == hashes & (buckets - 1)).all():
        return N_("a mask gives the remainder only if `buckets` is a power of two. Divide here.")
    if (got == np.fmod(hashes.view(np.int64), buckets)).all():
        return N_("the division is signed, so a large hash counts as negative. Divide as uint64.")
    if (got == -trial.expected["out"]).all():
        return N_("every remainder is negative. asc.sub(dst, a, b, count) computes a - b.")
    if np.isin(got, _LIMITS).any():
        return N_("a value has saturated in the cast, so it was not yet a remainder.")
    return None


@exercise("03.4", "A remainder without a loop", level=Level.EXTRA, minutes=10)
@medals(17_620, bronze=1.8, silver=1.25)
@hints(
    "For whole numbers, h % b equals h - (h // b) * b, and asc.div divides whole numbers.",
    "asc.div takes two tensors. asc.duplicate(dst, number, count) fills one with a number.",
    "Fill the scratch tensor with `buckets`, divide `h` by it into the scratch tensor, multiply by "
    "`buckets`, subtract from `h`, and cast. The fill needs no input, so it can go before the "
    "deque.",
)
@kernel_trials(explain=_on_remainder)
def _any_buckets(rng: np.random.Generator) -> Trials:
    for n, buckets in ((8, 1000), (16, 1), (64, 2**31), (256, 2**31 - 1), (4096, 1_000_003)):
        hashes = awkward_keys(rng, n).view(np.uint64)
        arguments = {"hashes": hashes, "out": OUTPUT, "n": n, "buckets": buckets}
        yield Trial(arguments, {"out": (hashes % buckets).astype(np.int32)})
