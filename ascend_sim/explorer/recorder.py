"""The explorer's observer: it lists a scenario's steps, and finds where their order matters."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from typing import Any, NamedTuple

from ascend_sim.explorer.interleaving import HOST, Step
from ascend_sim.explorer.scheduler import Chooser, ControlledScheduler
from ascend_sim.explorer.snapshots import (
    ArrayInUb,
    Newer,
    Snapshot,
    copies_in_gm,
    copy_in_ub,
    newer_than,
)
from ascend_sim.i18n import N_
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.observer import ArrayInGm
from ascend_sim.runtime.scheduler import Task
from ascend_sim.runtime.simt.thread import Thread
from ascend_sim.trace.accesses import LOADS, STORES, AccessKind
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.regions import UB, Region, Span
from ascend_sim.trace.sites import Site

# The launch, the memory (a block's UB counts down from -1) and the byte.
Place = tuple[int, int, int]

_SNAPSHOTS_KEPT = 500
_THREAD_STORES = STORES - {AccessKind.SET_VALUE}


class _Touch(NamedTuple):
    place: Place
    size: int
    task: Task
    op: AccessKind
    phase: int


class Recorder:
    """Tasks are switched only before an access to a `contended` place; with None, before any."""

    def __init__(self, choose: Chooser, contended: Container[Place] | None) -> None:
        self.steps: list[Step] = []
        self.scheduler = ControlledScheduler(choose, self.steps)
        self.launches = 0
        self._contended = contended
        self._touches: list[_Touch] = []
        self._blocks: dict[int, Block] = {}
        self._arrays: dict[str, ArrayInGm | ArrayInUb] = {}

    def launching(self, name: str, blocks: int) -> None:
        self.launches += 1
        self.scheduler.several_blocks, self.scheduler.stall = blocks > 1, None
        self._blocks, self._arrays = {}, {}
        self.steps.append(Step(HOST, made_up_name(N_("launches {kernel}", kernel=name))))

    def allocated(self, array: ArrayInGm) -> None:
        self._arrays[array.region.name] = array
        self.steps[-1] = replace(self.steps[-1], memory=self._snapshot())

    def launched(self) -> None:
        self.steps.append(Step(HOST, made_up_name(N_("the launch ends")), memory=self._snapshot()))

    def before(self, memory: int, start: int) -> None:
        places = self._contended
        self.scheduler.take_turn(places is None or self._place(memory, start) in places)

    def after(
        self, op: AccessKind, site: Site, span: Span, dtype: DataType, found: Any, stored: Any
    ) -> None:
        region, start = span.region, span.start
        scheduler, task, name = self.scheduler, self.scheduler.current, region.name
        if stored is not None and stored != found:
            scheduler.stall = None
        place = self._place(region.memory, start)
        self._touches.append(_Touch(place, dtype.size, task, op, scheduler.phases[task.block]))
        actor, newer = who_is_running(), None
        if isinstance(block := actor.shared.block if isinstance(actor, Thread) else actor, Block):
            self._blocks[block.index] = block
            if region.memory == UB:
                if scheduler.several_blocks:
                    name = made_up_name(N_("{array} of b{block}", array=name, block=block.index))
                self._arrays.setdefault(name, ArrayInUb(region, dtype, block))
            else:
                newer = self._missed(op, span, dtype, found)
                if not block.device.run.charges_arithmetic:
                    shown = self._arrays[name].dtype
                    found, stored = (_as_element(value, dtype, shown) for value in (found, stored))
                    newer = newer and Newer(newer.holder, _as_element(newer.value, dtype, shown))
        index, actor_name = (start - region.start) // dtype.size, scheduler.name_of(task)
        memory = self._snapshot()
        self._add(Step(actor_name, op, site, name, index, found, stored, memory, newer=newer))

    def did(self, op: str, site: Site, region: Region | None = None) -> None:
        actor = self.scheduler.name_of(self.scheduler.current)
        array = region.name if region else None
        self._add(Step(actor, op, site, array, memory=self._snapshot()))

    def conflicts(self) -> set[Place]:
        """The places at which the order of this run's accesses could have mattered."""
        by_byte: defaultdict[Place, list[_Touch]] = defaultdict(list)
        by_line: defaultdict[Place, list[_Touch]] = defaultdict(list)
        for touch in dict.fromkeys(self._touches):
            launch, memory, start = touch.place
            for byte in range(start, start + touch.size):
                by_byte[launch, memory, byte].append(touch)
            if memory >= 0:
                by_line[launch, memory, start // SIMT_LINE_BYTES].append(touch)
        groups = [
            *filter(_shared_and_written, by_byte.values()),
            *filter(_may_go_stale, by_line.values()),
        ]
        return {touch.place for group in groups for touch in group}

    def _add(self, step: Step) -> None:
        if isinstance(block := who_is_running(), Block):
            step = replace(step, spelling=block.device.run.spelling)
        self.steps.append(step)

    def _place(self, memory: int, start: int) -> Place:
        return self.launches, UB - self.scheduler.current.block if memory == UB else memory, start

    def _open_blocks(self) -> list[Block]:
        return [block for _, block in sorted(self._blocks.items()) if not block.closed]

    def _missed(self, op: AccessKind, span: Span, dtype: DataType, found: Any) -> Newer | None:
        """Only a replay is shown to anybody, so a search does not ask."""
        array = self._arrays.get(span.region.name)
        if self._contended is not None or found is None or isinstance(array, ArrayInUb | None):
            return None
        newer = newer_than(found, span, dtype, array, self._open_blocks())
        # An atomic works on GM itself, so what GM holds now is its own result.
        return None if newer and newer.holder == "GM" and op not in LOADS else newer

    def _snapshot(self) -> Snapshot:
        if self._contended is not None or len(self.steps) > _SNAPSHOTS_KEPT:
            return {}
        blocks = self._open_blocks()
        return {
            name: copy_in_ub(array) if isinstance(array, ArrayInUb) else copies_in_gm(array, blocks)
            for name, array in self._arrays.items()
            if not (isinstance(array, ArrayInUb) and array.block.closed)
        }


def _as_element(value: Any, accessed: DataType, held: DataType) -> Any:
    """An access through a pointer of C++ comes as unsigned bits, whatever the array holds."""
    if value is None or accessed.size != held.size or not accessed.name.startswith("uint"):
        return value
    return held.layout.unpack(accessed.layout.pack(value))[0]


def _writes(touch: _Touch) -> bool:
    return touch.op not in LOADS


def _shared_and_written(touches: list[_Touch]) -> bool:
    """Within one block, only accesses between the same two barriers can change places."""
    one_block = len({touch.task.block for touch in touches}) == 1
    phases: defaultdict[int, list[_Touch]] = defaultdict(list)
    for touch in touches:
        phases[touch.phase if one_block else 0].append(touch)
    return any(
        len({touch.task for touch in phase}) > 1 and any(map(_writes, phase))
        for phase in phases.values()
    )


def _may_go_stale(touches: list[_Touch]) -> bool:
    """Does one core cache this line, while it is written in a way that this cache cannot see?"""
    caching = {touch.task.block for touch in touches if touch.op is AccessKind.LOAD}
    return any(
        caching - {touch.task.block} if touch.op in _THREAD_STORES else caching
        for touch in filter(_writes, touches)
    )
