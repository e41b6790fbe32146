"""Which element types each operation accepts on each chip, as Huawei's API reference lists them.

A row is named as its call, and a chip that lacks a call has no row for it.
"""

TypeTable = dict[str, frozenset[str]]

_INT8 = "int8 uint8"
_INT16 = "int16 uint16"
_INT32 = "int32 uint32"
_INT64 = "int64 uint64"
_FLOATS = "float16 float32"
_SIGNED = f"int16 int32 {_FLOATS}"
_LANES = f"{_INT16} {_INT32} {_FLOATS}"
_INTEGERS = f"{_INT8} {_INT16} {_INT32} {_INT64}"
_NUMBERS = f"{_INTEGERS} {_FLOATS} bfloat16"
_ALL = f"{_NUMBERS} float64"


def _table(rows: dict[str, str]) -> TypeTable:
    return {op: frozenset(types.split()) for ops, types in rows.items() for op in ops.split()}


# What every chip has. Each chip's own table adds rows, and replaces some.
_COMMON = _table(  # not prose
    {
        "data_copy": _ALL,
        "add sub mul min max adds muls mins maxs create_vec_index": _SIGNED,
        "div abs exp ln sqrt rsqrt reciprocal leaky_relu axpy add_relu": _FLOATS,
        "relu": f"int32 {_FLOATS}",
        "bitwise_and bitwise_or bitwise_not xor": _INT16,
        "shift_left shift_right": f"{_INT16} {_INT32}",
        "duplicate copy": f"{_LANES} bfloat16",
        "compare compare_eq compare_scalar compare_scalar_eq select": _FLOATS,
        "reduce_sum reduce_min reduce_max pair_reduce_sum": _FLOATS,
        "whole_reduce_sum whole_reduce_min whole_reduce_max": _FLOATS,
        "block_reduce_sum block_reduce_min block_reduce_max": _FLOATS,
        "sort32 mrg_sort": _FLOATS,
    }
)

A310B_TYPES = _COMMON | _table(  # not prose
    {
        "data_copy_pad": f"{_INT8} {_LANES} bfloat16",
        "atomic_copy set_atomic_add": _SIGNED,
        "abs": f"int16 {_FLOATS}",
        "compare_scalar compare_scalar_eq gather_mask": _LANES,
        "gather scatter": f"{_INT8} {_LANES}",
    }
)

A2_TYPES = _COMMON | _table(  # not prose
    {
        "data_copy_pad set_pad_value": _ALL,
        "atomic_copy set_atomic_add set_atomic_min set_atomic_max": f"int8 {_SIGNED} bfloat16",
        "add_relu": f"int16 {_FLOATS}",
        "compare_eq compare_scalar_eq power": f"int32 {_FLOATS}",
        "gather gather_mask brcb": f"{_LANES} bfloat16",
        "sort concat extract sigmoid log gelu swish silu erf sum axpy_routine": _FLOATS,
        "broadcast": f"{_INT8} {_FLOATS}",
        "reduce_sum_pattern": "float32",
        "reduce_min_pattern reduce_max_pattern": _FLOATS,
    }
)

A950_TYPES = A2_TYPES | _table(  # not prose
    {
        "add sub min max duplicate copy brcb select gather scatter compare_scalar": _NUMBERS,
        "copy_by_count": _NUMBERS,
        "compare compare_eq compare_scalar_eq broadcast": _ALL,
        "bitwise_not": f"{_INTEGERS} {_FLOATS}",
        "gather_mask power": f"{_INT8} {_LANES} bfloat16",
        "mul": f"{_LANES} {_INT64} bfloat16",
        "div reduce_min reduce_max": f"{_LANES} {_INT64}",
        "adds mins maxs": f"{_SIGNED} {_INT8} {_INT64} bfloat16",
        "muls": f"{_SIGNED} {_INT64} bfloat16",
        "abs create_vec_index": f"{_SIGNED} int8 int64",
        "reciprocal": f"{_FLOATS} {_INT64}",
        "relu": f"int32 int64 {_FLOATS}",
        "axpy": f"{_FLOATS} {_INT64} bfloat16",
        "add_relu": f"int16 {_FLOATS} {_INT64}",
        "bitwise_and bitwise_or bitwise_xor shift_left shift_right": _INTEGERS,
        "ands": f"{_INT16} {_INT64}",
        "reduce_sum": f"{_INT32} {_INT64} {_FLOATS}",
        "whole_reduce_sum whole_reduce_min whole_reduce_max": _LANES,
        "reduce_min_pattern reduce_max_pattern": _NUMBERS,
        "reduce_sum_pattern atomic_add simt_gm_atomic": f"{_INT32} {_INT64} float32",
        "atomic_cas": "uint32 uint64",
        "simt_ub_atomic": f"{_INT32} float32",
        # These take 16-bit floats too, but the old value that they then return is unreliable.
        "simt_gm_atomic_add simt_gm_atomic_min simt_gm_atomic_max": (
            f"{_INT32} {_INT64} {_FLOATS} bfloat16"
        ),
        "simt_ub_atomic_add simt_ub_atomic_min simt_ub_atomic_max": f"{_INT32} {_FLOATS} bfloat16",
    }
)
