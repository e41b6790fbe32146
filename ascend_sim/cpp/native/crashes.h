// What would kill the process is first told to Python, with the learner's line. See `crashes.py`.
#pragma once

namespace ascend_sim {

constexpr uintptr_t LARGEST_FRAME = uintptr_t{1} << 34;

[[noreturn]] static void last_words(Writer call)
{
    fflush(stdout);
    call.send();
    send_batch();
    end_process();
}

void fail_assertion(Writer call) { last_words(call); }

void crashed(const char *cause, uintptr_t address)
{
    static bool again;
    if (again) end_process();
    again = true;
    running().unfinished.size = 0;
    bool was_announced = address - latest_access < LINE_BYTES;  // a hook saw a pointer with it
    // On macOS and Windows, a stack may lie less than the largest frame above a null pointer.
    bool is_below_stack = address >> 32 && calls.base - address < LARGEST_FRAME;
    if (!strcmp(cause, "pointer") && !was_announced && is_below_stack) cause = "stack";
    // The system gives 0 for an address that no memory could have.
    last_words(written("crash", cause, address || latest_access >> 47 == 0 ? address : latest_access));
}

// How the compiler describes an operand of a check. A number of up to 64 bits comes by value.
struct CheckedType { uint16_t kind, info; };
struct Check { const char *file; uint32_t line, column; const CheckedType *first, *second; };

static long long checked_number(const CheckedType *type, uintptr_t value)
{
    int spare = 64 - (1 << (type->info >> 1));
    return type->info & 1 && spare > 0 ? static_cast<long long>(value << spare) >> spare : value;
}

template <class... Facts> [[noreturn]] static void failed_check(void *code, const char *cause, Facts... facts)
{
    finish_store();
    calls.latest = reinterpret_cast<uintptr_t>(code);
    last_words(written("crash", cause, facts...));
}

}  // namespace ascend_sim

HOOK void __ubsan_handle_divrem_overflow(Check *, uintptr_t, uintptr_t) { failed_check(CALLER, "division"); }

HOOK void __ubsan_handle_shift_out_of_bounds(Check *check, uintptr_t, uintptr_t amount)
{
    failed_check(CALLER, "shift", checked_number(check->second, amount), 1 << (check->first->info >> 1));
}

HOOK void __ubsan_handle_out_of_bounds(Check *check, uintptr_t index)
{
    // The type's name follows its two numbers.
    failed_check(CALLER, "index", checked_number(check->second, index), reinterpret_cast<const char *>(check->first + 1));
}

HOOK void __ubsan_handle_missing_return(Check *) { failed_check(CALLER, "return"); }

// `line_table.py` sends the learner's calls of these two here.
HOOK void ascend_sim_abort() { failed_check(CALLER, "abort"); }

HOOK void ascend_sim_exit(int status)
{
    calls.latest = reinterpret_cast<uintptr_t>(CALLER);
    exit(status);
}
