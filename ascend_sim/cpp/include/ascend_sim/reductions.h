// The reductions that each have a shape of their own.
#pragma once

#include "call_table.h"

namespace AscendC {

template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer, ascend_sim::Amount count)
{
    ascend_sim::tell("reduce_sum", dst, src, sharedTmpBuffer, count, ascend_sim::named("is_set_mask", isSetMask));
}
template <class T>
void ReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer, ascend_sim::Mask mask,
               ascend_sim::Amount repeatTime, ascend_sim::Amount srcRepStride)
{
    ascend_sim::tell("reduce_sum", dst, src, sharedTmpBuffer, mask, repeatTime, srcRepStride);
}

template <class T, bool isSetMask = true>
void WholeReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Mask mask, ascend_sim::Amount repeatTime,
                    ASCEND_SIM_STRIDES)
{
    ascend_sim::tell("whole_reduce_sum", dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, isSetMask);
}

template <class T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount repeatTime, ascend_sim::Amount mask,
                     ascend_sim::Amount dstBlkStride, ascend_sim::Amount srcBlkStride, ascend_sim::Amount dstRepStride,
                     ascend_sim::Amount srcRepStride)
{
    ascend_sim::tell("repeat_reduce_sum", dst, src, repeatTime, mask, dstBlkStride, srcBlkStride, dstRepStride, srcRepStride, isSetMask);
}

template <ReduceType reduceType, class T, class U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, ascend_sim::Mask mask, ascend_sim::Amount repeatTime,
                  ASCEND_SIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)
{
    ascend_sim::tell("reduce_repeat", dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order, isSetMask,
                     ascend_sim::named("reduce_type", reduceType));
}

namespace Pattern::Reduce {
struct AR { void write_to(ascend_sim::Writer &out) const { ascend_sim::tagged(out, "constant", "adv.ReducePattern", "AR"); } };
struct RA { void write_to(ascend_sim::Writer &out) const { ascend_sim::tagged(out, "constant", "adv.ReducePattern", "RA"); } };
}  // namespace Pattern::Reduce

struct SumParams {
    uint32_t outter = 1, inner = 0, n = 0;
    ASCEND_SIM_RECORD(adv.SumParams, outter, inner, n)
};

template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer, const SumParams &sumParams)
{
    ascend_sim::tell("adv.sum", dst, src, sumParams, sharedTmpBuffer);
}
template <class T, int32_t reduceDim = -1, bool isReuseSource = false, bool isBasicBlock = false>
void Sum(const LocalTensor<T> &dst, const LocalTensor<T> &src, const SumParams &sumParams)
{
    ascend_sim::tell("adv.sum", dst, src, sumParams);
}

}  // namespace AscendC
