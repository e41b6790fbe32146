"""The limits on static and dynamic memory, checked whenever one of the totals grows."""

from collections.abc import Sequence

from ascend_sim.diagnostics.findings import Finding, Kind, WarningKind
from ascend_sim.i18n import N_, Np_
from ascend_sim.machine.chips import KIB
from ascend_sim.runtime.actor import Actor
from ascend_sim.trace.regions import Region, Role


def check(actor: Actor) -> None:
    partition, chip = actor.device.run.partition, actor.device.run.chip
    used = partition.static + partition.dynamic
    if used <= partition.limit:
        return
    problem = N_(
        "{static:,} B of static and {dynamic:,} B of dynamic memory do not fit in the {size:,} B "
        "that a kernel may use of UB.",
        size=chip.ub_bytes,
    )
    also = []
    if partition.first_simt_call and used <= chip.ub_bytes:
        problem = N_(
            "{static:,} B of static and {dynamic:,} B of dynamic memory leave {left:,} B of UB for "
            "the Data Cache, beside the {reserved} KiB reserved. SIMT needs at least {least:,} B.",
            left=chip.ub_bytes - used,
            reserved=chip.ub_reserved_bytes // KIB,
            least=chip.data_cache_min_bytes,
        )
        if partition.first_simt_call is not actor.device.front_end.site():
            also = [(N_("the first SIMT call"), partition.first_simt_call)]
    actor.fail(
        Kind.UB_OVERFLOW,
        problem,
        N_("the launch is refused (return code 107000)."),
        N_(
            "give up {excess:,} B: the two may add up to {limit:,} B. Dynamic memory is the "
            "launch's dyn_ub_size, or a TPipe's buffers."
        ),
        also,
        static=partition.static,
        dynamic=partition.dynamic,
        excess=used - partition.limit,
        limit=partition.limit,
    )


def check_requested(actor: Actor) -> None:
    """The launch sizes the Data Cache by its `dyn_ub_size`, and knows nothing of a TPipe.

    The cache has a greatest size, which leaves a gap below it. Buffers that end there do no harm.
    """
    run = actor.device.run
    partition, chip = run.partition, run.chip
    room = max(partition.requested, chip.ub_bytes - chip.data_cache_max_bytes - partition.static)
    if not (actor.sanitize and partition.first_simt_call and partition.dynamic > room):
        return
    dynamic = (r for regions in run.buffers.values() for r in regions if r.role is not Role.STATIC)
    first_out = min((r for r in dynamic if r.stop > room), key=lambda region: region.start)
    lines = [
        (Np_("what a line does", "the buffer"), first_out.site),
        (N_("starts threads"), partition.first_simt_call),
    ]
    finding = Finding(
        WarningKind.UNDOCUMENTED,
        actor.block_index,
        N_(
            "the buffers take {needed:,} B of dynamic UB, but the launch asks for {requested:,} B. "
            "So all above the first {room:,} B is reserved or is the Data Cache, and {region} "
            "reaches into that."
        ),
        N_(
            "the launch alone is documented to size the Data Cache. Threads may then overwrite the "
            "buffer, or read its data in place of GM's, with no error."
        ),
        N_("ask for the buffers at the launch, in bytes: {kernel}[blocks, {needed}](...)."),
        [(part, site) for part, site in lines if site],
        needed=partition.dynamic,
        requested=partition.requested,
        room=room,
        region=first_out,
        kernel=run.name,
    )
    actor.device.findings.add(finding)


def check_one_owner(actor: Actor, buffers: Sequence[Region]) -> None:
    """The dynamic array and the allocator both start where static memory ends."""
    array = next((region for region in buffers if region.role is Role.DYNAMIC), None)
    other = next((r for r in buffers if r.role.is_queue or r.role is Role.TBUF), None)
    if array and other:
        here = actor.device.front_end.site()
        parts = ((N_("{array}"), array.site), (N_("{other}"), other.site))
        actor.report_fault(
            Kind.OPERAND,
            N_(
                "{array}, from dynamic_ub, and {other}, from a TPipe, overlap: both start at the "
                "first byte of dynamic memory."
            ),
            N_("neither knows of the other, so each overwrites the other's data, with no error."),
            N_("use only one of the two. Take the array from a TBuf, or make it static."),
            [(part, site) for part, site in parts if site and site is not here],
            array=array,
            other=other,
        )
