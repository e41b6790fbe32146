"""`ascend-sim restore`: a fresh copy of one file, with the learner's own kept beside it."""

import re
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.course.originals import course_files, course_root, fresh_copy
from ascend_sim.course.upgrades import Upgrade
from ascend_sim.i18n import tr


def run(notebook: str, folder: str | None) -> None:
    """`notebook` is 03 for an exercise notebook, notebooks/03 for a lesson, or any file's path."""
    source = course_root()
    around, name = _split_at_the_course(notebook, course_files(source))
    if folder is None and around and Path(around).is_dir():  # a full path says which is meant
        folder = around
    work = workfolder.locate(folder)
    workfolder.refuse_unsuitable(work, source)
    with_solutions = workfolder.has_solutions(work, source)
    if name.startswith("solutions/") and not with_solutions:
        raise CommandError(tr("this work folder comes without solutions. Ask your instructor."))
    path = work / name
    try:
        upgrade = Upgrade(work, source, with_solutions)
        fresh = fresh_copy(upgrade.originals[name], with_solutions)
        if path.is_file() and path.read_bytes() == fresh:
            print(tr("{path} is already as the course gives it.", path=path))
            return
        if kept := upgrade.restore(name):
            print(tr("Kept yours as {path}", path=kept))
    except OSError as error:
        raise CommandError(
            tr(
                "cannot restore {path}: {reason}. It is as you left it. "
                "Check that you can write there, and that the disk has room.",
                path=path,
                reason=os_reason(error),
            )
        ) from error
    print(tr("Restored {path}", path=path))
    print(tr("If it is open in JupyterLab, close its tab without saving, and open it again."))


def _split_at_the_course(wanted: str, names: list[str]) -> tuple[str, str]:
    """The folder that `wanted` starts with, and the name of the course's file that follows."""
    path = wanted.replace("\\", "/").removeprefix("./")
    for name in names:
        if f"/{path}".endswith(f"/{name}"):
            return path.removesuffix(name), name
        if f"docs/{path}" == name:
            return "", name
    if short := re.fullmatch(r"(?:(.*/)?(\w+)/)?(\d\d?)(?!\d)[^/]*", path):
        start = f"{short[2] or 'exercises'}/{int(short[3]):02}_"
        for name in names:
            if name.startswith(start):
                return short[1] or "", name
    raise CommandError(
        tr(
            "the course has no notebook {wanted!r}, and no other file of that name. Give 03 for a "
            "lesson's exercises, notebooks/03 for the lesson itself, or a path such as "
            "docs/errors.md.",
            wanted=wanted,
        )
    )
