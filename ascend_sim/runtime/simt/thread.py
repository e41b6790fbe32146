"""One SIMT thread: each of its loads, stores and atomics passes through here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, final

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import CALLED_FROM, NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.chips import SIMT_LINE_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalars import Scalar, exactly, unwrap
from ascend_sim.runtime import budget
from ascend_sim.runtime.actor import Actor
from ascend_sim.runtime.bad_addresses import Address, cure_for_index, refuse_element
from ascend_sim.runtime.block import Block
from ascend_sim.runtime.simt.atomic_types import check_atomic_type
from ascend_sim.runtime.simt.barrier import ThreadBarrier
from ascend_sim.runtime.simt.spins import SpinWatch, keeps_asking
from ascend_sim.sanitizer.simt.happens_before import ThreadClock
from ascend_sim.sanitizer.thread_checker import ThreadChecker
from ascend_sim.trace.accesses import (
    PLAIN,
    POLL,
    READ,
    STORES,
    UPDATE,
    WRITE,
    WRITES,
    AccessKind,
    Mode,
    in_words,
)
from ascend_sim.trace.regions import UB, Region
from ascend_sim.trace.sites import Expression, Site
from ascend_sim.trace.threads import Access, SimtCall, ThreadLog

Change = Callable[[Any, Any], Any] | None  # from the old value and the operand; None to replace

# By whether the address is volatile.
_LOADS = ((AccessKind.LOAD, READ), (AccessKind.VOLATILE_LOAD, POLL))
_STORES = ((AccessKind.STORE, WRITE), (AccessKind.VOLATILE_STORE, UPDATE))
_NOWHERE = Region("", UB, 0, 0)
# A thread that goes on polling may be waiting for one that has yet to start.
_TURNS_BETWEEN_LOOKS = 8


@dataclass(frozen=True, slots=True)
class SharedByThreads:
    block: Block
    call: SimtCall
    checker: ThreadChecker
    barrier: ThreadBarrier
    memories: dict[int, memoryview]  # those that the threads may reach
    ub_accesses: list[Access]


@final
class Thread(Actor):
    __slots__ = (
        "_computed", "_reads_left", "_spins", "_turns", "block_index", "budget", "clock", "device",
        "expression", "log", "sanitize", "shared", "site",
    )  # fmt: skip

    def __init__(self, shared: SharedByThreads, index: int) -> None:
        block = shared.block
        self.shared, self.block_index, self.sanitize = shared, block.index, block.sanitize
        self.device = device = block.device
        self.budget, self.site, self.expression = device.budget, block.site, block.expression
        self.log = log = ThreadLog(shared.call, index, [], [])
        self.clock = ThreadClock(log, shared.checker.clock)
        self._computed = False  # has it used a loaded value since its last access?
        self._reads_left = device.scheduler.reads_unwatched  # before it is watched for spinning
        self._turns = 0  # its atomic and volatile accesses
        self._spins: SpinWatch | None = None
        shared.call.work.threads.append(log)

    def scalar_op(self, op: str) -> None:
        self.log.operations += self.expression(), op
        self._computed, steps = True, self.budget
        steps.spent = spent = steps.spent + budget.OPERATION  # `charge`, without the call
        if spent > steps.limit:
            self.out_of_steps()

    def load(self, address: Address, index: Any, site: Site) -> Scalar:
        op, mode = _LOADS[address.volatile]
        access = self._access(op, mode, address, index, site)
        dtype, start, data = address.dtype, access.start, address.data
        (value,) = dtype.layout.unpack_from(data, start)
        if mode is READ and address.allocation:
            line = self.shared.block.data_cache.read(address.allocation, start)
            at = start % SIMT_LINE_BYTES
            (cached,) = dtype.layout.unpack_from(line, at)
            # A NaN differs from itself, so ask the bytes too.
            stale = cached != value and not line.startswith(data[start : start + dtype.size], at)
            if stale and self.sanitize:
                self.report(self.shared.checker.stale_load(access, cached, value))
            value = cached
        self._after(access, address, value, None)
        return exactly(value, dtype)

    def store(self, address: Address, index: Any, value: Any, site: Site) -> None:
        op, mode = _STORES[address.volatile]
        number = self._number(value, address.dtype, op)
        access = self._access(op, mode, address, index, site)
        start = access.start
        self._write(address, start, number)
        cache = self.shared.block.data_cache
        if address.allocation and (line := cache.find(address.allocation, start)):
            address.dtype.layout.pack_into(line, start % SIMT_LINE_BYTES, number)
        self._after(access, address, None, number)

    def update(
        self,
        op: AccessKind,
        address: Address,
        call: Expression,
        change: Change,
        operand: Any,
        expected: Any = ...,
    ) -> Scalar:
        """An atomic, which no cached copy learns of. Only a CAS has an `expected` value."""
        dtype, types = address.dtype, self.shared.block.chip.types
        if dtype.name not in types["simt_gm_atomic" if address.allocation else "simt_ub_atomic"]:
            check_atomic_type(self, op, address, call.result_used)
        if expected is not ...:
            expected = self._number(expected, dtype, op)
        new = self._number(operand, dtype, op)
        self._computed = True
        access = self._access(op, UPDATE, address, 0, call.site, expected, call.result_used)
        (old,) = dtype.layout.unpack_from(address.data, access.start)
        if access.mode is POLL:
            new = None
        else:
            new = dtype.wrap(change(old, new)) if change else new
            self._write(address, access.start, new)
        self._after(access, address, old, new)
        return exactly(old, dtype)

    def syncthreads(self, site: Site) -> None:
        arrival = self._mark(AccessKind.SYNCTHREADS, site)
        self._makes_progress()
        self.shared.barrier.wait(arrival, self.clock)

    def fence(self, site: Site) -> None:
        self.clock.fence(self._mark(AccessKind.THREADFENCE, site).time)
        if self.device.observer:
            self.device.observer.did(AccessKind.THREADFENCE, site)

    def drop_cached(self, address: Address | None, site: Site) -> None:
        """The line at `address`, or all."""
        device, cache = self.device, self.shared.block.data_cache
        if device.observer:
            device.scheduler.pause()
        if address is not None and address.allocation:
            self._mark(AccessKind.DCCI, site, address.region, address.offset)
            cache.drop(address.allocation, address.offset)
        else:
            self._mark(AccessKind.DCCI_ALL, site)
            cache.lines.clear()
        if device.observer:
            device.observer.did(AccessKind.DCCI, site)

    def refuse_block_call(self) -> NoReturn:
        self.fail(
            Kind.UNSUPPORTED,
            N_(
                "a SIMT thread uses a call that belongs to the kernel's own code: a tensor, a "
                "queue, a copy, a flag, sync_all, a vector call or a scalar atomic."
            ),
            NO_COMPILE,
            N_(
                "make that call before or after vf_call. A thread has p[i], p[i] = v, and calls of "
                "its own such as asc.simt.atomic_add, asc.simt.atomic_cas and asc.simt.syncthreads."
            ),
        )

    def _access(
        self,
        op: AccessKind,
        mode: Mode,
        address: Address,
        index: Any,
        site: Site,
        expected: Any = ...,
        result_used: bool = True,
    ) -> Access:
        """Find the element, wait for a turn, record the access and judge it."""
        if type(index) is not int:
            index = self._index(index)
        region, dtype, device, shared = address.region, address.dtype, self.device, self.shared
        start = address.offset + index * (size := dtype.size)
        if (
            not region.start <= start <= region.stop - size
            or start % size
            or (not address.writable and mode & WRITES)
            or address.data is not shared.memories.get(region.memory)
        ):
            refuse_element(self, self.log.index, op, address, start)
        if takes_turn := mode > PLAIN:
            self._turns += 1
            if not self._turns % _TURNS_BETWEEN_LOOKS and keeps_asking(self.log):
                device.scheduler.polls()
        if device.observer:
            device.observer.before(region.memory, start)
        elif takes_turn:
            device.scheduler.pause()
        if expected is not ... and dtype.layout.unpack_from(address.data, start)[0] != expected:
            mode = POLL
        log, steps = self.log, self.budget
        time = steps.spent = steps.spent + budget.ACCESS
        if time > steps.limit:
            self.out_of_steps()
        access = Access(log, time, site, op, mode, region, start, size, self._computed, result_used)
        log.accesses.append(access)
        self._computed = False
        if address.allocation is None:
            shared.ub_accesses.append(access)
        if self.sanitize:
            shared.checker.check(access, self.clock, address.allocation)
        return access

    def _after(self, access: Access, address: Address, found: Any, stored: Any) -> None:
        """Tell the observer, and watch for a spin: a run of accesses that change nothing."""
        if observer := self.device.observer:
            observer.after(access.op, access.site, access.span, address.dtype, found, stored)
        if stored is not None and stored != found:
            self._makes_progress()
        elif self._reads_left:
            self._reads_left -= 1
        else:
            self._spins = self._spins or SpinWatch(self.device)
            self._spins.read(access, address.data, found)

    def _makes_progress(self) -> None:
        self._reads_left = self.device.scheduler.reads_unwatched
        if self._spins:
            self._spins.progress()
            self._spins = None

    def _mark(
        self, op: AccessKind, site: Site, region: Region = _NOWHERE, start: int = 0
    ) -> Access:
        """Record a barrier, a fence or a dcci."""
        self.charge(budget.ACCESS)
        mark = Access(self.log, self.budget.spent, site, op, Mode.NONE, region, start, 0, True)
        self.log.accesses.append(mark)
        return mark

    def _write(self, address: Address, start: int, number: float) -> None:
        dtype = address.dtype
        dtype.layout.pack_into(address.data, start, number)
        if address.allocation is None:
            self.shared.block.undefined.define(start, start + dtype.size)
        elif address.allocation.unwritten.edges:
            address.allocation.unwritten.remove(start, start + dtype.size)

    def _index(self, index: object) -> int:
        self._computed = True
        if not isinstance(number := unwrap(index), int):
            self.reject(
                N_("an index must be a whole number, not {given}.", given=repr(number)),
                cure_for_index(number),
            )
        return number

    def _number(self, value: Any, dtype: DataType, op: AccessKind) -> Any:
        if type(value) is int and dtype.low <= value <= dtype.high:
            return value
        if type(value) is Scalar:
            self._computed = True
            if value.dtype is dtype:
                return value._value
        if not isinstance(number := unwrap(value), int | float):
            problem = N_("{op} needs a number, not {given}.", op=in_words(op), given=repr(value))
            self.reject(problem, N_("read an element first, as in p[i]."))
        return self.convert(number, dtype, op, stored=op in STORES)

    def _running_lines(self) -> list[tuple[Message, Site]]:
        return [*super()._running_lines(), (CALLED_FROM, self.shared.call.site)]
