// The shapes that several calls share. `call_table.h` says which calls have each.
#pragma once

#include "operands.h"

#define ASCEND_SIM_UNWRAP(...) __VA_ARGS__

// The count form and the mask form. `operands` are the parameters before those, and the rest is
// what they become.
#define ASCEND_SIM_BOTH_FORMS(Name, call, Params, operands, ...)                                                            \
    template <class T> void Name(ASCEND_SIM_UNWRAP operands, ascend_sim::Amount count)                                      \
    {                                                                                                                       \
        ascend_sim::tell(call, __VA_ARGS__, count);                                                                         \
    }                                                                                                                       \
    template <class T, bool isSetMask = true>                                                                               \
    void Name(ASCEND_SIM_UNWRAP operands, ascend_sim::Mask mask, ascend_sim::Amount repeatTime, const Params &repeatParams) \
    {                                                                                                                       \
        ascend_sim::tell(call, __VA_ARGS__, mask, repeatTime, repeatParams, isSetMask);                                     \
    }

#define ASCEND_SIM_ONE_TENSOR(Name, call) \
    ASCEND_SIM_BOTH_FORMS(Name, call, UnaryRepeatParams, (const LocalTensor<T> &dst, const LocalTensor<T> &src), dst, src)

#define ASCEND_SIM_TWO_TENSORS(Name, call)                \
    ASCEND_SIM_BOTH_FORMS(Name, call, BinaryRepeatParams, \
                          (const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1), dst, src0, src1)

// With a number, even the count form has isSetMask.
#define ASCEND_SIM_SCALAR_FORMS(Name, call, types, operands, scalar)                                                                   \
    template <ASCEND_SIM_UNWRAP types> void Name(ASCEND_SIM_UNWRAP operands, ascend_sim::Amount count)                                 \
    {                                                                                                                                  \
        ascend_sim::tell(call, dst, src, scalar, count, nullptr, nullptr, isSetMask);                                                  \
    }                                                                                                                                  \
    template <ASCEND_SIM_UNWRAP types>                                                                                                 \
    void Name(ASCEND_SIM_UNWRAP operands, ascend_sim::Mask mask, ascend_sim::Amount repeatTime, const UnaryRepeatParams &repeatParams) \
    {                                                                                                                                  \
        ascend_sim::tell(call, dst, src, scalar, mask, repeatTime, repeatParams, isSetMask);                                           \
    }

// The number's type may be stated too, as in `Adds<half, half, false>`.
#define ASCEND_SIM_STATED_SCALAR(Name, call)                                                                                                            \
    ASCEND_SIM_SCALAR_FORMS(Name, call, (class T, class U = BinaryDefaultType, bool isSetMask = true, std::enable_if_t<std::is_same_v<T, U>, int> = 0), \
                            (const LocalTensor<T> &dst, const LocalTensor<T> &src, const PrimT<T> &scalarValue), scalarValue)

#define ASCEND_SIM_WITH_SCALAR(Name, call)                                \
    ASCEND_SIM_STATED_SCALAR(Name, call)                                  \
    ASCEND_SIM_SCALAR_FORMS(Name, call, (class T, bool isSetMask = true), \
                            (const LocalTensor<T> &dst, const LocalTensor<T> &src, const T &scalarValue), scalarValue)

// The 950 takes a number of any type for these, and on either side.
#define ASCEND_SIM_FLEXIBLE_TYPES                                                                                 \
    (class Stated = BinaryDefaultType, bool isSetMask = true, const BinaryConfig &config = DEFAULT_BINARY_CONFIG, \
     class T, class Number, ascend_sim::IfAgrees<Stated, T> = 0, ascend_sim::IfNumber<Number> = 0)
