"""The inclusive scan of one tile, from lesson 08."""

from types import SimpleNamespace

import ascend_sim as asc
from ascend_sim.course.helpers.buffers import scratch
from ascend_sim.machine.scalars import Scalar


def scan_space(pipe: asc.TPipe, tile: int) -> SimpleNamespace:
    """The scratch tensors for scanning up to `tile` int32 values."""
    w = SimpleNamespace(tile=tile, padded=scratch(pipe, asc.int32, 2 * tile))
    w.shifted, offsets = scratch(pipe, asc.int32, tile), scratch(pipe, asc.int32, tile)
    asc.duplicate(w.padded, 0, tile)  # a margin of zeros ...
    w.sums = w.padded[tile:]  # ... in front of the sums
    asc.create_vec_index(offsets, 0, tile)
    asc.muls(offsets, offsets, 4, tile)
    w.offsets = offsets.reinterpret_cast(asc.uint32)
    return w


def add_shifted(shift: int, count: int, w: SimpleNamespace) -> None:
    """Add to each sum the one that is `shift` lanes to its left."""
    asc.gather(w.shifted, w.padded, w.offsets, (w.tile - shift) * 4, count)
    asc.add(w.sums, w.sums, w.shifted, count)


def scan_tile(
    dst: asc.LocalTensor, src: asc.LocalTensor, carry: int | Scalar, count: int, w: SimpleNamespace
) -> None:
    """dst = carry + np.cumsum(src), on `count` int32 values. `w` comes from `scan_space`."""
    asc.adds(w.sums, src, 0, count)  # a copy, of any length
    for step in range((count - 1).bit_length()):
        add_shifted(2**step, count, w)
    asc.adds(dst, w.sums, carry, count)
