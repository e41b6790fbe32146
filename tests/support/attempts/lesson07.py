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
]

RIGHT = []
