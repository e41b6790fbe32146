// Copies between GM and UB, and the atomic modes of those to GM.
#pragma once

#include "operands.h"

namespace AscendC {

#define ASCEND_SIM_COPY(Dst, Src)                                                                   \
    template <class T> void DataCopy(const Dst<T> &dst, const Src<T> &src, ascend_sim::Amount count) \
    {                                                                                               \
        ascend_sim::tell("data_copy", dst, src, count);                                             \
    }                                                                                               \
    template <class T> void DataCopy(const Dst<T> &dst, const Src<T> &src, const DataCopyParams &repeatParams) \
    {                                                                                               \
        ascend_sim::tell("data_copy", dst, src, repeatParams);                                      \
    }
ASCEND_SIM_COPY(LocalTensor, GlobalTensor)
ASCEND_SIM_COPY(GlobalTensor, LocalTensor)
ASCEND_SIM_COPY(LocalTensor, LocalTensor)
#undef ASCEND_SIM_COPY

template <class T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &dataCopyParams,
                 const DataCopyPadExtParams<T> &padParams)
{
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams, padParams);
}
template <class T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &dataCopyParams,
                 const DataCopyPadParams &padParams)
{
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams, padParams);
}
template <class T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &dataCopyParams)
{
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams);
}
template <class T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &dataCopyParams)
{
    ascend_sim::tell("data_copy_pad", dst, src, dataCopyParams);
}

template <class T> void SetAtomicAdd() { ascend_sim::tell("set_atomic_add", ascend_sim::Type<T>{}); }
template <class T> void SetAtomicMax() { ascend_sim::tell("set_atomic_max", ascend_sim::Type<T>{}); }
template <class T> void SetAtomicMin() { ascend_sim::tell("set_atomic_min", ascend_sim::Type<T>{}); }
inline void DisableDmaAtomic() { ascend_sim::tell("set_atomic_none"); }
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
