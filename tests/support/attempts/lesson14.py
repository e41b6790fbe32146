COPY = "    asc.data_copy(hot_rows, gm_tensor(table), HOT)\n"
REFRESH = f"{COPY}    asc.vf_call(forget, 1)"
SECOND_LOOKUP = "asc.vf_call(fetch, 64, table, hot_rows, rows, after, n)"


def second_lookup(body):
    """In place of the second call of `fetch`."""
    function = (
        f"def again(table, hot_rows, rows, before, after, n):\n    {body}\n\n\n@asc.simt_vf\n"
    )
    call = "asc.vf_call(again, 64, table, hot_rows, rows, before, after, n)"
    return ["def forget():", f"{function}def forget():", SECOND_LOOKUP, call]


COPIED_BY_THREADS = """
@asc.simt_vf
def refresh_and_fetch(table, hot_rows, rows, out, n):
    hot_rows[simt.thread_idx()] = simt.volatile(table)[simt.thread_idx()]
    simt.syncthreads()
    for i in my_elements(n):
        out[i] = hot_rows[rows[i]] if rows[i] < HOT else simt.volatile(table)[rows[i]]


@asc.jit
def decay_between(table, rows, before, after, n, size):
    hot_rows = asc.static_ub(asc.float32, HOT)
    asc.vf_call(refresh_and_fetch, HOT, table, hot_rows, rows, before, n)
    asc.sync_all()
    asc.vf_call(decay, 64, table, size)
    asc.sync_all()
    asc.vf_call(refresh_and_fetch, HOT, table, hot_rows, rows, after, n)
"""
THREE_CALLS = """
@asc.simt_vf
def clear(mine):
    mine[simt.thread_idx()] = 0


@asc.simt_vf
def count(clicks, mine, rows, n):
    for i in my_elements(n):
        if (row := rows[i]) < 1024:
            simt.atomic_add(mine + row, 1)
        else:
            simt.atomic_add(clicks + row, 1)


@asc.simt_vf
def send(clicks, mine):
    if found := mine[simt.thread_idx()]:
        simt.atomic_add(clicks + simt.thread_idx(), found)


@asc.jit
def count_clicks(clicks, rows, n):
    mine = asc.static_ub(asc.int32, 1024)
    asc.vf_call(clear, 1024, mine)
    asc.vf_call(count, 1024, clicks, mine, rows, n)
    asc.vf_call(send, 1024, clicks, mine)
"""
SEND = "simt.atomic_add(clicks + row, mine[row])"

WRONG = [
    ("14.1", ["2 * cores", "2"], "cores = 2"),
    ("14.1", ["120 * 1024", "128 * 1024"], "row_bytes"),
    ("14.1", [">= 2 * cores", "> 2 * cores"], "expected"),
    ("14.1", ["120 * 1024", "120_000"], "row_bytes"),
    ("14.1", ["120 * 1024 // row_bytes", "-(-120 * 1024 // row_bytes)"], "row_bytes"),
    ("14.1", ["counts >= 2 * cores", "np.round(counts / cores) >= 2"], "cores = 2"),
    ("14.2", ["asc.vf_call(forget, 1)", "pass"], "stale read"),
    ("14.2", [REFRESH, "    asc.vf_call(forget, 1)"], "after[0]"),
    ("14.2", second_lookup("for i in my_elements(n): after[i] = before[i] * 0.5"), "two lookups"),
    ("14.2", second_lookup("for i in my_elements(n): after[i] = table[rows[i]]"), "from UB"),
    ("14.2", ["copy runs\n    hand_over(asc.HardEvent.MTE2_V)", "copy runs"], "[race]"),
    ("14.3", ["HOT_COUNTERS = 1024", "HOT_COUNTERS = 16"], "modelled cycles"),
    ("14.3", ["mine[row] = 0", "pass"], "[uninitialised]"),
    ("14.3", [SEND, "clicks[row] = clicks[row] + mine[row]"], "[race]"),
    ("14.3", ["1)\n    simt.syncthreads()", "1)"], "[race]"),
    ("14.3", ["row < HOT_COUNTERS", "row <= HOT_COUNTERS"], "[bounds]"),
]

RIGHT = [
    (
        "14.1",
        "def hot_set_size(clicks, cores, row_bytes):\n"
        "    shares = np.unique(clicks, return_counts=True)[1] / cores\n"
        "    return np.minimum(np.count_nonzero(shares >= 2), 122_880 // row_bytes)",
        None,
    ),
    (
        "14.1",
        "def hot_set_size(clicks, cores, row_bytes):\n"
        "    ids, gap = np.sort(clicks), 2 * cores - 1\n"
        "    return np.unique(ids[gap:][ids[gap:] == ids[:-gap]])[: 122_880 // row_bytes].size",
        None,
    ),
    ("14.2", COPIED_BY_THREADS, None),
    (
        "14.2",
        [REFRESH, "    asc.muls(hot_rows, hot_rows, 0.5, HOT)\n    asc.vf_call(forget, 1)"],
        None,
    ),
    ("14.3", THREE_CALLS, "gold"),
    ("14.3", ["HOT_COUNTERS = 1024", "HOT_COUNTERS = 4096"], "gold"),
]
