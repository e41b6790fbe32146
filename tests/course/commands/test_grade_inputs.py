"""`ascend-sim grade`: its flags, the roster and the folder of results."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from ascend_sim.course import cli
from tests.support.classroom import NAME, RIGHT_1, STUBS, notebook, put_all, snapshot, table, zipped


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return put_all(tmp_path / "class", {f"a/{NAME}": STUBS})


def grade(*flags):
    return cli.main(["grade", "class", "--out", "out", *flags])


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
    Path("out/summary.csv").write_bytes(b"marks changed by the instructor")
    assert grade("--only", "00.1") == 0
    assert "earlier-1" in capsys.readouterr().out
    assert Path("out/earlier-1/summary.csv").read_bytes() == b"marks changed by the instructor"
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
    files = {"a.zip": zipped({NAME: STUBS}), "upload7.zip": zipped(signed), "b.docx": b""}
    put_all(folder, {**files, f"stranger/{NAME}": STUBS})
    Path("roster.txt").write_bytes("a\r\n李雷\r\n韩梅梅\r\n".encode("gbk"))
    assert grade("--roster", "roster.txt") == 0
    said = capsys.readouterr().out
    assert "Not submitted: 韩梅梅\n" in said
    assert "nor a zip: b.docx\n" in said
    double = "It is one of 2 submissions from a."
    assert {r["learner"]: (r["submitted"], r["notes"]) for r in table(Path("out/summary.csv"))} == {
        "a": ("1", double),
        "a.zip": ("1", double),
        "stranger": ("1", "It matches no single name on the roster."),
        "upload7": ("1", ""),
        "韩梅梅": ("0", ""),
    }


def test_a_roster_in_another_encoding_is_refused_until_the_encoding_is_named(folder, capsys):
    Path("roster.txt").write_bytes("a\nJosé\n".encode("cp1252"))
    assert grade("--roster", "roster.txt") == 1
    assert "line 2" in capsys.readouterr().err
    assert grade("--roster", "roster.txt", "--roster-encoding", "nothing") == 1
    assert "no text encoding called 'nothing'" in capsys.readouterr().err
    assert grade("--roster", "roster.txt", "--roster-encoding", "cp1252") == 0
    assert "Not submitted: José\n" in capsys.readouterr().out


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
