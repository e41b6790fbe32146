"""A hash table in GM: open addressing, linear probing, and a CAS to claim a slot.

Every int64 is a legal key, so no key can stand for "empty". Each slot has a state beside its key:
an insert takes it from FREE to LOCKED by CAS, writes the key, fences, and publishes it as LIVE.

Each slot also has a reach: how far the keys whose home it is have had to go. A search looks at
just that many slots, so it stays short in a full table. And as it never stops at a free slot, an
erase simply frees one, with no tombstone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.arguments import whole_number
from ascend_sim.i18n import tr
from ascend_sim.ops import host
from ascend_sim.ops.hashing import hash_bucket
from ascend_sim.ops.threads import call_and_count, choose_threads, my_elements

FREE, LOCKED, LIVE = 0, 1, 2
ABSENT = -1
MOST_SLOTS = 1 << 26
# A batch that may not fit gets this many probes for each key, and then four times as many, until
# its keys are in or the table is full. Or each key too many would go all the way round.
FIRST_PROBES = 16
# More than the simulator spends on one probe.
STEPS_PER_PROBE = 200


class TableFull(RuntimeError):
    """An insert would take the live keys past the capacity. The table is as it was before."""


class HashTable:
    """Gives each int64 key one of `capacity` slots, which it keeps until it is erased.

    Which key gets which slot depends on the order of the threads, and so on the seed.
    """

    def __init__(self, capacity: int, cores: int | None = None) -> None:
        self._capacity = whole_number("capacity", capacity, 1, MOST_SLOTS)
        self._cores = cores if cores is None else host.choose_cores(cores, 1)
        self._keys = np.zeros(self._capacity, np.int64)
        self._states = np.full(self._capacity, FREE, np.int32)
        self._reach = np.zeros(self._capacity, np.int32)
        self._live = 0

    @property
    def capacity(self) -> int:
        return self._capacity

    def __len__(self) -> int:
        return self._live

    def __repr__(self) -> str:
        text = tr(
            "HashTable with {keys:,} keys in {slots:,} slots", keys=self._live, slots=self._capacity
        )
        return f"<{text}>"

    def find(self, keys: Any, cores: int | None = None) -> NDArray[np.int64]:
        """Each key's slot, or -1 if it is absent."""
        keys, cores = host.as_keys(keys), self._cores if cores is None else cores
        return self._find(keys, self._homes(keys, cores), cores)

    def insert(self, keys: Any, cores: int | None = None) -> NDArray[np.int64]:
        """Each key's slot, new or old. If the new keys do not all fit, none is inserted."""
        keys, cores = host.as_keys(keys), self._cores if cores is None else cores
        homes, n = self._homes(keys, cores), keys.size
        # An erase may have freed a slot ahead of a key that is there already, so search first.
        slots = self._find(keys, homes, cores) if self._live else np.full(n, ABSENT, np.int64)
        probes = self._capacity if self._live + n <= self._capacity else FIRST_PROBES
        room = self._capacity - self._live
        with self._all_or_nothing(n):
            while n and not self._claim(keys, homes, slots, min(probes, self._capacity), cores):
                probes *= 4
                if self._live == self._capacity:
                    slots = self._find(keys, homes, cores)
                    if self._claim(keys, homes, slots, 1, cores):
                        break
                    raise TableFull(
                        tr(
                            "the batch has more new keys than the {room:,} free slots of this "
                            "table of {capacity:,}. Nothing was inserted: erase some keys, or use "
                            "a larger table",
                            room=room,
                            capacity=self._capacity,
                        )
                    )
        return slots

    def erase(self, keys: Any, cores: int | None = None) -> None:
        """Free these keys' slots. A key that is absent is ignored."""
        slots, erased = self.find(keys, cores), np.zeros(1, np.int32)
        blocks, threads = choose_threads(slots.size, self._cores if cores is None else cores)
        with self._all_or_nothing(slots.size):
            if slots.size:
                erase_kernel[blocks](threads, erased, slots, slots.size, self._states)
            self._live -= int(erased[0])

    def _homes(self, keys: NDArray[np.int64], cores: Any) -> NDArray[np.int32]:
        choose_threads(keys.size, cores)  # a chip with no threads is refused before any launch
        return hash_bucket(keys, self._capacity, cores=cores)

    def _find(self, keys: NDArray[np.int64], homes: Any, cores: Any) -> NDArray[np.int64]:
        slots = asc.empty(keys.size, asc.int64)
        blocks, threads = choose_threads(keys.size, cores)
        if keys.size:
            table = self._keys, self._states, self._reach, self._capacity
            with host.step_budget(keys.size * (self._capacity + 1) * STEPS_PER_PROBE):
                find_kernel[blocks](threads, keys, homes, slots, keys.size, *table)
        return slots

    def _claim(self, keys: Any, homes: Any, slots: Any, probes: int, cores: Any) -> bool:
        """Give a slot to each key that lacks one. Did all of them get one?"""
        added, gave_up = np.zeros(1, np.int32), np.zeros(1, np.int32)
        blocks, threads = choose_threads(keys.size, cores)
        batch = keys, homes, slots, keys.size, probes
        table = self._keys, self._states, self._reach, self._capacity
        insert_kernel[blocks](threads, added, gave_up, *batch, *table)
        self._live += int(added[0])
        return not gave_up[0]

    @contextmanager
    def _all_or_nothing(self, n: int) -> Iterator[None]:
        """An error, or an interrupt, could otherwise leave a slot locked for ever."""
        before = self._states.copy(), self._reach.copy(), self._live
        try:
            with host.step_budget(n * (self._capacity + 1) * STEPS_PER_PROBE):
                yield
        except BaseException:
            self._states, self._reach, self._live = before
            raise


