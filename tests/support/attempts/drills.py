def _body(head, *lines):
    """A whole cell."""
    return "\n    ".join([head, *lines])


_COPY = "def copy_piece(tile, ids, first, last):"
_PART = "def add_to_part(dst, src, first, last, amount):"
_TAIL = "def load_tail(tile, ages, first, n):"
_FILL = "def fill_tile(dst, src, count, filler):"
_SHARE = "def store_share(out, tile, n, share):"
_MARK = "def mark_keys(large, changed, keys, previous, limit, n):"
_PICK = "def pick_prices(dst, on_sale, in_stock, sale, normal, n):"
_COMBINE = "def combine_masks(keep, new, popular, allowed, n):"
_TAKE = "def take_every(dst, src, offsets, step, n):"
_PARTNER = "def fetch_partner(theirs, mine, own, offsets, flip, n):"
_PACK = "def pack_chosen(dst, src, mask, n):"
_SEND = "def send_to_places(dst, src, places, offsets, n):"
_ROW = "def add_to_row(table, step, row, width):"
_REVERSE = "def reverse_ids(ids, out, n):"
_DOUBLE = "def double_part(values, first, last):"
_COSTS = "def add_costs(users, costs, totals):"
_CLAIM = "def claim_slot(wanted, owners, won):"

_T = "t = simt.thread_idx()"
_ADD = "simt.atomic_add(totals + users[t], costs[t])"
_CAS = "old = simt.atomic_cas(owners + wanted[t], -1, t)"
_TENSORS, _NUMBER = "asc.SelMode.VSEL_TENSOR_TENSOR_MODE", "asc.SelMode.VSEL_TENSOR_SCALAR_MODE"
_SCALAR = "get_value or set_value"

