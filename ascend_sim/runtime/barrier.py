"""`sync_all`: the barrier between blocks."""

from dataclasses import dataclass, field

from ascend_sim.runtime.scheduler import Scheduler
from ascend_sim.sanitizer.happens_before import PipeClocks, pass_barrier
from ascend_sim.trace.records import Arrival, Meeting


@dataclass(eq=False)
class Barrier:
    meeting: Meeting
    arrivals: dict[PipeClocks, Arrival] = field(default_factory=dict)


class Barriers:
    """Those at which some block is waiting."""

    def __init__(self, scheduler: Scheduler) -> None:
        self.open: dict[int, Barrier] = {}  # by the number of blocks that they wait for
        self._scheduler = scheduler

    def meeting_of(self, members: int) -> Meeting:
        return self.open[members].meeting if members in self.open else Meeting(members)

    def wait(self, arrival: Arrival, clocks: PipeClocks) -> None:
        """Hold a drained block until all the members have come."""
        members = arrival.meeting.members
        barrier = self.open.setdefault(members, Barrier(arrival.meeting))
        barrier.arrivals[clocks] = arrival
        if len(barrier.arrivals) == members:
            pass_barrier(barrier.arrivals)
            del self.open[members]
            self._scheduler.wake_all()
        while self.open.get(members) is barrier:
            self._scheduler.sleep()

    def arrivals(self) -> list[Arrival]:
        return [arrival for barrier in self.open.values() for arrival in barrier.arrivals.values()]
