"""The sanitizer's account of GM, which all the blocks and threads of a launch share."""

from collections import defaultdict

from ascend_sim.machine.scalar_cache import Line
from ascend_sim.sanitizer.coherence import Coherence
from ascend_sim.sanitizer.happens_before import BlockClocks, PipeClocks
from ascend_sim.sanitizer.release_acquire import ReleaseSet
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.sanitizer.simt.happens_before import PipeClock
from ascend_sim.sanitizer.simt.shadow import ElementShadow
from ascend_sim.trace.accesses import WRITES
from ascend_sim.trace.pipes import S
from ascend_sim.trace.records import Instruction

# A memory and a byte. Each block's UB is a memory of its own here, counting down from -1.
Element = tuple[int, int]


class GlobalShadow:
    """Pipes reach ranges and threads reach elements, so each allocation has a shadow for either."""

    def __init__(self, allocations: int) -> None:
        self.by_range: list[Shadow[Instruction]] = [Shadow() for _ in range(allocations)]
        self.by_element: defaultdict[int, ElementShadow] = defaultdict(ElementShadow)
        self.coherence = Coherence(self.by_range)
        self.released_by_blocks: dict[Element, BlockClocks] = {}
        self.released_by_threads: dict[Element, ReleaseSet | None] = {}

    def synchronise(self, element: Element, clocks: PipeClocks) -> None:
        """A scalar atomic is both an acquire and a release."""
        if released := clocks.exchange(self.released_by_blocks.get(element, {})):
            self.released_by_blocks[element] = released
        clocks.acquire(self.released_by_threads.get(element))
        if acquired := clocks.from_threads(S).acquired:
            self.released_by_threads[element] = acquired

    def fetched(self, line: Line, clocks: PipeClocks) -> int:
        """A scalar cache has taken a copy of a line. Count the copies that now matter."""
        shadow = self.by_element.get(line.allocation.index)
        stop, clock = line.start + len(line.data), PipeClock(clocks, S)
        pending = shadow.unordered(line.start, stop, WRITES, clock) if shadow else ()
        return self.coherence.filled(line, clocks, [write.as_instruction() for write in pending])
