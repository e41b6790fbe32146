"""The page for one learner. It names nobody else, so it can be sent as it is."""

from __future__ import annotations

from collections.abc import Sequence

from ascend_sim.course.grading.markup import Html, chip, figures, legend, lesson_table, page, tag
from ascend_sim.course.grading.outcomes import Marked, Outcome
from ascend_sim.course.grading.syllabus import Lesson, Task


def feedback_page(marked: Marked, lessons: Sequence[Lesson], seed: int) -> str:
    unpassed = {task: outcome for task, outcome in marked.outcomes.items() if not outcome.passed}
    begun = {t: o for t, o in unpassed.items() if o.notebook and o.status != "not started"}
    core, extra, medals = marked.tally()
    totals = {"mark, out of 100": f"{marked.mark:g}", "core": core, "extra": extra}
    body: list[object] = [
        figures({name: value for name, value in {**totals, "medals": medals}.items() if value}),
        tag("p", marked.rule, class_="muted"),
        [tag("p", note) for note in marked.submission.notes],
        lesson_table(marked, lessons, linked=unpassed),
        legend(marked),
    ]
    if begun:
        body += [
            tag("h2", "What to mend"),
            tag(
                "p",
                "To see a failure for yourself, restart the kernel, run the notebook's cells down "
                "to the answer, and then run the grey line. Code cells are counted from the top.",
            ),
            [_failure(task, outcome, seed) for task, outcome in begun.items()],
        ]
    if improvable := {t: o for t, o in marked.outcomes.items() if o.medal not in ("", "gold")}:
        body.append(tag("h2", "Passed, and could be faster"))
        body += [(_heading(task, o), tag("pre", o.message)) for task, o in improvable.items()]
    if waiting := [task for task in unpassed if task not in begun]:
        body.append(tag("h2", "Still to do"))
        for lesson in lessons:
            if tasks := [task for task in lesson.tasks if task in waiting]:
                body.append(_to_do(lesson, tasks, unpassed[tasks[0]], seed))
    return page(f"Feedback for {marked.submission.learner}", body)


def _heading(task: Task, outcome: Outcome) -> Html:
    return tag("h3", chip(task, outcome), f" {task.id} {task.title}")


def _failure(task: Task, outcome: Outcome, seed: int) -> Html:
    return tag(
        "section",
        _heading(task, outcome),
        tag("div", f"{'core' if task.core else 'extra'} · {outcome.notebook}", class_="muted"),
        tag("pre", outcome.message),
        tag("pre", task.check_line(seed, outcome.answer), class_="call"),
        id=task.id,
    )


def _to_do(lesson: Lesson, tasks: list[Task], outcome: Outcome, seed: int) -> Html:
    why = "Not started." if outcome.notebook else outcome.message
    lines = (tag("span", f"{t.check_line(seed)}  # {t.title}\n", id=t.id) for t in tasks)
    return tag(
        "div", tag("p", tag("b", f"{lesson.number} {lesson.title}. "), why), tag("pre", lines)
    )
