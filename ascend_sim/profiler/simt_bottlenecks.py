"""What a launch's SIMT calls spend most of their time on, and what to try about it."""

from collections import defaultdict
from typing import NamedTuple

from ascend_sim.i18n import N_, Message
from ascend_sim.profiler.measurements import Measurements
from ascend_sim.profiler.verdict import SATURATED, Bottleneck, Verdict


class _Limit(NamedTuple):
    bottleneck: Bottleneck
    reason: Message
    advice: Message
    with_spare_cores: Message | None = None  # the advice, if more cores would help


MOVE_LESS = (
    N_("move fewer bytes."),
    N_("move fewer bytes, or launch more blocks: {spare} cores are unused."),
)
_USE_VECTORS = (
    N_("leave regular work to vector calls."),
    N_("leave regular work to vector calls, or launch more blocks: {spare} cores are unused."),
)
# By the keys of `CallCost.busy` and `CallCost.waits`.
_LIMITS = {
    "atomics": _Limit(
        Bottleneck.ATOMICS,
        N_(
            "SIMT calls take {share:.0%} of the time, mostly in line for atomics, and most on "
            "{site}."
        ),
        N_("add up in UB first, read before you CAS, and keep busy counters 128 B apart."),
    ),
    "UB atomics": _Limit(
        Bottleneck.UB_ATOMICS,
        N_(
            "SIMT calls take {share:.0%} of the time, mostly in atomics on UB, which serves one "
            "thread at a time, and most on {site}."
        ),
        N_("let each thread add up in a variable first."),
        N_(
            "let each thread add up in a variable first, or launch more blocks: {spare} cores are "
            "unused."
        ),
    ),
    "latency": _Limit(
        Bottleneck.LATENCY,
        N_(
            "SIMT calls take {share:.0%} of the time, mostly with every warp waiting for memory, "
            "and most on {site}."
        ),
        N_("start more threads, so that each has fewer loads to wait for in turn."),
        N_(
            "start more threads, so that each has fewer loads to wait for in turn, or launch more "
            "blocks: {spare} cores are unused."
        ),
    ),
    "scattered lines": _Limit(
        Bottleneck.SCATTERED_ACCESS,
        N_(
            "SIMT calls take {share:.0%} of the time, mostly moving 128 B lines of GM, and most "
            "on {site}."
        ),
        N_(
            "let neighbouring threads touch neighbouring elements, and keep what is used often "
            "close together or in UB."
        ),
        N_(
            "let neighbouring threads touch neighbouring elements, and keep what is used often "
            "close together or in UB, or launch more blocks: {spare} cores are unused."
        ),
    ),
    "lines": _Limit(
        Bottleneck.THREADS,
        N_(
            "SIMT calls take {share:.0%} of the time, mostly moving neighbouring elements of GM, "
            "and most on {site}."
        ),
        *MOVE_LESS,
    ),
    "UB": _Limit(
        Bottleneck.THREADS,
        N_(
            "SIMT calls take {share:.0%} of the time, mostly reading UB or the Data Cache, or "
            "writing UB, and most on {site}."
        ),
        *_USE_VECTORS,
    ),
    "arithmetic": _Limit(
        Bottleneck.THREADS,
        N_("SIMT calls take {share:.0%} of the time, mostly in arithmetic, and most on {site}."),
        *_USE_VECTORS,
    ),
    "start": _Limit(
        Bottleneck.SHORT_CALLS,
        N_("SIMT calls take {share:.0%} of the time, mostly starting threads, and most on {site}."),
        N_("make fewer calls, each with more work."),
        N_(
            "make fewer calls, each with more work, or launch more blocks: {spare} cores are "
            "unused."
        ),
    ),
}
_NO_MORE_THREADS = _LIMITS["latency"]._replace(
    advice=N_("let each thread load several values before it uses the first."),
    with_spare_cores=N_(
        "let each thread load several values before it uses the first, or launch more blocks: "
        "{spare} cores are unused."
    ),
)


def judge_threads(profile: Measurements) -> Verdict | None:
    in_calls = sum(profile.busy_ns[serial] for serial in profile.timeline.simt_calls)
    share = in_calls / (sum(profile.core_time_ns) or 1)
    # Calls that hide behind a saturated pipe are not the limit.
    rival = max(ratio for pipe, ratio in profile.ratios.items() if pipe != "vec")
    if share < 0.4 or rival > max(share, SATURATED) or profile.hbm_share >= SATURATED:
        return None
    limit, spare = _largest_part(profile), profile.spare_cores
    advice = limit.with_spare_cores if spare and limit.with_spare_cores else limit.advice
    site = profile.busiest_vector_site
    return Verdict(limit.bottleneck, limit.reason, advice, share=share, site=site, spare=spare)


def _largest_part(profile: Measurements) -> _Limit:
    calls = profile.timeline.simt_calls
    parts: defaultdict[str, float] = defaultdict(float)
    for serial, cost in calls.items():
        for reason, ns in cost.busy.items():
            parts[reason] += ns
        # Waits overlap, so they tell only what the core was idle for, not for how long.
        idle = profile.busy_ns[serial] - sum(cost.busy.values())
        parts[max(("latency", "atomics"), key=cost.waits.__getitem__)] += idle
    reason = max(parts, key=parts.__getitem__)
    threads = profile.trace[max(calls, key=profile.busy_ns.__getitem__)].work.size
    if reason == "latency" and threads == profile.chip.max_threads:
        return _NO_MORE_THREADS
    return _LIMITS[reason]
