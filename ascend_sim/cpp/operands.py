"""From the arguments that the process has written down to those of the kernel language."""

import struct
from collections.abc import Callable
from functools import cache
from typing import Any, NoReturn

import ascend_sim as asc
from ascend_sim.cpp import crashes, unsimulated
from ascend_sim.cpp.front_end import CppFrontEnd
from ascend_sim.cpp.windows import Memory
from ascend_sim.diagnostics.findings import Kind
from ascend_sim.diagnostics.phrases import ONLY_SIMULATOR_LACKS_IT, list_of
from ascend_sim.i18n import N_, Message
from ascend_sim.lang.memory.tensors import GlobalTensor, LocalTensor, view_at
from ascend_sim.machine.dtypes import element_type
from ascend_sim.machine.scalars import Scalar
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.runtime.block import Block

_BITS, _DOUBLE = struct.Struct("=Q"), struct.Struct("=d")


@cache
def public(name: str) -> Any:
    """`asc.add` for "add", and `asc.adv.sigmoid` for "adv.sigmoid"."""
    found: Any = asc
    for part in name.split("."):
        found = getattr(found, part)
    return found


def plain(argument: Any) -> Any:
    """An argument of the host's: a number, a text, bytes or a list of those."""
    if type(argument) is not list:
        return argument
    tag, *parts = argument
    if tag == "real":
        return _DOUBLE.unpack(_BITS.pack(*parts))[0]
    return bytes.fromhex(*parts) if tag == "bytes" else [plain(part) for part in parts]


class Operands:
    """It serves one block. A tagged argument is read by the method with its tag's name."""

    def __init__(self, block: Block, memory: Memory) -> None:
        self.block, self.memory = block, memory
        self.kept: dict[int, Any] = {}  # by handle
        self.raw_tensors: dict[tuple[int, int], tuple[int, GlobalTensor]] = {}  # see `services.py`
        # What the latest uses of a tensor's operator() have given, by address.
        self.elements: dict[int, tuple[LocalTensor | GlobalTensor, int]] = {}
        self.workspace = 0  # the address that SetSysWorkspace was given
        self._global_tensors: dict[tuple[object, ...], GlobalTensor] = {}

    def read(self, written: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        """The arguments by position, and those by keyword. It takes the tags out of `written`."""
        args, keywords = [], {}
        for each in written:
            if (kind := type(each)) is list:
                args.append(_READERS[each.pop(0)](self, *each))
            elif kind is dict:
                ((name, value),) = each.items()
                keywords[name] = self.read([value])[0][0]
            else:
                args.append(each)
        return args, keywords

    def crash(self, cause: str, *values: Any) -> NoReturn:
        front_end = self.block.device.front_end
        assert isinstance(front_end, CppFrontEnd)
        at = front_end.running.get().positions[0]
        kind, words, facts = crashes.described(front_end.names, at, cause, *values)
        self.block.fail(kind, *words, **facts)

    def address(self, pointer: int, type_name: str) -> GlobalAddress:
        address = self.memory.address(pointer, element_type(type_name))
        if address is None:
            self.crash("host-pointer", pointer)
        return address

    def local(self, handle: int, type_name: str, offset: int) -> LocalTensor:
        tensor: LocalTensor | None = self.kept.get(handle)
        if type(tensor) is LocalTensor and not offset and tensor.dtype.name == type_name:
            return tensor
        dtype = element_type(type_name)
        if type(tensor) is not LocalTensor:  # it has not been given a buffer
            return LocalTensor(dtype)
        return view_at(tensor, dtype, offset)

    def global_(
        self, pointer: int, sized: bool, size: int, cached: bool, type_name: str, offset: int
    ) -> GlobalTensor:
        key = pointer, sized, size, cached, type_name
        if (tensor := self._global_tensors.get(key)) is None:
            tensor = GlobalTensor()
            if not pointer:
                return tensor
            # As bytes, since a cast may have changed the type since it was given its size.
            tensor.set_global_buffer(self.address(pointer, "uint8"), size if sized else None)
            tensor.cached = cached
            tensor = self._global_tensors[key] = view_at(tensor, element_type(type_name), 0)
        return view_at(tensor, tensor.dtype, offset) if offset else tensor

    def object_(self, handle: int, *how: Any) -> Any:
        """A TPipe, a queue or a TBuf, which is made at its first use."""
        if (found := self.kept.get(handle)) is None:
            found = self.kept[handle] = self.new(*how)
        return found

    def new(self, name: str, *written: Any) -> Any:
        args, keywords = self.read(list(written))
        return public(name)(*args, **keywords)

    def constant(self, enumeration: str, name: str) -> Any:
        if name not in (members := public(enumeration).__members__):
            cure = N_("use one of {names}.", names=list_of(members))
            self.not_simulated(f"{enumeration}::{name}".removeprefix("PipeID::"), cure)
        return members[name]

    def event(self, *pipes: list[Any]) -> Any:
        """The HardEvent from one pipe to another."""
        names = (pipe.name.removeprefix("PIPE_") for pipe in self.read(list(pipes))[0])
        return self.constant("HardEvent", "_".join(names))

    def typed(self, type_name: str, value: Any) -> Scalar:
        return Scalar(plain(value), element_type(type_name))

    def not_simulated(self, code: str, cure: Message | None = None) -> NoReturn:
        """For real Ascend C that compiles here, as only a form or a constant of it is missing."""
        self.block.fail(
            Kind.UNSUPPORTED,
            unsimulated.for_code(code),
            ONLY_SIMULATOR_LACKS_IT,
            cure or N_("write it with the forms that docs/ascend-c.md lists."),
        )


_READERS: dict[str, Callable[..., Any]] = {
    "address": Operands.address,
    "bytes": lambda _, digits: plain(["bytes", digits]),
    "constant": Operands.constant,
    "event": Operands.event,
    "global": Operands.global_,
    "list": lambda operands, *items: operands.read(items)[0],
    "local": Operands.local,
    "new": Operands.new,
    "object": Operands.object_,
    "real": lambda _, bits: plain(["real", bits]),
    "type": lambda _, name: element_type(name),
    "typed": Operands.typed,
}
