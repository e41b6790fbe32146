"""The measured SIMT kernels, written from their published descriptions in the public language."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import ascend_sim as asc
from ascend_sim import GlobalAddress, HardEvent, simt
from benchmarks.fidelity.kernels import hand_over, in_gm, in_ub

# Hands a value to the host at no modelled cost, for results that the published kernel drops.
Witness = Callable[[Any], None]


@asc.jit
def call(function: Any, threads: int, *args: Any) -> None:
    asc.vf_call(function, threads, *args)


@asc.jit
def call_nothing(threads: int, times: int, witness: Witness) -> None:
    for _ in range(times):
        asc.vf_call(nothing, threads, witness)


@asc.simt_vf
def nothing(witness: Witness) -> None:
    witness(grid_index())


def grid_index() -> int:
    return asc.get_block_idx() * simt.block_dim() + simt.thread_idx()


def grid_stride(n: int) -> range:
    return range(grid_index(), n, asc.get_block_num() * simt.block_dim())


@asc.simt_vf
def gather(table: Any, ids: Any, out: Any, n: int, rows: int) -> None:
    for i in grid_stride(n):
        row = ids[i]
        if row < rows:
            out[i] = table[row]


def add_one(counter: Any, witness: Witness | None) -> None:
    if witness:
        witness(simt.atomic_add(counter, 1))
    else:
        simt.atomic_add(counter, 1)


@asc.simt_vf
def count_in_gm(counters: Any, targets: int, witness: Witness | None) -> None:
    add_one(counters + grid_index() % targets, witness)


@asc.simt_vf
def count_in_ub(total: Any, witness: Witness | None, report: Witness | None) -> None:
    """The block's count goes to `report` if there is one, or else is added to `total` in GM."""
    counter, first = asc.static_ub(asc.int32, 1), simt.thread_idx() == 0
    if first:
        counter[0] = 0
    simt.syncthreads()
    add_one(counter, witness)
    simt.syncthreads()
    if first and report:
        report(counter[0])
    elif first:
        simt.atomic_add(total, counter[0])


@asc.simt_vf
def copy(x: Any, y: Any, n: int) -> None:
    for i in grid_stride(n):
        y[i] = x[i]


@asc.simt_vf
def add(x: Any, y: Any, z: Any, n: int) -> None:
    for i in grid_stride(n):
        z[i] = x[i] + y[i]


@asc.simt_vf
def transpose(x: Any, y: Any, height: int, width: int) -> None:
    for i in grid_stride(height * width):
        y[i % width * height + i // width] = x[i]


@asc.simt_vf
def histogram(x: Any, counts: Any, n: int, bins: int, low: float, high: float) -> None:
    """Each warp has its own bins in UB, and each thread loads four neighbours at a time."""
    thread, threads = simt.thread_idx(), simt.block_dim()
    size = threads // 32 * bins
    local = asc.static_ub(asc.int32, size)
    for i in range(thread, size, threads):
        local[i] = 0
    simt.syncthreads()
    own = local + thread // 32 * bins
    for i in grid_stride(n // 4):
        for value in [x[4 * i + k] for k in range(4)]:
            if low <= value <= high:
                place = ((value - low) * bins / (high - low)).cast(asc.int32)
                simt.atomic_add(own + min(place, bins - 1), 1)
    simt.syncthreads()
    if thread < bins:
        simt.atomic_add(counts + thread, sum(local[i] for i in range(thread, size, bins)))


@asc.simt_vf
def divide(x: Any, y: Any, divisor: int) -> None:
    i = simt.thread_idx()
    y[i] = x[i] // divisor


@asc.simt_vf
def divide_by_magic(x: Any, y: Any, divisor: int) -> None:
    i, shift = simt.thread_idx(), (divisor - 1).bit_length()
    magic = 2**32 * (2**shift - divisor) // divisor + 1
    value = x[i]
    y[i] = (((value.cast(asc.uint64) * magic) >> 32) + value) >> shift


@asc.jit
def divide_tile(function: Any, x: GlobalAddress, y: GlobalAddress, tile: int, divisor: int) -> None:
    a, b = in_ub(asc.uint32, 0, tile), in_ub(asc.uint32, 4 * tile, tile)
    start = asc.get_block_idx() * tile
    asc.data_copy(a, in_gm(x + start), tile)
    hand_over(HardEvent.MTE2_V)
    asc.vf_call(function, tile, a, b, divisor)
    hand_over(HardEvent.V_MTE3)
    asc.data_copy(in_gm(y + start), b, tile)


@asc.simt_vf
def floor_mod(x: Any, y: Any, z: Any, n: int) -> None:
    for i in range(simt.thread_idx(), n, simt.block_dim()):
        a, b = x[i], y[i]
        rest = a % b
        if rest != 0 and (a < 0) != (b < 0):
            rest += b
        z[i] = rest


@asc.jit
def floor_mod_tiles(
    x: GlobalAddress, y: GlobalAddress, z: GlobalAddress, per_block: int, tile: int, threads: int
) -> None:
    sets = [[in_ub(asc.int32, 4 * tile * (3 * s + k), tile) for k in range(3)] for s in range(2)]
    for slot in range(2):
        asc.set_flag(HardEvent.V_MTE2, slot)
        asc.set_flag(HardEvent.MTE3_V, slot)
    for number in range(per_block // tile):
        start, slot = asc.get_block_idx() * per_block + number * tile, number % 2
        a, b, c = sets[slot]
        asc.wait_flag(HardEvent.V_MTE2, slot)
        asc.data_copy(a, in_gm(x + start, bypass_l2=True), tile)
        asc.data_copy(b, in_gm(y + start, bypass_l2=True), tile)
        hand_over(HardEvent.MTE2_V, slot)
        asc.wait_flag(HardEvent.MTE3_V, slot)
        asc.vf_call(floor_mod, threads, a, b, c, tile)
        asc.set_flag(HardEvent.V_MTE2, slot)
        hand_over(HardEvent.V_MTE3, slot)
        asc.data_copy(in_gm(z + start), c, tile)
        asc.set_flag(HardEvent.MTE3_V, slot)
    for slot in range(2):
        asc.wait_flag(HardEvent.V_MTE2, slot)
        asc.wait_flag(HardEvent.MTE3_V, slot)
