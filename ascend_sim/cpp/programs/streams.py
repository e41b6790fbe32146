"""Which work of the streams the host, and each other stream, has waited for.

The simulator does each piece of work at once. On a device it is only queued, so these vector
clocks find the uses of memory that nothing orders.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ascend_sim.cpp.programs.device_memory import Buffer
from ascend_sim.runtime.run import Run
from ascend_sim.trace.regions import UB
from ascend_sim.trace.sites import Site

DEFAULT = 0  # the null stream
HOST_ITSELF = 2**64 - 1


class Use(NamedTuple):
    buffer: Buffer
    start: int
    stop: int
    writes: bool

    def conflicts_with(self, other: "Use") -> bool:
        overlaps = max(self.start, other.start) < min(self.stop, other.stop)
        return self.buffer is other.buffer and overlaps and (self.writes or other.writes)


class Event(NamedTuple):
    clock: Counter[int]
    time_us: float


class Streams:
    def __init__(self) -> None:
        # For each stream: how many pieces of each stream's work come before its next.
        self._clocks = defaultdict[int, Counter[int]](Counter)
        self._times_us: dict[int, float] = {}
        self._unfinished: dict[tuple[int, Use], tuple[int, Site]] = {}

    def do(
        self, stream: int, site: Site, uses: Iterable[Use], duration_us: float = 0
    ) -> tuple[Use, Site] | None:
        """Give a stream work. The result is earlier work that may overlap with it, if any."""
        self.wait(stream, self.event(HOST_ITSELF))
        clock, uses = self._clocks[stream], list(uses)
        races = [
            (earlier, earlier_site)
            for (other, earlier), (number, earlier_site) in self._unfinished.items()
            if clock[other] < number and any(map(earlier.conflicts_with, uses))
        ]
        self._times_us[stream] += duration_us
        if stream != HOST_ITSELF:
            clock[stream] += 1
            self._unfinished |= {(stream, use): (clock[stream], site) for use in uses}
        return races[-1] if races else None

    def event(self, stream: int) -> Event:
        """The point that a stream has reached."""
        time_us = max(self._times_us.get(each, 0) for each in (stream, HOST_ITSELF))
        return Event(self._clocks[stream] | self._clocks[HOST_ITSELF], time_us)

    def wait(self, stream: int, event: Event) -> None:
        self._clocks[stream] |= event.clock
        self._times_us[stream] = max(self._times_us.get(stream, 0), event.time_us)
        if stream == HOST_ITSELF:
            self._unfinished = {
                (other, use): (number, site)
                for (other, use), (number, site) in self._unfinished.items()
                if number > event.clock[other]
            }


def uses_of(run: Run, buffers: Mapping[int, Buffer]) -> list[Use]:
    """For each buffer: from the first byte that a launch reads, or writes, to the last."""
    reach: dict[tuple[int, bool], tuple[int, int]] = {}
    for instruction in run.trace:
        for writes, spans in ((False, instruction.reads), (True, instruction.writes)):
            for span in spans:
                if (memory := span.region.memory) != UB:
                    start, stop = reach.get((memory, writes), (span.start, span.stop))
                    reach[memory, writes] = min(start, span.start), max(stop, span.stop)
    return [Use(buffers[memory], *ends, writes) for (memory, writes), ends in reach.items()]
