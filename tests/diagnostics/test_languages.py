"""What the simulator says, in Chinese and in the pseudo-locale.

The field bugs and the warnings are not run again here: the fixture of `reworded_findings` words
them where they are made. These tests show that it is in place, and that it sees what it should.
"""

import copy
import runpy
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.cpp.spelling import ASCEND_C
from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import NO_CURE, block_list, element_range, type_list
from ascend_sim.i18n import N_, speaking, tr
from ascend_sim.trace.sites import Site, cell_place
from tests.support import reworded_findings
from tests.support.languages import english_in
from tests.support.reworded_findings import faults_of_wording, prose_of

TESTS = Path(__file__).parents[1]
X = np.zeros(8, np.int32)


@asc.jit
def racing(x):
    source = asc.GlobalTensor()
    source.set_global_buffer(x)
    tile = asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 0, 8)
    asc.data_copy(tile, source, 8)
    asc.adds(tile, tile, 1, 8)


@asc.jit
def idle(x, n: int = 0):
    pass


@asc.simt_vf
def all_store(x):
    x[0] = 1


def finding_of(kernel, *arguments):
    with pytest.raises(asc.KernelError) as caught:
        kernel[1](*arguments)
    return caught.value.finding


def saying(problem):
    return Finding(Kind.OPERAND, 0, problem, N_("it does not compile."), NO_CURE, [])


@pytest.mark.parametrize(
    "path", ["sanitizer/conftest.py", "runtime/conftest.py", "lang/conftest.py",
             "frontend/conftest.py", "cpp/test_field_bugs.py"],
)  # fmt: skip
def test_the_field_bugs_and_the_warnings_are_worded_again(path):
    fixture = reworded_findings.findings_read_well_in_every_language
    assert any(value is fixture for value in runpy.run_path(str(TESTS / path)).values())


def test_text_that_was_worded_too_early_is_found():
    assert faults_of_wording(saying(N_("{op}", op=N_("the first SIMT call")))) == []
    assert "the first" in faults_of_wording(saying(N_("{op}", op=tr("the first SIMT call"))))


@pytest.mark.parametrize("text", ["竞争, 死锁", "竞争 死锁", "竞争： race", "竞争(死锁)"])
def test_a_spare_space_or_an_ascii_mark_is_found(text):
    assert faults_of_wording(saying(N_("{op}", op=text)))


def test_a_race_is_read_in_the_language_of_the_moment():
    finding = finding_of(racing, X)
    english, line = finding.message, finding.lines[0][1].line
    with speaking("zh"):
        assert finding.message.splitlines() == [
            "[race] 逻辑核 0：`tile` 的字节 0 到 31 存在数据竞争（写后读）：MTE2 上的 data_copy "
            "写这里，V 上的 adds 读这里，却没有任何同步保证写完再读。",
            f"  test_languages.py 第 {line} 行（MTE2 写入）：asc.data_copy(tile, source, 8)",
            f"  test_languages.py 第 {line + 1} 行（V 读取）：asc.adds(tile, tile, 1, 8)",
            f"在芯片上：{finding.on_chip}",
            "修复方法：在 data_copy 之后加上 asc.set_flag(asc.HardEvent.MTE2_V, id)，"
            "在 adds 之前加上对应的 asc.wait_flag。",
        ]
        made_in_chinese = finding_of(racing, X)
    assert finding.message == made_in_chinese.message == english


def test_the_chinese_has_the_names_of_cpp():
    finding = finding_of(racing, X)
    finding.spelling = ASCEND_C
    cure = "在 DataCopy 之后加上 SetFlag<HardEvent::MTE2_V>(id)，在 Adds 之前加上对应的 WaitFlag。"
    assert prose_of(finding, "zh").endswith(cure)


def test_a_threads_store_is_a_word_and_not_a_name():
    finding = finding_of(asc.jit(lambda x: asc.vf_call(all_store, 2, x)), X.copy())
    assert "(store)" in finding.problem
    assert "执行普通写入" in prose_of(finding, "zh") and "store" not in prose_of(finding, "zh")


