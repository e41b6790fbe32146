"""The host side of each SIMT kernel: make its inputs, launch it, and check against NumPy.

Where a function takes `part`, it does 1/`part` of the published blocks, each at its full size.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.testing import assert_array_equal

import ascend_sim as asc
from benchmarks.fidelity import simt_kernels as kernels
from benchmarks.fidelity.launches import require_same_bits, values


def empty(_scale: int, part: int, blocks: int, calls: int) -> asc.Run:
    seen: list[int] = []
    run = kernels.call_nothing[blocks // part](2048, calls, seen.append)
    assert_array_equal(np.bincount(seen), np.full(blocks // part * 2048, calls))
    return run


def gather(scale: int, part: int, n: int, rows: int, blocks: int, threads: int) -> asc.Run:
    n, rows = n // part // scale, rows // part // scale
    table, out = values(rows, np.float32), asc.empty(n, asc.float32)
    ids = np.random.default_rng(1).integers(0, rows, n, np.uint32)
    run = kernels.call[blocks // part](kernels.gather, threads, table, ids, out, n, rows)
    require_same_bits(out, table[ids])
    return run


def count(
    _scale: int, blocks: int, threads: int, memory: str, dtype: Any, targets: int, uses_old: bool
) -> asc.Run:
    counters, each = np.zeros(targets, dtype), blocks * threads // targets
    olds: list[Any] = []
    reported: list[Any] = []
    witness = olds.append if uses_old else None
    if memory == "GM":
        run = kernels.call[blocks](kernels.count_in_gm, threads, counters, targets, witness)
    else:
        report = reported.append if blocks == 1 else None
        run = kernels.call[blocks](kernels.count_in_ub, threads, counters, witness, report)
    assert_array_equal([int(total) for total in reported] or counters, np.full(targets, each))
    if uses_old:
        assert_array_equal(sorted(map(int, olds)), np.arange(each).repeat(targets))
    return run


def copy(scale: int, part: int, threads: int) -> asc.Run:
    n = 2**20 // part // scale
    x, y = values(n, np.float32), asc.empty(n, asc.float32)
    run = kernels.call[64 // part](kernels.copy, threads, x, y, n)
    require_same_bits(y, x)
    return run


def add(scale: int, part: int) -> asc.Run:
    n = 2**24 // part // scale
    x, y, z = values(n, np.float16), values(n, np.float16, 1), asc.empty(n, asc.float16)
    run = kernels.call[64 // part](kernels.add, 1024, x, y, z, n)
    require_same_bits(z, x + y)
    return run


def transpose(scale: int, part: int) -> asc.Run:
    height, width = 1024 // part // scale, 1024
    x, y = values(height * width, np.float32), asc.empty(height * width, asc.float32)
    run = kernels.call[64 // part](kernels.transpose, 2048, x, y, height, width)
    require_same_bits(y, x.reshape(height, width).T.ravel())
    return run


def histogram(scale: int, blocks: int) -> asc.Run:
    x, counts = values(1_000_000 // scale, np.float32), np.zeros(100, np.int32)
    run = kernels.call[blocks](kernels.histogram, 512, x, counts, x.size, 100, 0.5, 2.0)
    bins = np.minimum(((x - 0.5) * 100 / 1.5).astype(np.int32), 99)
    assert_array_equal(counts, np.bincount(bins, minlength=100))
    return run


def divide(scale: int, part: int, function: Any) -> asc.Run:
    blocks = 4096 // part // scale
    x = np.random.default_rng(0).integers(0, 2**32, blocks * 2048, np.uint32)
    y = asc.empty(x.size, asc.uint32)
    run = kernels.divide_tile[blocks](function, x, y, 2048, 7)
    require_same_bits(y, x // 7)
    return run


def floor_mod(scale: int, part: int) -> asc.Run:
    n, blocks, random = 2**26 // part // scale, 64 // part, np.random.default_rng(0)
    x = random.integers(-(10**6), 10**6, n, np.int32)
    y = random.integers(1, 1000, n, np.int32) * random.choice(np.array([-1, 1], np.int32), n)
    z = asc.empty(n, asc.int32)
    run = kernels.floor_mod_tiles[blocks](x, y, z, n // blocks, 8192, 1024)
    require_same_bits(z, x % y)
    return run
