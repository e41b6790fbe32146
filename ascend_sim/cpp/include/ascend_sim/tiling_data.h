// What an operator's kernel gets from its tiling function: the data, the key and the workspace.
// `operators/kernels.py` defines the ASCEND_SIM_ macros and TILING_KEY_VAR for each build.
#pragma once

#include "wire.h"

namespace ascend_sim {

template <class T> T read_tiling(const void *address, size_t offset = 0)
{
    T data{};
    ask_bytes("read_tiling", reinterpret_cast<uintptr_t>(address) + offset, sizeof data).take(&data, sizeof data);
    return data;
}

// An array cannot be returned or assigned, but a struct that holds one can.
template <class T> struct Holder { T value; };

}  // namespace ascend_sim

#ifdef ASCEND_SIM_TILING_STRUCTS
ASCEND_SIM_TILING_STRUCTS
#endif
#ifndef ASCEND_SIM_TILING
#define ASCEND_SIM_TILING TheStructNamedBy_REGISTER_TILING_DEFAULT
#endif
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR 0ULL
#endif

#define REGISTER_TILING_DEFAULT(...) using TheStructNamedBy_REGISTER_TILING_DEFAULT [[maybe_unused]] = __VA_ARGS__;
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING

#define GET_TILING_DATA(name, address) GET_TILING_DATA_WITH_STRUCT(ASCEND_SIM_TILING, name, address)
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address) Struct name = ascend_sim::read_tiling<Struct>(address);
#define GET_TILING_DATA_MEMBER(Struct, member, name, address)                                   \
    auto name##_holder = ascend_sim::read_tiling<ascend_sim::Holder<decltype(Struct::member)>>( \
        address, __builtin_offsetof(Struct, member));                                           \
    auto &name = name##_holder.value;
#define __tiling_data_ptr__
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, address) \
    GET_TILING_DATA_WITH_STRUCT(Struct, name##_copy, address)  \
    Struct *name = &name##_copy;
#define COPY_TILING_WITH_STRUCT(Struct, source, name) const Struct *name = &(source);
#define COPY_TILING_WITH_ARRAY(Type, length, source, name) const Type(*name)[length] = reinterpret_cast<const Type(*)[length]>(source);

#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(one, other) (TILING_KEY_IS(one) || TILING_KEY_IS(other))

// No simulated call needs the system's part of the workspace, so only the user's part exists.
inline uint8_t *GetSysWorkSpacePtr() { return reinterpret_cast<uint8_t *>(ascend_sim::ask<uintptr_t>("workspace")); }

namespace AscendC {

using ::GetSysWorkSpacePtr;
inline uint8_t *GetUserWorkspace(uint8_t *workspace) { return workspace; }
inline void SetSysWorkspace(uint8_t *workspace) { ascend_sim::tell("set_workspace", reinterpret_cast<uintptr_t>(workspace)); }
inline void SetSysWorkSpace(uint8_t *workspace) { SetSysWorkspace(workspace); }

}  // namespace AscendC
