#include "kernel_operator.h"
#include "keys.h"

template <typename T, int LEAST, bool TELLS_SHAPE>
__global__ __aicore__ void keep_above(GM_ADDR x, GM_ADDR y, GM_ADDR shape, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Length);
    GET_TILING_DATA(data, tiling);
    uint64_t kept = 0;
    for (uint32_t i = 0; i < data.length; i++) {
        if (T value = ((__gm__ T *)x)[i]; value > LEAST) ((__gm__ T *)y)[kept++] = value;
    }
    if (TELLS_SHAPE) ((__gm__ uint64_t *)shape)[0] = 1, ((__gm__ uint64_t *)shape)[1] = kept;
}
