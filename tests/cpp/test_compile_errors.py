"""A beginner's mistakes: each is shown at the learner's line, briefly, and with its cure."""

import pickle
import re

import pytest

from ascend_sim import cpp
from ascend_sim.cpp.compile_errors import explained
from ascend_sim.cpp.compile_errors.glosses import gloss
from ascend_sim.cpp.discovery import _TRIAL
from ascend_sim.cpp.sources import Source
from ascend_sim.cpp.toolchain import INCLUDE as HEADERS
from ascend_sim.cpp.toolchain import NATIVE
from ascend_sim.i18n import speaking
from tests.support.languages import english_in

GOOD = """\
#include "kernel_operator.h"
using namespace AscendC;
constexpr int32_t BUFFER_NUM = 2;
template <class T> class KernelAdd {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR z)
    {
        xGm.SetGlobalBuffer((__gm__ T *)x, 128);
        zGm.SetGlobalBuffer((__gm__ T *)z, 128);
        pipe.InitBuffer(inQueueX, BUFFER_NUM, 128 * sizeof(T));
    }
    __aicore__ inline void Process()
    {
        LocalTensor<T> xLocal = inQueueX.template AllocTensor<T>();
        DataCopy(xLocal, xGm, 128);
        inQueueX.EnQue(xLocal);
        xLocal = inQueueX.DeQue<T>();
        Add(xLocal, xLocal, xLocal, 128);
        inQueueX.FreeTensor(xLocal);
    }
private:
    TPipe pipe;
    TQue<QuePosition::VECIN, BUFFER_NUM> inQueueX;
    GlobalTensor<T> xGm, zGm;
};
extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR z)
{
    KernelAdd<half> op;
    op.Init(x, z);
    op.Process();
}
"""
ADD, INCLUDE = "Add(xLocal, xLocal, xLocal, 128);", '#include "kernel_operator.h"'
FORM = "Add(LocalTensor<T> dst, LocalTensor<T> src0, LocalTensor<T> src1, int32_t count)"

