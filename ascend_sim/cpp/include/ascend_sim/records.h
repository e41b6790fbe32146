// The structs that describe a copy or a vector call. Their fields are as wide as the real ones.
#pragma once

#include "enums.h"
#include "half.h"

namespace ascend_sim {
template <class Record> auto encode(Writer &out, const Record &record) -> decltype(record.write_to(out)) { record.write_to(out); }
}  // namespace ascend_sim

// The fields follow in the order of the Python class.
#define ASCEND_SIM_RECORD(python_name, ...) \
    void write_to(ascend_sim::Writer &out) const { ascend_sim::tagged(out, "new", #python_name, __VA_ARGS__); }

namespace AscendC {

struct DataCopyParams {
    constexpr DataCopyParams() {}
    constexpr DataCopyParams(uint16_t count, uint16_t len, uint16_t srcStrideIn, uint16_t dstStrideIn)
        : blockCount(count), blockLen(len), srcStride(srcStrideIn), dstStride(dstStrideIn) {}

    uint16_t blockCount = 1, blockLen = 0;
    union { uint16_t srcStride = 0; uint16_t srcGap; };
    union { uint16_t dstStride = 0; uint16_t dstGap; };
    ASCEND_SIM_RECORD(DataCopyParams, blockCount, blockLen, srcStride, dstStride)
};

// The strides are the 950's. On other chips the kernel language holds them to 32 bits.
struct DataCopyExtParams {
    constexpr DataCopyExtParams() {}
    constexpr DataCopyExtParams(uint16_t count, uint32_t len, int64_t srcStrideIn, int64_t dstStrideIn, uint32_t rsvIn)
        : blockCount(count), blockLen(len), srcStride(srcStrideIn), dstStride(dstStrideIn), rsv(rsvIn) {}

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    int64_t srcStride = 0, dstStride = 0;
    uint32_t rsv = 0;
    ASCEND_SIM_RECORD(DataCopyExtParams, blockCount, blockLen, srcStride, dstStride)
};

struct DataCopyPadParams {
    constexpr DataCopyPadParams() {}
    constexpr DataCopyPadParams(bool pad, uint8_t left, uint8_t right, uint64_t value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    uint64_t paddingValue = 0;
    ASCEND_SIM_RECORD(DataCopyPadParams, isPad, leftPadding, rightPadding, paddingValue)
};

template <class T> struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() {}
    constexpr DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value) {}

    bool isPad = false;
    uint8_t leftPadding = 0, rightPadding = 0;
    T paddingValue{};
    ASCEND_SIM_RECORD(DataCopyPadExtParams, ascend_sim::Type<T>{}, isPad, leftPadding, rightPadding, paddingValue)
};

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() {}
    constexpr UnaryRepeatParams(uint16_t dstBlk, uint16_t srcBlk, uint8_t dstRep, uint8_t srcRep, bool upper = false)
        : dstBlkStride(dstBlk), srcBlkStride(srcBlk), dstRepStride(dstRep), srcRepStride(srcRep), halfBlock(upper) {}

    uint32_t blockNumber = 8;
    uint16_t dstBlkStride = 1, srcBlkStride = 1;
    uint8_t dstRepStride = 8, srcRepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false, halfBlock = false;
    ASCEND_SIM_RECORD(UnaryRepeatParams, dstBlkStride, srcBlkStride, dstRepStride, srcRepStride)
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() {}
    constexpr BinaryRepeatParams(uint8_t dstBlk, uint8_t src0Blk, uint8_t src1Blk, uint8_t dstRep, uint8_t src0Rep, uint8_t src1Rep)
        : dstBlkStride(dstBlk), src0BlkStride(src0Blk), src1BlkStride(src1Blk),
          dstRepStride(dstRep), src0RepStride(src0Rep), src1RepStride(src1Rep) {}

    uint32_t blockNumber = 8;
    uint8_t dstBlkStride = 1, src0BlkStride = 1, src1BlkStride = 1;
    uint8_t dstRepStride = 8, src0RepStride = 8, src1RepStride = 8;
    bool repeatStrideMode = false, strideSizeMode = false;
    ASCEND_SIM_RECORD(BinaryRepeatParams, dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride)
};

struct CopyRepeatParams {
    constexpr CopyRepeatParams() {}
    constexpr CopyRepeatParams(uint16_t dstStrideIn, uint16_t srcStrideIn, uint16_t dstRepeat, uint16_t srcRepeat)
        : dstStride(dstStrideIn), srcStride(srcStrideIn), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}

    uint16_t dstStride = 0, srcStride = 0, dstRepeatSize = 0, srcRepeatSize = 0;
    ASCEND_SIM_RECORD(CopyRepeatParams, dstStride, srcStride, dstRepeatSize, srcRepeatSize)
};

struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() {}
    constexpr BrcbRepeatParams(uint16_t dstBlk, uint16_t dstRep) : dstBlkStride(dstBlk), dstRepStride(dstRep) {}

    uint16_t dstBlkStride = 1, dstRepStride = 8;
    ASCEND_SIM_RECORD(BrcbRepeatParams, dstBlkStride, dstRepStride)
};

struct GatherMaskParams {
    constexpr GatherMaskParams() {}
    constexpr GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
        : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat) {}

    uint8_t src0BlockStride = 1;
    uint16_t repeatTimes = 1, src0RepeatStride = 8;
    uint8_t src1RepeatStride = 0;
    ASCEND_SIM_RECORD(GatherMaskParams, src0BlockStride, repeatTimes, src0RepeatStride, src1RepeatStride)
};

}  // namespace AscendC
