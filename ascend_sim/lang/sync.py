"""Synchronisation by hand: flags and barriers inside a core, and the barrier between cores."""

from typing import Any, NoReturn

from ascend_sim.diagnostics.findings import Finding, Kind, WarningKind
from ascend_sim.i18n import N_, Np_
from ascend_sim.lang.enums import CacheLine, DcciDst, HardEvent, PipeID, require_enum
from ascend_sim.lang.memory.tensors import require_local, tensor_at
from ascend_sim.lang.memory.views import gm_span, require_aligned, ub_span
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime import scalar_unit
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.records import ScalarWork

_OWN_EVENT_IDS = 6  # the system keeps those above for itself


def set_flag(event: HardEvent, event_id: Any = 0) -> None:
    """For event A_B: raise a flag once all earlier work on pipe A is complete (SetFlag)."""
    block = current_block()
    flag = _flag(block, event, event_id)
    if flag[1] >= _OWN_EVENT_IDS and flag not in block.given_event_ids:
        block.warn(
            WarningKind.DISCOURAGED,
            N_("{event} is given the event id {id}, which the manual advises against."),
            N_(
                "id 6 is reserved for the system, and id 7 serves the flags that the compiler "
                "adds. If one of those meets this flag, the kernel may hang."
            ),
            N_("use ids 0 to {last}, or take one from pipe.alloc_event_id."),
            event=event.name,
            id=flag[1],
            last=_OWN_EVENT_IDS - 1,
        )
    if flag in block.raised_flags:
        block.report_fault(
            Kind.FLAG,
            N_("{event} with id {id} is set again, with no wait_flag in between."),
            N_("a flag is one bit, so one of the signals is lost and the kernel may hang."),
            N_("pair each set_flag with one wait_flag, and give each buffer an id of its own."),
            [(N_("first set"), block.raised_flags[flag].site)],
            event=event.name,
            id=flag[1],
        )
    block.raised_flags[flag] = block.signal(event.value[0], "set_flag", block.site())
    block.exit_checks[_no_flag_left_up] = None


def wait_flag(event: HardEvent, event_id: Any = 0) -> None:
    """For event A_B: hold pipe B until that flag is up, then lower it (WaitFlag)."""
    block = current_block()
    flag = _flag(block, event, event_id)
    if flag not in block.raised_flags:
        block.fail(
            Kind.FLAG,
            N_("wait_flag waits for {event} with id {id}, which has not been set."),
            N_("unless a set_flag follows, the pipe waits until the kernel times out."),
            N_(
                "issue the set_flag first, with the same event and id. If the first round of a "
                "loop waits for the round before it, set the flag once before the loop."
            ),
            [
                (N_("{event} with id {id} is up", event=other, id=number), signal.site)
                for (other, number), signal in block.raised_flags.items()
            ],
            event=event.name,
            id=flag[1],
        )
    block.wait(event.value[1], "wait_flag", block.site(), block.raised_flags.pop(flag))


def pipe_barrier(pipe: PipeID) -> None:
    """Make later work on a pipe, or on all (PIPE_ALL), wait for the earlier work (PipeBarrier)."""
    block = current_block()
    site = block.site()
    if require_enum(PipeID, pipe, "pipe") is PipeID.PIPE_S:
        cure = N_("leave it out: the scalar pipe is always in order.")
        block.reject(N_("pipe_barrier does not take PIPE_S."), cure)
    if pipe is PipeID.PIPE_ALL:
        block.drain("pipe_barrier", site)
    else:
        block.wait(pipe.value, "pipe_barrier", site, block.signal(pipe.value, "pipe_barrier", site))


def sync_all(gm_workspace: Any = None, ub_workspace: Any = None, used_cores: Any = 0) -> None:
    """Wait for this core's pipes, and then until every block has come here (SyncAll).

    It does not flush the scalar cache. The form with workspaces takes 32 B per block of zeroed GM
    and of UB, and can be limited to the first `used_cores` blocks.
    """
    block = current_block()
    blocks = block.device.run.blocks
    if not block.chip.has_sync_all:
        _refuse_sync_all(block, blocks)
    members = require_int(block, used_cores, "used_cores") or blocks
    if not block.index < members <= blocks:
        problem = N_("block {index} of {blocks} calls a sync_all for {members} blocks.")
        block.fail(
            Kind.DEADLOCK,
            problem.given(index=block.index, blocks=blocks, members=members),
            N_("the barrier counts the wrong blocks, and the kernel hangs."),
            N_("let exactly the first used_cores blocks call it, or leave used_cores out."),
        )
    if gm_workspace is not None or ub_workspace is not None:
        _check_workspaces(block, gm_workspace, ub_workspace, members * BLOCK_BYTES)
    block.sync_all(block.site(), members)


