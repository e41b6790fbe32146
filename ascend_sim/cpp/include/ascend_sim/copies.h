// Copies between GM and UB, and the atomic modes of those to GM.
#pragma once

#include "call_table.h"

namespace AscendC {

#define ASCEND_SIM_COPY(Dst, Src)                                                                              \
    template <class T> void DataCopy(const Dst<T> &dst, const Src<T> &src, ascend_sim::Amount count)           \
    {                                                                                                          \
        ascend_sim::tell("data_copy", dst, src, count);                                                        \
    }                                                                                                          \
    template <class T> void DataCopy(const Dst<T> &dst, const Src<T> &src, const DataCopyParams &repeatParams) \
    {                                                                                                          \
        ascend_sim::tell("data_copy", dst, src, repeatParams);                                                 \
    }
ASCEND_SIM_COPY(LocalTensor, GlobalTensor)
ASCEND_SIM_COPY(GlobalTensor, LocalTensor)
ASCEND_SIM_COPY(LocalTensor, LocalTensor)
#undef ASCEND_SIM_COPY

template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &dataCopyParams,
                 const DataCopyPadExtParams<T> &padParams)
{
    if constexpr (mode != PaddingMode::Normal) ascend_sim::tell("not_simulated", "PaddingMode::Compact");
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams, padParams);
}
template <class T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &dataCopyParams,
                 const DataCopyPadParams &padParams)
{
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams, padParams);
}
template <class T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &dataCopyParams)
{
    if constexpr (mode != PaddingMode::Normal) ascend_sim::tell("not_simulated", "PaddingMode::Compact");
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams);
}
template <class T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &dataCopyParams)
{
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams);
}

template <class T, TPosition pos = TPosition::MAX> void SetPadValue(T paddingValue)
{
    ascend_sim::Typed<T> value{paddingValue};
    if constexpr (pos == TPosition::MAX) ascend_sim::tell("set_pad_value", value);
    else ascend_sim::tell("set_pad_value", value, pos);
}

inline void SetAtomicNone() { DisableDmaAtomic(); }

template <class T> T AtomicAdd(T *address, T value)
{
    return ascend_sim::ask<T>("atomic_add", ascend_sim::Address{address}, value);
}
template <class T> T AtomicCas(T *address, T value1, T value2)
{
    return ascend_sim::ask<T>("atomic_cas", ascend_sim::Address{address}, value1, value2);
}

}  // namespace AscendC
