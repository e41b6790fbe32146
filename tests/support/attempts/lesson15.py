RANGE = "(0, math.prod(x_shape))"
BY_COLUMNS = "y[axis * ctx.input(0).num_elements() + found]"
NON_ZERO_CLASS = """
def non_zero_shape(x_shape):
    return [aicpu.Shape([-1, len(x_shape)], [(0, int(np.prod(x_shape)))])]


@aicpu.register_cpu_kernel(aicpu.Prototype("NZ", {"x": np.int32}, {"y": np.int64}, non_zero_shape))
class non_zero:
    def compute(self, ctx):
        x, y = ctx.input(0).get_data(), ctx.output(0).get_data()
        shape = ctx.input(0).get_tensor_shape().get_dim_sizes()
        hits = [at for i, at in enumerate(np.ndindex(*shape)) if x[i]]
        for k, position in enumerate(position for at in hits for position in at):
            y[k] = position
        ctx.output(0).get_tensor_shape().set_dim_sizes((len(hits), len(shape)))
        return aicpu.Status.OK
"""

COPY = "aicpu.parallel_for(ctx, len(pieces), 1, copy)"
ONE_PIECE_AT_A_TIME = """for piece in range(len(pieces)):
        aicpu.parallel_for(ctx, 1, 1, lambda first, last: copy(piece, piece + 1))"""
RECOUNTING = """
@aicpu.register_cpu_kernel(SPLIT)
def split(ctx):
    x, mask, y = ctx.input(0).get_data(), ctx.input(1).get_data(), ctx.output(0).get_data()
    n = ctx.input(0).num_elements()
    total = aicpu.count(mask, n)

    def work(start, end):
        front = aicpu.count(mask, start)
        aicpu.compress(y + front, x + start, mask + start, end - start)
        copy_false(y + total + start - front, x + start, mask + start, end - start)

    aicpu.parallel_for(ctx, n, ctx.get_attr("grain"), work)
    return aicpu.Status.OK
"""

LOCAL_LIST = """
@aicpu.register_cpu_kernel(TALLY)
def tally(ctx):
    kinds, totals = ctx.input(0).get_data(), ctx.output(0).get_data()
    for kind in range(KINDS):
        totals[kind] = 0

    def work(start, end):
        mine = [0] * KINDS
        for i in range(start, end):
            mine[kinds[i]] += 1
        for kind in range(KINDS):
            aicpu.fetch_add(totals + kind, mine[kind])

    aicpu.parallel_for(ctx, ctx.input(0).num_elements(), 2000, work)
    return aicpu.Status.OK
"""

FLAT_LIST = """
@aicpu.register_cpu_kernel(TALLY)
def tally(ctx):
    kinds, totals = ctx.input(0).get_data(), ctx.output(0).get_data()
    pieces = aicpu.shards(ctx.input(0).num_elements(), 2000)
    counts = [0] * (8 * len(pieces))

    def work(first, last):
        for piece in range(first, last):
            for i in range(*pieces[piece]):
                counts[8 * piece + kinds[i]] += 1

    aicpu.parallel_for(ctx, len(pieces), 1, work)
    for kind in range(KINDS):
        totals[kind] = sum(counts[kind::8])
    return aicpu.Status.OK
"""

