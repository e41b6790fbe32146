"""The explorer finds the classic faults of a hash table, passes their cures, and misses nothing."""

import itertools
import random

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import simt
from ascend_sim.i18n import speaking
from tests.support.kernel_parts import flush, gm
from tests.support.languages import english_in
from tests.support.thorough import quick_and_thorough
from tests.support.thread_parts import global_idx, launch, zeros

EMPTY = -1
SHAPES = pytest.mark.parametrize("across_blocks", quick_and_thorough([True], [False]))


def test_an_exploration_is_translated():
    def scenario(work):
        launch(work, 2, x := zeros())
        return x[0] == 2

    def plain(x):
        x[0] += 1

    def volatile(x):
        for _ in range(20):
            simt.volatile(x)[0] += 1

    def atomic(x):
        simt.atomic_add(x, 1)

    found = [asc.explore(lambda work=work: scenario(work)) for work in (plain, atomic)]
    found += [asc.explore(lambda: scenario(atomic), max_schedules=1)]
    found += [asc.replay(lambda: scenario(volatile)), asc.replay(lambda: scenario(atomic))]
    starts = ["This schedule fails", "Passed", "Undecided", "and 40 more steps", "invariant holds"]
    assert all(start in repr(each) for start, each in zip(starts, found, strict=True))
    with speaking("pseudo"):
        assert english_in("\n".join(map(repr, found))) == []
        for wrong in (lambda: asc.explore(3), lambda: asc.replay(lambda: scenario(plain), "t9")):
            with pytest.raises((TypeError, ValueError)) as caught:
                wrong()
            assert english_in(str(caught.value)) == []


def correct(table, key, capacity):
    for probe in range(capacity):
        slot = (key + capacity + probe) % capacity
        if simt.atomic_cas(table + slot, EMPTY, key) in (EMPTY, key):
            return slot
    return -1


def moves_on(table, key, capacity):
    for probe in range(capacity):
        slot = (key + probe) % capacity
        seen = simt.volatile(table)[slot]
        if seen == key or (seen == EMPTY and simt.atomic_cas(table + slot, EMPTY, key) == EMPTY):
            return slot
    return -1


def cas_as_a_flag(table, key, capacity):
    for probe in range(capacity):
        slot = (key + probe) % capacity
        if simt.atomic_cas(table + slot, EMPTY, key):
            return slot
    return -1


def unbounded(table, key, capacity):
    slot = key % capacity
    while simt.atomic_cas(table + slot, EMPTY, key) not in (EMPTY, key):
        slot = (slot + 1) % capacity
    return slot


def unbounded_and_counting(table, key, capacity):
    for probe in itertools.count():
        slot = (key + probe) % capacity
        if simt.atomic_cas(table + slot, EMPTY, key) in (EMPTY, key):
            return slot


def read_then_write(table, key, capacity):
    for probe in range(capacity):
        slot = (key + probe) % capacity
        if table[slot] in (EMPTY, key):
            table[slot] = key
            return slot
    return -1


def refuses_empty(table, key, capacity):
    return -1 if key == EMPTY else correct(table, key, capacity)


def inserting(insert, keys, capacity, across_blocks=False):
    def work(ids, table, slots):
        slots[global_idx()] = insert(table, ids[global_idx()], capacity)

    def scenario():
        ids, table, slots = np.array(keys), np.full(capacity, EMPTY), zeros(len(keys))
        threads, blocks = (1, len(keys)) if across_blocks else (len(keys), 1)
        launch(work, threads, ids, table, slots, blocks=blocks)
        stored, placed = table[table != EMPTY].tolist(), slots >= 0
        assert len(stored) == len(set(stored)), "a key has two slots"
        assert set(ids[placed]) == set(stored), "a key is lost"
        assert (table[slots[placed]] == ids[placed]).all()
        assert len(stored) == min(capacity, len(set(keys) - {EMPTY}))

    return scenario


