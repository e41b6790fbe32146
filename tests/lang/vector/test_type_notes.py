"""`help` lists the types that a call really takes and refuses on each chip."""

import re

import pytest

import ascend_sim as asc
from tests.support.kernel_parts import placed

LABELS = {
    "950": "The 950",
    "910B": "The A2, the 910B and the A3",
    "A3": "The A2, the 910B and the A3",
    "310B": "The 310B",
}
INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]


def is_refused(name, type_name, chip):
    @asc.jit
    def kernel():
        dst, src = (placed(getattr(asc, type_name), start, 32) for start in (0, 256))
        getattr(asc, name)(dst, src, src if name.startswith("bitwise") else 1, 32)

    try:
        with asc.simulate(chip=chip):
            kernel[1]()
    except asc.KernelError as error:
        assert error.kind == "unsupported"
        return True
    return False


@pytest.mark.parametrize("chip", LABELS)
@pytest.mark.parametrize("name", ["ands", "adds", "muls", "shift_left", "bitwise_xor"])
def test_help_names_the_integer_types_that_a_launch_refuses(name, chip):
    text = " ".join(getattr(asc, name).__doc__.split())
    note = re.search(rf"{LABELS[chip]}: (?:takes (.*?)\. Refuses (.*?)|no such call)\.", text)
    taken, refused = (note[1].split(", "), note[2].split(", ")) if note[1] else ([], INTEGERS)
    for type_name in INTEGERS:
        assert (
            (type_name in refused) == (type_name not in taken) == is_refused(name, type_name, chip)
        )
