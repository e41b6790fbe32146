"""Bugs from the field in vector operands, and junk, each beside its cure."""

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.kernel_parts import diagnosis, drain, gm, placed, rows

pytestmark = pytest.mark.usefixtures("chip")
F32, I32, U16 = asc.float32, asc.int32, asc.uint16
LT, WITH_NUMBER = asc.CMPMODE.LT, asc.SelMode.VSEL_TENSOR_SCALAR_MODE


@pytest.fixture(params=["950", "A2"])
def chip(request):
    with asc.simulate(chip=request.param) as simulation:
        yield simulation.chip


@asc.jit
def frame(x, y, loaded, stored, body, padding):
    src = asc.LocalTensor(x.dtype, asc.TPosition.VECIN, 0, 4096)
    dst = asc.LocalTensor(x.dtype, asc.TPosition.VECOUT, 16384, 4096)
    asc.data_copy_pad(src, gm(x), rows(1, loaded * 4), padding)  # <load>
    drain()
    body(dst, src, placed(x.dtype, 32768, 4096))
    drain()
    asc.data_copy_pad(gm(y), dst, rows(1, stored * 4))  # <store>


def compute(body, loaded, stored, dtype=np.float32, padding=None, x=None):
    """Run `body(dst, src, tmp)` on 0, 1, 2 and so on."""
    x, y = np.arange(loaded, dtype=dtype) if x is None else x, asc.empty(stored, dtype)
    frame[1](x, y, loaded, stored, body, padding)
    return y.tolist()


def sum_16(dst, src, tmp):
    asc.reduce_sum(dst, src, tmp, 16)  # <sum>


def test_padding_reaches_a_sum():
    diagnosis(lambda: compute(sum_16, 11, 1), "uninitialised", "load sum", "`src`", "11 to 15")
    assert compute(sum_16, 11, 1, padding=asc.DataCopyPadExtParams(F32, True, 0, 5, 0)) == [55]
    for unchosen in ((True, 0, 0, 0), (False, 0, 5, 0)):
        padding = asc.DataCopyPadExtParams(F32, *unchosen)
        diagnosis(lambda p=padding: compute(sum_16, 11, 1, padding=p), "uninitialised", "load sum")


def by_mask(dst, src, tmp):
    asc.duplicate(dst, 0, 64)
    asc.adds(dst, src, 0, 11, 1, asc.UnaryRepeatParams())


def by_overwriting(dst, src, tmp):
    asc.data_copy(dst, src, 16)
    asc.duplicate(dst, 0, [0xF800, 0], 1, 1, 8)


def by_select(dst, src, tmp):
    bits = tmp[64:].reinterpret_cast(asc.uint8)
    asc.create_vec_index(tmp, 0, 64)
    asc.compare_scalar(bits, tmp, 11, LT, 64)
    asc.select(dst, bits, src, 0, WITH_NUMBER, 64)


def by_scalars(dst, src, tmp):
    asc.muls(dst, src, 1, 64)
    for lane in range(11, 16):
        dst.set_value(lane, 0)


def by_and(dst, src, tmp):
    asc.duplicate(tmp.reinterpret_cast(I32), 0, 16)
    asc.duplicate(tmp.reinterpret_cast(I32), -1, 11)
    asc.bitwise_and(*(t.reinterpret_cast(U16) for t in (dst, src, tmp)), 32)


def by_zeros(dst, src, tmp):
    asc.duplicate(tmp.reinterpret_cast(I32), 0, 16)
    asc.duplicate(tmp.reinterpret_cast(I32), 1, 11)
    asc.mul(*(t.reinterpret_cast(I32) for t in (dst, src, tmp)), 16)


@pytest.mark.parametrize(
    "clean", [by_mask, by_overwriting, by_select, by_scalars, by_and, by_zeros]
)
def test_junk_lanes_that_are_masked_away_are_harmless(clean):
    assert compute(clean, 11, 16) == [*range(11), 0, 0, 0, 0, 0]


def through_copies(dst, src, tmp):
    asc.data_copy(tmp, src, 16)
    asc.add(dst, tmp, tmp, 64)


def through_a_mask(dst, src, tmp):
    bits = tmp.reinterpret_cast(asc.uint8)
    asc.compare_scalar(bits, src, 100, LT, 64)
    asc.duplicate(dst, 1, 64)
    asc.select(dst, bits, dst, 0, WITH_NUMBER, 64)


def through_gather(dst, src, tmp):
    offsets = tmp.reinterpret_cast(I32)
    asc.create_vec_index(offsets, 0, 16)
    asc.muls(offsets, offsets, 4, 16)
    asc.gather(dst, src, offsets.reinterpret_cast(asc.uint32), 0, 16)


def through_floats_times_zero(dst, src, tmp):
    asc.duplicate(tmp, 0, 16)
    asc.mul(dst, src, tmp, 16)  # the junk may be NaN


