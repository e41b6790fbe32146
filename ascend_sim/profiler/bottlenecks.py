"""The rules that reach a verdict, in the order that one reads a profile: from the top down."""

from collections import defaultdict

from ascend_sim.i18n import N_
from ascend_sim.profiler.measurements import Measurements
from ascend_sim.profiler.simt_bottlenecks import MOVE_LESS, judge_threads, or_more_blocks
from ascend_sim.profiler.verdict import SATURATED, Bottleneck, Verdict
from ascend_sim.timing import costs
from ascend_sim.trace.pipes import PIPE_NAMES
from ascend_sim.trace.records import Arrival, Copy, ScalarAtomic, ScalarOps, VectorCall, Wait

_VECTOR_LOSSES = {
    Bottleneck.DIVISION: (
        N_("The vector unit is busy {busy:.0%} of the time, {part:.0%} of it dividing."),
        N_("mask if the divisor is a power of two, or multiply and shift."),
    ),
    Bottleneck.BANK_CONFLICTS: (
        N_(
            "The vector unit is busy {busy:.0%} of the time, {part:.0%} of it waiting for UB banks."
        ),
        N_("pad a stride by 32 B, or a buffer by 256 B."),
    ),
    Bottleneck.SHORT_CALLS: (
        N_("The vector unit is busy {busy:.0%} of the time, {part:.0%} of it starting up calls."),
        N_("use larger tiles, so that each call does more."),
    ),
}


def judge(profile: Measurements) -> Verdict:
    return (
        _launch(profile)
        or judge_threads(profile)
        or _atomics(profile)
        or _scalar(profile)
        or _imbalance(profile)
        or _barrier(profile)
        or _misalignment(profile)
        or _memory(profile)
        or _vector(profile)
        or _busy_issuing(profile)
        or _stalled_issue(profile)
        or _copies(profile)
        or _idle_pipes(profile)
    )


def _launch(profile: Measurements) -> Verdict | None:
    share = 1 - max(profile.working_ns) / (profile.timeline.duration_ns or 1)
    blocks, cores = len(profile.timeline.blocks), profile.chip.cores
    if share < (0.5 if blocks <= cores else 0.25):
        return None
    reason = N_("{share:.0%} of the time is spent on starting the kernel and its blocks.")
    advice = N_("give each launch more work, or fuse this kernel with its neighbour.")
    if blocks > cores:
        advice = N_("launch at most {cores} blocks, and let each loop over more of the work.")
    return Verdict(Bottleneck.LAUNCH, reason, advice, share=share, cores=cores)


def _atomics(profile: Measurements) -> Verdict | None:
    share = profile.timeline.traffic.atomic_queue_ns / sum(profile.core_time_ns)
    if share < 0.3:
        return None
    site = next(instruction.site for instruction in profile.trace if instruction.atomic)
    reason = N_("The cores spend {share:.0%} of their time in contention for one address ({site}).")
    advice = N_("add up in each core first, and update GM once per block.")
    return Verdict(Bottleneck.ATOMICS, reason, advice, share=min(share, 1), site=site)


def _scalar(profile: Measurements) -> Verdict | None:
    """The core that ends last decides the time, and a tail usually lies on that one alone."""
    chip, timeline = profile.chip, profile.timeline
    slowest = max(range(profile.cores_used), key=profile.core_time_ns.__getitem__)
    parts: defaultdict[str, float] = defaultdict(float)
    lines: defaultdict[object, float] = defaultdict(float)
    for instruction, busy in zip(profile.trace, profile.busy_ns, strict=True):
        if instruction.block % chip.cores == slowest and isinstance(
            instruction, ScalarOps | ScalarAtomic
        ):
            misses = instruction.work.misses if isinstance(instruction, ScalarOps) else 0
            missing = misses * timeline.scalar_miss_ns
            parts["misses"] += missing
            parts["division" if instruction.op in costs.DIVISIONS else "other"] += busy - missing
            lines[instruction.site] += busy
    total = sum(parts.values())
    share = total / profile.core_time_ns[slowest]
    if share < 0.4:
        return None
    site = max(lines, key=lines.__getitem__)
    reason = N_("Scalar code takes {share:.0%} of the slowest core's time, most on {site}.")
    in_vectors = sum(i.work.elements for i in profile.trace if isinstance(i, VectorCall))
    one_by_one = sum(i.work.count for i in profile.trace if isinstance(i, ScalarOps))
    if in_vectors > 4 * one_by_one and timeline.traffic.copies:
        reason += N_("Nearly all the elements go through vector calls; the few others cost more.")
        advice = N_("load the remainder with data_copy_pad and give it to the same vector calls.")
        return Verdict(Bottleneck.SCALAR_TAIL, reason, advice, share=share, site=site)
    advice = N_("copy tiles into UB and use vector calls, which do 256 B at a time.")
    if parts["division"] > 0.2 * total:
        reason += N_("Division and % are {part:.0%} of that.", part=parts["division"] / total)
        advice += N_("For a power of two, mask in place of %.")
    if parts["misses"] > 0.2 * total:
        reason += N_("Waiting for GM is {part:.0%} of that.", part=parts["misses"] / total)
    return Verdict(Bottleneck.SCALAR, reason, advice, share=share, site=site)


