"""Take the cells of one column out of a table or a plain list."""

import difflib
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ascend_sim.datasets.cells import Column, line_has
from ascend_sim.datasets.doubts import (
    UNLIKE_THE_OTHERS,
    doubts_about_ends,
    doubts_about_lines,
    is_note,
)
from ascend_sim.datasets.headers import (
    are_codes,
    find_header,
    is_second_header,
    is_usual_name,
    names_in,
    positions_of,
    reads_as_header,
)
from ascend_sim.datasets.integers import damage, is_number
from ascend_sim.datasets.lines import shown
from ascend_sim.datasets.printouts import Printout
from ascend_sim.datasets.tables import (
    TITLE_ROWS,
    Row,
    first_rows,
    has_digit,
    read_rows,
    unquoted,
)
from ascend_sim.datasets.totals import LABEL, judge_totals
from ascend_sim.i18n import N_, Message, listed, tr

_SEVERAL_NUMBERS = re.compile(r"\[? *-?[\d.]++(?:(?:[,;|\s\uff0c\uff1b、]++|::)-?[\d.]++)++[,;\]]?")
_NONE_NAMED = N_("there are several columns and none was named")
_MAY_BE_HEADER = N_(
    "It was read as an ID, but may be the header. If it is the header, pass column={name!r}."
)
_MAY_BE_ID = N_(
    "It was taken as the header, but may be an ID. If it is an ID, add a header above it. If it "
    "is the header, pass column={name!r}."
)


