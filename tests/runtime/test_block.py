"""What a launch leaves behind: its trace, and nothing of its cores."""

import gc
import weakref

import pytest

import ascend_sim as asc
from ascend_sim.runtime.block import current_block
from tests.support.kernel_parts import queue


def test_a_kept_tensor_keeps_neither_its_core_nor_its_run_alive():
    kept = []

    @asc.jit
    def kernel():
        inq = queue(asc.TPipe(), asc.TPosition.VECIN, 1, 32)
        kept.extend([inq.alloc_tensor(asc.int32), weakref.ref(current_block().ub)])
        inq.free_tensor(kept[0])

    gc.disable()
    try:
        run = kernel[1]()
        assert run.cycles > 0 and kept[1]() is None
        run = weakref.ref(run)
        assert run() is None
    finally:
        gc.enable()
    with pytest.raises(asc.KernelError, match="an earlier launch"):
        asc.jit(lambda: asc.duplicate(kept[0], 0, 8))[1]()
