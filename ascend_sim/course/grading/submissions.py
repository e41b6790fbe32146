"""Who handed in what: each learner's notebooks, sorted into lessons by their content."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import as_text, printable
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.cells import NotebookCell, code_of, read_cells
from ascend_sim.course.grading.defects import Unusable
from ascend_sim.course.grading.files import MANIFEST, File, files_in
from ascend_sim.course.grading.syllabus import Lesson, lesson_named, lesson_of, lessons


@dataclass(frozen=True)
class Notebook:
    """One exercise notebook, and the .py files beside it, which it may import."""

    path: str
    saved: datetime
    cells: tuple[NotebookCell, ...]
    modules: tuple[tuple[str, bytes], ...] = ()

    def is_untouched(self, lesson: Lesson) -> bool:
        return code_of(self.cells) == code_of(lesson.cells)


@dataclass
class Submission:
    """One learner's work. `notebooks` (newest first) and `unusable` go by a lesson's stem."""

    learner: str
    handed_in: bool = True
    signed: str = ""  # the name given to `ascend-sim submit`
    notebooks: dict[str, list[Notebook]] = field(default_factory=dict)
    unusable: dict[str, str] = field(default_factory=dict)
    refusal: str = ""  # why none of it could be read
    notes: list[str] = field(default_factory=list)

    def why_missing(self, lesson: Lesson) -> str:
        if not self.handed_in:
            return "Nothing was handed in."
        absent = f"There is no notebook for lesson {lesson.number}."
        return self.refusal or self.unusable.get(lesson.stem, absent)


def find_learners(folder: Path) -> tuple[dict[str, Path], list[str]]:
    """Each learner's folder or zip by name, and the names of the other files lying there."""
    shape = "Put each learner's folder or zip into one folder, and name that."
    if not folder.is_dir():
        problem = f"{folder} is a file." if folder.exists() else f"{folder} is missing."
        raise CommandError(f"{problem} {shape}")
    if any((folder / "exercises").glob("*.ipynb")):
        raise CommandError(f"{folder} is one learner's work folder, not a class. {shape}")
    learners: dict[str, Path] = {}
    strays: list[str] = []
    for path in sorted(folder.iterdir(), key=lambda path: (not path.is_dir(), path.name)):
        if path.name.startswith(".") or path.name in ("__MACOSX", "Thumbs.db", "desktop.ini"):
            continue
        if path.is_dir() or path.suffix.lower() == ".zip":
            name = as_text(path.name if path.is_dir() else path.stem)
            learners[as_text(path.name) if name in learners else name] = path
        else:
            strays.append(as_text(path.name))
    if not learners:
        raise CommandError(f"{folder} holds no folder and no zip. {shape}")
    return learners, strays


def read_submission(learner: str, source: Path) -> Submission:
    try:
        return _sorted(learner, files_in(source))
    except Unusable as refused:
        refusal = f"{refused.about(as_text(source.name))} Make a new zip with `ascend-sim submit`."
        return Submission(learner, refusal=refusal, notes=[refusal])


def read_work_folder(folder: Path) -> tuple[Submission, list[File]]:
    """A learner's own view of their work. A zip in there is an old submission, and is left shut."""
    try:
        files = files_in(folder, open_zips=False)
    except Unusable as refused:
        raise CommandError(f"{refused.about(folder)} Move out what is not the course's.") from None
    work = _sorted("", files)
    if not work.notebooks and not work.unusable:
        raise CommandError(f"{folder} holds no exercise notebook. Name your work folder as DIR.")
    return work, files


def _sorted(learner: str, files: list[File]) -> Submission:
    submission = Submission(learner)
    found: dict[Lesson, list[Notebook]] = defaultdict(list)
    for file in sorted(files, key=lambda file: file.saved, reverse=True):
        if file.path.name == MANIFEST:
            with suppress(ValueError, KeyError, TypeError, RecursionError):
                submission.signed = printable(str(json.loads(file.content)["name"]))[:200]
        elif file.problem:
            _note_unusable(submission, file, file.problem)
        elif file.path.suffix.lower() != ".py":
            try:
                cells = read_cells(file.content)
            except Unusable as unusable:
                _note_unusable(submission, file, unusable)
                continue
            if lesson := lesson_of(cells, file.path.name):
                modules = _modules_beside(file, files)
                found[lesson].append(Notebook(str(file.path), file.saved, cells, modules))
    for lesson in lessons():
        if lesson in found:
            submission.notebooks[lesson.stem] = _worth_running(found[lesson], lesson, submission)
    if copied := [
        stem[:2]
        for stem, copies in submission.notebooks.items()
        if any("solution" in cell.tags for copy in copies for cell in copy.cells)
    ]:
        submission.notes.append(f"Cells from the course's solutions are in {', '.join(copied)}.")
    if not found and not submission.notes:
        submission.notes.append("It holds no exercise notebook.")
    return submission


def _note_unusable(submission: Submission, file: File, problem: Unusable) -> None:
    note = problem.about(file.path)
    submission.notes.append(note)
    if lesson := lesson_named(file.path.name):
        submission.unusable.setdefault(lesson.stem, note)


def _modules_beside(notebook: File, files: list[File]) -> tuple[tuple[str, bytes], ...]:
    # Only a name that Python can import is kept, so none can lead out of the scratch folder.
    return tuple(
        (file.path.name, file.content)
        for file in files
        if file.path.parent == notebook.path.parent
        and file.path.suffix == ".py"
        and file.path.stem.isidentifier()
        and not file.problem
    )


def _worth_running(copies: list[Notebook], lesson: Lesson, into: Submission) -> list[Notebook]:
    distinct: dict[tuple[str, ...], Notebook] = {}
    for copy in copies:
        distinct.setdefault(tuple(code_of(copy.cells)), copy)
    worked = [copy for copy in distinct.values() if not copy.is_untouched(lesson)]
    kept = worked[: limits.COPIES] or copies[:1]
    if len(worked) > 1:
        into.notes.append(
            f"Lesson {lesson.number} has {len(worked)} different notebooks. Each exercise counts "
            f"at its best in {', '.join(copy.path for copy in kept)}."
        )
    return kept
