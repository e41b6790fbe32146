"""`ops.HashTable` against a dict, and against the textbook's probe counts."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import hashing, ops
from ascend_sim.ops import hash_table
from tests.support.thorough import quick_and_thorough

EXTREMES = [0, -1, 1, 2**63 - 1, -(2**63)]


def assert_holds(table, model, universe):
    assert len(table) == len(model)
    assert table.find(universe).tolist() == [model.get(key, -1) for key in universe]


@pytest.mark.parametrize("seed", quick_and_thorough(range(8), range(8, 24)))
def test_agrees_with_a_dict(seed):
    rng = np.random.default_rng(seed)
    capacity = int(rng.choice([1, 2, 7, 16, 33]))
    universe = EXTREMES + rng.integers(-(2**63), 2**63, capacity + capacity // 3).tolist()
    table, model = ops.HashTable(capacity), {}
    with asc.simulate(seed=seed):
        for _ in range(10):
            pool = rng.choice(universe, rng.integers(1, capacity + 3))
            keys, cores = rng.choice(pool, rng.integers(0, 70)).tolist(), int(rng.choice([1, 3]))
            if rng.random() < 0.3:
                table.erase(keys, cores)
                model = {key: slot for key, slot in model.items() if key not in keys}
            elif len(model.keys() | set(keys)) > capacity:
                with pytest.raises(ops.TableFull, match=f"{capacity - len(model)} free slots"):
                    table.insert(keys, cores)
            else:
                for key, slot in zip(keys, table.insert(keys, cores).tolist(), strict=True):
                    assert 0 <= slot < capacity and model.setdefault(key, slot) == slot
                assert len(set(model.values())) == len(model)
            assert_holds(table, model, universe)


@pytest.mark.parametrize("seed", range(4))
def test_one_slot_for_each_key_under_heavy_duplication(seed):
    keys = np.random.default_rng(seed).choice(EXTREMES, 600)
    table = ops.HashTable(5)
    with asc.simulate(seed=seed):
        slots = table.insert(keys, cores=8)
    assert len(table) == len(set(slots.tolist())) == len(set(zip(keys, slots, strict=True))) == 5


def test_fills_up_refuses_and_uses_erased_slots_again():
    table, keys = ops.HashTable(200), list(range(-100, 100))
    model = dict(zip(keys, table.insert(keys + keys)[200:].tolist(), strict=True))
    assert sorted(model.values()) == list(range(200))
    with pytest.raises(ops.TableFull, match="erase some keys"):
        table.insert([5, 1000])
    table.erase([3, 3, 4, 1000])
    freed = {model.pop(3), model.pop(4)}
    with pytest.raises(ops.TableFull):
        table.insert([1000, 1001, 1002])
    assert_holds(table, model, [*keys, 1000, 1001, 1002])
    slots = table.insert([1000, 1001, 1000, 7])
    assert set(slots[:3].tolist()) == freed and slots[3] == model[7]


def test_a_large_overflow_does_not_go_all_the_way_round():
    with asc.simulate() as sim, pytest.raises(ops.TableFull):
        ops.HashTable(300).insert(np.arange(600))
    assert sum(len(thread.accesses) for thread in threads_of(sim)) < 300 * 300 // 2


def threads_of(sim):
    return [t for run in sim.runs for i in run.trace if i.op == "vf_call" for t in i.work.threads]


@pytest.mark.parametrize(("load", "tolerance"), [(0.25, 0.05), (0.5, 0.06), (0.75, 0.12)])
def test_mean_probes_follow_the_textbook(load, tolerance):
    """Knuth: a successful search takes (1 + 1 / (1 - load)) / 2 probes."""
    capacity = 4096
    keys, table = np.arange(int(load * capacity)) * 1024, ops.HashTable(capacity)
    slots = table.insert(keys)
    with asc.simulate() as sim:
        table.find(keys)
    probes = sum(a.region.name == "table" for t in threads_of(sim) for a in t.accesses)
    homes = (hashing.fmix64(keys) % capacity).astype(np.int64)
    assert probes == ((slots - homes) % capacity + 1).sum()
    assert probes / keys.size == pytest.approx((1 + 1 / (1 - load)) / 2, rel=tolerance)


@pytest.mark.parametrize("blocks", [1, 2])
def test_the_explorer_passes_the_insert(blocks):
    def scenario():
        added, gave_up, reach, states = (np.zeros(n, np.int32) for n in (1, 1, 2, 2))
        keys, slots, table = np.array([7, 7]), np.full(2, -1), np.zeros(2, np.int64)
        batch = keys, np.zeros(2, np.int32), slots, 2, 2
        launch = hash_table.insert_kernel[blocks]
        launch(2 // blocks, added, gave_up, *batch, table, states, reach, 2)
        assert slots.tolist() == [0, 0] and added[0] == 1

    result = asc.explore(scenario, preemptions=1)
    assert result.passed and result.schedules > 4


def test_an_insert_that_is_cut_short_loses_nothing():
    table = ops.HashTable(64)
    model = dict(enumerate(table.insert(range(10)).tolist()))
    for steps in range(2500, 9000, 900):
        with asc.simulate(max_steps=steps), pytest.raises(asc.KernelError):
            table.insert(range(5, 64))
        assert_holds(table, model, list(range(64)))


def test_bad_input():
    for capacity, error in ((0, ValueError), (2**40, ValueError), (1.5, TypeError)):
        with pytest.raises(error, match="capacity"):
            ops.HashTable(capacity)
    table = ops.HashTable(4)
    for call in (table.insert, table.find, table.erase):
        with pytest.raises(TypeError, match="keys must be integers"):
            call([1.5])
        with pytest.raises(ValueError, match="cores"):
            call([1], cores=0)
        with asc.simulate("A2"), pytest.raises(asc.KernelError) as caught:
            call([1])
        assert caught.value.kind == "unsupported"
    assert table.insert([]).dtype == table.find([]).dtype == np.int64 and len(table) == 0
    assert table.insert(np.array([2**64 - 1], np.uint64)) == table.find([-1])
