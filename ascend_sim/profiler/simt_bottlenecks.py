"""What a launch's SIMT calls spend most of their time on, and what to try about it."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ascend_sim.profiler.profile import Profile


class Cause(NamedTuple):
    bottleneck: str
    doing: str
    advice: str


_USE_VECTORS = "leave regular work to vector calls"
_WAITING = "with every warp waiting for memory"
# By the keys of `CallCost.busy` and `CallCost.waits`.
_CAUSES = {
    "atomics": Cause(
        "atomics",
        "in line for atomics",
        "add up in UB first, read before you CAS, and keep busy counters 128 B apart",
    ),
    "UB atomics": Cause(
        "UB atomics",
        "in atomics on UB, which serves one thread at a time",
        "let each thread add up in a variable first",
    ),
    "latency": Cause(
        "latency", _WAITING, "start more threads, so that each has fewer loads to wait for in turn"
    ),
    "scattered lines": Cause(
        "scattered access",
        "moving 128 B lines of GM",
        "let neighbouring threads touch neighbouring elements, and keep what is used often close "
        "together or in UB",
    ),
    "lines": Cause("threads", "moving neighbouring elements of GM", "move fewer bytes"),
    "UB": Cause("threads", "reading UB or the Data Cache, or writing UB", _USE_VECTORS),
    "arithmetic": Cause("threads", "in arithmetic", _USE_VECTORS),
    "start": Cause("short calls", "starting threads", "make fewer calls, each with more work"),
}
_NO_MORE_THREADS = Cause(
    "latency", _WAITING, "let each thread load several values before it uses the first"
)


def main_cause(profile: Profile) -> Cause:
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
    return _CAUSES[reason]