HEAD = """
@aicpu.register_cpu_kernel(UNIQUE_CONSECUTIVE)
def unique_consecutive(ctx):
    if len(ctx.input(0).get_tensor_shape().get_dim_sizes()) != 1:
        return aicpu.Status.PARAM_INVALID
    x, n = ctx.input(0).get_data(), ctx.input(0).num_elements()
    values, counts = ctx.output(0).get_data(), ctx.output(1).get_data()
    pieces = aicpu.shards(n, ctx.get_attr("grain"))
    places = aicpu.vector(asc.int64, len(pieces) + 1)
"""
TAIL = """
    ctx.output(0).get_tensor_shape().set_dim_sizes([runs])
    ctx.output(1).get_tensor_shape().set_dim_sizes([runs])
    return aicpu.Status.OK
"""
ONE_LOOP = f"""{HEAD}
    runs = 0
    for i in range(n):
        if i == 0 or x[i] != x[i - 1]:
            values[runs], counts[runs] = x[i], 0
            runs += 1
        counts[runs - 1] += 1
{TAIL}"""
TWO_PASSES = f"""{HEAD}
    def count(first, last):
        for piece in range(first, last):
            found = 0
            for i in range(*pieces[piece]):
                if i == 0 or x[i] != x[i - 1]:
                    found += 1
            places[piece + 1] = found

    def write(first, last):
        for piece in range(first, last):
            place = places[piece]
            for i in range(*pieces[piece]):
                if i == 0 or x[i] != x[i - 1]:
                    end = i + 1
                    while end < n and x[end] == x[i]:
                        end += 1
                    values[place], counts[place] = x[i], end - i
                    place += 1

    aicpu.parallel_for(ctx, len(pieces), 1, count)
    for piece in range(len(pieces)):
        places[piece + 1] += places[piece]
    aicpu.parallel_for(ctx, len(pieces), 1, write)
    runs = places[len(pieces)]
{TAIL}"""
WITH_A_MASK = f"""{HEAD}
    heads, starts = aicpu.vector(asc.uint8, n), aicpu.vector(asc.int32, n + 1)

    def mark(first, last):
        for piece in range(first, last):
            start, end = pieces[piece]
            for i in range(start, end):
                heads[i] = i == 0 or x[i] != x[i - 1]
            places[piece + 1] = aicpu.count(heads + start, end - start)

    def write(first, last):
        for piece in range(first, last):
            (start, end), place = pieces[piece], places[piece]
            aicpu.compress(values + place, x + start, heads + start, end - start)
            for i in range(start, end):
                if heads[i]:
                    starts[place] = i
                    place += 1

    aicpu.parallel_for(ctx, len(pieces), 1, mark)
    for piece in range(len(pieces)):
        places[piece + 1] += places[piece]
    aicpu.parallel_for(ctx, len(pieces), 1, write)
    runs = places[len(pieces)]
    starts[runs] = n
    for run in range(runs):
        counts[run] = starts[run + 1] - starts[run]
{TAIL}"""
ONE_PASS = f"""{HEAD}
    def pack(first, last):
        for piece in range(first, last):
            (start, end), found = pieces[piece], 0
            while start < end:
                value, stop = x[start], start + 1
                while stop < end and x[stop] == value:
                    stop += 1
                place = pieces[piece][0] + found
                values[place], counts[place] = value, stop - start
                start, found = stop, found + 1
            places[piece] = found

    aicpu.parallel_for(ctx, len(pieces), 1, pack)
    runs = 0
    for piece, (start, _) in enumerate(pieces):
        joins = int(start > 0 and x[start] == x[start - 1])
        if joins:
            counts[runs - 1] += counts[start]
        aicpu.copy(values + runs, values + start + joins, places[piece] - joins)
        aicpu.copy(counts + runs, counts + start + joins, places[piece] - joins)
        runs += places[piece] - joins
{TAIL}"""
BEGINS = "i == 0 or value != previous"
NEXT_START = "next((later[0] for later in starts[piece + 1 :] if later), n)"
WRITE = "aicpu.parallel_for(ctx, len(pieces), 1, write)"
BY_ARRIVAL = [
    "mine, place = starts[piece], places[piece]",
    "mine = starts[piece]; place = aicpu.fetch_add(places, len(mine))",
]