#define ASCEND_SIM_WITH_ANY_SCALAR(Name, call)                                                                                      \
    ASCEND_SIM_STATED_SCALAR(Name, call)                                                                                            \
    ASCEND_SIM_SCALAR_FORMS(Name, call, ASCEND_SIM_FLEXIBLE_TYPES,                                                                  \
                            (const LocalTensor<T> &dst, const LocalTensor<T> &src, Number scalarValue),                             \
                            (ascend_sim::scalar_for<Stated, T>(call, scalarValue)))                                                 \
    ASCEND_SIM_SCALAR_FORMS(Name, call, ASCEND_SIM_FLEXIBLE_TYPES,                                                                  \
                            (const LocalTensor<T> &dst, Number scalarValue, const LocalTensor<T> &src),                             \
                            (ascend_sim::tell("scalar_comes_first", call), static_cast<T>(scalarValue)))                            \
    template <class Stated = BinaryDefaultType, bool isSetMask = true, const BinaryConfig &config = DEFAULT_BINARY_CONFIG, class T> \
    void Name(const LocalTensor<T> &, const LocalTensor<T> &, const LocalTensor<T> &, ascend_sim::Mask,                             \
              ascend_sim::Amount = 0, const UnaryRepeatParams & = {})                                                               \
    {                                                                                                                               \
        ascend_sim::tell("scalar_in_tensor", call);                                                                                 \
    }

// A routine of the library, with or without scratch space and a count. `whole` is the tensor that
// it covers if there is no count.
#define ASCEND_SIM_ROUTINE_FORMS(Name, call, whole, operands, ...)                                                                    \
    template <class T, bool isReuseSource = false>                                                                                    \
    void Name(ASCEND_SIM_UNWRAP operands, const LocalTensor<uint8_t> &sharedTmpBuffer, ascend_sim::Amount calCount)                   \
    {                                                                                                                                 \
        ascend_sim::tell(call, __VA_ARGS__, calCount, sharedTmpBuffer, isReuseSource);                                                \
    }                                                                                                                                 \
    template <class T, bool isReuseSource = false> void Name(ASCEND_SIM_UNWRAP operands, ascend_sim::Amount calCount)                 \
    {                                                                                                                                 \
        ascend_sim::tell(call, __VA_ARGS__, calCount, nullptr, isReuseSource);                                                        \
    }                                                                                                                                 \
    template <class T, bool isReuseSource = false> void Name(ASCEND_SIM_UNWRAP operands, const LocalTensor<uint8_t> &sharedTmpBuffer) \
    {                                                                                                                                 \
        ascend_sim::tell(call, __VA_ARGS__, whole.GetSize(), sharedTmpBuffer, isReuseSource);                                         \
    }                                                                                                                                 \
    template <class T, bool isReuseSource = false> void Name(ASCEND_SIM_UNWRAP operands)                                              \
    {                                                                                                                                 \
        ascend_sim::tell(call, __VA_ARGS__, whole.GetSize(), nullptr, isReuseSource);                                                 \
    }

#define ASCEND_SIM_ROUTINE_OF_ONE(Name, call) \
    ASCEND_SIM_ROUTINE_FORMS(Name, call, src, (const LocalTensor<T> &dst, const LocalTensor<T> &src), dst, src)

#define ASCEND_SIM_ROUTINE_OF_TWO(Name, call)                                                                                       \
    ASCEND_SIM_ROUTINE_FORMS(Name, call, src0, (const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1), \
                             dst, src0, src1)

#define ASCEND_SIM_STRIDES ascend_sim::Amount dstRepStride, ascend_sim::Amount srcBlkStride, ascend_sim::Amount srcRepStride

// A result for each block or pair of a repeat.
#define ASCEND_SIM_REDUCE_GROUPS(Name, call)                                                                                                  \
    template <class T, bool isSetMask = true>                                                                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount repeatTime, ascend_sim::Mask mask, ASCEND_SIM_STRIDES) \
    {                                                                                                                                         \
        ascend_sim::tell(call, dst, src, repeatTime, mask, dstRepStride, srcBlkStride, srcRepStride, isSetMask);                              \
    }

