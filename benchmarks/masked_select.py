"""How long `ops.masked_select` takes to simulate on 10^6 elements. Exits with 1 past the limit."""

from __future__ import annotations

import sys
import time

import numpy as np

import ascend_sim as asc
from ascend_sim import ops

N, LIMIT_SECONDS = 10**6, 10


def main() -> int:
    rng = np.random.default_rng(0)
    cases = {
        "int64, half true": (np.arange(N), rng.random(N) < 0.5),
        "int8, half true": (np.arange(N).astype(np.int8), rng.random(N) < 0.5),
        "float32, a mask of 2 broadcast": (
            rng.random((N // 2, 2), np.float32),
            np.array([True, False]),
        ),
    }
    slowest = 0.0
    for name, (x, mask) in cases.items():
        for unit in ("aicpu", "aicore"):
            start = time.perf_counter()
            with asc.simulate() as sim:
                selected = ops.masked_select(x, mask, unit)
            modelled, seconds = sim.duration_us, time.perf_counter() - start
            assert np.array_equal(selected, x[np.broadcast_to(mask, x.shape)])
            print(f"{name:<32}{unit:<8}{seconds:6.2f} s to simulate{modelled:9.1f} µs modelled")
            slowest = max(slowest, seconds)
    print(
        "met   " if slowest < LIMIT_SECONDS else "MISSED", f"under {LIMIT_SECONDS} s on each unit"
    )
    return int(slowest >= LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
