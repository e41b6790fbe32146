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
from ascend_sim.i18n import N_, fold, tr, translated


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
        return template.render(quiz=self, translated=translated)

    def __repr__(self) -> str:
        """Plain text cannot hide the answers, so they come last."""
        lines, answers = [], []
        for number, (text, choices) in enumerate(self.asked, 1):
            options = (f"{c.letter}) {translated(c.option.text)}" for c in choices)
            lines += [f"{number}. {translated(text)}", *options, ""]
            (right,) = (choice for choice in choices if choice.is_right)
            answers.append(f"{number}{right.letter}. {translated(right.option.why)}")
        return fold("\n".join([*lines, tr("Answers:"), *answers]))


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
    return Quiz(lesson, tuple((each.text, _choices(each, order)) for each in asked))


def _choices(question: Question, order: random.Random) -> tuple[Choice, ...]:
    options = list(question.wrong)
    options.insert(int(order.random() * (len(options) + 1)), question.right)
    lettered = zip(ascii_uppercase, options, strict=False)
    return tuple(Choice(letter, option, option is question.right) for letter, option in lettered)
