MAXS, MINS = "Maxs(y, x, low, count);", "Mins(y, y, high, count);"
LOAD = "DataCopyPad(x, xGm[start], DataCopyExtParams{1, count * 4, 0, 0, 0}, noPadding);"
STORE = "DataCopyPad(outGm[start], y, DataCopyExtParams{1, count * 4, 0, 0, 0});"
SCALAR_CLIP = """for (uint32_t i = 0; i < count; i++) {
    float v = x.GetValue(i);
    y.SetValue(i, v < low ? low : v > high ? high : v);
}"""
RAISE = "Maxs(result, result, static_cast<T>(0), n);"
MINE = "first < tiling.n ? tiling.n - first : 0"
OFFSET = "static_cast<int64_t>(tiling.table) * tiling.rows"
CAST = "Cast(result, clicks, RoundMode::CAST_RINT, count);"
FIRST = "first = (block * each + Smaller(block, spare)) * CHUNK;"
LAST = "last = Smaller(first + (block < spare ? each + 1 : each) * CHUNK, tiling.n);"

EXCESS_WITH_BARRIERS = """%%ascendc
#include "kernel_operator.h"

template <class T>
__global__ __aicore__ void squared_excess(__gm__ T *x, __gm__ T *y, __gm__ T *out, uint32_t n) {
    AscendC::GlobalTensor<T> gm[3];
    gm[0].SetGlobalBuffer(x), gm[1].SetGlobalBuffer(y), gm[2].SetGlobalBuffer(out);
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 2 * 4096 * sizeof(T));
    auto a = buffer.Get<T>(), b = a[4096];
    AscendC::DataCopyExtParams length{1, uint32_t(n * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(a, gm[0], length, {false, 0, 0, 0});
    AscendC::DataCopyPad(b, gm[1], length, {false, 0, 0, 0});
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::Max(a, a, b, n);
    AscendC::Sub(a, a, b, n);
    AscendC::Mul(a, a, a, n);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopyPad(gm[2], a, length);
}"""

DECAY_IN_ONE_FUNCTION = """%%ascendc
#include "kernel_operator.h"
using namespace AscendC;
struct DecayTiling { uint32_t n; float decay; };

__global__ __vector__ void decay_scores(__gm__ float *scores, __gm__ int32_t *clicks, GM_ADDR out,
                                        DecayTiling t) {
    GlobalTensor<float> scoresGm, outGm;
    GlobalTensor<int32_t> clicksGm;
    scoresGm.SetGlobalBuffer(scores);
    clicksGm.SetGlobalBuffer(clicks);
    outGm.SetGlobalBuffer((__gm__ float *)out);
    TPipe pipe;
    TQue<TPosition::VECIN, 2> inq;
    TQue<TPosition::VECOUT, 1> outq;
    pipe.InitBuffer(inq, 4, 1024);
    pipe.InitBuffer(outq, 2, 1024);
    for (uint32_t start = GetBlockIdx() * 256; start < t.n; start += GetBlockNum() * 256) {
        uint32_t count = t.n - start < 256 ? t.n - start : 256;
        DataCopyExtParams length{1, count * 4, 0, 0, 0};
        auto s = inq.AllocTensor<float>();
        auto c = inq.AllocTensor<int32_t>();
        DataCopyPad(s, scoresGm[start], length, {false, 0, 0, 0});
        DataCopyPad(c, clicksGm[start], length, {false, 0, 0, 0});
        inq.EnQue(s), inq.EnQue(c);
        s = inq.DeQue<float>(), c = inq.DeQue<int32_t>();
        auto result = outq.AllocTensor<float>();
        Cast(result, c, RoundMode::CAST_ROUND, count);
        Axpy(result, s, t.decay, count);
        inq.FreeTensor(s), inq.FreeTensor(c);
        outq.EnQue(result);
        result = outq.DeQue<float>();
        DataCopyPad(outGm[start], result, length);
        outq.FreeTensor(result);
    }
}"""

