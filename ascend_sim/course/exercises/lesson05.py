"""Exercises for tails and cores: any length, on any number of blocks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks import judging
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
from ascend_sim.course.checks.kernels import (
    OUTPUT,
    Trial,
    Trials,
    awkward_keys,
    check_kernel,
    kernel_trials,
)
from ascend_sim.course.checks.short_stores import short_store
from ascend_sim.course.checks.techniques import (
    every_block_helps,
    no_scalar_elements,
    one_atomic_per_block,
    overlapping_tiles,
    stores_through_ub,
    vector_unit,
)
from ascend_sim.i18n import N_, Message, Np_, tr


@exercise("05.1", "Any length", minutes=10)
@hints(
    "Let each round of the loop compute its own count: a whole tile, or what remains.",
    "data_copy moves only multiples of 32 B. data_copy_pad moves any length, given in bytes, and "
    "an int16 has two.",
    "Copy in and out with asc.DataCopyExtParams(1, count * 2, 0, 0, 0), and between the two call "
    "asc.maxs with `low` and asc.mins with `high`, on `count` elements.",
)
@kernel_trials(vector_unit, no_scalar_elements, explain=short_store)
def _any_length(rng: np.random.Generator) -> Trials:
    for n in (0, 1, 15, 17, 1023, 1024, 1025, 2047, 200_003, 2047):
        ages = rng.integers(-200, 200, n, dtype=np.int16)
        low, high = int(rng.integers(-50, 20)), int(rng.integers(60, 120))
        arguments = {"ages": ages, "out": OUTPUT, "n": n, "low": low, "high": high}
        yield Trial(arguments, {"out": ages.clip(low, high)})


@exercise("05.2", "Fix a split", minutes=10)
@hints(
    "Compute `first` and `last` by hand for each block, with n = 33 on 2 blocks, and with n = 3 "
    "on 8.",
    "Rounding the share down loses elements. Rounding it up goes past the end, unless you limit "
    "it to n. Then ask where one block's scalar loop meets the next block's share.",
    "Round the share up, and limit `last` to n. Replace the scalar loop with a shorter last tile, "
    "and move that with data_copy_pad.",
)
@kernel_trials(vector_unit, every_block_helps, stores_through_ub, explain=short_store)
def _fix_the_split(rng: np.random.Generator) -> Trials:
    for n, blocks in ((16, 1), (32, 2), (33, 2), (3, 8), (1000, 8), (1003, 7), (30_001, 64)):
        rows, offset = rng.integers(0, 2**29, n, dtype=np.int32), int(rng.integers(1, 10_000))
        arguments = {"rows": rows, "out": OUTPUT, "n": n, "offset": offset}
        yield Trial(arguments, {"out": rows + offset}, blocks)


@exercise("05.3", "Nobody waits for the last block", minutes=15)
@medals(11_997, bronze=2.6, silver=1.3, gold=1.05)
@hints(
    "After the check, viz.core_load(last_run()) shows what each core does. Look at the last one: "
    "it has two problems.",
    "The last block gets all the remaining tiles, and then hashes the last few hundred "
    "keys on the scalar unit.",
    "Make the shares from small chunks instead of whole tiles, so that they are nearly equal. "
    "Let each share end with a shorter tile, moved with data_copy_pad.",
)
@kernel_trials(explain=short_store)
def _fair_shares(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (5, 3), (1025, 1), (4099, 3), (63_001, 16)):
        keys = awkward_keys(rng, n)
        expected = {"out": (hashing.fmix64(keys) >> 44).astype(np.int32)}
        yield Trial({"keys": keys, "out": OUTPUT, "n": n}, expected, blocks)


def _on_total(got: Array, trial: Trial) -> str | None:
    if (got == trial.expected["total"] * trial.blocks).all():
        cause = N_("that is {blocks} times the sum: every block adds up all the keys.")
        return cause.text({"blocks": trial.blocks})
    return None


@exercise("05.4", "A checksum from many cores", level=Level.EXTRA, minutes=20)
@hints(
    "Each block adds up its own share, and makes one asc.atomic_add at the very end.",
    "Keep a tile of running sums in a TBuf: fill it with 0, and add each loaded tile to it with "
    "asc.add, on `count` elements only.",
    "After the loop, call asc.reduce_sum on the running sums. Read element 0 of the result with "
    "get_value, and pass that to asc.atomic_add(total, ...).",
)
@kernel_trials(vector_unit, every_block_helps, one_atomic_per_block, explain=_on_total)
def _checksum(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (0, 2), (3, 8), (1025, 1), (4099, 3), (100_003, 8)):
        keys = awkward_keys(rng, n)
        arguments = {"keys": keys, "total": np.zeros(1, np.int64), "n": n}
        yield Trial(arguments, {"total": keys.sum(keepdims=True)}, blocks)


def _wrong_arithmetic(keys: Array, buckets: int, seed: int) -> Iterator[tuple[Array, Message]]:
    """What each typical mistake gives, and its name."""
    unseeded, hashes = hashing.fmix64(keys), hashing.fmix64(keys, seed)
    for each in (hashes, unseeded):
        yield each & (buckets - 1), N_("it uses a mask, which is right only for a power of two.")
        yield each & 1023, N_("it always uses 1,024 buckets, as the lesson did.")
    yield unseeded % buckets, N_("it does not use the seed. XOR it into each key, before fmix64.")
    yield (unseeded ^ seed) % buckets, N_("it XORs the seed after fmix64. Do that before fmix64.")
    added = hashing.fmix64(keys.view(np.uint64) + seed)
    yield added % buckets, N_("it adds the seed to each key. Use XOR instead.")
    signed = N_("it divides the hashes as signed numbers. View them as uint64 until the cast.")
    yield np.fmod(hashes.view(np.int64), buckets), signed


class _Stage(NamedTuple):
    """One step of the statement's plan."""

    name: Message
    launches: tuple[tuple[int, int, int, int], ...]  # n, blocks, buckets and seed
    advice: Message  # for a wrong result that no typical mistake explains

    def explain(self, got: Array, trial: Trial) -> str:
        if cause := short_store(got, trial):
            return cause
        keys, buckets, seed = (trial.arguments[name] for name in ("keys", "buckets", "seed"))
        for results, mistake in _wrong_arithmetic(keys, buckets, seed):
            if got.size > 1 and (got == results).all():
                return str(mistake)
        if np.isin(got, (-(2**31), 2**31 - 1)).mean() > 0.5:
            return tr(
                "the cast saturated. Its input must be the remainder, which fits in an int32."
            )
        return str(self.advice)


