"""Tensors: typed views of UB and of GM. They hold an address and a length, never the data."""

from dataclasses import dataclass
from random import Random
from typing import Any, NoReturn, Self, TypeVar

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.frontend.python.error_hints import WRAP_ADDRESS
from ascend_sim.i18n import N_, Message, Np_, tr
from ascend_sim.lang.enums import CacheMode, TPosition, require_enum
from ascend_sim.lang.memory.placement import placed_part, placed_region, unplaced_region
from ascend_sim.lang.memory.views import gm_span, ub_span
from ascend_sim.lang.operands import require_int, scalar_operand, warn_of_unlisted
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.machine.wrapping import WrappedInt
from ascend_sim.runtime import scalar_unit
from ascend_sim.runtime.actor import Actor, current_actor
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.names import Rewording
from ascend_sim.trace.regions import Region, Role, Span
from ascend_sim.trace.sites import Site

_AnyTensor = TypeVar("_AnyTensor", bound="_Tensor")

_NUMBER_FORMS = {
    **{op: f"{op}s" for op in ("add", "mul", "min", "max")},
    "bitwise_and": "ands",
    "compare": "compare_scalar",
    "select": "SelMode.VSEL_TENSOR_SCALAR_MODE",
}


@dataclass(eq=False, slots=True)
class Lease:
    """A tensor's right to its buffer, shared with its views."""

    block: Block
    ended_at: Site | None = None


