"""An embedding table that gives every ID a row of its own, made when the ID is first seen."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.arguments import whole_number
from ascend_sim.i18n import tr
from ascend_sim.ops import host
from ascend_sim.ops.hash_table import ABSENT, HashTable
from ascend_sim.ops.hashing import C1, C2
from ascend_sim.ops.hot_cold import checked_hot, hot_cold_lookup, reorder_rows
from ascend_sim.ops.lookup import embedding_lookup
from ascend_sim.ops.threads import choose_threads, my_elements

MOST_WEIGHTS = 1 << 28
# More than the simulator spends on one weight of a new row.
STEPS_PER_WEIGHT = 100


class DynamicEmbedding:
    """Up to `capacity` IDs, each with `width` float32 weights in a row of the array `rows`.

    A new row is random between -1/16 and 1/16, and depends on its ID and `seed` alone. To train,
    assign `ops.sparse_update(table.rows, table.row_numbers(ids), grads, lr)` to `table.rows`.
    """

    def __init__(self, capacity: int, width: int, seed: int = 0, cores: int | None = None) -> None:
        self._slots = HashTable(capacity, cores)
        capacity = self._slots.capacity
        self._width = whole_number("width", width, 1, MOST_WEIGHTS // capacity)
        self._seed = whole_number("seed", seed) % (1 << 64)
        self._cores, self._hot = cores, 0
        self._rows = np.zeros((capacity, self._width), np.float32)
        self._row_of_slot = np.arange(capacity)
        self._filled = np.zeros(capacity, np.int32)  # by slot

    @property
    def rows(self) -> NDArray[np.float32]:
        return self._rows

    @rows.setter
    def rows(self, rows: Any) -> None:
        array = host.as_float32(rows, "rows")
        if array.shape != self._rows.shape:
            raise ValueError(
                tr(
                    "rows must keep the shape {wanted}, not {shape}",
                    wanted=self._rows.shape,
                    shape=array.shape,
                )
            )
        self._rows = array.copy()

    def __len__(self) -> int:
        return len(self._slots)

    def __repr__(self) -> str:
        capacity, width = self._rows.shape
        text = tr(
            "DynamicEmbedding with {used:,} of {capacity:,} rows of {width:,} in use",
            used=len(self),
            capacity=capacity,
            width=width,
        )
        return f"<{text}>"

    def row_numbers(self, ids: Any) -> NDArray[np.int64]:
        """Where each ID's row is, until the next `reorder`. If new IDs do not fit: `TableFull`."""
        ids = host.as_keys(ids, "ids")
        slots, numbers = self._slots.insert(ids), asc.empty(ids.size, asc.int64)
        blocks, threads = choose_threads(ids.size, self._cores)
        filled = self._filled.copy()  # after an interrupt, a half-made row must be made again
        if ids.size:
            table = self._rows, self._row_of_slot, filled, self._width, self._seed
            with host.step_budget(ids.size * (self._width + 2) * STEPS_PER_WEIGHT):
                new_rows_kernel[blocks](threads, ids, slots, numbers, ids.size, *table)
        self._filled = filled
        return numbers

    def lookup(self, ids: Any) -> NDArray[np.float32]:
        """Each ID's row, made first if it is new."""
        numbers = self.row_numbers(ids)
        if self._hot:
            return hot_cold_lookup(self._rows, numbers, self._hot, self._cores)
        return embedding_lookup(self._rows, numbers, self._cores)

    def erase(self, ids: Any) -> None:
        """Forget these IDs and their rows. One that is seen again gets a new row."""
        ids = host.as_keys(ids, "ids")
        slots, filled = self._slots.find(ids), self._filled.copy()
        blocks, threads = choose_threads(ids.size, self._cores)
        if ids.size:
            with host.step_budget(ids.size * STEPS_PER_WEIGHT):
                forget_kernel[blocks](threads, slots, ids.size, filled)
        self._slots.erase(ids)
        self._filled = filled

    def reorder(self, recent_ids: Any, hot: int = 0) -> None:
        """Sort the rows by their count in `recent_ids`; lookups then keep `hot` of them in UB."""
        hot = checked_hot(hot, len(self._rows), self._rows[0].nbytes)
        slots = self._slots.find(host.as_keys(recent_ids, "recent_ids"))
        rows, new_row = reorder_rows(self._rows, self._row_of_slot[slots[slots != ABSENT]])
        self._rows, self._row_of_slot, self._hot = rows, new_row[self._row_of_slot], hot


@asc.jit
def new_rows_kernel(
    threads: int, ids: Any, slots: Any, numbers: Any, n: int,
    rows: Any, row_of_slot: Any, filled: Any, width: int, seed: int,
) -> None:  # fmt: skip
    @asc.simt_vf
    def make_rows() -> None:
        """The CAS picks one maker for each new row. No row is read until the next launch."""
        for i in my_elements(n):
            slot = slots[i]
            numbers[i] = row = row_of_slot[slot]
            flag = asc.simt.volatile(filled + slot)
            if flag[0] == 0 and asc.simt.atomic_cas(flag, 0, 1) == 0:
                bits, weights = ids[i].cast(asc.uint64) ^ seed, rows + row * width
                for column in range(width):
                    bits = (bits ^ bits >> 33) * C1 + C2
                    weights[column] = (bits >> 40).cast(asc.float32) * 2.0**-27 - 2.0**-4

    asc.vf_call(make_rows, threads)


@asc.jit
def forget_kernel(threads: int, slots: Any, n: int, filled: Any) -> None:
    @asc.simt_vf
    def forget() -> None:
        for i in my_elements(n):
            slot = slots[i]
            if slot != ABSENT:
                asc.simt.volatile(filled)[slot] = 0  # several threads may store it

    asc.vf_call(forget, threads)
