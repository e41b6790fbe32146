// The kinds of operand that many calls share.
#pragma once

#include "records.h"
#include "tensors.h"

namespace ascend_sim {

// How many lanes of each repeat are used, or two words with a bit for each lane.
class Mask {
public:
    template <class T, std::enable_if_t<std::is_convertible_v<T, int64_t>, int> = 0>
    Mask(T lanes) : lanes_(static_cast<int64_t>(lanes)) {}
    template <size_t Words> Mask(const uint64_t (&bits)[Words]) : bits_(bits), words_(Words < 2 ? Words : 2) {}
    template <class T, std::enable_if_t<std::is_pointer_v<T>, int> = 0> Mask(const T &bits) : bits_(bits) {}

    friend void encode(Writer &out, const Mask &mask)
    {
        if (mask.bits_) encode(out, list(mask.bits_, mask.words_));
        else out.integer(mask.lanes_);
    }

private:
    int64_t lanes_ = 0;
    const uint64_t *bits_ = nullptr;
    size_t words_ = 2;
};

// A number that keeps its type.
template <class T> struct Typed { T value; };
template <class T> void encode(Writer &out, const Typed<T> &number) { tagged(out, "typed", type_name<T>(), number.value); }

template <class T> using IfNumber = std::enable_if_t<std::is_convertible_v<T, double>, int>;

// For a template argument that has been left out.
struct Unstated {};
template <class Stated, class T>
using IfAgrees = std::enable_if_t<std::is_same_v<Stated, Unstated> || std::is_same_v<Stated, T>, int>;

// A number for tensors of T. Unless the call states T, as `Muls<half>` does, only some chips take
// another type. The chip is chosen at the launch, so it is the simulator that checks.
template <class Stated, class T, class Number> T scalar_for(const char *call, const Number &number)
{
    if constexpr (std::is_same_v<Stated, Unstated> && !std::is_same_v<Number, T>) {
        tell("scalar_of_other_type", call, Type<T>{}, Type<Number>{});
    }
    return static_cast<T>(number);
}

}  // namespace ascend_sim

namespace AscendC {

using BinaryDefaultType = ascend_sim::Unstated;
struct BinaryConfig { int8_t scalarTensorIndex = 1; };
inline constexpr BinaryConfig DEFAULT_BINARY_CONFIG;

}  // namespace AscendC
