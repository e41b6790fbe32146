// An operator's prototype. Nothing is kept here: each call tells `operators/prototype.py`.
#pragma once

#include "op_impl_registry.h"

// A setting that changes nothing in the simulator.
#define ASCEND_SIM_IGNORED(Name) template <class... Args> auto &Name(const Args &...) { return *this; }

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <class T> ScalarVar(ScalarType, T number) : whole(number), real(number), is_real(std::is_floating_point_v<T>) {}
    friend void encode(ascend_sim::Writer &out, const ScalarVar &value) { value.is_real ? out.real(value.real) : out.integer(value.whole); }

    int64_t whole;
    double real;
    bool is_real;
};

}  // namespace ops

namespace ascend_sim {

// An input, an output or an attribute. One that is declared for one chip alone has no list.
template <class Self> class Declared {
public:
    static Self &named(const char *list, const char *name)
    {
        Self &self = *new (malloc(sizeof(Self))) Self;
        self.list_ = list, self.name_ = name;
        return self.set("name", name);
    }

    Self &Version(uint32_t) { return static_cast<Self &>(*this); }
    Self &Comment(const char *) { return static_cast<Self &>(*this); }

protected:
    template <class T> Self &set(const char *field, const T &value)
    {
        if (list_) tell("declare", list_, name_, field, value);
        return static_cast<Self &>(*this);
    }

private:
    const char *list_, *name_;
};

}  // namespace ascend_sim

namespace ops {

class OpParamDef : public ascend_sim::Declared<OpParamDef> {
public:
    OpParamDef &ParamType(Option option) { return set("is_optional", option == OPTIONAL).set("is_list", option == DYNAMIC); }
    OpParamDef &DataType(ascend_sim::Items<ge::DataType> types) { return set("types", types); }
    OpParamDef &DataTypeList(ascend_sim::Items<ge::DataType> types) { return set("types", types).set("types_combine", true); }
    OpParamDef &Format(ascend_sim::Items<ge::Format> formats) { return set("formats", formats); }
    OpParamDef &FormatList(ascend_sim::Items<ge::Format> formats) { return Format(formats).set("formats_combine", true); }
    OpParamDef &ValueDepend(Option, DependScope = DependScope::ALL) { return set("host_reads_values", true); }
    OpParamDef &OutputShapeDependOnCompute() { return set("shape_from_kernel", true); }
    OpParamDef &InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
    OpParamDef &InitValue(const ScalarVar &value) { return set("first_values", ascend_sim::list(&value, 1)); }
    OpParamDef &InitValue(ascend_sim::Items<ScalarVar> values) { return set("first_values", values); }

    OpParamDef &Follow(const char *input, FollowType what = FollowType::ALL)
    {
        if (what == FollowType::ALL || what == FollowType::DTYPE) set("type_follows", input);
        return what == FollowType::ALL || what == FollowType::SHAPE ? set("shape_follows", input) : *this;
    }

