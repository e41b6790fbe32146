// Tiling data that is defined with macros. As an object is made, each field tells the simulator
// where it lies, and `operators/tiling.py` writes the plain struct that the kernel sees.
#pragma once

#include "../graph/types.h"

namespace ascend_sim {

template <class T, class Owner> T tiling_field(const Owner *owner, const char *name, const void *field, size_t length = 0)
{
    const char *type = type_name<T>();
    if constexpr (std::is_class_v<T>) type = T::ascend_sim_name;
    else if constexpr (std::is_same_v<T, bool>) type = "bool";
    ptrdiff_t offset = static_cast<const char *>(field) - reinterpret_cast<const char *>(owner);
    tell("tiling_field", Owner::ascend_sim_name, name, offset, type, length);
    return T{};
}

template <class Self> class TilingDef {
public:
    size_t GetDataSize() const { return std::is_empty_v<Self> ? 0 : (sizeof(Self) + 7) / 8 * 8; }

    void SaveToBuffer(void *buffer, size_t capacity) const
    {
        tell("tiling_saved", Self::ascend_sim_name);
        if (GetDataSize() > capacity) return;
        memset(buffer, 0, GetDataSize());
        if (GetDataSize()) memcpy(buffer, static_cast<const Self *>(this), sizeof(Self));
    }
};

template <class T> bool register_tiling(const char *op)
{
    [[maybe_unused]] T fields;
    tell("tiling_class", op, T::ascend_sim_name);
    return true;
}

}  // namespace ascend_sim

#define BEGIN_TILING_DATA_DEF(Name)                     \
    class Name : public ascend_sim::TilingDef<Name> {   \
    public:                                             \
        static constexpr const char *ascend_sim_name = #Name;

#define TILING_DATA_FIELD_DEF(Type, field)              \
    void set_##field(Type value) { field##_ = value; }  \
    Type get_##field() const { return field##_; }       \
    Type field##_ = ascend_sim::tiling_field<Type>(this, #field, &field##_);

#define TILING_DATA_FIELD_DEF_ARR(Type, length, field)                                                       \
    void set_##field(const Type *values) { memmove(field##_, values, sizeof field##_); }                     \
    Type *get_##field() { return field##_; }                                                                 \
    Type field##_[length] = {ascend_sim::tiling_field<Type>(this, #field, &field##_, length)};

#define TILING_DATA_FIELD_DEF_STRUCT(Type, field) Type field = ascend_sim::tiling_field<Type>(this, #field, &field);

#define END_TILING_DATA_DEF };

#define REGISTER_TILING_DATA_CLASS(op, Name) \
    static const bool ascend_sim_tiling_##op##_##Name = ascend_sim::register_tiling<Name>(#op);