FAULTS = [
    (moves_on, (7, 7), 8, "two slots"),
    (cas_as_a_flag, (1, 9), 8, "lost"),
    (unbounded, (1, 2, 3, 4, 5), 4, "[deadlock]"),
    (unbounded_and_counting, (1, 2, 3, 4, 5), 4, "[deadlock]"),
    (correct, (EMPTY, 3), 8, "lost"),
    (read_then_write, (1, 9), 8, "lost"),
]


@SHAPES
@pytest.mark.parametrize(("insert", "keys", "capacity", "symptom"), FAULTS)
def test_a_classic_fault_is_found_and_replays(insert, keys, capacity, symptom, across_blocks):
    scenario = inserting(insert, keys, capacity, across_blocks)
    result = asc.explore(scenario)
    assert not result and symptom in result.failure.outcome
    assert insert is unbounded_and_counting or len(result.failure.steps) < 40
    assert len(repr(result).splitlines()) < 55
    with asc.simulate(seed=5):
        again = asc.replay(scenario, result.failure.schedule)
    assert (again.schedule, repr(again)) == (result.failure.schedule, repr(result.failure))
    assert [step.memory for step in again.steps] == [step.memory for step in result.failure.steps]


@SHAPES
@pytest.mark.parametrize(
    ("keys", "capacity"), [((7, 7), 8), ((1, 9, 1), 8), ((0, 2, 4), 2), ((EMPTY, 3, 3), 4)]
)
def test_the_correct_insert_passes(keys, capacity, across_blocks):
    result = asc.explore(inserting(refuses_empty, keys, capacity, across_blocks))
    assert result.passed and result.schedules > 1


@SHAPES
@pytest.mark.parametrize("bug", [None, "no fence", "key first", "plain poll"])
def test_lock_write_fence_publish(bug, across_blocks):
    locked, key = -2, 7

    def work(slot, row, out):
        if simt.atomic_cas(slot, EMPTY, locked) == EMPTY:
            if bug == "key first":
                simt.atomic_exch(slot, key)
            row[0] = 42
            if bug != "no fence":
                simt.threadfence()
            simt.atomic_exch(slot, key)
        while (slot if bug == "plain poll" else simt.volatile(slot))[0] == locked:
            pass
        out[global_idx()] = row[0]

    def scenario():
        out, (threads, blocks) = zeros(3), (1, 3) if across_blocks else (3, 1)
        launch(work, threads, np.full(1, EMPTY), zeros(), out, blocks=blocks)
        assert (out == 42).all()

    result = asc.explore(scenario)
    assert result.passed == (bug is None)
    if bug:
        assert result.failure.findings
        assert (result.failure.broken is not None) == (bug == "key first")


@pytest.mark.parametrize("moving_on", [False, True])
def test_the_scalar_form_of_the_insert(moving_on):
    @asc.jit
    def kernel(table):
        for slot in range(2):
            old = asc.atomic_cas(table + slot, 0, 7)
            if old == 0 or (old == 7 and not moving_on):
                return

    def scenario():
        table = zeros(2, np.uint64)
        kernel[2](table)
        return table.tolist() == [7, 0]

    result = asc.explore(scenario)
    assert result.passed != moving_on
    if moving_on:
        assert result.failure.schedule == "b0 b1 b1"
        assert result.failure.steps[2].text == "atomic_cas table[0]: finds 7, stores nothing"


@pytest.mark.parametrize("flushes", [True, False])
def test_a_scalar_lock(flushes):
    @asc.jit
    def kernel(lock, total):
        while asc.atomic_cas(lock, 0, 1) != 0:
            pass
        gm(total).set_value(0, gm(total).get_value(0) + 1)
        if flushes:
            flush()
        asc.atomic_cas(lock, 1, 0)

    def scenario():
        total = zeros()
        kernel[2](zeros(1, np.uint32), total)
        assert total == 2

    result = asc.explore(scenario)
    assert result.passed if flushes else result.failure.broken


