// What the compiler's instrumentation calls. It is that of ThreadSanitizer, of coverage and of
// UndefinedBehaviorSanitizer, but none of their libraries is linked: these stand in their place.
#pragma once

namespace ascend_sim {

// A step of the budget is about a microsecond. Counting, and not timing, gives one result anywhere.
constexpr unsigned BASIC_BLOCKS_PER_STEP = 32, STEPS_PER_REPORT = 1 << 14;
constexpr size_t STACK_ALLOWED = STACK_BYTES / 2;

static __thread unsigned basic_blocks;
static __thread uintptr_t latest_access;

static void on_load(void *code, const void *pointer, size_t size, bool is_number)
{
    calls.latest = reinterpret_cast<uintptr_t>(code);
    latest_access = reinterpret_cast<uintptr_t>(pointer);
    before_load(latest_access, size, is_number && size <= 8);
}

static void on_store(void *code, const void *pointer, size_t size, bool is_number)
{
    finish_store();
    calls.latest = reinterpret_cast<uintptr_t>(code);
    latest_access = reinterpret_cast<uintptr_t>(pointer);
    before_store(latest_access, size, is_number && size <= 8);
}

static void report_steps()
{
    Harmless harmless;
    basic_blocks = 0;
    if (own_task) ask_bytes("spend", STEPS_PER_REPORT);
}

}  // namespace ascend_sim

using namespace ascend_sim;

#define HOOK extern "C" __attribute__((noinline))
#define CALLER __builtin_return_address(0)

HOOK void __tsan_init() {}

HOOK void __tsan_func_entry(void *returns_to)
{
    finish_store();
    calls.latest = reinterpret_cast<uintptr_t>(CALLER);
    calls.returns[calls.depth++ % CALLS_KEPT] = reinterpret_cast<uintptr_t>(returns_to);
    uintptr_t here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (own_task && own_task != &host && calls.base - here > STACK_ALLOWED) crashed("stack", 0);
}

HOOK void __tsan_func_exit()
{
    finish_store();
    calls.latest = calls.returns[--calls.depth % CALLS_KEPT];
}

HOOK void __sanitizer_cov_trace_pc()
{
    finish_store();
    calls.latest = reinterpret_cast<uintptr_t>(CALLER);
    if (++basic_blocks == BASIC_BLOCKS_PER_STEP * STEPS_PER_REPORT) report_steps();
}

// "Unaligned" means that the type promises no more, as in a packed struct.
#define ACCESS_HOOKS(size)                                                                     \
    HOOK void __tsan_read##size(void *at) { on_load(CALLER, at, size, true); }                 \
    HOOK void __tsan_write##size(void *at) { on_store(CALLER, at, size, true); }               \
    HOOK void __tsan_unaligned_read##size(void *at) { on_load(CALLER, at, size, false); }      \
    HOOK void __tsan_unaligned_write##size(void *at) { on_store(CALLER, at, size, false); }
ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)
HOOK void __tsan_read_range(void *at, size_t size) { on_load(CALLER, at, size, false); }
HOOK void __tsan_write_range(void *at, size_t size) { on_store(CALLER, at, size, false); }
HOOK void __tsan_vptr_read(void **) {}
HOOK void __tsan_vptr_update(void **, void *) {}

static void *move_bytes(void *code, void *to, const void *from, size_t size)
{
    finish_store();
    if (!size) return to;
    on_load(code, from, size, false);
    on_store(code, to, size, false);
    memmove(to, from, size);
    finish_store();
    return to;
}

HOOK void *__tsan_memcpy(void *to, const void *from, size_t size) { return move_bytes(CALLER, to, from, size); }
HOOK void *__tsan_memmove(void *to, const void *from, size_t size) { return move_bytes(CALLER, to, from, size); }
HOOK void *__tsan_memset(void *to, int value, size_t size)
{
    if (size) on_store(CALLER, to, size, false);
    memset(to, value, size);
    finish_store();
    return to;
}

// Host code reaches these through std::atomic and std::shared_ptr. The last arguments are orders.
#define ATOMIC_HOOK(bits, name, builtin) \
    HOOK uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value, int) { return builtin(at, value, __ATOMIC_SEQ_CST); }
#define ATOMIC_HOOKS(bits, T)                                                                           \
    ATOMIC_HOOK(bits, exchange, __atomic_exchange_n)                                                    \
    ATOMIC_HOOK(bits, fetch_add, __atomic_fetch_add)                                                    \
    ATOMIC_HOOK(bits, fetch_sub, __atomic_fetch_sub)                                                    \
    ATOMIC_HOOK(bits, fetch_and, __atomic_fetch_and)                                                    \
    ATOMIC_HOOK(bits, fetch_or, __atomic_fetch_or)                                                      \
    ATOMIC_HOOK(bits, fetch_xor, __atomic_fetch_xor)                                                    \
    HOOK T __tsan_atomic##bits##_load(T *at, int) { return __atomic_load_n(at, __ATOMIC_SEQ_CST); }     \
    HOOK void __tsan_atomic##bits##_store(T *at, T value, int) { __atomic_store_n(at, value, __ATOMIC_SEQ_CST); } \
    HOOK T __tsan_atomic##bits##_compare_exchange_val(T *at, T old, T value, int, int) { return __sync_val_compare_and_swap(at, old, value); } \
    HOOK int __tsan_atomic##bits##_compare_exchange_strong(T *at, T *old, T value, int, int)            \
    {                                                                                                   \
        return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);  \
    }                                                                                                   \
    HOOK int __tsan_atomic##bits##_compare_exchange_weak(T *at, T *old, T value, int, int) { return __tsan_atomic##bits##_compare_exchange_strong(at, old, value, 0, 0); }
ATOMIC_HOOKS(8, uint8_t)
ATOMIC_HOOKS(16, uint16_t)
ATOMIC_HOOKS(32, uint32_t)
ATOMIC_HOOKS(64, uint64_t)
HOOK void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
HOOK void __tsan_atomic_signal_fence(int) {}
