"""The hot/cold split: the host moves popular rows to the front, and each core keeps them in UB.

Counting and reordering are the host's work, done once in a while, as popularity changes slowly.
After it "is this row hot?" is one comparison, and all the hot rows are one copy.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.arguments import whole_number
from ascend_sim.i18n import tr
from ascend_sim.ops import host
from ascend_sim.ops.threads import choose_threads, my_elements
from ascend_sim.ops.tiles import BLOCK_BYTES, copy, hand_over, in_gm, round_up

# More than the simulator spends on one word.
STEPS_PER_WORD = 100


def reorder_rows(table: Any, ids: Any) -> tuple[NDArray[Any], NDArray[np.int64]]:
    """The table with its rows in order of how often `ids` names them, and each row's new number.

    So `reordered[new_row[ids]]` equals `table[ids]`. This one runs on the host.
    """
    table = host.as_table(table)
    counts = np.bincount(host.as_row_numbers(ids, len(table)), minlength=len(table))
    by_count = np.argsort(-counts, kind="stable")
    new_row = np.empty(len(table), np.int64)
    new_row[by_count] = np.arange(len(table))
    return table[by_count], new_row


def hot_cold_lookup(table: Any, ids: Any, hot: int, cores: int | None = None) -> NDArray[Any]:
    """`table[ids]` by SIMT threads, with the first `hot` rows in UB and the rest in GM."""
    table = host.as_table(table)
    ids = host.as_row_numbers(ids, len(table))
    row_bytes = math.prod(table.shape[1:]) * table.itemsize
    hot = checked_hot(hot, len(table), row_bytes)
    word = np.dtype(f"u{math.gcd(row_bytes, 8)}")  # rows are only moved, in the widest pieces
    width = row_bytes // word.itemsize
    out = asc.empty(ids.size * width, word)
    blocks, threads = choose_threads(out.size, cores)
    if out.size:
        launch = hot_cold_kernel[blocks, round_up(hot * row_bytes, BLOCK_BYTES)]
        with host.step_budget(out.size * STEPS_PER_WORD):
            launch(threads, table.reshape(-1).view(word), ids, out, ids.size, width, hot)
    return np.reshape(out.view(table.dtype), (ids.size, *table.shape[1:]))


def checked_hot(hot: Any, rows: int, row_bytes: int) -> int:
    count = whole_number("hot", hot, 0, rows)
    if count * row_bytes > host.ub_bytes_beside_threads():
        raise ValueError(
            tr(
                "hot is {count:,}, but beside the smallest Data Cache UB holds only {most:,} rows "
                "of {size:,} B",
                count=count,
                most=host.ub_bytes_beside_threads() // row_bytes,
                size=row_bytes,
            )
        )
    return count


@asc.jit
def hot_cold_kernel(
    threads: int, table: Any, ids: Any, out: Any, n: int, width: int, hot: int
) -> None:
    hot_rows = asc.dynamic_ub(table.dtype)
    if hot:
        copy(hot_rows, in_gm(table), hot * width)
        hand_over(asc.HardEvent.MTE2_V)

    @asc.simt_vf
    def gather() -> None:
        """A thread takes one word, so that a row's words are neighbours in a warp."""
        for word in my_elements(n * width):
            row = ids[word // width]
            home = hot_rows if row < hot else table
            out[word] = home[row * width + word % width]

    asc.vf_call(gather, threads)
