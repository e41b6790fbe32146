"""Endless kernels end, and nothing that ends a launch spoils the next."""

import numpy as np
import pytest

import ascend_sim as asc
from ascend_sim.runtime.budget import DEFAULT_MAX_STEPS
from tests.support import endless_kernels
from tests.support.kernel_parts import gm


@pytest.mark.parametrize("blocks", [1, 64])
@pytest.mark.parametrize("name", [*endless_kernels.CORRECT, *endless_kernels.FAULTY])
def test_an_endless_loop_runs_out_of_steps(name, blocks):
    steps = 3000 + 500 * blocks if name in ("sync_all", "atomic", "dcci") else 3000
    with pytest.raises(asc.KernelError, match="max_steps=None") as caught:
        endless_kernels.launch(name, blocks, max_steps=steps)
    assert caught.value.kind == "step-limit"
    assert caught.value.finding.lines[0][1].place in ("endless_kernels.py", "kernel_parts.py")
    assert len(caught.value.run.trace) <= steps / 4


@asc.jit
def scalar_hash(keys, out, n):
    keys_gm, out_gm = gm(keys.reinterpret_cast(asc.uint64)), gm(out)
    for i in range(n):
        h = keys_gm.get_value(i) ^ 5
        for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
            h = (h ^ (h >> 33)) * factor
        out_gm.set_value(i, ((h ^ (h >> 33)) % 1000).cast(asc.int32))


def test_a_scalar_hash_fits_its_share_of_the_default_budget():
    n = 1 << 12
    with asc.simulate(max_steps=DEFAULT_MAX_STEPS * n >> 18):
        assert not scalar_hash[1](np.arange(n), asc.empty(n, asc.int32), n).findings


@pytest.mark.parametrize("trouble", [KeyboardInterrupt, ZeroDivisionError])
def test_the_launch_after_an_interrupted_one_works(trouble):
    unwound = []

    @asc.jit
    def kernel(out, interrupt):
        try:
            asc.set_flag(asc.HardEvent.V_S)
            if interrupt and asc.get_block_idx() == 2:
                raise trouble
            asc.sync_all()
            asc.wait_flag(asc.HardEvent.V_S)
            gm(out).set_value(16 * asc.get_block_idx(), 1)
        finally:
            unwound.append(True)

    out = np.zeros(64, np.int32)
    with pytest.raises(trouble):
        kernel[4](out, True)
    assert len(unwound) == 3
    with pytest.raises(RuntimeError, match="inside a running kernel"):
        asc.get_block_idx()
    assert not kernel[4](out, False).findings
    assert out[::16].all()


@pytest.mark.parametrize("name", ["sparse mask", "load of rows"])
def test_a_call_on_thousands_of_ranges_pays_for_each(name):
    with pytest.raises(asc.KernelError) as caught:
        endless_kernels.launch(name, 1, max_steps=100_000)
    ranges = sum(len(record.reads) + len(record.writes) for record in caught.value.run.trace)
    assert 4000 < ranges < 100_000
