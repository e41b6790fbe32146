// `dst = a + b` and `dst = a < b`, on whole tensors. The assignment makes the call.
#pragma once

#include "operands.h"

namespace ascend_sim {

template <class T> struct Arithmetic {
    const char *call;
    AscendC::LocalTensor<T> left, right;

    void store(const AscendC::LocalTensor<T> &dst) const { tell(call, dst, left, right, dst.GetSize()); }
};

template <class T> struct Comparison {
    AscendC::CMPMODE mode;
    AscendC::LocalTensor<T> left, right;

    template <class U> void store(const AscendC::LocalTensor<U> &dst) const { tell("compare", dst, left, right, mode, left.GetSize()); }
};

}  // namespace ascend_sim

namespace AscendC {

#define ASCEND_SIM_OPERATOR(op, Result, what) \
    template <class T> ascend_sim::Result<T> operator op(const LocalTensor<T> &left, const LocalTensor<T> &right) { return {what, left, right}; }
ASCEND_SIM_OPERATOR(+, Arithmetic, "add")
ASCEND_SIM_OPERATOR(-, Arithmetic, "sub")
ASCEND_SIM_OPERATOR(*, Arithmetic, "mul")
ASCEND_SIM_OPERATOR(/, Arithmetic, "div")
ASCEND_SIM_OPERATOR(&, Arithmetic, "bitwise_and")
ASCEND_SIM_OPERATOR(|, Arithmetic, "bitwise_or")
ASCEND_SIM_OPERATOR(<, Comparison, CMPMODE::LT)
ASCEND_SIM_OPERATOR(>, Comparison, CMPMODE::GT)
ASCEND_SIM_OPERATOR(<=, Comparison, CMPMODE::LE)
ASCEND_SIM_OPERATOR(>=, Comparison, CMPMODE::GE)
ASCEND_SIM_OPERATOR(==, Comparison, CMPMODE::EQ)
ASCEND_SIM_OPERATOR(!=, Comparison, CMPMODE::NE)
#undef ASCEND_SIM_OPERATOR

}  // namespace AscendC
