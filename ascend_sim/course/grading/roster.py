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
        lines = [printable(line) for line in decode_lines(content)[0]]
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
    tables = [
        [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=separator)]
        for separator in ",;\t|，"
    ]
    for rows in sorted(tables, key=lambda rows: -sum(map(len, rows))):
        for index, row in enumerate(rows[:10]):  # a title may stand above the headings
            headings = [" ".join(_words(cell)) for cell in row]
            columns = [headings.index(h) for h in _NAME_HEADINGS + _ID_HEADINGS if h in headings]
            if columns:
                below = (each for each in rows[index + 1 :] if each != row)
                named = ([r[c] for c in columns if c < len(r) and r[c]] for r in below)
                return _nonempty([Person(cells[0], tuple(cells)) for cells in named if cells])
    if any(sum(map(bool, row)) > 1 for rows in tables for row in rows):
        raise ValueError(f"it has several columns, and no heading says which has names. {_SHAPE}")
    names = (line.strip(' \t,;"') for line in lines)
    return _nonempty([Person(name, (name,)) for name in names])


def _nonempty(people: list[Person]) -> list[Person]:
    if not people:
        raise ValueError(f"it holds no names. {_SHAPE}")
    return people