WRONG = [
    ("03.5", ["ids[first:]", "ids"], "the copy starts at ids[0]"),
    ("03.5", ["last - first\n    asc", "(last - first) * 8\n    asc"], "elements, not bytes"),
    (
        "03.5",
        _body(_COPY, "for i in range(first, last): tile.set_value(i - first, ids.get_value(i))"),
        _SCALAR,
    ),
    ("03.5", ["count = last - first", "count = last"], "must be last - first"),
    ("03.5", ["count = last - first", "count = 4"], "first = 0, last = 8"),
    ("03.5", ["(tile, ids[first:]", "(ids[first:], tile"], "the wrong way"),
    ("03.5", ["(tile, ids[first:]", "(tile[first:], ids[first:]"], "on `ids` alone"),
    ("03.5", ["ids[first:], count", "ids[first:last], count"], "only t[n:] exists"),
    (
        "03.5",
        [
            "asc.data_copy(tile, ids[first:], count)",
            "asc.data_copy_pad(tile, ids[first:], asc.DataCopyExtParams(1, count * 8, 0, 0, 0))",
        ],
        "never calls data_copy",
    ),
    ("03.6", ["src[first:], amount", "src, amount"], "starts at src[0]"),
    ("03.6", ["length = last - first", "length = last"], "number of elements"),
    (
        "03.6",
        _body(_PART, "for i in range(first, last): dst.set_value(i, src.get_value(i) + amount)"),
        _SCALAR,
    ),
    ("03.6", ["(dst[first:], src[first:]", "(src[first:], dst[first:]"], "first argument"),
    ("03.6", ["(dst[first:], src", "(dst, src"], "starts at dst[0]"),
    ("03.6", ["amount, length", "50, length"], "amount = -7"),
    ("03.6", _body(_PART, "pass"), "it writes nothing"),
    ("05.6", ["(n - first) * 2", "n - first"], "so 12 B"),
    ("05.6", ["(n - first) * 2", "(n - first) * 4"], "elements of 2 B"),
    ("05.6", _body(_TAIL, "asc.data_copy(tile, ages[first:], n - first)"), "[alignment]"),
    ("05.6", ["tile, ages[first:]", "tile, ages[first * 2 :]"], "A slice counts elements"),
    ("05.6", ["(n - first) * 2", "32"], "[bounds]"),
    (
        "05.6",
        _body(_TAIL, "for i in range(first, n): tile.set_value(i - first, ages.get_value(i))"),
        _SCALAR,
    ),
    (
        "05.7",
        _body(
            _FILL, "asc.adds(dst, src, 0, count)", "asc.duplicate(dst[count:], filler, 16 - count)"
        ),
        "cannot start at dst[5]",
    ),
    (
        "05.7",
        _body(_FILL, "asc.adds(dst, src, 0, count)", "asc.duplicate(dst, filler, 16)"),
        "Fill first",
    ),
    ("05.7", ["0, count)", "0, 16)"], "also reads the junk"),
    ("05.7", ["filler, 16)", "filler, 16 - count)"], "Fill all 16"),
    ("05.7", ["dst, filler, 16", "dst, -1, 16"], "filler = 99"),
    (
        "05.7",
        ["asc.duplicate(dst, filler, 16)", "for i in range(count, 16): dst.set_value(i, filler)"],
        _SCALAR,
    ),
    ("05.8", ["min(share, n - first)", "share"], "must stop at n"),
    ("05.8", ["asc.get_block_idx() * share", "0"], "shares overlap"),
    ("05.8", ["if first < n:", "if True:"], "nothing to copy"),
    ("05.8", ["if first < n:", "if first + share <= n:"], "leave a gap"),
    ("05.8", ["idx() * share", "idx() * 8"], "share = 4"),
    ("05.8", ["out[first:], tile", "out[first:], tile[first:]"], "Only `out` needs a slice"),
    ("07.5", ["asc.ceildiv(n, 32) * 32", "n"], "one whole repeat"),
    ("07.5", ["CMPMODE.GE", "CMPMODE.GT"], "GE, not GT"),
    ("07.5", ["CMPMODE.NE", "CMPMODE.EQ"], "That is NE"),
    ("07.5", ["CMPMODE.GE", "CMPMODE.LE"], "reversed"),
    ("07.5", ["CMPMODE.NE", "CMPMODE.GT"], "bit 1 of changed"),
    ("07.5", ["asc.ceildiv(n, 32) * 32", "256"], "in elements"),
    ("07.5", ["keys, limit, asc", "keys, 5, asc"], "limit = 0"),
    ("07.6", ["on_sale, sale, normal, asc", "on_sale, normal, sale, asc"], "are swapped"),
    ("07.6", ["in_stock, dst, -1", "in_stock, sale, -1"], "result of the first"),
    (
        "07.6",
        _body(_PICK, f"asc.select(dst, on_sale, sale, normal, {_TENSORS}, n)"),
        "nothing reads `in_stock`",
    ),
    (
        "07.6",
        _body(
            _PICK,
            f"asc.select(dst, in_stock, sale, -1, {_NUMBER}, n)",
            f"asc.select(dst, on_sale, sale, normal, {_TENSORS}, n)",
        ),
        "overwritten the -1",
    ),
    ("07.6", ["TENSOR_SCALAR_MODE", "TENSOR_TENSOR_MODE"], "VSEL_TENSOR_SCALAR_MODE"),
    ("07.6", ["MODE, n)", "MODE, 8)"], "n = 9"),
    ("07.7", ["n // 8", "n"], "count is n // 8"),
    ("07.7", ["bitwise_or", "bitwise_xor"], "Use bitwise_or"),
    (
        "07.7",
        _body(
            _COMBINE,
            "asc.bitwise_and(keep, popular, allowed, n // 8)",
            "asc.bitwise_or(keep, keep, new, n // 8)",
        ),
        "do the OR first",
    ),
    ("07.7", ["n // 8", "1"], "n = 16"),
    ("07.7", ["keep, keep, allowed", "keep, new, allowed"], "result of the first"),
    (
        "07.7",
        ["or(keep, new", "or(new, new", "keep, keep, allowed", "keep, new, allowed"],
        "changed its input `new`",
    ),
    (
        "07.7",
        _body(
            _COMBINE,
            "for i in range(n // 8):",
            "    either = new.get_value(i) | popular.get_value(i)",
            "    keep.set_value(i, either & allowed.get_value(i))",
        ),
        _SCALAR,
    ),
    ("07.8", ["step * 4", "step"], "has 4 B, but yours use 1"),
    ("07.8", ["step * 4", "step * 8"], "has 4 B, but yours use 8"),
    ("07.8", _body(_TAKE, "for i in range(n): dst.set_value(i, src.get_value(i * step))"), _SCALAR),
    ("07.8", ["(offsets, 0, n)", "(offsets, 1, n)"], "start at 0"),
    ("07.8", ["step * 4", "4"], "leave out `step`"),
    ("07.8", ["gather(dst, src", "gather(src, dst"], "first argument"),
    ("07.8", [".reinterpret_cast(asc.uint32)", ""], "offsets of type int32"),
    ("07.8", ["step * 4", "12"], "step = 5"),
    ("07.9", ["flip * 4", "flip"], "already in bytes"),
    ("07.9", ["bitwise_xor", "add"], "Only XOR"),
    ("07.9", ["bitwise_xor", "bitwise_or"], "Only XOR"),
    ("07.9", ["gather(theirs, mine", "gather(mine, mine"], "cannot be its source"),
    ("07.9", ["flip * 4", "8"], "flip = 1"),
    ("07.9", ["asc.gather(", "asc.scatter("], "never calls gather"),
    ("09.6", ["return asc", "asc"], "with `return`"),
    ("09.6", ["True, n", "True, 24"], "exactly n elements"),
    ("09.6", [".reinterpret_cast(asc.uint32)", ""], "uint8 pattern"),
    ("09.6", ["True, n", "False, n"], "pass True"),
    ("09.6", ["return asc", "asc", "Params())", "Params()); return n"], "returns 6; expected 3"),
    ("09.6", ["return asc", "asc", "Params())", "Params()); return dst"], "returns LocalTensor"),
    ("09.6", ["return asc", "return int(asc", "Params())", "Params()))"], "plain number"),
    ("09.7", ["places, 8, n", "places, 4, n"], "has 8 B, but yours use 4"),
    ("09.7", ["asc.scatter", "asc.gather"], "use scatter"),
    (
        "09.7",
        _body(_SEND, "asc.scatter(dst, src, places.reinterpret_cast(asc.uint32), 0, n)"),
        "Multiply by 8",
    ),
    (
        "09.7",
        ["muls(offsets", "muls(places", "offsets.re", "places.re"],
        "leave `places` unchanged",
    ),
    ("09.7", ["scatter(dst, src", "scatter(src, dst"], "first argument"),
    (
        "09.7",
        _body(_SEND, "for i in range(n): dst.set_value(places.get_value(i), src.get_value(i))"),
        _SCALAR,
    ),
    ("10.5", ["asc.set_atomic_add(asc.float32)", "pass"], "overwrites the row"),
    ("10.5", ["asc.set_atomic_none()", "pass"], "still on when the kernel ends"),
    ("10.5", ["table[row * width :], step", "table[row:], step"], "table is flat"),
    ("10.5", ["asc.set_atomic_none()", "asc.set_atomic_none"], "add the round brackets"),
    ("10.5", ["asc.float32", "asc.int32"], "atomic mode for int32"),
    ("10.5", ["step, width)", "step, 8)"], "width = 16"),
    (
        "10.5",
        _body(
            _ROW,
            "for i in range(width): asc.atomic_add(table[row * width + i :], step.get_value(i))",
        ),
        _SCALAR,
    ),
    ("11.5", ["if t < n:", "if True:"], "from n on must do nothing"),
    ("11.5", ["n - 1 - t", "n - t"], "ids[n - 1]"),
    (
        "11.5",
        _body(
            _REVERSE, "if simt.thread_idx() == 0:", "    for i in range(n): out[i] = ids[n - 1 - i]"
        ),
        "belongs to thread 1",
    ),
    ("11.5", _body(_REVERSE, "for i in range(n): out[i] = ids[n - 1 - i]"), "needs no loop"),
    ("11.5", ["thread_idx()", "thread_idx"], "thread_idx()"),
    ("11.5", ["n - 1 - t", "t"], "plain copy"),
    ("11.5", ["out[t] = ids[n - 1 - t]", "out[n - 1 - t] = ids[t]"], "belongs to thread 4"),
    ("11.6", [", simt.block_dim()", ""], "step by simt.block_dim()"),
    ("11.6", ["first + simt.thread_idx()", "first"], "start at first + simt.thread_idx()"),
    ("11.6", ["first + simt", "simt"], "start at first + simt.thread_idx()"),
    (
        "11.6",
        _body(_DOUBLE, "i = first + simt.thread_idx()", "if i < last: values[i] *= 2"),
        "Give it a loop",
    ),
    ("11.6", ["last, simt", "last + 1, simt"], "stop before `last`"),
    (
        "11.6",
        _body(_DOUBLE, "i = first + simt.thread_idx()", "while i < last: values[i] *= 2"),
        "can become false",
    ),
    ("11.6", ["simt.block_dim()", "4"], "3 threads"),
    (
        "11.6",
        _body(
            _DOUBLE,
            "each = asc.ceildiv(last - first, simt.block_dim())",
            "start = first + simt.thread_idx() * each",
            "for i in range(start, min(start + each, last)): values[i] *= 2",
        ),
        "belongs to thread 1",
    ),
    ("11.7", [_ADD, "totals[users[t]] += costs[t]"], "two steps"),
    ("11.7", ["totals + users[t]", "totals[users[t]]"], "needs an address"),
    ("11.7", ["totals + users[t]", "totals + t"], "totals + users[t]"),
    ("11.7", ["costs[t])", "1)"], "its own cost"),
    ("11.7", [_ADD, f"totals[users[t]] = {_ADD}"], "stores the sum itself"),
    ("11.7", [_ADD, "simt.volatile(totals)[users[t]] += costs[t]"], "does not pass"),
    (
        "11.7",
        _body(
            _COSTS, "if simt.thread_idx() == 0:", f"    for t in range(simt.block_dim()): {_ADD}"
        ),
        "Thread 1 adds nothing",
    ),
    ("12.5", ["old == -1", "old"], "returns the old value"),
    ("12.5", ["old == -1", "old in (-1, t)"], "only if that value is -1"),
    ("12.5", ["old == -1", "owners[wanted[t]] == t"], "Use the value that it returns"),
    ("12.5", ["old == -1", "simt.volatile(owners)[wanted[t]] == t"], "only if that value is -1"),
    ("12.5", ["-1, t)", "t, -1)"], "comes before the new one"),
    (
        "12.5",
        _body(
            _CLAIM,
            _T,
            "won[t] = 0",
            "if simt.volatile(owners)[wanted[t]] == -1:",
            f"    {_CAS}",
            "    won[t] = 1",
        ),
        "returns the old value",
    ),
    ("12.5", ["old == -1", "old == t"], "returns the old value"),
    ("12.5", ["old == -1", "old <= 0"], "returns the old value"),
    ("12.5", ["-1, t)", "-1, 1)"], "the thread's number"),
    ("12.5", ["won[t] = 1 if old == -1 else 0", "if old == -1: won[t] = 1"], "also when that is 0"),
    ("12.5", [_CAS, "old = simt.atomic_exch(owners + wanted[t], t)"], "only a CAS"),
    ("12.5", [_CAS, "old = owners[wanted[t]]\n    if old == -1: owners[wanted[t]] = t"], "[race]"),
]

