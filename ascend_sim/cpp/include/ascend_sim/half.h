// `half` and `bfloat16_t`. They are classes, because not every compiler has 16-bit floats.
#pragma once

#include "wire.h"

namespace ascend_sim {

constexpr double power_of_two(int exponent)
{
    double result = 1, factor = exponent < 0 ? 0.5 : 2;
    for (int left = exponent < 0 ? -exponent : exponent; left; left /= 2, factor *= factor) {
        if (left % 2) result *= factor;
    }
    return result;
}

constexpr int bias_of(int fraction_bits) { return (1 << (14 - fraction_bits)) - 1; }

// To the nearest, ties to even. It calls no library, so that a half can be a constant.
constexpr uint16_t rounded_to_bits(double value, int fraction_bits)
{
    const int bias = bias_of(fraction_bits), infinity = (2 * bias + 1) << fraction_bits;
    const int sign = __builtin_copysign(1.0, value) < 0 ? 0x8000 : 0;
    double size = sign ? -value : value;
    if (value != value) return sign | infinity | 1 << (fraction_bits - 1);
    if (size >= power_of_two(bias + 1)) return sign | infinity;
    int exponent = 0;
    for (; size >= 2; size /= 2) exponent++;
    for (; size < 1 && exponent > 1 - bias; size *= 2) exponent--;
    size *= 1 << fraction_bits;
    int fraction = static_cast<int>(size);
    fraction += size - fraction > 0.5 || (size - fraction == 0.5 && fraction % 2);
    // The leading 1 of the fraction adds to the exponent, and so does a carry from rounding.
    return sign | (((exponent + bias - 1) << fraction_bits) + fraction);
}

constexpr float value_of_bits(uint16_t bits, int fraction_bits)
{
    const int bias = bias_of(fraction_bits), one = 1 << fraction_bits;
    const int exponent = (bits & 0x7FFF) >> fraction_bits, fraction = bits & (one - 1);
    double size = exponent == 2 * bias + 1 ? (fraction ? __builtin_nan("") : __builtin_inf())
                  : exponent               ? (one + fraction) * power_of_two(exponent - bias - fraction_bits)
                                           : fraction * power_of_two(1 - bias - fraction_bits);
    return static_cast<float>(bits & 0x8000 ? -size : size);
}

// The same two, compiled without the hooks.
uint16_t to_float16(double value, int fraction_bits);
float from_float16(uint16_t bits, int fraction_bits);

}  // namespace ascend_sim

// Apart from the rest, or a call with a half among its arguments would find the simulator's names.
namespace ascend_sim_floats {

template <class Self, class A, class B>
constexpr bool gives = std::is_same_v<A, Self> && (std::is_same_v<B, Self> || std::is_integral_v<B>);

template <class Self, int FractionBits> class Float16 {
public:
    Float16() = default;
    // Written out, because g++ calls no hook when it passes a whole object to or from a function.
    constexpr Float16(const Float16 &other) : bits_(other.bits_) {}
    constexpr Float16 &operator=(const Float16 &other) { bits_ = other.bits_; return *this; }
    template <class T, std::enable_if_t<std::is_convertible_v<T, double> && !std::is_class_v<T>, int> = 0>
    constexpr Float16(T value) : bits_(rounded(static_cast<double>(value))) {}
    template <class Other, int Bits, std::enable_if_t<Bits != FractionBits, int> = 0>
    constexpr explicit Float16(const Float16<Other, Bits> &other) : Float16(static_cast<float>(other)) {}

    constexpr operator float() const
    {
        if (__builtin_is_constant_evaluated()) return ascend_sim::value_of_bits(bits_, FractionBits);
        return ascend_sim::from_float16(bits_, FractionBits);
    }

    constexpr Self operator+() const { return static_cast<float>(*this); }
    constexpr Self operator-() const { return -static_cast<float>(*this); }
    constexpr Self &operator++() { return *this += 1; }
    constexpr Self &operator--() { return *this -= 1; }
    constexpr Self operator++(int) { Self old = +*this; return ++*this, old; }
    constexpr Self operator--(int) { Self old = +*this; return --*this, old; }

// With a float the result is a float, through the conversion above. With an integer it is a half.
#define ASCEND_SIM_OPERATOR(op)                                                                                          \
    template <class A, class B, std::enable_if_t<gives<Self, A, B> || gives<Self, B, A>, int> = 0>                       \
    friend constexpr Self operator op(const A &left, const B &right) { return float(Self(left)) op float(Self(right)); } \
    template <class T> constexpr Self &operator op##=(const T &other) { return self() = Self(self() op other); }
    ASCEND_SIM_OPERATOR(+)
    ASCEND_SIM_OPERATOR(-)
    ASCEND_SIM_OPERATOR(*)
    ASCEND_SIM_OPERATOR(/)
#undef ASCEND_SIM_OPERATOR

    friend void encode(ascend_sim::Writer &out, const Self &value) { out.real(value); }

private:
    constexpr Self &self() { return static_cast<Self &>(*this); }

    static constexpr uint16_t rounded(double value)
    {
        if (__builtin_is_constant_evaluated()) return ascend_sim::rounded_to_bits(value, FractionBits);
        return ascend_sim::to_float16(value, FractionBits);
    }

    uint16_t bits_;
};

}  // namespace ascend_sim_floats

#define ASCEND_SIM_FLOAT16(Name, fraction_bits, python_name)                                   \
    struct Name : ascend_sim_floats::Float16<Name, fraction_bits> { using Float16::Float16; }; \
    template <> constexpr const char *ascend_sim::type_name<Name>() { return python_name; }    \
    template <> constexpr const char *ascend_sim::type_name<const Name>() { return python_name; }
ASCEND_SIM_FLOAT16(half, 10, "float16")
ASCEND_SIM_FLOAT16(bfloat16_t, 7, "bfloat16")
#undef ASCEND_SIM_FLOAT16
