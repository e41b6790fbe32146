"""A roster with columns: its headings, and the people under them."""

import re
from collections.abc import Iterator
from enum import Enum
from itertools import zip_longest

from ascend_sim.course.grading.roster.people import HAN, Person, key, person_from
from ascend_sim.datasets.tables import Row

LONG_ID = r"[A-Za-z]{0,3}\d{4,}[A-Za-z]?|\d\.\d+[Ee]\+\d\d"
# A row that is nobody's: a total, or a line to sign.
FOOTER = re.compile(
    r"(?i)[合总小]计|共计?\s*\d+\s*[人名]|总人数|应到|第\s*\d+\s*页|total\W*\d*$|points possible$"
    r"|\w{0,4}(?:签名|签字|日期|时间|教师|老师|课程|制表人?|说明|注)\s*[:：]|(?:辅导员|班主任)\W*$"
)
TITLE = re.compile(r".*(?:\d班|名单)")  # where it stands alone in its row


class _Column(Enum):
    """Each with its headings, the most telling first."""

    NAME = (  # not prose
        "姓名 学生姓名 學生姓名 学员姓名 真实姓名 全名 学员 学生 名字 "
        "learner name fullname studentname realname student"
    )
    FIRST = "firstname givenname 名"  # not prose
    LAST = "lastname surname familyname 姓 姓氏"  # not prose
    ID = (  # not prose
        "学号 學號 学生学号 学号工号 学工号 学籍号 学生编号 学员编号 studentid studentnumber "
        "studentno idnumber sisuserid 工号 考号 username user login sisloginid 用户名 账号 id"
    )
    GROUP = "班级 班級 行政班 行政班级 班级名称 专业班级 教学班 class section group"  # not prose


_HEADINGS = {heading: column for column in _Column for heading in column.value.split()}
_NAMING = {_Column.NAME, _Column.LAST, _Column.ID}
_Block = dict[str, int]  # the place of each heading in one list; several may stand side by side


def heading(cell: str) -> str | None:
    """It may be padded, as `姓　名`, or have a remark or a translation, as `学号 (Student ID)`."""
    forms = (cell, re.split("[(（/]", cell)[0], re.sub(f"[^{HAN}]", "", cell))
    is_text = not re.search(r"\d", cell)
    return next((form for form in map(key, forms) if form in _HEADINGS and is_text), None)


def count_headings(row: Row) -> int:
    return sum(map(len, _blocks(row)))


def people_in_table(rows: list[Row], doubtful_lines: list[int]) -> Iterator[Person]:
    """Each class may have a title and headings of its own. The first row is one of headings."""

    def is_header(row: Row) -> bool:
        return row.filled == rows[0].filled or count_headings(row) > 1

    blocks: list[_Block] = []
    headed: set[int] = set()
    id_lengths: set[int] = set()
    for row, below in zip_longest(rows, rows[1:]):
        is_title = len(row.filled) == 1 and (
            TITLE.fullmatch(row.filled[0]) or (below and is_header(below))
        )
        if is_header(row):
            # A second list may start lower down, beside one that goes on.
            going_on = [b for b in blocks if _goes_on(b, row)]
            yield from (_from_cells(row, block) for block in going_on)
            blocks = going_on + _blocks(row)
            headed = {place for place, cell in enumerate(row.cells) if cell}
        elif not (is_title or FOOTER.match(row.filled[0])):
            people = [person for b in blocks if (person := _from_cells(row, b)).name]
            id_lengths |= {len(person.id) for person in people}
            people += _without_headings(row, headed, id_lengths)
            # A stray quote joins rows, and the people in all but the first are lost.
            joined = row.text.split("\n")[1:]
            if not people or row.hides_rows or any(re.search(LONG_ID, line) for line in joined):
                doubtful_lines.append(row.line)
            yield from people


def _blocks(row: Row) -> list[_Block]:
    """The lists that this row heads, if it is a row of headings."""
    blocks: list[_Block] = [{}]
    for place, cell in enumerate(row.cells):
        again = heading(re.sub(r"\W?\d$", "", cell))  # pandas calls the second one `学号.1`
        if found := heading(cell) or (again if again in blocks[0] else None):
            blocks += [{}] * (found in blocks[-1])
            blocks[-1][found] = place
    return [block for block in blocks if _NAMING & {_HEADINGS[each] for each in block}]


def _goes_on(block: _Block, row: Row) -> bool:
    return any(re.fullmatch(LONG_ID, each) for each in _from_cells(row, block).ids)


def _from_cells(row: Row, block: _Block) -> Person:
    def cells(column: _Column) -> list[str]:
        places = (block[each] for each in column.value.split() if each in block)
        found = (row.cells[place] for place in places if place < len(row.cells))
        return [cell.replace("\n", "") for cell in found if cell and cell[0] != "#"]

    names, first, last = cells(_Column.NAME), cells(_Column.FIRST), cells(_Column.LAST)
    if last and not first and "名字" in block:  # Moodle's heading for a given name
        names, first = [], names
    both = [" ".join([*first, *last]), " ".join([*last, *first])] if first or last else []
    names += reversed(both) if re.search(f"[{HAN}]", "".join(both)) else both
    return person_from(row.line, names, cells(_Column.ID), "".join(cells(_Column.GROUP)[:1]))


def _without_headings(row: Row, headed: set[int], id_lengths: set[int]) -> Iterator[Person]:
    """An ID like the others, and the name after it, in columns whose heading is a merged cell."""
    cells = [cell for place, cell in enumerate(row.cells) if cell and place not in headed]
    for cell, after in zip(cells, cells[1:], strict=False):
        if len(cell) in id_lengths and re.fullmatch(LONG_ID, cell) and not after[0].isdigit():
            yield person_from(row.line, [after], [cell])
