"""Exercises for the hash table. The small cases of the concurrent ones go to the explorer."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Array, Cause, Level, exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, Trials, kernel_trials
from ascend_sim.course.checks.techniques import thread_accesses, threads_share
from ascend_sim.i18n import N_, Message

EMPTY = -1
# The key 0, and 39 keys with one home, which pass it. The table's size is not a power of two.
_CLUSTER_CAPACITY = 41
_CLUSTER = [0, *range(30, 30 + 39 * _CLUSTER_CAPACITY, _CLUSTER_CAPACITY)]


def _filled(keys: Any, capacity: int) -> NDArray[np.int64]:
    """The exercises' keys are never negative, and their home is `key % capacity`."""
    table = np.full(capacity, EMPTY)
    for key in keys:
        slot = key % capacity
        while table[slot] not in (EMPTY, key):
            slot = (slot + 1) % capacity
        table[slot] = key
    return table


def _probes_needed(table: Array, key: int) -> int:
    from_home = np.roll(table, -(key % len(table)))
    ends = np.flatnonzero((from_home == key) | (from_home == EMPTY))
    return int(ends[0]) + 1 if ends.size else len(table)


def _stops_early(run: asc.Run, trial: Trial) -> Message | None:
    """A thread may load one slot several times, as a loop's condition and its body both may."""
    looked_at = len({(access.thread, access.index) for access in thread_accesses(run, "table")})
    needed = sum(_probes_needed(trial.arguments["table"], key) for key in trial.arguments["keys"])
    if looked_at <= needed:
        return None
    return N_(
        "It looks at {looked_at:,} slots, but {needed:,} are enough. Stop at an empty slot, and "
        "also when you find the key.",
        looked_at=looked_at,
        needed=needed,
    )


def _why_not_found(got: Array, trial: Trial) -> Message | None:
    expected = trial.expected["slots"]
    if ((got == -1) & (expected != -1)).any():
        return N_(
            "the search stops too early. Start at key % capacity, continue at slot 0 after the "
            "last slot, and allow `capacity` probes."
        )
    if ((got != -1) & (expected == -1)).any():
        return N_(
            "a key that is absent must get NO_SLOT, both at an empty slot and in a full table."
        )
    return None


@exercise("12.1", "Find", minutes=8)
@hints(
    "Make the same probes as an insert. No thread writes the table, so plain loads are enough.",
    "A search can end in three ways: at the key, at an empty slot, or after `capacity` probes.",
    "Start with result = NO_SLOT. In `for _ in range(capacity)`, break at the key or at an empty "
    "slot. Set result only at the key. Store it after the loop.",
)
@kernel_trials(
    _stops_early,
    explain=_why_not_found,
    faults={
        Cause.DEADLOCK: N_(
            "a full table has no empty slot to stop at. Stop after `capacity` probes."
        ),
        Cause.BOUNDS: N_("after the last slot, the search must continue at slot 0."),
    },
)
def _find(rng: np.random.Generator) -> Trials:
    many = rng.integers(0, 2**62, 400)
    cases: list[Any] = [
        ([1, 9], [9], 8, 1),
        ([7, 15], [15, 23], 8, 1),
        ([1, 2, 3, 5], [5, 4, 1], 4, 1),
        (_CLUSTER, [0, *_CLUSTER[-2:], 29, 31], _CLUSTER_CAPACITY, 2),
    ]
    for stored, keys, capacity, blocks in [*cases, (many[:200], rng.permutation(many), 509, 3)]:
        table = _filled(stored, capacity)
        where = {key: slot for slot, key in enumerate(table.tolist())}
        arguments = {"keys": np.array(keys), "table": table, "slots": OUTPUT}
        expected = {"slots": np.array([where.get(key, -1) for key in keys])}
        sizes = {"n": len(keys), "capacity": capacity}
        yield Trial(arguments | sizes, expected, blocks, threads=32)


def _table_fault(before: Array, arrays: Mapping[str, Any]) -> Message | None:
    table, keys = arrays["table"].tolist(), set(arrays["keys"].tolist())
    stored = Counter(key for key in table if key != EMPTY)
    if twice := [key for key, times in stored.items() if times > 1]:
        return N_("the key {key} has {slots} slots.", key=twice[0], slots=stored[twice[0]])
    if lost := (keys | set(before.tolist())) - {EMPTY} - stored.keys():
        return N_("the key {key} is not in the table.", key=min(lost))
    if foreign := stored.keys() - keys - set(before.tolist()):
        return N_("the table holds {key}, which is not one of the keys.", key=min(foreign))
    for slot, key in enumerate(table):
        walk = range(key % len(table), key % len(table) + (slot - key) % len(table))
        if key != EMPTY and any(table[step % len(table)] == EMPTY for step in walk):
            return N_("the key {key} is after an empty slot, so no search would find it.", key=key)
    return None


def _counting_trial(keys: Any, capacity: int, blocks: int, threads: int, explored: bool) -> Trial:
    empty = np.full(capacity, EMPTY)

    def invariant(arrays: Mapping[str, Any]) -> Message | None:
        wanted = Counter(arrays["keys"].tolist())
        wrong = (
            N_(
                "the key {key} occurs {times} times, but its count is {count}.",
                key=key,
                times=wanted[key],
                count=count,
            )
            for key, count in zip(arrays["table"].tolist(), arrays["counts"].tolist(), strict=True)
            if count != wanted[key]
        )
        return _table_fault(empty, arrays) or next(wrong, None)

    arrays = {"keys": np.array(keys), "table": empty, "counts": np.zeros(capacity, np.int32)}
    arguments = arrays | {"n": len(keys), "capacity": capacity}
    return Trial(arguments, {}, blocks, ("table", "counts"), threads, invariant, explored)


