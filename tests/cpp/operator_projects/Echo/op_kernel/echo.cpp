#include "kernel_operator.h"

extern "C" __global__ __aicore__ void echo(GM_ADDR x, GM_ADDR x_ref, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA(told, tiling);
    if (workspace != nullptr) x[0] += told.lastOfList;
}
