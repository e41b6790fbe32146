"""Exercises for the AI CPU: a whole operator, the order of shards, false sharing, and a project."""

from contextlib import suppress
from typing import Any

import numpy as np

from ascend_sim.aicpu.operator import CpuOperator
from ascend_sim.aicpu.prototype import Prototype, Status, StatusError
from ascend_sim.aicpu.run import CpuRun
from ascend_sim.course.checks import judging
from ascend_sim.course.checks.exercise import (
    Answer,
    Array,
    Cause,
    CheckFailed,
    Level,
    Passed,
    exercise,
    hints,
    medals,
)
from ascend_sim.course.checks.forbidden import AnswerKind
from ascend_sim.course.checks.kernels import Technique, Trial
from ascend_sim.course.checks.launches import check_launches
from ascend_sim.i18n import N_, Np_, listed, tr
from ascend_sim.runtime.settings import Settings, Simulation, using

KINDS = 4


def _operator(answer: Answer) -> CpuOperator:
    if not isinstance(answer, CpuOperator):
        raise CheckFailed(
            tr("Keep the line @aicpu.register_cpu_kernel(...) above your kernel."),
            cause=Cause.WRONG_SIGNATURE,
        )
    return answer


def _written_in_parallel(share: float, complaint: str) -> Technique[Simulation]:
    """At least four shards, on several cores, must write this share of the first output."""

    def technique(launches: Simulation, trial: Trial) -> str | None:
        run = _cpu_run(launches)
        writers = [run.stretches[tag] for tag in next(iter(run.writers.values()))]
        shards = [stretch for stretch in writers if stretch.shard is not None]
        several = len(set(shards)) >= 4 and len({shard.core for shard in shards}) > 1
        return None if several and len(shards) >= share * len(writers) else complaint

    return technique


def _case(x: Array) -> str:
    return tr("{name} of shape {shape}", name="x", shape=x.shape)


def _bounds(prototype: Prototype, x: Array) -> list[list[tuple[int, int]]]:
    """For each output, the least and the most length of each axis."""
    with judging.trying(_case(x)):
        plans = prototype.plan_outputs(prototype.checked_inputs([x]), prototype.attrs)
    return [bounds for _, bounds in plans.values()]


def _loose_shape(x: Array, output: str, bounds: list[tuple[int, int]]) -> CheckFailed:
    problem = N_(
        "Its results are right, but shape inference could say more. For an x of shape {shape}, it "
        "allows `{output}` these lengths: {lengths}."
    )
    axis = Np_("the lengths that an axis may have", "{low} to {high}")
    lengths = listed(axis.given(low=low, high=high) for low, high in bounds)
    facts = {"shape": str(x.shape), "output": output, "lengths": lengths}
    return CheckFailed(problem.text(facts), cause=Cause.TECHNIQUE)


def _cpu_run(launches: Simulation) -> CpuRun:
    (run,) = launches.runs
    assert isinstance(run, CpuRun)
    return run


@exercise("15.1", "NonZero", minutes=12)
@hints(
    "The output has two axes. The length of one is known from x's shape alone. That of the other "
    "lies between 0 and x's size.",
    "aicpu.Shape([aicpu.UNKNOWN_DIM, len(x_shape)], ranges=[(0, ...)]): one range for each unknown "
    "length.",
    "Loop over the flat index i. For each element that is not 0, write coordinate number `axis` to "
    "y[found * len(shape) + axis]. End with set_dim_sizes([found, len(shape)]) and Status.OK.",
)
def _non_zero(answer: Answer, seed: int) -> Passed:
    rng = np.random.default_rng(seed)
    inputs = [[0, 5], [[0, 7, 0], [3, 0, -4]], [[0, 0]], [[1], [2], [3]], np.zeros((0, 3))]
    arrays = [np.array(x, np.int32) for x in inputs] + [rng.integers(-1, 2, (4, 5, 6), np.int32)]
    trials = [Trial({"x": x}, {"y": np.argwhere(x)}) for x in arrays]
    operator = _operator(answer)
    passed = check_launches(operator, AnswerKind.KERNEL, trials, seed)
    for x in (np.zeros(shape, np.int32) for shape in ((4, 5), (7,), (2, 3, 4))):
        if (bounds := _bounds(operator.prototype, x)[0]) != [(0, x.size), (x.ndim, x.ndim)]:
            raise _loose_shape(x, "y", bounds)
    return passed


