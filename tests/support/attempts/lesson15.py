WRONG = [
    ("15.1", ["(0, math.prod(x_shape))", "(0, 9 * math.prod(x_shape))"], "could say more"),
    ("15.1", ["[(0, math", "[(1, math"], "must be [1 to 2, 2]"),
    ("15.1", ["[found, len(shape)]", "[found]"], "is given the shape [1]"),
    ("15.2", ["+ start - before[piece]", "+ before[piece]"], "y"),
    ("15.2", ["len(pieces), 1, copy", "len(pieces), 99, copy"], "written by shards"),
    ("15.3", ["2000)", "20_000)"], "modelled cycles"),
]

RIGHT = []