_OTHER_STYLES = [
    (
        "03.5",
        _body(
            _COPY,
            "for k in range(0, last - first, 4): asc.data_copy(tile[k:], ids[first + k :], 4)",
        ),
    ),
    (
        "03.5",
        _body(f"@asc.jit\n{_COPY}", "asc.data_copy(dst=tile, src=ids[first], count=last - first)"),
    ),
    (
        "03.6",
        _body(
            _PART,
            "part, n = dst[first:], last - first",
            "asc.duplicate(part, amount, n)",
            "asc.add(part, part, src[first:], n)",
        ),
    ),
    (
        "03.6",
        _body(
            _PART,
            "for k in range(first, last, 8): asc.adds(dst[k:], src[k:], amount, min(8, last - k))",
        ),
    ),
    (
        "05.6",
        _body(
            _TAIL,
            "size = (n - first) * ages.dtype.sizeof()",
            "asc.data_copy_pad(tile, ages[first:], asc.DataCopyParams(1, size, 0, 0))",
        ),
    ),
    (
        "05.6",
        [
            "first:], length)",
            "first:], length, asc.DataCopyPadExtParams(asc.int16, True, 0, (first - n) % 16, 0))",
        ],
    ),
    ("05.7", ["asc.adds(dst, src, 0, count)", "asc.muls(dst, src, 1, count)"]),
    (
        "05.7",
        _body(
            _FILL,
            "start = count // 8 * 8",
            "asc.duplicate(dst[start:], filler, 16 - start)",
            "asc.max(dst, src, src, count)",
        ),
    ),
    (
        "05.8",
        _body(
            _SHARE,
            "first = min(asc.get_block_idx() * share, n)",
            "last = min(first + share, n)",
            "length = asc.DataCopyExtParams(1, (last - first) * 8, 0, 0, 0)",
            "asc.data_copy_pad(out[first:], tile, length)",
        ),
    ),
    (
        "05.8",
        _body(
            _SHARE,
            "first = asc.get_block_idx() * share",
            "asc.data_copy(out[first:], tile, max(0, min(share, n - first)))",
        ),
    ),
    (
        "07.5",
        _body(
            _MARK,
            "asc.compare_scalar(large, keys, limit - 1, asc.CMPMODE.GT, 32)",
            "asc.compare(changed, previous, keys, asc.CMPMODE.NE, 32)",
        ),
    ),
    (
        "07.5",
        _body(
            _MARK,
            "pipe, buffer = asc.TPipe(), asc.TBuf()",
            "pipe.init_buffer(buffer, 256)",
            "limits = buffer.get(asc.int64)",
            "asc.duplicate(limits, limit, 32)",
            "asc.compare(large, limits, keys, asc.CMPMODE.LE, 32)",
            "asc.compare(changed, keys, previous, asc.CMPMODE.NE, 32)",
        ),
    ),
    ("07.6", ["MODE, n)", "MODE, 16)"]),
    (
        "07.6",
        _body(
            _PICK,
            "asc.adds(dst, normal, 1, n)",
            "asc.adds(dst, dst, -1, n)",
            f"asc.select(dst, on_sale, sale, dst, {_TENSORS}, n)",
            f"asc.select(dst, in_stock, dst, -1, {_NUMBER}, n)",
        ),
    ),
    (
        "07.7",
        _body(
            _COMBINE,
            "asc.bitwise_or(keep, popular, new, 4)",
            "asc.bitwise_and(keep, allowed, keep, 4)",
        ),
    ),
    (
        "07.7",
        _body(
            _COMBINE,
            "k, a, b, c = (m.reinterpret_cast(asc.uint16) for m in (keep, new, popular, allowed))",
            "asc.bitwise_or(k, a, b, asc.ceildiv(n, 16))",
            "asc.bitwise_and(k, k, c, asc.ceildiv(n, 16))",
        ),
    ),
    (
        "07.8",
        [
            "asc.muls(offsets, offsets, step * 4, n)",
            "asc.muls(offsets, offsets, step, n); asc.shift_left(offsets, offsets, 2, n)",
        ],
    ),
    (
        "07.8",
        ["(offsets, 0, n)", "(offsets, 0, 16)", "step * 4, n", "step * src.dtype.sizeof(), 16"],
    ),
    (
        "07.9",
        _body(
            _PARTNER,
            "asc.create_vec_index(theirs, 0, n)",
            "asc.duplicate(offsets, flip, n)",
            "asc.bitwise_xor(offsets, offsets, theirs, n)",
            "asc.muls(offsets, offsets, 4, n)",
            "asc.gather(theirs, mine, offsets.reinterpret_cast(asc.uint32), 0, n)",
        ),
    ),
    ("07.9", ["flip * 4", "flip << 2", "offsets, offsets, own", "offsets, own, offsets"]),
    (
        "09.6",
        _body(
            _PACK,
            "bits, once = mask.reinterpret_cast(asc.uint32), asc.GatherMaskParams(1, 1, 8, 0)",
            "kept = asc.gather_mask(dst, src, bits, reduce_mode=True, mask=n, params=once)",
            "return kept.cast(asc.int32)",
        ),
    ),
    (
        "09.6",
        [
            "(dst, src, pattern",
            "(dst.reinterpret_cast(asc.uint32), src.reinterpret_cast(asc.uint32), pattern",
        ],
    ),
    ("09.7", ["asc.muls(offsets, places, 8, n)", "asc.shift_left(offsets, places, 3, n)"]),
    (
        "09.7",
        [
            "asc.muls(offsets, places, 8, n)",
            "asc.adds(offsets, places, 0, n); asc.muls(offsets, offsets, dst.dtype.sizeof(), n)",
        ],
    ),
    (
        "10.5",
        [
            "asc.data_copy(table[row * width :], step, width)",
            "length = asc.DataCopyExtParams(1, width * 4, 0, 0, 0)\n"
            "    asc.data_copy_pad(table[row * width :], step, length)",
        ],
    ),
    (
        "10.5",
        [
            "asc.data_copy(table[row * width :], step, width)",
            "for k in range(0, width, 8): asc.data_copy(table[row * width + k :], step[k:], 8)",
        ],
    ),
    ("11.5", _body(_REVERSE, _T, "if t >= n: return", "(out + t)[0] = (ids + n)[-1 - t]")),
    (
        "11.5",
        _body(
            _REVERSE,
            "for i in range(simt.thread_idx(), n, simt.block_dim()): out[i] = ids[n - i - 1]",
        ),
    ),
    (
        "11.6",
        _body(
            _DOUBLE,
            "i = first + simt.thread_idx()",
            "while i < last:",
            "    values[i] += values[i]",
            "    i += simt.block_dim()",
        ),
    ),
    (
        "11.6",
        _body(
            _DOUBLE,
            "for i in range(first, last):",
            "    if (i - first) % simt.block_dim() == simt.thread_idx(): values[i] <<= 1",
        ),
    ),
    (
        "11.7",
        _body(
            _COSTS,
            _T,
            "user, cost = users[t], costs[t]",
            "old = simt.atomic_add(user + totals, cost)",
        ),
    ),
    ("11.7", _body(_COSTS, _T, "for _ in range(costs[t]): simt.atomic_add(totals + users[t], 1)")),
    (
        "12.5",
        _body(
            _CLAIM,
            _T,
            "won[t] = 0",
            "if simt.volatile(owners)[wanted[t]] == -1:",
            f"    {_CAS}",
            "    if old == -1: won[t] = 1",
        ),
    ),
    ("12.5", ["1 if old == -1 else 0", "old < 0"]),
    ("12.5", ["1 if old == -1 else 0", "int(old == -1)"]),
]

RIGHT = [(exercise, attempt, None) for exercise, attempt in _OTHER_STYLES]
