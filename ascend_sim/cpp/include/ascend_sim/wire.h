// How a call reaches the simulator: it is written down as JSON, and `bridge.py` makes it.
//
//     tell("add", dst, a, b, count);            // asc.add(dst, a, b, count); nobody waits
//     tell(".enque", queue, tensor);            // queue.enque(tensor)
//     ask<bool>(".has_idle_buffer", queue);     // waits for the result
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ascend_sim {

// Names something that the simulator holds for the running block. 0 names nothing.
using Handle = uint32_t;
Handle new_handle();

// The simulator's answer. It lasts until the next call that waits.
struct Reply {
    const unsigned char *data;
    size_t size;

    void take(void *to, size_t bytes);
    template <class T> T take() { T value{}; take(&value, sizeof value); return value; }
    const char *take_text();  // it ends with a zero byte
};

class Writer {
public:
    explicit Writer(const char *function);
    void integer(long long value);
    void natural(unsigned long long value);
    void real(double value);
    void boolean(bool value);
    void text(const char *value);
    void bytes(const void *data, size_t size);
    void none();
    void open(const char *tag);  // `operands.py` has a reader for each tag
    void close();
    void open_keyword(const char *name);
    void close_keyword();

    void send();
    Handle send_and_keep();                // the result stays with the simulator
    Reply send_and_wait(const char *type);  // the result comes as this type, or as it is

private:
    size_t start_;
};

// A number's type, by the simulator's name for it. Null if it is no number.
template <class T> constexpr const char *type_name()
{
    using U = std::remove_cv_t<T>;
    constexpr int width = sizeof(U) == 1 ? 0 : sizeof(U) == 2 ? 1 : sizeof(U) == 4 ? 2 : 3;
    constexpr const char *names[][4] = {{"uint8", "uint16", "uint32", "uint64"},
                                        {"int8", "int16", "int32", "int64"}};
    if constexpr (std::is_enum_v<U>) return type_name<std::underlying_type_t<U>>();
    if constexpr (std::is_integral_v<U>) return names[std::is_signed_v<U>][width];
    return std::is_same_v<U, float> ? "float32" : std::is_same_v<U, double> ? "float64" : nullptr;
}

// An overload of `encode` says how a type is written.
template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0> void encode(Writer &out, T value)
{
    if constexpr (std::is_same_v<T, bool>) out.boolean(value);
    else if constexpr (std::is_floating_point_v<T>) out.real(value);
    else if constexpr (std::is_signed_v<T>) out.integer(value);
    else out.natural(value);
}
inline void encode(Writer &out, const char *text) { out.text(text); }
inline void encode(Writer &out, std::nullptr_t) { out.none(); }

template <class... Parts> void tagged(Writer &out, const char *tag, const Parts &...parts)
{
    out.open(tag);
    (encode(out, parts), ...);
    out.close();
}

// `Type<half>{}` is asc.float16.
template <class T> struct Type {};
template <class T> void encode(Writer &out, Type<T>)
{
    static_assert(type_name<T>() != nullptr, "only numbers can be the elements of a tensor");
    tagged(out, "type", type_name<T>());
}

// `Address{p}` is an address in GM, of elements of p's type.
template <class T> struct Address { T *pointer; };
template <class T> Address(T *) -> Address<T>;
template <class T> void encode(Writer &out, const Address<T> &address)
{
    tagged(out, "address", reinterpret_cast<uintptr_t>(address.pointer), type_name<T>());
}

// `named("mask", 64)` is mask=64.
template <class T> struct Named { const char *name; const T &value; };
template <class T> Named<T> named(const char *name, const T &value) { return {name, value}; }
template <class T> void encode(Writer &out, const Named<T> &argument)
{
    out.open_keyword(argument.name);
    encode(out, argument.value);
    out.close_keyword();
}

// `list(p, 2)` is [p[0], p[1]].
template <class T> struct List { const T *items; size_t count; };
template <class T> List<T> list(const T *items, size_t count) { return {items, count}; }
template <class T> void encode(Writer &out, const List<T> &values)
{
    out.open("list");
    for (size_t i = 0; i < values.count; i++) encode(out, values.items[i]);
    out.close();
}

struct Bytes { const void *data; size_t size; };
inline void encode(Writer &out, const Bytes &bytes) { out.bytes(bytes.data, bytes.size); }

// `constant(out, "RoundMode", "CAST_NONE CAST_RINT", 1)` writes asc.RoundMode.CAST_RINT.
void constant(Writer &out, const char *enumeration, const char *names, int index);

template <class... Args> Writer written(const char *function, const Args &...args)
{
    Writer out(function);
    (encode(out, args), ...);
    return out;
}

template <class... Args> void tell(const char *function, const Args &...args)
{
    written(function, args...).send();
}

template <class... Args> Handle keep(const char *function, const Args &...args)
{
    return written(function, args...).send_and_keep();
}

template <class T, class... Args> T ask(const char *function, const Args &...args)
{
    return written(function, args...).send_and_wait(type_name<T>()).template take<T>();
}

// For a result that is bytes already.
template <class... Args> Reply ask_bytes(const char *function, const Args &...args)
{
    return written(function, args...).send_and_wait("bytes");
}

// The scalar unit's accesses. A load waits only if `read_ahead.h` does not know the value yet.
void load(Writer call, uintptr_t address, void *to, size_t size);
void store(Writer call, uintptr_t address, const void *from, size_t size);
void remark(Writer call);             // a call that changes no memory, so what is known stays known
uintptr_t ub_address(Handle buffer);  // where a raw pointer finds that tensor's first byte
bool knows_part_of_ub();

// The running block. Outside a kernel there is none.
bool in_kernel();
void require_host();
int64_t block_index();
int64_t block_count();
extern __thread int64_t block_idx, block_num;  // the same two, as the compiler's own variables
void *&block_pipe();

// Work that Python can ask the process for, by its name.
struct Service {
    Service(const char *name, void (*serve)(Reply request));
    const char *name;
    void (*serve)(Reply);
    const Service *next;
};

}  // namespace ascend_sim
