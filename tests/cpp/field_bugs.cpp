// The bugs of tests/sanitizer/test_field_bugs_*.py in Ascend C. `bug` is the one thing to get wrong.
#include "kernel_operator.h"
using namespace AscendC;

enum Bug {
    NONE, RAGGED, OFFSET, ELEMENTS, FULL_TILE, NO_FREE, NO_ENQUE, EARLY_FREE, DOUBLE_FREE, WRONG_QUEUE,
    PREFETCH, ALLOC_FOR_DEQUE, NO_HANDOVER, NO_DEQUE_OUT, FIVE_QUEUES, NO_MTE2_V, NO_V_MTE2, NO_MTE3_V,
    NO_PRIME, NO_DRAIN, SAME_ID, ID_9, NO_V_S, NO_S_V, NO_BARRIER, PACKED, FLUSHED, IDLE_BLOCK, NO_SYNC,
    NO_FLUSH, MODE_LEFT_ON, JUNK_PADDING, NOT_CLEARED, REPEATS_256, ELEMENT_OFFSETS, COMPARE_100,
    BYTE_PER_LANE, MASK_128, OR_32_BITS, LESS_THAN, SHIFTED_IN_PLACE, WIDEN_IN_PLACE, ROW_EACH, NO_SIZE,
    UNSIGNED_REMAINDER, OVERLAID
};

#define KERNEL extern "C" __global__ __aicore__ void
constexpr int32_t BUFFER_NUM = 2;

template <class T> __aicore__ inline GlobalTensor<T> Gm(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(address));
    return tensor;
}

template <HardEvent event> __aicore__ inline void Sync()
{
    event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
    SetFlag<event>(id);
    WaitFlag<event>(id);
}

class KernelDouble {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, int32_t tileLength, Bug bug)
    {
        this->tileLength = tileLength;
        this->bug = bug;
        xGm.SetGlobalBuffer((__gm__ int32_t *)x);
        yGm.SetGlobalBuffer((__gm__ int32_t *)y);
        uint32_t bytes = bug == ELEMENTS ? tileLength : tileLength * sizeof(int32_t);
        pipe.InitBuffer(inQueueX, BUFFER_NUM, bytes);  // <init>
        pipe.InitBuffer(outQueueY, BUFFER_NUM, bytes);  // <init>
    }

    __aicore__ inline void Process(int32_t n)
    {
        for (int32_t start = GetBlockIdx() * tileLength; start < n; start += GetBlockNum() * tileLength) {
            uint32_t count = n - start < tileLength ? n - start : tileLength;
            CopyIn(start, count);
            if (bug == PREFETCH) CopyIn(start, count);
            Compute(count);
            CopyOut(start, count);
        }
    }

private:
    __aicore__ inline void CopyIn(int32_t start, uint32_t count)
    {
        xLocal = inQueueX.AllocTensor<int32_t>();  // <take>
        if (bug == RAGGED || bug == FULL_TILE) {
            DataCopy(xLocal, xGm[start], bug == FULL_TILE ? tileLength : count);  // <plain_load>
        } else {
            DataCopyPad(xLocal, xGm[start], DataCopyExtParams{1, count * 4, 0, 0, 0}, {});  // <load>
        }
        if (bug != NO_ENQUE && bug != NO_HANDOVER) inQueueX.EnQue(xLocal);  // <enque>
    }

    __aicore__ inline void Compute(uint32_t count)
    {
        if (bug == ALLOC_FOR_DEQUE) xLocal = inQueueX.AllocTensor<int32_t>();
        else if (bug != NO_HANDOVER) xLocal = inQueueX.DeQue<int32_t>();  // <deque>
        yLocal = outQueueY.AllocTensor<int32_t>();
        if (bug == EARLY_FREE) inQueueX.FreeTensor(xLocal);  // <early_free>
        Muls(yLocal, bug == OFFSET ? xLocal[1] : xLocal, 2, count);  // <compute>
        outQueueY.EnQue(yLocal);
        if (bug == DOUBLE_FREE) inQueueX.FreeTensor(xLocal);  // <early_free>
        if (bug == WRONG_QUEUE) outQueueY.FreeTensor(xLocal);  // <free>
        if (bug != NO_FREE) inQueueX.FreeTensor(xLocal);  // <free>
    }

    __aicore__ inline void CopyOut(int32_t start, uint32_t count)
    {
        if (bug != NO_DEQUE_OUT) yLocal = outQueueY.DeQue<int32_t>();
        DataCopyPad(yGm[start], yLocal, DataCopyExtParams{1, count * 4, 0, 0, 0});  // <store>
        outQueueY.FreeTensor(yLocal);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueueX;
    TQue<TPosition::VECOUT, 1> outQueueY;
    GlobalTensor<int32_t> xGm, yGm;
    LocalTensor<int32_t> xLocal, yLocal;
    int32_t tileLength;
    Bug bug;
};

