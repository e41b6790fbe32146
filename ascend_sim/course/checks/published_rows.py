"""A hash table whose keys have rows: what must hold after a lookup, and why it may not."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import Any

import numpy as np

from ascend_sim.course.checks.exercise import Array
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.explorer.interleaving import Interleaving, Step
from ascend_sim.i18n import tr
from ascend_sim.trace.accesses import AccessKind

EMPTY, LOCKED, DIM = -1, -2, 2
SHARED = ("table", "row_of", "rows", "used")

Arrays = Mapping[str, Any]


def first_weights(key: int) -> list[int]:
    return [10 * key + column for column in range(DIM)]


def trained_table(rng: np.random.Generator, keys: Sequence[int], capacity: int) -> dict[str, Array]:
    """What is not in use holds old values, so only `table` can say that a row is ready."""
    table, row_of = np.full(capacity, EMPTY), rng.integers(0, capacity, capacity, np.int32)
    for row, key in enumerate(keys):
        slot = next(slot for slot in _walk(key, capacity) if table[slot] == EMPTY)
        table[slot], row_of[slot] = key, row
    rows = rng.integers(500, 1000, (capacity, DIM))
    return {"table": table, "row_of": row_of, "rows": rows, "used": np.array([len(keys)], np.int32)}


def fault_in(before: Arrays, after: Arrays) -> str | None:
    """The first rule that a lookup has broken. The rules about keys come before those on rows."""
    return next(_key_faults(before, after), None) or next(_row_faults(before, after), None)


def _walk(key: int, capacity: int) -> Iterator[int]:
    return ((key + probe) % capacity for probe in range(capacity))


def _slots(arrays: Arrays) -> dict[int, int]:
    return {key: slot for slot, key in enumerate(arrays["table"].tolist()) if key != EMPTY}


def _key_faults(before: Arrays, after: Arrays) -> Iterator[str]:
    table, old, now = after["table"].tolist(), _slots(before), _slots(after)
    wanted = set(after["keys"].tolist())
    if LOCKED in now:
        yield tr("Slot {slot} is still LOCKED at the end.", slot=now[LOCKED])
    for key, times in Counter(table).items():
        if key != EMPTY and times > 1:
            yield tr("The key {key} has {times} slots.", key=key, times=times)
    for key, slot in old.items():
        if table[slot] != key:
            yield tr(
                "The key {key} was in slot {slot}, which now holds {got}.",
                key=key,
                slot=slot,
                got=table[slot],
            )
    for key in now.keys() - old.keys() - wanted:
        yield tr("Slot {slot} holds {key}, which is not one of the keys.", slot=now[key], key=key)
    for key in sorted(wanted - now.keys()) if EMPTY in table else ():
        yield tr("The key {key} is not in the table, although a slot is empty.", key=key)
    for key in now:
        if next(table[at] for at in _walk(key, len(table)) if table[at] in (EMPTY, key)) != key:
            yield tr(
                "The key {key} is in slot {slot}, where a search from its home cannot go.",
                key=key,
                slot=now[key],
            )


def _row_faults(before: Arrays, after: Arrays) -> Iterator[str]:
    old, now, used = _slots(before), _slots(after), int(after["used"][0])
    if used != len(now):
        yield tr(
            "used[0] is {got}; expected {wanted}, one row for each key in the table.",
            got=used,
            wanted=len(now),
        )
    owners: dict[int, int] = {}
    weights: dict[int, list[int]] = {}
    for key, slot in now.items():
        row = int(after["row_of"][slot])
        if key in old and row != before["row_of"][slot]:
            yield tr(
                "The key {key} had row {old}, and now has row {row}.",
                key=key,
                old=before["row_of"][slot],
                row=row,
            )
        if not 0 <= row < used:
            yield tr(
                "row_of[{slot}] is {row}, which is not one of the {used} rows in use.",
                slot=slot,
                row=row,
                used=used,
            )
        if owners.setdefault(row, key) != key:
            yield tr(
                "The keys {first} and {key} both have row {row}.",
                first=owners[row],
                key=key,
                row=row,
            )
        weights[key] = before["rows"][row].tolist() if key in old else first_weights(key)
        if (held := after["rows"][row].tolist()) != weights[key]:
            yield tr(
                "Row {row}, of the key {key}, holds {got}; expected {wanted}.",
                row=row,
                key=key,
                got=held,
                wanted=weights[key],
            )
    for i, key in enumerate(after["keys"].tolist()):
        if (got := after["out"][i].tolist()) != (expected := weights.get(key, [0] * DIM)):
            yield tr(
                "Row {row} of `out`, for the key {key}, is {got}; expected {wanted}.",
                row=i,
                key=key,
                got=got,
                wanted=expected,
            )


def likely_cause(schedule: Interleaving) -> str | None:
    """The first step of the protocol that a thread of a failing schedule leaves out."""
    threads: defaultdict[str, list[Step]] = defaultdict(list)
    for step in schedule.steps:
        if step.array in SHARED or step.op is AccessKind.THREADFENCE:
            threads[step.actor].append(step)
    kinds = {finding.kind for finding in schedule.findings}
    if kinds - {Kind.RACE, Kind.COHERENCE}:  # the launch was cut short, in any thread's work
        return _why_it_stopped(kinds, list(threads.values()))
    bugs = [_key_first, _no_lock, _spare_row, _plain_counter, _passes_a_lock]
    bugs += [_no_fence, _plain_publication, _plain_loads] if kinds else []
    found = (bug(steps) for bug in bugs for steps in threads.values())
    return next(filter(None, found), None) if len(threads) > 1 else None


def _publishes(step: Step) -> bool:
    return step.array == "table" and step.stored is not None and step.stored >= 0


def _locks(step: Step) -> bool:
    return step.array == "table" and step.stored == LOCKED


def _fills(step: Step) -> bool:
    return step.array in ("row_of", "rows") and step.stored is not None


def _key_first(steps: list[Step]) -> str | None:
    changes = (step for step in steps if _publishes(step) or _locks(step) or _fills(step))
    if any(_publishes(one) and _fills(following) for one, following in pairwise(changes)):
        return tr(
            "the key goes into `table` before its row and its `row_of` are written, so another "
            "thread can read them too early. Hold the slot as LOCKED until both are written."
        )
    return None


def _no_lock(steps: list[Step]) -> str | None:
    if any(_locks(step) and step.op is not AccessKind.ATOMIC_CAS for step in steps):
        return tr(
            "two threads can both lock one slot. Only atomic_cas tests and locks in one step."
        )
    return None


def _spare_row(steps: list[Step]) -> str | None:
    taken = sum(step.array == "used" and step.stored is not None for step in steps)
    if taken > sum(map(_locks, steps)):
        return tr(
            "a thread takes a row without having locked a slot, so one key can use up two rows. "
            "Take the row only after your own atomic_cas has returned EMPTY."
        )
    return None


def _plain_counter(steps: list[Step]) -> str | None:
    stores = (AccessKind.STORE, AccessKind.VOLATILE_STORE)
    loads = (AccessKind.LOAD, AccessKind.VOLATILE_LOAD)
    ops = {step.op for step in steps if step.array == "used"}
    if ops.intersection(stores) or (ops.intersection(loads) and AccessKind.ATOMIC_CAS not in ops):
        return tr(
            "a lock protects one slot, but all slots share `used`. The row's number is the result "
            "of simt.atomic_add(used, 1)."
        )
    return None


def _passes_a_lock(steps: list[Step]) -> str | None:
    looks = [step for step in steps if step.array == "table"]
    moved = any(one.found == LOCKED and two.index != one.index for one, two in pairwise(looks))
    if moved or (looks and looks[-1].found == LOCKED):
        return tr(
            "a thread finds a slot LOCKED, and does not wait for it. The slot may be about to get "
            "the same key. Look at that slot again, and do not count this as a probe."
        )
    return None


def _no_fence(steps: list[Step]) -> str | None:
    events = (s for s in steps if _publishes(s) or _fills(s) or s.op is AccessKind.THREADFENCE)
    if any(_fills(one) and _publishes(following) for one, following in pairwise(events)):
        return tr(
            "there is no simt.threadfence() between the last write to `rows` or `row_of` and the "
            "key. So the key may arrive first."
        )
    return None


def _plain_publication(steps: list[Step]) -> str | None:
    if any(_publishes(step) and step.op is AccessKind.STORE for step in steps):
        return tr("other threads are watching the slot, so store the key through simt.volatile.")
    return None


def _plain_loads(steps: list[Step]) -> str | None:
    plain = [step for step in steps if step.op is AccessKind.LOAD]
    if guilty := [s for s in plain if s.newer] or [s for s in plain if s.array == "table"]:
        return tr(
            "a plain load of `{array}` may get an old copy from the Data Cache. Other "
            "threads write this array during the launch, so read it through simt.volatile.",
            array=guilty[0].array,
        )
    return None


def _why_it_stopped(kinds: Set[str], threads: list[list[Step]]) -> str | None:
    if Kind.BOUNDS in kinds:
        return tr(
            "after the last slot comes slot 0. And `rows` and `out` are flat: element c of row r "
            "is at r * DIM + c."
        )
    if kinds & {Kind.DEADLOCK, Kind.STEP_LIMIT}:
        if Kind.COHERENCE in kinds:
            return next(filter(None, map(_plain_loads, threads)), None)
        if any(sum(map(_locks, steps)) > sum(map(_publishes, steps)) for steps in threads):
            return tr("a thread locks a slot, and never stores its key there.")
        if any(steps[-1].found == LOCKED for steps in threads):
            return tr("a thread that waits for a LOCKED slot must read that slot again each time.")
        return tr("a full table has no empty slot to stop at. Stop after `capacity` slots.")
    return None
