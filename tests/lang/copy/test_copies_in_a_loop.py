"""A copy that a loop repeats reuses its plan, and is checked as closely as the first one."""

import numpy as np
import pytest

import ascend_sim as asc

TILE = 16


@asc.jit
def pass_through(x, y, starts, slip=None):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y, 3 * TILE if slip == "short tensor" else None)
    pipe, queue = asc.TPipe(), asc.TQueBind(asc.TPosition.VECIN, asc.TPosition.VECOUT, 1)
    pipe.init_buffer(queue, 1, TILE * 4)
    for number, start in enumerate(starts):
        slips = slip if number == len(starts) - 1 else None
        tile = queue.alloc_tensor(asc.int32)
        if slips == "scalar store":
            x_gm.set_value(start, 5)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        if slips != "no load":
            asc.data_copy(tile, x_gm[start:], TILE)
        if slips != "no hand-over":
            queue.enque(tile)
            tile = queue.deque(asc.int32)
        if slips == "freed":
            queue.free_tensor(tile)
        if slips == "atomic":
            asc.set_atomic_add(asc.int32)
        asc.data_copy(y_gm[start:], tile, TILE)
        asc.set_atomic_none()
        queue.free_tensor(tile)


STARTS = range(0, 4 * TILE, TILE)


def ones():
    return np.ones(4 * TILE, np.int32)


def test_each_round_copies_its_own_tile():
    x, y = np.arange(4 * TILE, dtype=np.int32), asc.empty(4 * TILE, asc.int32)
    run = pass_through[1](x, y, STARTS)
    stores = [span for i in run.trace for span in i.writes if span.region.name == "y"]
    assert [(s.start, s.stop) for s in stores] == [(4 * at, 4 * (at + TILE)) for at in STARTS]
    assert y.tolist() == x.tolist()


@pytest.mark.parametrize(
    ("starts", "slip", "kind"),
    [
        ([0, 16, 56], None, "bounds"),
        ([0, 16, -16], None, "bounds"),
        (STARTS, "short tensor", "bounds"),
        (STARTS, "no load", "uninitialised"),
        (STARTS, "no hand-over", "race"),
        (STARTS, "freed", "queue"),
        (STARTS, "scalar store", "coherence"),
    ],
)
def test_a_fault_in_the_last_round_is_found(starts, slip, kind):
    with pytest.raises(asc.KernelError) as caught:
        pass_through[1](ones(), ones(), starts, slip)
    assert caught.value.kind == kind


def test_unwritten_input_in_the_last_round_is_found():
    x = asc.empty(4 * TILE, asc.int32)
    x[: 3 * TILE] = 1
    with pytest.raises(asc.KernelError, match="uninitialised"):
        pass_through[1](x, ones(), STARTS)


def test_an_atomic_mode_in_the_last_round_takes_effect():
    y = ones()
    pass_through[1](ones(), y, STARTS, "atomic")
    assert y.tolist() == [1] * 3 * TILE + [2] * TILE
