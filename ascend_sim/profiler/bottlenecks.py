"""A plain verdict on what limits a launch, reached as one reads a profile: from the top down."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ascend_sim.i18n import fold
from ascend_sim.profiler import simt_bottlenecks
from ascend_sim.timing import costs
from ascend_sim.trace.records import ATOMIC, COPY, MEET, PIPE_NAMES, SCALAR, VECTOR

if TYPE_CHECKING:
    from ascend_sim.profiler.profile import Profile

# A resource that is busy for this share of the time is the limit.
_SATURATED = 0.8


@dataclass(frozen=True, repr=False)
class Verdict:
    """`bottleneck` is a short name; `docs/profiler.md` lists them."""

    bottleneck: str
    reason: str
    advice: str

    def __repr__(self) -> str:
        return fold(f"Bottleneck: {self.bottleneck}. {self.reason}\nTry: {self.advice}")


def judge(profile: Profile) -> Verdict:
    rules: tuple[Callable[[Profile], Verdict | None], ...] = (
        _launch,
        _threads,
        _atomics,
        _scalar,
        _imbalance,
        _barrier,
        _misalignment,
        _memory,
        _vector,
        _stalled_issue,
        _copies,
    )
    return next(filter(None, (rule(profile) for rule in rules)), None) or _idle_pipes(profile)


def _launch(profile: Profile) -> Verdict | None:
    share = 1 - max(profile.core_time_ns) / (profile.timeline.duration_ns or 1)
    blocks, cores = len(profile.timeline.blocks), profile.chip.cores
    if share < (0.5 if blocks <= cores else 0.25):
        return None
    advice = "give each launch more work, or fuse this kernel with its neighbour."
    if blocks > cores:
        advice = f"launch at most {cores} blocks, and let each loop over more of the work."
    reason = f"{share:.0%} of the time goes on starting the kernel and its blocks."
    return Verdict("launch", reason, advice)


def _threads(profile: Profile) -> Verdict | None:
    in_calls = sum(profile.busy_ns[serial] for serial in profile.timeline.simt_calls)
    share = in_calls / (sum(profile.core_time_ns) or 1)
    # Calls that hide behind a saturated pipe are not the limit.
    rival = max(ratio for pipe, ratio in profile.ratios.items() if pipe != "vec")
    if share < 0.4 or rival > max(share, _SATURATED) or _hbm_share(profile) >= _SATURATED:
        return None
    name, doing, advice = simt_bottlenecks.main_cause(profile)
    dearest = max(profile.lines, key=lambda line: line.cycles["vec"])
    reason = f"SIMT calls take {share:.0%} of the time, mostly {doing}, and most on {dearest.site}."
    return Verdict(name, reason, advice + ("." if name == "atomics" else _more_cores(profile)))


def _atomics(profile: Profile) -> Verdict | None:
    share = profile.timeline.traffic.atomic_queue_ns / sum(profile.core_time_ns)
    if share < 0.3:
        return None
    site = next(instruction.site for instruction in profile.trace if instruction.atomic)
    return Verdict(
        "atomics",
        f"The cores spend {min(share, 1):.0%} of their time in line for one address ({site}).",
        "add up in each core first, and update GM once per block.",
    )


def _scalar(profile: Profile) -> Verdict | None:
    """The core that ends last decides the time, and a tail usually lies on that one alone."""
    chip, timeline = profile.chip, profile.timeline
    slowest = max(range(profile.cores_used), key=profile.core_time_ns.__getitem__)
    parts: defaultdict[str, float] = defaultdict(float)
    lines: defaultdict[object, float] = defaultdict(float)
    for instruction, busy in zip(profile.trace, profile.busy_ns, strict=True):
        if instruction.block % chip.cores == slowest and instruction.kind in (SCALAR, ATOMIC):
            missing = instruction.work.misses * chip.scalar_miss_ns if instruction.work else 0
            parts["misses"] += missing
            parts["division" if instruction.op in costs.DIVISIONS else "other"] += busy - missing
            lines[instruction.site] += busy
    total = sum(parts.values())
    share = total / profile.core_time_ns[slowest]
    if share < 0.4:
        return None
    where = f"Scalar code takes {share:.0%} of the slowest core's time, most on "
    where += f"{max(lines, key=lines.__getitem__)}."
    in_vectors = sum(i.work.elements for i in profile.trace if i.kind is VECTOR)
    one_by_one = sum(i.work.count for i in profile.trace if i.kind is SCALAR)
    if in_vectors > 4 * one_by_one and timeline.traffic.copies:
        return Verdict(
            "scalar tail",
            f"{where} Nearly all the elements go through vector calls; the few others cost more.",
            "load the remainder with data_copy_pad and give it to the same vector calls.",
        )
    advice = "copy tiles into UB and use vector calls, which do 256 B at a time."
    if parts["division"] > 0.2 * total:
        where += f" Division and % are {parts['division'] / total:.0%} of that."
        advice += " For a power of two, mask in place of %."
    if parts["misses"] > 0.2 * total:
        where += f" Waiting for GM is {parts['misses'] / total:.0%} of that."
    return Verdict("scalar", where, advice)


def _imbalance(profile: Profile) -> Verdict | None:
    times, blocks = profile.core_time_ns, len(profile.timeline.blocks)
    mean, longest = sum(times) / len(times), max(times)
    if longest < 1.3 * mean or _hbm_share(profile) >= _SATURATED:
        return None
    advice = "share the work out evenly: no block should get more than one tile above another."
    if blocks > len(times):
        advice = f"{blocks} blocks do not share out evenly over {len(times)} cores; launch "
        advice += f"{len(times)}."
    reason = f"Core {times.index(longest)} works {longest / mean:.1f} times as long as the average."
    return Verdict("imbalance", reason, advice)


def _barrier(profile: Profile) -> Verdict | None:
    start, end = profile.timeline.start, profile.timeline.end
    held = sum(end[i.serial] - start[i.serial] for i in profile.trace if i.kind is MEET)
    share = held / sum(profile.core_time_ns)
    if share < 0.4:
        return None
    return Verdict(
        "barrier",
        f"The cores spend {share:.0%} of their time in sync_all.",
        "meet less often, and give the blocks equal work between two meetings.",
    )


def _misalignment(profile: Profile) -> Verdict | None:
    traffic, ratios = profile.timeline.traffic, profile.ratios
    waste = traffic.straddled_bytes / (traffic.loaded_bytes + traffic.stored_bytes or 1)
    if waste < 0.15 or max(ratios["mte2"], ratios["mte3"]) < ratios["vec"]:
        return None
    granule = profile.chip.granule_bytes
    return Verdict(
        "misalignment",
        f"Copies start inside {granule} B granules of GM, and so move {waste:.0%} more than asked.",
        f"start every row and tile at a multiple of {granule} B, padding the rows if need be.",
    )


def _hbm_share(profile: Profile) -> float:
    timeline = profile.timeline
    return timeline.traffic.hbm_busy_ns / (timeline.duration_ns - profile.chip.launch_ns or 1)


def _memory(profile: Profile) -> Verdict | None:
    if _hbm_share(profile) < _SATURATED:
        return None
    advice = "move fewer bytes: use narrower types, or fuse kernels. More cores will not help."
    if profile.timeline.traffic.written_back_bytes:
        advice += " Let data that is read only once bypass L2, with set_l2_cache_hint."
    reason = f"HBM, which all cores share, is busy {_hbm_share(profile):.0%} of the time."
    return Verdict("memory", reason, advice)


def _vector(profile: Profile) -> Verdict | None:
    ratios = profile.ratios
    if ratios["vec"] < max(_SATURATED, ratios["mte2"], ratios["mte3"]):
        return None
    parts: defaultdict[str, float] = defaultdict(float)
    calls = Counter(i.work for i in profile.trace if i.kind is VECTOR)
    for instruction in {i.work: i for i in profile.trace if i.kind is VECTOR}.values():
        cycles, times = costs.vector_cycles(instruction, profile.chip), calls[instruction.work]
        parts["short calls"] += times * cycles.startup
        parts["bank conflicts"] += times * cycles.conflicts
        parts["division" if instruction.op == "div" else "vector"] += times * cycles.repeats
    total = sum(parts.values())
    busy = f"The vector unit is busy {ratios['vec']:.0%} of the time"
    causes = {
        "division": ("dividing", "mask if the divisor is a power of two, or multiply and shift."),
        "bank conflicts": ("waiting for UB banks", "pad a stride by 32 B, or a buffer by 256 B."),
        "short calls": ("starting up calls", "use larger tiles, so that each call does more."),
    }
    for name, (doing, advice) in causes.items():
        if parts[name] > 0.35 * total:
            return Verdict(name, f"{busy}, {parts[name] / total:.0%} of it {doing}.", advice)
    dearest = max(profile.lines, key=lambda line: line.cycles["vec"])
    advice = "do less arithmetic, or use narrower types"
    return Verdict("vector", f"{busy}, most on {dearest.site}.", advice + _more_cores(profile))


def _copies(profile: Profile) -> Verdict | None:
    chip, ratios = profile.chip, profile.ratios
    pipe = max(("mte2", "mte3"), key=ratios.__getitem__)
    if ratios[pipe] < _SATURATED:
        return None
    # The launch's traffic would count the lines that threads move as well.
    works = [i.work for i in profile.trace if i.kind is COPY and PIPE_NAMES[i.pipe] == pipe]
    moved, copies = sum(work.rows * work.length for work in works), len(works)
    peak = chip.load_gb_s if pipe == "mte2" else chip.store_gb_s
    busy_ns = ratios[pipe] * sum(profile.core_time_ns)
    rate = moved / busy_ns
    busy = f"{pipe.upper()} is busy {ratios[pipe]:.0%} of the time, at {rate:.0f} GB/s per core"
    if rate < 0.5 * peak and _hbm_share(profile) < 0.5:
        cause = "are mostly latency"
        advice = "use larger tiles, or more buffers so that several copies are under way at once."
        if copies * chip.copy_gap_ns > 0.5 * busy_ns:
            cause = f"are too small, as it can start only one every {chip.copy_gap_ns:.0f} ns"
            advice = "merge the copies: one data_copy_pad can move many rows."
        reason = f"{busy} of a possible {peak:.0f}: copies of {moved / copies:,.0f} B {cause}."
        return Verdict("small copies", reason, advice)
    return Verdict("copies", f"{busy}.", "move fewer bytes" + _more_cores(profile))


def _stalled_issue(profile: Profile) -> Verdict | None:
    stalls = [wait for wait in profile.waits if wait.pipe == "scalar" and wait.cause]
    total_cycles = sum(profile.core_time_ns) * profile.chip.clock_mhz / 1000
    # One wait, after the loop, holds nothing back.
    share = sum(wait.cycles for wait in stalls if wait.count > profile.cores_used) / total_cycles
    if share < 0.3:
        return None
    return Verdict(
        "idle pipes",
        f"S waits for {share:.0%} of the time, most at {stalls[0].site}, and meanwhile it can "
        "issue nothing to the other pipes.",
        "take the barrier or the scalar read out of the loop; queues give the order needed.",
    )


def _idle_pipes(profile: Profile) -> Verdict:
    reason = f"No pipe is busy for more than {max(profile.ratios.values()):.0%} of the time."
    advice = "cut each block's work into enough tiles to overlap."
    if any(i.op == "alloc_tensor" and i.work.slot is None for i in profile.trace):
        advice = f"give each queue two buffers, and {advice}"
    return Verdict("idle pipes", reason, advice)


def _more_cores(profile: Profile) -> str:
    spare = profile.chip.cores - profile.cores_used
    return f", or launch more blocks: {spare} cores are unused." if spare else "."