# What is replaced, by what, the line at fault, and what the message must say.
MISTAKES = {
    "semicolon": ("xGm, 128);", "xGm, 128)  // load\n", 15, ["';'"]),
    "brace": ("op.Process();\n}", "op.Process();", 27, ["never closed"]),
    "inner brace": ("sizeof(T));\n    }", "sizeof(T));", 7, ["never closed"]),
    "spare brace": (ADD, f"if (true) {ADD}\n        }}", 19, ["has no partner"]),
    "narrowing": (ADD, "size_t n = 4; DataCopyExtParams p{1, n, 0, 0, 0};", 18, ["static_cast"]),
    "no count": (ADD, "Add(xLocal, xLocal, xLocal);", 18, ["no form of Add", "given", FORM]),
    "operand in GM": (ADD, "Add(xLocal, xGm, xLocal, 128);", 18, ["GlobalTensor", "with DataCopy"]),
    "two types": (
        "GlobalTensor<T> xGm, zGm",
        "GlobalTensor<T> zGm; GlobalTensor<float> xGm",
        8,
        ["'half", "cast the address", "line 15", "one type"],
    ),
    "no type": ("DeQue<T>()", "DeQue()", 17, ["DeQue<T>()", "angle brackets"]),
    "indexing": (ADD, "xLocal[0] = xLocal[1] + 1;", 18, ["LocalTensor<half>", "GetValue(i)"]),
    "Python's name": ("DataCopy(", "data_copy(", 15, ["Did you mean DataCopy?"]),
    "method": (".EnQue(", ".Enque(", 16, ["TQue has no member Enque. Did you mean EnQue?"]),
    "no scope": ("DataCopy(xLocal, xGm, 128);", "TQue<VECIN, 1> q;", 15, ["TPosition::VECIN?"]),
    "namespace": ("using namespace AscendC;", "", 22, ["write AscendC::TPipe"]),
    "include": (INCLUDE, "", 2, [INCLUDE]),
    "misspelled header": ("kernel_operator.h", "kernel_operators.h", 1, [INCLUDE]),
    "own header": (INCLUDE, '#include "add_tiling.h"', 1, ["add_tiling.h", "include_dirs="]),
    "type macro": ("<half>", "<DTYPE_X>", 28, ['defines={"DTYPE_X": "half"}', "-D DTYPE_X=half"]),
    "tiling": ("KernelAdd<half> op;", "GET_TILING_DATA(data, z);", 28, ["cpp.Operator"]),
    "full-width": ("op.Init(x, z);", "op.Init（x，z）；  // 初始化。", 29, ["（ -> (", "； -> ;"]),
    "invisible": ("op.Init", "op.Init\u200b", 29, ["U+200B"]),
    "undefined": (
        "op.Process();",
        "op.Process(); struct S { void F(int); } s; s.F(1);",
        30,
        ["F", "never defined"],
    ),
    "in our header": (
        "KernelAdd<half>",
        "struct P {}; KernelAdd<P>",
        None,
        ["only numbers", "line 30 (instantiated from)"],
    ),
    "name in use": ('extern "C" __global__', "void add_custom(int); __global__", 31, ["rename"]),
    "not simulated": (ADD, "Transpose(xLocal, xLocal);", 18, ["Transpose is real Ascend C"]),
    "way round": (ADD, "Where(xLocal);", 18, ["Write it with Compare, Select."]),
    "element": (ADD, "xLocal.SetValue(0, xLocal[1]);", 18, ["GetValue(i)"]),
    "template": (ADD, "auto bits = xLocal.ReinterpretCast<int16_t>();", 18, ["x.template Reint"]),
    "GM to GM": ("DataCopy(xLocal,", "DataCopy(zGm,", 15, ["no copy from GM to GM"]),
    "no number": ("inQueueX, BUFFER_NUM,", "inQueueX,", 10, ["InitBuffer(queue, buffers, bytes)"]),
    "scalar exp": (ADD, "float e = expf(1.0f);", 18, ["vector call"]),
    "standard header": (ADD, "float e = INFINITY;", 18, ["<cmath>"]),
    "our name": ("BUFFER_NUM = 2;", "BUFFER_NUM = 2, AIV = 1, A = AIV;", 3, ["write ::AIV"]),
    "no queue": ("inQueueX.EnQue(", "TBuf<>().EnQue(", 16, ["A TBuf has Get"]),
    "macro": (INCLUDE, f"#define count 8\n{INCLUDE}", 1, ["the macro count", "after the #include"]),
    "type as an argument": ("DeQue<T>()", "DeQue(T)", 17, ["Write DeQue<T>()."]),
    "two types in a line": (
        ADD,
        "TBuf<> b; b.Get<T>(), b.Get(float);",
        18,
        ["Write Get<float>()."],
    ),
    "slice": ("xGm, 128);", "xGm[8:], 128);", 15, ["leave out the colon"]),
    "slice with an end": ("xGm, 128);", "xGm[:8], 128);", 15, ["leave out the colon"]),
    "power": (ADD, "int n = 2**24;", 18, ["1 << 24"]),
    "whole array": (ADD, "int a[2]; a = {1, 2};", 18, ["Assign each element"]),
    "number of another type": (ADD, "Duplicate(xLocal, 2e9, 8);", 18, ["For a number, write"]),
    "if on a tensor": (ADD, "if (xLocal > 0) {}", 18, ["Maxs and Mins"]),
    "operator on a tensor": (ADD, "xLocal = xLocal * 2.0f;", 18, ["Add or Muls"]),
    "flag": (ADD, "SetFlag<HardEvent::MTE2_V>(id);", 18, ["EVENT_ID0", "PipeBarrier"]),
    "std::min": (ADD, "int n = std::min(1, 2);", 18, ["a < b ? a : b"]),
    "end of a class": ("zGm;\n};", "zGm;\n}  // KernelAdd", 25, ["ends with };"]),
    "end of a struct": (
        "constexpr int32_t B",
        "struct S { int n; }\nconstexpr int32_t B",
        3,
        ["};"],
    ),
    "threads": ("constexpr int32_t B", "__simt_vf__ void F() {}\nconstexpr int32_t B", 3, ["SIMT"]),
}

