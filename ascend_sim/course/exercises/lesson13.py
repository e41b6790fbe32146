"""Exercises for coherence: fences, flushes, stale copies, and publishing a row."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks import judging, published_rows
from ascend_sim.course.checks.exercise import (
    Answer,
    CheckFailed,
    Level,
    Passed,
    exercise,
    hints,
    medals,
)
from ascend_sim.course.checks.kernels import (
    OUTPUT,
    Technique,
    Trial,
    Trials,
    check_kernel,
    kernel_trials,
)
from ascend_sim.course.checks.techniques import thread_accesses, threads_share
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.trace.accesses import ATOMICS, READ, WRITES, AccessKind

WIDTH = 4

_WRONG = N_("{element} is {got}; expected {wanted}.")
_UNFENCED = N_(
    "A thread writes `{data}` and then `{signal}` with no threadfence between them. On the chip "
    "the second write may arrive first, even if both are volatile or atomic."
)


def _fenced(data: str, signal: str, locks: bool = False) -> Technique[asc.Run]:
    """Volatile and atomic writes never race, but without a fence they too may be overtaken.

    With `locks`, a thread's first write to an element of `signal` only locks it.
    """

    def technique(run: asc.Run, trial: Trial) -> Message | None:
        for thread in {access.thread for access in thread_accesses(run, data)}:
            pending, locked = False, set()
            for access in thread.accesses:
                writes = access.mode & WRITES and access.region.name
                if writes == signal and locks and access.start not in locked:
                    locked.add(access.start)
                elif writes == signal and pending:
                    return _UNFENCED.given(data=data, signal=signal)
                pending = writes == data or (pending and access.op is not AccessKind.THREADFENCE)
        return None

    return technique


def _reads_afresh(run: asc.Run, trial: Trial) -> Message | None:
    """This many blocks are too many to explore, so look for what an unlucky order would need."""
    for thread in {access.thread for access in thread_accesses(run, "total")}:
        own = 8 * thread.call.block
        lines = {
            a.start // SIMT_LINE_BYTES
            for a in thread.accesses
            if a.mode == READ and a.region.name == "running" and a.start != own
        }
        dropped = {a.start // SIMT_LINE_BYTES for a in thread.accesses if a.op is AccessKind.DCCI}
        cached = any(
            a.mode == READ and a.region.name == "running" and a.start == own
            for a in thread.accesses
            if a.time < max(b.time for b in thread.accesses if b.region.name == "arrived")
        )
        drops_all = any(a.op is AccessKind.DCCI_ALL for a in thread.accesses)
        if cached and lines - dropped and not drops_all:
            return N_(
                "Any cache line of `running` may be stale in the last block, and dcci(p) drops "
                "only one."
            )
    return None


@exercise("13.1", "The last one sums", minutes=10)
@hints(
    "One bug is about order, and the other is about visibility. The check shows one at a time.",
    "The counter tells the others that this block's element is ready. What must come between the "
    "data and such a signal?",
    "Put a fence before the atomic_add. Also, the last block has loaded its own element, so its "
    "cache holds old copies of the neighbours. Read them through volatile.",
)
@kernel_trials(_fenced("running", "arrived"), _reads_afresh)
def _last_one_sums(rng: np.random.Generator) -> Trials:
    for blocks in (1, 2, 3, 20):
        losses, before = rng.integers(1, 99, blocks), rng.integers(100, 999, blocks)
        wanted = int((losses + before).sum())

        def invariant(arrays: Mapping[str, Any], wanted: int = wanted) -> Message | None:
            total = arrays["total"][0]
            return (
                None if total == wanted else _WRONG.given(element="total", got=total, wanted=wanted)
            )

        scratch = {"arrived": np.zeros(1, np.int32), "total": np.zeros(1, np.int64)}
        arguments = {"losses": losses, "running": before, **scratch}
        expected, free = {"running": losses + before}, ("total", "arrived")
        yield Trial(arguments, expected, blocks, free, 1, invariant, blocks < 4)


@exercise("13.2", "A falling threshold", minutes=10)
@hints(
    "The threshold goes from MainScalar to the threads through GM, with two caches on the way.",
    "That way takes four steps, and the next round's store must wait for the threads too.",
    "Or avoid the caches: pass the value itself to vf_call, so that the threads never read "
    "`threshold`.",
)
@kernel_trials(threads_share("scores"))
def _falling_threshold(rng: np.random.Generator) -> Trials:
    for n, rounds in ((2, 1), (8, 2), (200, 4)):
        scores, threshold = rng.integers(0, 64, n, np.int32), rng.integers(40, 100, 1, np.int32)
        limits = threshold >> np.arange(1, rounds + 1)
        scores[0] = limits[0]
        arguments = {
            "scores": scores,
            "threshold": threshold,
            "passed": np.zeros(rounds, np.int32),
            "n": n,
            "rounds": rounds,
        }
        passed = (scores >= limits[:, None]).sum(axis=1).astype(np.int32)
        yield Trial(arguments, {"threshold": limits[-1:].astype(np.int32), "passed": passed})


@exercise("13.3", "A kernel that is too careful", minutes=10)
@medals(17_156, bronze=1.4, silver=1.2, gold=1.08)
@hints(
    "How many times do the weights change? So how many times must you drop the cached copies?",
    "Plain loads are right for the whole first lookup. They are right for the second too, after "
    "the old cache lines have been dropped.",
    "After the second sync_all, make a vf_call with one thread that calls simt.dcci(). Then "
    "remove the volatile and the fence from `fetch`.",
)
@kernel_trials(threads_share("weights"))
def _calm_lookups(rng: np.random.Generator) -> Trials:
    for n, size, blocks in ((2, 2, 2), (70, 64, 1), (8192, 2048, 2)):
        weights, steps = rng.integers(-99, 99, (2, size)).astype(np.float32)
        # The same rows for every seed, so that a medal does not depend on luck.
        rows = (
            np.random.default_rng(n).integers(0, size, n, np.int32)
            if n > 2
            else np.ones(2, np.int32)
        )
        given, stepped = {"weights": weights, "steps": steps, "rows": rows}, weights + steps
        expected = {"weights": stepped, "before": weights[rows], "after": stepped[rows]}
        yield Trial(
            given | {"before": OUTPUT, "after": OUTPUT, "n": n, "size": size}, expected, blocks
        )


def _made_once(run: asc.Run, trial: Trial) -> Message | None:
    # An atomic addition of 0 is one more way to read past the cache.
    written = sum(
        bool(access.mode & WRITES) and not (access.op in ATOMICS and access.result_used)
        for access in thread_accesses(run, "rows")
    )
    needed = WIDTH * len(set(trial.arguments["slots"].tolist()))
    if written != needed:
        return N_(
            "It stores {written} elements of `rows`, but only {needed} are new. Let a CAS choose "
            "the one thread that writes each row.",
            written=written,
            needed=needed,
        )
    if len(thread_accesses(run, "rows")) < written + WIDTH * trial.arguments["n"] - needed:
        return N_("A thread that has not made a row must read it from `rows`.")
    return None


@exercise("13.4", "Rows on demand", level=Level.EXTRA, minutes=20)
@hints(
    "Lock, write, fence, publish, with states[slot] instead of the key.",
    "Loop until atomic_cas(states + slot, BLANK, BUSY) returns READY. The thread that gets BLANK "
    "makes the row, inside that loop.",
    "After the row, call threadfence, and store READY through volatile. Read the row through "
    "volatile too: four rows share a cache line.",
)
@kernel_trials(_made_once, _fenced("rows", "states", locks=True))
def _rows_on_demand(rng: np.random.Generator) -> Trials:
    cases = [([1, 1], 1, 2), ([1, 1], 2, 1), ([0, 1, 1], 2, 1), (rng.integers(0, 24, 300), 3, 64)]
    for chosen, blocks, threads in cases:
        slots = np.array(chosen)
        made = np.isin(np.arange(slots.max() + 1), slots)
        rows = (10 * np.arange(1, len(made) + 1)[:, None] + np.arange(WIDTH)) * made[:, None]
        sums = rows[slots].sum(axis=1)

        def invariant(arrays: Mapping[str, Any], sums: Any = sums) -> Message | None:
            wrong = (
                _WRONG.given(element=f"sums[{i}]", got=arrays["sums"][i], wanted=sums[i])
                for i in np.flatnonzero(arrays["sums"] != sums)
            )
            return next(wrong, None)

        arrays = {"states": np.zeros(len(rows), np.int32), "rows": 0 * rows, "sums": 0 * sums}
        arguments = {"slots": slots, **arrays, "n": len(slots)}
        expected = {"rows": rows, "states": 2 * made.astype(np.int32)}
        yield Trial(arguments, expected, blocks, ("sums",), threads, invariant, len(slots) < 4)


class _Lookup(Trial):
    def in_full(self) -> str:
        """The table is needed to follow a schedule, although the answer may change it."""
        return judging.as_a_case([f"table = {self.arguments['table'].tolist()}", super().in_full()])


def _lookup(
    rng: np.random.Generator, stored: Sequence[int], keys: Any, capacity: int, grid: tuple[int, int]
) -> Trial:
    shared, n = published_rows.trained_table(rng, stored, capacity), len(keys)
    out = np.full((n, published_rows.DIM), -9)
    arguments = {"keys": np.array(keys), **shared, "out": out, "n": n, "capacity": capacity}
    invariant, (blocks, threads) = partial(published_rows.fault_in, shared), grid
    return _Lookup(arguments, {}, blocks, (*shared, "out"), threads, invariant, n < 4)


# The keys in the table, those to look up, the capacity, and the blocks and threads.
_SMALL_LOOKUPS = [
    ([2, 5], [5], 4, (1, 1)),  # at home
    ([3, 7], [7], 4, (1, 1)),  # past the last slot
    ([2], [5], 4, (1, 1)),  # new
    ([3, 4], [7], 4, (1, 1)),
    ([2, 5, 8], [11], 4, (1, 1)),
    ([0, 1, 2], [3], 4, (1, 1)),
    ([1, 2, 3], [5], 4, (1, 1)),  # the last probe finds the last empty slot
    ([1, 2], [5], 2, (1, 1)),  # no room
    ([2], [5, 5], 4, (1, 2)),
    ([2], [5, 5], 4, (2, 1)),
    ([], [1, 3], 2, (2, 1)),  # one home
    ([2], [5, 7], 4, (2, 1)),  # two homes, but one counter
    ([2], [5, 7], 2, (2, 1)),  # room for one of them
    ([2], [2, 5, 5], 4, (2, 1)),  # block 0 has the cache lines before block 1 writes to them
]


def _skewed_lookup(rng: np.random.Generator, n: int, grid: tuple[int, int]) -> Trial:
    """An earlier batch has left its keys in the table."""
    ids, popularity = rng.integers(0, 2**40, n // 2), 1 / np.arange(1, n // 2 + 1) ** 1.2
    earlier, keys = rng.choice(ids, (2, n), p=popularity / popularity.sum())
    return _lookup(rng, list(dict.fromkeys(earlier.tolist())), keys, n - 1, grid)


@exercise("13.5", "Find or insert", level=Level.PROJECT, minutes=45)
@medals(54_088, bronze=5, silver=1.8, gold=1.15)
@hints(
    "Write a helper that takes one key and returns its row number, or -1 if there is no room. "
    "A look at a slot has four outcomes: your key, another key, EMPTY and LOCKED.",
    "Use one loop, `while probes < capacity`. Only another key moves you to the next slot and "
    "counts as a probe. The thread whose CAS turns EMPTY into LOCKED takes a row with atomic_add, "
    "writes the row and row_of[slot], calls threadfence, and stores the key.",
    "Read `table`, `row_of` and `rows` through simt.volatile. For speed, remember that most keys "
    "are in the table already, and that atomics on one slot wait in turn. Read the slot first, "
    "and use the CAS only if it is EMPTY.",
)
def _find_or_insert(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)
    trials = [_lookup(rng, *case) for case in _SMALL_LOOKUPS]
    one_home = (rng.permutation(200) % 80 << 33) * 67 + 60
    trials.append(_lookup(rng, [], one_home, 67, (3, 8)))
    # The same large batch for every seed, so that a medal does not depend on luck.
    trials.append(_skewed_lookup(np.random.default_rng(0), 2048, (4, 256)))
    techniques = [_fenced(data, "table", locks=True) for data in ("rows", "row_of")]
    try:
        return check_kernel(answer, trials, seed, techniques)
    except CheckFailed as failure:
        schedule = judging.latest.schedule
        if cause := schedule and published_rows.likely_cause(schedule):
            advice = N_("Likely cause here: {cause}", cause=cause)
            failure.args = (f"{failure}\n{advice}",)
        raise
