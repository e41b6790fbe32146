// The graph engine's types, formats and statuses. Host code compares them with numbers, too.
#pragma once

#include "../ascend_sim/host/library.h"

namespace ge {

using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0, GRAPH_FAILED = 0xFFFFFFFF, GRAPH_PARAM_INVALID = 50331649;
constexpr Status SUCCESS = 0, FAILED = 0xFFFFFFFF;
constexpr int64_t UNKNOWN_DIM = -1, UNKNOWN_DIM_NUM = -2;

// `operators/data_types.py` has the numbers of those that are simulated.
enum DataType {
    DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_UINT8, DT_INT16 = 6, DT_UINT16, DT_UINT32, DT_INT64, DT_UINT64,
    DT_DOUBLE, DT_BOOL, DT_STRING, DT_COMPLEX64 = 16, DT_COMPLEX128, DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8,
    DT_QUINT16, DT_BF16 = 27, DT_UNDEFINED, DT_INT4, DT_UINT1, DT_INT2, DT_UINT2, DT_COMPLEX32, DT_HIFLOAT8,
    DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0, DT_FLOAT4_E2M1 = 40, DT_FLOAT4_E1M2, DT_MAX
};

enum Format {
    FORMAT_NCHW, FORMAT_NHWC, FORMAT_ND, FORMAT_NC1HWC0, FORMAT_FRACTAL_Z, FORMAT_HWCN = 16, FORMAT_NDHWC = 27,
    FORMAT_FRACTAL_NZ = 29, FORMAT_NCDHW, FORMAT_DHWCN, FORMAT_NDC1HWC0, FORMAT_RESERVED = 40, FORMAT_NCL = 47
};

// -1 for a type that has no size in whole bytes.
inline int GetSizeByDataType(DataType type)
{
    switch (type) {
        case DT_INT8: case DT_UINT8: case DT_BOOL: return 1;
        case DT_FLOAT16: case DT_BF16: case DT_INT16: case DT_UINT16: return 2;
        case DT_FLOAT: case DT_INT32: case DT_UINT32: return 4;
        case DT_INT64: case DT_UINT64: case DT_DOUBLE: return 8;
        default: return -1;
    }
}

inline int64_t GetSizeInBytes(int64_t count, DataType type) { return count * GetSizeByDataType(type); }
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

class TypeUtils {
public:
    static bool GetDataTypeLength(DataType type, uint32_t &length)
    {
        if (GetSizeByDataType(type) < 0) return false;
        length = GetSizeByDataType(type);
        return true;
    }
};

}  // namespace ge
