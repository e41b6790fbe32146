"""Under the pseudo-locale, no hint, quiz or verdict has English that bypassed translation."""

import re

import pytest

from ascend_sim.course import check, hint, quiz
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading.syllabus import lessons
from ascend_sim.i18n import speaking
from tests.support import attempts
from tests.support.answers import WHERE, answer, attempted, failure, given, solved
from tests.support.languages import english_in
from tests.support.thorough import quick_and_thorough

# Python, NumPy and the C++ compiler give their own errors in English.
FOREIGN = re.compile(r"\b\w*(?:Error|error|note): [ -~‘’]*$", re.MULTILINE)
# A case's arguments, the types of C++, and a line of C++ under a compiler's error.
NAMES = re.compile(r"\w+(?= = | ｏｆ ｓｈａｐｅ)|\b(?:float|half)\b|^ +\w+\(.*;.*", re.ASCII | re.M)
EXERCISES = quick_and_thorough(["01.1", "03.5"], sorted(set(WHERE) - {"01.1", "03.5"}))


def test_the_hints_and_the_titles(capsys):
    with speaking("pseudo"):
        for exercise_id in catalogue():
            hint(exercise_id, 2)
            hint(exercise_id, 3)
        titles = [task.title for lesson in lessons() for task in lesson.tasks]
    assert re.findall("[A-Za-z]+", " ".join(titles)) == []
    assert english_in(capsys.readouterr().out) == []


@pytest.mark.parametrize("lesson", [each.number for each in lessons()])
def test_a_quiz_is_worded_when_it_is_shown(lesson):
    made = quiz(lesson)
    with speaking("pseudo"):
        page = re.sub(r"(?s)<style>.*</style>|<.*?>|&\w+;", " ", made._repr_html_())
        assert english_in(f"{page}\n{made!r}") == []


@pytest.mark.parametrize("exercise_id", EXERCISES)
def test_the_verdicts(exercise_id, capsys):
    wrong = [row[1] for row in attempts.listed("WRONG") if row[0] == exercise_id]
    with speaking("pseudo"):
        said = [failure(exercise_id, attempted(exercise_id, attempt)) for attempt in wrong]
        said.append(failure(exercise_id, answer(given, exercise_id)))
        capsys.readouterr()
        check(exercise_id, answer(solved, exercise_id))
    said.append(capsys.readouterr().out)
    lines = NAMES.sub("_", FOREIGN.sub("", "\n".join(said))).splitlines()
    assert not (found := list(filter(english_in, lines))), "\n".join(found)


def test_a_wrong_answer_is_explained_in_chinese():
    with speaking("zh"):
        message = failure("00.1", attempted("00.1", ["row + offset", "row - offset"]))
    assert message.startswith("练习 00.1 尚未通过。最小的失败用例：n = ")
    assert "，1 个逻辑核。\nrows[" in message
