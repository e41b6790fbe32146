COMPARE_FOLLOWING = "asc.compare(bits, mine, following, asc.CMPMODE.NE, size)"
BY_DIFFERENCE = """asc.sub(following, following, mine, n)
    asc.compare_scalar(bits, following, 0, asc.CMPMODE.GT, size)"""
LOW_HALVES = """asc.sub(following, following, mine, n)
    asc.shift_left(following, following, 32, n)
    asc.compare_scalar(bits, following, 0, asc.CMPMODE.NE, size)"""
SECOND_LOAD = [
    *("queues(pipe, size * 8, size * 4)", "queues(pipe, size * 8, size * 4, 2)"),
    "asc.gather(following, mine, offsets.reinterpret_cast(asc.uint32), 0, n)",
    "following = load(inq, gm_tensor(keys + min(1, n - 1)), n - 1)",
    *("inq.free_tensor(mine)", "inq.free_tensor(mine); inq.free_tensor(following)"),
]
LOOK_BACK = "previous.set_value(0, keys_gm.get_value(start - 1))"
NOT_ZERO = "asc.compare_scalar(bits, src, 0, asc.CMPMODE.NE,"
LOWEST_BIT = "asc.shift_left(dst, src, 31, count); " + NOT_ZERO.replace("src", "dst")

# As the lesson does it: head flags, and each run's count is stored when the next head is seen.
FROM_HEADS = """
@asc.jit
def unique(keys, order, values, inverse, counts, total, n):
    tile, pipe = 1024, asc.TPipe()
    keys_gm, counts_gm = gm_tensor(keys), gm_tensor(counts)
    inq, outq = queues(pipe, tile * 8, tile * 8)
    backq, w = queue(pipe, VECOUT, 1, n * 4), scan_space(pipe, tile)
    lane, at, head, rank, starts = (scratch(pipe, asc.int32, tile) for _ in range(5))
    previous, bits = scratch(pipe, asc.int64, tile), scratch(pipe, asc.uint32, tile // 32)
    asc.create_vec_index(lane, 0, tile)

    def in_bytes(index, size, count):
        asc.muls(at, index, size, count)
        return at.reinterpret_cast(asc.uint32)

    def store_one(place, count):
        one = outq.alloc_tensor(asc.int32)
        asc.duplicate(one, count, 1)
        store(outq, counts_gm[place:], one, 1)

    back, written, open_start = backq.alloc_tensor(asc.int32), 0, 0
    for start in range(0, n, tile):
        count = min(tile, n - start)
        mine = load(inq, keys_gm[start:], count)
        asc.adds(at, lane, -1, count)
        asc.maxs(at, at, 0, count)
        asc.gather(previous, mine, in_bytes(at, 8, count), 0, count)
        asc.compare(bits, mine, previous, asc.CMPMODE.NE, tile)
        asc.duplicate(head, 1, count)
        asc.select(head, bits, head, 0, NUMBER, count)
        if start == 0 or keys_gm.get_value(start - 1) != keys_gm.get_value(start):
            asc.duplicate(head, 1, 1)
        asc.compare_scalar(bits, head, 1, EQ, tile)
        kept = asc.gather_mask(starts, lane, bits, True, count, asc.GatherMaskParams())
        packed = outq.alloc_tensor(asc.int64)
        asc.gather(packed, mine, in_bytes(starts, 8, kept), 0, kept)
        store(outq, gm_tensor(values)[written:], packed, kept)
        inq.free_tensor(mine)

        scan_tile(rank, head, written - 1, count, w)
        positions = load(inq, gm_tensor(order)[start:], count)
        asc.cast(at, positions, asc.RoundMode.CAST_NONE, count)
        asc.scatter(back, rank, in_bytes(at, 4, count), 0, count)
        inq.free_tensor(positions)

        if kept > 0:
            if written > 0:
                store_one(written - 1, start + starts.get_value(0) - open_start)
            open_start = start + starts.get_value(kept - 1)
            gaps = outq.alloc_tensor(asc.int32)
            asc.gather(gaps, starts, in_bytes(lane, 4, kept - 1), 4, kept - 1)
            asc.sub(gaps, gaps, starts, kept - 1)
            store(outq, counts_gm[written:], gaps, kept - 1)
        written += kept
    store_one(written - 1, n - open_start)
    store(backq, gm_tensor(inverse), back, n)
    gm_tensor(total).set_value(0, written)
"""

ONE_BY_ONE = """
@asc.jit
def unique(keys, order, values, inverse, counts, total, n):
    keys, order, values, inverse, counts = map(gm_tensor, (keys, order, values, inverse, counts))
    rank, last, first = -1, None, 0
    for i in range(n):
        key = keys.get_value(i)
        if i == 0 or key != last:
            rank, last, first = rank + 1, key, i
            values.set_value(rank, key)
        counts.set_value(rank, i - first + 1)
        inverse.set_value(order.get_value(i), rank)
    gm_tensor(total).set_value(0, rank + 1)
"""
READY_MADE = """
from ascend_sim import ops

@asc.jit
def unique(keys, order, values, inverse, counts, total, n):
    ops.unique(keys)
"""
NUMPY_INSIDE = """
@asc.jit
def unique(keys, order, values, inverse, counts, total, n):
    ids = np.empty(n, np.int64)
    for i in range(n):
        ids[gm_tensor(order).get_value(i)] = gm_tensor(keys).get_value(i)
    results = np.unique(ids, return_inverse=True, return_counts=True)
    for address, result in zip((values, inverse, counts, total), (*results, [len(results[0])])):
        for i, value in enumerate(result):
            gm_tensor(address).set_value(i, int(value))
"""
SCATTER = "asc.scatter(whole_inverse, rank, in_bytes, 0, count)"
SCALAR_SCATTER = (
    "for i in range(count): whole_inverse.set_value(positions.get_value(i), rank.get_value(i))"
)
STORE_COUNTS = "store_counts(previous_end, kept, written)\n        keyq"

