"""Lesson 12's measurements: the reader's insert kernel on tables that are more or less full."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim import datasets, hashing, ops, viz
from ascend_sim.i18n import N_, tr
from ascend_sim.runtime.launch import Kernel
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture

CAPACITY = 2048
_EMPTY = -1
_THREADS = 256


@dataclass(frozen=True)
class Filled:
    """A table of `CAPACITY` slots after one launch: each key's home, and the slot that it got."""

    homes: NDArray[np.int64]
    slots: NDArray[np.int64]
    run: asc.Run

    @property
    def probes(self) -> NDArray[np.int64]:
        return (self.slots - self.homes) % CAPACITY + 1

    @property
    def us_per_key(self) -> float:
        return self.run.duration_us / len(self.slots)

    def picture(self) -> Picture:
        return viz.probe_lengths(self.homes, self.slots, CAPACITY)


def fill(insert: Kernel, load: float) -> Filled:
    """Insert random keys into an empty table, on 8 blocks, until it has this load factor."""
    keys = datasets.random_ids(int(load * CAPACITY), seed=1)
    table, slots = np.full(CAPACITY, _EMPTY), asc.empty(len(keys), asc.int64)
    run = insert[8](keys, table, slots, len(keys), CAPACITY, _THREADS)
    _require_placed(keys, table, slots)
    return Filled((hashing.fmix64(keys) % CAPACITY).astype(np.int64), slots, run)


def print_probes(tables: Mapping[float, Filled]) -> None:
    """For each load factor: the probes that were measured, beside Knuth's formula."""
    print(tr("load   mean probes   formula   most probes   modelled µs"))
    for load, table in tables.items():
        mean, most, formula = table.probes.mean(), table.probes.max(), (1 + 1 / (1 - load)) / 2
        print(f"{load:4.2f}{mean:14.2f}{formula:10.2f}{most:14}{table.run.duration_us:14.1f}")


def time_second_batch(
    insert: Kernel, first: NDArray[np.int64], second: NDArray[np.int64]
) -> dict[str, float]:
    """The modelled µs of three ways to de-duplicate `second`. Both tables have seen `first`."""
    cores, capacity = 16, 16_384
    with asc.simulate() as sorting:
        ops.unique(second, cores=cores)

    table, finished = np.full(capacity, _EMPTY), ops.HashTable(capacity, cores=cores)
    for batch in (first, second):
        slots = asc.empty(len(batch), asc.int64)
        run = insert[cores](batch, table, slots, len(batch), capacity, _THREADS)
        _require_placed(batch, table, slots)
        with asc.simulate() as inserting:
            finished.insert(batch)
    return {
        "ops.unique": sorting.duration_us,
        made_up_name(N_("our insert")): run.duration_us,
        "ops.HashTable": inserting.duration_us,
    }


def _require_placed(
    keys: NDArray[np.int64], table: NDArray[np.int64], slots: NDArray[np.int64]
) -> None:
    if not np.array_equal(table[slots], keys):
        raise AssertionError(tr("A key is not in the slot that the kernel gave for it."))
