"""HBM and L2 as the cores see them: shared, and serving requests in the order they arrive."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ascend_sim.machine.chips import SIMT_LINE_BYTES, Chip
from ascend_sim.timing.l2 import L2
from ascend_sim.trace.pipes import MTE2
from ascend_sim.trace.records import Copy, CopyWork, Instruction

_ATOMIC_SECTOR_BYTES = 128
_SECTORS_PER_LINE = 4

# By memory and sector: when one core will have sent the last of its blind atomics.
Sent = dict[tuple[int, int], float]


@dataclass
class Traffic:
    """What the copies, threads and atomics of a launch asked of the memory system."""

    copies: int = 0
    loaded_bytes: int = 0
    stored_bytes: int = 0
    straddled_bytes: int = 0  # extra sectors that misaligned rows were charged
    l2_hit_bytes: int = 0
    written_back_bytes: int = 0
    hbm_busy_ns: float = 0.0
    atomic_queue_ns: float = 0.0  # summed over cores: time in line behind other atomics
    data_cache_hits: int = 0  # in lines that a warp's plain load asked for
    data_cache_misses: int = 0
    # The lines that warps fetched, by allocation and by whether L2 held them.
    fetched_lines: Counter[tuple[int, bool]] = field(default_factory=Counter)


class MemorySystem:
    """Requests must come in order of time."""

    def __init__(self, chip: Chip, l2: L2) -> None:
        self._chip, self._l2 = chip, l2
        # Reads queue with HBM's traffic whether they hit or miss. Writes enter L2 by their own way.
        self._queue_free = self._l2_writes_free = 0.0
        self._in_flight: dict[tuple[int, int], tuple[int, float]] = {}
        self._sector_free: defaultdict[int, dict[int, float]] = defaultdict(dict)  # by memory
        self._line_free: defaultdict[tuple[int, int], float] = defaultdict(float)
        self.traffic = Traffic()

    def copy(self, instruction: Copy, now: float) -> tuple[float, float]:
        """When the pipe can start its next copy, and when this one's data has arrived.

        Latency is in the second only: copies pipeline, so it is paid per wait and not per copy.
        """
        chip, traffic, work = self._chip, self.traffic, instruction.work
        loads = instruction.pipe == MTE2
        size = work.rows * work.length
        straddled = _straddled_bytes(work, chip.granule_bytes)
        hbm_bytes, l2_bytes = self._route(work, size, straddled, loads)
        traffic.copies += 1
        traffic.straddled_bytes += straddled
        if loads:
            traffic.loaded_bytes += size
        else:
            traffic.stored_bytes += size

        address = (work.memory, work.start)
        block, until = self._in_flight.get(address, (-1, 0.0))
        contended = until > now and block != instruction.block
        slowdown = chip.same_address_factor if contended else 1.0

        core_rate = chip.load_gb_s if loads else chip.store_gb_s
        least = max(chip.copy_gap_ns, work.rows * chip.copy_row_ns)
        moved = now + max((size + straddled) / core_rate, least)
        if hbm_bytes:
            moved = max(moved, self._hbm(hbm_bytes * slowdown, now))
        if l2_bytes:
            moved = max(moved, self._l2_port(l2_bytes * slowdown, loads, now))
        if instruction.atomic:
            moved = max(moved, self.atomic(instruction, now))
        self._in_flight[address] = (instruction.block, moved)
        if not loads:
            return moved, moved + chip.store_latency_ns
        return moved, moved + (chip.load_latency_ns if hbm_bytes else chip.l2_latency_ns)

    def atomic(self, instruction: Instruction, now: float) -> float:
        """Atomics on one sector take turns. Returns when this one is done."""
        span = instruction.writes[0]
        sector, ns = span.start // _ATOMIC_SECTOR_BYTES, self._chip.atomic_ns
        done = self._take_turns(span.region.memory, sector, ns, now)
        self.traffic.atomic_queue_ns += done - ns - now
        return done

    def warp_lines(
        self, memory: int, lines: Sequence[int], writes: bool, now: float, sent: float
    ) -> float:
        """When a warp's load or store is complete, if the core sends its last line at `sent`."""
        chip, traffic, size = self._chip, self.traffic, SIMT_LINE_BYTES
        hbm_bytes = l2_bytes = 0.0
        for line in lines:
            work = CopyWork(memory, line * size, size, 1, size, True)
            from_hbm, from_l2 = self._route(work, size, 0, not writes)
            hbm_bytes, l2_bytes = hbm_bytes + from_hbm, l2_bytes + from_l2
            traffic.fetched_lines[memory, from_l2 > 0] += not writes
        if hbm_bytes:
            sent = max(sent, self._hbm(hbm_bytes, now))
        if l2_bytes:
            sent = max(sent, self._l2_port(l2_bytes, not writes, now))
        if writes:
            traffic.stored_bytes += len(lines) * size
            return sent + chip.store_latency_ns
        traffic.loaded_bytes += len(lines) * size
        return sent + (chip.load_latency_ns if hbm_bytes else chip.l2_latency_ns)

    def warp_atomic(self, memory: int, starts: Sequence[int], now: float) -> float:
        """When a warp's atomic is complete. `starts` holds the address of each lane.

        The lanes go to their sector one by one, each after the last is back. The sectors of one
        line of L2 can overlap only a part of their turns.
        """
        chip, turns = self._chip, Counter([start // _ATOMIC_SECTOR_BYTES for start in starts])
        done = now + max(turns.values()) * chip.simt_atomic_trip_ns
        for sector, count in turns.items():
            line = memory, sector // _SECTORS_PER_LINE
            self._line_free[line] = max(self._line_free[line], now) + count * chip.atomic_line_ns
            served = self._take_turns(memory, sector, count * chip.atomic_ns, now)
            done = max(done, served, self._line_free[line])
        return done

    def blind_atomic(self, memory: int, starts: Sequence[int], now: float, sent: Sent) -> float:
        """The same if no lane wants an answer: one turn serves a sector's different addresses."""
        chip, done = self._chip, now
        # The busiest address of a sector comes last.
        by_address = reversed(Counter(starts).most_common())
        for sector, count in {start // _ATOMIC_SECTOR_BYTES: n for start, n in by_address}.items():
            key = memory, sector
            sent[key] = max(sent.get(key, now), now) + count * chip.simt_blind_gap_ns
            served = self._take_turns(memory, sector, count * chip.simt_blind_atomic_ns, now)
            done = max(done, served, sent[key])
        return done

    def _take_turns(self, memory: int, sector: int, ns: float, now: float) -> float:
        free = self._sector_free[memory]
        done = free[sector] = max(free.get(sector, now), now) + ns
        return done

    def _route(self, work: CopyWork, size: int, straddled: int, loads: bool) -> tuple[float, int]:
        """The bytes that HBM, and those that L2, must serve."""
        write_factor = self._chip.hbm_write_factor
        if not work.cached:
            requested = max(size, work.rows * self._chip.hbm_min_request_bytes) + straddled
            return requested * (1 if loads else write_factor), 0
        missed, evicted = self._l2.access(work, writes=not loads)
        self.traffic.written_back_bytes += evicted
        if not loads:
            return evicted * write_factor, size + straddled
        hit = max(size - missed, 0)
        self.traffic.l2_hit_bytes += hit
        if missed:
            return missed + straddled + evicted * write_factor, hit
        return evicted * write_factor, hit + straddled

    def _hbm(self, size: float, now: float) -> float:
        # HBM reaches its peak only with a queue of requests to reorder; with none, half of it.
        backlog, needed = max(self._queue_free - now, 0.0), self._chip.hbm_queue_ns
        ideal = size / self._chip.hbm_gb_s
        self.traffic.hbm_busy_ns += ideal
        self._queue_free = now + backlog + ideal * (1 + (needed and needed / (needed + backlog)))
        return self._queue_free

    def _l2_port(self, size: float, loads: bool, now: float) -> float:
        ns = size / self._chip.l2_gb_s
        if loads:
            self._queue_free = max(self._queue_free, now) + ns
            return self._queue_free
        self._l2_writes_free = max(self._l2_writes_free, now) + ns * self._chip.l2_write_factor
        return self._l2_writes_free


def _straddled_bytes(work: CopyWork, granule: int) -> int:
    """A row pays for each sector that it touches only because it starts inside one."""
    slack = -work.length % granule
    if work.pitch % granule == 0 or work.rows == 1:
        return work.rows * granule * (work.start % granule > slack)
    starts = range(work.start, work.start + work.rows * work.pitch, work.pitch)
    return granule * sum(start % granule > slack for start in starts)
