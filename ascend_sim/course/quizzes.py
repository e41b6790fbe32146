"""A lesson's concept questions, as HTML that marks an answer with no kernel and no script."""

import importlib
import pkgutil
import random
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

from ascend_sim.course import questions
from ascend_sim.course.questions import Option, Question
from ascend_sim.display.html import templates
from ascend_sim.i18n import N_, fold, translated

_INVITATION = N_("Choose an answer to each question. It opens, and says whether it is right.")
_RIGHT, _WRONG = N_("Right."), N_("Not right.")


class Choice(NamedTuple):
    letter: str
    option: Option
    is_right: bool


@dataclass(frozen=True, repr=False)
class Quiz:
    lesson: str
    asked: tuple[tuple[str, tuple[Choice, ...]], ...]

    def _repr_html_(self) -> str:
        template = templates("ascend_sim.course").get_template("quiz.html")
        return template.render(quiz=self, invitation=_INVITATION, right=_RIGHT, wrong=_WRONG)

    def __repr__(self) -> str:
        """Plain text cannot hide the answers, so they come last."""
        lines, answers = [], []
        for number, (text, choices) in enumerate(self.asked, 1):
            lines += [f"{number}. {text}", *(f"{c.letter}) {c.option.text}" for c in choices), ""]
            answers += [f"{number}{c.letter}. {c.option.why}" for c in choices if c.is_right]
        return fold("\n".join([*lines, str(N_("Answers:")), *answers]))


def quiz(lesson: str) -> Quiz:
    """The concept questions of a lesson, such as "03". Show it as the last line of a cell."""
    known = [each.name.removeprefix("lesson") for each in pkgutil.iter_modules(questions.__path__)]
    if lesson not in known:
        problem = N_(
            'there is no lesson {lesson!r}; give its number as a string, from "{first}" to "{last}"'
        )
        raise ValueError(problem.text({"lesson": lesson, "first": known[0], "last": known[-1]}))
    asked = importlib.import_module(f"{questions.__name__}.lesson{lesson}").QUESTIONS
    order = random.Random(lesson)
    return Quiz(lesson, tuple((translated(each.text), _choices(each, order)) for each in asked))


def _choices(question: Question, order: random.Random) -> tuple[Choice, ...]:
    options = list(question.wrong)
    options.insert(int(order.random() * (len(options) + 1)), question.right)
    lettered = zip(ascii_uppercase, options, strict=False)
    return tuple(Choice(letter, _worded(each), each is question.right) for letter, each in lettered)


def _worded(option: Option) -> Option:
    return Option(translated(option.text), translated(option.why))
