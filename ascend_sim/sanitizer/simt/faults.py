"""Putting the faults of SIMT threads into words."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from ascend_sim.diagnostics.findings import HANG, Finding, numbered
from ascend_sim.frontend.python import Site
from ascend_sim.machine.chips import Chip
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Bytes
from ascend_sim.sanitizer.races import NAMES, OUTCOMES
from ascend_sim.trace.partition import DYNAMIC
from ascend_sim.trace.records import SCALAR, UB, Instruction, Region
from ascend_sim.trace.threads import PLAIN, READ, UPDATE, WRITE, WRITES, Access, ThreadLog

NO_COMPILE = "it does not compile."

_PUBLISH = (
    "To hand data over without waiting for everyone: write it, call asc.simt.threadfence(), and "
    "then set a flag by an atomic or through asc.simt.volatile, as the reader also reads it."
)


def element(access: Access) -> str:
    return f"element {(access.start - access.region.start) // access.size} of {access.region}"


def race(earlier: Access, later: Access) -> Finding:
    writes = bool(earlier.mode & WRITES), bool(later.mode & WRITES)
    did, does = ("writes" if write else "reads" for write in writes)
    # Which of two threads the simulator ran first says nothing about which was meant to be.
    outcome = OUTCOMES[writes] if all(writes) else "the read may see the old value or the new one"
    one_call = earlier.thread.call is later.thread.call
    first, second = (f"thread {a.thread.index}" if one_call else a.thread for a in (earlier, later))
    return Finding(
        "race",
        later.thread.call.block,
        f"{NAMES[writes]} on {element(later)}: {second} {does} it ({later.op}), and nothing makes "
        f"it wait for {first}, which {did} it ({earlier.op}).",
        f"threads run side by side, in no fixed order, so {outcome}. It may pass many tests and "
        "then fail under load.",
        _cure(earlier, later, one_call),
        ((f"{first} {did}", earlier.site), (f"{second} {does}", later.site)),
        (earlier.as_instruction(), later.as_instruction()),
    )


def _cure(earlier: Access, later: Access, one_call: bool) -> str:
    wait = "put asc.simt.syncthreads() between the two"
    if not one_call:
        wait = "put the two in separate calls with asc.sync_all() between them, or in two launches"
    flag = _unfenced_flag(earlier)
    only_counts = flag and flag.op == "atomic_add" and _changes_what_it_read(later)
    unlocks = flag and not only_counts and _has_asked_for(later.thread, flag)
    if not unlocks and (_changes_what_it_read(earlier) or _changes_what_it_read(later)):
        return (
            "another thread can come between a thread's read and its write. Make the two one step: "
            "asc.simt.atomic_add for a total, asc.simt.atomic_cas to claim a slot."
        )
    if flag:
        return (
            f"{earlier.thread} has made an atomic or volatile write since, but that publishes only "
            "what came before a fence. Call asc.simt.threadfence() between the data and the flag, "
            f"and let the other thread wait for that flag. Or {wait}."
        )
    if not earlier.mode & PLAIN or not later.mode & PLAIN:
        return (
            "atomic and volatile accesses are safe only among themselves. If one must come first, "
            f"{wait}. If either order will do, make the plain one through asc.simt.volatile(p)."
        )
    if earlier.mode == later.mode == WRITE:
        return (
            "give each thread its own elements, using asc.simt.thread_idx() and "
            f"asc.get_block_idx(), or let just one thread do this. If the later should win, {wait}."
        )
    return f"{wait}." if earlier.region.memory == UB else f"{wait}. {_PUBLISH}"


def _changes_what_it_read(access: Access) -> bool:
    """Is this one half of a read and a plain write of one element by one thread?"""
    place = (access.region.memory, access.start)
    ops = [
        a.op
        for a in access.thread.accesses[-64:]
        if not a.mode or (a.region.memory, a.start) == place
    ]
    steps = " ".join(op.removeprefix("volatile ") for op in ops)
    return access.mode in (READ, WRITE) and "load store" in steps


def _unfenced_flag(write: Access) -> Access | None:
    """The atomic or volatile write that follows this plain one with no fence between."""
    for access in write.thread.accesses if write.mode == WRITE else ():
        if access.time > write.time and access.op == "threadfence":
            return None
        if access.time > write.time and access.mode == UPDATE:
            return access
    return None


def _has_asked_for(thread: ThreadLog, flag: Access) -> bool:
    return any(a.region is flag.region and a.start == flag.start for a in thread.accesses)


def stale_load(
    load: Access,
    value: object,
    fresh: object,
    by_threads: Iterable[Access],
    by_pipes: Iterable[Instruction],
) -> Finding:
    writes = [(a.thread.call.serial, a.time, f"{a.thread} ({a.op})", a.site) for a in by_threads]
    for write in by_pipes:
        who = "MainScalar" if write.kind == SCALAR else "the own code"
        writes.append((write.serial, 0, f"{who} of block {write.block} ({write.op})", write.site))
    *_, writer, site = max(writes, key=lambda w: w[:2], default=("a write-back", load.site))
    return Finding(
        "coherence",
        load.thread.call.block,
        f"a stale read of {element(load)}: thread {load.thread.index} gets {value} from its core's "
        f"Data Cache, but GM holds {fresh}, written by {writer}.",
        "an earlier load left that 128 B line in the cache, and nothing refreshes it: no flag, "
        "barrier or fence, nor an atomic. The load returns the old value, with no error.",
        "read through asc.simt.volatile(p), which goes past the cache. Or, once the write is "
        "known to be done, drop the old line with asc.simt.dcci(p) and then read.",
        (("writes", site), (f"thread {load.thread.index} reads", load.site)),
        (load.as_instruction(),),
    )


def bad_index(index: object) -> tuple[str, str, str]:
    """The problem, the chip's answer and the cure."""
    return (
        f"an index must be a whole number, not {index!r}.",
        NO_COMPILE,
        "a thread takes one element at a time. Divide with // rather than /, and write p + n for "
        "the address n elements on.",
    )


