"""`progress`: how far a learner has come, by grading their saved notebooks with seed 0."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.command_line import typed
from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading import cache
from ascend_sim.course.grading.compiler import warm_for
from ascend_sim.course.grading.limits import Limits
from ascend_sim.course.grading.marking import default_jobs, fingerprint, mark_all
from ascend_sim.course.grading.marks import Marked
from ascend_sim.course.grading.outcomes import GradeStatus
from ascend_sim.course.grading.pages import render
from ascend_sim.course.grading.submissions import read_work_folder
from ascend_sim.course.grading.syllabus import lessons
from ascend_sim.course.originals import course_root
from ascend_sim.course.upgrades import Upgrade
from ascend_sim.display.progress_bar import ProgressBar, command_bar
from ascend_sim.i18n import N_, Np_, columns, pad_right, tr

_MOST_JOBS = 2  # a whole class may share this machine
_LINES_SHOWN = 5
_HEADINGS = (
    Np_("of the course", "Lesson"),
    Np_("level", "Core"),
    Np_("level", "Extra"),
    Np_("level", "Drills"),
    Np_("level", "Projects"),
    N_("Medals"),
    N_("To fix"),
)


@dataclass(frozen=True, repr=False)
class Progress:
    """Shows as a table, in a terminal or in a notebook."""

    _marked: Marked
    _folder: Path
    _newer_versions: list[str]

    def __repr__(self) -> str:
        rows = [tuple(map(str, _HEADINGS))]
        for lesson in lessons():
            failing = (t.id for t in lesson.tasks if self._marked.outcomes[t].needs_fixing)
            rows.append((lesson.label, *self._marked.score(lesson), " ".join(failing)))
        rows.append((tr("In all"), *self._marked.score(), ""))
        widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(pad_right, row, widths)).rstrip() for row in rows]
        return "\n".join([*table, "", *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = self._remarks()
        return render("progress.html", marked=self._marked, lessons=lessons(), remarks=remarks)

    def _remarks(self) -> list[str]:
        outcomes = self._marked.outcomes
        left = (task for task, outcome in outcomes.items() if not outcome.passed)
        task = min(left, key=lambda task: not task.core, default=None)
        if task is None:
            advice = tr("Every exercise has passed.")
        elif notebook := outcomes[task].notebook:
            advice = tr("Next: {exercise}, in {notebook}", exercise=task.label, notebook=notebook)
        else:
            restore = typed("restore", task.id[:2], str(self._folder))
            advice = tr(
                "Next: {exercise}, in a fresh notebook: {command}",
                exercise=task.label,
                command=restore,
            )
        reasons = [
            tr("{label}: {value}", label=task.id, value="\n      ".join(_gist(outcome.message)))
            for task, outcome in outcomes.items()
            if outcome.needs_fixing
        ]
        unchecked = (each for each in outcomes.values() if each.status is GradeStatus.UNCHECKED)
        reasons[:0] = dict.fromkeys(each.message for each in unchecked)
        notes = [*self._marked.submission.notes, *self._newer_versions]
        return [*notes, *reasons, advice, tr("Only saved notebooks count.")]


def _gist(message: str) -> list[str]:
    """Its start and its last line, which is the cure. The exercise's own check shows it all."""
    lines = message.splitlines()
    return lines if len(lines) <= _LINES_SHOWN else [*lines[: _LINES_SHOWN - 2], "...", lines[-1]]


def run(folder: str | None) -> None:
    print(measure(folder, command_bar))


def measure(
    folder: str | os.PathLike[str] | None, new_bar: Callable[[int], ProgressBar]
) -> Progress:
    root = workfolder.locate(folder)
    work = read_work_folder(root)
    known, limits = cache.recall(root), Limits()
    jobs = min(_MOST_JOBS, default_jobs(limits))
    notebooks = {fingerprint(*pair): pair for pair in work.notebooks_for(lessons())}
    with suppress(CommandError):  # the other lessons still count, and each outcome gives the cure
        warm_for(pair for key, pair in notebooks.items() if key not in known)
    try:
        (marked,) = mark_all([work], lessons(), 0, limits, jobs, new_bar, known)
    finally:
        cache.remember(root, {key: known[key] for key in notebooks if key in known})
    source = course_root()
    outdated = Upgrade(root, source, workfolder.has_solutions(root, source)).outdated()
    return Progress(marked, root, workfolder.how_to_get_newer(outdated, root))
