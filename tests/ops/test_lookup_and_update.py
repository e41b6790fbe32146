"""`ops.embedding_lookup` against indexing, and `ops.sparse_update` against sums in float64."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import ops
from tests.support.id_patterns import PATTERNS, assert_same, clean, ids_of, on_both_chips, read_only
from tests.support.thorough import one_quick_in, quick_and_thorough, thorough
from tests.support.vector_rig import EVERY_TYPE

pytestmark = on_both_chips

ROWS = 211


def floats(*shape):
    return read_only(np.random.default_rng(shape).normal(size=shape).astype(np.float32))


def check_lookup(table, ids, cores=None, **settings):
    with clean(**settings):
        got = ops.embedding_lookup(table, ids, cores=cores)
    assert_same(got, np.asarray(table)[np.array(ids, np.int64)])


def check_update(table, ids, cores=None, grads=None, lr=0.3, **settings):
    grads = floats(len(ids), *table.shape[1:]) if grads is None else grads
    with clean(**settings) as sim:
        got = ops.sparse_update(table, ids, grads, lr, cores=cores)
    wanted, magnitude = table.astype(np.float64), np.abs(table, dtype=np.float64)
    ids = np.array(ids, np.int64)
    np.subtract.at(wanted, ids, lr * grads.astype(np.float64))
    np.add.at(magnitude, ids, np.abs(lr * grads))
    assert (got.dtype, got.shape) == (np.float32, table.shape) and not np.shares_memory(got, table)
    assert (np.abs(got - wanted) <= 1e-5 * magnitude).all()
    assert np.array_equal(np.delete(got, ids, axis=0), np.delete(table, ids, axis=0))
    return sim


both = pytest.mark.parametrize("check", [check_lookup, check_update])


@both
@pytest.mark.parametrize("n", [0, 1, 2, 127, 128, 129, 255, 256, 257, 513])
def test_lengths_around_a_batch(check, n):
    check(floats(ROWS, 8), ids_of("zipf", n) % ROWS, cores=1)


@both
@thorough
def test_100_003_ids(check):
    check(floats(ROWS, 2), ids_of("zipf", 100_003) % ROWS, cores=8)


@both
@pytest.mark.parametrize("pattern", one_quick_in(3, PATTERNS))
@pytest.mark.parametrize("cores", quick_and_thorough([3], [1, 8]))
def test_patterns_across_batches_and_cores(check, pattern, cores):
    ids = read_only(ids_of(pattern, 300) % ROWS)
    check(floats(ROWS, 5), ids, cores, seed=cores, auto_sync=cores != 3)


@both
@pytest.mark.parametrize("shape", [(), (0,), (1,), (7,), (33,), (2, 3), (1500,), (40_001,)])
def test_row_shapes_and_rows_longer_than_ub_holds(check, shape):
    check(floats(4, *shape), ids_of("random", 37) % 4, cores=3)


@both
@pytest.mark.parametrize("pattern", ["all equal", "zipf"])
def test_a_small_ub_and_more_partial_sums_than_a_batch_holds(check, pattern, small_ub):
    check(floats(ROWS, 29), ids_of(pattern, 700) % ROWS, cores=3, chip=small_ub)


@both
def test_lists_narrow_ids_and_strided_arrays(check):
    for ids in ([], [3, 0, 3], np.array([3, 9, 0, 9, 3], np.uint8)[::2], np.array([2], np.uint64)):
        check(floats(6, 8).T[::2], ids)


@pytest.mark.parametrize("dtype", [*EVERY_TYPE, "bool", ">i4"])
def test_lookup_moves_any_type(dtype):
    check_lookup(np.arange(21).reshape(7, 3).astype(dtype), [6, 0, 6, 1])


def test_tables_and_gradients_as_lists():
    check_lookup([[1, 2], [3, 4]], [1, 1, 0])
    got = ops.sparse_update([[1, 2], [3, 4]], [1, 1], [[1, 0.5], [1, 1.5]], 2)
    assert_same(got, np.array([[1, 2], [-1, 0]], np.float32))
    assert_same(ops.sparse_update(got, [], [], 2), got)


@thorough
def test_rounding_errors_do_not_pile_up_on_a_popular_id():
    grads = np.full((20_000, 1), 0.1, np.float32)
    assert abs(np.cumsum(grads)[-1] / 2000 - 1) > 1e-5  # as they do in a running sum
    check_update(np.zeros((8, 1), np.float32), ids_of("all equal", 20_000), 1, grads)


def test_the_update_reads_each_gradient_once_and_writes_each_row_once():
    ids = ids_of("zipf", 1000) % ROWS
    trace = check_update(floats(ROWS, 8), ids, cores=8).runs[-1].trace

    def rows(name, side):
        spans = [span for record in trace for span in getattr(record, side)]
        return sorted(span.start // 32 for span in spans if span.region.name == name)

    assert rows("grads", "reads") == list(range(1000))
    assert rows("table", "reads") == rows("table", "writes") == np.unique(ids).tolist()


GOOD = {"table": floats(4, 2), "ids": [1, 3], "grads": floats(2, 2), "lr": 0.1}
BAD_FOR_BOTH = [
    *((ValueError, "ids", bad) for bad in ([1, 4], [-1, 0], [0, 2**63], [[1, 3]])),
    (TypeError, "ids", [1.0, 3.0]),
    (TypeError, "table", [["a"]]),
    (ValueError, "table", [[1.0], []]),
    (ValueError, "table", np.float32(1)),
    (ValueError, "cores", 0),
]
BAD_FOR_UPDATE = [
    *((ValueError, "grads", floats(*shape)) for shape in [(3, 2), (2, 3), (2,), (2, 2, 1), (0,)]),
    *((TypeError, "table", np.ones((4, 2), dtype)) for dtype in ("float64", "int32")),
    (TypeError, "grads", np.ones((2, 2))),
    *((TypeError, "lr", bad) for bad in ("0.1", None, [0.1])),
    *((ValueError, "lr", bad) for bad in (np.nan, np.inf, 1e39)),
]


@pytest.mark.parametrize(("error", "name", "bad"), BAD_FOR_BOTH)
def test_lookup_refusals_name_the_argument(error, name, bad):
    with asc.simulate() as sim, pytest.raises(error, match=f"^{name}"):
        ops.embedding_lookup(**{"table": GOOD["table"], "ids": [1], name: bad})
    assert sim.runs == []


@pytest.mark.parametrize(("error", "name", "bad"), BAD_FOR_BOTH + BAD_FOR_UPDATE)
def test_update_refusals_name_the_argument(error, name, bad):
    with asc.simulate() as sim, pytest.raises(error, match=f"^{name}"):
        ops.sparse_update(**{**GOOD, name: bad})
    assert sim.runs == []
