"""What a kernel's printf and DumpTensor show. They leave no record, and take no time."""

import math
from collections.abc import Sequence
from typing import Any

from ascend_sim.cpp.operands import Operands
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor, require_local
from ascend_sim.lang.printing import printf, values_taken

_MOST_PLACES = 1 << 20  # of a shape, which may be junk


def print_as_c(format: str | None, *values: Any) -> None:
    """C ignores the values that its format has no code for."""
    printf(format or "", *values[: values_taken(format or "")])


def dump(
    operands: Operands,
    tensor: LocalTensor | GlobalTensor,
    label: int,
    count: int,
    shape: Sequence[int] = (),
) -> None:
    """The elements as they are in memory, junk and all, as far as the buffer or the array goes."""
    block, dtype = operands.block, tensor.dtype
    if isinstance(tensor, LocalTensor):
        require_local(block, "DumpTensor", tensor)
        memory, position, address = block.ub_bytes, "UB", tensor.start
    else:
        memory, position = tensor.address.data, "GM"
        address = tensor.address.allocation.address + tensor.start
    held = (min(tensor.region.stop, len(memory)) - tensor.start) // dtype.size
    count = max(min(count, held), 0) if tensor.start >= tensor.region.start else 0
    block.charge(count)
    starts = range(tensor.start, tensor.start + count * dtype.size, dtype.size)
    code = "%f" if dtype.is_float else "%d"
    values = [code % dtype.layout.unpack_from(memory, start) for start in starts]
    print(
        f"DumpTensor: desc={label}, addr={address:#x}, data_type={dtype.name}, "
        f"position={position}, dump_size={count}"
    )
    if not shape or not 0 < (places := math.prod(shape)) <= _MOST_PLACES:
        print(f"[{', '.join(values)}]")
        return
    block.charge(places)
    rows, separator = (values + ["-"] * places)[:places], ","
    for length in reversed(shape):
        rows = [f"[{separator.join(rows[at : at + length])}]" for at in range(0, len(rows), length)]
        separator = ",\n"
    print(*rows)
