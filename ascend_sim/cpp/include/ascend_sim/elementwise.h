// The three shapes of an element-wise call. `elementwise_table.h` says which calls have each.
#pragma once

#include "operands.h"

#define ASCEND_SIM_TWO_TENSORS(Name, call)                                                            \
    template <class T>                                                                                \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, ascend_sim::Amount count) \
    {                                                                                                 \
        ascend_sim::tell(call, dst, src0, src1, count);                                               \
    }                                                                                                 \
    template <class T, bool isSetMask = true>                                                         \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, ascend_sim::Mask mask, \
              ascend_sim::Amount repeatTime, const BinaryRepeatParams &repeatParams)                  \
    {                                                                                                 \
        ascend_sim::tell(call, dst, src0, src1, mask, repeatTime, repeatParams, isSetMask);           \
    }

#define ASCEND_SIM_WITH_SCALAR(Name, call)                                                            \
    template <class T, bool isSetMask = true>                                                         \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Given<T> scalarValue, ascend_sim::Amount count) \
    {                                                                                                 \
        ascend_sim::tell(call, dst, src, scalarValue, count, nullptr, nullptr, isSetMask);            \
    }                                                                                                 \
    template <class T, bool isSetMask = true>                                                         \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Given<T> scalarValue, ascend_sim::Mask mask, \
              ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams)                   \
    {                                                                                                 \
        ascend_sim::tell(call, dst, src, scalarValue, mask, repeatTime, repeatParams, isSetMask);     \
    }

#define ASCEND_SIM_ONE_TENSOR(Name, call)                                                             \
    template <class T> void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount count) \
    {                                                                                                 \
        ascend_sim::tell(call, dst, src, count);                                                      \
    }                                                                                                 \
    template <class T, bool isSetMask = true>                                                         \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Mask mask,            \
              ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams)                   \
    {                                                                                                 \
        ascend_sim::tell(call, dst, src, mask, repeatTime, repeatParams, isSetMask);                  \
    }

namespace AscendC {
#include "elementwise_table.h"
}  // namespace AscendC
