"""Describing a race between pipes: the two lines, what the chip would do, and the cure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.i18n import N_, Message, Np_
from ascend_sim.machine.dtypes import DataType
from ascend_sim.sanitizer import lost_updates
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import MTE2, MTE3, PIPE_LABELS, QUEUE_PIPES, S, V
from ascend_sim.trace.records import Copy, Instruction, ScalarOps, Signal, Wait
from ascend_sim.trace.regions import UB, Region, Role, Span

# By whether the earlier access writes, and whether the later does.
_PROBLEMS = {
    (True, False): N_(
        "read after write on {place}: {later} on {second} reads there, and nothing "
        "makes it wait for {earlier} on {first}, which writes there."
    ),
    (False, True): N_(
        "write after read on {place}: {later} on {second} writes there, and nothing "
        "makes it wait for {earlier} on {first}, which reads there."
    ),
    (True, True): N_(
        "write after write on {place}: {later} on {second} writes there, and nothing "
        "makes it wait for {earlier} on {first}, which writes there."
    ),
}
OUTCOMES = {
    (True, False): N_("So the read may come first and see old or half-written data."),
    (False, True): N_("So the write may come first and destroy data that is still needed."),
    (True, True): N_("So either write may land last."),
}
FAILS_UNDER_LOAD = N_("It may pass many tests and then fail under load.")
_COMBINING = (AccessKind.ATOMIC_ADD, AccessKind.ATOMIC_MAX, AccessKind.ATOMIC_MIN)
# How many records to search for the circumstances that decide the cure.
_LOOK_BACK = 512
_FLUSH = "data_cache_clean_and_invalid"


@dataclass(frozen=True)
class Hazard:
    """Two accesses to the same bytes that nothing has ordered."""

    earlier: Instruction
    later: Instruction
    earlier_writes: bool
    later_writes: bool
    span: Span


class Compiler(Protocol):
    """What a block's `AutoSync` knows of its accesses."""

    def name_of(self, access: Instruction) -> str: ...

    def remark(self, hazard: Hazard) -> Message: ...


def mode_of(update: Instruction) -> tuple[str, DataType | None] | None:
    """How an update combines with what is there, if it is an addition, a maximum or a minimum."""
    if isinstance(update, Copy) and update.mode:
        return update.mode.op, update.mode.dtype
    return (update.op, None) if update.op in _COMBINING else None


def modes_clash(one: Instruction, other: Instruction) -> bool:
    """Does the order matter of two atomic updates, of which at least one is a copy?"""
    first, second = mode_of(one), mode_of(other)
    if not first or not second or first == second:
        return False
    return bool(first[1] and second[1] or (first[1] or second[1]) and first[0] != second[0])


def part_in_race(who: object, writes: bool) -> Message:
    return N_("{who} writes", who=who) if writes else N_("{who} reads", who=who)


def describe(
    hazard: Hazard, trace: Sequence[Instruction], blocks: int, compiler: Compiler
) -> Finding:
    earlier, later, region = hazard.earlier, hazard.later, hazard.span.region
    writes = (hazard.earlier_writes, hazard.later_writes)
    apart = earlier.block != later.block
    first, second = (
        N_("{pipe} of block {block}", pipe=label, block=block) if apart else label
        for label, block in ((PIPE_LABELS[i.pipe], i.block) for i in (earlier, later))
    )
    if apart:
        cause, cure = N_("blocks run at the same time, in no fixed order."), _between_blocks(hazard)
    elif earlier.pipe == later.pipe:
        cause = N_("a pipe starts its instructions in order, but they may finish in any order.")
        cure = _within_a_pipe(hazard)
    else:
        cause, cure = N_("the pipes run side by side."), _between_pipes(hazard, trace)
        cure += compiler.remark(hazard)
        if blocks > 1 and region.memory != UB and hazard.earlier_writes:
            cure += N_("If it also needs other blocks' data, wait with asc.sync_all() instead.")
    cure = lost_updates.advice(earlier, later, hazard.span, _before(earlier, trace)) or cure
    low, high = hazard.span.start - region.start, hazard.span.stop - region.start - 1
    place = N_("{region}, byte {low}") if low == high else N_("{region}, bytes {low} to {high}")
    one, other = compiler.name_of(earlier), compiler.name_of(later)
    return Finding(
        Kind.RACE,
        later.block,
        _PROBLEMS[writes] + _other_name(hazard) + _other_modes(hazard),
        cause + OUTCOMES[writes] + FAILS_UNDER_LOAD,
        cure,
        [
            (part_in_race(first, writes[0]), earlier.site),
            (part_in_race(second, writes[1]), later.site),
        ],
        (earlier, later),
        region=region,
        place=place.given(region=region, low=low, high=high),
        earlier=one,
        later=other,
        first=first,
        second=second,
        the_earlier=Np_("of two calls", "the first") if one == other else _the_call(one),
        the_later=Np_("of two calls", "the second") if one == other else _the_call(other),
    )


