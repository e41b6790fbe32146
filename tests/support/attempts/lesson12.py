WRONG = [
    ("12.1", ["range(capacity)", "range(capacity - 1)"], "expected"),
    ("12.1", ["for _ in range(capacity)", "while True"], "Give up after"),
    ("12.1", ["(slot + 1) % capacity", "slot + 1"], "go round"),
    ("12.1", ["found in (key, EMPTY)", "found == key"], "Stop at an empty slot"),
    ("12.2", ["in (EMPTY, key)", "== EMPTY"], "the key 5 has 2 slots"),
    (
        "12.2",
        ["simt.atomic_add(counts + slot, 1)", "simt.volatile(counts)[slot] += 1"],
        "count is 1",
    ),
    ("12.3", ["found = simt.atomic_cas", "simt.atomic_cas"], "is not in the table"),
    ("12.3", ["simt.volatile(table)[slot]", "table[slot]"], "volatile"),
    (
        "12.4",
        [
            "while left >= cost and not paid:",
            "if simt.atomic_add(budget, -cost) >= cost:\n            paid = 1\n"
            "        else:\n            simt.atomic_add(budget, cost)\n        while False:",
        ],
        "is refused, yet",
    ),
    ("12.4", ["while left >= cost and not paid", "if left >= cost"], "is refused, yet"),
]

RIGHT = []
