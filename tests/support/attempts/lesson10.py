# Each row is added to `out` in GM, after a plain store of the first.
POOL_IN_GM = """
@asc.jit
def pool(table, ids, out, n, length, width):
    _, inq, outq = row_queues(width)
    for user in range(*my_share(n)):
        rows = load_rows(inq, table, read(gm_tensor(ids), user * length, length), width)
        for k in range(length):
            row = outq.alloc_tensor(asc.float32)
            asc.data_copy(row, rows[k * width :], width)
            store_rows(outq, out, [user], row, width)
            asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
            asc.set_atomic_add(asc.float32)
        asc.set_atomic_none()
        inq.free_tensor(rows)
"""
POOL_BY_SCALARS = """
@asc.jit
def pool(table, ids, out, n, length, width):
    for user in range(*my_share(n)):
        rows = read(gm_tensor(ids), user * length, length)
        for column in range(width):
            total = sum(gm_tensor(table).get_value(row * width + column) for row in rows)
            gm_tensor(out).set_value(user * width + column, total)
"""

# One row at a time, which is right within a block. BLOCK_TAKES chooses a block's rows.
ROW_BY_ROW = """
@asc.jit
def keep_peaks(peaks, ids, seen, n, width):
    _, inq, outq = row_queues(width)
    for i, row in enumerate(read(gm_tensor(ids), 0, n)):
        if BLOCK_TAKES:
            old, offered = load_rows(inq, peaks, [row], width), load_rows(inq, seen, [i], width)
            new = outq.alloc_tensor(asc.float32)
            asc.max(new, old, offered, width)
            inq.free_tensor(old)
            inq.free_tensor(offered)
            store_rows(outq, peaks, [row], new, width)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
"""
WITH_BARRIERS = """
@asc.jit
def keep_peaks(peaks, ids, seen, n, width):
    _, inq, outq = row_queues(width)
    for start, count in tiles(*my_share(n)):
        rows = read(gm_tensor(ids), start, count)
        old = load_rows(inq, peaks, rows, width)
        offered = load_rows(inq, seen, range(start, start + count), width)
        for k, row in enumerate(rows):
            new = outq.alloc_tensor(asc.float32)
            asc.max(new, old[k * width :], offered[k * width :], width)
            store_rows(outq, peaks, [row], new, width)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        inq.free_tensor(old)
        inq.free_tensor(offered)
"""
STILL_LOADS = [
    "asc.data_copy(new, offered, count * width)",
    "old = load_rows(inq, peaks, read(gm_tensor(ids), start, count), width)\n"
    "        asc.max(new, old, offered, count * width)\n        inq.free_tensor(old)",
]


def row_by_row(condition):
    return ROW_BY_ROW.replace("BLOCK_TAKES", condition)


FREE_TILE = "            inq.free_tensor(g)\n"
CLIP = "asc.maxs(total, total, -limit, width); asc.mins(total, total, limit, width)"
EQUAL_SHARES = """
def equal_share(n):
    share = asc.ceildiv(n, asc.get_block_num())
    return min(asc.get_block_idx() * share, n), min((asc.get_block_idx() + 1) * share, n)


@asc.jit"""
IN_EQUAL_SHARES = ["my_share(", "equal_share(", "@asc.jit", EQUAL_SHARES]
IN_TURN = ["range(*my_share(n))", "range(asc.get_block_idx(), n, asc.get_block_num())"]
ONE_BLOCK = ["*my_share(n)", "0, 0 if asc.get_block_idx() else n"]

WRONG = [
    ("10.1", ["asc.duplicate(total, 0, width)", "pass"], "[uninitialised]"),
    ("10.1", ["user * length, length", "user, length"], "out[1, 0] is"),
    ("10.1", POOL_IN_GM, "Add them in UB"),
    ("10.1", POOL_BY_SCALARS, "with vector calls"),
    ("10.1", ONE_BLOCK, "Only 1 of the 4 blocks"),
    ("10.1", ["for k in range(length)", "for k in range(min(length, 15))"], "length = 16"),
    ("10.2", WITH_BARRIERS, "an update was lost"),
    ("10.2", STILL_LOADS, "Remove the load"),
    ("10.2", ["set_atomic_max", "set_atomic_add"], "Is the atomic mode"),
    ("10.2", ["set_atomic_max", "set_atomic_min"], "became smaller"),
    ("10.2", ["asc.set_atomic_none()", "pass"], "[flag]"),
    ("10.2", row_by_row("asc.get_block_idx() == 0"), "Only 1 of the 8 blocks"),
    ("10.2", row_by_row("i % asc.get_block_num() == asc.get_block_idx()"), "update can be lost"),
    ("10.3", ["if row == hot:", "if False:"], "but it takes"),
    ("10.3", [", -lr,", ", -0.5,"], "lr = 2.0"),
    ("10.3", ["asc.muls(last_step, total, -lr", "asc.muls(last_step, total, lr"], "table["),
    ("10.3", ["    last_step = ", "    asc.set_atomic_none()\n    last_step = "], "table["),
    ("10.3", ["steps[len(rows) * width :]", "steps[k * width :]"], "n = 99"),
    ("10.4", ["asc.mins(total, total, limit, width)", "pass"], "at both ends"),
    ("10.4", ["-limit, width", "-40, width", "total, limit,", "total, 40,"], "limit = 20"),
    ("10.4", [FREE_TILE, f"{FREE_TILE}            {CLIP}\n"], "clip only then"),
    ("10.4", ["range(*my_share(n))", "range(n)"], "[race]"),
    ("10.4", ONE_BLOCK, "Only 1 of the 8 blocks"),
    (
        "10.4",
        [
            "asc.sub(new, old, total, width)",
            "asc.muls(new, total, -1, width); asc.set_atomic_add(asc.float32)",
            "row, new, width)",
            "row, new, width); asc.set_atomic_none()",
        ],
        "It uses atomics",
    ),
]

RIGHT = [
    ("10.1", IN_EQUAL_SHARES, None),
    ("10.1", IN_TURN, None),
    (
        "10.1",
        [
            "asc.duplicate(total, 0, width)",
            "asc.data_copy(total, rows, width)",
            "for k in range(length)",
            "for k in range(1, length)",
        ],
        None,
    ),
    ("10.2", row_by_row("row % asc.get_block_num() == asc.get_block_idx()"), None),
    ("10.2", IN_EQUAL_SHARES, None),
    ("10.2", ["asc.data_copy(new, offered,", "asc.adds(new, offered, 0,"], None),
    ("10.3", IN_EQUAL_SHARES, "gold"),
    (
        "10.3",
        [
            "asc.add(total, total, g[k * width :], width)",
            "asc.sub(total, total, g[k * width :], width)",
            "last_step, total, -lr",
            "last_step, total, lr",
        ],
        "gold",
    ),
    ("10.4", IN_EQUAL_SHARES, None),
    ("10.4", IN_TURN, None),
]
