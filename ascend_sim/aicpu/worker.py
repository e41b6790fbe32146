"""One thread of the AI CPU: a kernel's own code, or a shard. All its accesses pass through here."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ascend_sim.aicpu import races
from ascend_sim.aicpu.cores import Caches, EarliestFirst
from ascend_sim.aicpu.run import Cost, Stretch
from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE, READS_JUNK, elements_of
from ascend_sim.frontend.python.review import WatchedList
from ascend_sim.frontend.python.subscripts import Subscript, Subscripts
from ascend_sim.i18n import N_, tr
from ascend_sim.machine.context import running_actor, who_is_running
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Allocation
from ascend_sim.runtime import budget
from ascend_sim.runtime.actor import Actor
from ascend_sim.runtime.device import Device
from ascend_sim.timing.costs import DIVISIONS
from ascend_sim.trace.accesses import ATOMICS, LOADS, READ_MODIFY_WRITES, AccessKind, in_words
from ascend_sim.trace.regions import Region, Span
from ascend_sim.trace.sites import Site

_DIVIDE_CYCLES = 10
# An element of a local array is in the core's cache. A read is charged for one operation too, as
# nothing sees what Python does with a plain number. So `a[k] += 1` costs what it does in a vector.
_LOCAL_CYCLES = {Subscript.READ: 2, Subscript.WRITE: 1}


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
    cores: EarliestFirst  # the scheduler, unless an observer brings its own
    caches: Caches
    random: random.Random
    stretches: list[Stretch]
    watched: dict[Site, WatchedList]
    subscripts: Subscripts = field(default_factory=Subscripts)


class Worker(Actor):
    def __init__(self, launch: Launch, clocks: races.ShardClocks | None = None) -> None:
        self.launch = launch
        self.device = device = launch.device
        self.budget, self.site = device.budget, device.front_end.site
        self.chip, self.sanitize = device.settings.chip, device.settings.sanitize
        self.cycle_ns = 1000 / self.chip.aicpu_clock_mhz
        self._clocks = clocks
        self._outcomes: dict[Site, list[int]] = {}  # of a mask test: falses, trues, changes, last

    def begin(self, stretch: Stretch) -> None:
        self.stretch, self.tag = stretch, len(self.launch.stretches)
        self.launch.stretches.append(stretch)
        running_actor.set(self)

    @property
    def block_index(self) -> NoReturn:  # type: ignore[override]
        cure = N_("a shard is told only its range. If you need a number, work it out from `start`.")
        self.fail(Kind.UNSUPPORTED, N_("the AI CPU has no blocks to ask about."), NO_COMPILE, cure)

    def refuse_block_call(self) -> NoReturn:
        problem = N_("the AI CPU uses a call that belongs to the AI Core.")
        cure = N_("the AI CPU has no UB, no vector unit and no blocks: use pointers and `aicpu`.")
        self.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure)

    def take_time(self, cost: Cost, ns: float) -> None:
        self.stretch.end += ns
        self.stretch.costs[cost] += ns

    def scalar_op(self, op: str) -> None:
        self.take_time(Cost.COMPUTE, self.cycle_ns * (_DIVIDE_CYCLES if op in DIVISIONS else 1))
        self.charge(budget.OPERATION)

    def note_uncharged(self, value: float, as_index: bool = False) -> None:
        """A list stands for a local array, which a CPU can index with any value."""
        if as_index and (subscript := self.launch.subscripts.running()):
            self.take_time(Cost.COMPUTE, self.cycle_ns * _LOCAL_CYCLES[subscript])
            self.charge(budget.OPERATION)
            if subscript is Subscript.WRITE and self.launch.watched:
                self._judge_list_update(int(value))
        else:
            super().note_uncharged(value, as_index)

    def _judge_list_update(self, index: int) -> None:
        site, shard = self.site(), self.stretch.shard
        if self._clocks and shard is not None and (watched := self.launch.watched.get(site)):
            item = index % max(len(watched.items), 1)
            use = races.Use(shard, site, AccessKind.STORE, writes=True, atomic=False)
            if self._clocks.access(use, id(watched.items), item, item + 1):
                del self.launch.watched[site]  # once is enough
                self.report(self.signed(watched.race))

    def access(
        self, op: AccessKind, array: Array, index: int, change: Callable[[Any], Any] | None = None
    ) -> Any:
        """Wait for a turn at one element, then judge, time and make an access. Return what it held.

        `change` gives the new value from the old, or None to leave it.
        """
        site, dtype, observer = self.site(), array.dtype, self.device.observer
        writes, atomic, start = op not in LOADS, op in ATOMICS, index * dtype.size
        self.require_inside(array, index, 1, op, writes)
        if observer and array.writable:
            observer.before(array.region.memory, start)
        elif not observer and (atomic or self.stretch.end > self.launch.cores.horizon):
            self.launch.cores.pause()
        self.charge(budget.ACCESS + budget.CALL)
        self.judge(array, index, 1, op, site, writes)
        if atomic:
            self.stretch.atomics.append(self.stretch.end)
            self.take_time(Cost.SHARING, self.chip.aicpu_atomic_ns)
        byte = index // array.repeats * dtype.size
        core = self.stretch.core
        self.take_time(*self.launch.caches.element(core, array.allocation, byte, writes))
        self.take_time(Cost.COMPUTE, self.cycle_ns * (1 + 2 * (array.repeats > 1)))
        (old,) = dtype.layout.unpack_from(array.elements.data.cast("B"), start)
        if (new := change(old) if change else None) is not None:
            new = dtype.wrap(new)
            dtype.layout.pack_into(array.allocation.data, start, new)
        if observer and (array.writable or atomic):
            found = None if op is AccessKind.STORE else old
            observer.after(
                op, site, Span(array.region, start, start + dtype.size), dtype, found, new
            )
        if atomic and new in (None, old):
            self.device.scheduler.polls()
        return old

    def branch_on(self, site: Site, taken: bool) -> None:
        """A mask's element is loaded to be tested, and a wrong guess at the outcome costs time."""
        seen = self._outcomes.setdefault(site, [0, 0, 0, taken])
        before = min(seen[:3])
        seen[taken] += 1
        seen[2], seen[3] = seen[2] + (seen[3] != taken), taken
        cycles = (min(seen[:3]) - before) * self.chip.aicpu_mispredict_cycles
        self.take_time(Cost.BRANCHES, cycles * self.cycle_ns)

    def require_inside(self, array: Array, index: int, count: int, op: str, writes: bool) -> None:
        region, length = array.region, array.elements.size
        if writes and not array.writable:
            problem = N_("{op} writes to the input {region}.", op=in_words(op), region=region)
            on_chip = N_("nothing stops it, and other operators then read the damaged input.")
            cure = N_("write to an output, or to memory from aicpu.vector.")
            self.fail(Kind.OPERAND, problem, on_chip, cure)
        if index < 0 or index + count > length:
            problem = N_("{op} reaches {elements}, which has {length:,}.", op=in_words(op))
            on_chip = N_("it silently reaches other data, or the AI CPU's process crashes.")
            cure = N_("check the loop's bounds; a shard's range stops just before `end`.")
            if not array.writable:
                cure += N_("If the inputs' shapes differ, use get_data(broadcast_to=shape).")
            elif array.writers is not None:
                cure += N_(
                    "An output has room for the upper bound that infer_shape gave, and "
                    "set_dim_sizes allocates nothing."
                )
            elements = elements_of(region, index, count)
            self.fail(Kind.BOUNDS, problem, on_chip, cure, elements=elements, length=length)

    def judge(
        self, array: Array, index: int, count: int, op: str, site: Site, writes: bool
    ) -> None:
        """Look for a race and for junk. Nobody writes an input, so it can have no race."""
        region, size, shard = array.region, array.dtype.size, self.stretch.shard
        start, stop, unwritten = index * size, (index + count) * size, array.allocation.unwritten
        if self.sanitize and self._clocks and shard is not None and array.writable:
            use = races.Use(shard, site, op, writes, op in ATOMICS)
            rival = self._clocks.access(use, region.memory, start, stop)
            if rival and self.is_new_race(rival.site, site):
                self.report(races.describe(rival, use, elements_of(region, index, count)))
        if (not writes or op in READ_MODIFY_WRITES) and unwritten.touches(start, stop):
            problem = N_("{op} reads {element}, which nothing has written.", op=in_words(op))
            cure = N_("write it first. If another shard does that, read it after parallel_for.")
            first = unwritten.within(start, stop)[0][0] // size
            element = elements_of(region, first)
            self.report_fault(Kind.UNINITIALISED, problem, READS_JUNK, cure, element=element)
        if writes:
            unwritten.remove(start, stop)
            if array.writers is not None:
                array.writers[index : index + count] = self.tag

    def signed(self, finding: Finding) -> Finding:
        shard = self.stretch.shard
        finding.actor = N_("the AI CPU") if shard is None else N_("shard {number}", number=shard)
        return finding


def current_worker() -> Worker:
    worker = who_is_running()
    if type(worker) is not Worker:
        if isinstance(worker, Actor):
            cure = N_("an AI Core kernel cannot call the AI CPU: make that a separate operator.")
            problem = N_("an `aicpu` call is made on the AI Core.")
            worker.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure)
        raise RuntimeError(
            tr(
                "this call works only inside a running AI CPU kernel: put it in one that is "
                "marked @aicpu.register_cpu_kernel(prototype)"
            )
        )
    worker.charge(budget.CALL)
    return worker
