// Conversions of the two 16-bit floats, for code that runs. `half.h` has the arithmetic.
#pragma once

namespace ascend_sim {

uint16_t to_float16(double value, int fraction_bits) { return rounded_to_bits(value, fraction_bits); }
float from_float16(uint16_t bits, int fraction_bits) { return value_of_bits(bits, fraction_bits); }

}  // namespace ascend_sim
