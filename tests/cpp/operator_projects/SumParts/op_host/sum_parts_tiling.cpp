#include "../op_kernel/sum_parts_tiling.h"
#include "register/op_impl_registry.h"

static ge::graphStatus Tiling(gert::TilingContext *context)
{
    const gert::Tensor *starts = context->GetInputTensor(1);
    auto *cuts = context->GetTilingData<sums::Cuts>();
    cuts->parts = std::min<int64_t>(starts->GetShapeSize(), 4);
    if (memcpy_s(cuts->starts, sizeof cuts->starts, starts->GetData<int64_t>(), starts->GetSize()) != EOK) return ge::GRAPH_FAILED;
    cuts->starts[cuts->parts] = context->GetInputTensor(0)->GetShapeSize();
    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 3 * 64;
    context->SetNeedAtomic(cuts->parts > 1);
    return context->SetSimdNumBlocks(cuts->parts);
}

static ge::graphStatus Shapes(gert::InferShapeContext *context)
{
    *context->GetOutputShape(0) = {context->GetInputShape(1)->GetDim(0)};
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Types(gert::InferDataTypeContext *context)
{
    return context->SetOutputDataType(0, context->GetInputDataType(0) == ge::DT_INT32 ? ge::DT_INT64 : ge::DT_INT32);
}

IMPL_OP_OPTILING(SumParts).Tiling(Tiling);
IMPL_OP_INFERSHAPE(SumParts).InferShape(Shapes).InferDataType(Types);