@exercise("15.2", "A stable split", minutes=15)
@hints(
    "Both counters give places in the order in which the shards ask. Compute the places from the "
    "pieces' counts instead.",
    "Count each piece in one parallel_for, scan, and copy in a second. You need only the counts of "
    "true elements.",
    "Suppose that a piece begins at `start`, with `before` true elements to its left. Then "
    "start - before false ones are to its left. Its false elements go to total + start - before.",
)
def _split(answer: Answer, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    masks: list[Any] = [[1, 0, 0, 1], [0, 0, 1, 1, 1, 0], [1] * 5, [0] * 5, []]
    for chosen in (*masks, rng.random(8001) < np.linspace(0, 1, 8001)):
        mask = np.array(chosen, bool)
        x = 10 + np.arange(mask.size)
        arguments = {"x": x, "mask": mask, "grain": 2 if mask.size < 10 else 1000}
        trials.append(Trial(arguments, {"y": np.r_[x[mask], x[~mask]]}, explored=mask.size == 4))
    complaint = tr("`y` must be written by shards alone: at least four, on more than one core.")
    techniques = [_written_in_parallel(1, complaint)]
    return check_launches(_operator(answer), AnswerKind.KERNEL, trials, seed, techniques=techniques)


@exercise("15.3", "Four counters", minutes=12)
@medals(39_594, bronze=1.8, silver=1.3, gold=1.08)
@hints(
    "viz.shard_timeline(last_run()) says what the cores spend their time on.",
    "All the cores write to one cache line. Give each piece four counters of its own, with no "
    "atomics, and add them together at the end.",
    "A local list in each shard is enough. If you use one aicpu.vector, remember that four int64 "
    "are only half a cache line: start each piece's counters 8 elements after the previous ones.",
)
def _tally(answer: Answer, seed: int) -> Passed:
    rng, trials = np.random.default_rng(seed), []
    for n in (1, 13, 0, 12_000):
        kinds = rng.integers(0, KINDS, n, np.int32)
        trials.append(Trial({"kinds": kinds}, {"totals": np.bincount(kinds, minlength=KINDS)}))
    return check_launches(_operator(answer), AnswerKind.KERNEL, trials, seed, timed=True)


def _runs_trial(x: Any, grain: int, dtype: Any = np.int64, explored: bool = False) -> Trial:
    x = np.array(x, dtype)
    starts = np.flatnonzero(np.r_[True, x[1:] != x[:-1]][: x.size])
    expected = {"values": x[starts], "counts": np.diff(starts, append=x.size)}
    return Trial({"x": x, "grain": grain}, expected, explored=explored)


def _runs_trials(rng: np.random.Generator) -> list[Trial]:
    def log(rng: np.random.Generator, n: int, runs: int) -> Array:
        users = rng.integers(-(2**62), 2**62, runs + 1)
        return users[np.searchsorted(np.sort(rng.integers(0, n, runs)), np.arange(n))]

    # No value of an ID can mean "there is no previous one".
    in_one_piece: list[Any] = [[50], [50, 50, 70], [50, 70, 50, 50], [0, 0, -1], [-1, 0], []]
    in_pieces = [
        ([50, 50, 70, 90, 90, 90], 3),  # a run ends at the boundary
        ([50, 70, 70, 90], 2),  # a run crosses it
        ([50, 70, 70, 70, 70, 90], 2),  # a run covers a piece
        ([50] * 7, 2),
        ([50, 70, 90, 50, 70], 2),
    ]
    return [
        *(_runs_trial(x, 1000) for x in in_one_piece),
        _runs_trial([50, 50, 70], 1000, np.int32),
        _runs_trial([50, 50, 70, 90], 2, explored=True),
        *(_runs_trial(x, grain) for x, grain in in_pieces),
        _runs_trial(rng.integers(50, 52, 101), 3, np.int32),
        _runs_trial(log(rng, 3000, 5), 100),
        # The same large log for every seed, so that a medal does not depend on luck.
        _runs_trial(log(np.random.default_rng(0), 36_000, 1500), 3000),
    ]


def _uses_the_grain(launches: Simulation, trial: Trial) -> str | None:
    shards = _cpu_run(launches).shards
    if trial.arguments["x"].size <= trial.arguments["grain"] or len({s.core for s in shards}) > 1:
        return None
    return tr(
        "`x` is longer than `grain`, but one core does all the work. The stage with one loop is "
        "done: now cut `x` into pieces, and share them with parallel_for."
    )


def _wrong_runs(got: Array, trial: Trial) -> str | None:
    x, values = trial.arguments["x"], trial.expected["values"]
    in_pieces = x.size > trial.arguments["grain"]
    if got.ndim != 1 or not x.size:
        return None
    if got.size == x.size > values.size and not in_pieces:
        return tr("the outputs have room for the most runs. Set their shapes to the number found.")
    if got.size > values.size and in_pieces:
        return tr(
            "a run that crosses a boundary between pieces is found twice. A piece's first element "
            "begins a run only if it differs from the element before it."
        )
    if got.size < values.size:
        return tr(
            "a run is missing. The first element of `x` always begins a run, whatever its value, "
            "and the last run must be written too, although no other value follows it."
        )
    if got.size == values.size and not np.isin(got, x).any() and in_pieces:  # these are the counts
        return tr("a run's length must include its elements in the following pieces.")
    if got.size == values.size and in_pieces and sorted(got) == sorted(values):
        return tr("a piece's place must come from the counts of the pieces before it.")
    return None


def _registered(answer: Answer) -> CpuOperator:
    """The stub has no prototype, so only a call can tell it from a kernel that lacks one."""
    if isinstance(answer, CpuOperator):
        return answer
    try:
        answer(None)
    except NotImplementedError:
        raise
    except Exception:
        pass  # any real kernel fails without a context
    raise CheckFailed(
        tr(
            "Declare an aicpu.Prototype, and put @aicpu.register_cpu_kernel(...) with it above "
            "your kernel."
        ),
        cause=Cause.WRONG_SIGNATURE,
    )


def _require_the_prototype(prototype: Prototype) -> None:
    if len(prototype.inputs) != 1 or len(prototype.outputs) != 2 or "grain" not in prototype.attrs:
        message = tr("The prototype must have one input, two outputs, and an attribute `grain`.")
        raise CheckFailed(message, cause=Cause.WRONG_SIGNATURE)
    for dtype in map(np.dtype, (np.int32, np.int64, np.int16, np.uint64, np.float32)):
        accepted = False
        with suppress(TypeError):
            accepted = bool(prototype.checked_inputs([np.zeros(1, dtype)]))
        if accepted != (dtype in (np.int32, np.int64)):
            problem = N_(
                "The prototype is wrong for an x of {dtype}. It must accept int32 and int64, and "
                "no other type: give a list of the two."
            )
            raise CheckFailed(problem.text({"dtype": dtype.name}), cause=Cause.WRONG_SIGNATURE)


def _refuses_other_shapes(operator: CpuOperator) -> None:
    for x in (np.full((2, 3), 50), np.array(50)):
        with judging.trying(_case(x)), using(Settings()):
            try:
                operator(x)
            except StatusError as error:
                if error.status is Status.PARAM_INVALID:
                    continue
            raise CheckFailed(tr("This x does not have one axis, so return Status.PARAM_INVALID."))


@exercise("15.4", "UniqueConsecutive", level=Level.PROJECT, minutes=45)
@medals(73_043, bronze=2.5, silver=1.22, gold=1.08)
@hints(
    "The prototype is like the lesson's, with a list of types for x, and two outputs. infer_shape "
    "returns a list of two Shapes, and the kernel must set both. Element i begins a run if i == 0 "
    "or x[i] != x[i - 1].",
    "Let a run belong to the piece in which it begins. Any shard may read all of x, so a piece can "
    "look at the element before its start, and can follow its last run past its end. Count the "
    "runs of each piece, scan the counts, and write in a second parallel_for.",
    "For speed, load each element only once. Keep the previous one in a variable, and let the "
    "first parallel_for save the starts of the runs in a list for each piece. The second then "
    "loops over runs: a length is the next start minus this one.",
)
def _unique_consecutive(answer: Answer, seed: int) -> Passed:
    operator, trials = _registered(answer), _runs_trials(np.random.default_rng(seed))
    _require_the_prototype(operator.prototype)
    complaint = tr(
        "At least four shards, on more than one core, must write 90% or more of `values`."
    )
    passed = check_launches(
        operator,
        AnswerKind.KERNEL,
        trials,
        seed,
        techniques=[_written_in_parallel(0.9, complaint)],
        rules=[_uses_the_grain],
        explain=_wrong_runs,
        timed=True,
    )
    for x in (np.arange(7), np.arange(50_000)):
        for output, bounds in zip(
            ("values", "counts"), _bounds(operator.prototype, x), strict=True
        ):
            if bounds not in ([(0, x.size)], [(1, x.size)]):
                raise _loose_shape(x, output, bounds)
    _refuses_other_shapes(operator)
    return passed
