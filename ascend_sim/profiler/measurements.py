"""Where a launch's modelled time went: by core, by source line and by wait."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ascend_sim.i18n import N_, PYTHON, Spelling, tr
from ascend_sim.machine.chips import Chip
from ascend_sim.timing import costs
from ascend_sim.timing.replay import Timeline
from ascend_sim.trace.pipes import PIPE_NAMES, PIPES, S
from ascend_sim.trace.records import (
    Arrival,
    Copy,
    Instruction,
    ScalarAtomic,
    ScalarOps,
    VectorCall,
    Wait,
)
from ascend_sim.trace.sites import Site
from ascend_sim.trace.threads import SimtCall

WORKING = (ScalarOps, VectorCall, Copy, ScalarAtomic, SimtCall)


@dataclass(repr=False)
class LineCost:
    """One source line, summed over all blocks. `cycles` holds its busy cycles on each pipe."""

    site: Site
    operations: Counter[str] = field(default_factory=Counter)
    cycles: dict[str, float] = field(default_factory=lambda: dict.fromkeys(PIPE_NAMES, 0.0))

    @property
    def total_cycles(self) -> float:
        return sum(self.cycles.values())

    def __repr__(self) -> str:
        pipe = max(self.cycles, key=self.cycles.__getitem__)
        line = tr("{site}:  {code}", site=self.site, code=self.site.text)
        return f"{self.total_cycles:>11,.0f}  {pipe:<6}  {line}"


@dataclass(repr=False)
class WaitCost:
    """All the time for which one line held a pipe, waiting for the same thing."""

    pipe: str
    op: str
    site: Site
    cause: Instruction | None  # the first such instruction that it waited for; None at sync_all
    count: int = 0
    cycles: float = 0.0
    spelling: Spelling = PYTHON

    def __repr__(self) -> str:
        wait = N_("{op} ({site}) waits for the other blocks")
        if self.cause:
            wait = N_(
                "{op} ({site}) waits for {earlier} ({there})",
                earlier=self.cause.op,
                there=self.cause.site,
            )
        text = wait.text({"op": self.op, "site": self.site}, self.spelling)
        return f"{self.cycles:>11,.0f}  {self.pipe:<6}  {text}"


class Measurements:
    """Each table is worked out when it is first asked for."""

    def __init__(
        self,
        trace: Sequence[Instruction],
        chip: Chip,
        timeline: Timeline,
        spelling: Spelling = PYTHON,
    ) -> None:
        self.trace = trace
        self.spelling = spelling
        self.chip = chip
        self.timeline = timeline
        self.cores_used = min(len(timeline.blocks), chip.cores)
        self.spare_cores = chip.cores - self.cores_used

    @property
    def hit_rate(self) -> float | None:
        """The share of the lines that warps loaded which were in the Data Cache; None if none."""
        traffic = self.timeline.traffic
        asked = traffic.data_cache_hits + traffic.data_cache_misses
        return traffic.data_cache_hits / asked if asked else None

    @property
    def hbm_share(self) -> float:
        """How much of the time after the launch and the first core's start-up HBM was busy."""
        timeline = self.timeline
        return timeline.traffic.hbm_busy_ns / (timeline.duration_ns - timeline.overhead_ns or 1)

    @cached_property
    def busy_ns(self) -> list[float]:
        """For each instruction, the busy time that it adds to its own pipe.

        A copy counts until its data has arrived, as msprof counts it, but where copies overlap
        each moment counts once.
        """
        start, end = self.timeline.start, self.timeline.end
        busy = [0.0] * len(self.trace)
        busy_until = [[0.0] * 4 for _ in self.timeline.blocks]
        for serial, instruction in enumerate(self.trace):
            if isinstance(instruction, WORKING):
                until = busy_until[instruction.block]
                busy[serial] = end[serial] - max(start[serial], until[instruction.pipe])
                until[instruction.pipe] = end[serial]
        return busy

    @cached_property
    def issue_ns(self) -> list[float]:
        """For each instruction, the time that S spent on issuing it."""
        return costs.issue_ns(self.trace, self.chip)

    @cached_property
    def core_busy_ns(self) -> list[list[float]]:
        """Busy time, indexed by core and then by pipe."""
        cores = [[0.0] * 4 for _ in range(self.cores_used)]
        for instruction, busy, issue in zip(self.trace, self.busy_ns, self.issue_ns, strict=True):
            core = cores[instruction.block % self.chip.cores]
            core[instruction.pipe] += busy
            core[S] += issue
        for core, start_up in zip(cores, self.timeline.start_up, strict=False):
            core[S] += start_up
        return cores

    @cached_property
    def core_time_ns(self) -> list[float]:
        """How long each core ran blocks. Its own start-up is in it, but not the launch's."""
        cores = [0.0] * self.cores_used
        for block, (start, end) in enumerate(self.timeline.blocks):
            cores[block % self.chip.cores] += end - start
        return cores

    @cached_property
    def working_ns(self) -> list[float]:
        """`core_time_ns` without each core's start-up."""
        return [ns - self.timeline.start_up[core] for core, ns in enumerate(self.core_time_ns)]

    @property
    def working_share(self) -> float:
        """The most that a pipe other than S can be busy, as it has no work during start-up."""
        return sum(self.working_ns) / (sum(self.core_time_ns) or 1)

    @cached_property
    def vector_costs(self) -> list[tuple[VectorCall, costs.VectorCycles, int]]:
        """Vector calls that cost the same: one of them, its cycles, and how many there are."""
        alike: defaultdict[tuple[object, ...], list[VectorCall]] = defaultdict(list)
        for call in self.trace:
            if isinstance(call, VectorCall):
                alike[call.op, call.work, call.serial in self.timeline.fused].append(call)
        return [
            (calls[0], costs.vector_cycles(calls[0], self.chip, bool(fused)), len(calls))
            for (*_, fused), calls in alike.items()
        ]

    @property
    def core_cycles(self) -> float:
        """All of `core_time_ns`, in cycles."""
        return sum(self.core_time_ns) * self.chip.clock_mhz / 1000

    @property
    def ratios(self) -> dict[str, float]:
        total = sum(self.core_time_ns) or 1.0
        busy = [sum(core[pipe] for core in self.core_busy_ns) for pipe in PIPES]
        return {name: min(ns / total, 1.0) for name, ns in zip(PIPE_NAMES, busy, strict=True)}

    @cached_property
    def lines(self) -> list[LineCost]:
        """Cost per source line, costliest first. Issuing an instruction is charged to "scalar"."""
        cycles_per_ns = self.chip.clock_mhz / 1000
        lines: dict[Site, LineCost] = {}
        for instruction, busy, issue in zip(self.trace, self.busy_ns, self.issue_ns, strict=True):
            site = instruction.site
            line = lines.get(site) or lines.setdefault(site, LineCost(site))
            times = instruction.work.count if isinstance(instruction, ScalarOps) else 1
            line.operations[instruction.op] += times
            if isinstance(instruction, SimtCall):
                busy = self._share_among_lines(instruction, busy, lines)
            line.cycles[PIPE_NAMES[instruction.pipe]] += busy * cycles_per_ns
            line.cycles["scalar"] += issue * cycles_per_ns
        return sorted(lines.values(), key=lambda line: -line.total_cycles)

    @property
    def busiest_vector_site(self) -> Site:
        return max(self.lines, key=lambda line: line.cycles["vec"]).site

    def _share_among_lines(self, call: SimtCall, ns: float, lines: dict[Site, LineCost]) -> float:
        """Charge a SIMT call's time to its function's lines, and return the call's own part."""
        cost = self.timeline.simt_calls.get(call.serial)
        total = sum(cost.by_line.values()) if cost else 0
        if not (cost and total):
            return ns
        own = min(self.chip.simt_start_ns, ns)
        for site, weight in cost.by_line.items():
            line = lines.setdefault(site, LineCost(site))
            line.cycles["vec"] += (ns - own) * weight / total * self.chip.clock_mhz / 1000
        for thread in call.work.threads:
            for (expression, op), times in thread.arithmetic().items():
                lines[expression.site].operations[op] += times
            for access in thread.accesses:
                lines[access.site].operations[access.op] += 1
        return own

    @cached_property
    def causes(self) -> dict[int, Instruction]:
        """For each wait's serial: the last working instruction that it waited for."""
        latest: dict[tuple[int, int], Instruction] = {}
        behind: dict[Instruction | None, Instruction] = {}
        causes = {}
        for instruction in self.trace:
            pipe = (instruction.block, instruction.pipe)
            if isinstance(instruction, WORKING):
                latest[pipe] = instruction
            if isinstance(instruction, Wait):
                if instruction.source in behind:
                    causes[instruction.serial] = behind[instruction.source]
            elif pipe in latest:
                behind[instruction] = latest[pipe]
        return causes

    @cached_property
    def waits(self) -> list[WaitCost]:
        """What each wait was waiting for, longest first, summed over all blocks."""
        start, end = self.timeline.start, self.timeline.end
        waits: dict[tuple[object, ...], WaitCost] = {}
        for serial, instruction in enumerate(self.trace):
            if isinstance(instruction, Wait | Arrival) and end[serial] > start[serial]:
                cause = self.causes.get(serial)
                key = (instruction.pipe, instruction.op, instruction.site, cause and cause.site)
                if key not in waits:
                    pipe = PIPE_NAMES[instruction.pipe]
                    waits[key] = WaitCost(
                        pipe, instruction.op, instruction.site, cause, spelling=self.spelling
                    )
                waits[key].count += 1
                waits[key].cycles += (end[serial] - start[serial]) * self.chip.clock_mhz / 1000
        return sorted(waits.values(), key=lambda wait: -wait.cycles)
