#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void routines(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    using T = DTYPE_X;
    constexpr uint32_t N = 8 * 72;
    GET_TILING_DATA(choice, tiling);
    GlobalTensor<T> from, to;
    from.SetGlobalBuffer((__gm__ T *)x);
    to.SetGlobalBuffer((__gm__ T *)y);
    TPipe pipe;
    TBuf<> in, out, scratch;
    pipe.InitBuffer(in, N * sizeof(T));
    pipe.InitBuffer(out, N * sizeof(T));
    pipe.InitBuffer(scratch, choice.bytes);
    LocalTensor<T> src = in.Get<T>(), dst = out.Get<T>();
    LocalTensor<uint8_t> room = scratch.Get<uint8_t>();
    uint32_t matrix[] = {8, 72}, column[] = {8, 1};
    DataCopy(src, from, N);
    Duplicate(dst, T(0), N);
    PipeBarrier<PIPE_ALL>();
    switch (choice.routine) {
        case 0: Sigmoid(dst, src, room, N); break;
        case 1: Erf(dst, src, room, N); break;
        case 2: Log2(dst, src, room, N); break;
        case 3: Gelu<T, true>(dst, src, room, N); break;
        case 4: Power(dst, src, T(2), room, N); break;
        case 5: Sum(dst, src, room, SumParams{1, N, N}); break;
        case 6: Broadcast<T, 2, 1>(dst, src, matrix, column, room); break;
        case 7: if constexpr (sizeof(T) == 4) ReduceMax<T, Pattern::Reduce::RA>(dst, src, room, matrix, true); break;
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(to, dst, 32 / sizeof(T));
}
