"""`progress`, `submit`, `restore`, `handout` and `doctor`."""

import errno
import json
import os
import re
import shlex
import subprocess
import sys
import zipfile
from datetime import datetime
from importlib import metadata
from pathlib import Path

import pytest

from ascend_sim import course
from ascend_sim.course import cli, origins, workfolder
from ascend_sim.course.commands import doctor
from ascend_sim.course.grading import cache, kernel, marking
from ascend_sim.viz.drawing.fonts import chinese_font
from tests.support.classroom import NAME, RIGHT_1, WRONG_1, notebook, put_all, snapshot, table
from tests.support.solutions import ROOT

TIMED = "02_scalar_kernel.ipynb"


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A fresh work folder, in the default place."""
    monkeypatch.chdir(put_all(tmp_path / "我的 电脑", {}))
    return workfolder.prepare(Path("ascend-work")).folder


@pytest.fixture
def run(capsys):
    def command(*words, status=0):
        assert cli.main(list(map(str, words))) == status
        said = capsys.readouterr()
        return said.out + said.err * bool(status)

    return command


@pytest.fixture
def graded(monkeypatch):
    """The paths of the notebooks that are graded from now on."""
    paths, real = [], marking.grade_notebook
    monkeypatch.setattr(marking, "grade_notebook", lambda *a: paths.append(a[0].path) or real(*a))
    return paths


def test_progress_shows_passes_and_medals_and_runs_only_what_changed(
    work, run, graded, monkeypatch, capsys
):
    solved = (ROOT / "solutions" / TIMED).read_bytes()
    put_all(work / "exercises", {NAME: notebook(WRONG_1), TIMED: solved})
    said = run("progress")
    assert re.search(r"00 A tour +1 of 2 +0 of 1 +00.1\n01 \D+0 of 3", said)
    assert re.search(r"02 \D+3 of 3 +1 of 1 +1 gold\n", said)
    assert f"Next: 00.1 Keep the padding, in exercises/{NAME}" in said

    graded.clear()
    put_all(work / "exercises", {NAME: notebook()})
    monkeypatch.chdir(work / "notebooks")  # where a notebook's kernel is
    view = course.progress()._repr_html_()
    assert graded == [f"exercises/{NAME}"]
    said = capsys.readouterr()
    assert said.out.endswith("] 1 of 1 changed notebooks checked\n") and not said.err
    assert "Passed: 5 of " in view
    assert "00.1 Keep the padding: passed" in view


@pytest.mark.parametrize("change", [{"format": 1}, {"checks": "older"}, {"notebooks": [1]}, {}])
def test_progress_trusts_only_a_cache_of_its_own_release(work, run, graded, change):
    first = run("progress")
    saved = json.loads((work / cache.FILE).read_bytes())
    put_all(work, {cache.FILE: json.dumps(saved | change).encode()})
    graded.clear()
    assert run("progress") == first
    assert bool(graded) == bool(change)


@pytest.mark.parametrize("words", [["progress"], ["submit", "--name=a"], ["restore", "00"]])
def test_a_missing_work_folder_is_named(tmp_path, monkeypatch, run, words):
    monkeypatch.chdir(tmp_path)
    assert "no work folder" in run(*words, status=1)
    assert "no folder 'mine'" in run(*words, "mine", status=1)


def test_submit_makes_a_zip_that_grade_accepts(work, run):
    files = {"我的.ipynb": notebook(WRONG_1), "mine.py": b"", "ids.csv": b"1", TIMED: b"{"}
    put_all(work / "exercises", files)
    os.utime(work / "exercises/我的.ipynb", (0, datetime(2031, 5, 6, 7, 8).timestamp()))
    before = snapshot(work)
    said = run("submit", "--name", "张/三", "--out", "class")
    assert snapshot(work) == before
    assert "saved 2031-05-06 07:08  exercises/我的.ipynb\n" in said
    assert "exercises/01_hash_functions.ipynb  (untouched)" in said
    assert f"{TIMED} is cut short" in said
    assert re.search(f"left out.*: exercises/{NAME}, exercises/{TIMED}\n", said)
    with zipfile.ZipFile("class/张_三.zip") as archive:
        names = set(archive.namelist())
        assert json.loads(archive.read("ascend-sim-submission.json"))["name"] == "张/三"
    assert {"exercises/mine.py", "exercises/我的.ipynb"} < names
    assert not [name for name in names if re.search("solutions|notebooks|csv", name)]

    earlier = Path("class/张_三.zip").read_bytes()
    assert "Kept your earlier zip" in run("submit", "--name", "张/三", "--out", "class")
    assert Path("class/张_三.zip.earlier-1").read_bytes() == earlier
    run("grade", "class", "--out", "out", "--only", "00")
    assert [(r["learner"], r["mark"]) for r in table(Path("out/summary.csv"))] == [
        ("张_三", "50.0")
    ]


def test_the_files_that_an_answer_names_go_with_it(work, run, tmp_path):
    outside = put_all(tmp_path, {"far.txt": b""}) / "far.txt"
    answer = f"np.loadtxt('ids.txt')\n# 'private.txt'\n{RIGHT_1}"
    files = {"ids.txt": b"1", "private.txt": b"", NAME: notebook([answer, repr(str(outside))])}
    put_all(work / "exercises", files)
    assert re.search(r"00 A tour +2 of 2", run("progress"))
    assert f"names {outside} by its full path" in run("submit", "--name=a")
    with zipfile.ZipFile("a.zip") as archive:
        assert [name for name in archive.namelist() if ".txt" in name] == ["exercises/ids.txt"]

    (work / "exercises/ids.txt").unlink()
    assert "00.1: Code cell 2 raised FileNotFoundError: ids.txt" in run("progress")


@pytest.mark.parametrize("words", [["submit", "--name=a"], ["restore", "00"]])
def test_on_a_full_disk_nothing_is_moved(work, run, monkeypatch, words):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def contents():
        return {path: path.read_bytes() for path in work.parent.rglob("*") if path.is_file()}

    put_all(work / "exercises", {NAME: notebook()})
    run("submit", "--name=a")
    before = contents()
    monkeypatch.setattr(Path, "write_bytes", full)
    assert re.search("No space left.* as (it was|you left it)", run(*words, status=1))
    assert contents() == before


@pytest.mark.skipif(sys.platform == "win32", reason="it splits the command as sh does")
def test_progress_names_a_newer_version_with_a_command_that_gets_it(work, run):
    (work / "docs/errors.md").write_bytes(b"my notes")
    origins.remember(work, {"docs/errors.md": ["an older version"]})
    (command,) = re.findall(r"(?m)^  (.* restore .*)", run("progress"))
    subprocess.run(shlex.split(command), cwd=work / "docs", check=True)
    assert (work / "docs/errors.mine-1.md").read_bytes() == b"my notes"
    assert (work / "docs/errors.md").read_bytes() == (ROOT / "docs/errors.md").read_bytes()
    assert "newer version" not in run("progress")


def test_submit_needs_a_name_and_some_work(work, run):
    assert "--name needs your name" in run("submit", "--name", " ", status=1)
    assert "no exercise notebook" in run("submit", "--name=a", put_all(Path("empty"), {}), status=1)


@pytest.mark.parametrize(
    ("wanted", "part"),
    [
        ("0", "exercises"),
        (NAME, "exercises"),
        ("notebooks/00", "notebooks"),
        (f"ascend-work/notebooks/{NAME}", "notebooks"),
    ],
)
def test_restore_keeps_every_copy_of_the_learners(work, run, wanted, part):
    path = work / part / NAME
    fresh = path.read_bytes()
    assert "already" in run("restore", wanted)
    for number in (1, 2):
        path.write_bytes(b"attempt %d" % number)
        assert f"00_tour.mine-{number}.ipynb" in run("restore", wanted)
    found = [each.read_bytes() for each in sorted(path.parent.glob("00_*"))]
    assert found == [fresh, b"attempt 1", b"attempt 2"]


def test_restore_refuses_an_unknown_notebook_and_the_originals(work, run):
    assert "no notebook '99'" in run("restore", "99", status=1)
    assert "originals" in run("restore", "00", ROOT, status=1)


@pytest.mark.parametrize("target", ["ascend-work", "course.zip"])
def test_a_handout_has_no_solutions_and_no_link_to_them(tmp_path, monkeypatch, run, target):
    monkeypatch.chdir(tmp_path)
    run("handout", target)
    assert "already exists" in run("handout", target, status=1)
    if target.endswith(".zip"):
        with zipfile.ZipFile(target) as archive:
            archive.extractall()
    work = Path("ascend-work")
    assert workfolder.prepare(work).copied == []  # as `ascend-sim lab` does
    assert "without solutions" in run("restore", "solutions/00", status=1)
    (work / "notebooks" / NAME).unlink()
    run("restore", "notebooks/00")
    assert not (work / "solutions").exists()
    for path in work.glob("*/*.*"):
        assert b"../solutions" not in path.read_bytes(), path
    assert f"(../exercises/{NAME})".encode() in (work / "notebooks" / NAME).read_bytes()

    (work / workfolder.NO_SOLUTIONS).unlink()
    assert f"solutions/{NAME}" in workfolder.prepare(work).copied


def test_doctor_passes_this_install(run):
    said = run("doctor")
    assert said.count("ok    ") == 7 + bool(chinese_font())
    assert f"numpy {metadata.version('numpy')}" in said


def test_doctor_names_the_fix_for_a_missing_font_in_chinese_and_still_passes(run, monkeypatch):
    monkeypatch.setattr("ascend_sim.viz.drawing.fonts.chinese_font", lambda: None)
    for slow in ("_notebook", "_compiler"):
        monkeypatch.setattr(doctor, slow, str)
    assert re.search(r"提醒 +字体.*\n +修复方法：.*fonts-noto-cjk", run("doctor", "--lang", "zh"))


def test_doctor_goes_on_after_a_failure_and_gives_each_a_cure(run, monkeypatch):
    def no_kernel(**_):
        raise RuntimeError("Kernel died before replying to kernel_info")

    monkeypatch.setattr(doctor.metadata, "requires", lambda _: ["numpy>=99.0", "absent-one>=1"])
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *_: [])
    monkeypatch.setattr(kernel, "start_new_kernel", no_kernel)
    said = run("doctor", status=1)
    assert re.findall(r"FAIL +(\w+).*\n +Fix: .*pip install", said) == [
        "Packages",
        "Widgets",
        "Notebook",
    ]
    assert 'install "numpy>=99.0" "absent-one>=1"' in said


def test_doctor_reports_on_an_install_that_lacks_its_libraries():
    lacking = ["chardet", "jinja2", "nbval", "packaging", "psutil", "tqdm"]
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({lacking}))\n"
        "from ascend_sim.course.cli import main; main(['doctor'])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert re.findall(r"(?m)^ok +(\w+)", done.stdout) == ["Python", "Simulator"]
    assert done.stdout.count("Fix: ") == 6
