"""Lesson 18: the numbers that its prose gives, and how an operator project counts as begun."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp
from ascend_sim.course import OperatorProject, check, cpp_cells
from ascend_sim.course.figures.lesson18 import run_steps
from ascend_sim.course.originals import PROJECTS, course_files
from tests.support.answers import answer, edited, failed_check, given, solved
from tests.support.lessons import Lesson
from tests.support.solutions import OWN_FOLDER, exercise, run_source


@pytest.fixture(scope="module")
def names():
    lesson = Lesson("18")
    lesson.run_until("def with_reciprocal")
    return lesson.names


@pytest.mark.parametrize(
    ("length", "blocks", "share"), [(5000, 3, 2048), (80_000, 40, 2048), (100_003, 44, 2304)]
)
def test_the_tiling_is_as_the_lesson_and_its_questions_say(names, length, blocks, share):
    isru = names["isru"]
    with asc.simulate(chip="910B"):
        isru(np.ones(length, np.float16))
    assert (isru.last_run.blocks, isru.last_tiling["share"]) == (blocks, share)


@pytest.mark.parametrize("dtype", [asc.float32, asc.float16, asc.bfloat16], ids=str)
def test_the_operator_meets_its_tolerance_and_uses_its_attribute(names, dtype):
    x = (np.linspace(-30, 30, 700_001) ** 3).astype(dtype.numpy)
    with asc.simulate(chip="910B"):
        y, halved = names["isru"](x), names["isru"](x[-1:], alpha=4.0)
    assert names["misses"](x, y) == 0 and float(halved[0]) == pytest.approx(0.5)


def test_reciprocal_misses_in_a_few_float16_elements_and_in_most_float32_ones(names):
    def share_missed(dtype):
        x = np.geomspace(0.01, 10_000, 2048).astype(dtype)
        return names["misses"](x, run_steps(names["with_reciprocal"], x, "float32")) / x.size

    assert 0 < share_missed(np.float16) < 0.06 and share_missed(np.float32) > 0.5
    (of_one,) = run_steps(asc.reciprocal, np.ones(1, np.float32), "float32")
    assert f"{of_one:.3f}" == "0.998"


def test_the_910b_has_no_arithmetic_on_bfloat16(names):
    with pytest.raises(asc.KernelError) as caught:
        run_steps(names["with_div"], np.ones(16, asc.bfloat16.numpy), "bfloat16")
    assert caught.value.kind == "unsupported"


def test_the_example_of_the_tiling_exercise():
    weigh, x = answer(solved, "18.1"), np.ones(100_003, np.float32)
    with asc.simulate(chip="910B"):
        weigh(x, x)
    fields = [weigh.last_tiling[name] for name in ("fullBlocks", "fullShare", "tailShare")]
    assert (weigh.last_run.blocks, fields) == (48, [2, 3 * 1024, 2 * 1024])


def test_a_project_is_begun_once_any_one_of_its_files_has_changed():
    namespace = exercise("18_operator_project")
    head = f"%%writefile {PROJECTS}/CeluCustom/op_kernel/celu_custom_tiling.h"
    (cell,) = (each for each in namespace["celu"].cells() if each.startswith(head))
    run_source(f"{cell}// only a comment", namespace, "<comment>")
    assert failed_check("18.4", namespace["celu"]).cause == "not-started"
    run_source(cell.replace(cpp_cells.STUB, "struct Tiling {};"), namespace, "<begun>")
    error = failed_check("18.4", namespace["celu"])
    assert error.cause != "not-started" and "OP_ADD" in str(error)


def test_an_edited_project_leaves_the_solution_and_the_stub_as_they_were():
    before = [answer(namespaces, "18.4").cells() for namespaces in (solved, given)]
    assert sorted(edited("18.4", "Maxs(", "Mins(").cells()) != sorted(before[0])
    assert [answer(namespaces, "18.4").cells() for namespaces in (solved, given)] == before


def test_a_check_shows_a_warning_once_and_a_call_still_prints_it(capsys):
    unhalved = edited("18.2", "y->SetDim(dim, y->GetDim(dim) / 2);", "")
    message = str(failed_check("18.2", unhalved))
    assert message.count("[unwritten]") == 1 and "[unwritten]" not in capsys.readouterr().err
    assert "if the shape (6,) is too large, correct InferShape" in " ".join(message.split())
    unhalved(np.ones(6, np.float32))
    assert capsys.readouterr().err.count("[unwritten]") == 1


def test_a_plain_operator_is_an_answer_too():
    folder = solved("18_operator_project")[OWN_FOLDER].name
    assert check("18.1", cpp.Operator(f"{folder}/{PROJECTS}/WeighCustom")).exercise == "18.1"


def test_a_project_is_no_file_of_the_course(tmp_path):
    project = OperatorProject(str(tmp_path / "notebooks" / PROJECTS / "Mine"))
    (tmp_path / "notebooks" / PROJECTS / "Mine" / "op_host" / "mine.cpp").touch()
    (tmp_path / "notebooks" / "18_lesson.ipynb").touch()
    assert len(project.cells()) == 1 and project.last_run is None
    assert course_files(tmp_path) == ["notebooks/18_lesson.ipynb"]
