// Shapes and tensors, as the host's functions see them.
#pragma once

#include "../../graph/types.h"

namespace gert {

class Shape {
public:
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() = default;
    Shape(std::initializer_list<int64_t> dims) { for (int64_t dim : dims) AppendDim(dim); }

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank < kMaxDimNum ? rank : kMaxDimNum; }
    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }
    int64_t GetDim(size_t index) const { return index < kMaxDimNum ? dims_[index] : kInvalidDimValue; }
    const int64_t &operator[](size_t index) const { return dims_[index]; }
    int64_t &operator[](size_t index) { return dims_[index]; }

    void SetDim(size_t index, int64_t dim)
    {
        if (index >= kMaxDimNum) return;
        dims_[index] = dim;
        if (index >= rank_) rank_ = index + 1;
    }

    Shape &AppendDim(int64_t dim)
    {
        SetDim(rank_, dim);
        return *this;
    }

    int64_t GetShapeSize() const
    {
        int64_t size = 1;
        for (size_t i = 0; i < rank_; i++) size *= dims_[i];
        return size;
    }

    bool operator==(const Shape &other) const { return rank_ == other.rank_ && !memcmp(dims_, other.dims_, rank_ * sizeof(int64_t)); }
    bool operator!=(const Shape &other) const { return !(*this == other); }

    friend void encode(ascend_sim::Writer &out, const Shape &shape) { encode(out, ascend_sim::list(shape.dims_, shape.rank_)); }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

// The simulator converts no format, so a tensor is stored in the shape in which it was given.
class StorageShape {
public:
    StorageShape() = default;
    StorageShape(std::initializer_list<int64_t> origin, std::initializer_list<int64_t> storage) : origin_(origin), storage_(storage) {}

    const Shape &GetOriginShape() const { return origin_; }
    const Shape &GetStorageShape() const { return storage_; }
    const Shape &GetShape() const { return origin_; }
    Shape &MutableOriginShape() { return origin_; }
    Shape &MutableStorageShape() { return storage_; }
    bool operator==(const StorageShape &other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape &other) const { return !(*this == other); }

private:
    Shape origin_, storage_;
};

class StorageFormat {
public:
    ge::Format GetOriginFormat() const { return format; }
    ge::Format GetStorageFormat() const { return format; }

    ge::Format format = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return type_; }
    const StorageFormat &GetFormat() const { return format_; }
    ge::Format GetOriginFormat() const { return format_.format; }
    ge::Format GetStorageFormat() const { return format_.format; }

protected:
    ge::DataType type_ = ge::DT_UNDEFINED;
    StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
public:
    // `operators/host_calls.py` writes the request.
    Tensor(ascend_sim::Reply &request, size_t index) : index_(index)
    {
        type_ = static_cast<ge::DataType>(request.take<int64_t>());
        format_.format = static_cast<ge::Format>(request.take<int64_t>());
        for (int64_t rank = request.take<int64_t>(); rank--;) MutableOriginShape().AppendDim(request.take<int64_t>());
        MutableStorageShape() = GetOriginShape();
    }

    const StorageShape &GetShape() const { return shape_; }
    const Shape &GetOriginShape() const { return shape_.GetOriginShape(); }
    const Shape &GetStorageShape() const { return shape_.GetStorageShape(); }
    Shape &MutableOriginShape() { return shape_.MutableOriginShape(); }
    Shape &MutableStorageShape() { return shape_.MutableStorageShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), type_); }
    void SetDataType(ge::DataType type) { type_ = type; }
    template <class T> const T *GetData() const { return static_cast<const T *>(GetAddr()); }

    const void *GetAddr() const
    {
        if (!values_) {
            ascend_sim::Reply reply = ascend_sim::ask_bytes("input_values", index_);
            reply.take(values_ = calloc(reply.size + 1, 1), reply.size);
        }
        return values_;
    }

private:
    size_t index_;
    StorageShape shape_;
    mutable void *values_ = nullptr;
};

template <class T> class Range {
public:
    Range() = default;
    Range(T *min, T *max) : min_(min), max_(max) {}
    explicit Range(T *both) : min_(both), max_(both) {}

    const T *GetMin() const { return min_; }
    const T *GetMax() const { return max_; }
    T *GetMin() { return min_; }
    T *GetMax() { return max_; }
    // They copy, since the argument is often a local variable.
    void SetMin(const T *min) { min_ ? void(*min_ = *min) : void(min_ = const_cast<T *>(min)); }
    void SetMax(const T *max) { max_ ? void(*max_ = *max) : void(max_ = const_cast<T *>(max)); }

private:
    T *min_ = nullptr, *max_ = nullptr;
};

}  // namespace gert

namespace ge {

// The shape that the tiling helpers of the high-level calls take.
class Shape {
public:
    Shape() = default;
    Shape(std::initializer_list<int64_t> dims) : shape_(dims) {}
    template <class Container, class = decltype(std::declval<Container>().begin())> explicit Shape(const Container &dims)
    {
        for (int64_t dim : dims) shape_.AppendDim(dim);
    }

    size_t GetDimNum() const { return shape_.GetDimNum(); }
    int64_t GetDim(size_t index) const { return shape_.GetDim(index); }
    int64_t GetShapeSize() const { return GetDimNum() ? shape_.GetShapeSize() : 0; }
    ascend_sim::Items<int64_t> GetDims() const { return *this; }
    const int64_t *begin() const { return &shape_[0]; }
    const int64_t *end() const { return begin() + size(); }
    size_t size() const { return GetDimNum(); }

    graphStatus SetDim(size_t index, int64_t dim)
    {
        if (index >= GetDimNum()) return GRAPH_FAILED;
        shape_[index] = dim;
        return GRAPH_SUCCESS;
    }

private:
    gert::Shape shape_;
};

}  // namespace ge