class _Unset:
    """Stands for the address and the type of a GlobalTensor that points nowhere yet."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        current_block().fail(
            Kind.OPERAND,
            N_("a GlobalTensor is used before it has been pointed at an array."),
            N_("it holds a null address, and the access faults."),
            N_("call its set_global_buffer(address, size) first."),
        )


_UNSET: Any = _Unset()


class _Tensor:
    """What the two kinds share: `t[n:]` is a view from element n on, and there are no operators."""

    __slots__ = ()
    __array_ufunc__ = None
    region: Region
    dtype: DataType
    start: int
    stop: int

    def get_size(self) -> int:
        """The number of elements."""
        return self._length()

    def reinterpret_cast(self, dtype: Any) -> Self:
        """The same bytes, seen as another type (ReinterpretCast). It moves and costs nothing."""
        current_block()
        return self._view(as_dtype(dtype), self.start)

    def __getitem__(self, index: Any) -> Self:
        block = current_block()
        if type(index) is slice:
            if index.stop is not None or index.step is not None:
                block.fail(
                    Kind.OPERAND,
                    N_("a tensor is sliced with an end or a step."),
                    N_("only t[n:] exists, a view from element n on."),
                    N_("write t[n:], and give the length to the call as its count."),
                )
            index = 0 if index.start is None else index.start
        if type(index) is not int:
            return self._view(self.dtype, self._byte(block, index, "offset"))
        return self._view(self.dtype, self.start + index * self.dtype.size)

    def _view(self, dtype: DataType, start: int) -> Self:
        raise NotImplementedError

    def _length(self) -> int:
        return max(self.stop - self.start, 0) // self.dtype.size

    def _byte(self, block: Block, index: Any, name: str) -> int:
        """Where an element starts."""
        at = self.start + require_int(block, index, name, None) * self.dtype.size
        if type(at) is WrappedInt:
            block.takes_wrapped_address(at, self._extent(), self.dtype)
        return at

    def _extent(self) -> Span:
        return Span(self.region, self.region.start, self.stop)

    def __eq__(self, other: object) -> bool:
        # Or `if t[i] == 0` would be false for every element, in silence.
        if isinstance(unwrap(other), int | float):
            self._not_a_value()
        return self is other

    __hash__ = object.__hash__

    def _not_a_value(self, *_: object, **__: object) -> NoReturn:
        if type(actor := current_actor()) is not Block:
            cure = N_("a thread takes one element at a time, as in p[i].")
            actor.reject(N_("an address in UB is used as a number or a NumPy array."), cure)
        actor.reject(
            N_(
                "a tensor is used as a number or a NumPy array. It is only an address, and so is "
                "t[i]."
            ),
            N_(
                "for one element use t.get_value(i) and t.set_value(i, v); for many, a vector call "
                "such as asc.muls(dst, src, 3, count)."
            ),
        )

    __setitem__ = __iter__ = __index__ = __lt__ = __gt__ = __le__ = __ge__ = _not_a_value
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = _not_a_value
    __and__ = __or__ = __xor__ = __lshift__ = __rshift__ = _not_a_value
    __bool__ = _not_a_value
    __len__ = __neg__ = __invert__ = __abs__ = __pow__ = __matmul__ = _not_a_value
    __radd__ = __rsub__ = __rmul__ = __rand__ = __ror__ = __rxor__ = __array__ = _not_a_value


class LocalTensor(_Tensor):
    """A view of UB. Tensors usually come from a `TQue` or a `TBuf`.

    `LocalTensor(dtype, pos, addr, tile_size)` places one by hand: `tile_size` elements from byte
    `addr`. Nothing then keeps it apart from other buffers, and nothing synchronises it.
    `LocalTensor(dtype)` is empty, until a queue of depth 0 points it at a buffer.
    """

    __slots__ = ("dtype", "key", "lease", "part", "region", "start", "stop")
    region: Region
    lease: Lease
    part: Region | None  # of a TBuf, if it was placed there by hand
    key: tuple[Region, DataType, int, int]

    def __init__(
        self, dtype: Any, pos: TPosition | None = None, addr: Any = None, tile_size: Any = None
    ) -> None:
        block, element = current_block(), as_dtype(dtype)
        if pos is None and addr is None and tile_size is None:
            start, stop, region = 0, 0, unplaced_region(block)
        elif pos is None or addr is None or tile_size is None:
            raise TypeError(
                tr(
                    "write LocalTensor(dtype, pos, addr, tile_size) to place a tensor by hand, or "
                    "LocalTensor(dtype) for a queue of depth 0"
                )
            )
        else:
            require_enum(TPosition, pos, "pos")
            start = require_int(block, addr, "addr")
            stop = start + require_int(block, tile_size, "tile_size") * element.size
            region = placed_region(block, start, stop)
        self.key = self.region, self.dtype, self.start, self.stop = (region, element, start, stop)
        self.lease, self.part = Lease(block), None

    @classmethod
    def over(cls, region: Region, dtype: DataType, start: int, stop: int, lease: Lease) -> Self:
        """The simulator's own way to make a view."""
        tensor = object.__new__(cls)
        tensor.region, tensor.dtype, tensor.start, tensor.stop = region, dtype, start, stop
        tensor.key, tensor.lease, tensor.part = (region, dtype, start, stop), lease, None
        return tensor

    def get_value(self, index: Any) -> Scalar:
        """Read one element, on the scalar pipe (GetValue)."""
        block = current_block()
        require_local(block, "get_value", self)
        start = self._byte(block, index, "index")
        span = ub_span(block, "get_value", self, start, start + self.dtype.size)
        return scalar_unit.load_ub(block, block.site(), span, self.dtype)

    def set_value(self, index: Any, value: Any) -> None:
        """Write one element, on the scalar pipe (SetValue). The value is converted as in C."""
        block = current_block()
        require_local(block, "set_value", self)
        start = self._byte(block, index, "index")
        span = ub_span(block, "set_value", self, start, start + self.dtype.size)
        number = scalar_operand(block, value, self.dtype, "set_value", stored=True)
        scalar_unit.store_ub(block, block.site(), span, self.dtype, number)

    def __repr__(self) -> str:
        shown = N_("LocalTensor({region}, {length} x {dtype} at {start:#x})", region=self.region)
        shown = shown.given(length=self._length(), dtype=self.dtype, start=self.start)
        return Rewording(str(shown), shown)  # a finding may keep it

    def _view(self, dtype: DataType, start: int) -> Self:
        view = self.over(self.region, dtype, start, self.stop, self.lease)
        if self.part:
            view.part, view.key = self.part, (self.part, dtype, start, self.stop)
        if type(start) is WrappedInt and isinstance(actor := who_is_running(), Actor):
            actor.takes_wrapped_address(start, self._extent(), dtype)
        return view


