// The copies that check their destination's size, with which host code often saves tiling data.
#pragma once

#include <string.h>

using errno_t = int;
constexpr errno_t EOK = 0;

namespace ascend_sim {

constexpr errno_t TOO_LONG = 34;

inline errno_t checked_copy(void *dest, size_t destMax, const void *src, size_t count)
{
    return count > destMax ? TOO_LONG : (memmove(dest, src, count), EOK);
}

inline errno_t checked_fill(void *dest, size_t destMax, int c, size_t count)
{
    return count > destMax ? TOO_LONG : (memset(dest, c, count), EOK);
}

}  // namespace ascend_sim

// Macros, because the C libraries of Windows and macOS declare some of these.
#define memcpy_s ascend_sim::checked_copy
#define memmove_s ascend_sim::checked_copy
#define memset_s ascend_sim::checked_fill
