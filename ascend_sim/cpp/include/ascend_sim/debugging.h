// printf, dumps and assertions.
#pragma once

#include <cassert>
#include <cstdio>

#include "tensors.h"

namespace ascend_sim {

void print_on_host(const char *format, ...);
[[noreturn]] void fail_assertion(Writer call);

// What printf makes of a value: a pointer other than a string is its address.
template <class T> auto printable(const T &value)
{
    if constexpr (std::is_convertible_v<T, const char *>) return static_cast<const char *>(value);
    else if constexpr (std::is_pointer_v<std::decay_t<T>>) return reinterpret_cast<uintptr_t>(value);
    else if constexpr (std::is_class_v<T>) return static_cast<float>(value);
    else if constexpr (std::is_enum_v<T>) return +static_cast<std::underlying_type_t<T>>(value);
    else return +value;
}

template <class... Args> int PRINTF(const char *format, const Args &...args)
{
    if (in_kernel()) tell("printf", format, printable(args)...);
    else print_on_host(format, printable(args)...);
    return 0;
}

// The real ASSERT expands to nothing, so published code has `a = b ASSERT(...);`, with one semicolon.
struct Asserted {
    void operator+() const {}
    template <class T> friend T operator+(T value, Asserted) { return value; }
};

}  // namespace ascend_sim

// Macros, so that the C library's own functions are replaced however they are spelled.
#define printf(...) PRINTF(__VA_ARGS__)
#undef assert
#define ASCEND_SIM_FIRST(first, ...) #first
#define ascendc_assert(...) ascend_sim_check(ASCEND_SIM_FIRST(__VA_ARGS__, ), __VA_ARGS__)
#define assert ascendc_assert
#define ASSERT(...) +(ascendc_assert(__VA_ARGS__), ascend_sim::Asserted{})
// What follows the condition is a statement that writes a log.
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
#define KERNEL_LOG(...)

template <class T, class... Args>
constexpr void ascend_sim_check(const char *condition, const T &holds, const Args &...message)
{
    if (!holds) ascend_sim::fail_assertion(ascend_sim::written("assertion", condition, ascend_sim::printable(message)...));
}

using ascend_sim::PRINTF;
namespace std { using ascend_sim::PRINTF; }

namespace AscendC {

using ascend_sim::PRINTF;
using ::ascend_sim_check;

inline void Trap() { ascend_sim_check("Trap()", false); }

#define ASCEND_SIM_DUMPS(Tensor)                                                                                              \
    template <class T> void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize)                             \
    {                                                                                                                         \
        ascend_sim::tell("dump", tensor, desc, dumpSize);                                                                     \
    }                                                                                                                         \
    template <class T> void DumpTensor(const Tensor<T> &tensor, uint32_t desc, uint32_t dumpSize, const ShapeInfo &shapeInfo) \
    {                                                                                                                         \
        ascend_sim::tell("dump", tensor, desc, dumpSize, ascend_sim::list(shapeInfo.shape, shapeInfo.shapeDim));              \
    }                                                                                                                         \
    template <class T> void DumpAccChkPoint(const Tensor<T> &tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize)    \
    {                                                                                                                         \
        DumpTensor(tensor[countOff], index, dumpSize);                                                                        \
    }
ASCEND_SIM_DUMPS(LocalTensor)
ASCEND_SIM_DUMPS(GlobalTensor)
#undef ASCEND_SIM_DUMPS

}  // namespace AscendC
