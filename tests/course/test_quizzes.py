"""Concept questions mark themselves, and read well as HTML and as plain text."""

import html
import importlib
import re
from collections import Counter

import pytest

from ascend_sim.course import quiz
from ascend_sim.course.questions import Option, Question, lesson00
from tests.support.lessons import PATHS

NUMBERS = [path.name[:2] for path in PATHS]


def questions(number):
    return importlib.import_module(f"ascend_sim.course.questions.lesson{number}").QUESTIONS


def options(page):
    """What each option shows when it is closed, and when it is open."""
    found = re.findall(r"(?s)<summary>(.*?)</summary>(.*?)</details>", page)
    return [[" ".join(html.unescape(re.sub("<.*?>", "", p)).split()) for p in f] for f in found]


@pytest.mark.parametrize("number", NUMBERS)
def test_only_the_right_option_opens_as_right(number):
    shown = options(quiz(number)._repr_html_())
    right = [closed[2:] for closed, opened in shown if opened.startswith("✔ Right.")]
    assert right == [each.right.text.replace("`", "") for each in questions(number)]
    wrong = [closed for closed, opened in shown if opened.startswith("✘ Not right.")]
    assert len(wrong) == sum(len(each.wrong) for each in questions(number))


def test_neither_its_place_nor_its_length_gives_the_right_option_away():
    asked = [choices for number in NUMBERS for _, choices in quiz(number).asked]
    letters = Counter(choice.letter for choices in asked for choice in choices if choice.is_right)
    assert max(letters.values()) < len(asked) / 2
    longest = [max(choices, key=lambda choice: len(choice.option.text)) for choices in asked]
    assert sum(choice.is_right for choice in longest) < len(asked) / 2


def test_text_stays_text_and_plain_text_has_its_answers_last(monkeypatch):
    question = Question("Is `a<b>c` true?", Option("<yes>", "As & so."), (Option("no", "It is."),))
    monkeypatch.setattr(lesson00, "QUESTIONS", (question,))
    page, text = quiz("00")._repr_html_(), repr(quiz("00"))
    assert "<code>a&lt;b&gt;c</code>" in page and "&lt;yes&gt;" in page
    letter = re.search(r"(\w)\) <yes>", text)[1]
    assert text.endswith(f"Answers:\n1{letter}. As & so.")


@pytest.mark.parametrize("lesson", [3, "3", "99", None])
def test_an_unknown_lesson_is_refused(lesson):
    with pytest.raises(ValueError, match='as a string, from "00" to "19"'):
        quiz(lesson)
