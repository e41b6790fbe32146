WRONG = [
    ("08.1", ["asc.sub(dst, dst, src, count)", "pass"], "inclusive scan"),
    ("08.1", ["(count - 1)", "(count - 1) - src.get_value(count - 1)"], "look at the carry"),
    ("08.2", ["-(2**63)", "-np.inf"], "cannot hold"),
    ("08.2", ["(padded, -(2**63)", "(padded, 0"], "0 beats every negative"),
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
]
