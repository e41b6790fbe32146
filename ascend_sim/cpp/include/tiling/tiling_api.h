// How much scratch space the high-level calls need. These sizes suit the simulator's routines on
// every chip. They are not those of the real library, which is why a tiling function must ask.
#pragma once

#include "../ascend_sim/host/shapes.h"
#include "../register/tilingdata_base.h"
#include "platform/platform_ascendc.h"

namespace ascend_sim {

inline uint32_t rounded_up(int64_t count, int64_t multiple) { return (count + multiple - 1) / multiple * multiple; }

// An element-wise routine works in as many pieces as its space requires.
inline bool scratch_sizes(const ge::Shape &shape, uint32_t bytes_each, uint32_t piece, uint32_t &most, uint32_t &least)
{
    least = piece * bytes_each;
    most = rounded_up(shape.GetShapeSize() ? shape.GetShapeSize() : 1, piece) * bytes_each;
    return true;
}

}  // namespace ascend_sim

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;
enum class ReducePattern { AR, RA };

// `bytes` is the space for each element.
#define ASCEND_SIM_SCRATCH(Name, bytes)                                                                                  \
    inline bool Get##Name##MaxMinTmpSize(const ge::Shape &srcShape, uint32_t, bool, uint32_t &maxValue, uint32_t &minValue) \
    {                                                                                                                    \
        return ascend_sim::scratch_sizes(srcShape, bytes, 16, maxValue, minValue);                                       \
    }                                                                                                                    \
    inline void Get##Name##TmpBufferFactorSize(uint32_t typeSize, uint32_t &maxLiveNodeCount, uint32_t &extraBuf)        \
    {                                                                                                                    \
        maxLiveNodeCount = (bytes + typeSize - 1) / typeSize, extraBuf = 0;                                              \
    }
ASCEND_SIM_SCRATCH(Axpy, 8)
ASCEND_SIM_SCRATCH(Erf, 16)
ASCEND_SIM_SCRATCH(Gelu, 12)
ASCEND_SIM_SCRATCH(Log, 4)
ASCEND_SIM_SCRATCH(Log2, 4)
ASCEND_SIM_SCRATCH(Log10, 4)
ASCEND_SIM_SCRATCH(Sigmoid, 8)
ASCEND_SIM_SCRATCH(Xor, 2)
#undef ASCEND_SIM_SCRATCH

inline void GetGeluMaxMinTmpSize(const ge::Shape &srcShape, uint32_t typeSize, uint32_t &maxValue, uint32_t &minValue)
{
    GetGeluMaxMinTmpSize(srcShape, typeSize, false, maxValue, minValue);
}
inline uint32_t GetGeluMaxTmpSize(const ge::Shape &srcShape, uint32_t typeSize)
{
    uint32_t most, least;
    return GetGeluMaxMinTmpSize(srcShape, typeSize, most, least), most;
}
inline uint32_t GetGeluMinTmpSize(const ge::Shape &, uint32_t typeSize) { return GetGeluMaxTmpSize({1}, typeSize); }

inline void GetSiluTmpSize(const ge::Shape &, uint32_t, bool, uint32_t &maxValue, uint32_t &minValue) { maxValue = minValue = 0; }
constexpr auto GetSwishTmpSize = GetSiluTmpSize;

inline void GetPowerMaxMinTmpSize(const ge::Shape &srcShape1, const ge::Shape &srcShape2, bool, uint32_t, bool,
                                  uint32_t &maxValue, uint32_t &minValue)
{
    const ge::Shape &larger = srcShape1.GetShapeSize() > srcShape2.GetShapeSize() ? srcShape1 : srcShape2;
    ascend_sim::scratch_sizes(larger, 24, 64, maxValue, minValue);
}

inline void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, uint32_t &maxSize, uint32_t &minSize)
{
    maxSize = minSize = ascend_sim::rounded_up(n * typeSize, 32);
}

// A reduction folds a copy of its source, unless it may use the source itself.
inline void GetReduceSumMaxMinTmpSize(const ge::Shape &srcShape, ge::DataType dataType, ReducePattern, bool,
                                      bool isReuseSource, uint32_t &maxValue, uint32_t &minValue)
{
    uint32_t row = ascend_sim::rounded_up(ge::GetSizeInBytes(srcShape.GetDim(1), dataType), 32);
    maxValue = minValue = isReuseSource ? 0 : srcShape.GetDim(0) * row;
}
constexpr auto GetReduceMaxMaxMinTmpSize = GetReduceSumMaxMinTmpSize, GetReduceMinMaxMinTmpSize = GetReduceSumMaxMinTmpSize;

// Bytes are moved as float16. A column becomes whole blocks, and then rows of whole blocks.
inline void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC &, const ge::Shape &srcShape,
                                      const ge::Shape &dstShape, uint32_t typeSize, bool, uint32_t &maxValue, uint32_t &minValue)
{
    using ascend_sim::rounded_up;
    uint32_t size = typeSize == 1 ? 2 : typeSize, per_block = 32 / size;
    uint32_t wide = typeSize == 1 ? rounded_up(2 * srcShape.GetShapeSize(), 32) + rounded_up(2 * dstShape.GetShapeSize(), 32) : 0;
    uint32_t per_row = 32 + rounded_up(dstShape.GetDim(dstShape.GetDimNum() - 1) * size, 32);
    bool by_column = srcShape.GetDim(srcShape.GetDimNum() - 1) == 1;
    minValue = wide + by_column * per_block * per_row;
    maxValue = wide + by_column * rounded_up(srcShape.GetShapeSize(), per_block) * per_row;
}

inline uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t elemCount, uint32_t) { return 8 * elemCount; }
inline uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC &, uint32_t, uint32_t) { return 0; }

}  // namespace AscendC
