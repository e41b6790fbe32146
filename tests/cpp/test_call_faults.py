"""Calls from C++ that are wrong, or not simulated, and what the learner is told of them."""

import numpy as np
import pytest

from tests.support.cpp_calls import same
from tests.support.cpp_twins import Twin, Twins, inputs

# A parameter that is 8 or 16 bits wide on the chip, and one that has gone below 0.
AS_IN_PYTHON = [
    Twin("Add(d, a, b, 8, 256, {1, 1, 1, 0, 0, 0})", "add(d, a, b, 8, 256, BinaryRepeatParams())"),
    Twin("Abs(d, a, 8, 257, {})", "abs(d, a, 8, 257)"),
    Twin("Abs(d, a, 128, 1, {})", "abs(d, a, 128, 1)"),
    Twin("Duplicate(d, T(0), 8, 2, 1, 257)", "duplicate(d, 0, 8, 2, 1, 257)"),
    same("WholeReduceSum", "whole_reduce_sum", "d, a, 8, 257, 1, 1, 1"),
    same("Brcb", "brcb", "d, a, 257, BrcbRepeatParams()"),
    same("DataCopy", "data_copy", "d, g, DataCopyParams(4097, 1, 0, 0)"),
    same("DataCopy", "data_copy", "d, g, 100"),
    Twin("uint32_t n = 8; Abs(d, a, n - 16)", "abs(d, a, -8)"),
    Twin("uint32_t n = 8; DataCopy(d, g, n - 16)", "data_copy(d, g, -8)"),
    Twin("uint32_t n = 8; Abs(d[8][n - 16], a, 8)", "abs(d, a, 8)"),
    Twin("d(512) = 1", "d.set_value(512, 1)"),
    Twin("g.SetGlobalBuffer(p, 8); T x = g(8)", "g.set_global_buffer(p, 8); g.get_value(8)"),
    Twin(
        "TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 1, 32); auto t = q.AllocTensor<T>();"
        "q.FreeTensor(t); t(0) = 1",
        "q = TQue(VECIN); pipe.init_buffer(q, 1, 32); t = q.alloc_tensor(T);"
        "q.free_tensor(t); t.set_value(0, 1)",
    ),
]

WARNINGS = {
    Twin("Muls(d, a, 0.5f, 8)", dtype="float16", chip="A2"): "static_cast<half>",
    Twin("Adds(d, a, 1, 8)", chip="310B"): "of type int32_t for tensors of float",
    Twin("CompareScalar(tmp, a, 0, CMPMODE::LT, 64)", chip="A2"): "CompareScalar",
    Twin("BitwiseXor(d, a, d, 8)", dtype="int32"): "BitwiseXor writes over one of its sources",
}

FINDINGS = {
    # The real compiler refuses these on some chips.
    Twin("Muls(d, 2.0f, a, 8)", chip="A2"): ("operand", "put the tensor first"),
    Twin("Muls(d, a, b, 8)", chip="A2"): ("operand", "Muls needs a number"),
    # Python raises errors of its own for these.
    Twin('printf("%d %d", 1)'): ("operand", "takes 2 values"),
    Twin('printf("%y", 1)'): ("operand", "%y"),
    Twin('printf("%x", 1.5f)'): ("operand", "cannot show 1.5"),
    Twin('printf("%d", __builtin_inff())'): ("operand", "printf"),
    Twin("TQueBind<TPosition::VECOUT, TPosition::VECIN, 1> q; pipe.InitBuffer(q, 1, 32)"): (
        "operand",
        "from TPosition::VECIN to TPosition::VECOUT",
    ),
    # These are real.
    Twin("TQue<TPosition::A1, 1> q; pipe.InitBuffer(q, 1, 32)"): ("unsupported", "cube unit"),
    Twin("PipeBarrier<PIPE_M>()"): ("unsupported", "PIPE_M is for the cube unit"),
    Twin("set_flag(PIPE_MTE1, PIPE_M, EVENT_ID0)"): ("unsupported", "PIPE_MTE1 is for the cube"),
    Twin("SetFlag<HardEvent::V_V>(0)"): ("unsupported", "HardEvent::V_V"),
    Twin("Muls(d, a, b[0], 8)"): ("unsupported", "Muls(dst, src, scalarTensor"),
    Twin("Ceil(d, a, tmp, 8)"): ("unsupported", "Ceil(dst, src)"),
    Twin("Exp<T, 10>(d, a, 8)"): ("unsupported", "taylorExpandLevel"),
    Twin("Sort(d, a, 8)"): ("unsupported", "Sort("),
    Twin("Compare(a, b, CMPMODE::LT, 64, {})"): ("unsupported", "Compare(src0, src1"),
    Twin("Select(d, tmp, a, 1, {})"): ("unsupported", "Select(dst, selMask"),
    Twin("ShiftLeft(d, a, b, 8)", dtype="int32"): ("unsupported", "shiftTensor"),
    Twin("ShiftRight(d, a, 1, 8, 1, {}, true)", dtype="int32"): ("unsupported", "roundEn"),
    Twin("DataCopyPad<T, PaddingMode::Compact>(g, a, {1, 4, 0, 0, 0})"): ("unsupported", "Compact"),
    Twin("LocalMemAllocator<Hardware::L1>().Alloc<T>(8)"): ("unsupported", "Hardware::L"),
    Twin("struct { TPipe *pipe; } op; op.pipe->Reset()"): ("crash", "before it has been given"),
    Twin("g(512) = 1"): ("bounds", "512 float elements"),
    Twin("T x = d(512)"): ("bounds", "float elements"),
    Twin("p[512] = 1"): ("bounds", "element 512"),
    Twin("Trap()"): ("crash", "Trap()"),
}

