"""The learner's own copy of the course. Files are added to it and never replaced."""

import json
import os
import re
import secrets
import textwrap
from dataclasses import dataclass
from pathlib import Path

from ascend_sim.course.errors import CommandError
from ascend_sim.i18n import Nn_

PARTS = ("notebooks", "exercises", "solutions", "docs")
DEFAULT = "ascend-work"
NO_SOLUTIONS = "NO-SOLUTIONS.txt"

_NO_SOLUTIONS_TEXT = (
    b"This copy of the course comes without solutions.\n"
    b"While this file is here, `ascend-sim lab` does not add them.\n"
)
# Most lessons give the link in brackets, which go with it.
_SOLUTION_LINK = re.compile(
    r" ?\(\[[^\]]*\]\(\.\./solutions/[^)]*\)\)|\[([^\]]*)\]\(\.\./solutions/[^)]*\)"
)
_IGNORE_HEADING = "# Keeps the ascend-sim course out of git. To commit it, keep only this line."
_IGNORE_ALL = f"{_IGNORE_HEADING}\n*\n".encode()


class WorkFolderError(CommandError):
    """The work folder cannot be made. The message gives the cause and the cure."""


@dataclass(frozen=True)
class Prepared:
    """A work folder that is ready. Files are named relative to it, with forward slashes."""

    folder: Path
    first_lesson: str
    copied: list[str]
    kept: list[str]

    def summary(self) -> str:
        """What was copied and what was kept, for the learner."""
        lines = [f"Work folder: {self.folder}"]
        if self.copied:
            names = ", ".join(self.copied if self.kept else self._parts_copied())
            copied = Nn_(
                "Copied {count} file: {names}", "Copied {count} files: {names}", len(self.copied)
            )
            lines.append(textwrap.fill(copied.text({"names": names}), 100))
        if self.kept:
            kept = Nn_(
                "Kept {count} file that you already had.",
                "Kept {count} files that you already had.",
                len(self.kept),
            )
            lines.append(f"{kept} For a fresh copy of a notebook, use `ascend-sim restore`.")
        return "\n".join(lines)

    def _parts_copied(self) -> list[str]:
        return list(dict.fromkeys(f"{name.partition('/')[0]}/" for name in self.copied))


def course_root() -> Path:
    """The folder that holds the course: inside the package, or the checkout around it."""
    here = Path(__file__).resolve().parent
    return here / "material" if (here / "material").is_dir() else here.parents[1]


def locate(given: str | os.PathLike[str] | None) -> Path:
    """The work folder that is named, or else the default one, or the one that we are in."""
    if given is not None:
        folder = Path(os.path.realpath(os.path.expanduser(given)))
        if not os.fspath(given).strip() or not folder.is_dir():
            raise WorkFolderError(f"there is no folder {os.fspath(given)!r}; name your work folder")
        return folder.parent if folder.name in PARTS and _is_work(folder.parent) else folder
    here = Path.cwd()
    for folder in (here / DEFAULT, here, *here.parents):
        if _is_work(folder):
            return folder
    raise WorkFolderError(
        f"there is no work folder in or around {here}. Name yours, or make one with ascend-sim lab"
    )


def has_solutions(folder: Path, source: Path) -> bool:
    return any(source.glob("solutions/*.ipynb")) and not (folder / NO_SOLUTIONS).exists()


def prepare(folder: Path, source: Path | None = None, *, solutions: bool = True) -> Prepared:
    """Copy into `folder` each file of the course that it lacks, with outputs cleared.

    A folder that was once prepared without `solutions` stays so.
    """
    source = (source or course_root()).resolve()
    names = _course_files(source)
    lessons = [name for name in names if name.startswith("notebooks/") and name.endswith(".ipynb")]
    if not lessons:
        raise WorkFolderError(f"there are no lessons in {source}; install ascend-sim again")
    copied: list[str] = []
    kept: list[str] = []
    try:
        folder = Path(os.path.realpath(os.path.expanduser(folder)))
        refuse_unsuitable(folder, source)
        folder.mkdir(parents=True, exist_ok=True)
        # Even with nothing to copy, learn now that work could not be saved here.
        _try_writing(folder)
        solutions = solutions and has_solutions(folder, source)
        names = [name for name in names if solutions or not name.startswith("solutions/")]
        _hide_from_git(folder, names)
        if not solutions:
            add_file(folder / NO_SOLUTIONS, _NO_SOLUTIONS_TEXT)
        for name in names:
            is_new = not os.path.lexists(folder / name) and add_file(
                folder / name, fresh_copy(source / name, solutions)
            )
            (copied if is_new else kept).append(name)
    except OSError as error:
        raise WorkFolderError(
            f"cannot write to {folder}: {error.strerror or error}. "
            "Name a folder that you can write to: ascend-sim lab DIR"
        ) from error
    return Prepared(folder, lessons[0], copied, kept)


