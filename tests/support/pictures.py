"""Runs of every shape to draw, and ways to read what a picture holds."""

import re
from functools import cache

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.ops import hashing as hash_ops


def bound(address, n):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address, n)
    return tensor


@asc.jit
def tiled(x, y, tiles, tile, buffers, bug):
    first = asc.get_block_idx() * tiles * tile
    x_gm, y_gm = bound(x + first, tiles * tile), bound(y + first, tiles * tile)
    pipe = asc.TPipe()
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    scratch = asc.TBuf()
    pipe.init_buffer(inq, buffers, tile * 8)
    pipe.init_buffer(outq, buffers, tile * 8)
    pipe.init_buffer(scratch, tile * 8)
    tmp = scratch.get(asc.int64)
    for i in range(tiles):
        a = inq.alloc_tensor(asc.int64)
        asc.data_copy(a, x_gm[i * tile :], tile)
        if bug != "race" or i < 2 or asc.get_block_idx() < asc.get_block_num() - 1:
            inq.enque(a)
            a = inq.deque(asc.int64)
        b = outq.alloc_tensor(asc.int64)
        asc.shift_right(tmp, a, 33, tile)
        asc.bitwise_xor(b, a, tmp, tile)
        asc.muls(b, b, 77, tile)  # 乘以 $77^$
        outq.enque(b)
        if bug != "leak":
            inq.free_tensor(a)
        b = outq.deque(asc.int64)
        asc.data_copy(y_gm[i * tile :], b, tile)
        outq.free_tensor(b)


@asc.jit
def scalar(x, y, n):
    x_gm, y_gm = bound(x, n), bound(y, n)
    for i in range(n):
        key = x_gm.get_value(i)
        key = (key ^ (key >> 33)) * 77
        y_gm.set_value(i, key % 1000)


@asc.jit
def nothing():
    pass


@asc.jit
def by_hand(x):
    输入 = asc.LocalTensor(asc.int64, asc.TPosition.VECIN, 4096, 512)
    alias = asc.LocalTensor(asc.int64, asc.TPosition.VECCALC, 6144, 512)
    asc.data_copy(输入, bound(x, 512), 512)
    asc.set_flag(asc.HardEvent.MTE2_V, 0)
    asc.wait_flag(asc.HardEvent.MTE2_V, 0)
    asc.adds(输入, 输入, 1, 512)
    asc.duplicate(alias, 0, 512)
    输入.get_value(0)


@asc.jit
def crowded():
    pipe = asc.TPipe()
    buffers = [asc.TBuf() for _ in range(64)]
    for index, buffer in enumerate(buffers):
        pipe.init_buffer(buffer, 32 + 96 * index)
        asc.duplicate(buffer.get(asc.int32), 0, 8)


@asc.jit
def uneven(x, absent):
    for i in range(asc.get_block_idx() * 8):
        bound(x, 512).get_value(i)
    if asc.get_block_idx() != absent:
        asc.sync_all()


def launch_tiled(tiles=6, tile=2048, buffers=2, blocks=1, bug=None):
    x = np.arange(blocks * tiles * tile)
    return tiled[blocks](x, np.zeros_like(x), tiles, tile, buffers, bug)


def failure(launch, *arguments, **keywords):
    with pytest.raises(asc.KernelError) as caught:
        launch(*arguments, **keywords)
    return caught.value


def lenient():
    with asc.simulate(strict=False):
        return launch_tiled(bug="race")


def hashed(n, tile, blocks):
    keys, out = np.arange(n), asc.empty(n, asc.int32)
    return hash_ops.hash_kernel[blocks](keys, out, n, tile, 1000, 7)


LAUNCHES = {
    "single": lambda: launch_tiled(buffers=1),
    "double": launch_tiled,
    "small tiles": lambda: launch_tiled(tiles=700, tile=32),
    "hash": lambda: hashed(16_384, 4096, 1),
    "64 blocks": lambda: hashed(100_000, 512, 64),
    "rounds": lambda: launch_tiled(tiles=2, tile=256, blocks=150),
    "4096 blocks": lambda: nothing[4096](),
    "scalar": lambda: scalar[1](np.arange(512), np.zeros(512, np.int64), 512),
    "empty": lambda: nothing[1](),
    "by hand": lambda: by_hand[1](np.arange(512)),
    "64 buffers": lambda: crowded[1](),
    "barrier": lambda: uneven[8](np.arange(512), -1),
    "deadlock": lambda: failure(uneven[8], np.arange(512), 3),
    "overflow": lambda: failure(launch_tiled, tile=8192),
    "race": lambda: failure(launch_tiled, blocks=3, bug="race"),
    "leak": lambda: failure(launch_tiled, bug="leak"),
    "lenient": lenient,
}


@cache
def subject(name):
    return LAUNCHES[name]()


def run_of(name):
    return getattr(subject(name), "run", subject(name))


def words(picture):
    texts = [*picture.texts, *(text for axes in picture.axes for text in axes.texts)]
    return "\n".join(text.get_text() for text in texts)


def read_numbers(picture, labels):
    """As a reader would, with the list of long numbers at the foot of the picture."""
    meanings = dict(re.findall(r"\b([A-Z]+) = (-?\d+)", words(picture)))
    meanings |= {"max": 2**63 - 1, "min": -(2**63)}
    return [int(meanings.get(label, label)) for label in labels]


def rectangles(axes, gid):
    """Left, right, top and bottom of each rectangle drawn under this name."""
    found = [c for c in axes.collections if c.get_gid() == gid]
    corners = [path.vertices for collection in found for path in collection.get_paths()]
    return np.array([(c[0, 0], c[2, 0], c[0, 1], c[2, 1]) for c in corners]).reshape(-1, 4)


def assert_nothing_is_clipped(picture):
    assert picture.png().startswith(b"\x89PNG")
    drawn, (width, height) = picture.get_tightbbox(), picture.get_size_inches()
    assert drawn.x0 >= 0 and drawn.x1 <= width and drawn.y0 >= 0 and drawn.y1 <= height
