"""`progress`: how far a learner has come, by grading their saved notebooks with seed 0."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass

from ascend_sim.course import workfolder
from ascend_sim.course.grading import cache, markup
from ascend_sim.course.grading.limits import Limits
from ascend_sim.course.grading.marking import default_jobs, fingerprint, mark_all
from ascend_sim.course.grading.outcomes import Marked
from ascend_sim.course.grading.submissions import read_work_folder
from ascend_sim.course.grading.syllabus import lessons

_MOST_JOBS = 2  # a whole class may share this machine


@dataclass(frozen=True, repr=False)
class Standing:
    """Shows as a table, in a terminal or in a notebook."""

    _marked: Marked

    def __repr__(self) -> str:
        rows = [("Lesson", "Core", "Extra", "Medals", "To mend")]
        for lesson in lessons():
            failing = (t.id for t in lesson.tasks if self._marked.outcomes[t].needs_mending)
            name = f"{lesson.number} {lesson.title}"
            rows.append((name, *self._marked.tally(lesson), " ".join(failing)))
        rows.append(("In all", *self._marked.tally(), ""))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*table, "", *self._remarks()])

    def _repr_html_(self) -> str:
        core, extra, medals = self._marked.tally()
        total = f"Passed: {core} core, {extra} extra." + f" Medals: {medals}." * bool(medals)
        view = markup.tag(
            "div",
            markup.tag("p", markup.tag("b", total)),
            markup.lesson_table(self._marked, lessons()),
            markup.legend(self._marked),
            [markup.tag("p", remark) for remark in self._remarks()],
            class_="ascend",
        )
        return f"<style>{markup.STYLE}</style>{view}"

    def _remarks(self) -> list[str]:
        left = [(lesson, t) for lesson in lessons() for t in lesson.tasks]
        left = [(lesson, t) for lesson, t in left if not self._marked.outcomes[t].passed]
        advice = "Every exercise has passed."
        if left:
            lesson, task = min(left, key=lambda pair: not pair[1].core)
            outcome = self._marked.outcomes[task]
            where = outcome.notebook or f"a fresh notebook: ascend-sim restore {lesson.number}"
            advice = f"Next: {task.id} {task.title}, in {where}"
        stopped = [
            f"{task.id}: {outcome.message.splitlines()[0]}"
            for task, outcome in self._marked.outcomes.items()
            if outcome.status == "stopped"
        ]
        return [*self._marked.submission.notes, *stopped, advice, "Only saved notebooks count."]


def standing(folder: str | os.PathLike[str] | None, show: Callable[[int, int], None]) -> Standing:
    root = workfolder.locate(folder)
    work, _ = read_work_folder(root)
    known, limits = cache.recall(root), Limits()
    jobs = min(_MOST_JOBS, default_jobs(limits))
    try:
        (marked,) = mark_all([work], lessons(), 0, limits, jobs, show, known)
    finally:
        keys = (
            fingerprint(n, each) for each in lessons() for n in work.notebooks.get(each.stem, ())
        )
        cache.remember(root, {key: known[key] for key in keys if key in known})
    return Standing(marked)