def _the_call(op: str) -> Message:
    return Np_("of two calls", "the {op}", op=op)


def _other_name(hazard: Hazard) -> Message:
    """A sentence for bytes that the two instructions reach under different names."""
    region, name = hazard.span.region, (hazard.span.region.name, hazard.span.region.slot)
    for span in hazard.earlier.writes if hazard.earlier_writes else hazard.earlier.reads:
        other = span.region
        meets = span.start < hazard.span.stop and hazard.span.start < span.stop
        if meets and other.memory == region.memory and (other.name, other.slot) != name:
            return N_("The first gets there through {other}: the two share memory.", other=other)
    return Message()


def _other_modes(hazard: Hazard) -> Message:
    """A sentence for two updates, which would be safe if they were of one kind."""
    if not modes_clash(hazard.earlier, hazard.later):
        return Message()
    one, other = (
        N_("{op} on {dtype}", op=mode[0], dtype=mode[1]) if mode[1] else N_("{op}", op=mode[0])
        for mode in filter(None, map(mode_of, (hazard.earlier, hazard.later)))
    )
    return N_(
        "Both are atomic, but the result of {one} and {other} depends on their order.",
        one=one,
        other=other,
    )


def _between_blocks(hazard: Hazard) -> Message:
    if modes_clash(hazard.earlier, hazard.later):
        return N_(
            "use one atomic mode for these bytes, or have every block call asc.sync_all() between "
            "the two modes."
        )
    if hazard.earlier.atomic or hazard.later.atomic:
        return N_(
            "atomic updates are safe only among themselves. Have every block call asc.sync_all() "
            "between them and any plain read or write of those bytes, or use two launches."
        ) + N_("To start from zero, pass an array from np.zeros.").or_in_cpp(
            N_("To start from zero, fill the array on the host.")
        )
    if hazard.earlier_writes and hazard.later_writes:
        return N_(
            "give each block its own part of the array, using asc.get_block_idx(), and let no "
            "block write past its part. If they are meant to add up in one place, use "
            "copies after asc.set_atomic_add, or asc.atomic_add on a chip that has it."
        )
    return N_(
        "if one block needs the other's data, have every block call asc.sync_all() between the "
        "two, or use two launches. For a shared total, use copies after asc.set_atomic_add, or "
        "asc.atomic_add on a chip that has it. Otherwise keep each block to its own part of the "
        "array."
    )


def _within_a_pipe(hazard: Hazard) -> Message:
    earlier, later = hazard.earlier, hazard.later
    barrier = N_("put asc.pipe_barrier(asc.PipeID.PIPE_{second}) between the two.")
    if later.pipe == V:
        return barrier + N_("With auto_sync on, the compiler does that.")
    if earlier.atomic or later.atomic:
        return barrier
    if earlier.site is later.site:
        return N_(
            "this line writes to the same place twice. Is an offset such as [start:] missing, or "
            "does an index repeat? If the later write should win, put "
            "asc.pipe_barrier(asc.PipeID.PIPE_{second}) between the two."
        )
    return N_(
        "let them write different bytes, or put asc.pipe_barrier(asc.PipeID.PIPE_{second}) between "
        "the two."
    )


