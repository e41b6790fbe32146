FIND_WITH_A_HELPER = """
def search(table, capacity, key):
    slot, probes = key % capacity, 1
    while table[slot] != EMPTY and table[slot] != key and probes < capacity:
        slot, probes = 0 if slot == capacity - 1 else slot + 1, probes + 1
    return slot if table[slot] == key else NO_SLOT


@asc.simt_vf
def find(keys, table, slots, n, capacity):
    for i in my_elements(n):
        slots[i] = search(table, capacity, keys[i])
"""
SIXTEEN_PROBES = ["range(capacity)", "range(min(capacity, 16))"]
ONE_THREAD = ["my_elements(n)", "range(0 if simt.thread_idx() or asc.get_block_idx() else n)"]
CAS_TEST = "if simt.atomic_cas(table + slot, EMPTY, key) in (EMPTY, key):"
WINNER_STORES_ONE = [
    CAS_TEST,
    """old = simt.atomic_cas(table + slot, EMPTY, key)
            if old == EMPTY:
                simt.volatile(counts)[slot] = 1
                break
            if old == key:""",
]
READ_AGAIN = [
    CAS_TEST,
    "simt.atomic_cas(table + slot, EMPTY, key)\n            if simt.volatile(table)[slot] == key:",
]
LOOP = "while left >= cost and not paid:"
SUBTRACT_AND_PUT_BACK = [
    LOOP,
    "if simt.atomic_add(budget, -cost) >= cost:\n            paid = 1\n"
    "        else:\n            simt.atomic_add(budget, cost)\n        while False:",
]
CHECK_THEN_SUBTRACT = [
    LOOP,
    "if left >= cost:\n            paid = 1; simt.atomic_add(budget, -cost)\n        while False:",
]
SPEND_WITH_A_HELPER = """
def pay(budget, cost):
    while True:
        left = simt.volatile(budget)[0]
        if left < cost:
            return 0
        if simt.atomic_cas(budget, left, left - cost) == left:
            return 1


@asc.simt_vf
def spend(ads, costs, budgets, shown, n):
    for i in my_elements(n):
        shown[i] = pay(budgets + ads[i], costs[i])
"""


def with_tries(count):
    return SPEND_WITH_A_HELPER.replace("while True:", f"for _ in range({count}):").replace(
        "return 1\n", "return 1\n    return 0\n"
    )


WRONG = [
    ("12.1", SIXTEEN_PROBES, "stops too early"),
    ("12.1", ["found in (key, EMPTY)", "found == EMPTY"], "also when you find the key"),
    ("12.1", ["for _ in range(capacity)", "while True"], "Stop after `capacity` probes"),
    ("12.1", ["range(capacity)", "range(capacity - 1)"], "stops too early"),
    ("12.1", ["(slot + 1) % capacity", "slot + 1"], "continue at slot 0"),
    ("12.1", ["found in (key, EMPTY)", "found == key"], "Stop at an empty slot"),
    ("12.1", ["if found == key:", "if found in (key, EMPTY):"], "must get NO_SLOT"),
    ("12.1", ["found in (key, EMPTY)", "found == key or found <= 0"], "stops too early"),
    ("12.2", ["in (EMPTY, key)", "== EMPTY"], "the key 5 has 2 slots"),
    ("12.2", WINNER_STORES_ONE, "count is 1"),
    ("12.2", SIXTEEN_PROBES, "is not in the table"),
    (
        "12.2",
        ["simt.atomic_add(counts + slot, 1)", "simt.volatile(counts)[slot] += 1"],
        "count is 1",
    ),
    ("12.2", ONE_THREAD, "Share the work"),
    ("12.3", ["found = simt.atomic_cas", "simt.atomic_cas"], "is not in the table"),
    ("12.3", ["simt.volatile(table)[slot]", "table[slot]"], "volatile"),
    ("12.3", ["% capacity", "& (capacity - 1)"], "capacity = 41"),
    ("12.3", SIXTEEN_PROBES, "is not in the table"),
    (
        "12.3",
        ["found = simt.atomic_cas(table + slot, EMPTY, key)", "simt.volatile(table)[slot] = key"],
        "is not in the table",
    ),
    ("12.4", SUBTRACT_AND_PUT_BACK, "is refused, but"),
    ("12.4", ["while left >= cost and not paid", "if left >= cost"], "is refused, but"),
    ("12.4", CHECK_THEN_SUBTRACT, "now has -1"),
    ("12.4", ["left >= cost", "left > cost"], "is refused, but"),
    ("12.4", with_tries(2), "is refused, but"),
    ("12.4", with_tries(3), "is refused, but"),
    ("12.4", with_tries(10), "is refused, but"),
    ("12.4", ONE_THREAD, "Share the work"),
]

RIGHT = [
    ("12.1", FIND_WITH_A_HELPER, None),
    ("12.1", ["table[slot]", "simt.volatile(table)[slot]"], None),
    ("12.2", READ_AGAIN, None),
    (
        "12.2",
        ["if simt.atomic_cas", "if simt.volatile(table)[slot] == key or simt.atomic_cas"],
        None,
    ),
    (
        "12.3",
        [
            "found = simt.atomic_cas(table + slot, EMPTY, key)",
            "simt.atomic_cas(table + slot, EMPTY, key); found = simt.volatile(table)[slot]",
        ],
        "gold",
    ),
    ("12.3", ["for _ in range(capacity)", "while True"], "gold"),
    ("12.4", SPEND_WITH_A_HELPER, None),
    ("12.4", ["simt.volatile(budget)[0]", "simt.atomic_add(budget, 0)"], None),
]
