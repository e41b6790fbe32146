"""`parallel_for`: how a range is cut into shards, and how the cores take them."""

import inspect
import math
from collections.abc import Callable
from typing import Any

from ascend_sim.aicpu import races
from ascend_sim.aicpu.prototype import Status
from ascend_sim.aicpu.run import Cost, Stretch
from ascend_sim.aicpu.worker import Worker
from ascend_sim.arguments import whole_number
from ascend_sim.diagnostics.findings import KernelError, Kind
from ascend_sim.frontend.protocol import Sharers
from ascend_sim.frontend.python import error_hints
from ascend_sim.i18n import N_, Message, tr
from ascend_sim.runtime import budget
from ascend_sim.runtime.scheduler import Task
from ascend_sim.runtime.settings import current_settings

Work = Callable[[int, int], object]


def shards(total: int, per_unit_size: int, cores: int | None = None) -> list[tuple[int, int]]:
    """The (start, end) of each shard that `parallel_for` would make, on this many cores.

    `per_unit_size` is no shard size. It only limits their number, which is at most two per core.
    """
    cores = current_settings().chip.aicpu_cores if cores is None else cores
    cores = whole_number("cores", cores, 1)
    total = whole_number("total", total)
    if total <= 0:
        return []
    unit = min(max(whole_number("per_unit_size", per_unit_size), 1), total)
    number = min(2 * cores, -(-total // unit)) if cores > 1 else 1
    size = -(-total // number)
    return [(start, min(start + size, total)) for start in range(0, total, size)]


class Pool:
    """The first shards each wake a sleeping core. The rest go to whichever core is free first."""

    def __init__(
        self, caller: Worker, ranges: list[tuple[int, int]], cores: int, work: Work
    ) -> None:
        self._caller, self._ranges, self._work = caller, ranges, work
        self._scheduler = caller.device.scheduler
        self._clocks = races.ShardClocks(len(ranges))
        self._running: dict[int, Stretch] = {}
        self._left = len(ranges)
        chip, now = caller.chip, caller.stretch.end
        self._helpers = min(cores, len(ranges)) - 1
        # The operating system decides how soon each core wakes, so the seed does.
        delays = [chip.aicpu_wake_ns * (1 + k / cores) for k in range(self._helpers)]
        caller.launch.random.shuffle(delays)
        if len(ranges) > 1:
            caller.take_time(Cost.DISPATCH, len(ranges) * chip.aicpu_dispatch_ns)
        self._free = [caller.stretch.end, *(now + chip.aicpu_dispatch_ns + d for d in delays)]
        self._end = caller.stretch.end

    def run(self) -> None:
        caller, scheduler = self._caller, self._scheduler
        front_end, several = caller.device.front_end, len(self._ranges) > 1
        for name in front_end.assigned_captures(self._work) if several else ():
            problem = N_("the shards all assign to the one variable `{name}`.", name=name)
            _report_shared(caller, problem)
        caller.review(self._work, sharers=Sharers.SHARDS if several else None, site=caller.site())
        captures = front_end.captures(self._work).items() if several else ()
        containers = [(n, it, len(it)) for n, it in captures if isinstance(it, list | dict | set)]
        caller.launch.cores.time_of = self._time_of
        self._parked = scheduler.current
        scheduler.spawn([Task(self._run_shard, 0, k, name=f"s{k}") for k in range(self._left)])
        scheduler.park()
        caller.begin(Stretch(0, self._end, self._end))
        for name, held, length in containers:
            if abs(len(held) - length) > 1:
                problem = N_("the shards all change the length of the {type} `{name}`.", name=name)
                _report_shared(caller, problem.given(type=type(held).__name__))

    def _core_for(self, shard: int) -> int:
        if shard < self._helpers:
            return shard + 1
        spoken_for = {k + 1 for k in range(self._helpers) if k not in self._running}
        idle = (core for core in range(len(self._free)) if core not in spoken_for)
        return min(idle, key=self._free.__getitem__)

    def _time_of(self, task: Task) -> float:
        if task.thread is None:
            return self._end
        stretch = self._running.get(task.thread)
        return stretch.end if stretch else self._free[self._core_for(task.thread)]

    def _run_shard(self) -> None:
        shard = self._scheduler.current.thread or 0
        core, (start, end) = self._core_for(shard), self._ranges[shard]
        # Only the explorer starts a shard while all the cores are taken.
        now = self._free[core] if self._free[core] < math.inf else self._end
        total = self._ranges[-1][1]
        stretch = self._running[shard] = Stretch(core, now, now, shard, (start, end), total)
        self._free[core] = math.inf
        worker = Worker(self._caller.launch, self._clocks)
        worker.begin(stretch)
        worker.charge(budget.for_simt_call(1))
        try:
            result = self._work(start, end)
        except Exception as error:
            where = N_("(in shard {shard}, for items {first} to {last}, of the kernel)")
            error_hints.annotate(error, where.given(shard=shard, first=start, last=end - 1))
            if not isinstance(error, KernelError | NotImplementedError):
                error.add_note(
                    tr("The chip would only log this, and parallel_for would return OK.")
                )
            raise
        if isinstance(result, Status):
            cure = N_("record the error in a vector, and let the kernel return the status later.")
            problem = N_("a shard returns a status.")
            worker.fail(Kind.OPERAND, problem, N_("nobody receives it."), cure)
        self._free[core], self._end = stretch.end, max(self._end, stretch.end)
        self._left -= 1
        if not self._left:
            self._scheduler.wake([self._parked])


def check_work(caller: Worker, work: Any) -> None:
    try:
        inspect.signature(work).bind(0, 0)
    except TypeError:
        problem = N_("parallel_for needs a function of (start, end), not {work}.", work=repr(work))
        caller.reject(problem, N_("a shard is told its range, and nothing else."))


def _report_shared(caller: Worker, problem: Message) -> None:
    on_chip = races.on_chip(N_("So some of the changes may be lost."))
    cure = N_("give each shard its own element in an aicpu.vector, and combine them afterwards.")
    caller.report_fault(Kind.RACE, problem, on_chip, cure)
