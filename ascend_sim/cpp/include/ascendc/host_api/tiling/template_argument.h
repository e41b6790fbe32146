// Tiling keys that stand for a kernel's template arguments. See `operators/template_keys.py`.
// The host and the kernel include one file of declarations, which means nothing to the kernel.
#pragma once

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

enum { ASCENDC_TPL_UI_RANGE, ASCENDC_TPL_UI_LIST, ASCENDC_TPL_UI_MIX };
enum {
    ASCENDC_TPL_AIV_ONLY, ASCENDC_TPL_AIC_ONLY, ASCENDC_TPL_MIX_AIV_1_0 = 4, ASCENDC_TPL_MIX_AIC_1_0,
    ASCENDC_TPL_MIX_AIC_1_1, ASCENDC_TPL_MIX_AIC_1_2, ASCENDC_TPL_AICORE
};
enum {
    C_DT_FLOAT, C_DT_FLOAT16, C_DT_INT8, C_DT_INT32, C_DT_UINT8, C_DT_INT16 = 6, C_DT_UINT16, C_DT_UINT32,
    C_DT_INT64, C_DT_UINT64, C_DT_DOUBLE, C_DT_BOOL, C_DT_BF16 = 27
};
enum { C_FORMAT_NCHW, C_FORMAT_NHWC, C_FORMAT_ND, C_FORMAT_NC1HWC0, C_FORMAT_FRACTAL_Z, C_FORMAT_FRACTAL_NZ = 29 };

#ifndef ASCEND_SIM_OPERATOR_NAME

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)

#else

#include "../../../ascend_sim/host/library.h"

namespace ascend_sim {

struct TemplateParameter {
    const char *kind, *name;
    int bits;
    Items<int64_t> values;

    friend void encode(Writer &out, const TemplateParameter &each) { tagged(out, "list", each.kind, each.name, each.bits, each.values); }
};
using TemplateParameters = Items<TemplateParameter>;

template <class... Values> uint64_t template_key(Values... values)
{
    return ask<uint64_t>("template_key", static_cast<int64_t>(values)...);
}

}  // namespace ascend_sim

#define ASCEND_SIM_TPL(kind, name, bits, ...) ascend_sim::TemplateParameter{kind, #name, bits, {__VA_ARGS__}}
// Any type or format that this input or output may have.
#define ASCENDC_TPL_INPUT(index) -1
#define ASCENDC_TPL_OUTPUT(index) -1

#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ASCEND_SIM_TPL("type", name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ASCEND_SIM_TPL("number", name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_BOOL_DECL(name, ...) ASCEND_SIM_TPL("number", name, 1, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ASCEND_SIM_TPL("ranges", name, bits, __VA_ARGS__)

#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCEND_SIM_TPL("ranges", name, 0, __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(name) ASCEND_SIM_TPL("struct", name, 0, )
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ASCEND_SIM_TPL("ignored", , 0, )
#define ASCENDC_TPL_DETERMINISTIC_SEL ASCENDC_TPL_KERNEL_TYPE_SEL

#define ASCENDC_TPL_ARGS_DECL(op, ...) \
    static const bool ascend_sim_declared = (ascend_sim::tell("template_parameters", ascend_sim::TemplateParameters{__VA_ARGS__}), true)
#define ASCENDC_TPL_ARGS_SEL(...) ascend_sim::TemplateParameters{__VA_ARGS__}
#define ASCENDC_TPL_SEL(...)                  \
    static const bool ascend_sim_selected =   \
        (ascend_sim::tell("template_choices", ascend_sim::Items<ascend_sim::TemplateParameters>{__VA_ARGS__}), true)

#define GET_TPL_TILING_KEY(...) ascend_sim::template_key(__VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
