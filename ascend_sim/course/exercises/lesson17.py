"""Exercises in Ascend C: a class's three stages, a template, C++'s own bugs, and a whole kernel."""

import numpy as np

from ascend_sim.course.checks.exercise import Array, Cause, Level, exercise, hints
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.short_stores import short_store
from ascend_sim.course.checks.techniques import every_block_helps, overlapping_tiles, vector_unit
from ascend_sim.i18n import N_, tr

_TAIL = N_(
    "the last tile is shorter than the others. Give its count to every call, and copy it with "
    "DataCopyPad, whose length is in bytes."
)
_NOT_LOADED = N_(
    "a load is shorter than the calls that use it, or a call reads the wrong tensor. DataCopyPad "
    "counts bytes, and not elements."
)


def _explain_clip(got: Array, trial: Trial) -> str | None:
    if cause := short_store(got, trial):
        return cause
    x, low, high = trial.arrays["x"], trial.numbers["low"], trial.numbers["high"]
    if np.all(got == low) or np.all(got == high):
        return tr("Maxs and Mins are exchanged. Maxs sets the lower limit, and Mins the upper one.")
    if np.array_equal(got, np.minimum(x, high)) or np.array_equal(got, np.maximum(x, low)):
        return tr("only one limit is applied. The second call must read the result of the first.")
    return None


@exercise("17.1", "The three stages", level=Level.EXTRA, minutes=10, cpp=True)
@hints(
    "Each stage uses a queue twice. CopyIn has AllocTensor and EnQue, and CopyOut has DeQue and "
    "FreeTensor. Compute has all four.",
    "The tensors are LocalTensor<float>, and a float has 4 bytes. asc.maxs is Maxs, and "
    "x_gm[start:] is xGm[start].",
    "In Compute: take x from inq.DeQue<float>() and y from outq.AllocTensor<float>(). Call "
    "Maxs(y, x, low, count) and Mins(y, y, high, count). Then outq.EnQue(y) and inq.FreeTensor(x).",
)
@kernel_trials(
    vector_unit,
    explain=_explain_clip,
    faults={Cause.BOUNDS: _TAIL, Cause.UNINITIALISED: _NOT_LOADED},
)
def _clip(rng: np.random.Generator) -> Trials:
    for n, tile in ((8, 8), (13, 8), (24, 8), (255, 64), (257, 64), (5003, 1024)):
        low, high = -float(rng.integers(1, 9)) / 2, float(rng.integers(1, 9)) / 2
        x = rng.integers(-40, 40, n).astype(np.float32) / 4
        x[:3] = -9, 0.25, 9
        tiling = {"n": n, "tile": tile, "low": low, "high": high}
        yield Trial({"x": x, "out": OUTPUT, "tiling": tiling}, {"out": np.clip(x, low, high)})


def _explain_excess(got: Array, trial: Trial) -> str | None:
    if cause := short_store(got, trial):
        return cause
    difference = trial.arrays["x"] - trial.arrays["y"]
    if np.array_equal(got, difference * difference):
        return tr("a negative difference is squared too. Raise it to 0 first.")
    if np.array_equal(got, np.minimum(difference, 0) ** 2):
        return tr("it keeps the negative differences. Compute x - y, and use Maxs.")
    reason = N_("T is {dtype} in this case. Every size must use sizeof(T), and every tensor T.")
    return reason.text({"dtype": got.dtype.name})


@exercise("17.2", "One kernel, three types", level=Level.EXTRA, minutes=15, cpp=True)
@hints(
    "Start from the lesson's `twice`. You need three global tensors, and a buffer for each input.",
    "n can be any number, so copy with DataCopyPad. Its length is a uint32_t, but sizeof gives a "
    "64-bit number: write uint32_t bytes = n * sizeof(T); and use that.",
    "The calls are Sub, Maxs and Mul. Give the number in Maxs the tensor's type, with "
    "static_cast<T>(0). Put a barrier after the loads, and another before the store.",
)
@kernel_trials(
    vector_unit,
    explain=_explain_excess,
    faults={
        Cause.BOUNDS: N_(
            "a size is right for only one type, or for only some n. Use n * sizeof(T)."
        ),
        Cause.RACE: N_(
            "a pipe does not wait for another. You need no flags: put "
            "PipeBarrier<PIPE_ALL>(); after the loads, and again before the store. Or use queues."
        ),
        Cause.UNINITIALISED: _NOT_LOADED,
    },
)
def _squared_excess(rng: np.random.Generator) -> Trials:
    sizes = {np.float32: (8, 37, 4096), np.float16: (16, 41, 4096), np.int32: (9, 4095)}
    for dtype, lengths in sizes.items():
        most = 20_000 if dtype is np.int32 else 20  # so that every square is exact in its own type
        for n in lengths:
            x, y = rng.integers(-most, most, (2, n)).astype(dtype)
            x[:2], y[:2] = (5, 1), (2, 3)
            arguments = {"x": x, "y": y, "out": OUTPUT, "n": n}
            yield Trial(arguments, {"out": np.maximum(x - y, 0) ** 2})


