POWER_OF_TWO = "buckets & (buckets - 1) == 0"
ONE_CALL = "asc.adds(dst, src, field * step, width)"
TILES_IN_TURN = "range(asc.get_block_idx() * tile, n, asc.get_block_num() * tile)"
EQUAL_SHARES = [
    "@asc.jit",
    "from ascend_sim.course.helpers import my_share\n@asc.jit",
    f"for start in {TILES_IN_TURN}:",
    "first, last = my_share(n)\n"
    "    for start in range(first, last, 2048):\n"
    "        tile = min(2048, last - start)",
]
# As release 840fc75 gave it, with its own helpers and every queue call written out.
WITH_THE_RELEASED_HELPERS = """
def two_queues(in_bytes, out_bytes):
    pipe = asc.TPipe()
    inq, outq = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inq, 2, in_bytes)
    pipe.init_buffer(outq, 2, out_bytes)
    return pipe, inq, outq


@asc.jit
def move_fields(rows, out, n, width, step):
    rows_gm, out_gm = gm_tensor(rows, n * width), gm_tensor(out, n * width)
    _, inq, outq = two_queues(width * 4, width * 4)
    one_field = asc.DataCopyExtParams(1, width * 4, 0, 0, 0)
    for field in range(n):
        src = inq.alloc_tensor(asc.int32)
        asc.data_copy_pad(src, rows_gm[field * width :], one_field)
        inq.enque(src)
        src, dst = inq.deque(asc.int32), outq.alloc_tensor(asc.int32)
        asc.adds(dst, src, field * step, width)
        outq.enque(dst)
        inq.free_tensor(src)
        dst = outq.deque(asc.int32)
        asc.data_copy_pad(out_gm[field * width :], dst, one_field)
        outq.free_tensor(dst)
"""

WRONG = [
    ("06.1", [POWER_OF_TWO, "buckets % 16 == 0"], "is not a power of two"),
    ("06.1", [POWER_OF_TWO, "True"], "buckets = 1000"),
    ("06.1", [POWER_OF_TWO, "buckets % 1024 == 0"], "is not a power of two"),
    ("06.1", [POWER_OF_TWO, "buckets > 1000 and buckets % 2 == 0"], "is not a power of two"),
    ("06.1", [POWER_OF_TWO, "n == 65536"], "is not a power of two"),
    ("06.1", [POWER_OF_TWO, "buckets == 1024"], "takes too long"),
    ("06.1", ["h, buckets - 1,", "h, buckets,"], "expected"),
    ("06.2", ["field * step, width)", "field * step, width // 64 * 64)"], "[uninitialised]"),
    ("06.2", ["field * step", "field * 1000"], "expected"),
    ("06.2", ["field * step, width)", "field * step, 2048)"], "[bounds]"),
    ("06.3", ["asc.get_block_idx() * tile, n", "0, n"], "[race]"),
    ("06.3", ["asc.get_block_num() * tile", "32 * tile"], "never written"),
    ("06.3", ["tile = 2048", "tile = 4096"], "[bounds]"),
    ("06.4", ["(128 - columns) * 4", "0"], "out[1, 0] is"),
    ("06.4", ["src, factor,", "src, 0.5,"], "expected"),
    ("06.4", ["rows, columns = 128, 96", "rows, columns = 96, 96"], "[bounds]"),
    ("06.4", ["rows, columns = 128, 96", "rows, columns = 256, 96"], "[ub-overflow]"),
]

RIGHT = [
    ("06.1", [POWER_OF_TWO, "buckets.bit_count() == 1"], "gold"),
    ("06.1", [POWER_OF_TWO, "2**31 % buckets == 0", "tile = 2048", "tile = min(n, 4096)"], "gold"),
    ("06.2", WITH_THE_RELEASED_HELPERS, "gold"),
    (
        "06.2",
        [ONE_CALL, "asc.duplicate(dst, field * step, width); asc.add(dst, dst, src, width)"],
        "gold",
    ),
    ("06.3", EQUAL_SHARES, "gold"),
    ("06.3", ["tile = 2048", "tile = 1024"], "silver"),
    ("06.4", ["rows, columns = 128, 96", "rows, columns = 64, 96"], "gold"),
    (
        "06.4",
        [
            "asc.data_copy_pad(src, table_gm[row * 128 :], rows_in)",
            "asc.data_copy(src, table_gm[row * 128 :], asc.DataCopyParams(rows, 12, 4, 0))",
        ],
        "gold",
    ),
]
