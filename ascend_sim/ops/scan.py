"""Prefix sums. `scanner.py` scans a tile; this file tells each tile what came before it.

**Integers** do not round, so a running total can go from tile to tile, and one launch is enough.
Each block adds up its share, learns the totals of the blocks before it, and then scans its share.

**Floats** would round at every step of such a total. So they take three launches, in which the
error grows with log n and not with n:

1. Scan each tile, and store its total.
2. An exclusive scan of the totals says what came before each tile. It is this same operator, on
   an input that is a tile's length times shorter.
3. Add that to each tile.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim.i18n import tr
from ascend_sim.ops import host
from ascend_sim.ops.narrow import scan as narrow
from ascend_sim.ops.scanner import Scanner
from ascend_sim.ops.tiles import (
    copy_in,
    copy_out,
    in_gm,
    input_queue,
    my_tiles,
    output_queue,
    read_elements,
    sum_of_earlier_blocks,
    tiles_of_my_share,
)

# Two tiles in, two out, and the scanner's three.
TILES_IN_UB = 7
ELEMENTS_PER_CORE = 512
# A second core costs integers a barrier, and floats two more launches.
INTEGERS_FOR_ONE_CORE, FLOATS_FOR_ONE_CORE = 1024, 4096


def cumsum(x: Any, exclusive: bool = False, cores: int | None = None) -> NDArray[Any]:
    """The running sums of int32, int64 or float32 values, in the same type. Integers wrap.

    An exclusive sum leaves each element out of its own result, and so starts with 0.
    """
    x = host.as_summands(x)
    if not isinstance(exclusive, bool | np.bool_):
        raise TypeError(
            tr("exclusive must be True or False, not {exclusive!r}", exclusive=exclusive)
        )
    out: NDArray[Any] = np.zeros_like(x)
    # An exclusive sum is the inclusive one of all but the last element, written one place on.
    summands, sums = (x[:-1], out[1:]) if exclusive else (x, out)
    (scan_floats if x.dtype.kind == "f" else scan_integers)(summands, sums, cores)
    return out


def scan_integers(x: NDArray[Any], out: NDArray[Any], cores: int | None) -> None:
    n, in_halves = x.size, not host.chip_has("add", x.dtype.name)
    ub_bytes = narrow.UB_BYTES_PER_ELEMENT if in_halves else TILES_IN_UB * x.itemsize + 4
    blocks, tile = host.choose_tiling(n, cores, ELEMENTS_PER_CORE, ub_bytes, INTEGERS_FOR_ONE_CORE)
    if n:
        with host.tile_budget(n, tile, blocks, rounds=tile.bit_length()):
            running_sums_kernel[blocks](x, out, asc.empty(blocks, x.dtype), n, tile, in_halves)


def scan_floats(x: NDArray[Any], out: NDArray[Any], cores: int | None) -> None:
    n, ub_bytes = x.size, TILES_IN_UB * x.itemsize + 4
    blocks, tile = host.choose_tiling(n, cores, ELEMENTS_PER_CORE, ub_bytes, FLOATS_FOR_ONE_CORE)
    totals = asc.empty(asc.ceildiv(n, tile), x.dtype)
    with host.tile_budget(n, tile, blocks, rounds=tile.bit_length()):
        if n:
            scan_tiles_kernel[blocks](x, out, totals, n, tile)
        if n > tile:
            before = cumsum(totals, exclusive=True, cores=1)
            add_to_tiles_kernel[blocks](out, before, n, tile)


@asc.jit
def running_sums_kernel(
    x: asc.GlobalAddress,
    out: asc.GlobalAddress,
    totals: asc.GlobalAddress,
    n: int,
    tile: int,
    in_halves: bool,
) -> None:
    x_gm, out_gm, dtype = in_gm(x), in_gm(out), x.dtype
    pipe = asc.TPipe()
    inq, outq = input_queue(pipe, dtype, tile), output_queue(pipe, dtype, tile)
    scanner = narrow.HalvesScanner(pipe, tile) if in_halves else Scanner(pipe, dtype, tile)

    def total_of_tile(start: int, count: int) -> Any:
        values = copy_in(inq, x_gm[start:], count)
        total = scanner.total(values, count)
        inq.free_tensor(values)
        return total

    before = sum_of_earlier_blocks(pipe, totals, n, tile, total_of_tile)
    for start, count in tiles_of_my_share(n, tile):
        values, sums = copy_in(inq, x_gm[start:], count), outq.alloc_tensor(dtype)
        scanner.scan(sums, values, before, count)
        inq.free_tensor(values)
        (before,) = read_elements(sums, count - 1)
        copy_out(outq, out_gm[start:], sums, count)


@asc.jit
def scan_tiles_kernel(
    x: asc.GlobalAddress, out: asc.GlobalAddress, totals: asc.GlobalAddress, n: int, tile: int
) -> None:
    x_gm, out_gm, totals_gm, dtype = in_gm(x), in_gm(out), in_gm(totals), x.dtype
    pipe = asc.TPipe()
    inq, outq = input_queue(pipe, dtype, tile), output_queue(pipe, dtype, tile)
    totalq, scanner = output_queue(pipe, dtype, 1), Scanner(pipe, dtype, tile)

    for start, count in my_tiles(n, tile):
        values, sums = copy_in(inq, x_gm[start:], count), outq.alloc_tensor(dtype)
        scanner.scan(sums, values, 0, count)
        inq.free_tensor(values)
        total = totalq.alloc_tensor(dtype)
        asc.gather(total, sums, scanner.offsets, (count - 1) * dtype.sizeof(), 1)
        copy_out(outq, out_gm[start:], sums, count)
        copy_out(totalq, totals_gm[start // tile :], total, 1)


@asc.jit
def add_to_tiles_kernel(
    out: asc.GlobalAddress, before: asc.GlobalAddress, n: int, tile: int
) -> None:
    out_gm, before_gm = in_gm(out), in_gm(before)
    pipe = asc.TPipe()
    inq, outq = input_queue(pipe, out.dtype, tile), output_queue(pipe, out.dtype, tile)
    for start, count in my_tiles(n, tile):
        sums, result = copy_in(inq, out_gm[start:], count), outq.alloc_tensor(out.dtype)
        asc.adds(result, sums, before_gm.get_value(start // tile), count)
        inq.free_tensor(sums)
        copy_out(outq, out_gm[start:], result, count)
