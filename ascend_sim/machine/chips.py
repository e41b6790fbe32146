"""A chip is one frozen table of sizes, limits, types and costs.

`docs/fidelity.md` says where each figure comes from. Those marked "guess" are unpublished.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from types import MappingProxyType

from ascend_sim.i18n import N_, listed
from ascend_sim.machine import cast_tables, type_tables, vector_rates

KIB = 1024
MIB = 1024 * KIB

# The same on every chip: UB is addressed in blocks, and a vector instruction works in repeats.
BLOCK_BYTES = 32
REPEAT_BYTES = 256
BLOCKS_PER_REPEAT = REPEAT_BYTES // BLOCK_BYTES
MAX_REPEATS = 255
CACHE_LINE_BYTES = 64
SIMT_LINE_BYTES = 128
WARP_THREADS = 32

_MAY_BE_ZERO = (
    "_ns",
    "_cycles",
    "max_threads",
    "reserved_bytes",
    "min_bytes",
    "max_bytes",
    "_width",
)


@dataclass(frozen=True, kw_only=True)
class Chip:
    """Everything that differs between chips. Derive a variant with `dataclasses.replace`.

    The defaults here never change. The chips below hold the calibrated values.
    """

    name: str
    cores: int
    clock_mhz: float
    ub_bytes: int
    l2_bytes: int
    scalar_cache_bytes: int = 32 * KIB
    event_ids: int = 8
    max_buffers: int = 64
    max_blocks: int = 65535
    has_sync_all: bool = True
    unlisted: frozenset[str] = frozenset()  # calls that its headers have, but its manual denies it

    types: Mapping[str, frozenset[str]] = field(repr=False, hash=False)
    casts: frozenset[tuple[str, str]] = field(repr=False)
    vector_in_order: bool
    shifts_past_width: bool
    npu_arch: int = 3510  # what C++ sees as __NPU_ARCH__
    register_based: bool = False  # a tensor call is a loop that loads, computes and stores
    reduces_in_registers: bool = False  # reduce_max and its like keep partial results there too
    calibrated: bool = True  # its costs were checked against timings from such a chip

    # The scalar unit, in cycles unless the name says otherwise.
    scalar_op_cycles: float = 3
    scalar_divide_cycles: float = 39  # a float divide; for integers a guess
    scalar_access_cycles: float
    scalar_miss_ns: float = 250  # guess
    issue_vector_cycles: float = 13
    issue_copy_cycles: float = 4
    issue_flag_cycles: float = 1  # guess
    issue_queue_cycles: float = 8
    pipe_queue_depth: int = 32  # guess

    # The vector unit. The two tables are those of `vector_rates.py`.
    vector_startup_cycles: float
    vector_dispatch_cycles: float
    vector_repeat_cycles: Mapping[str, float] = field(repr=False, hash=False)
    vector_extra_startup_cycles: Mapping[str, float] = field(repr=False, hash=False)
    vector_64bit_factor: float = 2  # guess
    results_through_scalar: frozenset[str] = frozenset()  # calls for whose result S itself waits
    fused_issue_width: int = 0  # instructions a cycle in a chain that the compiler fuses; 0: none

    # UB banks: consecutive 32 B blocks go to consecutive groups.
    bank_groups: int
    banks_per_group: int
    bank_stride_bytes: int
    reads_per_group: int
    read_write_conflict_cycles: float = 1.8

    # One core's copies. A GB/s is a byte per ns.
    load_latency_ns: float
    l2_latency_ns: float  # of a load that finds all its bytes in L2
    store_latency_ns: float
    load_gb_s: float
    store_gb_s: float
    copy_gap_ns: float
    copy_row_ns: float = 0  # the least that each row of a copy takes

    # What the cores share.
    hbm_gb_s: float
    hbm_write_factor: float
    hbm_queue_ns: float
    hbm_min_request_bytes: int  # a shorter row that bypasses L2 costs this much all the same
    l2_gb_s: float
    l2_write_factor: float = 1  # a written byte takes this many times as long as one read
    granule_bytes: int
    same_address_factor: float
    atomic_ns: float = 174
    atomic_line_ns: float = 0  # the part of that for which the sector's whole line of L2 is busy
    sync_all_ns: float = 500  # guess

    # SIMT. A chip that has none has no threads. `ub_bytes` leaves out the reserved part.
    max_threads: int
    ub_reserved_bytes: int
    data_cache_min_bytes: int
    data_cache_max_bytes: int
    simt_start_ns: float = 120
    simt_op_cycles: float = 1  # for a whole warp; also for each line that it finds in UB
    simt_divide_cycles: float = 9
    simt_near_latency_ns: float = 15  # guess: of UB, of a hit in the Data Cache, of a barrier
    simt_line_ns: float = 1.6  # for each line that passes between a core and L2
    simt_ub_atomic_ns: float = 0.9  # for each thread
    simt_atomic_trip_ns: float = 430  # to L2 and back, for a GM atomic
    simt_blind_atomic_ns: float = 60  # in place of `atomic_ns`, for 32 bits and no result
    simt_blind_gap_ns: float = 0  # between two of those from one core to one sector

    # The AI CPU. Only the number of cores is published; all the rest are guesses.
    aicpu_cores: int = 6
    aicpu_clock_mhz: float = 2000
    aicpu_launch_ns: float = 15_000
    aicpu_dispatch_ns: float = 200  # for each shard, on the calling core
    aicpu_wake_ns: float = 2000  # of the first sleeping core; the last takes nearly twice as long
    aicpu_mispredict_cycles: float = 14
    aicpu_cache_bytes: int = 512 * KIB  # of each core
    aicpu_gb_s: float = 10  # for one core, streaming from GM
    aicpu_miss_ns: float = 120
    aicpu_transfer_ns: float = 25  # of a line that another core has written
    aicpu_atomic_ns: float = 8

    launch_ns: float
    block_dispatch_ns: float
    core_start_ns: float = 0  # a core sets itself up, before its first block
    code_fetch_ns: float = 0  # and fetches the code of each kind of call from HBM,
    warm_code_fetch_ns: float = 0  # or from L2,
    code_fetches: int = 12  # until its prefetcher is ahead
    block_switch_ns: float = 550

    def __post_init__(self) -> None:
        for entry in fields(self):
            value = getattr(self, entry.name)
            if entry.type not in (int, float):
                continue
            may_be_zero = entry.name.endswith(_MAY_BE_ZERO)
            number = isinstance(value, Integral if entry.type is int else Real)
            if not number or not (value >= 0 if may_be_zero else value > 0):
                problem = N_("{name} must be {kind}, above 0, not {value!r}")
                if may_be_zero:
                    problem = N_("{name} must be {kind}, 0 or more, not {value!r}")
                facts = {"name": entry.name, "kind": entry.type.__name__, "value": value}
                raise ValueError(problem.text(facts))


ASCEND_950 = Chip(
    name="950",
    cores=64,
    clock_mhz=1650,
    ub_bytes=248 * KIB,
    l2_bytes=128 * MIB,
    types=MappingProxyType(type_tables.A950_TYPES),
    casts=cast_tables.A950_CASTS,
    vector_in_order=True,
    shifts_past_width=True,
    register_based=True,
    reduces_in_registers=True,
    scalar_access_cycles=6,
    issue_queue_cycles=33,
    vector_startup_cycles=29,
    vector_dispatch_cycles=0,
    vector_repeat_cycles=vector_rates.A950_REPEAT,
    vector_extra_startup_cycles=vector_rates.A950_EXTRA_START,
    fused_issue_width=2,
    bank_groups=8,
    banks_per_group=2,
    bank_stride_bytes=256,
    reads_per_group=2,
    load_latency_ns=390,
    l2_latency_ns=125,
    store_latency_ns=172,
    load_gb_s=165,
    store_gb_s=165,
    copy_gap_ns=23.9,
    copy_row_ns=4,
    hbm_gb_s=1630,
    hbm_write_factor=1.3,
    hbm_queue_ns=32,
    hbm_min_request_bytes=128,
    l2_gb_s=5300,
    granule_bytes=128,
    same_address_factor=1.02,
    atomic_line_ns=73,
    max_threads=2048,
    ub_reserved_bytes=8 * KIB,
    data_cache_min_bytes=32 * KIB,
    data_cache_max_bytes=128 * KIB,
    simt_start_ns=40,
    simt_blind_atomic_ns=43,
    simt_blind_gap_ns=80,
    launch_ns=1000,
    block_dispatch_ns=15,
    core_start_ns=150,
    code_fetch_ns=220,
    warm_code_fetch_ns=50,
)

ASCEND_A2 = replace(
    ASCEND_950,
    name="A2",
    cores=48,
    clock_mhz=1850,
    ub_bytes=192 * KIB,
    l2_bytes=192 * MIB,
    types=MappingProxyType(type_tables.A2_TYPES),
    casts=cast_tables.A2_CASTS,
    vector_in_order=False,
    shifts_past_width=False,
    npu_arch=2201,
    register_based=False,
    reduces_in_registers=False,
    scalar_access_cycles=7.3,
    vector_startup_cycles=22,
    vector_dispatch_cycles=3,
    vector_repeat_cycles=vector_rates.A2_REPEAT,
    vector_extra_startup_cycles=vector_rates.A2_EXTRA_START,
    results_through_scalar=frozenset({"reduce_sum"}),
    fused_issue_width=0,
    bank_groups=16,
    banks_per_group=3,
    bank_stride_bytes=64 * KIB,
    reads_per_group=1,
    load_latency_ns=255,
    store_latency_ns=104,
    load_gb_s=132,
    store_gb_s=148,
    copy_gap_ns=11.2,
    hbm_gb_s=1490,
    hbm_write_factor=1.66,
    hbm_min_request_bytes=192,
    l2_gb_s=5700,
    l2_write_factor=3,
    granule_bytes=512,
    same_address_factor=1.64,
    max_threads=0,
    ub_reserved_bytes=0,
    data_cache_min_bytes=0,
    data_cache_max_bytes=0,
    launch_ns=550,
    block_dispatch_ns=35,
)

# One core, with LPDDR in place of HBM. Its sizes, clock and types are documented, but no timing is.
ASCEND_310B = replace(
    ASCEND_A2,
    name="310B",
    cores=1,
    clock_mhz=1224,
    ub_bytes=248 * KIB,
    l2_bytes=4 * MIB,
    has_sync_all=False,
    unlisted=frozenset({"data_copy_in_ub", "set_l2_cache_hint"}),
    types=MappingProxyType(type_tables.A310B_TYPES),
    casts=cast_tables.A310B_CASTS,
    vector_in_order=True,
    npu_arch=3002,
    register_based=True,
    calibrated=False,
    vector_repeat_cycles=vector_rates.A950_REPEAT,
    vector_extra_startup_cycles=vector_rates.A950_EXTRA_START,
    results_through_scalar=frozenset(),
    banks_per_group=4,
    hbm_gb_s=42,  # the documented 17 B a cycle, doubled because a lone request gets half the peak
    l2_gb_s=313,
    l2_write_factor=1,
    aicpu_cores=4,
)

_PARTS = (
    ASCEND_950,
    ASCEND_A2,
    replace(ASCEND_A2, name="910B1"),
    replace(ASCEND_A2, name="910B2", clock_mhz=1800),
    replace(ASCEND_A2, name="910B3", cores=40, clock_mhz=1800),
    replace(ASCEND_A2, name="910B4", cores=40, clock_mhz=1500, l2_bytes=96 * MIB, hbm_gb_s=745),
    replace(ASCEND_A2, name="A3", clock_mhz=1800),
    ASCEND_310B,
)
CHIPS: Mapping[str, Chip] = MappingProxyType({chip.name: chip for chip in _PARTS})
_OTHER_NAMES = {"910B": "A2", "910C": "A3", "91093": "A3", "310B1": "310B", "950PR": "950"}


def as_chip(chip: object) -> Chip:
    """A table, or the one with this name: in any case, with or without "Ascend" in front."""
    if isinstance(chip, Chip):
        return chip
    name = re.sub(r"[\s_-]", "", str(chip).upper()).removeprefix("ASCEND")
    if found := CHIPS.get(_OTHER_NAMES.get(name, name)):
        return found
    problem = N_("chip must be {names} or a table derived from asc.CHIPS, not {chip!r}", chip=chip)
    raise ValueError(problem.text({"names": listed(f'"{name}"' for name in CHIPS)}))
