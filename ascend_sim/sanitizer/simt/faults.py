"""Describing the races and the stale reads of SIMT threads."""

from collections.abc import Iterable
from itertools import pairwise

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import elements_of
from ascend_sim.i18n import N_, Message, Np_
from ascend_sim.sanitizer.races import FAILS_UNDER_LOAD, OUTCOMES, part_in_race
from ascend_sim.trace.accesses import (
    LOADS,
    PLAIN,
    STORES,
    UPDATE,
    WRITE,
    WRITES,
    AccessKind,
    in_words,
)
from ascend_sim.trace.records import Instruction, ScalarOps
from ascend_sim.trace.regions import UB
from ascend_sim.trace.threads import Access, ThreadLog

# By whether the earlier access writes, and whether the later does.
PROBLEMS = {
    (True, False): N_(
        "read after write on {place}: {second} reads it ({later}), and nothing "
        "makes it wait for {first}, which writes it ({earlier})."
    ),
    (False, True): N_(
        "write after read on {place}: {second} writes it ({later}), and "
        "nothing makes it wait for {first}, which reads it ({earlier})."
    ),
    (True, True): N_(
        "write after write on {place}: {second} writes it ({later}), and "
        "nothing makes it wait for {first}, which writes it ({earlier})."
    ),
}


def race(earlier: Access, later: Access) -> Finding:
    writes = bool(earlier.mode & WRITES), bool(later.mode & WRITES)
    # Which of two threads the simulator ran first says nothing about which was meant to be.
    outcome = (
        OUTCOMES[writes] if all(writes) else N_("So the read may see the old value or the new one.")
    )
    one_call = earlier.thread.call is later.thread.call
    first, second = (
        N_("thread {index}", index=a.thread.index) if one_call else a.thread
        for a in (earlier, later)
    )
    return Finding(
        Kind.RACE,
        later.thread.call.block,
        PROBLEMS[writes],
        N_("threads run side by side, in no fixed order.") + outcome + FAILS_UNDER_LOAD,
        _cure(earlier, later, one_call),
        [
            (part_in_race(first, writes[0]), earlier.site),
            (part_in_race(second, writes[1]), later.site),
        ],
        (earlier.as_instruction(), later.as_instruction()),
        place=elements_of(later.region, later.index),
        earlier=in_words(earlier.op),
        later=in_words(later.op),
        first=first,
        second=second,
    )


def _cure(earlier: Access, later: Access, one_call: bool) -> Message:
    signal = _unfenced_signal(earlier)
    only_counts = signal and signal.op is AccessKind.ATOMIC_ADD and _changes_what_it_read(later)
    unlocks = signal and not only_counts and _has_asked_for(later.thread, signal)
    if not unlocks and (_changes_what_it_read(earlier) or _changes_what_it_read(later)):
        return N_(
            "another thread can come between a thread's read and its write. Make the two one step: "
            "asc.simt.atomic_add for a total, asc.simt.atomic_cas to claim a slot."
        )
    if signal:
        advice = N_(
            "{thread} has made an atomic or volatile write since, but that publishes only what "
            "came before a fence. Call asc.simt.threadfence() between the data and the signal, "
            "and let the other thread wait for that signal.",
            thread=earlier.thread,
        )
    elif not earlier.mode & PLAIN or not later.mode & PLAIN:
        advice = N_(
            "atomic and volatile accesses are safe only among themselves. If either order will do, "
            "make the plain one through asc.simt.volatile(p)."
        )
    elif earlier.mode is later.mode is WRITE:
        advice = N_(
            "give each thread its own elements, using asc.simt.thread_idx() and "
            "asc.get_block_idx(), or let just one thread do this."
        )
    else:
        return _wait_or_publish(one_call, earlier.region.memory == UB)
    if one_call:
        return advice + N_("If one must come first, put asc.simt.syncthreads() between the two.")
    return advice + N_(
        "If one must come first, put the two in separate calls with asc.sync_all() between them, "
        "or in two launches."
    )


def _wait_or_publish(one_call: bool, in_ub: bool) -> Message:
    wait = N_("put the two in separate calls with asc.sync_all() between them, or in two launches.")
    if one_call:
        wait = N_("put asc.simt.syncthreads() between the two.")
    publish = N_(
        "To hand data over without waiting for everyone: write it, call asc.simt.threadfence(), "
        "and then store a signal by an atomic or through asc.simt.volatile. The reader must read "
        "the signal in the same way."
    )
    return wait if in_ub else wait + publish


def _changes_what_it_read(access: Access) -> bool:
    """Is this one half of a read and a plain write of one element by one thread?"""
    place, recent = (access.region.memory, access.start), access.thread.accesses[-64:]
    ops = [a.op for a in recent if not a.mode or (a.region.memory, a.start) == place]
    return bool(access.mode & PLAIN) and any(a in LOADS and b in STORES for a, b in pairwise(ops))


def _unfenced_signal(write: Access) -> Access | None:
    """The atomic or volatile write that follows this plain one with no fence between."""
    for access in write.thread.accesses if write.mode is WRITE else ():
        if access.time > write.time and access.op is AccessKind.THREADFENCE:
            return None
        if access.time > write.time and access.mode is UPDATE:
            return access
    return None


def _has_asked_for(thread: ThreadLog, signal: Access) -> bool:
    return any(a.region is signal.region and a.start == signal.start for a in thread.accesses)


def stale_load(
    load: Access,
    cached: object,
    fresh: object,
    by_threads: Iterable[Access],
    by_pipes: Iterable[Instruction],
) -> Finding:
    writes = []
    for a in by_threads:
        who = N_("{thread} ({op})", thread=a.thread, op=in_words(a.op))
        writes.append((a.thread.call.serial, a.time, who, a.site))
    for write in by_pipes:
        who = N_("the own code of block {block} ({op})", block=write.block, op=write.op)
        if isinstance(write, ScalarOps):
            who = N_("MainScalar of block {block} ({op})", block=write.block, op=write.op)
        writes.append((write.serial, 0, who, write.site))
    *_, writer, site = max(writes, key=lambda w: w[:2], default=(N_("a write-back"), load.site))
    return Finding(
        Kind.COHERENCE,
        load.thread.call.block,
        N_(
            "a stale read of element {index} of {region}: thread {thread} gets {cached} from its "
            "core's Data Cache, but GM holds {fresh}, written by {writer}."
        ),
        N_(
            "an earlier load left that cache line (128 B) in the cache, and nothing refreshes it: "
            "no flag, barrier or fence, nor an atomic. The load returns the old value, with no "
            "error."
        ),
        N_(
            "read through asc.simt.volatile(p), which goes past the cache. Or, once the write is "
            "known to be done, drop the old cache line with asc.simt.dcci(p) and then read."
        ),
        [(Np_("what a line does", "writes"), site), (N_("thread {thread} reads"), load.site)],
        (load.as_instruction(),),
        index=load.index,
        region=load.region,
        thread=load.thread.index,
        cached=cached,
        fresh=fresh,
        writer=writer,
    )
