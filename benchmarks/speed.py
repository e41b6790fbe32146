"""How fast the simulator itself runs, beside Triton's interpreter, and how that scales.

    python -m benchmarks.speed

The comparison needs the `peers` extra. These are wall-clock times, not modelled ones.
"""

from __future__ import annotations

import importlib.util
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import ascend_sim as asc
from ascend_sim import datasets

P1, P2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9
ROUNDS, TIMES_TRITON = 7, 8


@asc.jit
def mix(keys: asc.GlobalAddress, out: asc.GlobalAddress, n: int, tile: int) -> None:
    keys_gm, out_gm = asc.GlobalTensor(), asc.GlobalTensor()
    keys_gm.set_global_buffer(keys.reinterpret_cast(asc.uint64), n)
    out_gm.set_global_buffer(out, n)
    pipe = asc.TPipe()
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    scratch = asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(inq, 2, tile * 8)
    pipe.init_buffer(outq, 2, tile * 4)
    pipe.init_buffer(scratch, tile * 8)
    tmp = scratch.get(asc.uint64)
    for start in range(0, n, tile):
        h = inq.alloc_tensor(asc.uint64)
        asc.data_copy(h, keys_gm[start:], tile)
        inq.enque(h)
        h = inq.deque(asc.uint64)
        asc.muls(h, h, P1, tile)
        asc.shift_right(tmp, h, 31, tile)
        asc.bitwise_xor(h, h, tmp, tile)
        asc.muls(h, h, P2, tile)
        asc.shift_right(tmp, h, 29, tile)
        asc.bitwise_xor(h, h, tmp, tile)
        asc.ands(h, h, 1023, tile)
        result = outq.alloc_tensor(asc.int32)
        asc.cast(result, h.reinterpret_cast(asc.int64), asc.RoundMode.CAST_NONE, tile)
        outq.enque(result)
        inq.free_tensor(h)
        result = outq.deque(asc.int32)
        asc.data_copy(out_gm[start:], result, tile)
        outq.free_tensor(result)


def simulate(keys: np.ndarray, tile: int) -> np.ndarray:
    """Sanitizer on. Asking for the duration runs the timing replay."""
    out = asc.empty(keys.size, asc.int32)
    assert mix[1](keys, out, keys.size, tile).duration_us > 0
    return out


def reference(keys: np.ndarray) -> np.ndarray:
    h = keys.view(np.uint64) * P1
    h ^= h >> 31
    h *= P2
    h ^= h >> 29
    return (h & 1023).astype(np.int32)


def seconds(engine: Callable[[np.ndarray, int], np.ndarray], keys: np.ndarray, tile: int) -> float:
    began = time.perf_counter()
    out = engine(keys, tile)
    took = time.perf_counter() - began
    assert np.array_equal(out, reference(keys))
    return took


def against_triton() -> bool:
    if not importlib.util.find_spec("triton"):
        print('Triton is not installed, so there is no comparison: pip install ".[peers]"')
        return True
    from benchmarks.triton_peer import interpret

    keys, met = datasets.random_ids(1 << 20), True
    for tile in (1024, 4096):
        # In alternation, so that a change in the machine's load reaches both alike.
        rounds = [[seconds(e, keys, tile) for e in (simulate, interpret)] for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        met &= theirs / ours >= TIMES_TRITON
        print(
            f"2^20 keys, tile {tile}: ascend-sim {ours:.3f} s, Triton {theirs:.3f} s, "
            f"{theirs / ours:.1f} times as fast (target {TIMES_TRITON})"
        )
    return met


def scaling() -> bool:
    small, large = datasets.random_ids(1 << 20), datasets.random_ids(10 << 20)
    rounds = [[seconds(simulate, keys, 1024) for keys in (small, large)] for _ in range(ROUNDS)]
    short, long = map(statistics.median, zip(*rounds, strict=True))
    print(f"Ten times the keys take {long / short:.1f} times the time (target 12)")
    return long / short <= 12


def largest_input() -> str:
    simulate(datasets.random_ids(1 << 24), 1024)
    return "2^24 keys"


def endless_kernel() -> str:
    @asc.jit
    def for_ever() -> None:
        counter = asc.LocalTensor(asc.int32, asc.TPosition.VECCALC, 0, 64)
        while True:
            asc.duplicate(counter, 1, 64)

    try:
        for_ever[1]()
    except asc.KernelError as error:
        return f"An endless kernel, ending with {error.kind}"
    raise AssertionError("the kernel ended")


def footprint(job: Callable[[], str]) -> tuple[str, float, float]:
    import resource

    began = time.perf_counter()
    label = job()
    took = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return label, took, peak / (1e6 if sys.platform == "darwin" else 1e3)


def memory() -> bool:
    if sys.platform == "win32":
        print("Peak memory is not measured on Windows.")
        return True
    met = True
    for job in (largest_input, endless_kernel):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            label, took, megabytes = fresh.submit(footprint, job).result()
        met &= megabytes < 1000
        print(f"{label}: {took:.1f} s, {megabytes:.0f} MB at the peak (target 1,000)")
    return met


if __name__ == "__main__":
    # Memory first: a child's peak counts from its parent's size.
    sys.exit(not all([memory(), scaling(), against_triton()]))
