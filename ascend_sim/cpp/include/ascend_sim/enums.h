// The named constants. Each is written down by its name, which `lang/enums.py` shares.
#pragma once

#include "wire.h"

namespace ascend_sim {

struct Enumeration { const char *python_name, *names; };

template <class T> auto encode(Writer &out, T value) -> decltype(void(ascend_sim_enumeration(value)))
{
    Enumeration kind = ascend_sim_enumeration(value);
    constant(out, kind.python_name, kind.names, static_cast<int>(value));
}

}  // namespace ascend_sim

// A name is found by its place, so any second names for the same values come last.
#define ASCEND_SIM_ENUM(kind, Name, python_name, ...) \
    kind Name : uint8_t { __VA_ARGS__ };              \
    constexpr ascend_sim::Enumeration ascend_sim_enumeration(Name) { return {python_name, #__VA_ARGS__}; }

ASCEND_SIM_ENUM(enum, pipe_t, "PipeID", PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX)
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

ASCEND_SIM_ENUM(enum class, TPosition, "TPosition", GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC,
                SPM, TSCM, C2PIPE2GM, C2PIPE2LOCAL, MAX, LCM = VECCALC, SHM = SPM)
using QuePosition = TPosition;
ASCEND_SIM_ENUM(enum class, HardEvent, "HardEvent", MTE2_V, V_MTE2, V_MTE3, MTE3_V, MTE2_MTE3, MTE3_MTE2,
                S_V, V_S, S_MTE2, MTE2_S, S_MTE3, MTE3_S, V_V)
ASCEND_SIM_ENUM(enum class, CacheMode, "CacheMode", CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST,
                CACHE_MODE_PERSISTENT)
ASCEND_SIM_ENUM(enum class, RoundMode, "RoundMode", CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND,
                CAST_TRUNC, CAST_ODD, CAST_HYBRID)
ASCEND_SIM_ENUM(enum class, CMPMODE, "CMPMODE", LT, GT, EQ, LE, GE, NE)
ASCEND_SIM_ENUM(enum class, SELMODE, "SelMode", VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE)
ASCEND_SIM_ENUM(enum class, MaskMode, "MaskMode", NORMAL, COUNTER)
ASCEND_SIM_ENUM(enum class, ReduceOrder, "ReduceOrder", ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE,
                ORDER_ONLY_INDEX)
ASCEND_SIM_ENUM(enum class, ReduceType, "ReduceType", SUM, MAX, MIN)
ASCEND_SIM_ENUM(enum class, CacheLine, "CacheLine", SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE)
ASCEND_SIM_ENUM(enum class, DcciDst, "DcciDst", CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC)

// The kernel language has no use for these.
enum class MemDsbT { ALL, DDR, UB, SEQ };
enum class CacheRwMode { READ = 1, WRITE, RW };
enum class PaddingMode : uint8_t { Normal, Compact };
enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };

}  // namespace AscendC
