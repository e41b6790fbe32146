// TPipe, its queues and its scratch buffers. The simulator makes each at its first use.
#pragma once

#include "operands.h"

namespace ascend_sim_buffers {

// A queue or a TBuf. Its buffers belong to a TPipe, and last only as long as that.
class Owner {
public:
    void join_pipe() { had_pipe_ = ascend_sim::block_pipe() != nullptr; }

protected:
    template <class T, class... Args> AscendC::LocalTensor<T> take(const char *method, const Args &...args)
    {
        if (had_pipe_ && !ascend_sim::block_pipe()) ascend_sim::tell("pipe_has_ended");
        return AscendC::LocalTensor<T>::over(ascend_sim::keep(method, args..., ascend_sim::Type<T>{}));
    }

    ascend_sim::Handle handle_ = ascend_sim::new_handle();

private:
    bool had_pipe_ = false;  // a TPipe that is a global variable is no block's
};

}  // namespace ascend_sim_buffers

namespace AscendC {

// It only lets the real compiler do some work early, or serves the cube unit.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0> class TQueBind : public ascend_sim_buffers::Owner {
public:
    template <class T> LocalTensor<T> AllocTensor() { return take<T>(".alloc_tensor", *this); }
    template <class T> LocalTensor<T> DeQue() { return take<T>(".deque", *this); }
    template <class T> bool EnQue(const LocalTensor<T> &tensor) { ascend_sim::tell(".enque", *this, tensor); return true; }
    template <class T> void FreeTensor(LocalTensor<T> &tensor) { ascend_sim::tell(".free_tensor", *this, tensor); }

    // For a queue of depth 0.
    template <class T> void AllocTensor(LocalTensor<T> &tensor)
    {
        tensor = LocalTensor<T>::over(ascend_sim::keep("LocalTensor", ascend_sim::Type<T>{}));
        ascend_sim::tell(".alloc_tensor", *this, tensor);
    }
    template <class T> void DeQue(LocalTensor<T> &tensor) { ascend_sim::tell(".deque", *this, tensor); }

    // For one buffer that is loaded, computed on in place, and stored.
    template <TPosition from, TPosition to, class T> bool EnQue(const LocalTensor<T> &tensor)
    {
        ascend_sim::tell("on_path", ub_end(from, to), "enque", *this, tensor);
        return true;
    }
    template <TPosition from, TPosition to, class T> LocalTensor<T> DeQue()
    {
        return take<T>("on_path", ub_end(from, to), "deque", *this);
    }

    bool HasIdleBuffer() { return ascend_sim::ask<bool>(".has_idle_buffer", *this); }
    bool HasTensorInQue() { return ascend_sim::ask<bool>(".has_tensor_in_que", *this); }
    bool VacantInQue() { return ascend_sim::ask<bool>(".vacant_in_que", *this); }

    friend void encode(ascend_sim::Writer &out, const TQueBind &queue)
    {
        if constexpr (src == dst || src == TPosition::GM || dst == TPosition::GM) {
            ascend_sim::tagged(out, "object", queue.handle_, "TQue", ub_end(src, dst), depth);
        } else {
            ascend_sim::tagged(out, "object", queue.handle_, "TQueBind", src, dst, depth);
        }
    }

private:
    static constexpr TPosition ub_end(TPosition from, TPosition to) { return from == TPosition::GM ? to : from; }
};

template <TPosition pos, int32_t depth, auto mask = 0> class TQue : public TQueBind<pos, pos, depth, mask> {};

template <TPosition pos = TPosition::VECCALC> class TBuf : public ascend_sim_buffers::Owner {
public:
    template <class T> LocalTensor<T> Get() { return take<T>(".get", *this); }
    template <class T> LocalTensor<T> Get(ascend_sim::Amount len) { return take<T>(".get", *this, ascend_sim::named("len", len)); }
    template <class T> LocalTensor<T> GetWithOffset(ascend_sim::Amount size, ascend_sim::Amount bufOffset)
    {
        return take<T>(".get_with_offset", *this, size, bufOffset);
    }

    // Published code treats a TBuf as a queue of one buffer that is always free.
    template <class T> LocalTensor<T> AllocTensor() { return Get<T>(); }
    template <class T> void FreeTensor(LocalTensor<T> &) {}

    friend void encode(ascend_sim::Writer &out, const TBuf &buffer) { ascend_sim::tagged(out, "object", buffer.handle_, "TBuf", pos); }
};

using TEventID = int8_t;

class TPipe {
public:
    TPipe() { Init(); }
    ~TPipe() { if (ascend_sim::block_pipe() == this) ascend_sim::block_pipe() = nullptr; }

    template <TPosition src, TPosition dst, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<src, dst, depth, mask> &que, ascend_sim::Amount num, ascend_sim::Amount len)
    {
        ascend_sim::tell(".init_buffer", *this, que, num, len);
        que.join_pipe();
        return true;
    }
    template <TPosition pos> bool InitBuffer(TBuf<pos> &buf, ascend_sim::Amount len)
    {
        ascend_sim::tell(".init_buffer", *this, buf, len);
        buf.join_pipe();
        return true;
    }
    template <HardEvent evt> TEventID AllocEventID() { return ascend_sim::ask<TEventID>(".alloc_event_id", *this, evt); }
    template <HardEvent evt> void ReleaseEventID(TEventID id) { ascend_sim::tell(".release_event_id", *this, id, evt); }
    template <HardEvent evt> TEventID FetchEventID() { return FetchEventID(evt); }
    TEventID FetchEventID(HardEvent evt) { return ascend_sim::ask<TEventID>(".fetch_event_id", *this, evt); }
    void Reset() { ascend_sim::tell(".reset", *this); }
    void Destroy() { Reset(); destroyed_ = true; }
    void Init()
    {
        auto *latest = ascend_sim::in_kernel() ? static_cast<TPipe *>(ascend_sim::block_pipe()) : nullptr;
        if (latest && latest != this && !latest->destroyed_) ascend_sim::tell("second_pipe");
        ascend_sim::block_pipe() = this;
        destroyed_ = false;
    }

    friend void encode(ascend_sim::Writer &out, const TPipe &pipe) { ascend_sim::tagged(out, "object", pipe.handle_, "TPipe"); }

private:
    bool destroyed_ = false;
    ascend_sim::Handle handle_ = ascend_sim::new_handle();
};

// It places tensors one after another, with no TPipe.
template <Hardware hard = Hardware::UB> class LocalMemAllocator {
public:
    template <TPosition pos, class T> LocalTensor<T> Alloc(ascend_sim::Amount tileSize)
    {
        if constexpr (hard != Hardware::UB) ascend_sim::tell("not_simulated", "LocalMemAllocator<Hardware::L...>");
        uint32_t start = head_;
        head_ += tileSize * sizeof(T);
        return LocalTensor<T>(pos, start, tileSize);
    }
    template <TPosition pos, class T, uint32_t tileSize> LocalTensor<T> Alloc() { return Alloc<pos, T>(tileSize); }
    template <class T> LocalTensor<T> Alloc(ascend_sim::Amount tileSize) { return Alloc<TPosition::VECCALC, T>(tileSize); }
    template <class T, uint32_t tileSize> LocalTensor<T> Alloc() { return Alloc<T>(tileSize); }
    uint32_t GetCurAddr() const { return head_; }

private:
    uint32_t head_ = 0;
};

inline TPipe *GetTPipePtr() { return static_cast<TPipe *>(ascend_sim::block_pipe()); }

}  // namespace AscendC

using AscendC::GetTPipePtr;
