"""Putting a race into words: the two lines, what the chip would do, and the cure that fits."""

from __future__ import annotations

from ascend_sim.machine.errors import Finding
from ascend_sim.machine.trace import MTE2, MTE3, PIPE_LABELS, UB, S, V
from ascend_sim.sanitizer.ordering import Hazard

_NAMES = {
    (True, False): "read after write",
    (False, True): "write after read",
    (True, True): "write after write",
}
_OUTCOMES = {
    (True, False): "the read may come first and see old or half-written data",
    (False, True): "the write may come first and destroy data that is still needed",
    (True, True): "either write may land last",
}
# The pipes that a queue at each position hands its buffers between.
_QUEUE_PIPES = {"VECIN": (MTE2, V), "VECOUT": (V, MTE3), "VECIN to VECOUT": (MTE2, MTE3)}


def describe(hazard: Hazard) -> Finding:
    earlier, later, region = hazard.earlier, hazard.later, hazard.region
    writes = (hazard.earlier_writes, hazard.later_writes)
    first, second = PIPE_LABELS[earlier.pipe], PIPE_LABELS[later.pipe]
    if earlier.block != later.block:
        first, second = f"{first} of block {earlier.block}", f"{second} of block {later.block}"
    did, does = ("writes" if write else "reads" for write in writes)
    problem = (
        f"{_NAMES[writes]} on {region}, bytes {hazard.start - region.start} to "
        f"{hazard.stop - region.start - 1}: {later.op} on {second} {does} them, and nothing makes "
        f"it wait for {earlier.op} on {first}, which {did} them."
    )
    if earlier.block != later.block:
        cause = "blocks run at the same time, in no fixed order"
    elif earlier.pipe == later.pipe:
        cause = "a pipe starts its instructions in order, but they may finish in any order"
    else:
        cause = "the pipes run side by side"
    return Finding(
        "race",
        later.block,
        problem,
        f"{cause}, so {_OUTCOMES[writes]}. It may pass many tests and then fail under load.",
        _cure(hazard),
        ((f"{first} {did}", earlier.site), (f"{second} {does}", later.site)),
        (earlier, later),
    )


def _cure(hazard: Hazard) -> str:
    earlier, later, region = hazard.earlier, hazard.later, hazard.region
    if earlier.block != later.block:
        if hazard.earlier_writes and hazard.later_writes:
            return (
                "give each block its own part of the array, using asc.get_block_idx(), and let no "
                "block write past its part. To add up across blocks, use asc.set_atomic_add."
            )
        return "have every block call asc.sync_all() between the two, or use two launches."

    event = f"asc.HardEvent.{PIPE_LABELS[earlier.pipe]}_{PIPE_LABELS[later.pipe]}"
    flags = f"put asc.set_flag({event}) after the first and its asc.wait_flag before the second."
    if earlier.pipe == later.pipe:
        barrier = f"asc.pipe_barrier(asc.PipeID.PIPE_{PIPE_LABELS[later.pipe]})"
        return f"let them write different bytes, or put {barrier} between the two."
    if region.memory != UB and S in (earlier.pipe, later.pipe):
        return f"{flags} The compiler adds no synchronisation for accesses that meet in GM."

    route = _QUEUE_PIPES.get(region.role)
    if route == (earlier.pipe, later.pipe):
        return (
            f"hand the tensor over through its queue: {region.name}.enque after the first, and "
            f"{region.name}.deque before the second. Without a queue, {flags}"
        )
    if route == (later.pipe, earlier.pipe):
        return (
            f"hand the buffer back through its queue: {region.name}.free_tensor after its last "
            f"use, and {region.name}.alloc_tensor before it is filled again. Without a queue, "
            f"{flags}"
        )
    if route and S not in (earlier.pipe, later.pipe):
        producer, consumer = (PIPE_LABELS[pipe] for pipe in route)
        return (
            f"a {region.role} queue orders only {producer} and {consumer}. Load into a VECIN "
            f"queue's buffer and store from a VECOUT queue's, or {flags}"
        )
    return flags
