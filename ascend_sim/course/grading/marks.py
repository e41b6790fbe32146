"""A learner's outcomes, and the rule that makes a mark of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from ascend_sim.course.checks.exercise import Level
from ascend_sim.course.checks.medals import MEDAL_NAMES
from ascend_sim.course.grading.outcomes import MEDALS, Outcome
from ascend_sim.course.grading.submissions import Submission
from ascend_sim.course.grading.syllabus import GradedTask, Lesson
from ascend_sim.i18n import Np_, listed, tr


class Score(NamedTuple):
    """Such as "2 of 3" for each level, and "1 gold". Each is empty if there is nothing to count."""

    core: str
    extra: str
    drill: str
    project: str
    medals: str


@dataclass(frozen=True)
class Marked:
    """One learner's outcome for every graded exercise, in the order of the course."""

    submission: Submission
    outcomes: dict[GradedTask, Outcome]

    def count(self, level: Level, lesson: Lesson | None = None) -> tuple[int, int]:
        """How many exercises of a level passed, and of how many."""
        tasks = [t for t in (lesson.tasks if lesson else self.outcomes) if t.level is level]
        return sum(self.outcomes[task].passed for task in tasks), len(tasks)

    def medals(self, lesson: Lesson | None = None) -> dict[str, int]:
        won = [self.outcomes[task].medal for task in (lesson.tasks if lesson else self.outcomes)]
        return {medal: won.count(medal) for medal in MEDALS}

    def score(self, lesson: Lesson | None = None) -> Score:
        counts = {level.value: self.count(level, lesson) for level in Level}
        texts = {name: out_of(passed, of) if of else "" for name, (passed, of) in counts.items()}
        won = (
            tr("{count} {medal}", count=count, medal=MEDAL_NAMES[medal])
            for medal, count in self.medals(lesson).items()
            if count
        )
        return Score(**texts, medals=listed(won))

    @property
    def mark(self) -> float:
        counted = [task for task in self.outcomes if task.core] or list(self.outcomes)
        return round(100 * sum(self.outcomes[task].passed for task in counted) / len(counted), 1)

    @property
    def kinds(self) -> list[str]:
        return [outcome.kind for outcome in self.outcomes.values()]

    def not_begun(self, lesson: Lesson) -> list[GradedTask]:
        return [task for task in lesson.tasks if not self.outcomes[task].begun]


def out_of(count: int, total: int) -> str:
    return str(Np_("a score", "{count} of {total}", count=count, total=total))


def median_mark(learners: Iterable[Marked]) -> float:
    """Of those who handed something in."""
    return median(each.mark for each in learners if each.submission.handed_in)
