"""What a kernel receives for an array."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NoReturn

from ascend_sim.diagnostics.findings import Kind
from ascend_sim.i18n import N_
from ascend_sim.machine.context import who_is_running
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.machine.memory import Allocation
from ascend_sim.machine.scalars import Scalar, unwrap
from ascend_sim.machine.wrapping import WrappedInt
from ascend_sim.runtime.actor import Actor, current_actor
from ascend_sim.runtime.bad_addresses import Address, cure_for_index
from ascend_sim.runtime.simt.thread import Thread
from ascend_sim.trace.regions import Region, Span


@dataclass(repr=False, eq=False, slots=True)
class GlobalAddress:
    """A typed address in GM. `x + n` is n elements on. A SIMT thread may use `x[i]`."""

    dtype: DataType
    region: Region
    allocation: Allocation
    data: memoryview  # the allocation's
    offset: int  # in bytes, from the start of the allocation
    writable: bool
    volatile: bool = False

    def __getitem__(self, index: Any) -> Scalar:
        thread = who_is_running()
        if type(thread) is not Thread:
            self._not_an_array()
        if type(index) is Scalar and type(index._value) is WrappedInt:
            check_for_wrap(self, index._value)
        return thread.load(self, index, thread.site())

    def __setitem__(self, index: Any, value: Any) -> None:
        thread = who_is_running()
        if type(thread) is not Thread:
            self._not_an_array()
        if type(index) is Scalar and type(index._value) is WrappedInt:
            check_for_wrap(self, index._value)
        thread.store(self, index, value, thread.site())

    def __add__(self, elements: Any) -> GlobalAddress:
        dtype, region = self.dtype, self.region
        number = elements._value if type(elements) is Scalar else elements
        if type(number) is not int:
            number = whole_offset(elements, region)
            check_for_wrap(self, number)
        offset = self.offset + number * dtype.size
        return GlobalAddress(
            dtype, region, self.allocation, self.data, offset, self.writable, self.volatile
        )

    __radd__ = __add__

    def __sub__(self, elements: Any) -> GlobalAddress:
        return self.__add__(-whole_offset(elements, self.region))

    def reinterpret_cast(self, dtype: Any) -> GlobalAddress:
        """The same address, seen as another type. No data moves."""
        if who_is_running():
            current_actor()
        return replace(self, dtype=as_dtype(dtype))

    def as_volatile(self) -> GlobalAddress:
        place = self.region, self.allocation, self.data, self.offset
        return GlobalAddress(self.dtype, *place, self.writable, volatile=True)  # `replace` is slow

    def __repr__(self) -> str:
        return f"GlobalAddress({self.dtype}, {self.allocation.address + self.offset:#x})"

    def _not_an_array(self, *_: object, **__: object) -> NoReturn:
        actor = current_actor()
        cure = N_(
            "wrap it: t = asc.GlobalTensor(); t.set_global_buffer({region.name}, n). Then use "
            "t.get_value(i), t.set_value(i, v) or asc.data_copy."
        )
        if type(actor) is Thread:
            cure = N_("a thread takes one element at a time, as in {region.name}[i].")
        actor.fail(
            Kind.OPERAND,
            N_("{region} is used as an array, but inside a kernel it is only an address."),
            N_("a kernel receives a pointer, with no length and no NumPy methods."),
            cure + N_("Pass n as an argument."),
            region=self.region,
        )

    def __eq__(self, other: object) -> bool:
        if isinstance(unwrap(other), int | float):
            self._not_an_array()
        return isinstance(other, GlobalAddress) and repr(self) == repr(other)

    def __hash__(self) -> int:
        return self.offset

    __len__ = __iter__ = __array__ = __mul__ = __mod__ = _not_an_array
    __lt__ = __gt__ = __le__ = __ge__ = __and__ = __xor__ = __rshift__ = _not_an_array


def check_for_wrap(address: Address, elements: int) -> None:
    """The running line goes this many elements on from an address."""
    region, at = address.region, address.offset + elements * address.dtype.size
    if type(at) is WrappedInt and isinstance(actor := who_is_running(), Actor):
        actor.takes_wrapped_address(at, Span(region, region.start, region.stop), address.dtype)


def whole_offset(elements: Any, region: Region) -> int:
    number = unwrap(elements)
    if not isinstance(number, int):
        current_actor().reject(
            N_("{given} is added to the address {region}, but is not a whole number."),
            cure_for_index(elements),
            given=repr(elements),
            region=region,
        )
    return number
