// Conversions of the two 16-bit floats. They round to the nearest, ties to even.
#pragma once

namespace ascend_sim {

uint16_t to_float16(double value, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1, infinity = (2 * bias + 1) << fraction_bits;
    const int sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value)) return sign | infinity | 1 << (fraction_bits - 1);
    if (fabs(value) >= ldexp(1.0, bias + 1)) return sign | infinity;
    int exponent = value == 0 ? -bias : ilogb(value);
    if (exponent < 1 - bias) exponent = 1 - bias;
    // The leading 1 of the fraction adds to the exponent, and so does a carry from rounding.
    int fraction = static_cast<int>(nearbyint(ldexp(fabs(value), fraction_bits - exponent)));
    return sign | (((exponent + bias - 1) << fraction_bits) + fraction);
}

float from_float16(uint16_t bits, int fraction_bits)
{
    const int bias = (1 << (14 - fraction_bits)) - 1, one = 1 << fraction_bits;
    const int exponent = (bits & 0x7FFF) >> fraction_bits, fraction = bits & (one - 1);
    double size = exponent == 2 * bias + 1 ? (fraction ? NAN : INFINITY)
                  : exponent               ? ldexp(one + fraction, exponent - bias - fraction_bits)
                                           : ldexp(fraction, 1 - bias - fraction_bits);
    return static_cast<float>(bits & 0x8000 ? -size : size);
}

}  // namespace ascend_sim
