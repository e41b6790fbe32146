"""What became of one exercise. Code goes by its status and cause, and never by its message."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from ascend_sim.course.checks.exercise import Cause
from ascend_sim.i18n import N_, Label

MEDALS = ("gold", "silver", "bronze")


class GradeStatus(Label):
    """From worst to best."""

    MISSING = "missing"
    NOT_STARTED = "not started"  # not prose
    STOPPED = "stopped"  # the kernel died, or met a limit
    FAILED = "failed"
    UNCHECKED = "not checked"  # not prose; the machine could not compile it
    PASSED = "passed"


class Accident(Label):
    """A cause that only the grader sees, as no check is left to report it."""

    TIME = "time"
    MEMORY = "memory"
    DEATH = "death"
    OUTPUT = "output"
    INPUT = "input"
    TEXT_CELL = "text-cell"


class TooMuchOutput(BaseException):
    """Not an `Exception`, so that a loop which catches those still ends."""


# By the name of the class, which is all that Jupyter reports of a cell's exception.
_ACCIDENTS = {"StdinNotImplementedError": Accident.INPUT, TooMuchOutput.__name__: Accident.OUTPUT}
SETUP_ERRORS = ("SetupError", "CannotStart", "NoCompiler")
_CAUSES: dict[str, Cause | Accident] = {**{c: c for c in Cause}, **{a: a for a in Accident}}


@dataclass(frozen=True)
class Outcome:
    status: GradeStatus
    message: str
    medal: str = ""
    cause: Cause | Accident | None = None  # of one that failed or was stopped
    raised: str = ""  # the name of the exception, where that is the cause
    answer: str = ""  # the function that was checked
    notebook: str = ""  # the file that held it

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        """The inverse of `asdict`, for the way out of a kernel or a cache."""
        labels = {"status": GradeStatus(fields["status"]), "cause": _CAUSES.get(fields["cause"])}
        return cls(**{**fields, **labels})

    @property
    def passed(self) -> bool:
        return self.status is GradeStatus.PASSED

    @property
    def needs_fixing(self) -> bool:
        return self.status in (GradeStatus.FAILED, GradeStatus.STOPPED)

    @property
    def begun(self) -> bool:
        return bool(self.notebook) and self.status is not GradeStatus.NOT_STARTED

    @property
    def could_be_faster(self) -> bool:
        return self.medal in MEDALS[1:]

    @property
    def kind(self) -> str:
        """What a page shows: the medal, or else the status."""
        return self.medal or self.status

    def rank(self) -> tuple[int, int]:
        return list(GradeStatus).index(self.status), -(*MEDALS, "").index(self.medal)


def failed(message: str, raised: str, cause: Cause = Cause.EXCEPTION) -> Outcome:
    """Of a cell or a check. `raised` names its exception, if it had one."""
    return Outcome(GradeStatus.FAILED, message, cause=_ACCIDENTS.get(raised, cause), raised=raised)


def unchecked(reason: str) -> Outcome:
    """The machine is at fault, and `reason` has the cure."""
    return Outcome(GradeStatus.UNCHECKED, str(N_("Not checked: {reason}", reason=reason)))


def best(outcomes: Iterable[Outcome]) -> Outcome:
    """The first of those that rank highest."""
    return max(outcomes, key=Outcome.rank)
