"""Exercises in Ascend C for the 910B: halves, a port, rounds of merges, and a whole Unique."""

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Array, Cause, Level, exercise, hints
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import scalar_accesses, vector_unit
from ascend_sim.i18n import N_, tr
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.records import VectorCall

_CHIP = "910B"
_LARGEST_ID = 2**24 - 1
_FEW_SCALAR_ACCESSES = 16


def _unsigned_left_shifts(run: asc.Run, trial: Trial) -> str | None:
    shifts = (i for i in run.trace if isinstance(i, VectorCall) and i.op == "shift_left")
    if all(shift.work.dtype.numpy.kind == "u" for shift in shifts):
        return None
    return tr(
        "It shifts a signed tensor to the left. On the chip that may keep the sign bit, so shift "
        "an unsigned view."
    )


def _explain_field(got: Array, trial: Trial) -> str | None:
    start, expected = int(trial.numbers["start"]), trial.expected["out"]
    wrong_bits = np.bitwise_or.reduce((got ^ expected).view(np.uint32))
    if int(wrong_bits) % 2 ** (32 - start):
        return tr(
            "the lowest 32 - start bits are wrong. They must come from the LOW word alone, so "
            "check the distance of both shifts."
        )
    keys = trial.arrays["keys"]
    if np.all((got == expected) | (keys.astype(np.int32) < 0)):
        return tr("a shift to the right is signed, so it copies the top bit of the low word.")
    return tr("the top `start` bits of the result are wrong. They are the lowest of the HIGH word.")


@exercise("19.1", "Bits from both halves", level=Level.EXTRA, minutes=10, cpp=True)
@hints(
    "Separate the halves with TakeWords. Then draw the two words, and mark the 32 bits that you "
    "need.",
    "The low word gives its top 32 - start bits. The high word gives its lowest `start` bits, and "
    "they go above the others.",
    "Use ShiftDown on the low word, by `start`. Use ShiftLeft on Unsigned(high), by 32 - start. "
    "The two parts share no bits, so Add joins them.",
)
@kernel_trials(vector_unit, _unsigned_left_shifts, explain=_explain_field)
def _bit_field(rng: np.random.Generator) -> Trials:
    for n, start in ((4, 8), (9, 1), (64, 31), (65, 16), (2048, 27), (2047, 20)):
        keys = awkward_keys(rng, n)
        arguments = {"keys": keys, "out": OUTPUT, "n": n, "start": start}
        yield Trial(arguments, {"out": (keys >> start).astype(np.int32)}, chip=_CHIP)


def _explain_known(got: Array, trial: Trial) -> str | None:
    ids, limit, expected = trial.arrays["ids"], trial.numbers["limit"], trial.expected["out"]
    wrong = ids[got != expected]
    if np.array_equal(got, -expected):
        return tr("the signs are wrong. A shift by 31 gives -1, and not 1.")
    if np.all(wrong == limit):
        return tr("an ID that equals `limit` is unknown too.")
    if wrong.min() > _LARGEST_ID:
        return tr("only IDs above 2^24 are wrong. A float32 cannot hold them exactly.")
    return None


@exercise("19.2", "Port a kernel", level=Level.EXTRA, minutes=15, cpp=True)
@hints(
    "Run the check, and fix one error at a time. The lesson's table of replacements has a row "
    "for each call that is missing.",
    "The IDs are too large for floats. But id - limit is negative exactly where the ID is known, "
    "and a signed shift by 31 turns that into -1 or 0.",
    "Make TILE smaller. Then Adds(result, id, -limit, count), ShiftRight by 31, Muls by -1, and "
    "Mul by the IDs. The mask is no longer needed.",
)
@kernel_trials(vector_unit, explain=_explain_known)
def _known_ids(rng: np.random.Generator) -> Trials:
    large = int(rng.integers(2**28, 2**29)) * 2 + 1
    for n, limit in ((6, 100), (7, large), (65, 1), (200, 2**31 - 2), (40_001, large)):
        ids = rng.integers(0, min(2 * limit, 2**31), n).astype(np.int32)
        ids[:5] = limit - 1, limit, limit + 1, 0, 2**31 - 1
        arguments = {"ids": ids, "out": OUTPUT, "n": n, "limit": limit}
        yield Trial(arguments, {"out": np.where(ids < limit, ids, np.int32(0))}, chip=_CHIP)


def _sorting_instructions(run: asc.Run, trial: Trial) -> str | None:
    if not {"sort32", "mrg_sort"} <= {instruction.op for instruction in run.trace}:
        return tr("It must sort with the chip's sorting instructions.")
    accesses = sum(scalar_accesses(run, op) for op in (AccessKind.GET_VALUE, AccessKind.SET_VALUE))
    if accesses > _FEW_SCALAR_ACCESSES:
        return tr(
            "It uses GetValue or SetValue more than 16 times. Use vector calls, also for the "
            "padding: fill a whole tensor first, and then copy the data over its start."
        )
    return None


