// Ascend C for the simulator. Each call here forwards to its namesake in `ascend_sim.lang`.
#pragma once

#include "ascend_sim/buffers.h"
#include "ascend_sim/debugging.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return ascend_sim::block_index(); }
inline int64_t GetBlockNum() { return ascend_sim::block_count(); }

template <class T> void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, int64_t count) { ascend_sim::tell("data_copy", dst, src, count); }
template <class T> void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, int64_t count) { ascend_sim::tell("data_copy", dst, src, count); }
template <class T> void Add(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, int64_t count) { ascend_sim::tell("add", dst, src0, src1, count); }
template <bool isAIVOnly = true> void SyncAll() { ascend_sim::tell("sync_all"); }

}  // namespace AscendC
