WRONG = [
    ("10.1", ["asc.duplicate(total, 0, width)", "pass"], "[uninitialised]"),
    ("10.1", ["user * length, length", "user, length"], "out[1, 0] is"),
    ("10.2", ["set_atomic_max", "set_atomic_add"], "peaks["),
    ("10.2", ["asc.set_atomic_none()", "pass"], "[flag]"),
    ("10.3", ["if row == hot:", "if False:"], "but it takes"),
    ("10.3", ["asc.muls(last_step, total, -lr", "asc.muls(last_step, total, lr"], "table["),
    ("10.4", ["asc.mins(total, total, limit, width)", "pass"], "table["),
    ("10.4", ["range(*my_share(n))", "range(n)"], "[race]"),
]

RIGHT = []
