"""In modelled time, the vector operators beat good scalar kernels, and more cores help."""

from dataclasses import replace

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import ops
from benchmarks import scalar_operators
from benchmarks.operators import WITH_SCALAR_VERSIONS, arguments, race, random_keys, run
from tests.support.id_patterns import ids_of, modelled_us
from tests.support.solutions import ROOT
from tests.support.thorough import quick_and_thorough, thorough


@pytest.mark.parametrize("name", WITH_SCALAR_VERSIONS)
@pytest.mark.parametrize("cores", [1, 3, 8])
def test_the_scalar_versions_are_correct_kernels(name, cores):
    args = arguments(ids_of("zipf", 75))[name]
    with asc.simulate(chip="A2", strict=True, sanitize=True):
        got = getattr(scalar_operators, name)(*args, cores)
    np.testing.assert_equal(got, getattr(ops, name)(*args))


@pytest.mark.parametrize("name", WITH_SCALAR_VERSIONS)
@pytest.mark.parametrize("chip", quick_and_thorough(["A2"], ["910B4"]))
def test_one_vector_unit_beats_one_scalar_unit(name, chip):
    args = arguments(random_keys(512 if name == "cumsum" else 256))[name]
    vector, scalar = (getattr(module, name) for module in (ops, scalar_operators))
    assert run(vector, args, 1, chip=chip)[0] < run(scalar, args, 1, chip=chip)[0]


@pytest.mark.parametrize(
    ("name", "n"),
    [
        *(("hash_bucket", 4096), ("cumsum", 8192)),
        *(("sort", 64), ("unique", 64)),
        *(
            pytest.param(name, n, marks=thorough)
            for name in ("sort", "unique")
            for n in (256, 8192)
        ),
        *(pytest.param("sparse_update", n, marks=thorough) for n in (512, 2048)),
    ],
)
def test_an_operator_beats_the_best_number_of_scalar_units(name, n):
    """Where it does not, start-up decides. The reference page lists those lengths."""
    vector_us, scalar_us = race(name, random_keys(n), asc.CHIPS["A2"])
    assert vector_us < scalar_us


# The cost of 64-bit lanes is a guess, so no conclusion may rest on it.
@pytest.mark.parametrize("factor", [1, 2, 4])
@pytest.mark.parametrize("name", ["sort", "cumsum"])
def test_the_950_beats_its_scalar_unit_whatever_64_bits_cost(name, factor):
    chip, args = replace(asc.CHIPS["950"], vector_64bit_factor=factor), [random_keys(512)]
    vector, scalar = (getattr(module, name) for module in (ops, scalar_operators))
    assert run(vector, args, 1, chip=chip)[0] < run(scalar, args, 1, chip=chip)[0]


@pytest.mark.parametrize("operator", [ops.sort, ops.unique, ops.cumsum])
@pytest.mark.parametrize("n", quick_and_thorough([512, 2048], [4096, 8192]))
def test_the_default_number_of_cores_is_nearly_the_best_on_the_a2(operator, n):
    default, *others = (
        modelled_us(operator, random_keys(n), cores=cores, chip="A2") for cores in (None, 1, 4, 48)
    )
    assert default < 1.15 * min(others)


@pytest.mark.parametrize("chip", ["950", "A2"])
def test_integers_are_scanned_in_one_launch(chip):
    with asc.simulate(chip=chip) as sim:
        ops.cumsum(random_keys(20_000))
    assert len(sim.runs) == 1


TABLE = np.ones((2048, 16), np.float32)


@pytest.mark.parametrize(
    ("operator", "args"),
    [
        (ops.sort, [ids_of("random", 16_384)]),
        (ops.unique, [ids_of("zipf", 16_384)]),
        (ops.cumsum, [ids_of("random", 2**18)]),
        (ops.embedding_lookup, [TABLE, np.arange(2048)]),
        (ops.sparse_update, [TABLE, ids_of("all equal", 4096), np.tile(TABLE, (2, 1)), 0.1]),
    ],
)
@thorough
def test_eight_cores_are_at_least_twice_as_fast_as_one(operator, args, chip):
    one, eight = (modelled_us(operator, *args, cores=cores, chip=chip) for cores in (1, 8))
    assert eight < one / 2


def test_the_reference_page_runs_and_names_every_operator():
    page = (ROOT / "docs" / "operators.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert [name for name in ops.__all__ if f"`{name}" not in page] == []
