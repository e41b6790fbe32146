#include "register/tilingdata_base.h"

namespace optiling {
constexpr int MOST_DIMS = 4;

BEGIN_TILING_DATA_DEF(Share)
    TILING_DATA_FIELD_DEF(uint8_t, isLast);
    TILING_DATA_FIELD_DEF(uint64_t, length);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ShareOp, Share)

BEGIN_TILING_DATA_DEF(ScaleAddTilingData)
    TILING_DATA_FIELD_DEF(float, scale);
    TILING_DATA_FIELD_DEF_ARR(int16_t, MOST_DIMS, dims);
    TILING_DATA_FIELD_DEF_STRUCT(Share, share);
    TILING_DATA_FIELD_DEF(uint32_t, rounded);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ScaleAdd, ScaleAddTilingData)
}
