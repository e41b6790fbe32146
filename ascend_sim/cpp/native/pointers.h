// Loads and stores through raw pointers to GM and UB.
//
// Each array has a window of real addresses, which works as a mailbox. Just before a load, its hook
// puts the simulator's value there. Just after a store, the next hook collects the value.
#pragma once

namespace ascend_sim {

// Unused addresses on each side tell which array a pointer has left. Some systems allow only few.
constexpr size_t MARGINS[] = {size_t{1} << 35, size_t{1} << 22};

struct Window { uintptr_t low, start, stop, high; };
static Buffer windows;
static uintptr_t lowest = UINTPTR_MAX, highest;

struct PendingStore { uintptr_t address; size_t size; uintptr_t code; };
static __thread PendingStore pending;

void *reserve_window(size_t size)
{
    size = (size / LINE_BYTES + 1) * LINE_BYTES;
    for (size_t margin : MARGINS) {
        // UB's starts at a round address, as a kernel may keep only 32 bits of an address there.
        size_t spare = windows.size ? 0 : margin;
        char *reserved = size < SIZE_MAX / 2 ? reserve_addresses(size + 2 * margin + spare) : nullptr;
        if (reserved && spare) reserved += -reinterpret_cast<uintptr_t>(reserved) % spare;
        if (!reserved || !make_usable(reserved + margin, size)) continue;
        uintptr_t low = reinterpret_cast<uintptr_t>(reserved);
        Window window{low, low + margin, low + margin + size, low + size + 2 * margin};
        windows.append(&window, sizeof window);
        if (window.low < lowest) lowest = window.low;
        if (window.high > highest) highest = window.high;
        tell("window", window.start, margin);
        return reserved + margin;
    }
    crashed("resources", 0);
}

static const Window *window_of(uintptr_t address)
{
    if (address < lowest || address >= highest) return nullptr;
    const Window *all = reinterpret_cast<const Window *>(windows.data);
    for (size_t i = 0; i < windows.size / sizeof(Window); i++) {
        if (all[i].low <= address && address < all[i].high) return all + i;
    }
    return nullptr;
}

// The first window is UB's.
static bool is_in_ub(uintptr_t address) { return window_of(address) == reinterpret_cast<Window *>(windows.data); }

// A struct goes in pieces that its address allows. A misaligned number stays whole, and is refused.
static size_t first_piece(uintptr_t address, size_t size, bool is_number)
{
    size_t piece = is_number ? size : 8;
    while (!is_number && (piece > size || address % piece)) piece /= 2;
    return piece;
}

static void load_into_window(uintptr_t address, size_t size, bool is_number)
{
    for (size_t piece; size; address += piece, size -= piece) {
        piece = first_piece(address, size, is_number);
        unsigned char value[8];
        load(written("load_raw", address, piece), address, value, piece);
        const Window *window = window_of(address);
        // The simulator will refuse any other, but may not have been asked yet.
        if (window->start <= address && address + piece <= window->stop) memcpy(reinterpret_cast<void *>(address), value, piece);
    }
}

static void store_from_window(uintptr_t address, size_t size)
{
    // Another block may use the window while this one's calls are on their way.
    unsigned char few[8], *values = size <= sizeof few ? few : static_cast<unsigned char *>(malloc(size));
    memcpy(values, reinterpret_cast<void *>(address), size);
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = first_piece(address + done, size - done, false);
        unsigned long long bits = 0;
        memcpy(&bits, values + done, piece);
        store(written("store_raw", address + done, piece, bits), address + done, &bits, piece);
    }
    if (values != few) free(values);
}

static void finish_store()
{
    if (!pending.size) return;
    PendingStore done = pending;
    pending.size = 0;
    uintptr_t latest = calls.latest;
    calls.latest = done.code;
    store_from_window(done.address, done.size);
    calls.latest = latest;
}

static void before_load(uintptr_t address, size_t size, bool is_number)
{
    if (!window_of(address)) return;
    if (pending.size) {
        // To copy a struct, g++ calls the hook of the store, then that of the load, and then copies.
        uintptr_t position = position_before(pending.code);
        bool overlaps = address < pending.address + pending.size && pending.address < address + size;
        if (position == position_before(calls.latest) && (position || !overlaps)) {
            PendingStore waiting = pending;
            pending.size = 0;
            load_into_window(address, size, is_number);
            pending = waiting;
            return;
        }
    }
    load_into_window(address, size, is_number);
}

static void before_store(uintptr_t address, size_t size, bool is_number)
{
    finish_store();
    const Window *window = window_of(address);
    if (!window) return;
    bool is_outside = address < window->start || address + size > window->stop;
    if (is_outside || !in_kernel() || (is_number && address % size)) {
        // It is never answered: the simulator refuses it.
        size_t piece = first_piece(address, size, is_number);
        ask_bytes("store_raw", address < window->start || size == piece ? address : address + size - piece, piece, 0);
    }
    pending = {address, size, calls.latest};
}

}  // namespace ascend_sim
