"""A run from C++ is described in Ascend C's names, and the learner's own are left alone."""

import ast
import json
import re
from pathlib import Path

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim import cpp, viz
from ascend_sim.cpp.spelling import ASCEND_C, respelled
from ascend_sim.cpp.toolchain import INCLUDE
from ascend_sim.i18n import N_, Message, Sentence, speaking
from ascend_sim.trace.regions import Region
from tests.support.languages import english_in
from tests.support.pictures import words
from tests.support.python_spelling import leftovers

PACKAGE = Path(asc.__file__).parent
SPEAKERS = (
    "lang",
    "runtime",
    "sanitizer",
    "profiler",
    "diagnostics",
    "cpp/crashes.py",
    "cpp/cpp_only.py",
    "cpp/services.py",
    "cpp/operands.py",
)
# Threads, Python's typed scalars and its bare addresses.
ONLY_PYTHON = re.compile(r"simt|ub_arrays|address|wraps")
# How those sentences start whose cause C++ lacks, or its compiler refuses.
UNREACHABLE = (
    "divide with //",
    "use a float array, or divide",
    "read an element with get_value. Vector calls",
    "a vector call writes into its first argument and returns None",
    "pass a length, or mask_high",
    "Poll through asc.simt",
    "fill it first: with asc.duplicate before the call, or let each thread",
    "an array from static_ub",
    "{array}, from dynamic_ub",
    "ask for enough at the launch",
    "give up {excess",
)


def sentences():
    """Where a sentence has a form for C++, only that."""
    for speaker in SPEAKERS:
        for path in [PACKAGE / speaker] if "." in speaker else (PACKAGE / speaker).rglob("*.py"):
            if ONLY_PYTHON.search(path.relative_to(PACKAGE).as_posix()):
                continue
            calls = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call)]
            replaced = [n.func.value for n in calls if getattr(n.func, "attr", "") == "or_in_cpp"]
            for call in calls:
                name = getattr(call.func, "id", "")
                if name in ("N_", "Nn_", "Np_") and call not in replaced:
                    first, *others = (each.value for each in call.args[: 1 + (name != "N_")])
                    if name == "Np_":
                        yield Sentence(others[0], {}, context=first)
                    else:
                        yield Sentence(first, {}, *others)


def templates():
    return (text for each in sentences() for text in (each.template, each.plural) if text)


def without_fields(template):
    return re.sub(r"\{\w[^{}]*\}", "X", template)


def test_no_message_keeps_a_python_spelling():
    found = set(templates())
    assert len(found) > 500 and all(any(t.startswith(s) for t in found) for s in UNREACHABLE)
    reachable = (template for template in found if not template.startswith(UNREACHABLE))
    assert [t for t in reachable if leftovers(without_fields(respelled(t)))] == []


def test_every_new_name_is_in_the_headers():
    headers = " ".join(path.read_text("utf-8") for path in INCLUDE.rglob("*.h"))
    known = set(re.findall(r"\w+", headers))
    for template in templates():
        if not template.startswith(UNREACHABLE):
            old, new = (set(re.findall(r"\w+", text)) for text in (template, respelled(template)))
            assert new - old <= known, template


def changes(template):
    """The names and the marks of C++ that respelling brings in."""
    old, new = (re.findall(r"\w+|::|<", text, re.ASCII) for text in (template, respelled(template)))
    return {token for token in new if new.count(token) > old.count(token)}


def test_the_chinese_is_respelled_as_its_english_is():
    differing = {}
    for sentence in sentences():
        english = sentence.form({"count": 2}, in_cpp=False)
        with speaking("zh"):
            chinese = sentence.form({"count": 2}, in_cpp=False)
        if not english.startswith(UNREACHABLE):
            unlike = changes(english) ^ changes(chinese)
            if unlike := unlike.union(leftovers(without_fields(respelled(chinese)))):
                differing[chinese] = unlike
    assert differing == {}


def test_respelling_keeps_every_field():
    for template in templates():
        fields = (re.findall(r"\{\w[^{}]*\}", text) for text in (template, respelled(template)))
        assert next(fields) == next(fields)


@pytest.mark.parametrize(
    "template, in_cpp",
    [
        ("add a copy, select one, cast it and get it.",) * 2,
        ("use asc.add or asc.adv.xor, not enque.", "use Add or Xor, not EnQue."),
        ("asc.set_flag(asc.HardEvent.MTE2_V, id)", "SetFlag<HardEvent::MTE2_V>(id)"),
        ("asc.pipe_barrier(asc.PipeID.PIPE_V)", "PipeBarrier<PIPE_V>()"),
        ("t[n:].reinterpret_cast(asc.float16)", "t[n].ReinterpretCast<half>()"),
        ("with asc.simulate(max_steps=None), np.float32",) * 2,
        ("在data_copy之后enque，block_len是float16", "在DataCopy之后EnQue，blockLen是half"),
        ("加asc.pipe_barrier(asc.PipeID.PIPE_V)或asc.add", "加PipeBarrier<PIPE_V>()或Add"),
        ("使用asc.SelMode.VSEL_CMPMASK_SPR模式", "使用SELMODE::VSEL_CMPMASK_SPR模式"),
    ],
)  # fmt: skip
def test_a_template(template, in_cpp):
    message = Message((Sentence(template, {}),))
    assert (str(message), message.text({}, ASCEND_C)) == (template, in_cpp)


