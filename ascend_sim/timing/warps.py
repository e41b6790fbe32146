"""Folding the logs of single threads into what the hardware runs: instructions for whole warps.

The k-th time that each of a warp's threads comes to a line, they do so together. So a loop takes
as many rounds as its longest lane needs, and both sides of a branch are paid for.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from ascend_sim.frontend.python import Site
from ascend_sim.machine.chips import WARP_THREADS, Chip
from ascend_sim.timing.costs import DIVISIONS
from ascend_sim.trace.threads import Access, SimtWork, ThreadLog


@dataclass(slots=True)
class Request:
    """One memory instruction of a warp. `starts` holds the byte that each active lane asks for."""

    first: Access
    starts: list[int]
    waits: bool
    rank: tuple[int, int]  # barriers passed, and the furthest that any lane has come


@dataclass(slots=True)
class Warp:
    requests: list[Request]
    arithmetic_cycles: dict[Site, float]


def warps_of(work: SimtWork, chip: Chip) -> list[Warp]:
    lanes: defaultdict[int, list[ThreadLog]] = defaultdict(list)
    for thread in sorted(work.threads, key=lambda thread: thread.index):
        lanes[thread.index // WARP_THREADS].append(thread)
    return [
        Warp(_requests(threads), _arithmetic(work, threads, chip)) for threads in lanes.values()
    ]


def _requests(threads: list[ThreadLog]) -> list[Request]:
    requests: dict[tuple[object, ...], Request] = {}
    for thread in threads:
        barriers = 0
        rounds: dict[tuple[object, ...], int] = {}
        for position, access in enumerate(thread.accesses):
            # A CAS is one instruction, whether it succeeds or fails.
            instruction = (access.site, access.op, access.region)
            k = rounds[instruction] = rounds.get(instruction, 0) + 1
            request = requests.get(key := (instruction, barriers, k))
            if request is None:
                requests[key] = Request(access, [access.start], access.waits, (barriers, position))
            else:
                request.starts.append(access.start)
                request.waits |= access.waits
                if position > request.rank[1]:
                    request.rank = (barriers, position)
            if access.op == "syncthreads":
                barriers += 1
                rounds.clear()
    return sorted(requests.values(), key=lambda request: request.rank)


def _arithmetic(work: SimtWork, threads: list[ThreadLog], chip: Chip) -> dict[Site, float]:
    cycles: defaultdict[Site, float] = defaultdict(float)
    for (site, op), (_, times) in work.arithmetic(threads).items():
        cycles[site] += times * (
            chip.simt_divide_cycles if op in DIVISIONS else chip.simt_op_cycles
        )
    return cycles
