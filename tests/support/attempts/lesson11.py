LONG_SHARES = """
@asc.simt_vf
def score(weights, ids, starts, scores, n):
    share = asc.ceildiv(n, asc.get_block_num() * simt.block_dim())
    first = (asc.get_block_idx() * simt.block_dim() + simt.thread_idx()) * share
    for user in range(first, min(first + share, n)):
        scores[user] = sum(weights[ids[k]] for k in range(starts[user], starts[user + 1]))
"""

BEST_OF_BLOCK = """
@asc.simt_vf
def best_of_block(scores, best):
    leaders = asc.static_ub(asc.int32, 256)
    t, threads = simt.thread_idx(), simt.block_dim()
    leaders[t] = mine = scores[asc.get_block_idx() * threads + t]
    simt.syncthreads()
    {}
    if t == 0:
        best[asc.get_block_idx()] = leaders[0]
"""
ONE_THREAD = "if t == 0: leaders[0] = max(leaders[k] for k in range(threads))"
ATOMIC_MAX = "simt.atomic_max(leaders, mine); simt.syncthreads()"
NEIGHBOURS = """step = 1
    while step < threads:
        if t % (2 * step) == 0 and leaders[t + step] > leaders[t]:
            leaders[t] = leaders[t + step]
        simt.syncthreads()
        step *= 2"""
AFTER_EACH_ROUND = """for level in reversed(range(threads.bit_length() - 1)):
        if t < 2**level:
            mine = max(mine, leaders[t + 2**level])
            leaders[t] = mine
        simt.syncthreads()"""

WARP_FOR_A_ROW = """
@asc.simt_vf
def copy_rows(table, rows, out, n):
    warp, column = divmod(simt.thread_idx(), 32)
    warps = simt.block_dim() // 32
    for i in range(asc.get_block_idx() * warps + warp, n, asc.get_block_num() * warps):
        out[i * WIDTH + column] = table[rows[i] * WIDTH + column]


@asc.jit
def fetch_rows(table, rows, out, n):
    asc.vf_call(copy_rows, 2048, table, rows, out, n)
"""
ROWS_BY_COPIES = """
from ascend_sim.course.helpers import load_rows, my_share, read, row_queues, store_rows, tiles


@asc.jit
def fetch_rows(table, rows, out, n):
    _, inq, outq = row_queues(WIDTH)
    for start, count in tiles(*my_share(n)):
        tile = load_rows(inq, table, read(gm_tensor(rows), start, count), WIDTH)
        result = outq.alloc_tensor(asc.float32)
        asc.data_copy(result, tile, count * WIDTH)
        inq.free_tensor(tile)
        store_rows(outq, out, range(start, start + count), result, WIDTH)
"""
ONLY_MORE_THREADS = [
    "for element in my_elements(n * WIDTH):",
    "for element in (i * WIDTH + c for i in my_elements(n) for c in range(WIDTH)):",
]

ALL_AT_ONCE = """
@asc.simt_vf
def gather_all(weights, all_rows, all_weights, n):
    for i in my_elements(n):
        all_weights[i] = weights[all_rows[i]]


@asc.jit
def positive_weights(weights, rows, out, n):
    all_rows, all_weights = asc.static_ub(asc.int32, 1280), asc.static_ub(asc.float32, 1280)
    asc.data_copy(all_rows, gm_tensor(rows), n)
    hand_over(asc.HardEvent.MTE2_V)
    asc.vf_call(gather_all, TILE, weights, all_rows, all_weights, n)
    asc.maxs(all_weights, all_weights, 0, n)
    hand_over(asc.HardEvent.V_MTE3)
    asc.data_copy(gm_tensor(out), all_weights, n)
"""
WITH_QUEUES = """
from ascend_sim.course.helpers import VECIN, VECOUT, load, queue, store


@asc.jit
def positive_weights(weights, rows, out, n):
    pipe = asc.TPipe()
    inq, outq = queue(pipe, VECIN, 2, TILE * 4), queue(pipe, VECOUT, 2, TILE * 4)
    for start in range(0, n, TILE):
        tile_rows, result = load(inq, gm_tensor(rows)[start:], TILE), outq.alloc_tensor(asc.float32)
        asc.vf_call(gather_tile, TILE, weights, tile_rows, result)
        inq.free_tensor(tile_rows)
        asc.maxs(result, result, 0, TILE)
        store(outq, gm_tensor(out)[start:], result, TILE)
"""
ROWS_BY_SCALARS = [
    "asc.data_copy(tile_rows, gm_tensor(rows + start), TILE)",
    "for k in range(TILE): tile_rows[k] = gm_tensor(rows).get_value(start + k)",
    "MTE2_V",
    "S_V",
    "V_MTE2",
    "V_S",
]

