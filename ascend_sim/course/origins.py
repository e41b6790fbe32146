"""What the course gave out, as digests, to tell a learner's work from a file that is only old.

A work folder records what it was given. `releases/` holds the same for each release, for folders
that have no record and for the notebooks that are handed in.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypedDict

from ascend_sim.course import cpp_cells
from ascend_sim.course.whole_files import update_record

RECORD = ".ascend-sim/origins.json"
RELEASES = Path(__file__).with_name("releases")
_FORMAT = 1
_LAST_WITHOUT_A_RECORD = "840fc75"

# By a file's name, the digests of the versions that a learner's copy may have started from.
Origins = dict[str, list[str]]


class Release(TypedDict):
    files: Origins
    code: dict[str, list[str]]  # by lesson, or zh/lesson: each code cell of its exercise notebook


def file_digest(name: str, content: bytes) -> str:
    """The same after running a notebook, and after saving any file with other line ends."""
    if name.endswith(".ipynb"):
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            cells = [(c["cell_type"], "".join(c["source"])) for c in json.loads(content)["cells"]]
            # Shift-Enter in the last cell adds an empty one.
            written = [(kind, text.rstrip().splitlines()) for kind, text in cells if text.strip()]
            return _digest(json.dumps(written).encode())
    return _digest(content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").rstrip())


def code_digest(source: str) -> str:
    """The same whatever blank lines and lines of comment a cell has."""
    comment = "//" if cpp_cells.holds_cpp(source) else "#"  # in C++, `#define` is code
    lines = (line.rstrip() for line in source.splitlines() if not line.lstrip().startswith(comment))
    return _digest(json.dumps(list(filter(None, lines))).encode())


@cache
def releases() -> dict[str, Release]:
    return {path.stem: json.loads(path.read_bytes()) for path in sorted(RELEASES.glob("*.json"))}


def released(name: str) -> set[str]:
    return {digest for each in releases().values() for digest in each["files"].get(name, ())}


def recall(folder: Path, names: Iterable[str]) -> Origins:
    """A record that is lost or damaged can only make a file look changed, which keeps it."""
    known = dict(releases()[_LAST_WITHOUT_A_RECORD]["files"])
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        saved = json.loads((folder / RECORD).read_bytes())
        if saved["format"] == _FORMAT:
            known |= {name: list(map(str, digests)) for name, digests in saved["files"].items()}
    return {name: known.get(name, []) for name in names}


def remember(folder: Path, origins: Origins) -> None:
    update_record(folder / RECORD, json.dumps({"format": _FORMAT, "files": origins}).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
