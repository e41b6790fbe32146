"""Twins in C++ of the kernels in `pictures.py`, and blocks that share a counter."""

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;

enum Bug { NONE, RACE, LEAK, CRASH };

class Tiled {
public:
    __aicore__ void Init(GM_ADDR x, GM_ADDR y, int tiles, int tile, int buffers)
    {
        int64_t first = GetBlockIdx() * tiles * tile;
        xGm.SetGlobalBuffer((__gm__ int64_t *)x + first, tiles * tile);
        yGm.SetGlobalBuffer((__gm__ int64_t *)y + first, tiles * tile);
        pipe.InitBuffer(inq, buffers, tile * 8);
        pipe.InitBuffer(outq, buffers, tile * 8);
        pipe.InitBuffer(scratch, tile * 8);
    }

    __aicore__ void Step(int i, int tile, int bug)
    {
        LocalTensor<int64_t> tmp = scratch.Get<int64_t>(), a = inq.AllocTensor<int64_t>();
        DataCopy(a, xGm[i * tile], tile);
        if (bug != RACE || i < 2 || GetBlockIdx() < GetBlockNum() - 1) {
            inq.EnQue(a);
            a = inq.DeQue<int64_t>();
        }
        LocalTensor<int64_t> b = outq.AllocTensor<int64_t>();
        ShiftRight(tmp, a, int64_t{33}, tile);
        Or(b, a, tmp, tile);
        Muls(b, b, int64_t{77 / (bug != CRASH || i < 2)}, tile);  // 乘以 $77^$ <b>
        outq.EnQue(b);
        if (bug != LEAK) inq.FreeTensor(a);
        b = outq.DeQue<int64_t>();
        DataCopy(yGm[i * tile], b, tile);
        outq.FreeTensor(b);
    }

private:
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inq;
    TQue<TPosition::VECOUT, 1> outq;
    TBuf<TPosition::VECCALC> scratch;
    GlobalTensor<int64_t> xGm, yGm;
};

__global__ __aicore__ void tiled(GM_ADDR x, GM_ADDR y, int tiles, int tile, int buffers, int bug)
{
    Tiled op;
    op.Init(x, y, tiles, tile, buffers);
    for (int i = 0; i < tiles; i++) op.Step(i, tile, bug);
}

__global__ __aicore__ void scalar(__gm__ int64_t *x, __gm__ int64_t *y, int n)
{
    for (int i = 0; i < n; i++) {
        int64_t key = x[i];
        y[i] = (key ^ (key >> 33)) * 77 % 1000;
    }
}

__global__ __aicore__ void nothing() {}

__global__ __aicore__ void uneven(__gm__ int64_t *x, int absent)
{
    for (int i = 0; i < GetBlockIdx() * 8; i++) absent += x[i] < 0;
    if (GetBlockIdx() != absent) SyncAll();
}

__global__ __aicore__ void count(__gm__ int32_t *total, bool atomic)
{
    if (atomic) {
        AtomicAdd(total, 1);
        return;
    }
    GlobalTensor<int32_t> totalGm;
    totalGm.SetGlobalBuffer(total);
    *total = *total + 1;
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(totalGm);
}
"""
