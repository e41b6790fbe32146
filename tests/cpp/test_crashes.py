"""What would kill or hang a native process is a `KernelError` at the learner's line."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp
from tests.support.kernel_parts import marks

PRELUDE = """
#include <cstdlib>
#include "kernel_operator.h"
using namespace AscendC;
int Tiles(int length, int tile) {
    return (length + tile - 1) / tile;  // <inner>
}
int Deep(int n) { return Deep(n + 1) + 1; }  // <inner>
int NoResult(int n) { if (n == 5) return 1; }  // <inner>
struct Op { TPipe *pipe; TBuf<> tmp; int64_t shape[4]; int rank; };
"""

# A kernel's body, whose last line is at fault when `one` is 1. Then the kind, and the words.
CRASHES = {
    "null": ("int *p = nullptr;\n*p = 1;", "crash", "a null pointer is used"),
    "null_array": ("one = ((__gm__ int *)absent)[3];", "crash", "pass an array for it"),
    "no_pipe": ("TBuf<> tmp;\nGetTPipePtr()->InitBuffer(tmp, 32);", "crash", "made its TPipe"),
    "wild": ("int *p = (int *)0x12345678;\n*p = 1;", "crash", "address 0x12345678"),
    "wild_and_high": ("int *p = (int *)-0x1234567812345678;\none = *p;", "crash", "0xedcba987"),
    "wild_pipe": ("Op op{(TPipe *)0x7000000};\nop.pipe->InitBuffer(op.tmp, 32);", "crash", "0x7"),
    "far_from_gm": ("one = x[1LL << 44];", "crash", "a pointer leads to"),
    "host_memory": (
        "float a[8]; GlobalTensor<float> g; g.SetGlobalBuffer(a, 8);\ng.SetValue(0, 1);",
        "crash",
        "none of its arrays in GM",
    ),
    "division": ("one = 7 / (one - 1);", "crash", "divided by zero"),
    "modulo": ("uint64_t zero = one - 1;\none = 7 % zero;", "crash", "divided by zero"),
    "quotient": ("int low = INT32_MIN, by = -one;\none = low / by;", "crash", "divided by -1"),
    "wide_shift": ("one = 1u << (one + 31);", "operand", "32 bits is shifted by 32 bits"),
    "negative_shift": ("one = 8 >> -one;", "operand", "shifted by -1 bits"),
    "assertion": ("assert(one == 2);", "crash", "the assertion `one == 2` fails."),
    "own_words": (
        'int data_copy = 0;\nascendc_assert(data_copy, "float16 {op} is %d\\n", one);',
        "crash",
        "`data_copy` fails. float16 {op} is 1",
    ),
    "bad_format": ('ascendc_assert(!one, "100%z");', "crash", "fails. 100%z"),
    "past_the_end": (
        "int sums[4] = {};\nsums[one + 3] = 1;",
        "bounds",
        "`sums`, whose length is 4, is",
    ),
    "negative_index": ("half rows[4][2];\nrows[-one][0] = 1;", "bounds", "indexed with -1"),
    "member": ("Op op{}; int at[] = {4};\none = op.shape[at[0]];", "bounds", "`shape`, whose"),
    "second_array": ("int a[8] = {}, b[2] = {};\none = a[one] + b[one + 1];", "bounds", "`b`, "),
    "aborts": ("one++;\nabort();", "crash", "stops itself"),
    "exits": ("one++;\nexit(0);", "crash", "calls exit"),
    "format": ('printf("%d %d\\n", one);', "operand", "takes 2 values, but gets 1"),
    "empty_loop": ("for (;;) {}", "step-limit", "a loop that never ends"),
    "narrow_counter": ("for (uint8_t i = 0; i < 300; i++) one += i;", "step-limit", "never ends"),
    "loop_of_calls": ("while (one) PipeBarrier<PIPE_V>();", "step-limit", "asc.simulate(max_steps"),
}
IN_A_HELPER = {
    "tiles": ("Tiles(100, one - 1);", "crash", "divided by zero"),
    "no_result": ("NoResult(one);", "crash", "ends without one"),
}
OTHERS = {
    "recursion": "Deep(one);",
    "large_array": "volatile float big[100000000]; big[one] = 1;",
    "sound": "x[GetBlockIdx() * 64] = one;",
}


@pytest.fixture(scope="module")
def module():
    bodies = {name: case[0] for name, case in (CRASHES | IN_A_HELPER).items()} | OTHERS
    kernels = (
        f"__global__ void {name}(GM_ADDR x, GM_ADDR absent, int one) {{\n{body}  // <here>\n}}\n"
        for name, body in bodies.items()
    )
    return cpp.compile(PRELUDE + "".join(kernels))


def crash(module, name):
    with asc.simulate(strict=False, max_steps=50_000), pytest.raises(asc.KernelError) as caught:
        getattr(module, name)[2](np.zeros(128, np.uint8), None, 1)
    x = np.zeros(128, np.uint8)
    assert not module.sound[2](x, None, 7).findings and x[::64].tolist() == [7, 7]
    return caught.value


@pytest.mark.parametrize("name", [*CRASHES, *IN_A_HELPER])
def test_the_kind_the_line_and_the_words(module, name):
    _, kind, phrase = (CRASHES | IN_A_HELPER)[name]
    error = crash(module, name)
    assert error.kind == kind and phrase in str(error), error
    assert marks(error.finding) == {"here"} | ({"inner"} if name in IN_A_HELPER else set()), error
    assert error.run.error is error.finding


def test_endless_recursion(module):
    error = crash(module, "recursion")
    assert error.kind == "crash" and "the stack overflows" in str(error)
    assert "inner" in marks(error.finding)


def test_a_local_array_that_is_larger_than_the_stack(module):
    error = crash(module, "large_array")
    assert error.kind == "crash" and "the stack overflows" in str(error)
    assert any(word in error.finding.lines[0][1].text for word in ("large_array", "big["))
