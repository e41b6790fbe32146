"""Short spellings for test kernels, and a way to check what a faulty one is told."""

import re

import pytest

import ascend_sim as asc

E, P = asc.HardEvent, asc.PipeID
VECIN, VECOUT, VECCALC = asc.TPosition.VECIN, asc.TPosition.VECOUT, asc.TPosition.VECCALC


def gm(address, size=None):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address, size)
    return tensor


def placed(dtype, address, count):
    return asc.LocalTensor(dtype, VECCALC, address, count)


def queue(pipe, position, buffers, size, depth=1):
    que = asc.TQue(position, depth)
    pipe.init_buffer(que, buffers, size)
    return que


def scratch(pipe, dtype, count):
    buf = asc.TBuf(VECCALC)
    pipe.init_buffer(buf, count * dtype.sizeof())
    return buf.get(dtype)


def rows(count, length, src_gap=0, dst_gap=0):
    return asc.DataCopyExtParams(count, length, src_gap, dst_gap, 0)


def flag(event):
    asc.set_flag(event)
    asc.wait_flag(event)


def drain():
    asc.pipe_barrier(P.PIPE_ALL)


def flush():
    asc.data_cache_clean_and_invalid(entire_type=asc.CacheLine.ENTIRE_DATA_CACHE)


def diagnosis(launch, kind, lines, *phrases):
    """`launch()` must fail with this kind and these phrases.

    `lines` names the lines that the message must show, by the `# <name>` comments that end them.
    """
    with pytest.raises(asc.KernelError) as caught:
        launch()
    error = caught.value
    message = str(error)
    assert error.kind == kind, message
    assert set(lines.split()) <= marks(error.finding), message
    for phrase in ("block ", "On the chip: ", "Fix: ", *phrases):
        assert phrase in message, message
    assert error.run.findings == [error.finding]
    assert error.run.duration_us > 0  # the trace so far can be replayed
    return error


def marks(finding):
    return {
        mark for _, site in finding.lines for mark in re.findall(r"(?:#|//) <(\w+)>", site.text)
    }
