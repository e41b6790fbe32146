"""Cycles of each vector call on each chip: for each repeat of 256 B, and extra ones to start.

A key is an operation, or "operation:type" with a type's name or "int". The most exact key holds.
A repeat that no key names takes one cycle. `docs/fidelity.md` gives the sources.
"""

from collections.abc import Mapping
from types import MappingProxyType

Cycles = Mapping[str, float]

_TWO_SOURCES = (
    "add sub mul min max add_relu axpy bitwise_and bitwise_or bitwise_xor xor"  # not prose
)
_ROUTINES = "reduce_sum reduce_min reduce_max"
_WHOLE = "whole_reduce_sum whole_reduce_min whole_reduce_max"
_BY_BLOCK = "block_reduce_sum block_reduce_min block_reduce_max"


def _table(rows: dict[str, float]) -> Cycles:
    return MappingProxyType({key: cycles for keys, cycles in rows.items() for key in keys.split()})


def _of(dtype: str, ops: str) -> str:
    return " ".join(f"{op}:{dtype}" for op in ops.split())


A950_REPEAT = _table(  # not prose
    {
        # The tensor API loads each source into a register, at one register per cycle.
        f"{_TWO_SOURCES} compare select": 2,
        _of("int", "adds muls abs create_vec_index cast"): 2,
        "gather scatter": 2,
        "gather_mask": 5,
        "exp ln sqrt div reciprocal": 4,
        _of("float16", "exp ln sqrt div reciprocal"): 8,
        "rsqrt": 8,  # a square root and a division
        "rsqrt:float16": 16,
        "div:int": 36,
        "sort32 mrg_sort": 16,  # guess: as on the A2
        # The chip's factor for 64 bits applies to these too.
        _of("int64", "shift_left shift_right"): 1.5,
        "cast:int64": 1,
    }
)
A950_EXTRA_START = _table({_ROUTINES: 110, f"{_WHOLE} {_BY_BLOCK}": 19, "gather_mask": 15})

A2_REPEAT = _table(  # not prose
    {
        "exp ln sqrt div gather_mask": 2,
        _of("float16", "exp ln sqrt div"): 4,
        f"{_ROUTINES} {_WHOLE}": 7,
        _of("float16", _BY_BLOCK): 7,
        "xor": 7,  # a routine of four instructions
        "gather": 12,
        "gather:float16 gather:bfloat16 gather:int16": 24,
        "sort32 mrg_sort": 16,
        "cast:int64": 0.5,  # one cycle, with the chip's factor for 64 bits
    }
)
A2_EXTRA_START = _table(  # not prose
    {
        "exp ln sqrt div": 7,
        "whole_reduce_sum block_reduce_sum pair_reduce_sum": 12,
        f"{_ROUTINES} select": 24,
        "xor": 66,
    }
)
