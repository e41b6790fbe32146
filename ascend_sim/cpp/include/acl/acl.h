// The host's everyday calls for devices, streams, memory and copies. `programs/acl.py` serves them.
// A mistake ends the program with a finding, so every call that returns has succeeded.
#pragma once

#include <cstdlib>
#include <cstring>

#include "../ascend_sim/half.h"
#include "../tiling/platform/platform_ascendc.h"

using aclError = int;
using aclrtContext = void *;
using aclrtStream = void *;
using aclrtEvent = void *;
using aclFloat16 = uint16_t;

constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_RT_SUCCESS = 0;
constexpr aclError ACL_ERROR_INVALID_PARAM = 100000, ACL_ERROR_REPEAT_INITIALIZE = 100002, ACL_ERROR_FAILURE = 500001;
constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1, ACL_STREAM_FAST_SYNC = 2, ACL_EVENT_SYNC = 1, ACL_EVENT_TIME_LINE = 8;

enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE, ACL_MEMCPY_DEFAULT
};
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtMemAttr { ACL_DDR_MEM, ACL_HBM_MEM };
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclrtDevAttr {
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101, ACL_DEV_ATTR_CUBE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201,
    ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE = 204, ACL_DEV_ATTR_L2_CACHE_SIZE = 302
};
enum aclDeviceInfo { ACL_DEVICE_INFO_AI_CORE_NUM, ACL_DEVICE_INFO_VECTOR_CORE_NUM, ACL_DEVICE_INFO_L2_SIZE };
enum aclDataType {
    ACL_DT_UNDEFINED = -1, ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8, ACL_INT16 = 6, ACL_UINT16,
    ACL_UINT32, ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL, ACL_BF16 = 27
};
enum aclFormat { ACL_FORMAT_UNDEFINED = -1, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_ND };

namespace ascend_sim::acl {

template <class T> auto plain(T value)
{
    if constexpr (std::is_pointer_v<T>) return reinterpret_cast<uintptr_t>(value);
    else return value;
}

// It waits, so that a mistake ends the program before it prints any more.
template <class... Args> uintptr_t call(const char *name, Args... args) { return require_host(), ask<uintptr_t>(name, plain(args)...); }
template <class... Args> aclError done(const char *name, Args... args) { return call(name, args...), ACL_SUCCESS; }
template <class T, class Value> aclError give(T *to, Value value) { return *to = (T)value, ACL_SUCCESS; }

inline void *const HOST_ITSELF = reinterpret_cast<void *>(-1);  // in place of a stream

inline int64_t attribute(aclrtDevAttr attr)
{
    if (attr == ACL_DEV_ATTR_L2_CACHE_SIZE) return platform().l2_bytes;
    if (attr == ACL_DEV_ATTR_LOCAL_MEM_PER_VECTOR_CORE) return platform().ub_bytes;
    platform_ascendc::PlatformAscendC chip(nullptr);
    return attr == ACL_DEV_ATTR_VECTOR_CORE_NUM ? chip.GetCoreNumAiv() : chip.GetCoreNumAic();
}

inline uintptr_t allocate(size_t size)
{
    if (call("needs_window", size)) reserve_window(size), call("spare_window", size);
    return call("malloc", size);
}

inline aclError copy(void *dst, size_t destMax, const void *src, size_t count, aclrtStream stream)
{
    enum { TO_DEVICE = 1, FROM_DEVICE = 2, PIECE = 1 << 22 };
    uintptr_t sides = call("copy", dst, destMax, src, count, stream);
    if (!sides) std::memmove(dst, src, count);
    for (size_t at = 0; at < count; at += PIECE) {
        char *to = static_cast<char *>(dst) + at;
        const char *from = static_cast<const char *>(src) + at;
        size_t size = count - at < PIECE ? count - at : size_t{PIECE};
        if (sides == TO_DEVICE) call("write", to, Bytes{from, size});
        // Into the window too, for a struct that g++ passes by value with no hook.
        if (sides == TO_DEVICE) Reply{reinterpret_cast<const unsigned char *>(from), size}.take(to, size);
        if (sides == FROM_DEVICE) ask_bytes("read", plain(from), size).take(to, size);
    }
    return ACL_SUCCESS;
}

inline aclError copy_rows(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height, aclrtStream stream)
{
    for (size_t row = 0; row < height; row++) {
        copy(static_cast<char *>(dst) + row * dpitch, dpitch, static_cast<const char *>(src) + row * spitch, width, stream);
    }
    return ACL_SUCCESS;
}

inline aclError fill(void *pointer, size_t maxCount, int32_t value, size_t count, aclrtStream stream)
{
    if (!call("fill", pointer, maxCount, uint8_t(value), count, stream)) std::memset(pointer, value, count);
    return ACL_SUCCESS;
}

}  // namespace ascend_sim::acl

