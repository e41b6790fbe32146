"""`ascend-sim grade`: its flags, its limits, the roster and the folder of results."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import psutil
import pytest

from ascend_sim.course import cli
from ascend_sim.course.errors import CommandError
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading import limits, results, runner, syllabus, tables
from ascend_sim.course.grading.cells import NotebookCell, read_cells
from ascend_sim.course.grading.outcomes import Marked, Outcome, best
from ascend_sim.course.grading.plan import Check, plan
from ascend_sim.course.grading.roster import absentees, read_roster
from ascend_sim.course.grading.submissions import Notebook, Submission, read_submission
from tests.support.classroom import (
    FIRST,
    NAME,
    RIGHT_1,
    SECOND,
    bare,
    notebook,
    put_all,
    snapshot,
    table,
    zipped,
)
from tests.support.solutions import ROOT

STUBS = (ROOT / "exercises" / NAME).read_bytes()  # graded without a kernel, so at once


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return put_all(tmp_path / "class", {f"a/{NAME}": STUBS})


def grade(*flags):
    return cli.main(["grade", "class", "--out", "out", *flags])


def ids(*only):
    return [task.id for lesson in syllabus.select(only) for task in lesson.tasks]


def test_every_exercise_of_the_catalogue_is_graded():
    assert ids() == list(catalogue())
    assert ids("core") == [name for name, exercise in catalogue().items() if exercise.core]


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        (["0"], "00.1 00.2 00.3"),
        (["00_tour.ipynb", "3.2"], "00.1 00.2 00.3 03.2"),
        (["Core，00-01"], "00.1 00.2 01.1 01.2 01.3"),
    ],
)
def test_only_picks_lessons_and_exercises(only, expected):
    assert ids(*only) == expected.split()


@pytest.mark.parametrize("part", ["exercises", "solutions", "notebooks"])
def test_a_notebook_is_known_by_its_content(part):
    for lesson in syllabus.lessons():
        cells = read_cells((ROOT / part / f"{lesson.stem}.ipynb").read_bytes())
        assert syllabus.lesson_of(cells, NAME) is (None if part == "notebooks" else lesson)


def test_a_scratch_notebook_is_no_lessons():
    assert syllabus.lesson_of(read_cells(bare("def find(): pass")), "Untitled.ipynb") is None


def test_two_exercises_with_one_name_are_each_checked_on_their_own_answer():
    cells = tuple(
        NotebookCell(source, None if source.startswith("#") else number)
        for number, source in enumerate(
            [
                "## 00.1",
                "def f(): 1",
                'check("00.1", f)',
                "## 00.2",
                "def f(): 2",
                'check("00.2", f)',
            ]
        )
    )
    tour = syllabus.lessons()[0]
    lesson = replace(tour, cells=cells, tasks=tuple(replace(t, answer="f") for t in tour.tasks[:2]))
    for kept in (cells, tuple(cell for cell in cells if not cell.checks)):
        steps = [s.task.id if isinstance(s, Check) else s.source for s in plan(kept, lesson)]
        assert [s for s in steps if "check" not in s] == ["def f(): 1", FIRST, "def f(): 2", SECOND]


def test_the_best_medal_counts_and_only_core_exercises_make_the_mark():
    bronze, silver = (Outcome("passed", "", medal) for medal in ("bronze", "silver"))
    failed = Outcome("failed", "")
    assert best([failed, bronze, silver, bronze]) is silver
    first, second, extra = syllabus.lessons()[0].tasks
    marked = Marked(Submission("a"), {first: silver, second: failed, extra: bronze})
    assert (marked.mark, marked.tally()) == (50, ("1 of 2", "1 of 1", "1 silver, 1 bronze"))
    assert Marked(Submission("a"), {extra: bronze}).mark == 100


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nowhere --out out", "is missing"),
        (f"class/a/{NAME} --out out", "is a file"),
        ("class/a --out out", "no folder and no zip"),
        ("work --out out", "one learner's work folder"),
        ("class --out class/out", "never changed"),
        ("class --out file", "cannot write"),
        ("class --out out --only 99", "names nothing"),
        ("class --out out --only core,00.3", "no core exercise"),
        ("class --out out --roster nowhere", "cannot read the roster"),
        ("class --out out --roster file", "not text"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(folder, words, cause, capsys):
    put_all(folder.parent, {"file": zipped({"a": b""}), f"work/exercises/{NAME}": STUBS})
    before = snapshot(folder.parent)
    assert cli.main(["grade", *words.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert snapshot(folder.parent) == before


@pytest.mark.parametrize("flag", ["--seed=-1", "--seed=x", "--jobs=0", "--memory=2G", "--out="])
def test_a_bad_value_names_its_flag(folder, flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        grade(flag)
    assert f"argument {flag.partition('=')[0]}" in capsys.readouterr().err


def test_earlier_results_are_moved_aside(folder, capsys):
    assert grade("--only", "00") == 0
    Path("out/summary.csv").write_bytes(b"marks mended by the instructor")
    assert grade("--only", "00.1") == 0
    assert "earlier-1" in capsys.readouterr().out
    assert Path("out/earlier-1/summary.csv").read_bytes() == b"marks mended by the instructor"
    assert [len(table(Path(name, "grades.csv"))) for name in ("out/earlier-1", "out")] == [3, 1]


def test_results_survive_a_table_that_is_open_in_a_spreadsheet(folder, monkeypatch, capsys):
    def locked(path, _):
        raise PermissionError(13, "Permission denied", str(path))

    grade("--only", "00")
    monkeypatch.setattr(Path, "rename", locked)
    assert grade("--only", "00.1") == 1
    assert "new-1" in capsys.readouterr().err
    assert [len(table(Path(name, "grades.csv"))) for name in ("out", "out/new-1")] == [3, 1]


def test_absent_doubled_and_stray_work_is_shown(folder, capsys):
    signed = {NAME: STUBS, "ascend-sim-submission.json": '{"format": 9, "name": "李雷"}'}
    files = {"a.zip": zipped({NAME: STUBS}), "upload7.zip": zipped(signed), "b.ipynb": STUBS}
    put_all(folder, {**files, f"stranger/{NAME}": STUBS})
    Path("roster.txt").write_bytes("a\r\n李雷\r\n韩梅梅\r\n".encode("gbk"))
    assert grade("--roster", "roster.txt") == 0
    said = capsys.readouterr().out
    assert "Not submitted: 韩梅梅\n" in said
    assert "nor a zip: b.ipynb\n" in said
    double = "It is one of 2 submissions from a."
    assert {r["learner"]: (r["submitted"], r["notes"]) for r in table(Path("out/summary.csv"))} == {
        "a": ("1", double),
        "a.zip": ("1", double),
        "stranger": ("1", "It matches no single name on the roster."),
        "upload7": ("1", ""),
        "韩梅梅": ("0", ""),
    }


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Learner A\n\n# left\n Learner B \n", "Learner A|Learner B"),
        ('\ufeffname\nA, Learner\n"B, Learner"\n', "A, Learner|B, Learner"),
        ("Camp\n序号;学号;姓名\n1;007;甲\n2;008;乙\n;;\n", "甲|乙"),
        ("id\tName\n1.0\tA\n2\tA\n", "A 1|A 2"),
    ],
)
def test_a_roster_is_read_as_people_save_it(tmp_path, text, names):
    (tmp_path / "roster").write_text(text, encoding="utf-8")
    assert [person.name for person in read_roster(tmp_path / "roster")] == names.split("|")


@pytest.mark.parametrize(("text", "cause"), [("1,A\n2,B", "no heading"), ("name", "no names")])
def test_a_roster_is_not_guessed_at(tmp_path, text, cause):
    (tmp_path / "roster").write_text(text, encoding="utf-8")
    with pytest.raises(CommandError, match=cause):
        read_roster(tmp_path / "roster")


def test_a_submission_is_matched_by_whole_words_of_a_name_or_an_id(tmp_path):
    (tmp_path / "roster").write_bytes(b"name,id\nAb,11\nAb Cd,12\nEf,13\nGh,14\nEf,15")
    handed_in = [Submission(name) for name in ("ab-cd (1)", "ef_15_upload", "Ghi 140")]
    absent = absentees(read_roster(tmp_path / "roster"), handed_in)
    assert [each.learner for each in absent] == ["Ab", "Ef 13", "Gh"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t =1", "\r=1", "＝1", "a;=1"])
def test_no_cell_starts_a_formula(text):
    row = tables.grades_csv(
        [Marked(Submission(text), {syllabus.lessons()[0].tasks[0]: Outcome("failed", text)})]
    )
    cells = row.splitlines()[1].replace(";", ",").split(",")
    assert sum(cell.startswith("'") for cell in cells) == 2


def test_feedback_pages_get_distinct_names_that_any_system_accepts():
    paths = results.feedback_paths(["a", "A", "../b", "con", "c?", "c*"])
    assert [Path(p).stem for p in paths.values()] == ["a", "A_", "_b", "_con", "c_", "c__"]


def test_a_zip_cannot_place_files_and_keeps_its_chinese_names(tmp_path):
    files = {f"../../XXXX/{NAME}": STUBS, "../../XXXX/ok.py": b"", "/XXXX/C:evil.py": b""}
    put_all(tmp_path, {"a.zip": zipped(files).replace(b"XXXX", "作业".encode("gbk"))})
    (found,) = read_submission("a", tmp_path / "a.zip").notebooks["00_tour"]
    assert (found.path, found.modules) == (f"作业/{NAME}", (("ok.py", b""),))


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("NOTEBOOK_BYTES", limits.MB, "over the limit of 1 MB. Clear its outputs"),
        ("SUBMISSION_BYTES", limits.MB, "a.zip is over the limit of 1 MB"),
        ("FILES", 1, "holds over 1 files"),
        ("CELLS", 5, "the limit is 5"),
        ("CODE_CHARACTERS", 100, "over 100 characters of code"),
    ],
)
def test_a_submission_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, words):
    put_all(tmp_path, {"a.zip": zipped({NAME: STUBS + b" " * limits.MB, "more.txt": b""})})
    assert read_submission("a", tmp_path / "a.zip").notebooks
    monkeypatch.setattr(limits, limit, value)
    refused = read_submission("a", tmp_path / "a.zip")
    assert not refused.notebooks
    assert words in refused.why_missing(syllabus.lessons()[0])


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"<html>", b'{"cells": [1]}', b'{"cells": 1}', b"[" * 10**5, b"\xff\xfe{"],
)
def test_a_file_that_is_no_notebook_is_named(tmp_path, content):
    submission = read_submission("a", put_all(tmp_path, {NAME: content}))
    assert submission.why_missing(syllabus.lessons()[0]).startswith(f"{NAME} is ")


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights")
def test_a_link_to_the_solution_is_not_followed(tmp_path):
    (tmp_path / NAME).symlink_to(ROOT / "solutions" / NAME)
    assert "is a link" in read_submission("a", tmp_path).why_missing(syllabus.lessons()[0])


@pytest.mark.parametrize(
    ("limit", "value", "cell", "words"),
    [
        ("RESTARTS", 1, "import os; os._exit(1)", "stopped its kernel over 1 times"),
        ("time", SimpleNamespace(monotonic=count(step=60).__next__), "pass", "over 360 s in all"),
    ],
)
def test_a_notebook_is_given_up_in_the_end(monkeypatch, limit, value, cell, words):
    monkeypatch.setattr(runner, limit, value)
    work = Notebook(NAME, datetime.now(), read_cells(notebook(second=[cell] * 3)))
    outcomes = runner.grade_notebook(work, *syllabus.select(["00"]), 0, limits.Limits(), Event())
    assert outcomes[FIRST].passed
    assert words in outcomes[SECOND].message


def test_chinese_names_survive_an_ascii_locale(folder):
    put_all(folder, {f"张三/{NAME}": notebook()})
    Path("roster").write_text("a\n张三\n李四", encoding="utf-8")
    plain = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    words = "-m ascend_sim grade class --out out --only 00 --roster roster"
    subprocess.run([sys.executable, *words.split()], env=plain, check=True)
    marks = {row["learner"]: row["mark"] for row in table(Path("out/summary.csv"))}
    assert marks == {"a": "0.0", "张三": "100.0", "李四": "0.0"}
    assert Path("out/feedback/李四.html").is_file()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_ctrl_c_ends_the_kernels_and_writes_no_grades(folder):
    running = folder.parent / "running"
    endless = f"open({str(running)!r}, 'w').close()\nwhile True: pass"
    put_all(folder, {f"b/{NAME}": notebook([endless, RIGHT_1])})
    command = [sys.executable, "-m", "ascend_sim", "grade", "class", "--out=out", "--timeout=999"]
    with subprocess.Popen(command) as grader:
        while not running.exists() and grader.poll() is None:
            time.sleep(0.1)
        (kernel,) = psutil.Process(grader.pid).children()
        grader.send_signal(signal.SIGINT)
        assert grader.wait(60) == 130
    assert not kernel.is_running()
    assert not any(Path("out").iterdir())
