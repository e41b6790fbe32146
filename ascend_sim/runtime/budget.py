"""The step budget, which ends a kernel that would never end by itself.

A step is about a microsecond of the simulator's own work, and has nothing to do with modelled time.
Steps are counted and not timed, so that a kernel passes or fails alike on every machine.
"""

import sys

from ascend_sim.trace.records import CopyWork, VectorWork

DEFAULT_MAX_STEPS = 10_000_000

CALL = 2  # of the kernel language
RECORD = 4
OPERATION = 2  # on a typed scalar, or a scalar access next to the last
ACCESS = 8  # to one element, which the sanitizer must look up
CELL = 2  # of shadow memory, or a copy of a cache line
PLAN = 20
FAULT = 40


class Budget:
    __slots__ = ("limit", "spent")

    def __init__(self, max_steps: int | None) -> None:
        self.spent, self.limit = 0, sys.maxsize if max_steps is None else max_steps


def for_copy(work: CopyWork) -> int:
    return RECORD + work.rows * (11 + (work.length >> 12))


def for_vector_call(work: VectorWork, spans: int, slowness: int = 1) -> int:
    """`slowness` is how much harder than an addition it is for NumPy."""
    search = 16 * (work.dst is None)  # it has to find its elements anew each time
    return RECORD + search + CELL * max(spans - 3, 0) + (work.elements * slowness >> 10)


def for_atomic(blocks_known: int) -> int:
    """Of a block's own code. It merges a vector clock for each block that it knows of."""
    return 20 + blocks_known // 4


def for_simt_call(threads: int) -> int:
    return 60 + 10 * threads


def for_bit_mask(size: int) -> int:
    return 16 + (size >> 8)


def for_range(elements: int) -> int:
    """Of the AI CPU: a whole loop that NumPy does at once."""
    return 60 + for_index(elements)


def for_index(elements: int) -> int:
    """Picking elements out by an index array."""
    return elements >> 7
