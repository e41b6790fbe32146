// Tensors. They hold a place and never the data, so making a view needs no call.
#pragma once

#include "enums.h"

namespace AscendC {

template <class T> class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(TPosition pos, uint32_t addr, uint32_t tileSize)
        : buffer_(ascend_sim::keep("LocalTensor", ascend_sim::Type<T>{}, pos, addr, tileSize)) {}

    T GetValue(int64_t index) const
    {
        T value;
        ascend_sim::load(ascend_sim::written("load", *this, index), address_of(index), &value, sizeof value);
        return value;
    }

    template <class U> void SetValue(int64_t index, U value) const
    {
        T element = static_cast<T>(value);
        uintptr_t address = ascend_sim::knows_part_of_ub() ? address_of(index) : 0;
        ascend_sim::store(ascend_sim::written(".set_value", *this, index, element), address, &element, sizeof element);
    }

    T &operator()(int64_t index) const { return *reinterpret_cast<T *>(address_of(index)); }
    LocalTensor operator[](int64_t offset) const { return over(buffer_, offset_ + offset * int64_t{sizeof(T)}); }
    template <class U> LocalTensor<U> ReinterpretCast() const { return LocalTensor<U>::over(buffer_, offset_); }
    uint32_t GetSize() const { return ascend_sim::ask<uint32_t>(".get_size", *this); }
    uint64_t GetPhyAddr(int64_t offset = 0) const { return address_of(offset); }

    // The simulator's own way to make one: `offset` bytes into a tensor that it holds.
    static LocalTensor over(ascend_sim::Handle buffer, int64_t offset = 0)
    {
        LocalTensor tensor;
        tensor.buffer_ = buffer;
        tensor.offset_ = offset;
        return tensor;
    }

    friend void encode(ascend_sim::Writer &out, const LocalTensor &tensor)
    {
        static_assert(ascend_sim::type_name<T>() != nullptr, "only numbers can be the elements of a tensor");
        ascend_sim::tagged(out, "local", tensor.buffer_, ascend_sim::type_name<T>(), tensor.offset_);
    }

private:
    uintptr_t address_of(int64_t index) const { return ascend_sim::ub_address(buffer_) + offset_ + index * sizeof(T); }

    ascend_sim::Handle buffer_ = 0;
    int64_t offset_ = 0;
};

template <class T> class GlobalTensor {
public:
    using PrimType = T;

    void SetGlobalBuffer(__gm__ T *buffer, uint64_t bufferSize) { point_at(buffer, true, bufferSize); }
    void SetGlobalBuffer(__gm__ T *buffer) { point_at(buffer, false, 0); }
    void SetL2CacheHint(CacheMode mode)
    {
        cached_ = mode != CacheMode::CACHE_MODE_DISABLE;
        ascend_sim::tell(".set_l2_cache_hint", *this, mode);
    }

    T GetValue(int64_t offset) const
    {
        T value;
        ascend_sim::load(ascend_sim::written("load", *this, offset), address_of(offset), &value, sizeof value);
        return value;
    }

    void SetValue(int64_t offset, T value) const
    {
        ascend_sim::store(ascend_sim::written(".set_value", *this, offset, value), address_of(offset), &value, sizeof value);
    }

    __gm__ T &operator()(int64_t offset) const { return *GetPhyAddr(offset); }
    GlobalTensor operator[](int64_t offset) const { return view<T>(offset_ + offset * int64_t{sizeof(T)}); }
    template <class U> GlobalTensor<U> ReinterpretCast() const { return view<U>(offset_); }
    uint64_t GetSize() const { return ascend_sim::ask<uint64_t>(".get_size", *this); }
    __gm__ T *GetPhyAddr(int64_t offset = 0) const { return reinterpret_cast<T *>(address_of(offset)); }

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