KERNEL doubler(GM_ADDR x, GM_ADDR y, int32_t n, int32_t tileLength, Bug bug)
{
    KernelDouble op;
    op.Init(x, y, tileLength, bug);
    op.Process(n);
}

KERNEL many_queues(Bug bug)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueues[5];
    for (int i = 0; i < (bug == FIVE_QUEUES ? 5 : 4); i++) {
        pipe.InitBuffer(inQueues[i], BUFFER_NUM, 64);  // <init>
    }
}

KERNEL ping_pong(GM_ADDR x, GM_ADDR y, Bug bug)
{
    TPipe pipe;
    LocalTensor<int32_t> xPing(TPosition::VECIN, 0, 64), xPong(TPosition::VECIN, 256, 64);
    LocalTensor<int32_t> yPing(TPosition::VECOUT, 512, 64), yPong(TPosition::VECOUT, 768, 64);
    int32_t ids[] = {0, bug == SAME_ID ? 0 : bug == ID_9 ? 9 : 1};
    for (int32_t id : ids) {
        if (bug != NO_PRIME && bug != NO_V_MTE2) SetFlag<HardEvent::V_MTE2>(id);  // <prime>
        if (bug != NO_MTE3_V) SetFlag<HardEvent::MTE3_V>(id);
    }
    for (int tile = 0; tile < 6; tile++) {
        auto &xLocal = tile % 2 ? xPong : xPing, &yLocal = tile % 2 ? yPong : yPing;
        int32_t id = ids[tile % 2];
        if (bug != NO_V_MTE2) WaitFlag<HardEvent::V_MTE2>(id);  // <wait>
        DataCopy(xLocal, Gm<int32_t>(x)[64 * tile], 64);  // <load>
        if (bug != NO_MTE2_V) Sync<HardEvent::MTE2_V>();
        if (bug != NO_MTE3_V) WaitFlag<HardEvent::MTE3_V>(id);
        Adds(yLocal, xLocal, 1, 64);  // <compute>
        if (bug != NO_V_MTE2) SetFlag<HardEvent::V_MTE2>(id);  // <hand_back>
        Sync<HardEvent::V_MTE3>();
        DataCopy(Gm<int32_t>(y)[64 * tile], yLocal, 64);  // <store>
        if (bug != NO_MTE3_V) SetFlag<HardEvent::MTE3_V>(id);
    }
    for (int32_t id : ids) {
        if (bug != NO_DRAIN) WaitFlag<HardEvent::V_MTE2>(id);
        WaitFlag<HardEvent::MTE3_V>(id);
    }
}

