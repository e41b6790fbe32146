"""Running a small concurrent kernel under every schedule, up to a bound on pre-emptions.

A schedule says who makes each access. By default whoever is running goes on; to switch away from
it is a pre-emption. Nearly all concurrency bugs need only one or two, so the search takes the
schedules in order of how far they stray from the default, and the first to fail is a short one.
"""

import heapq
import inspect
import re
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from ascend_sim.arguments import whole_number
from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.explorer.interleaving import Interleaving
from ascend_sim.explorer.recorder import Place, Recorder
from ascend_sim.frontend.python.watchdog import Watch
from ascend_sim.i18n import N_, Nn_, listed, tr, trn
from ascend_sim.runtime.launch import Kernel
from ascend_sim.runtime.settings import Simulation, current_settings, using
from ascend_sim.trace.names import made_up_name

Scenario = Callable[[], object]

_STEPS_PER_LAUNCH = 100_000
# After a finding, how many more schedules to try for one in which it does visible harm.
_SEARCH_FOR_HARM = 400
_NOT_REPEATABLE = N_(
    "the scenario does not do the same thing twice under one schedule: make all its arrays again "
    "inside it, and seed any random numbers"
)


@dataclass(frozen=True, repr=False)
class Exploration:
    """`failure` is the first failing `Interleaving`, or None. `schedules` is how many were run."""

    failure: Interleaving | None
    schedules: int
    preemptions: int
    complete: bool

    @property
    def passed(self) -> bool:
        """Every schedule within the bound was tried, and none failed."""
        return self.complete and self.failure is None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.failure:
            heading = tr("This schedule fails, out of {count:,} tried:", count=self.schedules)
            return f"{heading}\n{self.failure!r}"
        if not self.complete:
            return tr(
                "Undecided: none of {count:,} schedules fails, but there are more. Use fewer "
                "threads or pre-emptions, or raise max_schedules.",
                count=self.schedules,
            )
        return trn(
            "Passed: all {count:,} schedule with up to {preemptions}.",
            "Passed: all {count:,} schedules with up to {preemptions}.",
            self.schedules,
            preemptions=Nn_("{count} pre-emption", "{count} pre-emptions", self.preemptions),
        )


def explore(scenario: Scenario, preemptions: int = 2, max_schedules: int = 5000) -> Exploration:
    """Look for a schedule under which `scenario` fails.

    `scenario()` makes fresh arrays, launches a kernel, and asserts what must be true afterwards.
    It fails by that assertion, by returning False, or by any finding of the sanitizer. Two to
    four threads with a key or two each are enough to show a bug, and quick to search.
    """
    watch = Watch(timed=current_settings().max_steps is not None)
    return watch.run(lambda: _explore(scenario, preemptions, max_schedules))


def _explore(scenario: Scenario, preemptions: int, max_schedules: int) -> Exploration:
    _check(scenario)
    preemptions = whole_number("preemptions", preemptions, 0)
    search = _Search(scenario, preemptions, whole_number("max_schedules", max_schedules, 1))
    first, again = (_run(scenario, Recorder(lambda names, _: names[0], ())) for _ in range(2))
    if list(map(repr, first.steps)) != list(map(repr, again.steps)):
        raise ValueError(str(_NOT_REPEATABLE))
    while search.start_afresh():
        pass
    failure = search.failure and replay(scenario, search.failure.schedule)
    return Exploration(failure, search.schedules, preemptions, search.complete)


def replay(scenario: Scenario, schedule: str = "") -> Interleaving:
    """Run `scenario` once, under a schedule such as "t0 t1 t0": each name makes one access.

    Once the names run out, whoever is running goes on until it ends or has to wait.
    """
    _check(scenario)
    if not isinstance(schedule, str):
        raise TypeError(
            tr('schedule must be text such as "t0 t1 t0", not {schedule!r}', schedule=schedule)
        )
    wanted = re.sub("[,，、]", " ", schedule).split()

    def choose(names: Sequence[str], _: bool) -> str:
        turn = len(recorder.scheduler.turns)
        if turn < len(wanted) and wanted[turn] not in names:
            raise ValueError(
                tr(
                    "access {number} of the schedule is given to {actor}, but only {ready} can "
                    "make one then",
                    number=turn + 1,
                    actor=wanted[turn],
                    ready=listed(sorted(names)),
                )
            )
        return wanted[turn] if turn < len(wanted) else names[0]

    recorder = Recorder(choose, None)
    interleaving = _run(scenario, recorder)
    if len(wanted) > len(recorder.scheduler.turns) and not interleaving.failed:
        raise ValueError(
            tr(
                "the schedule has {names} names, but the scenario ends after {accesses} accesses",
                names=len(wanted),
                accesses=len(recorder.scheduler.turns),
            )
        )
    return interleaving


