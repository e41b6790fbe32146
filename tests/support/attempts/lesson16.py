WRONG = [
    ("16.1", ["ops.embedding_lookup(fetched, inverse)", "fetched[inverse]"], "NumPy on the host"),
    ("16.1", ["(table, rows, grads", "(table, inverse, grads"], "table["),
    ("16.1", ["ops.embedding_lookup(table, distinct)", "table[distinct]"], "picks elements"),
    ("16.1", ["ops.unique(rows)", "np.unique(rows, False, True, True)"], "uses np.unique"),
    ("16.2", ["if mask[entry]:", "if ids[entry] != 0:"], "expected"),
    ("16.3", ["in (FREE, row)", "!= FREE"], "table["),
    ("16.3", ["simt.syncthreads()", "pass"], "[race]"),
]

RIGHT = []
