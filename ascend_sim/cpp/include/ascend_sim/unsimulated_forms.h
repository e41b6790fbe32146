// Real overloads of simulated calls, which the simulator lacks. Each is a finding when it runs.
// `unsimulated.py` has the names that are not declared at all.
#pragma once

#include "operands.h"

namespace AscendC {

// `form` is how the finding shows the call, and the rest are its parameters.
#define ASCEND_SIM_FORM(Name, form, ...) \
    void Name(__VA_ARGS__) { ascend_sim::tell("not_simulated", #Name form); }
#define ASCEND_SIM_T const LocalTensor<T> &
#define ASCEND_SIM_U const LocalTensor<U> &

template <class T> ASCEND_SIM_FORM(Duplicate, "(dst, srcTensor, count)", ASCEND_SIM_T, ASCEND_SIM_T, int32_t)
template <class T, class U> ASCEND_SIM_FORM(ShiftLeft, "(dst, src, shiftTensor, count)", ASCEND_SIM_T, ASCEND_SIM_T, ASCEND_SIM_U, int32_t)
template <class T, class U> ASCEND_SIM_FORM(ShiftRight, "(dst, src, shiftTensor, count)", ASCEND_SIM_T, ASCEND_SIM_T, ASCEND_SIM_U, int32_t)

template <class T, bool isSetMask = true>
ASCEND_SIM_FORM(Compare, "(src0, src1, cmpMode, mask, repeatParams)", ASCEND_SIM_T, ASCEND_SIM_T, CMPMODE, ascend_sim::Mask, const BinaryRepeatParams &)
template <class T, class U>
ASCEND_SIM_FORM(Select, "(dst, selMask, src0, repeatTime, repeatParams)", ASCEND_SIM_T, ASCEND_SIM_U, ASCEND_SIM_T, int32_t, const BinaryRepeatParams &)
template <class T, SELMODE selMode>
ASCEND_SIM_FORM(Select, "(dst, src0, src1, repeatTime, repeatParams)", ASCEND_SIM_T, ASCEND_SIM_T, ASCEND_SIM_T, int32_t, const BinaryRepeatParams &)

template <class T, bool isReuseSource = false, class... Rest> ASCEND_SIM_FORM(Ceil, "(dst, src)", ASCEND_SIM_T, ASCEND_SIM_T, const Rest &...)
template <class T, uint8_t taylorExpandLevel, bool isReuseSource = false, class... Rest>
ASCEND_SIM_FORM(Exp, "<T, taylorExpandLevel>", ASCEND_SIM_T, ASCEND_SIM_T, const Rest &...)
template <class T, bool isReuseSource = false> ASCEND_SIM_FORM(Sort, "(dst, src, calCount)", ASCEND_SIM_T, ASCEND_SIM_T, int32_t)
template <class T, bool isReuseSource = false, class U, class V>
ASCEND_SIM_FORM(Sort, "(dst, ..., calCount)", ASCEND_SIM_T, ASCEND_SIM_U, const LocalTensor<V> &, int32_t)
template <class T, CacheLine entireType, DcciDst dcciDst> ASCEND_SIM_FORM(DataCacheCleanAndInvalid, "(localTensor)", ASCEND_SIM_T)

#undef ASCEND_SIM_FORM
#undef ASCEND_SIM_T
#undef ASCEND_SIM_U

}  // namespace AscendC