_SEED = 2**64 - 5
_STAGES = (
    _Stage(
        Np_("a stage of a project", "one tile"),
        (
            *((8, 1, buckets, seed) for buckets, seed in ((1000, 0), (1000, 42), (1024, _SEED))),
            *((32, 1, buckets, _SEED) for buckets in (1, 48, 3 * 2**29, 2**31 - 1, 2**31)),
        ),
        N_(
            "a call overwrites a value that is still needed, or a step uses fewer than 64 bits. "
            "Remember that fmix64 overwrites its scratch tensor."
        ),
    ),
    _Stage(
        Np_("a stage of a project", "any length"),
        tuple((n, 1, 1000, 42) for n in (1, 7, 9, 257, 1023, 4096, 4097, 30_001, 0)),
        N_(
            "one whole tile was right, so look at the loop. Check the count of the last tile, and "
            "where each tile starts in both arrays. Does a tile overwrite what the next one needs?"
        ),
    ),
    _Stage(
        Np_("a stage of a project", "many blocks"),
        (
            *(
                (n, blocks, 1000, 42)
                for n, blocks in ((3, 8), (64, 2), (70, 64), (1003, 8), (0, 4))
            ),
            (4099, 65, 1000, 0),
            (50_003, 3, 4096, _SEED),
        ),
        N_(
            "the shares do not cover all the keys, or a block starts at the wrong place in an "
            "array."
        ),
    ),
    _Stage(
        Np_("a stage of a project", "speed"),
        ((300_007, 8, 1_000_003, _SEED),),
        N_("the shorter inputs were right, so look for a limit on the length or on the tiles."),
    ),
)
_BUCKET_FAULTS = {
    Cause.ALIGNMENT: N_("a short tile needs data_copy_pad, for both the load and the store."),
    Cause.BOUNDS: N_("the last tile, or the last share, is not limited to the keys that remain."),
    Cause.UB_OVERFLOW: N_("the tile is too large. Count the bytes of all buffers for one key."),
    Cause.COHERENCE: N_("the scalar unit writes the end of a share. Store it with data_copy_pad."),
}
# A race within one block has shown at an earlier stage.
_SHARE_FAULTS = {
    **_BUCKET_FAULTS,
    Cause.RACE: N_("two blocks write the same results. Each must stay inside its own share."),
}


def _bucket_trial(rng: np.random.Generator, n: int, blocks: int, buckets: int, seed: int) -> Trial:
    keys = awkward_keys(rng, n)
    arguments = {"keys": keys, "out": OUTPUT, "n": n, "buckets": buckets, "seed": seed}
    return Trial(
        arguments, {"out": (hashing.fmix64(keys, seed) % buckets).astype(np.int32)}, blocks
    )


@exercise("05.5", "Your own hash_bucket", level=Level.PROJECT, minutes=40)
@medals(146_359, bronze=2, silver=1.15)
@hints(
    "Start with one tile: load it, XOR it with a tensor that is filled with the seed, hash it, "
    "take the remainder, cast it and store it. View the keys as uint64 for all the arithmetic.",
    "The remainder is h - h // buckets * buckets: a div, a muls and a sub. Then loop over "
    "range(first, last, tile), with count = min(tile, last - start). data_copy_pad moves "
    "count * 8 bytes in, and count * 4 bytes out.",
    "Round each share up to a multiple of 32 keys, and limit `last` to n. For gold, fill one "
    "tensor with the seed and one with `buckets` before the loop. With two buffers in each queue, "
    "a tile of 4,096 keys fits.",
)
def _hash_bucket(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)
    rules = (no_scalar_elements, vector_unit, every_block_helps, overlapping_tiles)
    for number, stage in enumerate(_STAGES, 1):
        trials = [_bucket_trial(rng, *launch) for launch in stage.launches]
        techniques = rules if stage is _STAGES[-1] else ()
        faults = _SHARE_FAULTS if trials[-1].blocks > 1 else _BUCKET_FAULTS
        try:
            check_kernel(answer, trials, seed, techniques, stage.explain, faults)
        except CheckFailed as failure:
            reached = N_("It has reached stage {number} of {stages}: {name}.")
            facts = {"number": number, "stages": len(_STAGES), "name": stage.name}
            failure.args = (f"{reached.text(facts)}\n{failure}",)
            raise
    timed, launches = trials[-1], sum(len(stage.launches) for stage in _STAGES)
    summary = N_("Right on {count} launches, with no fault found.", count=launches)
    return Passed(str(summary), judging.latest.run, str(timed), timed.elements)
