"""Tensors may share bytes of UB. Reading one after another has overwritten it is a warning."""

import pytest

from tests.support.snippets import blocks

PAIR = "a = placed(asc.int32, 0, 16) | c = placed(asc.int32, {}, 16) | "
SAME, HALF = PAIR.format(0), PAIR.format(32)
OVER_TBUF = "a = scratch(asc.TPipe(), asc.int32, 16) | c = placed(asc.int32, 0, 16) | "
FILL_A, FILL_C = "asc.duplicate(a, 1, 16) | ", "asc.duplicate(c, 2, 16) | "
STORE_A, STORE_C = (f"drain() | asc.data_copy(Y, {name}, 16) | drain() | " for name in "ac")


@pytest.mark.parametrize(
    "snippet",
    [
        *(layout + FILL_A + FILL_C + STORE_A for layout in (SAME, HALF, OVER_TBUF)),
        SAME + FILL_A + STORE_A + FILL_C + STORE_C + STORE_A,
        SAME + FILL_A + FILL_C + "asc.adds(a, a, 1, 16)",
        SAME + FILL_A + "drain() | asc.data_copy(c, X, 8) | " + STORE_A,
        SAME + "a.set_value(1, 1) | c.set_value(1, 2) | a.get_value(1)",
        SAME + "def f(a, c): a[0] = 1; c[0] = 2; a[0] | asc.vf_call(asc.simt_vf(f), 1, a, c)",
    ],
)
def test_a_read_after_the_other_has_written(snippet):
    (warning,) = blocks(snippet).warnings
    assert warning.kind == "overwritten"
    assert "reads `a` after a write to `c`" in warning.problem
    assert [part for part, _ in warning.lines] == ["overwrites it", "reads it"]


@pytest.mark.parametrize(
    "snippet",
    [
        PAIR.format(64) + FILL_A + FILL_C + STORE_A,
        *(layout + (FILL_A + STORE_A + FILL_C + STORE_C) * 2 for layout in (SAME, OVER_TBUF)),
        SAME + FILL_A + STORE_C,
        SAME + FILL_A + "asc.adds(c, c, 1, 16) | " + STORE_A,
        HALF + FILL_A + FILL_C + "drain() | asc.data_copy(Y, a, 8)",
        SAME + FILL_A + "asc.duplicate(a.reinterpret_cast(asc.float32), 0, 16) | " + STORE_A,
    ],
)
def test_reuse_in_turn_and_views_of_the_same_data_are_fine(snippet):
    assert not blocks(snippet).warnings
