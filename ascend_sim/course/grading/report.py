"""report.html: the whole class on one page, which needs no other file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import median
from urllib.parse import quote

from ascend_sim.course.grading.markup import Html, chip, figures, legend, listing, page, tag
from ascend_sim.course.grading.outcomes import MEDALS, Marked, Outcome
from ascend_sim.course.grading.syllabus import Lesson, Task

_FAILURES_SHOWN = 15
# The first that matches a message names its kind of failure.
_CAUSES = {
    r"ran for over": "ran out of time",
    r"MB of memory": "ran out of memory",
    r"killed the Python kernel": "killed Python",
    r"printed over": "printed without end",
    r"asks for input|StdinNotImplementedError": "asks for input",
    r"(?m)^\[([a-z-]+)\] block": r"kernel error: \1",
    r"raised (\w+)": r"raised \1",
    r"This schedule fails": "fails on some schedule",
    r"results are right, but it takes": "right, but too slow",
    r"results are right, but": "right, but without the technique",
    r"Write the steps out yourself": "uses something ready-made",
    r"typed scalar into a plain number": "turns a typed scalar into a plain number",
    r"changed its input": "changes its input",
    r"must take the arguments": "takes the wrong arguments",
    r"": "wrong result",
}


def report_page(
    marked: Sequence[Marked],
    lessons: Sequence[Lesson],
    feedback: Mapping[str, str],
    settings: str,
    strays: Sequence[str],
) -> str:
    present = [each for each in marked if each.submission.handed_in]
    totals = {
        "handed in": f"{len(present)} of {len(marked)}",
        "their median mark": f"{median(each.mark for each in present):g}",
        "exercises graded": len(marked[0].outcomes),
        "medals": sum(sum(each.medals().values()) for each in marked),
    }
    return page(
        "Class report",
        tag("p", settings, class_="muted"),
        figures(totals),
        tag("h2", "Who passed what"),
        tag("p", marked[0].rule, " A name leads to that learner's feedback."),
        legend(*marked),
        tag("div", _heat_map(marked, present, lessons, feedback), class_="scroll"),
        _attention(marked, strays),
        tag("h2", "Commonest failures"),
        _failures(marked),
        tag("h2", "Medals"),
        _medals(marked),
        wide=len(marked[0].outcomes) > 24,
    )


def _heat_map(
    marked: Sequence[Marked],
    present: Sequence[Marked],
    lessons: Sequence[Lesson],
    feedback: Mapping[str, str],
) -> Html:
    columns = {task: "first" * (task is each.tasks[0]) for each in lessons for task in each.tasks}

    def row(who: object, mark: object, cells: Mapping[Task, object]) -> Html:
        rest = (tag("td", cells[task], class_=edge) for task, edge in columns.items())
        return tag("tr", tag("th", who, class_="who"), tag("td", mark, class_="mark"), rest)

    def learner(each: Marked) -> Html:
        name = each.submission.learner
        link = quote(feedback[name])
        chips = {t: chip(t, o, f"{link}#{t.id}") for t, o in each.outcomes.items()}
        mark = f"{each.mark:.0f}" if each.submission.handed_in else "absent"
        return row(tag("a", name, href=link, title=name), mark, chips)

    spans = (
        tag("th", each.number, colspan=len(each.tasks), title=each.title, class_="lesson")
        for each in lessons
    )
    numbers = {task: tag("span", task.id[2:], title=task.title) for task in columns}
    shares = {t: 100 * sum(m.outcomes[t].passed for m in present) // len(present) for t in columns}
    return tag(
        "table",
        tag("thead", tag("tr", tag("th", "", colspan=2), spans), row("Learner", "Mark", numbers)),
        tag("tbody", map(learner, marked)),
        tag("tfoot", row("% of those handed in", "", shares)),
        class_="map",
    )


def _attention(marked: Sequence[Marked], strays: Sequence[str]) -> list[Html]:
    submissions = [each.submission for each in marked]
    rows: list[tuple[str, object]] = []
    if absent := [each.learner for each in submissions if not each.handed_in]:
        rows.append(("Not submitted", ", ".join(absent)))
    if strays:
        rows.append(("Not graded", f"Neither a folder nor a zip: {', '.join(strays)}"))
    rows += [(s.learner, [tag("div", note) for note in s.notes]) for s in submissions if s.notes]
    return [tag("h2", "To look into"), listing(("Who", "What"), rows)] if rows else []


def _cause(outcome: Outcome) -> str:
    found = ((re.search(pattern, outcome.message), name) for pattern, name in _CAUSES.items())
    return next(match.expand(name) for match, name in found if match)


def _failures(marked: Sequence[Marked]) -> Html:
    groups: dict[tuple[Task, str], list[tuple[str, Outcome]]] = defaultdict(list)
    for each in marked:
        for task, outcome in each.outcomes.items():
            if outcome.needs_mending:
                groups[task, _cause(outcome)].append((each.submission.learner, outcome))
    if not groups:
        return tag("p", "No exercise that was started has failed.")
    ranked = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0][0].id))
    rows = []
    for (task, cause), cases in ranked[:_FAILURES_SHOWN]:
        names = ", ".join(name for name, _ in cases)
        example = tag("pre", f"From {cases[0][0]}:\n{cases[0][1].message}")
        bar = tag("span", class_="bar", style=f"width:{80 * len(cases) // len(ranked[0][1])}px")
        detail = tag("details", tag("summary", cause), tag("p", names), example)
        rows.append((f"{task.id} {task.title}", (len(cases), bar), detail))
    headings = ("Exercise", "Learners", "Failure (open it for names and an example)")
    return listing(headings, rows, "failures")


def _medals(marked: Sequence[Marked]) -> Html:
    winners = [each for each in marked if any(each.medals().values())]
    if not winners:
        return tag("p", "None. Only the exercises in which speed is the point award them.")
    winners.sort(key=lambda each: list(each.medals().values()), reverse=True)
    rows = ((each.submission.learner, *each.medals().values()) for each in winners)
    return listing(("Learner", *(f"#{medal.title()}" for medal in MEDALS)), rows)
