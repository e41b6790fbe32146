"""The limits on static and dynamic memory, checked whenever one of the totals grows."""

from __future__ import annotations

from collections.abc import Sequence

from ascend_sim.machine.chips import KIB
from ascend_sim.runtime.actor import Actor
from ascend_sim.trace.partition import DYNAMIC, STATIC
from ascend_sim.trace.records import Region


def check(actor: Actor) -> None:
    partition, chip = actor.device.partition, actor.device.settings.chip
    used = partition.static + partition.dynamic
    if used <= partition.limit:
        return
    problem = f"{partition.static:,} B of static and {partition.dynamic:,} B of dynamic memory "
    also = []
    if partition.first_simt_call and used <= chip.ub_bytes:
        problem += (
            f"leave {chip.ub_bytes - used:,} B of UB for the Data Cache, beside the "
            f"{chip.ub_reserved_bytes // KIB} KiB reserved. SIMT needs at least "
            f"{chip.data_cache_min_bytes:,} B."
        )
        if partition.first_simt_call is not actor.device.locator.here():
            also = [("the first SIMT call", partition.first_simt_call)]
    else:
        problem += f"do not fit in the {chip.ub_bytes:,} B that a kernel may use of UB."
    actor.fail(
        "ub-overflow",
        problem,
        "the launch is refused (return code 107000).",
        f"give up {used - partition.limit:,} B: the two may add up to {partition.limit:,} B. "
        "Dynamic memory is the launch's dyn_ub_size, or a TPipe's buffers.",
        also,
    )


def check_one_owner(actor: Actor, buffers: Sequence[Region]) -> None:
    """The dynamic array and the allocator both start where static memory ends."""
    array = next((region for region in buffers if region.role == DYNAMIC), None)
    others = [r for r in buffers if r.role not in (STATIC, DYNAMIC, "placed by hand")]
    if array and others:
        here = actor.device.locator.here()
        actor.report_fault(
            "operand",
            f"{array}, from dynamic_ub, and {others[0]}, from a TPipe, overlap: both start at the "
            "first byte of dynamic memory.",
            "neither knows of the other, so each overwrites the other's data, with no error.",
            "use only one of the two. Take the array from a TBuf, or make it static.",
            [(str(r), r.site) for r in (array, others[0]) if r.site and r.site is not here],
        )
