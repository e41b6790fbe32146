"""From a class list, as schools and teaching platforms save it, to its people."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from itertools import zip_longest
from pathlib import Path

from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.limits import MB
from ascend_sim.course.grading.roster.people import HAN, Person, key, whole_id
from ascend_sim.datasets.lines import Text, read_text, shown
from ascend_sim.datasets.tables import SEPARATORS, Row, first_rows, read_rows
from ascend_sim.i18n import N_, Nn_, as_ranges

_TITLE_ROWS = 10  # further down, a lone `user` is somebody's login
_PADDING = ' \t\u3000,;"'
_SHAPE = "Give one name a line, or a CSV file with a column headed `name` or `id`."
# A row that is nobody's: a total, or a line to sign.
_FOOTER = re.compile(
    r"(?i)[合总小]计|共计?\s*\d+\s*[人名]|总人数|total\W*\d*$"
    r"|\w{0,4}(?:签名|签字|日期|时间|教师|老师|课程|制表人?|说明|注)\s*[:：]"
)
_NUMBERING = re.compile(r"^\d{1,3}\s*[.、)）]\s*(?=\D)|^\d{1,3}\s+(?=\d{4})")
_LONG_ID = r"[A-Za-z]{0,3}\d{4,}[A-Za-z]?|\d\.\d+[Ee]\+\d\d"


class _Column(Enum):
    """Each with its headings, the most telling first."""

    NAME = (
        "learner name fullname studentname realname "
        "姓名 学生姓名 学员姓名 真实姓名 全名 学员 学生 名字"
    )
    FIRST = "firstname givenname 名"
    LAST = "lastname surname familyname 姓 姓氏"
    ID = (
        "学号 学生学号 学号工号 学工号 学籍号 studentid studentnumber studentno idnumber sisuserid "
        "工号 考号 username user login 用户名 账号 id student"
    )
    GROUP = "班级 行政班 行政班级 班级名称 专业班级 教学班 class section group"


_HEADINGS = {heading: column for column in _Column for heading in column.value.split()}
_Block = dict[str, int]  # the place of each heading in one list; several may stand side by side


def read_roster(path: Path, encoding: str | None = None) -> list[Person]:
    try:
        with path.open("rb") as stream:
            content = stream.read(MB + 1)
        if len(content) > MB:
            raise ValueError(f"it is over 1 MB. {_SHAPE}")
        people = _people(read_text(content, encoding))
    except OSError as error:
        raise CommandError(f"cannot read the roster {path}: {error.strerror}. {_SHAPE}") from error
    except ValueError as error:
        raise CommandError(f"cannot read the roster {path}: {error}") from error
    # Only an ID shows that two rows are one person.
    distinct: dict[object, Person] = {}
    for person in people:
        distinct.setdefault(person.aliases if person.ids else person, person)
    return list(distinct.values())


def roster_notes(roster: Sequence[Person]) -> list[str]:
    """What is wrong with the list itself."""
    notes = []
    if rounded := [person for person in roster if person.rounded_id]:
        notes.append(
            Nn_(
                "A spreadsheet has rounded the ID on line {lines} to {example}.",
                "A spreadsheet has rounded the IDs on lines {lines}, as to {example}.",
                len(rounded),
                lines=as_ranges({person.line for person in rounded}),
                example=rounded[0].rounded_id,
            )
            + N_(
                "Such an ID identifies nobody. Export the list again, with that column formatted "
                "as text."
            )
        )
    for people in _sharing(roster, lambda person: key(person.name) * bool(person.names)):
        note = N_("{count} people are called {name}, on lines {lines}.", count=len(people))
        notes.append(note.given(name=people[0].name, lines=as_ranges({p.line for p in people})))
    for people in _sharing(roster, lambda person: key(person.id)):
        note = N_("These people have the same ID, {id}: {names}.", id=people[0].id)
        notes.append(note.given(names=", ".join(person.name for person in people)))
    return list(map(str, notes))


def _sharing(roster: Sequence[Person], what: Callable[[Person], str]) -> list[list[Person]]:
    groups = defaultdict(list)
    for person in roster:
        groups[what(person)].append(person)
    return [people for shared, people in groups.items() if shared and len(people) > 1]


def _people(text: Text) -> list[Person]:
    # Comments and rules are emptied, not dropped, so that lines keep their numbers.
    lines = [line.replace("\u00a0", " ") for line in text.lines]
    lines = [line if _has_content(line) else "" for line in lines]
    rows = list(read_rows(lines, lambda row: bool(_blocks(row)), ","))
    headers = [row for row in rows[:_TITLE_ROWS] if _blocks(row)]
    header = max(headers, key=_has_several_headings, default=None)
    if header and len(header.cells) > 1:
        people = list(_from_table(rows[rows.index(header) :]))
    elif header:  # then the comma in `Li, Lei` is part of the name
        below = (row for row in rows if row.line > header.line and row.filled != header.filled)
        people = [person for row in below for person in _from_line(row)]
    else:
        people = [person for row in rows for person in _from_line(row)]
        is_split = any(len(row.filled) > 1 for m in SEPARATORS for row in first_rows(lines, m))
        if is_split and not all(person.names and len(person.aliases) > 1 for person in people):
            raise ValueError(
                f"it has several columns, and no heading says which has names. {_SHAPE}"
            )
    for person in people:
        if garbled := next(filter(text.is_garbled, person.aliases), None):
            raise ValueError(
                f"line {person.line} has {shown(garbled)}, which is garbled. "
                "Save the file as UTF-8 ('CSV UTF-8' in Excel), or give --roster-encoding."
            )
    if not people:
        raise ValueError(f"it holds no names. {_SHAPE}")
    return people


def _has_content(line: str) -> bool:
    # A name in an unknown encoding may hold no letter at all.
    return not line.startswith("#") and bool(re.search(r"[^\W_]|[\udc80-\udcff]", line))


def _heading(cell: str) -> str | None:
    """It may be padded, as `姓　名`, or have a remark or a translation, as `学号 (Student ID)`."""
    forms = (cell, re.split("[(（/]", cell)[0], re.sub(f"[^{HAN}]", "", cell))
    is_text = not re.search(r"\d", cell)
    return next((form for form in map(key, forms) if form in _HEADINGS and is_text), None)


def _blocks(row: Row) -> list[_Block]:
    """The lists that this row heads, if it is a row of headings."""
    blocks: list[_Block] = [{}]
    for place, cell in enumerate(row.cells):
        if heading := _heading(cell):
            blocks += [{}] * (heading in blocks[-1])
            blocks[-1][heading] = place
    return [
        b for b in blocks if {_HEADINGS[h] for h in b} & {_Column.NAME, _Column.LAST, _Column.ID}
    ]


def _has_several_headings(row: Row) -> bool:
    return sum(map(len, _blocks(row))) > 1


def _from_table(rows: list[Row]) -> Iterator[Person]:
    """Each class may have a title and headings of its own."""

    def is_header(row: Row) -> bool:
        return row.filled == rows[0].filled or _has_several_headings(row)

    blocks: list[_Block] = []
    for row, below in zip_longest(rows, rows[1:]):
        if is_header(row):
            blocks = _blocks(row)
        elif not _FOOTER.match(row.filled[0]):
            is_title = below and is_header(below) and len(row.filled) == 1
            people = (_from_cells(row, block) for block in blocks if not is_title)
            yield from (person for person in people if person.name)


def _from_cells(row: Row, block: _Block) -> Person:
    def cells(column: _Column) -> list[str]:
        places = (block[heading] for heading in column.value.split() if heading in block)
        return [
            row.cells[i].replace("\n", "") for i in places if i < len(row.cells) and row.cells[i]
        ]

    names, first, last = cells(_Column.NAME), cells(_Column.FIRST), cells(_Column.LAST)
    if last and not first and "名字" in block:  # Moodle's heading for a given name
        names, first = [], names
    both = [" ".join([*first, *last]), " ".join([*last, *first])] if first or last else []
    names += reversed(both) if re.search(f"[{HAN}]", "".join(both)) else both
    return _person(row.line, names, cells(_Column.ID), "".join(cells(_Column.GROUP)[:1]))


def _from_line(row: Row) -> Iterator[Person]:
    """A name, with perhaps an ID before or after it; or several names, as `张三、李四`."""
    line = _NUMBERING.sub("", row.text.strip(_PADDING).replace("\n", ""))
    if _FOOTER.match(line) or all(map(_heading, line.split())) and len(line.split()) > 1:
        return
    for entry in filter(None, map(str.strip, line.split("、"))):
        found = re.search(rf"(?<![A-Za-z\d])(?:{_LONG_ID})(?![A-Za-z\d])", entry)
        name = entry.replace(found[0], "").strip(f"{_PADDING}，-_()（）") if found else entry
        if not found or any(mark in name for mark in SEPARATORS):
            yield _person(row.line, [entry], [])
        else:
            yield _person(row.line, [name] * bool(name), [found[0]])


def _person(line: int, names: list[str], ids: list[str], group: str = "") -> Person:
    # A name of two characters is often padded to the width of three.
    names = [re.sub(rf"(?<=[{HAN}])\s+(?=[{HAN}])", "", name) for name in names]
    whole = tuple(filter(None, map(whole_id, ids)))
    rounded = next((cell.strip("'=\"") for cell in ids if whole_id(cell) is None), "")
    return Person(line, tuple(dict.fromkeys(names)), whole, group, rounded)
