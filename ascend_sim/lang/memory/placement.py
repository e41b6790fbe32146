"""Regions for the tensors whose place in UB a kernel chooses itself."""

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.runtime import ub_limits
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.overwritten import are_rivals
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.regions import UB, Region, Role

_MOST_PARTS = 64  # more are windows that slide over the data, and each is compared with all


def placed_region(block: Block, start: int, stop: int) -> Region:
    site, partition, size = block.site(), block.device.run.partition, block.chip.ub_bytes
    front_end = block.device.front_end
    # One helper may place several tensors.
    key = start, stop, site, (destination := front_end.destination()).place
    if region := block.placed.get(key):
        return region
    name = front_end.result_name() or destination.variable or _by_address(start)
    region = block.placed[key] = Region(name, UB, start, stop, Role.PLACED, site=site)
    block.buffers.append(region)
    if stop > size:
        block.fail(
            Kind.UB_OVERFLOW,
            N_("{region} ends at byte {stop:,}, but UB has {size:,} B.", stop=stop, size=size),
            N_("a release build does not check, and the kernel faults or gives wrong results."),
            N_("place it lower, or keep it to {room:,} B.", room=max(size - start, 0)),
            region=region,
        )
    partition.dynamic = max(partition.dynamic, stop)
    ub_limits.check(block)
    return region


def _by_address(start: int) -> str:
    return made_up_name(N_("UB at {address:#x}", address=start))


def unplaced_region(block: Block) -> Region:
    """Of a tensor that has no buffer yet."""
    name = block.device.front_end.result_name() or "LocalTensor"
    return Region(name, UB, 0, 0, Role.PLACED, site=block.site())


def placed_part(block: Block, buffer: Region, start: int, stop: int) -> Region | None:
    """A part of a TBuf. It counts among the block's buffers only once another lies over it."""
    site, front_end = block.site(), block.device.front_end
    key = buffer, start, stop, site, (destination := front_end.destination()).place
    if (part := block.placed.get(key)) or len(block.placed) >= _MOST_PARTS:
        return part
    name = front_end.result_name() or destination.variable or _by_address(start)
    part = Region(name, UB, start, stop, Role.PLACED, site=site)
    if any(are_rivals(part, other) for other in block.placed.values()):
        block.buffers.append(part)
    block.placed[key] = part
    return part
