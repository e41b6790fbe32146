NO_FENCE = ["simt.threadfence()", "pass"]
ATOMIC_LOSS = [
    "running[me] = running[me] + losses[me]",
    "simt.atomic_add(running + me, losses[me])",
]

THROUGH_GM = """
@asc.simt_vf
def count_above(scores, threshold, count, n):
    for i in my_elements(n):
        if scores[i] >= simt.volatile(threshold)[0]:
            simt.atomic_add(count, 1)


@asc.jit
def count_rounds(scores, threshold, passed, n, rounds):
    threshold_gm = gm_tensor(threshold)
    for step in range(rounds):
        threshold_gm.set_value(0, threshold_gm.get_value(0) >> 1)
        asc.data_cache_clean_and_invalid(asc.CacheLine.ENTIRE_DATA_CACHE)
        asc.data_sync_barrier()
        hand_over(asc.HardEvent.S_V)
        asc.vf_call(count_above, 64, scores, threshold, passed + step, n)
        hand_over(asc.HardEvent.V_S)
"""
THROUGH_UB = """
@asc.simt_vf
def count_above(scores, limit, count, n):
    simt.atomic_add(count, sum(scores[i] >= limit[0] for i in my_elements(n)))


@asc.jit
def count_rounds(scores, threshold, passed, n, rounds):
    threshold_gm, limits = gm_tensor(threshold), asc.static_ub(asc.int32, 8)
    for step in range(rounds):
        limits[step] = threshold_gm.get_value(0) >> 1
        threshold_gm.set_value(0, limits[step])
        hand_over(asc.HardEvent.S_V)
        asc.vf_call(count_above, 32, scores, limits + step, passed + step, n)
"""
FORGET = "    asc.vf_call(forget, 1)\n"
TRAIN = "    asc.vf_call(train, 1024, weights, steps, size)\n"

LOOK = "found = simt.volatile(table)[slot]"
PUBLISH = "simt.volatile(table)[slot] = key"
TAKE_ROW = "row = simt.atomic_add(used, 1)"
CAS = "found = simt.atomic_cas(table + slot, EMPTY, LOCKED)"
VOLATILE_STORES = [
    "rows[row * DIM + column] =",
    "simt.volatile(rows)[row * DIM + column] =",
    "row_of[slot] = row",
    "simt.volatile(row_of)[slot] = row",
]
KEY_FIRST = [PUBLISH, "pass", "EMPTY, LOCKED)", "EMPTY, key)"]
TWO_LOOPS = """
def settled(table, slot):
    while (old := simt.atomic_cas(table + slot, EMPTY, LOCKED)) == LOCKED:
        pass
    return old


@asc.simt_vf
def find_or_insert(keys, table, row_of, rows, used, out, n, capacity):
    share = asc.ceildiv(n, asc.get_block_num() * simt.block_dim())
    first = share * (asc.get_block_idx() * simt.block_dim() + simt.thread_idx())
    for i in range(first, min(first + share, n)):
        key, weights = keys[i], [0] * DIM
        for probe in range(capacity):
            slot = (key + probe) % capacity
            old = settled(table, slot)
            if old == EMPTY:
                row_of[slot] = row = simt.atomic_add(used, 1)
                for column in range(DIM):
                    weights[column] = rows[row * DIM + column] = 10 * key + column
                simt.threadfence()
                simt.atomic_exch(table + slot, key)
                break
            if old == key:
                simt.dcci()
                weights = [rows[row_of[slot] * DIM + column] for column in range(DIM)]
                break
        for column in range(DIM):
            out[i * DIM + column] = weights[column]
"""

