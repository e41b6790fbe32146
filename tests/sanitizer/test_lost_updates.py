"""A race that loses an update is not given a barrier as its fix, because a barrier hides it."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.course.helpers import load_rows, row_queues, store_rows

WIDTH = 8


@asc.jit
def add_one(table, loaded, stored, atomic=False, barrier=False):
    """Each block loads two rows (each given as a digit), adds 1, and stores two rows."""
    _, inq, outq = row_queues(WIDTH)
    old = load_rows(inq, table, list(divmod(loaded, 10)), WIDTH)
    if atomic:
        asc.set_atomic_max(asc.float32)
    for k, row in enumerate(divmod(stored, 10)):
        new = outq.alloc_tensor(asc.float32)
        asc.adds(new, old[k * WIDTH :], 1, WIDTH)
        store_rows(outq, table, [row], new, WIDTH)
        if barrier:
            asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
    asc.set_atomic_none()
    inq.free_tensor(old)


def fix_for(blocks, *arguments):
    with pytest.raises(asc.KernelError) as caught:
        add_one[blocks](np.zeros((4, WIDTH), np.float32), *arguments)
    assert caught.value.kind == "race"
    return caught.value.finding.cure


def test_a_barrier_would_hide_the_race_and_still_lose_the_update():
    table = np.zeros((4, WIDTH), np.float32)
    add_one[1](table, 11, 11, False, True)
    assert table[1, 0] == 1


def test_a_repeated_index_is_sent_to_the_atomic_modes():
    fix = fix_for(1, 11, 11)
    assert "one update is lost" in fix and "set_atomic_max" in fix and "barrier" not in fix


def test_blocks_that_update_one_row_are_not_sent_to_sync_all():
    fix = fix_for(2, 12, 12)
    assert "its own part" in fix and "set_atomic_add" in fix and "sync_all" not in fix


def test_a_load_that_is_left_beside_an_atomic_copy_is_named():
    fix = fix_for(2, 12, 12, True)
    assert "Remove the load" in fix and "sync_all" not in fix


@pytest.mark.parametrize("loaded", [12, 23], ids=["loaded once", "never loaded"])
def test_two_stores_that_lose_no_update_still_get_a_barrier(loaded):
    assert "pipe_barrier" in fix_for(1, loaded, 11)