WRONG = [
    ("11.1", ["my_elements(n)", "range(simt.thread_idx(), n, simt.block_dim())"], "same user"),
    ("11.1", ["        scores[user] =", "            scores[user] ="], "never written"),
    ("11.1", ["scores[user] = total", "scores[user] += total"], "starts as junk"),
    ("11.1", ["my_elements(n)", "my_elements(n)[:1]"], "never written"),
    ("11.1", ["weights[ids[k]]", "weights[k % 50]"], "scores[0] is"),
    (
        "11.1",
        ["my_elements(n)", "range(0 if simt.thread_idx() or asc.get_block_idx() else n)"],
        "Share the work",
    ),
    ("11.2", ["simt.syncthreads()", "t < half and simt.syncthreads()"], "[deadlock]"),
    ("11.2", BEST_OF_BLOCK.format(ONE_THREAD), "while the others wait"),
    ("11.2", BEST_OF_BLOCK.format(ATOMIC_MAX), "It uses atomics"),
    ("11.2", ["simt.syncthreads()", "half < threads // 2 and simt.syncthreads()"], "[race]"),
    ("11.2", ["simt.syncthreads()", "half >= 16 and simt.syncthreads()"], "[race]"),
    ("11.2", ["while half > 0", "while half > 1"], "expected 1000"),
    ("11.2", ["leaders[t + half])", "leaders[t + half], 0)"], "best[1] is 0"),
    ("11.3", ["copy_rows, 2048", "copy_rows, 32"], "modelled cycles"),
    ("11.3", ONLY_MORE_THREADS, "modelled cycles"),
    ("11.3", ROWS_BY_COPIES, "read by threads"),
    ("11.3", ["my_elements(n * WIDTH)", "my_elements(n * WIDTH)[:2]"], "never written"),
    ("11.3", ["my_elements(n * WIDTH)", "range(simt.thread_idx(), n * WIDTH, 2048)"], "[race]"),
    ("11.4", ["hand_over(asc.HardEvent.MTE3_V)", "pass"], "MTE3_V"),
    ("11.4", ["hand_over(asc.HardEvent.V_MTE2)", "pass"], "V_MTE2"),
    ("11.4", ALL_AT_ONCE, "one tile at a time"),
    ("11.4", ROWS_BY_SCALARS, "Use copies"),
    (
        "11.4",
        ["weights[tile_rows[t]]", "max(weights[tile_rows[t]], 0)", ", 0, TILE)", ", 0, 8)"],
        "A vector call",
    ),
]

RIGHT = [
    ("11.1", LONG_SHARES, None),
    (
        "11.1",
        ["total = 0", "scores[user] = 0", "total +=", "scores[user] +=", "] = total", "]"],
        None,
    ),
    ("11.2", BEST_OF_BLOCK.format(NEIGHBOURS), None),
    ("11.2", BEST_OF_BLOCK.format(AFTER_EACH_ROUND), None),
    ("11.3", WARP_FOR_A_ROW, "gold"),
    ("11.3", ["element // WIDTH", "element >> 5", "element % WIDTH", "(element & 31)"], "gold"),
    ("11.4", WITH_QUEUES, None),
    ("11.4", ["maxs(tile_weights, tile_weights, 0,", "relu(tile_weights, tile_weights,"], None),
    ("11.4", ["hand_over(asc.HardEvent.MTE3_V)", "asc.pipe_barrier(asc.PipeID.PIPE_ALL)"], None),
]
