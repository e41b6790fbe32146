// The values of an operator's attributes, in the order of its prototype.
#pragma once

#include "library.h"

namespace gert {

class ContinuousVector {
public:
    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return size_; }
    const void *GetData() const { return data_; }
    void *MutableData() { return data_; }

    // Its length, its length in bytes, and the bytes.
    void read(ascend_sim::Reply &request)
    {
        size_ = request.take<int64_t>();
        size_t bytes = request.take<int64_t>();
        request.take(data_ = calloc(bytes + sizeof(int64_t), 1), bytes);
    }

private:
    size_t size_;
    void *data_;
};

template <class T> class TypedContinuousVector : public ContinuousVector {
public:
    const T *GetData() const { return static_cast<const T *>(ContinuousVector::GetData()); }
    T *MutableData() { return static_cast<T *>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
public:
    size_t GetSize() const { return size; }
    const ContinuousVector *Get(size_t index) const { return index < size ? rows + index : nullptr; }

    size_t size;
    ContinuousVector *rows;
};

class RuntimeAttrs {
public:
    // Each attribute comes as rows. One that is no list of lists has a single row.
    explicit RuntimeAttrs(ascend_sim::Reply &request) : count_(request.take<int64_t>())
    {
        values_ = static_cast<ContinuousVectorVector *>(calloc(count_ + 1, sizeof *values_));
        for (ContinuousVectorVector *value = values_; value < values_ + count_; value++) {
            value->size = request.take<int64_t>();
            value->rows = static_cast<ContinuousVector *>(calloc(value->size + 1, sizeof(ContinuousVector)));
            for (size_t row = 0; row < value->size; row++) value->rows[row].read(request);
        }
    }

    template <class T> const T *GetAttrPointer(size_t index) const
    {
        if (index >= count_) return nullptr;
        ContinuousVectorVector &value = values_[index];
        constexpr bool is_list = std::is_base_of_v<ContinuousVector, T>;
        if constexpr (std::is_same_v<T, ContinuousVectorVector>) return &value;
        else if constexpr (is_list) return static_cast<const T *>(value.rows);
        else {
            ascend_sim::tell("attribute_read", index, ascend_sim::type_name<T>());
            return static_cast<const T *>(value.rows->GetData());
        }
    }

    size_t GetAttrNum() const { return count_; }
    const int64_t *GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float *GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool *GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char *GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    auto *GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
    auto *GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
    auto *GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

private:
    size_t count_;
    ContinuousVectorVector *values_;
};

}  // namespace gert
