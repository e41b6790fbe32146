// The kernels of `twins.py`, in Ascend C.
#include "kernel_operator.h"
using namespace AscendC;

constexpr uint64_t C1 = 0xFF51AFD7ED558CCD, C2 = 0xC4CEB9FE1A85EC53, BUCKETS = 1024;

class HashKeys {
public:
    __aicore__ inline void Init(GM_ADDR keys, GM_ADDR out, uint32_t n, uint32_t tileLength)
    {
        share = n / GetBlockNum();
        tile = tileLength;
        keysGm.SetGlobalBuffer((__gm__ uint64_t *)keys + GetBlockIdx() * share, share);
        outGm.SetGlobalBuffer((__gm__ int32_t *)out + GetBlockIdx() * share, share);
        pipe.InitBuffer(inq, 2, tile * sizeof(uint64_t));
        pipe.InitBuffer(outq, 2, tile * sizeof(int32_t));
        pipe.InitBuffer(scratch, tile * sizeof(uint64_t));
        pipe.InitBuffer(scratch2, tile * sizeof(uint64_t));
        tmp = scratch.Get<uint64_t>();
        mixed = scratch2.Get<uint64_t>();
    }

    __aicore__ inline void Process()
    {
        for (uint32_t start = 0; start < share; start += tile) {
            CopyIn(start);
            Compute();
            CopyOut(start);
        }
    }

private:
    __aicore__ inline void CopyIn(uint32_t start)
    {
        LocalTensor<uint64_t> h = inq.AllocTensor<uint64_t>();
        DataCopy(h, keysGm[start], tile);
        inq.EnQue(h);
    }

    __aicore__ inline void XorShift(const LocalTensor<uint64_t> &h)
    {
        ShiftRight(tmp, h, uint64_t{33}, tile);
        BitwiseXor(mixed, h, tmp, tile);
    }

    __aicore__ inline void Compute()
    {
        LocalTensor<uint64_t> h = inq.DeQue<uint64_t>();
        XorShift(h);
        Muls(h, mixed, C1, tile);
        XorShift(h);
        Muls(h, mixed, C2, tile);
        XorShift(h);
        Ands(h, mixed, BUCKETS - 1, tile);
        LocalTensor<int32_t> result = outq.AllocTensor<int32_t>();
        Cast(result, h.ReinterpretCast<int64_t>(), RoundMode::CAST_NONE, tile);
        outq.EnQue(result);
        inq.FreeTensor(h);
    }

    __aicore__ inline void CopyOut(uint32_t start)
    {
        LocalTensor<int32_t> result = outq.DeQue<int32_t>();
        DataCopy(outGm[start], result, tile);
        outq.FreeTensor(result);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inq;
    TQue<TPosition::VECOUT, 1> outq;
    TBuf<TPosition::VECCALC> scratch, scratch2;
    LocalTensor<uint64_t> tmp, mixed;
    GlobalTensor<uint64_t> keysGm;
    GlobalTensor<int32_t> outGm;
    uint32_t share, tile;
};

__global__ __vector__ void hash_keys(GM_ADDR keys, GM_ADDR out, uint32_t n, uint32_t tile)
{
    HashKeys op;
    op.Init(keys, out, n, tile);
    op.Process();
}

__global__ __vector__ void hash_scalar(__gm__ uint64_t *keys, __gm__ int32_t *out, uint32_t n)
{
    for (uint32_t i = 0; i < n; i++) {
        uint64_t h = keys[i];
        h = (h ^ (h >> 33)) * C1;
        h = (h ^ (h >> 33)) * C2;
        out[i] = (h ^ (h >> 33)) % BUCKETS;
    }
}

__global__ __vector__ void copy_scalar(GM_ADDR keys, GM_ADDR out, uint32_t n)
{
    GlobalTensor<int64_t> keysGm, outGm;
    keysGm.SetGlobalBuffer((__gm__ int64_t *)keys, n);
    outGm.SetGlobalBuffer((__gm__ int64_t *)out, n);
    for (uint32_t i = 0; i < n; i++) outGm.SetValue(i, keysGm.GetValue(i));
}
