WRONG = [
    ("05.1", ["count * 2, 0", "count, 0"], "block_len"),
    ("05.1", ["count = min(tile, n - start)", "count = tile"], "[bounds]"),
    ("05.2", ["asc.ceildiv(n, asc.get_block_num())", "n // asc.get_block_num()"], "never written"),
    ("05.2", ["asc.ceildiv(n, asc.get_block_num())", "n"], "Share the work out"),
    ("05.3", ["first = asc.get_block_idx() * share", "first = 0"], "[race]"),
    ("05.4", ["asc.add(sums, sums, part, count)", "asc.add(sums, sums, part, tile)"], "junk"),
    ("05.4", ["asc.get_block_idx() * tile, n, asc.get_block_num() *", "0, n,"], "every block"),
]

RIGHT = []
