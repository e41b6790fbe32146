"""One learner's work: their notebooks, sorted into lessons by the exercises in them."""

import json
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import printable
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.attachments import attachments
from ascend_sim.course.grading.cells import (
    NotebookCell,
    code_of,
    code_text,
    excerpt,
    exercises_in,
    read_cells,
)
from ascend_sim.course.grading.defects import Defect, Unusable
from ascend_sim.course.grading.files import MANIFEST, File, files_in
from ascend_sim.course.grading.syllabus import GradedTask, Lesson, lesson_named, lessons, lessons_in
from ascend_sim.i18n import N_, Message, joined, listed, tr

_NOTHING = N_("Nothing was handed in.")


@dataclass(frozen=True)
class Notebook:
    """One exercise notebook. Its `attachments` go by their paths from its folder."""

    path: str
    saved: datetime
    cells: tuple[NotebookCell, ...]
    attachments: tuple[tuple[str, bytes], ...] = ()

    @cached_property
    def exercises(self) -> set[str]:
        return exercises_in(self.cells)

    def is_untouched(self, lesson: Lesson) -> bool:
        """As it was given in any edition: whole, or with only the new exercises."""
        code = code_of(self.cells)
        if code in lesson.given_code:
            return True
        return bool(self.exercises) and any(
            code == code_of(tuple(given[i] for i in excerpt(given, self.exercises)))
            for given in lesson.editions
        )

    def lacks(self, task: GradedTask) -> bool:
        """It has other exercises, but no sign of this one. It may be of an earlier release."""
        if not self.exercises or task.id in self.exercises:
            return False
        return not any(task.answer in cell.names for cell in self.cells)


@dataclass
class Submission:
    """One learner's work. `notebooks` (newest first) and `unusable` go by a lesson's stem."""

    learner: str  # the same in each language, as tables and file names have it
    handed_in: bool = True
    source: str = ""  # where it lies among the submissions
    signed: str = ""  # the name given to `ascend-sim submit`
    listed_name: str = ""  # these two are from the roster
    listed_id: str = ""
    notebooks: dict[str, list[Notebook]] = field(default_factory=dict)
    unusable: dict[str, str] = field(default_factory=dict)
    refusal: str = ""  # why there is nothing to grade
    notes: list[str] = field(default_factory=list)  # on the work; the learner sees them too
    doubts: list[str] = field(default_factory=list)  # on whose it is, for the instructor alone
    worded_name: str = ""  # `learner` in the grader's language, where the grader added words to it

    @property
    def label(self) -> str:
        """What pages and messages call the learner."""
        return self.worded_name or self.learner

    @property
    def name(self) -> str:
        return self.listed_name or self.signed

    def note(self, note: Message | str) -> None:
        if str(note) not in self.notes:
            self.notes.append(str(note))

    def doubt(self, doubt: Message) -> None:
        """It may name other learners, so it stays off the feedback page."""
        self.note(doubt)
        self.doubts.append(str(doubt))

    def notebooks_for(self, lessons: Sequence[Lesson]) -> list[tuple[Notebook, Lesson]]:
        return [
            (each, lesson) for lesson in lessons for each in self.notebooks.get(lesson.stem, ())
        ]

    def why_missing(self, lesson: Lesson, task: GradedTask | None = None) -> str:
        absent = N_("There is no notebook for lesson {lesson}.", lesson=lesson.number)
        if task and lesson.stem in self.notebooks:
            absent = N_(
                "Exercise {id} is not in the notebook, and `{answer}` is not defined.",
                id=task.id,
                answer=task.answer,
            )
        reason = self.unusable.get(lesson.stem) or self.unusable.get("") or absent
        return self.refusal or str(reason if self.handed_in else _NOTHING)


def signature(manifest: File) -> str:
    """The name in a manifest, or nothing if that is damaged."""
    with suppress(Unusable, ValueError, KeyError, TypeError, RecursionError):
        return printable(str(json.loads(manifest.read(limits.MB))["name"]))[:200]
    return ""


def read_submission(learner: str, source: str, files: Sequence[File]) -> Submission:
    """The paths of `files` lead from the learner's own folder or zip."""
    try:
        return _Sorter(Submission(learner, source=source), files).sort()
    except Unusable as problem:
        return refused(learner, source, problem)


def refused(learner: str, source: str, problem: Unusable) -> Submission:
    refusal = joined(problem.about(source), tr("Make a new zip with `ascend-sim submit`."))
    return Submission(learner, source=source, refusal=refusal, notes=[refusal])


def work_files(folder: Path) -> list[File]:
    """A zip in a work folder is an old submission, and is left shut."""
    listed = files_in(folder, open_zips=False)
    return [replace(file, path=file.path.relative_to(file.path.parts[0])) for file in listed]


