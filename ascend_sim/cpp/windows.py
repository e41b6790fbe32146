"""Which array a pointer of the process belongs to. `native/pointers.h` has the other half."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.trace.regions import Region


class Window(NamedTuple):
    """Addresses of the process that stand for UB, or for one allocation in GM."""

    start: int
    margin: int  # of unused addresses, on each side

    def is_near(self, pointer: int, size: int) -> bool:
        return -self.margin <= pointer - self.start < size + self.margin


@dataclass
class Memory:
    """What one launch can reach."""

    ub: Window
    arrays: Iterable[tuple[Window, GlobalAddress]]

    def address(self, pointer: int, dtype: DataType) -> GlobalAddress | None:
        near = [
            (array, pointer - window.start)
            for window, array in self.arrays
            if window.is_near(pointer, len(array.data))
        ]
        if not near:
            return None
        array, offset = min(near, key=lambda each: _fit(*each))
        return replace(array, dtype=dtype, offset=offset)

    def type_of(self, region: Region) -> DataType:
        return next(array.dtype for _, array in self.arrays if array.region is region)


def _fit(array: GlobalAddress, offset: int) -> tuple[int, int, bool, int]:
    """Arguments may overlap. The best holds the byte, and most of those after it."""
    region = array.region
    distance = max(region.start - offset, offset - region.stop + 1, 0)
    return distance, -region.stop, not array.writable, -region.start
