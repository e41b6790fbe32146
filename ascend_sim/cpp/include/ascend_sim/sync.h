// Flags and barriers, and the scalar cache.
#pragma once

#include "operands.h"

enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

template <HardEvent event> void SetFlag(int32_t eventID) { ascend_sim::tell("set_flag", event, eventID); }
template <HardEvent event> void WaitFlag(int32_t eventID) { ascend_sim::tell("wait_flag", event, eventID); }
template <pipe_t pipe> void PipeBarrier() { ascend_sim::tell("pipe_barrier", pipe); }

template <bool isAIVOnly = true> void SyncAll() { ascend_sim::tell("sync_all"); }
template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t> &gmWorkspace, const LocalTensor<int32_t> &ubWorkspace, int32_t usedCores = 0)
{
    ascend_sim::tell("sync_all", gmWorkspace, ubWorkspace, usedCores);
}

template <class T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T> &dst)
{
    ascend_sim::tell("data_cache_clean_and_invalid", entireType, dst, dcciDst);
}
template <MemDsbT memory> void DataSyncBarrier() { ascend_sim::tell("data_sync_barrier"); }

}  // namespace AscendC

inline void pipe_barrier(pipe_t pipe) { ascend_sim::tell("pipe_barrier", pipe); }
