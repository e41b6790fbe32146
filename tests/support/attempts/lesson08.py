SCAN = "scan_tile(dst, src, carry, count, w)"
RUNNING_SUM = """for i in range(count):
            carry = carry + src.get_value(i)
            dst.set_value(i, carry)"""
CARRY = "carry = dst.get_value(count - 1)"
PUBLISH = """one = outq.alloc_tensor(asc.int32)
    asc.duplicate(one, remaining, 1)
    store(outq, totals_gm[block:], one, 1)"""
SET_VALUE = "totals_gm.set_value(16 * block, remaining)"
FLUSH = """
    asc.data_cache_clean_and_invalid(
        asc.CacheLine.SINGLE_CACHE_LINE, totals_gm[16 * block :]
    )"""
FIRST_PASS = """first, last, TILE):
        count = min(TILE, last - start)
        src = load"""
READ_ALL_LATER_SHARES = [
    *(FIRST_PASS, FIRST_PASS.replace("last", "n")),
    *("asc.sync_all()", "pass"),
    *("range(block + 1, blocks)", "()"),
]

WRONG = [
    ("08.1", ["asc.sub(dst, dst, src, count)", "pass"], "inclusive scan"),
    ("08.1", ["(count - 1)", "(count - 1) - src.get_value(count - 1)"], "look at the carry"),
    ("08.2", ["-(2**63)", "-np.inf"], "cannot hold"),
    ("08.2", ["(padded, -(2**63)", "(padded, 0"], "0 is larger than a negative"),
    ("08.2", ["carry = dst.get_value(count - 1)", "pass"], "look at the carry"),
    ("08.2", ["(count - 1).bit_length()", "count.bit_length() - 1"], "Wrong elements"),
    (
        "08.3",
        ["    x_gm, out_gm,", "    if first == last: return\n    x_gm, out_gm,"],
        "[deadlock]",
    ),
    ("08.3", ["asc.sync_all()", "pass"], "[race]"),
    ("08.3", ["block + 1, blocks)", "block + 1, min(block + 2, blocks))"], "all the blocks that"),
    ("08.4", ["old, new = new, old", "old = new"], "overlap"),
    ("08.1", [CARRY, CARRY + " - carry"], "n = 2049"),
    ("08.1", [SCAN, RUNNING_SUM], "with vector calls"),
    ("08.2", ["carry = -(2**63)", "carry = -(2**63) + 1"], "n = 1"),
    (
        "08.2",
        [CARRY, "carry = last", "inq.free", "last = src.get_value(count - 1); inq.free"],
        "look at the carry",
    ),
    ("08.2", ["(padded, -(2**63)", "(padded, -(2**31)"], "Wrong elements"),
    ("08.3", READ_ALL_LATER_SHARES, "only its own share"),
    ("08.3", [PUBLISH, SET_VALUE, "get_value(later)", "get_value(16 * later)"], "[coherence]"),
    ("08.4", ["(days - 1).bit_length()", "days.bit_length() - 1"], "days = 3"),
    ("08.4", ["(days - 1).bit_length()", "min(9, (days - 1).bit_length())"], "days = 513"),
    ("08.4", ["asc.duplicate(new, 0, n)", "pass"], "[uninitialised]"),
]

RIGHT = [
    (
        "08.4",
        [
            "    for step in",
            "    at = scratch(pipe, asc.int32, n)\n    asc.create_vec_index(at, 0, n)\n"
            "    asc.muls(at, at, 4, n)\n    for step in",
            "asc.add(new[n:], old[n:], old[n - 8 * 2**step :], n)",
            "asc.gather(new, old, at.reinterpret_cast(asc.uint32), (n - 8 * 2**step) * 4, n)",
            "old, new = new, old",
            "asc.add(old[n:], old[n:], new, n)",
        ],
        "bronze",
    ),
    ("08.1", [SCAN, SCAN.replace("carry", "0") + "; asc.adds(dst, dst, carry, count)"], None),
    ("08.1", [CARRY, "pass", "inq.free", CARRY + " + src.get_value(count - 1); inq.free"], None),
    (
        "08.2",
        [
            "maxs(best, src, carry",
            "adds(best, src, 0",
            "adds(dst, best, 0",
            "maxs(dst, best, carry",
        ],
        None,
    ),
    ("08.2", ["range((count - 1).bit_length())", "reversed(range(10))"], None),
    ("08.3", [PUBLISH, SET_VALUE + FLUSH, "get_value(later)", "get_value(16 * later)"], None),
    (
        "08.3",
        ["    x_gm, out_gm,", "    if first == last: return asc.sync_all()\n    x_gm, out_gm,"],
        None,
    ),
    (
        "08.4",
        ["range((days - 1).bit_length())", "reversed(range((days - 1).bit_length()))"],
        "gold",
    ),
]
