"""`ascend-sim handout`: a work folder without solutions, as a folder or a zip."""

import io
import os
import tempfile
import zipfile
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.course.whole_files import add_file
from ascend_sim.i18n import tr


def run(target: Path) -> None:
    """Only into a new place: an old one might hold solutions, or somebody's answers."""
    is_zip = target.suffix.lower() == ".zip"
    try:
        if os.path.lexists(target) and (is_zip or not target.is_dir() or any(target.iterdir())):
            raise CommandError(
                tr("{target} already exists. Name a new folder or zip.", target=target)
            )
        if is_zip:
            add_file(target, _zipped())
        else:
            workfolder.prepare(target, solutions=False)
    except OSError as error:
        problem = tr(
            "cannot write {target}: {reason}. Name another.", target=target, reason=os_reason(error)
        )
        raise CommandError(problem) from error
    print(tr("Wrote the course without solutions to {target}", target=target))
    if is_zip:
        print(tr("Learners unpack it and run `ascend-sim lab`."))
    else:
        print(tr("Learners copy it and run `ascend-sim lab DIR`."))
    print(
        tr(
            "To add the solutions later, they delete {file} and run that again.",
            file=workfolder.NO_SOLUTIONS,
        )
    )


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