def bad_atomic_type(op: str, address: Any, chip: Chip) -> tuple[str, str, str] | None:
    dtype, in_ub = address.dtype, address.region.memory == UB
    accepted = chip.types["simt_ub_atomic" if in_ub else "simt_gm_atomic"]
    if dtype.name in accepted:
        return None
    cure = "use a 32-bit type."
    if dtype.name in chip.types["simt_gm_atomic"]:
        cure = "use a 32-bit type, or keep the array in GM, where atomics take 64 bits too."
    problem = f"{op} in {'UB' if in_ub else 'GM'} takes {', '.join(sorted(accepted))}, not {dtype}."
    return problem, NO_COMPILE, cure


def foreign_address(region: Region) -> tuple[str, str, str]:
    return (
        f"a thread uses an address in {region} of another block or an earlier launch.",
        "each core has a UB of its own, and a kernel knows only the arrays that it is given.",
        "pass the address to vf_call as an argument, and share data between blocks through GM.",
    )


def bad_address(
    thread: ThreadLog, op: str, region: Region, start: int, dtype: DataType
) -> tuple[str, str, str, str]:
    """The kind of fault and the same three, for an element that a thread cannot reach."""
    verb = "reads" if op.endswith("load") else "writes"
    if not region.start <= start <= region.stop - dtype.size:
        return "bounds", *_outside(thread, verb, region, start, dtype)
    if start % dtype.size:
        return (
            "alignment",
            f"an element of type {dtype} would start at byte {start - region.start} of {region}.",
            "an address must be a multiple of the element's size, or the access faults.",
            "reinterpret_cast first and add the offset afterwards, in elements of the new type.",
        )
    return (
        "operand",
        f"thread {thread.index} writes to {region}, which is a read-only array.",
        "GM has no such protection; it is the host's array that must not change.",
        "write the results to another array, or pass a copy.",
    )


