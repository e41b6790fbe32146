"""What a check looks for in the trace, where a technique is the point of an exercise."""

from collections import Counter

import ascend_sim as asc
from ascend_sim.course.checks.first_timing import as_first_timed
from ascend_sim.course.checks.kernels import Technique, Trial
from ascend_sim.i18n import N_
from ascend_sim.timing.replay import Timeline
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import MTE2
from ascend_sim.trace.records import Copy, ScalarOps, VectorCall
from ascend_sim.trace.threads import Access, threads_in


def scalar_operations(per_element: int) -> Technique[asc.Run]:
    """The scalar unit must have done at least this much arithmetic for each of the `n`."""

    def technique(run: asc.Run, trial: Trial) -> str | None:
        scalar = (record for record in run.trace if isinstance(record, ScalarOps))
        done = sum(record.work.count for record in scalar if not record.reads + record.writes)
        if done >= per_element * trial.arguments["n"]:
            return None
        return (
            "The scalar unit did not do the arithmetic. Read each value with get_value, and "
            "compute on the typed scalar that it gives."
        )

    return technique


def scalar_accesses(run: asc.Run, op: AccessKind) -> int:
    return sum(i.work.count for i in run.trace if isinstance(i, ScalarOps) and i.op == op)


def vector_unit(run: asc.Run, trial: Trial) -> str | None:
    n = trial.numbers.get("n", trial.elements)
    in_vectors = sum(i.work.elements for i in run.trace if isinstance(i, VectorCall) and i.reads)
    one_by_one = scalar_accesses(run, AccessKind.GET_VALUE)
    if in_vectors >= n - n // 8 and one_by_one <= n // 8:
        return None
    complaint = N_(
        "It must do the work with vector calls. Of {n:,} elements it reads {one_by_one:,} with "
        "get_value, and its vector calls cover {in_vectors:,}."
    )
    facts = {"n": n, "one_by_one": one_by_one, "in_vectors": in_vectors}
    return complaint.text(facts, run.spelling)


def overlapping_tiles(run: asc.Run, trial: Trial) -> str | None:
    """Some loads must run while the vector unit works on another tile."""
    computing = [i.serial for i in run.trace if isinstance(i, VectorCall)]
    loads = [i for i in run.trace if isinstance(i, Copy) and i.pipe == MTE2]
    places = {span.start for load in loads for span in load.writes}

    def overlap_in(times: Timeline) -> bool:
        return any(
            times.start[load.serial] < times.end[call]
            and times.start[call] < times.end[load.serial]
            for load in loads[:16]
            for call in computing[:256]
            if run.trace[call].block == load.block
        )

    overlap = overlap_in(run.timeline) or overlap_in(as_first_timed(run))
    if overlap and len(places) >= 2 * len({load.work.memory for load in loads}):
        return None
    return (
        "No tile is loaded into a second buffer while another is computed. Give each input two "
        "buffers, keep barriers out of the loop, and give each buffer its own id if you use flags. "
        "viz.pipeline(last_run()) shows the pipes."
    )


def flags_only(run: asc.Run, trial: Trial) -> str | None:
    ops = Counter(instruction.op for instruction in run.trace)
    for banned in ("alloc_tensor", "pipe_barrier", "sync_all", "reset", "auto_sync"):
        if ops[banned]:
            complaint = N_("It relies on {op}. Here the pipes must be ordered by flags alone.")
            return complaint.text({"op": banned}, run.spelling)
    return None


def every_block_helps(run: asc.Run, trial: Trial) -> str | None:
    loading = {i.block for i in run.trace if isinstance(i, Copy) and i.pipe == MTE2}
    if 2 * len(loading) > trial.blocks:
        return None
    return f"Only {len(loading)} of the {trial.blocks} blocks load any data. Share the work out."


def thread_accesses(run: asc.Run, array: str) -> list[Access]:
    threads = threads_in(run.trace)
    return [a for thread in threads for a in thread.accesses if a.mode and a.region.name == array]


def threads_share(array: str) -> Technique[asc.Run]:
    """Many threads, of most blocks, must touch this array."""

    def technique(run: asc.Run, trial: Trial) -> str | None:
        threads = {access.thread for access in thread_accesses(run, array)}
        blocks = {thread.call.block for thread in threads}
        if len(threads) >= 32 * len(blocks) and 2 * len(blocks) > trial.blocks:
            return None
        return (
            f"`{array}` is touched by {len(threads)} threads, in {len(blocks)} of {trial.blocks} "
            "blocks. Share the work out, among at least a warp of threads in each block."
        )

    return technique


def one_atomic_per_block(run: asc.Run, trial: Trial) -> str | None:
    updates = Counter(instruction.block for instruction in run.trace if instruction.atomic)
    if max(updates.values(), default=0) <= 1:
        return None
    block, count = updates.most_common(1)[0]
    return f"Block {block} makes {count} atomic updates. Add up in UB first, and make only one."
