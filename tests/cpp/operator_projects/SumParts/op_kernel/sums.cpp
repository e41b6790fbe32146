#include "kernel_operator.h"
#include "sum_parts_tiling.h"
using namespace AscendC;

__aicore__ inline int64_t SumOfPart(GM_ADDR x, GM_ADDR tiling)
{
    GET_TILING_DATA(cuts, tiling);
    GET_TILING_DATA_MEMBER(sums::Cuts, starts, starts, tiling);
    int64_t sum = 0;
    for (int64_t i = cuts.starts[GetBlockIdx()]; i < starts[GetBlockIdx() + 1]; i++) sum += ((__gm__ DTYPE_X *)x)[i];
    return sum;
}

__global__ __aicore__ void sum_parts(GM_ADDR x, GM_ADDR starts, GM_ADDR out, GM_ADDR total, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(sums::Cuts);
    GET_TILING_DATA_PTR_WITH_STRUCT(sums::Cuts, cuts, tiling);
    GlobalTensor<int64_t> shared;
    shared.SetGlobalBuffer((__gm__ int64_t *)GetUserWorkspace(GetSysWorkSpacePtr()));
    shared.SetValue(8 * GetBlockIdx(), SumOfPart(x, tiling));
    DataCacheCleanAndInvalid<int64_t, CacheLine::ENTIRE_DATA_CACHE>(shared);
    SyncAll();
    for (uint32_t part = 0; GetBlockIdx() == 0 && part < cuts->parts; part++) {
        int64_t sum = ((__gm__ int64_t *)workspace)[8 * part];
        ((__gm__ DTYPE_SUMS *)out)[part] = sum;
        *(__gm__ int64_t *)total += sum;
    }
}
