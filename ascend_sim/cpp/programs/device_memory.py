"""What a program has taken with aclrtMalloc, and the windows through which it sees that."""

from dataclasses import dataclass

import numpy as np

from ascend_sim.cpp.windows import Window
from ascend_sim.machine.memory import Bytes, padded_empty
from ascend_sim.trace.sites import Site

MOST_BYTES, MOST_BUFFERS = 2 << 30, 1000

# A freed window is not used again at once, so that a pointer which outlives it is noticed.
_WINDOWS_AT_REST = 64


@dataclass(eq=False)
class Buffer:
    name: str
    data: Bytes
    window: Window
    capacity: int  # of the window
    freed_at: Site | None = None

    def bytes_at(self, pointer: int, count: int) -> Bytes:
        return self.data[pointer - self.window.start :][:count]


class DeviceMemory:
    def __init__(self) -> None:
        self.buffers: list[Buffer] = []
        self._freed: list[Buffer] = []
        self._spare: tuple[Window, int] | None = None

    @property
    def free_bytes(self) -> int:
        return MOST_BYTES - sum(buffer.data.size for buffer in self.buffers)

    def has_room(self, size: int) -> bool:
        return size <= self.free_bytes and len(self.buffers) < MOST_BUFFERS

    def reuse_window(self, size: int) -> bool:
        for old in self._freed[:-_WINDOWS_AT_REST]:
            if old.capacity >= size:
                self._freed.remove(old)
                self.offer(old.window, old.capacity)
                return True
        return False

    def offer(self, window: Window, capacity: int) -> None:
        """The window for the next buffer."""
        self._spare = window, capacity

    def allocate(self, name: str, size: int) -> Buffer:
        assert self._spare
        self.buffers.append(Buffer(name, padded_empty((size,), np.uint8), *self._spare))
        return self.buffers[-1]

    def free(self, buffer: Buffer, site: Site) -> None:
        self.buffers.remove(buffer)
        buffer.data, buffer.freed_at = np.empty(0, np.uint8), site
        self._freed.append(buffer)

    def near(self, pointer: int) -> Buffer | None:
        """The buffer that a pointer comes from, even if it has left it or that has been freed."""
        found = (b for b in (*self.buffers, *self._freed) if b.window.is_near(pointer, b.capacity))
        return next(found, None)
