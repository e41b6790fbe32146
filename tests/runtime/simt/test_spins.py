"""A wait that cannot end is a deadlock; one that can is not; an endless loop runs out of steps."""

import itertools
import types

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import simt
from tests.support.kernel_parts import diagnosis
from tests.support.thread_parts import call, global_idx, launch, zeros


def polls(ready, notes):
    while simt.volatile(ready)[0] == 0:  # <spin>
        pass


def swaps(ready, notes):
    while simt.atomic_cas(ready, 1, 1) == 0:  # <spin>
        pass


def counts(ready, notes):
    laps = 0
    while simt.volatile(ready)[0] == 0:  # <spin>
        laps += 1


def writes(ready, notes):
    while simt.volatile(ready)[0] == 0:
        notes[global_idx()] += 1


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(("blocks", "threads"), [(1, 300), (6, 50)])
@pytest.mark.parametrize("wait", [polls, swaps, counts, writes])
def test_everyone_can_wait_for_the_last_thread_to_start(wait, blocks, threads, seed):
    def work(ready, notes, done):
        simt.atomic_exch(ready, 1) if global_idx() == 299 else wait(ready, notes)
        simt.atomic_add(done, 1)

    done = zeros()
    with asc.simulate(seed=seed, max_steps=1_000_000):
        launch(work, threads, zeros(), zeros(300), done, blocks=blocks)
    assert done == 300


@pytest.mark.parametrize("wait", [polls, swaps, counts])
def test_waiting_for_nobody_is_a_deadlock(wait):
    with asc.simulate(max_steps=100_000):
        phrases = "element 0 of `ready`", "threads 0-7 of block 0", "threads of block 1"
        diagnosis(lambda: launch(wait, 8, zeros(), 0, blocks=2), "deadlock", "spin", *phrases)


def test_a_poller_is_not_blamed_while_another_thread_still_works():
    def work(ready, total):
        if simt.thread_idx():
            counts(ready, None)
        for _ in range(10_000):
            simt.atomic_add(total, 1)
        simt.atomic_exch(ready, 1)

    with asc.simulate(max_steps=50_000):
        diagnosis(lambda: launch(work, 30, zeros(), zeros()), "step-limit", "")


def test_threads_and_main_scalar_that_wait_for_each_other():
    @asc.jit
    def kernel(ready):
        if asc.get_block_idx():
            call(polls, 2, ready, None)
        while asc.atomic_add(ready, 0) == 0:  # <scalar>
            pass

    with asc.simulate(max_steps=50_000):
        diagnosis(lambda: kernel[2](zeros()), "deadlock", "scalar spin")


def test_a_block_that_waits_for_one_that_has_no_core_yet():
    def work(ready):
        last = asc.get_block_idx() == asc.get_block_num() - 1
        simt.atomic_exch(ready, 1) if last else polls(ready, None)

    launch(work, 1, zeros(), blocks=64)
    diagnosis(lambda: launch(work, 1, zeros(), blocks=65), "deadlock", "spin", "taken: block 64")


def test_a_barrier_inside_a_lock():
    def work(lock):
        while simt.atomic_cas(lock, 0, 1) != 0:  # <spin>
            pass
        simt.syncthreads()
        simt.atomic_exch(lock, 0)

    diagnosis(lambda: launch(work, 4, zeros()), "deadlock", "spin", "syncthreads: thread 0")


def test_a_barrier_that_some_threads_miss():
    def guarded(n):
        if simt.thread_idx() < n:
            simt.syncthreads()  # <wait>

    def split(n):
        if simt.thread_idx() < n:
            simt.syncthreads()  # <one>
        else:
            simt.syncthreads()  # <two>

    launch(guarded, 64, 64)
    diagnosis(lambda: launch(guarded, 64, 50), "deadlock", "wait", "threads 0-49", "threads 50-63")
    launch(split, 64, 32)
    diagnosis(lambda: launch(split, 64, 16), "deadlock", "one two", "one warp")


def test_volatile_is_advised_for_a_plain_poll_but_not_for_a_probe():
    def probe(table, slots):
        slot = 0
        while table[slot] != -1:  # <spin>
            slot = (slot + 1) % slots

    diagnosis(lambda: launch(probe, 1, zeros(), 1), "deadlock", "spin", "volatile")
    error = diagnosis(lambda: launch(probe, 1, zeros(50), 50), "deadlock", "spin", "50 elements")
    assert "capacity" in error.finding.cure and "volatile" not in error.finding.cure


def hidden_in_an_object(n):
    box = types.SimpleNamespace(laps=0)
    while box.laps < n:
        box.laps += 1
        yield


@pytest.mark.parametrize("volatile", [False, True])
@pytest.mark.parametrize(
    ("laps", "n"),
    [(range, 3000), (lambda n: itertools.repeat(0, n), 300), (hidden_in_an_object, 300)],
)
def test_a_bounded_loop_that_reads_one_element_is_no_deadlock(laps, n, volatile):
    def work(x, out):
        for _ in laps(n):
            if (simt.volatile(x) if volatile else x)[0]:
                return
        out[simt.thread_idx()] = 1

    def scenario(threads=3):
        out = zeros(threads)
        launch(work, threads, zeros(), out)
        return out.all()

    assert scenario()
    with asc.simulate(max_steps=1_000_000):
        assert asc.explore(lambda: scenario(1))


def test_threads_that_only_watch_a_flag_between_barriers_are_not_spinning():
    def work(left):
        while left[0]:
            simt.syncthreads()
            if simt.thread_idx() == 0:
                left[0] -= 1
            simt.syncthreads()

    def watch(done, total):
        while not done[0]:
            simt.syncthreads()
            if simt.thread_idx() == 0 and simt.atomic_add(total, 1) == 1200:
                done[0] = 1
            simt.syncthreads()

    left, total = np.full(1, 100, np.int32), zeros()
    launch(work, 3, left)
    launch(watch, 2, zeros(), total)
    assert (left, total) == (0, 1201)


def locked(x, i):
    while simt.atomic_cas(x, 0, 1) != 0:
        pass
    simt.dcci(x + 1)
    x[1] += 1
    simt.threadfence()
    simt.atomic_exch(x, 0)


ENDLESS = {
    "index": lambda x, i: simt.thread_idx(),
    "view": lambda x, i: x.reinterpret_cast(asc.int8),
    "volatile": lambda x, i: simt.volatile(x),
    "static": lambda x, i: asc.static_ub(asc.int32, 8),
    "dynamic": lambda x, i: asc.dynamic_ub(asc.int32),
    "load": lambda x, i: x[i % 7],
    "arithmetic": lambda x, i: asc.number(i, asc.int32) * 3 % 7,
    "store": lambda x, i: x.__setitem__(global_idx(), i),
    "ub store": lambda x, i: asc.static_ub(asc.int32, 2048).__setitem__(simt.thread_idx(), i),
    "atomic": lambda x, i: simt.atomic_add(x, 1),
    "publish": lambda x, i: (simt.threadfence(), simt.atomic_add(x, 1)),
    "barrier": lambda x, i: simt.syncthreads(),
    "fence": lambda x, i: simt.threadfence(),
    "dcci": lambda x, i: simt.dcci(),
    "lock": locked,
}


def for_ever(name, blocks, threads):
    def work(x):
        for i in itertools.count():
            ENDLESS[name](x, i)

    launch(work, threads, zeros(max(blocks * threads, 8)), blocks=blocks)


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_loop_runs_out_of_steps(name):
    with asc.simulate(max_steps=20_000):
        diagnosis(lambda: for_ever(name, 2, 8), "step-limit", "", "max_steps=None")
