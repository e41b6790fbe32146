"""`Profile`: a launch's measurements, with their verdict and their exports."""

import json
from functools import cached_property
from os import PathLike

from ascend_sim.diagnostics.findings import Finding, worded_warnings
from ascend_sim.diagnostics.phrases import UNCHARGED
from ascend_sim.display.table import Table
from ascend_sim.i18n import PYTHON, Np_, Spelling, tr
from ascend_sim.machine.chips import Chip
from ascend_sim.profiler import export
from ascend_sim.profiler.bottlenecks import judge
from ascend_sim.profiler.measurements import Measurements
from ascend_sim.profiler.verdict import Verdict
from ascend_sim.timing.replay import Timeline
from ascend_sim.trace.records import Instruction

_SHOWN = 5


class Profile(Measurements):
    def __init__(
        self,
        trace: list[Instruction],
        chip: Chip,
        timeline: Timeline,
        warnings: list[Finding],
        spelling: Spelling = PYTHON,
        charges_arithmetic: bool = True,
    ) -> None:
        super().__init__(trace, chip, timeline, spelling)
        self._warnings, self._charges_arithmetic = warnings, charges_arithmetic

    @cached_property
    def verdict(self) -> Verdict:
        """What limits the launch, and what to try."""
        verdict = judge(self)
        verdict.spelling = self.spelling
        return verdict

    @cached_property
    def cores(self) -> Table:
        """One row per core, under the column names of msprof's PipeUtilization.csv."""
        return Table(export.pipe_utilization(self))

    def save_chrome_trace(self, path: str | PathLike[str], overwrite: bool = False) -> None:
        """Write the timeline as a JSON file for Perfetto or chrome://tracing."""
        text = json.dumps(export.chrome_trace(self))
        try:
            with open(path, "w" if overwrite else "x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            raise FileExistsError(
                tr("{path} exists already: choose another name, or pass overwrite=True", path=path)
            ) from None

    def __repr__(self) -> str:
        lines = [f"  {line}" for line in self.lines[:_SHOWN]]
        waits = [f"  {wait}" for wait in self.waits[:_SHOWN]] or [f"  {Np_('waits', 'none')}"]
        parts = [
            repr(self.verdict),
            tr("Most expensive lines, in modelled cycles over all blocks:"),
            *lines,
            tr("Longest waits:"),
            *waits,
        ]
        if not self._charges_arithmetic:
            parts.append(str(UNCHARGED))
        return "\n".join([*parts, *worded_warnings(self._warnings)])
