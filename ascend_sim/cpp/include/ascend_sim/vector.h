// The vector calls that each have a shape of their own: casts, fills, moves and the mask register.
#pragma once

#include "call_table.h"

// The compiler's own names for three calls, which older code uses beside the tensors' interface.
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_atomic_none() { AscendC::DisableDmaAtomic(); }

namespace AscendC {

constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {};

template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(uint64_t maskHigh, uint64_t maskLow)
{
    ascend_sim::tell("set_vector_mask", maskHigh, maskLow, ascend_sim::Type<T>{}, mode);
}
template <class T, MaskMode mode = MaskMode::NORMAL> void SetVectorMask(ascend_sim::Amount len)
{
    ascend_sim::tell("set_vector_mask", len, ascend_sim::Type<T>{}, mode);
}

template <class T, class U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, ascend_sim::Amount count)
{
    ascend_sim::tell("cast", dst, src, roundMode, count);
}
template <class T, class U, bool isSetMask = true>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode roundMode, ascend_sim::Mask mask,
          ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams)
{
    ascend_sim::tell("cast", dst, src, roundMode, mask, repeatTime, repeatParams, isSetMask);
}

template <class T, class U>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const U &scalarValue, ascend_sim::Amount count)
{
    ascend_sim::tell("axpy", dst, src, scalarValue, count);
}
template <class T, class U, bool isSetMask = true>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const U &scalarValue, ascend_sim::Mask mask,
          ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams)
{
    ascend_sim::tell("axpy", dst, src, scalarValue, mask, repeatTime, repeatParams, isSetMask);
}

template <class T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue, ascend_sim::Mask mask,
                ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams, bool roundEn)
{
    if (roundEn && std::is_signed_v<T>) ascend_sim::tell("not_simulated", "ShiftRight(..., roundEn = true)");
    ascend_sim::tell("shift_right", dst, src, scalarValue, mask, repeatTime, repeatParams, isSetMask);
}

template <class T> void Duplicate(const LocalTensor<T> &dst, const T &scalarValue, ascend_sim::Amount count)
{
    ascend_sim::tell("duplicate", dst, scalarValue, count);
}
template <class T, bool isSetMask = true>
void Duplicate(const LocalTensor<T> &dst, const T &scalarValue, ascend_sim::Mask mask, ascend_sim::Amount repeatTime,
               ascend_sim::Amount dstBlockStride, ascend_sim::Amount dstRepeatStride)
{
    ascend_sim::tell("duplicate", dst, scalarValue, mask, repeatTime, dstBlockStride, dstRepeatStride, isSetMask);
}

template <class T> void CreateVecIndex(const LocalTensor<T> &dst, const T &firstValue, ascend_sim::Amount count)
{
    ascend_sim::tell("create_vec_index", dst, firstValue, count);
}
template <class T>
void CreateVecIndex(const LocalTensor<T> &dst, const T &firstValue, ascend_sim::Mask mask, ascend_sim::Amount repeatTime,
                    ascend_sim::Amount dstBlkStride, ascend_sim::Amount dstRepStride)
{
    ascend_sim::tell("create_vec_index", dst, firstValue, mask, repeatTime, dstBlkStride, dstRepStride);
}

template <class T, bool isSetMask = true> void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount count)
{
    ascend_sim::tell("copy", dst, src, count);
}
template <class T, bool isSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Mask mask, ascend_sim::Amount repeatTime,
          const CopyRepeatParams &repeatParams)
{
    ascend_sim::tell("copy", dst, src, mask, repeatTime, repeatParams, isSetMask);
}

template <class T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount repeatTime, const BrcbRepeatParams &repeatParams)
{
    ascend_sim::tell("brcb", dst, src, repeatTime, repeatParams);
}

}  // namespace AscendC
