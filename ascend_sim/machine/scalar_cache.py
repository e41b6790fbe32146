"""The cache through which one core's scalar unit sees GM. Nothing keeps it coherent."""

from collections import OrderedDict
from dataclasses import dataclass

from ascend_sim.machine.chips import CACHE_LINE_BYTES
from ascend_sim.machine.memory import Allocation


@dataclass(eq=False, slots=True)
class Line:
    """One core's copy of 64 B of GM. `dirty` holds one bit per byte."""

    block: int
    allocation: Allocation
    start: int
    data: bytearray
    resident: bool = True
    dirty: int = 0

    def bits(self, start: int, stop: int) -> int:
        """The bits for those bytes of the range that lie in this line."""
        low, high = max(start - self.start, 0), min(stop - self.start, CACHE_LINE_BYTES)
        return (1 << high) - (1 << low) if high > low else 0


class ScalarCache:
    """Write-back, a whole line at a time, dropping the line that was used longest ago."""

    def __init__(self, block: int, capacity_bytes: int) -> None:
        self._block = block
        self._capacity = max(capacity_bytes // CACHE_LINE_BYTES, 1)
        self._lines: OrderedDict[tuple[int, int], Line] = OrderedDict()

    def find(self, allocation: Allocation, address: int) -> Line | None:
        key = (allocation.index, address // CACHE_LINE_BYTES)
        line = self._lines.get(key)
        if line is not None:
            self._lines.move_to_end(key)
        return line

    def victim(self) -> Line | None:
        """The line that must be dropped before another can come in, if the cache is full."""
        return next(iter(self._lines.values())) if len(self._lines) == self._capacity else None

    def fill(self, allocation: Allocation, address: int) -> Line:
        start = address - address % CACHE_LINE_BYTES
        data = bytearray(allocation.data[start : start + CACHE_LINE_BYTES])
        line = Line(self._block, allocation, start, data)
        self._lines[allocation.index, start // CACHE_LINE_BYTES] = line
        return line

    def lines(self) -> list[Line]:
        return list(self._lines.values())

    def drop(self, line: Line) -> None:
        """Forget a line. If any byte of it was written, all 64 go back to GM."""
        del self._lines[line.allocation.index, line.start // CACHE_LINE_BYTES]
        if line.dirty:
            line.allocation.data[line.start : line.start + len(line.data)] = line.data
        line.resident = False
