"""What to say when a call reaches outside its tensor: where, what the chip does, and the cure."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import NO_CURE, element_count, element_range
from ascend_sim.i18n import N_, Message, Np_
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block
from ascend_sim.trace.regions import Region, Role

_COPIES = ("data_copy", "data_copy_pad")
_ONE_ELEMENT = ("get_value", "set_value")

# By whether the call writes, and whether it stays inside the array.
_PAST_THE_END = {
    (False, False): N_("{op} reads {elements} of {region}, but the array has {length}."),
    (True, False): N_("{op} writes {elements} of {region}, but the array has {length}."),
    (False, True): N_(
        "{op} reads {elements} of {region}, but set_global_buffer gave this tensor {length}."
    ),
    (True, True): N_(
        "{op} writes {elements} of {region}, but set_global_buffer gave this tensor {length}."
    ),
}


class View(Protocol):
    """A tensor: bytes `start` up to `stop` of its region's memory, seen as `dtype`."""

    region: Region
    dtype: DataType
    start: int
    stop: int


class ViewOfUb(View, Protocol):
    part: Region | None


class ViewOfGm(View, Protocol):
    address: GlobalAddress
    floor: int


class Advice(NamedTuple):
    """From a caller that knows the cause better: more of the problem, and the cure."""

    story: Message
    cure: Message


