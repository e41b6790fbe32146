"""From a class list, as schools and teaching platforms save it, to its people."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ascend_sim.course.errors import CommandError, os_reason
from ascend_sim.course.grading.limits import MB
from ascend_sim.course.grading.roster.people import HAN, Person, key, person_from
from ascend_sim.course.grading.roster.table import (
    FOOTER,
    LONG_ID,
    TITLE,
    count_headings,
    heading,
    people_in_table,
)
from ascend_sim.datasets.lines import Text, read_text, shown
from ascend_sim.datasets.tables import SEPARATORS, Row, first_rows, read_rows
from ascend_sim.i18n import N_, Nn_, as_ranges, joined, listed, tr

_TITLE_ROWS = 10  # further down, a lone `user` is somebody's login
_PADDING = ' \t\u3000,;"'
_SHAPE = N_("Give one name a line, or a CSV file with a column headed `name` or `id`.")
_COMMENT = re.compile(r"#(?!\S*[,;\t])")  # but not a first cell such as `#` or `#N/A`
_NUMBERING = re.compile(r"^\d{1,3}\s*[.、)）]\s*(?=\D)|^\d{1,3}\s+(?=\d{4})")
_SEVERAL_NAMES = re.compile(rf"[{HAN}]{{2,4}}(?:\s+[{HAN}]{{2,4}}){{2,}}")


class Roster(list[Person]):
    """Its people, with `notes` on what is wrong with the list itself."""

    notes: Sequence[str] = ()


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    doubtful_lines: list[int] = []
    try:
        with path.open("rb") as stream:
            content = stream.read(MB + 1)
        if len(content) > MB:
            raise ValueError(N_("it is over 1 MB.") + _SHAPE)
        people = _people(read_text(content, encoding), doubtful_lines)
    except OSError as error:
        problem = tr("cannot read the roster {path}: {reason}.", path=path, reason=os_reason(error))
        raise CommandError(joined(problem, _SHAPE)) from error
    except ValueError as error:
        problem = tr("cannot read the roster {path}: {problem}", path=path, problem=error)
        raise CommandError(problem) from error
    # Only an ID shows that two rows are one person.
    distinct: dict[object, Person] = {}
    for person in people:
        distinct.setdefault(person.aliases if person.ids else person, person)
    roster = Roster(distinct.values())
    roster.notes = _notes(roster, doubtful_lines)
    return roster


def _notes(roster: Sequence[Person], doubtful_lines: list[int]) -> list[str]:
    notes = []
    if doubtful_lines:
        note = N_(
            "People may be missing from these lines of the roster, which have nothing under the "
            "name and ID headings, or have a quote that joins rows: {lines}."
        )
        notes.append(note.given(lines=as_ranges(doubtful_lines)))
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
        notes.append(note.given(names=listed(person.name for person in people)))
    return list(map(str, notes))


def _sharing(roster: Sequence[Person], what: Callable[[Person], str]) -> list[list[Person]]:
    groups = defaultdict(list)
    for person in roster:
        groups[what(person)].append(person)
    return [people for shared, people in groups.items() if shared and len(people) > 1]


def _people(text: Text, doubtful_lines: list[int]) -> list[Person]:
    # Comments and rules are emptied, not dropped, so that lines keep their numbers.
    lines = [line.replace("\u00a0", " ") for line in text.lines]
    lines = [line if _has_content(line) else "" for line in lines]
    rows = list(read_rows(lines, lambda row: count_headings(row) > 0, ","))
    headers = [row for row in rows[:_TITLE_ROWS] if count_headings(row)]
    header = max(headers, key=lambda row: count_headings(row) > 1, default=None)
    if header and len(header.cells) > 1:
        people = list(people_in_table(rows[rows.index(header) :], doubtful_lines))
    elif header:  # then the comma in `Li, Lei` is part of the name
        below = (row for row in rows if row.line > header.line and row.filled != header.filled)
        people = [person for row in below for person in _from_line(row)]
    else:
        people = [person for row in rows for person in _from_line(row)]
        is_split = any(len(row.filled) > 1 for m in SEPARATORS for row in first_rows(lines, m))
        if is_split and not all(person.names and len(person.aliases) > 1 for person in people):
            raise ValueError(
                N_("it has several columns, and no heading says which has names.") + _SHAPE
            )
    if not header or len(header.cells) == 1:
        doubtful_lines += [row.line for row in rows if "\n" in row.text]
    for person in people:
        if garbled := next(filter(text.is_garbled, person.aliases), None):
            problem = N_(
                "line {line} has {text}, which is garbled. "
                "Save the file as UTF-8 ('CSV UTF-8' in Excel), or give --roster-encoding."
            )
            raise ValueError(problem.given(line=person.line, text=shown(garbled)))
    if not people:
        raise ValueError(N_("it holds no names.") + _SHAPE)
    return people


def _has_content(line: str) -> bool:
    # A name in an unknown encoding may hold no letter at all.
    return not _COMMENT.match(line) and bool(re.search(r"[^\W_]|[\udc80-\udcff]", line))


def _from_line(row: Row) -> Iterator[Person]:
    """A name, with perhaps an ID before or after it; or several names, as `张三、李四`."""
    line = _NUMBERING.sub("", row.text.strip(_PADDING).replace("\n", ""))
    is_headings = len(line.split()) > 1 and all(map(heading, line.split()))
    if is_headings or FOOTER.match(line) or (TITLE.fullmatch(line) and len(line.split()) == 1):
        return
    entries = line.split() if _SEVERAL_NAMES.fullmatch(line) else line.split("、")
    for entry in filter(None, map(str.strip, entries)):
        found = re.search(rf"(?<![A-Za-z\d])(?:{LONG_ID})(?![A-Za-z\d])", entry)
        name = entry.replace(found[0], "").strip(f"{_PADDING}，-_()（）") if found else entry
        if not found or any(mark in name for mark in SEPARATORS):
            yield person_from(row.line, [entry], [])
        else:
            yield person_from(row.line, [name] * bool(name), [found[0]])
