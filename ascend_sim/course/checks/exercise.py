"""What an exercise is: an id, three hints and a judge that passes or fails an answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from numpy.typing import NDArray

from ascend_sim.i18n import Label, Message

Answer = Callable[..., Any]
Array = NDArray[Any]
# What an exercise gives a check to say. A constant must be a `Message`, which is worded late.
Text = Message | str


class Cause(Label):
    """Why a check failed."""

    NOT_STARTED = "not-started"
    UNFINISHED = "unfinished"  # begun, but it still raises NotImplementedError
    WRONG_SIGNATURE = "wrong-signature"  # or the wrong sort of function
    WRONG_LANGUAGE = "wrong-language"
    COMPILE_ERROR = "compile-error"
    READY_MADE = "ready-made"
    HOST_WORK = "host-work"
    EXCEPTION = "exception"
    PLAIN_NUMBER = "plain-number"
    SCALAR_WORK = "scalar-work"  # in a timed exercise in C++, where it would be free
    CHANGED_INPUT = "changed-input"
    WRONG_RESULT = "wrong-result"
    SCHEDULE = "schedule"  # right under the default schedule, but not under every one
    TECHNIQUE = "technique"
    TOO_SLOW = "too-slow"

    # A `KernelError` gives its kind.
    ALIGNMENT = "alignment"
    BOUNDS = "bounds"
    UB_OVERFLOW = "ub-overflow"
    QUEUE = "queue"
    RACE = "race"
    FLAG = "flag"
    DEADLOCK = "deadlock"
    UNINITIALISED = "uninitialised"
    COHERENCE = "coherence"
    UNSUPPORTED = "unsupported"
    OPERAND = "operand"
    STEP_LIMIT = "step-limit"
    CRASH = "crash"


class Level(Label):
    """Only the core exercises make the mark."""

    DRILL = "drill"
    CORE = "core"
    EXTRA = "extra"
    PROJECT = "project"


class CheckFailed(AssertionError):
    """An answer did not pass. A notebook shows the message alone, with no traceback.

    cause    why, for a program to test
    raised   where the cause is "exception", the name of its class
    run      the launch that failed, if there was one, for the pictures in `viz`
    """

    run: Any = None

    def __init__(
        self, *args: object, cause: Cause = Cause.WRONG_RESULT, raised: str = "", run: Any = None
    ) -> None:
        super().__init__(*map(str, args))
        self.cause, self.raised, self.run = cause, raised, run

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


@dataclass(frozen=True)
class Passed:
    """A judge's word on a right answer: what was tried, and the run and case to be timed."""

    summary: Text
    run: Any = None
    case: Text = ""
    elements: int = 0  # in that case's largest array


# Takes an answer and a seed, and raises `CheckFailed` unless the answer is right.
Judge = Callable[[Answer, int], Passed]


@dataclass(frozen=True)
class CycleBudget:
    """The modelled cycles of the reference kernel, and each medal's limit as a multiple of them."""

    reference_cycles: int
    bronze: float
    silver: float
    gold: float = 1.03
    scalar_accesses: int = 0  # that an answer in C++ may make, beyond the usual few


@dataclass(frozen=True)
class Exercise:
    """Built up by the decorators below. An id keeps its meaning.

    The title and the hints are in English. Show them through `translated`.
    """

    judge: Judge
    hints: tuple[str, str, str]
    budget: CycleBudget | None = None
    id: str = ""
    title: str = ""
    level: Level = Level.CORE
    minutes: int = 0
    cpp: bool = False  # it is answered in Ascend C

    @property
    def core(self) -> bool:
        return self.level is Level.CORE


def exercise(
    id: str, title: str, *, level: Level = Level.CORE, minutes: int, cpp: bool = False
) -> Callable[[Exercise], Exercise]:
    return partial(replace, id=id, title=title, level=level, minutes=minutes, cpp=cpp)


def medals(
    cycles: int, *, scalar_accesses: int = 0, **factors: float
) -> Callable[[Exercise], Exercise]:
    """For an exercise where speed is the point."""
    return partial(replace, budget=CycleBudget(cycles, scalar_accesses=scalar_accesses, **factors))


def hints(first: str, second: str, third: str) -> Callable[[Judge], Exercise]:
    return lambda judge: Exercise(judge, (first, second, third))
