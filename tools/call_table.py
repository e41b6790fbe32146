"""Write the C++ declarations of every call of the kernel language that has a common shape.

A call's shape follows from its parameters, and its C++ name from the end of its docstring's first
paragraph. `call_shapes.h` has each shape's overloads.
"""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any

import ascend_sim as asc
from ascend_sim.cpp.toolchain import INCLUDE

HEADER = INCLUDE / "ascend_sim" / "call_table.h"

_ENDING = "count repeat_times repeat_params is_set_mask mask"
_SCRATCH = "count temp_buffer is_reuse_source"
_STRIDES = "dst_rep_stride src_blk_stride src_rep_stride"
_SHAPES = {
    f"dst src {_ENDING}": "ONE_TENSOR",
    f"dst src0 src1 {_ENDING}": "TWO_TENSORS",
    f"dst src scalar {_ENDING}": "WITH_SCALAR",
    f"dst src {_SCRATCH}": "ROUTINE_OF_ONE",
    f"dst src0 src1 {_SCRATCH}": "ROUTINE_OF_TWO",
    f"dst src repeat mask {_STRIDES} is_set_mask": "REDUCE_GROUPS",
    f"dst src repeat_time mask {_STRIDES} is_set_mask": "REDUCE_GROUPS",
    f"dst src mask repeat_time {_STRIDES} order is_set_mask": "REPEAT_WINNER",
    f"dst src mask repeat_time {_STRIDES} is_set_mask reduce_type": "REDUCE_BY_TYPE",
    "dst src shared_tmp_buffer count cal_index": "TENSOR_WINNER",
    "dst src src_shape src_inner_pad temp_buffer pattern is_reuse_source": "REDUCE_BY_PATTERN",
    "dst src src_offset src_base count repeat_times dst_rep_stride mask": "BY_OFFSETS",
    "dst src dst_offset dst_base count repeat_times src_rep_stride mask": "BY_OFFSETS",
    "dtype": "ATOMIC_MODE",
    "": "NO_OPERANDS",
}
# In C++ these differ from the others of their shape, so they are written by hand.
_BY_HAND = ("axpy", "bitwise_xor", "data_sync_barrier")
_NUMBER_ON_EITHER_SIDE = ("adds", "ands", "maxs", "mins", "muls")
_CPP_NAME = re.compile(r"\(([A-Z]\w+)(?:;[^)]*)?\)\.$", re.MULTILINE)

_TEXT = """\
// Written by `python tools/call_table.py`. Do not edit.
#pragma once

#include "call_shapes.h"

namespace AscendC {{

{rows}

}}  // namespace AscendC
"""


def calls() -> Iterator[tuple[str, Callable[..., Any]]]:
    """The public functions, by the names under which `bridge.py` finds them."""
    for prefix, namespace in (("", asc), ("adv.", asc.adv)):
        for name in namespace.__all__:
            if inspect.isfunction(call := getattr(namespace, name)):
                yield prefix + name, call


def _row(name: str, call: Callable[..., Any]) -> str | None:
    signature = inspect.signature(call)
    shape = _SHAPES.get(" ".join(signature.parameters))
    if shape is None or name in _BY_HAND or signature.return_annotation is not None:
        return None
    if not (found := _CPP_NAME.search(call.__doc__ or "")):
        raise SystemExit(f"The docstring of asc.{name} must give its C++ name, as in (Add).")
    if name in _NUMBER_ON_EITHER_SIDE:
        shape = "WITH_ANY_SCALAR"
    return f'ASCEND_SIM_{shape}({found[1]}, "{name}")'


def text() -> str:
    rows = sorted(filter(None, (_row(name, call) for name, call in calls())))
    return _TEXT.format(rows="\n".join(rows))


if __name__ == "__main__":
    HEADER.write_text(text(), "utf-8", newline="\n")
