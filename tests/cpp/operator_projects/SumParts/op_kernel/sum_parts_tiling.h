#pragma once
#include <cstdint>

namespace sums {
struct Cuts { uint32_t parts; int64_t starts[5]; };
}
