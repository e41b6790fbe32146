// Comparing, and choosing elements by the bits of a mask.
#pragma once

#include "operands.h"

namespace AscendC {

template <class T, class U>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode, ascend_sim::Amount count)
{
    ascend_sim::tell("compare", dst, src0, src1, cmpMode, count);
}
template <class T, class U, bool isSetMask = true>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE cmpMode,
             ascend_sim::Mask mask, ascend_sim::Amount repeatTime, const BinaryRepeatParams &repeatParams)
{
    ascend_sim::tell("compare", dst, src0, src1, cmpMode, mask, repeatTime, repeatParams, isSetMask);
}

// Of a call on tensors of T with a mask of U, and a number that `scalar_for` checks.
#define ASCEND_SIM_TEMPLATE                                                                                                                  \
    template <class Stated = BinaryDefaultType, class StatedBits = BinaryDefaultType, bool isSetMask = true, class T, class U, class Number, \
              ascend_sim::IfAgrees<Stated, T> = 0, ascend_sim::IfAgrees<StatedBits, U> = 0, ascend_sim::IfNumber<Number> = 0>

#define ASCEND_SIM_COMPARES(Name)                                                                                                  \
    ASCEND_SIM_TEMPLATE                                                                                                            \
    void Name(const LocalTensor<U> &dst, const LocalTensor<T> &src0, Number src1Scalar, CMPMODE cmpMode, ascend_sim::Amount count) \
    {                                                                                                                              \
        T number = ascend_sim::scalar_for<Stated, T>(#Name, src1Scalar);                                                           \
        ascend_sim::tell("compare_scalar", dst, src0, number, cmpMode, count);                                                     \
    }                                                                                                                              \
    ASCEND_SIM_TEMPLATE                                                                                                            \
    void Name(const LocalTensor<U> &dst, const LocalTensor<T> &src0, Number src1Scalar, CMPMODE cmpMode,                           \
              ascend_sim::Mask mask, ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams)                         \
    {                                                                                                                              \
        T number = ascend_sim::scalar_for<Stated, T>(#Name, src1Scalar);                                                           \
        ascend_sim::tell("compare_scalar", dst, src0, number, cmpMode, mask, repeatTime, repeatParams, isSetMask);                 \
    }
ASCEND_SIM_COMPARES(Compares)
ASCEND_SIM_COMPARES(CompareScalar)
#undef ASCEND_SIM_COMPARES

ASCEND_SIM_TEMPLATE
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, Number src1, SELMODE selMode,
            ascend_sim::Amount count)
{
    ascend_sim::tell("select", dst, selMask, src0, ascend_sim::scalar_for<Stated, T>("select", src1), selMode, count);
}
ASCEND_SIM_TEMPLATE
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, Number src1, SELMODE selMode,
            ascend_sim::Mask mask, ascend_sim::Amount repeatTime, const BinaryRepeatParams &repeatParams)
{
    T number = ascend_sim::scalar_for<Stated, T>("select", src1);
    ascend_sim::tell("select", dst, selMask, src0, number, selMode, mask, repeatTime, repeatParams, isSetMask);
}
#undef ASCEND_SIM_TEMPLATE

template <class T, class U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
            SELMODE selMode, ascend_sim::Amount count)
{
    ascend_sim::tell("select", dst, selMask, src0, src1, selMode, count);
}
template <class T, class U, bool isSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, const LocalTensor<T> &src1,
            SELMODE selMode, ascend_sim::Mask mask, ascend_sim::Amount repeatTime, const BinaryRepeatParams &repeatParams)
{
    ascend_sim::tell("select", dst, selMask, src0, src1, selMode, mask, repeatTime, repeatParams, isSetMask);
}

constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

template <class T, class U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<U> &src1Pattern, bool reduceMode,
                ascend_sim::Amount mask, const GatherMaskParams &gatherMaskParams, uint64_t &rsvdCnt)
{
    rsvdCnt = ascend_sim::ask<uint64_t>("gather_mask", dst, src0, src1Pattern, reduceMode, mask, gatherMaskParams);
}
template <class T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src0, uint8_t src1Pattern, bool reduceMode,
                ascend_sim::Amount mask, const GatherMaskParams &gatherMaskParams, uint64_t &rsvdCnt)
{
    rsvdCnt = ascend_sim::ask<uint64_t>("gather_mask", dst, src0, src1Pattern, reduceMode, mask, gatherMaskParams);
}

}  // namespace AscendC