KERNEL edit_a_mask(GM_ADDR y, Bug bug)
{
    TPipe pipe;
    LocalTensor<float> values(TPosition::VECIN, 0, 64);
    LocalTensor<uint8_t> maskLocal(TPosition::VECIN, 256, 32);
    CreateVecIndex(values, 0.0f, 64);  // <index>
    if (bug != NO_BARRIER) PipeBarrier<PIPE_V>();
    CompareScalar(maskLocal, values, 4.0f, CMPMODE::LT, 64);  // <compare>
    PipeBarrier<PIPE_V>();
    if (bug != NO_V_S) Sync<HardEvent::V_S>();
    maskLocal.SetValue(0, maskLocal.GetValue(0) | 0x80);  // <edit>
    if (bug != NO_S_V) Sync<HardEvent::S_V>();
    Select(values, maskLocal, values, -1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // <select>
    Sync<HardEvent::V_MTE3>();
    DataCopy(Gm<float>(y), values, 8);
}

KERNEL two_stores(GM_ADDR y, Bug bug)
{
    TPipe pipe;
    LocalTensor<int32_t> yLocal(TPosition::VECOUT, 0, 16);
    CreateVecIndex(yLocal, 0, 16);
    Sync<HardEvent::V_MTE3>();
    DataCopy(Gm<int32_t>(y), yLocal, 16);  // <first>
    if (bug != NO_BARRIER) PipeBarrier<PIPE_MTE3>();
    DataCopy(Gm<int32_t>(y)[13], yLocal, 8);  // <second>
}

KERNEL own_slot(GM_ADDR counts, Bug bug)
{
    GlobalTensor<int32_t> countsGm = Gm<int32_t>(counts);
    countsGm.SetValue(GetBlockIdx() * (bug == NONE ? 16 : 1), GetBlockIdx() + 1);  // <store>
    if (bug == FLUSHED) DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(countsGm);
}

KERNEL barrier(Bug bug)
{
    if (bug == IDLE_BLOCK && GetBlockIdx() == 5) return;
    SyncAll();  // <barrier>
}

KERNEL suffix_sums(GM_ADDR totals, __gm__ int32_t *out, Bug bug)
{
    GlobalTensor<int32_t> totalsGm = Gm<int32_t>(totals);
    int32_t block = GetBlockIdx(), total = 0;
    totalsGm.SetValue(16 * block, block);  // <put>
    if (bug != NO_FLUSH) DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(totalsGm);
    if (bug != NO_SYNC) SyncAll();
    for (int32_t later = block + 1; later < GetBlockNum(); later++) {
        total += totalsGm.GetValue(16 * later);  // <get>
    }
    out[16 * block] = total;
}

KERNEL add_up(GM_ADDR total, Bug bug)
{
    TPipe pipe;
    LocalTensor<int32_t> dataLocal(TPosition::VECOUT, 0, 16);
    Duplicate(dataLocal, 0, 8);
    Duplicate(dataLocal[8], 1, 8);
    Sync<HardEvent::V_MTE3>();
    if (bug != NOT_CLEARED && GetBlockIdx() == 3) DataCopy(Gm<int32_t>(total), dataLocal, 8);  // <zero>
    if (bug != NO_SYNC) SyncAll();
    SetAtomicAdd<int32_t>();  // <mode>
    DataCopy(Gm<int32_t>(total), dataLocal[8], 8);  // <add>
    if (bug != MODE_LEFT_ON) SetAtomicNone();
}

// It loads x into srcBuf, and stores the start of dstBuf.
template <class T> struct Frame {
    __aicore__ inline Frame(GM_ADDR x, uint32_t count, DataCopyPadExtParams<T> padding = {})
    {
        pipe.InitBuffer(srcBuf, 16384);
        pipe.InitBuffer(dstBuf, 16384);
        pipe.InitBuffer(tmpBuf, 16384);
        src = srcBuf.Get<T>(), dst = dstBuf.Get<T>(), tmp = tmpBuf.Get<T>();
        DataCopyPad(src, Gm<T>(x), DataCopyExtParams{1, count * 4, 0, 0, 0}, padding);  // <load>
        PipeBarrier<PIPE_ALL>();
    }

    __aicore__ inline void Store(GM_ADDR y, uint32_t count, uint16_t rows = 1)
    {
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(Gm<T>(y), dst, DataCopyExtParams{rows, count * 4, 0, 0, 0});  // <store>
    }

    TPipe pipe;
    TBuf<TPosition::VECCALC> srcBuf, dstBuf, tmpBuf;
    LocalTensor<T> src, dst, tmp;
};

KERNEL sum_of_11(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 11, {bug != JUNK_PADDING, 0, 5, 0});
    ReduceSum(op.dst, op.src, op.tmp, 16);  // <sum>
    op.Store(y, 1);
}

KERNEL accumulate(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 8);
    if (bug != NOT_CLEARED) Duplicate(op.dst, 0.0f, 8);
    Add(op.dst, op.dst, op.src, 8);  // <add>
    op.Store(y, 8);
}

KERNEL row_by_row(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 2048);
    int32_t rows = bug == REPEATS_256 ? 256 : 128;
    for (int32_t row = 0; row < 256; row += rows) {
        Adds(op.dst[8 * row], op.src[8 * row], 0.0f, 8, rows, {1, 1, 1, 1});  // <rows>
    }
    op.Store(y, 2048);
}