# A scalar access just after another pipe's write: through a tensor, and through a pointer.
_IN_UB, _IN_GM = "Adds(d, a, T(1), 8); b.SetValue(0, {})", "DataCopy(g, d, 8); b.SetValue(0, {})"
BY_TENSOR = [Twin(_IN_UB.format("d(1)")), Twin(_IN_GM.format("g(1)"))]
BY_POINTER = [Twin(_IN_UB.format("((__ubuf__ T *)d.GetPhyAddr())[1]")), Twin(_IN_GM.format("p[1]"))]
WITH_A_FLAG = Twin(
    "Adds(d, a, T(1), 8);"
    "set_flag(PIPE_V, PIPE_S, EVENT_ID0); wait_flag(PIPE_V, PIPE_S, EVENT_ID0);"
    "b.SetValue(0, ((__ubuf__ T *)d.GetPhyAddr())[1])"
)

_PASSING = """TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> q; pipe.InitBuffer(q, 1, 256);
    for (int i = 0; i < 3; i++) {
        auto t = q.AllocTensor<T>(); DataCopy(t, g[64 * i], 64);
        q.EnQue IN(t); t = q.DeQue<IN_T>(); Muls(t, t, T(2), 64);
        q.EnQue OUT(t); t = q.DeQue<OUT_T>(); DataCopy(g[64 * i], t, 64); q.FreeTensor(t);
    }"""
_ENDS = {"IN": "TPosition::GM, TPosition::VECIN", "OUT": "TPosition::VECOUT, TPosition::GM"}


def _in_place(with_ends):
    code = _PASSING
    for name, ends in _ENDS.items():
        code = code.replace(f" {name}(", f"<{ends}>(" if with_ends else "(")
        code = code.replace(f"{name}_T", f"{ends}, T" if with_ends else "T")
    return Twin(code)


@pytest.fixture(scope="module")
def twins():
    others = [WITH_A_FLAG, _in_place(True), _in_place(False)]
    return Twins([*AS_IN_PYTHON, *WARNINGS, *FINDINGS, *BY_TENSOR, *BY_POINTER, *others])


@pytest.mark.parametrize("twin", AS_IN_PYTHON, ids=str)
def test_a_number_that_does_not_fit_has_the_effect_and_the_finding_of_python(twins, twin):
    cpp, python = twins.in_cpp(twin, strict=False), twins.in_python(twin, strict=False)
    assert cpp.kinds == python.kinds
    assert cpp.kinds or twin.python == "abs(d, a, 8)"  # an offset wraps round, as on the chip
    np.testing.assert_array_equal(cpp.data, python.data)


@pytest.mark.parametrize("twin", FINDINGS, ids=str)
def test_a_finding_names_the_cause_and_the_line(twins, twin):
    kind, words = FINDINGS[twin]
    error = twins.in_cpp(twin).run.error
    assert error.kind == kind
    assert words in str(error)
    assert twin.cpp[:20] in " ".join(str(error).split())


@pytest.mark.parametrize("twin", BY_TENSOR, ids=str)
def test_auto_sync_covers_the_elements_of_a_tensor(twins, twin):
    assert twins.in_cpp(twin).kinds == []
    assert twins.in_cpp(twin, auto_sync=False).kinds == ["race"]


@pytest.mark.parametrize("twin", BY_POINTER, ids=str)
def test_auto_sync_does_not_follow_a_pointer(twins, twin):
    error = twins.in_cpp(twin).run.error
    assert error.kind == "race"
    assert "does not follow pointers" in str(error)


def test_a_flag_orders_a_pointer(twins):
    outcome = twins.in_cpp(WITH_A_FLAG)
    assert outcome.kinds == []
    assert outcome.data[1, 0] == inputs("float32")[0, 1] + 1


def test_one_buffer_can_be_computed_on_in_place_if_each_call_names_its_ends(twins):
    outcome = twins.in_cpp(_in_place(True))
    assert outcome.kinds == []
    np.testing.assert_array_equal(outcome.spare[:192], 2 * inputs("float32")[3, :192])
    assert twins.in_cpp(_in_place(False)).kinds == ["race"]


@pytest.mark.parametrize("twin", WARNINGS, ids=str)
def test_what_the_manual_does_not_allow_but_has_a_clear_meaning_is_a_warning(twins, twin):
    run = twins.in_cpp(twin).run
    (warning,) = run.warnings
    assert not run.findings and warning.kind == "undocumented" and WARNINGS[twin] in warning.message