def _between_pipes(hazard: Hazard, trace: Sequence[Instruction]) -> Message:
    earlier, later = hazard.earlier, hazard.later
    cure = _by_queue(hazard, trace) or N_(
        "put asc.set_flag(asc.HardEvent.{first}_{second}, id) after {the_earlier}, and its "
        "asc.wait_flag before {the_later}."
    )
    if any(record.site is later.site for record in _before(earlier, trace)):
        cure += N_(
            "They are in different rounds of a loop, so the two calls can go at its end. To keep "
            "several buffers busy, give each an id of its own, set the flag once before the loop, "
            "and wait for it once after."
        )
    if S not in (earlier.pipe, later.pipe):
        return cure
    if hazard.span.region.memory == UB:
        return cure + N_("No queue and no barrier on another pipe makes S wait.")
    since = (record for record in trace[earlier.serial :] if record.block == earlier.block)
    unflushed = isinstance(earlier, ScalarOps) and all(record.op != _FLUSH for record in since)
    if unflushed and hazard.earlier_writes:
        cure += N_("Call asc.data_cache_clean_and_invalid before the set_flag as well.")
    return cure


def _by_queue(hazard: Hazard, trace: Sequence[Instruction]) -> Message | None:
    """What the buffer's queue could do about it, or why it cannot."""
    region, pipes = hazard.span.region, (hazard.earlier.pipe, hazard.later.pipe)
    if S in pipes or not region.role.is_queue or region.role is Role.VECCALC:
        return None
    route = QUEUE_PIPES[region.role]
    by_hand = N_(
        "Without a queue, put asc.set_flag(asc.HardEvent.{first}_{second}, id) after "
        "{the_earlier}, and its asc.wait_flag before {the_later}."
    )
    if route == pipes:
        cure = N_(
            "hand the tensor over through its queue: {region.name}.enque after {the_earlier}, and "
            "{region.name}.deque before {the_later}."
        )
    elif route == pipes[::-1] and _just_allocated(region, hazard.earlier, trace):
        return N_(
            "after alloc_tensor, no queue call makes {second} wait for {first}, so put "
            "asc.set_flag(asc.HardEvent.{first}_{second}, id) after {the_earlier}, and its "
            "asc.wait_flag before {the_later}."
        )
    elif route == pipes[::-1]:
        cure = N_(
            "hand the buffer back through its queue: {region.name}.free_tensor after its last "
            "use, and {region.name}.alloc_tensor before it is filled again."
        )
    elif route == (V, MTE3) and hazard.later.pipe == MTE2:
        cure = N_(
            "{later} names its destination first, so this call loads into an output buffer. Are "
            "its arguments swapped?"
        )
    else:
        cure = N_(
            "a {role} queue orders only {producer} and {consumer}. Load into a VECIN "
            "queue's buffer and store from a VECOUT queue's.",
            role=region.role.position,
            producer=PIPE_LABELS[route[0]],
            consumer=PIPE_LABELS[route[1]],
        )
    return cure + by_hand


def _before(instruction: Instruction, trace: Sequence[Instruction]) -> Iterator[Instruction]:
    """Its block's recent records, the latest first."""
    recent = trace[max(instruction.serial - _LOOK_BACK, 0) : instruction.serial]
    return (record for record in reversed(recent) if record.block == instruction.block)


def _just_allocated(region: Region, use: Instruction, trace: Sequence[Instruction]) -> bool:
    """Of a queue's four calls, only alloc_tensor makes the producer wait."""
    calls = (r for r in _before(use, trace) if isinstance(r, Signal | Wait) and r.buffer is region)
    latest = next(calls, None)
    return isinstance(latest, Wait) and latest.pipe == QUEUE_PIPES[region.role][0]
