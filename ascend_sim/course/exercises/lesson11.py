"""Exercises for threads: loops of their own, barriers, coalescing, and a hybrid kernel."""

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Cause, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import thread_accesses, threads_share
from ascend_sim.trace.records import VectorCall


@exercise("11.1", "Score each history", minutes=8)
@hints(
    "One thread takes one user at a time, and my_elements(n) gives it its users.",
    "Loaded values can bound a loop: range(starts[u], starts[u + 1]).",
    "Start a total at 0, add weights[ids[k]] for each k, and store it once, after the inner loop, "
    "so that an empty history gets its 0.",
)
@kernel_trials(
    threads_share("scores"),
    faults={
        Cause.RACE: "two threads take the same user. Number the threads straight through "
        "all the blocks."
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


def _reduces_in_ub(run: asc.Run, trial: Trial) -> str | None:
    if len(thread_accesses(run, "scores")) <= trial.arguments["scores"].size:
        return threads_share("scores")(run, trial)
    return "It loads some scores more than once. Keep the tree in UB."


@exercise("11.2", "The best of a block", minutes=8)
@hints(
    "Each round reads what other threads wrote in the round before. So does the first.",
    "Only the threads below `half` enter the `if`. Who must reach a barrier?",
    "Put one syncthreads after the first store, and one at the end of each round, outside the "
    "`if`.",
)
@kernel_trials(_reduces_in_ub)
def _best_of_block(rng: np.random.Generator) -> Trials:
    for blocks, threads in ((1, 2), (1, 8), (2, 64), (3, 256)):
        scores = rng.integers(-1000, 1000, blocks * threads, np.int32)
        scores[threads - 1] = 1000  # so the last thread's score has to travel all the way
        expected = {"best": scores.reshape(blocks, threads).max(axis=1)}
        yield Trial({"scores": scores, "best": OUTPUT}, expected, blocks, threads=threads)


def _by_threads(run: asc.Run, trial: Trial) -> str | None:
    if len(thread_accesses(run, "table")) >= trial.expected["out"].nbytes // 8:
        return None
    return "The table must be read by threads, and not by copies."


@exercise("11.3", "Whole rows, quickly", minutes=12)
@medals(8_167, bronze=3, silver=1.7, gold=1.1)
@hints(
    'viz.warp_lines(last_run(), "table") shows how many lines one load touches. How few could 32 '
    "floats lie in?",
    "Give a row to a whole warp: loop over the n * WIDTH elements of `out`, and not over its rows.",
    "Element e is column e % WIDTH of row rows[e // WIDTH]. Then start as many threads as a call "
    "allows, to hide the waiting.",
)
@kernel_trials(_by_threads)
def _whole_rows(rng: np.random.Generator) -> Trials:
    for n, blocks in ((1, 1), (3, 2), (70, 1), (512, 2)):
        table = rng.integers(-99, 99, (4096, 32)).astype(np.float32)
        # The same rows for every seed, so that a medal does not depend on luck.
        rows = np.random.default_rng(n).permutation(4096)[:n].astype(np.int32)
        arguments = {"table": table, "rows": rows, "out": OUTPUT, "n": n}
        yield Trial(arguments, {"out": table[rows]}, blocks)


def _is_hybrid(run: asc.Run, trial: Trial) -> str | None:
    if thread_accesses(run, "out") or thread_accesses(run, "rows"):
        return "Threads touch `rows` or `out` in GM. Leave those to copies."
    if not any(isinstance(i, VectorCall) and i.op in ("maxs", "max") for i in run.trace):
        return "No vector call raises the negative weights to 0."
    return threads_share("weights")(run, trial)


@exercise("11.4", "A hybrid lookup", level=Level.EXTRA, minutes=15)
@hints(
    "Declare two static arrays of TILE elements, one int32 and one float32. For each tile: copy "
    "in, vf_call, asc.maxs, copy out.",
    "Going forward, each change of pipe needs a hand_over: MTE2_V, then V_MTE3.",
    "The next tile uses the arrays again. Its copy in must wait for the threads (V_MTE2), and its "
    "threads for the copy out (MTE3_V).",
)
@kernel_trials(_is_hybrid)
def _hybrid_lookup(rng: np.random.Generator) -> Trials:
    for n in (256, 512, 1280):
        weights = rng.integers(-99, 99, 300).astype(np.float32)
        rows = rng.integers(0, 300, n, np.int32)
        arguments = {"weights": weights, "rows": rows, "out": OUTPUT, "n": n}
        yield Trial(arguments, {"out": weights[rows].clip(0)})
