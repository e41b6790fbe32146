"""`progress`, `submit`, `grade` and nbval, with a lesson in C++ that only the tests have."""

import os
import re
import subprocess
import sys
import zipfile

import psutil
import pytest
from nbformat.v4 import new_markdown_cell

from tests.support import classroom
from tests.support import cpp_course as lesson
from tests.support.classroom import commonest_failures, put_all, table
from tests.support.cpp_course import ID, NAME, saved
from tests.support.no_compiler import without_a_compiler
from tests.support.thorough import thorough

IN_A_HEADER = lesson.RIGHT.replace("#define WIDTH tiling.width", '#include "width.h"')
COMPILER_BREAKS = "import os; from ascend_sim import cpp; os.environ['CXX'] = 'no-such-compiler'"
# Each macro doubles the one before it.
DOUBLING = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
IN_THE_WRONG_LANGUAGE = "%%ascendc\n__global__ __aicore__ void move_rows(GM_ADDR, int, int) {}"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return lesson.install(tmp_path_factory.mktemp("course"))


@pytest.fixture
def run(course, tmp_path):
    def command(*words, status=0, module="ascend_sim", env=None):
        done = subprocess.run(
            [sys.executable, "-m", module, *map(str, words)],
            cwd=tmp_path,
            env=(env or os.environ | {"PYTHONPATH": str(course)}) | {"PYTHONUTF8": "1"},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return command


def grades(folder, exercise=ID):
    rows = table(folder / "results" / "grades.csv")
    return {row["learner"]: row for row in rows if row["exercise"] == exercise}


def test_from_the_handout_to_the_grades(run, tmp_path):
    run("handout", "我的 work")
    exercises = tmp_path / "我的 work" / "exercises"
    assert lesson.VECTOR_WORK.split()[0] not in (exercises / NAME).read_text("utf-8")
    put_all(exercises, {NAME: saved(IN_A_HEADER), "width.h": b"#define WIDTH tiling.width\n"})
    assert re.search(r"90 \S+ +1 of 1 +1 gold\n", run("progress", "我的 work"))

    run("submit", "--name", "right", "--out", "class/right.zip", "我的 work")
    assert "exercises/width.h" in zipfile.ZipFile(tmp_path / "class" / "right.zip").namelist()
    answers = {
        "wrong": [lesson.WRONG],
        "uncompiled": [lesson.RIGHT, lesson.UNCOMPILED],
        "crashing": [lesson.CRASHING],
        "endless": [lesson.ENDLESS],
        "unanswered": [lesson.STUB],
    }
    files = {f"{name}/{NAME}": saved(*cells) for name, cells in answers.items()}
    put_all(tmp_path / "class", files)
    run("grade", "class", "--out", "results", "--only", "90")

    rows = grades(tmp_path)
    assert {name for name, row in rows.items() if row["passed"] == "1"} == {"right"}
    assert rows["right"]["medal"] == "gold"
    assert "not started yet" in rows["unanswered"]["message"]
    assert "cell 2, line 27" in rows["crashing"]["message"]
    assert "cell 3 did not compile" in rows["uncompiled"]["message"]
    assert commonest_failures(tmp_path / "results" / "report.html") == {
        "wrong": "wrong result",
        "uncompiled": "does not compile",
        "crashing": "kernel error: crash",
        "endless": "kernel error: step-limit",
    }


@pytest.mark.thorough
def test_accidents_are_named_and_leave_nothing_behind(run, course, tmp_path):
    sleeps = lesson.answer("sleep(999);").replace("using", 'extern "C" int sleep(int);\nusing')
    answers = {
        "sleeping": [sleeps],
        "no kernel": [lesson.RIGHT.replace("__global__", "")],
        "text": [new_markdown_cell(lesson.RIGHT)],
        "scalar": [lesson.SCALAR],
        "python": ["def below_maximum(x, out, tiling): pass"],
        "bomb": [lesson.answer(f"\n#define ALL(x) x\n{DOUBLING}ALL(M40)")],
        "unchecked": [COMPILER_BREAKS, lesson.RIGHT],
        "unchecked too": [COMPILER_BREAKS, "below_maximum = cpp.compile('').below_maximum"],
        "stub": [lesson.STUB, "print('my notes')"],
    }
    put_all(tmp_path / "class", {f"{who}/{NAME}": saved(*cells) for who, cells in answers.items()})
    limits = ("--timeout", "8", "--memory", "600")
    (scratch := tmp_path / "scratch").mkdir()
    env = os.environ | {"PYTHONPATH": str(course), "TMPDIR": str(scratch)}
    env["COURSE_TEST"] = str(tmp_path)  # marks every process that the grader leads to
    run("grade", "class", "--out", "results", "--only", "90", *limits, env=env)

    assert commonest_failures(tmp_path / "results" / "report.html") == {
        "sleeping": "ran out of time",
        "bomb": "ran out of memory",
        "no kernel": "takes the wrong arguments",
        "text": "is in a text cell",
        "scalar": "right, but done in scalar code",
        "python": "is in the wrong language",
    }
    assert "__global__" in grades(tmp_path)["no kernel"]["message"]
    assert "not started yet" in grades(tmp_path)["stub"]["message"]
    assert grades(tmp_path)["unchecked"]["message"].startswith("Not checked")
    notes = {row["learner"]: row["notes"] for row in table(tmp_path / "results" / "summary.csv")}
    assert [who for who, note in notes.items() if "not checked" in note] == [
        "unchecked",
        "unchecked too",
    ]
    assert not list(scratch.iterdir())
    environments = (each.info["environ"] or {} for each in psutil.process_iter(["environ"]))
    assert not [each for each in environments if each.get("COURSE_TEST") == str(tmp_path)]


@thorough
def test_with_no_compiler_nothing_counts_as_a_failure(run, course, tmp_path):
    machine = without_a_compiler(tmp_path, course)
    in_python = classroom.notebook(IN_THE_WRONG_LANGUAGE)
    work = put_all(tmp_path / "class" / "li", {f"exercises/{classroom.NAME}": in_python})
    put_all(work, {f"exercises/{NAME}": saved(lesson.RIGHT)})

    said = run("grade", "class", "--out", "results", status=1, env=machine)
    assert "nothing was graded" in said and "lesson 90" in said and "ziglang" in said
    assert not (tmp_path / "results" / "grades.csv").exists()

    said = run("progress", work, env=machine)
    assert re.search(r"00 A tour +1 of 2 .* 00.1\n90 \S+ +0 of 1\n", said)
    assert "00.1: This exercise is answered in Python" in said
    assert "were not checked" in said and "ziglang" in said
    assert re.search(r"90 \S+ +1 of 1", run("progress", work))


def test_lessons_in_python_do_not_import_the_compiler(run, course, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['ascend_sim.cpp'] = None")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(course)])}
    files = {classroom.NAME: classroom.notebook(), NAME: saved(lesson.STUB)}
    put_all(tmp_path / "class" / "li", files)
    run("grade", "class", "--out", "results", env=env)
    assert grades(tmp_path, "00.1")["li"]["passed"] == "1"


@pytest.mark.thorough
def test_nbval_passes_the_solution_and_fails_the_exercise(run, course):
    flags = ("--nbval-lax", "--nbval-current-env", "-p", "no:cacheprovider")
    run(*flags, course / "solutions" / NAME, module="pytest")
    said = run(*flags, course / "exercises" / NAME, module="pytest", status=1)
    assert "1 failed" in said and "not started yet" in said
