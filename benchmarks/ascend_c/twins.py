"""The kernels of `twins.cpp`, in Python."""

from pathlib import Path

import ascend_sim as asc
from ascend_sim.ops.hashing import C1, C2

SOURCE = Path(__file__).with_suffix(".cpp")
BUCKETS = 1024


def tensor(address: asc.GlobalAddress, n: int) -> asc.GlobalTensor:
    made = asc.GlobalTensor()
    made.set_global_buffer(address, n)
    return made


@asc.jit
def hash_keys(keys: asc.GlobalAddress, out: asc.GlobalAddress, n: int, tile: int) -> None:
    share = n // asc.get_block_num()
    first = asc.get_block_idx() * share
    keys_gm = tensor(keys.reinterpret_cast(asc.uint64) + first, share)
    out_gm = tensor(out + first, share)
    pipe = asc.TPipe()
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    scratch, scratch2 = asc.TBuf(asc.TPosition.VECCALC), asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(inq, 2, tile * 8)
    pipe.init_buffer(outq, 2, tile * 4)
    pipe.init_buffer(scratch, tile * 8)
    pipe.init_buffer(scratch2, tile * 8)
    tmp, mixed = scratch.get(asc.uint64), scratch2.get(asc.uint64)
    for start in range(0, share, tile):
        h = inq.alloc_tensor(asc.uint64)
        asc.data_copy(h, keys_gm[start:], tile)
        inq.enque(h)
        h = inq.deque(asc.uint64)
        for call, number in ((asc.muls, C1), (asc.muls, C2), (asc.ands, BUCKETS - 1)):
            asc.shift_right(tmp, h, 33, tile)
            asc.bitwise_xor(mixed, h, tmp, tile)
            call(h, mixed, number, tile)
        result = outq.alloc_tensor(asc.int32)
        asc.cast(result, h.reinterpret_cast(asc.int64), asc.RoundMode.CAST_NONE, tile)
        outq.enque(result)
        inq.free_tensor(h)
        result = outq.deque(asc.int32)
        asc.data_copy(out_gm[start:], result, tile)
        outq.free_tensor(result)


@asc.jit
def hash_scalar(keys: asc.GlobalAddress, out: asc.GlobalAddress, n: int) -> None:
    keys_gm, out_gm = tensor(keys.reinterpret_cast(asc.uint64), n), tensor(out, n)
    for i in range(n):
        h = keys_gm.get_value(i)
        h = (h ^ (h >> 33)) * C1
        h = (h ^ (h >> 33)) * C2
        out_gm.set_value(i, (h ^ (h >> 33)) % BUCKETS)


@asc.jit
def copy_scalar(keys: asc.GlobalAddress, out: asc.GlobalAddress, n: int) -> None:
    keys_gm, out_gm = tensor(keys, n), tensor(out, n)
    for i in range(n):
        out_gm.set_value(i, keys_gm.get_value(i))
