"""An exercise in C++ that only the tests have. `cpp_course.py` has its notebook."""

import numpy as np

from ascend_sim.course.checks.exercise import exercise, hints, medals
from ascend_sim.course.checks.kernels import OUTPUT, Trial, kernel_trials


@exercise("90.1", "Subtract each row's maximum", minutes=10, cpp=True)
@medals(38_000, bronze=2, silver=1.5)
@hints("Copy a row in.", "ReduceMax leaves its result in UB.", "Read it with GetValue.")
@kernel_trials()
def _below_maximum(rng):
    for rows, width, blocks in ((1, 8, 1), (64, 64, 2)):
        x = rng.integers(-99, 99, (rows, width)).astype(np.float32)
        arguments = {"x": x, "out": OUTPUT, "tiling": {"rows": rows, "width": width}}
        yield Trial(arguments, {"out": x - x.max(axis=1, keepdims=True)}, blocks)
