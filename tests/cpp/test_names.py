"""Buffers get the names that the learner's C++ gives them, or else none, but never another's."""

import pytest

import ascend_sim as asc
from ascend_sim import cpp
from tests.support.kernel_parts import diagnosis

SOURCE = r"""
#include "kernel_operator.h"
using namespace AscendC;
using In = TQue<TPosition::VECIN, 1>;
using Scratch = TBuf<TPosition::VECCALC>;
#define KERNEL(name) extern "C" __global__ __aicore__ void name()

struct Stream { In que; Scratch tmp; };

class Members {
public:
    __aicore__ inline void Init(TPipe *pipeIn, In &other)
    {
        pipeIn->InitBuffer(inQueueX, 2, 64);
        pipeIn->InitBuffer(this->other, 1, 64);
        pipeIn->InitBuffer((*this).calcBuf, 64);
        pipeIn->InitBuffer(stream.que, 1, 64);
        GetTPipePtr()->InitBuffer(*pointer, 64);
    }
    In inQueueX, other;
    Scratch calcBuf, pointee, *pointer = &pointee;
    Stream stream;
};
KERNEL(members) { TPipe pipe; Members op; In unused; op.Init(&pipe, unused); }

KERNEL(layout)
{
    TPipe pipe;
    In first, second, third, fourth, data_copy;
    // pipe.InitBuffer(second, 1, 64);
    pipe.InitBuffer(
        first,  /* second, 第二 */
        1,
        64 * sizeof(float));
    pipe.InitBuffer(second, 1, 64);     pipe.InitBuffer(third, 1, 64);
    pipe
        .InitBuffer(fourth, 1, sizeof("pipe.InitBuffer(first, 1, 64);"));
#if 0
    pipe.InitBuffer(first, 1, 64);
#else
    if (true) pipe.InitBuffer(data_copy, 1, 64); else pipe.InitBuffer(first, 1, 64);
#endif
}

#define INIT(q) pipe.InitBuffer(q, 1, 64)
#define INIT_BOTH(a, b) do { INIT(a##Que); INIT(b##Que); } while (0)
KERNEL(macros)
{
    TPipe pipe;
    In alone, xQue, yQue;
    INIT(alone);
    INIT_BOTH(y,
              x);
}

template <class Q, int size = 64> __aicore__ inline void Give(TPipe &pipe, Q &q, int count = 1)
{
    if (count > 0) {
        pipe.InitBuffer(q, count, size);
    }
}
__aicore__ inline void GivePair(TQue<TPosition::VECIN, 1> &one, TPipe &pipe, Stream &stream)
{
    Give<In, 32>(pipe, one);
    Give(pipe, stream.que);
}
KERNEL(helpers)
{
    TPipe pipe;
    In keys, values, viaLambda;
    Stream left;
    Give(pipe, keys);
    GivePair(values, pipe, left);
    auto give = [&](In &q) { pipe.InitBuffer(q, 1, 64); };
    give(viaLambda);
}

KERNEL(arrays)
{
    TPipe pipe;
    Scratch fixed[2], up[3], bare[2], down[2], some[3];
    pipe.InitBuffer(fixed[1], 64);
    for (uint32_t i = 1; i < 3; ++i) {
        pipe.InitBuffer(up[i], 64);
    }
    for (int k = 0; k < 2; k++) pipe.InitBuffer(bare[k], 64);
    for (int i = 1; i >= 0; i--) pipe.InitBuffer(down[i], 64);
    for (int i = 0; i < 3; i++) {
        if (i == 2) pipe.InitBuffer(some[i], 64);
    }
}

struct Pair {
    Scratch bufs[2];
    void Init(TPipe &pipe) { for (int i = 0; i < 2; i++) { pipe.InitBuffer(bufs[i], 64); } }
};
KERNEL(nested_loops)
{
    TPipe pipe;
    Pair pairs[2];
    for (int k = 0; k < 2; k++) {
        pairs[k].Init(pipe);
    }
}

KERNEL(expressions)
{
    TPipe pipe;
    In a, b;
    pipe.InitBuffer(GetBlockIdx() < 0 ? a : b, 1, 64);
}

template <class T> __aicore__ inline LocalTensor<T> Place(uint32_t at)
{
    return LocalTensor<T>(TPosition::VECCALC, at, 8);
}
struct Placed {
    Placed() : member(TPosition::VECCALC, 0, 8) {}
    LocalTensor<float> member, later;
};
KERNEL(tensors)
{
    Placed op;
    AscendC::LocalTensor<float> xLocal(AscendC::TPosition::VECIN, 32, 8);
    LocalTensor<half> yLocal{TPosition::VECOUT, 64, 8}, zLocal(TPosition::VECOUT, 96, 8);
    auto assigned = LocalTensor<float>(TPosition::VECIN, 128,
                                       8);
    op.later = LocalTensor<float>(TPosition::VECIN, 160, 8).ReinterpretCast<float>();
    LocalTensor<float> one = Place<float>(192);
    auto other = Place<float>(224);
    auto size = Place<float>(256).GetSize();
    Duplicate(LocalTensor<float>(TPosition::VECIN, 288, 8), 0.0f, 8);
}

KERNEL(parts)
{
    TPipe pipe;
    Scratch calcBuf;
    pipe.InitBuffer(calcBuf, 256);
    LocalTensor<float> low = calcBuf.GetWithOffset<float>(16, 0);
    auto high = calcBuf.template GetWithOffset<float>(16, 32);
    Duplicate(low, 1.0f, 16);
    Duplicate(high, 2.0f, 16);
    Adds(low, low, 1.0f, 16);
}

KERNEL(no_buffers)
{
    TPipe pipe;
    Members op;
    pipe.InitBuffer(op.other, 1, 64);
    auto a = op.other.AllocTensor<float>(), b = op.inQueueX.AllocTensor<float>();  // <take>
}

KERNEL(empty_tensor)
{
    LocalTensor<float> idle, wLocal;
    LocalTensor<float> source(TPosition::VECIN, 0, 8);
    Adds(wLocal, source, 1.0f, 8);  // <use>
}

KERNEL(in_a_loop)
{
    TPipe pipe;
    In inQueue;
    for (int i = 0; i < 2; i++) {
        pipe.InitBuffer(inQueue, 1, 64);  // <init>
    }
}

KERNEL(reset_in_a_loop)
{
    TPipe pipe;
    Scratch bufs[2];
    for (int i = 0; i < 2; i++) {
        pipe.InitBuffer(bufs[i], 64);
        pipe.Reset();
    }
    pipe.InitBuffer(bufs[0], 64);
}

extern "C" __global__ __aicore__ void event_ids(int rounds, bool release)
{
    TPipe pipe;
    for (int i = 0; i < rounds; i++) {
        TEventID id = pipe.AllocEventID<HardEvent::MTE2_V>();  // <alloc>
        SetFlag<HardEvent::MTE2_V>(id);
        WaitFlag<HardEvent::MTE2_V>(id);
        if (release) pipe.ReleaseEventID<HardEvent::MTE2_V>(id);
    }
}

KERNEL(fetched_twice)
{
    TPipe pipe;
    event_t one = static_cast<event_t>(GetTPipePtr()->FetchEventID(HardEvent::V_S));
    event_t other = static_cast<event_t>(GetTPipePtr()->FetchEventID(HardEvent::V_S));
    SetFlag<HardEvent::V_S>(one);  // <one>
    SetFlag<HardEvent::V_S>(other);  // <other>
}
"""


