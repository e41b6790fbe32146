import contextlib
import io

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp

KERNEL = """#include "kernel_operator.h"
#include "common.h"
// 把结果写回全局内存，先检查长度。 __global__ void not_a_kernel() {
extern "C" __global__ __aicore__ void fill(__gm__ int32_t *out, int32_t n)
{
    AscendC::printf("开始%s %d\\n", ACTION, n);
    for (int32_t i = 0; i < n; i++) Put(out, i, START + i);  // 逐个写入
}
"""
HEADER = """#pragma once
// 公共函数：写入一个元素。
__aicore__ inline void Put(__gm__ int32_t *to, int i, int value) { to[i] = value; }
constexpr char ACTION[] = "写入";
"""


def saved(folder, encoding="utf-8", newline="\n"):
    folder.mkdir()
    for name, text in (("fill.asc", KERNEL), ("common.h", HEADER)):
        (folder / name).write_text(text, encoding, newline=newline)
    return folder / "fill.asc"


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("gbk", "\r\n"), ("utf-8", "\r")],
)
def test_files_as_editors_save_them(tmp_path, capsys, encoding, newline):
    module = cpp.load(saved(tmp_path / "我的 算子 (1)", encoding, newline), {"START": 5})
    assert list(vars(module)) == ["fill"]
    out = np.zeros(3, np.int32)
    module.fill[1](out, 3)
    assert out.tolist() == [5, 6, 7] and capsys.readouterr().out == "开始写入 3\n"
    with pytest.raises(asc.KernelError) as caught:
        module.fill[1](out, 4)
    assert [(site.place, site.line, site.text) for _, site in caught.value.finding.lines] == [
        ("common.h", 3, HEADER.splitlines()[2]),
        ("fill.asc", 7, KERNEL.splitlines()[6].strip()),
    ]


def test_a_compiler_is_given_a_source_in_utf16_but_reads_a_header_itself(tmp_path):
    file = saved(tmp_path / "wide", "utf-16", "\r\n")
    with pytest.raises(cpp.CompileError, match=r"common\.h.*UTF-16|UTF-16.*common\.h"):
        cpp.load(file, {"START": 5})
    file.with_name("common.h").write_text(HEADER, "utf-8")
    assert list(vars(cpp.load(file, {"START": 5}))) == ["fill"]


def test_a_terminal_that_cannot_show_a_text_is_no_fault_of_the_kernel(tmp_path):
    module = cpp.load(saved(tmp_path / "plain"), {"START": 5})
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii")
    with contextlib.redirect_stdout(terminal), pytest.raises(UnicodeEncodeError):
        module.fill[1](np.zeros(1, np.int32), 1)


def test_an_edited_header_or_macro_is_not_taken_from_the_cache(tmp_path):
    header = saved(tmp_path / "headers").with_name("common.h")
    out, seen = np.zeros(1, np.int32), []
    for start, edit in ((5, "= value"), (6, "= value"), (6, "= -value")):
        header.write_text(HEADER.replace("= value", edit), "utf-8")
        cpp.compile(KERNEL, {"START": start}, include_dirs=[header.parent]).fill[1](out, 1)
        seen.append(out[0])
    assert seen == [5, 6, -6]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda folder: cpp.load(folder / "none.cpp"), FileNotFoundError, "none.cpp"),
        (lambda folder: cpp.compile(folder / "a.cpp"), TypeError, "use cpp.load"),
        (lambda _: cpp.compile("", ["A=1"]), TypeError, "defines must be a dict"),
        (lambda _: cpp.compile("", {"A B": 1}), ValueError, "'A B' cannot be defined"),
        (lambda folder: cpp.compile("", None, folder / "none"), FileNotFoundError, "not a folder"),
    ],
)
def test_bad_arguments_name_their_cause(tmp_path, call, error, words):
    with pytest.raises(error, match=words):
        call(tmp_path)
