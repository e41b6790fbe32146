"""`search`: try every combination of tile, cores and the like, and rank them by modelled time."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.display.progress_bar import notebook_bar
from ascend_sim.display.table import Table
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.settings import simulate
from ascend_sim.trace.names import made_up_name

_MOST_TRIALS = 10_000
_TIME, _BOTTLENECK = "modelled µs", "bottleneck"
_HEADINGS = {_TIME: N_("modelled µs"), _BOTTLENECK: N_("bottleneck")}


@dataclass(frozen=True, repr=False)
class Search:
    """`best` holds the fastest choices. `trials` has a row for each, fastest first."""

    best: dict[str, Any]
    duration_us: float
    trials: Table

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self._table()}"

    def _repr_html_(self) -> str:
        return self._table()._repr_html_(self._headline())

    def _table(self) -> Table:
        return Table({str(_HEADINGS.get(k, k)): v for k, v in row.items()} for row in self.trials)

    def _headline(self) -> str:
        choices = ", ".join(f"{name}={value}" for name, value in self.best.items())
        return tr(
            "Best of {count}: {choices}, in {time:,.2f} µs modelled",
            count=len(self.trials),
            choices=choices,
            time=self.duration_us,
        )


def search(launch: Callable[..., Any], progress: bool = True, **choices: Iterable[Any]) -> Search:
    """Call `launch(**combination)` for every combination of the choices, and time its launches.

    For example `asc.search(hash_all, tile=[1024, 4096], cores=[8, 64])`. A combination that
    breaks a rule of the chip is listed with its fault, and cannot win. The search does not know
    the right answer: let `launch` assert it.
    """
    options = {}
    for name, values in choices.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            problem = N_("{name} must be a list of values to try, such as [{given!r}]")
            raise TypeError(problem.text({"name": name, "given": values}))
        options[name] = list(itertools.islice(values, _MOST_TRIALS + 1))
    total = math.prod(map(len, options.values()))
    if not options or not 0 < total <= _MOST_TRIALS:
        problem = N_("give 1 to {most:,} combinations, as in search(launch, tile=[256, 1024])")
        raise ValueError(problem.text({"most": _MOST_TRIALS}))

    timed, faulty = list[dict[str, Any]](), []
    with notebook_bar(total, shown=progress) as bar:
        for values in itertools.product(*options.values()):
            combination = dict(zip(options, values, strict=True))
            try:
                with simulate(strict=True) as simulation:
                    launch(**combination)
            except KernelError as error:
                bottleneck = made_up_name(N_("fails: {kind}", kind=error.kind))
                faulty.append({**combination, _TIME: "", _BOTTLENECK: bottleneck})
                if len(faulty) == total:
                    error.add_note(
                        tr("Every combination of the search fails; this is the last one.")
                    )
                    raise
            else:
                if not simulation.runs:
                    problem = N_("launch must launch a kernel, but did not for {choices}")
                    raise ValueError(problem.text({"choices": combination}))
                longest = max(simulation.runs, key=lambda run: run.duration_us)
                outcome = {_TIME: simulation.duration_us}
                timed.append(
                    combination | outcome | {_BOTTLENECK: longest.profile.verdict.bottleneck}
                )
            bar.update()
    timed.sort(key=lambda row: row[_TIME])
    best = {name: timed[0][name] for name in options}
    return Search(best, timed[0][_TIME], Table(timed + faulty))