#define ASCEND_SIM_ACL(name, parameters, result) \
    inline aclError name parameters { using namespace ascend_sim::acl; return result; }

inline aclError aclInit(const char *) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline const char *aclGetRecentErrMsg() { return ""; }
inline aclError aclrtGetLastError(aclrtLastErrLevel) { return ACL_SUCCESS; }
inline aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return ACL_SUCCESS; }
ASCEND_SIM_ACL(aclrtGetRunMode, (aclrtRunMode *runMode), give(runMode, ACL_HOST))

ASCEND_SIM_ACL(aclrtSetDevice, (int32_t deviceId), done("set_device", deviceId))
ASCEND_SIM_ACL(aclrtGetDevice, (int32_t *deviceId), give(deviceId, call("get_device")))
ASCEND_SIM_ACL(aclrtGetDeviceCount, (uint32_t *count), give(count, 1))
ASCEND_SIM_ACL(aclrtSynchronizeDevice, (), done("synchronise_device"))
ASCEND_SIM_ACL(aclrtSynchronizeDeviceWithTimeout, (int32_t), aclrtSynchronizeDevice())
ASCEND_SIM_ACL(aclrtResetDevice, (int32_t), aclrtSynchronizeDevice())
ASCEND_SIM_ACL(aclrtResetDeviceForce, (int32_t), aclrtSynchronizeDevice())
ASCEND_SIM_ACL(aclrtGetDeviceInfo, (uint32_t, aclrtDevAttr attr, int64_t *value), give(value, attribute(attr)))
inline aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t *value)
{
    constexpr aclrtDevAttr same[] = {ACL_DEV_ATTR_AICORE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM, ACL_DEV_ATTR_L2_CACHE_SIZE};
    return aclrtGetDeviceInfo(deviceId, same[deviceInfo], value);
}
inline const char *aclrtGetSocName()
{
    static char name[64];
    ascend_sim::require_host();
    ascend_sim::ask_bytes("soc_name").take(name, sizeof name - 1);
    return name;
}

// There is one context, whatever it is called.
ASCEND_SIM_ACL(aclrtGetCurrentContext, (aclrtContext *context), give(context, uintptr_t{1}))
ASCEND_SIM_ACL(aclrtCreateContext, (aclrtContext *context, int32_t deviceId), (aclrtSetDevice(deviceId), aclrtGetCurrentContext(context)))
inline aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }

ASCEND_SIM_ACL(aclrtCreateStream, (aclrtStream *stream), give(stream, call("create_stream")))
ASCEND_SIM_ACL(aclrtCreateStreamWithConfig, (aclrtStream *stream, uint32_t, uint32_t), aclrtCreateStream(stream))
ASCEND_SIM_ACL(aclrtDestroyStream, (aclrtStream stream), done("destroy_stream", stream))
ASCEND_SIM_ACL(aclrtDestroyStreamForce, (aclrtStream stream), aclrtDestroyStream(stream))
ASCEND_SIM_ACL(aclrtSynchronizeStream, (aclrtStream stream), done("synchronise_stream", stream))
ASCEND_SIM_ACL(aclrtSynchronizeStreamWithTimeout, (aclrtStream stream, int32_t), aclrtSynchronizeStream(stream))