// The greatest or the least element of each repeat.
#define ASCEND_SIM_REPEAT_WINNER(Name, call)                                                                              \
    template <class T, bool isSetMask = true>                                                                             \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Mask mask, ascend_sim::Amount repeatTime, \
              ASCEND_SIM_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX)                                     \
    {                                                                                                                     \
        ascend_sim::tell(call, dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, order, isSetMask);   \
    }

// The same as the last two, by the newer names.
#define ASCEND_SIM_REDUCE_BY_TYPE(Name, call)                                                                                                 \
    template <ReduceType reduceType, class T, class U, bool isSetMask = true>                                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, ascend_sim::Mask mask, ascend_sim::Amount repeatTime, ASCEND_SIM_STRIDES) \
    {                                                                                                                                         \
        ascend_sim::tell(call, dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride, isSetMask,                               \
                         ascend_sim::named("reduce_type", reduceType));                                                                       \
    }

// The greatest or the least element of a tensor.
#define ASCEND_SIM_TENSOR_WINNER(Name, call)                                                                                      \
    template <class T>                                                                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer,                        \
              ascend_sim::Amount count, bool calIndex = false)                                                                    \
    {                                                                                                                             \
        ascend_sim::tell(call, dst, src, sharedTmpBuffer, count, calIndex);                                                       \
    }                                                                                                                             \
    template <class T>                                                                                                            \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &sharedTmpBuffer, ascend_sim::Mask mask, \
              ascend_sim::Amount repeatTime, ascend_sim::Amount srcRepStride, bool calIndex = false)                              \
    {                                                                                                                             \
        ascend_sim::tell(call, dst, src, sharedTmpBuffer, mask, repeatTime, srcRepStride, calIndex);                              \
    }

// A result for each row or column of a matrix.
#define ASCEND_SIM_REDUCE_BY_PATTERN(Name, call)                                                                        \
    template <class T, class pattern, bool isReuseSource = false>                                                       \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer,        \
              const uint32_t srcShape[], bool srcInnerPad)                                                              \
    {                                                                                                                   \
        ascend_sim::tell(call, dst, src, ascend_sim::list(srcShape, 2), srcInnerPad, sharedTmpBuffer,                   \
                         ascend_sim::named("pattern", pattern{}), ascend_sim::named("is_reuse_source", isReuseSource)); \
    }                                                                                                                   \
    template <class T, class pattern, bool isReuseSource = false>                                                       \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t srcShape[], bool srcInnerPad)        \
    {                                                                                                                   \
        ascend_sim::tell(call, dst, src, ascend_sim::list(srcShape, 2), srcInnerPad,                                    \
                         ascend_sim::named("pattern", pattern{}), ascend_sim::named("is_reuse_source", isReuseSource)); \
    }

// Moving elements by a table of offsets in bytes.
#define ASCEND_SIM_BY_OFFSETS(Name, call)                                                                                              \
    template <class T>                                                                                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets,                              \
              ascend_sim::Amount baseAddr, ascend_sim::Amount count)                                                                   \
    {                                                                                                                                  \
        ascend_sim::tell(call, dst, src, offsets, baseAddr, count);                                                                    \
    }                                                                                                                                  \
    template <class T>                                                                                                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets, ascend_sim::Amount baseAddr, \
              ascend_sim::Mask mask, ascend_sim::Amount repeatTime, ascend_sim::Amount repStride)                                      \
    {                                                                                                                                  \
        ascend_sim::tell(call, dst, src, offsets, baseAddr, mask, repeatTime, repStride);                                              \
    }

#define ASCEND_SIM_ATOMIC_MODE(Name, call) \
    template <class T> void Name() { ascend_sim::tell(call, ascend_sim::Type<T>{}); }

#define ASCEND_SIM_NO_OPERANDS(Name, call) \
    inline void Name() { ascend_sim::tell(call); }
