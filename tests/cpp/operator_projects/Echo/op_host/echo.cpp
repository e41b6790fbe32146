// Its tiling data repeats what the host is told. The attribute `fault` makes it go wrong.
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(Told)
    TILING_DATA_FIELD_DEF(int64_t, whole);
    TILING_DATA_FIELD_DEF(int64_t, lastOfList);
    TILING_DATA_FIELD_DEF(int64_t, lastOfRows);
    TILING_DATA_FIELD_DEF(float, lastOfFloats);
    TILING_DATA_FIELD_DEF(bool, lastOfFlags);
    TILING_DATA_FIELD_DEF(uint32_t, cores);
    TILING_DATA_FIELD_DEF(uint64_t, ub);
    TILING_DATA_FIELD_DEF(bool, is910B);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Echo, Told)

template <class T> T last(const gert::ContinuousVector *list) { return static_cast<const T *>(list->GetData())[list->GetSize() - 1]; }

static ge::graphStatus Tiling(gert::TilingContext *context)
{
    auto *attrs = context->GetAttrs();
    auto is = [&](const char *fault) { return strcmp(attrs->GetStr(0), fault) == 0; };
    if (is("refuses")) return ge::GRAPH_FAILED;
    if (is("null")) printf("%zu", context->GetInputShape(5)->GetStorageShape().GetDimNum());
    if (is("divides")) return 7 / *attrs->GetInt(1);
    if (is("misreads")) attrs->GetFloat(1);
    if (is("peeks")) printf("x starts with %d\n", *context->GetInputTensor(0)->GetData<int8_t>());
    while (is("loops")) {}

    auto platform = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    uint64_t ub;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub);
    auto *rows = attrs->GetListListInt(3);
    Told told;
    told.set_whole(*attrs->GetAttrPointer<int64_t>(1));
    told.set_lastOfList(last<int64_t>(attrs->GetListInt(2)));
    told.set_lastOfRows(last<int64_t>(rows->Get(rows->GetSize() - 1)));
    told.set_lastOfFloats(last<float>(attrs->GetListFloat(4)));
    told.set_lastOfFlags(last<bool>(attrs->GetAttrPointer<gert::ContinuousVector>(5)));
    told.set_cores(platform.GetCoreNum());
    told.set_ub(ub);
    told.set_is910B(platform.GetSocVersion() == platform_ascendc::SocVersion::ASCEND910B);
    auto *raw = context->GetRawTilingData();
    if (!is("unsaved")) told.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    if (!is("unsized")) raw->SetDataSize(told.GetDataSize());
    if (!is("no blocks")) context->SetBlockDim(1);
    if (is("negative workspace")) context->GetWorkspaceSizes(1)[0] = -1;
    return ge::GRAPH_SUCCESS;
}
}

namespace ops {
struct Echo : OpDef {
    explicit Echo(const char *name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_INT8});
        Output("x").DataType({ge::DT_INT8});
        Attr("fault").AttrType(OPTIONAL).String("");
        Attr("whole").AttrType(OPTIONAL).Int(0);
        Attr("list").AttrType(OPTIONAL).ListInt({1, 2});
        Attr("rows").AttrType(OPTIONAL).ListListInt({{1}, {2, 3}});
        Attr("floats").AttrType(OPTIONAL).ListFloat({0.5});
        Attr("flags").AttrType(OPTIONAL).ListBool({false, true});
        AICore().SetTiling(optiling::Tiling);
    }
};
OP_ADD(Echo);
}
