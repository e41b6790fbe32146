"""`simulate`: which chip to run on, how strictly, and a record of the launches."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ascend_sim.arguments import whole_number
from ascend_sim.i18n import tr, trn
from ascend_sim.machine.chips import ASCEND_950, Chip, as_chip
from ascend_sim.runtime.budget import DEFAULT_MAX_STEPS
from ascend_sim.runtime.observer import Observer
from ascend_sim.runtime.run import Run


@dataclass(frozen=True)
class Settings:
    chip: Chip = ASCEND_950
    seed: int = 0
    strict: bool = True
    sanitize: bool = True
    auto_sync: bool = True
    max_steps: int | None = DEFAULT_MAX_STEPS
    max_steps_chosen: bool = False
    warm_l2: bool = False
    watchers: tuple[Simulation, ...] = ()
    observer: Observer | None = None


@dataclass(eq=False)
class Simulation:
    """Every launch made inside one `with asc.simulate(...)`."""

    chip: Chip
    runs: list[Run] = field(default_factory=list)

    @property
    def duration_us(self) -> float:
        """The modelled time of all the launches, one after another."""
        return sum((run.duration_us for run in self.runs), 0.0)

    @property
    def cycles(self) -> int:
        """`duration_us` in cycles of the chip's clock."""
        return round(self.duration_us * self.chip.clock_mhz)

    def __repr__(self) -> str:
        return trn(
            "{count} launch on the {chip}: {us:,.2f} µs modelled",
            "{count} launches on the {chip}: {us:,.2f} µs modelled",
            len(self.runs),
            chip=self.chip.name,
            us=self.duration_us,
        )


_DEFAULTS = Settings()
_settings = ContextVar("settings", default=_DEFAULTS)
current_settings = _settings.get
# It is given each run as its launch begins, and so has it however that launch ends.
launch_listener = ContextVar[Callable[[Run], None] | None]("launch_listener", default=None)


@contextmanager
def simulate(
    chip: Any = ...,
    seed: Any = ...,
    strict: Any = ...,
    sanitize: Any = ...,
    auto_sync: Any = ...,
    max_steps: Any = ...,
    warm_l2: Any = ...,
) -> Iterator[Simulation]:
    """Choose how the launches inside a `with` block are simulated, and collect their runs.

    chip       "950" (default), "A2" or "910B", "910B1" to "910B4", "A3", "310B", or a table
               derived from one of `asc.CHIPS`
    seed       decides the junk in UB and the order of blocks and threads; 0 takes them in turn
    strict     True (default) raises at the first fault; False collects them in `run.findings`
    sanitize   False reports nothing but what would hang or leave memory
    auto_sync  False takes away the synchronisation that the compiler adds by default
    max_steps  the simulator's budget per launch, by default about 10 s of work; None lifts it
    warm_l2    True times a launch as a benchmark loop would: L2 is as the same launch left it

    What is left out keeps its value from an enclosing `simulate`.
    """
    changes: dict[str, Any] = {}
    if chip is not ...:
        changes["chip"] = as_chip(chip)
    if seed is not ...:
        changes["seed"] = whole_number("seed", seed, 0)
    switches = {"strict": strict, "sanitize": sanitize, "auto_sync": auto_sync, "warm_l2": warm_l2}
    for name, switch in switches.items():
        if switch is not ...:
            if not isinstance(switch, int | np.bool_) or switch not in (0, 1):
                raise TypeError(
                    tr("{name} must be True or False, not {given!r}", name=name, given=switch)
                )
            changes[name] = bool(switch)
    if max_steps is not ...:
        limit = None if max_steps is None else whole_number("max_steps", max_steps, 1)
        changes.update(max_steps=limit, max_steps_chosen=True)

    settings = replace(current_settings(), **changes)
    simulation = Simulation(settings.chip)
    with using(replace(settings, watchers=(*settings.watchers, simulation))):
        yield simulation


@contextmanager
def using(settings: Settings) -> Iterator[None]:
    token = _settings.set(settings)
    try:
        yield
    finally:
        _settings.reset(token)
