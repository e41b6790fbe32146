"""`asc.simt`: what a thread can call. Besides these, it has `p[i]` and `p[i] = v`."""

from __future__ import annotations

import operator
from typing import Any, TypeVar

from ascend_sim.lang.memory.ub_arrays import UbAddress
from ascend_sim.lang.operands import NO_COMPILE, require_simt
from ascend_sim.machine.context import running_actor
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime.actor import current_actor
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.simt.thread import Thread

__all__ = [
    "atomic_add", "atomic_cas", "atomic_exch", "atomic_max", "atomic_min", "block_dim", "dcci",
    "syncthreads", "thread_idx", "threadfence", "volatile",
]  # fmt: skip

Address = GlobalAddress | UbAddress
_A = TypeVar("_A", GlobalAddress, UbAddress)

_IN_MAIN_SCALAR = {
    "atomic_add": "asc.atomic_add",
    "atomic_cas": "asc.atomic_cas",
    "dcci": "asc.data_cache_clean_and_invalid, for its own cache",
    "syncthreads": "asc.sync_all, between blocks",
}


def thread_idx() -> int:
    """Which thread of its block this is, from 0 (threadIdx.x)."""
    return _thread("thread_idx").log.index


def block_dim() -> int:
    """How many threads the call has (blockDim.x)."""
    return _thread("block_dim").thread_block.size


def syncthreads() -> None:
    """Wait for all the block's threads, whose writes are then visible (asc_syncthreads)."""
    thread = _thread("syncthreads")
    site = thread.here()
    thread.mark("syncthreads", site)
    thread.thread_block.meet(thread, site)


def threadfence() -> None:
    """Complete this thread's earlier accesses before its later ones (asc_threadfence).

    It waits for no other thread, and refreshes no cache.
    """
    thread = _thread("threadfence")
    thread.mark("threadfence", thread.here())
    thread.clock.fence(thread.device.accesses)
    thread.device.scheduler.note("threadfence", thread.here())


def volatile(address: _A) -> _A:
    """The same address, but every access through it goes to memory itself, past the cache."""
    if not isinstance(address, Address):
        _not_an_address("volatile", address)
    current_actor()  # costs steps, so that a loop of nothing else ends
    return address.as_volatile()


def dcci(address: GlobalAddress | None = None) -> None:
    """Drop the Data Cache's line at `address` (asc_dcci_single), or all lines (asc_dcci_entire)."""
    thread = _thread("dcci")
    site, cache, scheduler = thread.here(), thread.block.data_cache, thread.device.scheduler
    if not isinstance(address, GlobalAddress | None):
        cure = "only GM is cached. Pass an address such as x + i, or nothing for the whole cache."
        thread.fail("operand", f"dcci is given {address!r}.", NO_COMPILE, cure)
    if scheduler.directed:
        scheduler.pause()
    if address is None:
        thread.mark("dcci all", site)
        cache.lines.clear()
    else:
        thread.mark("dcci", site, address.region, address.offset)
        cache.drop(address.allocation, address.offset)
    scheduler.note("dcci", site)


def atomic_add(address: Address, value: Any) -> Scalar:
    """Add to an element in one indivisible step, and return its old value (asc_atomic_add)."""
    return _thread_at("atomic_add", address).update("atomic_add", address, operator.add, value)


def atomic_cas(address: Address, expected: Any, new: Any) -> Scalar:
    """Store `new` if the element equals `expected`. Return the old value (asc_atomic_cas).

    The result is no flag of success: the store was made exactly if it equals `expected`.
    """
    return _thread_at("atomic_cas", address).update("atomic_cas", address, None, new, expected)


def atomic_exch(address: Address, value: Any) -> Scalar:
    """Store `value`, and return the value that it replaced (asc_atomic_exch)."""
    return _thread_at("atomic_exch", address).update("atomic_exch", address, None, value)


def atomic_max(address: Address, value: Any) -> Scalar:
    """Raise an element to at least `value`, and return its old value (asc_atomic_max)."""
    return _thread_at("atomic_max", address).update("atomic_max", address, max, value)


def atomic_min(address: Address, value: Any) -> Scalar:
    """Lower an element to at most `value`, and return its old value (asc_atomic_min)."""
    return _thread_at("atomic_min", address).update("atomic_min", address, min, value)


def _thread_at(op: str, address: Address) -> Thread:
    thread = running_actor.get()
    if type(thread) is not Thread:
        return _thread(op)
    if type(address) is not GlobalAddress and type(address) is not UbAddress:
        _not_an_address(op, address)
    return thread


def _thread(op: str) -> Thread:
    thread = running_actor.get()
    if type(thread) is Thread:
        device = thread.device
        device.steps_left -= 1
        if device.steps_left < 0:
            thread.spend(0)
        return thread
    actor = current_actor()
    require_simt(actor, f"asc.simt.{op}")
    cure = "move it into a function marked @asc.simt_vf, and start that with asc.vf_call."
    if op in _IN_MAIN_SCALAR:
        cure += f" A kernel's own code has {_IN_MAIN_SCALAR[op]}."
    actor.fail("unsupported", f"asc.simt.{op} is called outside any thread.", NO_COMPILE, cure)


def _not_an_address(op: str, given: object) -> None:
    current_actor().fail(
        "operand",
        f"{op} needs an address, not {given!r}.",
        NO_COMPILE,
        "p[i] is the value of an element. Its address is p + i.",
    )
