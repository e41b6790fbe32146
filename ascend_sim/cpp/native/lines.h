// Where the learner's code is: the calls now running, and the table from code addresses to lines.
#pragma once

// `line_table.py` appends these to the assembly. An entry holds from its address to the next one's.
struct LineEntry { uintptr_t address, position; };  // position 0 is not the learner's
extern "C" LineEntry ascend_sim_lines[];
extern "C" const uintptr_t ascend_sim_line_count;

namespace ascend_sim {

constexpr unsigned CALLS_KEPT = 256;  // the innermost, if recursion goes deeper

struct CallStack {
    uintptr_t returns[CALLS_KEPT];
    unsigned depth;
    uintptr_t latest;  // the code that called a hook last
    uintptr_t base;    // the address at which this thread's stack starts
};
static __thread CallStack calls;

static void sort_lines()
{
    qsort(ascend_sim_lines, ascend_sim_line_count, sizeof(LineEntry), [](const void *one, const void *other) {
        const LineEntry &a = *static_cast<const LineEntry *>(one), &b = *static_cast<const LineEntry *>(other);
        // One function may start where another ends.
        if (a.address == b.address) return (a.position > b.position) - (a.position < b.position);
        return a.address < b.address ? -1 : 1;
    });
}

// Of the call that returns to this address.
static uintptr_t position_before(uintptr_t address)
{
    size_t low = 0, high = ascend_sim_line_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ascend_sim_lines[middle].address < address) low = middle + 1;
        else high = middle;
    }
    return low ? ascend_sim_lines[low - 1].position : 0;
}

}  // namespace ascend_sim
