// printf and assertions.
#pragma once

#include <cassert>
#include <cstdio>

#include "wire.h"

namespace ascend_sim {

void print_on_host(const char *format, ...);
[[noreturn]] void fail_assertion(Writer call);

// What printf makes of a value: a pointer other than a string is its address.
template <class T> auto printable(const T &value)
{
    if constexpr (std::is_convertible_v<T, const char *>) return static_cast<const char *>(value);
    else if constexpr (std::is_pointer_v<std::decay_t<T>>) return reinterpret_cast<uintptr_t>(value);
    else if constexpr (std::is_class_v<T>) return static_cast<float>(value);
    else return +value;
}

template <class... Args> int PRINTF(const char *format, const Args &...args)
{
    if (in_kernel()) tell("printf", format, printable(args)...);
    else print_on_host(format, printable(args)...);
    return 0;
}

template <class... Args> void check(const char *condition, bool holds, const Args &...message)
{
    if (!holds) fail_assertion(written("assertion", condition, printable(message)...));
}
template <class T, class... Args> void check(const char *condition, const T &holds, const Args &...message)
{
    check(condition, static_cast<bool>(holds), message...);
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
#define assert(...) ascend_sim_check(ASCEND_SIM_FIRST(__VA_ARGS__, ), __VA_ARGS__)
#define ascendc_assert assert
#define ASSERT(...) +(assert(__VA_ARGS__), ascend_sim::Asserted{})

template <class... Args> void ascend_sim_check(const Args &...args) { ascend_sim::check(args...); }
using ascend_sim::PRINTF;
namespace AscendC { using ascend_sim::PRINTF; using ::ascend_sim_check; }
namespace std { using ascend_sim::PRINTF; }
