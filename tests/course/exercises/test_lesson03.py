"""The tables of lesson 03, which no cell of the lesson runs, say what the simulator does."""

import json
import re

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course.helpers import gm_tensor
from ascend_sim.course.questions.lesson03 import QUESTIONS
from tests.support.kernel_parts import placed
from tests.support.solutions import ROOT

CELLS = json.loads((ROOT / "notebooks/03_vector_kernel.ipynb").read_bytes())["cells"]
INTEGERS = {f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")}


def table(heading):
    (text,) = (text for cell in CELLS if heading in (text := "".join(cell["source"])))
    lines = text[text.index(heading) :].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def test_the_table_of_calls_names_the_refused_types():
    rows, types = table("| NumPy |"), asc.CHIPS["950"].types
    assert len(rows) == 6
    for _, two_tensors, with_a_number, refused in rows:
        for call in re.findall(r"\w+", two_tensors):
            assert INTEGERS - types[call] <= {"int8", "uint8"}
        for call in re.findall(r"\w+", with_a_number):
            assert INTEGERS - types[call] == set(re.findall(r"u?int\d+", refused))


def after(call):
    """`a` and `b` after one call. They start as 100, 101, ... and as zeros."""
    x, out = np.arange(100, 116), asc.empty(16, asc.int64)

    @asc.jit
    def kernel(x, out):
        both = placed(asc.int64, 0, 16)
        names = {"a": both, "b": both[8:], "t": placed(asc.int32, 256, 64), "x_gm": gm_tensor(x)}
        asc.data_copy(both, gm_tensor(x), 8)
        asc.duplicate(both[8:], 0, 8)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        eval(call.strip("`"), {"asc": asc}, names)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(gm_tensor(out), both, 16)

    kernel[1](x, out)
    return out[:8].tolist(), out[8:].tolist()


def test_the_table_of_slices():
    copy, part, unaligned = (row[0] for row in table("| Call |"))
    assert after(copy) == (list(range(105, 113)), [0] * 8)
    assert after(part) == (list(range(100, 108)), [0, 0, 0, 0, 312, 315, 0, 0])
    with pytest.raises(asc.KernelError) as caught:
        after(unaligned)
    assert caught.value.kind == "alignment"


def test_only_the_right_option_keeps_the_32_byte_rule():
    after(QUESTIONS[0].right.text)
    for option in QUESTIONS[0].wrong:
        with pytest.raises(asc.KernelError) as caught:
            after(option.text)
        assert caught.value.kind == "alignment"
