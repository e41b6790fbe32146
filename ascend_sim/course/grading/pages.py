"""The HTML: the class report, and a learner's feedback, which names nobody else."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from importlib.metadata import version

from ascend_sim.course.checks.exercise import Cause
from ascend_sim.course.grading.marks import Marked, median_mark, out_of
from ascend_sim.course.grading.outcomes import Accident, Outcome
from ascend_sim.course.grading.syllabus import GradedTask
from ascend_sim.course.grading.tables import without_controls
from ascend_sim.display.html import templates
from ascend_sim.i18n import N_, Message, joined, listed, tr

_FAILURES_SHOWN = 15
_KERNEL_ERROR = N_("kernel error: {cause}")  # each cause that is not listed below
_LABELS: dict[Cause | Accident | None, Message] = {
    Accident.TIME: N_("ran out of time"),
    Accident.MEMORY: N_("ran out of memory"),
    Accident.DEATH: N_("killed Python"),
    Accident.OUTPUT: N_("printed without end"),
    Accident.INPUT: N_("asks for input"),
    Accident.TEXT_CELL: N_("is in a text cell"),
    Cause.EXCEPTION: N_("raised {raised}"),
    Cause.UNFINISHED: N_("still raises NotImplementedError"),
    Cause.SCHEDULE: N_("fails on some schedule"),
    Cause.TOO_SLOW: N_("right, but too slow"),
    Cause.TECHNIQUE: N_("right, but without the technique"),
    Cause.READY_MADE: N_("uses something ready-made"),
    Cause.HOST_WORK: N_("does the work on the host"),
    Cause.PLAIN_NUMBER: N_("turns a typed scalar into a plain number"),
    Cause.SCALAR_WORK: N_("right, but done in scalar code"),
    Cause.COMPILE_ERROR: N_("does not compile"),
    Cause.WRONG_LANGUAGE: N_("is in the wrong language"),
    Cause.CHANGED_INPUT: N_("changes its input"),
    Cause.WRONG_SIGNATURE: N_("takes the wrong arguments"),
    Cause.WRONG_RESULT: N_("wrong result"),
}


def render(template: str, **values: object) -> str:
    """Every value is escaped, and loses its control characters."""
    page = templates("ascend_sim.course.grading").get_template(template)
    return without_controls(page.render(values, joined=joined, listed=listed, out_of=out_of))


def report_page(learners: Sequence[Marked], feedback: Mapping[str, str], **run: object) -> str:
    """`run` says how they were graded: the `lessons`, `seed`, `limits` and `remarks`."""
    now = datetime.now()
    medals = [(each.submission.label, list(each.medals().values())) for each in learners]
    return render(
        "report.html",
        learners=learners,
        feedback=feedback,
        median_mark=median_mark(learners),
        pass_rates=_pass_rates([each for each in learners if each.submission.handed_in]),
        failures=_commonest_failures(learners),
        winners=sorted((m for m in medals if any(m[1])), key=lambda m: m[1], reverse=True),
        date=tr("{year}-{month:02}-{day:02}", year=now.year, month=now.month, day=now.day),
        time=f"{now:%H:%M}",
        version=version("ascend-sim"),
        **run,
    )


def failure_label(outcome: Outcome) -> str:
    return _LABELS.get(outcome.cause, _KERNEL_ERROR).text(vars(outcome))


def _pass_rates(learners: Sequence[Marked]) -> Counter[GradedTask]:
    """In per cent, where 0 and 100 mean nobody and everybody."""
    rates = Counter(task for each in learners for task, o in each.outcomes.items() if o.passed)
    for task, passes in rates.items():
        share = max(1, int(100 * passes / len(learners) + 0.5))
        rates[task] = share if passes == len(learners) else min(share, 99)
    return rates


def _commonest_failures(
    learners: Sequence[Marked],
) -> list[tuple[tuple[GradedTask, str], dict[str, str]]]:
    """For each exercise and cause, the message that each learner got."""
    groups: dict[tuple[GradedTask, str], dict[str, str]] = defaultdict(dict)
    for each in learners:
        for task, outcome in each.outcomes.items():
            if outcome.needs_fixing:
                groups[task, failure_label(outcome)][each.submission.learner] = outcome.message
    ranked = sorted(groups.items(), key=lambda group: (-len(group[1]), group[0][0].id))
    return ranked[:_FAILURES_SHOWN]