    OpParamDef &UnknownShapeFormat(ascend_sim::Items<ge::Format>) { return *this; }
    OpParamDef &DataTypeForBinQuery(ascend_sim::Items<ge::DataType>) { return *this; }
    OpParamDef &FormatForBinQuery(ascend_sim::Items<ge::Format>) { return *this; }
    ASCEND_SIM_IGNORED(AutoContiguous)
    ASCEND_SIM_IGNORED(IgnoreContiguous)
    ASCEND_SIM_IGNORED(Scalar)
    ASCEND_SIM_IGNORED(ScalarList)
    ASCEND_SIM_IGNORED(To)
};

#define ASCEND_SIM_ATTRIBUTE(Kind, ...)                 \
    OpAttrDef &Kind() { return set("kind", #Kind); }    \
    OpAttrDef &Kind(__VA_ARGS__ value) { return Kind().set("default", value); }

class OpAttrDef : public ascend_sim::Declared<OpAttrDef> {
public:
    OpAttrDef &AttrType(Option option) { return set("is_optional", option != REQUIRED); }
    ASCEND_SIM_ATTRIBUTE(Bool, bool)
    ASCEND_SIM_ATTRIBUTE(Float, float)
    ASCEND_SIM_ATTRIBUTE(Int, int64_t)
    ASCEND_SIM_ATTRIBUTE(String, const char *)
    ASCEND_SIM_ATTRIBUTE(ListBool, ascend_sim::Items<bool>)
    ASCEND_SIM_ATTRIBUTE(ListFloat, ascend_sim::Items<float>)
    ASCEND_SIM_ATTRIBUTE(ListInt, ascend_sim::Items<int64_t>)
    ASCEND_SIM_ATTRIBUTE(ListListInt, ascend_sim::Items<ascend_sim::Items<int64_t>>)
};

class OpAICoreConfig {
public:
    OpAICoreConfig(const char * = nullptr) {}

    OpParamDef &Input(const char *name) { return OpParamDef::named(nullptr, name); }
    OpParamDef &Output(const char *name) { return OpParamDef::named(nullptr, name); }
    OpAICoreConfig &ExtendCfgInfo(const char *key, const char *value) { return ascend_sim::tell("setting", key, value), *this; }
    ASCEND_SIM_IGNORED(DynamicCompileStaticFlag)
    ASCEND_SIM_IGNORED(DynamicFormatFlag)
    ASCEND_SIM_IGNORED(DynamicRankSupportFlag)
    ASCEND_SIM_IGNORED(DynamicShapeSupportFlag)
    ASCEND_SIM_IGNORED(NeedCheckSupportFlag)
    ASCEND_SIM_IGNORED(PrecisionReduceFlag)
};

class OpAICoreDef {
public:
    OpAICoreDef &SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) { return gert::OpImplRegisterV2().Tiling(function), *this; }
    OpAICoreDef &AddConfig(const char *soc, const OpAICoreConfig & = {}) { return ascend_sim::tell("chip", soc), *this; }
    OpAICoreDef &LaunchWithZeroEleOutputTensors(bool launch) { return ascend_sim::tell("launch_if_empty", launch), *this; }
    ASCEND_SIM_IGNORED(SetCheckSupport)
    ASCEND_SIM_IGNORED(SetOpSelectFormat)
    ASCEND_SIM_IGNORED(SetOpSpecInfo)
    ASCEND_SIM_IGNORED(SetOpSupportInfo)
    ASCEND_SIM_IGNORED(SetParamGeneralize)
};

class OpDef {
    using Functions = gert::OpImplRegisterV2;

public:
    explicit OpDef(const char *name) { ascend_sim::tell("operator", name); }

    OpParamDef &Input(const char *name) { return OpParamDef::named("inputs", name); }
    OpParamDef &Output(const char *name) { return OpParamDef::named("outputs", name); }
    OpAttrDef &Attr(const char *name) { return OpAttrDef::named("attributes", name); }
    OpAICoreDef &AICore() { return core_; }
    OpDef &SetInferShape(Functions::InferShapeKernelFunc function) { return Functions().InferShape(function), *this; }
    OpDef &SetInferShapeRange(Functions::InferShapeRangeKernelFunc function) { return Functions().InferShapeRange(function), *this; }
    OpDef &SetInferDataType(Functions::InferDataTypeKernelFunc function) { return Functions().InferDataType(function), *this; }
    ASCEND_SIM_IGNORED(Comment)
    ASCEND_SIM_IGNORED(EnableFallBack)
    ASCEND_SIM_IGNORED(FormatMatchMode)

private:
    OpAICoreDef core_;
};

}  // namespace ops

#undef ASCEND_SIM_ATTRIBUTE
#undef ASCEND_SIM_IGNORED

#define OP_ADD(op, ...) static const bool ascend_sim_added_##op = ascend_sim::is_chosen(#op) && ((void)op(#op), true);