def test_a_cell_is_the_same_place_in_every_language():
    with speaking("zh"):
        site = Site(cell_place(3), 2, "")
        assert (str(site), f"{copy.deepcopy(site).place:>6}") == ("单元格 3 第 2 行", " 单元格 3")
    assert (site.place, str(site)) == ("cell 3", "cell 3, line 2")


def test_a_tensor_with_no_name_is_described_in_chinese():
    @asc.jit
    def kernel():
        tensors = [asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 32, 8)]
        asc.duplicate(*tensors, asc.LocalTensor(asc.int32, asc.TPosition.VECIN, 64, 8), 8)

    finding = finding_of(kernel)
    assert "LocalTensor(`UB at 0x40`, 8 x int32 at 0x40)" in finding.problem
    assert "LocalTensor（`UB 地址 0x40`，8 个 int32，地址 0x40）" in prose_of(finding, "zh")


@pytest.mark.parametrize(
    ("phrase", "english", "chinese"),
    [
        (block_list({7, 0, 1, 2}), "blocks 0-2, 7", "逻辑核 0～2、7"),
        (element_range(3, 3), "element 3", "元素 3"),
        (element_range(3, 5), "elements 3 to 5", "元素 3 到 5"),
        (type_list({"int8", "float16", "int32"}), "float16, int32, int8", "float16、int32、int8"),
    ],
)
def test_lists_and_ranges_are_worded_when_they_are_read(phrase, english, chinese):
    assert str(phrase) == english
    with speaking("zh"):
        assert str(phrase) == chinese


@pytest.mark.parametrize(
    ("arguments", "keywords", "english", "chinese"),
    [
        ((), {"n": 1}, "missing a required argument: 'x'", "缺少必需的参数 'x'"),
        ((X, 1, 2), {}, "too many positional arguments", "位置参数太多"),
        ((X,), {"m": 1}, "unexpected keyword argument 'm'", "'m'"),
    ],
)
def test_the_wrong_arguments_are_named(arguments, keywords, english, chinese):
    for language, words in (("en", english), ("zh", chinese)):
        with speaking(language), pytest.raises(TypeError, match=rf"^idle\(x, n\).*{words}"):
            idle[1](*arguments, **keywords)


@pytest.mark.parametrize(
    "slip",
    [
        lambda: idle(X),
        lambda: idle[0](X),
        lambda: idle[1](X, 0.5),
        lambda: idle[1](X[::2]),
        lambda: idle[1](X.astype(complex)),
        lambda: all_store(X),
        lambda: all_store[1],
        lambda: asc.get_block_idx(),
        lambda: asc.int32(1),
        lambda: asc.empty(-1, asc.int32),
        lambda: asc.number("1", asc.int32),
        lambda: asc.Transpose,
        lambda: asc.search(idle, tile=1),
        lambda: asc.simulate(chip="none").__enter__(),
        lambda: asc.jit(lambda: asc.set_flag("MTE2_V"))[1](),
        lambda: asc.jit(lambda: asc.vf_call(all_store, 2))[1](),
    ],
)
def test_a_slip_on_the_host_is_translated(slip):
    errors = (TypeError, ValueError, RuntimeError, AttributeError)
    with speaking("pseudo"), pytest.raises(errors) as caught:
        slip()
    said = "\n".join([str(caught.value), *getattr(caught.value, "__notes__", [])])
    assert not said.isascii() and english_in(said.replace("(all_store, threads", "")) == []


def test_summaries_are_translated():
    def launch(kernel):
        {"racing": racing, "idle": idle}[kernel][2](X)

    with asc.simulate(chip="310B", strict=False, warm_l2=True) as simulation:
        run = racing[1](X)
    found = asc.search(launch, progress=False, kernel=["idle", "racing"])
    with speaking("pseudo"):
        assert english_in("\n".join(map(repr, (run, simulation, run.trace[0])))) == []
    with speaking("zh"):
        assert all(words in repr(found) for words in ("仿真耗时（µs）", "瓶颈", "出错：race"))
        assert found.trials[1] == {
            "kernel": "racing",
            "modelled µs": "",
            "bottleneck": "fails: race",
        }
