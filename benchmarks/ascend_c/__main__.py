"""How long Ascend C takes to build and to simulate, beside the same kernels in Python.

    python -m benchmarks.ascend_c

These are wall-clock times, but for the last column. Set CXX to choose the compiler.
"""

import statistics
import sys
import time
import uuid
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

import ascend_sim as asc
from ascend_sim import cpp, datasets
from ascend_sim.cpp.discovery import find_toolchain
from benchmarks.ascend_c import twins

ROUNDS, EDIT_SECONDS, TIMES_PYTHON = 9, 2, 2

# A kernel, its blocks, the number of keys, the type of its results, and its further arguments.
LAUNCHES = [
    ("hash_keys", 8, 1 << 16, asc.int32, [2048]),
    ("hash_keys", 8, 1 << 20, asc.int32, [2048]),
    ("hash_keys", 64, 1 << 20, asc.int32, [1024]),
    ("hash_keys", 1, 1 << 16, asc.int32, [4096]),
    ("hash_keys", 1, 1 << 11, asc.int32, [2048]),
    ("hash_scalar", 1, 1 << 13, asc.int32, []),
    ("copy_scalar", 1, 1 << 13, asc.int64, []),
]


def edit_to_result() -> bool:
    shell = InteractiveShell.instance()
    shell.push({"keys": datasets.random_ids(1 << 16), "out": asc.empty(1 << 16, asc.int32)})
    shell.run_cell("%load_ext ascend_sim.cpp").raise_error()
    times = []
    for _ in range(1 + ROUNDS):  # the first may include a compiler's first link
        edited = f"{twins.SOURCE.read_text('utf-8')}int edit_{uuid.uuid4().hex};"
        began = time.perf_counter()
        shell.run_cell(f"%%ascendc\n{edited}").raise_error()
        shell.run_cell("shown = repr(hash_keys[8](keys, out, keys.size, 2048))").raise_error()
        times.append(time.perf_counter() - began)
    median, worst = statistics.median(times[1:]), max(times[1:])
    print(f"Edited cell to result: {median:.2f} s, at worst {worst:.2f} s (target {EDIT_SECONDS})")
    return worst < EDIT_SECONDS


def against_twin(module: Any, name: str, blocks: int, n: int, dtype: Any, more: list[int]) -> bool:
    keys, kernels = datasets.random_ids(n), [getattr(each, name) for each in (module, twins)]
    outs, times, modelled = [asc.empty(n, dtype) for _ in kernels], [], [0.0, 0.0]
    for _ in range(ROUNDS):  # in alternation, so that the machine's load reaches both alike
        for side, kernel in enumerate(kernels):
            began = time.perf_counter()
            modelled[side] = kernel[blocks](keys, outs[side], n, *more).duration_us
            times.append(time.perf_counter() - began)
    assert np.array_equal(*outs)
    native, python = statistics.median(times[::2]), statistics.median(times[1::2])
    print(
        f"{name:<12}{blocks:>7}{n:>11,}{native * 1000:>9.1f}{python * 1000:>11.1f}"
        f"{native / python:>7.2f}{modelled[0] / modelled[1]:>16.3f}"
    )
    return native <= TIMES_PYTHON * python


def main() -> int:
    print(find_toolchain().name)
    met = [edit_to_result()]
    print(
        f"\nA launch, with the sanitizer and the timing replay (target: a ratio of {TIMES_PYTHON})"
    )
    print("kernel       blocks       keys   C++ ms  Python ms  ratio  modelled ratio")
    module = cpp.load(twins.SOURCE)
    met += [against_twin(module, *launch) for launch in LAUNCHES]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
