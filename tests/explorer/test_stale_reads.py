"""A listed schedule marks every stale read, and says who has the newer value."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import simt
from ascend_sim.i18n import speaking
from tests.support.kernel_parts import E, flag, flush, gm, placed
from tests.support.languages import english_in
from tests.support.thread_parts import call, launch, zeros


def stale_steps(interleaving):
    return [repr(step) for step in interleaving.steps if step.newer]


@pytest.mark.parametrize("index", [0, 100])  # a snapshot holds only the first 64 elements
def test_a_threads_old_copy(index):
    def work(x):
        x[index]
        simt.atomic_add(x + index, 5)
        x[index]
        simt.volatile(x)[index]

    run = asc.replay(lambda: launch(work, 1, zeros(101)))
    assert stale_steps(run) == [f"t0 reads x[{index}]: 0, STALE (GM has 5)"]


def test_a_scalar_caches_old_copy():
    @asc.jit
    def kernel(x):
        gm(x).get_value(0)
        asc.atomic_add(x, 5)
        gm(x).get_value(0)

    run = asc.replay(lambda: kernel[1](zeros()))
    assert stale_steps(run) == ["b0 reads x[0]: 0, STALE (GM has 5)"]


def test_a_stale_read_follows_a_later_change_of_language():
    @asc.jit
    def kernel(x):
        gm(x).set_value(0, 7)
        call(lambda x: x[0], 1, x)

    run = asc.replay(lambda: kernel[1](zeros()))
    with speaking("zh"):
        assert stale_steps(run) == ["t0 读取 x[0]：0，已过期（b0 标量缓存中是 7）"]
    with speaking("pseudo"):
        assert english_in(f"{run!r} {run.steps}") == []


READS = {
    "reads x[0]: 0": lambda x: x[0],
    "reads x[0] (volatile): 0": lambda x: simt.volatile(x)[0],
    "atomic_max x[0]: finds 0, stores 0": lambda x: simt.atomic_max(x, 0),
}


@pytest.mark.parametrize("flushes", [False, True])
@pytest.mark.parametrize("text", READS)
def test_a_write_that_is_still_in_a_scalar_cache(text, flushes):
    @asc.jit
    def kernel(x):
        gm(x).set_value(0, 7)
        gm(x).get_value(0)  # its own copy is the newest
        if flushes:
            flush()
        flag(E.S_V)
        call(READS[text], 1, x)

    expected = [] if flushes else [f"t0 {text}, STALE (b0 scalar cache has 7)"]
    assert stale_steps(asc.replay(lambda: kernel[1](zeros()))) == expected


def test_a_nan_is_not_stale():
    assert stale_steps(asc.replay(lambda: launch(lambda x: x[0], 1, np.float32([np.nan])))) == []


@pytest.mark.parametrize("earlier_steps", [0, 60])
def test_a_broken_invariant_hides_neither_the_read_nor_its_fix(earlier_steps):
    def work(x, out):
        for step in range(earlier_steps):
            out[0] = step
        x[0]
        simt.atomic_add(x, 5)
        out[0] = x[0]

    def scenario():
        launch(work, 1, zeros(), out := zeros())
        return out[0] == 5

    text = repr(asc.explore(scenario))
    assert f"{earlier_steps + 3}  t0  reads x[0]: 0, STALE (GM has 5)\n" in text
    assert (
        "The invariant is broken: the scenario returns False\n[coherence]" in text
        and "Fix:" in text
    )


def test_a_stale_copy_is_named_after_the_steps():
    @asc.jit
    def kernel(x, out):
        gm(x).set_value(0, 7)
        flag(E.S_MTE2)
        asc.data_copy(ub := placed(asc.int32, 0, 8), gm(x), 8)
        flag(E.MTE2_MTE3)
        asc.data_copy(gm(out), ub, 8)

    def scenario():
        kernel[1](zeros(8), out := zeros(8))
        return out[0] == 7

    assert "returns False\n[coherence]" in repr(asc.replay(scenario))
