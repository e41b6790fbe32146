"""What host code can ask about the simulated chip. `platform_ascendc.h` has the other half."""

from ascend_sim.machine.chips import MIB, REPEAT_BYTES, Chip

SYSTEM_WORKSPACE_BYTES = 16 * MIB


def of(chip: Chip) -> tuple[int, ...]:
    """In the order of `ascend_sim::Platform`."""
    return (
        chip.npu_arch,
        chip.name == "A3",  # it shares its architecture with the A2
        chip.cores,
        chip.ub_bytes,
        chip.l2_bytes,
        round(chip.l2_gb_s * 1000 / chip.clock_mhz),
        round(chip.hbm_gb_s * 1000 / chip.clock_mhz),
        REPEAT_BYTES * chip.register_based,
        SYSTEM_WORKSPACE_BYTES,
    )
