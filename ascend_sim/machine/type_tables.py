"""Which element types each operation accepts on each chip, as Huawei's API reference lists them."""

TypeTable = dict[str, frozenset[str]]

_INT8 = "int8 uint8"
_INT16 = "int16 uint16"
_INT32 = "int32 uint32"
_INT64 = "int64 uint64"
_FLOATS = "float16 float32"
_SIGNED = f"int16 int32 {_FLOATS}"
_LANES = f"{_INT16} {_INT32} {_FLOATS}"
_INTEGERS = f"{_INT8} {_INT16} {_INT32} {_INT64}"
_ALL = f"{_INTEGERS} {_FLOATS}"
_ATOMIC_COPIES = f"int8 {_SIGNED}"


def _table(rows: dict[str, str]) -> TypeTable:
    return {op: frozenset(types.split()) for ops, types in rows.items() for op in ops.split()}


def _casts(both_ways: str, one_way: str) -> frozenset[tuple[str, str]]:
    def pairs(text: str) -> list[tuple[str, str]]:
        return [(pair.partition(">")[0], pair.partition(">")[2]) for pair in text.split()]

    return frozenset(pairs(both_ways) + [(b, a) for a, b in pairs(both_ways)] + pairs(one_way))


A2_TYPES = _table(
    {
        "add sub mul min max adds muls mins maxs create_vec_index": _SIGNED,
        "div abs exp ln sqrt rsqrt select compare reduce_sum reduce_min reduce_max": _FLOATS,
        "compare_eq": f"int32 {_FLOATS}",
        "bitwise_and bitwise_or bitwise_not xor": _INT16,
        "shift_left shift_right": f"{_INT16} {_INT32}",
        "duplicate gather gather_mask": _LANES,
        "atomic_copy": _ATOMIC_COPIES,
    }
)

A950_TYPES = _table(
    {
        "add sub min max bitwise_not duplicate compare compare_eq select gather scatter": _ALL,
        "gather_mask": f"{_INT8} {_LANES}",
        "mul div reduce_min reduce_max": f"{_LANES} {_INT64}",
        "adds mins maxs": f"{_SIGNED} {_INT8} {_INT64}",
        "muls": f"{_SIGNED} {_INT64}",
        "abs create_vec_index": f"{_SIGNED} int8 int64",
        "exp ln sqrt rsqrt": _FLOATS,
        "bitwise_and bitwise_or bitwise_xor shift_left shift_right": _INTEGERS,
        "ands": f"{_INT16} {_INT64}",
        "xor": _INT16,
        "reduce_sum": f"{_FLOATS} {_INT64}",
        "atomic_copy": _ATOMIC_COPIES,
        "atomic_add": f"{_INT32} {_INT64} float32",
        "atomic_cas": "uint32 uint64",
        "simt_gm_atomic": f"{_INT32} {_INT64} float32",
        "simt_ub_atomic": f"{_INT32} float32",
    }
)

A2_CASTS = _casts(
    both_ways="int64>int32 int64>float32 int32>float32 int16>float16 int16>float32 "
    "float16>float32 int8>float16 uint8>float16",
    one_way="float16>int32 int32>int16 float32>float32",
)

A950_CASTS = A2_CASTS | _casts(
    both_ways="uint16>uint32 int64>float64",
    one_way="int16>int32 int16>uint32 int8>int16 int8>int32 uint8>uint16 uint8>uint32 "
    "int32>uint8 int32>uint16",
)
