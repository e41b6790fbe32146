ROUNDED_UP = "asc.ceildiv(n, asc.get_block_num())"
IN_CHUNKS = "asc.ceildiv(n, asc.get_block_num() * 32) * 32"
MY_SHARE = [
    "@asc.jit",
    "from ascend_sim.course.helpers import my_share\n@asc.jit",
    "last = min(first + share, n)",
    "first, last = my_share(n)",
]
TILES_IN_TURN = [
    "range(first, last, tile)",
    "range(asc.get_block_idx() * tile, n, asc.get_block_num() * tile)",
    "last - start",
    "n - start",
]
SCALAR_CLIP = [
    "    for start in range(0, n, tile):",
    "    whole = n // 32 * 32\n"
    "    for i in range(whole, n):\n"
    "        out_gm.set_value(i, min(max(ages_gm.get_value(i), low), high))\n"
    "    for start in range(0, whole, tile):",
    "n - start",
    "whole - start",
]
KEEPS_THE_SCALAR_TAIL = [
    "    for start in range(first, last, tile):",
    "    whole = last - max(last - first, 0) % tile\n"
    "    for i in range(whole, last):\n"
    "        out_gm.set_value(i, rows_gm.get_value(i) + offset)\n"
    "    for start in range(first, whole, tile):",
]
SCALAR_TAIL_IN_UB = [
    "asc.adds(dst, src, offset, count)",
    "asc.adds(dst, src, offset, count // 8 * 8)\n"
    "        for i in range(count // 8 * 8, count):\n"
    "            dst.set_value(i, src.get_value(i) + offset)",
]
KEEPS_THE_SCALAR_HASH = [
    "    for start in range(first, last, tile):",
    "    whole = last - max(last - first, 0) % tile\n"
    "    for i in range(whole, last):\n"
    "        k = keys_gm.get_value(i).cast(asc.uint64)\n"
    "        k = (k ^ (k >> 33)) * C1\n"
    "        k = (k ^ (k >> 33)) * C2\n"
    "        out_gm.set_value(i, (k ^ (k >> 33)) >> 44)\n"
    "    for start in range(first, whole, tile):",
]
SUM_OF_EACH_TILE = """
@asc.jit
def checksum(keys, total, n):
    from ascend_sim.course.helpers import VECIN, load, my_share, queue, scratch

    pipe = asc.TPipe()
    inq = queue(pipe, VECIN, 1, 1024 * 8)
    one, tmp = scratch(pipe, asc.int64, 4), scratch(pipe, asc.int64, 32)
    (first, last), mine = my_share(n), 0
    for start in range(first, last, 1024):
        count = min(1024, last - start)
        part = load(inq, gm_tensor(keys, n)[start:], count)
        asc.reduce_sum(one, part, tmp, count)
        mine += one.get_value(0)
        inq.free_tensor(part)
    if first < last:
        asc.atomic_add(total, mine)
"""

XOR_THE_SEED = "asc.bitwise_xor(h, h, seeds, count)"
SUBTRACT = "asc.sub(h, h, tmp, count)"
ALWAYS_A_MASK = [SUBTRACT, "asc.ands(h, h, buckets - 1, count)"]
SIGNED = [
    "asc.div(tmp, h, divisors, count)",
    "asc.div(*(x.reinterpret_cast(asc.int64) for x in (tmp, h, divisors)), count)",
]
FILLS_IN_EVERY_TILE = [
    XOR_THE_SEED,
    f"asc.duplicate(seeds, seed, count); asc.duplicate(divisors, buckets, count); {XOR_THE_SEED}",
]
SCALAR_REMAINDER_IN_THE_TAIL = [
    "outq.enque(result)",
    "for i in range(count // 8 * 8, count):\n"
    "            result.set_value(i, h.get_value(i))\n"
    "        outq.enque(result)",
]
IN_A_CLASS = """
from ascend_sim.course.helpers import VECIN, VECOUT, load, my_share, queue, scratch, store


class HashBucket:
    def __init__(self, tile, buckets, seed):
        pipe, self.buckets, self.seed = asc.TPipe(), buckets, seed
        self.inq, self.outq = queue(pipe, VECIN, 2, tile * 8), queue(pipe, VECOUT, 2, tile * 4)
        self.tmp = scratch(pipe, asc.uint64, tile)

    def process(self, keys_gm, out_gm, count):
        h, tmp = load(self.inq, keys_gm, count).reinterpret_cast(asc.uint64), self.tmp
        asc.duplicate(tmp, self.seed, count)
        asc.bitwise_xor(h, h, tmp, count)
        fmix64(h, tmp, count)
        asc.duplicate(tmp, self.buckets, count)
        asc.div(tmp, h, tmp, count)
        asc.muls(tmp, tmp, self.buckets, count)
        asc.sub(h, h, tmp, count)
        result = self.outq.alloc_tensor(asc.int32)
        asc.cast(result, h.reinterpret_cast(asc.int64), asc.RoundMode.CAST_NONE, count)
        self.inq.free_tensor(h)
        store(self.outq, out_gm, result, count)


@asc.jit
def hash_bucket(keys, out, n, buckets, seed):
    operator, (start, last) = HashBucket(256, buckets, seed), my_share(n)
    while start < last:
        operator.process(gm_tensor(keys)[start:], gm_tensor(out)[start:], min(256, last - start))
        start += 256
"""

