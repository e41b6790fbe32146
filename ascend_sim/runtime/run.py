"""`Run`: what one launch did, and how long the chip would have taken."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from ascend_sim.diagnostics.findings import Finding, worded_warnings
from ascend_sim.diagnostics.phrases import UNCHARGED
from ascend_sim.display import run_summary
from ascend_sim.i18n import N_, PYTHON, Nn_, listed, tr
from ascend_sim.machine.chips import Chip
from ascend_sim.profiler.profile import Profile
from ascend_sim.timing.replay import Timeline, replay
from ascend_sim.trace.partition import Partition
from ascend_sim.trace.records import Instruction
from ascend_sim.trace.regions import Region
from ascend_sim.trace.sites import Site


@contextmanager
def collector_paused() -> Iterator[None]:
    """A trace is many small, live objects. Searching them for garbage is a fifth of the time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Run:
    """The trace of a launch. Every time in it is modelled, by replaying that trace on demand.

    name, chip, blocks   what was launched
    findings             the faults seen with `strict=False`, or the one that ended the launch
    error                the finding that ended the launch, or None
    warnings             what is legal but probably not meant; each prints as a finding does
    trace                one `Instruction` per instruction, in the order they were issued
    buffers              each block's buffers in UB, by block
    ub_partition         bytes of UB that are "static", "dynamic", "reserved" and "data_cache"
    uncharged            lines that turned a typed scalar into a plain number, whose work is free
    """

    unit = "aicore"

    def __init__(self, name: str, chip: Chip, blocks: int, dynamic_ub: int = 0) -> None:
        """It starts empty, and the launch fills it."""
        self.name, self.chip, self.blocks = name, chip, blocks
        self.findings: list[Finding] = []
        self.error: Finding | None = None
        self.warnings: list[Finding] = []
        self._raised = ""  # the class of the Python error that ended the launch
        self.trace: list[Instruction] = []
        self.buffers: dict[int, list[Region]] = {}
        self.partition = Partition(chip, dynamic_ub)
        self.uncharged: list[Site] = []
        self.gm_sizes: list[int] = []
        self.warm_l2 = False
        self.charges_arithmetic = True
        self.spelling = PYTHON

    @property
    def ub_partition(self) -> dict[str, int]:
        return self.partition.sizes()

    @cached_property
    def timeline(self) -> Timeline:
        """When each instruction of the trace starts and ends."""
        started = self.buffers.keys()
        with collector_paused():
            return replay(self.trace, self.chip, self.blocks, self.gm_sizes, started, self.warm_l2)

    @cached_property
    def profile(self) -> Profile:
        """Where the time went: by core, by source line and by wait."""
        return Profile(
            self.trace,
            self.chip,
            self.timeline,
            self.warnings,
            self.spelling,
            self.charges_arithmetic,
        )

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
        warnings = worded_warnings(self.warnings)
        return run_summary.as_text(self._headline(), self.ratios, self._notes(), warnings)

    def _repr_html_(self) -> str:
        warnings = worded_warnings(self.warnings)
        return run_summary.as_html(self._headline(), self.ratios, self._notes(), warnings)

    def _headline(self) -> str:
        blocks = Nn_("{count} block", "{count} blocks", self.blocks)
        time = N_(
            "{us:,.2f} µs modelled ({cycles:,} cycles)", us=self.duration_us, cycles=self.cycles
        )
        line = N_("{name}, {blocks} on the {chip}: {time}")
        if self.warm_l2:
            line = N_("{name}, {blocks} on the {chip}, with a warm L2: {time}")
        return str(line.given(name=self.name, blocks=blocks, chip=self.chip.name, time=time))

    def _notes(self) -> list[str]:
        notes = []
        if self.error:
            notes.append(tr("Stopped early by a fault of kind {kind}.", kind=self.error.kind))
        elif self._raised:
            notes.append(tr("Stopped early by Python's {error}.", error=self._raised))
        elif self.findings:
            kinds = listed(dict.fromkeys(finding.kind for finding in self.findings))
            notes.append(
                tr("{count} in run.findings: {kinds}.", count=len(self.findings), kinds=kinds)
            )
        if self.partition.first_simt_call and (rate := self.profile.hit_rate) is not None:
            size = self.partition.data_cache / 1024
            notes.append(tr("Data Cache: {size:.4g} KiB, {rate:.0%} hits.", size=size, rate=rate))
        if not self.chip.calibrated:
            note = N_("The {chip}'s timing is uncalibrated: no published measurement checks it.")
            notes.append(str(note.given(chip=self.chip.name)))
        if not self.charges_arithmetic:
            note = UNCHARGED
            if self.uncharged:
                note += N_(
                    "So the time is too low if much is computed from what {line} loads.",
                    line=self.uncharged[0],
                )
            notes.append(str(note))
        elif self.uncharged:
            note = N_(
                "Holds uncharged work: {line} turns a typed scalar into a plain number, so the "
                "time is too low."
            )
            notes.append(str(note.given(line=self.uncharged[0])))
        return notes
