"""Why the element at an address may be out of reach."""

from typing import NoReturn, Protocol

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import element_count
from ascend_sim.i18n import N_, Message
from ascend_sim.machine.dtypes import DataType
from ascend_sim.machine.memory import Allocation
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.actor import Actor
from ascend_sim.trace.accesses import LOADS, AccessKind
from ascend_sim.trace.regions import UB, Region, Role
from ascend_sim.trace.threads import SimtCall

_ONE_NUMBER = N_("an index is one number. Take one element at a time, in a loop.")
_READ_IT_FIRST = N_("that is an address, and not a value. Read an element of it first, as in p[i].")
# By the type of what was given.
_NO_INDEX = {
    "float": N_("divide with // rather than /."),
    "tuple": N_(
        "a kernel sees every array as flat, with its rows one after another. For row i and column "
        "j, use the one index i * columns + j."
    ),
    "slice": N_("take one element at a time. For the address n elements on, write p + n."),
    "function": N_("a call needs its brackets, as in simt.thread_idx()."),
    **dict.fromkeys(("list", "range", "ndarray"), _ONE_NUMBER),
    **dict.fromkeys(("GlobalAddress", "UbAddress", "Pointer"), _READ_IT_FIRST),
    **dict.fromkeys(
        ("GlobalTensor", "LocalTensor"),
        N_("t[i] is a view of a tensor, and not a value. Read an element with t.get_value(i)."),
    ),
}


class Address(Protocol):
    """A `GlobalAddress`, or a `UbAddress`, which has no allocation."""

    dtype: DataType
    region: Region
    data: memoryview
    offset: int
    writable: bool
    volatile: bool

    @property
    def allocation(self) -> Allocation | None: ...


def cure_for_index(given: object) -> Message:
    """For an index or an offset that is not a whole number."""
    return _NO_INDEX.get(type(unwrap(given)).__name__, N_("pass an integer."))


def refuse_element(
    actor: Actor, thread: int, op: AccessKind, address: Address, start: int
) -> NoReturn:
    region, dtype = address.region, address.dtype
    if not region.start <= start <= region.stop - dtype.size:
        _refuse_outside(actor, thread, op, address, start)
    if start % dtype.size:
        refuse_misaligned(actor, region, start, dtype)
    if not address.writable and op not in LOADS:
        refuse_read_only(actor, N_("thread {index}", index=thread), region)
    actor.fail(
        Kind.OPERAND,
        N_("a thread uses an address in {region} of another block or an earlier launch."),
        N_("each core has a UB of its own, and a kernel knows only the arrays that it is given."),
        N_("pass the address to vf_call as an argument, and share data between blocks through GM."),
        region=region,
    )


def refuse_misaligned(actor: Actor, region: Region, start: int, dtype: DataType) -> NoReturn:
    actor.fail(
        Kind.ALIGNMENT,
        N_("an element of type {dtype} would start at byte {byte} of {region}."),
        N_("an address must be a multiple of the element's size, or the access faults."),
        N_("reinterpret_cast first and add the offset afterwards, in elements of the new type."),
        dtype=dtype,
        start=start,
        byte=start - region.start,
        region=region,
    )


def refuse_read_only(actor: Actor, writer: object, region: Region) -> NoReturn:
    actor.fail(
        Kind.OPERAND,
        N_("{who} writes to {region}, which is a read-only array.", who=writer, region=region),
        N_("GM has no such protection; it is the host's array that must not change."),
        N_("write the results to another array, or pass a copy."),
    )


def _may_be_spare(actor: Actor, thread: int) -> bool:
    """Is the index its own? Once it has touched memory, it may as well come from the data."""
    calls = (record for record in reversed(actor.device.run.trace) if isinstance(record, SimtCall))
    logs = next(call.work.threads for call in calls if call.block == actor.block_index)
    is_first = not (thread or actor.block_index)
    return not (is_first or any(log.accesses for log in logs if log.index == thread))


def _refuse_outside(
    actor: Actor, thread: int, op: AccessKind, address: Address, start: int
) -> NoReturn:
    region, dtype = address.region, address.dtype
    problem = N_("thread {thread} writes element {index} of {region}, which holds {length}.")
    if op in LOADS:
        problem = N_("thread {thread} reads element {index} of {region}, which holds {length}.")
    on_chip = N_("it silently reaches other data, or faults.")
    if region.memory == UB:
        on_chip = N_("it faults (error 341), or reaches a neighbouring array silently.")
    cure = N_("test the index before the access. If the index is right, make the array longer.")
    if start < region.start:
        cure = N_(
            "an index is added to an address, so a negative one does not count from the end. With "
            "a signed type, % of a negative number is negative too."
        )
    elif region.role is Role.DYNAMIC and start < actor.device.run.chip.ub_bytes:
        cure = N_("ask for enough at the launch, in bytes: kernel[blocks, dyn_ub_size](...).")
    elif _may_be_spare(actor, thread):
        cure = N_("guard the access with `if i < n`: there are often more threads than elements.")
    elif region.memory == UB:
        cure += N_("If it holds one tile of a larger array, subtract the tile's first index.")
    actor.fail(
        Kind.BOUNDS,
        problem,
        on_chip,
        cure,
        thread=thread,
        index=(start - region.start) // dtype.size,
        region=region,
        length=element_count(region.size // dtype.size, dtype),
        start=start,
    )
