// The shape that a tensor can carry. Only DumpTensor and the kernel's own code look at it.
#pragma once

#include "enums.h"

namespace AscendC {

constexpr uint8_t K_MAX_DIM = 8;

struct ShapeInfo {
    ShapeInfo() {}
    ShapeInfo(uint8_t dim, const uint32_t lengths[], DataFormat format = DataFormat::ND) : ShapeInfo(dim, lengths, dim, lengths, format) {}
    ShapeInfo(uint8_t dim, const uint32_t lengths[], uint8_t originalDim, const uint32_t originalLengths[], DataFormat format)
        : shapeDim(dim), originalShapeDim(originalDim), dataFormat(format)
    {
        for (int i = 0; i < dim; i++) shape[i] = lengths[i];
        for (int i = 0; i < originalDim; i++) originalShape[i] = originalLengths[i];
    }

    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[K_MAX_DIM], originalShape[K_MAX_DIM];
    DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo &shapeInfo)
{
    int size = 1;
    for (int i = 0; i < shapeInfo.shapeDim; i++) size *= shapeInfo.shape[i];
    return size;
}

}  // namespace AscendC

// Apart from the rest, or a call with a tensor among its arguments would find the simulator's names.
namespace ascend_sim_shapes {

class Shaped {
public:
    void SetShapeInfo(const AscendC::ShapeInfo &shapeInfo) { shape_ = shapeInfo; }
    AscendC::ShapeInfo GetShapeInfo() const { return shape_; }

private:
    AscendC::ShapeInfo shape_;
};

}  // namespace ascend_sim_shapes
