// Flags and barriers, and the scalar cache.
#pragma once

#include "operands.h"

namespace ascend_sim {

// The HardEvent from one pipe to another.
struct Event {
    pipe_t source, target;
    void write_to(Writer &out) const { tagged(out, "event", source, target); }
};

}  // namespace ascend_sim

inline void set_flag(pipe_t pipe, pipe_t tpipe, int32_t id) { ascend_sim::tell("set_flag", ascend_sim::Event{pipe, tpipe}, id); }
inline void wait_flag(pipe_t pipe, pipe_t tpipe, int32_t id) { ascend_sim::tell("wait_flag", ascend_sim::Event{pipe, tpipe}, id); }
inline void pipe_barrier(pipe_t pipe) { ascend_sim::tell("pipe_barrier", pipe); }

namespace AscendC {

template <HardEvent event> void SetFlag(int32_t eventID) { ascend_sim::tell("set_flag", event, eventID); }
template <HardEvent event> void WaitFlag(int32_t eventID) { ascend_sim::tell("wait_flag", event, eventID); }
template <pipe_t pipe> void PipeBarrier() { pipe_barrier(pipe); }

template <pipe_t src, pipe_t dst> class TQueSync {
public:
    void SetFlag(int32_t id) { set_flag(src, dst, id); }
    void WaitFlag(int32_t id) { wait_flag(src, dst, id); }
};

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
