"""Drills on threads: whose element is whose, and the atomics add and compare-and-swap."""

from itertools import cycle
from typing import Any

import numpy as np

from ascend_sim.course.checks.drill_frame import IN_GM, Launch
from ascend_sim.course.checks.drills import Drill
from ascend_sim.course.checks.exercise import Cause, Level, exercise, hints
from ascend_sim.course.checks.kernels import Trial, Trials
from ascend_sim.i18n import N_, Message
from ascend_sim.trace.accesses import AccessKind

_EMPTY = -1


def _in_turn(launch: Launch, first: int, last: int) -> dict[int, int]:
    """The thread of each element, if the threads take one each, in turn."""
    return dict(zip(range(first, last), cycle(range(launch.trial.threads or 0))))


def _why_not_reversed(launch: Launch) -> Message | None:
    if launch.fault == Cause.RACE:
        return N_("several threads write one element. Thread t needs no loop: it writes out[t].")
    if launch.fault == Cause.BOUNDS and len(launch.written("out")) < launch.numbers["n"]:
        return N_("the last element is ids[n - 1]. And threads from n on must do nothing.")
    if launch.fault == Cause.BOUNDS:
        return N_("there are more threads than elements. Threads from n on must do nothing.")
    if launch.holds("out", launch.trial.arrays["ids"]):
        return N_("this is a plain copy. Thread t must read ids[n - 1 - t].")
    return None


@exercise("11.5", "One element for each thread", level=Level.DRILL, minutes=2)
@hints(
    "Write the code of one thread. It needs no loop.",
    "Thread t writes out[t]. The threads from n on have no element, so use an `if`.",
    "t = simt.thread_idx(). If t < n: out[t] = ids[n - 1 - t].",
)
@Drill(
    dict.fromkeys(("ids", "out"), IN_GM),
    writers=lambda launch: {"out": _in_turn(launch, 0, launch.numbers["n"])},
    explain=_why_not_reversed,
)
def _reverse_ids(rng: np.random.Generator) -> Trials:
    values = np.arange(10, 30, dtype=np.int32)
    for n, threads in ((5, 8), (1, 2), (16, 16), (20, 32)):
        arguments = {"ids": values[:n], "out": np.zeros(n, np.int32), "n": n}
        yield Trial(arguments, {"out": values[:n][::-1]}, threads=threads)
        values = rng.permutation(values)


def _why_not_doubled(launch: Launch) -> Message | None:
    first, last, written = launch.numbers["first"], launch.numbers["last"], launch.written("values")
    starts = {t.thread: min(t.elements.indices(32)) for t in reversed(launch.touches) if t.writes}
    if any(start - first != thread for thread, start in starts.items()):
        return N_("each thread must start at first + simt.thread_idx().")
    if launch.fault == Cause.RACE:
        return N_("two threads take the same element. Each must step by simt.block_dim().")
    if written and written[-1] >= last:
        return N_("the loop must stop before `last`.")
    if len(written) == launch.trial.threads and len(written) < last - first:
        return N_("each thread does only one element. Give it a loop.")
    return None


@exercise("11.6", "More elements than threads", level=Level.DRILL, minutes=3)
@hints(
    "Each thread needs a loop. Where does it start, and how long is its step?",
    "Thread t starts at first + t. Its next element comes after one for each of the other threads.",
    "for i in range(first + simt.thread_idx(), last, simt.block_dim()): values[i] = 2 * values[i]",
)
@Drill(
    {"values": IN_GM},
    writers=lambda launch: {
        "values": _in_turn(launch, launch.numbers["first"], launch.numbers["last"])
    },
    explain=_why_not_doubled,
)
def _double_part(rng: np.random.Generator) -> Trials:
    values = np.arange(10, 34, dtype=np.int32)
    for first, last, threads in ((2, 12, 4), (0, 3, 4), (5, 24, 3), (1, 22, 8)):
        expected = values.copy()
        expected[first:last] *= 2
        arguments = {"values": values, "first": first, "last": last}
        yield Trial(arguments, {"values": expected}, threads=threads)
        values = rng.permutation(values)


def _why_wrong_totals(launch: Launch) -> Message | None:
    users, costs, totals = launch.trial.arrays.values()
    if launch.written("totals") and not launch.called(AccessKind.ATOMIC_ADD):
        return N_(
            "a read and a write are two steps, and another thread can come between them. Make them "
            "one step, with simt.atomic_add."
        )
    if launch.fault == Cause.RACE:
        return N_("atomic_add stores the sum itself. Do not also read or write `totals`.")
    if launch.holds("totals", totals + np.bincount(users, minlength=totals.size)):
        return N_("each thread adds 1. It must add its own cost.")
    if launch.written("totals") and launch.written("totals") != sorted(set(users.tolist())):
        return N_("the address must be that of the user's total: totals + users[t].")
    return None


