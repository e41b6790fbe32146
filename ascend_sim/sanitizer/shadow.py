"""Shadow memory: for each range of bytes, who wrote it last, and who has used it since."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator
from typing import Generic, Protocol, TypeVar

from ascend_sim.trace.regions import Span

_END = 1 << 62


class _MaybeAtomic(Protocol):
    @property
    def atomic(self) -> bool: ...


_Use = TypeVar("_Use", bound=_MaybeAtomic)


class ShadowCell(Generic[_Use]):
    """The history of one range. An agent's latest access stands for its earlier ones.

    When the range changes, the cell is retired, so that a bookmark on it lapses.
    """

    __slots__ = ("users", "writer")

    def __init__(self, writer: _Use | None, users: dict[Hashable, _Use]) -> None:
        self.writer = writer
        self.users = users  # reads and atomic updates since the write, by agent

    def retire(self) -> ShadowCell[_Use]:
        """Hand the history on to a new cell."""
        heir = ShadowCell(self.writer, self.users)
        self.writer = None
        return heir


class Shadow(Generic[_Use]):
    """Cell i covers `edges[i]` up to `edges[i + 1]`."""

    def __init__(self) -> None:
        self.edges = [0, _END]
        self.cells: list[ShadowCell[_Use]] = [ShadowCell(None, {})]
        self.has_atomics = False
        self.modes: set[Hashable] = set()  # of those atomics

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

    def span_of(self, index: int, access: Span) -> Span:
        return Span(access.region, self.edges[index], self.edges[index + 1])

    def uses_of(self, start: int, stop: int) -> Iterator[tuple[_Use, bool, int, int]]:
        """Each access on record that touches a range: whether it writes, and its cell's range."""
        index = bisect_right(self.edges, start) - 1
        while self.edges[index] < stop:
            cell, low, high = self.cells[index], self.edges[index], self.edges[index + 1]
            if cell.writer:
                yield cell.writer, True, low, high
            yield from ((user, user.atomic, low, high) for user in cell.users.values())
            index += 1

    def _split(self, index: int, at: int) -> None:
        cell = self.cells[index - 1]
        if cell.writer:
            cell = self.cells[index - 1] = cell.retire()
        # A slice shifts a long list several times as fast as `insert` does.
        self.edges[index:index] = [at]
        self.cells[index:index] = [ShadowCell(cell.writer, cell.users.copy())]
