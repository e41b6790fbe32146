"""The time of one SIMT call.

The core serves one warp's instruction at a time, and pays for each 128 B line that it touches. A
warp that waits for memory leaves the core to the others, which is how many threads hide latency.
"""

import heapq
import math
from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field
from operator import attrgetter

from ascend_sim.i18n import Label
from ascend_sim.machine.chips import SIMT_LINE_BYTES, Chip
from ascend_sim.timing.memory_system import MemorySystem, Sent
from ascend_sim.timing.warps import Request, warps_of
from ascend_sim.trace.accesses import ATOMICS, LOADS, READ, STORES, AccessKind
from ascend_sim.trace.regions import UB
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import SimtCall

# For each line in a core's Data Cache, by memory and number: when it arrives.
CachedLines = OrderedDict[tuple[int, int], float]

_waits = attrgetter("waits")


class Delay(Label):
    """What a call's time goes on. For the last two its warps wait, and the core is free."""

    START = "start"
    ARITHMETIC = "arithmetic"
    UB = "UB"
    UB_ATOMICS = "UB atomics"
    LINES = "lines"
    SCATTERED_LINES = "scattered lines"  # not prose
    ATOMICS = "atomics"
    LATENCY = "latency"


@dataclass
class CallCost:
    """Where a call's time went, in ns. The waits are summed over its warps."""

    threads: int
    busy: defaultdict[Delay, float] = field(default_factory=lambda: defaultdict(float))
    waits: defaultdict[Delay, float] = field(default_factory=lambda: defaultdict(float))
    by_line: defaultdict[Site, float] = field(default_factory=lambda: defaultdict(float))


