"""Take the cells of one column out of a table or a plain list."""

import difflib
import re
from collections.abc import Iterator
from itertools import islice

from ascend_sim.datasets.keys import INTEGER, Column, damage, is_number, shown
from ascend_sim.datasets.layout import (
    find_header,
    find_separator,
    first_rows,
    is_id_name,
    positions_of,
)
from ascend_sim.datasets.rows import Row, split_rows, unquoted

_SEP_LINE = re.compile(r'"?sep=([^"\w])"?[,;\t ]*', re.IGNORECASE)
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|合计|总计|小计)[:\uff1a]?", re.IGNORECASE)
_SEVERAL_NUMBERS = re.compile(r"\[?-?[0-9.]++(?:(?:[,;|\s\uff0c]++|::)-?[0-9.]++)++[,;\]]?")


def read_list(lines: list[str], doubts: list[str]) -> Column:
    """Read a `.txt` file: one ID to a line, and no header."""
    column = Column()
    for number, line in enumerate(lines, 1):
        column.add(number, unquoted(line.strip()))
    cells = column.cells
    comments = next((i for i, cell in enumerate(cells) if not cell.startswith("# ")), 0)
    if all(map(is_number, cells[comments:])):  # among words, a line with # is an ID like any other
        del cells[:comments], column.places[:comments]
    elif all(is_number(cell.rstrip(",;")) for cell in cells[comments:]):
        column.cells = [cell.rstrip(",;") for cell in cells[comments:]]
        del column.places[:comments]
    _refuse_several_to_a_line(column)
    for separator in "\t;,":
        rows = first_rows(lines, separator)
        body = rows[len(rows) // 2 :]
        widths = {len(row.cells) for row in body}
        is_even = len(widths) == 1 and all(len(row.filled) > 1 for row in body)
        # Names such as `Li, Lei` hold commas too, so a comma needs numbers beside it to count.
        is_table = separator == "\t" or all(any(map(is_number, row.cells)) for row in body)
        if is_even and is_table and not any(damage(lines[row.line - 1].strip()) for row in body):
            raise ValueError(_several_columns(rows[find_header(rows, None)]))
    if column.cells and is_id_name(column.cells[0]):
        doubts.append(
            f"{column.at(column.cells[0])}, read as an ID because a .txt file has no header. "
            f"If it is the header, pass column={column.cells[0]!r}."
        )
    return column


def read_column(lines: list[str], name: str | None, default: str, doubts: list[str]) -> Column:
    """Read the column called `name`, or the only one, from separated values."""
    if declared := _SEP_LINE.fullmatch(lines[0]):
        separator, lines = declared[1], ["", *lines[1:]]
    else:
        separator = find_separator(lines, name, default)
    sample = first_rows(lines, separator)
    if not sample:
        next(split_rows(lines, separator), None)  # raises if a fault emptied the sample
        raise ValueError("every cell is empty. Save or export the IDs again.")
    start = find_header(sample, name)
    header = sample[start]
    if len(sample) == start + 1 or (name is not None and not positions_of(name, header.cells)):
        next(islice(split_rows(lines, separator), len(sample), None), None)  # as above
    if name is None:
        position = _only_column(header, sample[start + 1 :], lines)
    else:
        position = _named_column(name, header, sample)
    has_header = name is not None or len(header.filled) > 1 or not _is_data(header, sample)
    rows = islice(split_rows(lines, separator), start + has_header, None)
    column = _collect(_even_rows(rows, header, lines), header, position, name is None, doubts)
    title = header.cells[position]
    if has_header and title in column.cells:
        _drop_repeated_name(column, title)
    if len(header.filled) == 1 and name is None:
        _refuse_several_to_a_line(column)
        if has_header and _looks_like_the_cells(title, column.cells[:20]):
            doubts.append(
                f"line {header.line}, {shown(title)}, was taken as the header but looks like an "
                "ID. If it is one, add a header above it or name the file .txt."
            )
    return column


def _is_data(top: Row, sample: list[Row]) -> bool:
    # pandas heads an unnamed series `,0`: that 0 is a name.
    is_indexed = not top.cells[0] and len(sample[-1].filled) > 1
    return is_number(top.filled[0]) and not is_indexed


def _named_column(name: str, header: Row, sample: list[Row]) -> int:
    found = positions_of(name, header.cells)
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(
            f"the name {name!r} is doubled: line {header.line} has it in columns "
            f"{' and '.join(str(i + 1) for i in found)}. Rename all but one."
        )
    problem = f"there is no column {name!r}; line {header.line} has {_listed(header)}."
    if all(map(is_number, header.filled)):
        cure = "Leave out column=." if len(header.filled) == 1 else "Add a line of column names."
        raise ValueError(f"{problem} That is data, so the file has no header. {cure}")
    if lower := next((row for row in sample if positions_of(name, row.cells)), None):
        raise ValueError(f"{problem} If line {lower.line} is the header, delete the lines above.")
    near = difflib.get_close_matches(name, header.filled, n=1)
    cure = f"Did you mean {near[0]!r}?" if near else "Pass one of those as column=."
    raise ValueError(f"{problem} {cure}")


def _only_column(header: Row, below: list[Row], lines: list[str]) -> int:
    named = [i for i, cell in enumerate(header.cells) if cell]
    if len(named) == 2 and header.cells[0] == "Unnamed: 0":  # an index that pandas read back
        del named[0]
    if len(named) > 1:
        raise ValueError(_several_columns(header) + _split_number(header, lines))
    return named[0]


def _several_columns(header: Row) -> str:
    problem = f"there are several columns and none was named; line {header.line} has"
    if any(map(is_number, header.cells)):
        cure = "If those are not names, add a line of names above. Pass one as column=."
    else:
        cure = f"Pass one of them, as in column={header.filled[0]!r}."
    return f"{problem} {_listed(header)}. {cure}"


def _listed(header: Row) -> str:
    names = header.filled
    more = f" and {len(names) - 50:,} more" if len(names) > 50 else ""
    return ", ".join(map(shown, names[:50])) + more


def _split_number(row: Row, lines: list[str]) -> str:
    text = lines[row.line - 1].strip()
    fault = damage(text)
    return f" If {shown(text)} is one number, it {fault}" if fault else ""


def _even_rows(rows: Iterator[Row], header: Row, lines: list[str]) -> Iterator[Row]:
    """Pass rows on, refusing any whose cells might sit under the wrong names."""
    width = max(i for i, cell in enumerate(header.cells) if cell) + 1
    longer = None
    some_fit = some_end_empty = False
    for row in rows:
        count = len(row.cells)
        if count < width or (count != len(header.cells) and any(row.cells[width:])):
            raise ValueError(_ragged(row, header, lines))
        if count > len(header.cells):
            longer = longer or row
        else:
            some_fit = True
            some_end_empty |= not row.cells[width - 1]
        yield row
    # Where rows may end in an empty cell, one extra separator could be anywhere in the row.
    if longer and some_fit and some_end_empty:
        raise ValueError(_ragged(longer, header, lines))


def _ragged(row: Row, header: Row, lines: list[str]) -> str:
    count, expected = len(row.cells), len(header.cells)
    if count < expected:
        cure = "Complete the line or delete it; if it is the last, the file may be cut short."
    else:
        cure = "Put quotes round any cell that holds the separator, and name every column."
    return (
        f"the rows are ragged: line {row.line} has {count} cell{'s' * (count != 1)} and line "
        f"{header.line} has {expected}: {shown(lines[row.line - 1])}. {cure}"
        + _split_number(row, lines)
    )


def _collect(
    rows: Iterator[Row], header: Row, position: int, alone: bool, doubts: list[str]
) -> Column:
    column = Column()
    is_wide = len(header.filled) > 1
    above = row = None
    first_number = None
    for count, current in enumerate(rows):
        if is_wide and current.cells == header.cells:  # two exports joined end to end
            continue
        above, row = row, current
        column.add(row.line, row.cells[position])
        if alone and len(row.cells) > 1:
            others = row.cells[:position] + row.cells[position + 1 :]
            if position and count == 0 and others[0] in ("0", "1"):
                first_number = int(others[0])
            if first_number is not None and others[0] == str(first_number + count):
                del others[0]  # the row numbers that pandas and R write
            if any(others):
                raise ValueError(
                    f"there are several columns and none was named: line {row.line} has "
                    f"{_listed(row)}. Pass column={header.cells[position]!r}, or give the "
                    f"column that you want a name on line {header.line}."
                )
    if row and above and _TOTAL.fullmatch(row.filled[0]):
        _judge_totals_row(row, above, column, doubts)
    return column


def _judge_totals_row(last: Row, above: Row, column: Column, doubts: list[str]) -> None:
    if not column.places or column.places[-1] != last.line:
        return
    label, (*cells, final) = last.filled[0], column.cells
    problem = f"line {last.line} starts with {shown(label)} and looks like a totals row"
    is_sum = all(INTEGER.fullmatch(cell) and len(cell) < 30 for cell in column.cells) and (
        sum(int(re.split("[.,]", cell)[0]) for cell in cells) == int(re.split("[.,]", final)[0])
    )
    under_numbers = all(map(is_number, cells)) if final == label else False
    if is_sum or under_numbers or (final != label and is_number(above.filled[0])):
        raise ValueError(f"{problem}, not an ID. Delete that line.")
    if not label.islower():
        doubts.append(f"{problem}, but was read as data. If it is one, delete that line.")


def _drop_repeated_name(column: Column, title: str) -> None:
    """Among numbers the name is the header of a second export; among words it is an ID."""
    kept = [i for i, cell in enumerate(column.cells) if cell != title]
    if kept and not is_number(title) and all(is_number(column.cells[i]) for i in kept):
        column.cells = [column.cells[i] for i in kept]
        column.places = [column.places[i] for i in kept]


def _refuse_several_to_a_line(column: Column) -> None:
    several = []
    for cell in column.cells:
        if not is_number(cell):
            if not _SEVERAL_NUMBERS.fullmatch(cell):
                return
            several.append(cell)
    if several:
        raise ValueError(
            f"{column.at(several[0])}, which is several numbers. Put one ID on each line, or save "
            "the table as CSV with a header and pass column=."
        )


def _looks_like_the_cells(title: str, cells: list[str]) -> bool:
    def shape(cell: str) -> str:
        return re.sub("[0-9a-fA-F]+", "0", cell)

    if not any(map(str.isdigit, title)) or all(map(is_number, cells)):
        return False
    return len(title) in map(len, cells) and all(shape(cell) == shape(title) for cell in cells)