def through_and(dst, src, tmp):
    asc.duplicate(tmp, 1, 16)
    asc.bitwise_and(*(t.reinterpret_cast(U16) for t in (dst, src, tmp)), 32)


@pytest.mark.parametrize(
    "carry",
    [through_copies, through_a_mask, through_gather, through_floats_times_zero, through_and],
)
def test_junk_is_followed_lane_by_lane(carry):
    diagnosis(
        lambda: compute(carry, 11, 12), "uninitialised", "load store", "element 11", "padding"
    )
    assert len(compute(carry, 11, 11)) == 11


def test_junk_in_gm_outlives_a_launch_until_somebody_writes_it():
    x = asc.empty(16, F32)
    frame[1](np.ones(11, np.float32), x, 11, 11, through_copies, None)
    diagnosis(lambda: compute(sum_16, 16, 1, x=x), "uninitialised", "load sum", "11 to 15", "`x`")
    x[11:] = 1
    assert compute(sum_16, 16, 1, x=x) == [27]


def test_an_accumulator_that_was_never_cleared():
    def body(dst, src, tmp):
        asc.add(dst, dst, src, 8)  # <add>

    diagnosis(lambda: compute(body, 8, 8), "uninitialised", "add store", "`dst`", "duplicate")


def test_more_than_255_repeats():
    def launch(*parts):
        def body(dst, src, tmp):
            asc.duplicate(dst, -1, 2048)
            for first, repeats in parts:
                params = asc.UnaryRepeatParams(1, 1, 1, 1)
                asc.adds(dst[8 * first :], src[8 * first :], 0, 8, repeats, params)  # <rows>

        return compute(body, 2048, 2048)

    diagnosis(lambda: launch((0, 256)), "operand", "rows", "256 repeats", "255", "8 bits")
    assert launch((0, 255), (255, 1)) == list(range(2048))
    with asc.simulate(strict=False):
        assert launch((0, 256)) == [-1] * 2048


def test_gather_offsets_in_elements():
    def launch(scale):
        def body(dst, src, tmp):
            for lane in range(8):
                tmp.set_value(lane, (lane ^ 1) * scale)
            asc.gather(dst, src, tmp.reinterpret_cast(asc.uint32), 0, 8)  # <gather>

        return compute(body, 8, 8, np.int32)

    diagnosis(lambda: launch(1), "operand", "gather", "offset 1", "by 4")
    assert launch(4) == [1, 0, 3, 2, 5, 4, 7, 6]


def test_the_size_and_layout_of_a_mask():
    def launch(count, byte):
        def body(dst, src, tmp):
            bits = tmp.reinterpret_cast(asc.uint8)
            asc.compare_scalar(bits, src, 99, LT, count)  # <compare>
            dst.set_value(0, bits.get_value(byte))  # <read>

        return compute(body, 104, 1)

    diagnosis(lambda: launch(100, 0), "alignment", "compare", "400 B", "256 B", "128")
    diagnosis(lambda: launch(128, 98), "uninitialised", "read", "one bit per element", "16 B")
    assert launch(128, 12) == [0b111]


def test_a_lane_mask_wider_than_a_repeat():
    def launch(mask, repeats):
        def body(dst, src, tmp):
            asc.add(dst, src, src, mask, repeats, asc.BinaryRepeatParams())  # <add>

        return compute(body, 128, 128)

    diagnosis(lambda: launch(128, 1), "operand", "add", "128 lanes", "64")
    assert launch(64, 2) == list(range(0, 256, 2))


def test_bitwise_calls_and_comparisons_on_int32(chip):
    def launch(dtype, mode):
        def body(dst, src, tmp):
            views = [tensor.reinterpret_cast(dtype) for tensor in (dst, src, src)]
            asc.bitwise_or(*views, 256 // dtype.sizeof())  # <or>
            asc.compare(tmp.reinterpret_cast(asc.uint8), dst, src, mode, 64)  # <compare>

        return compute(body, 64, 64, np.int32)

    twin = (I32, LT)
    if chip.name == "A2":
        diagnosis(lambda: launch(I32, LT), "unsupported", "or", "int32", "uint16")
        diagnosis(lambda: launch(U16, LT), "unsupported", "compare", "int32", "LT")
        twin = (U16, asc.CMPMODE.EQ)
    assert launch(*twin) == list(range(64))


def test_a_shifted_add_in_place():
    def launch(in_place):
        def body(dst, src, tmp):
            asc.data_copy(dst, src, 64)
            asc.add(dst[8:], dst[8:], dst if in_place else src, 56)  # <add>

        return compute(body, 64, 64)

    diagnosis(lambda: launch(True), "operand", "add", "`dst`", "32 to 255", "0 to 223")
    assert launch(False) == [*range(8), *range(8, 120, 2)]
