"""Tables as database shells and libraries print them: with rules, padding and a footer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from ascend_sim.datasets.cells import Column, line_has
from ascend_sim.datasets.integers import is_number
from ascend_sim.datasets.tables import SEPARATORS, TITLE_ROWS, Row
from ascend_sim.i18n import N_, Message

_BARS = "|│┃┆║"
_BAR = re.compile(rf"(?<!\\)[{_BARS}]")
_RULE = re.compile(r"(?=.*?(?:[-=─━═]{2}|\|[ :]*-|^-+ +-))[-=+|:,;\t \u2500-\u257f]+")
_FOOTER = re.compile(
    r"(?!\d+ ?[^\W\d]+$)(?:[\s│(\[]*|共\s*|Time taken: .* Fetched:? )"
    r"(?P<count>[0-9]{1,9}) ?(?:rows?|row\(s\)|[行条人个])"
    r"(?: in set.*| selected.*| affected|(?: x| +) \d+ columns?|记录|数据|受影响)?[\s│)\].,;]*"
    r"|Time(?: taken)?: [0-9.]+ ?(?:ms|s|seconds)(?: \(.*\))?|(?:Name: .*, )?dtype: \S+"
    r"|(?P<cut>only showing top \d+ rows?)|(?:mysql|sqlite|hive|spark-sql)> ?|\w+=[#>] ?"
)
_LEFT_OUT = re.compile(rf"[\s{_BARS}]*(?:(?:\.\.\.?|…|·)(?:[\s{_BARS}]+|$))+")
_NUMBERED = re.compile(r"([0-9]+) {2,}(\S.*)")
_SQL = re.compile(r"(?i)(?:insert into|create table) \S+ ?(?:\(|values)")
_SAVE_AS_CSV = N_("Export the whole table as CSV, instead of printing it.")


@dataclass
class Printout:
    """A file's lines, with any rules and footer emptied so that the others keep their numbers."""

    lines: list[str]
    header_line: int = 0  # of the table's first row; 0 if the file is not a printed table
    is_headed: bool = True  # whether the layout leaves no doubt that this row is the header
    split: Callable[[str], list[str]] | None = None  # None for separated values
    footer: tuple[int, str, int] | None = None  # its line, its text and its count of rows

    def rows(self) -> Iterator[Row] | None:
        if (split := self.split) is None:
            return None
        rows = (
            Row(number, [cell.strip() for cell in split(line)], line, False)
            for number, line in enumerate(self.lines, 1)
        )
        return (row for row in rows if any(row.cells))

    def doubts_about(self, column: Column) -> Iterator[Message]:
        cut = (cell for cell in column.cells if cell.endswith(("...", "…")))
        if self.split and (cell := next(cut, None)):
            yield column.at(cell) + N_("It seems to have been cut short.") + _SAVE_AS_CSV
        if self.footer:
            line, text, count = self.footer
            # A row whose ID is empty counts too.
            if not len(column.cells) <= count < line - self.header_line:
                yield line_has(line, text) + N_(
                    "It was skipped as a footer, but the number of IDs is {found:,}. Check that "
                    "the file holds the whole table, with one row to a line.",
                    found=len(column.cells),
                )


def read_printout(lines: list[str], name: str | None, doubts: list[Message]) -> Printout:
    """Any other file comes back as it was."""
    printout = Printout(list(lines))
    footer = _take_footer(printout, doubts)
    top = printout.lines[:TITLE_ROWS]
    if script := next(filter(_SQL.match, top), None):
        fault = N_("This is an SQL script. Export the table itself, as CSV.")
        raise ValueError(str(line_has(top.index(script) + 1, script) + fault))
    first = next((i for i, line in enumerate(top) if line.strip()), 0)
    rule = next((i for i, line in enumerate(top) if _RULE.fullmatch(line)), None)
    if rule is not None:
        _take_rules(printout, rule, bool(footer), doubts)
    if not printout.header_line:
        _take_padding(printout, first, name, "dtype: " in footer)
    return printout


def _take_footer(printout: Printout, doubts: list[Message]) -> str:
    lines, taken = printout.lines, ""
    for i in reversed(range(len(lines))):
        found = _FOOTER.fullmatch(lines[i])
        if not found and lines[i].strip() and not _RULE.fullmatch(lines[i]):
            break
        if found:
            if found["cut"]:
                fact = N_("The other rows are missing.")
                doubts.append(line_has(i + 1, lines[i]) + fact + _SAVE_AS_CSV)
            if found["count"]:
                printout.footer = i + 1, lines[i].strip(), int(found["count"])
            taken, lines[i] = taken + lines[i], ""
    return taken


