"""What does not compile: what the real compiler refuses, and what is not simulated from C++."""

import re

import pytest

from ascend_sim import cpp
from ascend_sim.cpp import unsimulated
from ascend_sim.cpp.toolchain import INCLUDE

HEAD = """#include "kernel_operator.h"
using namespace AscendC;
"""
OPERANDS = "LocalTensor<half> h, LocalTensor<float> f, LocalTensor<int32_t> i, GlobalTensor<half> g"
REFUSED_ON_EVERY_CHIP = [
    "Add(h, h, f, 8)",
    "Muls(h, f, half(1), 8)",
    "Muls<float>(h, h, 1, 8)",
    "Duplicate(h, 0, 8)",
    "LeakyRelu(f, f, 0.1, 8)",
    "ShiftLeft(i, i, 1u, 8)",
    "Exp(g, g, 8)",
    "DataCopy(f, g, 8)",
    "DataCopy(g, g, 8)",
    "DataCopyPad(h, g, DataCopyExtParams())",
    "DataCopyPad(h, g, DataCopyExtParams(), DataCopyPadExtParams<float>())",
    "uint32_t n = h.GetSize(); DataCopyParams rows{1, n, 0, 0}",
    "BinaryRepeatParams strides{1, 1, 1, 8, 8, 256}",
    "Abs(h, h, 64, 1, BinaryRepeatParams())",
    "Gather(f, f, i, 0, 8)",
    "Sigmoid(h, h, f, 8)",
    "SyncAll(g, h)",
    "uint32_t kept; GatherMask(h, h, 1, false, 0, {}, kept)",
    "min(1, 2, 3)",
]


def test_what_the_real_compiler_refuses():
    lines = [f"void f{n}({OPERANDS}) {{ {code}; }}" for n, code in enumerate(REFUSED_ON_EVERY_CHIP)]
    with pytest.raises(cpp.CompileError) as refused:
        cpp.compile(HEAD + "\n".join(lines))
    faulty = {int(line) for line in re.findall(r":(\d+):\d+: error", refused.value.output)}
    assert [code for n, code in enumerate(REFUSED_ON_EVERY_CHIP, 3) if n not in faulty] == []


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ('#include "simt_api/asc_simt.h"', "SIMT code"),
        ('#include "lib/matmul_intf.h"', "cube unit"),
        ('#include "cpu_kernel.h"', "AI CPU code"),
        ("__simt_vf__ inline void f() {}", "__simt_vf__ is SIMT code"),
        ("extern __global__ __aicpu__ uint32_t f(void *args);", "__aicpu__ is AI CPU code"),
        ("__global__ __cube__ void f() {}", "__cube__ is for the cube unit"),
        ("__global__ __mix__(1, 2) void f() {}", "__mix__(1, 2) is for the cube unit"),
        ("void f() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2); }", "cube unit"),
        ("void f() { AscendC::Reg::RegTensor<float> r; }", "vector registers"),
        ("using namespace AscendC::MicroAPI;", "vector registers"),
        ("void f() { __ubuf__ float x[8 * 4]; }", "an array that is declared __ubuf__"),
        ("using namespace matmul;", "cube unit"),
        (f"void f({OPERANDS}) {{ Mmad(f, h, h, {{}}); }}", "Mmad is for the cube unit"),
        ("template <class T> void f(LocalTensor<T> t) { Tanh(t, t); }\n"
         "void g() { f(LocalTensor<half>()); }", "Tanh is real Ascend C"),
        (f"void f({OPERANDS}) {{ AscendC::SoftMax<half>(h, h, h); }}", "SoftMax is real Ascend C"),
        ("void f() { SetFlag<HardEvent::M_MTE1>(0); }", "M_MTE1 is for the cube unit"),
        ("void f(TPipe &pipe) { pipe.InitBufPool(pipe, 32); }", "InitBufPool is real Ascend C"),
    ],
)  # fmt: skip
def test_what_is_not_simulated_says_so(code, words):
    with pytest.raises(cpp.CompileError) as refused:
        cpp.compile(HEAD + code)
    first = str(refused.value).splitlines()[0]
    assert "line 3" in first and words in first and "not simulated from C++" in first


@pytest.mark.parametrize("name", ["DumpTensor", "Trap", "ToFloat", "Ceil", "blockIdx", "abs", "Ad"])
def test_a_name_that_is_simulated_or_is_a_slip_is_not_blamed_on_the_simulator(name):
    assert unsimulated.for_name(name) is None


def test_a_qualifier_in_a_comment_or_a_text_does_not_count():
    assert unsimulated.for_line('printf("__cube__"); // __simt_vf__') is None


def test_no_header_of_ours_is_called_missing():
    headers = [path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.h")]
    assert [name for name in headers if unsimulated.for_line(f'#include "{name}"')] == []


def test_the_forms_that_an_error_lists_are_those_that_run():
    with pytest.raises(cpp.CompileError) as refused:
        cpp.compile(f"{HEAD}void f({OPERANDS}) {{ Muls(h, h, 8); Duplicate(h, 8); }}")
    forms = re.findall(r"^ +(?:Muls|Duplicate)[<(].*", str(refused.value), re.MULTILINE)
    assert forms and all(re.search(r"\(LocalTensor<T> dst, .*scalarValue", each) for each in forms)


def test_a_choice_between_a_half_and_a_number_gets_a_cure():
    with pytest.raises(cpp.CompileError, match="give both results of"):
        cpp.compile("half f(bool c, half x) { return c ? x : 0; }")
