// Where a block runs, and the sizes of its core. Every kernel here runs on vector cores alone.
#pragma once

#include "wire.h"

namespace AscendC {

constexpr int32_t MIX = 0, AIC = 1, AIV = 2;

constexpr uint16_t ONE_BLK_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256, VECTOR_REG_WIDTH = 256;
constexpr uint8_t ONE_REPEAT_FLOAT_SIZE = 64, ONE_REPEAT_HALF_SIZE = 128, MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_C0_SIZE = 32, BLOCK_CUBE = 16;
constexpr uint8_t DEFAULT_BLK_STRIDE = 1, DEFAULT_REPEAT_STRIDE = 8;

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

inline int64_t GetBlockIdx() { return ascend_sim::block_index(); }
inline int64_t GetBlockNum() { return ascend_sim::block_count(); }
inline int64_t GetSubBlockIdx() { return 0; }
inline int64_t GetSubBlockNum() { return 1; }
inline int64_t GetTaskRatio() { return 1; }
inline int64_t GetTaskRation() { return GetTaskRatio(); }

inline void InitSocState() { ascend_sim::tell("init_soc_state"); }
inline int64_t GetSystemCycle() { return ascend_sim::ask<int64_t>("system_cycle"); }

// These change no result, and the timing model has neither an instruction cache nor a switch.
inline void ICachePreLoad(int64_t) {}
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

}  // namespace AscendC

#ifdef ASCEND_SIM_UB_BYTES  // a build for a chip has it
constexpr uint64_t ASC_UB_SIZE = ASCEND_SIM_UB_BYTES;
namespace AscendC {
constexpr uint32_t TOTAL_UB_SIZE = ASC_UB_SIZE;
constexpr uint32_t GetUBSizeInBytes() { return ASC_UB_SIZE; }
}  // namespace AscendC
#endif

inline int64_t get_block_idx() { return AscendC::GetBlockIdx(); }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }

constexpr int32_t g_coreType = AscendC::AIV;
#define ASCEND_IS_AIV constexpr(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC constexpr(g_coreType == AscendC::AIC)

// The types with cube cores are left out, so that `unsimulated.py` explains them.
enum KernelMetaType { KERNEL_TYPE_AIV_ONLY, KERNEL_TYPE_MIX_AIV_1_0, KERNEL_TYPE_AICORE, KERNEL_TYPE_VECTORCORE, KERNEL_TYPE_MAX };
#define KERNEL_TASK_TYPE_DEFAULT(value) static_assert(value < KERNEL_TYPE_MAX);
#define KERNEL_TASK_TYPE(key, value) KERNEL_TASK_TYPE_DEFAULT(value)
