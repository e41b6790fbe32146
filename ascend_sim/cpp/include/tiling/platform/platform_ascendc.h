// What host code can ask about the chip. The answers come from the chip that is being simulated.
#pragma once

#include "../../ascend_sim/wire.h"

namespace ascend_sim {

// `platform_facts.py` fills it. Bandwidths are in bytes a cycle.
struct Platform {
    uint64_t npu_arch, is_a3, cores, ub_bytes, l2_bytes, l2_bandwidth, hbm_bandwidth, register_bytes, system_workspace;
};

inline Platform platform() { return require_host(), written("platform").send_and_wait("uint64").take<Platform>(); }

}  // namespace ascend_sim

namespace fe { class PlatFormInfos {}; }

enum class NpuArch : uint32_t {
    DAV_1001 = 1001, DAV_2002 = 2002, DAV_2201 = 2201, DAV_3002 = 3002, DAV_3510 = 3510, DAV_RESV = 0xFFFF
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };
enum class SocVersion {
    ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_93,
    ASCEND910_95 = ASCEND950, RESERVED_VERSION = 99999
};

class PlatformAscendC {
public:
    explicit PlatformAscendC(fe::PlatFormInfos *) {}

    uint32_t GetCoreNum() const { return chip_.cores; }
    uint32_t GetCoreNumAiv() const { return chip_.cores; }
    uint32_t GetCoreNumAic() const { return (chip_.cores + 1) / 2; }
    uint32_t GetCoreNumVector() const { return 0; }
    uint32_t GetVecRegLen() const { return chip_.register_bytes; }
    uint32_t GetLibApiWorkSpaceSize() const { return chip_.system_workspace; }
    NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip_.npu_arch); }

    SocVersion GetSocVersion() const
    {
        if (GetCurNpuArch() == NpuArch::DAV_3002) return SocVersion::ASCEND310B;
        if (GetCurNpuArch() != NpuArch::DAV_2201) return SocVersion::ASCEND950;
        return chip_.is_a3 ? SocVersion::ASCEND910_93 : SocVersion::ASCEND910B;
    }

    // The simulator has no cube buffers, and GM has no fixed size. Each of those counts as 0.
    void GetCoreMemSize(const CoreMemType &memType, uint64_t &size) const
    {
        size = memType == CoreMemType::UB ? chip_.ub_bytes - reserved_ : memType == CoreMemType::L2 ? chip_.l2_bytes : 0;
    }

    void GetCoreMemBw(const CoreMemType &memType, uint64_t &bwSize) const
    {
        bwSize = memType == CoreMemType::HBM ? chip_.hbm_bandwidth : memType == CoreMemType::L2 ? chip_.l2_bandwidth : 0;
    }

    void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << static_cast<int>(size); }

    // A block of a kernel that uses both kinds of core is one cube core with its vector cores.
    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
    {
        uint32_t group = aicCoreNum && aivCoreNum > aicCoreNum ? aivCoreNum / aicCoreNum : 1;
        return (sliceNum + group - 1) / group;
    }
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
    {
        return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
    }

private:
    ascend_sim::Platform chip_ = ascend_sim::platform();
    uint64_t reserved_ = 0;
};

class PlatformAscendCManager {
public:
    // Whichever chip is named, the answers are those of the chip on which the kernels will run.
    static PlatformAscendC *GetInstance(const char * = nullptr)
    {
        static PlatformAscendC instance(nullptr);
        return &instance;
    }
};

}  // namespace platform_ascendc
