"""Lesson 01: hash functions in NumPy. The references work on one Python integer at a time."""

from collections import defaultdict
from itertools import combinations

import numpy as np

from ascend_sim import hashing
from ascend_sim.course.checks.exercise import Answer, Array, Level, Passed, exercise, hints
from ascend_sim.course.checks.functions import check_function
from ascend_sim.i18n import N_, Message

_WORD = 2**64
_EXTREME_KEYS = [1, 2, 0, -2, -1, 2**32, 2**53 + 1, 2**63 - 1, -(2**63)]
_MANY = 5000


def _keys(n: int, seed: int) -> Array:
    """The extreme keys, then random ones from all of int64."""
    drawn = np.random.default_rng(seed).integers(-(2**63), 2**63, n, dtype=np.int64)
    return np.concatenate((np.array(_EXTREME_KEYS, dtype=np.int64), drawn))[:n]


@exercise("01.1", "Rotate the bits", minutes=5)
@hints(
    "Rotate the 8-bit word 11010010 left by 3 on paper. Which bits move up, and which come back "
    "at the bottom?",
    "A left shift puts the first group in place and leaves zeros for the second. A right shift "
    "puts the second group in place: by how many positions?",
    "Convert the keys to uint64 first. Then join two shifts with `|`. Their distances add up to "
    "64.",
)
def _judge_rotate(answer: Answer, seed: int) -> Passed:
    def reference(keys: Array, by: int) -> Array:
        digits = [f"{key % _WORD:064b}" for key in keys.tolist()]
        return np.array([int(word[by:] + word[:by], 2) for word in digits], dtype=np.uint64)

    def explain(got: Array, keys: Array, by: int) -> Message | None:
        right, staying = reference(keys, by), 2**by
        if np.array_equal(got, right - right % staying):
            return N_("the bits that leave at the top are lost. They must come back at the bottom.")
        if np.array_equal(got, reference(keys, 64 - by)):
            return N_("you rotate right. A left rotation moves bit 0 up to bit `by`.")
        h = keys.view(np.uint64)
        if any(np.array_equal(got, h << by | h >> (width - by)) for width in (63, 65)):
            return N_("the right shift is wrong by one place. The two distances must add up to 64.")
        if np.array_equal(got[keys >= 0], right[keys >= 0]):
            return N_(
                "only negative keys are wrong. `>>` on int64 fills the top with copies of the "
                "sign bit, and `abs` changes the bits. Convert to uint64 first."
            )
        return None

    cases = [{"keys": _keys(40, seed), "by": by} for by in (*range(1, 64), 0)]
    cases += [{"keys": _keys(n, seed), "by": 13} for n in (0, 1, _MANY)]
    check_function(answer, reference, cases, shrink=["keys"], explain=explain, whole_arrays=True)
    return Passed(N_("Every rotation from 0 to 63, and 0 to {n:,} keys of either sign.", n=_MANY))


_BUGS_LEFT = (N_("one bug is left."), N_("two bugs are left."), N_("three bugs are left."))
_PORT_BUGS = {
    "sign": N_("Here, a negative key -k gets the bucket of k. Keep its bits as they are."),
    "mask": N_(
        "Here, the result is right only when `buckets` is a power of two. Look at the last step."
    ),
    "seed": N_("Here, the seed is used too late. When does the specification use it?"),
}


