"""Why a column that is hashed as text may not give the keys that its owner expects."""

import re
from collections.abc import Callable, Iterator

from ascend_sim.datasets.cells import Column
from ascend_sim.datasets.headers import are_codes
from ascend_sim.datasets.integers import (
    DIGITS,
    MISSING,
    SCIENTIFIC,
    damage,
    is_number,
)
from ascend_sim.datasets.tables import has_digit
from ascend_sim.i18n import N_, Message, Nn_

UNLIKE_THE_OTHERS = N_(
    "It was read as an ID, but is unlike the others. If it is not an ID, delete it."
)

_FLAWS = {
    "\ufffd": N_("It was garbled by an earlier conversion. Export the IDs again."),
    "[\n\v\f\x85\u2028]": N_(
        "It was read as one ID. If it is several, put each on its own line, without stray quotes."
    ),
    "[\u0300-\u0304\u0308\u030a\u030c\u0327](?<=[A-Za-z].)": N_(
        "Its accent is stored as a separate character, so its key differs from that of the usual "
        "spelling. Normalise the file to NFC if they must agree."
    ),
}
# Digits with marks but no letters, or as Python shows them; a telephone number is text, though.
_MARKED_NUMBERS = re.compile(
    r"(?!\+\d{10,15}$)(?:[\w.]+\(|b(?='))?\W*\d+(?:(?:[.)]?[\s,;|、\uff0c\uff1b]+)\d+)*\W*"
)
# Hexadecimal, padded with zeros, or with X as the check digit of an ISBN or an identity card.
_CODE = re.compile(r"[0-9a-f]+|[0-9A-F]+|(?:[0-9]{9}|[0-9]{17})[Xx]")
_BETWEEN_IDS = re.compile(r"\s*[,;|、\uff0c\uff1b\t]\s*")
# A quick first test: a tab or a Chinese separator, or any separator after a digit or Chinese.
_MAY_BE_LIST = re.compile(
    r"[^\t、\uff0c\uff1b\d\u4e00-\u9fff]*+(?:[\t、\uff0c\uff1b]|[^\s,;|、\uff0c\uff1b]++.)"
)
_NOT_AN_ID = re.compile(
    r"[-=_*~+]{4,}|---|===|\.\.\.|…+|[\[\]{}]|# .*|\"[^\"]*|\(\d+ (?:rows?|行记录)\)"
)
is_note = re.compile(r"[\s\uff1a]|:$|[\u4e00-\u9fff].{2,}[\u4e00-\u9fff]").search
# What is left of columns, of a list in some program's syntax, or of `name = value`.
_STRUCTURE = re.compile(r"""\s\s|\s[=|]\s|^\w+: |^[\[{(]*['"`]|^[-*•] |^\d+(?:[.)] |、)""")
_SEPARATED = re.compile(r"[,;|\uff0c\uff1b](?! )")


def doubts_about_text(column: Column, strays: list[str]) -> list[Message]:
    """`strays` are the cells that are not integers."""
    joined = " ".join(strays)
    doubts = [
        column.at(next(filter(re.compile(flaw).search, strays))) + doubt
        for flaw, doubt in _FLAWS.items()
        if re.search(flaw, joined)
    ]
    if rounded := next((cell for cell in filter(SCIENTIFIC.fullmatch, strays) if damage(cell)), ""):
        fault = damage(rounded) or Message()
        doubts.append(column.at(rounded) + N_("The column was hashed as text.") + fault)
    elif stray := _stray_among_integers(column, strays):
        doubts.append(
            column.at(stray)
            + Nn_(
                "It is not a plain integer, so the whole column was hashed as text, its integer "
                "included. To keep its value, delete or correct such cells.",
                "It is not a plain integer, so the whole column was hashed as text, its {count:,} "
                "integers included. To keep their values, delete or correct such cells.",
                len(column.cells) - len(strays),
            )
        )
    elif all(map(_MARKED_NUMBERS.fullmatch, strays)) and (marked := _first_not_digits(strays)):
        doubts.append(
            column.at(marked)
            + N_(
                "It is not a plain integer, so the column was hashed as text. To keep the values, "
                "write one integer in each cell, in plain digits."
            )
        )
    return doubts


def _stray_among_integers(column: Column, strays: list[str]) -> str | None:
    if len(strays) == len(column.cells):
        return None
    odd = set(strays)
    integers = len(set(column.cells)) - len(odd)
    # Codes of one width are often integers by chance.
    widths = set(map(len, column.cells))
    is_no_slip = len(odd) > 1 or (min(widths) >= 8 and not strays[0].isdigit())
    if (
        len(widths) == 1
        and is_no_slip
        and 20 * len(odd) >= integers
        and all(map(_CODE.fullmatch, odd))
    ):
        return None
    is_rare = integers >= len(odd) or 2 * len(strays) <= len(column.cells)
    if not (is_rare or all(cell.casefold() in MISSING for cell in odd)):
        return None
    return _first_not_digits(strays) or strays[0]