@asc.jit
def find_kernel(
    threads: int, keys: Any, homes: Any, slots: Any, n: int,
    table: Any, states: Any, reach: Any, capacity: int,
) -> None:  # fmt: skip
    @asc.simt_vf
    def find() -> None:
        """Nobody changes the table meanwhile, so plain loads will do, and the Data Cache helps."""
        for i in my_elements(n):
            key, slot, found = keys[i], homes[i], ABSENT
            for _ in range(reach[slot]):
                if table[slot] == key and states[slot] == LIVE:
                    found = slot
                    break
                slot = next_slot(slot, capacity)
            slots[i] = found

    asc.vf_call(find, threads)


@asc.jit
def insert_kernel(
    threads: int, added: Any, gave_up: Any,
    keys: Any, homes: Any, slots: Any, n: int, most_probes: int,
    table: Any, states: Any, reach: Any, capacity: int,
) -> None:  # fmt: skip
    # Other cores write the table meanwhile, so it is read past the cache.
    states_now, table_now = asc.simt.volatile(states), asc.simt.volatile(table)

    def claim(key: Any, home: Any, count: Any) -> Any:
        slot, probes = home, 1
        while probes <= most_probes:
            state = states_now[slot]
            if state == FREE and asc.simt.atomic_cas(states + slot, FREE, LOCKED) == FREE:
                table[slot] = key
                asc.simt.threadfence()
                states_now[slot] = LIVE
                asc.simt.atomic_max(reach + home, probes)
                asc.simt.atomic_add(count, 1)
                return slot
            # If the slot is locked, its owner may be writing our own key: look at it again.
            if state == LIVE:
                if table_now[slot] == key:
                    return slot
                slot, probes = next_slot(slot, capacity), probes + 1
        asc.simt.volatile(gave_up)[0] = 1
        return ABSENT

    @asc.simt_vf
    def insert(count: Any) -> None:
        for i in my_elements(n):
            if slots[i] == ABSENT:
                slots[i] = claim(keys[i], homes[i], count)

    call_and_count(added, insert, threads)


@asc.jit
def erase_kernel(threads: int, erased: Any, slots: Any, n: int, states: Any) -> None:
    @asc.simt_vf
    def erase(count: Any) -> None:
        """A key may be named twice, and the CAS lets only one of the two count it."""
        for i in my_elements(n):
            slot = slots[i]
            if slot != ABSENT and asc.simt.atomic_cas(states + slot, LIVE, FREE) == LIVE:
                asc.simt.atomic_add(count, 1)

    call_and_count(erased, erase, threads)


def next_slot(slot: Any, capacity: int) -> Any:
    slot += 1
    return slot if slot < capacity else slot - capacity
