"""Exercises for the tour: first kernels on the scalar unit."""

import numpy as np
from numpy.typing import NDArray

from ascend_sim.course.checks.exercise import Array, Level, exercise, hints
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, awkward_keys, kernel_trials
from ascend_sim.course.checks.techniques import scalar_operations
from ascend_sim.i18n import N_, Message


def _offsets(rng: np.random.Generator, n: int) -> NDArray[np.int64]:
    """Histories of up to 5 items. From three users on, the first and the last have none."""
    lengths = rng.integers(0, 6, n) if n > 2 else rng.integers(2, 6, n)
    if n > 2:
        lengths[[0, 1, -1]] = 0, 3, 0
    return np.concatenate(([0], np.cumsum(lengths))).astype(np.int64)


def _explain_move(got: Array, trial: Trial) -> Message | None:
    rows, expected = trial.arguments["rows"], trial.expected["rows"]
    if (got == np.where(rows < 0, rows, expected)).all():
        return N_("the negative elements are not moved. Only 0 stands for padding.")
    return None


@exercise("00.1", "Keep the padding", minutes=5)
@hints(
    "Start from the tour's kernel. It is right for every element that is not 0.",
    "A value from get_value can be compared like any number, and a kernel may use `if`.",
    "In the loop, read the element into a variable. Call set_value only if it is not 0.",
)
@kernel_trials(scalar_operations(1), explain=_explain_move)
def _keep_the_padding(rng: np.random.Generator) -> Trials:
    for n, offset in ((0, 5), (1, 100), (4, 100), (37, 1), (500, 2**40)):
        rows = rng.integers(1, 1000, n)
        rows[2:3] = 0
        rows[4:] *= rng.choice([-1, 0, 1], rows[4:].size)
        expected = {"rows": np.where(rows == 0, 0, rows + offset)}
        yield Trial({"rows": rows, "n": n, "offset": offset}, expected)


def _explain_lengths(got: Array, trial: Trial) -> Message | None:
    if (got == -trial.expected["lengths"]).all():
        return N_("every length has the wrong sign. Which of a user's two offsets is the larger?")
    return None


@exercise("00.2", "How long is each history?", minutes=5)
@hints(
    "Run the check. Which element does the kernel read, and how many does the tensor have?",
    "In the lesson, three users had the offsets [0, 3, 3, 5]. How many offsets do n users have?",
    "Give offsets_gm n + 1 elements. Then look at the sign of the result: a history ends at the "
    "later offset.",
)
@kernel_trials(scalar_operations(1), explain=_explain_lengths)
def _history_lengths(rng: np.random.Generator) -> Trials:
    for n in (1, 2, 3, 40, 300):
        offsets = _offsets(rng, n)
        arguments = {"offsets": offsets, "lengths": OUTPUT, "n": n}
        yield Trial(arguments, {"lengths": np.diff(offsets)})


def _explain_latest(got: Array, trial: Trial) -> Message | None:
    ids, offsets = trial.arguments["ids"], trial.arguments["offsets"]
    empty = np.diff(offsets) == 0
    if (got == trial.expected["latest"])[~empty].all():
        return N_("only the users with an empty history are wrong. They must get 0.")
    if (got[~empty] == ids[offsets[:-1][~empty]]).all():
        return N_("this is the first ID of each history. The latest click is the last one.")
    return None


@exercise("00.3", "The latest click", level=Level.EXTRA, minutes=10)
@hints(
    "You need three GlobalTensors, of total, n + 1 and n elements.",
    "User u's history ends just before offsets[u + 1]. A value from get_value can itself be the "
    "index of another get_value.",
    "Read both of the user's offsets. If they are equal, write 0; otherwise write the ID at the "
    "second one minus 1. Every element of `latest` must be written.",
)
@kernel_trials(explain=_explain_latest)
def _latest_click(rng: np.random.Generator) -> Trials:
    for n in (1, 2, 3, 40, 300):
        offsets = _offsets(rng, n)
        ids = awkward_keys(rng, int(offsets[-1]))
        latest = np.where(np.diff(offsets) > 0, ids[offsets[1:] - 1], 0)
        arguments = {"ids": ids, "offsets": offsets, "latest": OUTPUT, "n": n, "total": ids.size}
        yield Trial(arguments, {"latest": latest})
