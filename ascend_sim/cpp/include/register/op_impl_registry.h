// The host's functions of an operator. Each is a `Service`, which `operators/host_calls.py` calls.
#pragma once

#include "../ascend_sim/host/contexts.h"

namespace ascend_sim {

template <class Context> class HostFunction {
public:
    using Pointer = ge::graphStatus (*)(Context *);

    static void set(const char *name, Pointer function)
    {
        if (!chosen) new (malloc(sizeof(Service))) Service(name, serve);
        chosen = function;
        tell("function", name);
    }

private:
    static void serve(Reply request)
    {
        Context context(request);
        tell("status", chosen(&context));
        context.report();
    }

    static inline Pointer chosen = nullptr;
};

// A project may hold several operators. Only the one that is being called is registered.
inline bool is_chosen(const char *name) { return !strcmp(name, ASCEND_SIM_OPERATOR_NAME); }

}  // namespace ascend_sim

namespace gert {

class OpImplRegisterV2 {
public:
    using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext *);
    using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext *);
    using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext *);
    using TilingKernelFunc = ge::graphStatus (*)(TilingContext *);

    explicit OpImplRegisterV2(const char *name = ASCEND_SIM_OPERATOR_NAME) : is_chosen_(ascend_sim::is_chosen(name)) {}

    OpImplRegisterV2 &InferShape(InferShapeKernelFunc function) { return set("InferShape", function); }
    OpImplRegisterV2 &InferShapeRange(InferShapeRangeKernelFunc function) { return set("InferShapeRange", function); }
    OpImplRegisterV2 &InferDataType(InferDataTypeKernelFunc function) { return set("InferDataType", function); }
    OpImplRegisterV2 &Tiling(TilingKernelFunc function, size_t = 0) { return set("Tiling", function); }
    template <class T = void, class Function> OpImplRegisterV2 &TilingParse(Function) { return *this; }
    OpImplRegisterV2 &TilingInputsDataDependency(ascend_sim::Items<int32_t> inputs) { return InputsDataDependency(inputs); }

    OpImplRegisterV2 &InputsDataDependency(ascend_sim::Items<int32_t> inputs)
    {
        if (is_chosen_) ascend_sim::tell("values_wanted", inputs);
        return *this;
    }

private:
    template <class Context> OpImplRegisterV2 &set(const char *name, ge::graphStatus (*function)(Context *))
    {
        if (is_chosen_) ascend_sim::HostFunction<Context>::set(name, function);
        return *this;
    }

    bool is_chosen_;
};

}  // namespace gert

#define IMPL_OP(op) static gert::OpImplRegisterV2 ascend_sim_functions_##op = gert::OpImplRegisterV2(#op)
#define IMPL_OP_INFERSHAPE(op) static gert::OpImplRegisterV2 ascend_sim_inference_##op = gert::OpImplRegisterV2(#op)
#define IMPL_OP_OPTILING(op) static gert::OpImplRegisterV2 ascend_sim_tiling_##op = gert::OpImplRegisterV2(#op)
