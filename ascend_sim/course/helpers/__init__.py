"""The functions that a lesson writes and later lessons use, so that no notebook repeats them.

Each is the code of the lesson that teaches it. In a notebook, `load??` shows the source of `load`.
"""

from ascend_sim.course.helpers.buffers import VECIN, VECOUT, gm_tensor, load, queue, scratch, store
from ascend_sim.course.helpers.hash import C1, C2, fmix64, xorshift
from ascend_sim.course.helpers.rows import TILE_ROWS, load_rows, read, row_queues, store_rows, tiles
from ascend_sim.course.helpers.scan import add_shifted, scan_space, scan_tile
from ascend_sim.course.helpers.shares import CHUNK, my_share, share_of
from ascend_sim.course.helpers.sort import (
    EQ,
    LARGEST,
    LT,
    NUMBER,
    TENSORS,
    exchange,
    fetch,
    find_partners,
    pad,
    sort_space,
    sort_tile,
    stages,
)
from ascend_sim.course.helpers.threads import hand_over, my_elements

__all__ = [
    "C1",
    "C2",
    "CHUNK",
    "EQ",
    "LARGEST",
    "LT",
    "NUMBER",
    "TENSORS",
    "TILE_ROWS",
    "VECIN",
    "VECOUT",
    "add_shifted",
    "exchange",
    "fetch",
    "find_partners",
    "fmix64",
    "gm_tensor",
    "hand_over",
    "load",
    "load_rows",
    "my_elements",
    "my_share",
    "pad",
    "queue",
    "read",
    "row_queues",
    "scan_space",
    "scan_tile",
    "scratch",
    "share_of",
    "sort_space",
    "sort_tile",
    "stages",
    "store",
    "store_rows",
    "tiles",
    "xorshift",
]
