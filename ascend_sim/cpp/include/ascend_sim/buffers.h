// TPipe, its queues and its scratch buffers. The simulator makes each at its first use.
#pragma once

#include "tensors.h"

namespace AscendC {

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0> class TQueBind {
public:
    template <class T> LocalTensor<T> AllocTensor() { return take<T>(".alloc_tensor"); }
    template <class T> LocalTensor<T> DeQue() { return take<T>(".deque"); }
    template <class T> bool EnQue(const LocalTensor<T> &tensor) { ascend_sim::tell(".enque", *this, tensor); return true; }
    template <class T> void FreeTensor(LocalTensor<T> &tensor) { ascend_sim::tell(".free_tensor", *this, tensor); }
    bool HasIdleBuffer() { return ascend_sim::ask<bool>(".has_idle_buffer", *this); }
    bool HasTensorInQue() { return ascend_sim::ask<bool>(".has_tensor_in_que", *this); }
    bool VacantInQue() { return ascend_sim::ask<bool>(".vacant_in_que", *this); }

    friend void encode(ascend_sim::Writer &out, const TQueBind &queue)
    {
        if constexpr (src == dst) ascend_sim::tagged(out, "object", queue.handle_, "TQue", src, depth);
        else ascend_sim::tagged(out, "object", queue.handle_, "TQueBind", src, dst, depth);
    }

private:
    template <class T> LocalTensor<T> take(const char *method)
    {
        return LocalTensor<T>::over(ascend_sim::keep(method, *this, ascend_sim::Type<T>{}));
    }

    ascend_sim::Handle handle_ = ascend_sim::new_handle();
};

template <TPosition pos, int32_t depth, auto mask = 0> class TQue : public TQueBind<pos, pos, depth, mask> {};

template <TPosition pos = TPosition::VECCALC> class TBuf {
public:
    template <class T> LocalTensor<T> Get() { return LocalTensor<T>::over(ascend_sim::keep(".get", *this, ascend_sim::Type<T>{})); }
    template <class T> LocalTensor<T> Get(int64_t len)
    {
        return LocalTensor<T>::over(ascend_sim::keep(".get", *this, ascend_sim::Type<T>{}, len));
    }
    template <class T> LocalTensor<T> GetWithOffset(int64_t size, int64_t bufOffset)
    {
        return LocalTensor<T>::over(ascend_sim::keep(".get_with_offset", *this, size, bufOffset, ascend_sim::Type<T>{}));
    }

    friend void encode(ascend_sim::Writer &out, const TBuf &buffer) { ascend_sim::tagged(out, "object", buffer.handle_, "TBuf", pos); }

private:
    ascend_sim::Handle handle_ = ascend_sim::new_handle();
};

using TEventID = int8_t;

class TPipe {
public:
    TPipe() { ascend_sim::block_pipe() = this; }

    template <TPosition src, TPosition dst, int32_t depth, auto mask>
    bool InitBuffer(TQueBind<src, dst, depth, mask> &que, int64_t num, int64_t len)
    {
        ascend_sim::tell(".init_buffer", *this, que, num, len);
        return true;
    }
    template <TPosition pos> bool InitBuffer(TBuf<pos> &buf, int64_t len)
    {
        ascend_sim::tell(".init_buffer", *this, buf, len);
        return true;
    }
    template <HardEvent evt> TEventID AllocEventID() { return ascend_sim::ask<TEventID>(".alloc_event_id", *this, evt); }
    template <HardEvent evt> void ReleaseEventID(TEventID id) { ascend_sim::tell(".release_event_id", *this, id, evt); }
    template <HardEvent evt> TEventID FetchEventID() { return FetchEventID(evt); }
    TEventID FetchEventID(HardEvent evt) { return ascend_sim::ask<TEventID>(".fetch_event_id", *this, evt); }
    void Reset() { ascend_sim::tell(".reset", *this); }

    friend void encode(ascend_sim::Writer &out, const TPipe &pipe) { ascend_sim::tagged(out, "object", pipe.handle_, "TPipe"); }

private:
    ascend_sim::Handle handle_ = ascend_sim::new_handle();
};

}  // namespace AscendC

inline AscendC::TPipe *GetTPipePtr() { return static_cast<AscendC::TPipe *>(ascend_sim::block_pipe()); }
