"""A size that was never set, and cures that fit their case."""

import numpy as np
import pytest

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE, NO_CURE
from tests.support.one_block import fault, launch


@pytest.mark.parametrize("tensor", ["X", "X[8:]", "X.reinterpret_cast(int8)", "gm(x + 8)"])
def test_a_size_that_was_never_set_is_undefined(tensor):
    body, y = f"Y.set_value(0, {tensor}.get_size())", np.zeros(1, np.int32)
    assert fault(body).kind == "uninitialised"
    assert launch(body, None, y, strict=False).findings
    assert y[0] not in (1016, 1024, 4096)


def test_a_size_that_was_set_is_known_until_the_tensor_is_pointed_anew():
    launch("t = gm(x, 20) | assert (t.get_size(), t[4:].get_size()) == (20, 16) | repr(X)")
    assert fault("t = gm(x, 20) | t.set_global_buffer(y) | t.get_size()").kind == "uninitialised"
    assert "pointed at an array" in fault("GlobalTensor().get_size()").problem


def test_a_finding_may_have_no_cure():
    finding = Finding(Kind.BOUNDS, 0, NO_COMPILE, NO_COMPILE, NO_CURE, ())
    assert finding.cure == "" and "Fix:" not in finding.message


def buffer(count):
    return f"t = scratch(TPipe(), int32, {count}) | "


def filled(count, of):
    return buffer(of) + f"duplicate(t, 1, {count}) | drain() | "


def thread(line, threads=32):
    return f"def f(x, u): i = simt.thread_idx(); {line} | vf_call(simt_vf(f), {threads}, x, t)"


PART = "b = TBuf() | TPipe().init_buffer(b, 1024) | t = b.get_with_offset({}, int32) | "
QUEUED = "t = queue(TPipe(), VECIN, 1, 256).alloc_tensor(int32) | "
COLUMN, SPREAD = "data_copy_pad(Y, t, rows(16, 4))", "data_copy_pad(Y, t, rows(16, 4, 0, 60))"
BYTES, ONE_ROW, GUARD = "takes bytes", "one row of 64 B", "more threads than elements"


@pytest.mark.parametrize(
    "body, fits, misleads",
    [
        (buffer(16) + "data_copy(t, X, 64)", BYTES, "rows"),
        ("duplicate(LocalTensor(int32), 0, 8)", "is empty", "larger"),
        (buffer(64) + "adds(t, t, 1, -8)", "skip the call", "larger"),
        (filled(1024, 1024) + "reduce_sum(t, t, placed(int32, 8192, 8), 1024)", "16 el", "index"),
        (buffer(16) + "duplicate(t[56:], 0, 8)", "larger", BYTES),
        (buffer(16) + "t.get_value(500)", "larger", BYTES),
        (buffer(16) + "t.get_value(10**6)", "no buffer can", "larger"),
        ("t = placed(int32, 0, 16) | data_copy(t, X, 64)", "larger", BYTES),
        ("t = placed(int32, 0, 16) | t.get_value(16)", "larger", BYTES),
        (PART.format("16, 64") + "duplicate(t, 0, 24)", "get_with_offset", "larger"),
        (PART.format("16, 2") + "duplicate(t, 0, 8)", "counts bytes", "gather"),
        ("t = placed(int32, 100, 16) | duplicate(t, 0, 8)", "place the tensor", "gather"),
        (buffer(16) + "duplicate(t[1:], 0, 8)", "multiple of 8", "place"),
        (buffer(64) + "data_copy(t[32:], t, 5)", "vector call", "data_copy_pad"),
        (buffer(64) + "data_copy(t, X, DataCopyParams(1, 64))", "32 B blocks", BYTES),
        (buffer(64) + "data_copy_pad(t, X, rows(2, 64, 0, 64))", "UB side", "larger"),
        (buffer(64) + "data_copy_pad(t, X, rows(5, 64))", "fewer rows", "one row"),
        (filled(16, 16) + COLUMN, ONE_ROW, BYTES),
        (filled(16, 16) + SPREAD, "512 B", "one row"),
        (filled(16, 256) + COLUMN, ONE_ROW, "duplicate"),
        (filled(16, 256) + SPREAD, "every row", "one row"),
        (filled(8, 256) + COLUMN, "were written", "one row"),
        (buffer(16) + "data_copy_pad(t, X, rows(16, 4))", ONE_ROW, BYTES),
        (buffer(256) + "data_copy_pad(t, X, rows(16, 4)) | t.get_value(1)", ONE_ROW, BYTES),
        (buffer(64) + "data_copy_pad(t, X, rows(2, 32, 6))", "counts bytes", "reinterpret"),
        (buffer(4096) + "data_copy(t, X, 4096)", "divide it by 4", "tile"),
        (buffer(4096) + "data_copy(t, X, DataCopyParams(1, 256))", "32 B blocks", "tile"),
        (buffer(4096) + "data_copy_pad(t, X, rows(8, 128, 512))", "start to start", "tile"),
        (buffer(4096) + "data_copy_pad(t, X, rows(9, 256, 256))", "only 8 rows", "tile"),
        (buffer(64) + "data_copy(t, gm(x + 64, 64)[64:], 64)", "added again", "tile"),
        (buffer(64) + "data_copy(t, gm(x, 32), 64)", "larger size", "negative"),
        ("X.get_value(1024)", "loop's bounds", "tile"),
        (buffer(64) + "adds(t, t, 1, 64) | t.get_value(0)", "first value", "were written"),
        (QUEUED + "t.get_value(0)", "deque", "were written"),
        (QUEUED + "duplicate(t, 1, 8) | t.get_value(9)", "were written", "deque"),
        (filled(16, 16) + thread("u[i]"), GUARD, "tile"),
        (filled(16, 16) + thread("simt.atomic_add(u + x[i], 1)"), "tile's first index", GUARD),
        (filled(16, 16) + thread("x[x[i] * 100]"), "test the index", GUARD),
        (filled(16, 16) + thread("x[2000]", 1), "test the index", GUARD),
    ],
)
def test_a_cure_fits_its_case(body, fits, misleads):
    cure = fault(body).cure
    assert fits in cure and misleads not in cure


@pytest.mark.parametrize("room", [16, 256])
def test_a_packed_column_stored_as_rows_is_explained(room):
    assert "starts a new 32 B block" in fault(filled(16, room) + COLUMN).problem


@pytest.mark.parametrize(
    "body",
    [
        "placed(int32, -32, 8)",
        "TQue(VECIN, -1)",
        buffer(256) + "adds(t, t, 1, 64, 2, UnaryRepeatParams(1, 1, -8, 8))",
    ],
)
def test_only_a_count_is_cured_by_skipping_the_call(body):
    finding = fault(body)
    assert finding.kind == "operand" and "or more" in finding.problem and not finding.cure
