"""Races between the shards of one `parallel_for`.

They are few, so each has a full vector clock. Only atomics order them: each passes on all that
its shard has done or acquired, as C++'s atomics do by default.
"""

from typing import NamedTuple

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.i18n import N_, Message
from ascend_sim.sanitizer.races import OUTCOMES, part_in_race
from ascend_sim.sanitizer.shadow import Shadow
from ascend_sim.sanitizer.simt.faults import PROBLEMS
from ascend_sim.trace.accesses import AccessKind, in_words
from ascend_sim.trace.sites import Site


class Use(NamedTuple):
    shard: int
    site: Site
    op: str
    writes: bool
    atomic: bool
    epoch: int = 0  # how many atomics its shard had made


class ShardClocks:
    def __init__(self, shards: int) -> None:
        self._clocks = [[int(s == own) for s in range(shards)] for own in range(shards)]
        self._released: dict[tuple[int, int], list[int]] = {}
        self._shadows: dict[int, Shadow[Use]] = {}

    def access(self, use: Use, memory: int, start: int, stop: int) -> Use | None:
        """Record an access to a range of bytes, and return an earlier one that it races with."""
        shard, _, op, writes, atomic, _ = use
        clock, element = self._clocks[shard], (memory, start)
        if atomic and op is not AccessKind.ATOMIC_STORE:
            clock[:] = map(max, clock, self._released.get(element, clock))
        later = use._replace(epoch=clock[shard])
        shadow = self._shadows.setdefault(memory, Shadow())
        first, last = shadow.cover(start, stop)
        rival = None
        for cell in shadow.cells[first:last]:
            for earlier in cell.users.values():
                clash = (earlier.writes or writes) and not (earlier.atomic and atomic)
                if clash and earlier.epoch > clock[earlier.shard]:
                    rival = earlier
            if writes and not atomic:
                cell.users.clear()
            cell.users[4 * shard + 2 * writes + atomic] = later
        shadow.join_if_alike(first)
        if atomic and writes:
            self._released[element] = list(clock)
            clock[shard] += 1
        return rival


def on_chip(outcome: Message) -> Message:
    cause = N_("shards run side by side, in no fixed order.")
    return cause + outcome + N_("In C++ that is undefined behaviour.")


def describe(earlier: Use, later: Use, place: Message) -> Finding:
    first, second = (N_("shard {number}", number=use.shard) for use in (earlier, later))
    writes = earlier.writes, later.writes
    cure = N_(
        "let each shard write only elements of its own, and combine them after parallel_for has "
        "returned, or in a second parallel_for. For a shared total, use aicpu.fetch_add."
    )
    problem = PROBLEMS[writes].given(
        earlier=in_words(earlier.op), later=in_words(later.op), first=first, second=second
    )
    lines = [
        (part_in_race(first, writes[0]), earlier.site),
        (part_in_race(second, writes[1]), later.site),
    ]
    finding = Finding(Kind.RACE, 0, problem, on_chip(OUTCOMES[writes]), cure, lines, place=place)
    finding.actor = second
    return finding
