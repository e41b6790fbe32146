"""One SIMT thread: each of its loads, stores and atomics passes through here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NoReturn

from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.errors import Finding
from ascend_sim.machine.scalars import Scalar, converted, plain
from ascend_sim.machine.source import Site
from ascend_sim.machine.thread_trace import (
    PLAIN,
    POLL,
    READ,
    UPDATE,
    WRITE,
    WRITES,
    Access,
    ThreadLog,
)
from ascend_sim.machine.trace import UB, Region, V
from ascend_sim.runtime.actor import Actor, Lines
from ascend_sim.runtime.spins import SpinWatch
from ascend_sim.sanitizer import races, thread_faults
from ascend_sim.sanitizer.definedness import junk_finding, never_written
from ascend_sim.sanitizer.hearsay import News, joined
from ascend_sim.sanitizer.ordering import facts_of
from ascend_sim.sanitizer.threads import ThreadClock, hazard_between

if TYPE_CHECKING:
    from ascend_sim.runtime.team import Team

_NO_COMPILE = "it does not compile."
_NOWHERE = Region("", UB, 0, 0)
_OPERATION_STEPS = 2
_ACCESS_STEPS = 9


class Thread(Actor):
    """An `address` here is a `GlobalAddress` or a `UbAddress`."""

    def __init__(self, team: Team, index: int) -> None:
        self.team = team
        self.block = block = team.block
        self.device, self.block_index, self.sanitize = block.device, block.index, block.sanitize
        self.here = block.here
        self.log = ThreadLog(team.call, index)
        self.clock = ThreadClock(self.log, team.clock)
        self._scheduler = block.device.scheduler
        self._spins = SpinWatch()
        self._computed = False  # has it used a loaded value since its last access?
        team.work.threads.append(self.log)

    def scalar_op(self, op: str) -> None:
        """Charge one operation on a typed scalar to the line that called its operator."""
        key, arithmetic = (self.here(2), op), self.log.arithmetic
        arithmetic[key] = arithmetic.get(key, 0) + 1
        self._computed = True
        device = self.device
        device.steps_left -= _OPERATION_STEPS
        if device.steps_left < 0:
            self._out_of_steps()

    def load(self, address: Any, index: Any, site: Site) -> Scalar:
        start, dtype, volatile = (
            self._locate(address, index, "reads"),
            address.dtype,
            address.volatile,
        )
        in_gm = address.region.memory != UB
        data = address.allocation.data if in_gm else self.block.ub_bytes
        if volatile or self._scheduler.directed:
            self._scheduler.pause((address.region.memory, start))
        op, mode = ("volatile load", POLL) if volatile else ("load", READ)
        access = self._record(op, mode, address, start, site)
        (value,) = dtype.layout.unpack_from(data, start)
        if in_gm and not volatile:
            line = self.block.data_cache.read(address.allocation, start)
            at = start % SIMT_LINE_BYTES
            if line[at : at + dtype.size] != data[start : start + dtype.size]:
                fresh, (value,) = value, dtype.layout.unpack_from(line, at)
                self._report_stale(access, value, fresh)
        if self._scheduler.directed:
            self._scheduler.note(op, site, address.region, start, dtype, value)
        self._spins.read(self, access, data, value)
        return Scalar(value, dtype)

    def store(self, address: Any, index: Any, value: Any, site: Site) -> None:
        start, dtype, volatile = (
            self._locate(address, index, "writes"),
            address.dtype,
            address.volatile,
        )
        number = self.number(value, dtype, "a store")
        if volatile or self._scheduler.directed:
            self._scheduler.pause((address.region.memory, start))
        op, mode = ("volatile store", UPDATE) if volatile else ("store", WRITE)
        self._record(op, mode, address, start, site)
        self._write(address, start, number)
        if address.region.memory != UB:
            line = self.block.data_cache.find(address.allocation, start)
            if line is not None:
                dtype.layout.pack_into(line, start % SIMT_LINE_BYTES, number)
        if self._scheduler.directed:
            self._scheduler.note(op, site, address.region, start, dtype, None, number)

    def update(
        self, op: str, address: Any, change: Callable[[Any], Any], site: Site, result_used: bool
    ) -> Scalar:
        """An atomic, which no cached copy learns of. `change` gives the new value, or None."""
        start, dtype = self._locate(address, 0, "updates"), address.dtype
        data = self.block.ub_bytes if address.region.memory == UB else address.allocation.data
        self._scheduler.pause((address.region.memory, start))
        (old,) = dtype.layout.unpack_from(data, start)
        new = change(old)
        self._computed = True
        access = self._record(op, POLL if new is None else UPDATE, address, start, site)
        access.result_used = result_used
        if new is not None:
            new = dtype.wrap(new)
            self._write(address, start, new, progress=new != old)
        if self._scheduler.directed:
            self._scheduler.note(op, site, address.region, start, dtype, old, new)
        if new is None or new == old:
            self._spins.read(self, access, data, old)
        return Scalar(old, dtype)

    def mark(self, op: str, site: Site, region: Region = _NOWHERE, start: int = 0) -> None:
        """Record a barrier, a fence or a dcci."""
        self.device.accesses += 1
        mark = Access(self.log, self.device.accesses, site, op, 0, region, start, 0, True)
        self.log.accesses.append(mark)
        self.spend(_ACCESS_STEPS)

    def number(self, value: Any, dtype: DataType, goal: str) -> Any:
        if type(value) is Scalar:
            self._computed = True
        number = plain(value)
        if not isinstance(number, int | float):
            cure = "read an element first, as in p[i]."
            self.fail("operand", f"{goal} needs a number, not {value!r}.", _NO_COMPILE, cure)
        return converted(number, dtype)

    def _locate(self, address: Any, index: Any, verb: str) -> int:
        if type(index) is not int:
            self._computed |= type(index) is Scalar
            index = plain(index)
            if not isinstance(index, int):
                cure = "a thread takes one element at a time. Divide with // rather than /, and "
                cure += "write p + n for the address n elements on."
                problem = f"an index must be a whole number, not {index!r}."
                self.fail("operand", problem, _NO_COMPILE, cure)
        region, size = address.region, address.dtype.size
        start: int = address.offset + index * size
        if not region.start <= start <= region.stop - size:
            self.fail(
                "bounds", *thread_faults.outside(self.log, verb, region, start, address.dtype)
            )
        if start % size:
            self.fail(
                "alignment",
                f"an element of type {address.dtype} would start at byte {start - region.start} of "
                f"{region}.",
                "an address must be a multiple of the element's size, or the access faults.",
                "reinterpret_cast first and add the offset afterwards, in the new elements.",
            )
        if verb != "reads" and not address.writable:
            self.fail(
                "operand",
                f"thread {self.log.index} {verb} {region}, which is a read-only array.",
                "GM has no such protection; it is the host's array that must not change.",
                "write the results to another array, or pass a copy.",
            )
        return start

    def _write(self, address: Any, start: int, number: Any, progress: bool = True) -> None:
        dtype = address.dtype
        if address.region.memory == UB:
            dtype.layout.pack_into(self.block.ub_bytes, start, number)
            self.block.definedness.define(start, start + dtype.size)
        else:
            dtype.layout.pack_into(address.allocation.data, start, number)
            if address.allocation.unwritten.edges:
                address.allocation.unwritten.remove(start, start + dtype.size)
        if progress:
            self._spins.reset()

    def _record(self, op: str, mode: int, address: Any, start: int, site: Site) -> Access:
        device, region = self.device, address.region
        device.accesses += 1
        size, waits = address.dtype.size, self._computed
        access = Access(self.log, device.accesses, site, op, mode, region, start, size, waits)
        self.log.accesses.append(access)
        self._computed = False
        device.steps_left -= _ACCESS_STEPS
        if device.steps_left < 0:
            self._out_of_steps()
        if self.sanitize:
            if not mode & PLAIN:
                self._exchange_news(access)
            self._check_order(access)
            if not op.endswith("store"):
                self._check_defined(access, address)
        return access

    def _exchange_news(self, access: Access) -> None:
        device, clock, memory = self.device, self.clock, access.region.memory
        element = (memory - self.block_index if memory == UB else memory, access.start)
        news = device.published.get(element)
        if access.op != "volatile store":
            if news:
                clock.hear(news)
            if posted := device.posted.get(element):
                clock.hear(News(facts_of(posted), ()))
        if clock.fenced and access.mode == UPDATE:
            device.published[element] = joined(news, clock.fenced)

    def _check_order(self, access: Access) -> None:
        device, memory, start = self.device, access.region.memory, access.start
        history = self.team.ub_history if memory == UB else device.histories[memory]
        rival = history.enter(access, self.clock)
        if rival and not device.has_reported("race", rival.site, access.site):
            self.report(thread_faults.race(rival, access))
        if memory == UB:
            return
        shadow = device.shadows[memory]
        if len(shadow.cells) > 1:
            for use, writes in shadow.uses_of(start, start + access.size):
                hazard = not self.clock.knows(V, use) and hazard_between(use, writes, access)
                if hazard and not device.has_reported("race", use.site, access.site):
                    self.report(races.describe(hazard, device.trace, device.blocks))
        if device.coherence.in_use and device.coherence.holds(memory, start):
            self.report(device.coherence.bypassed(access.as_instruction(), self.clock))

    def _check_defined(self, access: Access, address: Any) -> None:
        region, start, stop = access.region, access.start, access.start + access.size
        if region.memory == UB:
            definedness = self.block.definedness
            if not definedness.may_hold_junk(start, stop):
                return
            mask, origin = definedness.junk(start, stop), definedness.origin(region, start, None)
        else:
            unwritten = address.allocation.unwritten
            if not (unwritten.edges and unwritten.touches(start, stop)):
                return
            mask, origin = thread_faults.all_junk(access.size), never_written(region, None)
        if mask.any():
            use = access.as_instruction()
            use.op = f"its {access.op}"
            (span,) = use.reads or use.writes
            goal = f"thread {self.log.index}"
            finding = junk_finding(use, span, mask, access.size, goal, origin)
            self.report(replace(finding, tentative=True))

    def _report_stale(self, access: Access, value: Any, fresh: Any) -> None:
        if self.sanitize:
            device, memory, start = self.device, access.region.memory, access.start
            stop = start + access.size
            by_threads = device.histories[memory].within(start, stop, WRITES)
            by_pipes = (write for *_, write in device.shadows[memory].writes_to(start, stop))
            self.report(thread_faults.stale_load(access, value, fresh, by_threads, by_pipes))

    def _finding(self, kind: str, problem: str, on_chip: str, cure: str, also: Lines) -> Finding:
        also = (("called from", self.team.call.site), *also)
        return super()._finding(kind, problem, on_chip, cure, also)

    def _out_of_steps(self) -> NoReturn:
        if poll := self._spins.long_poll():
            self.device.spinning[self.log] = poll
            self.device.deadlock()
        super()._out_of_steps()
