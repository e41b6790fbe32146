import numpy as np
import pytest

import ascend_sim as asc


@pytest.mark.parametrize(
    ("slip", "cure"),
    [
        (lambda x: asc.GlobalTensor(x), "t.set_global_buffer(address, n)"),
        (lambda x: asc.GlobalTensor.set_global_buffer(x, 8), "t = asc.GlobalTensor()"),
        (lambda x: asc.uint64(1), "asc.number(1, asc.uint64)"),
        (lambda x: asc.subs, "asc.adds with its negative"),
        (lambda x: x.size, "only an address"),
    ],
)
def test_a_guess_at_the_language_gets_its_cure(slip, cure):
    with pytest.raises((TypeError, AttributeError)) as caught:
        asc.jit(slip)[1](np.zeros(8, np.int32))
    assert cure in " ".join([str(caught.value), *caught.value.__notes__])