@exercise("12.2", "Count each ID", minutes=12)
@hints(
    "Follow the check's schedule step by step. The loser's CAS returned a key. What does that key "
    "tell it?",
    "The other bug is in the counting. The winner is the first thread at the slot, but it may not "
    "be the first at the counter.",
    "The counters start at 0, so every thread can simply add 1. Stop when the CAS returns EMPTY "
    "or the key.",
)
@kernel_trials(threads_share("table"))
def _count_keys(rng: np.random.Generator) -> Trials:
    return [
        _counting_trial([5, 5], 4, 1, 2, True),
        _counting_trial([1, 5], 4, 2, 1, True),
        _counting_trial([3, 7, 7], 4, 1, 3, True),
        _counting_trial(_CLUSTER, _CLUSTER_CAPACITY, 1, 8, False),
        _counting_trial(rng.choice(rng.integers(0, 2**62, 100), 500), 211, 4, 64, False),
    ]


def _inserting_trial(old: Any, keys: Any, capacity: int, blocks: int, threads: int) -> Trial:
    before = _filled(old, capacity)

    def invariant(arrays: Mapping[str, Any]) -> Message | None:
        table, slots = arrays["table"], arrays["slots"]
        if fault := _table_fault(before, arrays):
            return fault
        for key, slot in zip(keys, slots.tolist(), strict=True):
            if not 0 <= slot < capacity or table[slot] != key:
                return N_(
                    "the key {key} gets the slot {slot}, but that slot does not hold it.",
                    key=key,
                    slot=slot,
                )
        return None

    arrays = {"keys": np.array(keys), "table": before, "slots": np.full(len(keys), -1)}
    arguments = arrays | {"n": len(keys), "capacity": capacity}
    return Trial(arguments, {}, blocks, ("table", "slots"), threads, invariant, len(keys) < 4)


@exercise("12.3", "One hot key", minutes=10)
@medals(6_157, bronze=3, silver=1.6, gold=1.15)
@hints(
    "Almost all the keys are already in the table. Do they need an atomic?",
    "Read the slot first, with simt.volatile(table). Use CAS only on a slot that looks empty.",
    "If the slot looked empty, replace the value that you read with the result of the CAS. Then "
    "one test, for EMPTY or the key, handles both cases.",
)
@kernel_trials()
def _one_hot_key(rng: np.random.Generator) -> Trials:
    # The homes are the same for every seed, so that a medal does not depend on luck.
    fixed, capacity = np.random.default_rng(0), 2048
    ids = fixed.integers(0, 2**40, 600) + capacity * rng.integers(0, 2**20)
    batch = ids[np.minimum(fixed.zipf(1.3, 2048) - 1, fixed.integers(0, 600, 2048))]
    return [
        _inserting_trial([], [5, 5], 4, 1, 2),
        _inserting_trial([], [1, 5], 4, 2, 1),
        _inserting_trial([3], [3, 7, 7], 4, 1, 3),
        _inserting_trial([], _CLUSTER, _CLUSTER_CAPACITY, 1, 8),
        _inserting_trial(ids[:500], batch, capacity, 8, 256),
    ]


def _booking_trial(items: Any, costs: Any, stock: Any, blocks: int, threads: int) -> Trial:
    budgets = np.array(stock, np.int32)

    def invariant(arrays: Mapping[str, Any]) -> Message | None:
        left, shown = arrays["budgets"], arrays["shown"]
        if not np.isin(shown, (0, 1)).all():
            return N_("every element of `shown` must become 0 or 1.")
        spent = np.bincount(items, shown * np.asarray(costs), len(left)).astype(int)
        for ad in range(len(left)):
            if left[ad] != budgets[ad] - spent[ad] or left[ad] < 0:
                return N_(
                    "ad {ad} had {budget}, spent {spent}, and now has {left}.",
                    ad=ad,
                    budget=budgets[ad],
                    spent=spent[ad],
                    left=left[ad],
                )
        for i, (ad, cost) in enumerate(zip(items, costs, strict=True)):
            if not shown[i] and cost <= left[ad]:
                return N_(
                    "request {request} costs {cost} and is refused, but ad {ad} has {left} left.",
                    request=i,
                    cost=cost,
                    ad=ad,
                    left=left[ad],
                )
        return None

    arguments = {
        "ads": np.array(items),
        "costs": np.array(costs, np.int32),
        "budgets": budgets,
        "shown": np.full(len(items), -1, np.int32),
        "n": len(items),
    }
    return Trial(arguments, {}, blocks, ("budgets", "shown"), threads, invariant, len(items) < 4)


@exercise("12.4", "Never overspend", level=Level.EXTRA, minutes=15)
@hints(
    "No atomic subtracts only when there is enough. If you subtract and then add the money back, "
    "other threads see too little for a moment.",
    "Read the budget, compute the new one, and store it with CAS. The CAS succeeds only if the "
    "budget has not changed since you read it.",
    "Loop while left >= cost. If atomic_cas(p, left, left - cost) returns `left`, you have paid. "
    "Otherwise its result is the new `left`, so try again with that.",
)
@kernel_trials(threads_share("budgets"))
def _spend(rng: np.random.Generator) -> Trials:
    large = rng.integers(0, 24, 200), rng.integers(1, 9, 200), rng.integers(0, 60, 24)
    return [
        _booking_trial([0, 0], [3, 3], [5], 1, 2),
        _booking_trial([0, 0], [2, 3], [5], 2, 1),
        _booking_trial([0, 0], [9, 3], [5], 1, 2),
        _booking_trial([0, 0, 0], [2, 4, 1], [5], 1, 3),
        _booking_trial([0] * 96, [1] * 96, [96], 1, 96),  # a CAS may fail many times in a row
        _booking_trial(*large, 2, 64),
    ]
