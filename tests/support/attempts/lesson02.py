CROSS_WITH_ONE_CAST = """
def mix(h):
    for factor in (C1, C2):
        h = (h ^ h >> 33) * factor
    return h ^ h >> 33

@asc.jit
def cross(users, items, out, n, buckets):
    i = 0
    while i < n:
        h = mix(gm_tensor(users, n).get_value(i).cast(asc.uint64))
        h = mix(h ^ gm_tensor(items, n).get_value(i))  # the unsigned operand wins
        gm_tensor(out, n).set_value(i, (h % buckets).cast(asc.int32))
        i += 1
"""
CROSSED = "mix(mix(user) ^ item)"
TWO_LOOPS_WITH_MASKS = """
@asc.jit
def two_rows(keys, low, high, n):
    for shift, out in ((0, low), (10, high)):
        for i in range(n):
            h = scalar_hash(gm_tensor(keys, n).get_value(i))
            gm_tensor(out, n).set_value(i, h >> shift & 1023)
"""
TWO_ROWS_FROM_A_VECTOR_HASH = """
from ascend_sim.course.helpers import VECIN, fmix64, load, queue, scratch

@asc.jit
def two_rows(keys, low, high, n):
    pipe = asc.TPipe()
    inq = queue(pipe, VECIN, 1, n * 8)
    tile = load(inq, gm_tensor(keys, n), n)
    h = tile.reinterpret_cast(asc.uint64)
    fmix64(h, scratch(pipe, asc.uint64, n), n)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    for i in range(n):
        value = h.get_value(i)
        gm_tensor(low, n).set_value(i, value << 54 >> 54)
        gm_tensor(high, n).set_value(i, value << 44 >> 54)
    inq.free_tensor(tile)
"""
COUNT_BACKWARDS = """
@asc.jit
def count_buckets(keys, counts, n, buckets):
    keys_gm, counts_gm = gm_tensor(keys, n), gm_tensor(counts, buckets)
    for bucket in reversed(range(buckets)):
        counts_gm.set_value(bucket, 0)
    for i in reversed(range(n)):
        bucket = (scalar_hash(keys_gm.get_value(i)) % buckets).cast(asc.int32)
        counts_gm.set_value(bucket, 1 + counts_gm.get_value(bucket))
"""
ZERO = "counts_gm.set_value(bucket, 0)"

WRONG = [
    ("02.1", [".cast(asc.uint64)", ""], "signed"),
    ("02.1", [CROSSED, "mix(user ^ item)"], "mix the user, XOR the item"),
    ("02.1", ["% buckets)", "& (buckets - 1))"], "power of two"),
    ("02.1", [CROSSED, "mix(mix(item) ^ user)"], "mix the user, XOR the item"),
    ("02.1", [CROSSED, f"{CROSSED}.cast(asc.uint32)"], "narrowed"),
    ("02.1", [CROSSED, f"{CROSSED}.cast(asc.int64)"], "negative"),
    ("02.1", ["range(n)", "range(n - 1)"], "never written"),
    ("02.2", ["if shard < 0:", "if False:"], "truncates"),
    ("02.2", ["get_value(i) %", "get_value(i).cast(asc.uint64) %"], "unsigned"),
    ("02.2", ["get_value(i) %", "get_value(i).cast(asc.int32) %"], "narrowed"),
    ("02.2", ["if shard < 0:", "if keys_gm.get_value(i) < 0:"], "needs no correction"),
    ("02.2", ["shard += shards", "shard = -shard"], "absolute value"),
    ("02.2", ["if shard < 0:", "if shard < -1:"], "truncates"),
    ("02.2", ["if shard < 0:", "if True:",
              "shard += shards", "shard = (shard.cast(asc.int32) + shards) % shards"], "wraps"),
    ("02.3", ["(h >> 10) & 1023", "(h >> 10) & 1024"], "high[0] is"),
    ("02.3", TWO_ROWS_FROM_A_VECTOR_HASH, "It makes vector calls"),
    ("02.3", ["h >> 10", "h >> 9"], "high[0] is"),
    ("02.3", ["(h >> 10) & 1023", "h >> 10"], "high[0] is"),
    ("02.3", ["range(n)", "range(n - n % 8)"], "never written"),
    ("02.4", [ZERO, "pass"], "[uninitialised]"),
    ("02.4", ["range(buckets)", "range(min(n, buckets))"], "[uninitialised]"),
    ("02.4", ["h % buckets", "h & buckets - 1"], "power of two"),
    ("02.4", ["counts_gm.get_value(bucket) + 1", "1"], "more than one key"),
    ("02.4", ["keys_gm.get_value(i).cast(asc.uint64)", "keys_gm.get_value(i)"], "cast to uint64"),
]  # fmt: skip

RIGHT = [
    ("02.1", CROSS_WITH_ONE_CAST, None),
    ("02.1", [f"{CROSSED} % buckets", f"(h := {CROSSED}) - h // buckets * buckets"], None),
    ("02.2", ["if shard < 0:", "if True:", "shard += shards",
              "shard = (shard + shards) % shards"], None),
    ("02.2", ["if shard < 0:", "if True:", "+= shards", "+= shard >> 63 & shards"], None),
    ("02.3", ["h & 1023)", "h % 1024)", "(h >> 10) & 1023", "h // 1024 % 1024"], "bronze"),
    ("02.3", ["h & 1023)", "h % 1024)"], "silver"),
    ("02.3", TWO_LOOPS_WITH_MASKS, "bronze"),
    ("02.3", ["(h >> 10) & 1023", "h << 44 >> 54"], "gold"),
    ("02.4", COUNT_BACKWARDS, None),
    ("02.4", ["h % buckets", "h % buckets if buckets & buckets - 1 else h & buckets - 1"], None),
]  # fmt: skip
