"""Messages: whole sentences with named fields, put into words only when they are shown."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

_WIDTH = 100
_RANGES_LISTED = 8


class Label(StrEnum):
    """An identifier that code may test. It prints as its value, which is never translated."""

    __repr__ = str.__repr__


class Sentence(NamedTuple):
    template: str
    fields: Mapping[str, object]
    plural: str | None = None  # the template for a `count` other than 1
    in_cpp: str | None = None  # the template for a run from C++, if respelling would not do


class Spelling:
    """How a kernel's language writes names. This one is Python's, in which messages are written."""

    def call(self, op: str) -> str:
        """For the `op` of an instruction."""
        return op

    def worded(self, sentence: Sentence, template: str, fields: Mapping[str, object]) -> str:
        """`template` is the form of the sentence that its fields ask for."""
        return template.format_map(fields)


PYTHON = Spelling()


@dataclass(frozen=True)
class Message:
    """One sentence or several. `+` puts one message after another."""

    sentences: tuple[Sentence, ...] = ()

    def __add__(self, other: "Message") -> "Message":
        return Message(self.sentences + other.sentences)

    def __bool__(self) -> bool:
        return bool(self.sentences)

    def __str__(self) -> str:
        return self.text({})

    def given(self, **fields: object) -> "Message":
        """With more of its fields filled in."""
        return Message(tuple(s._replace(fields={**s.fields, **fields}) for s in self.sentences))

    def or_in_cpp(self, other: "Message") -> "Message":
        """For one sentence of advice that holds only in Python. The two share their fields."""
        (sentence,), (variant,) = self.sentences, other.sentences
        return Message((sentence._replace(in_cpp=variant.template),))

    def values(self) -> Iterator[object]:
        """Of its fields, and of those of any message among them."""
        for value in (value for sentence in self.sentences for value in sentence.fields.values()):
            yield from value.values() if isinstance(value, Message) else [value]

    def text(self, facts: Mapping[str, object], spelling: Spelling = PYTHON) -> str:
        """In words. `facts` holds the fields that a sentence was not given itself."""
        worded = []
        for sentence in self.sentences:
            known, plural = {**facts, **sentence.fields}, sentence.plural
            template = plural if plural and known["count"] != 1 else sentence.template
            worded.append(spelling.worded(sentence, template, known))
        return " ".join(worded)


def N_(template: str, /, **fields: object) -> Message:
    """Mark a sentence for translation, under gettext's name for that. It must be a literal."""
    return Message((Sentence(template, fields),))


def Nn_(singular: str, plural: str, /, count: int, **fields: object) -> Message:
    """As `N_`, for a sentence whose form depends on its field `count`."""
    return Message((Sentence(singular, {"count": count, **fields}, plural),))


def as_ranges(numbers: Iterable[int]) -> str:
    """Such as "0-5, 7"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    listed = [str(low) if low == high else f"{low}-{high}" for low, high in runs[:_RANGES_LISTED]]
    return ", ".join(listed + ["..."] * (len(runs) > _RANGES_LISTED))


def fold(text: str) -> str:
    """Wrap prose for a notebook, leaving its indented source lines whole."""
    return "\n".join(
        line if line.startswith(" ") else textwrap.fill(line, _WIDTH, break_on_hyphens=False)
        for line in text.splitlines()
    )