@pytest.mark.parametrize("second_barrier", [True, False])
def test_barriers_and_arrays_in_ub(second_barrier):
    def rotate(out):
        ring = asc.static_ub(asc.int32, 2)
        t = simt.thread_idx()
        for lap in range(2):
            ring[t] = lap
            simt.syncthreads()
            out[32 * global_idx()] += ring[1 - t]
            if second_barrier:
                simt.syncthreads()

    def scenario():
        out = zeros(128)
        launch(rotate, 2, out, blocks=2)
        return (out[::32] == 1).all()

    result = asc.explore(scenario, preemptions=1)
    if second_barrier:
        assert result.passed and result.schedules == 1
    else:
        assert result.failure.broken and "`ring`" in result.failure.findings[0].problem
        assert repr(asc.replay(scenario, result.failure.schedule)) == repr(result.failure)


def test_a_poller_that_also_writes_lets_the_other_thread_run():
    def work(ready, laps):
        if simt.thread_idx():
            simt.atomic_exch(ready, 1)
        while simt.volatile(ready)[0] == 0:
            laps[0] += 1

    assert asc.explore(lambda: launch(work, 2, zeros(), zeros()), preemptions=1).passed


def test_a_flush_does_not_use_up_a_pre_emption():
    @asc.jit
    def kernel(counter):
        for _ in range(2):
            tickets.append((asc.get_block_idx(), int(asc.atomic_add(counter, 1))))
            flush()

    tickets = []
    assert asc.explore(lambda: kernel[2](zeros()), preemptions=0).schedules == 2
    assert [block for block, _ in tickets[-8:]] == [0, 0, 1, 1, 1, 1, 0, 0]


def test_steps_show_memory_and_a_stale_cache():
    def work(x):
        x[1]
        simt.atomic_add(x, 5)
        x[0]

    run = asc.replay(lambda: launch(work, 1, zeros(2)))
    last = run.steps[-2]
    assert (last.actor, last.op, last.array, last.index, last.found) == ("t0", "load", "x", 0, 0)
    assert {holder: copy.values for holder, copy in last.memory["x"].items()} == {
        "GM": (5, 0),
        "b0 Data Cache": (0, 0),
    }
    assert run.failed and "[coherence]" in run.outcome


def test_the_bound_and_the_budget_are_kept():
    scenario = inserting(moves_on, (7, 7), 8)
    assert asc.explore(scenario, preemptions=0).passed
    assert asc.explore(scenario, preemptions=1).failure
    cut = asc.explore(inserting(correct, (1, 9, 17), 8), max_schedules=3)
    assert (cut.passed, cut.failure, cut.schedules) == (False, None, 3)
    assert "Undecided" in repr(cut)


def by_hand(scripts, threads, order):
    """What the threads see and leave, on a model with a one-line cache for each block."""
    memory, caches, todo = [0] * 3, {}, [list(script) for script in scripts]
    seen = [[] for _ in scripts]
    for t in order:
        (op, cell), block = todo[t].pop(0), t // threads
        if op == "load":
            seen[t].append(caches.setdefault(block, memory.copy())[cell])
        elif op == "dcci":
            caches.pop(block, None)
        elif op == "store":
            memory[cell] = caches.get(block, [0] * 3)[cell] = t + 1
        else:
            seen[t].append(memory[cell])
            memory[cell] += 10 * (op == "add")
    return tuple(memory), tuple(map(tuple, seen))


def orders(left, so_far=(), preemptions=0):
    if not any(left):
        yield so_far, preemptions
    for t in (t for t, count in enumerate(left) if count):
        cost = bool(so_far and so_far[-1] != t and left[so_far[-1]])
        rest = [count - (other == t) for other, count in enumerate(left)]
        yield from orders(rest, (*so_far, t), preemptions + cost)