def read_list(lines: list[str], doubts: list[Message]) -> Column:
    """Read a `.txt` file: one ID to a line, and no header."""
    column = Column.of(enumerate(map(unquoted, map(str.strip, lines)), 1))
    start = next((i for i, cell in enumerate(column.cells) if not cell.startswith("# ")), 0)
    # Among words, a line with # is an ID like any other.
    if start and all(map(is_number, column.cells[start:])):
        column = Column(column.cells[start:], column.places[start:])
    _refuse_several_to_a_line(column)
    for separator in "\t;,":
        rows = first_rows(lines, separator)
        body = rows[len(rows) // 2 :]
        is_even = len({len(row.cells) for row in body}) == 1
        # Names such as `Li, Lei` hold commas too, so a comma needs numbers beside it to count.
        is_table = separator == "\t" or all(any(map(is_number, row.cells)) for row in body)
        is_split = all(len(row.filled) > 1 and not _is_one_number(row) for row in body)
        if is_even and is_table and is_split:
            raise _several_columns(rows[find_header(rows, None)])
    first, *below = column.cells[:TITLE_ROWS] or [""]
    if _is_pandas_header(first, below) or reads_as_header(first, below):
        doubts.append(column.at(first) + _MAY_BE_HEADER.given(name=first))
    totals = [
        Row(place, [cell], cell, False)
        for place, cell in zip(column.places, column.cells, strict=True)
        if LABEL.match(cell)
    ]
    doubts += judge_totals(totals, [], column) or doubts_about_lines(column, title=None)
    return column


def read_column(
    printout: Printout, name: str | None, default: str, doubts: list[Message]
) -> Column:
    """Read the column called `name`, or the only one, from a table."""
    lines = printout.lines

    def is_header(row: Row) -> bool:
        if name is not None:
            return bool(positions_of(name, row))
        is_top = not any(map(str.strip, lines[: row.line - 1])) and len(row.cells) == 1
        return is_top and is_usual_name(row.cells[0]) and any(lines[row.line : row.line + 1])

    rest = _noting_hidden_rows(printout.rows() or read_rows(lines, is_header, default), doubts)
    sample = list(islice(rest, 3 * TITLE_ROWS))
    if not sample:
        raise ValueError(tr("every cell is empty. Save or export the IDs again."))
    marked = [i for i, row in enumerate(sample) if row.line == printout.header_line]
    start = marked[0] if marked and printout.split else find_header(sample, name)
    header, *below = sample[start:]
    position = _only_column(header) if name is None else _named_column(name, header, sample)
    title, is_wide = header.cells[position], len(header.filled) > 1
    # pandas heads an unnamed series `,0`: that 0 is a name.
    is_indexed = not header.cells[0] and len(sample[-1].filled) > 1
    is_data = name is None and not is_wide and not is_indexed and _holds_numbers(title)
    if lost := next((row for row in sample[:start] if below and _alike(row, below[0])), None):
        doubts.append(
            line_has(lost.line, lost.text)
            + N_(
                "It looks like data, but was skipped because the header is on line {line}. If it "
                "is data, move the header to the top.",
                line=header.line,
            )
        )
    rows = _even_rows(chain([header] * is_data, below, rest), header)
    if name is None and len(header.cells) > 1:
        rows = _rows_of_one_column(rows, header, position)
    column = _gather(rows, header, position, doubts)
    if name is None and not is_wide:
        _refuse_several_to_a_line(column)
        cells, is_sure = column.cells[is_data:TITLE_ROWS], marked == [start] and printout.is_headed
        if is_data and _is_pandas_header(title, cells):
            doubts.append(line_has(header.line, title) + _MAY_BE_HEADER.given(name=title))
        elif not (is_data or is_indexed or is_sure or reads_as_header(title, cells)):
            doubts.append(line_has(header.line, title) + _MAY_BE_ID.given(name=title))
    if not is_wide:
        doubts += doubts_about_lines(column, title)
    elif is_second_header(below) and not is_number(cell := below[0].cells[position]) and cell:
        doubt = N_("It was read as data, but may be a second header. If it is one, delete it.")
        doubts.append(line_has(below[0].line, below[0].text) + doubt)
    else:
        doubts += doubts_about_ends(column, title)
    return column


def _noting_hidden_rows(rows: Iterable[Row], doubts: list[Message]) -> Iterator[Row]:
    hiding = []
    for row in rows:
        if row.hides_rows:
            hiding.append(row)
        yield row
    for row in hiding[:3]:
        doubts.append(
            N_(
                "line {first} opens a quote that closes on line {last}, so these {count:,} lines "
                "were read as one row, though they look like several. If they are, remove those "
                "quotes, or quote each such cell and write its own quote twice.",
                first=row.line,
                last=row.line + row.text.count("\n"),
                count=1 + row.text.count("\n"),
            )
        )


def _gather(rows: Iterable[Row], header: Row, position: int, doubts: list[Message]) -> Column:
    """The column's cells, without the header that each of several joined exports brings."""
    names, is_wide = names_in(header), len(header.filled) > 1
    cells, places, totals, above, last = [], [], [], header, header
    for row in rows:
        cell = row.cells[position]
        if is_wide and cell.casefold() in names:
            again = names_in(row)
            if again == names:
                continue
            if sorted(again) == sorted(names):
                fault = N_("That is the header in another order. Load each joined file by itself.")
                raise ValueError(str(line_has(row.line, row.text) + fault))
        if cell:
            cells.append(cell)
            places.append(row.line)
            above, last = last, row
            if LABEL.match(row.cells[0] or row.filled[0]):
                totals.append(row)
    column, title = Column.of(zip(places, cells, strict=True)), header.cells[position]
    is_alone = is_wide and last.filled == column.cells[-1:] and len(above.filled) > 1
    others = column.cells[: max(1, len(column.cells) - 3)][:TITLE_ROWS]
    if is_alone and is_note(last.filled[0]) and not any(map(is_note, others)):
        doubts.append(line_has(last.line, last.text) + UNLIKE_THE_OTHERS)
    if not is_wide and not is_number(title) and title in column.cells:
        kept = [pair for pair in zip(column.places, column.cells, strict=True) if pair[1] != title]
        rest = [cell for _, cell in kept[:TITLE_ROWS]]
        if are_codes(rest) and reads_as_header(title, rest):
            column = Column.of(kept)
        else:
            doubts.append(
                column.at(title)
                + N_("It repeats the header, but was read as an ID. If it is not an ID, delete it.")
            )
    if column.cells:
        doubts += judge_totals(totals, [row for row in (above, last) if row is not header], column)
    return column


def _is_pandas_header(first: str, below: list[str]) -> bool:
    """pandas heads an unnamed column `0`, which stands out only above IDs of one length."""
    lengths = set(map(len, below))
    return first == "0" and len(below) > 2 and len(lengths) == 1 and min(lengths) > 3


def _alike(row: Row, data: Row) -> bool:
    """Whether a row has numbers and codes just where a row of data has them."""

    def kinds(row: Row) -> list[tuple[bool, bool]]:
        return [(is_number(cell), has_digit(cell) and " " not in cell) for cell in row.filled]

    is_comment = row.cells[0].startswith(("#", "//"))
    return kinds(row) == kinds(data) and any(map(any, kinds(row))) and not is_comment


def _holds_numbers(cell: str) -> bool:
    return is_number(cell) or bool(_SEVERAL_NUMBERS.fullmatch(cell))


def _is_one_number(row: Row) -> bool:
    """`1,234` is one, and `1,0` is two."""
    return is_number(row.text.strip()) and not re.fullmatch(r".*,00?", row.text.strip())


def _named_column(name: str, header: Row, sample: list[Row]) -> int:
    found = positions_of(name, header)
    if len(found) == 1:
        return found[0]
    if found:
        numbers = [str(i + 1) for i in found]
        raise ValueError(
            tr(
                "the name {name!r} is doubled: line {line} has it in columns {others} and {last}. "
                "Rename all but one.",
                name=name,
                line=header.line,
                others=listed(numbers[:-1]),
                last=numbers[-1],
            )
        )
    if all(map(is_number, header.filled)):
        cure = N_("That is data, so the file has no header. Leave out column=, or add a header.")
    elif lower := next((row for row in sample if positions_of(name, row)), None):
        cure = N_("If line {line} is the header, delete the lines above.", line=lower.line)
    elif near := difflib.get_close_matches(name, header.filled, n=1):
        cure = N_("Did you mean {name!r}?", name=near[0])
    else:
        cure = N_("Pass one of those as column=.")
    raise _refusal(N_("there is no column {name!r}", name=name), header, cure)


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
            cure = N_("Pass column={name!r}, or name every column.", name=header.cells[position])
            raise _refusal(_NONE_NAMED, row, cure)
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
    cure = N_("Put quotes around any cell that holds the separator, and name every column.")
    if len(row.cells) < len(header.cells):
        cure = N_("Complete the line or delete it; if it is the last, the file may be cut short.")
    problem = N_(
        "the rows differ in width: {expected} wide on line {header}, {found} on line {line}",
        expected=len(header.cells),
        header=header.line,
        found=len(row.cells),
        line=row.line,
    )
    return _refusal(problem, row, cure)


def _several_columns(header: Row) -> ValueError:
    cure = N_("Pass one of them, as in column={name!r}.", name=header.filled[0])
    if any(map(is_number, header.cells)):
        cure = N_("If those are not names, add a line of names above. Pass one as column=.")
    return _refusal(_NONE_NAMED, header, cure)


def _refusal(problem: Message, row: Row, cure: Message) -> ValueError:
    cells = listed([*map(shown, row.cells[:50]), *["..."] * (len(row.cells) > 50)])
    if fault := damage(row.text.strip()):  # `1,234` splits into two cells
        cure += N_("{text} may be one number.", text=shown(row.text)) + fault
    found = N_("{problem}; line {line} has {cells}.", problem=problem, line=row.line, cells=cells)
    return ValueError(str(found + cure))


def _refuse_several_to_a_line(column: Column) -> None:
    others = (cell for cell in column.cells if not is_number(cell))
    first = next(others, None)
    if first and all(map(_SEVERAL_NUMBERS.fullmatch, chain([first], others))):
        cure = N_(
            "That is several numbers. Put one ID on each line, or save the table as CSV with a "
            "header and pass column=."
        )
        raise ValueError(str(column.at(first) + cure))