class _Search:
    """Only contended places are worth a switch. Finding another means starting afresh."""

    def __init__(self, scenario: Scenario, preemptions: int, budget: int) -> None:
        self.failure: Interleaving | None = None
        self.complete = False
        self.schedules = 0
        self._scenario, self._preemptions, self._budget = scenario, preemptions, budget
        self._contended: set[Place] = set()

    def start_afresh(self) -> bool:
        """Search, and say whether that must be done again."""
        order = count()
        # Departures from the default, pre-emptions, a tie-break; then the choices to make first.
        agenda: list[tuple[int, int, int, list[str], int, list[str]]] = [(0, 0, 0, [], 0, [])]
        self.schedules = 0
        while agenda and self.schedules < self._budget:
            departures, preempted, _, parent, shared, departure = heapq.heappop(agenda)
            prefix = parent[:shared] + departure
            interleaving, forks, conflicts = self._try(prefix)
            self.schedules += 1
            if interleaving.broken is not None or any(run.error for run in interleaving.runs):
                self.failure = interleaving
                return False
            if interleaving.findings and not self.failure:
                self.failure = interleaving
                self._budget = min(self._budget, self.schedules + _SEARCH_FOR_HARM)
            if not conflicts <= self._contended:
                self._contended |= conflicts
                return True
            taken = prefix + [names[0] for names, _ in forks[len(prefix) :]]
            for at, (names, interrupts) in enumerate(forks[len(prefix) :], len(prefix)):
                cost = preempted + interrupts
                for name in names[1:] if cost <= self._preemptions else ():
                    heapq.heappush(agenda, (departures + 1, cost, next(order), taken, at, [name]))
            if len(agenda) > 4 * self._budget:  # the rest could never be reached
                agenda = heapq.nsmallest(self._budget + 1, agenda)
        self.complete = not agenda
        return False

    def _try(
        self, prefix: list[str]
    ) -> tuple[Interleaving, list[tuple[Sequence[str], bool]], set[Place]]:
        forks: list[tuple[Sequence[str], bool]] = []

        def choose(names: Sequence[str], interrupts: bool) -> str:
            name = prefix[len(forks)] if len(forks) < len(prefix) else names[0]
            if name not in names:
                raise ValueError(str(_NOT_REPEATABLE))
            forks.append((names, interrupts))
            return name

        recorder = Recorder(choose, self._contended)
        return _run(self._scenario, recorder), forks, recorder.conflicts()


def _check(scenario: Scenario) -> None:
    wanted = N_("scenario must be a function of no arguments that launches a kernel")
    if isinstance(scenario, Kernel):
        raise TypeError(tr("{rule}, not the kernel itself", rule=wanted))
    if not callable(scenario):
        given = type(scenario).__name__
        raise TypeError(tr("{rule}, not {type}: pass it with no brackets", rule=wanted, type=given))
    try:
        inspect.signature(scenario).bind()
    except TypeError as error:
        raise TypeError(tr("{rule}: {error}", rule=wanted, error=error)) from None


def _run(scenario: Scenario, recorder: Recorder) -> Interleaving:
    settings = current_settings()
    steps = settings.max_steps if settings.max_steps_chosen else _STEPS_PER_LAUNCH
    record, broken = Simulation(settings.chip), None
    observed = replace(settings, strict=False, observer=recorder, watchers=(record,))
    try:
        with using(replace(observed, max_steps=steps, max_steps_chosen=True)):
            result = scenario()
        if isinstance(result, bool | np.bool_) and not result:
            broken = made_up_name(N_("the scenario returns False"))
    except AssertionError as error:
        broken = str(error).strip() or traceback.extract_tb(error.__traceback__)[-1].line or "?"
    except KernelError as error:
        record.runs.append(error.run)
    except Exception as error:
        if recorder.scheduler.turns:
            turns = " ".join(recorder.scheduler.turns)
            error.add_note(tr('(under the schedule "{schedule}")', schedule=turns))
        raise
    if not recorder.launches:
        raise ValueError(tr("the scenario launches no kernel, so there is nothing to schedule"))
    findings = [finding for run in record.runs for finding in run.findings]
    schedule, steps_made = " ".join(recorder.scheduler.turns), tuple(recorder.steps)
    return Interleaving(schedule, steps_made, broken, tuple(findings), tuple(record.runs))
