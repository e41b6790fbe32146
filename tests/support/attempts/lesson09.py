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
]

RIGHT = [
    ("09.3", ["8192, asc", "2048, asc"], "silver"),
    ("09.3", ["8192, asc", "256, asc"], "bronze"),
]
