"""A set of bytes, kept as ranges."""

from bisect import bisect_left, bisect_right


class IntervalSet:
    """`edges` is sorted, and alternates between the start of a range and its end."""

    __slots__ = ("edges",)

    def __init__(self) -> None:
        self.edges: list[int] = []

    def touches(self, start: int, stop: int) -> bool:
        edges = self.edges
        index = bisect_right(edges, start)
        return index & 1 == 1 or (index < len(edges) and edges[index] < stop)

    def add(self, start: int, stop: int, outside: int = 0) -> None:
        if start < stop:
            edges = self.edges
            low, high = bisect_left(edges, start), bisect_right(edges, stop)
            # An end of the range becomes an edge only where it meets the opposite state.
            first = (start,) if low & 1 == outside else ()
            edges[low:high] = (*first, stop) if high & 1 == outside else first

    def remove(self, start: int, stop: int) -> None:
        self.add(start, stop, 1)

    def ranges(self) -> list[tuple[int, int]]:
        return list(zip(self.edges[::2], self.edges[1::2], strict=True))

    def within(self, start: int, stop: int) -> list[tuple[int, int]]:
        """The ranges that touch this one, clipped to it."""
        low, high = bisect_right(self.edges, start), bisect_left(self.edges, stop)
        edges = [start] * (low & 1) + self.edges[low:high] + [stop] * (high & 1)
        return list(zip(edges[::2], edges[1::2], strict=True))