ASCEND_SIM_ACL(aclrtCreateEvent, (aclrtEvent *event), give(event, call("create_event")))
ASCEND_SIM_ACL(aclrtCreateEventWithFlag, (aclrtEvent *event, uint32_t), aclrtCreateEvent(event))
ASCEND_SIM_ACL(aclrtCreateEventExWithFlag, (aclrtEvent *event, uint32_t), aclrtCreateEvent(event))
ASCEND_SIM_ACL(aclrtDestroyEvent, (aclrtEvent event), done("destroy_event", event))
ASCEND_SIM_ACL(aclrtRecordEvent, (aclrtEvent event, aclrtStream stream), done("record_event", event, stream))
ASCEND_SIM_ACL(aclrtStreamWaitEvent, (aclrtStream stream, aclrtEvent event), done("wait_event", stream, event))
ASCEND_SIM_ACL(aclrtSynchronizeEvent, (aclrtEvent event), aclrtStreamWaitEvent(HOST_ITSELF, event))
inline aclError aclrtResetEvent(aclrtEvent, aclrtStream) { return ACL_SUCCESS; }
ASCEND_SIM_ACL(aclrtEventElapsedTime, (float *ms, aclrtEvent startEvent, aclrtEvent endEvent),
               give(ms, ascend_sim::ask<double>("elapsed_ms", plain(startEvent), plain(endEvent))))

ASCEND_SIM_ACL(aclrtMalloc, (void **devPtr, size_t size, aclrtMemMallocPolicy), give(devPtr, allocate(size)))
ASCEND_SIM_ACL(aclrtMallocAlign32, (void **devPtr, size_t size, aclrtMemMallocPolicy policy), aclrtMalloc(devPtr, size, policy))
ASCEND_SIM_ACL(aclrtGetMemInfo, (aclrtMemAttr, size_t *free, size_t *total), (give(free, call("free_bytes")), give(total, call("total_bytes"))))
ASCEND_SIM_ACL(aclrtFree, (void *devPtr), done("free", devPtr))
ASCEND_SIM_ACL(aclrtMallocHost, (void **hostPtr, size_t size), give(hostPtr, call("pin", std::malloc(size), size)))
ASCEND_SIM_ACL(aclrtFreeHost, (void *hostPtr), (call("unpin", hostPtr), std::free(hostPtr), ACL_SUCCESS))

// As on a device, the pointers say which way a copy goes, and its kind is ignored.
ASCEND_SIM_ACL(aclrtMemcpy, (void *dst, size_t destMax, const void *src, size_t count, aclrtMemcpyKind),
               copy(dst, destMax, src, count, HOST_ITSELF))
ASCEND_SIM_ACL(aclrtMemcpyAsync, (void *dst, size_t destMax, const void *src, size_t count, aclrtMemcpyKind, aclrtStream stream),
               copy(dst, destMax, src, count, stream))
ASCEND_SIM_ACL(aclrtMemcpy2d, (void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height, aclrtMemcpyKind),
               copy_rows(dst, dpitch, src, spitch, width, height, HOST_ITSELF))
ASCEND_SIM_ACL(aclrtMemcpy2dAsync,
               (void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height, aclrtMemcpyKind, aclrtStream stream),
               copy_rows(dst, dpitch, src, spitch, width, height, stream))
ASCEND_SIM_ACL(aclrtMemset, (void *devPtr, size_t maxCount, int32_t value, size_t count), fill(devPtr, maxCount, value, count, HOST_ITSELF))
ASCEND_SIM_ACL(aclrtMemsetAsync, (void *devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream),
               fill(devPtr, maxCount, value, count, stream))

#undef ASCEND_SIM_ACL

inline aclFloat16 aclFloatToFloat16(float value) { return ascend_sim::to_float16(value, 10); }
inline float aclFloat16ToFloat(aclFloat16 value) { return ascend_sim::from_float16(value, 10); }

inline size_t aclDataTypeSize(aclDataType dataType)
{
    constexpr size_t sizes[] = {4, 2, 1, 4, 1, 0, 2, 2, 4, 8, 8, 8, 1};
    return dataType == ACL_BF16 ? 2 : dataType < ACL_FLOAT || dataType > ACL_BOOL ? 0 : sizes[dataType];
}
