"""The rules that operands must keep, each with the message for breaking it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ascend_sim.machine.chips import BLOCK_BYTES, CHIPS
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.scalars import converted, unwrap
from ascend_sim.runtime.actor import Actor
from ascend_sim.runtime.block import Block
from ascend_sim.trace.partition import DYNAMIC, STATIC
from ascend_sim.trace.records import Span

if TYPE_CHECKING:
    from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor

NO_COMPILE = "it does not compile."

_BITWISE_ON_16 = "reinterpret_cast the operands to asc.uint16, and scale the count to match"
_WAYS_ROUND = {
    "bitwise_and": _BITWISE_ON_16,
    "bitwise_or": _BITWISE_ON_16,
    "bitwise_not": _BITWISE_ON_16,
    "xor": _BITWISE_ON_16,
    "bitwise_xor": f"use asc.adv.xor: {_BITWISE_ON_16}",
    "ands": "fill a scratch tensor with asc.duplicate, and use asc.bitwise_and",
    "compare": "cast to float32 where that is exact, or subtract and look at the sign bit",
    "select": "reinterpret_cast to the float type of the same width",
    "scatter": "gather with the inverse offsets, or write the elements with set_value",
    "atomic_add": "add with a copy: asc.set_atomic_add, then asc.data_copy_pad",
    "atomic_cas": "reinterpret_cast the address to an unsigned type, on a chip that has CAS",
}
_NOT_WHOLE = {
    "float": "divide with // rather than /.",
    "NoneType": "an argument is missing. Copies and vector calls end with a count of elements.",
    "DataCopyExtParams": "it is data_copy_pad that takes DataCopyExtParams.",
}


def require_int(block: Actor, value: Any, name: str, low: int | None = 0) -> int:
    """An integer operand: a Python int, or a typed or NumPy integer."""
    number = value if type(value) is int else unwrap(value)
    if not isinstance(number, int):
        cure = _NOT_WHOLE.get(type(number).__name__, "pass an integer.")
        block.fail("operand", f"{name} must be a whole number, not {value!r}.", NO_COMPILE, cure)
    if low is not None and number < low:
        block.fail(
            "operand",
            f"{name} is {number}, but must be {low} or more.",
            "the field is unsigned, so a negative number would become a huge one.",
            "skip the call when there is nothing left to do.",
        )
    return number


def scalar_operand(block: Block, value: Any, dtype: DataType, op: str) -> Any:
    """A number, as the operation's element type holds it."""
    number = unwrap(value)
    if not isinstance(number, int | float):
        block.fail(
            "operand",
            f"{op} needs a number, not {value!r}.",
            NO_COMPILE,
            "read an element with get_value. Vector calls that end in s (adds, muls) and the "
            "shifts take a number; the others (add, mul) take two tensors.",
        )
    if isinstance(number, float) and not dtype.is_float and not math.isfinite(number):
        limits = np.iinfo(dtype.numpy)
        cure = f"{dtype} runs from {limits.min} to {limits.max}: use one of those."
        block.fail(
            "operand",
            f"{op} gets {number}, which {dtype} cannot hold.",
            "the value is undefined.",
            cure,
        )
    return converted(number, dtype)


def require_type(block: Block, op: str, dtype: DataType, row: str | None = None) -> None:
    """`row` names the row of the chip's type table, if that is not `op`."""
    row = row or op
    accepted = block.chip.types.get(row, frozenset())
    if dtype.name in accepted:
        return
    problem = f"the {block.chip.name} has no {op}."
    if accepted:
        problem = f"{op} on the {block.chip.name} takes {', '.join(sorted(accepted))}, not {dtype}."
    signed = dtype.name.removeprefix("u")
    if signed in accepted and row in ("add", "sub", "mul", "adds", "muls", "reduce_sum"):
        cure = f"reinterpret_cast to asc.{signed}: a sum or a product has the same bits either way"
    elif dtype.size == 8 and accepted and not any(name.endswith("64") for name in accepted):
        cure = "work on 32-bit halves, or use the scalar unit"
    else:
        cure = _WAYS_ROUND.get(row, "cast to a type that it takes")
    others = [name for name, chip in CHIPS.items() if dtype.name in chip.types.get(row, ())]
    cure += f". The {others[0]} has it." if others else "."
    on_chip = "it does not compile, or compiles and covers only a part of the elements."
    block.fail("unsupported", problem, on_chip, cure)


def require_simt(actor: Actor, op: str) -> None:
    chip = actor.device.settings.chip
    if not chip.max_threads:
        actor.fail(
            "unsupported",
            f"the {chip.name} has no {op}: its vector unit runs no threads, so it has no vector "
            "functions, no Data Cache, and none of the arrays that go with them.",
            NO_COMPILE,
            "use a TPipe's buffers with vector calls and scalar code. The 950 has it.",
        )


def require_same_type(block: Block, op: str, *tensors: LocalTensor | GlobalTensor) -> None:
    if any(tensor.dtype is not tensors[0].dtype for tensor in tensors):
        types = " and ".join(dict.fromkeys(f"{t.region} as {t.dtype}" for t in tensors))
        block.fail(
            "operand",
            f"{op} mixes types: {types}.",
            NO_COMPILE,
            "give them one type. asc.cast converts values; reinterpret_cast keeps the bits and "
            "moves nothing.",
        )


