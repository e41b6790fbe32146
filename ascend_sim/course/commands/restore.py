"""`ascend-sim restore`: a fresh copy of one notebook, with the learner's own kept beside it."""

import re
from pathlib import Path

from ascend_sim.course import workfolder
from ascend_sim.course.errors import CommandError
from ascend_sim.course.file_names import first_free


def run(notebook: str, folder: str | None) -> None:
    """`notebook` is 03 for an exercise notebook, notebooks/03 for a lesson, or either's path."""
    around = Path(notebook).parent.parent  # a full path says which work folder is meant
    if folder is None and around.parts and around.is_dir():
        folder = str(around)
    work, source = workfolder.locate(folder), workfolder.course_root()
    workfolder.refuse_unsuitable(work, source)
    with_solutions = workfolder.has_solutions(work, source)
    name = _course_name(notebook, source, with_solutions)
    path, fresh = work / name, workfolder.fresh_copy(source / name, with_solutions)
    try:
        if path.exists():
            if path.read_bytes() == fresh:
                print(f"{path} is already as the course gives it.")
                return
            kept = first_free(lambda number: path.with_suffix(f".mine-{number}.ipynb"))
            path.rename(kept)
            print(f"Kept yours as {kept}")
        if not workfolder.add_file(path, fresh):
            raise CommandError(f"{path} was saved meanwhile. Close its tab, and try again.")
    except OSError as error:
        raise CommandError(
            f"cannot restore {path}: {error.strerror}. Check that you can write there."
        ) from error
    print(f"Restored {path}")
    print("If it is open in JupyterLab, choose File > Reload Notebook from Disk.")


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
