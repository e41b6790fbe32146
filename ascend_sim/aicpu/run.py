"""What one launch on the AI CPU did, and how long it is estimated to take."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NoReturn

from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.runtime.device import Device
from ascend_sim.runtime.run import Run
from ascend_sim.trace.records import PIPE_NAMES

CAUSES = ("compute", "branches", "memory", "sharing", "dispatch")


@dataclass(eq=False)
class Stretch:
    """A shard, or the kernel's own code between two `parallel_for`s. Times are in ns."""

    core: int
    start: float
    end: float
    shard: int | None = None
    items: tuple[int, int] = (0, 0)
    of_items: int = 0
    costs: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    atomics: list[float] = field(default_factory=list)


class CpuRun(Run):
    """It has no pipes and so no trace: `stretches` holds the work, in the order that it began.

    `writers` gives, for each element of each output, the stretch that it came from, or -1.
    """

    unit = "aicpu"

    def __init__(
        self,
        name: str,
        device: Device,
        stretches: list[Stretch],
        writers: dict[str, NDArray[Any]],
        error: Finding | None = None,
    ) -> None:
        super().__init__(name, device, error)
        self.stretches = stretches
        self.writers = writers

    @property
    def shards(self) -> list[Stretch]:
        return [stretch for stretch in self.stretches if stretch.shard is not None]

    @property
    def duration_us(self) -> float:
        """Estimated time of the whole launch, its overhead included."""
        return max(stretch.end for stretch in self.stretches) / 1000

    @property
    def ratios(self) -> dict[str, float]:
        """No pipe of any AI Core is busy."""
        return dict.fromkeys(PIPE_NAMES, 0.0)

    @property
    def costs_us(self) -> dict[str, float]:
        """What the cores spent their time on, summed over all of them."""
        return {c: sum(s.costs.get(c, 0.0) for s in self.stretches) / 1000 for c in CAUSES}

    @property
    def timeline(self) -> NoReturn:
        raise AttributeError(
            "a launch on the AI CPU has no pipes to profile: see run.costs_us, run.shards, and "
            "viz.shard_timeline(run)"
        )

    profile = timeline

    def __repr__(self) -> str:
        shards, costs = len(self.shards), self.costs_us
        work = f"{shards} shards" if shards > 1 else "one core"
        total = sum(costs.values()) or 1
        parts = ", ".join(
            f"{cause} {us / total:.0%}" for cause, us in costs.items() if us > total / 200
        )
        return "\n".join(
            [
                f"{self.name}, {work} on the AI CPU: {self.duration_us:,.1f} µs estimated",
                f"  launch {self.chip.aicpu_launch_ns / 1000:g} µs; then {parts or 'no work'}",
                *self._notes(),
            ]
        )

    def _repr_html_(self) -> None:  # type: ignore[override]
        return None
