BARRIER = "asc.pipe_barrier(asc.PipeID.PIPE_ALL)"
KEEPS_THE_BARRIER = ["outq.free_tensor(result)", f"outq.free_tensor(result); {BARRIER}"]
ONE_BUFFER = [", 2, tile", ", 1, tile"]
NO_OUTPUT_QUEUE = ["outq.enque(result)", "pass", "result = outq.deque(asc.int32)"]

COUNTS_DOWN = """
def largest_tile(ub_bytes, queued, scratch, buffers):
    sizes = queued * buffers + scratch
    tile = ub_bytes // sum(sizes)
    while any(tile * size % 32 for size in sizes):
        tile -= 1
    return tile
"""
BACKWARDS_WITH_HELPERS = """
@asc.jit
def field_of(keys, out, n, tile):
    from ascend_sim.course.helpers import VECIN, VECOUT, load, queue, store

    pipe = asc.TPipe()
    inq, outq = queue(pipe, VECIN, 2, tile * 8), queue(pipe, VECOUT, 1, tile * 4)
    for start in reversed(range(0, n, tile)):
        h = load(inq, gm_tensor(keys, n)[start:], tile)
        result = outq.alloc_tensor(asc.int32)
        asc.shift_right(h, h, 48, tile)
        asc.ands(h, h, 0xFFFF, tile)
        asc.cast(result, h, asc.RoundMode.CAST_NONE, tile)
        inq.free_tensor(h)
        store(outq, gm_tensor(out, n)[start:], result, tile)
"""
GUARDED_FLAGS = """
@asc.jit
def add_offset(rows, out, n, tile, offset):
    pipe, both, event = asc.TPipe(), asc.TBuf(asc.TPosition.VECCALC), asc.HardEvent
    pipe.init_buffer(both, 2 * tile * 4)
    for i, start in enumerate(range(0, n, tile)):
        x = both.get(asc.int32)[i % 2 * tile :]
        if i >= 2:
            asc.wait_flag(event.MTE3_MTE2, i % 2)
        asc.data_copy(x, gm_tensor(rows, n)[start:], tile)
        asc.set_flag(event.MTE2_V, i % 2)
        asc.wait_flag(event.MTE2_V, i % 2)
        asc.adds(x, x, offset, tile)
        asc.set_flag(event.V_MTE3, i % 2)
        asc.wait_flag(event.V_MTE3, i % 2)
        asc.data_copy(gm_tensor(out, n)[start:], x, tile)
        if start + 2 * tile < n:
            asc.set_flag(event.MTE3_MTE2, i % 2)
"""

WRONG = [
    ("04.1", ["min(queued + scratch)", "max(queued + scratch)"], "expected"),
    ("04.1", ["return ub_bytes //", "return largest_tile_spec or ub_bytes //"], "_spec"),
    ("04.1", ["min(queued + scratch)", "min(queued)"], "expected"),
    ("04.1", ["32 // min(queued + scratch)", "32"], "expected"),
    ("04.1", ["return ub_bytes //", "return (ub_bytes - 1) //"], "expected"),
    (
        "04.1",
        ["buffers * sum(queued) + sum(scratch)", "buffers * sum(queued + scratch)"],
        "expected",
    ),
    ("04.1", ["// step * step", "// step * step or step"], "expected"),
    ("04.2", ["keys_gm[i * tile :]", "keys_gm[i:]"], "the first tile is right"),
    ("04.2", ["(inq, 2,", "(inq, 1,"], "second buffer"),
    ("04.2", [*NO_OUTPUT_QUEUE, BARRIER], "second buffer"),
    ("04.2", ["out_gm[i * tile :]", "out_gm"], "[start:]"),
    ("04.2", [*NO_OUTPUT_QUEUE, "pass"], "[race]"),
    (
        "04.2",
        ["inq.free_tensor(h)", "pass", "48, tile)", "48, tile); inq.free_tensor(h)"],
        "free_tensor",
    ),
    (
        "04.2",
        [
            *KEEPS_THE_BARRIER,
            "    for i in",
            "    spare = asc.TBuf(asc.TPosition.VECCALC)\n"
            "    pipe.init_buffer(spare, 4096)\n"
            "    asc.duplicate(spare.get(asc.int32), 0, 1024)\n    for i in",
        ],
        "second buffer",
    ),
    ("04.3", [*KEEPS_THE_BARRIER, *ONE_BUFFER], "one tile at a time"),
    ("04.3", [*KEEPS_THE_BARRIER, "tile = 4096", "tile = 2048"], "one tile at a time"),
    ("04.3", ["tile = 4096", "tile = 8192"], "[ub-overflow]"),
    ("04.3", [*KEEPS_THE_BARRIER, *ONE_BUFFER, "tile = 4096", "tile = 8192"], "one tile at a time"),
    ("04.3", ["tile = 4096", "tile = 128"], "takes too long"),
    ("04.3", ["tile = 4096", "tile = 5120"], "[bounds]"),
    ("04.4", ["event.MTE3_MTE2", "event.V_MTE2"], "[race]"),
    ("04.4", ["k = i % 2", "k = 0"], "second buffer"),
    ("04.4", ["asc.wait_flag(event.MTE3_MTE2, k)  # leave no flag set", "pass"], "[flag]"),
    ("04.4", ["offset, tile)", f"offset, tile); {BARRIER}"], "pipe_barrier"),
]

RIGHT = [
    ("04.1", COUNTS_DOWN, None),
    ("04.1", ["min(queued + scratch)", "np.gcd.reduce(queued + scratch)"], None),
    ("04.2", BACKWARDS_WITH_HELPERS, None),
    (
        "04.2",
        [
            *NO_OUTPUT_QUEUE,
            "asc.set_flag(asc.HardEvent.V_MTE3, 0); asc.wait_flag(asc.HardEvent.V_MTE3, 0)",
        ],
        None,
    ),
    ("04.3", ONE_BUFFER, "bronze"),
    ("04.3", [*ONE_BUFFER, "tile = 4096", "tile = 8192"], "bronze"),
    ("04.3", ["tile = 4096", "tile = 1024"], "bronze"),
    ("04.3", ["(outq, 2,", "(outq, 1,"], "silver"),
    ("04.3", ["asc.add(h, h,", "asc.pipe_barrier(asc.PipeID.PIPE_V); asc.add(h, h,"], "gold"),
    ("04.4", GUARDED_FLAGS, None),
    ("04.4", ["(event.MTE2_V, k)", "(event.MTE2_V, k + 2)"], None),
]
