"""Allocations that are padded to 32 B, as those of an operator and of aclrtMalloc are."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.machine.memory import copy_into, padded_copy, padded_empty, unwritten_ranges
from tests.support.kernel_parts import gm

N, ROUNDED = 13, 16


@asc.jit
def move(x, y, loaded, stored, size=None, summed=0):
    local = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, 64)
    asc.data_copy(local, gm(x, size), loaded)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    if summed:
        asc.reduce_sum(local, local, local[32:], summed)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(gm(y, size), local, stored)


@pytest.fixture
def x():
    return padded_copy(np.arange(N, dtype=np.float32))


@pytest.mark.parametrize("size", [None, N, ROUNDED])
def test_a_rounded_up_copy_is_legal(x, size):
    y = padded_empty((N,), np.float32)
    run = move[1](x, y, ROUNDED, ROUNDED, size)
    assert y.tolist() == list(range(N))
    assert not run.warnings and not unwritten_ranges(y)


@pytest.mark.parametrize(("loaded", "stored", "size"), [(24, 8, None), (16, 24, None), (16, 8, 12)])
def test_going_further_is_out_of_bounds(x, loaded, stored, size):
    with pytest.raises(asc.KernelError) as caught:
        move[1](x, padded_empty((N,), np.float32), loaded, stored, size)
    assert caught.value.kind == "bounds"


@pytest.mark.parametrize(("length", "summed"), [(ROUNDED, 0), (1, ROUNDED)])
def test_the_padding_may_not_reach_a_result(x, length, summed):
    with pytest.raises(asc.KernelError, match="padding after the last element of `x`") as caught:
        move[1](x, padded_empty((length,), np.float32), ROUNDED, max(length, 8), None, summed)
    assert caught.value.kind == "uninitialised"


def test_junk_may_be_stored_in_a_workspace(x):
    workspace = padded_empty((32,), np.float32, is_workspace=True)
    assert not move[1](x, workspace, ROUNDED, ROUNDED).findings


def test_a_copy_keeps_what_nobody_has_written():
    source, target = asc.empty(N, np.int32), asc.empty(2 * N, np.int32)
    source[:5] = 1
    copy_into(target[N:], padded_copy(source))
    assert unwritten_ranges(target) == [(0, 4 * N), (4 * (N + 5), 8 * N)]
