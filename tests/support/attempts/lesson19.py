DOWN = "ShiftDown(low, low, start, n);"
UP = "ShiftLeft(Unsigned(high), Unsigned(high), 32 - start, n);"
JOIN = "Add(result, low, high, n);"
SCALAR_FIELD = """for (uint32_t i = 0; i < n; i++) {
    result.SetValue(i, low.GetValue(i) + high.GetValue(i));
}"""
SUBTRACT, SIGN = "Adds(result, id, -limit, count);", "ShiftRight(result, result, 31, count);"
NEGATE, KEEP = "Muls(result, result, -1, count);", "Mul(result, result, id, count);"
IN_FLOATS = """Floats f = result.ReinterpretCast<float>();
    Cast(f, id, RoundMode::CAST_RINT, count);
    Adds(f, f, -static_cast<float>(limit), count);"""
SCALAR_KNOWN = """for (uint32_t i = 0; i < count; i++) {
    result.SetValue(i, id.GetValue(i) < limit ? id.GetValue(i) : 0);
}"""
FILL, LAST_MERGE = "Duplicate(padded, -1e30f, MOST);", "Merge(a, b, 128);"
LISTS = "(src, src[2 * length], src[4 * length], src[6 * length])"
LIBRARY = "Sort<float, true>(a, padded, Unsigned(index), b, 16);"
PAD, END = (
    "Duplicate(scores, 16777216.0f, size);",
    "starts.SetValue(kept, static_cast<int32_t>(n));",
)
FIRST_HEAD, LENGTHS = "Duplicate(flags, 1, 1);", "Sub(lengths, lengths, starts, kept);"
SCALAR_LENGTHS = """for (uint32_t i = 0; i < kept; i++) {
    lengths.SetValue(i, starts.GetValue(i + 1) - starts.GetValue(i));
}"""

ONLY_THE_ROUNDS_THAT_ARE_NEEDED = """%%ascendc
#include "course/helpers.h"
using namespace course;

__global__ __vector__ void best_first(GM_ADDR scores, GM_ADDR order, uint32_t n) {
    uint32_t size = n <= 32 ? 32 : n <= 128 ? 128 : 512;
    TPipe pipe;
    InQueue inq;
    OutQueue outq;
    pipe.InitBuffer(inq, 1, 2048), pipe.InitBuffer(outq, 1, 2048);
    Floats from = Scratch<float>(pipe, 1024), to = Scratch<float>(pipe, 1024);
    Floats x = Load(inq, GmTensor<float>(scores), n);
    Ints index = outq.AllocTensor<int32_t>();
    Duplicate(to, -1e9f, size);  // a tie goes to the real score, which comes first
    Muls(to, x, 1.0f, n);
    inq.FreeTensor(x);
    CreateVecIndex(index, 0, size);
    Sort32(from, to, Unsigned(index), size / 32);
    for (uint16_t k = 32; k < size; k *= 4) {
        uint16_t lengths[] = {k, k, k, k};
        MrgSortSrcList<float> lists(from, from[2 * k], from[4 * k], from[6 * k]);
        MrgSort(to, lists, MrgSort4Info(lengths, false, 15, size / k / 4));
        Floats swap = from;
        from = to, to = swap;
    }
    TakeWords(index, from, HIGH, n);
    Store(outq, GmTensor<int32_t>(order), index, n);
}"""

WRONG = [
    ("19.1", [DOWN, "ShiftRight(low, low, int32_t(start), n);"], "a shift to the right is signed"),
    ("19.1", ["32 - start, n", "31 - start, n"], "distance of both shifts"),
    ("19.1", [UP, "ShiftLeft(high, high, int32_t(32 - start), n);"], "may keep the sign bit"),
    ("19.1", [JOIN, "Or(result, low, high, n);"], "Or on the A2 takes"),
    ("19.1", [UP, "Duplicate(high, 0, n);"], "the lowest of the HIGH word"),
    ("19.1", [JOIN, SCALAR_FIELD], "with vector calls"),
    ("19.1", ["low, start, n", "low, 8u, n", "32 - start", "24u"], "start = 1,"),
    ("19.2", [SUBTRACT, IN_FLOATS], "A float32 cannot hold them"),
    ("19.2", ["-limit, count", "-limit - 1, count"], "equals `limit` is unknown too"),
    ("19.2", ["TILE = 8192", "TILE = 14336"], "[ub-overflow]"),
    ("19.2", [NEGATE, ""], "the signs are wrong"),
    ("19.2", [KEEP, SCALAR_KNOWN], "with vector calls"),
    ("19.3", ["-1e30f", "0.0f"], "lower than every real one"),
    ("19.3", [LAST_MERGE, "a = b;"], "another round of MrgSort"),
    ("19.3", [LAST_MERGE, LIBRARY], "310B"),
    ("19.3", [FILL, ""], "Fill them with a low score"),
    ("19.3", [FILL, "Duplicate(padded[n], -1e30f, MOST - n);"], "Fill the whole tensor first"),
    ("19.3", [LISTS, "(src[6 * length], src[4 * length], src[2 * length], src)"], "equal scores"),
    ("19.3", [LISTS, "(src, src[length], src[2 * length], src[3 * length])"], "two floats"),
    ("19.3", [FILL, "for (uint32_t i = n; i < MOST; i++) padded.SetValue(i, -1e30f);"], "16 times"),
    ("19.4", ["true, n,", "true, size,"], "Is the padding counted as a run?"),
    ("19.4", [END, "starts.SetValue(kept, int32_t(size));"], "only the last count is wrong"),
    ("19.4", [PAD, "Duplicate(scores, 0.0f, size);"], "sorts before the IDs"),
    ("19.4", [FIRST_HEAD, ""], "always a head"),
    ("19.4", ["static_cast<int32_t>(kept)", "1"], "`total` must get"),
    ("19.4", [END, ""], "the start after the last run"),
    ("19.4", ["pipe, size + 1", "pipe, size"], "n = 128,"),
    ("19.4", [LENGTHS, SCALAR_LENGTHS], "more than 16 times"),
    ("19.4", [PAD, "Duplicate(scores, 1e6f, size);"], "n = 7,"),
]

RIGHT = [
    ("19.1", [JOIN, "Or(As16(result), As16(low), As16(high), 2 * n);"], None),
    ("19.1", [UP, "Muls(high, high, int32_t(1u << (32 - start)), n);"], None),
    ("19.2", [NEGATE, "", KEEP, "And(As16(result), As16(result), As16(id), 2 * count);"], None),
    ("19.2", [SIGN, "ShiftDown(result, result, 31, count);", NEGATE, ""], None),
    ("19.2", ["TILE = 8192", "TILE = 14336", "(outq, 2,", "(outq, 1,"], None),
    ("19.3", ONLY_THE_ROUNDS_THAT_ARE_NEEDED, None),
    ("19.3", ["-1e30f", "-__builtin_inff()"], None),
    ("19.4", ["(n + 63) / 64 * 64", "2048", FIRST_HEAD, "flags.SetValue(0, 1);"], None),
    ("19.4", [PAD, "Duplicate(scores, 16777215.0f, size);"], None),
]
