"""Where, among a learner's cells, each of the course's checks is run."""

import re
from collections import defaultdict
from dataclasses import dataclass

from ascend_sim.course.grading.cells import NotebookCell
from ascend_sim.course.grading.syllabus import GradedTask, Lesson

_PLACES = 3  # for one exercise, however often its check cell was copied
# A cell that only asks the course for something answers nothing.
_ASKING = re.compile(
    r"(?:\s|(?:#|from ascend_sim\S* import|(?:hint|check|progress|asc\.set_language)\().*+)*+"
)
_COMMENTS = re.compile(r'#[^\n]*|""".*?"""', re.DOTALL)  # whose words differ between editions


@dataclass(frozen=True)
class Check:
    """The course's check of `task`, on the function called `answer`."""

    task: GradedTask
    answer: str


def plan(cells: tuple[NotebookCell, ...], lesson: Lesson) -> list[NotebookCell | Check]:
    """The learner's code cells in their order, with the checks in between."""
    after: dict[int, list[Check]] = defaultdict(list)
    for task in lesson.tasks:
        for index, answer in _places(cells, task, lesson):
            after[index].append(Check(task, answer))
    steps: list[NotebookCell | Check] = [*after[-1]]
    for index, cell in enumerate(cells):
        steps += [cell, *after[index]] if cell.number else after[index]
    return steps


def answer_cells(
    cells: tuple[NotebookCell, ...], task: GradedTask, lesson: Lesson
) -> list[NotebookCell]:
    """Those that define the answer, but not for another exercise that uses the same name."""
    calls = (call for cell in lesson.cells for call in cell.checks)
    rivals = {name for name, answer in calls if answer == task.answer and name != task.id}
    found, section = [], ""
    for cell in cells:
        section = [section, *cell.headings][-1]
        if task.answer in cell.names and section not in rivals:
            found.append(cell)
    return found


def is_begun(cells: tuple[NotebookCell, ...], task: GradedTask, lesson: Lesson) -> bool:
    """Whether the answer, or any code under the exercise's heading, is the learner's own."""
    given = {digest for release in lesson.given_code for digest in release}
    section, theirs = "", answer_cells(cells, task, lesson)
    for cell in cells:
        section = [section, *cell.headings][-1]
        theirs += [cell] * (section == task.id)
    return any(
        c.number and c.digest not in given and not _ASKING.fullmatch(c.source) for c in theirs
    )


def with_helpers(cells: tuple[NotebookCell, ...], own: list[NotebookCell]) -> list[NotebookCell]:
    """`own`, and each cell that defines a name which they use, directly or through another."""
    found = list(own)
    for user in found:  # it grows on the way
        words = set(re.findall(r"\w+", _COMMENTS.sub("", user.source)))
        found += [cell for cell in cells if cell.names & words and cell not in found]
    return found


def _places(
    cells: tuple[NotebookCell, ...], task: GradedTask, lesson: Lesson
) -> list[tuple[int, str]]:
    """After each of the learner's own calls of the check, and after an answer below them all."""
    places: list[tuple[int, str]] = []
    for index, cell in enumerate(cells):
        for exercise, answer in cell.checks:
            if exercise == task.id:
                places.append((index, task.answer))
                # A second attempt under a name of its own is an answer too.
                if answer != task.answer and any(
                    answer in each.names and not any(answer in c.names for c in lesson.cells)
                    for each in cells
                ):
                    places.append((index, answer))
    defining = [cells.index(cell) for cell in answer_cells(cells, task, lesson)]
    if defining and (not places or places[-1][0] < defining[-1]):
        places.append((_end_of_section(cells, defining[-1]), task.answer))
    places = list(dict.fromkeys(places))
    # The first stays: it is the course's own cell, unless that was moved.
    return places[:1] + places[1:][-_PLACES:] or [(len(cells) - 1, task.answer)]


def _end_of_section(cells: tuple[NotebookCell, ...], start: int) -> int:
    """The last cell before the next exercise, which may give a helper another meaning."""
    for index in range(start + 1, len(cells)):
        if cells[index].headings or cells[index].checks:
            return index - 1
    return len(cells) - 1
