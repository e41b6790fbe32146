"""`search`: try every combination of tile, cores and the like, and rank them by modelled time."""

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.display.progress_bar import notebook_bar
from ascend_sim.display.table import Table
from ascend_sim.runtime.settings import simulate

_MOST_TRIALS = 10_000


@dataclass(frozen=True, repr=False)
class Search:
    """`best` holds the fastest choices. `trials` has a row for each, fastest first."""

    best: dict[str, Any]
    duration_us: float
    trials: Table

    def __repr__(self) -> str:
        return f"{self._headline()}\n{self.trials}"

    def _repr_html_(self) -> str:
        return self.trials._repr_html_(self._headline())

    def _headline(self) -> str:
        choices = ", ".join(f"{name}={value}" for name, value in self.best.items())
        return f"Best of {len(self.trials)}: {choices}, in {self.duration_us:,.2f} µs modelled"


def search(launch: Callable[..., Any], progress: bool = True, **choices: Iterable[Any]) -> Search:
    """Call `launch(**combination)` for every combination of the choices, and time its launches.

    For example `asc.search(hash_all, tile=[1024, 4096], cores=[8, 64])`. A combination that
    breaks a rule of the chip is listed with its fault, and cannot win. The search does not know
    the right answer: let `launch` assert it.
    """
    options = {}
    for name, values in choices.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"{name} must be a list of values to try, such as [{values!r}]")
        options[name] = list(itertools.islice(values, _MOST_TRIALS + 1))
    total = math.prod(map(len, options.values()))
    if not options or not 0 < total <= _MOST_TRIALS:
        raise ValueError(
            f"give 1 to {_MOST_TRIALS:,} combinations, as in search(launch, tile=[256, 1024])"
        )

    timed, faulty = list[dict[str, Any]](), []
    with notebook_bar(total, shown=progress) as bar:
        for values in itertools.product(*options.values()):
            combination = dict(zip(options, values, strict=True))
            try:
                with simulate(strict=True) as simulation:
                    launch(**combination)
            except KernelError as error:
                bottleneck = f"fails: {error.kind}"
                faulty.append({**combination, "modelled µs": "", "bottleneck": bottleneck})
                if len(faulty) == total:
                    error.add_note("Every combination of the search fails; this is the last one.")
                    raise
            else:
                if not simulation.runs:
                    raise ValueError(f"launch must launch a kernel, but did not for {combination}")
                longest = max(simulation.runs, key=lambda run: run.duration_us)
                outcome = {"modelled µs": simulation.duration_us}
                timed.append(
                    combination | outcome | {"bottleneck": longest.profile.verdict.bottleneck}
                )
            bar.update()
    timed.sort(key=lambda row: row["modelled µs"])
    best = {name: timed[0][name] for name in options}
    return Search(best, timed[0]["modelled µs"], Table(timed + faulty))
