"""Judging a kernel: launch it on seeded inputs, compare its outputs, and look at its trace."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks import judging
from ascend_sim.course.checks.comparing import Difference, Tolerance, compare, unchanged
from ascend_sim.course.checks.cpp_answers import is_cpp
from ascend_sim.course.checks.exercise import Answer, Array, Cause, CheckFailed, Judge, Passed, Text
from ascend_sim.course.checks.forbidden import AnswerKind, refuse_forbidden
from ascend_sim.i18n import N_, Nn_, pad_right, tr
from ascend_sim.lang.simt.vector_functions import VectorFunction
from ascend_sim.trace.threads import SimtCall

# An argument that the check allocates with `asc.empty`, for the kernel to fill.
OUTPUT: Any = object()

_MAX_STEPS = 4_000_000
_SHOWN_ELEMENTS = 10
_RIGHT = N_("Right on {count} launches, with no fault found.")
_EXPLORED = N_("Right on {count} launches and under {schedules:,} schedules, with no fault found.")
_EDGE_KEYS = (1, -1, 0, 2**63 - 1, -(2**63), 2**32, 2**31, -(2**31) - 1)


@dataclass(frozen=True)
class Trial:
    """One launch: the arguments by name and in order, and what the outputs must hold after."""

    arguments: Mapping[str, Any]
    expected: Mapping[str, Array]
    blocks: int = 1
    workspaces: tuple[str, ...] = ()  # arrays that the kernel may leave in any state
    # For threads: the answer is a SIMT function, which the check calls with this many.
    threads: int | None = None
    # Where several results are right: sees the arrays afterwards, and says what is wrong, if any.
    invariant: Callable[[Mapping[str, Any]], Text | None] | None = None
    explored: bool = False  # under every schedule, and not just the seed's
    chip: str = "950"
    tolerance: float | Tolerance = 0  # for outputs that are floats
    name: Text = ""  # for `check_launches`, where the arguments alone do not describe the case

    @property
    def arrays(self) -> dict[str, Array]:
        return {k: v for k, v in self.arguments.items() if isinstance(v, np.ndarray)}

    @property
    def numbers(self) -> dict[str, float]:
        """With the fields of each dict, which a kernel in C++ takes as a struct."""
        structs = (v for v in self.arguments.values() if isinstance(v, dict))
        values = (item for each in (self.arguments, *structs) for item in each.items())
        return {k: v for k, v in values if isinstance(v, int | float)}

    @property
    def elements(self) -> int:
        """Of its largest input or output."""
        arrays = {**self.arrays, **self.expected}
        return max((v.size for k, v in arrays.items() if k not in self.workspaces), default=0)

    def compare(self, name: str, got: Array, **history: Any) -> Difference | None:
        """The first difference of the output `name` from what is expected."""
        expected, inputs = self.expected[name], self.arrays
        return compare(name, got, expected, tolerance=self.tolerance, inputs=inputs, **history)

    def size(self) -> tuple[float, int]:
        """Elements, then blocks. With no elements it goes last, as it would teach the least."""
        n = self.numbers.get("n", sum(output.size for output in self.expected.values()))
        return n or sys.maxsize, self.blocks

    def in_full(self) -> str:
        """With its inputs, for a case that is small enough to follow by hand."""
        shown = [f"{k} = {v.tolist()}" for k, v in self.arrays.items() if k not in self.workspaces]
        return judging.as_a_case(shown + [str(self)] * bool(self.threads))

    def __str__(self) -> str:
        numbers = [f"{k} = {v}" for k, v in self.numbers.items()]
        grid = Nn_("{count} block", "{count} blocks", self.blocks)
        if self.threads:
            threads = Nn_("{count} thread", "{count} threads", self.threads)
            grid = N_("{blocks} of {threads}", blocks=grid, threads=threads)
        return judging.as_a_case([*numbers, grid])


Trials = Iterable[Trial]
_Launched = TypeVar("_Launched")
# Looks at a right answer's run, or its `Simulation`, and says what is missing from it, if anything.
Technique = Callable[[_Launched, Trial], Text | None]
# Sees a wrong output beside its trial, and may name the likely mistake.
Explanation = Callable[[Array, Trial], Text | None]


def awkward_keys(rng: np.random.Generator, n: int) -> NDArray[np.int64]:
    """Random keys, led by those on which mistakes with sign and width show."""
    keys = rng.integers(-(2**63), 2**63, n, dtype=np.int64)
    keys[: min(n // 2, len(_EDGE_KEYS))] = _EDGE_KEYS[: n // 2]
    return keys


def kernel_trials(
    *techniques: Technique[asc.Run],
    explain: Explanation | None = None,
    faults: Mapping[Cause, Text] | None = None,
) -> Callable[[Callable[[np.random.Generator], Trials]], Judge]:
    """Make a judge of the function below, which gives the trials for `check_kernel`."""

    def judge(make: Callable[[np.random.Generator], Trials], answer: Answer, seed: int) -> Passed:
        trials = list(make(np.random.default_rng(seed)))
        return check_kernel(answer, trials, seed, techniques, explain, faults)

    return lambda make: partial(judge, make)


def check_kernel(
    answer: Answer,
    trials: Sequence[Trial],
    seed: int,
    techniques: Sequence[Technique[asc.Run]] = (),
    explain: Explanation | None = None,
    faults: Mapping[Cause, Text] | None = None,
) -> Passed:
    """Launch the trials from the smallest up. Techniques and time are judged on the last listed.

    `faults` gives, for a kind of `KernelError`, its likely cause in this exercise.
    """
    judging.latest.run = judging.latest.schedule = None
    refuse_forbidden(answer, AnswerKind.KERNEL)
    main, schedules = trials[-1], 0
    _require_signature(answer, main)
    for number, trial in enumerate(sorted(trials, key=Trial.size)):
        if trial.explored:
            schedules += judging.try_schedules(partial(_scenario, answer, trial), trial.in_full())
        arguments = _fresh_arguments(trial)
        before = {name: value.copy() for name, value in arguments.items() if np.ndim(value)}
        # Every setting is given, so that an enclosing `simulate` cannot relax one.
        strictly = asc.simulate(trial.chip, seed + number, True, True, True, _MAX_STEPS, False)
        with judging.trying(str(trial), faults), strictly:
            run = judging.latest.run = _launch(answer, trial, arguments)
        judging.refuse_uncharged(run)
        if failure := _wrong_arrays(run, trial, before, arguments, explain):
            with judging.trying(str(trial)):
                raise failure
        if trial is main:
            main_run = run
    judging.latest.run = main_run
    judging.refuse_complaints((technique(main_run, main) for technique in techniques), main_run)
    return Passed(summary_of(len(trials), schedules), main_run, str(main), main.elements)


def summary_of(launches: int, schedules: int) -> str:
    """What a right answer was tried on."""
    summary = _EXPLORED if schedules > 1 else _RIGHT
    return summary.text({"count": launches, "schedules": schedules})


def _require_signature(answer: Answer, trial: Trial) -> None:
    try:
        inspect.signature(answer).bind(*trial.arguments)
    except TypeError:
        message = tr(
            "Your kernel must take the arguments ({names}).", names=", ".join(trial.arguments)
        )
        raise CheckFailed(message, cause=Cause.WRONG_SIGNATURE) from None
    if trial.threads is None and isinstance(answer, VectorFunction):
        message = tr("Give the check the kernel that calls this vector function.")
        raise CheckFailed(message, cause=Cause.WRONG_SIGNATURE)


def _fresh_arguments(trial: Trial) -> dict[str, Any]:
    arguments = {}
    for name, value in trial.arguments.items():
        if value is OUTPUT:
            value = asc.empty(trial.expected[name].shape, trial.expected[name].dtype)
        elif isinstance(value, np.ndarray):
            value = value.copy()
        arguments[name] = value
    return arguments


def _launch(answer: Answer, trial: Trial, arguments: Mapping[str, Any]) -> asc.Run:
    if is_cpp(answer):
        try:
            return asc.jit(answer)[trial.blocks](*arguments.values())
        except (TypeError, ValueError) as error:  # C++ itself raises neither
            problem = N_("Your kernel cannot take the check's arguments: {reason}", reason=error)
            raise CheckFailed(str(problem), cause=Cause.WRONG_SIGNATURE) from None
    if trial.threads is None:
        return asc.jit(answer)[trial.blocks](*arguments.values())
    function = answer if isinstance(answer, VectorFunction) else asc.simt_vf(inspect.unwrap(answer))

    def kernel(**addresses: Any) -> None:
        asc.vf_call(function, trial.threads, *(addresses[name] for name in arguments))

    kernel.__name__ = function.__name__
    return asc.jit(kernel)[trial.blocks](**arguments)


def _scenario(answer: Answer, trial: Trial) -> None:
    arguments = _fresh_arguments(trial)
    _launch(answer, trial, arguments)
    if complaint := trial.invariant and trial.invariant(arguments):
        raise CheckFailed(complaint)


def _wrong_arrays(
    run: asc.Run,
    trial: Trial,
    before: Mapping[str, Array],
    after: Mapping[str, Any],
    explain: Explanation | None,
) -> CheckFailed | None:
    for name, initial in before.items():
        if name in trial.workspaces:
            continue
        got, expected = after[name], trial.expected.get(name)
        junk = trial.arguments[name] is OUTPUT
        if expected is None:
            if not unchanged(initial, got):
                message = tr("Your kernel changed its input `{name}`.", name=name)
                return CheckFailed(message, cause=Cause.CHANGED_INPUT, run=run)
        elif wrong := trial.compare(name, got, before=initial, before_was_junk=junk):
            lines = [wrong.text, *_side_by_side(name, got, trial)]
            advice = explain(got, trial) if explain else None
            if not any(record.writes or isinstance(record, SimtCall) for record in run.trace):
                advice = N_(
                    "it writes nothing. A kernel returns no result, but stores it in its arrays."
                )
            if advice:
                lines.append(judging.likely_cause(advice))
            return CheckFailed("\n".join(lines), run=run)
    complaint = trial.invariant and trial.invariant(after)
    return CheckFailed(complaint, run=run) if complaint else None


def _side_by_side(name: str, got: Array, trial: Trial) -> list[str]:
    """The arrays that are short enough to read, if the wrong one is."""
    shown = {tr("given {name}:", name=key): array for key, array in trial.arrays.items()}
    shown |= {tr("your {name}:", name=name): got, tr("expected:"): trial.expected[name]}
    return [
        f"  {pad_right(label, 16)}{array.ravel().tolist()}"
        for label, array in shown.items()
        if max(array.size, got.size) <= _SHOWN_ELEMENTS
    ]
