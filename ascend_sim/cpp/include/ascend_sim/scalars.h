// Functions of numbers and of types. They need no header of C++'s library that is slow to compile.
#pragma once

#include <cfloat>
#include <climits>

#include "enums.h"
#include "half.h"

using float16_t = half;
using float32_t = float;

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

namespace ascend_sim {
template <size_t count, class... T> constexpr bool are_numbers = sizeof...(T) == count && (std::is_convertible_v<T, double> && ...);
template <size_t count, class... T> using IfNumbers = std::enable_if_t<are_numbers<count, T...>, int>;

// Of two numbers, in the type of their sum. Plain ?: cannot choose between a half and another type.
template <class A, class B> constexpr auto either(bool second, A a, B b)
{
    using Common = std::conditional_t<std::is_same_v<A, B>, A, decltype(a + b)>;
    return second ? Common(b) : Common(a);
}
}  // namespace ascend_sim

// The real compiler has these four built in. A pack is the least special of templates, so any
// other function of the same name is preferred, whether the learner's or the library's.
template <class A, class... B, ascend_sim::IfNumbers<2, A, B...> = 0> constexpr auto min(A a, B... b) { return (ascend_sim::either(b < a, a, b), ...); }
template <class A, class... B, ascend_sim::IfNumbers<2, A, B...> = 0> constexpr auto max(A a, B... b) { return (ascend_sim::either(a < b, a, b), ...); }
template <class... T, ascend_sim::IfNumbers<1, T...> = 0> constexpr auto abs(T... x) { return ((x <= 0 ? 0 - x : +x), ...); }
template <class... T, ascend_sim::IfNumbers<1, T...> = 0> auto sqrt(T... x)
{
    return (std::conditional_t<std::is_integral_v<T>, double, T>(__builtin_sqrt(x)), ...);
}

namespace AscendC {

template <class T, class U> using IsSameType = std::is_same<T, U>;
template <bool condition, class T, class U> using Conditional = std::conditional<condition, T, U>;
template <class T, class... Types> constexpr bool SupportType() { return (std::is_same_v<T, Types> || ...); }

namespace Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_volatile, std::add_volatile_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_pointer, std::add_pointer_t, std::remove_pointer, std::remove_pointer_t;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_volatile, std::remove_volatile_t;
using std::remove_reference, std::remove_reference_t, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::integral_constant, std::bool_constant, std::true_type, std::false_type;
using std::integer_sequence, std::index_sequence, std::make_integer_sequence, std::make_index_sequence;
using std::is_array, std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v, std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v;
using std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_void, std::is_void_v;
using ::abs, ::max, ::min, ::sqrt;

template <class T, class... Types> constexpr bool is_one_of_v = SupportType<T, Types...>();
template <class T> constexpr bool is_floating_point_v = is_one_of_v<remove_cv_t<T>, float, double, long double, half, bfloat16_t>;
template <class T> using is_floating_point = bool_constant<is_floating_point_v<T>>;

}  // namespace Std

constexpr int32_t CeilDivision(int32_t num1, int32_t num2) { return num2 ? (num1 + num2 - 1) / num2 : 0; }
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }

template <int countValue> int64_t GetBitCount(uint64_t valueIn) { return __builtin_popcountll(countValue ? valueIn : ~valueIn); }
template <int countValue> int64_t GetSFFValue(uint64_t valueIn) { return __builtin_ffsll(countValue ? valueIn : ~valueIn) - 1; }
inline int64_t CountLeadingZero(uint64_t valueIn) { return valueIn ? __builtin_clzll(valueIn) : 64; }
inline int64_t CountBitsCntSameAsSignBit(int64_t valueIn) { return valueIn == 0 || valueIn == -1 ? -1 : __builtin_clrsbll(valueIn); }

constexpr float Cast(const bfloat16_t &bVal) { return bVal; }
constexpr bfloat16_t Cast(const float &fVal) { return fVal; }
template <class T, class U, RoundMode roundMode> U Cast(T valueIn)
{
    static_assert(std::is_same_v<T, float> && SupportType<U, half, int32_t>(), "a scalar is cast from float, to half or to int32_t");
    return ascend_sim::ask<U>("scalar_cast", valueIn, ascend_sim::Type<U>{}, roundMode);
}

// The same by their older names.
template <int countValue> int64_t ScalarGetCountOfValue(uint64_t valueIn) { return GetBitCount<countValue>(valueIn); }
template <int countValue> int64_t ScalarGetSFFValue(uint64_t valueIn) { return GetSFFValue<countValue>(valueIn); }
inline int64_t ScalarCountLeadingZero(uint64_t valueIn) { return CountLeadingZero(valueIn); }
constexpr float ToFloat(const bfloat16_t &bVal) { return Cast(bVal); }
constexpr bfloat16_t ToBfloat16(const float &fVal) { return Cast(fVal); }
template <class T, class U, RoundMode roundMode> U ScalarCast(T valueIn) { return Cast<T, U, roundMode>(valueIn); }

}  // namespace AscendC