WRONG = [
    ("13.1", ["simt.volatile(running)", "running"], "reads running[1]: 136, STALE (GM has 163)"),
    ("13.1", [*ATOMIC_LOSS, *NO_FENCE], "threadfence"),
    (
        "13.1",
        [
            "simt.volatile(running)",
            "running",
            "everything = 0",
            "everything = 0; simt.dcci(running)",
        ],
        "running",
    ),
    ("13.1", NO_FENCE, "threadfence"),
    ("13.1", [*NO_FENCE, "everything = 0", "everything = 0; simt.threadfence()"], "threadfence"),
    ("13.1", ["simt.threadfence()", "simt.dcci()"], "threadfence"),
    ("13.2", ["limit >>= 1", "limit = 32"], "expected"),
    ("13.2", ["threshold_gm.get_value(0)", "64"], "expected"),
    ("13.2", THROUGH_GM.replace("simt.volatile(threshold)", "threshold"), "stale read"),
    ("13.2", THROUGH_GM.replace("hand_over(asc.HardEvent.V_S)", "pass"), "[race]"),
    ("13.2", ["threshold_gm.set_value(0, limit)", "pass"], "threshold[0] is still"),
    ("13.2", ["count_above, 64", "count_above, 1"], "Share the work"),
    ("13.2", [">= limit", "> limit"], "passed["),
    ("13.3", [FORGET, ""], "stale read"),
    ("13.3", ["simt.dcci()", "simt.threadfence()"], "stale read"),
    (
        "13.3",
        ["def forget():", "def forget(p):", "dcci()", "dcci(p)", "t, 1)", "t, 1, weights)"],
        "stale read",
    ),
    ("13.3", [TRAIN + "    asc.sync_all()\n", TRAIN], "[race]"),
    ("13.3", ["weights[rows[i]]", "simt.volatile(weights)[rows[i]]"], "modelled cycles"),
    ("13.4", ["row[column] =", "simt.volatile(row)[column] =", *NO_FENCE], "threadfence"),
    ("13.4", NO_FENCE, "threadfence"),
    ("13.4", ["simt.volatile(row)", "row"], "STALE"),
    ("13.4", ["simt.volatile(row)[column]", "10 * (slot + 1) + column"], "must read it"),
    ("13.4", ["!= READY:", "== BLANK:"], "sums["),
    ("13.4", ["simt.volatile(states)[slot] =", "states[slot] ="], "[race]"),
    ("13.5", NO_FENCE, "here: there is no simt.threadfence()"),
    ("13.5", ["simt.volatile(rows)[", "rows["], "a plain load of `rows`"),
    ("13.5", KEY_FIRST, "before its row"),
    ("13.5", ["if found != LOCKED:", "if True:"], "does not wait for it"),
    ("13.5", [TAKE_ROW, "pass", CAS, f"{TAKE_ROW}; {CAS}"], "use up two rows"),
    ("13.5", ["simt.volatile(row_of)[", "row_of["], "a plain load of `row_of`"),
    ("13.5", [LOOK, "found = table[slot]"], "a plain load of `table`"),
    ("13.5", [*VOLATILE_STORES, *NO_FENCE], "with no threadfence between"),
    ("13.5", [*VOLATILE_STORES, *KEY_FIRST], "before its row"),
    ("13.5", [PUBLISH, "pass", TAKE_ROW, f"{TAKE_ROW}; {PUBLISH}"], "before its row"),
    (
        "13.5",
        ["row_of[slot] = row", "pass", PUBLISH, f"row_of[slot] = row; {PUBLISH}"],
        "no simt.threadfence()",
    ),
    ("13.5", [PUBLISH, "table[slot] = key"], "store the key through"),
    ("13.5", [PUBLISH, "pass"], "still LOCKED"),
    (
        "13.5",
        [CAS, f"{CAS}\n            while found == LOCKED: found = table[slot]"],
        "a plain load of `table`",
    ),
    ("13.5", [CAS, "simt.volatile(table)[slot] = LOCKED"], "both lock one slot"),
    ("13.5", [CAS, "simt.atomic_cas(table + slot, EMPTY, LOCKED)"], "use up two rows"),
    (
        "13.5",
        [TAKE_ROW, "row = simt.volatile(used)[0]; simt.volatile(used)[0] = row + 1"],
        "share `used`",
    ),
    (
        "13.5",
        [TAKE_ROW, "simt.atomic_add(used, 1); row = simt.volatile(used)[0] - 1"],
        "share `used`",
    ),
    ("13.5", [TAKE_ROW, "simt.atomic_add(used, 1); row = slot"], "row"),
    (
        "13.5",
        [
            "            if found != LOCKED:",
            "            probes += found == LOCKED\n            if found != LOCKED:",
        ],
        "do not count this as a probe",
    ),
    ("13.5", ["probes < capacity", "True"], "Stop after `capacity` slots"),
    ("13.5", ["probes < capacity", "probes < capacity - 1"], "although a slot is empty"),
    ("13.5", ["probes < capacity", "probes < 8"], "although a slot is empty"),
    ("13.5", ["(slot + 1) % capacity", "slot + 1"], "comes slot 0"),
    (
        "13.5",
        ["simt.volatile(rows)[row * DIM + column] if", "10 * keys[i] + column if"],
        "of `out`",
    ),
    ("13.5", ["else 0", "else -1"], "expected [0, 0]"),
    ("13.5", ["my_elements(n)", "range(n)"], "[race]"),
]

RIGHT = [
    (
        "13.1",
        ["simt.volatile(running)", "running", "everything = 0", "everything = 0; simt.dcci()"],
        None,
    ),
    ("13.1", ATOMIC_LOSS, None),
    ("13.1", ["simt.volatile(running)[block]", "simt.atomic_add(running + block, 0)"], None),
    (
        "13.1",
        [
            "simt.volatile(running)",
            "running",
            "everything +=",
            "simt.dcci(running + block); everything +=",
        ],
        None,
    ),
    ("13.2", THROUGH_GM, None),
    ("13.2", THROUGH_UB, None),
    (
        "13.3",
        [
            FORGET,
            "",
            "def fetch(weights, rows, out, n):",
            "def fetch(weights, rows, out, n):\n"
            "    if simt.thread_idx() == 0: simt.dcci()\n"
            "    simt.syncthreads()",
        ],
        "gold",
    ),
    (
        "13.3",
        [
            "def forget():",
            "def forget(p, size):",
            "simt.dcci()",
            "simt.dcci(p + 32 * simt.thread_idx())",
            "forget, 1)",
            "forget, asc.ceildiv(size, 32), weights, size)",
        ],
        "gold",
    ),
    (
        "13.4",
        ["simt.volatile(states)[slot] = READY", "simt.atomic_exch(states + slot, READY)"],
        None,
    ),
    (
        "13.4",
        ["simt.volatile(row)[column]", "row[column]", "total = 0", "total = 0; simt.dcci(row)"],
        None,
    ),
    ("13.4", ["simt.volatile(row)[column]", "simt.atomic_add(row + column, 0)"], None),
    ("13.5", [LOOK, "found = EMPTY"], "bronze"),
    ("13.5", TWO_LOOPS, "bronze"),
    ("13.5", [LOOK, "found = EMPTY if probes else simt.volatile(table)[slot]"], "gold"),
    ("13.5", [*VOLATILE_STORES, PUBLISH, "simt.atomic_cas(table + slot, LOCKED, key)"], "gold"),
    ("13.5", ["simt.volatile(row_of)[slot]", "simt.atomic_add(row_of + slot, 0)"], "bronze"),
]