KERNEL partners(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<int32_t> op(x, 8);
    LocalTensor<uint32_t> offsets = op.tmpBuf.Get<uint32_t>();
    for (uint32_t lane = 0; lane < 8; lane++) {
        offsets.SetValue(lane, (lane ^ 1) * (bug == ELEMENT_OFFSETS ? 1 : sizeof(int32_t)));
    }
    Gather(op.dst, op.src, offsets, 0, 8);  // <gather>
    op.Store(y, 8);
}

KERNEL mask_layout(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 104);
    LocalTensor<uint8_t> bits = op.tmpBuf.Get<uint8_t>();
    CompareScalar(bits, op.src, 99.0f, CMPMODE::LT, bug == COMPARE_100 ? 100 : 128);  // <compare>
    op.dst.SetValue(0, bits.GetValue(bug == BYTE_PER_LANE ? 98 : 98 / 8));  // <read>
    op.Store(y, 1);
}

KERNEL lane_mask(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 128);
    uint64_t mask = bug == MASK_128 ? 128 : 64;
    Add(op.dst, op.src, op.src, mask, 128 / mask, {1, 1, 1, 8, 8, 8});  // <add>
    op.Store(y, 128);
}

KERNEL hash_bits(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<int32_t> op(x, 64);
    auto halves = op.src.ReinterpretCast<uint16_t>();
    if (bug == OR_32_BITS) Or(op.dst, op.src, op.src, 64);  // <or>
    else Or(op.dst.ReinterpretCast<uint16_t>(), halves, halves, 128);
    CMPMODE mode = bug == LESS_THAN ? CMPMODE::LT : CMPMODE::EQ;
    Compare(op.tmpBuf.Get<uint8_t>(), op.dst, op.src, mode, 64);  // <compare>
    op.Store(y, 64);
}

KERNEL shifted_add(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 64);
    DataCopy(op.dst, op.src, 64);
    Add(op.dst[8], op.dst[8], bug == SHIFTED_IN_PLACE ? op.dst : op.src, 56);  // <add>
    op.Store(y, 64);
}

KERNEL there_and_back(GM_ADDR x, GM_ADDR y, Bug bug)
{
    Frame<float> op(x, 512);
    LocalTensor<half> narrow = (bug == WIDEN_IN_PLACE ? op.dst : op.src).ReinterpretCast<half>();
    Cast(narrow, op.src, RoundMode::CAST_NONE, 512);
    Cast(op.dst, narrow, RoundMode::CAST_NONE, 512);  // <cast>
    op.Store(y, 512);
}

KERNEL column(GM_ADDR y, Bug bug)
{
    TPipe pipe;
    TBuf<> numbersBuf;
    pipe.InitBuffer(numbersBuf, 24 * sizeof(float));
    CreateVecIndex(numbersBuf.Get<float>(), 0.0f, 24);
    Sync<HardEvent::V_MTE3>();
    DataCopyExtParams oneRow{1, 24 * sizeof(float), 0, 0, 0}, rowEach{24, sizeof(float), 0, 0, 0};
    DataCopyPad(Gm<float>(y), numbersBuf.Get<float>(), bug == ROW_EACH ? rowEach : oneRow);  // <store>
}

KERNEL total_of_all(__gm__ float *x, __gm__ float *y, Bug bug)
{
    GlobalTensor<float> xGm;
    if (bug == NO_SIZE) xGm.SetGlobalBuffer(x);
    else xGm.SetGlobalBuffer(x, 40);
    float total = 0;
    for (uint64_t i = 0; i < xGm.GetSize(); i++) total += xGm.GetValue(i);  // <loop>
    *y = total;
}

KERNEL idle_block(GM_ADDR x, uint32_t n, Bug bug)
{
    LocalTensor<int32_t> xLocal(TPosition::VECIN, 0, 64);
    uint32_t start = GetBlockIdx() * 64;
    if (bug != UNSIGNED_REMAINDER && start >= n) return;
    DataCopy(xLocal, Gm<int32_t>(x)[start], n - start < 64 ? n - start : 64);  // <load>
}

KERNEL overlaid(Bug bug)
{
    LocalTensor<float> weights(TPosition::VECCALC, 0, 32);
    LocalTensor<float> squares(TPosition::VECCALC, bug == OVERLAID ? 96 : 128, 32);
    CreateVecIndex(weights, 1.0f, 32);
    Duplicate(squares, 9.0f, 32);  // <overwrites>
    Muls(weights, weights, 2.0f, 32);  // <reads>
}
