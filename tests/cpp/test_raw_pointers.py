import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ascend_sim as asc
from ascend_sim import cpp
from tests.support.pictures import failure

SOURCE = """
#include <cstring>
#include "kernel_operator.h"
using namespace AscendC;

// Each step is: the width in bytes, where from, and where to.
__global__ __vector__ void shuffle(GM_ADDR data, __gm__ int32_t *steps, int n)
{
    for (int i = 0; i < n; i++, steps += 3) {
        int from = steps[1], to = steps[2];
        if (steps[0] == 1) data[to] += data[from];
        if (steps[0] == 2) ((__gm__ uint16_t *)data)[to / 2] += ((__gm__ uint16_t *)data)[from / 2];
        if (steps[0] == 4) ((__gm__ uint32_t *)data)[to / 4] += ((__gm__ uint32_t *)data)[from / 4];
        if (steps[0] == 8) ((__gm__ uint64_t *)data)[to / 8] += ((__gm__ uint64_t *)data)[from / 8];
    }
}

__global__ __vector__ void move(__gm__ int32_t *x, __gm__ int32_t *y, int64_t from, int64_t to)
{
    int32_t value = x[from];  // the load
    y[to] = value;  // the store
}

struct Pair { int32_t key; float value; int64_t more[2]; };
__global__ __vector__ void reverse(__gm__ Pair *x, __gm__ Pair *y, int n)
{
    for (int i = 0; i < n; i++) y[n - 1 - i] = x[i];
}

__global__ __vector__ void halves(__gm__ half *x, __gm__ bfloat16_t *y, int n)
{
    for (int i = 0; i < n; i++) y[i] = bfloat16_t(2 * float(x[i]));
}

__global__ __vector__ void neighbours(__gm__ int32_t *y) { y[GetBlockIdx()] = 1; }

__global__ __vector__ void misaligned(GM_ADDR x, __gm__ int32_t *y)
{
    *y = *(__gm__ int32_t *)(x + 2);
}

__global__ __vector__ void after_a_vector_call(__gm__ int32_t *y)
{
    LocalTensor<int32_t> t(TPosition::VECCALC, 0, 64);
    for (int i = 0; i < 3; i++) {
        Duplicate(t, 10 + i, 64);
        PipeBarrier<PIPE_ALL>();
        y[i] = t.GetValue(i) + ((__ubuf__ int32_t *)t.GetPhyAddr())[i + 1];
        PipeBarrier<PIPE_ALL>();
    }
}
"""


@pytest.fixture(scope="module")
def module():
    return cpp.compile(SOURCE)


PLACES = st.integers(0, 191)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([1, 2, 4, 8]), PLACES, PLACES), min_size=1, max_size=80))
def test_accesses_of_any_width_see_one_another(module, steps):
    data = np.random.default_rng(0).integers(0, 256, 192, np.uint8)
    expected = data.copy()
    for width, source, target in steps:
        words = expected.view(f"u{width}")
        words[target // width :][:1] += words[source // width]
    module.shuffle[1](data, np.array(steps, np.int32), len(steps))
    assert data.tolist() == expected.tolist()


@pytest.mark.parametrize("index", [-1, 5, 16, 10**6, -(10**9)])
@pytest.mark.parametrize(("side", "name"), [("load", "`x`"), ("store", "`y`")])
def test_leaving_an_array_names_it_and_the_line(module, index, side, name):
    x, around = np.arange(5, dtype=np.int32), np.full(15, -1, np.int32)
    indices = (index, 0) if side == "load" else (0, index)
    error = failure(module.move[1], x, around[5:10], *indices)
    assert error.kind == "bounds" and name in error.finding.problem
    assert "5 int32_t elements" in error.finding.problem
    assert error.finding.lines[0][1].text.endswith(f"// the {side}")
    assert (around == -1).all()


def test_whole_structs_are_copied(module):
    x = np.arange(18, dtype=np.int64).reshape(6, 3)
    y = asc.empty((6, 3), asc.int64)
    module.reverse[1](x, y, 6)
    assert np.array_equal(y, x[::-1])


def test_halves_are_loaded_and_stored(module):
    x, y = np.linspace(-9, 9, 70).astype(np.float16), asc.empty(70, asc.bfloat16)
    module.halves[1](x, y, 70)
    assert np.array_equal(y, (2 * x.astype(np.float32)).astype(y.dtype))


def test_the_sanitizer_sees_them(module):
    y = np.zeros(16, np.int32)
    assert failure(module.neighbours[2], y).kind == "coherence"
    assert failure(module.move[1], asc.empty(4, asc.int32), y, 0, 0).kind == "uninitialised"
    assert failure(module.misaligned[1], y.copy(), y).kind == "alignment"


def test_a_load_sees_what_a_vector_call_has_just_written(module):
    y = np.zeros(3, np.int32)
    module.after_a_vector_call[1](y)
    assert y.tolist() == [20, 22, 24]
