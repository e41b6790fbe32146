"""MaskedSelect, on either unit. Both count, scan the counts, and then copy.

    mask      1 0 1 | 0 0 1 | 1 1 0     three pieces, one for each shard or block
    counts    2       1       2
    offsets   0       2       3         where each piece's elements go

A piece's place depends only on the pieces before it, and not on who finishes first. The elements
are only moved, so the kernels see unsigned integers, and every bit of a float is kept.
"""

import math
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim import aicpu
from ascend_sim.arguments import whole_number
from ascend_sim.i18n import tr
from ascend_sim.ops import host
from ascend_sim.ops.tiles import (
    copy,
    copy_in,
    copy_out,
    drain,
    in_gm,
    input_queue,
    output_queue,
    round_up,
    scratch,
)
from ascend_sim.runtime.settings import current_settings

# Waking the other cores takes about as long as one core needs for this many.
ELEMENTS_PER_PIECE = 2048
COUNTS_APART = 8  # int64s, so that each count has a cache line to itself

ELEMENTS_PER_CORE = 4096
# Two buffers each for the mask, the input and the output; the widened mask; narrow data widened.
UB_BYTES_PER_ELEMENT = 2 * (1 + 8 + 8) + 2 + 4 + 2 * 2 + 1
HALVES_PER_REPEAT = 128
ONE_IN_BOTH_HALVES = 0x3C003C00  # 1.0 as a float16, twice


def masked_select(x: Any, mask: Any, unit: str = "aicpu", cores: int | None = None) -> NDArray[Any]:
    """`x[mask]`, after broadcasting the two against each other. `unit` is "aicpu" or "aicore"."""
    if unit not in ("aicpu", "aicore"):
        raise ValueError(tr('unit must be "aicpu" or "aicore", not {unit!r}', unit=unit))
    x, mask, shape = host.as_selection(x, mask)
    bits = x.view(f"u{x.itemsize}")
    select = on_aicpu if unit == "aicpu" else on_aicore
    selected: NDArray[Any] = select(bits, mask, shape, cores).view(x.dtype)
    return selected


def any_length_up_to_all(x_shape: Any, mask_shape: Any) -> aicpu.Shape:
    size = math.prod(np.broadcast_shapes(x_shape, mask_shape))
    return aicpu.Shape([aicpu.UNKNOWN_DIM], ranges=[(0, size)])


MASKED_SELECT = aicpu.Prototype(
    "MaskedSelect", {"x": None, "mask": bool}, {"y": "x"}, any_length_up_to_all
)


def on_aicpu(x: Any, mask: Any, shape: tuple[int, ...], cores: Any) -> NDArray[Any]:
    chip, fewer = current_settings().chip, nullcontext()
    if cores is not None:
        cores = whole_number("cores", cores, 1, chip.aicpu_cores)
        fewer = asc.simulate(replace(chip, aicpu_cores=cores))  # type: ignore[assignment]
    with fewer, host.step_budget(math.prod(shape)):
        selected: NDArray[Any] = masked_select_cpu_kernel(x, mask)[0]
    return selected


@aicpu.register_cpu_kernel(MASKED_SELECT)
def masked_select_cpu_kernel(ctx: aicpu.Context) -> aicpu.Status:
    shape = np.broadcast_shapes(*(ctx.input(i).get_tensor_shape().get_dim_sizes() for i in (0, 1)))
    x, mask = ctx.input(0).get_data(shape), ctx.input(1).get_data(shape)
    y, n = ctx.output(0).get_data(), math.prod(shape)
    # A shard is not told its number, so cut the input into numbered pieces, and share those out.
    pieces = aicpu.shards(n, ELEMENTS_PER_PIECE, aicpu.get_cpu_num(ctx))
    counts = aicpu.vector(asc.int64, COUNTS_APART * len(pieces))

    def count_pieces(first: int, last: int) -> None:
        for piece in range(first, last):
            start, end = pieces[piece]
            counts[COUNTS_APART * piece] = aicpu.count(mask + start, end - start, wide=True)

    def copy_pieces(first: int, last: int) -> None:
        for piece in range(first, last):
            start, end = pieces[piece]
            aicpu.compress(y + offsets[piece], x + start, mask + start, end - start, wide=True)

    aicpu.parallel_for(ctx, len(pieces), 1, count_pieces)
    offsets: list[Any] = [0]
    for piece in range(len(pieces)):
        offsets.append(offsets[-1] + counts[COUNTS_APART * piece])
    aicpu.parallel_for(ctx, len(pieces), 1, copy_pieces)
    ctx.output(0).get_tensor_shape().set_dim_sizes([offsets[-1]])
    return aicpu.Status.OK


