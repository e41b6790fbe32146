"""Installed outside the checkout, from wheels with no index or from git, the commands work."""

import json
import re
import shlex
import shutil
import sys

import pytest
from lab_browser import opened, reload_page, run_all, running_lab

from ascend_sim.course.grading.cells import excerpt, read_cells
from tests.support.live_controls import assert_each_control_redraws, live_panels
from tests.support.rig import EXERCISES, ROOT, SOLVED, linux, marks, no_index, outside, require, run

PYTHON = "{}.{}".format(*sys.version_info)
# Text that is read or written in the locale's encoding, ASCII here, fails.
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
COLUMNS_OF_CHINESE = """async pre => {
    await document.fonts.load(`1em ${getComputedStyle(pre).fontFamily.split(',')[0]}`, '核');
    const width = character => {
        const span = pre.appendChild(document.createElement('span'));
        span.textContent = character.repeat(20);
        return span.style.display = 'inline-block', span.offsetWidth;
    };
    return width('核') / width('x');
}"""


@pytest.fixture(scope="module", params=["offline", "git"])
def venv(request, wheels, tmp_path_factory):
    """The `bin` folder of a new environment that has the course."""
    folder = tmp_path_factory.mktemp(request.param) / "我的 venv"
    pip = [folder / "bin" / "python", "-m", "pip", "install", "--no-compile"]
    if request.param == "offline":
        requirements = wheels(linux(), PYTHON, "--hub") / "requirements.txt"
        words, env = ["--no-index", "-r", requirements], no_index()
    else:
        require(shutil.which("git") and (ROOT / ".git").exists(), "there is no git, or no clone")
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        words, env = [f"git+{ROOT.as_uri()}@{commit}"], outside()
    run(sys.executable, "-m", "venv", folder)
    run(*pip, *words, env=env, cwd=folder)
    run(*pip[:3], "check")
    where = run(pip[0], "-c", "import ascend_sim; print(ascend_sim.__file__)", cwd=folder)
    assert where.startswith(str(folder))
    yield folder / "bin"
    shutil.rmtree(folder)


def test_lab_serves_the_whole_course_and_runs_a_lesson(venv, expect, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(venv / "python"))
        with running_lab(["课程"], tmp_path) as server, opened(server) as page:
            assert run_all(page) == []
            expect(page.locator(".noUi-handle, .widget-dropdown").first).to_be_attached()
    for part in ("notebooks", "exercises", "solutions", "docs"):
        copied = {path.name for path in (tmp_path / "课程" / part).glob("[!.]*.*")}
        assert copied == {path.name for path in (ROOT / part).glob("[!.]*.*")}


def test_a_lesson_runs_in_chinese_and_a_wrong_answer_is_explained_in_it(
    venv, expect, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(sys, "executable", str(venv / "python"))
    name = "04_double_buffering.ipynb"
    with running_lab(["我的 课程", "--lang", "zh"], tmp_path) as server:
        with opened(server, f"notebooks/{name}") as page:
            expect(page.locator(".lm-MenuBar-itemLabel").first).to_have_text("文件")
            assert run_all(page) == []
            printed = page.locator(".jp-OutputArea-output pre").first
            assert printed.evaluate(COLUMNS_OF_CHINESE) == pytest.approx(2, abs=0.03)
            count = page.locator(".asc-saved").count()
            reload_page(page)
            panel = live_panels(page, expect, count)[0]
            expect(panel.locator(".widget-label:visible").first).to_have_text(re.compile("[一-鿿]"))
            assert_each_control_redraws(panel, expect)

        # 04.2 is given with its bugs. The exercise before it would stop Run All.
        exercises = tmp_path / "我的 课程" / "exercises" / name
        notebook = json.loads(exercises.read_bytes())
        kept = excerpt(read_cells(exercises.read_bytes()), ["04.2"])
        notebook["cells"] = [notebook["cells"][index] for index in kept]
        exercises.write_text(json.dumps(notebook), encoding="utf-8")
        with opened(server, f"exercises/{name}") as page:
            (error,) = run_all(page)
    assert "[queue]" in error and "修复方法：" in error and "Fix" not in error
    said = run(venv / "ascend-sim", "doctor", "--lang", "zh", cwd=tmp_path)
    assert re.search("正常 +字体", said)


def test_submit_and_grade_need_no_utf8_locale(venv, tmp_path):
    def command(*words):
        return run(venv / "ascend-sim", *words, cwd=tmp_path, env={**outside(), **ASCII})

    command("doctor")
    command("handout", "work")
    command("submit", "work", "--name", "stub", "--out", "class")
    shutil.copy(SOLVED, tmp_path / "work" / EXERCISES)
    command("submit", "work", "--name", "solved", "--out", "class")
    command("grade", "class", "--out", "marks", "--only", "00")
    grades = (tmp_path / "marks" / "grades.csv").read_text(encoding="utf-8")
    assert marks(grades) == {"solved": {"1"}, "stub": {"0"}}


@pytest.mark.parametrize("compiler", ["g++", "ziglang"])
def test_the_headers_are_installed_and_each_compiler_builds_or_is_named(compiler, venv, tmp_path):
    env = outside() | {"ASCEND_SIM_CACHE": str(tmp_path / "空 cache"), "CXX": ""}
    if compiler == "g++":
        require(shutil.which("g++"), "there is no g++")
    else:
        env["PATH"] = str(venv)
    words = [venv / "ascend-sim", "run", ROOT / "tests" / "cpp" / "add_program.asc"]
    if compiler == "ziglang" and not any(venv.parent.glob("lib/*/site-packages/ziglang")):
        command = run(*words, cwd=tmp_path, env=env, ok=False).splitlines()[-1]
        run(*shlex.split(command))
    run(*words, cwd=tmp_path, env=env)
    assert f"ok    Compiler   {compiler}" in run(words[0], "doctor", cwd=tmp_path, env=env)


def test_a_damaged_wheel_is_refused(wheels, tmp_path):
    folder = shutil.copytree(wheels(linux(), PYTHON, "--hub"), tmp_path / "wheels")
    with next(folder.glob("ascend_sim-*.whl")).open("ab") as wheel:
        wheel.write(b"\0")
    pip = [sys.executable, "-m", "pip", "install", "--dry-run", "--ignore-installed"]
    said = run(*pip, "-r", folder / "requirements.txt", env=no_index(), ok=False)
    assert "DO NOT MATCH THE HASHES" in said
