"""`ascend-sim handout`: a work folder without solutions, as a folder or a zip."""

import io
import os
import tempfile
import zipfile
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.errors import CommandError
from ascend_sim.course.whole_files import add_file


def run(target: Path) -> None:
    """Only into a new place: an old one might hold solutions, or somebody's answers."""
    is_zip = target.suffix.lower() == ".zip"
    try:
        if os.path.lexists(target) and (is_zip or not target.is_dir() or any(target.iterdir())):
            raise CommandError(f"{target} already exists. Name a new folder or zip.")
        if is_zip:
            add_file(target, _zipped())
        else:
            workfolder.prepare(target, solutions=False)
    except OSError as error:
        raise CommandError(f"cannot write {target}: {error.strerror}. Name another.") from error
    print(f"Wrote the course without solutions to {target}")
    if is_zip:
        print("Learners unpack it and run `ascend-sim lab`.")
    else:
        print("Learners copy it and run `ascend-sim lab DIR`.")
    print(f"To add the solutions later, they delete {workfolder.NO_SOLUTIONS} and run that again.")


def _zipped() -> bytes:
    content = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        folder = workfolder.prepare(Path(scratch, workfolder.DEFAULT), solutions=False).folder
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
    return content.getvalue()
