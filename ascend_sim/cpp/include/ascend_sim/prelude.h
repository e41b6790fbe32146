// What the real compiler knows before the first #include. Every source starts with this.
#pragma once

// Or clang's <utility> would bring <cmath> and <cstdlib>, whose y1 and gamma a kernel may have too.
#define _LIBCPP_REMOVE_TRANSITIVE_INCLUDES
#include "entry.h"
#include "half.h"
#undef _LIBCPP_REMOVE_TRANSITIVE_INCLUDES

// `declarations.py` finds the kernels by this mark.
#define __global__ __ascend_sim_kernel__
#define __aicore__
#define __vector__
#define __host__
#define __host_aicore__
#define __forceinline__
// A kernel with cube cores leaves a name that no compiler knows. `unsimulated.py` explains it.
#define __mix__(cube, vector) ASCEND_SIM_CUBE_CORES_##cube
#define ASCEND_SIM_CUBE_CORES_0
#define __schedmode__(mode)
#define __kfc_workspace__
#define __gm__
#define __ubuf__
#define GM_ADDR __gm__ uint8_t *
// These guide the real compiler's own flags, which the simulator adds as `auto_sync` says.
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __sync_noalias__

#define __DAV_VEC__ 1
#if __NPU_ARCH__ == 2201
#define __DAV_C220_VEC__ 1
#elif __NPU_ARCH__ == 3510
#define __DAV_C310__ 1
#define __DAV_C310_VEC__ 1
#endif

using std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::size_t;
using std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t;
using ascend_sim::block_idx, ascend_sim::block_num;
#if !defined(__clang__) && !defined(__ARM_FP16_FORMAT_IEEE)  // these have the type already
using __fp16 = half;
#endif

static ascend_sim::Start ascend_sim_start;
