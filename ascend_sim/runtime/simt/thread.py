"""One SIMT thread: each of its loads, stores and atomics passes through here."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from sys import _getframe
from typing import TYPE_CHECKING, Any

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site, result_is_used
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalars import Scalar, converted, exactly, unwrap
from ascend_sim.runtime.actor import Actor, Lines
from ascend_sim.runtime.simt.spins import SpinWatch
from ascend_sim.sanitizer import races
from ascend_sim.sanitizer.happens_before import facts_of
from ascend_sim.sanitizer.release_acquire import News, joined
from ascend_sim.sanitizer.simt import faults
from ascend_sim.sanitizer.simt.happens_before import ThreadClock, hazard_between
from ascend_sim.sanitizer.undefined import junk_finding, never_written
from ascend_sim.trace.records import UB, Region, V
from ascend_sim.trace.threads import (
    PLAIN,
    POLL,
    READ,
    UPDATE,
    WRITE,
    WRITES,
    Access,
    ThreadLog,
)

if TYPE_CHECKING:
    from ascend_sim.runtime.simt.thread_block import ThreadBlock

Change = Callable[[Any, Any], Any] | None  # from the old value and the operand; None to replace

_NOWHERE = Region("", UB, 0, 0)
_OPERATION_STEPS = 2
_ACCESS_STEPS = 9
_NEWS_STEPS = 12
_THREAD_STEPS = 12
_READS_UNWATCHED = 4
# A thread that goes on polling may be waiting for one that has yet to start.
_TURNS_BETWEEN_LOOKS = 8
_ACCESSES_LOOKED_AT = 24
_ANY = object()


class Thread(Actor):
    """An `address` here is a `GlobalAddress` or a `UbAddress`."""

    __slots__ = (
        "_computed", "_directed", "_reads", "_scheduler", "_spins", "_turns",
        "block", "block_index", "clock", "device", "here", "log", "sanitize", "thread_block",
    )  # fmt: skip

    def __init__(self, thread_block: ThreadBlock, index: int) -> None:
        self.thread_block = thread_block
        self.block = block = thread_block.block
        self.device = device = block.device
        self.block_index, self.sanitize, self.here = block.index, block.sanitize, block.here
        self.log = log = ThreadLog(thread_block.call, index, [], [])
        self.clock = ThreadClock(log, thread_block.clock)
        self._scheduler = scheduler = device.scheduler
        self._directed = scheduler.directed
        self._computed = False  # has it used a loaded value since its last access?
        self._reads = 0  # since it last changed memory
        self._turns = 0  # its atomic and volatile accesses
        self._spins: SpinWatch | None = None
        thread_block.work.threads.append(log)
        device.steps_left -= _THREAD_STEPS

    def scalar_op(self, op: str) -> None:
        """Charge one operation on a typed scalar to the code that called its operator."""
        caller = _getframe(2)
        self.log.arithmetic.extend((caller.f_code, caller.f_lasti, op))
        self._computed = True
        device = self.device
        device.steps_left -= _OPERATION_STEPS
        if device.steps_left < 0:
            self._out_of_steps()

    def load(self, address: Any, index: Any, site: Site) -> Scalar:
        if address.volatile:
            access = self._access("volatile load", POLL, address, index, site)
        else:
            access = self._access("load", READ, address, index, site)
        dtype, start, data = address.dtype, access.start, address.data
        (value,) = dtype.layout.unpack_from(data, start)
        if access.mode == READ and access.region.memory != UB:
            line = self.block.data_cache.read(address.allocation, start)
            at = start % SIMT_LINE_BYTES
            (cached,) = dtype.layout.unpack_from(line, at)
            # A NaN differs from itself, so ask the bytes too.
            if cached != value and line[at : at + dtype.size] != data[start : start + dtype.size]:
                self._report_stale(access, cached, value)
            value = cached
        if self._directed:
            self._scheduler.note(access.op, site, access.region, start, dtype, value)
        self._reads += 1
        if self._reads > _READS_UNWATCHED or self._directed:
            self._watch(access, data, value)
        return exactly(value, dtype)

    def store(self, address: Any, index: Any, value: Any, site: Site) -> None:
        dtype = address.dtype
        number = self.number(value, dtype, "a store")
        if address.volatile:
            access = self._access("volatile store", UPDATE, address, index, site)
        else:
            access = self._access("store", WRITE, address, index, site)
        start = access.start
        self._write(address, start, number)
        if access.region.memory != UB:
            line = self.block.data_cache.find(address.allocation, start)
            if line is not None:
                dtype.layout.pack_into(line, start % SIMT_LINE_BYTES, number)
        if self._directed:
            self._scheduler.note(access.op, site, access.region, start, dtype, None, number)

    def update(
        self, op: str, address: Any, change: Change, operand: Any, expected: Any = _ANY
    ) -> Scalar:
        """An atomic, which no cached copy learns of. Only a CAS has an `expected` value."""
        dtype, caller = address.dtype, _getframe(2)
        call = (id(caller.f_code), caller.f_lasti, dtype, address.region)
        site, result_used = self.device.atomic_calls.get(call) or self._plan(op, address, call)
        if expected is not _ANY:
            expected = self.number(expected, dtype, op)
        new = self.number(operand, dtype, op)
        self._computed = True
        access = self._access(op, UPDATE, address, 0, site, expected, result_used)
        start = access.start
        (old,) = dtype.layout.unpack_from(address.data, start)
        if access.mode == POLL:
            new = None
        elif change:
            new = dtype.wrap(change(old, new))
        changes = new is not None and new != old
        if new is not None:
            self._write(address, start, new, changes)
        if self._directed:
            self._scheduler.note(op, site, access.region, start, dtype, old, new)
        if not changes:
            self._reads += 1
            if self._reads > _READS_UNWATCHED or self._directed:
                self._watch(access, address.data, old)
        return exactly(old, dtype)

    def makes_progress(self) -> None:
        """Whatever it goes on to read again, it has not just been spinning."""
        self._reads = 0
        if self._spins:
            self._spins.progress()
            self._spins = None

    def mark(self, op: str, site: Site, region: Region = _NOWHERE, start: int = 0) -> None:
        """Record a barrier, a fence or a dcci."""
        self.device.accesses += 1
        mark = Access(self.log, self.device.accesses, site, op, 0, region, start, 0, True)
        self.log.accesses.append(mark)
        self.spend(_ACCESS_STEPS)

    def number(self, value: Any, dtype: DataType, goal: str) -> Any:
        if type(value) is int and dtype.low <= value <= dtype.high:
            return value
        if type(value) is Scalar:
            self._computed = True
            if value.dtype is dtype:
                return value._value
        number = unwrap(value)
        if not isinstance(number, int | float):
            cure = "read an element first, as in p[i]."
            self.fail("operand", f"{goal} needs a number, not {value!r}.", faults.NO_COMPILE, cure)
        return converted(number, dtype)

    def _plan(self, op: str, address: Any, call: tuple[object, ...]) -> tuple[Site, bool]:
        """Check an atomic's types, once for each place in the code."""
        if refusal := faults.bad_atomic_type(op, address, self.block.chip):
            self.fail("unsupported", *refusal)
        plan = self.device.atomic_calls[call] = self.here(3), result_is_used(_getframe(3))
        return plan

    def _access(
        self,
        op: str,
        mode: int,
        address: Any,
        index: Any,
        site: Site,
        expected: Any = _ANY,
        result_used: bool = True,
    ) -> Access:
        """Find the element, wait for a turn, record the access and judge it."""
        if type(index) is not int:
            self._computed = True
            index = unwrap(index)
            if not isinstance(index, int):
                self.fail("operand", *faults.bad_index(index))
        region, size, device = address.region, address.dtype.size, self.device
        start, memory = address.offset + index * size, region.memory
        allowed = address.writable or not mode & WRITES
        if not (region.start <= start <= region.stop - size and allowed) or start % size:
            self.fail(*faults.bad_address(self.log, op, region, start, address.dtype))
        if address.data is not self.thread_block.memories.get(memory):
            self.fail("operand", *faults.foreign_address(region))
        if mode > PLAIN:
            self._turns += 1
            if not self._turns % _TURNS_BETWEEN_LOOKS and self._is_polling():
                self._scheduler.polls()
        if mode > PLAIN or self._directed:
            self._scheduler.pause((memory, start))
        if expected is not _ANY:
            (found,) = address.dtype.layout.unpack_from(address.data, start)
            mode = UPDATE if found == expected else POLL
        log = self.log
        device.accesses = time = device.accesses + 1
        access = Access(log, time, site, op, mode, region, start, size, self._computed, result_used)
        log.accesses.append(access)
        self._computed = False
        device.steps_left -= _ACCESS_STEPS
        if device.steps_left < 0:
            self._out_of_steps()
        if memory == UB:
            self.thread_block.ub_accesses.append(access)
        if not self.sanitize:
            return access

        if mode > PLAIN and (device.published or device.posted or self.clock.fenced):
            self._exchange_news(access)
        history = self.thread_block.ub_history if memory == UB else device.histories[memory]
        rival = history.enter(access, self.clock)
        if rival and not device.has_reported("race", rival.site, site):
            self.report(faults.race(rival, access))
        if memory == UB:
            self._check_defined(access, address)
        else:
            if len(device.shadows[memory].cells) > 1:
                self._order_after_pipes(access)
            if address.allocation.unwritten.edges:
                self._check_defined(access, address)
        return access

    def _is_polling(self) -> bool:
        """Does it keep asking for one element? Unlike a spin, it may write elsewhere meanwhile."""
        recent = self.log.accesses[-_ACCESSES_LOOKED_AT:]
        asked = [(a.region, a.start) for a in recent if a.mode == POLL or a.op == "atomic_exch"]
        return len(asked) > len(set(asked))

    def _write(self, address: Any, start: int, number: Any, changes: bool = True) -> None:
        dtype = address.dtype
        dtype.layout.pack_into(address.data, start, number)
        if address.region.memory == UB:
            self.block.definedness.define(start, start + dtype.size)
        elif address.allocation.unwritten.edges:
            address.allocation.unwritten.remove(start, start + dtype.size)
        if changes:
            self._reads = 0
            if self._spins:
                self.makes_progress()

    def _watch(self, access: Access, data: memoryview, value: Any) -> None:
        self._spins = self._spins or SpinWatch(self.device)
        self._spins.read(access, data, value)

    def _exchange_news(self, access: Access) -> None:
        device, clock, memory = self.device, self.clock, access.region.memory
        element = (memory - self.block_index if memory == UB else memory, access.start)
        news = device.published.get(element)
        device.steps_left -= _NEWS_STEPS
        if access.op != "volatile store":
            if news:
                clock.hear(news)
            if posted := device.posted.get(element):
                clock.hear(News(facts_of(posted), ()))
        if clock.fenced and access.mode == UPDATE:
            device.published[element] = joined(news, clock.fenced)

    def _order_after_pipes(self, access: Access) -> None:
        device, memory, start = self.device, access.region.memory, access.start
        for use, writes in device.shadows[memory].uses_of(start, start + access.size):
            hazard = not self.clock.knows(V, use) and hazard_between(use, writes, access)
            if hazard and not device.has_reported("race", use.site, access.site):
                self.report(races.describe(hazard, device.trace, device.blocks))
        if device.coherence.in_use and device.coherence.holds(memory, start):
            self.report(device.coherence.bypassed(access.as_instruction(), self.clock))

    def _check_defined(self, access: Access, address: Any) -> None:
        if access.op.endswith("store") or (access.op == "atomic_exch" and not access.result_used):
            return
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
            mask, origin = faults.all_junk(access.size), never_written(region, None)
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
            self.report(faults.stale_load(access, value, fresh, by_threads, by_pipes))

    def _finding(self, kind: str, problem: str, on_chip: str, cure: str, also: Lines) -> Finding:
        also = (("called from", self.thread_block.call.site), *also)
        return super()._finding(kind, problem, on_chip, cure, also)
