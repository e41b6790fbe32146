"""The launches that lesson 05 measures on more and more cores."""

from collections.abc import Sequence
from typing import Any

import ascend_sim as asc
from ascend_sim import datasets
from ascend_sim.course.helpers import VECIN, VECOUT, gm_tensor, load, my_share, queue, store
from ascend_sim.i18n import N_
from ascend_sim.trace.names import made_up_name

LARGE, SMALL, TILE = 2**22, 1000, 4096


@asc.jit
def mask_only(keys: asc.GlobalAddress, out: asc.GlobalAddress, n: int, tile: int) -> None:
    """The lesson's `hash_all` without its call of `fmix64`."""
    keys_gm, out_gm = gm_tensor(keys, n), gm_tensor(out, n)
    pipe = asc.TPipe()
    inq, outq = queue(pipe, VECIN, 2, tile * 8), queue(pipe, VECOUT, 2, tile * 4)
    first, last = my_share(n)
    for start in range(first, last, tile):
        count = min(tile, last - start)
        h, result = load(inq, keys_gm[start:], count), outq.alloc_tensor(asc.int32)
        asc.ands(h, h, 1023, count)
        asc.cast(result, h, asc.RoundMode.CAST_NONE, count)
        inq.free_tensor(h)
        store(outq, out_gm[start:], result, count)


def run_three_jobs(hash_all: Any, cores: Sequence[int]) -> dict[str, list[asc.Run]]:
    """A large hash, a large job with no hash, and a small hash: one run for each of `cores`."""
    keys, out = datasets.random_ids(LARGE), asc.empty(LARGE, asc.int32)
    jobs = {
        made_up_name(N_("hash, 4 million keys")): (hash_all, LARGE),
        made_up_name(N_("mask only, 4 million keys")): (mask_only, LARGE),
        made_up_name(N_("hash, 1,000 keys")): (hash_all, SMALL),
    }
    return {
        name: [kernel[blocks](keys, out, n, TILE) for blocks in cores]
        for name, (kernel, n) in jobs.items()
    }