def _outside(
    thread: ThreadLog, verb: str, region: Region, start: int, dtype: DataType
) -> tuple[str, str, str]:
    index, length = (start - region.start) // dtype.size, region.size // dtype.size
    cure = "guard the access with `if i < n`: there are often more threads than elements."
    if index < 0:
        cure = "an index is added to an address, so a negative one does not count from the end. "
        cure += "With a signed type, % of a negative number is negative too."
    elif region.role == DYNAMIC:
        cure = "ask for enough at the launch, in bytes: kernel[blocks, dyn_ub_size](...)."
    return (
        f"thread {thread.index} {verb} element {index} of {region}, which holds {length:,} "
        f"{dtype} element{'s' * (length != 1)}.",
        "it faults (error 341), or reaches a neighbouring array in silence."
        if region.memory == UB
        else "it silently reaches other data, or faults.",
        cure,
    )


def all_junk(size: int) -> Bytes:
    return np.full(size, 0xFF, np.uint8)


def missed_barrier(call: Instruction, waiting: Mapping[int, Site], gone: Iterable[int]) -> Finding:
    return Finding(
        "deadlock",
        call.block,
        f"syncthreads can never end. Waiting: {numbered('thread', waiting)}. Finished without "
        f"reaching it: {numbered('thread', gone)}.",
        HANG,
        "have every thread reach every syncthreads: keep it out of any `if`, or loop, that some "
        "threads skip, and let none return early.",
        (
            *(("waits here", site) for site in dict.fromkeys(waiting.values())),
            ("called from", call.site),
        ),
    )


def split_barrier(call: Instruction, waiting: Mapping[int, Site]) -> Finding:
    return Finding(
        "deadlock",
        call.block,
        f"{numbered('thread', waiting)} are in one warp, but wait at different syncthreads.",
        f"a warp runs its branches in turn, so the first waits for the second, and {HANG}",
        "move the syncthreads out of the branches, so that all threads reach the same one.",
        tuple((f"thread {index} waits here", site) for index, site in waiting.items()),
    )


def endless_spin(spins: Collection[list[Access]], others: str) -> Finding:
    """Each spin is one thread's reads. `others` says where the blocks are that might end it."""
    reads = min(spins, key=lambda reads: (reads[0].thread.call.block, reads[0].thread.index))
    first, threads = reads[0], [reads[0].thread for reads in spins]
    call = first.thread.call
    slots = len({read.start for read in reads if read.region is first.region})
    what = f"{first.op} keeps finding {element(first)} unchanged"
    cure = "have some thread write the value that the loop waits for, or bound the loop."
    if slots > 1:
        what = f"{first.op} goes round and round {slots:,} elements of {first.region}, unchanged"
        cure = "bound the loop: a probe of a hash table must give up after `capacity` slots, and "
        cure += "report that the table is full. If it waits for a value, have some thread write it."
    elif first.mode == READ and first.region.memory != UB:
        cure = f"poll through asc.simt.volatile(p), as a plain load sees only its cache. And {cure}"
    spinning = numbered("thread", (thread.index for thread in threads if thread.call is call))
    problem = f"a spin can never end: {what}. Spinning: {spinning} of block {call.block}"
    if more := {thread.call.block for thread in threads} - {call.block}:
        problem += f", and threads of {numbered('block', more)}"
    problem += "."
    met = [t.index for t in call.work.threads if t.accesses and t.accesses[-1].op == "syncthreads"]
    if met:
        problem += f" At or past a syncthreads: {numbered('thread', met)}."
    sites = dict.fromkeys(read.site for spin in (reads, *spins) for read in spin)
    lines = tuple(("spins here", site) for site in sites)
    return Finding("deadlock", call.block, problem + others, HANG, cure, lines)
