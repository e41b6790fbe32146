"""The class list: who should have handed something in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.limits import MB
from ascend_sim.course.grading.submissions import Submission
from ascend_sim.datasets.lines import Text, read_text, shown
from ascend_sim.datasets.tables import SEPARATORS, Row, first_rows, read_rows

_NAME_HEADINGS = ["learner", "name", "full name", "student name"]
_NAME_HEADINGS += ["姓名", "学生姓名", "名字", "学员"]
_ID_HEADINGS = ["username", "user", "login", "student id", "id", "student"]
_ID_HEADINGS += ["学号", "工号", "用户名"]
_TITLE_ROWS = 10  # further down, `user` is somebody's login
_PADDING = ' \t\u3000,;"'
_SHAPE = "Give one name a line, or a CSV file with a column headed `name` or `id`."


@dataclass(frozen=True)
class Person:
    """`aliases` are the name and the IDs, by any of which a submission may be called."""

    name: str
    aliases: tuple[str, ...]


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
    people = list(dict.fromkeys(people))
    # Namesakes are told apart by their IDs alone.
    shared = Counter(person.name for person in people)
    return [
        Person(" ".join(p.aliases), p.aliases[1:] or p.aliases) if shared[p.name] > 1 else p
        for p in people
    ]


def absentees(roster: Sequence[Person], submissions: Sequence[Submission]) -> list[Submission]:
    """An empty submission for each person who has none. Strangers and doubles get a note."""
    handed_in: dict[Person, list[Submission]] = {person: [] for person in roster}
    for submission in submissions:
        if person := _owner(submission, roster):
            handed_in[person].append(submission)
        else:
            submission.notes.append("It matches no single name on the roster.")
    for person, theirs in handed_in.items():
        for submission in theirs if len(theirs) > 1 else ():
            submission.notes.append(f"It is one of {len(theirs)} submissions from {person.name}.")
    return [Submission(p.name, handed_in=False) for p, theirs in handed_in.items() if not theirs]


def _owner(submission: Submission, roster: Sequence[Person]) -> Person | None:
    """The one person with the longest alias among the words of its name: `li-lei_2024 (1)`."""
    if exact := [person for person in roster if person.name == submission.learner]:
        return exact[0]
    for name in (submission.learner, submission.signed):
        words = _words(name)
        runs = {"".join(words[a : b + 1]) for b in range(len(words)) for a in range(b + 1)}
        found = {
            (len(key), person)
            for person in roster
            for alias in person.aliases
            if (key := "".join(_words(alias))) in runs
        }
        longest = max((length for length, _ in found), default=0)
        if len(owners := [person for length, person in found if length == longest]) == 1:
            return owners[0]
    return None


def _words(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", text).casefold())


def _people(text: Text) -> list[Person]:
    # Comments and rules are emptied, not dropped, so that lines keep their numbers.
    lines = [line.replace("\u00a0", " ") for line in text.lines]
    lines = [line if _has_content(line) else "" for line in lines]
    rows = list(read_rows(lines, lambda row: bool(_name_columns(row)), ","))
    header = next(filter(_name_columns, rows[:_TITLE_ROWS]), None)
    if header:
        rows = [row for row in rows if row.line > header.line and row.filled != header.filled]
    elif any(len(row.filled) > 1 for mark in SEPARATORS for row in first_rows(lines, mark)):
        raise ValueError(f"it has several columns, and no heading says which has names. {_SHAPE}")
    people = []
    for row in rows:
        aliases = _aliases(row, header)
        if garbled := next(filter(text.is_garbled, aliases), None):
            raise ValueError(
                f"line {row.line} has {shown(garbled)}, which is garbled. "
                "Save the file as UTF-8 ('CSV UTF-8' in Excel), or give --roster-encoding."
            )
        if aliases:
            people.append(Person(aliases[0], aliases))
    if not people:
        raise ValueError(f"it holds no names. {_SHAPE}")
    return people


def _has_content(line: str) -> bool:
    # A name in an unknown encoding may hold no letter at all.
    return not line.startswith("#") and bool(re.search(r"[^\W_]|[\udc80-\udcff]", line))


def _aliases(row: Row, header: Row | None) -> tuple[str, ...]:
    if not header or len(header.cells) == 1:  # then the comma in `Li, Lei` is part of the name
        return (row.text.strip(_PADDING).replace("\n", ""),)
    cells = [row.cells[i].replace("\n", "") for i in _name_columns(header) if i < len(row.cells)]
    # pandas writes the ID 1001 as 1001.0 if its column has a gap.
    return tuple(re.sub(r"^(\d+)\.0$", r"\1", cell) for cell in cells if cell)


def _name_columns(row: Row) -> list[int]:
    headings = [" ".join(_words(cell)) for cell in row.cells]
    return [headings.index(known) for known in _NAME_HEADINGS + _ID_HEADINGS if known in headings]
