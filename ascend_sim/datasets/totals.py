"""Rows that sum up a table, and so are not IDs."""

import re

from ascend_sim.datasets.cells import Column, line_has
from ascend_sim.datasets.integers import is_number
from ascend_sim.datasets.lines import shown
from ascend_sim.datasets.tables import Row, has_digit
from ascend_sim.i18n import N_, Message

_PLAIN_LABEL = re.compile(r"(?i)((grand |sub)?totals?|sum|合计|总计|小计)[:\uff1a]?")
_SURE_LABEL = re.compile(
    r"(Totals?|TOTALS?|Sum|SUM|(?i:grand total|sub-?total|total(?=:))"
    r"|[合总小共累]\s*计|汇总|总\w?[数和])"
    r"([:\uff1a].*|[\s(\uff08]*[0-9].*)?"
)
# These may be IDs too, as in a list of search terms, so they take a second sign.
LABEL = re.compile(
    rf"(?!\d)(?:{_SURE_LABEL.pattern}$|(?i:totals?|sum|all|count|mean|average)\b|全部|平均)"
)
_AMOUNT = re.compile(r"(-?[0-9]{1,30})(?:[.,]00?)?")


def judge_totals(labelled: list[Row], last_two: list[Row], column: Column) -> list[Message]:
    """Refuse a last row that is surely a total, and warn of the first row that may be one.

    Every row given has a cell in the column, and those in `labelled` start with a `LABEL`.
    """
    suspects = [row for row in labelled if _SURE_LABEL.fullmatch(row.filled[0])]
    cure = N_("It was read as data. If it is a total, delete that line.")
    if len(last_two) == 2:
        above, last = last_two
        label, final = last.filled[0], column.cells[-1]
        if last in labelled[-1:]:
            under = column.cells[:-1] if final == label else above.filled[:1]
            is_sum = _ends_in_sum(column)
            if _PLAIN_LABEL.fullmatch(label) and (is_sum or all(map(is_number, under))):
                raise ValueError(str(_looks_like_total(last) + N_("Delete that line.")))
            if is_sum or final == str(len(column.cells) - 1) or _outgrows(last, above):
                suspects.append(last)
        elif above.cells[0] and not last.cells[0] and _ends_in_sum(column):
            return [line_has(last.line, final) + N_("That is the sum of the cells above.") + cure]
    return [_looks_like_total(row) + cure for row in suspects[:1]]


def _looks_like_total(row: Row) -> Message:
    return N_(
        "line {line} starts with {label} and looks like a totals row.",
        line=row.line,
        label=shown(row.filled[0]),
    )


def _ends_in_sum(column: Column) -> bool:
    values = [int(found[1]) for found in map(_AMOUNT.fullmatch, column.cells) if found]
    return len(values) == len(column.cells) > 1 and sum(values[:-1]) == values[-1]


def _outgrows(last: Row, above: Row) -> bool:
    """Whether the row is one word under a code, or beside a larger amount than the row above."""
    amounts = (map(_AMOUNT.fullmatch, row.cells) for row in (last, above))
    is_larger = any(a and b and int(a[1]) > int(b[1]) for a, b in zip(*amounts, strict=False))
    return last.filled[0].isalpha() and (is_larger or has_digit(above.filled[0]))
