"""`check` on answers in C++."""

import shutil
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from notebook_files import exercise_from

import ascend_sim as asc
from ascend_sim import cpp
from ascend_sim.course import check, cpp_cells, last_run
from ascend_sim.course.checks import kernels, stubs
from ascend_sim.course.checks.exercise import Cause, medals
from ascend_sim.course.checks.forbidden import AnswerKind
from ascend_sim.course.checks.launches import check_launches
from ascend_sim.course.checks.techniques import flags_only, vector_unit
from ascend_sim.course.exercises import catalogue
from ascend_sim.course.grading.attachments import attachments
from ascend_sim.course.grading.cells import NotebookCell
from ascend_sim.course.grading.outcomes import SETUP_ERRORS
from ascend_sim.course.grading.submissions import work_files
from ascend_sim.course.origins import code_digest
from ascend_sim.cpp.setup_errors import SetupError
from ascend_sim.diagnostics.findings import Kind
from tests.support import cpp_course as lesson
from tests.support.answers import answer, failed_check, solved
from tests.support.classroom import put_all
from tests.support.cpp_course import ID
from tests.support.cpp_exercises import _below_maximum as EXERCISE
from tests.support.solutions import ROOT, run_source


@pytest.fixture(autouse=True)
def test_only_exercise(monkeypatch):
    monkeypatch.setitem(catalogue(), ID, EXERCISE)
    monkeypatch.setattr(stubs, "_given_cells", lambda: {code_digest(lesson.STUB)})


def kernel(cell, name="below_maximum"):
    variables = {}
    with suppress(cpp.CompileError):  # a learner may go on to the next cell
        run_source(cell, variables, "")
    return variables[name]


def test_every_kind_of_fault_is_a_cause():
    assert set(Kind) <= set(Cause)


def test_an_answer_that_reads_a_sum_from_each_row_wins_gold():
    result = check(ID, kernel(lesson.RIGHT))
    assert result.medal == "gold" and last_run().uncharged
    assert "rows = 64, width = 64, 2 blocks" in result.message and "uncharged" in result.message


def test_scalar_work_wins_no_medal_even_if_it_is_fast_enough(monkeypatch):
    scalar = kernel(lesson.SCALAR)
    failure = failed_check(ID, scalar)
    assert failure.cause == "scalar-work" and "values[i] = row.GetValue(i)" in str(failure)

    monkeypatch.setitem(catalogue(), ID, replace(EXERCISE, budget=None))
    assert check(ID, scalar).medal is None
    generous = medals(38_000, bronze=2, silver=1.5, scalar_accesses=2 * 64 * 64)(EXERCISE)
    monkeypatch.setitem(catalogue(), ID, generous)
    assert check(ID, scalar).medal == "bronze"


def test_the_tiling_may_be_read_from_gm_again_and_again(monkeypatch):
    def trials(rng):
        x = rng.integers(-99, 99, (64, 64)).astype(np.float32)
        arguments = {"x": x, "out": kernels.OUTPUT, "tiling": np.array(x.shape, np.uint32)}
        yield kernels.Trial(arguments, {"out": x - x.max(axis=1, keepdims=True)}, 2)

    monkeypatch.setitem(catalogue(), ID, replace(EXERCISE, judge=kernels.kernel_trials()(trials)))
    cell = lesson.RIGHT.replace("Tiling tiling)", "__gm__ Tiling *tiling)")
    assert check(ID, kernel(cell.replace("tiling.", "tiling->"))).medal
    assert sum(each.work.count for each in last_run().trace if each.op == "get_value") > 400


@pytest.mark.parametrize(
    ("cell", "cause", "words"),
    [
        (lesson.WRONG, "wrong-result", "expected 0.0"),
        (lesson.UNCOMPILED, "compile-error", "ReduceMaximum"),
        (lesson.CRASHING, "crash", "line 27"),
        (lesson.ENDLESS, "step-limit", "while (r < tiling.rows)"),
        (lesson.STUB, "not-started", "not started yet"),
        (lesson.STUB.replace("tiling.width", "8"), "uninitialised", "DataCopy"),
        (lesson.RIGHT.replace("GM_ADDR out,", "GM_ADDR out, int,"), "wrong-signature", "tiling)"),
        (lesson.RIGHT.replace("width", "columns"), "wrong-signature", "columns"),
    ],
    ids=["wrong", "error", "crash", "endless", "stub", "edited stub", "arguments", "fields"],
)
def test_each_failure_has_its_cause(cell, cause, words):
    failure = failed_check(ID, kernel(cell))
    assert failure.cause == cause and words in str(failure)


def test_a_template_that_fails_only_when_it_is_launched():
    cell = """%%ascendc
    template <class T> __global__ __aicore__ void below_maximum(__gm__ T *x, GM_ADDR out, int)
    { *x = *x % 2; }"""
    assert failed_check(ID, kernel(cell)).cause == "compile-error"


