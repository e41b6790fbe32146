"""How a launch divides UB. From the bottom: static, dynamic, a gap, reserved, the Data Cache."""

from dataclasses import replace

from ascend_sim.machine.chips import BLOCK_BYTES, Chip
from ascend_sim.trace.regions import UB, Region, Role
from ascend_sim.trace.sites import Expression, Site


class Partition:
    """The same for every block, as a compiler and the launch fix it.

    A compiler knows all the static arrays beforehand; here they turn up as the kernel runs. So
    the simulator stores dynamic memory from 0, and static arrays apart, from `static_base`.
    """

    def __init__(self, chip: Chip, requested: int) -> None:
        self._chip = chip
        self.static_base = -(-chip.ub_bytes // 512) * 512
        self.requested = requested
        self.dynamic = requested
        self.dynamic_array: Region | None = None
        self.static_arrays: dict[Expression, Region] = {}  # by the call that declares each
        self.first_simt_call: Site | None = None
        self._static_end = 0

    @property
    def static(self) -> int:
        return -(-self._static_end // BLOCK_BYTES) * BLOCK_BYTES

    @property
    def data_cache(self) -> int:
        left = self._chip.ub_bytes - self.static - self.dynamic
        return min(max(left, 0), self._chip.data_cache_max_bytes)

    @property
    def limit(self) -> int:
        """The most that static and dynamic memory may add up to."""
        return self._chip.ub_bytes - self._chip.data_cache_min_bytes * bool(self.first_simt_call)

    @property
    def is_hybrid(self) -> bool:
        return bool(self.first_simt_call or self.static_arrays or self.requested)

    def add_static(self, call: Expression, name: str, size: int, align: int) -> Region:
        start = -(-self._static_end // align) * align
        self._static_end = start + size
        start += self.static_base
        self.static_arrays[call] = Region(
            name, UB, start, start + size, Role.STATIC, site=call.site
        )
        return self.static_arrays[call]

    def on_chip(self, region: Region) -> Region:
        """A buffer at the addresses that the chip would give it."""
        shift = -self.static_base if region.role is Role.STATIC else self.static
        return replace(region, start=region.start + shift, stop=region.stop + shift)

    def sizes(self) -> dict[str, int]:
        return {
            "static": self.static,
            "dynamic": self.dynamic,
            "reserved": self._chip.ub_reserved_bytes,
            "data_cache": self.data_cache,
        }