WRONG = [
    ("09.1", ["flags.set_value(n - 1, 1)", "pass"], "always ends a run"),
    ("09.1", ["asc.mins(offsets, offsets, n - 1, n)", "pass"], "[bounds]"),
    (
        "09.1",
        [
            "flags.set_value(n - 1, 1)",
            "pass",
            "asc.compare(bits, mine, f",
            "following.set_value(n - 1, 12345); asc.compare(bits, mine, f",
        ],
        "[12345]",
    ),
    ("09.2", ["if start == 0:", "if True:"], "first flags of tiles"),
    ("09.2", ["if start == 0:", "if False:"], "a head whatever its value"),
    ("09.3", ["out_gm[written:], dst, kept", "out_gm[written:], dst, count"], "packed only"),
    ("09.4", ["asc.scatter(first", "asc.gather(first"], "out["),
    ("09.4", ["asc.duplicate(head, 1, 1)", "pass"], "out[0] is still -7"),
    ("09.1", [COMPARE_FOLLOWING, BY_DIFFERENCE], "out[0] is 0"),
    ("09.1", [COMPARE_FOLLOWING, LOW_HALVES], "Wrong elements"),
    ("09.2", [LOOK_BACK, "pass"], "first flags of tiles"),
    ("09.2", ["get_value(start - 1)", "get_value(start - tile)"], "first flags of tiles"),
    ("09.3", [NOT_ZERO, LOWEST_BIT], "Wrong elements"),
    ("09.3", ["CMPMODE.NE", "CMPMODE.GT"], "expected"),
    ("09.3", ["out_gm[written:]", "out_gm[start:]"], "just after"),
    ("09.4", ["(result, batch, bits", "(result, order, bits"], "out[0]"),
    ("09.4", ["(bits, first, 1", "(bits, head, 1"], "out["),
    ("09.5", ["min(tile + 1, n - start)", "count"], "a value appears twice"),
    ("09.5", ["flags, written, count", "flags, 0, count"], "look at the carry"),
    ("09.5", ["last_end - start, start", "-1, start"], "Stages 1 and 2 are right"),
    ("09.5", ["asc.sub(rank, rank, flags, count)", "pass"], "exclusive scan"),
    ("09.5", [SCATTER, "asc.adds(whole_inverse[start:], rank, 0, count)"], "must be scattered"),
    ("09.5", [STORE_COUNTS, "pass\n        keyq"], "one count for each value"),
    ("09.5", ["0, -1  #", "0, 0  #"], "-1 before the first end"),
    ("09.5", ["if kept > 0:", "if True:"], "no flag at all"),
    ("09.5", ["flags.set_value(count - 1, 1)", "pass"], "set that flag directly"),
    ("09.5", ["values_gm[written:]", "values_gm[start:]"], "just after those"),
    ("09.5", ["set_value(0, written)", "set_value(0, kept)"], "runs in all the tiles"),
    ("09.5", ["1024, asc", "asc.ceildiv(n, 64) * 64, asc"], "the length of a tile"),
    ("09.5", ["1024, asc", "64, asc"], "takes too long"),
    ("09.5", FROM_HEADS.replace("start == 0 or", "start > 0 and"), "[bounds]"),
    ("09.5", [SCATTER, SCALAR_SCATTER], "with vector calls"),
    ("09.5", ONE_BY_ONE, "with vector calls"),
    ("09.5", READY_MADE, "uses ascend_sim.ops"),
    ("09.5", NUMPY_INSIDE, "plain number"),
]

RIGHT = [
    ("09.3", ["8192, asc", "2048, asc"], "silver"),
    ("09.3", ["8192, asc", "256, asc"], "bronze"),
    ("09.1", SECOND_LOAD, None),
    ("09.1", ["CMPMODE.NE", "CMPMODE.LT"], None),
    (
        "09.2",
        [
            "if start == 0:",
            "if start == 0 or keys_gm.get_value(start - 1) != mine.get_value(0):",
            LOOK_BACK,
            "pass",
        ],
        None,
    ),
    (
        "09.2",
        [
            "if start == 0:",
            "if False:",
            "        if start > 0:",
            "        previous.set_value(0, ~mine.get_value(0))\n        if start > 0:",
        ],
        None,
    ),
    (
        "09.4",
        [
            "asc.duplicate(head, 1, 1)",
            "head.set_value(0, 1)",
            "first, 1, EQ",
            "first, 0, asc.CMPMODE.GT",
        ],
        None,
    ),
    (
        "09.4",
        [
            "asc.scatter(first, head, as_bytes, 0, n)",
            "asc.cast(keys, order, asc.RoundMode.CAST_NONE, n); sort_tile(keys, order, n, w); "
            "asc.muls(offsets, order, 4, n); asc.gather(first, head, as_bytes, 0, n)",
        ],
        None,
    ),
    ("09.5", FROM_HEADS, "bronze"),
    ("09.5", FROM_HEADS.replace("1024, asc", "256, asc"), "bronze"),
    ("09.5", ["1024, asc", "1536, asc", "VECIN, 2", "VECIN, 1"], "silver"),
]
