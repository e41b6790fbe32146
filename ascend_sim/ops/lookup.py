"""Embedding lookup: one copy per row.

No vector instruction gathers from GM, so the scalar unit reads each ID and issues a copy of its
row. It does not wait for that copy: a whole batch of rows is in flight at once, and leaves UB in
a single store while the next batch arrives. The rows are only moved, so the kernel sees bytes.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.ops import host
from ascend_sim.ops.tiles import BLOCK_BYTES, copy, hand_over, in_gm, my_tiles, round_up, scratch

ROWS_PER_CORE = 64
LARGEST_BATCH = 256


def embedding_lookup(table: Any, ids: Any, cores: int | None = None) -> NDArray[Any]:
    """`table[ids]`, for a table of numbers of any type. Each ID must name one of its rows."""
    table = host.as_table(table)
    ids = host.as_row_numbers(ids, len(table))
    n, row_bytes = ids.size, math.prod(table.shape[1:]) * table.itemsize
    blocks = host.choose_cores(cores, n // ROWS_PER_CORE)
    out = asc.empty(n * row_bytes, asc.uint8)
    if out.size:
        # Each row of a batch takes an ID and a slot in both buffers. A longer row goes in strips.
        widest = host.largest_tile(2)
        width = min(round_up(row_bytes, BLOCK_BYTES), widest)
        batch = min(host.rows_that_fit(2 * width + 8), asc.ceildiv(n, blocks), LARGEST_BATCH)
        table_bytes = table.reshape(-1).view(np.uint8)
        with host.row_budget(n * asc.ceildiv(row_bytes, width)):
            lookup_kernel[blocks](table_bytes, ids, out, n, row_bytes, batch, width)
    return np.reshape(out.view(table.dtype), (n, *table.shape[1:]))


@asc.jit
def lookup_kernel(
    table: asc.GlobalAddress,
    ids: asc.GlobalAddress,
    out: asc.GlobalAddress,
    n: int,
    row_bytes: int,
    batch: int,
    width: int,
) -> None:
    table_gm, ids_gm, out_gm = in_gm(table), in_gm(ids), in_gm(out)
    pipe = asc.TPipe()
    batch_ids = scratch(pipe, asc.int64, batch)
    rowq = asc.TQueBind(asc.TPosition.VECIN, asc.TPosition.VECOUT, 1)
    pipe.init_buffer(rowq, 2, batch * width)

    for start, count in my_tiles(n, batch):
        copy(batch_ids, ids_gm[start:], count)
        hand_over(asc.HardEvent.MTE2_S)
        for column in range(0, row_bytes, width):
            length = min(width, row_bytes - column)
            pitch = round_up(length, BLOCK_BYTES)
            strip_gm = table_gm[column:]

            rows = rowq.alloc_tensor(asc.uint8)
            for i in range(count):
                copy(rows[i * pitch :], strip_gm[batch_ids.get_value(i) * row_bytes :], length)
            rowq.enque(rows)

            rows = rowq.deque(asc.uint8)
            layout = asc.DataCopyExtParams(count, length, 0, row_bytes - length, 0)
            asc.data_copy_pad(out_gm[start * row_bytes + column :], rows, layout)
            rowq.free_tensor(rows)
        hand_over(asc.HardEvent.S_MTE2)
