// A copy of a slice of a tensor. It is a loop of plain copies, as it is in the real library.
#pragma once

#include "copies.h"

namespace AscendC {

// One dimension, the innermost first. There a piece has `burstLen` blocks, and elsewhere one row.
struct SliceInfo { uint32_t startIndex, endIndex, stride, burstLen, shapeValue; };

}  // namespace AscendC

namespace ascend_sim {

template <class Dst, class Src>
void copy_slice(const Dst &dst, const Src &src, const AscendC::SliceInfo *to, const AscendC::SliceInfo *from, uint32_t rank)
{
    uint32_t axis = rank - 1;
    int64_t piece = axis ? 1 : from->burstLen * 32 / sizeof(typename Src::PrimType), dst_pitch = 1, src_pitch = 1;
    for (uint32_t inner = 0; inner < axis; inner++) dst_pitch *= to[inner].shapeValue, src_pitch *= from[inner].shapeValue;
    int64_t dst_at = to[axis].startIndex, src_at = from[axis].startIndex;
    for (; src_at <= from[axis].endIndex; dst_at += piece + to[axis].stride, src_at += piece + from[axis].stride) {
        if (axis) copy_slice(dst[dst_at * dst_pitch], src[src_at * src_pitch], to, from, axis);
        else AscendC::DataCopy(dst[dst_at], src[src_at], piece);
    }
}

}  // namespace ascend_sim

namespace AscendC {

template <class T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const SliceInfo dstSliceInfo[], const SliceInfo srcSliceInfo[], uint32_t dimValue = 1)
{
    ascend_sim::copy_slice(dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

template <class T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const SliceInfo dstSliceInfo[], const SliceInfo srcSliceInfo[], uint32_t dimValue = 1)
{
    ascend_sim::copy_slice(dst, src, dstSliceInfo, srcSliceInfo, dimValue);
}

}  // namespace AscendC
