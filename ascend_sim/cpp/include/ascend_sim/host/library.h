// The part of the standard library that host code takes for granted, and that is quick to compile.
// `operators/project.py` adds the slower headers for a project that uses them.
#pragma once

#include <math.h>
#include <stdlib.h>

#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "../../securec.h"
#include "../wire.h"

namespace ascend_sim {

// It takes a braced list or any container, where the real headers take a std::vector.
template <class T> class Items {
public:
    Items() = default;
    Items(std::initializer_list<T> items) { keep(items); }
    template <class Container, class = decltype(std::declval<Container>().begin())> Items(const Container &items) { keep(items); }

    template <class Container, class = typename Container::allocator_type> operator Container() const { return Container(begin(), end()); }
    const T *begin() const { return items_; }
    const T *end() const { return items_ + size_; }
    size_t size() const { return size_; }
    const T &operator[](size_t index) const { return items_[index]; }

    friend void encode(Writer &out, const Items &items)
    {
        out.open("list");
        for (const T &item : items) {
            if constexpr (std::is_enum_v<T>) out.integer(static_cast<long long>(item));
            else encode(out, item);
        }
        out.close();
    }

private:
    // The process ends with the operator's call, so nothing is freed.
    template <class Container> void keep(const Container &items)
    {
        items_ = static_cast<T *>(calloc(items.size() + 1, sizeof(T)));
        for (auto &&item : items) items_[size_++] = item;
    }

    T *items_ = nullptr;
    size_t size_ = 0;
};

}  // namespace ascend_sim