HOST = """\
#include "register/op_def_registry.h"
ge::graphStatus Plan(gert::TilingContext *context) { /* tiling */ return ge::GRAPH_SUCCESS; }
ge::graphStatus Infer(gert::InferShapeContext *context) { /* shapes */ return ge::GRAPH_SUCCESS; }
class Celu : public ops::OpDef {
public:
    explicit Celu(const char *name) : OpDef(name) {}
};
OP_ADD(Celu);
"""
SHAPES, OUTPUT, INPUT = "/* shapes */", "context->GetOutputShape(0)", "context->GetInputShape(0)"
HOST_MISTAKES = {
    "no star": (SHAPES, f"gert::Shape y = {OUTPUT};", "Put * before it"),
    "attribute": (SHAPES, "int64_t dim = context->GetAttrs()->GetInt(0);", "Put * before it"),
    "assigned": (SHAPES, "float a; a = context->GetAttrs()->GetFloat(0);", "Put * before it"),
    "one star": (SHAPES, f"*{OUTPUT} = {INPUT};", "Put * before it"),
    "no stars": (SHAPES, f"{OUTPUT} = {INPUT};", "put * before both"),
    "spare star": (SHAPES, f"gert::Shape *y = *{OUTPUT};", "Leave out the *"),
    "const": (SHAPES, f"gert::Shape *x = {INPUT};", "with const"),
    "dot": (SHAPES, f"{OUTPUT}.SetDim(0, 1);", "p->F()"),
    "arrow": (SHAPES, "gert::Shape y; y->SetDim(0, 1);", "only for a pointer"),
    "storage shape": (SHAPES, f"{INPUT}->GetStorageShape();", "leave out GetStorageShape()"),
    "no storage shape": ("/* tiling */", f"{INPUT}->GetDim(0);", "GetStorageShape().GetDim("),
    "end of the class": ("};", "}", "ends with };"),
}


def refusal(source, **options):
    with pytest.raises(cpp.CompileError) as caught:
        cpp.compile(source, **options)
    return caught.value


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake(mistake):
    old, new, line, phrases = MISTAKES[mistake]
    source = GOOD.replace(old, new)
    message = str(refusal(source))
    heading, text, *others = message.splitlines()
    number = int(heading.removeprefix("source.cpp, line ").partition(":")[0])
    assert number in ([line] if line else [14, 15]), message
    assert text.strip() == source.split("\n")[number - 1].strip()
    assert len(others) < 30 and all(phrase in message for phrase in phrases), message
    assert not any(word in message for word in ("ascend_sim", "learner_", "Float16")), message
    assert mistake == "two types" or message.count("\nsource.cpp, line") == 0, message


@pytest.mark.parametrize("mistake", HOST_MISTAKES)
def test_a_mistake_in_host_code(mistake):
    old, new, cure = HOST_MISTAKES[mistake]
    error = refusal(HOST.replace(old, new), defines={"ASCEND_SIM_OPERATOR_NAME": '"Celu"'})
    problem, _, fix = str(error).partition("\nFix: ")
    assert cure in fix and new in problem and "ascend_sim" not in problem, str(error)


def test_an_error_is_translated():
    source = GOOD.replace("DataCopy(", "data_copy(").replace(".EnQue(", ".Enque(")
    with speaking("pseudo"):
        message = str(refusal(source))
    assert "DataCopy" in message and "EnQue" in message and english_in(message) == []


def test_in_chinese_the_compilers_words_are_kept_and_explained():
    with speaking("zh"):
        heading, code, meaning = str(refusal("int f() {\n  return 1\n}")).splitlines()
    assert "第 2 行：" in heading and "expected ';'" in heading
    assert (code, meaning) == ("    return 1", "意思是：多半是漏了分号。")


