"""Typed scalars against a model of C built on ctypes, and the ways out of them."""

import ctypes
import inspect
import itertools
import math
import operator
from fractions import Fraction

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.vector_rig import sample, types

INTEGERS = types("i8 u8 i16 u16 i32 u32 i64 u64")
ARITHMETIC = {
    **{op: op for op in (operator.add, operator.sub, operator.mul)},
    **{op: op for op in (operator.and_, operator.or_, operator.xor)},
    operator.truediv: lambda a, b: math.trunc(Fraction(a, b)),
    operator.floordiv: lambda a, b: math.trunc(Fraction(a, b)),
    operator.mod: lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
}
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]


def in_c(value, dtype):
    return getattr(ctypes, f"c_{dtype}")(value).value


def assert_holds(scalar, value, dtype):
    assert (int(scalar), scalar.dtype.name) == (in_c(value, dtype), dtype)


def assert_as_in_c(left, right, a, b, dtype):
    a, b = in_c(a, dtype), in_c(b, dtype)
    for op, model in ARITHMETIC.items():
        if b or model is op:
            assert_holds(op(left, right), model(a, b), dtype)
    assert [op(left, right) for op in COMPARISONS] == [op(a, b) for op in COMPARISONS]


@pytest.mark.parametrize(("first", "second"), list(itertools.product(INTEGERS, repeat=2)))
def test_two_typed_or_numpy_operands(first, second):
    ranks = [name for name in ("uint64", "int64", "uint32") if name in (first, second)]
    dtype = first if first == second else [*ranks, "int32"][0]
    for x, y in zip(sample(first, 24, 1), sample(second, 24, 2), strict=True):
        left, right, amount = asc.number(x, first), asc.number(y, second), int(y) % (8 * x.itemsize)
        for pair in ((left, right), (x, right), (left, y)):
            assert_as_in_c(*pair, int(x), int(y), dtype)
        for shifted, op in itertools.product((left, x), (operator.lshift, operator.rshift)):
            assert_holds(op(shifted, asc.number(amount, second)), op(int(x), amount), first)
        assert_holds(left.cast(second), int(x), second)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_python_ints_and_unary_operators(dtype):
    for a in sample(dtype, 24).tolist():
        v = asc.number(value=a, dtype=getattr(asc, dtype))
        for b in (3, -7, 0xFF51AFD7ED558CCD, 2**70 + 1):
            assert_as_in_c(v, b, a, b, dtype)
            assert_as_in_c(b, v, b, a, dtype)
        for op in (operator.neg, operator.pos, operator.invert, abs):
            assert_holds(op(v), op(a), dtype)
        assert bool(v) == bool(a) and divmod(v, 7) == (v / 7, v % 7)


def test_floats():
    v = asc.number(-7.5, asc.float32)
    assert [float(x) for x in (v / 2, v // 2, v % 2, 3 - v)] == [-3.75, -3, -1.5, 10.5]
    assert float(v * 0.1) == np.float32(-7.5) * np.float32(0.1)
    assert_holds(v.cast(asc.int32), -7, "int32")
    assert (asc.number(1, asc.int64) + v).dtype is asc.float32
    assert float(asc.number(7e4, asc.half)) == math.inf
    for sign in (1, -1):  # just past a tie, which a detour through float64 would turn into one
        assert float(asc.number(sign * (2**60 + 2**36 + 1), asc.float32)) == sign * (2**60 + 2**37)


@asc.jit
def with_a_key(x, use):
    gm = asc.GlobalTensor()
    gm.set_global_buffer(x)
    use(gm.get_value(offset=0), gm)


def run_of(use):
    return with_a_key[1](np.full(64, 8, np.int64), use)


def test_each_operation_is_charged_to_its_line():
    def use(v, gm):
        for _ in range(5):
            h = 3 * v ^ v >> 1
        divmod(h, 7)
        max(h, v)

    first = inspect.getsourcelines(use)[1]
    charged = {
        (record.site.line - first, record.op): record.work.count
        for record in run_of(use).trace
        if record.op != "get_value"
    }
    loop = {(2, "mul"): 5, (2, "shift"): 5, (2, "xor"): 5}
    assert charged == loop | {(3, "div"): 1, (3, "mod"): 1, (4, "compare"): 1}


@pytest.mark.parametrize(
    "leak",
    [int, float, complex, hash, hex, bin, chr, operator.index, math.floor, math.sqrt, np.array]
    + [np.uint64, np.int32, lambda v: np.array([v, v]), lambda v: np.array([v], np.uint64)]
    + [lambda v: [0] * v, lambda v: np.arange(9)[v], lambda v: {8: 1}[v], lambda v: "%d" % v]  # noqa: UP031
    + [lambda v: range(operator.index(v)), lambda v: list(range(9))[v]],
)
def test_a_way_into_plain_python_marks_the_run(leak):
    run = run_of(lambda v, gm: leak(v))
    assert [site.place for site in run.uncharged] == ["test_scalars.py"]
    assert "uncharged" in repr(run)


def test_indices_counts_bounds_and_printing_do_not_mark_the_run(capsys):
    def use(v, gm):
        ub = asc.LocalTensor(asc.int64, asc.TPosition.VECCALC, v * 4, v * 8)
        asc.duplicate(ub[v:], v, v)
        gm.set_value(v, ub.get_value(v) + gm[v].get_value(v))
        for _ in range(100):  # often enough for Python to specialise the calls
            assert len(range(v)) + len(asc.range(1, v)) + len(asc.static_range(0, 16, v)) == 17
        print(v, f"{v:#x}", repr(v))
        asc.printf("%d\n", asc.ceildiv(x=v, y=3))

    assert run_of(use).uncharged == []
    assert capsys.readouterr().out == "8 0x8 int64(8)\n3\n"


@pytest.mark.parametrize(
    "misuse",
    [lambda v: v**2, lambda v: 2**v, lambda v: pow(v, 2, 5), lambda v: v / 0, lambda v: v % 0]
    + [lambda v: v << 64, lambda v: v >> -1, lambda v: v.cast(asc.float32) ^ 1],
)
def test_what_c_lacks_or_leaves_undefined_is_refused(misuse):
    with pytest.raises(asc.KernelError) as caught:
        run_of(lambda v, gm: misuse(v))
    assert caught.value.kind == "operand"


@pytest.mark.parametrize(
    "misuse",
    [
        lambda v, t: t[0] == 8,
        lambda v, t: v != t[0],
        lambda v, t: v * t[0],
        lambda v, t: np.array(t),
    ],
)
def test_a_view_is_not_taken_for_a_value(misuse):
    with pytest.raises(asc.KernelError, match="get_value"):
        run_of(misuse)
