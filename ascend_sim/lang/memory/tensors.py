"""Tensors: typed views of UB and of GM. They hold an address and a length, never the data."""

from dataclasses import dataclass
from typing import Any, NoReturn, Self

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.frontend.python.error_hints import WRAP_ADDRESS
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.enums import CacheMode, TPosition, require_enum
from ascend_sim.lang.memory.views import gm_span, ub_span
from ascend_sim.lang.operands import require_int, scalar_operand
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.runtime import scalar_unit, ub_limits
from ascend_sim.runtime.actor import current_actor
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.regions import UB, Region, Role
from ascend_sim.trace.sites import Site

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
    dtype: DataType
    start: int
    stop: int

    def get_size(self) -> int:
        """The number of elements."""
        return max(self.stop - self.start, 0) // self.dtype.size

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
            index = require_int(block, index, "offset", None)
        return self._view(self.dtype, self.start + index * self.dtype.size)

    def _view(self, dtype: DataType, start: int) -> Self:
        raise NotImplementedError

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
    """

    __slots__ = ("dtype", "key", "lease", "region", "start", "stop")
    region: Region
    lease: Lease
    key: tuple[Region, DataType, int, int]

    def __init__(self, dtype: Any, pos: TPosition, addr: int, tile_size: int) -> None:
        block, element = current_block(), as_dtype(dtype)
        require_enum(TPosition, pos, "pos")
        start = require_int(block, addr, "addr")
        stop = start + require_int(block, tile_size, "tile_size") * element.size
        region = _placed_region(block, start, stop)
        self.key = self.region, self.dtype, self.start, self.stop = (region, element, start, stop)
        self.lease = Lease(block)

    @classmethod
    def over(cls, region: Region, dtype: DataType, start: int, stop: int, lease: Lease) -> Self:
        """The simulator's own way to make a view."""
        tensor = object.__new__(cls)
        tensor.region, tensor.dtype, tensor.start, tensor.stop = region, dtype, start, stop
        tensor.key, tensor.lease = (region, dtype, start, stop), lease
        return tensor

    def get_value(self, index: Any) -> Scalar:
        """Read one element, on the scalar pipe (GetValue)."""
        block = current_block()
        start = self._element(block, "get_value", index)
        span = ub_span(block, "get_value", self, start, start + self.dtype.size)
        return scalar_unit.load_ub(block, block.site(), span, self.dtype)

    def set_value(self, index: Any, value: Any) -> None:
        """Write one element, on the scalar pipe (SetValue). The value is converted as in C."""
        block = current_block()
        start = self._element(block, "set_value", index)
        span = ub_span(block, "set_value", self, start, start + self.dtype.size)
        number = scalar_operand(block, value, self.dtype, "set_value", stored=True)
        scalar_unit.store_ub(block, block.site(), span, self.dtype, number)

    def __repr__(self) -> str:
        return f"LocalTensor({self.region}, {self.get_size()} x {self.dtype} at {self.start:#x})"

    def _view(self, dtype: DataType, start: int) -> Self:
        return self.over(self.region, dtype, start, self.stop, self.lease)

    def _element(self, block: Block, op: str, index: Any) -> int:
        require_local(block, op, self)
        return self.start + require_int(block, index, "index", None) * self.dtype.size


class GlobalTensor(_Tensor):
    """A view of GM. Make an empty one, then point it somewhere with `set_global_buffer`."""

    __slots__ = ("address", "cached", "dtype", "floor", "region", "start", "stop")
    address: GlobalAddress
    region: Region
    floor: int  # where the tensor that this is a view of starts

    def __init__(self, *mistaken: object, **also_mistaken: object) -> None:
        if mistaken or also_mistaken:
            raise TypeError(str(N_("GlobalTensor takes no arguments.") + WRAP_ADDRESS))
        self.address = self.region = self.dtype = _UNSET
        self.floor = self.start = self.stop = 0
        self.cached = True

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
        if buffer_size is not None:
            self.floor, size = self.start, require_int(block, buffer_size, "buffer_size")
            self.stop = self.start + size * self.dtype.size

    def set_l2_cache_hint(self, mode: CacheMode) -> None:
        """`CACHE_MODE_DISABLE` sends this tensor's copies past L2 (SetL2CacheHint)."""
        self.cached = require_enum(CacheMode, mode, "mode") is CacheMode.CACHE_MODE_NORMAL

    def get_value(self, offset: Any) -> Scalar:
        """Read one element, on the scalar pipe and through its cache (GetValue)."""
        block = current_block()
        start = self._element(block, "get_value", offset)
        span = gm_span(block, "get_value", self, start, start + self.dtype.size, False)
        return scalar_unit.load_gm(block, block.site(), span, self.dtype)

    def set_value(self, offset: Any, value: Any) -> None:
        """Write one element into the scalar cache, whence its whole line goes to GM (SetValue)."""
        block = current_block()
        start = self._element(block, "set_value", offset)
        span = gm_span(block, "set_value", self, start, start + self.dtype.size, True)
        number = scalar_operand(block, value, self.dtype, "set_value", stored=True)
        scalar_unit.store_gm(block, block.site(), span, self.dtype, number)

    def __repr__(self) -> str:
        if self.address is _UNSET:
            return "GlobalTensor()"
        return f"GlobalTensor({self.region}, {self.get_size()} x {self.dtype})"

    def _view(self, dtype: DataType, start: int) -> Self:
        view = object.__new__(type(self))
        view.address, view.region, view.cached = self.address, self.region, self.cached
        view.dtype, view.floor, view.start, view.stop = dtype, self.floor, start, self.stop
        return view

    def _element(self, block: Block, op: str, offset: Any) -> int:
        require_address(block, self.address, op)
        return self.start + require_int(block, offset, "offset", None) * self.dtype.size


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
            cure = N_("reset, like a new TPipe, takes back every buffer: get a new tensor.")
        block.report_fault(
            Kind.QUEUE,
            N_("{op} uses {region} after it was freed.", op=op, region=region),
            N_("that buffer may already have been handed out again, for other data."),
            cure,
            [(N_("freed"), lease.ended_at)],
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


def _placed_region(block: Block, start: int, stop: int) -> Region:
    site, partition, size = block.site(), block.device.run.partition, block.chip.ub_bytes
    front_end = block.device.front_end
    # One helper may place several tensors.
    key = start, stop, site, (destination := front_end.destination()).place
    if region := block.placed.get(key):
        return region
    name = front_end.result_name() or destination.variable or f"UB at {start:#x}"
    region = block.placed[key] = Region(name, UB, start, stop, Role.PLACED, site=site)
    block.buffers.append(region)
    if stop > size:
        block.fail(
            Kind.UB_OVERFLOW,
            N_("{region} ends at byte {stop:,}, but UB has {size:,} B.", stop=stop, size=size),
            N_("a release build does not check, and the kernel faults or gives wrong results."),
            N_("place it lower, or keep it to {room:,} B.", room=max(size - start, 0)),
            region=region,
        )
    partition.dynamic = max(partition.dynamic, stop)
    ub_limits.check(block)
    return region
