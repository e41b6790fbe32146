"""Judging a kernel: launch it on seeded inputs, compare its outputs, and look at its trace."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Budget, Cause, CheckFailed, Passed
from ascend_sim.course.checks.forbidden import ready_made_name
from ascend_sim.course.checks.judging import (
    award,
    explore,
    failure,
    forget_latest,
    python_error,
    refuse_uncharged,
    remember,
    right_on,
)
from ascend_sim.lang.simt.vector_functions import VectorFunction
from ascend_sim.trace.records import SIMT

# An argument that the check allocates with `asc.empty`, for the kernel to fill.
OUTPUT: Any = object()

_MAX_STEPS = 4_000_000
_SHOWN_ELEMENTS = 10
_EDGE_KEYS = (1, -1, 0, 2**63 - 1, -(2**63), 2**32, 2**31, -(2**31) - 1)


@dataclass(frozen=True)
class Trial:
    """One launch: the arguments by name and in order, and what the outputs must hold after."""

    arguments: Mapping[str, Any]
    expected: Mapping[str, NDArray[Any]]
    blocks: int = 1
    chip: str = "950"
    workspaces: tuple[str, ...] = ()  # arrays that the kernel may leave in any state
    # For threads: the answer is a SIMT function, which the check calls with this many.
    threads: int | None = None
    # Where several results are right: sees the arrays afterwards, and says what is wrong, if any.
    invariant: Callable[[Mapping[str, Any]], str | None] | None = None
    explored: bool = False  # under every schedule, and not just the seed's

    def size(self) -> tuple[int, int]:
        """Elements, then blocks. With no elements it goes last, as it would teach the least."""
        n = self.arguments.get("n", sum(output.size for output in self.expected.values()))
        return n or sys.maxsize, self.blocks

    def in_full(self) -> str:
        """With its inputs, for a case that is small enough to follow by hand."""
        given = {k: v for k, v in self.arguments.items() if isinstance(v, np.ndarray)}
        shown = [f"{k} = {v.tolist()}" for k, v in given.items() if k not in self.workspaces]
        return ", ".join(shown + [str(self)] * bool(self.threads))

    def __str__(self) -> str:
        numbers = [f"{k} = {v}" for k, v in self.arguments.items() if isinstance(v, int | float)]
        blocks = f"{self.blocks} block{'s' * (self.blocks != 1)}"
        if self.threads:
            blocks += f" of {self.threads} thread{'s' * (self.threads != 1)}"
        return ", ".join([*numbers, blocks])


# Looks at a right answer's trace, and says what is missing from it, if anything.
Technique = Callable[[asc.Run, Trial], str | None]
# Sees a wrong output beside its trial, and may name the likely mistake.
Explanation = Callable[[NDArray[Any], Trial], str | None]


def awkward_keys(rng: np.random.Generator, n: int) -> NDArray[np.int64]:
    """Random keys, led by those on which mistakes with sign and width show."""
    keys = rng.integers(-(2**63), 2**63, n, dtype=np.int64)
    keys[: min(n // 2, len(_EDGE_KEYS))] = _EDGE_KEYS[: n // 2]
    return keys


def check_kernel(
    answer: Any,
    trials: Sequence[Trial],
    seed: int,
    *,
    techniques: Sequence[Technique] = (),
    explain: Explanation | None = None,
    faults: Mapping[str, str] | None = None,
    budget: Budget | None = None,
) -> Passed:
    """Launch the trials from the smallest up. Techniques and time are judged on the last listed.

    `faults` gives, for a kind of `KernelError`, its likely cause in this exercise.
    """
    forget_latest()
    if name := ready_made_name(answer):
        raise CheckFailed(
            f"Your kernel uses {name}. Write the steps out yourself.", cause=Cause.READY_MADE
        )
    trial, schedules = trials[-1], 0
    try:
        inspect.signature(answer).bind(*trial.arguments)
    except TypeError:
        wanted = ", ".join(trial.arguments)
        raise CheckFailed(
            f"Your kernel must take the arguments ({wanted}).", cause=Cause.WRONG_SIGNATURE
        ) from None
    for number, each in enumerate(sorted(trials, key=Trial.size)):
        if each.explored:
            schedules += explore(partial(_scenario, answer, each), each.in_full())
        launched = _launch(answer, each, seed + number, explain, faults or {})
        if each is trial:
            run = launched
    remember(run)
    for technique in techniques:
        if complaint := technique(run, trial):
            raise failure(Cause.TECHNIQUE, f"Its results are right, but {complaint}", run)
    summary = right_on(len(trials), "launches", schedules)
    if budget is None:
        return Passed(summary)
    return award(run, str(trial), budget, summary, "viz.line_costs(last_run())")


def _fresh_arguments(trial: Trial) -> dict[str, Any]:
    arguments = {}
    for name, value in trial.arguments.items():
        if value is OUTPUT:
            value = asc.empty(trial.expected[name].shape, trial.expected[name].dtype)
        elif isinstance(value, np.ndarray):
            value = value.copy()
        arguments[name] = value
    return arguments


def _start(answer: Any, trial: Trial, arguments: Mapping[str, Any]) -> asc.Run:
    if trial.threads is None:
        if isinstance(answer, VectorFunction):
            raise CheckFailed(
                "Give the check the kernel that calls this vector function.",
                cause=Cause.WRONG_SIGNATURE,
            )
        return asc.jit(answer)[trial.blocks](*arguments.values())
    function = answer if isinstance(answer, VectorFunction) else asc.simt_vf(inspect.unwrap(answer))

    def kernel(**addresses: Any) -> None:
        asc.vf_call(function, trial.threads, *(addresses[name] for name in arguments))

    kernel.__name__ = function.__name__
    return asc.jit(kernel)[trial.blocks](**arguments)


def _scenario(answer: Any, trial: Trial) -> None:
    arguments = _fresh_arguments(trial)
    _start(answer, trial, arguments)
    if complaint := trial.invariant and trial.invariant(arguments):
        raise CheckFailed(complaint, cause=Cause.WRONG_RESULT)


def _launch(
    answer: Any, trial: Trial, seed: int, explain: Explanation | None, faults: Mapping[str, str]
) -> asc.Run:
    arguments = _fresh_arguments(trial)
    before = {name: value.copy() for name, value in arguments.items() if np.ndim(value)}
    for name in trial.workspaces:
        del before[name]

    case = f"The smallest failing case is {trial}."
    try:
        # Spelt out, so that an enclosing `simulate` cannot relax them.
        with asc.simulate(trial.chip, seed, True, True, True, _MAX_STEPS):
            run = _start(answer, trial, arguments)
    except asc.KernelError as error:
        message = str(error).partition(" If the work really is this large")[0]
        if error.kind in faults:
            message += f"\nLikely cause here: {faults[error.kind]}"
        raise failure(Cause(error.kind), f"{case}\n{message}", error.run) from None
    except (NotImplementedError, CheckFailed):
        raise
    except Exception as error:
        raise python_error(case, error) from None
    remember(run)

    refuse_uncharged(run)
    for name, initial in before.items():
        got = arguments[name]
        if name not in trial.expected:
            if got.tobytes() != initial.tobytes():
                raise failure(
                    Cause.CHANGED_INPUT, f"{case}\nYour kernel changed its input `{name}`.", run
                )
        elif text := _first_difference(name, got, initial, trial):
            advice = explain(got, trial) if explain else None
            if not any(instruction.writes or instruction.kind is SIMT for instruction in run.trace):
                advice = (
                    "it writes nothing. A kernel returns no result, but stores it in its arrays."
                )
            cause = f"\nLikely cause: {advice}" if advice else ""
            raise failure(Cause.WRONG_RESULT, f"{case}\n{text}{cause}", run)
    if complaint := trial.invariant and trial.invariant(arguments):
        raise failure(Cause.WRONG_RESULT, f"{case}\n{complaint}", run)
    return run


def _first_difference(name: str, got: NDArray[Any], initial: NDArray[Any], trial: Trial) -> str:
    expected = trial.expected[name]
    wrong = np.argwhere(got != expected)
    if not wrong.size:
        return ""
    at = tuple(wrong[0])
    found = f"is {got[at]}"
    if got[at].tobytes() == initial[at].tobytes():
        found = "was never written" if trial.arguments[name] is OUTPUT else f"is still {got[at]}"
    lines = [
        f"{name}[{', '.join(map(str, at))}] {found}; expected {expected[at]}. "
        f"Wrong elements: {len(wrong):,} of {expected.size:,}."
    ]
    if expected.size <= _SHOWN_ELEMENTS:
        given = {k: v for k, v in trial.arguments.items() if isinstance(v, np.ndarray)}
        shown = {f"given {key}": value for key, value in given.items()}
        shown |= {f"your {name}": got, "expected": expected}
        lines += [
            f"  {label + ':':<16}{value.ravel().tolist()}"
            for label, value in shown.items()
            if value.size <= _SHOWN_ELEMENTS
        ]
    return "\n".join(lines)