@pytest.fixture(scope="module")
def module():
    return cpp.compile(SOURCE)


@pytest.mark.parametrize(
    "kernel, names",
    [
        ("members", "inQueueX, inQueueX, other, calcBuf, stream.que, pointer"),
        ("layout", "first, second, third, fourth, data_copy"),
        ("macros", "alone, yQue, xQue"),
        ("helpers", "keys, values, left.que, viaLambda"),
        ("arrays", "fixed[1], up[1], up[2], bare[0], bare[1], down[i], down[i], some[i]"),
        ("nested_loops", "bufs[i], bufs[i], bufs[i], bufs[i]"),
        ("reset_in_a_loop", "bufs[0], bufs[1], bufs[0]"),
        ("expressions", "VECIN 0"),
        (
            "tensors",
            "member, xLocal, yLocal, zLocal, assigned, op.later, one, other, UB at 0x100, "
            "UB at 0x120",
        ),
    ],
)
def test_every_block_has_the_same_names(module, kernel, names):
    run = getattr(module, kernel)[2]()
    for regions in run.buffers.values():
        assert ", ".join(region.name for region in regions) == names


def test_parts_of_a_buffer_are_named(module):
    (warning,) = module.parts[1]().warnings
    assert "Adds reads `low` after a write to `high`" in warning.problem


def test_a_queue_with_no_buffers_is_named(module):
    cure = "pipe.InitBuffer(op.inQueueX, buffers, bytesPerBuffer)"
    diagnosis(module.no_buffers[1], "queue", "take", "AllocTensor is called on `op.inQueueX`", cure)


def test_a_tensor_with_no_buffer_is_named(module):
    diagnosis(module.empty_tensor[1], "bounds", "use", "of `wLocal`", "the tensor is empty")


def test_init_buffer_in_a_loop(module):
    diagnosis(module.in_a_loop[1], "queue", "init", "`inQueue` is given buffers a second time")


def test_event_ids(module):
    assert not module.event_ids[1](20, True).warnings
    assert not module.event_ids[1](8, False).warnings  # the pipe itself gave ids 6 and 7
    diagnosis(lambda: module.event_ids[1](9, False), "flag", "alloc", "ReleaseEventID")
    diagnosis(module.fetched_twice[1], "flag", "one other", "V_S with id 0 is set again")


def test_a_header_names_its_own_buffers(tmp_path):
    header = "// 缓冲区\r\ninline void Init(TPipe &p) {\r\n\tstatic TBuf<> a, tmp;\r\n"
    header += "\tp.InitBuffer(a, 32); /* 中文 */\tp.InitBuffer(tmp, 32);\r\n}\r\n"
    (tmp_path / "init.h").write_bytes(header.encode("gbk"))
    source = '#include "kernel_operator.h"\nusing namespace AscendC;\n#include "init.h"\n'
    source += "__global__ void k() { TPipe pipe; Init(pipe); }"
    with asc.simulate("A2"):
        run = cpp.compile(source, include_dirs=tmp_path).k[1]()
    assert [(each.name, str(each.site)) for each in run.buffers[0]] == [
        ("a", "init.h, line 4"),
        ("tmp", "init.h, line 4"),
    ]
