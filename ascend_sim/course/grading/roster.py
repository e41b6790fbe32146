"""The class list: who should have handed something in."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ascend_sim.course.errors import CommandError
from ascend_sim.course.grading.cells import printable
from ascend_sim.course.grading.limits import MB
from ascend_sim.course.grading.submissions import Submission
from ascend_sim.datasets.decoding import decode_lines

_NAME_HEADINGS = (
    "learner",
    "name",
    "full name",
    "student name",
    "姓名",
    "学生姓名",
    "名字",
    "学员",
)
_ID_HEADINGS = (
    "username",
    "user",
    "login",
    "student id",
    "id",
    "student",
    "学号",
    "工号",
    "用户名",
)
_PADDING = ' \t\u3000,;"'
_SHAPE = "Give one name a line, or a CSV file with a column headed `name` or `id`."


@dataclass(frozen=True)
class Person:
    """`aliases` are the name and the IDs, by any of which a submission may be called."""

    name: str
    aliases: tuple[str, ...]


def read_roster(path: Path) -> list[Person]:
    try:
        with path.open("rb") as stream:
            content = stream.read(MB + 1)
        if len(content) > MB:
            raise ValueError(f"it is over 1 MB. {_SHAPE}")
        lines = [printable(line).replace("\u00a0", " ") for line in decode_lines(content)[0]]
        people = _people([line for line in lines if _words(line) and not line.startswith("#")])
    except OSError as error:
        raise CommandError(f"cannot read the roster {path}: {error.strerror}. {_SHAPE}") from error
    except (ValueError, csv.Error) as error:
        cause = str(error).replace("the IDs", "the names")
        raise CommandError(f"cannot read the roster {path}: {cause}") from error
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


def _people(lines: list[str]) -> list[Person]:
    tables = [_rows(lines, separator) for separator in ",;\t|，"]
    # A title may stand above the headings. The separator is the one that splits them most.
    headed = [
        (-index, len(row), rows[index:], columns)
        for rows in tables
        for index, row in enumerate(rows[:10])
        if (columns := _name_columns(row))
    ]
    if headed:
        _, width, (headings, *rows), columns = max(headed, key=lambda found: found[:2])
        if width == 1:  # then the comma in `Li, Lei` is part of the name
            rows = [[line.strip(_PADDING)] for line in lines[len(lines) - len(rows) :]]
        cells = ([row[c] for c in columns if c < len(row)] for row in rows if row != headings)
        named = [tuple(filter(None, aliases)) for aliases in cells if any(aliases)]
    elif any(sum(map(bool, row)) > 1 for rows in tables for row in rows):
        raise ValueError(f"it has several columns, and no heading says which has names. {_SHAPE}")
    else:
        named = [(line.strip(_PADDING),) for line in lines]
    if not named:
        raise ValueError(f"it holds no names. {_SHAPE}")
    return [Person(aliases[0], aliases) for aliases in named]


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    # pandas writes the ID 1001 as 1001.0 if its column has a gap.
    return [[re.sub(r"^(\d+)\.0$", r"\1", cell.strip()) for cell in row] for row in rows]


def _name_columns(row: list[str]) -> list[int]:
    headings = [" ".join(_words(cell)) for cell in row]
    return [headings.index(known) for known in _NAME_HEADINGS + _ID_HEADINGS if known in headings]
