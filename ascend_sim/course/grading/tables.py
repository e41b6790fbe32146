"""grades.csv and summary.csv, written so that a spreadsheet shows text as text.

Only `message` and `notes` depend on the language.
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from ascend_sim.course.checks.exercise import Level
from ascend_sim.course.grading.marks import Marked
from ascend_sim.course.grading.outcomes import MEDALS
from ascend_sim.i18n import joined

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f]")


def grades_csv(marked: Sequence[Marked]) -> str:
    return _table(
        ("learner", "exercise", "passed", "medal", "message"),
        (
            (each.submission.learner, task.id, int(outcome.passed), outcome.medal, outcome.message)
            for each in marked
            for task, outcome in each.outcomes.items()
        ),
    )


def summary_csv(marked: Sequence[Marked], feedback: Mapping[str, str]) -> str:
    counts = ("core_passed", "core_total", "extra_passed", "extra_total")
    whose = ("name", "id", "source")
    # Last, so that the columns of earlier tables keep their places.
    practice = ("drill_passed", "drill_total", "project_passed", "project_total")
    return _table(
        ("learner", "mark", "submitted", *counts, *MEDALS, "feedback", "notes", *whose, *practice),
        (
            (
                each.submission.learner,
                each.mark,
                int(each.submission.handed_in),
                *each.count(Level.CORE),
                *each.count(Level.EXTRA),
                *each.medals().values(),
                feedback[each.submission.learner],
                joined(*each.submission.notes),
                each.submission.name,
                each.submission.listed_id,
                each.submission.source,
                *each.count(Level.DRILL),
                *each.count(Level.PROJECT),
            )
            for each in marked
        ),
    )


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(headings)
    writer.writerows([_inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    return "\ufeff" + text.getvalue()  # without the mark, Excel garbles Chinese


def _inert(text: str) -> str:
    """One line with no formula, even where a spreadsheet splits cells at semicolons."""
    line = " ".join(without_controls(text).split())
    return re.sub(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])', r"\1'", line)
