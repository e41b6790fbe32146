"""The cache through which one core's SIMT threads see GM. Nothing keeps it coherent."""

from collections import OrderedDict

from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.memory import Allocation


class DataCache:
    """Write-through, so a line is never dirty; but it keeps its old bytes when GM changes."""

    def __init__(self) -> None:
        self.capacity = 1  # in lines; each SIMT call sets it from the partition
        self.lines: OrderedDict[tuple[int, int], bytearray] = OrderedDict()

    def find(self, allocation: Allocation, address: int) -> bytearray | None:
        return self.lines.get((allocation.index, address // SIMT_LINE_BYTES))

    def read(self, allocation: Allocation, address: int) -> bytearray:
        """The line that holds `address`, fetched if need be in place of the longest unused."""
        key = (allocation.index, address // SIMT_LINE_BYTES)
        line = self.lines.get(key)
        if line is not None:
            self.lines.move_to_end(key)
            return line
        while len(self.lines) >= self.capacity:
            self.lines.popitem(last=False)
        start = address - address % SIMT_LINE_BYTES
        line = self.lines[key] = bytearray(allocation.data[start : start + SIMT_LINE_BYTES])
        return line

    def drop(self, allocation: Allocation, address: int) -> None:
        self.lines.pop((allocation.index, address // SIMT_LINE_BYTES), None)
