"""From lines to rows of cells, for ID files and rosters alike."""

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import mode
from typing import NamedTuple

from ascend_sim.datasets.integers import MISSING, is_number
from ascend_sim.datasets.lines import shown
from ascend_sim.i18n import tr

TITLE_ROWS = 50
# In order of preference when two fit equally well: cells hold commas more often than tabs.
SEPARATORS = "\t;,|\uff0c\uff1b"
_SEP_LINE = re.compile(r'"?sep=([^"\w])"?[,;\t ]*', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str
    after_blank: bool
    hides_rows: bool = False  # a quoted cell runs over lines that look like rows themselves

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_rows(lines: list[str], is_header: Callable[[Row], bool], default: str) -> Iterator[Row]:
    """Split at the separator that sets a heading apart, or else divides the rows most evenly."""
    if declared := _SEP_LINE.fullmatch(lines[0]):
        return _split(["", *lines[1:]], declared[1])
    samples = {separator: first_rows(lines, separator) for separator in SEPARATORS}

    def merit(separator: str) -> tuple[bool, bool, int]:
        rows = samples[separator]
        width = mode(len(row.cells) for row in body(rows)) if rows else 0
        even = sum(len(row.cells) == width > 1 for row in rows)
        headed = any(len(row.cells) > 1 and is_header(row) for row in rows[:TITLE_ROWS])
        return headed and even > 0, headed, even

    best = max(samples, key=merit)
    settled, headed, even = merit(best)
    # Under a lone heading, semicolons and the like belong to the cells.
    is_lone = any(len(row.cells) == 1 and is_header(row) for row in samples[best][:TITLE_ROWS])
    is_split = any(len(row.filled) > 1 for row in samples[best])
    fits = settled or ((headed or even) and not (is_lone and is_split))
    return _split(lines, best if fits else default)


def first_rows(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    # A fault may come of trying the wrong separator. A real one is met again in the full reading.
    with suppress(ValueError):
        rows.extend(islice(_split(lines, separator), 3 * TITLE_ROWS))
    return rows


def body(rows: list[Row]) -> list[Row]:
    """The last third of the first rows, which lies below any title."""
    return rows[-max(1, len(rows) // 3) :]


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if '"' in cell and _QUOTED.fullmatch(cell) else cell


def _hides_rows(cells: list[str], text: str, separator: str) -> bool:
    """Whether two stray quotes, as in `"cheap tv` and `monitor 27"`, explain this row as well."""
    spanning = next((i for i, cell in enumerate(cells) if "\n" in cell), 0)
    before, after = cells[:spanning], cells[spanning + 1 :]
    first, *middle, last = (line.split(separator) for line in text.split("\n"))
    is_padded = separator == "\t" or separator + " " in _QUOTED.sub("", text)

    def fit(head: list[str], tail: list[str]) -> bool:
        """Whether one line starts, and another ends, as the row does around its quotes."""
        if min(len(head), len(tail)) < len(cells):
            return len(head) > 1 and spanning > 0 and is_number(cells[0]) and is_number(head[0])
        pairs = [*zip(before, head, strict=False), *zip(after[::-1], tail[::-1], strict=False)]
        pairs = [(a.strip(), b.strip()) for a, b in pairs]
        is_even = len(head) == len(tail) == len(cells)
        if any(is_number(a) and is_number(b) and (is_even or len(a) == len(b)) for a, b in pairs):
            return True
        # Prose has a space after a comma, and only a writer that knows the rules doubles a quote.
        is_prose = any('""' in p or (p[:1] == " " and not is_padded) for p in head + tail)
        is_unlike = all(has_digit(a) and not (has_digit(b) or _is_gap(b)) for a, b in pairs)
        return not (is_prose or is_unlike)

    return fit(last, first) or any(fit(line, line) for line in middle)


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_gap(cell: str) -> bool:
    return not cell or cell.casefold() in MISSING


def _split(lines: list[str], separator: str) -> Iterator[Row]:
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
                    raise csv.Error
                cells = [unquoted(cell.strip()) for cell in literal]
            hides_rows = end > start + 1 and _hides_rows(cells, text, separator)
            cells = list(map(str.strip, cells))
            if is_filled := any(cells):
                yield Row(start + 1, cells, text, after_blank, hides_rows)
            start, after_blank = end, not is_filled
    except csv.Error:
        if '"' not in lines[start]:
            raise ValueError(
                tr(
                    "line {line} has a cell of more than {most:,} characters. Put one entry on "
                    "each line.",
                    line=start + 1,
                    most=csv.field_size_limit(),
                )
            ) from None
        raise ValueError(
            tr(
                "line {line} has an unclosed quote: {text}. Close it at the end of the cell, and "
                'write a quote inside a cell twice ("").',
                line=start + 1,
                text=shown(lines[start]),
            )
        ) from None
