"""`printf` takes C's codes. The expected text is what C's own printf gives."""

import numpy as np
import pytest

import ascend_sim as asc
from tests.support.snippets import blocks, threads

N = asc.number


@pytest.mark.parametrize(
    ("format", "values", "printed"),
    [
        ("%lld %ld %hd %hhd %i %jd %zd %td", range(-4, 4), "-4 -3 -2 -1 0 1 2 3"),
        ("%llu %lu %zu %u", [N(-1, asc.uint64), 2, 3, np.uint32(4)], f"{2**64 - 1} 2 3 4"),
        ("%u %hu %hhu %llu", [-1] * 4, f"{2**32 - 1} 65535 255 {2**64 - 1}"),
        ("%x %lx %X", [N(-1, asc.int32), N(-2, asc.int64), 171], f"{'f' * 8} {'f' * 15}e AB"),
        ("%x", [N(-1, asc.int64)], "f" * 16),
        ("%#018llx|%-5lld|%+5d|%o", [255, 7, 7, 8], "0x00000000000000ff|7    |   +7|10"),
        ("%*lld|%.*f", [4, 1, N(2, asc.int32), 0.5], "   1|0.50"),
        ("%lf %Lf %.1e %g", [0.5, 1.5, N(250, asc.float32), 2.0], "0.500000 1.500000 2.5e+02 2"),
        ("%s%c 100%%lld", ["a", 66], "aB 100%lld"),
        ("%r %5s", ["a", N(3, asc.int8)], "'a'     3"),
    ],
)
def test_a_format(format, values, printed, capsys):
    asc.jit(lambda: asc.printf(format, *values))[1]()
    assert capsys.readouterr().out == printed


@pytest.mark.parametrize("start", [blocks, threads])
def test_an_address(start, capsys):
    start("u = asc.static_ub(asc.int32, 8) | asc.printf('%p %p %p %p\\n', x, x + 2, u, u + 1)")
    gm, gm_on, ub, ub_on = (int(word, 16) for word in capsys.readouterr().out.split()[:4])
    assert (gm_on - gm, ub_on - ub) == (8, 4)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (("%d %d", 1), TypeError, "takes 2 values, but gets 1"),
        (("{}", 1), TypeError, "a code such as %d"),
        (("50%",), ValueError, "write %%"),
        (("%y", 1), ValueError, "'%y'"),
        (("%d", "text"), TypeError, "cannot show 'text' with %d"),
        ((5,), TypeError, "needs a format first"),
    ],
)
def test_a_bad_format_is_explained(arguments, error, words):
    with pytest.raises(error, match=words):
        asc.printf(*arguments)
