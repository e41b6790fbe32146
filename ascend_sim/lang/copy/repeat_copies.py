"""The quick way for a plain copy that a loop makes again, with only its place in GM changed.

Whatever is out of the ordinary is turned away before anything has happened, and goes the full way
through `transfer`, which also holds every message.
"""

from __future__ import annotations

from typing import Any

from ascend_sim.frontend.python import Site
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor
from ascend_sim.runtime.block import Block
from ascend_sim.trace.records import COPY, MTE2, MTE3, CopyWork, Instruction, Span


def remember(block: Block, site: Site, dst: Any, src: Any, count: int, steps: int) -> None:
    """The copy that has just gone through in full is the last record of the trace."""
    copy = block.device.trace[-1]
    if copy.kind is COPY and copy.site is site and copy.work.length == count * dst.dtype.size:
        loads = copy.pipe == MTE2
        ub, gm = (dst, src) if loads else (src, dst)
        plan = copy.writes if loads else copy.reads, copy.work.length, steps
        block.keep_plan((site, loads, count, ub.key, gm.region, gm.dtype), plan)


def repeat(block: Block, site: Site, dst: Any, src: Any, count: int) -> bool:
    """Make the copy and return True, or do nothing and return False."""
    loads = type(src) is GlobalTensor
    ub, gm = (dst, src) if loads else (src, dst)
    if type(ub) is not LocalTensor or type(gm) is not GlobalTensor or ub.lease.ended_at:
        return False
    plan = block.plans.get((site, loads, count, ub.key, gm.region, gm.dtype))
    if plan is None or block.atomic_mode or block.device.coherence.in_use:
        return False
    if block.device.scheduler.directed:
        return False
    ub_spans, length, steps = plan
    region, allocation, start, here = gm.region, gm.address.allocation, gm.start, ub.start
    stop = start + length
    inside = gm.floor <= start >= region.start and gm.stop >= stop <= region.stop
    if not inside or start % gm.dtype.size:
        return False
    if loads:
        if allocation.unwritten.edges and allocation.unwritten.touches(start, stop):
            return False
    elif block.definedness.may_hold_junk(here, here + length):
        return False

    gm_spans = (Span(region, start, stop),)
    work = CopyWork(region.memory, start, length, 1, length, gm.cached)
    if loads:
        copy = Instruction(block.index, MTE2, COPY, "data_copy", site, work, gm_spans, ub_spans)
        block.issue(copy, steps)
        block.ub_bytes[here : here + length] = allocation.data[start:stop]
        block.definedness.define(here, here + length)
    else:
        copy = Instruction(block.index, MTE3, COPY, "data_copy", site, work, ub_spans, gm_spans)
        block.issue(copy, steps)
        allocation.data[start:stop] = block.ub_bytes[here : here + length]
        allocation.unwritten.remove(start, stop)
    return True
