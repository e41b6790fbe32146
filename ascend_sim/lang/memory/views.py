"""The rules for the bytes that a call reaches through a tensor."""

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.memory.overruns import (
    Advice,
    View,
    ViewOfGm,
    ViewOfUb,
    report_in_gm,
    report_in_ub,
)
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.runtime.bad_addresses import refuse_misaligned, refuse_read_only
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.overwritten import PartSpan
from ascend_sim.trace.regions import Role, Span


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
            _cure_for_misalignment(op, tensor),
            op=op,
            region=tensor.region,
            index=(tensor.start - tensor.region.start) // tensor.dtype.size,
            start=tensor.start,
            skew=tensor.start % BLOCK_BYTES,
            multiple=element_count(BLOCK_BYTES // tensor.dtype.size, tensor.dtype),
        )


def _cure_for_misalignment(op: str, tensor: View) -> Message:
    region = tensor.region
    if region.start % BLOCK_BYTES:
        if region.role is Role.STATIC:
            return N_("declare the array with align=32.")
        return N_("place the tensor at a multiple of 32: its address counts bytes.")
    if tensor.start % tensor.dtype.size:
        return N_("start at a multiple of 32 B. The offset of get_with_offset counts bytes.")
    cure = N_("start at a multiple of {multiple}.")
    if op in ("gather", "scatter"):
        return cure
    return cure + N_(
        "To shift data by less, use asc.gather, or load it again from an offset in GM. For one "
        "element, use get_value or set_value."
    )


def require_apart(block: Block, op: str, dst: Span, src: Span, may_coincide: bool = True) -> None:
    coincide = (dst.start, dst.stop) == (src.start, src.stop)
    if dst.start < src.stop and src.start < dst.stop and not (coincide and may_coincide):
        rule = N_("Source and destination of {op} may not overlap at all.")
        if may_coincide:
            rule = N_("Source and destination of {op} must be identical or separate.")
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


def ub_span(
    block: Block,
    op: str,
    tensor: ViewOfUb,
    start: int,
    stop: int,
    slack: int = 0,
    advice: Advice | None = None,
) -> Span:
    """Bytes of UB that `op` reaches through `tensor`, which may overrun its end by `slack`."""
    if start < tensor.region.start or stop > tensor.stop + slack:
        report_in_ub(block, op, tensor, start, stop, advice)
    if tensor.part:
        return PartSpan(tensor.region, start, stop, tensor.part)
    return Span(tensor.region, start, stop)


def gm_span(
    block: Block,
    op: str,
    tensor: ViewOfGm,
    start: int,
    stop: int,
    writes: bool,
    advice: Advice | None = None,
) -> Span:
    """Bytes of GM that `op` reaches through `tensor`, as far as the array goes."""
    region, dtype = tensor.region, tensor.dtype
    if start % dtype.size:
        refuse_misaligned(block, region, tensor.start, dtype)
    if writes and not tensor.address.writable:
        refuse_read_only(block, op, region)
    in_array = region.start <= start and stop <= region.stop
    if in_array and tensor.floor <= start and stop <= tensor.stop:
        return Span(region, start, stop)
    if max(region.start, tensor.floor) <= start and stop <= _end_of_padding(tensor):
        return Span(region, start, stop)
    report_in_gm(block, op, tensor, start, stop, writes, advice)
    return Span(region, start, min(stop, region.stop))


def _end_of_padding(tensor: ViewOfGm) -> int:
    """Only a tensor that goes to the end of a padded allocation has any. For others it is 0."""
    allocation = tensor.address.allocation
    end = len(allocation.data)
    has_padding = min(tensor.stop, tensor.region.stop) == end - allocation.padding
    return end if has_padding else 0
