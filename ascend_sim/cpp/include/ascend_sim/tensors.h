// Tensors. They hold a place and never the data, so making a view needs no call.
#pragma once

#include "enums.h"
#include "shapes.h"

namespace ascend_sim {

// A count, an offset, a number of repeats or a stride. No real one has more than 32 bits. One that
// is narrower loses its high bits in the kernel language, which also reports that. One of 2^31 or
// more has come from a negative number, so it is shown as that.
using Amount = int32_t;

template <class T> struct Arithmetic;
template <class T> struct Comparison;

// The load or store that follows is a raw one, so the simulator is told whose element it is.
template <class T, class Tensor> T &element_of(const Tensor &tensor, int64_t index, uintptr_t address)
{
    remark(written("element", tensor, index, address));
    return *reinterpret_cast<T *>(address);
}

}  // namespace ascend_sim

namespace AscendC {

template <class T> using PrimT = std::remove_cv_t<T>;

template <class T> class LocalTensor : public ascend_sim_shapes::Shaped {
public:
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(TPosition pos, ascend_sim::Amount addr, ascend_sim::Amount tileSize)
        : buffer_(ascend_sim::keep("LocalTensor", ascend_sim::Type<T>{}, pos, addr, tileSize)) {}

    T GetValue(ascend_sim::Amount index) const
    {
        PrimT<T> value;
        ascend_sim::load(ascend_sim::written("load", *this, index), address_of(index), &value, sizeof value);
        return value;
    }

    template <class U> void SetValue(ascend_sim::Amount index, U value) const
    {
        T element = static_cast<T>(value);
        uintptr_t address = ascend_sim::knows_part_of_ub() ? address_of(index) : 0;
        ascend_sim::store(ascend_sim::written(".set_value", *this, index, element), address, &element, sizeof element);
    }

    T &operator()(ascend_sim::Amount index) const { return ascend_sim::element_of<T>(*this, index, address_of(index)); }
    LocalTensor operator[](ascend_sim::Amount offset) const { return view<T>(offset_ + offset * width_); }
    template <class U> LocalTensor<U> ReinterpretCast() const { return view<U>(offset_); }
    template <class S> void SetAddrWithOffset(LocalTensor<S> &src, ascend_sim::Amount offset) { *this = src[offset].template ReinterpretCast<T>(); }
    uint64_t GetPhyAddr(ascend_sim::Amount offset = 0) const { return address_of(offset); }

    // A size that is set here is what a call with no count covers. The buffer stays as it is.
    void SetBufferLen(uint32_t dataLen) { end_ = offset_ + dataLen; }
    void SetSize(uint32_t size) { SetBufferLen(size * width_); }
    uint32_t GetSize() const { return GetLength() / width_; }
    uint32_t GetLength() const
    {
        if (end_ == unset_) return ascend_sim::ask<uint32_t>(".get_size", view<uint8_t>(offset_));
        return end_ > offset_ ? end_ - offset_ : 0;
    }

    // `dst = a + b` and `dst = a < b`. See `tensor_operators.h`.
    void operator=(const ascend_sim::Arithmetic<T> &value) const { value.store(*this); }
    template <class U> void operator=(const ascend_sim::Comparison<U> &value) const { value.store(*this); }

    // The simulator's own way to make one, over a tensor that it holds.
    static LocalTensor over(ascend_sim::Handle buffer)
    {
        LocalTensor tensor;
        tensor.buffer_ = buffer;
        return tensor;
    }

    friend void encode(ascend_sim::Writer &out, const LocalTensor &tensor)
    {
        static_assert(ascend_sim::type_name<T>() != nullptr, "only numbers can be the elements of a tensor");
        ascend_sim::tagged(out, "local", tensor.buffer_, ascend_sim::type_name<T>(), tensor.offset_);
    }

private:
    template <class> friend class LocalTensor;
    static constexpr int64_t width_ = sizeof(T), unset_ = INT64_MIN;

    template <class U> LocalTensor<U> view(int64_t offset) const
    {
        LocalTensor<U> other;
        other.buffer_ = buffer_;
        other.offset_ = offset;
        other.end_ = end_;
        return other;
    }

    uintptr_t address_of(int64_t index) const { return ascend_sim::ub_address(buffer_) + offset_ + index * width_; }

    ascend_sim::Handle buffer_ = 0;
    int64_t offset_ = 0, end_ = unset_;  // in bytes
};

template <class T> class GlobalTensor : public ascend_sim_shapes::Shaped {
public:
    using PrimType = T;

    void SetGlobalBuffer(__gm__ T *buffer, uint64_t bufferSize) { point_at(buffer, true, bufferSize); }
    void SetGlobalBuffer(__gm__ T *buffer) { point_at(buffer, false, 0); }
    template <CacheRwMode rwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode mode)
    {
        cached_ = mode != CacheMode::CACHE_MODE_DISABLE;
        ascend_sim::tell(".set_l2_cache_hint", *this, mode);
    }

    T GetValue(int64_t offset) const
    {
        PrimT<T> value;
        ascend_sim::load(ascend_sim::written("load", *this, offset), address_of(offset), &value, sizeof value);
        return value;
    }

    void SetValue(int64_t offset, T value) const
    {
        ascend_sim::store(ascend_sim::written(".set_value", *this, offset, value), address_of(offset), &value, sizeof value);
    }

    __gm__ T &operator()(int64_t offset) const { return ascend_sim::element_of<T>(*this, offset, address_of(offset)); }
    GlobalTensor operator[](int64_t offset) const { return view<T>(offset_ + offset * int64_t{sizeof(T)}); }
    template <class U> GlobalTensor<U> ReinterpretCast() const { return view<U>(offset_); }
    uint64_t GetSize() const { return ascend_sim::ask<uint64_t>(".get_size", *this); }
    const __gm__ T *GetPhyAddr() const { return GetPhyAddr(0); }
    __gm__ T *GetPhyAddr(int64_t offset) const { return reinterpret_cast<T *>(address_of(offset)); }

    friend void encode(ascend_sim::Writer &out, const GlobalTensor &tensor)
    {
        static_assert(ascend_sim::type_name<T>() != nullptr, "only numbers can be the elements of a tensor");
        ascend_sim::tagged(out, "global", tensor.base_, tensor.sized_, tensor.bytes_, tensor.cached_,
                           ascend_sim::type_name<T>(), tensor.offset_);
    }

private:
    template <class> friend class GlobalTensor;

    void point_at(T *buffer, bool sized, uint64_t size)
    {
        base_ = reinterpret_cast<uintptr_t>(buffer);
        sized_ = sized;
        bytes_ = size * sizeof(T);
        offset_ = 0;
    }

    template <class U> GlobalTensor<U> view(int64_t offset) const
    {
        GlobalTensor<U> other;
        other.base_ = base_;
        other.bytes_ = bytes_;
        other.offset_ = offset;
        other.sized_ = sized_;
        other.cached_ = cached_;
        return other;
    }

    uintptr_t address_of(int64_t index) const { return base_ + offset_ + index * sizeof(T); }

    uintptr_t base_ = 0;
    int64_t bytes_ = 0, offset_ = 0;
    bool sized_ = false, cached_ = true;
};

}  // namespace AscendC
