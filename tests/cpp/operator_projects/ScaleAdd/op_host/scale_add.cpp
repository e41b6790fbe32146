// y = scale * x + bias, with the usual tiling: every length is rounded up to 32 B.
#include "scale_add_tiling.h"
#include "graph/utils/type_utils.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext *context)
{
    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    uint32_t size = 0;
    ge::TypeUtils::GetDataTypeLength(context->GetInputDesc(0)->GetDataType(), size);
    int64_t units = (shape.GetShapeSize() * size + 31) / 32 + *context->GetAttrs()->GetInt(1);
    int64_t each = (units + platform.GetCoreNumAiv() - 1) / platform.GetCoreNumAiv();

    ScaleAddTilingData tiling;
    int16_t dims[MOST_DIMS] = {};
    for (size_t i = 0; i < shape.GetDimNum(); i++) dims[i] = shape.GetDim(i);
    tiling.set_dims(dims);
    tiling.set_scale(*context->GetAttrs()->GetFloat(0));
    tiling.share.set_length(each * 32 / size);
    tiling.set_rounded(units * 32 / size);
    context->SetBlockDim((units + each - 1) / each);
    context->SetTilingKey(context->GetOptionalInputTensor(1) ? 2 : 1);
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    return ge::GRAPH_SUCCESS;
}
}

namespace ge {
static graphStatus InferShape(gert::InferShapeContext *context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return GRAPH_SUCCESS;
}
}

namespace ops {
class ScaleAdd : public OpDef {
public:
    explicit ScaleAdd(const char *name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).Follow("x");
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Attr("scale").AttrType(OPTIONAL).Float(2);
        Attr("extra_units").AttrType(OPTIONAL).Int(0);
        SetInferShape(ge::InferShape);
        AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
    }
};
OP_ADD(ScaleAdd);
}
