"""Synchronisation by hand: flags and barriers inside a core, and the barrier between cores."""

from __future__ import annotations

from typing import Any

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.lang.enums import CacheLine, DcciDst, HardEvent, PipeID, require_enum
from ascend_sim.lang.memory.tensors import require_local, tensor_at
from ascend_sim.lang.operands import NO_COMPILE, gm_span, require_int, ub_span
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.records import SCALAR, Instruction, S, ScalarWork


def set_flag(event: HardEvent, event_id: Any = 0) -> None:
    """For event A_B: raise a flag once all earlier work on pipe A is complete (SetFlag)."""
    block = current_block()
    flag = _flag(block, event, event_id)
    if flag in block.raised_flags:
        block.report_fault(
            "flag",
            f"{event.name} with id {flag[1]} is set again, with no wait_flag in between.",
            "a flag is one bit, so one of the signals is lost and the kernel may hang.",
            "pair each set_flag with one wait_flag, and give each buffer an id of its own.",
            [("first set", block.raised_flags[flag].site)],
        )
    block.raised_flags[flag] = block.signal(event.value[0], "set_flag", block.here())
    block.exit_checks[_no_flag_left_up] = None


def wait_flag(event: HardEvent, event_id: Any = 0) -> None:
    """For event A_B: hold pipe B until that flag is up, then lower it (WaitFlag)."""
    block = current_block()
    flag = _flag(block, event, event_id)
    if flag not in block.raised_flags:
        block.fail(
            "flag",
            f"wait_flag waits for {event.name} with id {flag[1]}, which has not been set.",
            "unless a set_flag follows, the pipe waits until the kernel times out.",
            "issue the set_flag first, with the same event and id. If the first round of a loop "
            "waits for the round before it, set the flag once before the loop.",
            [(f"{e.name} with id {i} is up", r.site) for (e, i), r in block.raised_flags.items()],
        )
    block.wait(event.value[1], "wait_flag", block.here(), block.raised_flags.pop(flag))


def pipe_barrier(pipe: PipeID) -> None:
    """Make later work on a pipe wait for its earlier work; PIPE_ALL drains all (PipeBarrier)."""
    block = current_block()
    site = block.here()
    if require_enum(PipeID, pipe, "pipe") is PipeID.PIPE_S:
        cure = "leave it out: the scalar pipe is always in order."
        block.fail("operand", "pipe_barrier does not take PIPE_S.", NO_COMPILE, cure)
    if pipe is PipeID.PIPE_ALL:
        block.drain("pipe_barrier", site)
    else:
        block.wait(pipe.value, "pipe_barrier", site, block.signal(pipe.value, "pipe_barrier", site))


def sync_all(gm_workspace: Any = None, ub_workspace: Any = None, used_cores: Any = 0) -> None:
    """Drain this core's pipes, then wait until every block has come here (SyncAll).

    It does not flush the scalar cache. The form with workspaces takes 32 B per block of zeroed GM
    and of UB, and can be limited to the first `used_cores` blocks.
    """
    block = current_block()
    members = require_int(block, used_cores, "used_cores") or block.device.blocks
    if not block.index < members <= block.device.blocks:
        block.fail(
            "deadlock",
            f"block {block.index} of {block.device.blocks} calls a sync_all for {members} blocks.",
            "the barrier counts the wrong blocks, and the kernel hangs.",
            "let exactly the first used_cores blocks call it, or leave used_cores out.",
        )
    if gm_workspace is not None or ub_workspace is not None:
        _check_workspaces(block, gm_workspace, ub_workspace, members * BLOCK_BYTES)
    site = block.here()
    block.drain("sync_all", site)
    block.device.meet(block, site, members)


def data_cache_clean_and_invalid(
    entire_type: CacheLine, dst: Any = None, dcci_dst: DcciDst | None = None
) -> None:
    """Write back and drop the scalar cache's line at `dst`, or all (DataCacheCleanAndInvalid)."""
    block, op = current_block(), "data_cache_clean_and_invalid"
    scheduler = block.device.scheduler
    if scheduler.directed:
        scheduler.pause()
    if dcci_dst is not None:
        require_enum(DcciDst, dcci_dst, "dcci_dst")
    if require_enum(CacheLine, entire_type, "entire_type") is CacheLine.ENTIRE_DATA_CACHE:
        lines = block.cache.lines()
    else:
        tensor = tensor_at(block, dst, op)
        line = block.cache.find(tensor.address.allocation, tensor.start)
        lines = [line] if line else []
    work = ScalarWork(count=max(len(lines), 1), misses=any(line.dirty for line in lines))
    flush = block.commit(Instruction(block.index, S, SCALAR, op, block.here(), work), 12)
    block.ordering.fenced = flush.serial
    for line in lines:
        block.cache.drop(line, flush)
    scheduler.note(op, flush.site)
    scheduler.give_way()  # a block that polls GM must let the one that it is waiting for run


def data_sync_barrier() -> None:
    """Hold S until its accesses and flushes have reached memory (DataSyncBarrier).

    The chip needs it after a flush. Here a flush is complete when it returns.
    """
    block = current_block()
    barrier = Instruction(block.index, S, SCALAR, "data_sync_barrier", block.here(), ScalarWork(1))
    block.ordering.fenced = block.commit(barrier, 6).serial


def _flag(block: Block, event: HardEvent, event_id: Any) -> tuple[HardEvent, int]:
    require_enum(HardEvent, event, "event")
    number = require_int(block, event_id, "event_id", None)
    if not 0 <= number < block.chip.event_ids:
        block.fail(
            "flag",
            f"{event.name} is given the event id {number}, but ids run from 0 to "
            f"{block.chip.event_ids - 1}.",
            "the behaviour is undefined, and the kernel may hang.",
            "use an id again once its wait_flag has been issued: one per buffer is enough.",
        )
    return event, number


def _no_flag_left_up(block: Block) -> None:
    for (event, event_id), signal in block.raised_flags.items():
        finding = Finding(
            "flag",
            block.index,
            f"{event.name} with id {event_id} is still set when the kernel ends.",
            "the flag stays up, and lets a wait in the next kernel through too early.",
            "pair it with a wait_flag. A flag that each round of a loop sets for the next one "
            "needs one more wait after the loop.",
            (("set", signal.site),),
            (signal,),
        )
        block.report(finding)


def _check_workspaces(block: Block, gm_workspace: Any, ub_workspace: Any, size: int) -> None:
    gm, ub = (
        tensor_at(block, gm_workspace, "sync_all"),
        require_local(block, "sync_all", ub_workspace),
    )
    ub_span(block, "sync_all", ub, ub.start, ub.start + size)
    span = gm_span(block, "sync_all", gm, gm.start, gm.start + size, writes=True)
    if any(gm.address.allocation.data[span.start : span.stop]):
        block.report_fault(
            "uninitialised",
            f"the workspace {gm.region} of sync_all is not zeroed.",
            "the barrier counts from whatever is there, so it hangs or lets blocks through early.",
            "allocate it with np.zeros.",
        )