def require_aligned(block: Block, op: str, tensor: LocalTensor) -> None:
    if tensor.start % BLOCK_BYTES:
        size = tensor.dtype.size
        block.report_fault(
            "alignment",
            f"{op} gets {tensor.region} from element {(tensor.start - tensor.region.start) // size}"
            f", which is {tensor.start % BLOCK_BYTES} B into a {BLOCK_BYTES} B block of UB.",
            "the kernel stops with an address-misalignment error (507015).",
            f"start at a multiple of {BLOCK_BYTES // size} {tensor.dtype} elements. To shift data "
            "by less, use asc.gather, or load it again from an offset in GM. For one element, use "
            "get_value or set_value.",
        )


def require_apart(block: Block, op: str, dst: Span, src: Span, may_coincide: bool = True) -> None:
    coincide = (dst.start, dst.stop) == (src.start, src.stop)
    if dst.start < src.stop and src.start < dst.stop and not (coincide and may_coincide):
        base = dst.region.start
        rule = "coincide exactly or not at all" if may_coincide else "not overlap at all"
        block.report_fault(
            "operand",
            f"the operands of {op} overlap in {dst.region}: it writes bytes {dst.start - base} to "
            f"{dst.stop - base - 1} and reads bytes {src.start - base} to {src.stop - base - 1}.",
            "some elements are read after they have been overwritten, which NumPy would hide.",
            f"write to a scratch buffer. Source and destination of {op} may {rule}.",
        )


def ub_span(
    block: Block, op: str, tensor: LocalTensor, start: int, stop: int, slack: int = 0
) -> Span:
    """Bytes of UB that `op` reaches through `tensor`, which may overrun its end by `slack`."""
    region = tensor.region
    if region.start <= start and stop <= tensor.stop + slack:
        return Span(region, start, stop)
    size = tensor.dtype.size
    first, last = (start - region.start) // size, (stop - region.start - 1) // size
    problem = (
        f"{op} reaches {_elements(first, last)} of {region} ({stop - start:,} B), but it holds "
        f"{_count((tensor.stop - region.start) // size, tensor.dtype)} "
        f"({tensor.stop - region.start:,} B)."
    )
    hit = [b for b in block.buffers if b is not region and b.start < stop and start < b.stop]
    if hit:
        problem += f" The rest spills into {hit[0]}."
    cure = "make the buffer larger, or the count or the index smaller."
    if first < 0:
        cure = "check the arithmetic: an index or an offset cannot be negative."
    elif region.role == DYNAMIC:
        cure = "ask for enough at the launch, in bytes: kernel[blocks, dyn_ub_size](...)."
    elif region.role == STATIC:
        pass
    elif first == last:
        cure += " Remember that init_buffer takes bytes, not elements."
    elif size > 1 and region.size - BLOCK_BYTES < last + 1 <= region.size:
        cure = (
            f"init_buffer takes bytes, not elements, and calls count elements, not bytes. Multiply "
            f"the buffer's length by {size}, or else divide the count by {size}."
        )
    floor = block.device.partition.static_base if region.role == STATIC else 0
    inside_ub = floor <= start and stop <= floor + block.chip.ub_bytes
    (block.report_fault if inside_ub else block.fail)(
        "bounds",
        problem,
        "nothing guards a buffer's ends, so the neighbour is silently read or overwritten.",
        cure,
        [("the buffer", region.site)] if region.site else [],
    )
    return Span(region, start, stop)


def gm_span(
    block: Block, op: str, tensor: GlobalTensor, start: int, stop: int, writes: bool
) -> Span:
    """Bytes of GM that `op` reaches through `tensor`."""
    region, size = tensor.region, tensor.dtype.size
    if writes and not tensor.address.writable:
        block.fail(
            "operand",
            f"{op} writes to {region}, which is a read-only array.",
            "GM has no such protection; it is the host's array that must not change.",
            "write the results to another array, or pass a copy.",
        )
    in_array = region.start <= start and stop <= region.stop
    if in_array and tensor.floor <= start and stop <= tensor.stop:
        return Span(region, start, stop)
    low, high = (tensor.floor, tensor.stop) if in_array else (region.start, region.stop)
    first, last = (start - low) // size, (stop - low - 1) // size
    length = (high - low) // size
    limit = "set_global_buffer gave this tensor" if in_array else "the array has"
    cure = "check the length that the kernel is given, the loop's bounds and each block's offset."
    if first < 0:
        cure = "an index is added to an address, so a negative one does not count from the end."
    elif first < length:
        cure = f"clamp the last tile to the {_count(length - first, tensor.dtype)} left from there"
        if op == "data_copy_pad":
            cure += f". Lengths and gaps in GM count bytes, {size} for each element."
        else:
            cure += ", and use data_copy_pad if that is no multiple of 32 B."
    (block.report_fault if in_array else block.fail)(
        "bounds",
        f"{op} {'writes' if writes else 'reads'} {_elements(first, last)} of {region}, but "
        f"{limit} {_count(length, tensor.dtype)}.",
        "it silently reaches other data, or stops with an MTE address-out-of-range exception.",
        cure,
    )
    return Span(region, start, stop)


def round_up(size: int, multiple: int = BLOCK_BYTES) -> int:
    return -(-size // multiple) * multiple


def _count(number: int, dtype: DataType) -> str:
    return f"{number:,} {dtype} element{'' if number == 1 else 's'}"


def _elements(first: int, last: int) -> str:
    return f"element {first}" if first == last else f"elements {first} to {last}"
