"""The stable bitonic sort of one tile, from lesson 07."""

from types import SimpleNamespace

import ascend_sim as asc
from ascend_sim.course.helpers.buffers import scratch

LT, EQ = asc.CMPMODE.LT, asc.CMPMODE.EQ
TENSORS, NUMBER = asc.SelMode.VSEL_TENSOR_TENSOR_MODE, asc.SelMode.VSEL_TENSOR_SCALAR_MODE
LARGEST = 2**63 - 1


def stages(size: int) -> list[int]:
    """For each stage, the number to XOR with a lane to find its partner."""
    flips, run = [], 2
    while run <= size:
        flips.append(run - 1)  # mirror
        flips += [run >> k for k in range(2, run.bit_length())]  # then halve, down to 1
        run *= 2
    return flips


def sort_space(pipe: asc.TPipe, size: int) -> SimpleNamespace:
    """The scratch tensors for sorting `size` lanes: a power of two, and at least 64."""
    w = SimpleNamespace(size=size, their_keys=scratch(pipe, asc.int64, size))
    w.lane, w.partner, w.offsets, w.their_order = (scratch(pipe, asc.int32, size) for _ in range(4))
    w.upper, w.less, w.tied, w.earlier = (scratch(pipe, asc.uint8, size // 8) for _ in range(4))
    asc.create_vec_index(w.lane, 0, size)
    return w


def find_partners(flip: int, w: SimpleNamespace) -> None:
    """partner = lane ^ flip, and upper = partner < lane."""
    asc.duplicate(w.partner, flip, w.size)
    asc.bitwise_xor(w.partner, w.partner, w.lane, w.size)
    asc.compare(w.upper, w.partner, w.lane, LT, w.size)


def fetch(theirs: asc.LocalTensor, mine: asc.LocalTensor, w: SimpleNamespace) -> None:
    """theirs = mine[partner]."""
    asc.muls(w.offsets, w.partner, mine.dtype.sizeof(), w.size)
    asc.gather(theirs, mine, w.offsets.reinterpret_cast(asc.uint32), 0, w.size)


def exchange(keys: asc.LocalTensor, order: asc.LocalTensor, w: SimpleNamespace) -> None:
    """Put each pair of lanes in order. Of two equal keys, the earlier position comes first."""
    fetch(w.their_keys, keys, w)
    fetch(w.their_order, order, w)
    asc.compare(w.less, keys, w.their_keys, LT, w.size)
    asc.compare(w.tied, keys, w.their_keys, EQ, w.size)
    asc.compare(w.earlier, order, w.their_order, LT, w.size)
    asc.bitwise_and(w.tied, w.tied, w.earlier, w.size // 8)
    asc.bitwise_or(w.less, w.less, w.tied, w.size // 8)  # less | (tied & earlier)
    asc.bitwise_xor(w.less, w.less, w.upper, w.size // 8)  # now 1 means "keep mine"
    asc.select(keys, w.less, keys, w.their_keys, TENSORS, w.size)
    asc.select(order, w.less, order, w.their_order, TENSORS, w.size)


def pad(keys: asc.LocalTensor, count: int, w: SimpleNamespace) -> None:
    """Fill the lanes from `count` onwards with the largest int64."""
    asc.compare_scalar(w.less, w.lane, count, LT, w.size)
    asc.select(keys, w.less, keys, LARGEST, NUMBER, w.size)


def sort_tile(
    keys: asc.LocalTensor, order: asc.LocalTensor, count: int, w: SimpleNamespace
) -> None:
    """Sort `count` int64 keys in place, and write their old positions to the int32 `order`.

    Both tensors have `w.size` lanes, and `w` comes from `sort_space`.
    """
    pad(keys, count, w)
    asc.create_vec_index(order, 0, w.size)
    for flip in stages(w.size):
        find_partners(flip, w)
        exchange(keys, order, w)