def _first_not_digits(cells: list[str]) -> str | None:
    return next((cell for cell in cells if not DIGITS.fullmatch(cell)), None)


def doubts_about_lines(column: Column, title: str | None) -> list[Message]:
    """In a file of one column, nothing but its wording shows that a line is not one ID."""
    cells = column.cells
    sample = _sample(cells)
    if 2 * sum(map(is_number, sample)) >= len(sample):
        return []  # any other cell is reported for turning the column into text

    def most(test: Callable[[str], object]) -> list[str]:
        found = list(filter(test, sample))
        return found if 2 * len(found) >= len(sample) else []

    def several() -> Iterator[str]:
        yield from most(_STRUCTURE.search)
        if title is None:
            yield from most(_SEPARATED.search)
        if len(cells) == 1 and len(re.split(r"[\s,;|]+", cells[0])) > 2 and title is None:
            yield cells[0]
        if title is None or " " in title:
            yield from _table_of_words(sample)
        yield from filter(_is_list, filter(_MAY_BE_LIST.match, cells))

    if cell := next(several(), None):
        doubt = N_(
            "It was hashed as one ID, but seems to hold more than that. Put each ID alone on its "
            "line, or save the table as CSV with a header and pass column=."
        )
        return [column.at(cell) + doubt]
    if cell := next(_notes(column), None):
        return [column.at(cell) + UNLIKE_THE_OTHERS]
    return doubts_about_ends(column, title)


def doubts_about_ends(column: Column, title: str | None) -> list[Message]:
    """Titles, footers and headers lie at the ends of a column, or where two files were joined."""
    cells, places = column.cells, column.places
    sample = set(_sample(cells[1:-1]))
    if len(sample) < 2 or 2 * sum(map(is_number, sample)) >= len(sample):
        return []
    ends = [cells[0], cells[-1]]
    if title:
        titles = title, title.upper(), title.lower()
        ends += [cell for cell in cells if cell.endswith(titles)][:9]
    odd = [cell for cell in ends if _is_odd_among_codes(cell, {*sample, *ends[:2]} - {cell})]
    for end, inner, next_in in (0, 1, 2), (-1, -2, -3):
        is_set_off = abs(places[end] - places[inner]) > 1 == abs(places[inner] - places[next_in])
        is_long = is_note(cells[end]) and len(cells[end]) > max(9, *map(len, sample))
        is_label = re.search(r":(?: |$)|\uff1a", cells[end])
        if (is_label or (is_set_off and is_long)) and not any(map(is_note, sample)):
            odd.append(cells[end])
    odd = [cell for cell in odd if cells.count(cell) == 1 and cell.casefold() not in MISSING]
    return [column.at(cell) + UNLIKE_THE_OTHERS for cell in odd[:1]]


def _is_odd_among_codes(cell: str, others: set[str]) -> bool:
    shapes = set(map(_shape, others))
    return (
        len(others) > 2
        and len(shapes) == 1
        and are_codes(list(others))
        and _shape(cell) not in shapes
    )


def _sample(cells: list[str]) -> list[str]:
    """About a thousand, from all along the column, which may be sorted."""
    return cells[:: 1 + len(cells) // 1000]


def _shape(cell: str) -> str:
    return re.sub("[0-9a-fA-F]+", "0", cell)


def _is_list(cell: str) -> bool:
    """Whether the cell is several short Chinese names, or several codes of one shape."""
    pieces = _BETWEEN_IDS.split(cell)
    longest = 12 if "、" in cell else 0 if cell.isascii() else 3
    if "\t" in cell or (len(pieces) > 1 and max(map(len, pieces)) <= longest):
        return True
    pieces = pieces if len(pieces) > 1 else cell.split()
    return len(pieces) > 1 and all(map(has_digit, pieces)) and len(set(map(_shape, pieces))) == 1


def _table_of_words(sample: list[str]) -> Iterator[str]:
    """`101 alice` and `202 bob` are two columns; `room 101` and `room 202` are one."""
    rows = [cell.split() for cell in sample]
    if min(map(len, rows)) > 1:
        firsts, lasts = {row[0] for row in rows}, {row[-1] for row in rows}
        has_numbers = all(map(is_number, firsts)) or all(map(is_number, lasts))
        if has_numbers and len(firsts) > 1 < len(lasts):
            yield sample[0]


def _notes(column: Column) -> Iterator[str]:
    """Rules, comments, and a few lines of prose among codes."""
    cells = column.cells
    yield from filter(_NOT_AN_ID.fullmatch, cells)
    notes = list(filter(is_note, cells))
    if not 0 < len(notes) <= max(len(cells) // 10, min(3, len(cells) // 3)):
        return
    others = {cell for cell in _sample(cells) if not is_note(cell)}
    if len(others) > 1 and are_codes(list(others)):
        yield from notes
