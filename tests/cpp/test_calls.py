"""Each call from C++ does what its namesake does from Python, and takes as long."""

import inspect
import re

import call_table
import numpy as np
import pytest

import ascend_sim as asc
from tests.support.cpp_calls import CALLS
from tests.support.cpp_twins import Twins

NOT_FROM_CPP = {
    "of the host": "empty explore jit replay search simulate",
    "of threads and vector functions": "dynamic_ub static_ub simd_vf simt_vf vf_call",
    "C++ has its own": "ceildiv",
}
# Other tests run these, which need more than one statement on the usual buffers.
ELSEWHERE = "get_block_idx get_block_num printf reset set_language"


@pytest.fixture(scope="module")
def twins():
    return Twins(CALLS)


@pytest.mark.parametrize("twin", CALLS, ids=str)
def test_a_call_does_what_its_twin_does(twins, twin):
    cpp, python = twins.in_cpp(twin), twins.in_python(twin)
    assert cpp.run.findings == python.run.findings == []
    assert cpp.kinds == python.kinds
    np.testing.assert_array_equal(cpp.data.view(np.uint8), python.data.view(np.uint8))
    np.testing.assert_array_equal(cpp.spare.view(np.uint8), python.spare.view(np.uint8))
    assert cpp.instructions == python.instructions
    assert cpp.run.cycles == python.run.cycles


def test_every_call_of_the_language_has_a_twin_or_is_listed():
    methods = {
        f".{name}"
        for kind in (asc.TPipe, asc.TQue, asc.TBuf, asc.LocalTensor, asc.GlobalTensor)
        for name, method in inspect.getmembers(kind, inspect.isfunction)
        if re.search(r"\([A-Z]\w+\)", method.__doc__ or "")
    }
    code = " ".join(twin.python for twin in CALLS)
    used = {*re.findall(r"(?<![\w.])((?:adv\.)?\w+)\(", code), *re.findall(r"(\.\w+)\(", code)}
    in_the_rig = {".get", ".get_with_offset", ".set_global_buffer", ".reinterpret_cast"}
    missing = {name for name, _ in call_table.calls()} - used | methods - used - in_the_rig
    listed = " ".join([*NOT_FROM_CPP.values(), ELSEWHERE]).split()
    assert {name.removeprefix(".") for name in missing} == set(listed)


def test_the_table_of_calls_is_up_to_date():
    assert call_table.HEADER.read_text("utf-8") == call_table.text(), "run tools/call_table.py"
