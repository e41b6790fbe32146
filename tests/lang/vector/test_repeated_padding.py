"""A load pads a row of one element with copies of it, which `gather_mask` may pick."""

import numpy as np
import pytest

import ascend_sim as asc


@asc.jit
def every_other(x, y, pattern_word):
    source, target = asc.GlobalTensor(), asc.GlobalTensor()
    source.set_global_buffer(x)
    target.set_global_buffer(y)
    rows = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 0, 64)
    packed = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 256, 64)
    pattern = asc.LocalTensor(asc.uint32, asc.TPosition.VECCALC, 512, 8)
    asc.duplicate(pattern, pattern_word, 8)
    asc.data_copy_pad(rows, source, asc.DataCopyExtParams(4, 4, 4, 0, 0))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.gather_mask(packed, rows, pattern, False, 0, asc.GatherMaskParams(1, 1, 8, 0))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy_pad(target, packed, asc.DataCopyExtParams(1, 16, 0, 0, 0))


def test_any_one_lane_of_a_block_is_its_element():
    x, y = np.arange(8, dtype=np.float32), asc.empty(4, np.float32)
    every_other[1](x, y, 0x80808080)
    assert y.tolist() == x[::2].tolist()


def test_several_lanes_of_a_block_are_still_junk():
    with pytest.raises(asc.KernelError, match="padding"):
        every_other[1](np.arange(8, dtype=np.float32), asc.empty(4, np.float32), 0xF)