def _explain_rows(got: Array, trial: Trial) -> str | None:
    if cause := short_store(got, trial):
        return cause
    if np.all((got - trial.expected["out"]) % 2**32 == 0):
        return tr(
            "the error is a multiple of 2^32, so some arithmetic had only 32 bits. The operands "
            "decide the width of a result."
        )
    return None


@exercise("17.3", "Three bugs that Python does not have", level=Level.EXTRA, minutes=10, cpp=True)
@hints(
    "Print `mine`, `count` and `offset` with printf, and compare them with what you expect. Use %u "
    "for a uint32_t, and %lld for an int64_t.",
    "One bug is in how a helper takes an argument. One shows only when a block has no work. One "
    "shows only with a large table.",
    "Limit must take `count` by reference. Subtract `first` only if it is less than n. Cast "
    "`table` to int64_t before you multiply.",
)
@kernel_trials(
    vector_unit,
    every_block_helps,
    explain=_explain_rows,
    faults={
        Cause.BOUNDS: N_("`mine` or `count` is too large. Print both, for every block."),
        Cause.RACE: N_("the shares of two blocks overlap. Print `mine`, for every block."),
    },
)
def _table_rows(rng: np.random.Generator) -> Trials:
    small, large = (3, 1000), (int(rng.integers(50, 90)), 100_000_000)
    cases = [(4, 1, small), (300, 1, small), (301, 2, small), (302, 64, small), (303, 1, large)]
    for n, blocks, (table, rows) in [*cases, (5003, 4, large)]:
        ids = rng.integers(0, rows, n)
        tiling = {"n": n, "table": table, "rows": rows}
        arguments = {"ids": ids, "out": OUTPUT, "tiling": tiling}
        yield Trial(arguments, {"out": ids + table * rows}, blocks)


def _explain_scores(got: Array, trial: Trial) -> str | None:
    if cause := short_store(got, trial):
        return cause
    scores, clicks, decay = trial.arrays["scores"], trial.arrays["clicks"], trial.numbers["decay"]
    if np.allclose(got, scores * decay):
        return tr(
            "the clicks add nothing. ReinterpretCast keeps the bits; Cast converts the values."
        )
    if np.array_equal(got, (scores + clicks) * decay):
        return tr("the clicks are multiplied too. Multiply the scores first, and then add.")
    wrong = np.flatnonzero(got != trial.expected["out"])
    if wrong[0] and wrong.size == got.size - wrong[0]:
        return tr("the last elements belong to no block, or to no tile. Round each division up.")
    return None


@exercise("17.4", "A whole kernel", level=Level.EXTRA, minutes=25, cpp=True)
@hints(
    "Use the lesson's class as your plan. This kernel has two inputs, so it needs two input "
    "queues, and CopyIn fills both.",
    "The sources of Add must have one type. Convert the clicks with Cast and RoundMode::CAST_RINT, "
    "into a TBuf or into the result.",
    "In Compute: Cast(result, clicks, RoundMode::CAST_RINT, count), then Muls(scores, scores, "
    "decay, count), then Add(result, result, scores, count). Free both inputs.",
)
@kernel_trials(
    vector_unit,
    every_block_helps,
    overlapping_tiles,
    explain=_explain_scores,
    faults={
        Cause.BOUNDS: N_("a share or a tile goes past n. Did an unsigned subtraction wrap?"),
        Cause.UNINITIALISED: _NOT_LOADED,
        Cause.UB_OVERFLOW: N_(
            "a block's share can be larger than UB. Work on it one tile at a time."
        ),
    },
)
def _decay_scores(rng: np.random.Generator) -> Trials:
    small = ((8, 1), (13, 1), (14, 4), (70, 8), (1003, 8), (9001, 1), (0, 2), (20_011, 64))
    for n, blocks in (*small, (200_003, 4)):
        scores = rng.integers(1, 4000, n).astype(np.float32) / 4
        clicks = rng.integers(1, 1000, n).astype(np.int32)
        decay = float(rng.integers(1, 8)) / 8  # exact, so any order of rounding gives one result
        arguments = {"scores": scores, "clicks": clicks, "out": OUTPUT}
        expected = scores * decay + clicks.astype(np.float32)
        yield Trial(arguments | {"tiling": {"n": n, "decay": decay}}, {"out": expected}, blocks)
