"""A class has the same marks in either language, whichever edition each learner has used."""

import html
import io
import json
import re
from contextlib import redirect_stdout

import pytest

from ascend_sim.course import cli
from ascend_sim.course.commands.progress import measure
from ascend_sim.course.grading import syllabus
from ascend_sim.display.progress_bar import command_bar
from ascend_sim.i18n import columns, speaking
from tests.support.classroom import NAME, code, load, put_all, table, text_of
from tests.support.languages import english_in
from tests.support.thorough import thorough

EDITIONS = {"en": "", "zh": "/zh"}
HAN = re.compile("[\u4e00-\u9fff]")
ROSTER = "name\nen-mixed\nzh-mixed\nen-untouched\nzh-untouched\nLi\nLi\n"
WRONG = ("row + offset", "row - offset")
# It asks for the other language, and then meets one of the simulator's own errors.
BROKEN = 'asc.set_language("{other}")\nasc.jit(print)[0]()\ndef history_lengths(): pass'
CPP = "17_ascend_c.ipynb"


def work(part, edition, *replacements, name=NAME, broken=False):
    notebook = load(part + EDITIONS[edition], name)
    cells = notebook["cells"]
    for old, new in replacements:
        assert any(old in text_of(cell) for cell in cells)
        cells = [cell | {"source": text_of(cell).replace(old, new)} for cell in cells]
    if broken:
        other = code(BROKEN.format(other="en" if edition == "zh" else "zh"))
        cells = [other if "def history_lengths(" in text_of(cell) else cell for cell in cells]
    return json.dumps(notebook | {"cells": cells}, ensure_ascii=False).encode()


def grade(folder, language, *flags):
    """The folder of results, and what was printed."""
    out = folder / language
    with redirect_stdout(io.StringIO()) as said:
        words = ["grade", str(folder / "class"), f"--out={out}", f"--lang={language}", *flags]
        assert cli.main(words) == 0
    return out, said.getvalue().replace(str(folder), "")


def untranslated_part(out):
    tables = [table(out / name) for name in ("grades.csv", "summary.csv")]
    kept = [row | {"message": "", "notes": ""} for rows in tables for row in rows]
    return kept, sorted(path.relative_to(out) for path in out.rglob("*"))


def by_learner(out, column):
    found = {}
    for row in table(out / "grades.csv"):
        found.setdefault(row["learner"], []).append(row[column])
    return found


def shown_by(page):
    """Its text and its tooltips."""
    page = re.sub(r"(?s)<style>.*?</style>", "", page)
    tips = re.findall(r'title="([^"]*)"', page)
    return html.unescape("\n".join([re.sub("<[^>]*>", "\n", page), *tips]))


@pytest.fixture(scope="module")
def mixed_class(tmp_path_factory):
    """In one notebook of each edition, 00.1 is wrong, 00.2 is broken and 00.3 is solved."""
    folder = tmp_path_factory.mktemp("mixed")
    files = {"class/notes.txt": b"", "roster.csv": ROSTER.encode()}
    for edition in EDITIONS:
        files[f"class/{edition}-mixed/{NAME}"] = work("solutions", edition, WRONG, broken=True)
        files[f"class/{edition}-untouched/{NAME}"] = work("exercises", edition)
    files["class/en-untouched/01_hash_functions.ipynb"] = b"{"
    put_all(folder, files)
    return lambda language: grade(folder, language, "--only=00,01", f"--roster={folder}/roster.csv")


def test_only_the_messages_and_the_notes_depend_on_the_language(mixed_class):
    (english, _), (chinese, said) = mixed_class("en"), mixed_class("zh")
    assert untranslated_part(english) == untranslated_part(chinese)
    passed = by_learner(english, "passed")
    assert passed["en-mixed"][:3] == passed["zh-mixed"][:3] == ["0", "0", "1"]
    for out in (english, chinese):
        messages = by_learner(out, "message")
        assert messages["en-untouched"][:3] == messages["zh-untouched"][:3]
        assert messages["en-mixed"] == messages["zh-mixed"]
        every = [message for theirs in messages.values() for message in theirs]
        assert {bool(HAN.search(message)) for message in every} == {out == chinese}
    assert not english_in(" ".join(by_learner(chinese, "message")["zh-mixed"]))
    assert "Li (line 6)" in passed and "未提交：Li（名单第 6 行）、Li（名单第 7 行）" in said
    report = (chinese / "report.html").read_text(encoding="utf-8")
    assert '<html lang="zh">' in report and "<h1>班级报告</h1>" in report


@thorough
def test_no_page_and_no_summary_bypasses_translation(mixed_class):
    out, said = mixed_class("pseudo")
    pages = [shown_by(path.read_text(encoding="utf-8")) for path in out.rglob("*.html")]
    notes = [row["notes"] for row in table(out / "summary.csv")]
    text = re.sub(r"\w+ = ", "= ", "\n".join([said, *pages, *notes]))  # a case's arguments
    for lesson in syllabus.lessons():  # their titles come from the notebooks
        text = text.replace(lesson.title, "")
    assert len(pages) == 7 and english_in(text) == []
    assert re.findall(r"(?m)^\s*([A-Za-z]{3,})\W*$", text) == []  # nor a label of one word


def test_progress_never_recalls_another_languages_messages(tmp_path):
    put_all(tmp_path, {f"exercises/{NAME}": work("exercises", "zh")})
    (tmp_path / "notebooks").mkdir()
    for language, words in (("zh", "尚未开始"), ("en", "not started yet")):
        with speaking(language):
            progress = measure(tmp_path, command_bar)
            assert words in next(iter(progress._marked.outcomes.values())).message
            assert ("未开始" in progress._repr_html_()) == (language == "zh")
            rows = repr(progress).partition("\n\n")[0].splitlines()[1:]
        starts = {columns(re.split(r"\d+(?:/| of )\d", row)[0]) for row in rows[:17]}
        assert len(starts) == 1


@thorough
def test_python_and_cpp_are_marked_alike_in_each_edition_and_each_language(tmp_path):
    files = {}
    for edition in EDITIONS:
        python = {
            "solved": work("solutions", edition),
            "untouched": work("exercises", edition),
            "browsed": work("exercises", edition, ("import numpy", "import math\nimport numpy")),
            "wrong": work("solutions", edition, WRONG),
            "broken": work("solutions", edition, broken=True),
        }
        cpp = {
            "solved": work("solutions", edition, name=CPP),
            "untouched": work("exercises", edition, name=CPP),
            "browsed": work("exercises", edition, ("import numpy", "import math, numpy"), name=CPP),
            "wrong": work("solutions", edition, ("// BEGIN SOLUTION", "return;"), name=CPP),
            "broken": work("solutions", edition, ("// BEGIN SOLUTION", "int = ;"), name=CPP),
        }
        for name, notebooks in ((NAME, python), (CPP, cpp)):
            files |= {f"class/{edition}-{who}/{name}": each for who, each in notebooks.items()}
    put_all(tmp_path, files)
    english, chinese = (grade(tmp_path, each, "--only=00,17.1")[0] for each in EDITIONS)
    assert untranslated_part(english) == untranslated_part(chinese)
    passed, messages = by_learner(english, "passed"), by_learner(english, "message")
    marks = {"solved": "1111", "untouched": "0000", "browsed": "0000"}
    for who, mark in (marks | {"wrong": "0110", "broken": "1010"}).items():
        assert passed[f"en-{who}"] == passed[f"zh-{who}"] == list(mark)
    assert messages["en-browsed"] == messages["zh-browsed"]
    assert "not started yet" in messages["zh-browsed"][-1]
