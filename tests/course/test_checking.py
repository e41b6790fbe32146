"""`check`, `hint` and `expect_error`, apart from any one exercise."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course import check, expect_error, hint
from ascend_sim.course.exercises import catalogue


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
