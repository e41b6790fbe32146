"""A learner's outcomes, and the rule that makes a mark of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from ascend_sim.course.grading.outcomes import MEDALS, Outcome
from ascend_sim.course.grading.submissions import Submission
from ascend_sim.course.grading.syllabus import GradedTask, Lesson


class Score(NamedTuple):
    """Such as "2 of 3", "0 of 1" and "1 gold". Each is empty if there is nothing to count."""

    core: str
    extra: str
    medals: str


@dataclass(frozen=True)
class Marked:
    """One learner's outcome for every graded exercise, in the order of the course."""

    submission: Submission
    outcomes: dict[GradedTask, Outcome]

    def count(self, core: bool, lesson: Lesson | None = None) -> tuple[int, int]:
        """How many of the core or the extra exercises passed, and of how many."""
        tasks = [task for task in (lesson.tasks if lesson else self.outcomes) if task.core == core]
        return sum(self.outcomes[task].passed for task in tasks), len(tasks)

    def medals(self, lesson: Lesson | None = None) -> dict[str, int]:
        won = [self.outcomes[task].medal for task in (lesson.tasks if lesson else self.outcomes)]
        return {medal: won.count(medal) for medal in MEDALS}

    def score(self, lesson: Lesson | None = None) -> Score:
        core, extra = (
            f"{passed} of {total}" if total else ""
            for passed, total in (self.count(True, lesson), self.count(False, lesson))
        )
        won = (f"{count} {medal}" for medal, count in self.medals(lesson).items() if count)
        return Score(core, extra, ", ".join(won))

    @property
    def mark(self) -> float:
        passed, total = self.count(core=any(task.core for task in self.outcomes))
        return round(100 * passed / total, 1)

    @property
    def kinds(self) -> list[str]:
        return [outcome.kind for outcome in self.outcomes.values()]

    def not_begun(self, lesson: Lesson) -> list[GradedTask]:
        return [task for task in lesson.tasks if not self.outcomes[task].begun]


def median_mark(learners: Iterable[Marked]) -> float:
    """Of those who handed something in."""
    return median(each.mark for each in learners if each.submission.handed_in)
