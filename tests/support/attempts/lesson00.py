WRONG = [
    ("00.1", ["if row != 0:", "if True:"], "rows[2] is 100; expected 0"),
    ("00.1", ["row + offset", "int(row) + offset"], "plain number"),
    ("00.1", ["rows_gm.get_value", "rows.get_value"], "only an address"),
    ("00.1", ["asc.GlobalTensor()", "asc.GlobalTensor"], "t = asc.GlobalTensor()"),
    ("00.1", ["if row != 0:", "if rows != 0:"], "only an address"),
    ("00.1", ["if row != 0:", "if rows_gm[i]:"], "get_value"),
    ("00.1", ["if row != 0:", "if row > 0:"], "expected -"),
    ("00.2", ["for u in range(n)", "for u in range(n - 1)"], "lengths[0] was never written"),
    ("00.3", ["if stop == start:", "if False:"], "[bounds]"),
    ("00.3", ["latest_gm.set_value(u, 0)", "pass"], "empty history"),
]

RIGHT = []
