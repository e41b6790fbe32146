WRONG = [
    ("14.1", ["2 * cores", "2"], "cores = 2"),
    ("14.2", ["asc.vf_call(forget, 1)", "pass"], "stale read"),
    ("14.3", ["HOT_COUNTERS = 1024", "HOT_COUNTERS = 16"], "modelled cycles"),
]

RIGHT = []
