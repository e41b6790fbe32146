// What the real compiler knows before the first #include. Every source starts with this.
#pragma once

#include "entry.h"
#include "half.h"

// `declarations.py` finds the kernels by this mark.
#define __global__ __ascend_sim_kernel__
#define __aicore__
#define __vector__
#define __mix__(cube, vector)
#define __schedmode__(mode)
#define __gm__
#define __ubuf__
#define GM_ADDR __gm__ uint8_t *

using std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::size_t;
using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t;

static ascend_sim::Start ascend_sim_start;
