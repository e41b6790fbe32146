// What the host's functions are given. Each context reads a request, and then reports the results.
#pragma once

#include <new>

#include "../../tiling/platform/platform_ascendc.h"
#include "../entry.h"
#include "attributes.h"
#include "shapes.h"

namespace ascend_sim {

// An operator's inputs, or its outputs. An optional input that is absent has no type.
class Tensors {
public:
    explicit Tensors(Reply &request) : count_(request.take<int64_t>())
    {
        all_ = static_cast<gert::Tensor *>(calloc(count_ + 1, sizeof *all_));
        for (size_t i = 0; i < count_; i++) new (all_ + i) gert::Tensor(request, i);
    }

    size_t size() const { return count_; }
    gert::Tensor *at(size_t index) const { return index < count_ ? all_ + index : nullptr; }

    // By its place in the prototype.
    gert::Tensor *declared(size_t index, size_t instance = 0) const
    {
        return index < count_ && !instance && all_[index].GetDataType() != ge::DT_UNDEFINED ? all_ + index : nullptr;
    }

    // By its place among those that are present.
    gert::Tensor *present(size_t index) const
    {
        for (size_t i = 0; i < count_; i++) {
            if (declared(i) && !index--) return all_ + i;
        }
        return nullptr;
    }

private:
    size_t count_;
    gert::Tensor *all_;
};

}  // namespace ascend_sim

// The four ways to reach one property of an input.
#define ASCEND_SIM_INPUT_GETTERS(What, of)                                                                   \
    auto GetInput##What(size_t index) const { return of(inputs_.present(index)); }                           \
    auto GetRequiredInput##What(size_t index) const { return of(inputs_.declared(index)); }                  \
    auto GetOptionalInput##What(size_t index) const { return of(inputs_.declared(index)); }                  \
    auto GetDynamicInput##What(size_t index, size_t instance) const { return of(inputs_.declared(index, instance)); }

namespace gert {

class ExtendedKernelContext {
    static const CompileTimeTensorDesc *described(const Tensor *tensor) { return tensor; }

protected:
    static const Tensor *itself(const Tensor *tensor) { return tensor; }

    const char *name_;
    ascend_sim::Tensors inputs_, outputs_;
    RuntimeAttrs attributes_;

public:
    explicit ExtendedKernelContext(ascend_sim::Reply request)
        : name_(request.take_text()), inputs_(request), outputs_(request), attributes_(request) {}

    ASCEND_SIM_INPUT_GETTERS(Desc, described)
    const CompileTimeTensorDesc *GetOutputDesc(size_t index) const { return outputs_.at(index); }
    const RuntimeAttrs *GetAttrs() const { return &attributes_; }
    const char *GetNodeName() const { return name_; }
    const char *GetNodeType() const { return name_; }
    const ExtendedKernelContext *GetComputeNodeInfo() const { return this; }
    size_t GetIrInputsNum() const { return inputs_.size(); }
    size_t GetInputsNum() const { return GetComputeNodeInputNum(); }
    size_t GetOutputsNum() const { return outputs_.size(); }
    size_t GetComputeNodeOutputNum() const { return outputs_.size(); }

    size_t GetComputeNodeInputNum() const
    {
        size_t count = 0;
        while (inputs_.present(count)) count++;
        return count;
    }
};

class InferDataTypeContext : public ExtendedKernelContext {
    static ge::DataType type_of(const Tensor *tensor) { return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED; }

public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCEND_SIM_INPUT_GETTERS(DataType, type_of)
    ge::DataType GetOutputDataType(size_t index) const { return type_of(outputs_.at(index)); }

    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type)
    {
        if (!outputs_.at(index)) return ge::GRAPH_FAILED;
        outputs_.at(index)->SetDataType(type);
        return ge::GRAPH_SUCCESS;
    }

    void report() const
    {
        for (size_t i = 0; i < outputs_.size(); i++) ascend_sim::tell("result", static_cast<int>(GetOutputDataType(i)));
    }
};

class InferShapeContext : public ExtendedKernelContext {
    static const Shape *shape_of(const Tensor *tensor) { return tensor ? &tensor->GetOriginShape() : nullptr; }

public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCEND_SIM_INPUT_GETTERS(Shape, shape_of)
    ASCEND_SIM_INPUT_GETTERS(Tensor, itself)
    Shape *GetOutputShape(size_t index) { return const_cast<Shape *>(shape_of(outputs_.at(index))); }

    void report() { for (size_t i = 0; i < outputs_.size(); i++) ascend_sim::tell("result", *GetOutputShape(i)); }
};

