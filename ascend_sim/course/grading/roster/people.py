"""A person on the roster, and how their name or ID is found in the name of a file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

HAN = "\u3400-\u9fff\U00020000-\U0003134f"

_WORD = re.compile(rf"\d+|[{HAN}]+|[^\W\d_{HAN}]+")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+)?E\+\d\d?", re.IGNORECASE)
_EXCEL_DIGITS = 15  # those after them become zeros
_SHORTEST_ID = 3  # a shorter number is more often a class, a lesson or an attempt
_SHORTEST_INSIDE = 5  # of a name in letters that is looked for inside other words
# What a browser or a teaching platform adds to a name: `(1)`, or Moodle's own number.
_ADDED = re.compile(r"\(\d\d?\)|_\d+_assignsubmission\w*")
# Words that stand next to a name, and do not make it part of a longer one.
_BEFORE_A_NAME = re.compile("(?:班|级|组|系|院|业|验|习|告|号|名)$")
_AFTER_A_NAME = re.compile("的|第|作业|实验|练习|习题|提交|同学|课程|报告|算子|副本|补交|修改|最终")


@dataclass(frozen=True, eq=False)
class Person:
    """Two rows with one name are two people. `rounded_id` is an ID that has lost digits."""

    line: int
    names: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    group: str = ""
    rounded_id: str = ""

    @property
    def name(self) -> str:
        return next(iter(self.aliases), self.rounded_id)

    @property
    def id(self) -> str:
        return next(iter(self.ids), "")

    @property
    def aliases(self) -> tuple[str, ...]:
        return (*self.names, *self.ids)

    @cached_property
    def keys(self) -> set[str]:
        """Each alias as it is looked for, also without a remark such as `张三(重修)`."""
        return {
            key(form) for alias in self.aliases for form in (alias, re.split("[(（]", alias)[0])
        }

    def rounds_from(self, number: str) -> bool:
        """Whether a spreadsheet may have made `rounded_id` of `number`."""
        if not (self.rounded_id and number.isascii() and number.isdigit() and len(number) < 30):
            return False
        shown = Decimal(self.rounded_id.replace(",", "."))
        digits = min(max(len(shown.as_tuple().digits), 1), _EXCEL_DIGITS)
        return abs(Decimal(number) - shown) < Decimal(10) ** (shown.adjusted() + 1 - digits)


def person_from(line: int, names: list[str], ids: list[str], group: str = "") -> Person:
    # A name of two characters is often padded to the width of three.
    names = [re.sub(rf"(?<=[{HAN}])\s+(?=[{HAN}])", "", name) for name in names]
    whole = tuple(filter(None, map(_whole_id, ids)))
    rounded = next((cell.strip("'=\"") for cell in ids if _whole_id(cell) is None), "")
    return Person(line, tuple(dict.fromkeys(names)), whole, group, rounded)


def _whole_id(cell: str) -> str | None:
    """The ID that a spreadsheet's cell stands for, or None if it has lost digits."""
    cell = re.sub(r"""^'|^="?|"$|(?<=\d)\.0+$""", "", cell)  # pandas writes 1001 as 1001.0
    if _SCIENTIFIC.fullmatch(cell):
        number = Decimal(cell.replace(",", "."))
        return f"{number:f}" if number.as_tuple().exponent == 0 else None
    is_cut = re.fullmatch(rf"\d{{{_EXCEL_DIGITS}}}000+", cell)
    return None if is_cut else cell


def words(text: str) -> list[str]:
    """Runs of digits, of Chinese characters or of other letters, in lower case."""
    text = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", text))
    return _WORD.findall(text.casefold())


def key(text: str) -> str:
    return "".join(words(text))


class Mention(NamedTuple):
    """One of a person's aliases, as it stands in a file's name, from `start` to `end`."""

    person: Person
    start: int
    end: int
    inside: str = ""  # a word around it, which may be somebody else's longer name
    with_other_zeros: str = ""  # the number as it is written there


class FileName:
    """The name of a submission, with its punctuation, spacing and case taken out."""

    def __init__(self, text: str) -> None:
        self.text = _ADDED.sub(" ", unicodedata.normalize("NFKC", text))
        self.words = words(self.text)
        self._key = "".join(self.words)
        self._edges = [0, *accumulate(map(len, self.words))]

    def mentions(self, roster: Sequence[Person]) -> list[Mention]:
        """Those of the people whom every name and ID in it fits, if there are any; else all."""
        mentions = self._longest_mentions(roster)
        places = {(m.start, m.end) for m in mentions}
        fitted = Counter(person for person, *_ in {m[:3] for m in mentions})
        return [m for m in mentions if fitted[m.person] == len(places)] or mentions

    def _longest_mentions(self, roster: Sequence[Person]) -> list[Mention]:
        """Less those that lie within a longer one, as 张三 does in 张三丰."""
        found = [
            mention
            for person in roster
            for alias in person.keys
            for mention in self._mentions_of(alias, person)
            if not alias.isdigit()
            or len(self.words) == 1
            or min(len(alias), mention.end - mention.start) >= _SHORTEST_ID
        ]

        def outranks(other: Mention, one: Mention) -> bool:
            if (other.start, other.end) == (one.start, one.end):
                return bool(one.with_other_zeros) and not other.with_other_zeros
            overlaps = other.start < one.end and one.start < other.end
            return overlaps and other.end - other.start > one.end - one.start

        return [one for one in found if not any(outranks(other, one) for other in found)]

    def has(self, text: str) -> bool:
        """Whether `text` stands in it as a name could."""
        return any(self._mentions_of(key(text), Person(0)))

    def _mentions_of(self, alias: str, person: Person) -> Iterator[Mention]:
        if alias.isdigit():
            for word, start in zip(self.words, self._edges, strict=False):
                if word != alias and word.lstrip("0") == alias.lstrip("0") and word.isdigit():
                    yield Mention(person, start, start + len(word), with_other_zeros=word)
        start = -1
        while alias and (start := self._key.find(alias, start + 1)) >= 0:
            end = start + len(alias)
            before = self._key[max(edge for edge in self._edges if edge <= start) : start]
            after = self._key[end : min(edge for edge in self._edges if edge >= end)]
            if not (before or after):
                yield Mention(person, start, end)
            elif _may_stand_inside(alias, before, after):
                is_apart = (not before or _BEFORE_A_NAME.search(before)) and (
                    not after or _AFTER_A_NAME.match(after)
                )
                yield Mention(person, start, end, "" if is_apart else before + alias + after)


def people_named_in(text: str, roster: Sequence[Person]) -> frozenset[Person]:
    return frozenset(mention.person for mention in FileName(text).mentions(roster))


def _may_stand_inside(alias: str, before: str, after: str) -> bool:
    """Chinese is written without spaces. A number never stands inside another."""
    if before.isdigit() or after.isdigit():
        return False
    return len(alias) >= (2 if re.search(f"[{HAN}]", alias) else _SHORTEST_INSIDE)
