"""Grading many notebooks at once, each in a kernel of its own."""

from __future__ import annotations

import hashlib
import os
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import replace
from threading import Event

import psutil

from ascend_sim.course.grading.limits import MB, Limits
from ascend_sim.course.grading.outcomes import Marked, Outcome, best
from ascend_sim.course.grading.runner import grade_notebook
from ascend_sim.course.grading.submissions import Notebook, Submission
from ascend_sim.course.grading.syllabus import Lesson, Task

# The outcomes of a notebook's exercises by id, under that notebook's fingerprint.
Known = dict[str, dict[str, Outcome]]


def default_jobs(limits: Limits) -> int:
    """One for each core, as far as the memory would hold them all at their limit."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, int(psutil.virtual_memory().total // (limits.memory_mb * MB))))


def fingerprint(notebook: Notebook, lesson: Lesson) -> str:
    """Equal for notebooks that must get equal outcomes, so that one run serves them all."""
    cells = [cell.source if cell.number else cell.headings for cell in notebook.cells]
    return hashlib.sha256(ascii((lesson.tasks, cells, notebook.modules)).encode()).hexdigest()


def mark_all(
    submissions: Sequence[Submission],
    lessons: Sequence[Lesson],
    seed: int,
    limits: Limits,
    jobs: int,
    show: Callable[[int, int], None],
    known: Known | None = None,
) -> list[Marked]:
    """`show(done, total)` follows the notebooks. Those in `known` are spared; the rest join it."""
    known = {} if known is None else known
    due = {
        key: (notebook, lesson)
        for submission in submissions
        for lesson in lessons
        for notebook in submission.notebooks.get(lesson.stem, ())
        if (key := fingerprint(notebook, lesson)) not in known
    }
    cancel = Event()
    # The work is done in the kernels' processes, so threads are enough to watch them.
    with ThreadPoolExecutor(jobs) as pool:
        try:
            running = {
                pool.submit(grade_notebook, notebook, lesson, seed, limits, cancel): key
                for key, (notebook, lesson) in due.items()
            }
            while running:
                show(len(due) - len(running), len(due))
                # Without a timeout, Windows would not deliver a Ctrl-C.
                for future in wait(running, 1, FIRST_COMPLETED).done:
                    known[running.pop(future)] = future.result()
            show(len(due), len(due))
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
    return [_marked(submission, lessons, known) for submission in submissions]


def _marked(submission: Submission, lessons: Sequence[Lesson], known: Known) -> Marked:
    outcomes: dict[Task, Outcome] = {}
    for lesson in lessons:
        copies = submission.notebooks.get(lesson.stem, [])
        graded = [(copy.path, known[fingerprint(copy, lesson)]) for copy in copies]
        for task in lesson.tasks:
            found = [replace(by_id[task.id], notebook=path) for path, by_id in graded]
            outcomes[task] = best(found or [Outcome("missing", submission.why_missing(lesson))])
    return Marked(submission, outcomes)


class ProgressBar:
    """Redraws one line at a terminal. In a log, it adds a line for each tenth of the work."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._tenth = -1

    def __call__(self, done: int, total: int) -> None:
        if not total:
            return
        filled = 30 * done // total
        line = f"[{'#' * filled:.<30}] {done}/{total} notebooks"
        if 3 <= done < total:
            left = (time.monotonic() - self._started) * (total - done) / done
            line += f", about {left / 60:.0f} min left" if left > 90 else f", {left:.0f} s left"
        if sys.stderr.isatty():
            print(f"\r{line:<76}", end="\n" * (done == total), file=sys.stderr, flush=True)
        elif self._tenth < (tenth := 10 * done // total):
            self._tenth = tenth
            print(line, file=sys.stderr, flush=True)
