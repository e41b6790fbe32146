CLEAR, TAG = "asc.ands(dst, src, 2**48 - 1, n)", "asc.adds(dst, dst, field << 48, n)"
TAG_BY_SHIFTS = """wide, bits = src.reinterpret_cast(asc.uint64), dst.reinterpret_cast(asc.uint64)
    asc.shift_left(bits, wide, 16, n)
    asc.shift_right(bits, bits, 16, n)"""
TAG_BY_OR = """asc.duplicate(src, field << 48, n)
    asc.bitwise_or(dst, dst, src, n)"""
TAG_EACH_IN_GM = """
@asc.jit
def tag_field(ids, out, n, field):
    for i in range(n):
        gm_tensor(out, n).set_value(i, gm_tensor(ids, n).get_value(i) & 2**48 - 1 | field << 48)
"""
MASK = "asc.ands(h, h, buckets - 1, n)"
CAST = "asc.cast(result, h.reinterpret_cast(asc.int64), asc.RoundMode.CAST_NONE, n)"
MASK_WITH_A_TENSOR = "asc.duplicate(tmp, buckets - 1, n); asc.bitwise_and(h, h, tmp, n)"
MASK_AFTER_THE_CAST = f"""{CAST}
    halves = tmp.reinterpret_cast(asc.int32)
    asc.duplicate(halves, buckets - 1, n)
    asc.bitwise_and(result, result, halves, n)"""
CROSS_IN_SMALL_TILES = """
from ascend_sim.course.helpers import VECIN, VECOUT, load, queue, scratch, store

@asc.jit
def cross(users, items, out, n, buckets):
    pipe = asc.TPipe()
    userq, itemq = queue(pipe, VECIN, 2, 8192), queue(pipe, VECIN, 2, 8192)
    outq, tmp = queue(pipe, VECOUT, 2, 4096), scratch(pipe, asc.uint64, 1024)
    for start in range(0, n, 1024):
        count = min(1024, n - start)
        user = load(userq, gm_tensor(users, n)[start:], count)
        item = load(itemq, gm_tensor(items, n)[start:], count)
        h, result = user.reinterpret_cast(asc.uint64), outq.alloc_tensor(asc.int32)
        fmix64(h, tmp, count)
        asc.bitwise_xor(user, user, item, count)
        fmix64(h, tmp, count)
        asc.ands(user, user, buckets - 1, count)
        asc.cast(result, user, asc.RoundMode.CAST_NONE, count)
        store(outq, gm_tensor(out, n)[start:], result, count)
        userq.free_tensor(user)
        itemq.free_tensor(item)
"""
CROSS_WITH_ONE_INPUT_QUEUE = """
@asc.jit
def cross(users, items, out, n, buckets):
    pipe = asc.TPipe()
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    scratch = asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(inq, 1, n * 16)
    pipe.init_buffer(outq, 1, n * 4)
    pipe.init_buffer(scratch, n * 8)
    both = inq.alloc_tensor(asc.int64)
    asc.data_copy(both, gm_tensor(users, n), n)
    asc.data_copy(both[n:], gm_tensor(items, n), n)
    inq.enque(both)
    h, tmp, result = inq.deque(asc.uint64), scratch.get(asc.uint64), outq.alloc_tensor(asc.int32)
    fmix64(h, tmp, n)
    asc.bitwise_xor(h, h, h[n:], n)
    fmix64(h, tmp, n)
    asc.ands(h, h, buckets - 1, n)
    asc.cast(result, h.reinterpret_cast(asc.int64), asc.RoundMode.CAST_NONE, n)
    outq.enque(result)
    inq.free_tensor(h)
    result = outq.deque(asc.int32)
    asc.data_copy(gm_tensor(out, n), result, n)
    outq.free_tensor(result)
"""
UNSIGNED, SIGNED = "asc.uint64), scratch.get(asc.uint64", "asc.int64), scratch.get(asc.int64"
FILL, DIVIDE = "asc.duplicate(tmp, buckets, n)", "asc.div(tmp, h, tmp, n)"
MULTIPLY, SUBTRACT = "asc.muls(tmp, tmp, buckets, n)", "asc.sub(h, h, tmp, n)"

