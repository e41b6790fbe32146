"""Grading many notebooks at once, in kernels that no two learners share."""

import hashlib
import math
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import replace
from queue import SimpleQueue
from threading import Event

import psutil

from ascend_sim.course.grading.kernel import NotebookKernel
from ascend_sim.course.grading.limits import MB, Limits
from ascend_sim.course.grading.marks import Marked
from ascend_sim.course.grading.outcomes import GradeStatus, Outcome, best
from ascend_sim.course.grading.runner import grade_notebook
from ascend_sim.course.grading.submissions import Notebook, Submission
from ascend_sim.course.grading.syllabus import GradedTask, Lesson
from ascend_sim.display.progress_bar import ProgressBar
from ascend_sim.i18n import N_, listed

_UNCHECKED = N_(
    "These exercises were not checked, because this machine could not compile C++: {ids}. They do "
    "not count as passed, but the answers may be right."
)

# The outcomes of a notebook's exercises by id, under that notebook's fingerprint.
Known = dict[str, dict[str, Outcome]]
_Batch = list[tuple[str, Notebook, Lesson]]  # those that share a kernel, with their fingerprints


def default_jobs(limits: Limits) -> int:
    """One for each core, as far as the memory would hold them all at their limit."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total // (limits.memory_mb * MB))))


def fingerprint(notebook: Notebook, lesson: Lesson) -> str:
    """Equal for notebooks that must get equal outcomes, so that one run serves them all."""
    cells = [
        cell.source if cell.number else cell.headings + cell.inert_functions
        for cell in notebook.cells
    ]
    attached = [(path, hashlib.sha256(data).digest()) for path, data in notebook.attachments]
    return hashlib.sha256(ascii((lesson.tasks, cells, attached)).encode()).hexdigest()


def mark_all(
    submissions: Sequence[Submission],
    lessons: Sequence[Lesson],
    seed: int,
    limits: Limits,
    jobs: int,
    new_bar: Callable[[int], ProgressBar],
    known: Known | None = None,
) -> list[Marked]:
    """`new_bar(total)` counts the notebooks. Those in `known` are not run; the rest join it."""
    known = {} if known is None else known
    batches = _batches(submissions, lessons, known, jobs)
    cancel = Event()
    finished: SimpleQueue[object] = SimpleQueue()

    def grade(batch: _Batch) -> None:
        with NotebookKernel(limits, cancel) as kernel:
            for key, notebook, lesson in batch:
                known[key] = grade_notebook(notebook, lesson, seed, limits, kernel)
                finished.put(key)

    # The work is done in the kernels' processes, so threads are enough to watch them.
    with ThreadPoolExecutor(jobs) as pool, new_bar(sum(map(len, batches))) as bar:
        try:
            running = {pool.submit(grade, batch) for batch in batches}
            while running:
                # Without a timeout, Windows would not deliver a Ctrl-C.
                done, running = wait(running, 0.5, FIRST_COMPLETED)
                for future in done:
                    future.result()
                while not finished.empty():
                    finished.get()
                    bar.update()
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [_marked(submission, lessons, known) for submission in submissions]


def _batches(
    submissions: Sequence[Submission], lessons: Sequence[Lesson], known: Known, jobs: int
) -> list[_Batch]:
    """No batch has two learners' notebooks. They are split only to keep all the jobs busy."""
    seen, learners = set(known), []
    for submission in submissions:
        theirs: _Batch = []
        for notebook, lesson in submission.notebooks_for(lessons):
            if (key := fingerprint(notebook, lesson)) not in seen:
                seen.add(key)
                theirs.append((key, notebook, lesson))
        learners += [theirs] * bool(theirs)
    parts = math.ceil(jobs / max(len(learners), 1))
    return [theirs[part::parts] for theirs in learners for part in range(min(parts, len(theirs)))]


def _marked(submission: Submission, lessons: Sequence[Lesson], known: Known) -> Marked:
    outcomes: dict[GradedTask, Outcome] = {}
    for lesson in lessons:
        copies = submission.notebooks.get(lesson.stem, [])
        graded = [(copy, known[fingerprint(copy, lesson)]) for copy in copies]
        for task in lesson.tasks:
            missing = Outcome(GradeStatus.MISSING, submission.why_missing(lesson, task))
            found = [
                replace(by_id[task.id], notebook=copy.path)
                for copy, by_id in graded
                if by_id[task.id].passed or not copy.lacks(task)
            ]
            if lesson.stem in submission.unusable:  # the work may be in the copy that is damaged
                found = [outcome for outcome in found if outcome.begun]
            outcomes[task] = best(found or [missing])
    if ids := [task.id for task, each in outcomes.items() if each.status is GradeStatus.UNCHECKED]:
        submission.note(_UNCHECKED.given(ids=listed(ids)))
    return Marked(submission, outcomes)
