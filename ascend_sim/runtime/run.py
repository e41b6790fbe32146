"""`Run`: what one launch did, and how long the chip would have taken."""

from __future__ import annotations

from functools import cached_property

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.display import run_summary
from ascend_sim.profiler.profile import Profile
from ascend_sim.runtime.device import Device
from ascend_sim.timing.replay import Timeline, replay


class Run:
    """The trace of a launch. Every time in it is modelled, by replaying that trace on demand.

    name, chip, blocks   what was launched
    findings             the faults seen with `strict=False`, or the one that ended the launch
    error                the finding that ended the launch, or None
    trace                one `Instruction` per instruction, in the order they were issued
    buffers              each block's buffers in UB, by block
    ub_partition         bytes of UB that are "static", "dynamic", "reserved" and "data_cache"
    uncharged            lines that turned a typed scalar into a plain number, whose work is free
    """

    unit = "aicore"

    def __init__(self, name: str, device: Device, error: Finding | None = None) -> None:
        self.name = name
        self.chip = device.settings.chip
        self.blocks = device.blocks
        self.findings = list(device.findings.values())
        self.error = error
        self.trace = device.trace
        self.buffers = device.buffers
        self.partition = device.partition
        self.ub_partition = device.partition.sizes()
        self.uncharged = list(device.uncharged)
        self._gm_sizes = [len(allocation.data) for allocation in device.allocations]

    @cached_property
    def timeline(self) -> Timeline:
        """When each instruction of the trace starts and ends."""
        return replay(self.trace, self.chip, self.blocks, self._gm_sizes, self.buffers.keys())

    @cached_property
    def profile(self) -> Profile:
        """Where the time went: by core, by source line and by wait."""
        return Profile(self.trace, self.chip, self.timeline)

    @property
    def duration_us(self) -> float:
        """Modelled time of the whole launch, its overhead included (msprof's Task Duration)."""
        return self.timeline.duration_ns / 1000

    @property
    def cycles(self) -> int:
        """`duration_us` in cycles of the chip's clock."""
        return round(self.duration_us * self.chip.clock_mhz)

    @property
    def ratios(self) -> dict[str, float]:
        """The share of the cores' time that each pipe was busy. The sum may exceed 1."""
        return self.profile.ratios

    def __repr__(self) -> str:
        return run_summary.as_text(self._headline(), self.ratios, self._notes())

    def _repr_html_(self) -> str:
        return run_summary.as_html(self._headline(), self.ratios, self._notes())

    def _headline(self) -> str:
        blocks = f"{self.blocks} block{'' if self.blocks == 1 else 's'}"
        time = f"{self.duration_us:,.2f} µs modelled ({self.cycles:,} cycles)"
        return f"{self.name}, {blocks} on the {self.chip.name}: {time}"

    def _notes(self) -> list[str]:
        notes = []
        if self.error:
            notes.append(f"Stopped early by a fault of kind {self.error.kind}.")
        elif self.findings:
            kinds = ", ".join(dict.fromkeys(finding.kind for finding in self.findings))
            notes.append(f"{len(self.findings)} in run.findings: {kinds}.")
        if self.partition.first_simt_call and (rate := self.profile.hit_rate) is not None:
            size = self.partition.data_cache / 1024
            notes.append(f"Data Cache: {size:.4g} KiB, {rate:.0%} hits.")
        if self.uncharged:
            notes.append(
                f"Holds uncharged work: {self.uncharged[0]} turns a typed scalar into a plain "
                "number, so the time is too low."
            )
        return notes
