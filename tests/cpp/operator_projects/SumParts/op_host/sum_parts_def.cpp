// The sum of each part of x, and the sum of all. The host's code is in two files.
#include "register/op_def_registry.h"

namespace ops {
class SumParts : public OpDef {
public:
    explicit SumParts(const char *name) : OpDef(name)
    {
        Input("x").DataTypeList({ge::DT_INT32, ge::DT_INT16}).FormatList({ge::FORMAT_ND});
        Input("starts").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("sums").DataTypeList({ge::DT_INT32, ge::DT_INT64});
        Output("total").DataTypeList({ge::DT_INT64}).InitValue({ScalarType::INT64, 100});
        OpAICoreConfig config;
        config.DynamicShapeSupportFlag(true).ExtendCfgInfo("opFile.value", "sums");
        AICore().AddConfig("ascend950", config);
    }
};
OP_ADD(SumParts);
}
