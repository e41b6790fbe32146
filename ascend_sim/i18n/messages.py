"""Messages: whole sentences with named fields, put into words only when they are shown."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ascend_sim.i18n.languages import catalogue, language

_RANGES_LISTED = 8

# Chinese has a space beside a Latin word or a number, but none between its own characters or
# beside its punctuation. So the space beside a field can be decided only when the field is filled.
_GAP = "\uf8ff"
_HAN, _PUNCTUATION = "[\u3400-\u9fff]", "[\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f]"
_SPACE_BY_A_FIELD = re.compile(r"(?<=\}) (?=[^ -~]|\{)|(?<=[^ -~]) (?=\{)")
_NO_SPACE = re.compile(
    f"(?<={_HAN}){_GAP}(?={_HAN})|(?<={_PUNCTUATION}){_GAP}|{_GAP}(?={_PUNCTUATION})"
)


class Label(StrEnum):
    """An identifier that code may test. It prints as its value, which is never translated."""

    __repr__ = str.__repr__


class Sentence(NamedTuple):
    template: str
    fields: Mapping[str, object]
    plural: str | None = None  # the template for a `count` other than 1
    in_cpp: str | None = None  # the template for a run from C++, if respelling would not do
    context: str | None = None

    def form(self, fields: Mapping[str, object], in_cpp: bool) -> str:
        """The template that is called for, in the current language."""
        if in_cpp and self.in_cpp:
            return catalogue().gettext(self.in_cpp)
        if self.plural:
            return catalogue().ngettext(
                self.template, self.plural, 1 if fields["count"] == 1 else 2
            )
        if self.context:
            return catalogue().pgettext(self.context, self.template)
        return self.template and catalogue().gettext(self.template)


class Spelling:
    """How a kernel's language writes names. This one is Python's, in which messages are written."""

    is_cpp = False

    def call(self, op: str) -> str:
        """For the `op` of an instruction."""
        return op

    def worded(self, template: str, fields: Mapping[str, object]) -> str:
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
            known = {**facts, **sentence.fields}
            template = sentence.form(known, spelling.is_cpp)
            if language() != "en":
                template = _SPACE_BY_A_FIELD.sub(_GAP, template)
            worded.append(spelling.worded(template, known))
        return joined(*worded)


def N_(template: str, /, **fields: object) -> Message:
    """Mark a sentence for translation, under gettext's name for that. It must be a literal."""
    return Message((Sentence(template, fields),))


def Nn_(singular: str, plural: str, /, count: int, **fields: object) -> Message:
    """As `N_`, for a sentence whose form depends on its field `count`."""
    return Message((Sentence(singular, {"count": count, **fields}, plural),))


def Np_(context: str, template: str, /, **fields: object) -> Message:
    """As `N_`, for a word with several meanings, such as "core". `context` says which."""
    return Message((Sentence(template, fields, context=context),))


def tr(template: str, /, **fields: object) -> str:
    """As `N_`, in words at once. At import time that would be too early."""
    return Message((Sentence(template, fields),)).text({})


def trn(singular: str, plural: str, /, count: int, **fields: object) -> str:
    """As `Nn_`, in words at once."""
    return Message((Sentence(singular, {"count": count, **fields}, plural),)).text({})


def joined(*sentences: object) -> str:
    """One after another, with a space between two where the language has one."""
    if language() == "en":
        return " ".join(filter(None, map(str, sentences)))
    return _NO_SPACE.sub("", _GAP.join(filter(None, map(str, sentences)))).replace(_GAP, " ")


def listed(items: Iterable[object]) -> str:
    """With commas between them, in prose. Code, such as a call's arguments, keeps its own."""
    return str(Np_("between the items of a list", ", ")).join(map(str, items))


def as_ranges(numbers: Iterable[int]) -> str:
    """Such as "0-5, 7"."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    spans = [
        str(low) if low == high else tr("{low}-{high}", low=low, high=high)
        for low, high in runs[:_RANGES_LISTED]
    ]
    return listed(spans + ["..."] * (len(runs) > _RANGES_LISTED))
