"""What became of each exercise, and the rule that makes a mark of it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from ascend_sim.course.grading.submissions import Submission
from ascend_sim.course.grading.syllabus import Lesson, Task

# From worst to best. "stopped" is a kernel that died or met a limit.
Status = Literal["missing", "not started", "stopped", "failed", "passed"]
MEDALS = ("gold", "silver", "bronze")
RULE = (
    "The mark is the percentage of the graded core exercises that passed. Extra exercises and "
    "medals are counted beside it, and do not change it."
)
RULE_WITHOUT_CORE = "The mark is the percentage of the graded exercises that passed."


@dataclass(frozen=True)
class Outcome:
    """`answer` is the function that was checked, and `notebook` the file that held it."""

    status: Status
    message: str
    medal: str = ""
    answer: str = ""
    notebook: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def needs_mending(self) -> bool:
        return self.status in ("failed", "stopped")

    def rank(self) -> tuple[int, int]:
        return get_args(Status).index(self.status), -(*MEDALS, "").index(self.medal)


@dataclass(frozen=True)
class Marked:
    """One learner's outcome for every graded exercise, in the order of the course."""

    submission: Submission
    outcomes: dict[Task, Outcome]

    def count(self, core: bool, lesson: Lesson | None = None) -> tuple[int, int]:
        """How many of the core or the extra exercises passed, and of how many."""
        tasks = [task for task in (lesson.tasks if lesson else self.outcomes) if task.core == core]
        return sum(self.outcomes[task].passed for task in tasks), len(tasks)

    def medals(self, lesson: Lesson | None = None) -> dict[str, int]:
        won = [self.outcomes[task].medal for task in (lesson.tasks if lesson else self.outcomes)]
        return {medal: won.count(medal) for medal in MEDALS}

    def tally(self, lesson: Lesson | None = None) -> tuple[str, str, str]:
        """The core exercises, the extra ones and the medals: "2 of 3", "0 of 1", "1 gold"."""
        core, extra = (
            f"{passed} of {total}" if total else ""
            for passed, total in (self.count(True, lesson), self.count(False, lesson))
        )
        return core, extra, ", ".join(f"{n} {m}" for m, n in self.medals(lesson).items() if n)

    @property
    def mark(self) -> float:
        passed, total = self.count(core=any(task.core for task in self.outcomes))
        return round(100 * passed / total, 1)

    @property
    def rule(self) -> str:
        return RULE if any(task.core for task in self.outcomes) else RULE_WITHOUT_CORE


def best(outcomes: Iterable[Outcome]) -> Outcome:
    """The first of those that rank highest."""
    return max(outcomes, key=Outcome.rank)
