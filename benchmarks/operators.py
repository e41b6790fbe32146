"""How long the simulator takes over each library operator.

    python -m benchmarks.operators

The seconds are wall-clock times, with the sanitizer on and the timing replay included.
"""

import time
from collections.abc import Callable

import numpy as np

import ascend_sim as asc
from ascend_sim import ops

IDS, ROWS, WIDTH = 65_536, 10_000, 32


def main() -> None:
    ids = np.random.default_rng(0).zipf(1.2, IDS) % ROWS
    table, grads = np.ones((ROWS, WIDTH), np.float32), np.ones((IDS, WIDTH), np.float32)
    calls: dict[str, Callable[[], object]] = {
        "hash_bucket": lambda: ops.hash_bucket(ids, 1024),
        "sort": lambda: ops.sort(ids),
        "cumsum": lambda: ops.cumsum(ids),
        "unique": lambda: ops.unique(ids),
        "embedding_lookup": lambda: ops.embedding_lookup(table, ids),
        "sparse_update": lambda: ops.sparse_update(table, ids, grads, 0.1),
    }
    for name, call in calls.items():
        began = time.perf_counter()
        with asc.simulate() as sim:
            call()
        modelled_us = sim.duration_us
        seconds = time.perf_counter() - began
        print(f"{name:<18}{seconds:6.2f} s to simulate {modelled_us:8.1f} µs modelled")


if __name__ == "__main__":
    main()
