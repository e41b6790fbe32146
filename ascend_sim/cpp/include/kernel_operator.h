// Ascend C for the simulator. Each call here forwards to its namesake in `ascend_sim.lang`.
#pragma once

#include "ascend_sim/buffers.h"
#include "ascend_sim/copies.h"
#include "ascend_sim/debugging.h"
#include "ascend_sim/elementwise.h"
#include "ascend_sim/selection.h"
#include "ascend_sim/slices.h"
#include "ascend_sim/sync.h"
#include "ascend_sim/tiling_data.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return ascend_sim::block_index(); }
inline int64_t GetBlockNum() { return ascend_sim::block_count(); }

}  // namespace AscendC
