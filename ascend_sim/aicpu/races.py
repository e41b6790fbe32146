"""Races between the shards of one `parallel_for`.

They are few, so each has a full clock. Only atomics order them: each passes on all that its shard
has done or learnt, as C++'s atomics do by default.
"""

from __future__ import annotations

from dataclasses import dataclass

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.sanitizer.races import NAMES, OUTCOMES
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.trace.records import Region

ON_CHIP = "shards run side by side, in no fixed order, so {}. In C++ that is undefined behaviour."


@dataclass(frozen=True, slots=True)
class Use:
    shard: int
    epoch: int  # how many atomics its shard had made
    site: Site
    op: str
    writes: bool
    atomic: bool


class ShardClocks:
    def __init__(self, shards: int) -> None:
        self._clocks = [[int(s == own) for s in range(shards)] for own in range(shards)]
        self._posted: dict[tuple[int, int], list[int]] = {}
        self._shadows: dict[int, Shadow] = {}
        self._uses: dict[Use, Use] = {}

    def access(
        self,
        shard: int,
        site: Site,
        op: str,
        writes: bool,
        atomic: bool,
        region: Region,
        start: int,
        stop: int,
    ) -> Use | None:
        """Record an access to a range of bytes, and return an earlier one that it races with."""
        clock, element = self._clocks[shard], (region.memory, start)
        if atomic and op != "atomic_store":
            clock[:] = map(max, clock, self._posted.get(element, clock))
        use = Use(shard, clock[shard], site, op, writes, atomic)
        later = self._uses.setdefault(use, use)  # one object, so that a loop's cells can merge
        shadow = self._shadows.setdefault(region.memory, Shadow())
        first, last = shadow.cover(start, stop)
        rival = None
        for cell in shadow.cells[first:last]:
            history: dict[int, Use] = cell.users  # type: ignore[assignment]
            for earlier in history.values():
                clash = (earlier.writes or writes) and not (earlier.atomic and atomic)
                if clash and earlier.epoch > clock[earlier.shard]:
                    rival = earlier
            if writes and not atomic:
                history.clear()
            history[4 * shard + 2 * writes + atomic] = later
        shadow.join_if_alike(first)
        if atomic and writes:
            self._posted[element] = list(clock)
            clock[shard] += 1
        return rival


def describe(earlier: Use, shard: int, site: Site, op: str, writes: bool, where: str) -> Finding:
    did, does = ("writes" if write else "reads" for write in (earlier.writes, writes))
    kind = earlier.writes, writes
    return Finding(
        "race",
        0,
        f"{NAMES[kind]} on {where}: shard {shard} {does} there ({op}), and nothing makes it wait "
        f"for shard {earlier.shard}, which {did} there ({earlier.op}).",
        ON_CHIP.format(OUTCOMES[kind]),
        "let each shard write only elements of its own, and combine them after parallel_for has "
        "returned, or in a second parallel_for. For a shared total, use aicpu.fetch_add.",
        ((f"shard {earlier.shard} {did}", earlier.site), (f"shard {shard} {does}", site)),
        who=f"shard {shard}",
    )
