"""Insert 4,096 keys by CAS, here and in Numba's CUDA simulator. Exits with 1 under the target."""

from __future__ import annotations

import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import ascend_sim as asc

KEYS, SLOTS, BLOCKS, THREADS = 4096, 8192, 16, 256
EMPTY, MULTIPLIER = -1, 0x9E3779B1
ROUNDS, TARGET = 7, 5


@asc.simt_vf
def insert(keys: Any, table: Any, slots: Any) -> None:
    i = asc.get_block_idx() * asc.simt.block_dim() + asc.simt.thread_idx()
    key = keys[i]
    slot = (key * MULTIPLIER >> 19) & (SLOTS - 1)
    for _ in range(SLOTS):
        old = asc.simt.atomic_cas(table + slot, EMPTY, key)
        if old in (EMPTY, key):
            slots[i] = slot
            break
        slot = (slot + 1) & (SLOTS - 1)


@asc.jit
def insert_kernel(keys: Any, table: Any, slots: Any) -> None:
    asc.vf_call(insert, THREADS, keys, table, slots)


def with_numba() -> Callable[..., object]:
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    global cuda  # its simulator swaps this name in the kernel's module
    try:
        from numba import cuda
    except ImportError:
        sys.exit('This needs Numba, which the project does not: pip install -e ".[peers]"')

    @cuda.jit
    def kernel(keys: Any, table: Any, slots: Any) -> None:
        i = cuda.grid(1)
        key = keys[i]
        slot = (key * MULTIPLIER >> 19) & (SLOTS - 1)
        for _ in range(SLOTS):
            old = cuda.atomic.cas(table, slot, EMPTY, key)
            if old in (EMPTY, key):
                slots[i] = slot
                break
            slot = (slot + 1) & (SLOTS - 1)

    return kernel[BLOCKS, THREADS]


def seconds(launch: Callable[..., object], keys: np.ndarray) -> float:
    table, slots = np.full(SLOTS, EMPTY), np.zeros(KEYS, np.int64)
    start = time.perf_counter()
    launch(keys, table, slots)
    elapsed = time.perf_counter() - start
    assert (table[slots] == keys).all() and (table != EMPTY).sum() == len(set(keys))
    return elapsed


def main() -> int:
    keys = np.random.default_rng(0).integers(0, 2**31, KEYS)
    launches = {
        "Numba's CUDA simulator": with_numba(),
        "ascend-sim, checks on": insert_kernel[BLOCKS],
        "and with modelled time": lambda *arrays: insert_kernel[BLOCKS](*arrays).duration_us,
    }
    # In turns, so that a busy moment of the machine slows all alike.
    rounds = [[seconds(launch, keys) for launch in launches.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, median in zip(launches, medians, strict=True):
        print(f"{name:<24}{median:7.3f} s{medians[0] / median:7.1f} times")
    met = medians[0] >= TARGET * medians[2]
    print("met   " if met else "MISSED", f"at least {TARGET} times, with checks and timing on")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
