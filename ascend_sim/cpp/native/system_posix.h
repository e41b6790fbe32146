// All that the runtime needs of Linux or macOS. `system_windows.h` has the same names.
#pragma once

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

namespace ascend_sim {

[[noreturn]] void crashed(const char *cause, uintptr_t address);

static long read_some(intptr_t pipe, void *to, size_t size)
{
    long count;
    do count = read(pipe, to, size);
    while (count < 0 && errno == EINTR);
    return count;
}

static long write_some(intptr_t pipe, const void *from, size_t size)
{
    long count;
    do count = write(pipe, from, size);
    while (count < 0 && errno == EINTR);
    return count;
}

[[noreturn]] static void end_process() { _exit(EXIT_FAILURE); }

static char *reserve_addresses(size_t size)
{
    void *start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? nullptr : static_cast<char *>(start);
}

static bool make_usable(char *start, size_t size) { return !mprotect(start, size, PROT_READ | PROT_WRITE); }

class Semaphore {
public:
    void create()
    {
        pthread_mutex_init(&lock_, nullptr);
        pthread_cond_init(&changed_, nullptr);
    }

    void post()
    {
        pthread_mutex_lock(&lock_);
        posted_ = true;
        pthread_cond_signal(&changed_);
        pthread_mutex_unlock(&lock_);
    }

    void wait()
    {
        pthread_mutex_lock(&lock_);
        while (!posted_) pthread_cond_wait(&changed_, &lock_);
        posted_ = false;
        pthread_mutex_unlock(&lock_);
    }

private:
    pthread_mutex_t lock_;
    pthread_cond_t changed_;
    bool posted_;
};

template <void (*work)(void *)> static bool start_thread(void *state, size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread;
    return !pthread_create(&thread, &attributes, [](void *given) -> void * { work(given); return nullptr; }, state);
}

// A handler needs a stack of its own, as the fault may be that the thread's is full.
static void catch_crashes_in_this_thread()
{
    stack_t spare{};
    spare.ss_size = 1 << 18;
    spare.ss_sp = malloc(spare.ss_size);
    sigaltstack(&spare, nullptr);
}

static void catch_crashes()
{
    struct sigaction action{};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    action.sa_sigaction = [](int number, siginfo_t *info, void *) {
        bool memory = number == SIGSEGV || number == SIGBUS;
        crashed(memory ? "pointer" : number == SIGFPE ? "quotient" : "abort", reinterpret_cast<uintptr_t>(info->si_addr));
    };
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    for (int number : fatal) sigaction(number, &action, nullptr);
    signal(SIGINT, SIG_IGN);  // Python hears it too, and ends this process
}

}  // namespace ascend_sim
