"""A fraction given to a call on integers is a fault. Stored in an integer, it is a warning."""

import pytest

import ascend_sim as asc
from tests.support.snippets import blocks, cpu, threads

TILES = (
    "a, c = placed(asc.int32, 0, 64), placed(asc.int32, 256, 64) | w = placed(asc.int64, 512, 8) | "
    "bits = placed(asc.uint8, 1024, 32) | asc.duplicate(a, 1, 64) | asc.duplicate(w, 1, 8) | "
    "asc.compare(bits, a, a, asc.CMPMODE.EQ, 64) | drain() | "
)
CALLS = [
    *((blocks, TILES + f"asc.{op}(c, a, {{}}, 64)") for op in ("adds", "muls", "mins", "maxs")),
    (blocks, TILES + "asc.muls(c, a, {}, 64, 1)"),
    (blocks, TILES + "asc.ands(w, w, {}, 8)"),
    (blocks, TILES + "asc.duplicate(c, {}, 64)"),
    (blocks, TILES + "asc.create_vec_index(c, {}, 64)"),
    (blocks, TILES + "asc.compare_scalar(bits, a, {}, asc.CMPMODE.LT, 64)"),
    (blocks, TILES + "asc.select(c, bits, a, {}, asc.SelMode.VSEL_TENSOR_SCALAR_MODE, 64)"),
    (
        blocks,
        TILES + "pad = asc.DataCopyPadExtParams(asc.int32, True, 0, 1, {}) | "
        "asc.data_copy_pad(c, X, rows(1, 28), pad)",
    ),
    (blocks, "asc.ceildiv(5, {})"),
    (blocks, "asc.atomic_add(y, {})"),
    (blocks, "asc.atomic_cas(y.reinterpret_cast(asc.uint32), {}, 1)"),
    *((threads, f"simt.atomic_{op}(y, {{}})") for op in ("add", "max", "min", "exch")),
    (threads, "simt.atomic_cas(y, 0, {})"),
    (threads, "simt.atomic_cas(y, {}, 0)"),
    (cpu, "aicpu.fetch_add(y, {})"),
    (cpu, "aicpu.atomic_cas(y, 0, {})"),
]
STORES = [
    (blocks, "Y.set_value(0, {})"),
    (blocks, "placed(asc.int32, 0, 8).set_value(0, {})"),
    (threads, "y[t] = {}"),
    (threads, "simt.volatile(y)[t] = {}"),
    (cpu, "y[0] = {}"),
    (cpu, "aicpu.atomic_store(y, {})"),
]
fractions = pytest.mark.parametrize("value", ["5 / 2", "np.float32(2.5)", "N(2.5, asc.float32)"])


def run(start, snippet, value):
    return start("N = asc.number | " + snippet.format(value))


@fractions
@pytest.mark.parametrize(("start", "snippet"), CALLS)
def test_a_call_refuses_one(start, snippet, value):
    with pytest.raises(asc.KernelError, match="gets 2.5, which is not a whole number") as caught:
        run(start, snippet, value)
    assert caught.value.kind == "operand"


@fractions
@pytest.mark.parametrize(("start", "snippet"), STORES)
def test_a_store_drops_it_with_a_warning(start, snippet, value):
    (warning,) = run(start, snippet, value).warnings
    assert warning.kind == "lost-fraction" and "becomes 2." in warning.problem


@pytest.mark.parametrize("value", ["4 / 2", "N(2.5, asc.int32)"])
@pytest.mark.parametrize(("start", "snippet"), CALLS + STORES)
def test_a_whole_float_or_a_cast_is_fine(start, snippet, value):
    assert not run(start, snippet, value).warnings