def _explain_best(got: Array, trial: Trial) -> str | None:
    scores = trial.arrays["scores"]
    if got.min() < 0 or got.max() >= scores.size:
        return tr(
            "that is no index of a score. Take the HIGH word of each record, and pad with a score "
            "that is lower than every real one."
        )
    if np.unique(got).size < got.size:
        return tr("an index appears twice, so two lists overlap. A record takes two floats.")
    if (rises := np.flatnonzero(np.diff(scores[got]) > 0)).size == 0:
        return tr("equal scores are in the wrong order. Give MrgSort its lists from first to last.")
    if np.all(rises % 32 == 31):
        return tr("the result is several sorted lists. It needs another round of MrgSort.")
    return None


@exercise("19.3", "Rounds of merges", level=Level.EXTRA, minutes=20, cpp=True)
@hints(
    "The simplest plan always sorts 512 scores. Fill a tensor with a very low score, and then copy "
    "the n real scores over its start, with Adds.",
    "Sort32 makes 16 lists of 32 records. Merge them four at a time into a second tensor, and then "
    "merge those four lists back into the first. A list of `length` records takes 2 * length "
    "floats.",
    "Write a helper Merge(dst, src, length) with the lists src, src[2 * length], src[4 * length] "
    "and src[6 * length]. Call it on b[256 * i] and a[256 * i] with length 32, for i from 0 to 3. "
    "Then call Merge(a, b, 128).",
)
@kernel_trials(
    _sorting_instructions,
    explain=_explain_best,
    faults={
        Cause.UNINITIALISED: N_("the sort reads lanes beyond n. Fill them with a low score first."),
        Cause.ALIGNMENT: N_("a view that starts at n is not aligned. Fill the whole tensor first."),
    },
)
def _best_first(rng: np.random.Generator) -> Trials:
    cases = [(n, _CHIP) for n in (5, 32, 33, 128, 129, 300, 512)]
    for n, chip in [*cases, (200, "310B"), (449, _CHIP)]:
        scores = rng.integers(-40, 40, n).astype(np.float32) / 4  # with many ties
        scores[:3] = -1e9, 1, 1
        order = np.argsort(-scores, kind="stable").astype(np.int32)
        yield Trial({"scores": scores, "order": OUTPUT, "n": n}, {"order": order}, chip=chip)


def _explain_counts(got: Array, trial: Trial) -> str | None:
    """`got` may be any of the three outputs."""
    values, counts = trial.expected["values"], trial.expected["counts"]
    if got.shape != values.shape:
        return tr("`total` must get the number of runs, as GatherMask reports it.")
    end = int(got.sum())
    if np.array_equal(got[:-1], counts[:-1]) and 0 < end <= 2048 and end % 32 == 0:
        return tr(
            "only the last count is wrong. The last run ends at n, and not after the padding."
        )
    if got[0] == 0 and values[0] != 0:
        return tr("the padding sorts before the IDs. It must be at least as large as any ID.")
    if got.size == 1:
        return tr("a run is lost. The first ID is always a head, and the last run ends at n.")
    if np.array_equal(got, values[::-1]):
        return tr("the values are in falling order. The sort puts the largest score first.")
    return None


@exercise("19.4", "Unique with counts", level=Level.EXTRA, minutes=35, cpp=True)
@hints(
    "Round n up to a multiple of 64. Fill that many lanes with 2^24, which sorts after every ID, "
    "and copy the IDs over them. Then sort and mark as in the lesson.",
    "Give GatherMask only the first n lanes, so that the padding makes no run. Use the same mask "
    "twice: on the sorted IDs for the values, and on the lane numbers for the starts of the runs.",
    "Put n after the last start, with starts.SetValue(kept, n). Gather the starts from lane + 1, "
    "and subtract the starts. This needs no scan and no second sort.",
)
@kernel_trials(
    _sorting_instructions,
    explain=_explain_counts,
    faults={
        Cause.UNINITIALISED: N_(
            "the lanes beyond n, or the start after the last run, have no value."
        ),
        Cause.BOUNDS: N_(
            "if it is in `values` or `counts`, the kernel stores more than the distinct IDs. Is "
            "the padding counted as a run?"
        ),
    },
)
def _count_ids(rng: np.random.Generator) -> Trials:
    batches = [[30, 10, 30, 20, 10], [0, 4, 0, 4, 4, 0], [_LARGEST_ID, 7] * 3 + [_LARGEST_ID - 1]]
    batches += [[9], [5] * 64, rng.permutation(128).tolist()]
    for n, kinds in ((65, 9), (2048, 2**20), (1999, 300)):
        batches.append(rng.choice(rng.integers(0, _LARGEST_ID, kinds), n).tolist())
    for batch in batches:
        ids = np.array(batch, np.int32)
        values, counts = np.unique(ids, return_counts=True)
        total = np.array([values.size], np.int32)
        expected = {"values": values, "counts": counts.astype(np.int32), "total": total}
        arguments = {"ids": ids, **dict.fromkeys(expected, OUTPUT), "n": ids.size}
        yield Trial(arguments, expected, chip=_CHIP)
