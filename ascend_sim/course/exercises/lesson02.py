"""Exercises for the scalar kernel: typed scalars, and what each line costs."""

import numpy as np

import ascend_sim as asc
from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Array, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import scalar_operations
from ascend_sim.i18n import N_, Message
from ascend_sim.trace.records import VectorCall


def other_crosses(users: Array, items: Array) -> list[Array]:
    """The hashes of uint64 pairs, with a step of the feature cross missing, added or moved."""
    mix = hashing.fmix64
    inner = [users ^ items, mix(items) ^ users, mix(users ^ items), mix(users) ^ mix(items)]
    return [*map(mix, inner), mix(users) ^ items, mix(users) ^ mix(items)]


def _on_cross(got: Array, trial: Trial) -> Message | None:
    buckets = trial.arguments["buckets"]
    if buckets & (buckets - 1) and not (got & ~(buckets - 1)).any():
        return N_("a mask gives the remainder only if `buckets` is a power of two. Use % here.")
    if (got < 0).any():
        return N_("a bucket is negative, so the hash is still signed when you take the remainder.")
    users, items = (trial.arguments[name].view(np.uint64) for name in ("users", "items"))
    mix = hashing.fmix64
    if (got == mix(mix(users) ^ items) % 2**32 % buckets).all():
        return N_("the hash is narrowed to 32 bits before the remainder, and loses its high half.")
    if any((got == h % buckets).all() for h in other_crosses(users, items)):
        return N_("the steps must be in this order: mix the user, XOR the item, and mix again.")
    return N_("a signed value is shifted, or a step of fmix64 is wrong. Cast to uint64 first.")


@exercise("02.1", "Cross two features", minutes=10)
@hints(
    "The same five steps are needed twice, so put them in a helper that takes a typed scalar and "
    "returns one.",
    "Both get_value calls give int64. Cast each to asc.uint64 before doing anything else.",
    "For each i: mix the user, XOR the item into the result, mix again, and store the remainder by "
    "`buckets`.",
)
@kernel_trials(scalar_operations(8), explain=_on_cross)
def _cross(rng: np.random.Generator) -> Trials:
    for n, buckets in ((6, 1000), (2, 1024), (17, 1), (64, 2**31), (1000, 1_000_003)):
        users, items = awkward_keys(rng, n), awkward_keys(rng, n)[::-1].copy()
        crossed = hashing.fmix64(hashing.fmix64(users) ^ items.view(np.uint64)) % buckets
        arguments = {"users": users, "items": items, "out": OUTPUT, "n": n, "buckets": buckets}
        yield Trial(arguments, {"out": crossed.astype(np.int32)})


def _on_shard(got: Array, trial: Trial) -> Message | None:
    keys, shards = trial.arguments["keys"], trial.arguments["shards"]
    remainders = np.fmod(keys, shards)
    if (got < 0).any() and (got == remainders)[got < 0].all():
        return N_("the chip's % truncates, as in C, so a negative key leaves a negative remainder.")
    if (got == np.abs(remainders)).all():
        return N_("Python's remainder is not the absolute value of C's. Compare them for -7 % 10.")
    if (got == keys.astype(np.int32) % shards).all():
        return N_("the key is narrowed to 32 bits before the remainder, and loses its high half.")
    if (got == keys.view(np.uint64) % shards).all():
        return N_("read as unsigned, a negative key is 2**64 larger, which changes its remainder.")
    if (got == shards).any():
        return N_("a remainder of 0 needs no correction, even if the key is negative.")
    if shards > 2**30:
        return N_("with this many shards, a sum wraps in 32 bits. Keep int64 until you store.")
    return None


@exercise("02.2", "The same shard as Python", minutes=10)
@hints(
    "Work out -7 % 10 by Python's rule and by C's. Then try the key 2**32 + 3 by hand.",
    "One bug is a cast that comes too early. The other is the sign of the remainder, and a cast to "
    "unsigned does not fix it.",
    "Take the remainder of the whole int64. If the result is below 0, add `shards` once.",
)
@kernel_trials(scalar_operations(1), explain=_on_shard)
def _shard(rng: np.random.Generator) -> Trials:
    samples = [np.array([5, -7]), np.array([-10, 2**32 + 3]), *(awkward_keys(rng, 500),) * 3]
    for keys, shards in zip(samples, (10, 10, 1, 16, 2**31 - 1), strict=True):
        arguments = {"keys": keys, "out": OUTPUT, "n": keys.size, "shards": shards}
        yield Trial(arguments, {"out": (keys % shards).astype(np.int32)})


def _no_vector_calls(run: asc.Run, trial: Trial) -> Message | None:
    if any(isinstance(record, VectorCall) for record in run.trace):
        return N_("It makes vector calls. Here the scalar unit must do all the arithmetic.")
    return None


@exercise("02.3", "Two rows from one hash", minutes=10)
@medals(1_265_240, bronze=1.8, silver=1.3)
@hints(
    "Run the check, then viz.line_costs(last_run()). Which work is done twice, and which "
    "operations are expensive?",
    "8,192 keys are twice the size of the scalar unit's cache, so the second loop fetches them all "
    "again. Also, 1,024 is a power of two.",
    "Use one loop that hashes each key once. Dividing by 1,024 is a shift by 10, and the remainder "
    "is a mask of 1,023.",
)
@kernel_trials(_no_vector_calls, scalar_operations(4))
def _two_rows(rng: np.random.Generator) -> Trials:
    for n in (1, 19, 8192):
        keys = awkward_keys(rng, n)
        high, low = np.divmod(hashing.fmix64(keys) % 2**20, 1024)
        arguments = {"keys": keys, "low": OUTPUT, "high": OUTPUT, "n": n}
        yield Trial(arguments, {"low": low.astype(np.int32), "high": high.astype(np.int32)})


def _on_counts(got: Array, trial: Trial) -> Message | None:
    keys, buckets = trial.arguments["keys"], trial.arguments["buckets"]
    masked = (hashing.fmix64(keys) & np.uint64(buckets - 1)).astype(np.int64)
    if (got == np.bincount(masked, minlength=buckets)).all():
        return N_("a mask gives the remainder only if `buckets` is a power of two. Use % here.")
    if (got == (trial.expected["counts"] > 0)).all():
        return N_("a bucket can get more than one key. Read its count, add 1, and write it back.")
    if got.sum() == keys.size:
        return N_("every key is counted, but the hash is wrong. Is the key cast to uint64 first?")
    return None


@exercise("02.4", "Count the keys in each bucket", level=Level.EXTRA, minutes=10)
@hints(
    "A bucket is a typed scalar, and a typed scalar can be an index.",
    "`counts` comes from asc.empty. What does it hold before you write to it?",
    "First loop over the buckets and write 0 to each. Then, for each key, read its bucket's count, "
    "add 1 and write it back.",
)
@kernel_trials(scalar_operations(4), explain=_on_counts)
def _count_buckets(rng: np.random.Generator) -> Trials:
    for n, buckets in ((1, 1), (0, 4), (5, 8), (300, 7), (1000, 1000)):
        keys = awkward_keys(rng, n)
        keys[n // 2 :: 3] = keys[:1]
        rows = (hashing.fmix64(keys) % buckets).astype(np.int64)
        arguments = {"keys": keys, "counts": OUTPUT, "n": n, "buckets": buckets}
        counts = np.bincount(rows, minlength=buckets).astype(np.int32)
        yield Trial(arguments, {"counts": counts})