def _imbalance(profile: Measurements) -> Verdict | None:
    times, blocks, cores = profile.working_ns, len(profile.timeline.blocks), profile.cores_used
    mean, longest = sum(times) / cores, max(times)
    if longest < 1.3 * mean or profile.hbm_share >= SATURATED:
        return None
    reason = N_("Core {core} works {ratio:.1f} times as long as the average.")
    advice = N_("share the work evenly: no block should get more than one tile above another.")
    if blocks > cores:
        advice = N_("{blocks} blocks do not divide evenly among {cores} cores; launch {cores}.")
    facts = {"core": times.index(longest), "ratio": longest / mean}
    return Verdict(Bottleneck.IMBALANCE, reason, advice, blocks=blocks, cores=cores, **facts)


def _barrier(profile: Measurements) -> Verdict | None:
    start, end = profile.timeline.start, profile.timeline.end
    held = sum(end[i.serial] - start[i.serial] for i in profile.trace if isinstance(i, Arrival))
    share = held / sum(profile.core_time_ns)
    if share < 0.4:
        return None
    reason = N_("The cores spend {share:.0%} of their time in sync_all.")
    advice = N_("call it less often, and give the blocks equal work between two calls.")
    return Verdict(Bottleneck.BARRIER, reason, advice, share=share)


def _misalignment(profile: Measurements) -> Verdict | None:
    traffic, ratios, size = profile.timeline.traffic, profile.ratios, profile.chip.granule_bytes
    waste = traffic.straddled_bytes / (traffic.loaded_bytes + traffic.stored_bytes or 1)
    if waste < 0.15 or max(ratios["mte2"], ratios["mte3"]) < ratios["vec"]:
        return None
    reason = N_(
        "Copies start inside {size} B sectors of GM, and so move {waste:.0%} more than asked."
    )
    advice = N_("start every row and tile at a multiple of {size} B, padding the rows if need be.")
    return Verdict(Bottleneck.MISALIGNMENT, reason, advice, size=size, waste=waste)


def _memory(profile: Measurements) -> Verdict | None:
    if profile.hbm_share < SATURATED:
        return None
    reason = N_("It is memory-bound: HBM, which all cores share, is busy {share:.0%} of the time.")
    advice = N_("move fewer bytes: use narrower types, or fuse kernels. More cores will not help.")
    if profile.timeline.traffic.written_back_bytes:
        advice += N_("Let data that is read only once bypass L2, with set_l2_cache_hint.")
    return Verdict(Bottleneck.MEMORY, reason, advice, share=profile.hbm_share)


def _vector(profile: Measurements) -> Verdict | None:
    ratios = profile.ratios
    busy = ratios["vec"]
    if busy < max(SATURATED * profile.working_share, ratios["mte2"], ratios["mte3"]):
        return None
    parts: defaultdict[Bottleneck, float] = defaultdict(float)
    for instruction, cycles, times in profile.vector_costs:
        parts[Bottleneck.SHORT_CALLS] += times * cycles.startup
        parts[Bottleneck.BANK_CONFLICTS] += times * cycles.conflicts
        work = Bottleneck.DIVISION if instruction.op == "div" else Bottleneck.VECTOR
        parts[work] += times * cycles.repeats
    total = sum(parts.values())
    for loss, (reason, advice) in _VECTOR_LOSSES.items():
        if parts[loss] > 0.35 * total:
            return Verdict(loss, reason, advice, busy=busy, part=parts[loss] / total)
    reason = N_(
        "It is compute-bound: the vector unit is busy {busy:.0%} of the time, most on {site}."
    )
    advice = N_("do less arithmetic, or use narrower types.") + or_more_blocks(profile)
    return Verdict(Bottleneck.VECTOR, reason, advice, busy=busy, site=profile.busiest_vector_site)


