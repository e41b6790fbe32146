import numpy as np
import pytest

import ascend_sim as asc
from tests.support.snippets import blocks, cpu, threads, told


@pytest.mark.parametrize(
    ("slip", "cure"),
    [
        (lambda x: asc.GlobalTensor(x), "t.set_global_buffer(address, n)"),
        (lambda x: asc.GlobalTensor.set_global_buffer(x, 8), "t = asc.GlobalTensor()"),
        (lambda x: asc.uint64(1), "asc.number(1, asc.uint64)"),
        (lambda x: asc.subs, "asc.adds with its negative"),
        (lambda x: x.size, "only an address"),
    ],
)
def test_a_guess_at_the_language_gets_its_cure(slip, cure):
    with pytest.raises((TypeError, AttributeError)) as caught:
        asc.jit(slip)[1](np.zeros(8, np.int32))
    assert cure in " ".join([str(caught.value), *caught.value.__notes__])


TENSOR = "a = placed(asc.int32, 0, 8) | v = X.get_value(1) | "


@pytest.mark.parametrize(
    ("start", "snippet", "cure"),
    [
        (blocks, "np.minimum(X.get_value(1), 3)", "min, max"),
        (blocks, TENSOR + "np.abs(v)", "min, max"),
        (blocks, TENSOR + "np.sqrt(v + 1)", "min, max"),
        (blocks, TENSOR + "np.sum(v)", "min, max"),
        (blocks, TENSOR + "np.add.reduce(v)", "min, max"),
        (blocks, TENSOR + "np.arange(8) * v", "min, max"),
        (blocks, "from numpy import maximum | --- | maximum(X.get_value(1), 0)", "min, max"),
        (blocks, "np.maximum(gm(x).get_value(1), 0)", "min, max"),
        (blocks, TENSOR + "v.item()", "min, max"),
        (blocks, TENSOR + "v.astype(np.int64)", "value.cast"),
        (blocks, TENSOR + "np.add(a, a, out=a)", "vector call"),
        (blocks, TENSOR + "np.exp(X)", "vector call"),
        (blocks, TENSOR + "np.arange(8) + a", "vector call"),
        *((blocks, TENSOR + f"np.{f}(a)", "vector call") for f in ("sum", "sort", "array", "max")),
        *((blocks, TENSOR + f"a.{name}", "vector call") for name in ("sum()", "shape", "fill(0)")),
        *((blocks, TENSOR + use, "vector call") for use in ("len(a)", "-a", "abs(a)", "a ** 2")),
        (blocks, "np.add(x, 1)", "only an address"),
        (blocks, "np.sum(x)", "only an address"),
        (threads, "np.minimum(x[t], 3)", "min, max"),
        (threads, "np.sum(x)", "one element at a time"),
        (threads, "asc.static_ub(asc.int32, 8).sum()", "one element at a time"),
        (cpu, "np.minimum(x[0], 3)", "min, max"),
        (cpu, "np.sum(x)", "one element at a time"),
        (cpu, "x.sum()", "one element at a time"),
        (cpu, "ctx.input(0).shape.dims and ctx.input(0).size", "num_elements()"),
        (cpu, "np.sum(ctx.input(0))", "get_data()"),
    ],
)
def test_numpy_on_the_devices_values_gets_its_cure(start, snippet, cure):
    with pytest.raises((asc.KernelError, TypeError, AttributeError)) as caught:
        start(snippet)
    assert cure in told(caught.value) and "ufunc" not in told(caught.value)


def test_numpy_keeps_its_own_message_about_plain_values():
    with pytest.raises(TypeError, match="ufunc 'sqrt'"):
        blocks("np.sqrt('text')")