def test_an_answer_in_the_other_language_is_told_so():
    for cell in (lesson.RIGHT, lesson.UNCOMPILED):
        for released in ("00.1", "01.1", "16.1"):  # a kernel, a plain function, a host function
            failure = failed_check(released, kernel(cell))
            assert failure.cause == "wrong-language" and "answered in Python" in str(failure)
    failure = failed_check(ID, asc.jit(lambda x, out, tiling: None))
    assert failure.cause == "wrong-language" and "%%ascendc" in str(failure)


@pytest.mark.thorough
def test_a_host_function_may_not_launch_cpp_in_an_exercise_in_python():
    in_cpp, right = kernel(lesson.RIGHT), answer(solved, "16.1")
    arguments = np.zeros(8, np.float32), np.zeros(8, np.float32), {"rows": 1, "width": 8}

    def mixed(*arrays, **numbers):
        in_cpp[1](*arguments)
        return right(*arrays, **numbers)

    assert failed_check("16.1", mixed).cause == "wrong-language"


def test_an_array_that_is_read_as_tiling_data_is_not_free():
    cell = """%%ascendc
    #include "kernel_operator.h"
    struct Everything { float x[16384]; };
    __global__ __aicore__ void load(GM_ADDR x)
    { GET_TILING_DATA_WITH_STRUCT(Everything, all, x); }"""
    run = kernel(cell, "load")[1](np.zeros(16384, np.float32))
    assert run.duration_us > 64 * run.chip.scalar_miss_ns / 1000


@pytest.mark.thorough
def test_an_operator_project_is_an_answer(monkeypatch, tmp_path):
    def judge(answer, seed):
        x = np.arange(4096, dtype=np.float32)
        trial = kernels.Trial({"x": x, "y": x, "scale": 2.0}, {"z": 3 * x})
        return check_launches(answer, AnswerKind.KERNEL, [trial], seed, timed=True)

    monkeypatch.setitem(catalogue(), ID, replace(EXERCISE, judge=judge))
    project = shutil.copytree(ROOT / "tests/cpp/operator_projects/ScaleAdd", tmp_path / "ScaleAdd")
    operator = cpp.Operator(project)
    assert check(ID, operator).medal == "gold"
    with (project / "op_kernel" / "scale_add.cpp").open("a") as file:
        file.write("no C++")
    assert failed_check(ID, operator).cause == "compile-error"


def test_the_grader_knows_every_error_of_the_machine_by_name():
    family = [SetupError, *SetupError.__subclasses__()]
    assert {error.__name__ for error in family} == set(SETUP_ERRORS)


def test_techniques_use_the_names_of_ascend_c():
    run = failed_check(ID, kernel(lesson.SCALAR)).run
    trial = kernels.Trial({"tiling": {"n": 4096}}, {})
    assert "reads 4,096 with GetValue" in vector_unit(run, trial)
    assert "AllocTensor" in flags_only(run, trial)


def test_the_exercise_has_a_comment_in_place_of_the_solution():
    assert "ReduceMax" not in lesson.STUB and f"\n        {cpp_cells.STUB}\n" in lesson.STUB
    for marker in ("### BEGIN SOLUTION", "/* BEGIN SOLUTION */", "//BEGIN SOLUTION"):
        with pytest.raises(ValueError, match="expected '// BEGIN SOLUTION'"):
            exercise_from(lesson.notebook(lesson.RIGHT.replace("// BEGIN SOLUTION", marker)))


@pytest.mark.parametrize("head", ["%%ascendc", "\n%%ascendc -I x", '%%writefile "my dir/tile.h"'])
def test_a_directive_is_code_and_a_comment_is_not(head):
    given = code_digest(f"{head}\n#define TILE 8")
    assert code_digest(f"{head}\n// mine\n\n#define TILE 8  ") == given
    assert code_digest(f"{head}\n#define TILE 256") != given


def test_a_cell_of_cpp_is_not_read_as_python():
    cell = NotebookCell(f'{lesson.RIGHT}\nclass Rows;\ncheck("00.1", k);\n// void old()', 1)
    assert (cell.names, cell.checks) == ({"below_maximum"}, [])


def test_a_notebook_needs_the_headers_that_it_leads_to(tmp_path):
    needed = {
        "exercises/tile.h": '// 头文件\r\n#include "尾部/尾块处理.inc"\r\n'.encode("gbk"),
        "exercises/尾部/尾块处理.inc": b"",
        "my headers/deep/any.hpp": b"",
        "exercises/Cosh/op_kernel/cosh.cpp": b"",
    }
    others = {"exercises/a.ipynb": b"", "exercises/other.h": b"", "my headers/big.npy": b""}
    files = work_files(put_all(tmp_path, needed | others))
    notebook = next(file for file in files if file.is_notebook)
    code = '%%ascendc -I "../my headers"\n# include "tile.h"\ncpp.Operator("Cosh")'
    found = attachments(notebook, code, files, lambda file: file.read(1000))
    paths = {(tmp_path / "exercises" / path).resolve() for path, _ in found}
    assert paths == {tmp_path / name for name in needed}
