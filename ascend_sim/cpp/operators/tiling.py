"""What a tiling function decides, and the structs in which it hands its data to the kernel."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from ascend_sim.cpp.parameters import Array, Number, Struct, Type, type_from
from ascend_sim.cpp.spelling import cpp_name


@dataclass(frozen=True)
class Tiling:
    blocks: int
    key: int
    workspace_bytes: int  # the user's part
    data: bytes
    fields: dict[str, Any]


class _Field(NamedTuple):
    offset: int
    type_name: str  # of a number, or of another tiling class
    length: int  # 0 if it is no array


class TilingClasses:
    """Those that are defined with BEGIN_TILING_DATA_DEF. A kernel sees each as a plain struct."""

    def __init__(self) -> None:
        self._fields: defaultdict[str, dict[str, _Field]] = defaultdict(dict)
        self.registered: dict[str, str] = {}  # by the operator's name, or that and a tiling key

    def add_field(self, owner: str, name: str, offset: int, type_name: str, length: int) -> None:
        self._fields[owner][name] = _Field(offset, type_name, length)

    def layout(self, name: str) -> Struct:
        fields: dict[str, tuple[int, Type]] = {}
        for key, (offset, type_name, length) in self._fields[name].items():
            element = self._number(type_name) or self.layout(type_name)
            fields[key] = offset, Array(length, element) if length else element
        return Struct(max((at + each.size for at, each in fields.values()), default=0), fields)

    def as_cpp(self) -> str:
        """On one line. A struct follows those that it holds."""
        written: dict[str, str] = {}

        def write(name: str) -> str:
            members = []
            for key, (_, type_name, length) in self._fields[name].items():
                if number := self._number(type_name):
                    type_name = "bool" if number.is_bool else cpp_name(number.dtype)
                elif type_name not in written:
                    write(type_name)
                members.append(f"{type_name} {key}{f'[{length}]' if length else ''};")
            return written.setdefault(name, f"struct {name} {{ {' '.join(members)} }};")

        for name in self.registered.values():
            write(name)
        return " ".join(written.values())

    def _number(self, type_name: str) -> Number | None:
        if type_name in self._fields:
            return None
        number = type_from(["number", type_name])
        assert isinstance(number, Number)
        return number
