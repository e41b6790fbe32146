"""`ascend-sim restore`: a fresh copy of one notebook, with the learner's own kept beside it."""

from __future__ import annotations

import re
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import first_free


def restore(wanted: str, given_folder: str | None) -> str:
    """`wanted` is 03 for an exercise notebook, notebooks/03 for a lesson, or the path of either."""
    around = Path(wanted).parent.parent  # a full path says which work folder is meant
    if given_folder is None and around.parts and around.is_dir():
        given_folder = str(around)
    folder, source = workfolder.locate(given_folder), workfolder.course_root()
    workfolder.refuse_unsuitable(folder, source)
    with_solutions = workfolder.has_solutions(folder, source)
    name = _course_name(wanted, source, with_solutions)
    path, fresh = folder / name, workfolder.fresh_copy(source / name, with_solutions)
    lines = []
    try:
        if path.exists():
            if path.read_bytes() == fresh:
                return f"{path} is already as the course gives it."
            kept = first_free(lambda number: path.with_suffix(f".mine-{number}.ipynb"))
            path.rename(kept)
            lines.append(f"Kept yours as {kept}")
        if not workfolder.add_file(path, fresh):
            raise CommandError(f"{path} was saved meanwhile. Close its tab, and try again.")
    except OSError as error:
        lines.append(f"cannot restore {path}: {error.strerror}. Check that you can write there.")
        raise CommandError("; ".join(lines)) from error
    advice = "If it is open in JupyterLab, choose File > Reload Notebook from Disk."
    return "\n".join([*lines, f"Restored {path}", advice])


def _course_name(wanted: str, source: Path, with_solutions: bool) -> str:
    *_, part, file = ["exercises", *re.split(r"[/\\]", wanted.removeprefix("./"))]
    if part == "solutions" and not with_solutions:
        raise CommandError("this work folder comes without solutions. Ask your instructor.")
    number = re.match(r"\d\d?(?!\d)", file)
    if number and part in workfolder.PARTS:
        for path in (source / part).glob(f"{int(number[0]):02}_*.ipynb"):
            return f"{part}/{path.name}"
    raise CommandError(
        f"the course has no notebook {wanted!r}. Give a number: 03 for its exercises, or "
        "notebooks/03 for the lesson itself."
    )
