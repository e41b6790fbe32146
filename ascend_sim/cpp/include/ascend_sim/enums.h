// The named constants. Each is written down by its name, which `lang/enums.py` shares.
#pragma once

#include "wire.h"

#define ASCEND_SIM_ENUM(kind, Name, python_name, ...)                                 \
    kind Name : uint8_t { __VA_ARGS__ };                                              \
    inline void encode(ascend_sim::Writer &out, Name value)                           \
    {                                                                                 \
        ascend_sim::constant(out, python_name, #__VA_ARGS__, static_cast<int>(value)); \
    }

ASCEND_SIM_ENUM(enum, pipe_t, "PipeID", PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX)

namespace AscendC {

ASCEND_SIM_ENUM(enum class, TPosition, "TPosition", GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC)
using QuePosition = TPosition;
ASCEND_SIM_ENUM(enum class, HardEvent, "HardEvent", MTE2_V, V_MTE2, V_MTE3, MTE3_V, MTE2_MTE3, MTE3_MTE2,
                S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S)
ASCEND_SIM_ENUM(enum class, CacheMode, "CacheMode", CACHE_MODE_DISABLE, CACHE_MODE_NORMAL)
ASCEND_SIM_ENUM(enum class, RoundMode, "RoundMode", CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND,
                CAST_TRUNC, CAST_ODD)
ASCEND_SIM_ENUM(enum class, CMPMODE, "CMPMODE", LT, GT, EQ, LE, GE, NE)
ASCEND_SIM_ENUM(enum class, SELMODE, "SelMode", VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE)
ASCEND_SIM_ENUM(enum class, MaskMode, "MaskMode", NORMAL, COUNTER)
ASCEND_SIM_ENUM(enum class, ReduceOrder, "ReduceOrder", ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE,
                ORDER_ONLY_INDEX)
ASCEND_SIM_ENUM(enum class, ReduceType, "ReduceType", SUM, MAX, MIN)
ASCEND_SIM_ENUM(enum class, CacheLine, "CacheLine", SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE)
ASCEND_SIM_ENUM(enum class, DcciDst, "DcciDst", CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC)
enum class MemDsbT { ALL, DDR, UB, SEQ };

}  // namespace AscendC