def _copies(profile: Measurements) -> Verdict | None:
    chip, ratios = profile.chip, profile.ratios
    pipe = max(("mte2", "mte3"), key=ratios.__getitem__)
    if ratios[pipe] < SATURATED * profile.working_share:
        return None
    # The launch's traffic would count the lines that threads move as well.
    works = [i.work for i in profile.trace if isinstance(i, Copy) and PIPE_NAMES[i.pipe] == pipe]
    moved, copies = sum(work.rows * work.length for work in works), len(works)
    peak = chip.load_gb_s if pipe == "mte2" else chip.store_gb_s
    busy_ns = ratios[pipe] * sum(profile.core_time_ns)
    facts = {"pipe": pipe.upper(), "busy": ratios[pipe], "rate": moved / busy_ns, "peak": peak}
    if moved / busy_ns >= 0.5 * peak or profile.hbm_share >= 0.5:
        reason = N_("{pipe} is busy {busy:.0%} of the time, at {rate:.0f} GB/s per core.")
        return Verdict(Bottleneck.COPIES, reason, MOVE_LESS + or_more_blocks(profile), **facts)
    reason = N_(
        "{pipe} is busy {busy:.0%} of the time, at {rate:.0f} GB/s per core of a possible "
        "{peak:.0f}: copies of {size:,.0f} B are mostly latency."
    )
    advice = N_("use larger tiles, or more buffers so that several copies are in progress at once.")
    if copies * chip.copy_gap_ns > 0.5 * busy_ns:
        reason = N_(
            "{pipe} is busy {busy:.0%} of the time, at {rate:.0f} GB/s per core of a possible "
            "{peak:.0f}: copies of {size:,.0f} B are too small, as it can start only one every "
            "{gap:.0f} ns.",
            gap=chip.copy_gap_ns,
        )
        advice = N_("merge the copies: one data_copy_pad can move many rows.")
    return Verdict(Bottleneck.SMALL_COPIES, reason, advice, size=moved / copies, **facts)


def _busy_issuing(profile: Measurements) -> Verdict | None:
    share = sum(profile.issue_ns) / sum(profile.working_ns)
    if share < 0.9:  # S runs ahead of the pipes, so only when it never rests do they wait for it
        return None
    reason = N_("S spends {share:.0%} of the work's time issuing calls, and the pipes wait for it.")
    advice = N_("use larger tiles, so that each call does more.")
    return Verdict(Bottleneck.SHORT_CALLS, reason, advice, share=share)


def _stalled_issue(profile: Measurements) -> Verdict | None:
    stalls = [wait for wait in profile.waits if wait.pipe == "scalar" and wait.cause]
    # One wait, after the loop, holds nothing back.
    stalled = sum(wait.cycles for wait in stalls if wait.count > profile.cores_used)
    share = stalled / profile.core_cycles
    if share < 0.3:
        return None
    reason = N_(
        "S waits for {share:.0%} of the time, most at {site}, and meanwhile it can issue nothing "
        "to the other pipes."
    )
    advice = N_("take the barrier or the scalar read out of the loop; queues keep the order.")
    return Verdict(Bottleneck.IDLE_PIPES, reason, advice, share=share, site=stalls[0].site)


def _idle_pipes(profile: Measurements) -> Verdict:
    reason = N_("No pipe is busy for more than {share:.0%} of the time.")
    advice = N_("cut each block's work into enough tiles to overlap.")
    if any(isinstance(i, Wait) and i.buffer and i.buffer.slot is None for i in profile.trace):
        advice = N_(
            "give each queue two buffers, and cut each block's work into enough tiles to overlap."
        )
    return Verdict(Bottleneck.IDLE_PIPES, reason, advice, share=max(profile.ratios.values()))
