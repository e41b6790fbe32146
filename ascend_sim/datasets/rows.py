"""From lines of text to rows of cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from ascend_sim.datasets.keys import shown

_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


class Row(NamedTuple):
    line: int
    cells: list[str]
    after_blank: bool

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def split_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """Yield the rows that hold anything, their cells stripped of padding."""
    # Strict mode refuses padding after a quote, so quotes are checked here instead. The extra
    # line is swallowed by a quote that is never closed, which gives that quote away.
    source = chain((line + "\n" for line in lines), ["\n"])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    mark = re.escape(separator)
    field = rf' *+(?:{_QUOTED.pattern}[^\S{mark}]*+|(?!")[^{mark}\n]*+)'
    well_quoted = re.compile(rf"{field}(?:{mark}{field})*+").fullmatch
    start, after_blank = 0, False
    try:
        for cells in reader:
            end = reader.line_num
            text = "\n".join(lines[start:end])
            if '"' in text and not well_quoted(text):
                # Quotes inside a cell, as in `"Heroes" live`, are part of its text.
                literal = text.split(separator)
                if end > start + 1 or len(literal) != len(cells):
                    raise ValueError(_bad_quote(lines, start))
                cells = [unquoted(cell.strip()) for cell in literal]
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield Row(start + 1, cells, after_blank)
            start, after_blank = end, not any(cells)
    except csv.Error:
        if '"' in lines[start]:
            raise ValueError(_bad_quote(lines, start)) from None
        raise ValueError(
            f"line {start + 1} has a cell of more than {csv.field_size_limit():,} characters. "
            "Put one ID on each line."
        ) from None


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _bad_quote(lines: list[str], index: int) -> str:
    return (
        f"line {index + 1} has an unclosed quote: {shown(lines[index])}. Close it at the end of "
        'the cell, and write a quote inside a cell twice ("").'
    )
