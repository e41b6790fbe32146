"""Reckon how long each lesson takes to read, at 100 words and 8 lines of code a minute."""

from __future__ import annotations

import re
from pathlib import Path

from nbformat import NotebookNode
from notebook_files import read

WORDS_A_MINUTE, LINES_A_MINUTE = 100, 8
MOST_MINUTES = 40
OPTIONAL_SECTIONS = ("Going further", "On the real chip")

_LISTING = re.compile(r"^```.*?\n(.*?)^```", re.MULTILINE | re.DOTALL)


def core_minutes(lesson: NotebookNode) -> float:
    """All but the optional sections. A listing in the prose counts as code."""
    words = lines = 0
    section = ""
    for cell in lesson.cells:
        prose, code = "", cell.source
        if cell.cell_type == "markdown":
            prose, code = _LISTING.sub("", cell.source), "".join(_LISTING.findall(cell.source))
            if heading := re.match(r"## (.*)", prose):
                section = heading[1]
        if not section.startswith(OPTIONAL_SECTIONS):
            words += len(prose.split())
            lines += sum(bool(line.strip()) for line in code.splitlines())
    return words / WORDS_A_MINUTE + lines / LINES_A_MINUTE


if __name__ == "__main__":
    for path in sorted(Path(__file__).resolve().parents[1].glob("notebooks/*.ipynb")):
        print(f"{core_minutes(read(path)):5.1f}  {path.stem}")
