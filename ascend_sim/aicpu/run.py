"""What one launch on the AI CPU did, and how long it is estimated to take."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NoReturn

from numpy.typing import NDArray

from ascend_sim.diagnostics.findings import worded_warnings
from ascend_sim.display.labels import ShownLabel
from ascend_sim.i18n import N_, Nn_, Np_, listed, tr
from ascend_sim.machine.chips import Chip
from ascend_sim.runtime.run import Run
from ascend_sim.trace.pipes import PIPE_NAMES


class Cost(ShownLabel):
    """What a core spends its time on."""

    COMPUTE = Np_("cost on the AI CPU", "compute")
    BRANCHES = Np_("cost on the AI CPU", "branches")
    MEMORY = Np_("cost on the AI CPU", "memory")
    SHARING = Np_("cost on the AI CPU", "sharing")
    DISPATCH = Np_("cost on the AI CPU", "dispatch")


@dataclass(eq=False)
class Stretch:
    """A shard, or the kernel's own code between two `parallel_for`s. Times are in ns."""

    core: int
    start: float
    end: float
    shard: int | None = None
    items: tuple[int, int] = (0, 0)
    of_items: int = 0
    costs: defaultdict[Cost, float] = field(default_factory=lambda: defaultdict(float))
    atomics: list[float] = field(default_factory=list)


class CpuRun(Run):
    """It has no pipes and so no trace: `stretches` holds the work, in the order that it began.

    `writers` gives, for each element of each output, the stretch that it came from, or -1.
    """

    unit = "aicpu"

    def __init__(self, name: str, chip: Chip) -> None:
        super().__init__(name, chip, 1)
        self.stretches: list[Stretch] = []
        self.writers: dict[str, NDArray[Any]] = {}

    @property
    def shards(self) -> list[Stretch]:
        return [stretch for stretch in self.stretches if stretch.shard is not None]

    @property
    def shards_in_words(self) -> str:
        """By loop, as the limit of two for each core holds for one `parallel_for`."""
        groups = groupby(self.stretches, lambda stretch: stretch.shard is not None)
        sizes = [len(list(group)) for are_shards, group in groups if are_shards]
        if len(set(sizes)) > 1:
            return str(N_("{n} shards in {loops} loops", n=sum(sizes), loops=len(sizes)))
        each = Nn_("{count} shard", "{count} shards", max(sizes, default=0))
        several = N_("{loops} loops of {shards}", loops=len(sizes), shards=each)
        return str(several if len(sizes) > 1 else each)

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
        return {c: sum(s.costs.get(c, 0.0) for s in self.stretches) / 1000 for c in Cost}

    @property
    def timeline(self) -> NoReturn:
        raise AttributeError(
            tr(
                "a launch on the AI CPU has no pipes to profile: see run.costs_us, run.shards, "
                "and viz.shard_timeline(run)"
            )
        )

    profile = timeline

    def __repr__(self) -> str:
        shards, costs = len(self.shards), self.costs_us
        work = self.shards_in_words if shards > 1 else tr("one core")
        total = sum(costs.values()) or 1
        parts = listed(f"{c.shown} {costs[c] / total:.0%}" for c in Cost if costs[c] > total / 200)
        time, launch = self.duration_us, self.chip.aicpu_launch_ns / 1000
        headline = N_("{name}, {work} on the AI CPU: {time:,.1f} µs estimated", time=time)
        spent = N_("launch {time:g} µs; then {costs}", time=launch, costs=parts or tr("no work"))
        return "\n".join(
            [
                headline.text({"name": self.name, "work": work}),
                f"  {spent}",
                *self._notes(),
                *worded_warnings(self.warnings),
            ]
        )

    def _repr_html_(self) -> None:  # type: ignore[override]
        return None
