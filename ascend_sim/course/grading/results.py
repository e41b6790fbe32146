"""The folder of results. What an earlier run left there is moved aside, never replaced."""

import os
import tempfile
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.course.file_names import on_disk, safe_stem
from ascend_sim.course.whole_files import first_free
from ascend_sim.i18n import N_

_OURS = ("grades.csv", "summary.csv", "report.html", "feedback")


def make_folder(out: Path, submissions: Path) -> None:
    """Fail now, and not after an hour of grading."""
    if out.resolve().is_relative_to(submissions.resolve()):
        problem = N_(
            "{out} is inside the submissions, which are never changed. Give --out a folder "
            "beside them."
        )
        raise CommandError(problem.text({"out": out}))
    if any(submissions.resolve().is_relative_to(out.resolve() / name) for name in _OURS):
        problem = N_("the results would replace {folder}. Give --out another folder.")
        raise CommandError(problem.text({"folder": submissions}))
    try:
        out.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        problem = N_("cannot write to {out}: {reason}. Give --out a folder that you can write to.")
        raise CommandError(problem.text({"out": out, "reason": os_reason(error)})) from error


def feedback_paths(learners: Iterable[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case and the spelling of accents."""
    paths: dict[str, str] = {}
    taken: set[str] = set()
    for learner in learners:
        stem = unicodedata.normalize("NFC", safe_stem(learner))
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        paths[learner] = f"feedback/{stem}.html"
    return paths


def write(out: Path, files: Mapping[str, str]) -> Path | None:
    """Returns the folder to which earlier results were moved, if there were any."""
    new = first_free(lambda number: out / f"new-{number}")
    try:
        (new / "feedback").mkdir(parents=True)
        for name, text in files.items():
            (new / on_disk(name)).write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        problem = N_("cannot write to {out}: {reason}. Make room, or give --out another folder.")
        raise CommandError(problem.text({"out": out, "reason": os_reason(error)})) from error
    earlier = None
    try:
        if old := [name for name in _OURS if os.path.lexists(out / name)]:
            earlier = first_free(lambda number: out / f"earlier-{number}")
            earlier.mkdir()
            for name in old:
                (out / name).rename(earlier / name)
        for name in _OURS:
            (new / name).rename(out / name)
        new.rmdir()
    except OSError as error:
        problem = N_(
            "cannot move {file}: {reason}. It may be open in a spreadsheet. "
            "Nothing is lost: the new results are in {new}."
        )
        facts = {"file": error.filename, "reason": os_reason(error), "new": new}
        raise CommandError(problem.text(facts)) from error
    return earlier
