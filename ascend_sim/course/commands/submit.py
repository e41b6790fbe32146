"""`ascend-sim submit`: a learner's exercise notebooks, in one zip that `grade` accepts."""

import io
import json
import os
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from ascend_sim.course import workfolder
from ascend_sim.course.cpp_cells import include_folders
from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.course.file_names import as_text, on_disk, safe_stem
from ascend_sim.course.grading.attachments import strings_in
from ascend_sim.course.grading.cells import code_text
from ascend_sim.course.grading.defects import Unusable
from ascend_sim.course.grading.files import MANIFEST, File
from ascend_sim.course.grading.limits import NOTEBOOK_BYTES
from ascend_sim.course.grading.submissions import Notebook, Submission, read_work_folder, work_files
from ascend_sim.course.grading.syllabus import lessons
from ascend_sim.course.originals import course_files, course_root
from ascend_sim.course.whole_files import displace_file
from ascend_sim.i18n import N_, listed, tr

_ZIP_EARLIEST, _ZIP_LATEST = datetime(1980, 1, 1), datetime(2107, 1, 1)
_AMONG_SOLUTIONS = N_(
    "Nothing in solutions/ is handed in. If these are your answers, move them to exercises/: "
    "{files}"
)
_SAVED, _UNTOUCHED = N_("saved {time}  {file}"), N_("saved {time}  {file}  (untouched)")
_LEFT_OUT = N_("These notebooks were left out, as they add no answer that can be graded: {files}")


def run(folder: str | None, name: str, out: Path) -> None:
    """Write NAME.zip into `out`, and say what went into it."""
    root = workfolder.locate(folder)
    name = " ".join(as_text(name).split())
    if not any(map(str.isalnum, name)):
        raise CommandError(tr('--name needs your name as your instructor lists it: --name "NAME"'))
    work = read_work_folder(root)
    notebooks = {each.path: each for copies in work.notebooks.values() for each in copies}
    target = out if out.suffix.lower() == ".zip" else out / on_disk(f"{safe_stem(name)}.zip")
    if target.is_dir():
        raise CommandError(
            tr("{target} is a folder. Move it, or give --out another folder.", target=target)
        )
    wanted = set(notebooks)
    wanted |= {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), attached))
        for path, each in notebooks.items()
        for attached, _ in each.attachments
    }
    files = work_files(root)
    packed = [file for file in files if str(file.path) in wanted]
    notes = [*work.notes, *_files_left_behind(notebooks.values())]
    notes += _notebooks_left_out(root, [f.path for f in files if f.is_notebook and f not in packed])
    print(tr("From {folder}:", folder=root), *_contents(work, packed), *notes, sep="\n")
    try:
        # Not *.zip, or `grade` would take it for a learner if this is the hand-in folder.
        earlier = displace_file(
            target, _zipped(name, packed), lambda n: target.with_name(f"{target.name}.earlier-{n}")
        )
    except OSError as error:
        failure = N_(
            "cannot write {target}: {reason}. No new zip was made, and any earlier one is as it "
            "was. Make room on the disk, or give --out a folder that you can write to."
        )
        raise CommandError(failure.text({"target": target, "reason": os_reason(error)})) from error
    if earlier:
        print(tr("Kept your earlier zip as {file}", file=earlier.name))
    print(
        tr("If a time above is older than your last edit, save in JupyterLab and run this again.")
    )
    print(tr("Hand in {file}", file=target.resolve()))


def _notebooks_left_out(root: Path, unpacked: list[PurePosixPath]) -> Iterator[str]:
    if others := [str(path) for path in unpacked if path.parts[0] != "notebooks"]:
        yield _LEFT_OUT.text({"files": listed(others)})
    solutions = {path.relative_to(root).as_posix() for path in root.glob("solutions/*.ipynb")}
    if theirs := sorted(solutions - set(course_files(course_root()))):
        yield _AMONG_SOLUTIONS.text({"files": listed(map(as_text, theirs))})


def _files_left_behind(notebooks: Iterable[Notebook]) -> Iterator[str]:
    note = N_(
        "{notebook} names {file} by its full path, so the grader will not find it. If an answer "
        "needs that file, put it beside the notebook and use its name alone."
    )
    for each in notebooks:
        code = code_text(each.cells)
        folders = include_folders(code)
        for text in sorted(strings_in(code)):
            file = os.path.expanduser(text)
            if os.path.isabs(file) and (os.path.isfile(file) or text in folders):
                yield note.text({"notebook": each.path, "file": text})


def _contents(work: Submission, packed: list[File]) -> list[str]:
    untouched = {
        each.path
        for lesson in lessons()
        for each in work.notebooks.get(lesson.stem, ())
        if each.is_untouched(lesson)
    }
    lines = []
    for file in packed:
        line = _UNTOUCHED if str(file.path) in untouched else _SAVED
        lines.append(f"  {line.given(time=f'{file.saved:%Y-%m-%d %H:%M}', file=file.path)}")
    if missing := [lesson.number for lesson in lessons() if lesson.stem not in work.notebooks]:
        lines.append(tr("No notebook for these lessons: {lessons}", lessons=listed(missing)))
    return lines


def _zipped(name: str, files: list[File]) -> bytes:
    manifest = {
        "format": 1,
        "name": name,
        "made": datetime.now().astimezone().isoformat(timespec="seconds"),
        "ascend_sim": version("ascend-sim"),
        "saved": {str(f.path): f.saved.astimezone().isoformat(timespec="seconds") for f in files},
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1))
        for file in files:
            saved = min(max(file.saved, _ZIP_EARLIEST), _ZIP_LATEST)
            entry = zipfile.ZipInfo(str(file.path), saved.timetuple()[:6])
            entry.external_attr = 0o644 << 16
            try:
                archive.writestr(entry, file.read(NOTEBOOK_BYTES), zipfile.ZIP_DEFLATED)
            except Unusable as problem:
                raise CommandError(problem.about(file.path)) from None
    return content.getvalue()
