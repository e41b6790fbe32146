// The little of C++'s library that `new`, `std::vector`, `std::map` and virtual functions need.
// With it, ziglang need not build the whole library for them. `zig.py` lists the same names.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <new>
#include <__verbose_abort>

// A source may have its own.
#define REPLACEABLE __attribute__((weak))

REPLACEABLE void *operator new(size_t size)
{
    void *memory = malloc(size ? size : 1);
    if (!memory) abort();
    return memory;
}
REPLACEABLE void *operator new[](size_t size) { return operator new(size); }
REPLACEABLE void operator delete(void *memory) noexcept { free(memory); }
REPLACEABLE void operator delete[](void *memory) noexcept { operator delete(memory); }
REPLACEABLE void operator delete(void *memory, size_t) noexcept { operator delete(memory); }
REPLACEABLE void operator delete[](void *memory, size_t) noexcept { operator delete[](memory); }

// No aligned allocation is the same on every system. The true start is kept just before the block.
REPLACEABLE void *operator new(size_t size, std::align_val_t alignment)
{
    size_t step = static_cast<size_t>(alignment) < sizeof(void *) ? sizeof(void *) : static_cast<size_t>(alignment);
    if (size > SIZE_MAX - step) abort();
    void *memory = operator new(size + step);
    void **block = reinterpret_cast<void **>((reinterpret_cast<uintptr_t>(memory) / step + 1) * step);
    block[-1] = memory;
    return block;
}
REPLACEABLE void *operator new[](size_t size, std::align_val_t alignment) { return operator new(size, alignment); }
REPLACEABLE void operator delete(void *block, std::align_val_t) noexcept { if (block) operator delete(static_cast<void **>(block)[-1]); }
REPLACEABLE void operator delete[](void *block, std::align_val_t alignment) noexcept { operator delete(block, alignment); }
REPLACEABLE void operator delete(void *block, size_t, std::align_val_t alignment) noexcept { operator delete(block, alignment); }
REPLACEABLE void operator delete[](void *block, size_t, std::align_val_t alignment) noexcept { operator delete(block, alignment); }

extern "C" void __cxa_pure_virtual() { abort(); }

// What the headers call in place of `throw`.
void std::__libcpp_verbose_abort(const char *format, ...) noexcept
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    abort();
}