def read_work_folder(folder: Path) -> Submission:
    """A learner's own view of their work."""
    try:
        work = _Sorter(Submission(""), work_files(folder)).sort()
    except Unusable as problem:
        cure = tr("Move out what is not the course's.")
        raise CommandError(joined(problem.about(folder), cure)) from None
    if not work.notebooks and not work.unusable:
        raise CommandError(
            tr("{folder} holds no exercise notebook. Name your work folder as DIR.", folder=folder)
        )
    return work


class _Sorter:
    """Keeps count of the bytes that it reads, so that a small zip cannot fill the memory."""

    def __init__(self, submission: Submission, files: Sequence[File]) -> None:
        self._submission, self._bytes_left = submission, limits.SUBMISSION_BYTES
        self._files = sorted(files, key=lambda file: file.saved, reverse=True)
        self._attached: dict[File, bytes | None] = {}

    def sort(self) -> Submission:
        if len(self._files) > limits.FILES:
            raise Unusable(Defect.TOO_MANY_FILES, limit=limits.FILES)
        submission = self._submission
        found: dict[Lesson, list[Notebook]] = defaultdict(list)
        signatures: list[str] = []
        for file in self._files:
            if file.path.name == MANIFEST:
                signatures.append(signature(file))
            elif file.is_archive and isinstance(file.open, Unusable):
                self._note_unusable(file, file.open)
            elif file.is_notebook and not file.is_archive and (cells := self._cells(file)):
                for lesson in lessons_in(cells, file.path.name):
                    needed = attachments(file, code_text(cells), self._files, self._attachment)
                    found[lesson].append(Notebook(str(file.path), file.saved, cells, needed))
        if signatures := list(dict.fromkeys(filter(None, signatures))):
            submission.signed = max(signatures, key=submission.learner.__contains__)
        if len(signatures) > 1:
            doubt = N_("It holds zips that `submit` made under different names: {names}.")
            submission.doubt(doubt.given(names=listed(signatures)))
        for lesson in lessons():
            if lesson in found:
                submission.notebooks[lesson.stem] = self._worth_running(found[lesson], lesson)
        if copied := [
            stem[:2]
            for stem, copies in submission.notebooks.items()
            if any("solution" in cell.tags for copy in copies for cell in copy.cells)
        ]:
            note = N_("Cells from the course's solutions are in {lessons}.")
            submission.note(note.given(lessons=listed(copied)))
        if not found and not submission.notes:
            submission.note(N_("It holds no exercise notebook."))
        return submission

    def _cells(self, file: File) -> tuple[NotebookCell, ...]:
        self._spend(file, limits.NOTEBOOK_BYTES)
        try:
            return read_cells(file.read(limits.NOTEBOOK_BYTES, Defect.LARGE_NOTEBOOK))
        except Unusable as problem:
            self._note_unusable(file, problem)
            return ()

    def _attachment(self, file: File) -> bytes | None:
        if file not in self._attached:
            self._spend(file, limits.ATTACHMENT_BYTES)
            self._attached[file] = None
            try:
                self._attached[file] = file.read(limits.ATTACHMENT_BYTES, Defect.LARGE_ATTACHMENT)
            except Unusable as problem:
                self._submission.note(problem.about(file.path))
        return self._attached[file]

    def _spend(self, file: File, most: int) -> None:
        self._bytes_left -= file.size if file.size <= most else 0
        if self._bytes_left < 0:
            raise Unusable(Defect.TOO_LARGE, limit=limits.SUBMISSION_BYTES // limits.MB)

    def _note_unusable(self, file: File, problem: Unusable) -> None:
        """What names no lesson may have held any, and goes under the empty stem."""
        self._submission.note(note := problem.about(file.path))
        lesson = lesson_named(file.path.name)
        self._submission.unusable.setdefault(lesson.stem if lesson else "", note)

    def _worth_running(self, copies: list[Notebook], lesson: Lesson) -> list[Notebook]:
        distinct: dict[object, Notebook] = {}
        for copy in copies:
            distinct.setdefault((code_of(copy.cells), copy.attachments), copy)
        worked = [copy for copy in distinct.values() if not copy.is_untouched(lesson)]
        kept = worked[: limits.COPIES]
        if any(sum(not copy.lacks(task) for copy in worked) > 1 for task in lesson.tasks):
            self._submission.note(
                N_(
                    "Lesson {lesson} has {count} different notebooks. Each exercise counts at its "
                    "best in {paths}.",
                    lesson=lesson.number,
                    count=len(worked),
                    paths=listed(copy.path for copy in kept),
                )
            )
        # An untouched copy is never run. It only shows where an exercise can be found.
        for task in lesson.tasks:
            if all(copy.lacks(task) for copy in kept):
                kept += [c for c in copies if c.is_untouched(lesson) and not c.lacks(task)][:1]
        return kept or copies[:1]
