"""`ascend-sim submit`: a learner's exercise notebooks, in one zip that `grade` accepts."""

import io
import json
import zipfile
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import as_text, first_free, on_disk, safe_stem
from ascend_sim.course.grading.files import MANIFEST, File
from ascend_sim.course.grading.submissions import Submission, read_work_folder
from ascend_sim.course.grading.syllabus import lessons

_ZIP_EARLIEST, _ZIP_LATEST = datetime(1980, 1, 1), datetime(2107, 1, 1)


def run(folder: str | None, name: str, out: Path) -> None:
    """Write NAME.zip into `out`, and say what went into it."""
    root = workfolder.locate(folder)
    name = " ".join(as_text(name).split())
    if not any(map(str.isalnum, name)):
        raise CommandError('--name needs your name as your instructor lists it: --name "NAME"')
    work, files = read_work_folder(root)
    notebooks = [each for copies in work.notebooks.values() for each in copies]
    paths = {each.path for each in notebooks}
    modules = {module for each in notebooks for module in each.modules}
    packed = [f for f in files if str(f.path) in paths or (f.path.name, f.content) in modules]
    target = out if out.suffix.lower() == ".zip" else out / on_disk(f"{safe_stem(name)}.zip")
    print(f"From {root}:", *_contents(work, packed), *work.notes, sep="\n")
    try:
        if target.is_file():
            # Not *.zip, or `grade` would take it for a learner if this is the hand-in folder.
            earlier = first_free(lambda n: target.with_name(f"{target.name}.earlier-{n}"))
            target.rename(earlier)
            print(f"Kept your earlier zip as {earlier.name}")
        if not workfolder.add_file(target, _zipped(name, packed)):
            raise CommandError(f"{target} is in the way. Move it, or give --out another folder.")
    except OSError as error:
        raise CommandError(
            f"cannot write {target}: {error.strerror}. Give --out a folder that you can write to."
        ) from error
    print("If a time above is older than your last edit, save in JupyterLab and run this again.")
    print(f"Hand in {target.resolve()}")


def _contents(work: Submission, packed: list[File]) -> list[str]:
    remarks = {
        each.path: "  (untouched)"
        for lesson in lessons()
        for each in work.notebooks.get(lesson.stem, ())
        if each.is_untouched(lesson)
    }
    lines = [
        f"  saved {file.saved:%Y-%m-%d %H:%M}  {file.path}{remarks.get(str(file.path), '')}"
        for file in packed
    ]
    if missing := [lesson.number for lesson in lessons() if lesson.stem not in work.notebooks]:
        lines.append(f"No notebook for these lessons: {', '.join(missing)}")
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
            archive.writestr(entry, file.content, zipfile.ZIP_DEFLATED)
    return content.getvalue()