def data_cache_clean_and_invalid(
    entire_type: CacheLine, dst: Any = None, dcci_dst: DcciDst | None = None
) -> None:
    """Write back and drop the scalar cache line at `dst`, or all (DataCacheCleanAndInvalid)."""
    block, op = current_block(), "data_cache_clean_and_invalid"
    if dcci_dst is not None:
        require_enum(DcciDst, dcci_dst, "dcci_dst")
    line_at = None
    if require_enum(CacheLine, entire_type, "entire_type") is CacheLine.SINGLE_CACHE_LINE:
        tensor = tensor_at(block, dst, op)
        line_at = tensor.address.allocation, tensor.start
    scalar_unit.flush(block, op, block.site(), line_at)


def data_sync_barrier() -> None:
    """Hold S until its accesses and flushes have reached memory (DataSyncBarrier).

    The chip needs it after a flush. Here a flush is complete when it returns.
    """
    block = current_block()
    block.fence("data_sync_barrier", block.site(), ScalarWork(1))


def _flag(block: Block, event: HardEvent, event_id: Any) -> tuple[str, int]:
    require_enum(HardEvent, event, "event")
    number = require_int(block, event_id, "event_id", None)
    if not 0 <= number < block.chip.event_ids:
        problem = N_("{event} is given the event id {id}, but ids run from 0 to {last}.")
        block.fail(
            Kind.FLAG,
            problem.given(event=event.name, id=number, last=block.chip.event_ids - 1),
            N_("the behaviour is undefined, and the kernel may hang."),
            N_("use an id again once its wait_flag has been issued: one per buffer is enough."),
        )
    return event.name, number


def _no_flag_left_up(block: Block) -> None:
    for (event, number), signal in block.raised_flags.items():
        finding = Finding(
            Kind.FLAG,
            block.index,
            N_("{event} with id {id} is still set when the kernel ends.", event=event, id=number),
            N_("the flag stays set, and lets a wait in the next kernel through too early."),
            N_(
                "pair it with a wait_flag. A flag that each round of a loop sets for the next one "
                "needs one more wait after the loop."
            ),
            [(Np_("what a line does", "set"), signal.site)],
            (signal,),
        )
        block.report(finding)


def _refuse_sync_all(block: Block, blocks: int) -> NoReturn:
    cure = N_("split the kernel into two launches: the second starts when the first has ended.")
    if blocks == 1:
        cure = N_("one block needs only asc.pipe_barrier(asc.PipeID.PIPE_ALL).")
    block.fail(
        Kind.UNSUPPORTED,
        N_("the {chip} has no sync_all.", chip=block.chip.name),
        N_("it compiles and waits for nothing. Only a debugging build stops here."),
        cure,
    )


def _check_workspaces(block: Block, gm_workspace: Any, ub_workspace: Any, size: int) -> None:
    op = "sync_all"
    gm, ub = tensor_at(block, gm_workspace, op), require_local(block, op, ub_workspace)
    require_aligned(block, op, ub)
    ub_span(block, op, ub, ub.start, ub.start + size)
    span = gm_span(block, op, gm, gm.start, gm.start + size, writes=True)
    documented = block.device.run.blocks * BLOCK_BYTES
    smaller = min(gm, ub, key=lambda tensor: tensor.stop - tensor.start)
    if size <= (held := smaller.stop - smaller.start) < documented:
        block.warn(
            WarningKind.UNDOCUMENTED,
            N_("the workspace {region} of sync_all holds {held:,} B, enough for used_cores alone."),
            N_("the manual asks for 32 B for every block of the launch, whatever used_cores is."),
            N_("give each workspace {documented:,} B."),
            region=smaller.region,
            held=held,
            documented=documented,
        )
    if any(gm.address.allocation.data[span.start : span.stop]):
        block.report_fault(
            Kind.UNINITIALISED,
            N_("the workspace {region} of sync_all is not zeroed.", region=gm.region),
            N_(
                "the barrier counts from whatever is there, so it hangs or lets blocks through "
                "early."
            ),
            N_("allocate it with np.zeros.").or_in_cpp(N_("fill it with zeros on the host.")),
        )