WRONG = [
    ("17.1", [MINS, "Mins(y, x, high, count);"], "only one limit is applied"),
    ("17.1", [STORE, STORE.replace(" * 4", "")], "is in bytes, so multiply the count by 4"),
    ("17.1", [LOAD, "DataCopy(x, xGm[start], count);"], "use DataCopyPad"),
    ("17.1", [MAXS, SCALAR_CLIP, MINS, ""], "with vector calls"),
    ("17.1", [MAXS, "Mins(y, x, low, count);", MINS, "Maxs(y, y, high, count);"], "exchanged"),
    ("17.1", [STORE, "DataCopy(outGm[start], y, tile);"], "the last tile is shorter"),
    ("17.1", ["x = inq.DeQue<float>()", "x = inq.AllocTensor<float>()"], "n = 8,"),
    ("17.1", ["inq.FreeTensor(x);", ""], "FreeTensor"),
    ("17.2", ["n * sizeof(T)", "n * 4"], "right for only one type"),
    ("17.2", EXCESS_WITH_BARRIERS.replace("AscendC::PipeBarrier<PIPE_ALL>();", ""), "no flags"),
    ("17.2", ["result, length)", "result, DataCopyExtParams{1, n, 0, 0, 0})"], "is in bytes"),
    ("17.2", [RAISE, ""], "a negative difference is squared"),
    ("17.2", ["Sub(result, a, b, n)", "Sub(result, b, a, n)"], "keeps the negative differences"),
    (
        "17.2",
        ["DataCopyPad(outGm, result, length)", "DataCopy(outGm, result, n)"],
        "use DataCopyPad",
    ),
    ("17.3", [MINE, "tiling.n - first"], "n = 302"),
    ("17.3", [OFFSET, "static_cast<int64_t>(tiling.table * tiling.rows)"], "only 32 bits"),
    ("17.3", ["uint32_t &count", "uint32_t count"], "`count` is too large"),
    ("17.3", [MINE, "tiling.n - first > 0 ? tiling.n - first : 0"], "n = 302"),
    ("17.3", ["(tiling.n + GetBlockNum() - 1) / GetBlockNum()", "tiling.n"], "Share the work"),
    ("17.4", [CAST, "Adds(result, clicks.ReinterpretCast<float>(), 0.0f, count);"], "keeps the b"),
    ("17.4", ["Queue, 2,", "Queue, 1,"], "second buffer"),
    ("17.4", ["(tiling.n + CHUNK - 1) / CHUNK", "tiling.n / CHUNK"], "n = 8,"),
    ("17.4", ["count * 4", "count * 2"], "it stores only 16 B, but the output has 32 B"),
    ("17.4", ["(clicksQueue, 2,", "(clicksQueue, 1,"], "second buffer"),
    ("17.4", ["Compute(count);", "Compute(count); PipeBarrier<PIPE_ALL>();"], "second buffer"),
    ("17.4", [FIRST, "first = 0;", LAST, "last = block ? 0 : tiling.n;"], "Share the work"),
    ("17.4", ["start < last;", "start != last && start - first < last - first;"], "goes past n"),
    (
        "17.4",
        [FIRST, "each = tiling.n / blocks; first = block * each;", LAST, "last = first + each;"],
        "belong to no block",
    ),
]

RIGHT = [
    ("17.1", [MAXS, "Mins(x, x, high, count);", MINS, "Maxs(y, x, low, count);"], None),
    ("17.1", [MAXS, "Duplicate(y, low, count); Max(y, x, y, count);"], None),
    ("17.2", EXCESS_WITH_BARRIERS, None),
    ("17.2", [RAISE, "Maxs(result, result, 0.0f, n);"], None),  # the 950 converts it
    ("17.2", [RAISE, "Relu(result, result, n);"], None),
    ("17.3", [MINE, "tiling.n - first; if (first >= tiling.n) return"], None),
    ("17.3", [OFFSET, "tiling.table; offset *= tiling.rows"], None),
    ("17.4", DECAY_IN_ONE_FUNCTION, None),
    ("17.4", ["TILE = 2048", "TILE = 8192"], None),
]
