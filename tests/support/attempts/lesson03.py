WRONG = [
    ("03.1", ["2**48 - 1, n)", "-1, n)"], "Clear the top 16"),
    ("03.1", ["asc.adds(", "asc.ors("], "asc.bitwise_or"),
    ("03.1", ["asc.ands(", "dst = asc.ands("], "returns None"),
    ("03.1", ["(gm_tensor(out, n), dst, n)", "(dst, gm_tensor(out, n), n)"], "swapped"),
    ("03.1", ["inq.enque", "inq.enqueue"], "Did you mean `enque`"),
    ("03.1", ["outq.deque(asc.int64)", "outq.deque(dst)"], "outq.deque(asc.int64)"),
    (
        "03.2",
        ["asc.uint64), scratch.get(asc.uint64", "asc.int64), scratch.get(asc.int64"],
        "signed",
    ),
    ("03.2", ["(scratch, n * 8)", "(scratch, n)"], "init_buffer takes bytes"),
    ("03.3", ["(scratch, n * 8)", "(scratch, n * 16)"], "[ub-overflow]"),
    ("03.3", ["itemq.free_tensor(item)", "pass"], "leak"),
    ("03.4", ["asc.div(tmp, h, tmp, n)", "asc.div(tmp, h, buckets, n)"], "asc.duplicate"),
]

RIGHT = []
