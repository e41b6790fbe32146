"""For each range of a memory: who wrote it last, and who has read it since."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ascend_sim.trace.records import Instruction

_END = 1 << 62


class Cell:
    """The history of one range. A pipe's latest access stands for its earlier ones.

    When the range changes, the cell is retired, so that a span's bookmark on it lapses.
    """

    __slots__ = ("users", "writer")

    def __init__(self, writer: Instruction | None, users: dict[int, Instruction]) -> None:
        self.writer = writer
        self.users = users  # reads and atomic updates since the write

    def retire(self) -> Cell:
        """Hand the history on to a new cell."""
        heir = Cell(self.writer, self.users)
        self.writer = None
        return heir


class Shadow:
    """Cell i covers `edges[i]` up to `edges[i + 1]`."""

    def __init__(self) -> None:
        self.edges = [0, _END]
        self.cells = [Cell(None, {})]
        self.has_atomics = False

    def cover(self, start: int, stop: int) -> tuple[int, int]:
        """Split cells so that `cells[first:last]` cover exactly this range; return both."""
        edges = self.edges
        first = bisect_left(edges, start)
        if edges[first] != start:
            self._split(first, start)
        if edges[first + 1] == stop:
            return first, first + 1
        last = bisect_left(edges, stop, first)
        if edges[last] != stop:
            self._split(last, stop)
        return first, last

    def effort(self, first: int, last: int) -> int:
        """In steps: visiting these cells, and shifting the later ones to make room for them."""
        return 2 * (last - first) + ((len(self.cells) - last) >> 11)

    def move_edge(self, index: int, to: int) -> None:
        """Let the cell before `cells[index]` grow into it."""
        cells = self.cells
        self.edges[index] = to
        for side in (index - 1, index):
            if cells[side].writer:
                cells[side] = cells[side].retire()

    def join(self, first: int, last: int) -> None:
        """Let `cells[first]` stand for all of `cells[first:last]`."""
        self.cells[first:last] = [cell.retire() for cell in self.cells[first:last]][:1]
        del self.edges[first + 1 : last]

    def join_if_alike(self, index: int) -> None:
        """Merge a cell into the one before, so a scalar loop leaves one cell and not thousands."""
        if index:
            before, cell = self.cells[index - 1], self.cells[index]
            if before.writer is cell.writer and before.users == cell.users:
                self.join(index - 1, index + 1)

    def writes_to(self, start: int, stop: int) -> Iterator[tuple[int, int, Instruction]]:
        """The latest plain and atomic writes that touch a range, with their own ranges."""
        index = bisect_right(self.edges, start) - 1
        while self.edges[index] < stop:
            cell = self.cells[index]
            atomics = [user for user in cell.users.values() if user.atomic]
            for write in filter(None, (cell.writer, *atomics)):
                yield self.edges[index], self.edges[index + 1], write
            index += 1

    def uses_of(self, start: int, stop: int) -> Iterator[tuple[Instruction, bool]]:
        """All the accesses on record for a range, and whether each one writes."""
        index = bisect_right(self.edges, start) - 1
        while self.edges[index] < stop:
            cell = self.cells[index]
            if cell.writer:
                yield cell.writer, True
            yield from ((user, user.atomic) for user in cell.users.values())
            index += 1

    def _split(self, index: int, at: int) -> None:
        cell = self.cells[index - 1]
        if cell.writer:
            cell = self.cells[index - 1] = cell.retire()
        self.edges.insert(index, at)
        self.cells.insert(index, Cell(cell.writer, cell.users.copy()))
