"""The hot/cold split and the dynamic embedding, against NumPy and a dict."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import datasets, ops


@pytest.mark.parametrize("hot", [0, 1, 13, 50])
@pytest.mark.parametrize(
    ("shape", "dtype"), [((), np.float32), ((3,), np.int8), ((2, 2), np.float64), ((0,), np.int32)]
)
def test_a_lookup_equals_numpy(shape, dtype, hot):
    rng = np.random.default_rng(hot)
    table = rng.integers(-99, 99, (50, *shape)).astype(dtype)
    for n, cores in ((0, None), (1, 3), (70, 2)):
        ids = rng.integers(0, 50, n)
        found = ops.hot_cold_lookup(table, ids, hot, cores)
        assert found.dtype == dtype and np.array_equal(found, table[ids])


def test_reordering_puts_the_commonest_rows_first():
    reordered, new_row = ops.reorder_rows(list(range(10, 15)), [3, 1, 3, 4, 3, 1])
    assert reordered.tolist() == [13, 11, 14, 10, 12] and new_row.tolist() == [3, 1, 4, 0, 2]


def test_hot_rows_come_from_ub_and_save_time():
    table, ids = np.arange(2**16, dtype=np.float32), datasets.zipf_ids(4096, 3000) % 2**16
    reordered, new_row = ops.reorder_rows(table, ids)
    with asc.simulate() as sim:
        ops.hot_cold_lookup(table, ids, 0, cores=1)
        assert (ops.hot_cold_lookup(reordered, new_row[ids], 512, cores=1) == table[ids]).all()
    plain, split = sim.runs
    threads = next(i for i in split.trace if i.op == "vf_call").work.threads
    from_gm = sum(a.region.name == "table" for thread in threads for a in thread.accesses)
    assert from_gm == (new_row[ids] >= 512).sum()
    assert split.duration_us < plain.duration_us and split.ub_partition["dynamic"] == 2048


def test_too_many_hot_rows_are_refused():
    table = np.zeros((2000, 32), np.float32)
    assert ops.hot_cold_lookup(table, [0], 1728).shape == (1, 32)
    with pytest.raises(ValueError, match="only 1,728 rows of 128 B"):
        ops.hot_cold_lookup(table, [0], 1729)


@pytest.mark.parametrize("seed", range(4))
def test_a_dynamic_embedding_agrees_with_a_dict(seed):
    rng = np.random.default_rng(seed)
    universe = [0, -1, 2**63 - 1, -(2**63), *range(100, 116)]
    first = dict(zip(universe, ops.DynamicEmbedding(64, 8, seed).lookup(universe), strict=True))
    table, model = ops.DynamicEmbedding(20, 8, seed, cores=2), {}
    with asc.simulate(seed=seed):
        for action in rng.permutation(["train", "erase", "reorder"] * 2):
            ids = rng.choice(universe, 25).tolist()
            model = {key: first[key] for key in ids} | model
            assert np.allclose(table.lookup(ids), [model[key] for key in ids])
            if action == "train":
                grads = np.ones((25, 8), np.float32)
                table.rows = ops.sparse_update(table.rows, table.row_numbers(ids), grads, 0.5)
                model = {key: row - 0.5 * ids.count(key) for key, row in model.items()}
            elif action == "erase":
                table.erase(ids[:9])
                model = {key: row for key, row in model.items() if key not in ids[:9]}
            else:
                table.reorder([*ids, *[ids[0]] * 25, 999], hot=5)
                assert table.row_numbers(ids[:1]) == 0
            assert len(table) == len(model)
        assert np.allclose(table.lookup(list(model)), list(model.values()))


def test_new_rows_are_evenly_spread_and_follow_the_seed():
    rows, others = (ops.DynamicEmbedding(512, 8, seed).lookup(range(256)) for seed in (0, 2**40))
    assert np.abs(rows).max() <= 1 / 16 and rows.std() == pytest.approx(1 / 8 / 12**0.5, rel=0.05)
    assert np.abs(np.corrcoef(rows.T) - np.eye(8)).max() < 0.25
    assert len(np.unique(np.r_[rows, others], axis=0)) == 512


def test_a_full_embedding_and_bad_input_lose_nothing():
    table = ops.DynamicEmbedding(2, 4)
    before = table.lookup([1, 2])
    with pytest.raises(ops.TableFull):
        table.lookup([3])
    with pytest.raises(ValueError, match="rows must keep the shape"):
        table.rows = np.zeros((3, 4), np.float32)
    with pytest.raises(ValueError, match="hot must be"):
        table.reorder([1], hot=3)
    with pytest.raises(ValueError, match="width"):
        ops.DynamicEmbedding(1024, 2**30)
    assert (table.lookup([1, 2]) == before).all()
