// Writing a call: ["positions of the learner's calls", "function", [arguments], result].
//
// The result is 0 if it is not needed, a handle to keep it under, or the type in which to send it.
#pragma once

namespace ascend_sim {

constexpr size_t FULL_BATCH = 1 << 16;
constexpr int POSITIONS_SENT = 8;

static void finish_store();
static void forget_known_lines();

static void append_number(Buffer &to, unsigned long long value)
{
    char digits[20], *first = digits + sizeof digits;
    do *--first = '0' + value % 10;
    while (value /= 10);
    to.append(first, digits + sizeof digits - first);
}

static void append_positions(Buffer &to, const CallStack &stack)
{
    int sent = 0;
    unsigned kept = stack.depth < CALLS_KEPT ? stack.depth : CALLS_KEPT;
    for (unsigned up = 0; up <= kept && sent < POSITIONS_SENT; up++) {
        uintptr_t address = up ? stack.returns[(stack.depth - up) % CALLS_KEPT] : stack.latest;
        if (uintptr_t position = position_before(address)) {
            if (sent++) to.append(" ");
            append_number(to, position);
        }
    }
}

static void append_text(Buffer &to, const char *text, size_t size)
{
    to.append("\"");
    for (size_t i = 0; i < size; i++) {
        unsigned char letter = text[i];
        if (letter >= ' ' && letter != '"' && letter != '\\') *to.extend(1) = letter;
        else snprintf(to.extend(7), 7, "\\u%04x", letter), to.size--;
    }
    to.append("\",");
}

static void finish_call(size_t start, Handle handle, const char *type)
{
    Buffer &call = running().unfinished;
    call.close_with("],");
    if (type) append_text(call, type, strlen(type));
    else append_number(call, handle);
    call.close_with("],");
    batch.append(call.data + start, call.size - start);
    call.size = start;
}

Writer::Writer(const char *function)
{
    finish_store();
    Buffer &call = running().unfinished;
    start_ = call.size;
    call.append("[\"");
    append_positions(call, calls);
    call.append("\",");
    text(function);
    call.append("[");
}

void Writer::natural(unsigned long long value)
{
    append_number(running().unfinished, value);
    running().unfinished.append(",");
}

void Writer::integer(long long value)
{
    if (value < 0) running().unfinished.append("-");
    natural(value < 0 ? 0ULL - value : value);
}

// As its bits, which keeps NaN and needs no locale.
void Writer::real(double value)
{
    open("real");
    unsigned long long bits;
    memcpy(&bits, &value, sizeof bits);
    natural(bits);
    close();
}

void Writer::boolean(bool value) { running().unfinished.append(value ? "true," : "false,"); }
void Writer::none() { running().unfinished.append("null,"); }

void Writer::text(const char *value)
{
    if (value) append_text(running().unfinished, value, strlen(value));
    else none();
}

void Writer::bytes(const void *data, size_t size)
{
    open("bytes");
    running().unfinished.append("\"");
    char *digits = running().unfinished.extend(2 * size);
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = static_cast<const unsigned char *>(data)[i];
        *digits++ = "0123456789abcdef"[byte >> 4];
        *digits++ = "0123456789abcdef"[byte & 15];
    }
    running().unfinished.append("\"");
    close();
}

void Writer::open(const char *tag) { running().unfinished.append("["); text(tag); }
void Writer::close() { running().unfinished.close_with("],"); }

void Writer::open_keyword(const char *name)
{
    running().unfinished.append("{");
    text(name);
    running().unfinished.close_with(":");
}
void Writer::close_keyword() { running().unfinished.close_with("},"); }

// For a call that leaves all memory as `read_ahead.h` knows it.
struct Harmless {
    Harmless() { depth++; }
    ~Harmless() { depth--; }
    static __thread int depth;
};
__thread int Harmless::depth;

static void after_call()
{
    if (!Harmless::depth) forget_known_lines();
    if (batch.size > FULL_BATCH) end_turn();
}

void Writer::send()
{
    finish_call(start_, 0, nullptr);
    after_call();
}

Handle new_handle()
{
    static Handle latest;
    return ++latest;
}

Handle Writer::send_and_keep()
{
    Handle handle = new_handle();
    finish_call(start_, handle, nullptr);
    after_call();
    return handle;
}

Reply Writer::send_and_wait(const char *type)
{
    finish_call(start_, 0, type);
    if (!Harmless::depth) forget_known_lines();
    return end_turn();
}

void constant(Writer &out, const char *enumeration, const char *names, int index)
{
    for (int skipped = 0; skipped < index && *names; names += strspn(names, ", "), skipped++) names += strcspn(names, ", ");
    out.open("constant");
    out.text(enumeration);
    append_text(running().unfinished, names, strcspn(names, ", "));
    out.close();
}

void print_on_host(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vprintf(format, values);
    va_end(values);
}

}  // namespace ascend_sim
