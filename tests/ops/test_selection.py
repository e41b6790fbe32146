"""`ops.masked_select` against NumPy, bit for bit, on both units."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import ops

both_units = pytest.mark.parametrize("unit", ["aicpu", "aicore"])
TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", ">i4"]


def assert_selects(x, mask, unit, cores=None):
    before = np.array(x), np.array(mask)
    got = ops.masked_select(x, mask, unit, cores)
    values, chosen = np.broadcast_arrays(*before)
    expected = values[chosen.astype(bool)]
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    assert got.tobytes() == expected.tobytes()
    assert np.asarray(x).tobytes() == before[0].tobytes() and np.array_equal(mask, before[1])


def any_bits(rng, dtype, n):
    """For floats these include NaNs with payloads, and infinities."""
    if dtype == "?":
        return rng.random(n) < 0.5
    return rng.integers(0, 256, n * np.dtype(dtype).itemsize, np.uint8).view(dtype)


@both_units
@pytest.mark.parametrize("chip", ["950", "A2"])
@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_length_and_density(dtype, chip, unit):
    rng = np.random.default_rng(TYPES.index(dtype))
    for seed, n in enumerate((0, 1, 127, 129, 4097, 20_011)):
        for density in (0, 1, rng.random()):
            with asc.simulate(chip, seed):
                cores = (None, 1, 3)[seed % 3]
                assert_selects(any_bits(rng, dtype, n), rng.random(n) < density, unit, cores)


@both_units
def test_special_floats(unit):
    for bits, dtype in (
        ([0x8000, 0x7C01, 0xFE55], "f2"),
        ([1 << 31, 0x7F800001, 0xFFC12345], "f4"),
    ):
        assert_selects(np.array(bits, f"u{dtype[1]}").view(dtype), True, unit)


@both_units
@pytest.mark.parametrize(
    ("x_shape", "mask_shape"),
    [
        ((2, 3), (3,)),
        ((3,), (2, 3)),
        ((70, 1), (1, 90)),
        ((), (5,)),
        ((4,), ()),
        ((), ()),
        ((0, 3), (3,)),
        ((1,), (0,)),
    ],
)
def test_broadcasting(x_shape, mask_shape, unit):
    for seed in range(4):
        rng = np.random.default_rng(seed)
        assert_selects(
            rng.integers(0, 999, x_shape), np.asarray(rng.random(mask_shape) < 0.6), unit
        )


@both_units
def test_views_lists_and_odd_bools(unit):
    x = np.arange(600, dtype=np.int32).reshape(20, 30)
    assert_selects(x.T[::-2], (x % 3 == 0).T[::2], unit)
    assert_selects(np.broadcast_to(x[0], (4, 30)), x[:4] % 7 < 3, unit)
    assert_selects([1.5, 2.5], [False, True], unit)
    assert_selects([], [], unit)
    assert ops.masked_select([1, 2, 3], np.uint8([2, 0, 255]).view(bool), unit).tolist() == [1, 3]


@pytest.mark.parametrize("seed", range(12))
def test_the_order_holds_under_every_seed(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random(40_000) < np.linspace(0, 1, 40_000) ** rng.uniform(0.1, 5)
    with asc.simulate(seed=seed) as sim:
        for unit in ("aicpu", "aicore"):
            assert_selects(np.arange(40_000), mask, unit)
    cpu, core = sim.runs
    assert (cpu.unit, len(cpu.shards), core.unit, core.blocks) == ("aicpu", 24, "aicore", 9)


@both_units
def test_bad_input(unit):
    with pytest.raises(TypeError, match="mask must be bool, not int64: compare"):
        ops.masked_select([1, 2], [1, 0], unit)
    with pytest.raises(ValueError, match=r"shape \(2,\), which does not broadcast"):
        ops.masked_select([1, 2, 3], [True, False], unit)
    with pytest.raises(TypeError, match="x must hold"):
        ops.masked_select(["a"], [True], unit)
    with pytest.raises(ValueError, match="the limit is"):
        ops.masked_select(np.zeros((10**5, 1)), np.zeros(10**5, bool), unit)
    with pytest.raises(ValueError, match="cores"):
        ops.masked_select([1], [True], unit, cores=65)
    with pytest.raises(ValueError, match="unit must be"):
        ops.masked_select([1], [True], unit + "s")
