// The ways into a kernel: from Python, which must be told its parameters, and from `<<<...>>>`.
// `rewriting.py` adds the uses of these to the learner's source, after it has been preprocessed.
#pragma once

#include <utility>

#include "wire.h"

namespace ascend_sim {

// The first and the last global object of every source.
struct Start { Start(); };
struct ServeUnlessProgram { ServeUnlessProgram(); };

// It is defined at the end of the source, where every struct's field names are known.
template <class Struct> void describe_fields(Writer &out, int);

// A parameter's type, for `parameters.py`.
template <class T> void describe(Writer &out)
{
    using U = std::remove_cv_t<T>;
    if constexpr (std::is_pointer_v<U>) {
        using Target = std::remove_pointer_t<U>;
        out.open("pointer");
        if constexpr (std::is_void_v<Target>) describe<uint8_t>(out);
        else describe<Target>(out);
    } else if constexpr (std::is_array_v<U>) {
        out.open("array");
        out.natural(std::extent_v<U>);
        describe<std::remove_extent_t<U>>(out);
    } else if constexpr (type_name<U>() != nullptr) {
        out.open("number");
        out.text(std::is_same_v<U, bool> ? "bool" : type_name<U>());
    } else {
        out.open("struct");
        out.natural(sizeof(U));
        if constexpr (std::is_class_v<U>) describe_fields<U>(out, 0);
    }
    out.close();
}

template <class Struct, class Field, class Owner, std::enable_if_t<!std::is_function_v<Field>, int> = 0>
void describe_field(Writer &out, const char *name, Field Owner::*member)
{
    alignas(Struct) static char sample[sizeof(Struct)];
    auto *field = &(reinterpret_cast<Struct *>(sample)->*member);
    out.open(name);
    out.natural(reinterpret_cast<const volatile char *>(field) - sample);
    if constexpr (std::is_pointer_v<Field>) describe<void *>(out);  // it may point to a Struct
    else describe<Field>(out);
    out.close();
}

// `Layout<T>{}` is a description of T.
template <class T> struct Layout {};
template <class T> void encode(Writer &out, Layout<T>) { describe<T>(out); }

// What every block of the next launch runs.
struct Body {
    void (*run)(const void *state);
    const void *state;
};

class Entry {
public:
    template <class... Params>
    Entry(int number, void (*kernel)(Params...))
        : number(number), kernel(reinterpret_cast<void (*)()>(kernel)),
          describe_parameters(describe_all<std::decay_t<Params>...>), run(run_with<Params...>)
    {
        enlist();
    }

    int number;
    void (*kernel)();
    void (*describe_parameters)(Writer &);
    void (*run)(const void *entry);
    const unsigned char *arguments = nullptr;  // the bytes of each, one after another
    Entry *next = nullptr;

private:
    void enlist();

    template <class... Params> static void describe_all(Writer &out) { (describe<Params>(out), ...); }

    template <class T> struct Argument {
        explicit Argument(Reply &from) { from.take(bytes, sizeof bytes); }
        T &value() { return *reinterpret_cast<T *>(bytes); }
        alignas(T) unsigned char bytes[sizeof(T)];
    };

    template <class... Params> struct Call {
        Call(void (*kernel)(Params...), Argument<std::decay_t<Params>>... each) { kernel(each.value()...); }
    };

    template <class... Params> static void run_with(const void *state)
    {
        const Entry &entry = *static_cast<const Entry *>(state);
        [[maybe_unused]] Reply from{entry.arguments, SIZE_MAX};
        // Braces, because only they promise to read the arguments from left to right.
        Call<Params...>{reinterpret_cast<void (*)(Params...)>(entry.kernel),
                        Argument<std::decay_t<Params>>(from)...};
    }
};

void launch(Writer call, Body body);

// It takes a kernel's arguments, once for all its blocks. NULL, 0 for a pointer and a list in braces
// mean nothing without their parameter's type, so they need the second form.
template <class Begin, class Kernel = void> struct Arguments : Begin {};
template <class Begin, class... Params> struct Arguments<Begin, void (*)(Params...)> {
    template <class... Args> static constexpr bool has_null()
    {
        if constexpr (sizeof...(Args) != sizeof...(Params)) return false;
        else return ((std::is_integral_v<Args> && std::is_pointer_v<Params>) || ...);
    }

    template <class... Args, std::enable_if_t<!has_null<Args...>(), int> = 0> void operator()(Args... args) const { begin(args...); }
    void operator()(Params... args) const { begin(args...); }

    Begin begin;
};

// The type of a kernel's address, or void if its name leaves a choice.
struct TypeOf { template <class Function> Function *operator()(Function *) const; };
template <class Naming> auto kernel_type(Naming naming, int) -> decltype(naming(TypeOf{}));
template <class Naming> void kernel_type(Naming, long);

// `name<<<blocks, dyn_ub_size, stream>>>(args)` becomes `Launch("name", blocks, ...).of(f, g)(args)`.
// f calls the kernel, and g hands its name to its own argument.
class Launch {
public:
    // In older code the middle one is a null pointer.
    template <class Size = int>
    Launch(const char *name, int64_t blocks, Size dynamic_ub = 0, const void *stream = nullptr)
        : name_(name), stream_(stream), blocks_(blocks)
    {
        if constexpr (std::is_integral_v<Size>) dynamic_ub_ = dynamic_ub;
        middle_ = address_in(dynamic_ub);
    }

    template <class Kernel, class Naming> auto of(Kernel kernel, Naming naming) const
    {
        auto begin = [*this, kernel](auto... args) {
            auto block = [&] { kernel(args...); };
            auto run = [](const void *state) { (*static_cast<const decltype(block) *>(state))(); };
            launch(written("launch", name_, blocks_, dynamic_ub_, middle_, address_in(stream_), address_in(args)...), {run, &block});
        };
        return Arguments<decltype(begin), decltype(kernel_type(naming, 0))>{begin};
    }

private:
    template <class T> static uintptr_t address_in(const T &argument)
    {
        if constexpr (std::is_pointer_v<T>) return reinterpret_cast<uintptr_t>(argument);
        else return 0;
    }

    const char *name_;
    const void *stream_;
    int64_t blocks_, dynamic_ub_ = 0;
    uintptr_t middle_;
};

// Addresses for `size` bytes of GM. They hold no data: the simulator has that.
void *reserve_window(size_t size);

}  // namespace ascend_sim
