"""Exercises for coherence: fences, flushes, stale copies, and publishing a row."""

from collections.abc import Mapping
from typing import Any

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Technique, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import thread_accesses, threads_share
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.trace.accesses import READ, WRITES, AccessKind

WIDTH = 4


def _fenced(data: str, flag: str) -> Technique[asc.Run]:
    """Volatile and atomic writes never race, but without a fence they too may be overtaken."""

    def technique(run: asc.Run, trial: Trial) -> str | None:
        for thread in {access.thread for access in thread_accesses(run, data)}:
            pending = False
            for access in thread.accesses:
                writes = access.mode & WRITES and access.region.name
                if pending and writes == flag:
                    return (
                        f"A thread writes `{data}` and then `{flag}` with no threadfence between. "
                        "On the chip the flag may arrive first, even if both writes are volatile."
                    )
                pending = writes == data or (pending and access.op is not AccessKind.THREADFENCE)
        return None

    return technique


def _reads_afresh(run: asc.Run, trial: Trial) -> str | None:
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
            return "Any line of `running` may be stale in the last block; dcci(p) drops only one."
    return None


@exercise("13.1", "The last one sums", minutes=10)
@hints(
    "There are two faults: one of order, and one of visibility. The check shows one at a time.",
    "The counter is a flag that says `my total is there`. What must come between data and flag?",
    "Fence before the atomic_add. And the last block has loaded its own element, so its cache "
    "holds an old copy of the neighbours': read them through volatile.",
)
@kernel_trials(_fenced("running", "arrived"), _reads_afresh)
def _last_one_sums(rng: np.random.Generator) -> Trials:
    for blocks in (1, 2, 3, 20):
        losses, before = rng.integers(1, 99, blocks), rng.integers(100, 999, blocks)
        wanted = int((losses + before).sum())

        def invariant(arrays: Mapping[str, Any], wanted: int = wanted) -> str | None:
            total = arrays["total"][0]
            return None if total == wanted else f"total is {total}; expected {wanted}."

        scratch = {"arrived": np.zeros(1, np.int32), "total": np.zeros(1, np.int64)}
        arguments = {"losses": losses, "running": before, **scratch}
        expected, free = {"running": losses + before}, ("total", "arrived")
        yield Trial(arguments, expected, blocks, free, 1, invariant, blocks < 4)


@exercise("13.2", "A falling threshold", minutes=10)
@hints(
    "The threshold goes from MainScalar to the threads through GM, past two caches.",
    "That way takes four steps, and the next round's store must wait for the threads too.",
    "Or go round the caches: pass the value itself to vf_call, and let the threads never touch "
    "`threshold`.",
)
@kernel_trials(threads_share("scores"))
def _falling_threshold(rng: np.random.Generator) -> Trials:
    for n, rounds in ((2, 1), (8, 2), (200, 4)):
        scores = rng.integers(0, 64, n, np.int32)
        limits = 64 >> np.arange(1, rounds + 1)
        arguments = {
            "scores": scores,
            "threshold": np.array([64], np.int32),
            "passed": np.zeros(rounds, np.int32),
            "n": n,
            "rounds": rounds,
        }
        passed = (scores >= limits[:, None]).sum(axis=1).astype(np.int32)
        yield Trial(arguments, {"threshold": limits[-1:].astype(np.int32), "passed": passed})


@exercise("13.3", "A nervous kernel", minutes=10)
@medals(17_156, bronze=1.4, silver=1.2, gold=1.08)
@hints(
    "At how many moments do the weights change? How often need the cache be dropped?",
    "Plain loads are right for the whole first lookup. They are right for the second too, once the "
    "old lines have gone.",
    "After the second sync_all, make one call of a single thread that does simt.dcci(), and take "
    "the volatile and the fence out of `fetch`.",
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


def _made_once(run: asc.Run, trial: Trial) -> str | None:
    written = sum(bool(access.mode & WRITES) for access in thread_accesses(run, "rows"))
    needed = WIDTH * len(set(trial.arguments["slots"].tolist()))
    if written != needed:
        return f"It stores {written} elements of `rows`, where {needed} are new. Let a CAS choose."
    if len(thread_accesses(run, "rows")) < written + WIDTH * trial.arguments["n"] - needed:
        return "A thread that has not made a row must read it from `rows`."
    return None


@exercise("13.4", "Rows on demand", level=Level.EXTRA, minutes=20)
@hints(
    "Lock, write, fence, publish, with states[slot] in the place of the key.",
    "Loop until atomic_cas(states + slot, BLANK, BUSY) returns READY. Whoever gets BLANK makes the "
    "row, inside that loop.",
    "After the row, call threadfence, and store READY through volatile. Read the row through "
    "volatile too: four rows share a line.",
)
@kernel_trials(_made_once, _fenced("rows", "states"))
def _rows_on_demand(rng: np.random.Generator) -> Trials:
    cases = [([1, 1], 1, 2), ([1, 1], 2, 1), ([0, 1, 1], 2, 1), (rng.integers(0, 24, 300), 3, 64)]
    for chosen, blocks, threads in cases:
        slots = np.array(chosen)
        made = np.isin(np.arange(slots.max() + 1), slots)
        rows = (10 * np.arange(1, len(made) + 1)[:, None] + np.arange(WIDTH)) * made[:, None]
        sums = rows[slots].sum(axis=1)

        def invariant(arrays: Mapping[str, Any], sums: Any = sums) -> str | None:
            wrong = (
                f"sums[{i}] is {arrays['sums'][i]}; expected {sums[i]}."
                for i in np.flatnonzero(arrays["sums"] != sums)
            )
            return next(wrong, None)

        arrays = {"states": np.zeros(len(rows), np.int32), "rows": 0 * rows, "sums": 0 * sums}
        arguments = {"slots": slots, **arrays, "n": len(slots)}
        expected = {"rows": rows, "states": 2 * made.astype(np.int32)}
        yield Trial(arguments, expected, blocks, ("sums",), threads, invariant, len(slots) < 4)
