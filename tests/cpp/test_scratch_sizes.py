"""The sizes that `tiling_api.h` gives are enough for the simulator's routines."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp

X = np.random.default_rng(0).uniform(0.5, 2, 8 * 72)
V = X[0]
# The first result of each, in the project's order.
EXPECTED = [
    1 / (1 + math.exp(-V)),
    math.erf(V),
    math.log2(V),
    V * (1 + math.erf(V / math.sqrt(2))) / 2,
    V * V,
    X.sum(),
    V,
    X[::72].max(),
]


@cache
def routines():
    return cpp.Operator(Path(__file__).with_name("operator_projects") / "Routines")


@pytest.mark.parametrize("chip", ["A2", "950"])
@pytest.mark.parametrize("least", [True, False])
@pytest.mark.parametrize(("dtype", "count"), [(np.float32, 8), (np.float16, 7)])
def test_each_routine_works_in_the_space_that_its_helper_gives(chip, least, dtype, count):
    op, x = routines(), X.astype(dtype)
    with asc.simulate(chip=chip):
        firsts = [op(x, routine=each, least=least)[0] for each in range(count)]
    np.testing.assert_allclose(firsts, EXPECTED[:count], rtol=5e-3)
