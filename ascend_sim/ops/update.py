"""The sparse update: sum each ID's gradients, then read and write its row of the table once.

Sorting the IDs puts equal ones in runs (see `deduplication`). Dealing out the runs would leave
one core with all the gradients of a popular ID, so the sorted positions are cut into equal batches
instead, and a run belongs to the batch in which it ends.

    sorted IDs    4 7 7 7 | 7 7 7 7 | 7 8 8 9
    phase 1         -----   -------              each batch sums its unfinished run into GM
    phase 2       -                   - --- -    and then updates the rows whose runs end in it

The last batch adds the two partial sums to its own gradient for ID 7. Every gradient is read once,
no two cores write one row, and nothing depends on which core is faster. Rows are added in pairs,
which takes few vector calls and keeps the rounding error small.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.i18n import tr
from ascend_sim.ops import host
from ascend_sim.ops.deduplication import find_runs
from ascend_sim.ops.tiles import (
    BLOCK_BYTES,
    add_up,
    copy,
    drain,
    in_gm,
    my_tiles,
    round_up,
    scratch,
)

FLOATS_PER_BLOCK = BLOCK_BYTES // 4
ROWS_PER_CORE = 64
SMALLEST_BATCH, USUAL_BATCH = 16, 128
# Partial sums are added a batch at a time. More such additions in a row would lose precision.
LONGEST_CHAIN = 64


def sparse_update(
    table: Any, ids: Any, grads: Any, lr: float, cores: int | None = None
) -> NDArray[np.float32]:
    """A new float32 table, in which each row named by `ids` has lost `lr` times its summed `grads`.

    `grads` has one row for each element of `ids`.
    """
    table = host.as_table(host.as_float32(table, "table"))
    ids = host.as_row_numbers(ids, len(table))
    grads = host.as_float32(grads, "grads")
    wanted = (ids.size, *table.shape[1:])
    if grads.shape != wanted and not (grads.shape == (0,) and ids.size == 0):
        raise ValueError(
            tr(
                "grads must have shape {wanted}, a row of the table for each ID, not {shape}",
                wanted=wanted,
                shape=grads.shape,
            )
        )
    lr = host.finite_number("lr", lr)
    n, dim = ids.size, math.prod(table.shape[1:])
    blocks = host.choose_cores(cores, n // ROWS_PER_CORE)

    # The kernel works in place, as it would on a table that lives in GM.
    updated: NDArray[np.float32] = table.copy()
    if grads.size:
        runs = find_runs(ids, cores)
        batch, width = choose_batch(n, dim, blocks)
        partials = asc.empty(asc.ceildiv(n, batch) * dim, asc.float32)
        with host.row_budget(n * asc.ceildiv(dim, width)):
            update_kernel[blocks](
                updated, grads, partials, *runs, n, runs.values.size, dim, batch, width, lr
            )
    return updated


def choose_batch(n: int, dim: int, blocks: int) -> tuple[int, int]:
    """The rows in a batch, and how many of their columns UB holds at a time."""
    least = max(SMALLEST_BATCH, math.isqrt(n // LONGEST_CHAIN))
    # Each row has three slots of floats and three int64; the carried sum takes one row more.
    widest = (host.rows_that_fit(least + 1) - 3 * 8) // (3 * BLOCK_BYTES) * FLOATS_PER_BLOCK
    width = min(round_up(dim, FLOATS_PER_BLOCK), max(widest, FLOATS_PER_BLOCK))
    fitting = max(host.rows_that_fit(3 * 4 * width + 3 * 8) - 1, 1)
    return min(max(min(asc.ceildiv(n, blocks), USUAL_BATCH), least), fitting), width


@asc.jit
def update_kernel(
    table: asc.GlobalAddress,
    grads: asc.GlobalAddress,
    partials: asc.GlobalAddress,
    order: asc.GlobalAddress,
    ranks: asc.GlobalAddress,
    values: asc.GlobalAddress,
    bounds: asc.GlobalAddress,
    n: int,
    distinct: int,
    dim: int,
    batch: int,
    width: int,
    lr: float,
) -> None:
    table_gm, grads_gm, partials_gm = map(in_gm, (table, grads, partials))
    order_gm, ranks_gm, values_gm, bounds_gm = map(in_gm, (order, ranks, values, bounds))
    pipe = asc.TPipe()
    rows, sums, weights = (scratch(pipe, asc.float32, batch * width) for _ in range(3))
    carried = scratch(pipe, asc.float32, width)
    sources, run_ids, run_ends = (scratch(pipe, asc.int64, batch) for _ in range(3))

    def sum_unfinished_run(strip: Strip, start: int, stop: int) -> None:
        begin: Any = max(bounds_gm.get_value(ranks_gm.get_value(stop)), start)
        if begin == stop:
            return
        copy(sources, order_gm[begin:], stop - begin)
        drain()
        strip.load_rows(rows, grads_gm, sources, stop - begin)
        drain()
        add_up(rows, stop - begin, strip.pitch)
        drain()
        copy(strip.row_in_gm(partials_gm, start // batch), rows, strip.length)
        drain()

    def add_partial_sums(strip: Strip, first_batch: Any, own_batch: int) -> None:
        """Add what earlier batches hold of this batch's first run to that run's sum."""
        asc.duplicate(carried, 0, strip.pitch)
        for index in range(first_batch, own_batch, batch):
            count = min(batch, own_batch - index)
            drain()
            strip.load(rows, strip.row_in_gm(partials_gm, index), count)
            drain()
            add_up(rows, count, strip.pitch)
            asc.add(carried, carried, rows, strip.pitch)
        asc.add(sums, sums, carried, strip.pitch)

    def update_finished_runs(strip: Strip, start: int, stop: int) -> None:
        first_run = ranks_gm.get_value(start)
        finished = (ranks_gm.get_value(stop) if stop < n else distinct) - first_run
        if finished == 0:
            return
        copy(sources, order_gm[start:], stop - start)
        copy(run_ids, values_gm[first_run:], finished)
        copy(run_ends, bounds_gm[first_run + 1 :], finished)
        drain()
        strip.load_rows(rows, grads_gm, sources, run_ends.get_value(finished - 1) - start)
        strip.load_rows(weights, table_gm, run_ids, finished)
        drain()

        begin: Any = 0
        for run in range(finished):
            end = run_ends.get_value(run) - start
            gradients = rows[begin * strip.pitch :]
            add_up(gradients, end - begin, strip.pitch)
            asc.data_copy(sums[run * strip.pitch :], gradients, strip.pitch)
            begin = end
        if (first_position := bounds_gm.get_value(first_run)) < start:
            add_partial_sums(strip, first_position // batch, start // batch)
        asc.muls(sums, sums, lr, finished * strip.pitch)
        asc.sub(weights, weights, sums, finished * strip.pitch)
        drain()

        for run in range(finished):
            row_gm = strip.row_in_gm(table_gm, run_ids.get_value(run))
            copy(row_gm, weights[run * strip.pitch :], strip.length)
        drain()

    strips = [Strip(dim, column, min(width, dim - column)) for column in range(0, dim, width)]
    for strip in strips:
        for start, count in my_tiles(n, batch):
            if start + count < n:
                sum_unfinished_run(strip, start, start + count)
    asc.sync_all()
    for strip in strips:
        for start, count in my_tiles(n, batch):
            update_finished_runs(strip, start, start + count)


class Strip:
    """`length` columns of rows that are `dim` wide: all of them, unless UB is too small."""

    def __init__(self, dim: int, column: int, length: int) -> None:
        self.dim, self.column, self.length = dim, column, length
        self.pitch = round_up(length, FLOATS_PER_BLOCK)  # in UB, each row starts a 32 B block
        self.zeros = asc.DataCopyPadExtParams(asc.float32, True, 0, self.pitch - length, 0)

    def row_in_gm(self, matrix: asc.GlobalTensor, row: Any) -> asc.GlobalTensor:
        return matrix[row * self.dim + self.column :]

    def load(self, dst: asc.LocalTensor, src: asc.GlobalTensor, count: int = 1) -> None:
        """Load `count` consecutive rows, each filled up to the pitch with zeros."""
        layout = asc.DataCopyExtParams(count, self.length * 4, (self.dim - self.length) * 4, 0, 0)
        asc.data_copy_pad(dst, src, layout, self.zeros)

    def load_rows(
        self, dst: asc.LocalTensor, matrix: asc.GlobalTensor, which: asc.LocalTensor, count: Any
    ) -> None:
        for i in range(count):
            self.load(dst[i * self.pitch :], self.row_in_gm(matrix, which.get_value(i)))
