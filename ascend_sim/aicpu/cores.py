"""The AI CPU's cores: what memory costs them, and whose turn it is.

Unlike the AI Core, they are timed as they run. The core whose clock is furthest behind goes next,
so the order in which shards reach an atomic is the order on their timeline.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ascend_sim.aicpu.run import Cost
from ascend_sim.machine.chips import CACHE_LINE_BYTES, Chip
from ascend_sim.machine.memory import Allocation
from ascend_sim.runtime.scheduler import Scheduler, Task

# A core may run this far ahead of the others before it must let them catch up.
_LEAD_NS = 20


class EarliestFirst(Scheduler):
    def __init__(self) -> None:
        super().__init__(0)
        self.time_of: Callable[[Task], float] = lambda _: 0.0
        self.horizon = math.inf

    def _next(self) -> Task | None:
        while self._unstarted:
            self._start_one()
        if not self._ready:
            return None
        times = list(map(self.time_of, self._ready))
        first = times.index(min(times))
        del times[first]
        self.horizon = min(times, default=math.inf) + _LEAD_NS
        return self._ready.pop(first)


class Caches:
    """One cache for each core. The hardware keeps them coherent, by passing lines between them."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._capacity = max(chip.aicpu_cache_bytes // CACHE_LINE_BYTES, 1)
        # A line stays until a cacheful of others has come in since its last use.
        self._brought_in = [self._capacity] * chip.aicpu_cores
        self._used_at: dict[tuple[int, int], Any] = {}
        self._last_missed: dict[tuple[int, int], int] = {}
        self._written_by: dict[tuple[int, int], int] = {}

    def element(
        self, core: int, allocation: Allocation, byte: int, writes: bool
    ) -> tuple[Cost, float]:
        """What one access waits for, and how long."""
        chip, line = self._chip, byte // CACHE_LINE_BYTES
        place, stream = (allocation.index, line), (core, allocation.index)
        stamps, writer = self._stamps(core, allocation), self._written_by.get(place, core)
        present = stamps[line] > self._brought_in[core] - self._capacity
        self._brought_in[core] += not present
        stamps[line] = self._brought_in[core]
        if writes:
            self._written_by[place] = core
        elif writer != core:
            del self._written_by[place]
        if writer != core:
            return Cost.SHARING, chip.aicpu_transfer_ns
        if present:
            return Cost.MEMORY, 0.0
        prefetched = self._last_missed.get(stream) == line - 1
        self._last_missed[stream] = line
        return Cost.MEMORY, CACHE_LINE_BYTES / chip.aicpu_gb_s if prefetched else chip.aicpu_miss_ns

    def stream(self, core: int, allocation: Allocation, start: int, stop: int) -> float:
        """How long a range takes to come, from whatever of it is not in this core's cache."""
        if start == stop:
            return 0.0
        first, last = start // CACHE_LINE_BYTES, -(-stop // CACHE_LINE_BYTES)
        stamps, now = self._stamps(core, allocation)[first:last], self._brought_in[core]
        absent = stamps <= now - self._capacity
        if last - first > self._capacity:
            absent[:] = True  # its front pushes its back out
        missed = int(np.count_nonzero(absent))
        stamps[:] = now + absent.cumsum()
        self._brought_in[core] += missed
        if not missed:
            return 0.0
        stream = (core, allocation.index)
        prefetched = self._last_missed.get(stream, -9) in (first - 1, first)
        self._last_missed[stream] = last - 1
        latency = 0 if prefetched else self._chip.aicpu_miss_ns
        return missed * CACHE_LINE_BYTES / self._chip.aicpu_gb_s + latency

    def _stamps(self, core: int, allocation: Allocation) -> Any:
        key = (core, allocation.index)
        if key not in self._used_at:
            self._used_at[key] = np.zeros(len(allocation.data) // CACHE_LINE_BYTES + 1, np.int64)
        return self._used_at[key]