class GlobalTensor(_Tensor):
    """A view of GM. Make an empty one, then point it somewhere with `set_global_buffer`."""

    __slots__ = ("address", "cached", "dtype", "floor", "region", "sized", "start", "stop")
    address: GlobalAddress
    region: Region
    floor: int  # where the tensor that this is a view of starts
    sized: bool  # set_global_buffer was given a size

    def __init__(self, *mistaken: object, **also_mistaken: object) -> None:
        if mistaken or also_mistaken:
            raise TypeError(str(N_("GlobalTensor takes no arguments.") + WRAP_ADDRESS))
        self.address = self.region = self.dtype = _UNSET
        self.floor = self.start = self.stop = 0
        self.cached, self.sized = True, False

    def set_global_buffer(self, buffer: GlobalAddress = _UNSET, buffer_size: Any = None) -> None:
        """Point at `buffer_size` elements from the address `buffer` on (SetGlobalBuffer)."""
        block = current_block()
        if not isinstance(self, GlobalTensor) or buffer is _UNSET:
            raise TypeError(
                str(N_("set_global_buffer needs a tensor and an address.") + WRAP_ADDRESS)
            )
        require_address(block, buffer, "set_global_buffer")
        self.address, self.region, self.dtype = buffer, buffer.region, buffer.dtype
        self.start, self.floor, self.stop = buffer.offset, buffer.region.start, buffer.region.stop
        self.sized = buffer_size is not None
        if self.sized:
            self.floor, size = self.start, require_int(block, buffer_size, "buffer_size")
            self.stop = self.start + size * self.dtype.size

    def get_size(self) -> int:
        """The number of elements, which is known only if `set_global_buffer` was given it."""
        if self.sized or who_is_running() is None:
            return self._length()
        block = current_block()
        require_address(block, self.address, "get_size")
        block.report_fault(
            Kind.UNINITIALISED,
            N_("get_size is undefined: set_global_buffer gave this tensor of {region} no size."),
            N_(
                "an address has no length, and nothing sets the tensor's size. A debug build gives "
                "0, and the chip an arbitrary number."
            ),
            N_(
                "pass the length to the kernel, and use that, or give it to the tensor: "
                "set_global_buffer({region.name}, n)."
            ),
            region=self.region,
        )
        # Never the true size, and never more, so that a loop over it goes on to a wrong result.
        length = self._length()
        return Random(block.device.settings.seed).randrange(length) if length else 1

    def set_l2_cache_hint(self, mode: CacheMode) -> None:
        """`CACHE_MODE_DISABLE` sends this tensor's copies past L2 (SetL2CacheHint)."""
        self.cached = require_enum(CacheMode, mode, "mode") is CacheMode.CACHE_MODE_NORMAL
        if type(block := who_is_running()) is Block and "set_l2_cache_hint" in block.chip.unlisted:
            warn_of_unlisted(block, "set_l2_cache_hint", N_("leave it out: it changes no result."))

    def get_value(self, offset: Any) -> Scalar:
        """Read one element, on the scalar pipe and through its cache (GetValue)."""
        block = current_block()
        require_address(block, self.address, "get_value")
        start = self._byte(block, offset, "offset")
        span = gm_span(block, "get_value", self, start, start + self.dtype.size, False)
        return scalar_unit.load_gm(block, block.site(), span, self.dtype)

    def set_value(self, offset: Any, value: Any) -> None:
        """Write one element to the scalar cache. Its whole cache line goes to GM (SetValue)."""
        block = current_block()
        require_address(block, self.address, "set_value")
        start = self._byte(block, offset, "offset")
        span = gm_span(block, "set_value", self, start, start + self.dtype.size, True)
        number = scalar_operand(block, value, self.dtype, "set_value", stored=True)
        scalar_unit.store_gm(block, block.site(), span, self.dtype, number)

    def __repr__(self) -> str:
        if self.address is _UNSET:
            return "GlobalTensor()"
        return f"GlobalTensor({self.region}, {self._length()} x {self.dtype})"

    def _view(self, dtype: DataType, start: int) -> Self:
        view = object.__new__(type(self))
        view.address, view.region, view.cached = self.address, self.region, self.cached
        view.dtype, view.floor, view.start, view.stop = dtype, self.floor, start, self.stop
        view.sized = self.sized
        return view

    def _extent(self) -> Span:
        return Span(self.region, self.floor, self.stop)


