MOVE_ROWS_WITH_A_CLASS = """
class Mover:
    def __init__(self, rows, n):
        self.rows = asc.GlobalTensor()
        self.rows.set_global_buffer(rows, n)

    def move(self, i, offset):
        if self.rows.get_value(i):
            self.rows.set_value(i, offset + self.rows.get_value(i))

@asc.jit
def move_rows(rows, n, offset):
    mover = Mover(rows, n)
    for i in reversed(range(n)):
        mover.move(i, offset)
"""
LENGTHS_WITH_ONE_READ_EACH = """
@asc.jit
def history_lengths(offsets, lengths, n):
    offsets_gm, lengths_gm = asc.GlobalTensor(), asc.GlobalTensor()
    offsets_gm.set_global_buffer(offsets)
    lengths_gm.set_global_buffer(lengths)
    start = offsets_gm.get_value(0)
    for u in range(n):
        stop = offsets_gm.get_value(u + 1)
        lengths_gm.set_value(u, stop - start)
        start = stop
"""
LENGTH = "offsets_gm.get_value(u + 1) - offsets_gm.get_value(u)"
LAST = "ids_gm.get_value(stop - 1)"

WRONG = [
    ("00.1", ["if row != 0:", "if True:"], "rows[2] is 100; expected 0"),
    ("00.1", ["row + offset", "int(row) + offset"], "plain number"),
    ("00.1", ["rows_gm.get_value", "rows.get_value"], "only an address"),
    ("00.1", ["asc.GlobalTensor()", "asc.GlobalTensor"], "t = asc.GlobalTensor()"),
    ("00.1", ["if row != 0:", "if rows != 0:"], "only an address"),
    ("00.1", ["if row != 0:", "if rows_gm[i]:"], "get_value"),
    ("00.1", ["if row != 0:", "if row > 0:"], "negative"),
    ("00.1", ["if row != 0:", "if i % 3 != 2:"], "expected"),
    ("00.1", ["if row != 0:", "if row == 0: break\n        else:"], "expected"),
    ("00.1", ["range(n)", "range(n - 1)"], "rows[0]"),
    ("00.1", ["row + offset", "row.cast(asc.int32) + offset"], "expected"),
    ("00.2", ["for u in range(n)", "for u in range(n - 1)"], "lengths[0] was never written"),
    ("00.2", [LENGTH, f"-({LENGTH})"], "wrong sign"),
    ("00.2", ["(offsets, n + 1)", "(offsets, n)"], "[bounds]"),
    ("00.2", [LENGTH, f"{LENGTH} + 1"], "lengths[0] is"),
    ("00.2", [LENGTH, "offsets_gm.get_value(u + 1)"], "lengths[1] is"),
    ("00.3", ["if stop == start:", "if False:"], "[bounds]"),
    ("00.3", ["latest_gm.set_value(u, 0)", "pass"], "empty history"),
    ("00.3", [LAST, "ids_gm.get_value(start)"], "first ID"),
    ("00.3", [LAST, "ids_gm.get_value(stop)"], "[bounds]"),
    ("00.3", ["if stop == start:", "if stop == 0:"], "empty history"),
    ("00.3", ["if stop == start:", "if stop - start <= 1:"], "expected"),
]

RIGHT = [
    ("00.1", MOVE_ROWS_WITH_A_CLASS, None),
    ("00.1", ["if row != 0:", "if True:", "+ offset", "+ offset * (row != 0)"], None),
    ("00.2", LENGTHS_WITH_ONE_READ_EACH, None),
    ("00.2", [LENGTH, "abs(offsets_gm.get_value(u) - offsets_gm.get_value(u + 1))"], None),
    ("00.3", [f"latest_gm.set_value(u, {LAST})",
              "for i in range(start, stop): latest_gm.set_value(u, ids_gm.get_value(i))"], None),
    ("00.3", ["if stop == start:", "if not stop > start:", "range(n)", "range(n)[::-1]"], None),
]  # fmt: skip
