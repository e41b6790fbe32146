WRONG = [
    ("02.1", [".cast(asc.uint64)", ""], "signed"),
    ("02.1", ["mix(mix(user) ^ item)", "mix(user ^ item)"], "expected"),
    ("02.1", ["% buckets)", "& (buckets - 1))"], "power of two"),
    ("02.2", ["if shard < 0:", "if False:"], "truncates"),
    ("02.2", ["get_value(i) %", "get_value(i).cast(asc.uint64) %"], "unsigned"),
    ("02.2", ["get_value(i) %", "get_value(i).cast(asc.int32) %"], "narrowed"),
    ("02.3", ["(h >> 10) & 1023", "(h >> 10) & 1024"], "high[0] is"),
    ("02.4", ["counts_gm.set_value(bucket, 0)", "pass"], "[uninitialised]"),
]

RIGHT = [
    ("02.3", ["h & 1023)", "h % 1024)", "(h >> 10) & 1023", "h // 1024 % 1024"], "bronze"),
    ("02.3", ["h & 1023)", "h % 1024)"], "silver"),
]
