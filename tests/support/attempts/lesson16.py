_LOOK_UP = "fetched = ops.embedding_lookup(table, distinct)"
_GATHER = "ops.embedding_lookup(fetched, inverse)"
_UPDATE = "ops.sparse_update(table, rows, grads, LR)"
_LAUNCH = "update[asc.ceildiv(n, CLICKS)](table, rows, grads, n)"
_FETCH = "hash_and_fetch[asc.ceildiv(n, SHARE)](clicks, table, rows, out, n)"
_ADD = "total += table[row_of(ids[entry]) * WIDTH + column]"


def _by_threads(step):
    """Changes that replace the update by one with a thread for each element of `grads`."""
    kernels = f"""
@asc.simt_vf
def add_elements(table, rows, grads, n):
    for e in my_elements(n * WIDTH):
        at = rows[e // WIDTH] * WIDTH + e % WIDTH
        {step}


@asc.jit
def by_threads(table, rows, grads, n):
    asc.vf_call(add_elements, 1024, table, rows, grads, n)


def train_step("""
    return ["\ndef train_step(", kernels, _LAUNCH, "by_threads[14](table, rows, grads, n)"]


_WITHOUT_UNIQUE = """
def rewired(ids, mask, table, grads):
    rows = ops.hash_bucket(ops.masked_select(ids, mask), ROWS)
    updated = ops.sparse_update(table, rows, grads, LR)
    return ops.embedding_lookup(table, rows), updated
"""
_A_THREAD_FOR_EACH_USER = """
@asc.simt_vf
def serve(ids, mask, table, out, n, length):
    for user in my_elements(n):
        sums = [0] * WIDTH
        for k in range(length):
            if not mask[user * length + k]:
                continue
            row = table + row_of(ids[user * length + k]) * WIDTH
            for column in range(WIDTH):
                sums[column] += row[column]
        for column in range(WIDTH):
            out[user * WIDTH + column] = sums[column]
"""

WRONG = [
    ("16.1", ["(table, rows, grads", "(table, inverse, grads"], "rows with no click have changed"),
    ("16.1", [_LOOK_UP, _LOOK_UP.replace("table", _UPDATE)], "already updated"),
    ("16.1", [_GATHER, "fetched[inverse]"], "NumPy on the host"),
    ("16.1", ["(table, distinct)", "(table, inverse)"], "not the rows that the IDs hash to"),
    ("16.1", ["(table, distinct)", "(table, rows)"], "belong to other clicks"),
    ("16.1", [f"out, {_UPDATE}", "out, table"], "returns a new table"),
    ("16.1", [f"out, {_UPDATE}", f"{_UPDATE}, out"], "Return the rows first"),
    ("16.1", ["grads, LR)", "grads, -LR)"], "wrong factor"),
    ("16.1", ["ops.embedding_lookup(table, distinct)", "table[distinct]"], "picks elements"),
    ("16.1", ["ops.unique(rows)", "np.unique(rows, False, True, True)"], "uses np.unique"),
    ("16.2", ["if mask[entry]:", "if ids[entry] != 0:"], "Only the mask says"),
    ("16.2", ["mask[entry]", "mask[user, entry - user * length]"], "i * columns + j"),
    ("16.2", ["]) * WIDTH + column]", "]) + column]"], "row * WIDTH"),
    ("16.2", ["if mask[entry]:", "if True:"], "adds every entry"),
    ("16.2", [_ADD, f"{_ADD}\n            else:\n                break"], "first false entry"),
    ("16.2", ["total += table", "total = table"], "only the last row"),
    ("16.2", ["out[element] = total", "if total: out[element] = total"], "never written"),
    ("16.2", ["out[element] = total", "out[element] += total"], "[uninitialised]"),
    ("16.2", ["my_elements(n * WIDTH)", "my_elements(n)"], "only column 0"),
    ("16.2", ["(user * length, (user + 1) * length)", "(length)"], "u * length"),
    ("16.2", ["my_elements(n * WIDTH)", "range(simt.thread_idx(), n * WIDTH, 8)"], "[race]"),
    ("16.3", ["in (FREE, row)", "!= FREE"], "Likely cause"),
    ("16.3", ["simt.syncthreads()", "pass"], "[race]"),
    ("16.3", [_LAUNCH, "pass"], "table has not changed"),
    (
        "16.3",
        [
            "if simt.atomic_cas(owners + slot, FREE, row) in (FREE, row):",
            "if simt.atomic_cas(owners + slot, FREE, row) < ROWS:",
        ],
        "share a slot",
    ),
    ("16.3", ["asc.ceildiv(n, CLICKS)", "max(n // CLICKS, 1)"], "Likely cause"),
    ("16.3", ["asc.duplicate(sums, 0, SLOTS * WIDTH)", "pass"], "[uninitialised]"),
    ("16.3", ["-LR * sums[t]", "-sums[t]"], "wrong factor"),
    ("16.3", [_LAUNCH, f"{_LAUNCH}; {_FETCH}"], "already updated"),
    ("16.3", _by_threads("table[at] -= LR * grads[e]"), "[race]"),
    ("16.3", _by_threads("simt.volatile(table)[at] -= LR * grads[e]"), "with several clicks"),
]

RIGHT = [
    ("16.1", _WITHOUT_UNIQUE, None),
    ("16.1", ["ops.unique(rows)", "ops.unique(rows, cores=4)", '"aicore"', '"aicpu"'], None),
    ("16.2", _A_THREAD_FOR_EACH_USER, None),
    (
        "16.2",
        ["if mask[entry]:", "if True:", "total += table", "total += mask[entry] * table"],
        None,
    ),
    ("16.3", _by_threads("simt.atomic_add(table + at, -LR * grads[e])"), "silver"),
    (
        "16.3",
        ["row & (SLOTS - 1)", "row % SLOTS", "SLOTS = CLICKS = 128", "SLOTS = CLICKS = 256"],
        "gold",
    ),
]