WRONG = [
    ("03.1", ["2**48 - 1, n)", "-1, n)"], "Clear the top 16"),
    ("03.1", ["asc.adds(", "asc.ors("], "asc.bitwise_or"),
    ("03.1", ["asc.ands(", "dst = asc.ands("], "returns None"),
    ("03.1", ["(gm_tensor(out, n), dst, n)", "(dst, gm_tensor(out, n), n)"], "swapped"),
    ("03.1", ["inq.enque", "inq.enqueue"], "Did you mean `enque`"),
    ("03.1", ["outq.deque(asc.int64)", "outq.deque(dst)"], "outq.deque(asc.int64)"),
    ("03.1", [TAG, "asc.adds(dst, src, field << 48, n)"], "Clear the top 16"),
    ("03.1", [TAG, "pass"], "field is missing"),
    ("03.1", ["2**48 - 1", "2**47 - 1"], "low 48 bits"),
    ("03.1", [CLEAR, "asc.shift_left(dst, src, 16, n); asc.shift_right(dst, dst, 16, n)"], "sign"),
    ("03.1", TAG_EACH_IN_GM, "vector calls"),
    ("03.2", [UNSIGNED, SIGNED], "signed"),
    ("03.2", ["(scratch, n * 8)", "(scratch, n)"], "init_buffer takes bytes"),
    ("03.2", [MASK, "pass", CAST, MASK_AFTER_THE_CAST], "saturated"),
    ("03.2", [MASK, "pass", CAST, f"{CAST}; asc.ands(result, result, buckets - 1, n)"],
     "asc.bitwise_and"),
    ("03.2", ["(scratch, n * 8)", "(scratch, n * 4)"], "[bounds]"),
    ("03.2", ["buckets - 1", "1023"], "expected"),
    ("03.3", ["(scratch, n * 8)", "(scratch, n * 16)"], "[ub-overflow]"),
    ("03.3", ["itemq.free_tensor(item)", "pass"], "leak"),
    ("03.3", ["(userq, users), (itemq, items)", "(userq, items), (itemq, users)"], "mix the user"),
    ("03.3", ["fmix64(h, tmp, n)\n    item =", "item ="], "mix the user"),
    ("03.3", [MASK, "pass"], "saturated"),
    ("03.3", ["deque(asc.uint64)", "deque(asc.int64)", "get(asc.uint64)", "get(asc.int64)"],
     "signed"),
    ("03.3", ["buckets - 1", "buckets"], "buckets - 1"),
    ("03.3", ["h, tmp = userq.deque(asc.uint64), scratch.get(asc.uint64)\n    fmix64(h, tmp, n)",
              "h, item = userq.deque(asc.uint64), itemq.deque(asc.uint64)\n    fmix64(h, item, n)",
              "item = itemq.deque(asc.uint64)  #", "tmp = scratch.get(asc.uint64)  #"],
     "still needed"),
    ("03.4", [DIVIDE, "asc.div(tmp, h, buckets, n)"], "asc.duplicate"),
    ("03.4", [FILL, "pass", DIVIDE, "pass", MULTIPLY, "pass", SUBTRACT, MASK], "power of two"),
    ("03.4", ["deque(asc.uint64)", "deque(asc.int64)", "get(asc.uint64)", "get(asc.int64)"],
     "signed"),
    ("03.4", [MULTIPLY, "pass"], "saturated"),
    ("03.4", [SUBTRACT, "asc.sub(h, tmp, h, n)"], "negative"),
]  # fmt: skip

RIGHT = [
    ("03.1", [CLEAR, TAG_BY_SHIFTS], None),
    ("03.1", [TAG, TAG_BY_OR], None),
    ("03.2", [MASK, MASK_WITH_A_TENSOR], None),
    ("03.2", ["inq.deque(asc.uint64)", "inq.deque(asc.int64).reinterpret_cast(asc.uint64)",
              "(scratch, n * 8)", "(scratch, 4096 * 8)"], None),
    ("03.3", CROSS_WITH_ONE_INPUT_QUEUE, None),
    ("03.3", CROSS_IN_SMALL_TILES, None),
    ("03.4", [MULTIPLY, "asc.muls(tmp, tmp, -buckets, n)", "asc.sub(", "asc.add("], "gold"),
    ("03.4", [FILL, "pass", DIVIDE, f"{FILL}; {DIVIDE}"], "gold"),
]  # fmt: skip
