"""`asc.simt`: what a thread can call. Besides these, it has `p[i]` and `p[i] = v`."""

import operator
from typing import Any, NoReturn, TypeVar

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.memory.ub_arrays import UbAddress
from ascend_sim.lang.operands import require_simt
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime import budget
from ascend_sim.runtime.actor import current_actor
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.simt.thread import Change, Thread
from ascend_sim.trace.accesses import AccessKind

__all__ = [
    "atomic_add", "atomic_cas", "atomic_exch", "atomic_max", "atomic_min", "block_dim", "dcci",
    "syncthreads", "thread_idx", "threadfence", "volatile",
]  # fmt: skip

Address = GlobalAddress | UbAddress
_A = TypeVar("_A", GlobalAddress, UbAddress)

_IN_MAIN_SCALAR = {
    "atomic_add": N_("A kernel's own code has asc.atomic_add."),
    "atomic_cas": N_("A kernel's own code has asc.atomic_cas."),
    "dcci": N_("A kernel's own code has asc.data_cache_clean_and_invalid, for its own cache."),
    "syncthreads": N_("A kernel's own code has asc.sync_all, between blocks."),
}


def thread_idx() -> int:
    """Which thread of its block this is, from 0 (threadIdx.x)."""
    return _thread("thread_idx").log.index


def block_dim() -> int:
    """How many threads the call has (blockDim.x)."""
    return _thread("block_dim").log.call.work.size


def syncthreads() -> None:
    """Wait for all the block's threads, whose writes are then visible (asc_syncthreads)."""
    thread = _thread("syncthreads")
    thread.syncthreads(thread.site())


def threadfence() -> None:
    """Complete this thread's earlier accesses before its later ones (asc_threadfence).

    It waits for no other thread, and refreshes no cache.
    """
    thread = _thread("threadfence")
    thread.fence(thread.site())


def volatile(address: _A) -> _A:
    """The same address, but every access through it goes to memory itself, past the cache."""
    if not isinstance(address, Address):
        _not_an_address("volatile", address)
    current_actor()
    return address.as_volatile()


def dcci(address: GlobalAddress | None = None) -> None:
    """Drop the Data Cache's cache line at `address` (asc_dcci_single), or all (asc_dcci_entire)."""
    thread = _thread("dcci")
    if not isinstance(address, GlobalAddress | None):
        thread.reject(
            N_("dcci is given {given}.", given=repr(address)),
            N_("only GM is cached. Pass an address such as x + i, or nothing for the whole cache."),
        )
    thread.drop_cached(address, thread.site())


def atomic_add(address: Address, value: Any) -> Scalar:
    """Add to an element in one indivisible step, and return its old value (asc_atomic_add)."""
    return _atomic(AccessKind.ATOMIC_ADD, address, operator.add, value)


def atomic_cas(address: Address, expected: Any, new: Any) -> Scalar:
    """Store `new` if the element equals `expected`. Return the old value (asc_atomic_cas).

    The result is no flag of success: the store was made exactly if it equals `expected`.
    """
    return _atomic(AccessKind.ATOMIC_CAS, address, None, new, expected)


def atomic_exch(address: Address, value: Any) -> Scalar:
    """Store `value`, and return the value that it replaced (asc_atomic_exch)."""
    return _atomic(AccessKind.ATOMIC_EXCH, address, None, value)


def atomic_max(address: Address, value: Any) -> Scalar:
    """Raise an element to at least `value`, and return its old value (asc_atomic_max)."""
    return _atomic(AccessKind.ATOMIC_MAX, address, max, value)


def atomic_min(address: Address, value: Any) -> Scalar:
    """Lower an element to at most `value`, and return its old value (asc_atomic_min)."""
    return _atomic(AccessKind.ATOMIC_MIN, address, min, value)


def _atomic(
    op: AccessKind, address: Address, change: Change, operand: Any, expected: Any = ...
) -> Scalar:
    if type(thread := who_is_running()) is not Thread:  # its access is charged, so not the call
        thread = _thread(op)
    if type(address) is not GlobalAddress and type(address) is not UbAddress:
        _not_an_address(op, address)
    return thread.update(op, address, thread.expression(), change, operand, expected)


def _thread(op: str) -> Thread:
    if type(actor := who_is_running()) is Thread:
        actor.charge(budget.CALL)
        return actor
    actor = current_actor()
    require_simt(actor, f"asc.simt.{op}")
    cure = N_("move it into a function marked @asc.simt_vf, and start that with asc.vf_call.")
    problem = N_("asc.simt.{op} is called outside any thread.", op=op)
    actor.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure + _IN_MAIN_SCALAR.get(op, Message()))


def _not_an_address(op: str, given: object) -> NoReturn:
    problem = N_("{op} needs an address, not {given}.", op=op, given=repr(given))
    current_actor().reject(problem, N_("p[i] is the value of an element. Its address is p + i."))
