"""Buffers go by the names that the kernel's author would recognise."""

from types import SimpleNamespace

import ascend_sim as asc


def scratch(pipe):
    buffer = asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(buffer, 32)
    return buffer.get(asc.int32)


def two_queues(pipe):
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inq, 1, 32)
    pipe.init_buffer(outq, 1, 32)
    return SimpleNamespace(inq=inq, outq=outq)


def test_a_helpers_buffer_is_named_by_its_caller():
    @asc.jit
    def kernel():
        pipe, direct = asc.TPipe(), asc.TBuf(asc.TPosition.VECCALC)
        pipe.init_buffer(direct, 32)
        tmp = scratch(pipe)
        left, 右 = scratch(pipe), scratch(pipe)
        space = SimpleNamespace(lanes=scratch(pipe))
        space.mask = scratch(pipe)
        queues = two_queues(pipe)
        return tmp, left, 右, queues, [scratch(pipe)]

    names = [region.name for region in kernel[1]().buffers[0]]
    assert names == ["direct", "tmp", "left", "右", "lanes", "mask", "inq", "outq", "buffer"]
