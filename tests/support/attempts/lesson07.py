BY_SCALARS = """for i in range(n):
        row = wanted.get_value(i)
        result.set_value(i, 0 if row < 0 else values.get_value(row))
    asc.maxs("""

ZERO_BEFORE_THE_TABLE = """
@asc.jit
def look_up(table, rows, out, n):
    pipe = asc.TPipe()
    tableq, rowq = queue(pipe, VECIN, 1, 2048), queue(pipe, VECIN, 1, 4096)
    outq, longer = queue(pipe, VECOUT, 1, 8192), scratch(pipe, asc.int64, 260)
    values, wanted = load(tableq, gm_tensor(table), 256), load(rowq, gm_tensor(rows), n)
    asc.duplicate(longer, 0, 4)
    asc.adds(longer[4:], values, 0, 256)
    asc.adds(wanted, wanted, 4, n)
    asc.shift_left(wanted, wanted, 3, n)
    result = outq.alloc_tensor(asc.int64)
    asc.gather(result, longer, wanted.reinterpret_cast(asc.uint32), 0, n)
    tableq.free_tensor(values)
    rowq.free_tensor(wanted)
    store(outq, gm_tensor(out), result, n)
"""

ASCENDING_ON_INT64 = """
from ascend_sim.course.helpers import sort_space, sort_tile

@asc.jit
def best_first(scores, order, n):
    pipe = asc.TPipe()
    inq, outq = queue(pipe, VECIN, 1, 4096), queue(pipe, VECOUT, 1, 4096)
    keys, src = scratch(pipe, asc.int64, 1024), load(inq, gm_tensor(scores), n)
    asc.cast(keys, src, asc.RoundMode.CAST_NONE, n)
    asc.muls(keys, keys, -1, n)
    inq.free_tensor(src)
    places = outq.alloc_tensor(asc.int32)
    sort_tile(keys, places, n, sort_space(pipe, 1024))
    store(outq, gm_tensor(order), places, n)
"""
NEGATED_IN_INT32 = ASCENDING_ON_INT64.replace("asc.muls(keys, keys, -1, n)", "").replace(
    "asc.cast(", "asc.muls(src, src, -1, n); asc.cast("
)

ROWS_WITH_HELPERS = """
from ascend_sim.course.helpers import exchange, find_partners, sort_space

@asc.jit
def sort_rows(items, out, order, n, width):
    pipe = asc.TPipe()
    inq, keyq = queue(pipe, VECIN, 1, 2048 * 8), queue(pipe, VECOUT, 1, 2048 * 8)
    orderq, w = queue(pipe, VECOUT, 1, 2048 * 4), sort_space(pipe, 2048)
    for start in range(0, n, 2048):
        count = min(2048, n - start)
        src = load(inq, gm_tensor(items)[start:], count)
        keys, places = keyq.alloc_tensor(asc.int64), orderq.alloc_tensor(asc.int32)
        asc.adds(keys, src, 0, count)
        inq.free_tensor(src)
        asc.create_vec_index(places, 0, 2048)
        for flip in stages(width):
            find_partners(flip, w)
            exchange(keys, places, w)
        asc.duplicate(w.partner, width - 1, count)
        asc.bitwise_and(places, places, w.partner, count)
        store(keyq, gm_tensor(out)[start:], keys, count)
        store(orderq, gm_tensor(order)[start:], places, count)
"""

LAST_MERGE = "stages(n)[len(stages(n // 2)) :]"
KEEP_MINE = """asc.compare(less, mine, theirs, LT, n)
        asc.bitwise_xor(less, less, upper, n // 8)
        asc.select(mine, less, mine, theirs, TENSORS, n)"""
MIN_AND_MAX = """asc.max(larger, mine, theirs, n)
        asc.min(mine, mine, theirs, n)
        asc.select(mine, upper, larger, mine, TENSORS, n)"""

WRONG = [
    ("07.1", ["asc.maxs(offsets, wanted, 0, n)", "asc.adds(offsets, wanted, 0, n)"], "offset -8"),
    ("07.1", ["offsets, 8, n", "offsets, 1, n"], "offsets count bytes"),
    ("07.1", ["asc.ceildiv(n, 64) * 64", "n"], "multiple of 256 B"),
    ("07.1", ["asc.maxs(offsets", "asc.adds(offsets"], "[bounds]"),
    ("07.2", ["-(2**31), NUMBER", "0, NUMBER"], "position of the padding"),
    ("07.2", ["-(2**31), NUMBER", "-(2**31) + 1, NUMBER"], "position of the padding"),
    ("07.2", ["their_places, LT", "their_places, GT"], "earlier position must come first"),
    ("07.2", ["their_places, LT", "their_places, EQ"], "disagreed about a tie"),
    ("07.3", ["asc.bitwise_or(mask, mask, mask2, tile // 8)", "pass"], "disagreed about a tie"),
    ("07.3", ["(places, width - 1,", "(places, -1,"], "their own row"),
    ("07.3", ["tile = 1024", "tile = max(64, width)"], "a tile of rows"),
    ("07.4", ["len(stages(n // 2)) :", "len(stages(n // 2)) + 1 :"], "n = 64"),
    ("07.1", ["CMPMODE.GE", "CMPMODE.GT"], "row 0 is a real row"),
    ("07.1", ["asc.select(result, present, result, 0, NUMBER, n)", "pass"], "only the missing"),
    ("07.1", ["asc.maxs(", BY_SCALARS], "with vector calls"),
    ("07.2", NEGATED_IN_INT32, "order[0]"),
    ("07.3", ["stages(width)", "stages(tile)"], "junk"),
    ("07.3", ["stages(width)", "stages(min(width, 64))"], "width = 1024"),
    ("07.3", ["their_places, LT", "their_places, GT"], "earlier position must come first"),
    ("07.4", [LAST_MERGE, "stages(n)[-6:]"], "n = 128"),
    ("07.4", [LAST_MERGE, LAST_MERGE + "[:11]"], "n = 4096"),
    ("07.4", [LAST_MERGE, "stages(n)"], "takes too long"),
]

RIGHT = [
    ("07.1", ZERO_BEFORE_THE_TABLE, None),
    ("07.1", ["wanted, 0, asc.CMPMODE.GE, asc.ceildiv(n, 64) * 64", "wanted, -1, GT, 1024"], None),
    ("07.2", ASCENDING_ON_INT64, None),
    ("07.2", ["wins_tie, places, their_places, LT", "wins_tie, their_places, places, GE"], None),
    ("07.3", ROWS_WITH_HELPERS, None),
    ("07.3", ["asc.bitwise_or(mask, mask, mask2", "asc.bitwise_xor(mask, mask, mask2"], None),
    ("07.4", [LAST_MERGE, "[n - 1] + [n >> k for k in range(2, n.bit_length())]"], "gold"),
    (
        "07.4",
        [
            KEEP_MINE,
            MIN_AND_MAX,
            "    theirs =",
            "    larger = scratch(pipe, asc.int64, n)\n    theirs =",
        ],
        "silver",
    ),
]
