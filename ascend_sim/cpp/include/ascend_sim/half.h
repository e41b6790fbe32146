// `half` and `bfloat16_t`. They are classes, because not every compiler has 16-bit floats.
#pragma once

#include "wire.h"

namespace ascend_sim {

uint16_t to_float16(double value, int fraction_bits);
float from_float16(uint16_t bits, int fraction_bits);

template <int FractionBits> class Float16 {
public:
    Float16() = default;
    // Written out, because g++ calls no hook when it passes a whole object to or from a function.
    Float16(const Float16 &other) : bits_(other.bits_) {}
    Float16 &operator=(const Float16 &other) { bits_ = other.bits_; return *this; }
    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    Float16(T value) : bits_(to_float16(static_cast<double>(value), FractionBits)) {}
    template <int Other> explicit Float16(Float16<Other> other) : Float16(static_cast<float>(other)) {}

    operator float() const { return from_float16(bits_, FractionBits); }
    Float16 operator-() const { return -static_cast<float>(*this); }

// With a float the result is a float, through the conversion above. Two halves give a half.
#define ASCEND_SIM_OPERATOR(op)                                                                 \
    template <class T, std::enable_if_t<std::is_same_v<T, Float16> || std::is_integral_v<T>, int> = 0> \
    Float16 operator op(T other) const { return float(*this) op float(other); }                 \
    template <class T> Float16 &operator op##=(T other) { return *this = Float16(*this op other); }
    ASCEND_SIM_OPERATOR(+)
    ASCEND_SIM_OPERATOR(-)
    ASCEND_SIM_OPERATOR(*)
    ASCEND_SIM_OPERATOR(/)
#undef ASCEND_SIM_OPERATOR

private:
    uint16_t bits_;
};

template <int FractionBits> void encode(Writer &out, Float16<FractionBits> value) { out.real(value); }
template <> constexpr const char *type_name<Float16<10>>() { return "float16"; }
template <> constexpr const char *type_name<Float16<7>>() { return "bfloat16"; }
template <> constexpr const char *type_name<const Float16<10>>() { return "float16"; }
template <> constexpr const char *type_name<const Float16<7>>() { return "bfloat16"; }

}  // namespace ascend_sim

using half = ascend_sim::Float16<10>;
using bfloat16_t = ascend_sim::Float16<7>;