class WarpScheduler:
    """It takes one instruction at a time, as the memory system needs its requests in order."""

    def __init__(
        self, call: SimtCall, now: float, chip: Chip, memory: MemorySystem, cache: CachedLines
    ) -> None:
        self.cost = CallCost(call.work.size)
        self._chip, self._memory, self._cache = chip, memory, cache
        self._capacity = max(call.work.partition.data_cache // SIMT_LINE_BYTES, 1)
        self._cycle_ns = 1000 / chip.clock_mhz
        self._free = self._ub_atomics_free = now
        self._sent: Sent = {}
        self.end = self._occupy(Delay.START, chip.simt_start_ns)
        warps = warps_of(call.work, chip)
        self._programs = [warp.requests[::-1] for warp in warps]
        self._ready = [(self._free, number) for number, warp in enumerate(warps) if warp.requests]
        self._loaded = [self._free] * len(warps)  # when each warp has all that it has asked for
        self._stored = [self._free] * len(warps)
        self._at_barrier: list[int] = []
        self._arithmetic_ns = []  # of each warp, spread evenly over its memory instructions
        for warp in warps:
            for site, cycles in warp.arithmetic_cycles.items():
                self.cost.by_line[site] += cycles * self._cycle_ns
            ns = sum(warp.arithmetic_cycles.values()) * self._cycle_ns
            self._arithmetic_ns.append(ns / max(len(warp.requests), 1))
            if not warp.requests:
                self.end = self._occupy(Delay.ARITHMETIC, ns)

    def next_time(self) -> float | None:
        """When the next instruction is issued, or None if the call is over."""
        return max(self._ready[0][0], self._free) if self._ready else None

    def step(self) -> None:
        ready, warp = heapq.heappop(self._ready)
        request = self._programs[warp].pop()
        self._free = max(self._free, ready)
        began = self._occupy(Delay.ARITHMETIC, self._arithmetic_ns[warp])
        done = self._serve(request, warp)
        op, access = request.lanes[0].op, request.lanes[0]
        answered = op in LOADS or (op in ATOMICS and access.result_used)
        pending = self._loaded if answered or not access.mode else self._stored
        pending[warp] = max(pending[warp], done)
        self.end = max(self.end, done)
        # Of a wait that all the warps share, each bears its part.
        waited = (done - self._free) / len(self._programs)
        self.cost.waits[Delay.ATOMICS if op in ATOMICS else Delay.LATENCY] += waited
        self.cost.by_line[access.site] += self._free - began + waited
        if op is AccessKind.SYNCTHREADS:
            self._at_barrier.append(warp)
        else:
            self._go_on(warp, done if op is AccessKind.THREADFENCE else self._free)
        if self._at_barrier and not self._ready:
            last = max(self._loaded)
            for waiting in self._at_barrier:
                self._go_on(waiting, last)
            self._at_barrier = []

    def _go_on(self, warp: int, now: float) -> None:
        if program := self._programs[warp]:
            ready = max(now, self._loaded[warp]) if any(map(_waits, program[-1].lanes)) else now
            heapq.heappush(self._ready, (ready, warp))

    def _occupy(self, reason: Delay, ns: float) -> float:
        self.cost.busy[reason] += ns
        self._free += ns
        return self._free

    def _serve(self, request: Request, warp: int) -> float:
        """Occupy the core, and return when the instruction is complete."""
        chip, access, starts = self._chip, request.lanes[0], [lane.start for lane in request.lanes]
        op, memory, near = access.op, access.region.memory, chip.simt_near_latency_ns
        lines = list({start // SIMT_LINE_BYTES: None for start in starts})
        on_core = len(lines) * chip.simt_op_cycles * self._cycle_ns
        if not access.mode:
            if op is AccessKind.DCCI_ALL:
                on_core *= 1 + len(self._cache)
                self._cache.clear()
            for line in lines if op is AccessKind.DCCI else ():
                self._cache.pop((memory, line), None)
            stores = (
                self._stored[warp]
                if op in (AccessKind.THREADFENCE, AccessKind.SYNCTHREADS)
                else 0.0
            )
            return max(self._occupy(Delay.UB, on_core) + near, stores)
        if memory == UB:
            if op in ATOMICS:
                # The core waits for the last atomic, but can do arithmetic during this one.
                self._occupy(Delay.UB_ATOMICS, max(self._ub_atomics_free - self._free, 0))
                self._ub_atomics_free = self._free + len(starts) * chip.simt_ub_atomic_ns
                return self._ub_atomics_free + near
            return self._occupy(Delay.UB, on_core) + near
        fewest = math.ceil(len(starts) * access.size / SIMT_LINE_BYTES)
        reason = Delay.SCATTERED_LINES if len(lines) > 2 * fewest else Delay.LINES
        if access.mode is READ:
            return self._load(memory, lines, reason)
        now = self._free
        self._occupy(reason, len(lines) * chip.simt_line_ns)
        if op in ATOMICS:
            if access.size == 4 and not access.result_used:
                return max(self._free, self._memory.blind_atomic(memory, starts, now, self._sent))
            return max(self._free, self._memory.warp_atomic(memory, starts, now))
        writes = op in STORES
        return self._memory.warp_lines(memory, lines, writes, now, self._free)

    def _load(self, memory: int, lines: list[int], reason: Delay) -> float:
        chip, cache, traffic = self._chip, self._cache, self._memory.traffic
        missed = [line for line in lines if (memory, line) not in cache]
        hits, now = len(lines) - len(missed), self._free
        traffic.data_cache_hits += hits
        traffic.data_cache_misses += len(missed)
        self._occupy(Delay.UB, hits * chip.simt_op_cycles * self._cycle_ns)
        done = self._occupy(reason, len(missed) * chip.simt_line_ns) + chip.simt_near_latency_ns
        arrival = self._memory.warp_lines(memory, missed, False, now, self._free) if missed else 0.0
        for line in lines:
            done = max(done, cache.setdefault((memory, line), arrival))
            cache.move_to_end((memory, line))
        while len(cache) > self._capacity:
            cache.popitem(last=False)
        return done
