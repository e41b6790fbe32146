"""Find the header among a table's first rows, below any titles and comments."""

import re
import unicodedata

from ascend_sim.datasets.integers import MISSING, is_number
from ascend_sim.datasets.lines import shown
from ascend_sim.datasets.tables import TITLE_ROWS, Row, body, has_digit
from ascend_sim.i18n import tr

_COMMENT = re.compile(r"#[#\s]|#$|//")
_ID_NAME = re.compile(
    r"(?i:(.*[ _.#-]|user|item|uu?)?ids?)|[A-Za-z]+Id|\D*[^A-Z]ID|.*(编号|账号|用户id)"
)
_OTHER_NAME = re.compile(
    r"(?i)(.*[ _.#-])?(key|name|tag|token|user|item|code|sku|hash)s?|.*(编码|名称|标签|用户名?)"
)
# These are everyday words too, so they confirm a header but do not move it.
_FIELD_NAME = re.compile(
    r"(?i)(.*[ _.#-])?(no\.?|num(ber)?|value|(key)?word|term|query|text|title|label|type|category"
    r"|(user|nick|host|file)name|login|account|customer|member|student|person|buyer|author|e?-?mail"
    r"|mobile|address|city|country|url|domain|ip|device|session|product|brand|identifier|(?-i:[a-z]id)"
    r"|column|field)s?"
    r"|.*(姓名|名字|名单|昵称|[学工单序账帐卡机编]号|号码|标识|[键索]词|商品|城市|邮箱|地址|设备|客户|类别)"
)


def positions_of(name: str, row: Row) -> list[int]:
    """The cells that spell `name`: exactly, else in any case, else in any spacing."""

    def forms(text: str) -> tuple[str, str, str]:
        caseless = unicodedata.normalize("NFKC", text).strip().casefold()
        return text.strip(), caseless, re.sub(r"^#+|[\s_-]", "", caseless)

    for wanted, *cells in zip(*map(forms, [name, *row.cells]), strict=True):
        if wanted and wanted in cells:
            return [i for i, cell in enumerate(cells) if cell == wanted]
    return []


def _is_id_name(cell: str) -> bool:
    """Whether the cell reads as the name of an ID column, such as `user_id` or `用户编号`."""
    return is_usual_name(cell) and bool(_ID_NAME.fullmatch(cell))


def is_usual_name(cell: str) -> bool:
    is_short = len(cell) < (40 if cell.isascii() else 8) and len(cell.split()) < 3
    return is_short and bool(_ID_NAME.fullmatch(cell) or _OTHER_NAME.fullmatch(cell))


def reads_as_header(first: str, below: list[str]) -> bool:
    """Whether the first cell of a lone column differs from those below as a name would."""
    digits = sum(map(str.isdigit, first))
    if first.casefold() in MISSING or not any(map(str.isalpha, first)):
        return False
    if below and all(map(is_number, below)):
        return not first[0].isdigit() and (digits < 3 or 2 * digits < len(first))
    lengths = set(map(len, below))
    is_word = not digits and lengths != {len(first)}
    is_short = digits < 3 and all(length > len(first) + 3 for length in lengths)
    if len(below) > 1 and (is_word or is_short) and are_codes(below):
        return True
    first_is_name, *names = (
        is_usual_name(cell) or bool(_FIELD_NAME.fullmatch(cell)) for cell in [first, *below]
    )
    return first_is_name and 2 * sum(names) <= len(names)


def are_codes(cells: list[str]) -> bool:
    """Whether the cells hold digits; a hexadecimal one may have none, by chance."""
    return 10 * sum(map(has_digit, cells)) >= 9 * len(cells) > 0


def is_second_header(rows: list[Row]) -> bool:
    """Whether the first row under a header holds more names, such as a translation or units."""
    return len(rows) > 2 and not has_digit(rows[0].text) and _heads_numbers(rows, 0)


