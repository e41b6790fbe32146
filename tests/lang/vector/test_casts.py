"""Every cast and rounding mode against exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.vector_rig import EVERY_TYPE, fault, on_ub, sample, types


def pairs(text):
    return [tuple(types(pair.replace(">", " "))) for pair in text.split()]


ON_BOTH = pairs(
    "i64>i32 i32>i64 i64>f32 f32>i64 i32>f32 f32>i32 i16>f16 f16>i16 i16>f32 f32>i16 f16>f32 "
    "f32>f16 f16>i32 i8>f16 f16>i8 u8>f16 f16>u8 i32>i16 f32>f32"
)
ON_950 = ON_BOTH + pairs(
    "i16>i32 i16>u32 i8>i16 i8>i32 u8>u16 u8>u32 u16>u32 u32>u16 i32>u8 i32>u16 i64>f64 f64>i64"
)
ROUNDERS = {
    "NONE": round,
    "RINT": round,
    "FLOOR": math.floor,
    "CEIL": math.ceil,
    "TRUNC": math.trunc,
    "ROUND": lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2)),
    "ODD": lambda x: int(x) if x.denominator == 1 else math.floor(x) | 1,
}


def exactly(value, source, target, mode):
    rounder = ROUNDERS[mode]
    if target[0] != "f":
        whole = rounder(Fraction(value)) if math.isfinite(value) else value
        return 0 if value != value else min(max(whole, np.iinfo(target).min), np.iinfo(target).max)
    if not math.isfinite(value) or not value:
        return value
    if source == target:
        return rounder(Fraction(value))
    info = np.finfo(target)
    exponent = abs(value).bit_length() if isinstance(value, int) else math.frexp(value)[1]
    step = Fraction(2) ** (max(exponent - 1, info.minexp) - info.nmant)
    result = float(rounder(Fraction(value) / step) * step)
    if abs(result) <= float(info.max):
        return result
    stays_finite = mode in ("TRUNC", "ODD", "FLOOR" if value > 0 else "CEIL")
    return math.copysign(float(info.max) if stays_finite else math.inf, value)


def awkward(dtype):
    """Random values, ties of every width, their neighbours, and the ends of each range."""
    near = [
        sign * ((1 << top) + (odd << top >> digits) + nudge)
        for top in (0, 7, 8, 11, 15, 16, 24, 30, 31, 53, 60, 63)
        for digits in (11, 24, 53)
        for odd in (0, 1, 3)
        for nudge in (-1, 0, 1)
        for sign in (1, -1)
    ]
    if dtype[0] != "f":
        fitting = [n for n in near if np.iinfo(dtype).min <= n <= np.iinfo(dtype).max]
        return np.concatenate([sample(dtype, 64), np.array(fitting, dtype)])
    special = [np.nan, np.inf, -np.inf, 0.49999997, 65519, 65520, 2.0**-25, -3 * 2.0**-25, 1e-30]
    with np.errstate(over="ignore"):
        return np.array([*near, *special, *np.arange(-4, 4, 0.25), *sample("f8", 64)], "f8").astype(
            dtype
        )


@pytest.mark.parametrize(("source", "target"), ON_950)
@pytest.mark.parametrize("mode", ROUNDERS)
def test_values(source, target, mode):
    values = awkward(source)
    arrays = np.zeros(values.size, target), values

    def body(d, x):
        asc.cast(dst=d, src=x, round_mode=asc.RoundMode[f"CAST_{mode}"], count=values.size)

    if source[0] == "f" and (target[0] != "f" or source == target) and mode in ("NONE", "ODD"):
        assert fault(body, *arrays) == "operand"
        return
    wanted = [exactly(value, source, target, mode) for value in values.tolist()]
    np.testing.assert_array_equal(on_ub(body, *arrays)[0], np.array(wanted, target))


@pytest.mark.parametrize(("chip", "listed"), [("A2", ON_BOTH), ("950", ON_950)])
@pytest.mark.parametrize("source", EVERY_TYPE)
def test_only_the_listed_pairs_exist(chip, listed, source):
    for target in EVERY_TYPE:
        arrays = np.zeros(8, target), np.zeros(8, source)
        kind = fault(lambda d, x: asc.cast(d, x, asc.RoundMode.CAST_RINT, 8), *arrays, chip=chip)
        assert kind == (None if (source, target) in listed else "unsupported")


def test_the_wider_type_sets_the_lanes_of_a_repeat():
    halves = sample("float16", 128)
    form = (asc.RoundMode.CAST_NONE, 50, 2, asc.UnaryRepeatParams(1, 1, 8, 4))
    got, _ = on_ub(lambda d, x: asc.cast(d, x, *form), np.zeros(128, "f4"), halves)
    np.testing.assert_array_equal(got, np.where(np.arange(128) % 64 < 50, halves, 0))
