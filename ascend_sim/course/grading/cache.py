"""What `progress` keeps, so that it runs only the notebooks that have changed.

It is only a cache. The notebooks are the record, so a file of another format is simply not used.
"""

import hashlib
import json
import secrets
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import ascend_sim
from ascend_sim.course import cpp_cells
from ascend_sim.course.grading.marking import Known
from ascend_sim.course.grading.outcomes import GradeStatus, Outcome
from ascend_sim.i18n import language

FILE = ".ascend-sim-progress.json"
_FORMAT = 2
_TO_TRY_AGAIN = (GradeStatus.STOPPED, GradeStatus.UNCHECKED)


def recall(folder: Path) -> Known:
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        saved = json.loads((folder / FILE).read_bytes())
        if (saved["format"], saved["checks"]) == (_FORMAT, _digest_of_the_checks()):
            known = {
                key: {name: Outcome.from_json(fields) for name, fields in by_id.items()}
                for key, by_id in saved["notebooks"].items()
            }
            # A limit may have been met only because the machine was busy, and a compiler may come.
            return {
                key: by_id
                for key, by_id in known.items()
                if all(outcome.status not in _TO_TRY_AGAIN for outcome in by_id.values())
            }
    return {}


def remember(folder: Path, known: Known) -> None:
    saved = {"format": _FORMAT, "checks": _digest_of_the_checks(), "notebooks": known}
    partial = folder / f"{FILE}.{secrets.token_hex(4)}"
    with suppress(OSError):  # in a read-only folder, the next run is only slower
        try:
            partial.write_text(json.dumps(saved, default=asdict, indent=1), encoding="utf-8")
            partial.replace(folder / FILE)
        finally:
            partial.unlink(missing_ok=True)


def _digest_of_the_checks() -> str:
    """Of all the source, as a `git pull` can change an outcome and leave the version as it was.

    The messages are kept in words, so it covers the language and its translations too.
    """
    digest = hashlib.sha256(language().encode())
    for path in sorted(Path(ascend_sim.__file__).parent.rglob("*")):
        if path.suffix in (".py", ".mo", *cpp_cells.SUFFIXES):
            digest.update(path.read_bytes())
    return digest.hexdigest()
