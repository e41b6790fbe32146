"""Recognising a race in which GM is loaded, changed and stored back. No barrier fixes that."""

from collections.abc import Iterable

from ascend_sim.i18n import N_, Message
from ascend_sim.trace.records import Copy, Instruction
from ascend_sim.trace.regions import UB, Span, Spans

_USE_A_MODE = N_(
    "To combine several updates, do not load the old data: use copies after "
    "asc.set_atomic_add, asc.set_atomic_max or asc.set_atomic_min."
)


def advice(
    earlier: Instruction, later: Instruction, span: Span, history: Iterable[Instruction]
) -> Message | None:
    """The fix, if this race is a lost update. `history` goes backwards from `earlier`."""
    copies = isinstance(earlier, Copy) and isinstance(later, Copy)
    if not copies or span.region.memory == UB or not _meets(earlier.writes, span):
        return None
    loads = _latest_loads(history, span)
    # The later copy is the same load once more, so it will be followed by the same store.
    loads_again = _meets(later.reads, span) and any(load.site is later.site for load in loads)
    if earlier.atomic:
        needless = N_(
            "an atomic copy combines its data with what is in GM, so the kernel does not need the "
            "old data. Remove the load."
        )
        return needless if loads_again else None
    if earlier.block != later.block:
        between_blocks = N_(
            "both blocks load these bytes and then store them, so one update can be lost. Give "
            "each block its own part of the array, using asc.get_block_idx()."
        )
        return between_blocks + _USE_A_MODE if loads_again else None
    if len(loads) > 1 and _meets(later.writes, span) and not later.atomic:
        within_a_block = N_(
            "these bytes are loaded twice and then stored twice, so one update is lost, in either "
            "order. Does an index repeat, or is an offset such as [start:] missing?"
        )
        return within_a_block + _USE_A_MODE
    return None


def _latest_loads(history: Iterable[Instruction], span: Span) -> list[Copy]:
    """The latest loads of these bytes that no plain store separates: they all see the same data."""
    loads = []
    for copy in (record for record in history if isinstance(record, Copy)):
        if _meets(copy.reads, span):
            loads.append(copy)
        elif loads and _meets(copy.writes, span) and not copy.atomic:
            break
    return loads


def _meets(spans: Spans, span: Span) -> bool:
    memory = span.region.memory
    return any(
        each.region.memory == memory and each.start < span.stop and span.start < each.stop
        for each in spans
    )
