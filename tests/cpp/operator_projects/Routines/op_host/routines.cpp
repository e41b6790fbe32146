// One of the library's routines, on 8 rows of 72 elements, with the space that its helper asks for.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"
using namespace AscendC;

BEGIN_TILING_DATA_DEF(Choice)
    TILING_DATA_FIELD_DEF(uint32_t, routine);
    TILING_DATA_FIELD_DEF(uint32_t, bytes);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Routines, Choice)

static ge::graphStatus Tiling(gert::TilingContext *context)
{
    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    ge::DataType type = context->GetInputDesc(0)->GetDataType();
    uint32_t routine = *context->GetAttrs()->GetInt(0), size = ge::GetSizeByDataType(type), most = 0, least = 0;
    ge::Shape shape({8, 72});
    switch (routine) {
        case 0: GetSigmoidMaxMinTmpSize(shape, size, false, most, least); break;
        case 1: GetErfMaxMinTmpSize(shape, size, false, most, least); break;
        case 2: GetLog2MaxMinTmpSize(shape, size, false, most, least); break;
        case 3: most = GetGeluMaxTmpSize(shape, size), least = GetGeluMinTmpSize(shape, size); break;
        case 4: GetPowerMaxMinTmpSize(shape, ge::Shape({1}), false, size, false, most, least); break;
        case 5: GetSumMaxMinTmpSize(8 * 72, size, false, most, least); break;
        case 6: GetBroadCastMaxMinTmpSize(platform, {8, 1}, shape, size, false, most, least); break;
        case 7: GetReduceMaxMaxMinTmpSize(shape, type, ReducePattern::RA, true, false, most, least); break;
    }
    Choice choice;
    choice.set_routine(routine);
    choice.set_bytes(*context->GetAttrs()->GetBool(1) ? least : most);
    choice.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(choice.GetDataSize());
    return context->SetBlockDim(1);
}

namespace ops {
struct Routines : OpDef {
    explicit Routines(const char *name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
        Output("y").Follow("x");
        Attr("routine").Int();
        Attr("least").Bool();
        AICore().SetTiling(Tiling);
    }
};
OP_ADD(Routines);
}