def find_header(rows: list[Row], name: str | None) -> int:
    """The index of the header among the first rows; or of the first data row, if it has none."""
    used = {i for row in body(rows) for i, cell in enumerate(row.cells) if cell}
    start = _after_comments(rows)
    # A header names every column in use, except the first: pandas leaves its index unnamed.
    full = [
        index
        for index, row in enumerate(rows[start:], start)
        if all(i < len(row.cells) and row.cells[i] for i in used - {0})
    ]
    likely = [*full, start][0] if len(used) > 1 else _header_of_one_column(rows, start, name)
    # The name may also turn up in a title, or by chance among the data.
    named = [
        i
        for i, row in enumerate(rows[:TITLE_ROWS])
        if name and positions_of(name, row) and (i <= likely or _starts_a_table(rows, i))
    ]
    first, *others = [i for i in named if i in full] or named[-1:] or [likely]
    for i in others:
        is_new = sorted(names_in(rows[i])) != sorted(names_in(rows[first]))
        if is_new and (_heads_numbers(rows, i) or (i == likely and len(used) == 1)):
            return i
    return first


def names_in(row: Row) -> list[str]:
    return [cell.casefold() for cell in row.filled]


def _after_comments(rows: list[Row]) -> int:
    start = next((i for i, row in enumerate(rows) if not _COMMENT.match(row.cells[0])), 0)
    if start == 0 or len(rows[start - 1].cells) != len(rows[start].cells):
        return start
    # np.savetxt writes the header itself as a comment.
    last, below = rows[start - 1].filled, rows[start].filled
    is_a_name = is_usual_name(last[0].lstrip("# ")) and not is_usual_name(below[0])
    return start - 1 if any(map(is_number, below)) or (len(last) == 1 and is_a_name) else start


def _starts_a_table(rows: list[Row], index: int) -> bool:
    below_titles = all(len(row.filled) == 1 and _is_title(row) for row in rows[:index])
    is_set_off = rows[index].after_blank or below_titles or _heads_numbers(rows, index)
    return is_set_off and not any(map(is_number, rows[index].cells))


def _heads_numbers(rows: list[Row], index: int) -> bool:
    """Whether some word in this row has numbers, and nothing else, below it."""
    for i, cell in enumerate(rows[index].cells):
        below = {row.cells[i] for row in rows[index + 1 :] if i < len(row.cells)} - {"", cell}
        is_word = cell[:1].isalpha() and cell.casefold() not in MISSING
        if is_word and below and all(map(is_number, below)):
            return True
    return False


def _header_of_one_column(rows: list[Row], start: int, name: str | None) -> int:
    """With one column a title has the shape of a header, so it takes two signs to skip one."""
    top, rival = rows[start], None
    double_spaced = len(rows) > start + 2 and all(row.after_blank for row in rows[start + 1 :])
    for i, row in enumerate(rows[start + 1 : TITLE_ROWS], start + 1):
        word = row.filled[0]
        if is_number(rows[i - 1].filled[0]) or is_number(word):
            break
        titled = all(map(_is_title, rows[start:i]))
        set_off = row.after_blank and not double_spaced
        second = i == start + 1 and not is_usual_name(top.filled[0])
        numbers, usual = _heads_numbers(rows, i), is_usual_name(word)
        if (
            (_is_id_name(word) and (numbers or titled or (second and set_off)))
            or (titled and set_off and (usual or numbers))
            or (second and numbers and (usual or set_off))
        ):
            return i
        if (titled and set_off) or (second and (usual or numbers) and (titled or set_off)):
            rival = rival or row
    if rival and name is None:
        raise ValueError(
            tr(
                "the header could be line {line}, {text}, or line {other_line}, {other_text}. "
                "Pass the column's name as column=.",
                line=top.line,
                text=shown(top.filled[0]),
                other_line=rival.line,
                other_text=shown(rival.filled[0]),
            )
        )
    return start


def _is_title(row: Row) -> bool:
    text = " ".join(row.filled)
    return bool(re.search(r"[\s:\uff1a]|^#|[\u4e00-\u9fff]{4}", text)) and not is_usual_name(text)