def _take_rules(printout: Printout, rule: int, has_footer: bool, doubts: list[Message]) -> None:
    lines = printout.lines
    above, below = lines[rule - 1].strip() if rule else "", "".join(lines[rule + 1 : rule + 2])
    is_boxed = below.lstrip().startswith(tuple(_BARS)) and not _BAR.search(above)
    header = rule + 1 if is_boxed else rule - 1
    spans = [found.start() for found in re.finditer(r"\S+", lines[rule])]
    is_barred = is_boxed or bool(_BAR.search(above) and re.search("[+|┼╪]", lines[rule]))
    if not is_barred:
        # A line of dashes also divides a plain list, or is an ID. A rule underlines a heading.
        starts_a_block = header < 1 or not re.search(r"[^\s;]\s*$", lines[header - 1])
        fits = len(lines[rule].strip()) >= len(above) and len(above.split()) >= len(spans)
        if not (fits and (starts_a_block or has_footer or len(spans) > 1)):
            return
    _refuse_gaps(lines)
    if is_barred:
        is_framed = lines[header].lstrip().startswith(tuple(_BARS))
        inside = slice(1, -1) if is_framed else slice(None)
        printout.split = lambda line: _BAR.split(line.strip())[inside]
        _take_frame(lines, header, is_framed, doubts)
    elif len(spans) > 1:
        printout.split = partial(_aligned, [0, *spans[1:]])
    elif has_footer and not re.search("[,;\t]", lines[rule]):
        printout.split = lambda line: [line]
    if is_boxed:
        printout.is_headed = any(map(_RULE.fullmatch, lines[header + 1 : -1][:3]))
    else:
        printout.is_headed = bool(printout.split)
    drawn = lines[rule]
    for i, line in enumerate(lines):
        # Further down, a line that starts with a bar is a row whose cells are dashes.
        is_frame = is_boxed and (line[:1] not in _BARS or i == header + 1)
        if line == drawn or (is_frame and _RULE.fullmatch(line)):
            lines[i] = ""
    printout.header_line = header + 1


def _take_frame(lines: list[str], header: int, is_framed: bool, doubts: list[Message]) -> None:
    rules = [i for i in range(header + 1, len(lines))[:3] if lines[i].startswith(("├", "╞"))]
    if rules:  # DuckDB and Polars print types under the names
        lines[header + 1 : rules[0]] = [""] * (rules[0] - header - 1)
    outside = [
        i
        for i in range(header, len(lines) if is_framed else 0)
        if not (
            re.match(rf"\s*(?:[{_BARS}].*[{_BARS}]\s*)?$", lines[i]) or _RULE.fullmatch(lines[i])
        )
    ]
    if outside:
        skipped = N_("It is not a whole row of the table, and was skipped. Complete or delete it.")
        doubts.append(line_has(outside[0] + 1, lines[outside[0]]) + skipped)
    for i in outside:
        lines[i] = ""


def _take_padding(printout: Printout, first: int, name: str | None, is_series: bool) -> None:
    """Without a rule, columns are set apart by spaces alone."""
    lines = printout.lines
    header, row = lines[first], "".join(lines[first + 1 : first + 2])
    names, ends = header.split(), [found.end() for found in re.finditer(r"\S+", header)]
    if is_series:
        _refuse_gaps(lines)
        found = [_NUMBERED.fullmatch(line) for line in lines[first:] if line]
        if all(each and each[1] == str(i) for i, each in enumerate(found)):
            lines[:] = [_NUMBERED.sub(r"\2", line) for line in lines]
            printout.split = lambda line: [line]
    elif any(mark in header for mark in SEPARATORS):
        return
    elif header.startswith("  ") and _NUMBERED.fullmatch(row) and len(row) == len(header):
        _refuse_gaps(lines)
        # pandas aligns to the right, and leaves its index unnamed.
        width = max(len(line.partition(" ")[0]) for line in lines)
        printout.split = partial(_aligned, [0, width + 1, *(end + 1 for end in ends[:-1])])
        printout.header_line = first + 1
    elif name in names and len(names) == len(row.split()) > 1 and any(map(is_number, row.split())):
        printout.split, printout.header_line = str.split, first + 1


def _aligned(starts: list[int], line: str) -> list[str]:
    """Split at wide gaps, else at the columns' places, else at every space."""
    attempts = [re.split(r"\s{2,}", line.strip())]
    # Programs disagree on the width of a Chinese character, so places count only in ASCII.
    if line.isascii() and not any(line[start - 1 : start].strip() for start in starts[1:]):
        attempts.append([line[a:b] for a, b in pairwise([*starts, None])])
    attempts += [line.split(), re.split(r"\s{2,}", line.rstrip())]
    return next((cells for cells in attempts if len(cells) == len(starts)), attempts[0])


def _refuse_gaps(lines: list[str]) -> None:
    for number, line in enumerate(lines, 1):
        if _LEFT_OUT.fullmatch(line):
            fault = N_("It stands for rows that were left out.") + _SAVE_AS_CSV
            raise ValueError(str(line_has(number, line.strip()) + fault))