WRONG = [
    ("15.1", [RANGE, "(0, 9 * math.prod(x_shape))"], "could say more"),
    ("15.1", ["[(0, math", "[(1, math"], "must be [1 to 2, 2]"),
    ("15.1", ["[found, len(shape)]", "[found]"], "is given the shape [1]"),
    ("15.1", [RANGE, "(0, 20 if len(x_shape) == 2 else 999)"], "could say more"),
    ("15.1", ["x[i] != 0", "x[i] > 0"], "expected shape (3, 2)"),
    ("15.1", ["y[found * len(shape) + axis]", BY_COLUMNS], "nothing has written"),
    ("15.2", ["+ start - before[piece]", "+ before[piece]"], "[race]"),
    ("15.2", ["len(pieces), 1, copy", "len(pieces), 99, copy"], "written by shards"),
    ("15.2", [COPY, ONE_PIECE_AT_A_TIME], "more than one core"),
    ("15.2", ["before[piece + 1] += before[piece]", "pass"], "y[2] is 12; expected 11"),
    ("15.3", ["2000)", "20_000)"], "modelled cycles"),
    ("15.3", LOCAL_LIST.replace("2000", "20_000"), "modelled cycles"),
    ("15.3", LOCAL_LIST.replace("[0] * KINDS", "dict.fromkeys(range(4), 0)"), "index of a list"),
    ("15.3", FLAT_LIST.replace("8 * piece +", "piece +"), "update the same part of `counts`"),
    ("15.3", ["counts + APART * piece", "counts"], "[race]"),
    (
        "15.3",
        LOCAL_LIST.replace(
            "aicpu.fetch_add(totals + kind, mine[kind])", "totals[kind] += mine[kind]"
        ),
        "[race]",
    ),
    ("15.4", [BEGINS, "i == start or value != previous"], "is found twice"),
    ("15.4", [NEXT_START, "pieces[piece][1]"], "in the following pieces"),
    ("15.4", ONE_LOOP, "The stage with one loop is done"),
    ("15.4", BY_ARRIVAL, "from the counts of the pieces before it"),
    (
        "15.4",
        [NEXT_START, "(sum(starts[piece + 1 : piece + 2], []) or [n])[0]"],
        "in the following pieces",
    ),
    ("15.4", [BEGINS, "value != previous", "else None", "else 0"], "a run is missing"),
    ("15.4", [BEGINS, "value != previous", "else None", "else -1"], "a run is missing"),
    ("15.4", [BEGINS, "i == 0 or value > previous"], "a run is missing"),
    ("15.4", [BEGINS, "i == 0 or x[i] != x[i + 1]"], "[bounds]"),
    ("15.4", [WRITE, "write(0, len(pieces))"], "must write 90%"),
    ("15.4", ['ctx.get_attr("grain")', "3000"], "longer than `grain`"),
    ("15.4", ["for output in range(2)", "for output in range(1)"], "still unknown"),
    ("15.4", ["[places[len(pieces)]]", "[n]"], "nothing has written"),
    ("15.4", ["[(0, math.prod", "[(0, 2 * math.prod"], "could say more"),
    ("15.4", ["[(0, math.prod(x_shape))]", "[(0, 36_000)]"], "could say more"),
    ("15.4", ["[(0, math", "[(1, math"], "infer_shape gives `values` the range (1, 0)"),
    ("15.4", ["(x_shape, grain)", "(x_shape)"], "Give it the parameters (x_shape, grain)"),
    ("15.4", ["math.prod(x_shape)", "x_shape[0]"], "Your shape inference raised IndexError"),
    ("15.4", ["[np.int32, np.int64]", "None"], "wrong for an x of int16"),
    ("15.4", ["[np.int32, np.int64]", "np.int64"], "wrong for an x of int32"),
    ("15.4", ['"values": "x"', '"values": np.int64'], "expected int32"),
    ("15.4", ['attrs={"grain": 3000}', "attrs={}"], "an attribute `grain`"),
    ("15.4", [") != 1:", ") > 2:"], "PARAM_INVALID"),
    ("15.4", ["Status.PARAM_INVALID", "Status.INNER_ERROR"], "PARAM_INVALID"),
    (
        "15.4",
        ["@aicpu.register_cpu_kernel(UNIQUE_CONSECUTIVE)\n", ""],
        "Declare an aicpu.Prototype",
    ),
    ("15.4", ["value = x[i]", "value = int(x[i])"], "plain number"),
]

RIGHT = [
    ("15.1", NON_ZERO_CLASS, None),
    (
        "15.1",
        ["y[found * len(shape) + axis]", "(y + found * len(shape))[axis]", "x[i] != 0", "x[i]"],
        None,
    ),
    ("15.2", RECOUNTING, None),
    ("15.2", ['ctx.get_attr("grain")', 'max(ctx.get_attr("grain"), 2001)'], None),
    ("15.3", LOCAL_LIST, "gold"),
    ("15.3", FLAT_LIST, "gold"),
    ("15.3", LOCAL_LIST.replace("[0] * KINDS", "np.zeros(KINDS, np.int64)"), "gold"),
    ("15.3", LOCAL_LIST.replace("[0] * KINDS", "aicpu.vector(asc.int64, KINDS)"), "gold"),
    ("15.4", TWO_PASSES, "bronze"),
    ("15.4", WITH_A_MASK, "bronze"),
    ("15.4", ONE_PASS, "gold"),
    ("15.4", ["value != previous", "x[i] != x[i - 1]"], "silver"),
    (
        "15.4",
        ["[(0, math.prod(x_shape))]", "[(min(math.prod(x_shape), 1), math.prod(x_shape))]"],
        "gold",
    ),
]
