WRONG = [
    ("06.1", ["if buckets & (buckets - 1) == 0:", "if True:"], "buckets = 1000"),
    ("06.2", ["field * step, width)", "field * step, width // 64 * 64)"], "[uninitialised]"),
    ("06.3", ["asc.get_block_idx() * tile, n", "0, n"], "[race]"),
    ("06.4", ["(128 - columns) * 4", "0"], "out[1, 0] is"),
]

RIGHT = [
    ("06.4", ["rows, columns = 128, 96", "rows, columns = 64, 96"], "gold"),
]