@pytest.mark.parametrize(
    "by_gcc, by_clang, meaning",
    [
        ("expected ')' before ';' token", "expected ')'", "缺少 ')'"),
        ("expected primary-expression before ';' token", "expected expression", "应该有一个值"),
        ("redeclaration of 'int n'", "redefinition of 'n'", "两次"),
        (
            "assignment of read-only variable 'n'",
            "cannot assign to variable 'n' with const-qualified type 'const int'",
            "const",
        ),
        (
            "invalid conversion from 'int*' to 'int'",
            "cannot initialize a variable of type 'int' with an rvalue of type 'int *'",
            "无法转换",
        ),
        ("'int S::n' is private within this context", "'n' is a private member of 'S'", "public"),
    ],
)
def test_both_compilers_words_get_one_meaning_but_none_in_english(by_gcc, by_clang, meaning):
    assert not gloss(by_gcc)
    with speaking("zh"):
        assert meaning in str(gloss(by_gcc)) == str(gloss(by_clang))


def test_each_static_assertion_of_ours_has_a_meaning_of_its_own():
    files = [*HEADERS.rglob("*.h"), *NATIVE.glob("*.*")]
    code = "\n".join([_TRIAL, *(path.read_text("utf-8") for path in files)])
    texts = set(re.findall(r'static_assert\([^;]*"([^"]+)"\);', code))
    assert len(texts) >= 3 and not re.search("# *(error|warning)", code)
    with speaking("zh"):
        meanings = {str(gloss(f"static assertion failed: {text}")) for text in [*texts, "other"]}
    assert len(meanings) == len(texts) + 1


def test_host_code_is_told_to_include_the_standard_header():
    assert str(refusal("int n = std::clamp(1, 2, 3);")).endswith("<algorithm> at the top.")
    assert str(refusal("int n = std::min(1, 2);")).endswith("<algorithm> at the top.")


def test_a_variable_after_a_class_is_not_taken_for_a_missing_semicolon():
    source = "struct S {\n}\none, two;\ntemplate <class T> void F() {\n}\nint n = absent;"
    assert "absent is not declared" in str(refusal(source))


def test_a_form_that_is_not_simulated_is_not_taken_for_the_closest():
    message = str(refusal(GOOD.replace(ADD, "Exp(xLocal, xLocal);")))
    assert "Exp(LocalTensor<T> dst, LocalTensor<T> src, int32_t count)" in message
    assert "taylorExpandLevel" not in message and "angle brackets" not in message


def test_a_macro_from_outside_that_breaks_a_header_is_named():
    assert "the macro T replaces" in str(refusal(GOOD, defines={"TILE": 8, "T": "float"}))


def test_an_error_in_a_standard_header_is_shown_at_its_include():
    assert "line 2: " in str(refusal("#define strlen 8\n#include <string.h>")).splitlines()[0]


def test_only_the_first_errors_are_shown_and_all_are_kept():
    error = refusal("void f() {\n" + "".join(f"v{n} = v0;\n" for n in range(9)) + "}")
    assert [f"v{n} is not declared" in str(error) for n in range(5)] == [1, 1, 1, 0, 0]
    assert "More errors" in str(error) and "v8" in error.output
    assert error._render_traceback_()[0].startswith("CompileError: source.cpp, line 2: ")
    assert pickle.loads(pickle.dumps(error)).output == error.output


@pytest.mark.parametrize("fault", ['#include "absent.h"', "int a = absent;"])
def test_an_error_in_a_header_as_windows_saves_it(tmp_path, fault):
    (folder := tmp_path / "我的 算子").mkdir()
    (folder / "my op.h").write_bytes(f"// 中文的注释\r\n{fault}  // 这里有错误\r\n".encode("gbk"))
    heading, text, *_ = str(refusal('#include "my op.h"', include_dirs=folder)).splitlines()
    assert heading.startswith("my op.h, line 2: ") and "absent" in heading
    assert text == f"    {fault}  // 这里有错误"


def test_a_failure_with_no_line_shows_the_end_of_the_output():
    error = explained("noise\n" * 50 + "out of memory", Source("a.cpp", ""), None)
    assert str(error).endswith("out of memory") and str(error).count("noise") < 10