def _splitmix_buckets(keys: Array, buckets: int, seed: int, bugs: tuple[str, ...] = ()) -> Array:
    early, late = (0, seed) if "seed" in bugs else (seed, 0)
    found = []
    for key in keys.tolist():
        h = (abs(key) if "sign" in bugs else key) % _WORD ^ early
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            h = (h ^ h // 2**shift) * factor % _WORD
        h ^= late
        if "int64" in bugs:
            h -= _WORD * (h >= 2**63)
        if "uint32" in bugs:
            h %= 2**32
        found.append(h & (buckets - 1) if "mask" in bugs else h % buckets)
    return np.array(found, dtype=np.int32)


@exercise("01.2", "Three bugs in a NumPy hash", minutes=10)
@hints(
    "The shifts and the constants are right. Compare what happens before and after them with the "
    "specification.",
    "The function is right for positive keys, 1,024 buckets and seed 0. Change one of these three "
    "at a time. Each change shows one bug.",
    "Keep the bits of a negative key, XOR the seed in before the mixing, and choose the bucket in "
    "a way that works for any number of buckets.",
)
def _judge_port(answer: Answer, seed: int) -> Passed:
    def explain(got: Array, keys: Array, buckets: int, seed: int) -> Message | None:
        got, keys = got[:100], keys[:100]
        if np.array_equal(got, hashing.fmix64(keys, seed) % np.uint64(buckets)):
            return N_("this is the lesson's fmix64. The model uses the last stage of SplitMix64.")
        for count, left in enumerate(_BUGS_LEFT, 1):
            for bugs in combinations(_PORT_BUGS, count):
                if np.array_equal(got, _splitmix_buckets(keys, buckets, seed, bugs)):
                    return left + _PORT_BUGS[bugs[0]]
        converted = (_splitmix_buckets(keys, buckets, seed, (to,)) for to in ("int64", "uint32"))
        if (got < 0).any() or any(np.array_equal(got, wrong) for wrong in converted):
            return N_(
                "the type changes too early. Take the remainder while the hash is still uint64."
            )
        return None

    large_seed = 2**63 + int(np.random.default_rng(seed).integers(2**62))
    # Each of the first three settings shows one bug, and the last shows all.
    settings = [(40, 1024, 0), (40, 1000, 0), (40, 1024, 7), (0, 8, 0), (1, 1, 0)]
    settings += [(40, 2**31, _WORD - 1), (40, 2**31 - 1, 1), (_MANY, 1_000_003, large_seed)]
    cases = [{"keys": _keys(n, seed), "buckets": b, "seed": s} for n, b, s in settings]
    check_function(
        answer, _splitmix_buckets, cases, shrink=["keys"], explain=explain, whole_arrays=True
    )
    return Passed(
        N_("0 to {n:,} keys of either sign, 1 to 2**31 buckets, small and large seeds.", n=_MANY)
    )


@exercise("01.3", "Who shares a row?", minutes=10)
@hints(
    "Counting how often each row occurs is not enough: try ids = [5, 5], rows = [2, 2]. What "
    "should be counted in each row?",
    "`np.unique(ids, return_index=True)` also gives the position of one occurrence of each "
    "distinct ID. The rows at those positions count each ID once.",
    "`np.bincount` of those rows gives the number of distinct IDs in each row. Index it with all "
    "of `rows` to get back to one value for each position.",
)
def _judge_collided(answer: Answer, seed: int) -> Passed:
    def reference(ids: Array, rows: Array) -> Array:
        ids_in = defaultdict(set)
        for identifier, row in zip(ids.tolist(), rows.tolist(), strict=True):
            ids_in[row].add(identifier)
        return np.array([len(ids_in[row]) > 1 for row in rows.tolist()], dtype=bool)

    def explain(got: Array, ids: Array, rows: Array) -> Message | None:
        right = reference(ids, rows)
        if np.array_equal(got, np.bincount(rows)[rows] > 1):
            return N_("an ID that occurs twice is counted as colliding with itself.")
        if np.array_equal(got, ~right):
            return N_("every answer is the opposite of the right one: True means that it collides.")
        if got.sum() == right.sum():
            return N_("the number of True values is right, but they are not in the order of `ids`.")
        if not (got & ~right).any() and got.any():
            return N_(
                "some positions are missed. Mark every occurrence of every ID in a shared row."
            )
        return None

    random = np.random.default_rng(seed)
    cases = []
    sizes = [(12, 8, 8), (0, 1, 8), (1, 1, 8), (6, 1, 8), (40, 9, 1), (300, 300, 2**20)]
    for n, distinct, buckets in [*sizes, (_MANY, 1500, 2000)]:
        # Neighbours this large are one and the same number as floats.
        pool = np.concatenate((_keys(distinct, seed), 2**62 + np.arange(distinct // 4)))
        ids = random.choice(pool, n)
        rows = (hashing.fmix64(ids, seed) % np.uint64(buckets)).astype(np.int32)
        cases.append({"ids": ids, "rows": rows})
    # IDs and rows that differ only in their sign or their high bits, on every seed.
    ids, rows = (
        np.array([5, -5, 7, 2**32 + 7, 1, 2]),
        np.array([0, 0, 1, 1, 3, 2**19 + 3], np.int32),
    )
    cases.insert(1, {"ids": ids, "rows": rows})
    check_function(
        answer, reference, cases, shrink=["ids", "rows"], explain=explain, whole_arrays=True
    )
    return Passed(N_("Batches of 0 to {n:,} IDs with repeats, in 1 to 2**20 rows.", n=_MANY))


@exercise("01.4", "Run the hash backwards", level=Level.EXTRA, minutes=20)
@hints(
    "Undo the six steps one by one, the last first. Which bits does `h ^= h >> 33` leave "
    "unchanged, and what happens if you apply it twice?",
    "Division cannot undo a product that has wrapped, but another product can. In 8 bits, 29 * 53 "
    "= 1537 = 6 * 256 + 1, so multiplying by 53 undoes multiplying by 29.",
    "Python's `pow(c, -1, 2**64)` finds that number for any odd c. The xorshift by 33 undoes "
    "itself. Remove the seed last, then view the bits as int64.",
)
def _judge_unmix(answer: Answer, seed: int) -> Passed:
    keys = _keys(_MANY, seed)
    large_seed = 2**63 + int(np.random.default_rng(seed).integers(2**62))

    def reference(hashes: Array, seed: int) -> Array:
        key_of = dict(zip(hashing.fmix64(keys, seed).tolist(), keys.tolist(), strict=True))
        return np.array([key_of[h] for h in hashes.tolist()], dtype=np.int64)

    def explain(got: Array, hashes: Array, seed: int) -> Message | None:
        again = hashing.fmix64(got)
        if np.array_equal(again, hashes):
            return N_("the mixing is undone, but the seed is still in the result.")
        if np.array_equal(again ^ np.uint64(seed), hashes):
            return N_("you remove the seed first. It went in first, so it comes out last.")
        if np.array_equal(got.view(np.uint64) ^ np.uint64(seed), hashing.fmix64(hashes)):
            return N_("this hashes once more. A multiplication does not undo itself.")
        h = got.view(np.uint64) ^ np.uint64(seed)
        for factor in (0xC4CEB9FE1A85EC53, 0xFF51AFD7ED558CCD):
            h = (h ^ (h >> np.uint64(33))) * np.uint64(factor)
        if np.array_equal(h ^ (h >> np.uint64(33)), hashes):
            return N_(
                "each step is undone, but in the wrong order. The hash multiplies by C2 last."
            )
        return None

    settings = [(40, 0), (40, 7), (0, 0), (1, _WORD - 1), (_MANY, large_seed)]
    cases = [{"hashes": hashing.fmix64(keys[:n], s), "seed": s} for n, s in settings]
    check_function(answer, reference, cases, shrink=["hashes"], explain=explain, whole_arrays=True)
    return Passed(N_("{n:,} keys of either sign came back from their hashes.", n=_MANY))
