"""What a check looks for in the trace, where a technique is the point of an exercise."""

from collections import Counter
from collections.abc import Sequence

import ascend_sim as asc
from ascend_sim.course.checks.first_timing import as_first_timed
from ascend_sim.course.checks.kernels import Technique, Trial
from ascend_sim.i18n import N_, Nn_, tr
from ascend_sim.timing.replay import Timeline
from ascend_sim.trace.accesses import AccessKind
from ascend_sim.trace.pipes import MTE2
from ascend_sim.trace.records import Copy, Instruction, ScalarOps, VectorCall
from ascend_sim.trace.regions import UB
from ascend_sim.trace.threads import Access, threads_in


def scalar_operations(per_element: int) -> Technique[asc.Run]:
    """The scalar unit must have done at least this much arithmetic for each of the `n`."""

    def technique(run: asc.Run, trial: Trial) -> str | None:
        scalar = (record for record in run.trace if isinstance(record, ScalarOps))
        done = sum(record.work.count for record in scalar if not record.reads + record.writes)
        if done >= per_element * trial.arguments["n"]:
            return None
        return tr(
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


def no_scalar_elements(run: asc.Run, trial: Trial) -> str | None:
    """Not even the tail may go through the scalar unit."""
    reads, writes = (
        scalar_accesses(run, op) for op in (AccessKind.GET_VALUE, AccessKind.SET_VALUE)
    )
    if not reads + writes:
        return None
    complaint = N_(
        "It must use vector calls for all elements, also for the tail. It reads {reads:,} with "
        "get_value, and writes {writes:,} with set_value."
    )
    return complaint.text({"reads": reads, "writes": writes}, run.spelling)


def stores_through_ub(run: asc.Run, trial: Trial) -> str | None:
    for record in run.trace:
        in_gm = [span.region for span in record.writes if span.region.memory != UB]
        if in_gm and isinstance(record, ScalarOps):
            complaint = N_(
                "Block {block} writes to {array} with set_value, at {site}. That is slow, and it "
                "is safe only if no other block writes to the same cache line. Store the end of "
                "each share from UB too."
            )
            facts = {"block": record.block, "array": in_gm[0], "site": record.site}
            return complaint.text(facts, run.spelling)
    return None


def _later_loads(run: asc.Run) -> list[Copy]:
    """Each block's loads, except its first from each array, which no earlier tile can overlap."""
    loads = [i for i in run.trace if isinstance(i, Copy) and i.pipe == MTE2]
    firsts = {(load.block, load.work.memory): load for load in reversed(loads)}
    return [load for load in loads if load is not firsts[load.block, load.work.memory]]


def _a_load_overlaps(run: asc.Run, work: Sequence[Instruction]) -> bool:
    """In the block with the most loads, with today's costs or with the first release's."""
    if not (loads := _later_loads(run)):
        return False
    ((block, _),) = Counter(load.block for load in loads).most_common(1)
    copies = [load.serial for load in loads if load.block == block][:16]
    others = [each.serial for each in work if each.block == block][:256]

    def overlap_in(times: Timeline) -> bool:
        start, end = times.start, times.end
        return any(start[a] < end[b] and start[b] < end[a] for a in copies for b in others)

    return overlap_in(run.timeline) or overlap_in(as_first_timed(run))


def overlapping_tiles(run: asc.Run, trial: Trial) -> str | None:
    """Some loads must run while the vector unit works on another tile."""
    loads = [i for i in run.trace if isinstance(i, Copy) and i.pipe == MTE2]
    places = {span.start for load in loads for span in load.writes}
    two_buffers = len(places) >= 2 * len({load.work.memory for load in loads})
    if two_buffers and _a_load_overlaps(run, [i for i in run.trace if isinstance(i, VectorCall)]):
        return None
    return tr(
        "No tile is loaded into a second buffer while another is computed. Give each input two "
        "buffers, and keep barriers out of the loop. If you use flags, give each buffer its own "
        "id. viz.pipeline(last_run()) shows the pipes."
    )


def no_stop_between_tiles(run: asc.Run, trial: Trial) -> str | None:
    """Less than `overlapping_tiles` asks: with one buffer, a load can still overlap a store."""
    stores = [i for i in run.trace if isinstance(i, Copy) and i.pipe != MTE2]
    if _a_load_overlaps(run, stores) or not overlapping_tiles(run, trial):
        return None
    return tr(
        "It still works on one tile at a time: no load starts until the tile before it has been "
        "stored. Look for a line that makes all the pipes wait. viz.pipeline(last_run()) shows "
        "the pipes."
    )


def once_faster_than(cycles: int, technique: Technique[asc.Run]) -> Technique[asc.Run]:
    """An answer that is far too slow for bronze hears about its time, and not the technique."""
    return lambda run, trial: technique(run, trial) if run.cycles < cycles else None


def flags_only(run: asc.Run, trial: Trial) -> str | None:
    ops = Counter(instruction.op for instruction in run.trace)
    for banned in ("alloc_tensor", "pipe_barrier", "sync_all", "reset", "auto_sync"):
        if ops[banned]:
            complaint = N_("It uses {op}. Here only flags may put the pipes in order.")
            return complaint.text({"op": banned}, run.spelling)
    return None


def every_block_helps(run: asc.Run, trial: Trial) -> str | None:
    loading = {i.block for i in run.trace if isinstance(i, Copy) and i.pipe == MTE2}
    if 2 * len(loading) > trial.blocks:
        return None
    complaint = N_(
        "Only {loading} of the {blocks} blocks load any data. Share the work among the blocks."
    )
    return complaint.text({"loading": len(loading), "blocks": trial.blocks})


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
        complaint = N_(
            "`{array}` is used by {threads}, in {using} of {blocks} blocks. Share the work "
            "among the blocks, and among at least a warp of threads in each block."
        )
        how_many = Nn_("{count} thread", "{count} threads", len(threads))
        facts = {"threads": how_many, "using": len(blocks), "blocks": trial.blocks}
        return complaint.text({"array": array, **facts})

    return technique


def one_atomic_per_block(run: asc.Run, trial: Trial) -> str | None:
    updates = Counter(instruction.block for instruction in run.trace if instruction.atomic)
    if max(updates.values(), default=0) <= 1:
        return None
    block, count = updates.most_common(1)[0]
    complaint = N_(
        "Block {block} makes {count} atomic updates. Add up its share first, and make only one."
    )
    return complaint.text({"block": block, "count": count})
