"""What a launch's SIMT calls spend most of their time on, and what to try about it."""

from collections import defaultdict

from ascend_sim.i18n import N_, Message
from ascend_sim.profiler.measurements import Measurements
from ascend_sim.profiler.verdict import SATURATED, Bottleneck, Verdict
from ascend_sim.timing.simt import Delay

MOVE_LESS = N_("move fewer bytes.")
_USE_VECTORS = N_("leave regular work to vector calls.")
# The bottleneck, the reason and the advice.
_LIMITS = {
    Delay.ATOMICS: (
        Bottleneck.ATOMICS,
        N_("They mostly wait for atomics, because of contention."),
        N_("add up in UB first, read before you CAS, and keep busy counters 128 B apart."),
    ),
    Delay.UB_ATOMICS: (
        Bottleneck.UB_ATOMICS,
        N_("They are mostly in atomics on UB, which serves one thread at a time."),
        N_("let each thread add up in a variable first."),
    ),
    Delay.LATENCY: (
        Bottleneck.LATENCY,
        N_("They run mostly with every warp waiting for memory."),
        N_("start more threads, so that each has fewer loads to wait for in turn."),
    ),
    Delay.SCATTERED_LINES: (
        Bottleneck.SCATTERED_ACCESS,
        N_("They are mostly moving 128 B sectors of GM."),
        N_(
            "let neighbouring threads touch neighbouring elements, and keep what is used often "
            "close together or in UB."
        ),
    ),
    Delay.LINES: (
        Bottleneck.THREADS,
        N_("They are mostly moving neighbouring elements of GM."),
        MOVE_LESS,
    ),
    Delay.UB: (
        Bottleneck.THREADS,
        N_("They are mostly reading UB or the Data Cache, or writing UB."),
        _USE_VECTORS,
    ),
    Delay.ARITHMETIC: (Bottleneck.THREADS, N_("They are mostly in arithmetic."), _USE_VECTORS),
    Delay.START: (
        Bottleneck.SHORT_CALLS,
        N_("They are mostly starting threads."),
        N_("make fewer calls, each with more work."),
    ),
}


def or_more_blocks(profile: Measurements) -> Message:
    advice = N_("Or launch more blocks: {spare} cores are unused.", spare=profile.spare_cores)
    return advice if profile.spare_cores else Message()


def judge_threads(profile: Measurements) -> Verdict | None:
    in_calls = sum(profile.busy_ns[serial] for serial in profile.timeline.simt_calls)
    share = in_calls / (sum(profile.core_time_ns) or 1)
    # Calls that hide behind a saturated pipe are not the limit.
    rival = max(ratio for pipe, ratio in profile.ratios.items() if pipe != "vec")
    if share < 0.4 or rival > max(share, SATURATED) or profile.hbm_share >= SATURATED:
        return None
    delay, calls = _largest_part(profile), profile.timeline.simt_calls
    bottleneck, detail, advice = _LIMITS[delay]
    threads = calls[max(calls, key=profile.busy_ns.__getitem__)].threads
    if delay is Delay.LATENCY and threads == profile.chip.max_threads:
        advice = N_("let each thread load several values before it uses the first.")
    if delay is not Delay.ATOMICS:
        advice += or_more_blocks(profile)
    reason = N_("SIMT calls take {share:.0%} of the time, most on {site}.") + detail
    return Verdict(bottleneck, reason, advice, share=share, site=profile.busiest_vector_site)


def _largest_part(profile: Measurements) -> Delay:
    parts: defaultdict[Delay, float] = defaultdict(float)
    for serial, cost in profile.timeline.simt_calls.items():
        for reason, ns in cost.busy.items():
            parts[reason] += ns
        # Waits overlap, so they tell only what the core was idle for, not for how long.
        idle = profile.busy_ns[serial] - sum(cost.busy.values())
        parts[max((Delay.LATENCY, Delay.ATOMICS), key=cost.waits.__getitem__)] += idle
    return max(parts, key=parts.__getitem__)
