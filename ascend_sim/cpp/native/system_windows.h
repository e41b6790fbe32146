// All that the runtime needs of Windows. `system_posix.h` has the same names.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <signal.h>
#include <windows.h>

namespace ascend_sim {

[[noreturn]] void crashed(const char *cause, uintptr_t address);

constexpr size_t LARGEST_TRANSFER = 1 << 30;

static long read_some(intptr_t pipe, void *to, size_t size)
{
    DWORD count = 0;
    ReadFile(reinterpret_cast<HANDLE>(pipe), to, size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER, &count, nullptr);
    return count;
}

static long write_some(intptr_t pipe, const void *from, size_t size)
{
    DWORD count = 0;
    WriteFile(reinterpret_cast<HANDLE>(pipe), from, size < LARGEST_TRANSFER ? size : LARGEST_TRANSFER, &count, nullptr);
    return count;
}

[[noreturn]] static void end_process()
{
    TerminateProcess(GetCurrentProcess(), EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

static char *reserve_addresses(size_t size)
{
    return static_cast<char *>(VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_NOACCESS));
}

static bool make_usable(char *start, size_t size) { return VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE); }

class Semaphore {
public:
    void create() { event_ = CreateEventW(nullptr, FALSE, FALSE, nullptr); }
    void post() { SetEvent(event_); }
    void wait() { WaitForSingleObject(event_, INFINITE); }

private:
    HANDLE event_;
};

template <void (*work)(void *)> static bool start_thread(void *state, size_t stack_bytes)
{
    auto start = [](void *given) -> DWORD { work(given); return 0; };
    return CreateThread(nullptr, stack_bytes, start, state, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
}

// A handler needs some stack, even if the fault is that there is none left.
static void catch_crashes_in_this_thread()
{
    ULONG spare = 1 << 16;
    SetThreadStackGuarantee(&spare);
}

static void catch_crashes()
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    AddVectoredExceptionHandler(1, [](EXCEPTION_POINTERS *fault) -> LONG {
        switch (fault->ExceptionRecord->ExceptionCode) {
        case EXCEPTION_ACCESS_VIOLATION: {
            uintptr_t address = fault->ExceptionRecord->ExceptionInformation[1];
            crashed("pointer", address == UINTPTR_MAX ? 0 : address);  // for one that no memory could have
        }
        case EXCEPTION_STACK_OVERFLOW: crashed("stack", 0);
        case EXCEPTION_INT_DIVIDE_BY_ZERO:
        case EXCEPTION_INT_OVERFLOW: crashed("quotient", 0);
        case EXCEPTION_ILLEGAL_INSTRUCTION:
        case EXCEPTION_BREAKPOINT: crashed("abort", 0);
        }
        return EXCEPTION_CONTINUE_SEARCH;
    });
    signal(SIGABRT, [](int) { crashed("abort", 0); });
    signal(SIGINT, SIG_IGN);  // Python hears it too, and ends this process
}

}  // namespace ascend_sim
