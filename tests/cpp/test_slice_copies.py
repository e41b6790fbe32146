"""DataCopy with SliceInfo."""

import numpy as np

from ascend_sim import cpp

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

__global__ __aicore__ void there_and_back(__gm__ float *x, __gm__ float *packed, __gm__ float *y)
{
    GlobalTensor<float> from, flat, to;
    from.SetGlobalBuffer(x), flat.SetGlobalBuffer(packed), to.SetGlobalBuffer(y);
    LocalTensor<float> local(TPosition::VECCALC, 0, 64);
    SliceInfo wide[] = {{3, 39, 5, 2, 50}, {1, 4, 2, 1, 5}};
    SliceInfo tight[] = {{0, 31, 0, 2, 32}, {0, 1, 0, 1, 2}};
    DataCopy(local, from, tight, wide, 2);
    PipeBarrier<PIPE_ALL>();
    DataCopy(flat, local, 64);
    DataCopy(to, local, wide, tight, 2);
}
"""


def test_a_slice_goes_to_ub_and_back():
    x = np.arange(250, dtype=np.float32).reshape(5, 50)
    packed, y, expected = np.zeros((2, 32), np.float32), np.zeros_like(x), np.zeros_like(x)
    cpp.compile(SOURCE).there_and_back[1](x, packed, y)
    chosen = np.ix_([1, 4], np.r_[3:19, 24:40])
    expected[chosen] = x[chosen]
    np.testing.assert_array_equal(packed, x[chosen])
    np.testing.assert_array_equal(y, expected)
