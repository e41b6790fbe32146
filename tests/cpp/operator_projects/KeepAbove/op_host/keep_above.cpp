// The elements above a limit. Only the kernel knows how many there are.
#include "../op_kernel/keys.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tiling(gert::TilingContext *context)
{
    context->GetTilingData<Length>()->length = context->GetInputTensor(0)->GetShapeSize();
    auto *attrs = context->GetAttrs();
    ASCENDC_TPL_SEL_PARAM(context, context->GetInputDesc(0)->GetDataType(), *attrs->GetInt(0), *attrs->GetBool(1));
    return context->SetBlockDim(1);
}

static ge::graphStatus Unknown(gert::InferShapeContext *context)
{
    context->GetOutputShape(0)->SetDim(0, ge::UNKNOWN_DIM);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus AtMostAll(gert::InferShapeRangeContext *context)
{
    gert::Shape most{context->GetInputShapeRange(0)->GetMax()->GetShapeSize()};
    context->GetOutputShapeRange(0)->SetMax(&most);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
struct KeepAbove : OpDef {
    explicit KeepAbove(const char *name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32});
        Output("y").Follow("x", FollowType::DTYPE).OutputShapeDependOnCompute();
        Attr("limit").AttrType(REQUIRED).Int();
        Attr("tells_shape").AttrType(OPTIONAL).Bool(true);
        SetInferShape(Unknown).SetInferShapeRange(AtMostAll).AICore().SetTiling(Tiling);
    }
};
OP_ADD(KeepAbove);
}
