"""The parts that all the blocks of one launch share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from ascend_sim.diagnostics.findings import Finding, KernelError, Kind
from ascend_sim.frontend.protocol import FrontEnd
from ascend_sim.frontend.python.watchdog import Watch
from ascend_sim.machine.memory import Allocation
from ascend_sim.runtime.barrier import Barriers
from ascend_sim.runtime.budget import Budget
from ascend_sim.runtime.deadlock import DeadlockDetector
from ascend_sim.runtime.findings import Findings
from ascend_sim.runtime.observer import ArrayInGm
from ascend_sim.runtime.run import Run
from ascend_sim.runtime.scheduler import Scheduler, Task
from ascend_sim.runtime.settings import Settings, launch_listener
from ascend_sim.sanitizer.global_memory import GlobalShadow
from ascend_sim.sanitizer.overwritten import overwritten_tensors


class Device:
    """It lives for one launch, so caches start cold and an error leaves nothing behind."""

    def __init__(
        self,
        settings: Settings,
        run: Run,
        allocations: list[Allocation],
        front_end: FrontEnd,
        scheduler: Scheduler,
    ) -> None:
        self.settings, self.run, self.front_end = settings, run, front_end
        self.allocations = allocations
        run.warm_l2, run.charges_arithmetic = settings.warm_l2, front_end.charges_arithmetic
        run.spelling = front_end.spelling
        run.gm_sizes = [len(allocation.data) for allocation in allocations]
        self.observer = settings.observer
        self.scheduler = scheduler = self.observer.scheduler if self.observer else scheduler
        self.budget = Budget(settings.max_steps)
        self.watch = Watch(settings.max_steps is not None, self.budget)
        self.findings = Findings(run, settings.strict, scheduler)
        self.barriers = Barriers(scheduler)
        self.deadlocks = DeadlockDetector(run, scheduler, self.barriers, self.budget)
        self.gm_shadow = GlobalShadow(len(allocations))

    @contextmanager
    def running(self, arrays: Iterable[ArrayInGm]) -> Iterator[None]:
        """Around the whole launch. The run goes to the error that ends it, or to the watchers."""
        if listener := launch_listener.get():
            listener(self.run)
        if self.observer:
            self.observer.launching(self.run.name, self.run.blocks)
            for array in arrays:
                self.observer.allocated(array)
        try:
            yield
        except KernelError as error:
            error.run, self.run.error = self.run, error.finding
            if self.settings.sanitize and error.kind is not Kind.STEP_LIMIT:  # that trace is long
                for warning in overwritten_tensors(self.run.trace, self.run.buffers):
                    self.findings.add(warning)  # it may be the cause
            raise
        except BaseException as error:
            self.run._raised = type(error).__name__
            raise
        if self.observer:
            self.observer.launched()
        for simulation in self.settings.watchers:
            simulation.runs.append(self.run)

    def run_tasks(self, tasks: Iterable[Task]) -> None:
        self.watch.run(lambda: self.scheduler.run(tasks, self._deadlock), self._stalled)

    def _stalled(self, finding: Finding, actor: Any) -> NoReturn:
        self.findings.end_launch(actor.signed(finding) if actor else finding)

    def _deadlock(self) -> NoReturn:
        self.findings.end_launch(self.findings.postponed or self.deadlocks.when_all_wait())
