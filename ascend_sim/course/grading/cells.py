"""A notebook as its cells' text, and what can be told from that text without running it."""

import json
import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from ascend_sim.course import cpp_cells
from ascend_sim.course.file_names import printable
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.defects import Defect, Unusable
from ascend_sim.course.origins import code_digest
from ascend_sim.decoding import decode_text

_CHECK = re.compile(
    r"""^[^#\n]*?\bcheck\(\s*["'](\d\d\.\d+)["']\s*(?:,\s*(?:answer\s*=\s*)?(\w+)\s*[,)])?""",
    re.MULTILINE,
)
_HEADING = re.compile(r"^#{1,4} +(\d\d\.\d+)\b", re.MULTILINE)
_SECTION = re.compile(r"^## ", re.MULTILINE)
_FUNCTION = re.compile(r"^def (\w+)\(", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:[ \t]*(?:def|class) +(\w+)|(\w+) *=(?!=))", re.MULTILINE)


@dataclass(frozen=True)
class NotebookCell:
    """`number` counts the code cells from 1, as Run All does. Text has none."""

    source: str
    number: int | None = None
    tags: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        return code_digest(self.source)

    @cached_property
    def is_compiled(self) -> bool:
        return cpp_cells.is_compiled(self.source)

    @cached_property
    def _is_python(self) -> bool:
        return bool(self.number) and not cpp_cells.holds_cpp(self.source)

    @cached_property
    def checks(self) -> list[tuple[str, str]]:
        """The exercise and the answer's name, if it is a plain name, of each call of `check`."""
        return _CHECK.findall(self.source) if self._is_python else []

    @cached_property
    def headings(self) -> list[str]:
        """The exercises whose statements start here."""
        return [] if self.number else _HEADING.findall(self.source)

    @cached_property
    def inert_functions(self) -> list[str]:
        """Those in a text cell, which a slip of the keyboard makes of a code cell."""
        if self.number or "```" in self.source:
            return []
        return (cpp_cells.functions_in if self.is_compiled else _FUNCTION.findall)(self.source)

    @cached_property
    def names(self) -> set[str]:
        """What it appears to define. No parser is used, as the cell may have a syntax error."""
        if self.number and self.is_compiled:
            return set(cpp_cells.functions_in(self.source))
        return {a or b for a, b in _DEFINITION.findall(self.source)} if self._is_python else set()


def read_cells(content: bytes) -> tuple[NotebookCell, ...]:
    """Forgives all that does not touch the cells' text: encoding, kernel, outputs, ids."""
    if not content.strip():
        raise Unusable(Defect.EMPTY)
    try:
        listed = json.loads(decode_text(content))["cells"]
        if len(listed) > limits.CELLS:
            raise Unusable(Defect.TOO_MANY_CELLS, count=len(listed), limit=limits.CELLS)
        cells: list[NotebookCell] = []
        count = 0
        for cell in listed:
            source = "".join(cell.get("source") or "").replace("\r\n", "\n")
            source = printable(source).lstrip("\ufeff")
            is_code = cell["cell_type"] == "code" and bool(source.strip())
            count += is_code
            metadata = cell.get("metadata")
            tags = metadata.get("tags") if isinstance(metadata, dict) else None
            tags = tuple(map(str, tags)) if isinstance(tags, list) else ()
            cells.append(NotebookCell(source, count if is_code else None, tags))
    except (ValueError, RecursionError):
        raise Unusable(Defect.NOT_JSON) from None
    except (KeyError, TypeError, AttributeError):
        raise Unusable(Defect.NOT_A_NOTEBOOK) from None
    if sum(len(cell.source) for cell in cells if cell.number) > limits.CODE_CHARACTERS:
        raise Unusable(Defect.TOO_MUCH_CODE, limit=limits.CODE_CHARACTERS)
    return tuple(cells)


def exercises_in(cells: tuple[NotebookCell, ...]) -> set[str]:
    """The ids of those that have a statement or a check."""
    return {name for cell in cells for name in (*cell.headings, *dict(cell.checks))}


def excerpt(cells: tuple[NotebookCell, ...], ids: Container[str]) -> list[int]:
    """The indexes of the cells that stay if all other exercises are taken out."""
    kept, is_wanted = [], True
    for index, cell in enumerate(cells):
        if not cell.number and _SECTION.search(cell.source):
            is_wanted = all(name in ids for name in cell.headings)
        kept += [index] * is_wanted
    return kept


def code_of(cells: tuple[NotebookCell, ...]) -> tuple[str, ...]:
    return tuple(cell.digest for cell in cells if cell.number)


def code_text(cells: tuple[NotebookCell, ...]) -> str:
    return "\n".join(cell.source for cell in cells if cell.number)
