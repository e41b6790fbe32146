WRONG = [
    (
        "13.1",
        [
            "running[me] = running[me] + losses[me]",
            "simt.atomic_add(running + me, losses[me])",
            "simt.threadfence()",
            "pass",
        ],
        "threadfence",
    ),
    (
        "13.1",
        [
            "simt.volatile(running)",
            "running",
            "everything = 0",
            "everything = 0; simt.dcci(running)",
        ],
        "running",
    ),
    ("13.1", ["simt.threadfence()", "pass"], "threadfence"),
    ("13.1", ["simt.volatile(running)", "running"], "total is"),
    ("13.2", ["limit >>= 1", "limit = 32"], "expected"),
    ("13.3", ["asc.vf_call(forget, 1)", "pass"], "stale read"),
    (
        "13.4",
        ["row[column] =", "simt.volatile(row)[column] =", "simt.threadfence()", "pass"],
        "threadfence",
    ),
    ("13.4", ["simt.threadfence()", "pass"], "threadfence"),
    ("13.4", ["simt.volatile(row)", "row"], "sums["),
]

RIGHT = []
