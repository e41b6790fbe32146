"""What lesson 17 says about C++, and the two tools that it shows it with."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp
from ascend_sim.course import check, expect_error
from ascend_sim.course.figures.lesson17 import line_by_line, with_change
from tests.support.answers import answer, edited, given, solved
from tests.support.lessons import Lesson


@pytest.fixture(scope="module")
def lesson():
    made = Lesson("17")
    made.run_until("def launch_both")
    return made


@pytest.fixture(scope="module")
def hash_cpp(lesson):
    return lesson.names["hash_cpp"]


def test_the_last_block_wraps(lesson):
    assert "with 4294967270 keys left" in lesson.run(lesson.find("keys_left[4]"))[0].shown


def test_integers_keep_their_width(lesson):
    lesson.run(lesson.find("void arithmetic"))
    printed = lesson.run(lesson.find("arithmetic[1]"))[0].shown
    for part in ("narrow: 1410065408", "wide:   10000000000", "= -3,", "= -1", "= 0,", "= 0.5"):
        assert part in printed


@pytest.mark.parametrize(("n", "blocks"), [(0, 1), (1, 64), (70, 8), (1025, 1), (8193, 3)])
def test_the_two_hashes_agree_in_results_and_time(lesson, n, blocks):
    python, ascend_c = lesson.names["launch_both"](n, 1024, blocks).values()
    assert python.cycles == ascend_c.cycles and not ascend_c.warnings


def test_lines_are_paired_by_instruction(lesson):
    table = line_by_line(*lesson.names["runs"].values())
    pipes = [pair.pipe for pair in table.pairs]
    assert pipes == ["MTE2"] * 3 + ["V"] * 14 + ["MTE3"] * 3
    assert all(("asc.muls" in p.python.text) == ("Muls" in p.cpp.text) for p in table.pairs)
    assert "AllocTensor&lt;uint64_t&gt;" in table._repr_html_()


def test_kernels_that_differ_are_not_paired(lesson):
    other = lesson.names["twice"].of("float")[1](np.ones(8, np.float32), 8)
    with pytest.raises(ValueError, match="cannot be paired"):
        line_by_line(lesson.names["runs"]["Python"], other)


def test_a_changed_copy_keeps_its_line_numbers(hash_cpp):
    number = hash_cpp.cell.splitlines().index("        inq.EnQue(h);") + 1
    with expect_error("compile-error") as caught:
        with_change(hash_cpp, "inq.EnQue(h)", "inq.enque(h)")
    assert caught.message.startswith(f"CompileError: source.cpp, line {number}:")


def test_a_compile_error_is_not_taken_for_another_kind(hash_cpp):
    with pytest.raises(cpp.CompileError), expect_error("check"):
        with_change(hash_cpp, "LocalTensor<uint64_t> h = inq.A", "LocalTensor<float> h = inq.A")


def test_a_change_must_find_its_text(hash_cpp):
    with pytest.raises(ValueError, match="does not contain 'absent'"):
        with_change(hash_cpp, "absent", "")


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [("inq.FreeTensor(h);", "", "queue"), ("count * 8", "count", "uninitialised")],
)
def test_the_questions_other_changes_compile_and_then_fail(hash_cpp, old, new, kind):
    changed, keys = with_change(hash_cpp, old, new), np.zeros(768, np.uint64)
    with expect_error(kind):
        changed[1](keys, asc.empty(768, asc.int32), {"n": 768, "tile": 256, "buckets": 8})


def test_a_small_test_passes_with_all_three_bugs():
    ids, out = np.arange(4), asc.empty(4, asc.int64)
    answer(given, "17.3")[1](ids, out, {"n": 4, "table": 3, "rows": 10})
    assert out.tolist() == [30, 31, 32, 33]


def test_methods_that_are_not_marked_for_the_core_pass_with_one_warning(capsys):
    check("17.4", edited("17.4", "__aicore__ inline", "inline"))
    shown = " ".join(capsys.readouterr().out.split())
    assert shown.count("not marked __aicore__") == 1
    assert all(name in shown for name in ("Init", "Process", "Smaller", "CopyIn", "CopyOut"))


def test_the_whole_kernel_also_runs_on_the_910b():
    scores, clicks = np.full(5001, 4, np.float32), np.arange(5001, dtype=np.int32)
    out = asc.empty(5001, asc.float32)
    with asc.simulate(chip="910B"):
        run = answer(solved, "17.4")[3](scores, clicks, out, {"n": 5001, "decay": 0.5})
    assert np.array_equal(out, clicks + 2) and not run.warnings
