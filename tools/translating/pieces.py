"""A translation is kept in pieces, each under the digest of the English that it was made from.

So a change to the English leaves a piece without a translation, and that piece can be named.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from translating.chinese import faults_of_style
from translating.code import skeleton

_MARKER = re.compile(r"^<!-- en ([0-9a-f]{8})\b.*-->\n", re.MULTILINE)
_LISTING = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def digests(texts: Iterable[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for text in texts:
        seen[text] += 1
        yield hashlib.sha256(f"{seen[text]} {text}".encode()).hexdigest()[:8]


def marker(digest: str) -> str:
    return f"<!-- en {digest} -->"


def read_pieces(path: Path) -> dict[str, str]:
    text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
    _, *parts = _MARKER.split(text)
    return {key: piece.strip("\n") for key, piece in zip(parts[::2], parts[1::2], strict=True)}


def opening(text: str) -> str:
    return repr(text.strip().partition("\n")[0][:60])


def faults_of_markdown(english: str, chinese: str) -> list[str]:
    faults = faults_of_style(english, chinese)
    if _listings(english) != _listings(chinese):
        faults.append("its listings must be the English ones, apart from comments and strings")
    if _structure(english) != _structure(chinese):
        faults.append("its headings, table rows and <details> must match the English ones")
    return faults


def _listings(text: str) -> list[object]:
    """A listing of no language shows output, which is translated."""
    found = _LISTING.findall(text)
    return [kind not in ("", "text") and skeleton(code, kind == "cpp") for kind, code in found]


def _structure(text: str) -> list[str]:
    return re.findall(r"^#+ |^\||</?details>", _LISTING.sub("", text), re.MULTILINE)
