"""Folding the logs of single threads into what the hardware runs: instructions for whole warps.

The k-th time that each of a warp's threads comes to a line, they do so together. So a loop takes
as many rounds as its longest lane needs, and both sides of a branch are paid for.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

from ascend_sim.machine.chips import WARP_THREADS, Chip
from ascend_sim.timing.costs import DIVISIONS
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.sites import Expression, Site
from ascend_sim.trace.threads import Access, SimtWork, ThreadLog

# A CAS is one instruction, whether it succeeds or fails.
_instruction = attrgetter("site", "op", "region")


@dataclass(slots=True)
class Request:
    """One memory instruction of a warp."""

    lanes: list[Access]
    rank: tuple[int, int]  # barriers passed, and the furthest that any lane has come


@dataclass(slots=True)
class Warp:
    requests: list[Request]
    arithmetic_cycles: dict[Site, float]


def warps_of(work: SimtWork, chip: Chip) -> list[Warp]:
    lanes: defaultdict[int, list[ThreadLog]] = defaultdict(list)
    for thread in sorted(work.threads, key=lambda thread: thread.index):
        lanes[thread.index // WARP_THREADS].append(thread)
    return [Warp(_requests(threads), _arithmetic(threads, chip)) for threads in lanes.values()]


def _requests(threads: list[ThreadLog]) -> list[Request]:
    requests: dict[Hashable, Request] = {}
    paths: dict[Hashable, list[list[Access]]] = {}  # most lanes take one of a few paths
    for thread in threads:
        path = tuple(map(_instruction, thread.accesses))
        if (joined := paths.get(path)) is None:
            joined = paths[path] = [request.lanes for request in _follow(path, requests)]
        for lanes, access in zip(joined, thread.accesses):  # noqa: B905
            lanes.append(access)
    return sorted(requests.values(), key=attrgetter("rank"))


def _follow(
    path: Iterable[tuple[object, ...]], requests: dict[Hashable, Request]
) -> Iterator[Request]:
    barriers = 0
    rounds: dict[Hashable, int] = {}
    for position, instruction in enumerate(path):
        k = rounds[instruction] = rounds.get(instruction, 0) + 1
        rank = barriers, position
        request = requests.setdefault((instruction, barriers, k), Request([], rank))
        request.rank = max(request.rank, rank)
        yield request
        if AccessKind.SYNCTHREADS in instruction:
            barriers += 1
            rounds.clear()


def _arithmetic(threads: list[ThreadLog], chip: Chip) -> dict[Site, float]:
    """The warp does each operation as often as its busiest lane does."""
    most: Counter[tuple[Expression, str]] = Counter()
    for thread in {tuple(lane.operations): lane for lane in threads}.values():
        most |= thread.arithmetic()
    cycles: defaultdict[Site, float] = defaultdict(float)
    for (expression, op), times in most.items():
        each = chip.simt_divide_cycles if op in DIVISIONS else chip.simt_op_cycles
        cycles[expression.site] += times * each
    return cycles