def view_at(tensor: _AnyTensor, dtype: DataType, offset: int) -> _AnyTensor:
    """The simulator's own way to a view from `offset` bytes on."""
    return tensor._view(dtype, tensor.start + offset)


def repoint(tensor: LocalTensor, at: LocalTensor) -> None:
    """Make `tensor` another name for `at`, as an assignment through a C++ reference does."""
    for slot in LocalTensor.__slots__:
        setattr(tensor, slot, getattr(at, slot))


def as_part(tensor: LocalTensor) -> LocalTensor:
    """Tell a tensor that was placed by hand in a TBuf from the others there."""
    tensor.part = placed_part(tensor.lease.block, tensor.region, tensor.start, tensor.stop)
    tensor.key = (tensor.part or tensor.region, *tensor.key[1:])
    return tensor


def require_local(block: Block, op: str, tensor: Any) -> LocalTensor:
    """Check that an operand is a tensor in this block's UB, and still holds its buffer."""
    if not isinstance(tensor, LocalTensor):
        problem = N_("{op} needs a tensor in UB, not {given}.", op=op, given=repr(tensor))
        block.reject(problem, _cure_for_no_tensor(op, tensor))
    lease, region = tensor.lease, tensor.region
    if lease.block is not block:
        block.fail(
            Kind.OPERAND,
            N_("{op} uses {region} of another block or an earlier launch.", op=op, region=region),
            N_("each core has a UB of its own, which no other can reach."),
            N_("make the tensor inside this kernel, and share data through GM."),
        )
    if lease.ended_at is not None:
        cure = N_("move free_tensor after the last use of the tensor.")
        if region.role is Role.TBUF:
            cure = N_(
                "{call}, like a new TPipe, takes back every buffer: get a new tensor.", call="reset"
            )
        block.report_fault(
            Kind.QUEUE,
            N_("{op} uses {region} after it was freed.", op=op, region=region),
            N_("that buffer may already have been handed out again, for other data."),
            cure,
            [(Np_("what a line does", "freed"), lease.ended_at)],
        )
    return tensor


def _cure_for_no_tensor(op: str, given: object) -> Message:
    if isinstance(given, GlobalTensor | GlobalAddress):
        return N_("the vector unit sees only UB: bring the data there with asc.data_copy.")
    if isinstance(given, int | float | Scalar) and op in _NUMBER_FORMS:
        return N_(
            "for a number use asc.{form}, or fill a scratch tensor with the number: "
            "asc.duplicate(tmp, number, count).",
            form=_NUMBER_FORMS[op],
        )
    if isinstance(given, int | float | Scalar):
        return N_("fill a scratch tensor with the number: asc.duplicate(tmp, number, count).")
    if given is None:
        return N_(
            "a vector call writes into its first argument and returns None, so do not assign its "
            "result."
        )
    return N_("get a tensor from a queue (alloc_tensor, deque) or from a TBuf (get).")


def tensor_at(block: Block, address: Any, op: str) -> GlobalTensor:
    """A tensor from an address on, for the calls that take a bare address."""
    if isinstance(address, GlobalTensor):
        return address
    require_address(block, address, op)
    tensor = GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def require_address(block: Block, address: Any, op: str) -> None:
    if not isinstance(address, GlobalAddress) and address is not _UNSET:
        problem = N_("{op} needs an address in GM, but gets {given}.", given=type(address).__name__)
    elif address.allocation not in block.device.allocations:
        problem = N_("{op} gets the address {region} of an earlier launch.", region=address.region)
    else:
        return
    cure = N_("pass the NumPy array to the kernel as an argument, and use that parameter here.")
    block.fail(Kind.OPERAND, problem, N_("a kernel cannot reach the host's memory."), cure, op=op)
