"""One `static_ub` is one array, however often it runs."""

import pytest

import ascend_sim as asc
from tests.support.snippets import blocks, threads

either = pytest.mark.parametrize("start", [blocks, threads])


def run(start, snippet):
    return start(snippet.replace("ARRAY", "asc.static_ub(asc.int32, 8)"))


@either
@pytest.mark.parametrize(
    "snippet",
    [
        "p, q = [ARRAY for _ in range(2)]",
        "p, q = (ARRAY for _ in range(2))",
        "ps = {k: ARRAY for k in 'pq'}",
        "ps = [ARRAY + 1 for _ in range(2)]",
        "ps = [] | for _ in range(2): ps.append(ARRAY)",
        "ps = [] | for _ in range(2): p = ARRAY; ps.append(p)",
        "ps = [] | for _ in range(2): ps += [ARRAY]",
        "ps = {} | for k in 'pq': ps[k] = ARRAY",
        "def make(): return ARRAY | ps = [make() for _ in range(2)]",
    ],
)
def test_a_loop_cannot_make_several(start, snippet):
    with pytest.raises(asc.KernelError, match="the same array each time") as caught:
        run(start, snippet)
    assert caught.value.kind == "operand"


@either
def test_two_names_from_one_helper_get_a_warning(start):
    (warning,) = run(start, "def make(): return ARRAY | p, q = make(), make()").warnings
    assert warning.kind == "same-array" and "`p` and `q`" in warning.problem


@either
@pytest.mark.parametrize(
    "snippet",
    [
        "for _ in range(3): p = ARRAY",
        "p, q = ARRAY, ARRAY",
        "ps = [ARRAY, ARRAY]",
        "ps = [ARRAY for _ in range(1)]",
        "def work(): p = ARRAY | work() | work()",
        "def table(): return ARRAY | def other(): q = table() | p = table() | other()",
    ],
)
def test_coming_by_again_for_the_same_array_is_fine(start, snippet):
    assert not run(start, snippet).warnings
