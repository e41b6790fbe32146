"""The learner's own copy of the course: where it is, and how it is made ready."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ascend_sim.course import choosing_language
from ascend_sim.course.command_line import typed
from ascend_sim.course.errors import WorkFolderError, os_reason
from ascend_sim.course.new_exercises import add_new_exercises
from ascend_sim.course.originals import (
    PARTS,
    WORK_FOLDER,
    course_files,
    course_root,
    edition_of,
    original,
)
from ascend_sim.course.upgrades import Changes, Upgrade
from ascend_sim.course.whole_files import add_file, try_writing
from ascend_sim.i18n import LANGUAGES, N_, Message, Nn_, fold, language, listed, tr

DEFAULT = WORK_FOLDER
NO_SOLUTIONS = "NO-SOLUTIONS.txt"

_NO_SOLUTIONS_TEXT = N_(
    "This copy of the course comes without solutions.\n"
    "While this file is here, `ascend-sim lab` does not add them."
)
_IGNORE_HEADING = (  # not prose: it tells our file from the learner's
    "# Keeps the ascend-sim course out of git. To commit it, keep only this line."
)
_IGNORE_ALL = f"{_IGNORE_HEADING}\n*\n".encode()


@dataclass(frozen=True, kw_only=True)
class Prepared(Changes):
    """A work folder that is ready. Files are named relative to it, with forward slashes."""

    folder: Path
    first_lesson: str
    added: list[str]  # notebooks of new exercises, beside those that the learner has changed

    def summary(self) -> str:
        """What became of the files, for the learner."""
        lines = [str(N_("Work folder: {folder}", folder=self.folder))]
        lines += [fold(str(each)) for each in self._news()]
        return "\n".join([*lines, *how_to_get_newer(self.outdated, self.folder)])

    def _news(self) -> Iterator[Message]:
        if self.copied:
            parts = dict.fromkeys(f"{name.partition('/')[0]}/" for name in self.copied)
            yield Nn_(
                "Copied {count} file: {names}",
                "Copied {count} files: {names}",
                len(self.copied),
                names=listed(self.copied if self.kept or self.refreshed else parts),
            )
        if self.refreshed:
            yield Nn_(
                "Refreshed {count} file that you had not changed: {names}",
                "Refreshed {count} files that you had not changed: {names}",
                len(self.refreshed),
                names=listed(self.refreshed),
            )
        if self.kept:
            yield Nn_(
                "Kept {count} file that you already had.",
                "Kept {count} files that you already had.",
                len(self.kept),
            )
        if self.added:
            yield N_(
                "The course has new exercises. They are in these notebooks, beside the ones that "
                "hold your answers: {names}",
                names=listed(self.added),
            )
        for name, reason in self.stuck.items():
            yield N_(
                "{name} could not be refreshed ({reason}). The next start will try again.",
                name=name,
                reason=reason,
            )


def how_to_get_newer(outdated: Sequence[str], folder: Path) -> list[str]:
    """For old files, and for those in another language: a sentence, and a command for each."""
    foreign = [name for name in outdated if _is_in_another_language(folder, name)]
    old = [name for name in outdated if name not in foreign]
    about_old = Nn_(
        "The course has a newer version of {count} file that you have changed.",
        "The course has newer versions of {count} files that you have changed.",
        len(old),
    ) + N_("Your work is as you left it. To get a newer version, run its command below.")
    about_foreign = Nn_(
        "{count} file that you have changed is still in the other language.",
        "{count} files that you have changed are still in the other language.",
        len(foreign),
    ) + N_("You can go on working there. To get a file in this language, run its command below.")
    kept = N_("Your own file then stays beside it as NAME.mine-1, and its answers still count.")
    lines = []
    for names, news in ((old, about_old), (foreign, about_foreign)):
        lines += [fold(str(news + kept))] * bool(names)
        lines += [f"  {typed('restore', name, str(folder))}" for name in names]
    return lines


def _is_in_another_language(folder: Path, name: str) -> bool:
    given = original(course_root(), name, choosing_language.of_a_folder(folder) or "en")
    with suppress(OSError):
        return edition_of((folder / name).read_bytes()) != edition_of(given.read_bytes())
    return False


def locate(given: str | os.PathLike[str] | None) -> Path:
    """The work folder that is named, or else the default one, or the one that we are in."""
    if given is not None:
        folder = Path(os.path.realpath(os.path.expanduser(given)))
        if not os.fspath(given).strip() or not folder.is_dir():
            raise WorkFolderError(
                tr("there is no folder {name!r}; name your work folder", name=os.fspath(given))
            )
        return folder.parent if folder.name in PARTS and _is_work(folder.parent) else folder
    here = Path.cwd()
    for folder in (here / DEFAULT, here, *here.parents):
        if _is_work(folder):
            return folder
    raise WorkFolderError(
        tr(
            "there is no work folder in or around {here}. Name yours, or make one with "
            "ascend-sim lab",
            here=here,
        )
    )


def has_solutions(folder: Path, source: Path) -> bool:
    return any(source.glob("solutions/*.ipynb")) and not (folder / NO_SOLUTIONS).exists()


def prepare(
    folder: Path, source: Path | None = None, *, solutions: bool = True, edition: str | None = None
) -> Prepared:
    """Copy into `folder` the files that it lacks, and refresh those that are old and unchanged.

    A folder that was once prepared without `solutions` stays so. It also keeps its language, unless
    `edition` names another. A new one gets the language that is spoken.
    """
    source = (source or course_root()).resolve()
    lessons = sorted(path.name for path in source.glob("notebooks/[!.]*.ipynb"))
    if not lessons:
        raise WorkFolderError(
            tr("there are no lessons in {source}; install ascend-sim again", source=source)
        )
    try:
        folder = Path(os.path.realpath(os.path.expanduser(folder)))
        refuse_unsuitable(folder, source)
        # Even with nothing to copy, learn now that work could not be saved here.
        try_writing(folder)
        solutions = solutions and has_solutions(folder, source)
        edition = edition or choosing_language.of_a_folder(folder) or language()
        edition = edition if edition in LANGUAGES else "en"
        upgrade = Upgrade(folder, source, solutions, edition)
        _hide_from_git(folder, course_files(source, solutions))
        choosing_language.remember(folder, edition)
        if not solutions:
            add_file(folder / NO_SOLUTIONS, f"{_NO_SOLUTIONS_TEXT}\n".encode())
        changes = upgrade.apply()
    except OSError as error:
        raise WorkFolderError(
            tr(
                "cannot write to {folder}: {reason}. "
                "Name a folder that you can write to: ascend-sim lab DIR",
                folder=folder,
                reason=os_reason(error),
            )
        ) from error
    added = (
        add_new_exercises(folder, name, upgrade.originals[name], solutions)
        for name in changes.outdated
    )
    return Prepared(
        folder=folder,
        first_lesson=f"notebooks/{lessons[0]}",
        added=list(filter(None, added)),
        **vars(changes),
    )


def _is_checkout(folder: Path) -> bool:
    return (folder / "ascend_sim" / "course" / "workfolder.py").is_file()


def _is_work(folder: Path) -> bool:
    return not _is_checkout(folder) and any(folder.glob("exercises/*.ipynb"))


def refuse_unsuitable(folder: Path, source: Path) -> None:
    in_originals = any(folder.is_relative_to(source / part) for part in PARTS)
    if _is_checkout(folder) or folder == source or in_originals:
        raise WorkFolderError(
            tr(
                "{folder} holds the course's originals, which an update replaces. "
                "Name a folder of your own, or leave DIR out.",
                folder=folder,
            )
        )
    for path in (*folder.parents, folder, *(folder / part for part in PARTS)):
        if os.path.lexists(path) and not path.is_dir():
            raise WorkFolderError(
                tr(
                    "{path} is a file, and a folder is needed there. "
                    "Move it, or name another folder: ascend-sim lab DIR",
                    path=path,
                )
            )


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
            rules = "\n".join([_IGNORE_HEADING, "/.gitignore", ".ipynb_checkpoints/", *ours, ""])
            shared = (folder / part).exists()
            add_file(folder / part / ".gitignore", rules.encode() if shared else _IGNORE_ALL)
