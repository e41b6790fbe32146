"""The concept questions. Each lesson's module has them in `QUESTIONS`."""

from typing import NamedTuple


class Option(NamedTuple):
    """A possible answer, and why it is right or wrong. Code goes between backticks."""

    text: str
    why: str


class Question(NamedTuple):
    """The options are shown in a mixed order that never changes."""

    text: str
    right: Option
    wrong: tuple[Option, ...]
