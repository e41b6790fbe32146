"""Exercises for the AI CPU: a whole operator, the order of shards, and false sharing."""

from typing import Any

import numpy as np

from ascend_sim.aicpu.operator import CpuOperator
from ascend_sim.aicpu.run import CpuRun
from ascend_sim.course.checks.exercise import (
    Answer,
    Cause,
    CheckFailed,
    Passed,
    exercise,
    hints,
    medals,
)
from ascend_sim.course.checks.forbidden import AnswerKind
from ascend_sim.course.checks.kernels import Trial
from ascend_sim.course.checks.launches import check_launches
from ascend_sim.runtime.settings import Simulation

KINDS = 4


def _operator(answer: Answer) -> CpuOperator:
    if not isinstance(answer, CpuOperator):
        raise CheckFailed(
            "Keep the line @aicpu.register_cpu_kernel(...) above your kernel.",
            cause=Cause.WRONG_SIGNATURE,
        )
    return answer


def _in_parallel(launches: Simulation, trial: Trial) -> str | None:
    (run,) = launches.runs
    assert isinstance(run, CpuRun)
    writers = {run.stretches[tag] for tag in np.unique(run.writers["y"])}
    if len(writers) >= 4 and all(stretch.shard is not None for stretch in writers):
        return None
    return "`y` must be written by shards alone, and by at least four. Share all the copying out."


@exercise("15.1", "NonZero", minutes=12)
@hints(
    "The output has two extents. One is known from x's shape alone, and the other lies between 0 "
    "and x's size.",
    "aicpu.Shape([aicpu.UNKNOWN_DIM, len(x_shape)], ranges=[(0, ...)]): one range for each unknown "
    "extent.",
    "Loop over the flat index i. For each hit, write coordinates(i, shape) to y[found * rank :], "
    "one by one. End with set_dim_sizes([found, rank]) and Status.OK.",
)
def _non_zero(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)
    inputs = [[0, 5], [[0, 7, 0], [3, 0, -4]], [[0, 0]], [[1], [2], [3]], np.zeros((0, 3))]
    arrays = [np.array(x, np.int32) for x in inputs] + [rng.integers(-1, 2, (4, 5, 6), np.int32)]
    trials = [Trial({"x": x}, {"y": np.argwhere(x)}) for x in arrays]
    operator = _operator(answer)
    passed = check_launches(operator, AnswerKind.KERNEL, trials, seed)
    if (bounds := operator.prototype.infer_shape((4, 5)).bounds("y")) != [(0, 20), (2, 2)]:
        raise CheckFailed(
            "Its results are right, but shape inference could say more. For an x of shape (4, 5), "
            f"it lets y's extents be {' and '.join(f'{low} to {high}' for low, high in bounds)}.",
            cause=Cause.TECHNIQUE,
        )
    return passed


@exercise("15.2", "A stable split", minutes=15)
@hints(
    "Both counters hand out room in the order that shards ask for it. Replace them by places "
    "worked out from the counts.",
    "Count each piece in one parallel_for, scan, and copy in a second. You need only the counts of "
    "true elements.",
    "If `before` true elements precede a piece that begins at `start`, then start - before false "
    "ones do. Its false elements go to total + start - before.",
)
def _split(answer: Answer, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    masks: list[Any] = [[1, 0, 0, 1], [0, 0, 1, 1, 1, 0], [1] * 5, [0] * 5, []]
    for chosen in (*masks, rng.random(8001) < np.linspace(0, 1, 8001)):
        mask = np.array(chosen, bool)
        x = 10 + np.arange(mask.size)
        arguments = {"x": x, "mask": mask, "grain": 2 if mask.size < 10 else 1000}
        trials.append(Trial(arguments, {"y": np.r_[x[mask], x[~mask]]}, explored=mask.size == 4))
    return check_launches(
        _operator(answer), AnswerKind.KERNEL, trials, seed, techniques=[_in_parallel]
    )


@exercise("15.3", "Four counters", minutes=12)
@medals(39_594, bronze=1.8, silver=1.3, gold=1.08)
@hints(
    "viz.shard_timeline(last_run()) says what the cores spend their time on.",
    "Give each piece four counters of its own, with no atomics, and add them up after "
    "parallel_for.",
    "Four int64 are half a line, so two pieces would still share one. Put each piece's counters 8 "
    "elements from the last's.",
)
def _tally(answer: Answer, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    for n in (1, 13, 0, 12_000):
        kinds = rng.integers(0, KINDS, n, np.int32)
        trials.append(Trial({"kinds": kinds}, {"totals": np.bincount(kinds, minlength=KINDS)}))
    return check_launches(_operator(answer), AnswerKind.KERNEL, trials, seed, timed=True)