// An input's range is its one shape. An output's two shapes stand for its least and its greatest.
class InferShapeRangeContext : public ExtendedKernelContext {
    static Range<Shape> *range_of(Tensor *tensor)
    {
        if (!tensor) return nullptr;
        return new (malloc(sizeof(Range<Shape>))) Range<Shape>(&tensor->MutableStorageShape(), &tensor->MutableOriginShape());
    }

public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCEND_SIM_INPUT_GETTERS(ShapeRange, range_of)
    Range<Shape> *GetOutputShapeRange(size_t index) { return range_of(outputs_.at(index)); }

    void report() { for (size_t i = 0; i < outputs_.size(); i++) ascend_sim::tell("result", outputs_.at(i)->GetOriginShape()); }
};

class TilingData {
public:
    TilingData() { memset(data_, UNTOUCHED, sizeof data_); }

    void *GetData() { return data_; }
    const void *GetData() const { return data_; }
    size_t GetCapacity() const { return sizeof data_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }

    template <class T> ge::graphStatus Append(const T &value) { return Append(&value, 1); }
    template <class T> ge::graphStatus Append(const T *values, size_t count)
    {
        if (size_ + count * sizeof(T) > sizeof data_) return ge::GRAPH_FAILED;
        memcpy(data_ + size_, values, count * sizeof(T));
        size_ += count * sizeof(T);
        return ge::GRAPH_SUCCESS;
    }

    // No bytes, if the size has been set but nothing has been saved.
    ascend_sim::Bytes saved() const
    {
        size_t size = size_ < sizeof data_ ? size_ : sizeof data_, same = 0;
        while (same < size && data_[same] == UNTOUCHED) same++;
        return {data_, same < size ? size : 0};
    }

private:
    static constexpr unsigned char UNTOUCHED = 0xA5;
    alignas(16) unsigned char data_[1 << 16];
    size_t size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
    static const StorageShape *shape_of(const Tensor *tensor) { return tensor ? &tensor->GetShape() : nullptr; }

public:
    using ExtendedKernelContext::ExtendedKernelContext;

    ASCEND_SIM_INPUT_GETTERS(Shape, shape_of)
    ASCEND_SIM_INPUT_GETTERS(Tensor, itself)
    const StorageShape *GetOutputShape(size_t index) const { return shape_of(outputs_.at(index)); }
    fe::PlatFormInfos *GetPlatformInfo() const { return &platform_; }
    const void *GetCompileInfo() const { return nullptr; }
    template <class T> const T *GetCompileInfo() const { return nullptr; }
    int32_t GetDeterministic() const { return 0; }

    ge::graphStatus SetBlockDim(uint32_t blocks) { return blocks_ = blocks, ge::GRAPH_SUCCESS; }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
    uint32_t GetBlockDim() const { return blocks_; }
    uint32_t GetSimdNumBlocks() const { return blocks_; }
    ge::graphStatus SetTilingKey(uint64_t key) { return key_ = key, ge::GRAPH_SUCCESS; }
    uint64_t GetTilingKey() const { return key_; }
    ge::graphStatus SetLocalMemorySize(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetScheduleMode(uint32_t) { return ge::GRAPH_SUCCESS; }
    ge::graphStatus SetNeedAtomic(bool needed) { return needs_atomic_ = needed, ge::GRAPH_SUCCESS; }
    bool NeedAtomic() const { return needs_atomic_; }

    size_t GetWorkspaceNum() const { return workspace_count_; }
    size_t *GetWorkspaceSizes(size_t count)
    {
        return count <= sizeof workspaces_ / sizeof(size_t) ? workspace_count_ = count, workspaces_ : nullptr;
    }

    TilingData *GetRawTilingData() { return &data_; }
    template <class T> T *GetTilingData()
    {
        if (sizeof(T) > data_.GetCapacity()) return nullptr;
        if (!data_.GetDataSize()) memset(data_.GetData(), 0, sizeof(T));
        data_.SetDataSize(sizeof(T));
        ascend_sim::tell("tiling_struct", ascend_sim::Layout<T>{});
        return static_cast<T *>(data_.GetData());
    }

    void report() const { ascend_sim::tell("result", blocks_, key_, workspaces_[0], needs_atomic_, data_.GetDataSize(), data_.saved()); }

private:
    mutable fe::PlatFormInfos platform_;
    uint32_t blocks_ = 0;
    uint64_t key_ = 0;
    bool needs_atomic_ = false;
    size_t workspaces_[16] = {}, workspace_count_ = 0;
    TilingData data_;
};

// No function that takes one is run: a tiling function asks the platform itself.
class TilingParseContext : public ExtendedKernelContext {
public:
    fe::PlatFormInfos *GetPlatformInfo() const { return nullptr; }
    template <class T> T *GetCompiledInfo() const { return nullptr; }
};

}  // namespace gert

#undef ASCEND_SIM_INPUT_GETTERS
