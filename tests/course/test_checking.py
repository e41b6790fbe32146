"""`check`, `hint` and `expect_error`, apart from any one exercise."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course import CheckFailed, check, expect_error, hint, last_run, last_schedule
from ascend_sim.course.exercises import catalogue
from tests.support.answers import answer, failed_check, given, solved


@asc.jit
def read(x, index):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(x)
    tensor.get_value(index)


def test_each_call_of_hint_reveals_one_more(capsys):
    hints, shown = catalogue()["05.4"].hints, []
    for _ in range(4):
        hint("05.4")
        text = " ".join(capsys.readouterr().out.split())
        shown.append(sum(hint in text for hint in hints))
    assert shown == [1, 2, 3, 3]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: check("3.2", read), ValueError, "choose from 03.1, 03.2"),
        (lambda: check(3.2, read), TypeError, "string"),
        (lambda: check("03.2", np.zeros(3)), TypeError, "function itself"),
        (lambda: check("03.2", read, seed=-1), ValueError, "seed"),
        (lambda: hint("03.2", 4), ValueError, "step"),
    ],
)
def test_bad_arguments_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_an_expected_error_is_shown_and_keeps_its_run(capsys):
    with expect_error("bounds") as caught:
        read[1](np.zeros(4, np.int32), 4)
    assert "[bounds]" in capsys.readouterr().out
    assert caught.run.error.kind == "bounds"


def test_another_kind_of_error_is_not_swallowed():
    with pytest.raises(asc.KernelError), expect_error("race"):
        read[1](np.zeros(4, np.int32), 4)


def test_a_missing_error_is_an_error():
    with pytest.raises(AssertionError, match="there was none"), expect_error("bounds"):
        read[1](np.zeros(4, np.int32), 3)


def pass_a_check():
    check("00.1", answer(solved, "00.1"))
    return last_run()


def test_the_latest_run_is_the_one_that_raised_a_python_error():
    def broken(rows, n, offset):
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        raise ZeroDivisionError

    pass_a_check()
    assert failed_check("00.1", broken).cause == "exception"
    assert last_run().name == "broken" and last_run().trace
    assert "Stopped early by Python's ZeroDivisionError" in repr(last_run())


def test_so_it_is_in_a_thread_under_the_explorer_and_on_the_host():
    def host(*_, **__):
        read[1](np.zeros(4, np.int32), 0)
        raise ZeroDivisionError

    def thread(*_):
        raise ZeroDivisionError

    for exercise, attempt, name in [("13.1", thread, "thread"), ("16.1", host, "read")]:
        pass_a_check()
        assert failed_check(exercise, attempt).raised == "ZeroDivisionError"
        assert last_run().name == name


@pytest.mark.parametrize(
    ("exercise", "attempt"),
    [("01.1", lambda *_: 0), ("00.1", lambda: None), ("16.1", lambda *_, **__: 1 / 0), ("00.1", 5)],
)
def test_a_check_that_launches_nothing_leaves_no_run_and_no_schedule(exercise, attempt):
    failed_check("13.1", answer(given, "13.1"))
    assert last_run() and last_schedule()
    with pytest.raises((CheckFailed, TypeError)):
        check(exercise, attempt)
    with pytest.raises(RuntimeError, match=f"of exercise {exercise}, launched no kernel"):
        last_run()
    with pytest.raises(RuntimeError, match="did not fail on a schedule"):
        last_schedule()


def test_a_launch_outside_a_check_is_not_the_latest_run():
    run = pass_a_check()
    read[1](np.zeros(4, np.int32), 0)
    assert last_run() is run


def test_a_warning_is_shown_but_fails_no_check(capsys):
    def doubtful(rows, n, offset):
        asc.LocalTensor(asc.int32, asc.TPosition.VECCALC, 0, 8).set_value(0, 0.5)
        if right:
            answer(solved, "00.1")(rows, n, offset)

    right = True
    check("00.1", doubtful)
    assert "Warning [lost-fraction]" in capsys.readouterr().out
    right = False
    assert "Warning [lost-fraction]" in str(failed_check("00.1", doubtful))
