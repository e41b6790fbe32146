"""The rules for the bytes that a call reaches through a tensor."""

from typing import Protocol

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import element_count, element_range
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.bad_addresses import refuse_misaligned, refuse_read_only
from ascend_sim.runtime.block import Block
from ascend_sim.trace.regions import Region, Role, Span


class View(Protocol):
    """A tensor: bytes `start` up to `stop` of its region's memory, seen as `dtype`."""

    region: Region
    dtype: DataType
    start: int
    stop: int


class ViewOfGm(View, Protocol):
    address: GlobalAddress
    floor: int


def require_same_type(block: Block, op: str, *tensors: View) -> None:
    for other in (tensor for tensor in tensors if tensor.dtype is not tensors[0].dtype):
        block.reject(
            N_("{op} mixes types: {one} as {one_type} and {other} as {other_type}.", op=op),
            N_(
                "give them one type. asc.cast converts values; reinterpret_cast keeps the bits and "
                "moves nothing."
            ),
            one=tensors[0].region,
            one_type=tensors[0].dtype,
            other=other.region,
            other_type=other.dtype,
        )


def require_aligned(block: Block, op: str, tensor: View) -> None:
    if tensor.start % BLOCK_BYTES:
        block.report_fault(
            Kind.ALIGNMENT,
            N_(
                "{op} gets {region} from element {index}, which is {skew} B into a 32 B block of "
                "UB."
            ),
            N_("the kernel stops with an address-misalignment error (507015)."),
            N_(
                "start at a multiple of {multiple}. To shift data by less, use asc.gather, or load "
                "it again from an offset in GM. For one element, use get_value or set_value."
            ),
            op=op,
            region=tensor.region,
            index=(tensor.start - tensor.region.start) // tensor.dtype.size,
            skew=tensor.start % BLOCK_BYTES,
            multiple=element_count(BLOCK_BYTES // tensor.dtype.size, tensor.dtype),
        )


def require_apart(block: Block, op: str, dst: Span, src: Span, may_coincide: bool = True) -> None:
    coincide = (dst.start, dst.stop) == (src.start, src.stop)
    if dst.start < src.stop and src.start < dst.stop and not (coincide and may_coincide):
        rule = N_("Source and destination of {op} may not overlap at all.")
        if may_coincide:
            rule = N_("Source and destination of {op} may coincide exactly or not at all.")
        base = dst.region.start
        block.report_fault(
            Kind.OPERAND,
            N_(
                "the operands of {op} overlap in {region}: it writes bytes {written[0]} to "
                "{written[1]} and reads bytes {read[0]} to {read[1]}."
            ),
            N_("some elements are read after they have been overwritten, which NumPy would hide."),
            N_("write to a scratch buffer.") + rule,
            op=op,
            region=dst.region,
            written=(dst.start - base, dst.stop - base - 1),
            read=(src.start - base, src.stop - base - 1),
        )


def ub_span(block: Block, op: str, tensor: View, start: int, stop: int, slack: int = 0) -> Span:
    """Bytes of UB that `op` reaches through `tensor`, which may overrun its end by `slack`."""
    region = tensor.region
    if region.start <= start and stop <= tensor.stop + slack:
        return Span(region, start, stop)
    size, held = tensor.dtype.size, tensor.stop - region.start
    first, last = (start - region.start) // size, (stop - region.start - 1) // size
    problem = N_(
        "{op} reaches {elements} of {region} ({reached:,} B), but it holds {length} ({held:,} B).",
        op=op,
        elements=element_range(first, last),
        region=region,
        reached=stop - start,
        length=element_count(held // size, tensor.dtype),
        held=held,
    )
    if hit := [b for b in block.buffers if b is not region and b.start < stop and start < b.stop]:
        problem += N_("The rest spills into {neighbour}.", neighbour=hit[0])
    floor = block.device.run.partition.static_base if region.role is Role.STATIC else 0
    inside_ub = floor <= start and stop <= floor + block.chip.ub_bytes
    (block.report_fault if inside_ub else block.fail)(
        Kind.BOUNDS,
        problem,
        N_("nothing guards a buffer's ends, so the neighbour is silently read or overwritten."),
        _cure_for_overrun(region, first, last, size),
        [(N_("the buffer"), region.site)] if region.site else [],
    )
    return Span(region, start, stop)


def _cure_for_overrun(region: Region, first: int, last: int, size: int) -> Message:
    larger = N_("make the buffer larger, or the count or the index smaller.")
    if first < 0:
        return N_("check the arithmetic: an index or an offset cannot be negative.")
    if region.role is Role.DYNAMIC:
        return N_("ask for enough at the launch, in bytes: kernel[blocks, dyn_ub_size](...).")
    if region.role is Role.STATIC:
        return larger
    if first == last:
        return larger + N_("Remember that init_buffer takes bytes, not elements.")
    if size > 1 and region.size - BLOCK_BYTES < last + 1 <= region.size:
        return N_(
            "init_buffer takes bytes, not elements, and calls count elements, not bytes. Multiply "
            "the buffer's length by {size}, or else divide the count by {size}.",
            size=size,
        )
    return larger


def gm_span(
    block: Block,
    op: str,
    tensor: ViewOfGm,
    start: int,
    stop: int,
    writes: bool,
    padded: bool = False,
) -> Span:
    """Bytes of GM that `op` reaches through `tensor`. A `padded` copy counts them in bytes."""
    region, dtype = tensor.region, tensor.dtype
    if start % dtype.size:
        refuse_misaligned(block, region, tensor.start, dtype)
    if writes and not tensor.address.writable:
        refuse_read_only(block, op, region)
    in_array = region.start <= start and stop <= region.stop
    if in_array and tensor.floor <= start and stop <= tensor.stop:
        return Span(region, start, stop)
    low, high = (tensor.floor, tensor.stop) if in_array else (region.start, region.stop)
    first, last, length = ((at - low) // dtype.size for at in (start, stop - 1, high))
    cure = N_("check the length given to the kernel, the loop's bounds and each block's offset.")
    if first < 0:
        cure = N_("an index is added to an address, so a negative one does not count from the end.")
    elif first < length and padded:
        cure = N_("clamp the last tile to the {left} left from there.")
        cure += N_("Lengths and gaps in GM count bytes, {size} for each element.", size=dtype.size)
    elif first < length:
        cure = N_(
            "clamp the last tile to the {left} left from there, and use data_copy_pad if that is "
            "no multiple of 32 B."
        )
    (block.report_fault if in_array else block.fail)(
        Kind.BOUNDS,
        _PAST_THE_END[writes, in_array],
        N_("it silently reaches other data, or stops with an MTE address-out-of-range exception."),
        cure,
        op=op,
        elements=element_range(first, last),
        region=region,
        length=element_count(length, dtype),
        left=element_count(length - first, dtype),
    )
    return Span(region, start, stop)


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
