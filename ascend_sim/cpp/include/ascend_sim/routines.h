// The library's routines that each have a shape of their own.
#pragma once

#include "call_table.h"

namespace AscendC {

ASCEND_SIM_ROUTINE_FORMS(Power, "adv.power", src0, (const LocalTensor<T> &dst, const LocalTensor<T> &src0, const T &src1), dst, src0, src1)
ASCEND_SIM_ROUTINE_FORMS(Power, "adv.power", src1, (const LocalTensor<T> &dst, const T &src0, const LocalTensor<T> &src1), dst, src0, src1)

template <class T, bool highPrecision = false, bool highPerformance = false>
void Gelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &sharedTmpBuffer, ascend_sim::Amount dataSize)
{
    ascend_sim::tell("adv.gelu", dst, src, dataSize, sharedTmpBuffer, highPrecision, highPerformance);
}
template <class T, bool highPrecision = false, bool highPerformance = false>
void Gelu(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount dataSize)
{
    ascend_sim::tell("adv.gelu", dst, src, dataSize, nullptr, highPrecision, highPerformance);
}

template <class T, bool isReuseSource = false> void Silu(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount dataSize)
{
    ascend_sim::tell("adv.silu", dst, src, dataSize);
}
template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T> &dst, const LocalTensor<T> &src, ascend_sim::Amount dataSize, T scalarValue)
{
    ascend_sim::tell("adv.swish", dst, src, dataSize, scalarValue);
}

template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T> &dst, const LocalTensor<U> &src, U scalarValue, const LocalTensor<uint8_t> &sharedTmpBuffer,
          ascend_sim::Amount calCount)
{
    ascend_sim::tell("adv.axpy", dst, src, scalarValue, calCount, sharedTmpBuffer, isReuseSource);
}

#define ASCEND_SIM_BROADCAST(Name)                                                                                              \
    template <class T, int32_t dim, int32_t axis, bool isReuseSource = false, class... Scratch>                                 \
    void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const uint32_t dstShape[dim], const uint32_t srcShape[dim], \
              const Scratch &...sharedTmpBuffer)                                                                                \
    {                                                                                                                           \
        ascend_sim::tell("adv.broadcast", dst, src, ascend_sim::list(dstShape, dim), ascend_sim::list(srcShape, dim),           \
                         sharedTmpBuffer..., ascend_sim::named("dim", dim), ascend_sim::named("axis", axis));                   \
    }
ASCEND_SIM_BROADCAST(Broadcast)
ASCEND_SIM_BROADCAST(BroadCast)
#undef ASCEND_SIM_BROADCAST

// The 950's names for logic on integers of any width. The configuration is reserved.
#define ASCEND_SIM_BITWISE(Name, CONFIG, call, operands, ...)                                  \
    struct Name##Config { bool isReuseSource; };                                               \
    inline constexpr Name##Config CONFIG = {false};                                            \
    template <const Name##Config &config = CONFIG, class T>                                    \
    void Name(const LocalTensor<T> &dst, ASCEND_SIM_UNWRAP operands, ascend_sim::Amount count) \
    {                                                                                          \
        ascend_sim::tell(call, dst, __VA_ARGS__, count);                                       \
    }
#define ASCEND_SIM_SOURCES (const LocalTensor<T> &src0, const LocalTensor<T> &src1)
ASCEND_SIM_BITWISE(BitwiseAnd, DEFAULT_BITWISE_AND_CONFIG, "bitwise_and", ASCEND_SIM_SOURCES, src0, src1)
ASCEND_SIM_BITWISE(BitwiseOr, DEFAULT_BITWISE_OR_CONFIG, "bitwise_or", ASCEND_SIM_SOURCES, src0, src1)
ASCEND_SIM_BITWISE(BitwiseXor, DEFAULT_BITWISE_XOR_CONFIG, "bitwise_xor", ASCEND_SIM_SOURCES, src0, src1)
ASCEND_SIM_BITWISE(BitwiseNot, DEFAULT_BITWISE_NOT_CONFIG, "bitwise_not", (const LocalTensor<T> &src), src)
#undef ASCEND_SIM_SOURCES
#undef ASCEND_SIM_BITWISE

}  // namespace AscendC
