"""Which language a command speaks, and which edition a work folder holds."""

import locale
import os
from contextlib import suppress
from pathlib import Path

from ascend_sim.course.originals import edition_of
from ascend_sim.course.whole_files import update_record
from ascend_sim.i18n.languages import LANGUAGES, VARIABLE, language_named

RECORD = ".ascend-sim/language"
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")  # in gettext's order


def for_a_command(asked: str | None, folder: Path | None) -> str:
    """`--lang`, or else ASCEND_SIM_LANG, the work folder's language, or the system's."""
    with suppress(ValueError):
        return language_named(asked or os.environ.get(VARIABLE))
    return (folder and of_a_folder(folder)) or of_the_system()


def of_the_system() -> str:
    name = next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), None)
    with suppress(ValueError):
        name = name or locale.getlocale()[0]  # Windows has "Chinese (Simplified)_China"
    return "zh" if (name or "").lower().startswith(("zh", "chinese")) else "en"


def of_a_folder(folder: Path) -> str | None:
    """None if it holds no course yet."""
    with suppress(OSError, ValueError):
        if (recorded := (folder / RECORD).read_text(encoding="utf-8-sig").strip()) in LANGUAGES:
            return recorded
    # The folder is from before there were editions, or was copied without its hidden files.
    editions = []
    for path in (*folder.glob("notebooks/[0-9][0-9]_*.ipynb"), *folder.glob("exercises/*.ipynb")):
        with suppress(OSError):
            editions.append(edition_of(path.read_bytes()))
    return max(LANGUAGES, key=editions.count) if editions else None


def remember(folder: Path, language: str) -> None:
    update_record(folder / RECORD, f"{language}\n".encode())
