"""Find a table's separator and its header, from its first rows."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress

from ascend_sim.datasets.keys import MISSING, is_number, shown
from ascend_sim.datasets.rows import Row, split_rows

# In order of preference when two fit equally well: cells hold commas more often than tabs.
_SEPARATORS = "\t;,|\uff0c"
_SAMPLE_ROWS = 150
_TITLE_ROWS = 50
_COMMENT = re.compile(r"#[#\s]|#$|//")
_ID_NAME = re.compile(
    r"(?i:(.*[ _.#-]|user|item|uu?)?ids?)|[A-Za-z]+Id|\D*[^A-Z]ID|.*(编号|账号|用户id)"
)
_OTHER_NAME = re.compile(
    r"(.*[ _.#-])?(key|name|tag|token|user|item|code|sku|hash)s?|.*(编码|名称|标签|用户名?)",
    re.IGNORECASE,
)


def first_rows(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    # A fault may come of trying the wrong separator. A real one is met again in the full reading.
    with suppress(ValueError):
        for row in split_rows(lines, separator):
            rows.append(row)
            if len(rows) == _SAMPLE_ROWS:
                break
    return rows


def positions_of(name: str, cells: list[str]) -> list[int]:
    """The cells that spell `name`: exactly, else in any case, else in any spacing."""
    for form in (str.strip, _caseless, _squeezed):
        wanted = form(name)
        if wanted and (found := [i for i, cell in enumerate(cells) if form(cell) == wanted]):
            return found
    return []


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _squeezed(name: str) -> str:
    return re.sub(r"^#+|[\s_-]", "", _caseless(name))


def find_separator(lines: list[str], name: str | None, default: str) -> str:
    """The separator that splits the data most evenly and, if there is a name, sets it apart."""

    def merit(separator: str) -> tuple[bool, bool, int]:
        rows = first_rows(lines, separator)
        if not rows:
            return False, False, 0
        width = Counter(len(row.cells) for row in _body(rows)).most_common(1)[0][0]
        even = sum(len(row.cells) == width for row in rows) if width > 1 else 0
        wide = (row for row in rows[:_TITLE_ROWS] if len(row.cells) > 1)
        named = name is not None and any(positions_of(name, row.cells) for row in wide)
        return named and even > 0, named, even

    merits = {separator: merit(separator) for separator in _SEPARATORS}
    best = max(merits, key=merits.__getitem__)
    settled, named, even = merits[best]
    if settled:
        return best
    if not named and not even:
        return default
    # Under a lone name, semicolons and the like belong to the cells.
    rows = first_rows(lines, best)
    if any(len(row.filled) > 1 for row in rows):
        lone = [row for row in rows[:_TITLE_ROWS] if len(row.cells) == 1]
        if name is not None and any(positions_of(name, row.cells) for row in lone):
            return default
        is_headed = lone[:1] == rows[:1] and _is_usual_name(rows[0].cells[0])
        if name is None and is_headed and not rows[1].after_blank:
            return default
    return best


def find_header(rows: list[Row], name: str | None) -> int:
    """The index of the header among the first rows; or of the first data row, if it has none."""
    used = {i for row in _body(rows) for i, cell in enumerate(row.cells) if cell}
    start = _after_comments(rows)
    if len(used) > 1:
        spanning = (i for i in range(start, len(rows)) if _spans(rows[i], used))
        likely = next(spanning, start)
    else:
        likely = _header_of_one_column(rows, start, must_be_sure=name is None)
    if name is None:
        return likely
    # The name may also turn up in a title, or by chance among the data.
    named = [
        i
        for i, row in enumerate(rows[:_TITLE_ROWS])
        if positions_of(name, row.cells) and (i <= likely or _starts_a_table(rows, i))
    ]
    if not named:
        return likely
    first, *others = [i for i in named if i >= start and _spans(rows[i], used)] or named[-1:]
    for i in others:
        is_new = rows[i].cells != rows[first].cells
        if is_new and (_heads_numbers(rows, i) or (i == likely and len(used) == 1)):
            return i
    return first


def _body(rows: list[Row]) -> list[Row]:
    """The last third of the sample, which lies below any title."""
    return rows[-max(1, len(rows) // 3) :]


def _after_comments(rows: list[Row]) -> int:
    start = next((i for i, row in enumerate(rows) if not _COMMENT.match(row.cells[0])), 0)
    if start == 0 or len(rows[start - 1].cells) != len(rows[start].cells):
        return start
    # np.savetxt writes the header itself as a comment.
    last, below = rows[start - 1].filled, rows[start].filled
    is_a_name = _is_usual_name(last[0].lstrip("# ")) and not _is_usual_name(below[0])
    if any(map(is_number, below)) or (len(last) == 1 and is_a_name):
        return start - 1
    return start


def _spans(row: Row, used: set[int]) -> bool:
    """Whether the row names every column in use, bar the first: pandas leaves its index unnamed."""
    return all(i < len(row.cells) and row.cells[i] for i in used - {0})


def _starts_a_table(rows: list[Row], index: int) -> bool:
    if any(map(is_number, rows[index].cells)):
        return False
    below_titles = all(len(row.filled) == 1 and _is_title(row) for row in rows[:index])
    return rows[index].after_blank or below_titles or _heads_numbers(rows, index)


def _heads_numbers(rows: list[Row], index: int) -> bool:
    """Whether some word in this row has numbers, and nothing else, below it."""
    header = rows[index].cells
    for i, cell in enumerate(header):
        if cell[:1].isalpha() and cell.casefold() not in MISSING:
            below = [row.cells[i] for row in rows[index + 1 :] if i < len(row.cells)]
            below = [other for other in below if other and other != cell]
            if below and all(map(is_number, below)):
                return True
    return False


def _header_of_one_column(rows: list[Row], start: int, must_be_sure: bool) -> int:
    """With one column a title has the shape of a header, so it takes two signs to skip one."""
    top, rival = rows[start], None
    double_spaced = len(rows) > start + 2 and all(row.after_blank for row in rows[start + 1 :])
    for i in range(start + 1, min(len(rows), _TITLE_ROWS)):
        row, word = rows[i], rows[i].filled[0]
        if is_number(rows[i - 1].filled[0]) or is_number(word):
            break
        titled = all(map(_is_title, rows[start:i]))
        set_off = row.after_blank and not double_spaced
        second = i == start + 1 and not _is_usual_name(top.filled[0])
        numbers, usual = _heads_numbers(rows, i), _is_usual_name(word)
        if (
            (is_id_name(word) and (numbers or titled or (second and set_off)))
            or (titled and set_off and (usual or numbers))
            or (second and numbers and (usual or set_off))
        ):
            return i
        if (titled and set_off) or (second and (usual or numbers) and (titled or set_off)):
            rival = rival or row
    if must_be_sure and rival:
        raise ValueError(
            f"the header could be line {top.line}, {shown(top.filled[0])}, or line {rival.line}, "
            f"{shown(rival.filled[0])}. Pass the column's name as column=."
        )
    return start


def is_id_name(cell: str) -> bool:
    """Whether the cell reads as the name of an ID column, such as `user_id` or `用户编号`."""
    return _is_short(cell) and bool(_ID_NAME.fullmatch(cell))


def _is_usual_name(cell: str) -> bool:
    return is_id_name(cell) or (_is_short(cell) and bool(_OTHER_NAME.fullmatch(cell)))


def _is_short(cell: str) -> bool:
    return len(cell) < (40 if cell.isascii() else 8) and len(cell.split()) < 3


def _is_title(row: Row) -> bool:
    text = " ".join(row.filled)
    wordy = re.search(r"[\s:\uff1a]|^#|[\u4e00-\u9fff]{4}", text)
    return bool(wordy) and not _is_usual_name(text)
