"""On every named chip, an operator either equals NumPy or says what the chip lacks."""

from dataclasses import replace

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import hashing, ops
from ascend_sim.ops.narrow.sorting import DigitSorter
from tests.support.id_patterns import PATTERNS, clean, ids_of
from tests.support.thorough import quick_and_thorough

# Enough for several cores.
KEYS = np.concatenate([ids_of(pattern, 131) for pattern in PATTERNS])
TABLE, ROWS = np.arange(40, dtype=np.float32).reshape(10, 4), KEYS % 10

# What each call gives, and what it must equal.
FOR_ALL = {
    "hash_bucket": (lambda: ops.hash_bucket(KEYS, 999), hashing.fmix64(KEYS) % 999),
    "cumsum": (lambda: ops.cumsum(KEYS), np.cumsum(KEYS)),
    "cumsum of floats": (lambda: ops.cumsum(TABLE.ravel()), np.cumsum(TABLE)),
    "cumsum of int32": (lambda: ops.cumsum(ROWS.astype(np.int32)), np.cumsum(ROWS)),
    "reorder_rows": (lambda: ops.reorder_rows(TABLE, [9])[0][0], TABLE[9]),
    "embedding_lookup": (lambda: ops.embedding_lookup(TABLE, ROWS), TABLE[ROWS]),
    "masked_select": (lambda: ops.masked_select(KEYS, ROWS > 4), KEYS[ROWS > 4]),
    "masked_select on the AI Core": (
        lambda: ops.masked_select(KEYS, ROWS > 4, "aicore"),
        KEYS[ROWS > 4],
    ),
}
SORTING = {
    "sort": (lambda: ops.sort(KEYS)[1], np.argsort(KEYS, kind="stable")),
    "unique": (lambda: ops.unique(KEYS)[1], np.unique(KEYS, return_inverse=True)[1]),
    "sparse_update": (
        lambda: ops.sparse_update(TABLE, ROWS, np.ones((KEYS.size, 4), np.float32), 1),
        TABLE - np.bincount(ROWS, minlength=10)[:, None],
    ),
}
FEW = KEYS[::20]
WITH_THREADS = {
    "HashTable insert": lambda: ops.HashTable(512).insert(FEW),
    "HashTable find": lambda: ops.HashTable(512).find(FEW),
    "HashTable erase": lambda: ops.HashTable(512).erase(FEW),
    "DynamicEmbedding lookup": lambda: ops.DynamicEmbedding(512, 2).lookup(FEW),
    "DynamicEmbedding erase": lambda: ops.DynamicEmbedding(512, 2).erase(FEW),
    "DynamicEmbedding reorder": lambda: ops.DynamicEmbedding(512, 2).reorder(FEW),
    "hot_cold_lookup": lambda: ops.hot_cold_lookup(TABLE, FEW % 10, 2),
    "hot_cold_lookup with no hot rows": lambda: ops.hot_cold_lookup(TABLE, FEW % 10, 0),
}


def warnings_of(sim):
    return [warning for run in sim.runs for warning in run.warnings]


QUICK_CHIPS = ["950", "A2", "310B"]


def test_every_operator_is_here():
    tested = {name.split()[0] for name in FOR_ALL | SORTING | WITH_THREADS}
    assert tested == set(ops.__all__) - {"TableFull"}


@pytest.mark.parametrize(
    "name", quick_and_thorough(QUICK_CHIPS, sorted({*asc.CHIPS} - {*QUICK_CHIPS}))
)
@pytest.mark.parametrize("operator", FOR_ALL | SORTING)
def test_each_chip_works_with_no_warning_or_refuses_before_a_launch(name, operator):
    call, wanted = (FOR_ALL | SORTING)[operator]
    with clean(chip=name) as sim:
        if name == "310B" and operator in SORTING:
            with pytest.raises(asc.KernelError, match="310B has neither") as caught:
                call()
            assert caught.value.kind == "unsupported" and sim.runs == []
            assert "NumPy" in caught.value.finding.cure
        else:
            assert np.array_equal(call(), wanted)
    assert warnings_of(sim) == []


@pytest.mark.parametrize("name", asc.CHIPS)
@pytest.mark.parametrize("operator", WITH_THREADS)
def test_threads_give_no_warning_or_are_refused_before_a_launch(name, operator):
    with clean(chip=name) as sim:
        if name == "950":
            WITH_THREADS[operator]()
            assert sim.runs and warnings_of(sim) == []
            return
        with pytest.raises(asc.KernelError, match=f"threads, and the {name} has none") as caught:
            WITH_THREADS[operator]()
    assert caught.value.kind == "unsupported" and sim.runs == []
    assert "ops.hash_bucket" in caught.value.finding.cure


def test_the_types_choose_the_kernel_and_not_the_name():
    narrow = replace(asc.CHIPS["950"], types=asc.CHIPS["A2"].types)
    for chip, kernel in (
        (narrow, "narrow_sort_kernel"),
        (replace(asc.CHIPS["950"], name="A2"), "sort_kernel"),
    ):
        with clean(chip=chip) as sim:
            assert np.array_equal(ops.sort(KEYS)[0], np.sort(KEYS))
        assert [run.name for run in sim.runs] == [kernel]


@pytest.mark.parametrize("tag_bits", range(8, 27))
def test_the_digits_of_a_long_input(tag_bits):
    """Where a key is cut depends on the input's length. One tile stands for such an input."""

    @asc.jit
    def sort_one_tile(keys, tags, out_keys, out_tags):
        sorter = DigitSorter(asc.TPipe(), 2**tag_bits, 256)
        sorter.load_keys(keys, tags, 0, 250)
        sorter.sort_tile(250)
        sorter.store_keys(out_keys, out_tags, 0, 250)

    rng, got = np.random.default_rng(tag_bits), np.zeros((2, 250), np.int64)
    keys, tags = rng.choice(KEYS, 250), rng.integers(0, 2**tag_bits, 250)
    with clean(chip="A2", auto_sync=True):
        sort_one_tile[1](keys, tags, *got)
    order = np.lexsort((tags, keys))
    assert np.array_equal(got, [keys[order], tags[order]])


def test_a_position_must_fit_beside_its_key():
    with asc.simulate(chip="A2"), pytest.raises(ValueError, match="at most 67,108,864"):
        ops.sort(np.zeros(2**26 + 1, np.int64))