def report_in_ub(
    block: Block, op: str, tensor: View, start: int, stop: int, advice: Advice | None
) -> None:
    region, size, held = tensor.region, tensor.dtype.size, tensor.stop - tensor.region.start
    first, last = (start - region.start) // size, (stop - region.start - 1) // size
    problem = N_(
        "{op} reaches {elements} of {region} ({reached:,} B), but it holds {length} ({held:,} B)."
    )
    if first >= 0 and tensor.stop < region.stop:
        problem = N_(
            "{op} reaches {elements} of {region} ({reached:,} B), but this tensor ends after the "
            "buffer's first {length} ({held:,} B)."
        )
    if hit := [b for b in block.buffers if b is not region and b.start < stop and start < b.stop]:
        outside = (b for b in hit if b.start < region.start or region.stop < b.stop)
        if (first < 0 or stop > region.stop) and (neighbour := next(outside, None)):
            problem += N_("The rest extends into {neighbour}.", neighbour=neighbour)
    if not advice or first < 0:
        advice = Advice(Message(), _cure_in_ub(block, op, tensor, first, last))
    floor = block.device.run.partition.static_base if region.role is Role.STATIC else 0
    inside_ub = floor <= start and stop <= floor + block.chip.ub_bytes
    (block.report_fault if inside_ub else block.fail)(
        Kind.BOUNDS,
        problem + advice.story,
        N_("nothing guards a buffer's ends, so the neighbour is silently read or overwritten.")
        if inside_ub
        else N_("that is outside UB, so the kernel faults or gives wrong results."),
        advice.cure,
        [(Np_("what a line does", "the buffer"), region.site)] if region.site else [],
        op=op,
        elements=element_range(first, last),
        region=region,
        reached=stop - start,
        length=element_count(held // size, tensor.dtype),
        held=held,
        start=start,
        starts_past_end=start >= tensor.stop,
    )


def _cure_in_ub(block: Block, op: str, tensor: View, first: int, last: int) -> Message:
    region, size = tensor.region, tensor.dtype.size
    needed, from_pipe = (last + 1) * size, region.role is Role.TBUF or region.role.is_queue
    larger = N_("make the buffer larger, or the count or the index smaller.")
    if first < 0:
        return N_("check the arithmetic: an index or an offset cannot be negative.")
    if region.role is Role.PLACED and not region.size:
        return N_(
            "the tensor is empty. Get one from a queue or a TBuf, or give LocalTensor a place and "
            "a size. With a queue of depth 0, pass it to alloc_tensor first."
        )
    if tensor.stop < region.stop and needed <= region.size:
        return N_(
            "ask {op} or get_with_offset for more elements, or make the count or the index "
            "smaller.",
            op="get",
        )
    if needed > block.chip.ub_bytes:
        return N_("no buffer can be that large: check the count or the index, or work in tiles.")
    if region.role is Role.DYNAMIC:
        return N_("ask for enough at the launch, in bytes: kernel[blocks, dyn_ub_size](...).")
    if not from_pipe or size == 1 or last >= region.size:  # bytes for elements do not explain it
        return larger
    if op in _ONE_ELEMENT:
        return larger + N_("Remember that init_buffer takes bytes, not elements.")
    if first == 0 and last >= region.size - BLOCK_BYTES:
        return N_(
            "init_buffer takes bytes, not elements, and calls count elements, not bytes. Multiply "
            "the buffer's length by {size}, or else divide the count by {size}.",
            size=size,
        )
    return larger


def report_in_gm(
    block: Block,
    op: str,
    tensor: ViewOfGm,
    start: int,
    stop: int,
    writes: bool,
    advice: Advice | None,
) -> None:
    """It returns if the call stays in the array, or is a copy that goes only a little past it."""
    region, dtype = tensor.region, tensor.dtype
    in_array = region.start <= start and stop <= region.stop
    low, high = (tensor.floor, tensor.stop) if in_array else (region.start, region.stop)
    first, last, length = ((at - low) // dtype.size for at in (start, stop - 1, high))
    on_chip = N_("the size is not checked, and the other elements of the array are used silently.")
    goes_on = in_array
    if not in_array:
        whole = _whole_allocation(tensor.address)
        on_chip = _beyond_the_array(op, region, whole, start, stop)
        # The chip does not stop for a copy that is rounded up, or that stays in its allocation.
        reach = max(region.stop + BLOCK_BYTES - 1, whole[1])
        goes_on = op in _COPIES and region.start <= start < region.stop and stop <= reach
    cure = _cure_in_gm(op, tensor, first, length, in_array)
    (block.report_fault if goes_on else block.fail)(
        Kind.BOUNDS,
        _PAST_THE_END[writes, in_array],
        on_chip,
        advice.cure if advice and 0 <= first < length else cure,
        op=op,
        elements=element_range(first, last),
        region=region,
        length=element_count(length, dtype),
        left=element_count(length - first, dtype),
        start=start,
        starts_past_end=first >= length,
    )


def _cure_in_gm(op: str, tensor: ViewOfGm, first: int, length: int, in_array: bool) -> Message:
    if first < 0:
        return N_("an index is added to an address, so a negative one does not count from the end.")
    if first >= length and in_array:
        return N_(
            "check the size given to set_global_buffer. Indices count from the address given to "
            "it, so an offset that is in that address must not be added again."
        )
    if first >= length:
        return N_(
            "check the length given to the kernel, the loop's bounds and each block's offset."
        )
    if op not in _COPIES:
        return N_("give the call a longer array.") if first == 0 else NO_CURE
    cure = N_(
        "limit the last tile to the {left} left from there, and use data_copy_pad if that is not "
        "a multiple of 32 B."
    )
    if op == "data_copy_pad":
        cure = N_("limit the last tile to the {left} left from there.")
        cure += N_("Lengths in GM count bytes, {size} for each element.", size=tensor.dtype.size)
    if in_array:
        cure += N_("If the copy is right, give set_global_buffer a larger size.")
    return cure


def _beyond_the_array(
    op: str, region: Region, whole: tuple[int, int], start: int, stop: int
) -> Message:
    low, high = whole
    if (low <= start and stop <= high) or (
        region.stop < high and 0 < stop - region.stop < BLOCK_BYTES
    ):
        return N_(
            "{region} is a slice of a larger array, and a slice has no padding, so its neighbour "
            "is silently read or overwritten."
        )
    if start >= low and stop <= high + (low - high) % BLOCK_BYTES and high == region.stop:
        return N_(
            "a whole device allocation is padded to 32 B, so here it touches only padding. But a "
            "slice of a larger array is not padded: given one, this kernel silently reads or "
            "overwrites its neighbour."
        )
    if op in _COPIES:
        return N_(
            "it silently reaches other data, or stops with an MTE address-out-of-range exception."
        )
    return N_("it silently reaches other data, or faults.")


def _whole_allocation(address: GlobalAddress) -> tuple[int, int]:
    """The ends of the host's array of which this may be a slice, as offsets in the allocation."""
    link: Any = address.data.obj
    owner = mapped = link
    while (link := getattr(link, "base", None)) is not None:
        owner = link if isinstance(link, np.ndarray) else owner
    origin, (low, high) = byte_bounds(mapped)[0], byte_bounds(owner)
    return low - origin, high - origin
