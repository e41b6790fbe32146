"""The manual's advice on event ids, buffers and workspaces."""

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.kernel_parts import E, diagnosis, gm, placed, scratch


def warnings_of(body, *args, blocks=1):
    return [(warning.kind, warning.problem) for warning in asc.jit(body)[blocks](*args).warnings]


def use(event, number):
    asc.set_flag(event, number)
    asc.wait_flag(event, number)


@pytest.mark.parametrize("number", range(8))
def test_the_last_two_event_ids_are_discouraged(number):
    kinds = [kind for kind, _ in warnings_of(lambda: use(E.V_S, number))]
    assert kinds == ["discouraged"] * (number >= 6)


@pytest.mark.parametrize("event", [E.V_S, E.S_V])
def test_ids_from_a_pipe_are_fine_for_their_own_event(event):
    def kernel():
        pipe = asc.TPipe()
        ids = [pipe.alloc_event_id(E.V_S) for _ in range(7)]
        for number in (*ids, pipe.fetch_event_id(E.V_S)):
            use(event, number)
        for number in ids:
            pipe.release_event_id(number, E.V_S)

    assert len(warnings_of(kernel)) == (event is not E.V_S)


def buffer_of(size):
    buf = asc.TBuf()
    asc.TPipe().init_buffer(buf, size)
    return buf


@pytest.mark.parametrize(
    ("body", "phrase"),
    [
        (lambda: asc.TPipe().release_event_id(0, E.V_S), "not held"),
        (lambda: scratch(asc.TPipe(), asc.int32, 0), "0 B"),
        (lambda: buffer_of(64).get(asc.int32, 17), "up to 68"),
        (lambda: buffer_of(64).get_with_offset(9, 32, asc.int32), "up to 68"),
        (lambda: buffer_of(64).get_with_offset(1, 4, asc.int32), "not a multiple of 32"),
    ],
)
def test_what_the_manual_forbids_but_does_no_harm_yet(body, phrase):
    ((kind, problem),) = warnings_of(body)
    assert kind == "undocumented" and phrase in problem


def test_the_last_byte_of_a_buffer_may_be_asked_for():
    assert not warnings_of(lambda: buffer_of(64).get_with_offset(8, 32, asc.int32))


def meet(workspace, address, count):
    if asc.get_block_idx() < 2:
        asc.sync_all(gm(workspace), placed(asc.float32, address, count), 2)


def test_workspaces_of_any_type_are_sized_by_the_launch():
    assert not warnings_of(meet, np.zeros(32, np.float32), 0, 32, blocks=4)
    for in_gm, in_ub in ((16, 32), (32, 16)):
        ((kind, problem),) = warnings_of(meet, np.zeros(in_gm, np.float32), 0, in_ub, blocks=4)
        assert kind == "undocumented" and "64 B" in problem
    diagnosis(lambda: asc.jit(meet)[4](np.zeros(32, np.int32), 4, 32), "alignment", "")


@pytest.mark.parametrize("mode", [asc.set_atomic_max, asc.set_atomic_min])
def test_the_310b_has_only_the_atomic_copy_that_adds(mode):
    def kernel(mode):
        mode(asc.float32)
        asc.set_atomic_none()

    with asc.simulate("310B"):
        assert not warnings_of(kernel, asc.set_atomic_add)
        diagnosis(lambda: asc.jit(kernel)[1](mode), "unsupported", "", "310B has no")


@pytest.mark.parametrize("blocks, cure", [(1, "PIPE_ALL"), (2, "two launches")])
def test_the_310b_has_no_barrier_between_blocks(blocks, cure):
    with asc.simulate("310B"):
        diagnosis(asc.jit(lambda: asc.sync_all())[blocks], "unsupported", "", "310B has no", cure)


def copy_within_ub(x):
    asc.duplicate(tensor := placed(asc.int32, 0, 16), 1, 8)
    asc.data_copy(tensor[8:], tensor, 8)


def bypass_l2(x):
    gm(x).set_l2_cache_hint(asc.CacheMode.CACHE_MODE_DISABLE)


@pytest.mark.parametrize("chip", ["950", "A2", "310B"])
@pytest.mark.parametrize("body", [copy_within_ub, bypass_l2])
def test_calls_that_only_the_310bs_manual_denies(body, chip):
    with asc.simulate(chip):
        kinds = [kind for kind, _ in warnings_of(body, np.zeros(8, np.int32))]
    assert kinds == ["undocumented"] * (chip == "310B")
