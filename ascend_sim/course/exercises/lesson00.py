"""Exercises for the tour: first kernels on the scalar unit."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascend_sim.course.checks.exercise import Exercise, Passed
from ascend_sim.course.checks.kernels import OUTPUT, Trial, awkward_keys, check_kernel
from ascend_sim.course.checks.techniques import scalar_operations


def _offsets(rng: np.random.Generator, n: int) -> NDArray[np.int64]:
    """Histories of up to 5 items. From three users on, the first and the last have none."""
    lengths = rng.integers(0, 6, n) if n > 2 else rng.integers(2, 6, n)
    if n > 2:
        lengths[[0, 1, -1]] = 0, 3, 0
    return np.concatenate(([0], np.cumsum(lengths))).astype(np.int64)


def _keep_the_padding(answer: Any, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    for n, offset in ((0, 5), (1, 100), (4, 100), (37, 1), (500, 2**40)):
        rows = rng.integers(-1000 * (n > 4), 1000, n) | 1
        rows[2::3] = 0
        expected = {"rows": np.where(rows == 0, 0, rows + offset)}
        trials.append(Trial({"rows": rows, "n": n, "offset": offset}, expected))
    return check_kernel(answer, trials, seed, techniques=[scalar_operations(1)])


def _history_lengths(answer: Any, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    for n in (1, 2, 3, 40, 300):
        offsets = _offsets(rng, n)
        arguments = {"offsets": offsets, "lengths": OUTPUT, "n": n}
        trials.append(Trial(arguments, {"lengths": np.diff(offsets)}))
    return check_kernel(answer, trials, seed, techniques=[scalar_operations(1)])


def _latest_click(answer: Any, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    for n in (1, 2, 3, 40, 300):
        offsets = _offsets(rng, n)
        ids = awkward_keys(rng, int(offsets[-1]))
        latest = np.where(np.diff(offsets) > 0, ids[offsets[1:] - 1], 0)
        arguments = {"ids": ids, "offsets": offsets, "latest": OUTPUT, "n": n, "total": ids.size}
        trials.append(Trial(arguments, {"latest": latest}))
    return check_kernel(answer, trials, seed, explain=_explain_latest)


def _explain_latest(got: NDArray[Any], trial: Trial) -> str | None:
    empty = np.diff(trial.arguments["offsets"]) == 0
    if (got == trial.expected["latest"])[~empty].all():
        return "only the users with an empty history are wrong. They must get 0."
    return None


EXERCISES = [
    Exercise(
        "00.1",
        "Keep the padding",
        core=True,
        minutes=5,
        hints=(
            "Start from the tour's kernel. It is right for every element that is not 0.",
            "A value from get_value can be compared like any number, and a kernel may use `if`.",
            "In the loop, read the element into a variable. Call set_value only if it is not 0.",
        ),
        judge=_keep_the_padding,
    ),
    Exercise(
        "00.2",
        "How long is each history?",
        core=True,
        minutes=5,
        hints=(
            "Run the check, and read which element is reached and how many the tensor has.",
            "A fence of n panels has n + 1 posts. How many offsets do n users have?",
            "Give offsets_gm n + 1 elements. Then look at the sign of the result: a history ends "
            "at the later offset.",
        ),
        judge=_history_lengths,
    ),
    Exercise(
        "00.3",
        "The latest click",
        core=False,
        minutes=10,
        hints=(
            "You need three GlobalTensors, of total, n + 1 and n elements.",
            "User u's history ends just before offsets[u + 1]. A value from get_value can itself "
            "be the index of another get_value.",
            "Read both of the user's offsets. If they are equal, write 0; otherwise write the ID "
            "at the second one minus 1. Every element of `latest` must be written.",
        ),
        judge=_latest_click,
    ),
]
