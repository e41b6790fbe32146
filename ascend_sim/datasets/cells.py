"""The cells of one column, with the place of each, so that a message can name it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ascend_sim.datasets.lines import shown
from ascend_sim.i18n import N_, Message

# How exports stop a spreadsheet from taking a cell for a number: ="007" or '007.
_SHIELDED = re.compile(r"""="(.*)"|'(-?[0-9]+)""", re.DOTALL)


@dataclass
class Column:
    """The non-empty cells of a column. A place is a line, or an index in an array."""

    cells: list[str] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    is_array: bool = False

    @classmethod
    def of(cls, cells: Iterable[tuple[int, str]], is_array: bool = False) -> "Column":
        column = cls(is_array=is_array)
        for place, cell in cells:
            cell = cell.strip()
            if cell[:1] in "='" and (shielded := _SHIELDED.fullmatch(cell)):
                cell = shielded[1] or shielded[2] or ""
            if cell:
                column.cells.append(cell)
                column.places.append(place)
        return column

    def at(self, cell: str) -> Message:
        place = self.places[self.cells.index(cell)]
        if self.is_array:
            return N_("index {index} has {cell}.", index=place, cell=shown(cell))
        return line_has(place, cell)


def line_has(line: int, text: str) -> Message:
    """How a message about one line starts."""
    return N_("line {line} has {text}.", line=line, text=shown(text))
