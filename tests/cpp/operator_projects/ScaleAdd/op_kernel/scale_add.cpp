#include "kernel_operator.h"
using namespace AscendC;

#if ORIG_DTYPE_X == DT_FLOAT
static_assert(sizeof(DTYPE_X) == 4 && FORMAT_X == FORMAT_ND);
#else
static_assert(sizeof(DTYPE_X) == 2);
#endif

extern "C" __global__ __aicore__ void scale_add(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(data, tiling);
    const Share &share = data.share;
    uint64_t first = GetBlockIdx() * share.length, left = data.rounded - first;
    uint64_t count = left < share.length ? left : share.length ASSERT(left > 0);
    GlobalTensor<DTYPE_X> from, added, to;
    from.SetGlobalBuffer((__gm__ DTYPE_X *)x + first, count);
    to.SetGlobalBuffer((__gm__ DTYPE_Y *)y + first, count);
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 2 * count * sizeof(DTYPE_X));
    LocalTensor<DTYPE_X> local = buffer.Get<DTYPE_X>();
    DataCopy(local, from, count);
    PipeBarrier<PIPE_ALL>();
    Muls(local, local, DTYPE_X(data.scale), count);
    if constexpr (TILING_KEY_IS(2)) {
        added.SetGlobalBuffer((__gm__ DTYPE_BIAS *)bias + first, count);
        DataCopy(local[count], added, count);
        PipeBarrier<PIPE_ALL>();
        Add(local, local, local[count], count);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, local, count);
}
