// The course's helpers in Ascend C, for lesson 19. They use only calls that the 910B has.
#pragma once

#include "kernel_operator.h"

namespace course {

using namespace AscendC;

using Ints = LocalTensor<int32_t>;
using Floats = LocalTensor<float>;
using InQueue = TQue<TPosition::VECIN, 1>;
using OutQueue = TQue<TPosition::VECOUT, 1>;

__aicore__ inline uint32_t Smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

struct Share {
    uint32_t first, last;
};

// The first of this block's elements, and the one after its last.
__aicore__ inline Share MyShare(uint32_t n) {
    constexpr uint32_t CHUNK = 128;  // of int32 values: one sector of the A2
    uint32_t block = GetBlockIdx(), blocks = GetBlockNum(), chunks = (n + CHUNK - 1) / CHUNK;
    uint32_t each = chunks / blocks, spare = chunks % blocks;
    uint32_t first = block * each + Smaller(block, spare);
    uint32_t last = first + each + (block < spare ? 1 : 0);
    return Share{Smaller(first * CHUNK, n), Smaller(last * CHUNK, n)};
}

template <typename T>
__aicore__ inline GlobalTensor<T> GmTensor(GM_ADDR address) {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer((__gm__ T *)address);
    return tensor;
}

// Each call takes more UB. Whole repeats keep the next buffer aligned as Sort32 needs.
template <typename T>
__aicore__ inline LocalTensor<T> Scratch(TPipe &pipe, uint32_t count) {
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, (count * sizeof(T) + 255) / 256 * 256);
    return buffer.Get<T>();
}

// Copies count elements into UB. Give the tensor to inq.FreeTensor after use.
template <typename T>
__aicore__ inline LocalTensor<T> Load(InQueue &inq, const GlobalTensor<T> &gm, uint32_t count) {
    LocalTensor<T> tensor = inq.AllocTensor<T>();
    uint32_t bytes = count * sizeof(T);
    DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
    DataCopyPad(tensor, gm, DataCopyExtParams{1, bytes, 0, 0, 0}, noPadding);
    inq.EnQue(tensor);
    return inq.DeQue<T>();
}

// Copies out count elements of a tensor from outq.AllocTensor, and frees it.
template <typename T>
__aicore__ inline void Store(OutQueue &outq, const GlobalTensor<T> &gm, LocalTensor<T> tensor,
                             uint32_t count) {
    outq.EnQue(tensor);
    tensor = outq.DeQue<T>();
    uint32_t bytes = count * sizeof(T);
    DataCopyPad(gm, tensor, DataCopyExtParams{1, bytes, 0, 0, 0});
    outq.FreeTensor(tensor);
}

// The same bytes as uint32 values.
template <typename T>
__aicore__ inline LocalTensor<uint32_t> Unsigned(LocalTensor<T> tensor) {
    return tensor.template ReinterpretCast<uint32_t>();
}

// The same bytes as twice as many uint16 values, for And and Or.
__aicore__ inline LocalTensor<uint16_t> As16(Ints tensor) {
    return tensor.ReinterpretCast<uint16_t>();
}

// dst = src >> bits. An unsigned shift brings in zeros at the top.
__aicore__ inline void ShiftDown(Ints dst, Ints src, uint32_t bits, uint32_t count) {
    ShiftRight(Unsigned(dst), Unsigned(src), bits, count);
}

// dst = the lowest bits of src. Two shifts need no tensor that holds a mask.
__aicore__ inline void KeepLowBits(Ints dst, Ints src, uint32_t bits, uint32_t count) {
    ShiftLeft(Unsigned(dst), Unsigned(src), 32 - bits, count);
    ShiftDown(dst, dst, 32 - bits, count);
}

constexpr uint8_t LOW = 1, HIGH = 2;

// One 32-bit word of each of count pairs. Pattern LOW keeps the even words, and HIGH the odd.
template <typename T, typename U>
__aicore__ inline void TakeWords(LocalTensor<T> dst, LocalTensor<U> pairs, uint8_t pattern,
                                 uint32_t count) {
    uint64_t kept = 0;
    GatherMask(Unsigned(dst), Unsigned(pairs), pattern, true, 2 * count, {1, 1, 8, 0}, kept);
}

// The inclusive scan of x, in place. It takes its own scratch space, so do not call it in a loop.
__aicore__ inline void Scan(TPipe &pipe, Ints x, uint32_t count) {
    Ints padded = Scratch<int32_t>(pipe, 8 + count), sums = padded[8];
    Ints offsets = Scratch<int32_t>(pipe, count);
    Duplicate(padded, 0, 8);  // a lane with no partner reads one of these zeros
    for (int32_t distance = 1; distance < static_cast<int32_t>(count); distance *= 2) {
        Adds(sums, x, 0, count);
        CreateVecIndex(offsets, 8 - distance, count);
        Maxs(offsets, offsets, 0, count);
        Muls(offsets, offsets, 4, count);
        Gather(x, padded, Unsigned(offsets), 0, count);
        Add(x, x, sums, count);
    }
}

}  // namespace course
