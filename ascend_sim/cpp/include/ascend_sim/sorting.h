// Sorting and merging records of 8 B, each with a score and an index.
#pragma once

#include "operands.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

template <class T> struct MrgSortSrcList {
    MrgSortSrcList() {}
    MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &third, const LocalTensor<T> &fourth)
        : src1(first), src2(second), src3(third), src4(fourth) {}

    LocalTensor<T> src1, src2, src3, src4;
    ASCEND_SIM_RECORD(MrgSortSrcList, ascend_sim::Type<T>{}, src1, src2, src3, src4)
};

struct MrgSort4Info {
    MrgSort4Info() {}
    MrgSort4Info(const uint16_t lengths[MRG_SORT_ELEMENT_LEN], bool suspends, uint16_t valid, uint16_t repeats)
        : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]}, ifExhaustedSuspension(suspends), validBit(valid),
          repeatTimes(repeats) {}

    uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
    bool ifExhaustedSuspension = false;
    uint16_t validBit = 0, repeatTimes = 1;
    ASCEND_SIM_RECORD(MrgSort4Info, ascend_sim::list(elementLengths, MRG_SORT_ELEMENT_LEN), ifExhaustedSuspension, validBit, repeatTimes)
};

template <class T> uint32_t GetSortLen(uint32_t elemCount) { return elemCount * (8 / sizeof(T)); }
template <class T> uint32_t GetSortOffset(uint32_t elemOffset) { return GetSortLen<T>(elemOffset); }

template <class T>
void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<uint32_t> &src1, ascend_sim::Amount repeatTime)
{
    ascend_sim::tell("sort32", dst, src0, src1, repeatTime);
}

template <class T, bool isFullSort>
void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &concat, const LocalTensor<uint32_t> &index, const LocalTensor<T> &tmp,
          ascend_sim::Amount repeatTime)
{
    ascend_sim::tell("sort", dst, concat, index, tmp, repeatTime, isFullSort);
}

template <class T> void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &src, const MrgSort4Info &params)
{
    ascend_sim::tell("mrg_sort", dst, src, params);
}
template <class T, bool isExhaustedSuspension = false>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &sortList, const uint16_t elementCountList[4], uint32_t sortedNum[4],
             uint16_t validBit, ascend_sim::Amount repeatTime)
{
    ascend_sim::Reply counts = ascend_sim::written("mrg_sort_counts", dst, sortList, ascend_sim::list(elementCountList, 4), validBit,
                                                   repeatTime, isExhaustedSuspension).send_and_wait("uint32");
    for (int i = 0; isExhaustedSuspension && i < 4; i++) sortedNum[i] = counts.take<uint32_t>();
}

inline void GetMrgSortResult(uint16_t &mrgSortList1, uint16_t &mrgSortList2, uint16_t &mrgSortList3, uint16_t &mrgSortList4)
{
    ascend_sim::Reply counts = ascend_sim::written("get_mrg_sort_result").send_and_wait("uint16");
    uint16_t *results[] = {&mrgSortList1, &mrgSortList2, &mrgSortList3, &mrgSortList4};
    for (uint16_t *result : results) *result = counts.take<uint16_t>();
}

template <class T> void Concat(LocalTensor<T> &concat, const LocalTensor<T> &src, const LocalTensor<T> &tmp, ascend_sim::Amount repeatTime)
{
    LocalTensor<T> result = LocalTensor<T>::over(ascend_sim::keep("LocalTensor", ascend_sim::Type<T>{}));
    ascend_sim::tell("adv.concat", result, src, tmp, repeatTime);
    concat = result;
}

template <class T>
void Extract(const LocalTensor<T> &dstValue, const LocalTensor<uint32_t> &dstIndex, const LocalTensor<T> &sorted, ascend_sim::Amount repeatTime)
{
    ascend_sim::tell("adv.extract", dstValue, dstIndex, sorted, repeatTime);
}

}  // namespace AscendC