def on_aicore(x: Any, mask: Any, shape: tuple[int, ...], cores: Any) -> NDArray[Any]:
    """The vector unit wants neighbouring elements, so here the inputs are broadcast first."""
    x, mask = (np.ravel(np.broadcast_to(array, shape)) for array in (x, mask))
    blocks, n = host.choose_cores(cores, x.size // ELEMENTS_PER_CORE), x.size
    share = round_up(asc.ceildiv(max(n, 1), blocks), HALVES_PER_REPEAT)
    tile = min(share, max(host.largest_tile(UB_BYTES_PER_ELEMENT), HALVES_PER_REPEAT))
    y, counts, total = asc.empty(n, x.dtype), asc.empty(blocks, asc.int64), np.zeros(1, np.int64)
    if n:
        with host.tile_budget(n, tile, blocks, rounds=2):
            masked_select_kernel[blocks](x, mask, y, counts, total, n, share, tile)
    return np.array(y[: total[0]])


@asc.jit
def masked_select_kernel(
    x: Any, mask: Any, y: Any, counts: Any, total: Any, n: int, share: int, tile: int
) -> None:
    x_gm, mask_gm, y_gm = in_gm(x), in_gm(mask), in_gm(y)
    me, blocks, size = asc.get_block_idx(), asc.get_block_num(), x.dtype.sizeof()
    last = min((me + 1) * share, n)
    tiles = [(start, min(tile, last - start)) for start in range(me * share, last, tile)]
    pipe = asc.TPipe()
    maskq, inq = input_queue(pipe, asc.uint8, tile), input_queue(pipe, x.dtype, tile)
    outq, all_counts = output_queue(pipe, x.dtype, tile), scratch(pipe, asc.int64, blocks)
    flags, doubled = scratch(pipe, asc.float16, tile), scratch(pipe, asc.int32, tile)
    wide_in, wide_out = scratch(pipe, asc.float16, tile), scratch(pipe, asc.float16, tile)
    keep = scratch(pipe, asc.uint8, tile // 4)
    keep16, keep32 = keep.reinterpret_cast(asc.uint16), keep.reinterpret_cast(asc.uint32)
    no_rounding, once = asc.RoundMode.CAST_NONE, asc.GatherMaskParams()

    def load_bits(start: int, count: int, each: int) -> None:
        """`each` bits in `keep` for every element. Only floats can be compared on every chip."""
        mask_bytes, halves = copy_in(maskq, mask_gm[start:], count), flags
        asc.cast(flags, mask_bytes, no_rounding, count)
        maskq.free_tensor(mask_bytes)
        if each == 2:
            asc.mins(flags, flags, 1, count)
            asc.cast(doubled, flags, asc.RoundMode.CAST_RINT, count)
            asc.muls(doubled, doubled, ONE_IN_BOTH_HALVES, count)
            halves = doubled.reinterpret_cast(asc.float16)
        asc.compare_scalar(
            keep, halves, 0, asc.CMPMODE.NE, round_up(each * count, HALVES_PER_REPEAT)
        )

    def pack(dst: asc.LocalTensor, src: asc.LocalTensor, count: int) -> Any:
        """GatherMask takes 16 and 32 bits, so bytes are widened, and 64 bits go as two halves."""
        if size == 1:
            asc.cast(wide_in, src, no_rounding, count)
            kept = asc.gather_mask(wide_out, wide_in, keep16, True, count, once)
            asc.cast(dst, wide_out, asc.RoundMode.CAST_RINT, kept)
            return kept
        if size == 8:
            dst, src = dst.reinterpret_cast(asc.uint32), src.reinterpret_cast(asc.uint32)
            return asc.gather_mask(dst, src, keep32, True, 2 * count, once) >> 1
        return asc.gather_mask(dst, src, keep16 if size == 2 else keep32, True, count, once)

    offset = asc.number(0, asc.int64)
    if blocks > 1:
        mine = asc.number(0, asc.int64)
        for start, count in tiles:
            load_bits(start, count, 1)
            mine += asc.gather_mask(wide_out, flags, keep16, True, count, once)
        # By a copy, which writes only these 8 B and goes past the scalar cache.
        all_counts.set_value(0, mine)
        drain()
        copy(in_gm(counts + me), all_counts, 1)
        asc.sync_all()
        copy(all_counts, in_gm(counts), blocks)
        drain()
        for earlier in range(me):
            offset += all_counts.get_value(earlier)

    for start, count in tiles:
        load_bits(start, count, 2 if size == 8 else 1)
        values, packed = copy_in(inq, x_gm[start:], count), outq.alloc_tensor(x.dtype)
        kept = pack(packed, values, count)
        inq.free_tensor(values)
        copy_out(outq, y_gm[offset:], packed, kept)
        offset += kept
    if me == blocks - 1:
        in_gm(total).set_value(0, offset)
