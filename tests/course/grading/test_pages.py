"""The class report names each failure by its cause, and learners' text stays text."""

import json
from html.parser import HTMLParser

import pytest

from ascend_sim.course import cli
from ascend_sim.course.checks.exercise import Cause
from ascend_sim.course.grading import pages, syllabus
from ascend_sim.course.grading.limits import Limits
from ascend_sim.course.grading.marks import Marked
from ascend_sim.course.grading.outcomes import Accident, GradeStatus, Outcome
from ascend_sim.course.grading.submissions import Submission
from tests.support.classroom import commonest_failures, load, put_all, text_of

# A mistake: its exercise, the edit of the solution that makes it, and its label.
MISTAKES = {
    "racer": ("15.2", "+ start - before[piece]", "+ before[piece]", "kernel error: race"),
    "changer": (
        "01.1",
        "    return (h << by) |",
        "    keys[:] = 0\n    return (h << by) |",
        "changes its input",
    ),
    "sorter": (
        "16.1",
        "ops.unique(rows)",
        "ops.unique(np.sort(rows))",
        "does the work on the host",
    ),
    "borrower": (
        "01.1",
        "    return (h << by) |",
        "    __import__('ascend_sim.hashing').hashing.fmix64(keys)\n    return (h << by) |",
        "uses something ready-made",
    ),
    "shifter": ("01.1", " | (h >> (64 - by))", "", "wrong result"),
    "caller": ("00.1", "(rows, n, offset):", "(rows, n):", "takes the wrong arguments"),
}


def test_each_mistake_is_filed_under_its_own_cause(tmp_path):
    for learner, (exercise, old, new, _) in MISTAKES.items():
        (lesson,) = syllabus.select([exercise])
        solution = load("solutions", f"{lesson.stem}.ipynb")
        assert any(old in text_of(cell) for cell in solution["cells"])
        for cell in solution["cells"]:
            cell["source"] = text_of(cell).replace(old, new)
        put_all(tmp_path / "class" / learner, {"work.ipynb": json.dumps(solution).encode()})
    only = ",".join(mistake[0] for mistake in MISTAKES.values())
    assert (
        cli.main(["grade", str(tmp_path / "class"), f"--out={tmp_path}/out", "--only", only]) == 0
    )
    expected = {learner: mistake[-1] for learner, mistake in MISTAKES.items()}
    assert commonest_failures(tmp_path / "out" / "report.html") == expected


def test_only_the_kinds_of_kernel_error_are_called_so():
    causes = [cause for cause in (*Cause, *Accident) if cause is not Cause.NOT_STARTED]
    labels = [pages.failure_label(Outcome(GradeStatus.FAILED, "", cause=cause)) for cause in causes]
    kinds = (
        "alignment bounds ub-overflow queue race flag deadlock uninitialised coherence "
        "unsupported operand step-limit crash"
    )
    assert len(set(labels)) == len(causes)
    assert {label for label in labels if label.startswith("kernel error")} == {
        f"kernel error: {kind}" for kind in kinds.split()
    }


class Parsed(HTMLParser):
    """A page's elements with the names of their attributes, and its text."""

    def __init__(self, page):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def every_page(text):
    lessons = syllabus.select(["00"])
    failed = Outcome(GradeStatus.FAILED, text, "", Cause.EXCEPTION, text, text, text)
    outcomes = (
        failed,
        Outcome(GradeStatus.PASSED, text, "bronze"),
        Outcome(GradeStatus.MISSING, text),
    )
    marked = Marked(
        Submission(text, notes=[text]), dict(zip(lessons[0].tasks, outcomes, strict=True))
    )
    run = {"lessons": lessons, "seed": 1, "limits": Limits(), "remarks": [text]}
    return [
        pages.report_page([marked], {text: text}, **run),
        pages.render("feedback.html", marked=marked, **run),
        pages.render("progress.html", marked=marked, **run),
    ]


@pytest.mark.parametrize(
    "text", ["</title></pre><script>", "\"' onclick=x '\"", "{{ 7 * 7 }} &lt;"]
)
def test_learners_text_adds_no_markup_and_loses_its_control_characters(text):
    for plain, page in zip(every_page("a"), every_page(f"\x1b[31m\0{text}\x07"), strict=True):
        assert Parsed(page).elements == Parsed(plain).elements
        assert text in Parsed(page).text
        assert not any(control in page for control in ("\x1b", "[31m", "\0", "\x07"))


def marked(*statuses):
    tasks = syllabus.select(["00"])[0].tasks
    outcomes = (Outcome(status, "", notebook="a.ipynb") for status in statuses)
    return Marked(Submission("a"), dict(zip(tasks, outcomes, strict=True)))


def test_a_lesson_is_not_started_only_if_none_of_it_is():
    done, not_yet = GradeStatus.PASSED, GradeStatus.NOT_STARTED
    run = {"lessons": syllabus.select(["00"]), "seed": 1}
    page = pages.render("feedback.html", marked=marked(done, done, not_yet), **run)
    assert "Still open: 00.3." in page and "Not started." not in page
    assert "Not started." in pages.render("feedback.html", marked=marked(*[not_yet] * 3), **run)


@pytest.mark.parametrize(("passed", "failed", "rate"), [(2, 1, 67), (1, 299, 1), (299, 1, 99)])
def test_a_pass_rate_is_rounded_but_never_to_all_or_none(passed, failed, rate):
    good, bad = (marked(*[status] * 3) for status in (GradeStatus.PASSED, GradeStatus.FAILED))
    run = {"lessons": syllabus.select(["00"]), "seed": 1, "limits": Limits(), "remarks": []}
    page = pages.report_page([good] * passed + [bad] * failed, {"a": "a"}, **run)
    assert Parsed(page.partition("<tfoot>")[2]).text.split()[2:5] == [str(rate)] * 3
