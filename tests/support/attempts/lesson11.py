WRONG = [
    ("11.1", ["my_elements(n)", "range(simt.thread_idx(), n, simt.block_dim())"], "same user"),
    ("11.1", ["        scores[user] =", "            scores[user] ="], "never written"),
    ("11.2", ["simt.syncthreads()", "t < half and simt.syncthreads()"], "[deadlock]"),
    ("11.3", ["copy_rows, 2048", "copy_rows, 32"], "modelled cycles"),
    ("11.4", ["hand_over(asc.HardEvent.MTE3_V)", "pass"], "MTE3_V"),
    ("11.4", ["hand_over(asc.HardEvent.V_MTE2)", "pass"], "V_MTE2"),
]

RIGHT = []
