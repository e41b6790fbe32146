// The kinds of operand that many calls share.
#pragma once

#include "half.h"
#include "records.h"
#include "tensors.h"

namespace ascend_sim {

// A count, a number of repeats or a stride. No real one has more than 32 bits. A narrower one loses
// its high bits in the kernel language, which also reports that. One of 2^31 or more is never
// right, and has come from a negative number, so it is shown as that.
using Amount = int32_t;

// How many lanes of each repeat are used, or two words with a bit for each lane.
class Mask {
public:
    template <class T, std::enable_if_t<std::is_convertible_v<T, int64_t>, int> = 0>
    Mask(T lanes) : lanes_(static_cast<int64_t>(lanes)) {}
    Mask(const uint64_t *bits) : bits_(bits) {}

    friend void encode(Writer &out, const Mask &mask)
    {
        if (mask.bits_) encode(out, list(mask.bits_, 2));
        else out.integer(mask.lanes_);
    }

private:
    int64_t lanes_ = 0;
    const uint64_t *bits_ = nullptr;
};

// A parameter of this type takes no part in deciding T.
template <class T> using Given = typename std::enable_if<true, T>::type;

}  // namespace ascend_sim
