"""One thread of the AI CPU: a kernel's own code, or a shard. All its accesses pass through here."""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.aicpu import races
from ascend_sim.aicpu.cores import Caches, EarliestFirst
from ascend_sim.aicpu.run import Stretch
from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.machine.context import running_actor
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Allocation
from ascend_sim.runtime.actor import CALL_STEPS, Actor, Lines
from ascend_sim.runtime.device import Device
from ascend_sim.timing.costs import DIVISIONS
from ascend_sim.trace.records import Region

NO_COMPILE = "it does not compile."

_OPERATION_STEPS = 2
_ACCESS_STEPS = 12
_DIVIDE_CYCLES = 10


@dataclass(eq=False)
class Array:
    """An input, an output, or memory from `vector`."""

    region: Region
    allocation: Allocation
    dtype: DataType
    elements: NDArray[Any]  # as unsigned integers, so that every bit is kept
    writable: bool
    is_mask: bool = False
    repeats: int = 1  # how often a broadcast input shows each of its elements
    writers: NDArray[np.int32] | None = None


@dataclass(eq=False)
class Launch:
    """What the threads of one launch share."""

    device: Device
    caches: Caches
    random: random.Random
    stretches: list[Stretch] = field(default_factory=list)


class Worker(Actor):
    wrong_unit = (
        "the AI CPU uses a call that belongs to the AI Core",
        "the AI CPU has no UB, no vector unit and no blocks: use pointers and `aicpu`.",
    )

    def __init__(self, launch: Launch, clocks: races.ShardClocks | None = None) -> None:
        self.launch = launch
        self.device = device = launch.device
        self.chip = device.settings.chip
        self.sanitize = device.settings.sanitize
        self.here = device.locator.here
        self.cycle_ns = 1000 / self.chip.aicpu_clock_mhz
        self._clocks = clocks
        self._outcomes: dict[Site, list[int]] = {}  # of a mask test: falses, trues, changes, last

    def begin(self, stretch: Stretch) -> None:
        self.stretch, self.tag = stretch, len(self.launch.stretches)
        self.launch.stretches.append(stretch)
        running_actor.set(self)

    @property
    def block_index(self) -> NoReturn:  # type: ignore[override]
        cure = "a shard is told only its range. If you need a number, work it out from `start`."
        self.fail("unsupported", "the AI CPU has no blocks to ask about.", NO_COMPILE, cure)

    def charge(self, cause: str, ns: float) -> None:
        self.stretch.end += ns
        self.stretch.costs[cause] += ns

    def scalar_op(self, op: str) -> None:
        self.charge("compute", self.cycle_ns * (_DIVIDE_CYCLES if op in DIVISIONS else 1))
        self.spend(_OPERATION_STEPS)

    def touch(
        self, array: Array, index: int, op: str, site: Site, writes: bool, atomic: bool = False
    ) -> int:
        """Wait for a turn, then judge and charge an access to one element. Return its byte."""
        size, scheduler = array.dtype.size, self.device.scheduler
        self.require_inside(array, index, 1, op, writes)
        start = array.region.start + index * size
        if isinstance(scheduler, EarliestFirst):
            if atomic or self.stretch.end > scheduler.horizon:
                scheduler.pause()
        elif array.writable:
            scheduler.pause((array.region.memory, start))
        self.spend(_ACCESS_STEPS)
        self.judge(array, index, 1, op, site, writes, atomic)
        if atomic:
            self.stretch.atomics.append(self.stretch.end)
            self.charge("sharing", self.chip.aicpu_atomic_ns)
        byte = array.region.start + index // array.repeats * size
        self.charge(*self.launch.caches.element(self.stretch.core, array.allocation, byte, writes))
        self.charge("compute", self.cycle_ns * (1 + 2 * (array.repeats > 1)))
        return start

    def branch_on(self, site: Site, taken: bool) -> None:
        """A mask's element is loaded to be tested, and a wrong guess at the outcome costs time."""
        seen = self._outcomes.setdefault(site, [0, 0, 0, taken])
        before = min(seen[:3])
        seen[taken] += 1
        seen[2], seen[3] = seen[2] + (seen[3] != taken), taken
        self.charge(
            "branches", (min(seen[:3]) - before) * self.chip.aicpu_mispredict_cycles * self.cycle_ns
        )

    def require_inside(self, array: Array, index: int, count: int, op: str, writes: bool) -> None:
        length = array.elements.size
        if writes and not array.writable:
            cure = "write to an output, or to memory from aicpu.vector."
            on_chip = "nothing stops it, and other operators then read the damaged input."
            self.fail("operand", f"{op} writes to the input {array.region}.", on_chip, cure)
        if index < 0 or index + count > length:
            cure = "check the loop's bounds; a shard's range stops just before `end`."
            if not array.writable:
                cure += (
                    " If the inputs' shapes differ, read them with get_data(broadcast_to=shape)."
                )
            elif array.writers is not None:
                cure += " An output has room for the upper bound that infer_shape gave, and "
                cure += "set_dim_sizes allocates nothing."
            self.fail(
                "bounds",
                f"{op} reaches {_elements(array, index, count)}, which has {length:,}.",
                "it silently reaches other data, or the AI CPU's process crashes.",
                cure,
            )

    def judge(
        self,
        array: Array,
        index: int,
        count: int,
        op: str,
        site: Site,
        writes: bool,
        atomic: bool = False,
    ) -> None:
        """Look for a race and for junk. Nobody writes an input, so it can have no race."""
        start = array.region.start + index * array.dtype.size
        stop, unwritten = start + count * array.dtype.size, array.allocation.unwritten
        shard = self.stretch.shard
        if self.sanitize and self._clocks and shard is not None and array.writable:
            rival = self._clocks.access(shard, site, op, writes, atomic, array.region, start, stop)
            if rival and not self.device.has_reported("race", rival.site, site):
                self.report(
                    races.describe(rival, shard, site, op, writes, _elements(array, index, count))
                )
        reads = not writes or (atomic and op != "atomic_store")
        if reads and unwritten.edges and unwritten.touches(start, stop):
            first = (unwritten.within(start, stop)[0][0] - array.region.start) // array.dtype.size
            cure = "write it first. If another shard does that, read it after parallel_for."
            on_chip = "there is no error. The result depends on whatever the memory held before."
            problem = f"{op} reads element {first} of {array.region}, which nothing has written."
            self.report_fault("uninitialised", problem, on_chip, cure)
        if writes:
            unwritten.remove(start, stop)
            if array.writers is not None:
                array.writers[index : index + count] = self.tag

    def _finding(self, kind: str, problem: str, on_chip: str, cure: str, also: Lines) -> Finding:
        stack = list(dict.fromkeys(self.device.locator.stack()))
        running = [("called from" if depth else "", site) for depth, site in enumerate(stack[:4])]
        return Finding(kind, 0, problem, on_chip, cure, (*running, *also), who=self.name)

    @property
    def name(self) -> str:
        return "the AI CPU" if self.stretch.shard is None else f"shard {self.stretch.shard}"


def current_worker() -> Worker:
    worker = running_actor.get()
    if type(worker) is not Worker:
        if worker is not None:
            cure = "an AI Core kernel cannot call the AI CPU: make that a separate operator."
            worker.fail("unsupported", "an `aicpu` call is made on the AI Core.", NO_COMPILE, cure)
        raise RuntimeError(
            "this call works only inside a running AI CPU kernel: put it in one that is marked "
            "@aicpu.register_cpu_kernel(prototype)"
        )
    worker.spend(CALL_STEPS)
    return worker


def _elements(array: Array, index: int, count: int) -> str:
    which = f"element {index}" if count == 1 else f"elements {index} to {index + count - 1}"
    return f"{which} of {array.region}"