def test_only_fields_with_our_names_are_respelled():
    inner = N_("{op} of {dtype}", op="add", dtype=asc.float16)
    message = N_("{inner} in {region}, {region.name}.deque, {name}, {parameter}", inner=inner)
    facts = {"region": Region("enque", 0, 0, 0), "name": "block_len", "parameter": "block_len"}
    assert (
        message.text(facts, ASCEND_C) == "Add of half in `enque`, enque.DeQue, block_len, blockLen"
    )
    assert N_("`{parameter}` is null").text(facts, ASCEND_C) == "`block_len` is null"


SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;
__global__ void relay(__gm__ half *float16, __gm__ half *y, bool hand_over, int tile)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> data_copy;
    TQue<TPosition::VECOUT, 1> outQueueY;
    pipe.InitBuffer(data_copy, 1, 32768);
    pipe.InitBuffer(outQueueY, 1, 32768);
    GlobalTensor<half> from, to;
    from.SetGlobalBuffer(float16 + GetBlockIdx() * 32768);
    to.SetGlobalBuffer(y + GetBlockIdx() * 32768);
    for (int start = 0; start < 32768; start += tile) {
        auto block_len = data_copy.AllocTensor<half>();
        DataCopy(block_len, from[start], tile);
        if (hand_over) data_copy.EnQue(block_len), data_copy.DeQue<half>();
        auto yLocal = outQueueY.AllocTensor<half>();
        Adds(yLocal, block_len, half(1), tile);
        data_copy.FreeTensor(block_len);
        outQueueY.EnQue(yLocal), outQueueY.DeQue<half>();
        DataCopy(to[start], yLocal, tile);
        outQueueY.FreeTensor(yLocal);
    }
    SyncAll();
}
__global__ void count(__gm__ int32_t *total) { AtomicAdd(total, 1); }
__global__ void tail(__gm__ float *x)
{
    LocalTensor<float> xLocal(TPosition::VECIN, 0, 32768);
    GlobalTensor<float> xGm;
    xGm.SetGlobalBuffer(x);
    DataCopy(xLocal, xGm, 32768);
    for (int i = 0; i < 2000; i++) xGm.GetValue(i * 16);
    Duplicate(LocalTensor<float>(TPosition::VECIN, 131072, 16384), 1.0f, 16384);
}
"""


@pytest.fixture(scope="module")
def module():
    return cpp.compile(SOURCE)


def relay(module, hand_over=True):
    return module.relay[2](*np.zeros((2, 65536), np.float16), hand_over, 16384)


def test_the_learners_names_and_lines_stay(module):
    with pytest.raises(asc.KernelError) as caught:
        relay(module, hand_over=False)
    message = str(caught.value)
    assert "on `data_copy`, bytes" in message and "data_copy.EnQue after the DataCopy" in message
    assert "Adds(yLocal, block_len, half(1), tile);" in message


def test_the_profile_and_its_trace(module, tmp_path):
    profile = relay(module).profile
    waits = "\n".join(map(repr, profile.waits))
    assert "DeQue (source.cpp, line 17) waits for DataCopy" in waits and not leftovers(waits)
    profile.save_chrome_trace(tmp_path / "trace.json")
    events = json.loads((tmp_path / "trace.json").read_bytes())["traceEvents"]
    names = {event["name"] for event in events if event["ph"] == "X"}
    assert {"DataCopy", "Adds", "DeQue"} <= names and not leftovers(" ".join(names))


def test_the_verdict(module):
    verdict = module.tail[1](np.zeros(32768, np.float32)).profile.verdict
    assert "load the remainder with DataCopyPad" in verdict.advice
    with speaking("zh"):
        assert "用 DataCopyPad 搬入" in verdict.advice and english_in(verdict.reason) == []


@pytest.mark.parametrize(
    "picture, shown",
    [("pipeline", "DataCopy"), ("dashboard", "at DeQue"), ("ub_layout", "outQueueY")],
)
def test_a_picture(module, picture, shown):
    labels = words(getattr(viz, picture)(relay(module)))
    assert shown in labels and set(leftovers(labels)) <= {"data_copy", "block_len", "hand_over"}


def test_the_explorers_steps(module):
    def scenario():
        module.count[2](total := np.zeros(1, np.int32))
        assert total[0] == 1

    assert "b1  AtomicAdd total[0]" in repr(asc.explore(scenario).failure)
