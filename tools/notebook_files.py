"""The saved form of a notebook, and the exercise copy of a solution."""

from __future__ import annotations

import copy
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from translating.pieces import digests

from ascend_sim.course import cpp_cells

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
STUBS = {
    "en": "raise NotImplementedError  # replace this line with your code",
    "zh": "raise NotImplementedError  # 请把这一行换成你的代码",
}
STUB = STUBS["en"]
CPP_BEGIN, CPP_END = "// BEGIN SOLUTION", "// END SOLUTION"

_MARKER = re.compile(r"(\s*)[#/*]+\s*(BEGIN|END)\s+SOLUTION", re.IGNORECASE)
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def read(path: Path) -> NotebookNode:
    return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)


def tidied(notebook: NotebookNode) -> NotebookNode:
    """A copy without anything that differs from one run, editor or machine to the next."""
    notebook = copy.deepcopy(notebook)
    notebook.metadata = nbformat.from_dict(_METADATA)
    notebook.nbformat_minor = 5
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    # An id made from the text survives a trip through an editor that invents its own.
    ids = digests(cell.source for cell in notebook.cells)
    for cell, digest in zip(notebook.cells, ids, strict=True):
        cell.id = digest
        cell.metadata = {key: v for key, v in cell.metadata.items() if key == "tags" and v}
        if cell.cell_type == "code":
            cell.outputs = _tidied_outputs(cell.outputs)
    return notebook


def _tidied_outputs(outputs: list[NotebookNode]) -> list[NotebookNode]:
    kept: list[NotebookNode] = []
    for output in outputs:
        data = output.get("data", {})
        # Without its kernel a widget shows only an error, and its plain text is a long repr.
        if data.pop(_WIDGET_VIEW, None) is not None and set(data) <= {"text/plain"}:
            continue
        if "text/plain" in data and len(data) > 1:
            data["text/plain"] = re.sub(r" at 0x[0-9a-fA-F]+", "", data["text/plain"])
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    for stream in (output for output in kept if output.output_type == "stream"):
        # %%writefile says whether an earlier run left the file.
        stream.text = re.sub(r"\AOverwriting (?=\S+\n\Z)", "Writing ", stream.text)
    return kept


def exercise_from(solution: NotebookNode, language: str = "en") -> NotebookNode:
    """The learner's copy: no outputs, no cells tagged `solution`, a stub for each answer."""
    exercise = copy.deepcopy(solution)
    exercise.cells = [c for c in exercise.cells if "solution" not in c.metadata.get("tags", [])]
    for cell in exercise.cells:
        if cell.cell_type == "code":
            cell.source = _without_answers(cell.source, language)
            cell.outputs, cell.execution_count = [], None
    return tidied(exercise)


def _without_answers(source: str, language: str) -> str:
    kept: list[str] = []
    inside = False
    in_cpp = cpp_cells.holds_cpp(source)
    begin, end = (CPP_BEGIN, CPP_END) if in_cpp else (BEGIN, END)
    stub = (cpp_cells.STUBS if in_cpp else STUBS)[language]
    for number, line in enumerate(source.split("\n"), 1):
        if marker := _MARKER.match(line):
            # A misspelt or unpaired marker would publish the answer.
            expected = end if inside else begin
            if line.strip() != expected:
                raise ValueError(f"expected {expected!r} on line {number} of this cell:\n{source}")
            if not inside:
                kept.append(marker[1] + stub)
            inside = not inside
        elif not inside:
            kept.append(line)
    if inside:
        raise ValueError(f"{end!r} is missing from this cell:\n{source}")
    return "\n".join(kept)
