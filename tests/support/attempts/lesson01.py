ROTATED = "(h << by) | (h >> (64 - by))"
ROTATE_BIT_BY_BIT = """
def rotate_left(keys, by):
    h = keys.view(np.uint64)
    for _ in range(by):
        h = h * 2 + h // 2**63
    return h.copy()
"""
ROTATE_EACH_KEY = """
def rotate_left(keys, by):
    one = lambda key: (key % 2**64 << by | key % 2**64 >> 64 - by) % 2**64
    return np.vectorize(one, otypes=[np.uint64])(keys.astype(object))
"""
SPLITMIX_IN_A_LOOP = """
def splitmix_bucket(keys, buckets, seed):
    h = keys.view(np.uint64) ^ np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        h = np.bitwise_xor(h, np.right_shift(h, shift)) * np.uint64(factor)
    return np.int32(h - h // buckets * buckets)
"""
BUCKET = "(h % buckets)"
COLLIDED_BY_EXTREMES = """
def collided(ids, rows):
    lowest, highest = np.full(2**20, 2**63 - 1), np.full(2**20, -(2**63))
    np.minimum.at(lowest, rows, ids)
    np.maximum.at(highest, rows, ids)
    return lowest[rows] != highest[rows]
"""
COLLIDED_BY_PAIRS = """
def collided(ids, rows):
    pairs = np.unique(np.stack([ids, rows]), axis=1)
    used, counts = np.unique(pairs[1], return_counts=True)
    return np.isin(rows, used[counts > 1])
"""
COLLIDED_WITH_THE_LAST = """
def collided(ids, rows):
    last = np.zeros(2**20, np.int64)
    last[rows] = ids
    return last[rows] != ids
"""
UNMIX_IN_A_LOOP = """
def unmix(hashes, seed):
    for factor in (C2, C1):
        hashes = (hashes ^ hashes >> 33) * np.uint64(pow(factor, 2**63 - 1, 2**64))
    return (hashes ^ hashes >> 33 ^ seed).astype(np.int64)
"""

WRONG = [
    ("01.1", [ROTATED, "h << by"], "must come back at the bottom"),
    ("01.1", [ROTATED, "(keys << by | keys >> 64 - by).view(np.uint64)"], "only negative keys"),
    ("01.1", ["64 - by", "63 - by"], "add up to 64"),
    ("01.1", [ROTATED, "(h << by) + (h >> (64 - by) % 64)"], "by = 0"),
    ("01.1", ROTATE_EACH_KEY, "one at a time"),
    ("01.2", [BUCKET, "(h & buckets - 1)"], "one bug is left"),
    ("01.2", ["h ^= seed", "h += seed"], "result["),
    ("01.2", ["keys.astype", "np.abs(keys).astype"], "negative key"),
    ("01.2", ["h ^= seed", "h ^= seed % 2**32"], "result["),
    ("01.2", [BUCKET, "(h.view(np.int64) % buckets)"], "while the hash is still"),
    ("01.2", [BUCKET, "(h.astype(np.uint32) % buckets)"], "while the hash is still"),
    ("01.3", ["rows[first]", "rows"], "colliding with itself"),
    ("01.3", COLLIDED_WITH_THE_LAST, "every occurrence"),
    ("01.3", ["> 1", "== 2"], "every occurrence"),
    ("01.3", ["np.unique(ids,", "np.unique(ids.astype(np.int32),"], "result["),
    ("01.3", ["np.unique(ids,", "np.unique(np.abs(ids),"], "result["),
    ("01.3", ["rows[first]", "rows[first] % 2**16", "[rows]", "[rows % 2**16]"], "result["),
    ("01.4", ["h ^= seed", "pass"], "seed is still in the result"),
    ("01.4", ["pow(C2,", "pow(c1,", "pow(C1,", "pow(C2,", "c1", "C1"], "wrong order"),
    ("01.4", ["hashes.copy()", "hashes"], "changed `hashes`"),
    ("01.4", ["h.view(np.int64)", "h"], "expected int64"),
    ("01.4", ["h ^= h >> 33\n    h ^= seed", "h ^= seed"], "result["),
]

RIGHT = [
    ("01.1", ROTATE_BIT_BY_BIT, None),
    ("01.1", ["64 - by", "(64 - by) & 63"], None),
    ("01.2", SPLITMIX_IN_A_LOOP, None),
    ("01.2", [BUCKET, "(h % buckets if buckets & buckets - 1 else h & buckets - 1)"], None),
    ("01.3", COLLIDED_BY_EXTREMES, None),
    ("01.3", COLLIDED_BY_PAIRS, None),
    ("01.4", UNMIX_IN_A_LOOP, None),
    ("01.4", ["h ^= seed", "pass", "h.view(np.int64)", "np.int64(h ^ np.uint64(seed))"], None),
]
