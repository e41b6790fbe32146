"""Take the cells of one column out of a table or a plain list."""

import difflib
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ascend_sim.datasets.headers import find_header, is_id_name, is_usual_name, positions_of
from ascend_sim.datasets.keys import Column, damage, is_number
from ascend_sim.datasets.lines import shown
from ascend_sim.datasets.tables import TITLE_ROWS, Row, first_rows, read_rows, unquoted

_TOTAL = re.compile(r"((grand |sub)?totals?|sum|合计|总计|小计)[:\uff1a]?", re.IGNORECASE)
_AMOUNT = re.compile(r"(-?[0-9]{1,30})(?:[.,]00?)?")
_SEVERAL_NUMBERS = re.compile(r"\[?-?[0-9.]++(?:(?:[,;|\s\uff0c]++|::)-?[0-9.]++)++[,;\]]?")


def read_list(lines: list[str], doubts: list[str]) -> Column:
    """Read a `.txt` file: one ID to a line, and no header."""
    column = Column.of(enumerate((unquoted(line.strip()) for line in lines), 1))
    start = next((i for i, cell in enumerate(column.cells) if not cell.startswith("# ")), 0)
    bare = [cell.rstrip(",;") for cell in column.cells[start:]]
    if all(map(is_number, bare)):  # among words, a line with # is an ID like any other
        column = Column(bare, column.places[start:])
    _refuse_several_to_a_line(column)
    for separator in "\t;,":
        rows = first_rows(lines, separator)
        body = rows[len(rows) // 2 :]
        is_even = len({len(row.cells) for row in body}) == 1
        # Names such as `Li, Lei` hold commas too, so a comma needs numbers beside it to count.
        is_table = separator == "\t" or all(any(map(is_number, row.cells)) for row in body)
        is_split = all(len(row.filled) > 1 and not damage(row.text.strip()) for row in body)
        if is_even and is_table and is_split:
            raise _several_columns(rows[find_header(rows, None)])
    if column.cells and is_id_name(column.cells[0]):
        doubts.append(
            f"{column.at(column.cells[0])}, read as an ID because a .txt file has no header. "
            f"If it is the header, pass column={column.cells[0]!r}."
        )
    return column


def read_column(lines: list[str], name: str | None, default: str, doubts: list[str]) -> Column:
    """Read the column called `name`, or the only one, from separated values."""

    def is_header(row: Row) -> bool:
        if name is not None:
            return bool(positions_of(name, row))
        is_top = not any(map(str.strip, lines[: row.line - 1])) and len(row.cells) == 1
        return is_top and is_usual_name(row.cells[0]) and any(lines[row.line : row.line + 1])

    rest = read_rows(lines, is_header, default)
    sample = list(islice(rest, 3 * TITLE_ROWS))
    if not sample:
        raise ValueError("every cell is empty. Save or export the IDs again.")
    header, *below = sample[find_header(sample, name) :]
    position = _only_column(header) if name is None else _named_column(name, header, sample)
    title, is_wide = header.cells[position], len(header.filled) > 1
    # pandas heads an unnamed series `,0`: that 0 is a name.
    is_indexed = not header.cells[0] and len(sample[-1].filled) > 1
    is_data = name is None and not is_wide and is_number(title) and not is_indexed
    rows = _even_rows(chain([header] * is_data, below, rest), header)
    if name is None:
        rows = _rows_of_one_column(rows, header, position)
    column, above, last = Column(), None, None
    for row in rows:
        if not (is_wide and row.cells == header.cells):  # two exports joined end to end
            column.add(row.line, row.cells[position])
            above, last = last, row
    if above and last and _TOTAL.fullmatch(last.filled[0]) and column.places[-1:] == [last.line]:
        _judge_totals_row(last, above, column, doubts)
    # Among numbers the name is the header of a second export; among words it is an ID.
    if not is_number(title) and title in column.cells:
        kept = [pair for pair in zip(column.places, column.cells, strict=True) if pair[1] != title]
        column = Column.of(kept) if kept and all(is_number(cell) for _, cell in kept) else column
    if name is None and not is_wide:
        _refuse_several_to_a_line(column)
        if not is_data and _looks_like_the_cells(title, column.cells[:20]):
            doubts.append(
                f"line {header.line}, {shown(title)}, was taken as the header but looks like an "
                "ID. If it is one, add a header above it or name the file .txt."
            )
    return column


def _named_column(name: str, header: Row, sample: list[Row]) -> int:
    found = positions_of(name, header)
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(
            f"the name {name!r} is doubled: line {header.line} has it in columns "
            f"{' and '.join(str(i + 1) for i in found)}. Rename all but one."
        )
    if all(map(is_number, header.filled)):
        cure = "That is data, so the file has no header. Leave out column=, or add a header."
    elif lower := next((row for row in sample if positions_of(name, row)), None):
        cure = f"If line {lower.line} is the header, delete the lines above."
    elif near := difflib.get_close_matches(name, header.filled, n=1):
        cure = f"Did you mean {near[0]!r}?"
    else:
        cure = "Pass one of those as column=."
    raise _refusal(f"there is no column {name!r}", header, cure)


def _only_column(header: Row) -> int:
    named = [i for i, cell in enumerate(header.cells) if cell]
    if len(named) > 1 + (header.cells[0] == "Unnamed: 0"):  # an index that pandas read back
        raise _several_columns(header)
    return named[-1]


def _rows_of_one_column(rows: Iterable[Row], header: Row, position: int) -> Iterator[Row]:
    """Pass rows on, refusing any other cell than the row numbers that pandas and R write."""
    first = None
    for count, row in enumerate(rows):
        others = row.cells[:position] + row.cells[position + 1 :]
        if position and count == 0 and others[0] in ("0", "1"):
            first = int(others[0])
        if first is not None and others[0] == str(first + count):
            del others[0]
        if any(others):
            cure = f"Pass column={header.cells[position]!r}, or name every column."
            raise _refusal("there are several columns and none was named", row, cure)
        yield row


def _even_rows(rows: Iterable[Row], header: Row) -> Iterator[Row]:
    """Pass rows on, refusing any whose cells might sit under the wrong names."""
    width, full = max(i for i, cell in enumerate(header.cells) if cell) + 1, len(header.cells)
    longer, some_end_empty = None, False
    for row in rows:
        count = len(row.cells)
        if count < width or (count != full and any(row.cells[width:])):
            raise _ragged(row, header)
        longer = longer or (row if count > full else None)
        some_end_empty |= count <= full and not row.cells[width - 1]
        yield row
    # Where rows may end in an empty cell, one extra separator could be anywhere in the row.
    if longer and some_end_empty:
        raise _ragged(longer, header)


def _ragged(row: Row, header: Row) -> ValueError:
    cure = "Put quotes round any cell that holds the separator, and name every column."
    if len(row.cells) < len(header.cells):
        cure = "Complete the line or delete it; if it is the last, the file may be cut short."
    problem = f"the rows are ragged: {len(header.cells)} wide on line {header.line}"
    return _refusal(f"{problem}, {len(row.cells)} on line {row.line}", row, cure)


def _several_columns(header: Row) -> ValueError:
    cure = f"Pass one of them, as in column={header.filled[0]!r}."
    if any(map(is_number, header.cells)):
        cure = "If those are not names, add a line of names above. Pass one as column=."
    return _refusal("there are several columns and none was named", header, cure)


def _refusal(problem: str, row: Row, cure: str) -> ValueError:
    cells = ", ".join(map(shown, row.cells[:50])) + ", ..." * (len(row.cells) > 50)
    if fault := damage(row.text.strip()):  # `1,234` splits into two cells
        cure += f" If {shown(row.text)} is one number, it {fault}"
    return ValueError(f"{problem}; line {row.line} has {cells}. {cure}")


def _judge_totals_row(last: Row, above: Row, column: Column, doubts: list[str]) -> None:
    label, (*cells, final) = last.filled[0], column.cells
    problem = f"line {last.line} starts with {shown(label)} and looks like a totals row"
    values = [int(found[1]) for found in map(_AMOUNT.fullmatch, column.cells) if found]
    is_sum = len(values) == len(column.cells) and sum(values[:-1]) == values[-1]
    is_under_numbers = all(map(is_number, cells if final == label else above.filled[:1]))
    if is_sum or is_under_numbers:
        raise ValueError(f"{problem}, not an ID. Delete that line.")
    if not label.islower():
        doubts.append(f"{problem}, but was read as data. If it is one, delete that line.")


def _refuse_several_to_a_line(column: Column) -> None:
    others = [cell for cell in column.cells if not is_number(cell)]
    if others and all(map(_SEVERAL_NUMBERS.fullmatch, others)):
        raise ValueError(
            f"{column.at(others[0])}, which is several numbers. Put one ID on each line, or save "
            "the table as CSV with a header and pass column=."
        )


def _looks_like_the_cells(title: str, cells: list[str]) -> bool:
    shapes = {re.sub("[0-9a-fA-F]+", "0", cell) for cell in [title, *cells]}
    is_alike = len(shapes) == 1 and len(title) in map(len, cells)
    return is_alike and any(map(str.isdigit, title)) and not all(map(is_number, cells))
