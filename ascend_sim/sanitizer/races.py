"""Putting a race into words: the two lines, what the chip would do, and the cure that fits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.sanitizer.happens_before import Hazard
from ascend_sim.trace.records import MTE2, MTE3, PIPE_LABELS, SCALAR, UB, Instruction, Region, S, V

NAMES = {
    (True, False): "read after write",
    (False, True): "write after read",
    (True, True): "write after write",
}
OUTCOMES = {
    (True, False): "the read may come first and see old or half-written data",
    (False, True): "the write may come first and destroy data that is still needed",
    (True, True): "either write may land last",
}
# The pipes that a queue at each position hands its buffers between.
_QUEUE_PIPES = {"VECIN": (MTE2, V), "VECOUT": (V, MTE3), "VECIN to VECOUT": (MTE2, MTE3)}
# How many records to search for the circumstances that decide the cure.
_LOOK_BACK = 512


def describe(hazard: Hazard, trace: Sequence[Instruction], blocks: int) -> Finding:
    earlier, later, region = hazard.earlier, hazard.later, hazard.region
    writes = (hazard.earlier_writes, hazard.later_writes)
    first, second = PIPE_LABELS[earlier.pipe], PIPE_LABELS[later.pipe]
    if earlier.block != later.block:
        first, second = f"{first} of block {earlier.block}", f"{second} of block {later.block}"
    did, does = ("writes" if write else "reads" for write in writes)
    low, high = hazard.start - region.start, hazard.stop - region.start - 1
    extent = f"bytes {low} to {high}" if low < high else f"byte {low}"
    problem = (
        f"{NAMES[writes]} on {region}, {extent}: {later.op} on {second} {does} there, and nothing "
        f"makes it wait for {earlier.op} on {first}, which {did} there.{_other_name(hazard)}"
    )
    if earlier.block != later.block:
        cause, cure = "blocks run at the same time, in no fixed order", _cure_between_blocks(hazard)
    else:
        cause, cure = "the pipes run side by side", _cure_in_a_block(hazard, trace)
        if earlier.pipe == later.pipe:
            cause = "a pipe starts its instructions in order, but they may finish in any order"
        elif blocks > 1 and region.memory != UB and hazard.earlier_writes:
            cure += " If it also needs other blocks' data, wait with asc.sync_all() instead."
    return Finding(
        "race",
        later.block,
        problem,
        f"{cause}, so {OUTCOMES[writes]}. It may pass many tests and then fail under load.",
        cure,
        ((f"{first} {did}", earlier.site), (f"{second} {does}", later.site)),
        (earlier, later),
    )


def _other_name(hazard: Hazard) -> str:
    """A sentence for bytes that the two instructions reach under different names."""
    region = hazard.region
    for span in hazard.earlier.writes if hazard.earlier_writes else hazard.earlier.reads:
        meets = span.region.memory == region.memory and span.start < hazard.stop
        if meets and hazard.start < span.stop and str(span.region) != str(region):
            return f" The first gets there through {span.region}: the two share memory."
    return ""


def _cure_between_blocks(hazard: Hazard) -> str:
    if hazard.earlier.atomic or hazard.later.atomic:
        return (
            "atomic updates are safe only among themselves. Have every block call asc.sync_all() "
            "between them and any plain read or write of those bytes, or use two launches. To "
            "start from zero, pass an array from np.zeros."
        )
    if hazard.earlier_writes and hazard.later_writes:
        return (
            "give each block its own part of the array, using asc.get_block_idx(), and let no "
            "block write past its part. If they are meant to add up in one place, use "
            "asc.atomic_add, or copies after asc.set_atomic_add."
        )
    return (
        "if one block needs the other's data, have every block call asc.sync_all() between the "
        "two, or use two launches. For a shared total, use asc.atomic_add. Otherwise keep each "
        "block to its own part of the array."
    )


def _cure_in_a_block(hazard: Hazard, trace: Sequence[Instruction]) -> str:
    earlier, later, region = hazard.earlier, hazard.later, hazard.region
    if earlier.pipe == later.pipe:
        barrier = f"asc.pipe_barrier(asc.PipeID.PIPE_{PIPE_LABELS[later.pipe]})"
        if later.pipe == V:
            return f"put {barrier} between the two. With auto_sync on, the compiler does that."
        if earlier.atomic or later.atomic:
            return f"put {barrier} between the two."
        if earlier.site is later.site:
            return (
                "this line writes to the same place twice. Is an offset such as [start:] missing, "
                "or does an index repeat? If the later write should win, "
                f"put {barrier} between the two."
            )
        return f"let them write different bytes, or put {barrier} between the two."

    event = f"asc.HardEvent.{PIPE_LABELS[earlier.pipe]}_{PIPE_LABELS[later.pipe]}"
    first, second = f"the {earlier.op}", f"the {later.op}"
    if earlier.op == later.op:
        first, second = "the first", "the second"
    flags = f"put asc.set_flag({event}, id) after {first}, and its asc.wait_flag before {second}."
    if _round_the_loop(hazard, trace):
        flags += (
            " They are in different rounds of a loop, so the two calls can go at its end. To keep "
            "several buffers busy, give each an id of its own, set the flag once before the loop, "
            "and wait for it once after."
        )
    if S in (earlier.pipe, later.pipe):
        if region.memory != UB:
            if earlier.kind == SCALAR and hazard.earlier_writes:
                flags += " Call asc.data_cache_clean_and_invalid before the set_flag as well."
            return f"{flags} The compiler adds no synchronisation for accesses that meet in GM."
        return (
            f"{flags} No queue and no barrier on another pipe holds back S. With auto_sync on, "
            "the compiler adds this flag."
        )

    route = _QUEUE_PIPES.get(region.role)
    if route == (earlier.pipe, later.pipe):
        return (
            f"hand the tensor over through its queue: {region.name}.enque after {first}, and "
            f"{region.name}.deque before {second}. Without a queue, {flags}"
        )
    if route == (later.pipe, earlier.pipe):
        if _just_allocated(region, earlier, trace):
            waits = f"{PIPE_LABELS[later.pipe]} wait for {PIPE_LABELS[earlier.pipe]}"
            return f"after alloc_tensor, no queue call makes {waits}, so {flags}"
        return (
            f"hand the buffer back through its queue: {region.name}.free_tensor after its last "
            f"use, and {region.name}.alloc_tensor before it is filled again. Without a queue, "
            f"{flags}"
        )
    if route == (V, MTE3) and later.pipe == MTE2:
        return (
            f"{later.op} names its destination first, so this call loads into an output buffer. "
            f"Are its arguments swapped? If not, {flags}"
        )
    if route:
        producer, consumer = (PIPE_LABELS[pipe] for pipe in route)
        return (
            f"a {region.role} queue orders only {producer} and {consumer}. Load into a VECIN "
            f"queue's buffer and store from a VECOUT queue's, or {flags}"
        )
    return flags


def _before(instruction: Instruction, trace: Sequence[Instruction]) -> Iterator[Instruction]:
    """Its block's recent records, the latest first."""
    recent = trace[max(instruction.serial - _LOOK_BACK, 0) : instruction.serial]
    return (record for record in reversed(recent) if record.block == instruction.block)


def _round_the_loop(hazard: Hazard, trace: Sequence[Instruction]) -> bool:
    """Has the second line run before, ahead of the first?"""
    return any(record.site is hazard.later.site for record in _before(hazard.earlier, trace))


def _just_allocated(region: Region, use: Instruction, trace: Sequence[Instruction]) -> bool:
    calls = (record.op for record in _before(use, trace) if record.work is region)
    return next(calls, None) == "alloc_tensor"