def _each_adds_its_own(launch: Launch) -> Message | None:
    adders = {touch.thread for touch in launch.touches if touch.atomic}
    if idle := set(range(launch.trial.threads or 0)) - adders:
        return N_("Thread {thread} adds nothing. Each must add its own cost.", thread=min(idle))
    return None


@exercise("11.7", "Add atomically", level=Level.DRILL, minutes=2)
@hints(
    "Two threads may have the same user, so `+=` could lose one of their costs.",
    "atomic_add takes an address. totals[u] is a value, and totals + u is its address.",
    "t = simt.thread_idx(); simt.atomic_add(totals + users[t], costs[t])",
)
@Drill(
    dict.fromkeys(("users", "costs", "totals"), IN_GM),
    (AccessKind.ATOMIC_ADD,),
    rule=_each_adds_its_own,
    explain=_why_wrong_totals,
)
def _add_costs(rng: np.random.Generator) -> Trials:
    cases = [([2, 0, 2, 2], [5, 3, 1, 4]), ([5] * 6, rng.integers(2, 9, 6).tolist())]
    cases.append((rng.integers(0, 6, 16).tolist(), rng.integers(2, 9, 16).tolist()))
    for case in cases:
        (users, costs), totals = np.array(case, np.int32), np.arange(10, 70, 10, dtype=np.int32)
        expected = totals.copy()
        np.add.at(expected, users, costs)
        arguments = {"users": users, "costs": costs, "totals": totals}
        yield Trial(arguments, {"totals": expected}, threads=users.size)


def _outcome(wanted: list[int], owners: list[int], favoured: list[int]) -> dict[str, list[Any]]:
    """An empty slot goes to the `favoured` thread if that wants it, or else to the first."""
    owners, won = list(owners), [0] * len(wanted)
    for slot in set(wanted):
        rivals = [thread for thread, choice in enumerate(wanted) if choice == slot]
        if owners[slot] == _EMPTY:
            owners[slot] = favoured[slot] if favoured[slot] in rivals else rivals[0]
            won[owners[slot]] = 1
    return {"owners": owners, "won": won}


def _nearest_outcome(launch: Launch) -> dict[str, list[Any]]:
    return _outcome(launch["wanted"].before, launch["owners"].before, launch["owners"].after)


def _why_wrong_claims(launch: Launch) -> Message | None:
    right = _nearest_outcome(launch)
    if launch.written("owners") and not launch.called(AccessKind.ATOMIC_CAS):
        return N_("only a CAS can look at a slot and claim it in one step.")
    clashes = launch.fault in (Cause.RACE, Cause.COHERENCE)
    if clashes and launch["owners"].region in launch.run.findings[0].regions:
        return N_(
            "the CAS itself reads and writes the slot. Use the value that it returns, and make no "
            "other read or write of `owners`."
        )
    if launch.fault:
        return None
    if launch.called(AccessKind.ATOMIC_CAS) and not launch.written("owners"):
        return N_("no CAS succeeds. The expected value, -1, comes before the new one.")
    if launch["owners"].after != right["owners"]:
        return N_("the slot is owners + wanted[t], and its new value is the thread's number.")
    if len(launch.written("won")) < len(right["won"]):
        return N_("every thread must write its element of `won`, also when that is 0.")
    return N_("a CAS returns the old value. The thread has won only if that value is -1.")


@exercise("12.5", "Claim a slot", level=Level.DRILL, minutes=3)
@hints(
    "Do not look first. The CAS itself looks, and tells you what it saw.",
    "It returns the old value, and not true or false. Which old value means that you have won?",
    "old = simt.atomic_cas(owners + wanted[t], -1, t); won[t] = 1 if old == -1 else 0",
)
@Drill(
    dict.fromkeys(("wanted", "owners", "won"), IN_GM),
    (AccessKind.ATOMIC_CAS,),
    explain=_why_wrong_claims,
    settle=_nearest_outcome,
)
def _claim_slot(rng: np.random.Generator) -> Trials:
    one_taken = [_EMPTY, _EMPTY, _EMPTY, 77, _EMPTY, _EMPTY]
    for wanted, owners in (
        ([1, 3, 1, 4], one_taken),
        ([0, 0, 0], one_taken),
        ([2, 0, 1], [1, _EMPTY, 0]),  # two taken slots hold the numbers of those who want them
        (rng.integers(0, 6, 16).tolist(), one_taken),
    ):
        given = {"wanted": wanted, "owners": owners, "won": [-1] * len(wanted)}
        arguments, expected = (
            {name: np.array(values, np.int32) for name, values in lists.items()}
            for lists in (given, _outcome(wanted, owners, owners))
        )
        yield Trial(arguments, expected, threads=len(wanted), explored=len(wanted) <= 4)