WRONG = [
    ("05.1", ["count * 2, 0", "count, 0"], "block_len"),
    ("05.1", SCALAR_CLIP, "also for the tail"),
    ("05.1", ["src, low,", "src, 13,", "dst, high,", "dst, 90,"], "expected"),
    ("05.1", ["count = min(tile, n - start)", "count = tile"], "[bounds]"),
    ("05.1", ["asc.mins(dst, dst,", "asc.mins(dst, src,"], "expected"),
    ("05.1", ["range(0, n, tile)", "range(0, n - 1, tile)"], "writes nothing"),
    ("05.2", [*KEEPS_THE_SCALAR_TAIL, ROUNDED_UP, IN_CHUNKS], "with set_value"),
    ("05.2", KEEPS_THE_SCALAR_TAIL, "[coherence]"),
    ("05.2", [ROUNDED_UP, "n // asc.get_block_num()"], "never written"),
    ("05.2", [ROUNDED_UP, "n"], "Share the work"),
    ("05.2", ["min(first + share, n)", "first + share"], "[bounds]"),
    ("05.2", ["src, offset,", "src, 1000,"], "expected"),
    ("05.3", ["first = asc.get_block_idx() * share", "first = 0"], "[race]"),
    ("05.3", KEEPS_THE_SCALAR_HASH, "takes too long"),
    ("05.3", ["asc.get_block_num() * 32", "16 * 32"], "never written"),
    ("05.3", [IN_CHUNKS, "n"], "takes too long"),
    ("05.4", ["asc.add(sums, sums, part, count)", "asc.add(sums, sums, part, tile)"], "junk"),
    ("05.4", ["asc.get_block_idx() * tile, n, asc.get_block_num() *", "0, n,"], "every block"),
    (
        "05.4",
        SUM_OF_EACH_TILE.replace(
            "mine += one.get_value(0)", "asc.atomic_add(total, one.get_value(0))"
        ),
        "atomic updates",
    ),
    ("05.4", ["asc.duplicate(sums, 0, tile)", "pass"], "junk"),
    ("05.5", [*ALWAYS_A_MASK, XOR_THE_SEED, "pass"], "only for a power of two"),
    ("05.5", [IN_CHUNKS, "n // asc.get_block_num()"], "stage 3 of 4"),
    (
        "05.5",
        [
            "outq.free_tensor(result)",
            "outq.free_tensor(result); asc.pipe_barrier(asc.PipeID.PIPE_ALL)",
        ],
        "second buffer",
    ),
    ("05.5", [XOR_THE_SEED, "pass"], "does not use the seed"),
    ("05.5", [XOR_THE_SEED, "asc.adds(h, h, seed, count)"], "adds the seed"),
    (
        "05.5",
        [XOR_THE_SEED, "pass", "fmix64(h, tmp, count)", f"fmix64(h, tmp, count); {XOR_THE_SEED}"],
        "after fmix64",
    ),
    ("05.5", ["count * 4", "count"], "is in bytes, so multiply the count by 4"),
    ("05.5", SIGNED, "signed"),
    ("05.5", [SUBTRACT, "pass"], "saturated"),
    ("05.5", [SUBTRACT, "asc.ands(h, h, 1023, count)"], "1,024 buckets"),
    ("05.5", ["seeds, seed, tile", "seeds, seed % 2**32, tile"], "stage 1 of 4"),
    ("05.5", ["seed_buf.get(asc.uint64)", "tmp"], "what the next one needs"),
    (
        "05.5",
        ["count = min(tile, last - start)", "count = min(tile, (last - start) // 8 * 8)"],
        "stage 2 of 4",
    ),
    ("05.5", ["tile = 4096", "tile = max(n, 8)"], "[ub-overflow]"),
    ("05.5", ["tile = 4096", "tile = min(n, 4096)"], "n = 0"),
    ("05.5", ["first = asc.get_block_idx() * share", "first, share = 0, n"], "own share"),
    ("05.5", ["min(tile, last - start)", "min(tile, n - start)"], "own share"),
    ("05.5", [IN_CHUNKS, "n"], "Share the work"),
    ("05.5", ["(inq, 2,", "(inq, 1,"], "second buffer"),
    ("05.5", SCALAR_REMAINDER_IN_THE_TAIL, "also for the tail"),
]

RIGHT = [
    (
        "05.1",
        [
            "asc.maxs(dst, src, low,",
            "asc.mins(src, src, high,",
            "asc.mins(dst, dst, high,",
            "asc.maxs(dst, src, low,",
        ],
        None,
    ),
    (
        "05.1",
        ["tile = 1024", "tile = 4096", "low, count)", "low, tile)", "high, count)", "high, tile)"],
        None,
    ),
    ("05.2", MY_SHARE, None),
    ("05.2", TILES_IN_TURN, None),
    ("05.2", SCALAR_TAIL_IN_UB, None),
    ("05.3", MY_SHARE, "gold"),
    ("05.3", TILES_IN_TURN, "gold"),
    ("05.4", SUM_OF_EACH_TILE, None),
    ("05.4", ["tile = 2048", "tile = 512"], None),
    ("05.5", IN_A_CLASS, "bronze"),
    ("05.5", [*FILLS_IN_EVERY_TILE, "tile = 4096", "tile = 1024"], "silver"),
    ("05.5", MY_SHARE, "gold"),
    ("05.5", [*TILES_IN_TURN, "tile = 4096", "tile = 2048"], "silver"),
    ("05.5", [IN_CHUNKS, ROUNDED_UP, "(outq, 2,", "(outq, 1,"], "gold"),
]
