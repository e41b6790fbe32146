"""Atomic updates are safe together only if their order cannot matter."""

from itertools import product

import pytest

import ascend_sim as asc
from tests.support.snippets import blocks

READY = "t = placed(asc.int32, 0, 8) | asc.duplicate(t, 3, 8) | drain() | "
COPY = "asc.set_atomic_{}(asc.int32); asc.data_copy(gm(y), t, 8); asc.set_atomic_none()"
THREAD = "asc.vf_call(asc.simt_vf(lambda y: [simt.atomic_{}(y, 3)] and None), 1, y)"
COPIES = {mode: COPY.format(mode) for mode in ("add", "max", "min")}
OTHERS = [
    *COPIES.items(),
    *((mode, THREAD.format(mode)) for mode in COPIES),
    ("add", "asc.atomic_add(y, 3)"),
    (
        "add to floats",
        "asc.set_atomic_add(asc.float32); asc.data_copy(gm(y.reinterpret_cast(asc.float32)), "
        "t.reinterpret_cast(asc.float32), 8); asc.set_atomic_none()",
    ),
]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(("mode", "other"), list(product(COPIES, OTHERS)))
def test_a_copy_races_with_an_update_of_another_kind(mode, other, first):
    one, two = f"if b == {first}: {COPIES[mode]} | ", f"if b == {1 - first}: {other[1]}"
    with asc.simulate(strict=False):
        findings = blocks(READY + one + two).findings
    assert [finding.kind for finding in findings] == ["race"] * (mode != other[0])
    assert all(
        "depends on their order" in f.problem and "one atomic mode" in f.cure for f in findings
    )
    assert not blocks(READY + one + "asc.sync_all() | " + two).findings


def test_a_later_mode_does_not_hide_an_earlier_one():
    both = f"if b == 0: {COPIES['add']}; drain(); {COPIES['max']} | "
    assert not blocks(READY + both).findings
    with pytest.raises(asc.KernelError, match="atomic_add on int32 and atomic_max on int32"):
        blocks(READY + both + f"if b == 1: {COPIES['max']}")
