"""Moving rows of a float32 table between GM and UB, from lesson 10."""

from collections.abc import Sequence
from typing import Any

import ascend_sim as asc
from ascend_sim.course.helpers.buffers import VECIN, VECOUT, gm_tensor, queue
from ascend_sim.runtime.address import GlobalAddress

TILE_ROWS = 16


def row_queues(width: int) -> tuple[asc.TPipe, asc.TQue, asc.TQue]:
    """A pipe, an input queue and an output queue. Each queue has two buffers of one tile."""
    pipe, nbytes = asc.TPipe(), TILE_ROWS * width * 4
    return pipe, queue(pipe, VECIN, 2, nbytes), queue(pipe, VECOUT, 2, nbytes)


def tiles(first: int, last: int) -> list[tuple[int, int]]:
    """The start and the count of each tile, for the rows from `first` up to `last`."""
    return [(start, min(TILE_ROWS, last - start)) for start in range(first, last, TILE_ROWS)]


def read(tensor: asc.GlobalTensor | asc.LocalTensor, start: int, count: int) -> list[Any]:
    """`count` elements, read one at a time by the scalar unit."""
    return [tensor.get_value(start + k) for k in range(count)]


def load_rows(
    inq: asc.TQue, matrix: GlobalAddress, rows: Sequence[Any], width: int
) -> asc.LocalTensor:
    """Copy these rows into one tile in UB. Give the tile to `inq.free_tensor` after use."""
    tile, matrix_gm = inq.alloc_tensor(asc.float32), gm_tensor(matrix)
    if isinstance(rows, range):  # neighbouring rows need only one copy
        asc.data_copy(tile, matrix_gm[rows.start * width :], len(rows) * width)
    else:
        for k, row in enumerate(rows):
            asc.data_copy(tile[k * width :], matrix_gm[row * width :], width)
    inq.enque(tile)
    return inq.deque(asc.float32)


def store_rows(
    outq: asc.TQue, matrix: GlobalAddress, rows: Sequence[Any], tile: asc.LocalTensor, width: int
) -> None:
    """Copy a tile from `outq.alloc_tensor` out to these rows, and free it."""
    outq.enque(tile)
    tile, matrix_gm = outq.deque(asc.float32), gm_tensor(matrix)
    if isinstance(rows, range):
        asc.data_copy(matrix_gm[rows.start * width :], tile, len(rows) * width)
    else:
        for k, row in enumerate(rows):
            asc.data_copy(matrix_gm[row * width :], tile[k * width :], width)
    outq.free_tensor(tile)