def _course_files(source: Path) -> list[str]:
    found = (path for part in PARTS for path in (source / part).rglob("*") if path.is_file())
    names = (path.relative_to(source).as_posix() for path in found)
    return sorted(name for name in names if "/." not in name and "/__pycache__/" not in name)


def _is_checkout(folder: Path) -> bool:
    return (folder / "ascend_sim" / "course" / "workfolder.py").is_file()


def _is_work(folder: Path) -> bool:
    return not _is_checkout(folder) and any(folder.glob("exercises/*.ipynb"))


def refuse_unsuitable(folder: Path, source: Path) -> None:
    in_originals = any(folder.is_relative_to(source / part) for part in PARTS)
    if _is_checkout(folder) or folder == source or in_originals:
        raise WorkFolderError(
            f"{folder} holds the course's originals, which an update replaces. "
            "Name a folder of your own, or leave DIR out."
        )
    for path in (*folder.parents, folder, *(folder / part for part in PARTS)):
        if os.path.lexists(path) and not path.is_dir():
            raise WorkFolderError(
                f"{path} is a file, and a folder is needed there. "
                "Move it, or name another folder: ascend-sim lab DIR"
            )


def _try_writing(folder: Path) -> None:
    probe = _spare_name(folder)
    probe.touch()
    probe.unlink()


def _hide_from_git(folder: Path, names: list[str]) -> None:
    """Ignore the whole of a new folder; in one with other things in it, only the course."""
    ignore = folder / ".gitignore"
    if not any(folder.iterdir()):
        add_file(ignore, _IGNORE_ALL)
    if ignore.is_file() and ignore.read_bytes().startswith(_IGNORE_HEADING.encode()):
        return
    for part in PARTS:
        ours = [name.removeprefix(part) for name in names if name.startswith(f"{part}/")]
        if ours:
            listed = "\n".join([_IGNORE_HEADING, "/.gitignore", ".ipynb_checkpoints/", *ours, ""])
            shared = (folder / part).exists()
            add_file(folder / part / ".gitignore", listed.encode() if shared else _IGNORE_ALL)


def fresh_copy(path: Path, with_solutions: bool) -> bytes:
    """A file of the course as a learner gets it: no outputs, and no link that leads nowhere."""
    try:
        if path.suffix != ".ipynb":
            return path.read_bytes()
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
            elif not with_solutions:
                text = _SOLUTION_LINK.sub(r"\1", "".join(cell["source"]))
                cell["source"] = text.splitlines(keepends=True)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged_course(path, str(error)) from error
    return (json.dumps(notebook, ensure_ascii=False, indent=1) + "\n").encode()


def damaged_course(path: Path, reason: str) -> WorkFolderError:
    return WorkFolderError(
        f"the course's own {path} cannot be read ({reason}); restore it or install again"
    )


def add_file(path: Path, content: bytes) -> bool:
    """Create `path` whole or not at all. Return False, changing nothing, if it exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _spare_name(path.parent)
    try:
        partial.write_bytes(content)
        try:
            os.link(partial, path)  # unlike a rename, this fails if the name is taken
        except OSError:
            if os.path.lexists(path):
                return False
            partial.rename(path)  # memory sticks and shared folders may have no hard links
        return True
    finally:
        partial.unlink(missing_ok=True)


def _spare_name(folder: Path) -> Path:
    return folder / f".ascend-sim-{secrets.token_hex(4)}.tmp"
