"""The AI CPU: ordinary processor cores on the device, for operators that suit no vector unit.

We know of no published timings of it, so every time here is an estimate.
"""

from ascend_sim.aicpu.context import Context, get_cpu_num, parallel_for
from ascend_sim.aicpu.operator import register_cpu_kernel
from ascend_sim.aicpu.pointers import atomic_cas, atomic_load, atomic_store, fetch_add, vector
from ascend_sim.aicpu.prototype import (
    UNKNOWN_DIM,
    UNKNOWN_RANK,
    Prototype,
    Shape,
    Status,
    StatusError,
)
from ascend_sim.aicpu.ranges import compress, copy, count
from ascend_sim.aicpu.sharding import shards

__all__ = [
    "Context", "Prototype", "Shape", "Status", "StatusError", "UNKNOWN_DIM", "UNKNOWN_RANK",
    "atomic_cas", "atomic_load", "atomic_store", "compress", "copy", "count", "fetch_add",
    "get_cpu_num", "parallel_for", "register_cpu_kernel", "shards", "vector",
]  # fmt: skip
