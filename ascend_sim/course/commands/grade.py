"""`ascend-sim grade`: from a folder of submissions to a folder of results."""

from collections.abc import Sequence
from pathlib import Path

from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.course.grading import results, syllabus
from ascend_sim.course.grading.compiler import warm_for
from ascend_sim.course.grading.limits import Limits
from ascend_sim.course.grading.marking import default_jobs, mark_all
from ascend_sim.course.grading.marks import Marked, median_mark
from ascend_sim.course.grading.pages import render, report_page
from ascend_sim.course.grading.roster import Roster, absentees, read_roster
from ascend_sim.course.grading.roster.learners import find_learners, tell_apart
from ascend_sim.course.grading.tables import grades_csv, summary_csv, without_controls
from ascend_sim.display.progress_bar import command_bar
from ascend_sim.i18n import N_, Message, listed, tr

_STRAYS = N_("Not graded, as neither a learner's notebook, a folder nor a zip: {files}")
_NAMELESS = N_(
    "These notebooks were not graded, as nothing says whose they are: {files}. They may be the "
    "work of somebody who is listed as absent. Put its owner's name in front of each one's name."
)


def run(
    folder: Path,
    out: Path,
    seed: int,
    only: Sequence[str],
    roster: Path | None,
    roster_encoding: str | None,
    jobs: int | None,
    timeout: float,
    memory: int,
) -> None:
    lessons, limits = syllabus.select(only), Limits(timeout, memory)
    people = read_roster(roster, roster_encoding) if roster else Roster()
    try:
        found = find_learners(folder, people)
    except OSError as error:
        problem = N_("cannot read {folder}: {reason}. Check its permissions.")
        raise CommandError(problem.text({"folder": folder, "reason": os_reason(error)})) from error
    results.make_folder(out, folder)
    strays = [path for path in found.strays if not (roster and path.name == roster.name)]
    submissions = found.submissions + (
        absentees(people, found.submissions, strays) if roster else []
    )
    tell_apart(submissions)
    submissions.sort(key=lambda submission: submission.learner.casefold())
    remarks = list(people.notes)
    if strays:
        remarks.append(_STRAYS.text({"files": listed(strays)}))
    if found.nameless:
        remarks.append(_NAMELESS.text({"files": listed(found.nameless)}))

    # What the instructor may want to fix is said before the long wait.
    for remark in remarks:
        _say(remark)
    for submission in submissions:
        for doubt in submission.doubts:
            _say(tr("{label}: {value}", label=submission.label, value=doubt))
    if absent := [each.label for each in submissions if not each.handed_in]:
        _say(tr("Not submitted: {names}", names=listed(absent)))
    jobs = jobs or default_jobs(limits)
    exercises = sum(len(lesson.tasks) for lesson in lessons)
    plan = N_("Learners: {learners}. Exercises: {exercises}. Seed: {seed}. Jobs: {jobs}.")
    _say(plan.given(learners=len(found.submissions), exercises=exercises, seed=seed, jobs=jobs))
    warm_for(pair for each in submissions for pair in each.notebooks_for(lessons))
    marked = mark_all(submissions, lessons, seed, limits, jobs, command_bar)

    feedback = results.feedback_paths(each.learner for each in submissions)
    report = report_page(
        marked, feedback, lessons=lessons, seed=seed, limits=limits, remarks=remarks
    )
    files = {
        "grades.csv": grades_csv(marked),
        "summary.csv": summary_csv(marked, feedback),
        "report.html": report,
    }
    for each in marked:
        page = render("feedback.html", marked=each, lessons=lessons, seed=seed)
        files[feedback[each.submission.learner]] = page
    if earlier := results.write(out, files):
        _say(tr("Moved the earlier results to {folder}", folder=earlier))
    _sum_up(marked)
    done = N_("Wrote grades.csv, summary.csv and feedback/ to {out}. Start with {report}")
    _say(done.given(out=out, report=out / "report.html"))


def _sum_up(marked: Sequence[Marked]) -> None:
    marks = [each.mark for each in marked if each.submission.handed_in]
    spread = N_("Marks out of 100: lowest {lowest:g}, median {median:g}, top {top:g}.")
    _say(spread.given(lowest=min(marks), median=median_mark(marked), top=max(marks)))
    if noted := [each.submission.label for each in marked if each.submission.notes]:
        _say(tr("The report has notes to check on: {names}", names=listed(noted)))


def _say(line: Message | str) -> None:
    print(without_controls(str(line)), flush=True)
