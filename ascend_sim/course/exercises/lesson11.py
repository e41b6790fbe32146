"""Exercises for threads: loops of their own, barriers, coalescing, and a hybrid kernel."""

from collections import Counter

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Cause, Level, Text, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import scalar_accesses, thread_accesses, threads_share
from ascend_sim.i18n import N_, Message
from ascend_sim.trace.accesses import ATOMICS, AccessKind
from ascend_sim.trace.records import VectorCall
from ascend_sim.trace.threads import threads_in

# Of the 256 threads of a tree, the busiest makes about 30. One that does it all makes over 256.
_MOST_ACCESSES_IN_A_TREE = 128
_TILE = 256


@exercise("11.1", "Score each history", minutes=8)
@hints(
    "A thread takes one user at a time, and my_elements(n) gives it its users.",
    "A loop can use loaded values as its limits: range(starts[u], starts[u + 1]).",
    "Start a total at 0, and add weights[ids[k]] for each k. Store the total once, after the "
    "inner loop, so that an empty history gets its 0.",
)
@kernel_trials(
    threads_share("scores"),
    faults={
        Cause.RACE: N_(
            "two threads take the same user. my_elements(n) gives each user to only one "
            "thread, in one block."
        ),
        Cause.UNINITIALISED: N_(
            "`scores` starts as junk. Keep the total in a variable, and store it once."
        ),
    },
)
def _score_histories(rng: np.random.Generator) -> Trials:
    for n, blocks, threads in ((1, 1, 1), (3, 1, 32), (5, 2, 2), (70, 1, 32), (300, 4, 64)):
        lengths = rng.integers(0, 7, n)
        lengths[0], lengths[1:2] = 2, 0
        starts, weights = np.append(0, lengths.cumsum()), rng.integers(-99, 99, 50, np.int32)
        ids = rng.integers(0, 50, starts[-1])
        scores = np.diff(np.append(0, weights[ids].cumsum())[starts]).astype(np.int32)
        arguments = {"weights": weights, "ids": ids, "starts": starts, "scores": OUTPUT, "n": n}
        yield Trial(arguments, {"scores": scores}, blocks, threads=threads)


def _keeps_the_tree(run: asc.Run, trial: Trial) -> Text | None:
    if len(thread_accesses(run, "scores")) > trial.arguments["scores"].size:
        return N_("It loads some scores more than once. Keep the tree in UB.")
    accesses = [access for each in threads_in(run.trace) for access in each.accesses if access.mode]
    if any(access.op in ATOMICS for access in accesses):
        return N_("It uses atomics. Keep the tree, and put barriers between its rounds.")
    most = max(Counter(access.thread for access in accesses).values(), default=0)
    if most > _MOST_ACCESSES_IN_A_TREE:
        return N_(
            "One thread makes {most} loads and stores, while the others wait. Keep the tree, so "
            "that the threads share the comparisons.",
            most=most,
        )
    return threads_share("scores")(run, trial)


@exercise("11.2", "The best of a block", minutes=8)
@hints(
    "Each round reads what other threads wrote before it. That is also true of the first round.",
    "Only the threads below `half` enter the `if`. Which threads must reach a barrier?",
    "Put one syncthreads after the first store. Put another at the end of each round, outside the "
    "`if`.",
)
@kernel_trials(_keeps_the_tree)
def _best_of_block(rng: np.random.Generator) -> Trials:
    for blocks, threads in ((1, 2), (1, 8), (2, 64), (3, 256)):
        scores = rng.integers(-1000, 1000, blocks * threads, np.int32)
        scores[threads - 1] = 1000  # so the last thread's score must pass every round
        scores[threads : 2 * threads] -= 1000  # so a maximum that starts from 0 is wrong
        expected = {"best": scores.reshape(blocks, threads).max(axis=1)}
        yield Trial({"scores": scores, "best": OUTPUT}, expected, blocks, threads=threads)


def _by_threads(run: asc.Run, trial: Trial) -> Message | None:
    if len(thread_accesses(run, "table")) >= trial.expected["out"].nbytes // 8:
        return None
    return N_("The table must be read by threads, and not by copies.")


@exercise("11.3", "Whole rows, quickly", minutes=12)
@medals(8_167, bronze=3, silver=1.7, gold=1.1)
@hints(
    'viz.warp_lines(last_run(), "table") shows how many sectors one load touches. How many '
    "sectors do 32 floats need?",
    "Give each row to a whole warp. Loop over the n * WIDTH elements of `out`, and not over its "
    "rows.",
    "Element e is column e % WIDTH of row rows[e // WIDTH]. Then start as many threads as a call "
    "allows, so that the core has work while warps wait.",
)
@kernel_trials(_by_threads)
def _whole_rows(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (3, 2), (70, 3), (512, 2)):
        table = rng.integers(-99, 99, (4096, 32)).astype(np.float32)
        # The same rows for every seed, so that a medal does not depend on luck.
        rows = np.random.default_rng(n).permutation(4096)[:n].astype(np.int32)
        arguments = {"table": table, "rows": rows, "out": OUTPUT, "n": n}
        yield Trial(arguments, {"out": table[rows]}, blocks)


def _is_hybrid(run: asc.Run, trial: Trial) -> Text | None:
    n = trial.arguments["n"]
    if thread_accesses(run, "out") or thread_accesses(run, "rows"):
        return N_("Threads touch `rows` or `out` in GM. Use copies for those two arrays.")
    if sum(scalar_accesses(run, op) for op in (AccessKind.GET_VALUE, AccessKind.SET_VALUE)) >= n:
        return N_("MainScalar moves the elements one at a time. Use copies for `rows` and `out`.")
    calls = (record for record in run.trace if isinstance(record, VectorCall))
    if sum(call.work.elements for call in calls if call.op in ("maxs", "max", "relu")) < n:
        return N_(
            "A vector call, such as asc.maxs, must change the negative weights of each tile to 0."
        )
    fetched = Counter(access.thread.call for access in thread_accesses(run, "weights"))
    if max(fetched.values(), default=0) > _TILE:
        return N_("One call of the threads fetches more than 256 weights. Work one tile at a time.")
    return threads_share("weights")(run, trial)


@exercise("11.4", "A hybrid lookup", level=Level.EXTRA, minutes=15)
@hints(
    "Declare two static arrays of TILE elements, one int32 and one float32. For each tile: copy "
    "in, vf_call, asc.maxs, copy out.",
    "Each time that the data moves to another pipe, you need a hand_over: first MTE2_V, and later "
    "V_MTE3.",
    "The next tile uses the same arrays. Its copy in must wait for the threads (V_MTE2). Its "
    "threads must wait for the copy out (MTE3_V).",
)
@kernel_trials(_is_hybrid)
def _hybrid_lookup(rng: np.random.Generator) -> Trials:
    for n in (_TILE, 2 * _TILE, 5 * _TILE):
        weights = rng.integers(-99, 99, 300).astype(np.float32)
        rows = rng.integers(0, 300, n, np.int32)
        arguments = {"weights": weights, "rows": rows, "out": OUTPUT, "n": n}
        yield Trial(arguments, {"out": weights[rows].clip(0)})
