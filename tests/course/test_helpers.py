"""A learner cannot see the helpers' lines, so a fault in one must name a line of their own."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course.helpers import VECIN, VECOUT, gm_tensor, load, queue, scratch, store


@asc.jit
def add_one(x, y, loaded, computed):
    pipe = asc.TPipe()
    inq, outq = queue(pipe, VECIN, 1, 256), queue(pipe, VECOUT, 1, 256)
    tile, result = load(inq, gm_tensor(x), loaded), outq.alloc_tensor(asc.int32)
    asc.adds(result, tile, 1, computed)
    inq.free_tensor(tile)
    store(outq, gm_tensor(y), result, 16)


@pytest.mark.parametrize(
    ("blocks", "loaded", "computed", "kind", "call"),
    [
        (1, 17, 16, "bounds", "load("),
        (1, 16, 8, "uninitialised", "store("),
        (2, 16, 16, "race", "store("),
    ],
)
def test_a_fault_names_the_line_that_called_the_helper(blocks, loaded, computed, kind, call):
    with pytest.raises(asc.KernelError) as caught:
        add_one[blocks](np.ones(16, np.int32), np.ones(16, np.int32), loaded, computed)
    own = [site for site in caught.value.finding.sites if site.place == "test_helpers.py"]
    assert caught.value.kind == kind and any(call in site.text for site in own)


def test_tensors_from_one_generator_get_their_own_names():
    @asc.jit
    def kernel():
        pipe = asc.TPipe()
        low, high, spare = (scratch(pipe, asc.int32, 8) for _ in range(3))
        asc.duplicate(high, 0, 9)

    with pytest.raises(asc.KernelError, match="of `high`.* into `spare`"):
        kernel[1]()