@pytest.mark.parametrize("seed", quick_and_thorough([*range(15), 162, 484, 651], range(15, 60)))
def test_no_outcome_of_a_brute_force_enumeration_is_lost(seed):
    rng = random.Random(seed)
    blocks, threads = rng.choice([(1, 2), (2, 1), (1, 3), (3, 1)])
    ops = ["load", "load", "store", "store", "add", "poll", "dcci"]
    scripts = [
        [(rng.choice(ops), rng.randrange(3)) for _ in range(6 // (blocks * threads))]
        for _ in range(blocks * threads)
    ]
    # Where each thread's barrier stands. Only the threads of one block can have one.
    cuts = [rng.randrange(len(s) + 1) for s in scripts] if threads > 1 and seed % 2 else None

    def work(x, seen):
        t = global_idx()
        script = list(scripts[t])
        if cuts:
            script.insert(cuts[t], ("barrier", 0))
        for op, cell in script:
            if op == "barrier":
                simt.syncthreads()
            elif op == "store":
                x[cell] = t + 1
            elif op == "dcci":
                simt.dcci()
            elif op == "add":
                seen[t].append(int(simt.atomic_add(x + cell, 10)))
            else:
                seen[t].append(int((x if op == "load" else simt.volatile(x))[cell]))

    def scenario():
        x, seen = zeros(3), [[] for _ in scripts]
        launch(work, threads, x, seen, blocks=blocks)
        found.add((tuple(x.tolist()), tuple(map(tuple, seen))))

    every = [
        (by_hand(scripts, threads, order), cost)
        for order, cost in orders([*map(len, scripts)])
        if not cuts or all(order[: sum(cuts)].count(t) == cut for t, cut in enumerate(cuts))
    ]
    for bound in (0, 1, 9):
        found = set()
        with asc.simulate(sanitize=False):
            assert asc.explore(scenario, preemptions=bound).passed
        assert {outcome for outcome, cost in every if cost <= bound} <= found
        assert found <= {outcome for outcome, _ in every}


def test_an_exception_names_the_schedule_that_led_to_it():
    def draw(counter, out):
        out[simt.thread_idx()] = simt.atomic_add(counter, 1)

    def scenario():
        out = zeros(2)
        launch(draw, 2, zeros(), out)
        return 1 / int(out[1])

    with pytest.raises(ZeroDivisionError) as caught:
        asc.explore(scenario)
    schedule = caught.value.__notes__[-1].split('"')[1]
    asc.replay(scenario)
    with pytest.raises(ZeroDivisionError):
        asc.replay(scenario, schedule)


def test_bad_input_is_clear():
    good, shared = inserting(correct, (1, 9), 8), zeros()

    def add(total):
        simt.atomic_add(total, 1)

    for attempt, error, phrase in [
        (lambda: asc.explore(None), TypeError, "no brackets"),
        (lambda: asc.explore(lambda: None), ValueError, "launches no kernel"),
        (lambda: asc.explore(asc.jit(add)), TypeError, "launches a kernel"),
        (lambda: asc.explore(lambda x: None), TypeError, "no arguments"),
        (lambda: asc.explore(lambda: launch(add, 2, shared)), ValueError, "same thing twice"),
        (lambda: asc.explore(good, preemptions=-1), ValueError, "preemptions"),
        (lambda: asc.explore(good, max_schedules=0), ValueError, "max_schedules"),
        (lambda: asc.replay(good, ["t0"]), TypeError, "text such as"),
        (lambda: asc.replay(good, "t0 t2"), ValueError, "access 2 .* t2, but only t0, t1"),
        (lambda: asc.replay(good, "t0，t1、t0,t2"), ValueError, "access 4 .* to t2, but"),
        (lambda: asc.replay(good, "t0 t0 t0 t1 t1 t1 t1 t1"), ValueError, "ends after 7"),
    ]:
        with pytest.raises(error, match=phrase):
            attempt()
    assert asc.explore(good)
