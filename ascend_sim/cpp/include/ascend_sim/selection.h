// Comparing, and choosing elements by a mask or by their offsets.
#pragma once

#include "operands.h"

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode, ascend_sim::Amount count)
{
    ascend_sim::tell("compare", dst, src0, src1, cmpMode, count);
}
template <class T, class U>
void Compares(const LocalTensor<U> &dst, const LocalTensor<T> &src0, ascend_sim::Given<T> src1Scalar, CMPMODE cmpMode, ascend_sim::Amount count)
{
    ascend_sim::tell("compare_scalar", dst, src0, src1Scalar, cmpMode, count);
}
#define CompareScalar Compares
template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, const LocalTensor<T> &src1, SELMODE selMode, ascend_sim::Amount count)
{
    ascend_sim::tell("select", dst, selMask, src0, src1, selMode, count);
}
template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, ascend_sim::Given<T> src1, SELMODE selMode, ascend_sim::Amount count)
{
    ascend_sim::tell("select", dst, selMask, src0, src1, selMode, count);
}
template <class T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &srcOffset, ascend_sim::Amount srcBaseAddr, ascend_sim::Amount count)
{
    ascend_sim::tell("gather", dst, src, srcOffset, srcBaseAddr, count);
}
template <class T>
void Scatter(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &dstOffset, ascend_sim::Amount dstBaseAddr, ascend_sim::Amount count)
{
    ascend_sim::tell("scatter", dst, src, dstOffset, dstBaseAddr, count);
}
template <class T, class Pattern>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const Pattern &src1Pattern, bool reduceMode, ascend_sim::Amount mask, const GatherMaskParams &gatherMaskParams, uint64_t &rsvdCnt)
{
    rsvdCnt = ascend_sim::ask<uint64_t>("gather_mask", dst, src0, src1Pattern, reduceMode, mask, gatherMaskParams);
}

template <class T, class U> void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, ascend_sim::Amount count)
{
    ascend_sim::tell("cast", dst, src, roundMode, count);
}
template <class T> void Duplicate(const LocalTensor<T> &dst, ascend_sim::Given<T> scalarValue, ascend_sim::Amount count)
{
    ascend_sim::tell("duplicate", dst, scalarValue, count);
}
template <class T> void CreateVecIndex(const LocalTensor<T> &dst, ascend_sim::Given<T> firstValue, ascend_sim::Amount count)
{
    ascend_sim::tell("create_vec_index", dst, firstValue, count);
}
template <class T> void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer, ascend_sim::Amount count)
{
    ascend_sim::tell("reduce_sum", dst, src, sharedTmpBuffer, count);
}
template <class T> void ReduceMax(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer, ascend_sim::Amount count, bool calIndex = false)
{
    ascend_sim::tell("reduce_max", dst, src, sharedTmpBuffer, count, calIndex);
}
template <class T> void ReduceMin(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer, ascend_sim::Amount count, bool calIndex = false)
{
    ascend_sim::tell("reduce_min", dst, src, sharedTmpBuffer, count, calIndex);
}

}  // namespace AscendC
