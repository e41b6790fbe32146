"""`parallel_for`: how a range is cut into shards, and how the cores take them."""

from __future__ import annotations

import dis
import inspect
import math
from collections.abc import Callable
from typing import Any

from ascend_sim.aicpu.cores import EarliestFirst
from ascend_sim.aicpu.prototype import Status
from ascend_sim.aicpu.races import ON_CHIP, ShardClocks
from ascend_sim.aicpu.run import Stretch
from ascend_sim.aicpu.worker import NO_COMPILE, Worker
from ascend_sim.arguments import whole_number
from ascend_sim.diagnostics.findings import KernelError
from ascend_sim.runtime import error_hints
from ascend_sim.runtime.scheduler import Task
from ascend_sim.runtime.settings import current_settings

Work = Callable[[int, int], object]

_SHARD_STEPS = 60


def shards(total: int, per_unit_size: int, cores: int | None = None) -> list[tuple[int, int]]:
    """The (start, end) of each shard that `parallel_for` would make, on this many cores.

    `per_unit_size` is no shard size. It only limits their number, which is at most two per core.
    """
    cores = (
        current_settings().chip.aicpu_cores if cores is None else whole_number("cores", cores, 1)
    )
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
        self._clocks = ShardClocks(len(ranges))
        self._running: dict[int, Stretch] = {}
        self._left = len(ranges)
        chip, now = caller.chip, caller.stretch.end
        self._helpers = min(cores, len(ranges)) - 1
        # The operating system decides how soon each core wakes, so the seed does.
        delays = [chip.aicpu_wake_ns * (1 + k / cores) for k in range(self._helpers)]
        caller.launch.random.shuffle(delays)
        if len(ranges) > 1:
            caller.charge("dispatch", len(ranges) * chip.aicpu_dispatch_ns)
        self._free = [caller.stretch.end, *(now + chip.aicpu_dispatch_ns + d for d in delays)]
        self._end = caller.stretch.end

    def run(self) -> None:
        caller, scheduler = self._caller, self._scheduler
        if len(self._ranges) > 1:
            _refuse_shared_variables(caller, self._work)
        containers = {name: (held, len(held)) for name, held in _captured(self._work).items()}
        if isinstance(scheduler, EarliestFirst):
            scheduler.time_of = self._time_of
        self._parked = scheduler.current
        scheduler.spawn(
            [Task(self._run_shard, 0, k, name=f"s{k}") for k in range(len(self._ranges))]
        )
        scheduler.park()
        caller.begin(Stretch(0, self._end, self._end))
        for name, (held, length) in containers.items():
            if len(self._ranges) > 1 and abs(len(held) - length) > 1:
                _shared_variable(caller, f"change the length of the {type(held).__name__} `{name}`")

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
        stretch = self._running[shard] = Stretch(
            core, now, now, shard, (start, end), self._ranges[-1][1]
        )
        self._free[core] = math.inf
        worker = Worker(self._caller.launch, self._clocks)
        worker.begin(stretch)
        worker.spend(_SHARD_STEPS)
        try:
            result = self._work(start, end)
        except Exception as error:
            error_hints.annotate(error, f"shard {shard}, for items {start} to {end - 1},")
            if not isinstance(error, KernelError | NotImplementedError):
                error.add_note("The chip would only log this, and parallel_for would return OK.")
            raise
        if isinstance(result, Status):
            cure = "note the trouble in a vector, and let the kernel return the status afterwards."
            worker.fail("operand", "a shard returns a status.", "nobody receives it.", cure)
        self._free[core], self._end = stretch.end, max(self._end, stretch.end)
        self._left -= 1
        if not self._left:
            self._scheduler.wake([self._parked])


def check_work(caller: Worker, work: Any) -> None:
    try:
        inspect.signature(work).bind(0, 0)
    except TypeError:
        problem = f"parallel_for needs a function of (start, end), not {work!r}."
        caller.fail("operand", problem, NO_COMPILE, "a shard is told its range, and nothing else.")


def _captured(work: Work) -> dict[str, Any]:
    """The kernel's own lists, dicts and sets that the shards can see."""
    names = getattr(getattr(work, "__code__", None), "co_freevars", ())
    found = {}
    for name, cell in zip(names, getattr(work, "__closure__", None) or (), strict=False):
        try:
            if isinstance(cell.cell_contents, list | dict | set):
                found[name] = cell.cell_contents
        except ValueError:  # the kernel has yet to assign it
            pass
    return found


def _refuse_shared_variables(caller: Worker, work: Work) -> None:
    code = getattr(work, "__code__", None)
    for step in dis.get_instructions(code) if code else ():
        if step.opname == "STORE_DEREF" and code and step.argval in code.co_freevars:
            _shared_variable(caller, f"assign to the one variable `{step.argval}`")


def _shared_variable(caller: Worker, doing: str) -> None:
    caller.report_fault(
        "race",
        f"the shards all {doing}.",
        ON_CHIP.format("some of the changes may be lost"),
        "give each shard an element of its own in an aicpu.vector, and combine them afterwards.",
    )
