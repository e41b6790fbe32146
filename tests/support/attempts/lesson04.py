WRONG = [
    ("04.1", ["min(queued + scratch)", "max(queued + scratch)"], "expected"),
    ("04.1", ["return ub_bytes //", "return largest_tile_spec or ub_bytes //"], "_spec"),
    ("04.2", ["out_gm[i * tile :]", "out_gm"], "[start:]"),
    ("04.2", ["keys_gm[i * tile :]", "keys_gm[i:]"], "the first tile is right"),
    ("04.2", ["(inq, 2,", "(inq, 1,"], "second buffer"),
    ("04.3", ["tile = 4096", "tile = 8192"], "[ub-overflow]"),
    ("04.4", ["event.MTE3_MTE2", "event.V_MTE2"], "[race]"),
    ("04.4", ["k = i % 2", "k = 0"], "second buffer"),
]

RIGHT = [
    ("04.3", [", 2, tile", ", 1, tile"], "bronze"),
]
